//! A quicker way through the commonest vector instructions, for their usual operands.
//!
//! [`Valu`] defines what an instruction does, and spends most of its time finding that no modifier, mode or NaN applies.
//! A shortcut is worked out once. Where it meets anything unusual it changes nothing, and leaves the work to [`Valu`].

use super::Valu;
use super::lane::Lane;
use crate::float::{F16, Float, NanRule, max, min, narrow_to_half, special, widen_half};
use crate::instruction::{Field, Instruction, Operand, Type};
use crate::lanes::{Lanes, Rows, any_of, expand_mask, set_where, whole_halves};
use crate::wave::{Mode, Wave};

/// Defines [`Operation`] from mnemonics and closures over one lane. A NaN result gives up.
macro_rules! operations {
    ($($variant:ident: $stems:pat => |$a:ident $(, $more:ident)*: $type:ty| -> $result:ty $body:block)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        enum Operation {
            $($variant),*
        }

        impl Operation {
            /// With the types of its sources and of its result.
            fn of(stem: &str) -> Option<(Operation, &'static [Type], Type)> {
                match stem {
                    $($stems => {
                        const COUNT: usize = [stringify!($a) $(, stringify!($more))*].len();
                        Some((Operation::$variant, &[<$type>::TYPE; COUNT], <$result>::TYPE))
                    })*
                    _ => None,
                }
            }

            #[inline(always)]
            fn compute(self, sources: [&Lanes; 3], lanes: usize, results: &mut Lanes) -> bool {
                match self {
                    $(Operation::$variant => each_lane(
                        sources,
                        lanes,
                        results,
                        #[inline(always)]
                        |[$a, $($more,)* ..]: [$type; 3]| -> $result { $body },
                    )),*
                }
            }
        }
    };
}

operations! {
    Move: "mov_b32" | "accvgpr_mov_b32" | "accvgpr_read_b32" | "accvgpr_write_b32" => |a: u32| -> u32 { a }
    Select: "cndmask_b32" => |a, b, pick: u32| -> u32 { if pick != 0 { b } else { a } }
    And: "and_b32" => |a, b: u32| -> u32 { a & b }
    Or: "or_b32" => |a, b: u32| -> u32 { a | b }
    Xor: "xor_b32" => |a, b: u32| -> u32 { a ^ b }
    ShiftLeft: "lshlrev_b32" => |by, a: u32| -> u32 { a.wrapping_shl(by) }
    ShiftRight: "lshrrev_b32" => |by, a: u32| -> u32 { a.wrapping_shr(by) }
    ShiftSigned: "ashrrev_i32" => |by, a: i32| -> i32 { a.wrapping_shr(by as u32) }
    Add: "add_nc_u32" => |a, b: u32| -> u32 { a.wrapping_add(b) }
    Subtract: "sub_nc_u32" => |a, b: u32| -> u32 { a.wrapping_sub(b) }
    Multiply: "mul_lo_u32" => |a, b: u32| -> u32 { a.wrapping_mul(b) }
    AddThree: "add3_u32" => |a, b, c: u32| -> u32 { a.wrapping_add(b).wrapping_add(c) }
    ShiftAndAdd: "lshl_add_u32" => |a, by, b: u32| -> u32 { a.wrapping_shl(by).wrapping_add(b) }
    ShiftAndOr: "lshl_or_b32" => |a, by, b: u32| -> u32 { a.wrapping_shl(by) | b }
    AddAndShift: "add_lshl_u32" => |a, b, by: u32| -> u32 { a.wrapping_add(b).wrapping_shl(by) }
    FloatAdd: "add_f32" => |a, b: f32| -> f32 { a + b }
    FloatSubtract: "sub_f32" => |a, b: f32| -> f32 { a - b }
    FloatMultiply: "mul_f32" => |a, b: f32| -> f32 { a * b }
    MultiplyAdd: "fma_f32" | "fmac_f32" | "fmaak_f32" | "fmamk_f32" => |a, b, c: f32| -> f32 { a.mul_add(b, c) }
    Least: "min_f32" => |a, b: f32| -> f32 { min(a, b, NanRule::Propagate) }
    Greatest: "max_f32" => |a, b: f32| -> f32 { max(a, b, NanRule::Propagate) }
    GreatestOfThree: "max3_f32" => |a, b, c: f32| -> f32 { max(max(a, b, NanRule::Propagate), c, NanRule::Propagate) }
    Reciprocal: "rcp_f32" => |a: f32| -> f32 { a.flushed().recip().flushed() }
    Exponential: "exp_f32" => |a: f32| -> f32 { (special::exp2(a.flushed().into()) as f32).flushed() }
    ScaleForDivision: "div_scale_f32" => |a, b, c: f32| -> f32 { only_if(special::are_moderate([b, c]), a) }
    EndDivision: "div_fmas_f32" => |a, b, c: f32| -> f32 { a.mul_add(b, c) }
    FixDivision: "div_fixup_f32" => |a, b, c: f32| -> f32 {
        only_if(special::are_moderate([a, b, c]), special::signed_quotient([a, b, c]))
    }
    Widen: "cvt_f32_f16" => |a: F16| -> f32 { widen_half(a.0.into()) }
    Narrow: "cvt_f16_f32" => |a: f32| -> F16 { narrow_to_half(a) }
    Pack: "pack_b32_f16" => |low, high: F16| -> u32 { u32::from(low.0) | u32::from(high.0) << 16 }
}

#[inline(always)]
fn only_if(is_usual: bool, result: f32) -> f32 {
    if is_usual { result } else { f32::NAN }
}

/// Says whether any lane, active or not, gave a NaN in single precision.
#[inline(always)]
fn each_lane<A: Lane, R: Lane>(
    [a, b, c]: [&Lanes; 3],
    lanes: usize,
    results: &mut Lanes,
    f: impl Fn([A; 3]) -> R,
) -> bool {
    let mut has_nan = false;
    for half in 0..whole_halves(lanes) / 32 {
        // Apart from `results`, so that the host's compiler need not fear that they are the sources.
        let mut words = [0; 32];
        for (word, lane) in words.iter_mut().zip(half * 32..) {
            *word = f([A::of_words(a[lane], 0), A::of_words(b[lane], 0), A::of_words(c[lane], 0)]).words() as u32;
            has_nan |= R::TYPE == Type::F32 && f32::from_bits(*word).is_nan();
        }
        results.as_chunks_mut().0[half] = words;
    }
    has_nan
}

#[derive(Clone, Copy)]
enum Source {
    Register(u16),
    Changed(u16, Change),
    Constant(u32),
    Scalar(u16, Change),
    Mask(Operand),
}

/// What the modifiers do to a source.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Change {
    shift: u32,
    kept: u32,
    flipped: u32,
}

impl Change {
    const NONE: Change = Change { shift: 0, kept: u32::MAX, flipped: 0 };

    #[inline(always)]
    fn apply(self, word: u32) -> u32 {
        word >> self.shift & self.kept ^ self.flipped
    }
}

impl Source {
    fn of(operand: Operand, word: u16, change: Change) -> Option<Source> {
        Some(match operand {
            Operand::Vector { count, .. } if word >= count.into() => return None,
            Operand::Vector { first, .. } if change == Change::NONE => Source::Register(first + word),
            Operand::Vector { first, .. } => Source::Changed(first + word, change),
            Operand::Scalar { first, count } if word < count.into() => Source::Scalar(first + word, change),
            Operand::Constant(bits) => Source::Constant(change.apply((bits >> (32 * word)) as u32)),
            _ => return None,
        })
    }

    #[inline(always)]
    fn read<'a>(&self, wave: &'a Wave, spare: &'a mut Lanes) -> &'a Lanes {
        *spare = match *self {
            Source::Register(number) => return &wave.vectors[usize::from(number)],
            Source::Changed(number, change) => {
                let mut words = wave.vectors[usize::from(number)];
                words.iter_mut().for_each(|word| *word = change.apply(*word));
                words
            }
            Source::Constant(word) => [word; 64],
            Source::Scalar(number, change) => [change.apply(wave.scalars[usize::from(number)]); 64],
            Source::Mask(operand) => expand_mask(wave.uniform(operand)),
        };
        spare
    }
}

/// The work for one register of results.
#[derive(Clone, Copy)]
struct Part {
    operation: Operation,
    sources: [Source; 3],
    result: u16,
    /// The bits of the register that stay.
    kept: u32,
    is_float: bool,
}

impl Part {
    /// For the low or the `high` element of a packed instruction, or the whole of another.
    fn of(valu: &Valu, instruction: &Instruction, high: bool) -> Option<Part> {
        let (modifiers, is_packed) = (&instruction.modifiers, matches!(valu, Valu::Packed(_)));
        let stem = instruction.name.strip_prefix(if is_packed { "v_pk_" } else { "v_" })?;
        let (operation, types, result_type) = Operation::of(stem)?;
        let Operand::Vector { first, .. } = instruction.results[0] else { return None };
        let is_plain = modifiers.sdwa.is_none_or(|it| it.result == Field::WHOLE && it.sign_extend == [false; 2]);
        if !is_plain || modifiers.dpp.is_some() || modifiers.clamp || modifiers.omod != 0 || modifiers.high_result() {
            return None;
        }
        let (selectors, negations) =
            if high { (modifiers.op_sel_hi, modifiers.neg_hi) } else { (modifiers.op_sel, modifiers.neg) };
        // Any register will do for a source that the operation lacks.
        let mut sources = [Source::Register(first); 3];
        for (index, ty) in types.iter().enumerate() {
            let if_set = |mask: u8, value: u32| if mask >> index & 1 != 0 { value } else { 0 };
            let field = modifiers.sdwa.and_then(|it| it.sources.get(index).copied()).unwrap_or(Field::WHOLE);
            let sign = 1 << (ty.bits() - 1);
            let change = Change {
                shift: u32::from(field.shift) + if_set(selectors, ty.bits() % 32),
                kept: field.mask() >> field.shift & !if_set(modifiers.abs, sign),
                flipped: if_set(negations, sign),
            };
            sources[index] = match instruction.sources[index] {
                mask if (operation, index) == (Operation::Select, 2) => Source::Mask(mask),
                operand => Source::of(operand, if_set(selectors, is_packed.into()) as u16, change)?,
            };
        }
        let keeps_high = matches!(valu, Valu::Lanewise { keeps_high: true, .. }) && modifiers.sdwa.is_none();
        let kept = if keeps_high && result_type.bits() == 16 { 0xffff_0000 } else { 0 };
        let is_float = matches!(types[0], Type::F16 | Type::F32);
        Some(Part { operation, sources, result: first + u16::from(high), kept, is_float })
    }

    #[inline(always)]
    fn compute(&self, wave: &Wave, [a, b, c]: &mut [Lanes; 3], results: &mut Lanes) -> Option<()> {
        // Rounding to nearest, with denormals kept and overflow to infinity.
        if self.is_float && wave.mode.0 & (0xff | Mode::FP16_OVERFLOW) != 0xf0
            || self.operation == Operation::EndDivision && wave.vcc() & wave.exec() != 0
        {
            return None;
        }
        let sources = [self.sources[0].read(wave, a), self.sources[1].read(wave, b), self.sources[2].read(wave, c)];
        let has_nan = self.operation.compute(sources, wave.lanes, results);
        (!has_nan || !any_of(wave.exec(), |lane| f32::from_bits(results[lane]).is_nan())).then_some(())
    }

    #[inline(always)]
    fn write(&self, wave: &mut Wave, results: &Lanes) {
        let exec = wave.exec();
        let register = &mut wave.vectors[usize::from(self.result)];
        match self.kept {
            0 => set_where(register, exec, |lane, _| results[lane]),
            kept => set_where(register, exec, |lane, old| results[lane] | old & kept),
        }
    }
}

/// Space for a shortcut's operands, kept between instructions.
pub struct Room {
    sources: Rows<3>,
    results: Rows<2>,
}

impl Default for Room {
    fn default() -> Self {
        Room { sources: Rows::ZERO, results: Rows::ZERO }
    }
}

#[derive(Clone, Copy)]
pub struct Shortcut {
    /// Packed and dual-issue instructions have two.
    parts: [Part; 2],
    count: usize,
    /// The flags of `v_div_scale_f32`, which are zero for the usual operands.
    flags: Operand,
}

impl Shortcut {
    pub fn of(valu: &Valu, instruction: &Instruction) -> Option<Shortcut> {
        let low = Part::of(valu, instruction, false)?;
        let (parts, count) = match valu {
            Valu::Packed(_) => ([low, Part::of(valu, instruction, true)?], 2),
            _ => ([low; 2], 1),
        };
        Some(Shortcut { parts, count, flags: instruction.results[1] })
    }

    /// For the halves of a dual-issue instruction.
    pub fn joined(self, partner: Shortcut) -> Shortcut {
        Shortcut { parts: [self.parts[0], partner.parts[0]], count: 2, ..self }
    }

    /// Executes the instruction, or changes nothing.
    #[inline(always)]
    pub fn take(&self, wave: &mut Wave, Room { sources, results }: &mut Room) -> Option<()> {
        let parts = &self.parts[..self.count.min(2)];
        for (part, results) in parts.iter().zip(&mut results.0) {
            part.compute(wave, &mut sources.0, results)?;
        }
        for (part, results) in parts.iter().zip(&results.0) {
            part.write(wave, results);
        }
        wave.write_scalar(self.flags, 0);
        Some(())
    }
}
