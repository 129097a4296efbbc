//! Operations that depend on their operands alone, applied to each element in each lane.

use num_bigint::BigUint;
use wavec_ir::{AddressSpace, FloatPredicate, Inst, Op};

use crate::float::{Format, frexp, truncate};
use crate::integer::{Exact, IntOp, Number, garbage};
use crate::lanes_of;
use crate::memory::Pointer;
use crate::registers::Cell;
use crate::step::Step;

impl Step<'_> {
    pub fn arithmetic(&mut self) {
        let inst = self.function[self.value];
        match inst.op {
            Op::Freeze | Op::Bitcast | Op::Select | Op::Merge | Op::Unmerge => self.rearrange(&inst),
            Op::ExtractElement | Op::InsertElement | Op::Shuffle => self.rearrange(&inst),
            _ if self.args.iter().chain([&self.out]).all(|cell| cell.ty.element_bits() <= 64) => {
                self.elementwise::<u128>(&inst)
            }
            _ => self.elementwise::<BigUint>(&inst),
        }
    }

    /// Operations that only move bits.
    fn rearrange(&mut self, inst: &Inst) {
        let (out, args, width) = (self.out, self.args, inst.ty.element_bits());
        for lane in lanes_of(self.active) {
            let registers = &mut *self.registers;
            match inst.op {
                Op::Select if args[0].ty.is_vector() => (0..inst.ty.lanes()).for_each(|element| {
                    let chosen = args[2 - registers.bits(args[0], lane, element, 1) as usize];
                    registers.copy_bits((out, element * width), (chosen, element * width), lane, width);
                }),
                Op::Select => registers.copy(out, args[2 - registers.get(args[0], lane) as usize], lane),
                Op::Merge => {
                    let mut first = 0;
                    for &piece in args {
                        registers.copy_bits((out, first), (piece, 0), lane, piece.ty.bits());
                        first += piece.ty.bits();
                    }
                }
                Op::Unmerge => registers.copy_bits((out, 0), (args[0], inst.imm), lane, inst.ty.bits()),
                Op::ExtractElement | Op::InsertElement => match registers.get(args[args.len() - 1], lane) {
                    index if index >= args[0].ty.lanes().into() => registers.spoil(out, lane),
                    index if inst.op == Op::ExtractElement => {
                        registers.copy_bits((out, 0), (args[0], index as u32 * width), lane, width)
                    }
                    index => {
                        registers.copy(out, args[0], lane);
                        registers.copy_bits((out, index as u32 * width), (args[1], 0), lane, width);
                    }
                },
                Op::Shuffle => {
                    registers.spoil(out, lane);
                    for element in 0..inst.ty.lanes() {
                        let (index, count) =
                            (registers.bits(args[2], lane, element * 32, 32) as u32, args[0].ty.lanes());
                        if index < 2 * count {
                            let from = (args[(index / count) as usize], index % count * width);
                            registers.copy_bits((out, element * width), from, lane, width);
                        }
                    }
                }
                _ => registers.copy(out, args[0], lane),
            }
        }
    }

    /// A scalar operand stands for every element.
    #[inline]
    pub fn element<N: Number>(&self, cell: Cell, lane: u32, index: u32) -> N {
        let width = cell.ty.element_bits();
        let first = if cell.ty.is_vector() { index * width } else { 0 };
        let word = |at: u32| N::from(self.registers.bits(cell, lane, first + at, (width - at).min(64)));
        (1..width.div_ceil(64)).fold(word(0), |bits, index| bits | (word(index * 64) << (index * 64)))
    }

    #[inline]
    pub fn set_element<N: Number>(&mut self, cell: Cell, lane: u32, index: u32, bits: &N) {
        let width = cell.ty.element_bits();
        for at in (0..width.div_ceil(64)).map(|word| word * 64) {
            self.registers.set_bits(cell, lane, index * width + at, (width - at).min(64), (bits.clone() >> at).low());
        }
    }

    fn elementwise<N: Number>(&mut self, inst: &Inst) {
        let from = self.args[0].ty;
        let (op, imm, flags) = (inst.op, inst.imm, inst.flags);
        let integer = IntOp { op, imm, flags, width: from.element_bits(), result_width: inst.ty.element_bits() };
        let formats = [from, inst.ty].map(|ty| Format::of(ty, &self.function.attributes));
        let is_float = from.is_float() || inst.ty.is_float();
        let second_results = self.further(1);
        for lane in lanes_of(self.active) {
            for index in 0..inst.ty.lanes() {
                let operand = |at: usize| self.args.get(at).map_or(N::from(0), |&cell| self.element(cell, lane, index));
                let operands = [operand(0), operand(1), operand(2)];
                let outcome = match op {
                    Op::AddrSpaceCast => Some((self.cast_space(operands), 0)),
                    _ if is_float => self.float(inst, formats, operands),
                    _ => integer.apply(operands).map(|(result, overflow)| (result, overflow.into())),
                };
                let (result, second) = outcome.unwrap_or_else(|| (garbage(integer.result_width), 1));
                self.set_element(self.out, lane, index, &result);
                for &cell in &second_results {
                    let width = cell.ty.element_bits();
                    for at in (0..width).step_by(64) {
                        let word = i64::from(second) >> at.min(63);
                        self.registers.set_bits(cell, lane, index * width + at, (width - at).min(64), word as u64);
                    }
                }
            }
        }
    }

    fn cast_space<N: Number>(&self, [pointer, ..]: [N; 3]) -> N {
        match [self.args[0].ty, self.out.ty].map(|ty| ty.space().unwrap_or_default()) {
            [AddressSpace::BufferResource, AddressSpace::BufferFat] => pointer << 32,
            [space, to] => N::from(Pointer { space, address: pointer.low() }.cast(to)),
        }
    }

    /// `formats` are those of the first operand and of the result. Gives the result and a second one; `None` is poison.
    #[inline]
    fn float<N: Number>(&self, inst: &Inst, [from, to]: [Format; 2], [a, b, c]: [N; 3]) -> Option<(N, i32)> {
        let value = || from.decode(a.low());
        let power = || {
            let exact = Exact::read(b.clone(), self.args[1].ty.element_bits(), true);
            exact.saturated(32, true).low() as i32
        };
        let bits = match inst.op {
            Op::SiToFp | Op::UiToFp => to.encode_integer(Exact::read(a, from.bits, inst.op == Op::SiToFp)),
            Op::FpToSi | Op::FpToUi => {
                let exact = Some(value()).filter(|value| !value.is_nan()).map(|value| truncate(value, to.bits))?;
                return exact.fits(to.bits, inst.op == Op::FpToSi).then(|| (exact.wrapped(to.bits), 0));
            }
            Op::FpToSiSat | Op::FpToUiSat if value().is_nan() => 0,
            Op::FpToSiSat | Op::FpToUiSat => {
                return Some((truncate(value(), to.bits).saturated(to.bits, inst.op == Op::FpToSiSat), 0));
            }
            Op::FpTrunc | Op::FpExt => to.encode(value()),
            Op::FCmp => FloatPredicate(inst.imm as u8).holds(value().partial_cmp(&from.decode(b.low()))).into(),
            Op::IsFpClass => (from.class(a.low()) & inst.imm != 0).into(),
            Op::FLdexp => to.scaled(value(), power().clamp(-5000, 5000)),
            Op::FPowI => to.encode(value().powf(power().into())),
            Op::FFrexp => {
                let (fraction, exponent) = frexp(value());
                return Some((N::from(to.encode(fraction)), exponent));
            }
            op => to.apply(op, [a.low(), b.low(), c.low()]),
        };
        Some((N::from(bits), 0))
    }
}
