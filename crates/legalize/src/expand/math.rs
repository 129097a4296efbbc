//! Float division, square roots and elementary functions, from the hardware's approximations.
//!
//! The single-precision approximations are good to one ulp, and flush denormals whatever the function's mode.

use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2, TAU};

use wavec_ir::Op::*;
use wavec_ir::{Flags, FloatPredicate as Is, IntPredicate, Intrinsic, Type, Value};

use super::float::split_exponent;
use crate::capabilities::Capabilities;
use crate::emit::{Emit, power_of_two};
use crate::legalizer::Legalizer;

/// Allowed errors, in the quarter ulps of an instruction's `imm`.
const ONE_ULP: u32 = 4;
const TWO_AND_A_HALF_ULPS: u32 = 10;
/// From this many divisions by one number on, they share its reciprocal.
const SHARED_DIVISIONS: u8 = 3;
/// More than 2^50 times the least normal `float`, which leaves room for the 48 bits of an exact product.
const LARGE_ADDEND: f32 = 1e-20;

fn flushes(l: &Legalizer) -> bool {
    l.function().attributes.denormals_f32.flushed()
}

/// Whether a `float` operand needs scaling. What is left of a large addend after cancellation is zero or normal.
fn may_be_denormal(l: &Legalizer, x: Value) -> bool {
    let function = l.function();
    let is_large = |index| {
        let bits = function.as_constant(function.arg(x, index));
        bits.is_some_and(|bits| f32::from_bits(bits as u32).abs() >= LARGE_ADDEND)
    };
    let is_normal = match function[x].op {
        SiToFp | UiToFp => true,
        FpExt => l.ty(function.arg(x, 0)) == Type::F16,
        FAdd | FSub => is_large(0) || is_large(1),
        FMa | FMulAdd => is_large(2),
        _ => false,
    };
    !is_normal && !flushes(l)
}

/// `a * reciprocal`, where a numerator of 1 or -1 costs nothing.
fn times_reciprocal(l: &mut Legalizer, a: Value, reciprocal: Value, flags: Flags) -> Value {
    match unit_sign(l, a) {
        Some(false) => reciprocal,
        Some(true) => l.unary(FNeg, reciprocal),
        None => l.emit(FMul, l.ty(a), &[a, reciprocal], 0, flags),
    }
}

/// Whether a constant 1 or -1 is negative.
fn unit_sign(l: &mut Legalizer, a: Value) -> Option<bool> {
    l.function().as_constant(a)?;
    [1.0, -1.0].into_iter().find(|&unit| l.constant(l.ty(a), unit) == a).map(|unit| unit < 0.0)
}

pub fn divide_single(l: &mut Legalizer, value: Value) -> Value {
    let (inst, [a, b]) = (l.function()[value], l.operands(value));
    let takes_reciprocal = inst.imm >= ONE_ULP && (inst.flags.has(Flags::ARCP) || unit_sign(l, a).is_some());
    if inst.flags.has(Flags::AFN) || takes_reciprocal && flushes(l) {
        let reciprocal = l.apply(Intrinsic::Rcp, b);
        return times_reciprocal(l, a, reciprocal, inst.flags);
    }
    if takes_reciprocal {
        let (fraction, exponent) = split_exponent(l, b);
        let (reciprocal, exponent) = (l.apply(Intrinsic::Rcp, fraction), l.subtract_from(0, exponent));
        let reciprocal = l.op(FLdexp, reciprocal, exponent);
        return times_reciprocal(l, a, reciprocal, inst.flags);
    }
    if inst.imm < TWO_AND_A_HALF_ULPS {
        return divide_single_exactly(l, a, b);
    }
    if flushes(l) {
        // The reciprocal of a huge denominator would be flushed.
        let size = l.unary(FAbs, b);
        let huge = l.fcmp(Is::OGT, size, power_of_two(96));
        let scale = l.choose(Type::F32, huge, power_of_two(-32), 1.0);
        let scaled = l.op(FMul, b, scale);
        let reciprocal = l.apply(Intrinsic::Rcp, scaled);
        let quotient = l.op(FMul, a, reciprocal);
        return l.op(FMul, quotient, scale);
    }
    let exponent = towards_one(l, b);
    let scaled = l.op(FLdexp, b, exponent);
    let reciprocal = l.apply(Intrinsic::Rcp, scaled);
    let quotient = l.op(FMul, a, reciprocal);
    l.op(FLdexp, quotient, exponent)
}

/// An exponent that makes a float and its reciprocal normal, and leaves it far on its side of 1. A quotient by the scaled
/// float then overflows, or is denormal, only if the true one does or is.
///
/// The top four bits of the float's exponent slide a window over a constant. It shows 24, 12, 6, 3 and 1 for floats under
/// 2^-47, then zeros, and from 2^49 on -32, -16, -8, -4 and -2.
fn towards_one(l: &mut Legalizer, mut x: Value) -> Value {
    while matches!(l.function()[x].op, FNeg | FAbs) {
        [x] = l.operands(x);
    }
    let bits = l.extract(Type::I32, x, 0);
    let top = l.op(LShr, bits, 27);
    let args = [l.constant(Type::I32, 0xffff_0018u32), l.op(And, top, 15), l.constant(Type::I32, 6)];
    l.intrinsic(Intrinsic::SBfe, Type::I32, &args)
}

/// The nearest reciprocal of `scaled`, which is `b` times a power of two, in one instruction and some that depend on `b`
/// alone. The bits of a float and of its reciprocal have a sum that no such factor changes.
fn shared_reciprocal(l: &mut Legalizer, b: Value, scaled: Value) -> Option<Value> {
    let sum = if let Some(number) = l.function().as_constant(b).map(|bits| f32::from_bits(bits as u32)) {
        let inverse = Some(1.0 / number).filter(|inverse| inverse.is_normal() && number.is_normal())?;
        l.constant(Type::I32, number.to_bits().wrapping_add(inverse.to_bits()))
    } else if l.divisions_by(b) >= SHARED_DIVISIONS {
        let fraction = l.apply(Intrinsic::FrexpMant, b);
        let rough = l.apply(Intrinsic::Rcp, fraction);
        let [fraction, inverse] =
            [fraction, refine_reciprocal(l, fraction, rough)].map(|it| l.extract(Type::I32, it, 0));
        l.op(Add, fraction, inverse)
    } else {
        return None;
    };
    let bits = l.extract(Type::I32, scaled, 0);
    let inverse = l.op(Sub, sum, bits);
    Some(l.extract(Type::F32, inverse, 0))
}

/// The denominator and the numerator, scaled so that no step leaves the range, and whether the quotient is off scale.
fn scale_operands(l: &mut Legalizer, a: Value, b: Value) -> (Value, Value, Value) {
    let [d, n] = [0, 1].map(|is_numerator| {
        let which = l.constant(Type::I1, is_numerator);
        l.intrinsic(Intrinsic::DivScale, l.ty(a), &[a, b, which])
    });
    if l.ty(a) == Type::F32 || l.has.has(Capabilities::DIV_SCALE_FLAG) {
        return (d, n, l.out.result(Type::I1, n, 1));
    }
    let [kept_d, kept_n] = [(b, d), (a, n)].map(|(before, after)| {
        let (before, after) = (l.extract(Type::I32, before, 32), l.extract(Type::I32, after, 32));
        l.icmp(IntPredicate::Eq, before, after)
    });
    (d, n, l.op(Xor, kept_d, kept_n))
}

/// One Newton step towards `1 / d`.
fn refine_reciprocal(l: &mut Legalizer, d: Value, reciprocal: Value) -> Value {
    let error = l.residual(d, reciprocal, 1.0);
    l.fma(error, reciprocal, reciprocal)
}

/// `n * reciprocal`, corrected once by its residual.
fn refined_quotient(l: &mut Legalizer, n: Value, d: Value, reciprocal: Value) -> Value {
    let quotient = l.op(FMul, n, reciprocal);
    let residual = l.residual(d, quotient, n);
    l.fma(residual, reciprocal, quotient)
}

/// The sequence for which the hardware's division helpers are made. It needs the nearest reciprocal, which the
/// manuals promise after one Newton step on `v_rcp_f32`.
fn divide_single_exactly(l: &mut Legalizer, a: Value, b: Value) -> Value {
    let (d, n, off_scale) = scale_operands(l, a, b);
    let mode = l.function().attributes.denormals_f32;
    let [residual, reciprocal, quotient] = if mode.flush_inputs || mode.flush_results {
        let rough = l.apply(Intrinsic::Rcp, d);
        let steps = l.intrinsic(Intrinsic::DivSteps, Type::F32, &[d, n, rough]);
        [steps, l.out.result(Type::F32, steps, 1), l.out.result(Type::F32, steps, 2)]
    } else {
        let reciprocal = shared_reciprocal(l, b, d).unwrap_or_else(|| {
            let rough = l.apply(Intrinsic::Rcp, d);
            refine_reciprocal(l, d, rough)
        });
        // The nearest reciprocal times a power of two is the nearest quotient already.
        let quotient =
            if unit_sign(l, a).is_some() { l.op(FMul, n, reciprocal) } else { refined_quotient(l, n, d, reciprocal) };
        [l.residual(d, quotient, n), reciprocal, quotient]
    };
    let quotient = l.intrinsic(Intrinsic::DivFmas, Type::F32, &[residual, reciprocal, quotient, off_scale]);
    l.intrinsic(Intrinsic::DivFixup, Type::F32, &[quotient, b, a])
}

/// For a significand of all ones, Newton's steps stop one ulp short of the nearest reciprocal, at a power of two. No
/// other divisor whose low dword is all ones has a reciprocal whose low dword is zero or nearly so.
fn past_markstein_exception(l: &mut Legalizer, d: Value, reciprocal: Value) -> Value {
    let ([d_low, _], [low, high]) = (l.halves(d), l.halves(reciprocal));
    let one_if_all_ones = l.op(USubSat, d_low, u32::MAX - 1);
    let low = l.op(UMax, low, one_if_all_ones);
    l.assemble(Type::F64, &[low, high])
}

pub fn divide_double(l: &mut Legalizer, value: Value) -> Value {
    let [a, b] = l.operands(value);
    let scaled = (!l.function()[value].flags.has(Flags::AFN)).then(|| scale_operands(l, a, b));
    let d = scaled.map_or(b, |(d, ..)| d);
    let reciprocal = (0..2).fold(l.apply(Intrinsic::Rcp, d), |reciprocal, _| refine_reciprocal(l, d, reciprocal));
    let Some((_, n, off_scale)) = scaled else {
        return refined_quotient(l, a, b, reciprocal);
    };
    let is_ordinary =
        l.function().as_constant(b).is_some_and(|bits| f64::from_bits(bits).is_normal() && bits as u32 != u32::MAX);
    let reciprocal = if is_ordinary { reciprocal } else { past_markstein_exception(l, d, reciprocal) };
    let quotient = l.op(FMul, n, reciprocal);
    let residual = l.residual(d, quotient, n);
    let quotient = l.intrinsic(Intrinsic::DivFmas, Type::F64, &[residual, reciprocal, quotient, off_scale]);
    l.intrinsic(Intrinsic::DivFixup, Type::F64, &[quotient, b, a])
}

/// A quotient of halves is a tie or at least one single-precision ulp away from one, so rounding twice does no harm.
pub fn divide_half(l: &mut Legalizer, value: Value) -> Value {
    let (inst, [a, b]) = (l.function()[value], l.operands(value));
    let is_loose = inst.flags.has_any(Flags::AFN | Flags::ARCP) || inst.imm >= ONE_ULP && unit_sign(l, a).is_some();
    if is_loose && l.has.has(Capabilities::INSTS_16) {
        let reciprocal = l.apply(Intrinsic::Rcp, b);
        return times_reciprocal(l, a, reciprocal, inst.flags);
    }
    let [a, b] = [a, b].map(|operand| l.cast(FpExt, Type::F32, operand));
    let reciprocal = l.apply(Intrinsic::Rcp, b);
    let quotient = if is_loose || inst.imm >= ONE_ULP {
        l.op(FMul, a, reciprocal)
    } else {
        let quotient = refined_quotient(l, a, b, reciprocal);
        l.intrinsic(Intrinsic::DivFixup, Type::F32, &[quotient, b, a])
    };
    l.cast(FpTrunc, Type::F16, quotient)
}

pub fn native_half(l: &mut Legalizer, value: Value) -> Value {
    let [x] = l.operands(value);
    let intrinsic = match l.function()[value].op {
        FSqrt => Intrinsic::Sqrt,
        FExp2 => Intrinsic::Exp2,
        _ => Intrinsic::Log2,
    };
    l.apply(intrinsic, x)
}

/// Multiplies by `2^exponent` where the condition holds.
fn scale_if(l: &mut Legalizer, condition: Value, x: Value, exponent: i32) -> Value {
    let exponent = l.choose(Type::I32, condition, exponent, 0);
    l.op(FLdexp, x, exponent)
}

pub fn sqrt_single(l: &mut Legalizer, value: Value) -> Value {
    let (inst, [x]) = (l.function()[value], l.operands(value));
    let is_loose = inst.imm >= ONE_ULP;
    if inst.flags.has(Flags::AFN) || is_loose && !may_be_denormal(l, x) {
        return l.apply(Intrinsic::Sqrt, x);
    }
    // Neither the operand nor the residuals may be denormal.
    let small = l.fcmp(Is::OLT, x, power_of_two(-64));
    let x = scale_if(l, small, x, 64);
    let root = l.apply(Intrinsic::Sqrt, x);
    if is_loose {
        return scale_if(l, small, root, -32);
    }
    // Tuckerman's test. For zeros, infinity and NaNs both comparisons fail, which keeps the hardware's answer.
    let bits = l.extract(Type::I32, root, 0);
    let mut rounded = root;
    for (step, is_nearer) in [(-1, Is::OLE), (1, Is::OGT)] {
        let neighbour = l.op(Add, bits, step);
        let neighbour = l.extract(Type::F32, neighbour, 0);
        let residual = l.residual(neighbour, root, x);
        let is_nearer = l.fcmp(is_nearer, residual, 0.0);
        rounded = l.select(is_nearer, neighbour, rounded);
    }
    scale_if(l, small, rounded, -32)
}

/// Goldschmidt's iteration and two corrections, as in Markstein, "Software Division and Square Root Using
/// Goldschmidt's Algorithms".
pub fn sqrt_double(l: &mut Legalizer, value: Value) -> Value {
    const ZEROS_AND_INFINITY: u32 = 0x260;
    let [x] = l.operands(value);
    let small = l.fcmp(Is::OLT, x, power_of_two(-767));
    let x = scale_if(l, small, x, 256);
    let inverse = l.apply(Intrinsic::Rsq, x);
    let (root, half_inverse) = (l.op(FMul, x, inverse), l.op(FMul, inverse, 0.5));
    let error = l.residual(half_inverse, root, 0.5);
    let (root, half_inverse) = (l.fma(root, error, root), l.fma(half_inverse, error, half_inverse));
    let root = (0..2).fold(root, |root, _| {
        let residual = l.residual(root, root, x);
        l.fma(residual, half_inverse, root)
    });
    let root = scale_if(l, small, root, -128);
    let is_own_root = l.emit(IsFpClass, Type::I1, &[x], ZEROS_AND_INFINITY, Flags::NONE);
    l.select(is_own_root, x, root)
}

/// A positive constant as the sum of two positive floats, so that an infinite factor gives no NaN.
fn two_parts(constant: f64) -> (f64, f64) {
    let nearest = constant as f32;
    let high = f64::from(if f64::from(nearest) > constant { nearest.next_down() } else { nearest });
    (high, constant - high)
}

pub fn exp_or_log(l: &mut Legalizer, value: Value) -> Value {
    let (inst, [x]) = (l.function()[value], l.operands(value));
    let is_half = inst.ty == Type::F16;
    let (is_loose, denormals) = (is_half || inst.flags.has(Flags::AFN), !is_half && !flushes(l));
    let x = l.cast(FpExt, Type::F32, x);
    let result = match inst.op {
        FExp2 => exp2(l, x, denormals),
        FExp | FExp10 => {
            let factor = if inst.op == FExp { LOG2_E } else { LOG2_10 };
            let product = l.op(FMul, x, factor);
            if is_loose { exp2(l, product, denormals) } else { exp2_of_product(l, x, factor, product) }
        }
        FLog2 => log2_times(l, x, 1.0, true, denormals),
        FLog => log2_times(l, x, LN_2, is_loose, denormals),
        _ => log2_times(l, x, LOG10_2, is_loose, denormals),
    };
    l.cast(FpTrunc, inst.ty, result)
}

/// Where the result would be denormal, takes `2^(x + 24)` and scales it down. One selected factor drives both steps:
/// it is either `2^-24 - 1`, or too small to matter but positive, so that an infinite result stays so.
fn exp2(l: &mut Legalizer, x: Value, denormals: bool) -> Value {
    if !denormals {
        return l.apply(Intrinsic::Exp2, x);
    }
    let small = l.fcmp(Is::OLT, x, -126.0);
    let factor = l.choose(Type::F32, small, power_of_two(-24) - 1.0, power_of_two(-149));
    let raised = l.fma(factor, -24.0, x);
    let power = l.apply(Intrinsic::Exp2, raised);
    l.fma(power, factor, power)
}

/// Takes a whole number out of `x * factor`, so that the rest is known to full precision. Clamping that number lets
/// the rest overflow or underflow by itself.
fn exp2_of_product(l: &mut Legalizer, x: Value, factor: f64, product: Value) -> Value {
    let (high, low) = two_parts(factor);
    let args = [l.unary(FRint, product), l.constant(Type::F32, -160.0), l.constant(Type::F32, 160.0)];
    let whole = l.intrinsic(Intrinsic::FMed3, Type::F32, &args);
    let negated = l.unary(FNeg, whole);
    let rest = l.fma(x, high, negated);
    let rest = l.fma(x, low, rest);
    let (power, exponent) = (l.apply(Intrinsic::Exp2, rest), l.cast(FpToSiSat, Type::I32, whole));
    l.op(FLdexp, power, exponent)
}

fn log2_times(l: &mut Legalizer, x: Value, factor: f64, is_loose: bool, denormals: bool) -> Value {
    let small = (denormals && may_be_denormal(l, x)).then(|| l.fcmp(Is::OLT, x, power_of_two(-126)));
    let x = small.map_or(x, |small| scale_if(l, small, x, 32));
    let log = l.apply(Intrinsic::Log2, x);
    let excess = small.map(|small| l.choose(Type::F32, small, -32.0 * factor, 0.0));
    let (high, low) = if is_loose { (0.0, factor) } else { two_parts(factor) };
    let result = match (excess, factor == 1.0) {
        (None, true) => log,
        (None, false) => l.op(FMul, log, low),
        (Some(excess), true) => l.op(FAdd, log, excess),
        (Some(excess), false) => l.ternary(FMulAdd, log, low, excess),
    };
    if is_loose { result } else { l.fma(log, high, result) }
}

pub fn sin_cos(l: &mut Legalizer, value: Value) -> Value {
    let [x] = l.operands(value);
    let mut turns = l.op(FMul, x, 1.0 / TAU);
    if !l.has.has(Capabilities::FULL_RANGE_TRIG) {
        turns = l.apply(Intrinsic::Fract, turns);
    }
    l.apply(if l.function()[value].op == FSin { Intrinsic::Sin } else { Intrinsic::Cos }, turns)
}

/// `|x|^y`. The legacy product makes zero times anything zero, as `x^0` and `1^y` need.
fn power_of_size(l: &mut Legalizer, x: Value, y: Value) -> Value {
    let size = l.unary(FAbs, x);
    let log = l.unary(FLog2, size);
    let product = l.intrinsic(Intrinsic::FMulLegacy, Type::F32, &[log, y]);
    l.unary(FExp2, product)
}

pub fn pow(l: &mut Legalizer, value: Value) -> Value {
    const NEGATIVE_AND_FINITE: u32 = 0x18;
    let [x, y] = l.operands(value);
    let size = power_of_size(l, x, y);
    let half = l.op(FMul, y, 0.5);
    let [has_fraction, is_uneven] = [y, half].map(|number| {
        let whole = l.unary(FTrunc, number);
        l.fcmp(Is::UNE, whole, number)
    });
    let (signed, is_whole) = (l.op(FCopySign, size, x), l.not(has_fraction));
    let is_odd = l.op(And, is_whole, is_uneven);
    let result = l.select(is_odd, signed, size);
    let is_negative = l.emit(IsFpClass, Type::I1, &[x], NEGATIVE_AND_FINITE, Flags::NONE);
    let is_complex = l.op(And, is_negative, has_fraction);
    l.select(is_complex, f64::NAN, result)
}

pub fn pow_integer(l: &mut Legalizer, value: Value) -> Value {
    let (inst, [x, n]) = (l.function()[value], l.operands(value));
    if let Some(n) = l.function().as_signed_constant(n) {
        let (one, count) = (l.constant(inst.ty, 1.0), n.unsigned_abs());
        let power = (0..count.checked_ilog2().unwrap_or(0)).rev().fold(if n == 0 { one } else { x }, |power, bit| {
            let square = l.op(FMul, power, power);
            if count >> bit & 1 != 0 { l.op(FMul, square, x) } else { square }
        });
        return if n < 0 { l.emit(FDiv, inst.ty, &[one, power], 0, inst.flags) } else { power };
    }
    if inst.ty != Type::F32 {
        return l.unsupported(value);
    }
    let y = l.cast(SiToFp, Type::F32, n);
    let size = power_of_size(l, x, y);
    let (is_odd, signed) = (l.extract(Type::I1, n, 0), l.op(FCopySign, size, x));
    l.select(is_odd, signed, size)
}
