//! The bits that a written number gives an operand of each type.

use super::operand::{Argument, Written};
use crate::fixup::fits;
use half::{bf16, f16};
use wavec_isa::{Field, Files, Inst, Kind, Operand, OperandType, Target, literal_for, literal_value};

/// The bits, and whether they must be a literal although they could be inline.
#[inline]
pub fn bits(target: &Target, argument: &Argument, ty: OperandType) -> Result<(u64, bool), &'static str> {
    let (bits, forced) = match (argument.written, ty.kind) {
        (Written::Int(value), Kind::Field(Field::Simm16 | Field::Label)) if fits(value, 2) => {
            (value as i16 as u64, false)
        }
        (Written::Int(value), Kind::Field(_)) => (value as u64, false),
        (Written::Int(value), _) => integer(target, value, ty, argument.lit)?,
        (Written::Float(value), Kind::Int | Kind::Float | Kind::BFloat) => (float(target, value, ty)?, false),
        _ => return Err("expected an integer"),
    };
    Ok((bits, forced || argument.lit))
}

#[inline]
fn integer(target: &Target, value: i64, ty: OperandType, lit: bool) -> Result<(u64, bool), &'static str> {
    match ty.constant_bits() {
        64 if !lit && target.is_inline_constant(value as u64, ty) => Ok((value as u64, false)),
        // The number is the literal itself, which for a float is the high half.
        64 if fits(value, 4) => Ok((literal_value(value as u32, ty), true)),
        64 if literal_for(value as u64, ty).is_some() => Ok((value as u64, false)),
        16 if !lit && !fits(value, 2) && !target.is_inline_constant(value as u64, ty) => {
            Err("the number does not fit in 16 bits")
        }
        // LLVM gives a 16-bit integer operand 32 bits, so 0xffff is not -1.
        16 if !ty.is_float() => {
            Ok((u64::from(value as u32), ty.files.has(Files::LITERAL) && (0xfff0..=0xffff).contains(&value)))
        }
        16 if !lit => Ok((u64::from(value as u16), false)),
        _ if fits(value, 4) => Ok((u64::from(value as u32), false)),
        _ => Err("the number does not fit in 32 bits"),
    }
}

fn float(target: &Target, value: f64, ty: OperandType) -> Result<u64, &'static str> {
    let (bits, rounded) = match (ty.kind, ty.element_bits) {
        (_, 64) if target.is_inline_constant(value.to_bits(), ty) => return Ok(value.to_bits()),
        // A literal has room for the high half alone.
        (Kind::Float, 64) => (value.to_bits() >> 32 << 32, value),
        (_, 64) => {
            return Err("a 64-bit integer operand takes only the floating-point numbers that are inline constants");
        }
        (Kind::Float, 16) => (f16::from_f64(value).to_bits().into(), f16::from_f64(value).to_f64()),
        // The hardware's 1/(2 pi) is cut short, not rounded.
        (Kind::BFloat, 16) if value as f32 == 0.159_154_94 => (0x3e22, value),
        (Kind::BFloat, 16) => (bf16::from_f64(value).to_bits().into(), bf16::from_f64(value).to_f64()),
        _ => ((value as f32).to_bits().into(), f64::from(value as f32)),
    };
    if rounded.is_infinite() || rounded == 0.0 && value != 0.0 {
        Err("the number is out of the operand's range")
    } else {
        Ok(bits)
    }
}

/// Applies `neg` and `abs` to the constants among the sources in `mask`, for a form that has no such modifiers.
pub fn fold_signs(inst: &mut Inst, mask: u8) {
    for index in (0..3).filter(|index| mask >> index & 1 != 0) {
        let (Operand::Const(bits), ty) = (&mut inst.srcs[index], inst.op.info().srcs()[index]) else { continue };
        let sign = 1 << (ty.constant_bits() - 1);
        *bits &= u64::MAX >> (64 - ty.constant_bits());
        *bits &= !(sign * u64::from(inst.mods.abs >> index & 1));
        *bits ^= sign * u64::from(inst.mods.neg >> index & 1);
    }
    inst.mods.abs &= !mask;
    inst.mods.neg &= !mask;
}
