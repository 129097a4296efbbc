//! Conversions between floats, and to and from integers. Each rounds once.

use wavec_ir::Op::*;
use wavec_ir::{Flags, FloatPredicate as Is, IntPredicate, Intrinsic, Op, Type, Value, low_mask};

use super::integer::clamp_signed;
use crate::emit::{Emit, power_of_two};
use crate::legalizer::Legalizer;

pub fn extend(l: &mut Legalizer, value: Value) -> Value {
    let [x] = l.operands(value);
    let single = if l.ty(x) == Type::BF16 {
        let zero = l.constant(Type::I16, 0);
        l.assemble(Type::F32, &[zero, x])
    } else {
        l.cast(FpExt, Type::F32, x)
    };
    l.cast(FpExt, l.ty(value), single)
}

/// Rounds to nearest even on the bits, which treats infinities and denormals rightly too.
pub fn single_to_bfloat(l: &mut Legalizer, value: Value) -> Value {
    let [x] = l.operands(value);
    let bits = l.extract(Type::I32, x, 0);
    let kept = l.op(LShr, bits, 16);
    let odd = l.op(And, kept, 1);
    let sum = l.op(Add, odd, bits);
    let mut rounded = l.op(Add, sum, 0x7fff);
    let source = l.function()[x];
    if !(l.function()[value].flags | source.flags).has(Flags::NNAN) && !matches!(source.op, SiToFp | UiToFp) {
        let ordered = l.fcmp(Is::ORD, x, x);
        rounded = l.choose(Type::I32, ordered, rounded, 0x7fc0_0000);
    }
    l.extract(Type::BF16, rounded, 16)
}

/// Rounds to an odd single first, which a second rounding cannot mistake for a tie (Boldo and Melquiond, "When Double
/// Rounding is Odd").
pub fn double_to_half(l: &mut Legalizer, value: Value) -> Value {
    let [x] = l.operands(value);
    let mut single = l.cast(FpTrunc, Type::F32, x);
    if !l.function()[value].flags.has(Flags::AFN) {
        let back = l.cast(FpExt, Type::F64, single);
        let [size, rounded_size] = [x, back].map(|double| l.unary(FAbs, double));
        let (grew, inexact) = (l.fcmp(Is::OGT, rounded_size, size), l.fcmp(Is::ONE, back, x));
        let [grew, inexact] = [grew, inexact].map(|bit| l.cast(ZExt, Type::I32, bit));
        let bits = l.extract(Type::I32, single, 0);
        let truncated = l.op(Sub, bits, grew);
        let odd = l.op(Or, truncated, inexact);
        single = l.extract(Type::F32, odd, 0);
    }
    l.cast(FpTrunc, l.ty(value), single)
}

pub fn from_integer(l: &mut Legalizer, value: Value) -> Value {
    let (inst, [a]) = (l.function()[value], l.operands(value));
    let (ty, signed, width) = (inst.ty, inst.op == SiToFp, l.ty(a).bits());
    if width == 1 {
        return l.choose(ty, a, if signed { -1.0 } else { 1.0 }, 0.0);
    }
    let known = l.known(a);
    let (op, bits) = match width {
        65.. => (inst.op, width),
        _ if !signed || known.is_non_negative() && known.unsigned_bits() == 32 => (UiToFp, known.unsigned_bits()),
        _ => (SiToFp, known.signed_bits()),
    };
    let extend = if op == SiToFp { SExt } else { ZExt };
    let result = if bits <= 32 {
        let mut dword = l.resize(extend, Type::I32, a);
        // What a single rounds is infinite as a half, but not as a bfloat.
        if ty == Type::BF16 && bits > 24 {
            dword = fit_for_single(l, dword, op == SiToFp);
        }
        l.cast(op, if ty == Type::F64 { ty } else { Type::F32 }, dword)
    } else if ty == Type::F64 && bits <= 64 {
        let a = l.resize(extend, Type::I64, a);
        let [low, high] = l.halves(a);
        let (low, high) = (l.cast(UiToFp, ty, low), l.cast(op, ty, high));
        l.fma(high, power_of_two(32), low)
    } else {
        let a = l.resize(extend, Type::int(width.next_multiple_of(32).max(64)), a);
        from_leading_bits(l, op, ty, a)
    };
    if l.ty(result) == ty { result } else { l.emit(FpTrunc, ty, &[result], 0, Flags::NNAN) }
}

/// Rounds the low byte of a number that a single cannot hold to odd, so that only a later rounding counts.
fn fit_for_single(l: &mut Legalizer, dword: Value, signed: bool) -> Value {
    let low = l.op(And, dword, 0xff);
    let sticky = l.op(Add, low, 0xff);
    let marked = l.op(Or, dword, sticky);
    let (odd, size) = (l.op(And, marked, !0xff), if signed { l.op(Add, dword, 1 << 23) } else { dword });
    let is_exact = l.icmp(IntPredicate::Ult, size, 1 << 24);
    l.select(is_exact, dword, odd)
}

/// Converts the leading bits of a wide number, with one more to say whether any of the rest is set. The result is a
/// double for a double, and otherwise a single.
fn from_leading_bits(l: &mut Legalizer, op: Op, ty: Type, a: Value) -> Value {
    let (float, head) = if ty == Type::F64 { (ty, Type::I64) } else { (Type::F32, Type::I32) };
    let tail_bits = l.ty(a).bits() - head.bits();
    // Only the tail is ever shifted out of the way. A signed number starts where two neighbouring bits first differ.
    let mut upper = l.extract(Type::int(tail_bits), a, head.bits());
    if op == SiToFp {
        let next = l.extract(Type::I32, a, head.bits() - 32);
        let mut dwords = l.dwords(upper);
        dwords.insert(0, next);
        let below = super::wide::window(l, l.ty(upper), &dwords, 31);
        upper = l.op(Xor, upper, below);
    }
    let zeros = l.unary(Ctlz, upper);
    let zeros = l.extract(Type::I32, zeros, 0);
    let normal = l.op(Shl, a, zeros);
    let dwords = l.dwords(normal);
    let rest = dwords[1..tail_bits as usize / 32].iter().fold(dwords[0], |rest, &dword| l.op(Or, rest, dword));
    let (leading, sticky) = (l.extract(head, normal, tail_bits), l.op(UMin, rest, 1));
    let sticky = l.cast(ZExt, head, sticky);
    let mut leading = l.op(Or, leading, sticky);
    if ty == Type::BF16 {
        leading = fit_for_single(l, leading, op == SiToFp);
    }
    let (leading, exponent) = (l.cast(op, float, leading), l.subtract_from(tail_bits, zeros));
    l.op(FLdexp, leading, exponent)
}

fn in_hardware_type(l: &mut Legalizer, x: Value) -> Value {
    if l.ty(x).bits() == 16 { l.cast(FpExt, Type::F32, x) } else { x }
}

fn saturating(signed: bool) -> Op {
    if signed { FpToSiSat } else { FpToUiSat }
}

/// A float as an `i64`. Only a double can be `signed`: a single cannot hold the low half of a negative number.
pub fn to_two_dwords(l: &mut Legalizer, x: Value, signed: bool) -> Value {
    let x = if signed { l.unary(FTrunc, x) } else { x };
    let scaled = l.op(FMul, x, power_of_two(-32));
    let high = l.unary(if signed { FFloor } else { FTrunc }, scaled);
    let low = l.ternary(FMulAdd, high, -power_of_two(32), x);
    let halves = [l.cast(FpToUiSat, Type::I32, low), l.cast(saturating(signed), Type::I32, high)];
    l.assemble(Type::I64, &halves)
}

pub fn to_integer(l: &mut Legalizer, value: Value) -> Value {
    let (inst, [source]) = (l.function()[value], l.operands(value));
    let (ty, signed, x) = (inst.ty, inst.op == FpToSi, in_hardware_type(l, source));
    let result = if ty.bits() <= 32 || l.ty(source) == Type::F16 {
        l.cast(inst.op, Type::I32, x)
    } else if ty.bits() <= 64 && (!signed || l.ty(x) == Type::F64) {
        to_two_dwords(l, x, signed)
    } else {
        let size = l.unary(FAbs, x);
        let size = if ty.bits() <= 64 { to_two_dwords(l, size, false) } else { to_wide(l, ty, size) };
        if !signed {
            return size;
        }
        let top = l.extract(Type::I32, x, l.ty(x).bits() - 32);
        let sign = l.sign_mask(top);
        let sign = l.assemble(l.ty(size), &[sign; Type::MAX_INT_BITS as usize / 32][..l.ty(size).dwords() as usize]);
        l.apply_sign(size, sign)
    };
    l.resize(if signed { SExt } else { ZExt }, ty, result)
}

/// Converts the leading 64 bits of a float that is not negative, and shifts them into place.
fn to_wide(l: &mut Legalizer, ty: Type, x: Value) -> Value {
    let exponent = l.intrinsic(Intrinsic::FrexpExp, Type::I32, &[x]);
    let excess = l.op(Sub, exponent, 64);
    let excess = l.op(SMax, excess, 0);
    let down = l.subtract_from(0, excess);
    let scaled = l.op(FLdexp, x, down);
    let leading = to_two_dwords(l, scaled, false);
    let leading = l.cast(ZExt, ty, leading);
    l.op(Shl, leading, excess)
}

pub fn to_integer_saturating(l: &mut Legalizer, value: Value) -> Value {
    let (inst, [source]) = (l.function()[value], l.operands(value));
    let (ty, signed, x) = (inst.ty, inst.op == FpToSiSat, in_hardware_type(l, source));
    if ty.bits() <= 32 {
        let dword = l.cast(inst.op, Type::I32, x);
        let clamped = match (ty, signed) {
            (Type::I32, _) => dword,
            (_, true) => clamp_signed(l, dword, ty.bits()),
            (_, false) => l.op(UMin, dword, low_mask(ty.bits())),
        };
        return l.extract(ty, clamped, 0);
    }
    let size_bits = ty.bits() - u32::from(signed);
    let limit = if size_bits < 1024 { power_of_two(size_bits as i32) } else { f64::INFINITY };
    let mut result = l.cast(if signed { FpToSi } else { FpToUi }, ty, x);
    let least = if signed { l.bit(ty, size_bits) } else { l.constant(ty, 0) };
    let most = l.not(least);
    let below = if signed { l.fcmp(Is::OLE, x, -limit) } else { l.fcmp(Is::ULE, x, 0.0) };
    result = l.select(below, least, result);
    let above = l.fcmp(Is::OGE, x, limit);
    result = l.select(above, most, result);
    if signed {
        let is_nan = l.fcmp(Is::UNO, x, x);
        result = l.select(is_nan, 0, result);
    }
    result
}
