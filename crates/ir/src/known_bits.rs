//! Which bits of a scalar integer or pointer are known, and how many copies of its sign bit lead it.
//!
//! Answers are computed on demand and remembered. A query looks only a few instructions deep, so a pass that asks in
//! program order gets the full answer at constant cost, and one that jumps in gets a safe, weaker one.

use crate::{AddressSpace, Block, Flags, Function, IntPredicate, Intrinsic, Op, Slot, Terminator, Value};
use crate::{low_mask, sign_extend};

const MAX_DEPTH: u32 = 12;
const UNASKED: u32 = u32::MAX;
/// The most LDS that any processor gives a workgroup is under 2^18 bytes.
const LDS_ADDRESS_BITS: u32 = 18;

/// Values wider than 64 bits, and vectors, have `bits` 64 and nothing known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Known {
    pub zeros: u64,
    pub ones: u64,
    pub bits: u8,
    /// At least 1.
    pub sign_bits: u8,
}

impl Known {
    fn new(bits: u32, zeros: u64, ones: u64) -> Known {
        let mask = low_mask(bits);
        let sign_bits = (zeros << (64 - bits)).max(ones << (64 - bits)).leading_ones().max(1) as u8;
        Known { zeros: zeros & mask, ones: ones & mask, bits: bits as u8, sign_bits }
    }

    fn unknown(bits: u32) -> Known {
        Known { zeros: 0, ones: 0, bits: bits as u8, sign_bits: 1 }
    }

    fn at_most(bits: u32, limit: u64) -> Known {
        Known::new(bits, !low_mask(64 - limit.leading_zeros()), 0)
    }

    fn with_sign_bits(self, count: u32) -> Known {
        Known { sign_bits: self.sign_bits.max(count.min(self.bits.into()) as u8), ..self }
    }

    fn with_zeros(self, zeros: u64) -> Known {
        Known::new(self.bits.into(), self.zeros | zeros, self.ones & !zeros).with_sign_bits(self.sign_bits.into())
    }

    fn non_negative_if(self, holds: bool) -> Known {
        if holds { self.with_zeros(1 << (self.bits - 1)) } else { self }
    }

    /// What holds of a value that is one or the other.
    fn either(self, other: Known) -> Known {
        Known::new(self.bits.into(), self.zeros & other.zeros, self.ones & other.ones)
            .with_sign_bits(self.sign_bits.min(other.sign_bits).into())
    }

    fn sum(self, other: Known, carry: u64) -> Known {
        let most = (!self.zeros).wrapping_add(!other.zeros).wrapping_add(carry);
        let least = self.ones.wrapping_add(other.ones).wrapping_add(carry);
        let carry_known = !(most ^ self.zeros ^ other.zeros) | (least ^ self.ones ^ other.ones);
        let known = (self.zeros | self.ones) & (other.zeros | other.ones) & carry_known;
        Known::new(self.bits.into(), !most & known, least & known)
            .with_sign_bits(u32::from(self.sign_bits.min(other.sign_bits)) - 1)
    }

    fn inverted(self) -> Known {
        Known { zeros: self.ones, ones: self.zeros, ..self }
    }

    fn sign_extended(self, from: u32, bits: u32) -> Known {
        let spare = u32::from(self.sign_bits).saturating_sub(u32::from(self.bits) - from).max(1);
        Known::new(bits, sign_extend(self.zeros, from) as u64, sign_extend(self.ones, from) as u64)
            .with_sign_bits(spare + bits - from)
    }

    /// The largest unsigned value.
    pub fn max(self) -> u64 {
        !self.zeros & low_mask(self.bits.into())
    }

    /// The bits needed to hold it as an unsigned number.
    pub fn unsigned_bits(self) -> u32 {
        64 - self.max().leading_zeros()
    }

    /// The bits needed to hold it as a signed number.
    pub fn signed_bits(self) -> u32 {
        u32::from(self.bits - self.sign_bits) + 1
    }

    pub fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    pub fn is_non_negative(self) -> bool {
        self.zeros >> (self.bits - 1) & 1 != 0
    }

    pub fn as_constant(self) -> Option<u64> {
        (self.zeros | self.ones == low_mask(self.bits.into())).then_some(self.ones)
    }
}

#[derive(Default)]
pub struct KnownBits {
    /// Each value's place in `answers`, or `UNASKED`. Most values are never asked about.
    places: Vec<u32>,
    answers: Vec<Known>,
}

impl KnownBits {
    #[inline]
    pub fn of(&mut self, function: &Function, value: Value) -> Known {
        self.lookup(function, value, 0)
    }

    /// Call this when an instruction's value, or a flag that was relied on, has changed.
    pub fn forget(&mut self, value: Value) {
        if let Some(place) = self.places.get_mut(value.index()) {
            *place = UNASKED;
        }
    }

    #[inline]
    fn lookup(&mut self, function: &Function, value: Value, depth: u32) -> Known {
        match self.places.get(value.index()).and_then(|&place| self.answers.get(place as usize)) {
            Some(known) => *known,
            None => self.remember(function, value, depth),
        }
    }

    fn remember(&mut self, function: &Function, value: Value, depth: u32) -> Known {
        let ty = function[value].ty;
        if ty.is_vector() || !(1..=64).contains(&ty.bits()) {
            return Known::unknown(64);
        }
        let constant = function.as_constant(value);
        if depth > MAX_DEPTH && constant.is_none() {
            return Known::unknown(ty.bits());
        }
        if self.places.len() <= value.index() {
            self.grow(function.value_count());
        }
        // A cycle through a phi finds this entry and stops.
        let place = self.answers.len();
        self.answers.push(Known::unknown(ty.bits()));
        self.places[value.index()] = place as u32;
        let known = match constant {
            Some(constant) => Known::new(ty.bits(), !constant, constant),
            None => self.compute(function, value, depth + 1),
        };
        self.answers[place] = known;
        known
    }

    /// Leaves room for the values that the pass will make, which spares copying the table.
    #[cold]
    fn grow(&mut self, values: usize) {
        if self.places.is_empty() {
            self.places.reserve(2 * values);
            self.answers.reserve(values / 2);
        }
        self.places.resize(values + 64, UNASKED);
    }

    fn compute(&mut self, function: &Function, value: Value, depth: u32) -> Known {
        let inst = function[value];
        let bits = inst.ty.bits();
        let mut arg = |index: usize| self.lookup(function, function.arg(value, index), depth);
        let source_type = || function[function.arg(value, 0)].ty;
        let source_is_tracked = || !source_type().is_vector() && source_type().bits() <= 64;
        let no_signed_wrap = inst.flags.has(Flags::NSW);
        match inst.op {
            Op::And | Op::Or | Op::Xor => {
                let (a, b) = (arg(0), arg(1));
                let (zeros, ones) = match inst.op {
                    Op::And => (a.zeros | b.zeros, a.ones & b.ones),
                    Op::Or => (a.zeros & b.zeros, a.ones | b.ones),
                    _ => (a.zeros & b.zeros | a.ones & b.ones, a.zeros & b.ones | a.ones & b.zeros),
                };
                Known::new(bits, zeros, ones).with_sign_bits(a.sign_bits.min(b.sign_bits).into())
            }
            Op::Add | Op::PtrAdd => {
                let (a, b) = (arg(0), arg(1));
                let keeps_sign = if inst.op == Op::Add { no_signed_wrap } else { inst.flags.has(Flags::INBOUNDS) };
                a.sum(b, 0).non_negative_if(keeps_sign && a.is_non_negative() && b.is_non_negative())
            }
            Op::Sub => arg(0).sum(arg(1).inverted(), 1),
            Op::Mul => {
                let (a, b) = (arg(0), arg(1));
                Known::at_most(bits, a.max().saturating_mul(b.max()))
                    .with_zeros(low_mask(a.trailing_zeros() + b.trailing_zeros()))
                    .with_sign_bits((bits + 1).saturating_sub(a.signed_bits() + b.signed_bits()))
                    .non_negative_if(no_signed_wrap && a.is_non_negative() && b.is_non_negative())
            }
            Op::UMulH => Known::at_most(bits, ((u128::from(arg(0).max()) * u128::from(arg(1).max())) >> bits) as u64),
            Op::Shl | Op::LShr | Op::AShr => {
                let a = arg(0);
                shifted(inst.op, a, arg(1)).non_negative_if(inst.op == Op::Shl && no_signed_wrap && a.is_non_negative())
            }
            Op::UDiv => Known::at_most(bits, arg(0).max() / arg(1).ones.max(1)),
            Op::URem => Known::at_most(bits, arg(0).max().min(arg(1).max().wrapping_sub(1))),
            Op::UMin => Known::at_most(bits, arg(0).max().min(arg(1).max())),
            Op::UMax | Op::SMin => arg(0).either(arg(1)),
            Op::SMax => {
                let (a, b) = (arg(0), arg(1));
                a.either(b).non_negative_if(a.is_non_negative() || b.is_non_negative())
            }
            Op::Select => arg(1).either(arg(2)),
            Op::Ctlz | Op::Cttz if inst.flags.has(Flags::ZERO_POISON) => Known::unknown(bits),
            Op::Ctlz | Op::Cttz | Op::Ctpop => Known::at_most(bits, source_type().bits().into()),
            Op::ZExt => {
                let a = arg(0);
                Known::new(bits, a.zeros | !low_mask(a.bits.into()), a.ones)
            }
            Op::SExt => arg(0).sign_extended(source_type().bits(), bits),
            Op::SExtInReg => arg(0).sign_extended(inst.imm, bits),
            Op::Trunc | Op::Unmerge | Op::Bitcast | Op::PtrToInt | Op::IntToPtr if source_is_tracked() => {
                let (a, offset) = (arg(0), if inst.op == Op::Unmerge { inst.imm } else { 0 });
                Known::new(bits, a.zeros >> offset, a.ones >> offset)
                    .with_sign_bits(u32::from(a.sign_bits).saturating_sub(u32::from(a.bits) - bits - offset))
            }
            Op::Merge => {
                let (mut zeros, mut ones, mut offset) = (0, 0, 0);
                for (index, piece) in function.args(value).enumerate() {
                    let known = arg(index);
                    (zeros, ones) = (zeros | known.zeros << offset, ones | known.ones << offset);
                    offset += function[piece].ty.bits();
                }
                Known::new(bits, zeros, ones)
            }
            Op::Phi => self.phi(function, value, depth),
            Op::SlotAddress => {
                let align = function.slots[Slot(inst.imm)].align;
                Known::at_most(bits, low_mask(30)).with_zeros(u64::from(align.clamp(1, 16)) - 1)
            }
            Op::GlobalAddress if inst.ty.space() == Some(AddressSpace::Local) => {
                Known::at_most(bits, low_mask(LDS_ADDRESS_BITS))
            }
            Op::Intrinsic => match Intrinsic::ALL[inst.imm as usize] {
                Intrinsic::WorkitemIdX => Known::at_most(bits, function.attributes.max_workitem_id(0).into()),
                Intrinsic::WorkitemIdY => Known::at_most(bits, function.attributes.max_workitem_id(1).into()),
                Intrinsic::WorkitemIdZ => Known::at_most(bits, function.attributes.max_workitem_id(2).into()),
                Intrinsic::WaveId => Known::at_most(bits, 31),
                Intrinsic::MbcntLo | Intrinsic::MbcntHi => Known::at_most(bits, arg(1).max() + 32),
                Intrinsic::ReadFirstLane => arg(0),
                _ => Known::unknown(bits),
            },
            _ => Known::unknown(bits),
        }
    }

    /// A counter keeps the trailing zeros of its start and step, and its sign if it only grows without wrapping.
    fn phi(&mut self, function: &Function, phi: Value, depth: u32) -> Known {
        let bits = function[phi].ty.bits();
        let unknown = Known::unknown(bits);
        let step_of = |next: Value| {
            (matches!(function[next].op, Op::Add | Op::PtrAdd) && function.arg(next, 0) == phi)
                .then(|| function.arg(next, 1))
        };
        if function.arg_count(phi) > 4 {
            return unknown;
        }
        let entries = function.incoming(phi).map(|(pred, entry)| match step_of(entry) {
            Some(step) => {
                let step = self.lookup(function, step, depth);
                let grows = function[entry].flags.has(Flags::NSW) && step.is_non_negative();
                let bounded =
                    counter_bound(function, phi, pred, entry).map_or(unknown, |most| Known::at_most(bits, most));
                bounded.with_zeros(low_mask(step.trailing_zeros())).non_negative_if(grows)
            }
            None => self.lookup(function, entry, depth),
        });
        entries.reduce(Known::either).unwrap_or(unknown)
    }
}

/// The most that a counter with constant start, step and limit can be when `latch` passes it back as `next`.
fn counter_bound(function: &Function, phi: Value, latch: Block, next: Value) -> Option<u64> {
    let Terminator::Branch { condition, if_true, if_false } = function.blocks[latch].terminator else { return None };
    let compare = Some(function.resolve(condition)).filter(|&compare| function[compare].op == Op::ICmp)?;
    if function.arg_count(phi) != 2 || if_true == if_false {
        return None;
    }
    // Numbers this small cannot wrap, and compare alike with or without a sign.
    let small = |value| function.as_constant(value).filter(|&bits| bits <= low_mask(function[phi].ty.bits()) / 4);
    let [tested, limit] = function.operands(compare);
    let start = small(function.args(phi).find(|&entry| entry != next)?)?;
    let step = small(function.arg(next, 1)).filter(|&step| step > 0)?;
    let limit = small(limit)? + if tested == phi { step } else { (tested == next).then_some(0)? };
    let predicate = function.int_predicate(compare);
    match if if_true == function[phi].block { predicate } else { predicate.inverse() } {
        IntPredicate::Ult | IntPredicate::Slt => limit.checked_sub(1),
        IntPredicate::Ne if start < limit && (limit - start).is_multiple_of(step) => Some(limit - step),
        _ => None,
    }
}

/// Known bits also hold for an amount past the width, whose result is poison: the hardware masks the amount.
fn shifted(op: Op, a: Known, amount: Known) -> Known {
    let (bits, sign_bits) = (u32::from(a.bits), u32::from(a.sign_bits));
    match (op, amount.as_constant().filter(|&amount| amount < bits.into()).map(|amount| amount as u32)) {
        (Op::Shl, Some(by)) => {
            Known::new(bits, a.zeros << by | low_mask(by), a.ones << by).with_sign_bits(sign_bits.saturating_sub(by))
        }
        (Op::Shl, None) => {
            let top = u64::from(a.unsigned_bits()).saturating_add(amount.max()).min(64) as u32;
            Known::at_most(bits, low_mask(top)).with_zeros(low_mask(a.trailing_zeros()))
        }
        (Op::LShr, Some(by)) => Known::new(bits, a.zeros >> by | !low_mask(bits - by), a.ones >> by),
        (Op::LShr, None) => Known::at_most(bits, a.max()),
        (_, Some(by)) => {
            Known::new(bits, (sign_extend(a.zeros, bits) >> by) as u64, (sign_extend(a.ones, bits) >> by) as u64)
                .with_sign_bits(sign_bits + by)
        }
        (_, None) => Known::unknown(bits).with_sign_bits(sign_bits).non_negative_if(a.is_non_negative()),
    }
}
