//! Evaluates operations on constants.
//!
//! Floats are folded only between zeros and normal numbers, where neither the denormal mode nor the NaN rules matter.

use half::{bf16, f16};
use wavec_ir::{Function, Inst, IntPredicate, Op, Type, Value, low_mask, sign_extend};

#[inline]
pub(super) fn fold(function: &mut Function, value: Value) -> Option<Value> {
    if function.args(value).any(|arg| function[arg].op != Op::Const) {
        return None;
    }
    fold_lanes(function, value)
}

fn fold_lanes(function: &mut Function, value: Value) -> Option<Value> {
    let inst = function[value];
    let source = function[function.arg(value, 0)].ty;
    let is_tracked = |ty: Type| ty.element_bits() <= 64 && ty.lanes() == inst.ty.lanes();
    if !is_tracked(inst.ty)
        || function.arg_count(value) > 3
        || !function.args(value).all(|arg| is_tracked(function[arg].ty))
    {
        return None;
    }
    let lane = |lane: u32| {
        let mut args = [0; 3];
        for (bits, arg) in args.iter_mut().zip(function.args(value)) {
            let width = function[arg].ty.element_bits();
            *bits = function.constant_bits(arg, lane * width, width);
        }
        if source.is_float() || inst.ty.is_float() {
            float(&inst, source.element(), args)
        } else {
            integer(&inst, source.element_bits(), args)
        }
    };
    let lanes = (0..inst.ty.lanes()).map(lane).collect::<Option<smallvec::SmallVec<[u64; 8]>>>()?;
    Some(function.vector_constant(inst.ty, |lane| lanes[lane as usize]))
}

pub(crate) fn compare(predicate: IntPredicate, bits: u32, a: u64, b: u64) -> bool {
    use IntPredicate::*;
    let order = if predicate.is_signed() { sign_extend(a, bits).cmp(&sign_extend(b, bits)) } else { a.cmp(&b) };
    match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Ugt | Sgt => order.is_gt(),
        Uge | Sge => order.is_ge(),
        Ult | Slt => order.is_lt(),
        Ule | Sle => order.is_le(),
    }
}

pub(crate) fn integer(inst: &Inst, bits: u32, [a, b, c]: [u64; 3]) -> Option<u64> {
    let (signed_a, signed_b) = (sign_extend(a, bits), sign_extend(b, bits));
    let amount = (b < bits.into()).then_some(b);
    let joined = u128::from(a) << bits | u128::from(b);
    Some(match inst.op {
        Op::Add | Op::PtrAdd => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul => a.wrapping_mul(b),
        Op::UMulH => ((u128::from(a) * u128::from(b)) >> bits) as u64,
        Op::SMulH => ((i128::from(signed_a) * i128::from(signed_b)) >> bits) as u64,
        Op::UDiv => a.checked_div(b)?,
        Op::URem => a.checked_rem(b)?,
        Op::SDiv => signed_a.checked_div(signed_b)? as u64,
        Op::SRem => signed_a.checked_rem(signed_b)? as u64,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Shl => a << amount?,
        Op::LShr => a >> amount?,
        Op::AShr => (signed_a >> amount?) as u64,
        Op::FShl => (joined >> (u64::from(bits) - c % u64::from(bits))) as u64,
        Op::FShr => (joined >> (c % u64::from(bits))) as u64,
        Op::SMin => signed_a.min(signed_b) as u64,
        Op::SMax => signed_a.max(signed_b) as u64,
        Op::UMin => a.min(b),
        Op::UMax => a.max(b),
        Op::Abs => signed_a.unsigned_abs(),
        Op::UAddSat => a.saturating_add(b).min(low_mask(bits)),
        Op::USubSat => a.saturating_sub(b),
        Op::Ctlz => (a.leading_zeros() - (64 - bits)).into(),
        Op::Cttz => a.trailing_zeros().min(bits).into(),
        Op::Ctpop => a.count_ones().into(),
        Op::BSwap => a.swap_bytes() >> (64 - bits),
        Op::BitReverse => a.reverse_bits() >> (64 - bits),
        Op::SExtInReg => sign_extend(a, inst.imm) as u64,
        Op::ICmp => compare(IntPredicate::ALL[inst.imm as usize], bits, a, b).into(),
        Op::Trunc | Op::ZExt | Op::AnyExt | Op::PtrToInt | Op::IntToPtr => a,
        Op::SExt => signed_a as u64,
        _ => return None,
    })
}

/// The value of a zero or a normal number.
pub(super) fn decode(ty: Type, bits: u64) -> Option<f64> {
    let (number, least) = match ty {
        Type::F16 => (f16::from_bits(bits as u16).to_f64(), f16::MIN_POSITIVE.to_f64()),
        Type::BF16 => (bf16::from_bits(bits as u16).to_f64(), f32::MIN_POSITIVE.into()),
        Type::F32 => (f32::from_bits(bits as u32).into(), f32::MIN_POSITIVE.into()),
        Type::F64 => (f64::from_bits(bits), f64::MIN_POSITIVE),
        _ => return None,
    };
    (number == 0.0 || number.is_finite() && number.abs() >= least).then_some(number)
}

/// Rounds to the type. `None` unless the number is zero or well inside the normal range.
pub(super) fn encode(ty: Type, number: f64) -> Option<u64> {
    let single = number as f32;
    let bits = match ty {
        // Rounding twice would be wrong.
        Type::F16 | Type::BF16 if f64::from(single) != number => return None,
        Type::F16 => f16::from_f32(single).to_bits().into(),
        Type::BF16 => bf16::from_f32(single).to_bits().into(),
        Type::F32 => single.to_bits().into(),
        _ => number.to_bits(),
    };
    (number == 0.0 || decode(ty, bits)? != 0.0 && decode(ty, bits - 1).is_some()).then_some(bits)
}

fn float(inst: &Inst, source: Type, args: [u64; 3]) -> Option<u64> {
    let (ty, sign) = (inst.ty.element(), 1 << (source.bits() - 1));
    let arg = |index: usize| decode(source, args[index]);
    // A double holds over twice the digits of the narrower types, so these operations round as if only once.
    let number = match inst.op {
        Op::FNeg => return Some(args[0] ^ sign),
        Op::FAbs => return Some(args[0] & !sign),
        Op::FCmp => return Some(wavec_ir::FloatPredicate(inst.imm as u8).holds(arg(0)?.partial_cmp(&arg(1)?)).into()),
        Op::FpToSi => return Some(arg(0)? as i64 as u64),
        Op::FpToUi => return Some(arg(0)? as u64),
        Op::SiToFp => i32::try_from(sign_extend(args[0], source.bits())).ok()?.into(),
        Op::UiToFp => u32::try_from(args[0]).ok()?.into(),
        Op::FpExt | Op::FpTrunc | Op::FCanonicalize => arg(0)?,
        Op::FAdd => arg(0)? + arg(1)?,
        Op::FSub => arg(0)? - arg(1)?,
        Op::FMul => arg(0)? * arg(1)?,
        Op::FDiv => arg(0)? / arg(1)?,
        Op::FFloor => arg(0)?.floor(),
        Op::FCeil => arg(0)?.ceil(),
        Op::FTrunc => arg(0)?.trunc(),
        _ => return None,
    };
    encode(ty, number)
}
