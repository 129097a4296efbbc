//! Addressing modes: which instruction family reaches a pointer, and what folds into it.

use smallvec::{SmallVec, smallvec};
use wavec_ir::{AccessFlags, AddressSpace, Flags, Op, Value};
use wavec_isa::Op::{self as Hw, *};
use wavec_isa::{Feature, Mods, Reg};
use wavec_mach::convention::FRAME_POINTER;
use wavec_mach::{Bank, Operand, Scratch};

use crate::Selector;
use crate::emit::{Key, ZERO, halves_of, imm};
use crate::words::Binary;

/// The last word of gfx6's descriptor for global memory: 32-bit elements, translated through the IOMMU if there is one.
const GLOBAL_DESCRIPTOR_FORMAT: u32 = 0x0100_f000;

/// M0 for GDS accesses: base 0 and the greatest size. The hardware also checks the dispatch's own allocation.
const WHOLE_GDS: u32 = 0xffff;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Global,
    Flat,
    Scratch,
    Buffer,
    Lds,
}

pub struct Address {
    pub family: Family,
    /// The instruction's sources before its data.
    pub operands: SmallVec<[Operand; 5]>,
    pub mods: Mods,
}

/// A pointer or offset as a value plus a constant.
#[derive(Clone, Copy)]
pub struct Split {
    pub base: Option<Value>,
    pub offset: i64,
}

/// When the hardware's sum of base and offset is the program's.
#[derive(Clone, Copy, PartialEq)]
pub enum Folding {
    Always,
    /// The base alone picks the aperture, so it must be in the same object.
    InBounds,
    /// The base is range-checked, or the sum does not wrap.
    NoWrap,
}

impl Address {
    fn new(family: Family, operands: &[Operand], offset: i32) -> Address {
        Address { family, operands: SmallVec::from_slice(operands), mods: Mods { offset, ..Mods::default() } }
    }
}

impl Selector<'_> {
    /// A constant, or the address of an LDS variable or a stack slot.
    fn fixed_number(&self, value: Value) -> Option<i64> {
        match (self.ir[value].op, self.home(value).map(|home| home.word)) {
            (Op::GlobalAddress | Op::SlotAddress, Some(Operand::Const(address))) => Some(address as i64),
            _ => self.ir.as_signed_constant(value),
        }
    }

    pub(crate) fn split(&mut self, mut value: Value, folding: Folding) -> Split {
        let mut offset = 0i64;
        let narrow = self.ty(value).bits() == 32;
        loop {
            if let Some(number) = self.fixed_number(value).filter(|_| narrow) {
                return Split { base: None, offset: offset.wrapping_add(number) };
            }
            let inst = self.ir[value];
            let adds = inst.op == Op::PtrAdd
                || narrow && (inst.op == Op::Add || inst.op == Op::Or && inst.flags.has(Flags::DISJOINT));
            let Some([a, b]) = adds.then(|| self.made_by(inst.op, value)).flatten() else { break };
            let parts = self.fixed_number(b).map(|number| (a, number));
            let Some((rest, number)) = parts.or(self.fixed_number(a).filter(|_| narrow).map(|number| (b, number)))
            else {
                break;
            };
            // A loop's next pointer is computed anyway, and reading through it would keep the old one alive.
            if self.ir[rest].op == Op::Phi && self.ir.args(rest).any(|next| next == value) {
                break;
            }
            let exact = match folding {
                Folding::Always => true,
                Folding::InBounds => inst.flags.has(Flags::INBOUNDS),
                Folding::NoWrap => {
                    let no_wrap = inst.flags.has_any(Flags::NUW | Flags::DISJOINT);
                    number >= 0 && (no_wrap || self.known.of(self.ir, rest).is_non_negative())
                }
            };
            if !exact {
                break;
            }
            (value, offset) = (rest, offset.wrapping_add(number));
        }
        Split { base: Some(value), offset }
    }

    /// Divides an offset into what must be added to the base and what fits `op`. Nearby offsets share the first part.
    pub(crate) fn divide_offset(&self, op: Hw, offset: i64) -> (i64, i32) {
        let range = self.target.offset_range(op);
        match i32::try_from(offset) {
            Ok(offset) if range.contains(&offset) && (offset >= 0 || op == GLOBAL_LOAD_B32) => (0, offset),
            _ => {
                let (span, lowest) = if op == GLOBAL_LOAD_B32 {
                    (range.end() - range.start(), *range.start())
                } else {
                    (*range.end(), 0)
                };
                // A power of two, so that the rest is as aligned as the offset.
                let modulus = 1i64 << (i64::from(span) + 1).ilog2();
                let rest = offset.wrapping_sub(lowest.into()).rem_euclid(modulus) + i64::from(lowest);
                (offset.wrapping_sub(rest), rest as i32)
            }
        }
    }

    /// A 32-bit base plus a constant.
    fn rebased_word(&mut self, base: Option<Value>, excess: i64) -> Operand {
        let Some(base) = base else { return imm(excess as u32) };
        let word = self.word(base);
        if excess == 0 {
            return word;
        }
        self.share(Key::Rebased(base, excess), &[word], |this| this.binary(Binary::Add, word, imm(excess as u32)))
    }

    /// A 64-bit base plus a constant.
    pub(crate) fn rebased(&mut self, base: Value, excess: i64) -> [Operand; 2] {
        let words = self.two_words(base);
        if excess == 0 {
            return words;
        }
        halves_of(self.share(Key::Rebased(base, excess), &words, |this| {
            let sum = this.wide_add(words, halves_of(Operand::Const(excess as u64)));
            this.pair(sum)
        }))
    }

    /// The address of an access's first operands, `extra` bytes on.
    pub(crate) fn address(&mut self, access: Value, extra: u32) -> Address {
        let pointer = self.ir.arg(access, 0);
        if self.ir[access].op >= Op::BufferLoad {
            return self.buffer_address(access, extra);
        }
        match self.ir.space_of(access) {
            AddressSpace::Local => self.lds_address(pointer, extra),
            AddressSpace::Region if self.target.has(Feature::Gds) => {
                let mut address = self.share_address(pointer, extra);
                address.mods.gds = true;
                self.set_m0(imm(WHOLE_GDS));
                address
            }
            AddressSpace::Private => self.private_address(pointer, extra),
            AddressSpace::Global | AddressSpace::Constant if self.target.has(Feature::GlobalInsts) => {
                self.global_address(pointer, extra)
            }
            AddressSpace::Global | AddressSpace::Constant if !self.target.has(Feature::FlatAddressSpace) => {
                self.addr64_address(pointer, extra)
            }
            space @ (AddressSpace::Flat | AddressSpace::Global | AddressSpace::Constant) => {
                let split =
                    self.split(pointer, if space == AddressSpace::Flat { Folding::InBounds } else { Folding::Always });
                let (excess, offset) = self.divide_offset(FLAT_LOAD_B32, split.offset.wrapping_add(extra.into()));
                let words = self.rebased(split.base.expect("64 bits"), excess);
                if space == AddressSpace::Flat {
                    self.allow_all_lds();
                }
                Address::new(Family::Flat, &[self.pair_in(Bank::Vector, words), Operand::None], offset)
            }
            space => {
                self.refuse(format!("an access to address space {} is not supported", space as u32));
                Address::new(Family::Lds, &[ZERO], 0)
            }
        }
    }

    pub(crate) fn allow_all_lds(&mut self) {
        if self.target.has(Feature::LdsBoundInM0) {
            self.set_m0(imm(u32::MAX));
        }
    }

    pub(crate) fn lds_address(&mut self, pointer: Value, extra: u32) -> Address {
        let address = self.share_address(pointer, extra);
        self.allow_all_lds();
        address
    }

    /// An address in LDS or GDS.
    fn share_address(&mut self, pointer: Value, extra: u32) -> Address {
        let split = self
            .split(pointer, if self.target.has(Feature::UsableDsOffset) { Folding::Always } else { Folding::NoWrap });
        let (excess, offset) = match split.offset.wrapping_add(extra.into()) {
            negative @ ..0 => (negative, 0),
            offset => self.divide_offset(DS_LOAD_B32, offset),
        };
        let base = self.rebased_word(split.base, excess);
        let base = self.in_vector(base, 1);
        Address::new(Family::Lds, &[base], offset)
    }

    pub(crate) fn private_load_op(&self) -> Hw {
        if self.out.scratch == Scratch::Flat { SCRATCH_LOAD_B32 } else { BUFFER_LOAD_B32 }
    }

    fn private_address(&mut self, pointer: Value, extra: u32) -> Address {
        if let Some(address) = self.slot_in_frame(pointer, extra) {
            return address;
        }
        let split = self.split(pointer, Folding::NoWrap);
        let (excess, offset) = self.divide_offset(self.private_load_op(), split.offset.wrapping_add(extra.into()));
        let base = self.rebased_word(split.base, excess);
        self.private_address_at(base, offset)
    }

    /// A fixed place in a callee's slot, which then needs no register for its address.
    fn slot_in_frame(&mut self, pointer: Value, extra: u32) -> Option<Address> {
        if self.inputs.frame_offsets.is_empty() {
            return None;
        }
        let split = self.split(pointer, Folding::Always);
        let offset = self.inputs.frame_offsets.get(&split.base?)?.wrapping_add(split.offset).wrapping_add(extra.into());
        let (0, offset) = self.divide_offset(self.private_load_op(), offset) else { return None };
        let frame = Operand::Reg(FRAME_POINTER);
        Some(match self.out.scratch {
            Scratch::Flat => Address::new(Family::Scratch, &[Operand::None, frame], offset),
            Scratch::Buffer(descriptor) => {
                Address::new(Family::Buffer, &[Operand::None, Operand::Reg(descriptor), frame], offset)
            }
        })
    }

    pub(crate) fn private_address_at(&mut self, base: Operand, offset: i32) -> Address {
        let Scratch::Buffer(descriptor) = self.out.scratch else {
            let operands = match base {
                ZERO if self.target.has(Feature::ScratchNoAddress) => [Operand::None; 2],
                _ if self.is_vector(base) => [base, Operand::None],
                _ => [Operand::None, self.in_scalar(base, 1)],
            };
            return Address::new(Family::Scratch, &operands, offset);
        };
        let lane_offset = if base == ZERO { Operand::None } else { self.in_vector(base, 1) };
        let mut address = Address::new(Family::Buffer, &[lane_offset, Operand::Reg(descriptor), Operand::None], offset);
        address.mods.offen = base != ZERO;
        address
    }

    /// A pointer as a uniform one plus a 32-bit unsigned offset.
    pub(crate) fn uniform_base(&mut self, pointer: Value) -> Option<(Value, Operand)> {
        let [base, offset] = self.made_by(Op::PtrAdd, pointer)?;
        let [low, high] = self.two_words(offset);
        let fits = high == ZERO || self.known.of(self.ir, offset).unsigned_bits() <= 32;
        (fits && !self.uniformity.is_divergent(base)).then_some((base, low))
    }

    pub(crate) fn global_address(&mut self, pointer: Value, extra: u32) -> Address {
        let split = self.split(pointer, Folding::Always);
        let (excess, offset) = self.divide_offset(GLOBAL_LOAD_B32, split.offset.wrapping_add(extra.into()));
        let base = split.base.expect("64 bits");
        let words = self.two_words(base);
        let (scalar, lane_offset) = match self.uniform_base(base).filter(|_| self.any_vector(&words)) {
            Some((scalar, lane_offset)) => (self.rebased(scalar, excess), lane_offset),
            None if self.any_vector(&words) => {
                let words = self.rebased(base, excess);
                return Address::new(Family::Global, &[self.pair_in(Bank::Vector, words), Operand::None], offset);
            }
            None => {
                u32::try_from(excess).map_or_else(|_| (self.rebased(base, excess), ZERO), |excess| (words, imm(excess)))
            }
        };
        Address::new(Family::Global, &[self.in_vector(lane_offset, 1), self.pair_in(Bank::Scalar, scalar)], offset)
    }

    fn addr64_address(&mut self, pointer: Value, extra: u32) -> Address {
        let split = self.split(pointer, Folding::Always);
        let (excess, offset) = self.divide_offset(BUFFER_LOAD_B32, split.offset.wrapping_add(extra.into()));
        let base = split.base.expect("64 bits");
        let (scalar, lanes) =
            match self.made_by(Op::PtrAdd, base).filter(|&[base, _]| !self.uniformity.is_divergent(base)) {
                Some([base, lanes]) => (self.two_words(base), self.rebased(lanes, excess)),
                None => ([ZERO; 2], self.rebased(base, excess)),
            };
        let descriptor = self.share(Key::Descriptor(scalar), &scalar, |this| {
            this.collect(Bank::Scalar, &[scalar[0], scalar[1], ZERO, imm(GLOBAL_DESCRIPTOR_FORMAT)])
        });
        let mut address =
            Address::new(Family::Buffer, &[self.pair_in(Bank::Vector, lanes), descriptor, Operand::None], offset);
        address.mods.addr64 = true;
        address
    }

    fn buffer_address(&mut self, access: Value, extra: u32) -> Address {
        let [resource, lane_offset, scalar_offset] = self.ir.operands(access);
        // A load into LDS adds its offset field to both addresses, so nothing else may go there.
        let (lane_offset, offset) = if self.ir[access].op == Op::BufferLoadToLds {
            (self.word(lane_offset), 0)
        } else {
            let split = self.split(lane_offset, Folding::NoWrap);
            let (excess, offset) =
                self.divide_offset(BUFFER_LOAD_B32, i64::from((split.offset as u32).wrapping_add(extra)));
            (self.rebased_word(split.base, excess), offset)
        };
        let indexed = self.ir.access(access).flags.has(AccessFlags::INDEXED);
        let index = self.ir.args(access).next_back().filter(|_| indexed).map(|index| self.word(index));
        self.buffer_operands(resource, index, lane_offset, scalar_offset, offset)
    }

    pub(crate) fn buffer_operands(
        &mut self,
        resource: Value,
        index: Option<Operand>,
        lane_offset: Operand,
        scalar_offset: Value,
        offset: i32,
    ) -> Address {
        let lanes = match (index, lane_offset) {
            (None, ZERO) => Operand::None,
            (None, word) | (Some(word), ZERO) => self.in_vector(word, 1),
            (Some(index), _) => self.pair_in(Bank::Vector, [index, lane_offset]),
        };
        let restricted = self.target.has(Feature::RestrictedSoffset);
        let scalar_offset = match self.word(scalar_offset) {
            ZERO | Operand::Undef(_) => {
                if restricted {
                    Operand::Reg(Reg::NULL)
                } else {
                    ZERO
                }
            }
            small @ Operand::Const(..=64) if !restricted => small,
            word => self.in_scalar(word, 1),
        };
        let mods = Mods { offset, offen: lane_offset != ZERO, idxen: index.is_some(), ..Mods::default() };
        Address {
            family: Family::Buffer,
            operands: smallvec![lanes, self.tuple(resource, Bank::Scalar), scalar_offset],
            mods,
        }
    }
}
