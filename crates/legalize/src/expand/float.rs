//! Exact float operations: signs, roundings, minima and classes.

use wavec_ir::Op::*;
use wavec_ir::{Flags, FloatPredicate as Is, IntPredicate, Intrinsic, Op, Type, Value};

use crate::capabilities::Capabilities;
use crate::emit::{Emit, power_of_two};
use crate::legalizer::Legalizer;

fn renamed(l: &mut Legalizer, value: Value, op: Op) -> Value {
    let inst = l.function()[value];
    l.emit(op, inst.ty, &l.args(value), 0, inst.flags)
}

pub fn as_fma(l: &mut Legalizer, value: Value) -> Value {
    renamed(l, value, FMa)
}

pub fn as_mad(l: &mut Legalizer, value: Value) -> Value {
    renamed(l, value, FMad)
}

pub fn multiply_then_add(l: &mut Legalizer, value: Value) -> Value {
    let (inst, [a, b, c]) = (l.function()[value], l.operands(value));
    let product = l.emit(FMul, inst.ty, &[a, b], 0, inst.flags);
    l.emit(FAdd, inst.ty, &[product, c], 0, inst.flags)
}

/// Single precision would round twice. A double holds any sum of halves that could lie near a tie.
pub fn fma_in_double(l: &mut Legalizer, value: Value) -> Value {
    let [a, b, c] = l.operands(value).map(|operand| l.cast(FpExt, Type::F64, operand));
    let mut sum = l.fma(a, b, c);
    if l.ty(value) == Type::BF16 {
        // An addend that vanishes beside the product must still break a tie, so it is enlarged.
        let product = l.op(FMul, a, b);
        let (least, size) = (l.op(FMul, product, power_of_two(-30)), l.unary(FAbs, c));
        let least = l.unary(FAbs, least);
        let (small, present) = (l.fcmp(Is::OLT, size, least), l.fcmp(Is::OGT, size, 0.0));
        let bounded = l.op(FMinNum, least, power_of_two(300));
        let (vanishes, enlarged) = (l.op(And, small, present), l.op(FCopySign, bounded, c));
        let nudged = l.op(FAdd, product, enlarged);
        sum = l.select(vanishes, nudged, sum);
    }
    l.cast(FpTrunc, l.ty(value), sum)
}

/// `FNeg`, `FAbs` and `FCopySign` on one or two 16-bit lanes, as integer operations.
pub fn sign_bits(l: &mut Legalizer, value: Value) -> Value {
    let (inst, args) = (l.function()[value], l.args(value));
    let signs = if inst.ty.is_vector() { 0x8000_8000u32 } else { 0x8000 };
    let a = l.extract(Type::I32, args[0], 0);
    let result = match inst.op {
        FNeg => l.op(Xor, a, signs),
        FAbs => l.op(And, a, signs - (signs >> 15)),
        _ => {
            let sign = l.extract(Type::I32, args[1], l.ty(args[1]).element_bits() - 16);
            let magnitudes = l.constant(Type::I32, !signs);
            l.blend(magnitudes, a, sign)
        }
    };
    l.extract(inst.ty, result, 0)
}

pub fn copy_sign(l: &mut Legalizer, value: Value) -> Value {
    let (ty, [magnitude, sign]) = (l.ty(value), l.operands(value));
    if ty.bits() == 16 {
        return sign_bits(l, value);
    }
    let (to, from) = (ty.bits(), l.ty(sign).bits());
    let sign = if from > to {
        l.extract(ty, sign, from - to)
    } else {
        let below = l.function_mut().undef(Type::int(to - from));
        l.assemble(ty, &[below, sign])
    };
    l.op(FCopySign, magnitude, sign)
}

/// The hardware's minimum already puts -0 below +0.
pub fn minimum(l: &mut Legalizer, value: Value) -> Value {
    let (inst, [a, b]) = (l.function()[value], l.operands(value));
    let result = renamed(l, value, if inst.op == FMinimum { FMinNum } else { FMaxNum });
    if inst.flags.has(Flags::NNAN) {
        return result;
    }
    let ordered = l.fcmp(Is::ORD, a, b);
    l.choose(inst.ty, ordered, result, f64::NAN)
}

/// A signalling NaN is made quiet first, so that the other operand wins.
pub fn minimum_number(l: &mut Legalizer, value: Value) -> Value {
    let inst = l.function()[value];
    let args = l.operands::<2>(value).map(|arg| {
        let is_quiet = inst.flags.has(Flags::NNAN) || matches!(l.function()[arg].op, FAdd | FSub | FMul | FMa | FpExt);
        if is_quiet { arg } else { l.unary(FCanonicalize, arg) }
    });
    l.emit(if inst.op == FMinimumNum { FMinNum } else { FMaxNum }, inst.ty, &args, 0, inst.flags)
}

/// Every result keeps the operand's sign, zeros included.
pub fn round_double(l: &mut Legalizer, value: Value) -> Value {
    let [x] = l.operands(value);
    let (beyond, step) = match l.function()[value].op {
        FTrunc => return truncate_double(l, x),
        FRint => {
            let size = l.unary(FAbs, x);
            let raised = l.op(FAdd, size, power_of_two(52));
            let rounded = l.op(FAdd, raised, -power_of_two(52));
            let (rounded, has_fraction) = (l.op(FCopySign, rounded, x), l.fcmp(Is::OLT, size, power_of_two(52)));
            return l.select(has_fraction, rounded, x);
        }
        FCeil => (Is::OGT, 1.0),
        _ => (Is::OLT, -1.0),
    };
    let whole = truncate_double(l, x);
    let moves = l.fcmp(beyond, x, whole);
    // Adding -0 changes nothing, whereas adding +0 would lose the sign of a zero.
    let step = l.choose(Type::F64, moves, step, -0.0);
    l.op(FAdd, whole, step)
}

fn truncate_double(l: &mut Legalizer, x: Value) -> Value {
    let (bits, [_, high]) = (l.extract(Type::I64, x, 0), l.halves(x));
    let shifted = l.op(LShr, high, 20);
    let biased = l.op(And, shifted, 0x7ff);
    let exponent = l.op(Sub, biased, 1023);
    let (kept, sign_and_exponent) = (l.op(UMin, exponent, 52), l.constant(Type::I64, 0xfffu64 << 52));
    let whole_bits = l.op(AShr, sign_and_exponent, kept);
    let below_one = l.icmp(IntPredicate::Slt, exponent, 0);
    let mask = l.select(below_one, 1u64 << 63, whole_bits);
    let result = l.op(And, bits, mask);
    l.extract(Type::F64, result, 0)
}

/// Adds the float just under one half: one half itself would carry that very float up to one.
pub fn round_away(l: &mut Legalizer, value: Value) -> Value {
    let (ty, [x]) = (l.ty(value), l.operands(value));
    let half = l.constant(ty, 0.5);
    let nearly_half = l.constant(ty, l.function().constant_bits(half, 0, 64) - 1);
    let step = l.op(FCopySign, nearly_half, x);
    let sum = l.op(FAdd, x, step);
    l.unary(FTrunc, sum)
}

pub fn resize_exponent(l: &mut Legalizer, value: Value) -> Value {
    let [x, mut exponent] = l.operands(value);
    if l.ty(exponent).bits() > 32 {
        exponent = l.op(SMax, exponent, i32::MIN);
        exponent = l.op(SMin, exponent, i32::MAX);
    }
    let exponent = l.resize(SExt, Type::I32, exponent);
    l.rebuild(value, l.ty(x), &[x, exponent])
}

/// The fraction and the exponent of a float or a double.
pub fn split_exponent(l: &mut Legalizer, x: Value) -> (Value, Value) {
    let (fraction, exponent) = (l.apply(Intrinsic::FrexpMant, x), l.intrinsic(Intrinsic::FrexpExp, Type::I32, &[x]));
    if l.has.has(Capabilities::FREXP_OF_INFINITY) {
        return (fraction, exponent);
    }
    let size = l.unary(FAbs, x);
    let finite = l.fcmp(Is::OLT, size, f64::INFINITY);
    (l.select(finite, fraction, x), exponent)
}

pub fn frexp(l: &mut Legalizer, value: Value) -> Value {
    let (ty, [x]) = (l.ty(value), l.operands(value));
    let x = if ty.bits() == 16 { l.cast(FpExt, Type::F32, x) } else { x };
    let (fraction, exponent) = split_exponent(l, x);
    let fraction = l.cast(FpTrunc, ty, fraction);
    l.both(fraction, exponent)
}

pub fn class(l: &mut Legalizer, value: Value) -> Value {
    let [x] = l.operands(value);
    let mask = l.constant(Type::I32, l.function()[value].imm);
    let x = match l.ty(x) {
        Type::BF16 => l.cast(FpExt, Type::F32, x),
        Type::F16 if !l.has.has(Capabilities::INSTS_16) => single_of_same_class(l, x),
        _ => x,
    };
    l.intrinsic(Intrinsic::Class, Type::I1, &[x, mask])
}

/// A conversion would make denormals normal and NaNs quiet, so the fields are moved instead.
fn single_of_same_class(l: &mut Legalizer, half: Value) -> Value {
    let bits = l.extract(Type::I32, half, 0);
    let (size, sign) = (l.op(And, bits, 0x7fff), l.op(And, bits, 0x8000));
    let (is_special, moved, sign) = (l.icmp(IntPredicate::Uge, size, 0x7c00), l.op(Shl, size, 13), l.op(Shl, sign, 16));
    let exponent = l.choose(Type::I32, is_special, 0x7f80_0000, 0);
    let size = l.op(Or, moved, exponent);
    let single = l.op(Or, size, sign);
    l.extract(Type::F32, single, 0)
}
