//! Integer operations in terms of simpler ones of the same width.

use wavec_ir::IntPredicate::*;
use wavec_ir::Op::*;
use wavec_ir::{Flags, Function, Op, Type, Value, low_mask};

use super::wide;
use crate::capabilities::Capabilities;
use crate::emit::Emit;
use crate::legalizer::Legalizer;

/// Whether the last operand has the result's type.
pub fn has_matching_amount(function: &Function, _: Capabilities, value: Value) -> bool {
    function.args(value).next_back().is_some_and(|last| function[last].ty == function[value].ty)
}

fn extension(signed: bool) -> Op {
    if signed { SExt } else { ZExt }
}

pub fn boolean(l: &mut Legalizer, value: Value) -> Value {
    let [a, b] = l.operands(value);
    l.op(if l.function()[value].op == Mul { And } else { Xor }, a, b)
}

pub fn shift(l: &mut Legalizer, value: Value) -> Value {
    let (inst, [a, amount]) = (l.function()[value], l.operands(value));
    let is_native = inst.ty == Type::I16 && l.has.has(Capabilities::INSTS_16);
    let amount = l.resize(ZExt, if is_native { Type::I16 } else { Type::I32 }, amount);
    if is_native || matches!(inst.ty, Type::I32 | Type::I64) {
        return l.rebuild(value, inst.ty, &[a, amount]);
    }
    let extend = if inst.op == Shl { AnyExt } else { extension(inst.op == AShr) };
    let a = l.resize(extend, Type::int(inst.ty.bits().next_multiple_of(32)), a);
    let result = if inst.ty.bits() > 64 { wide::shift(l, inst.op, a, amount) } else { l.op(inst.op, a, amount) };
    l.extract(inst.ty, result, 0)
}

pub fn funnel_shift(l: &mut Legalizer, value: Value) -> Value {
    let (inst, [high, low, amount]) = (l.function()[value], l.operands(value));
    let (ty, bits, is_left) = (inst.ty, inst.ty.bits(), inst.op == FShl);
    let amount = if bits.is_power_of_two() || l.ty(amount).bits() <= 32 || l.function().as_constant(amount).is_some() {
        amount
    } else {
        wide::remainder_by_small(l, amount, bits)
    };
    if let Some(amount) = l.function().as_constant(amount).map(|amount| (amount % u64::from(bits)) as u32) {
        return constant_funnel(l, high, low, if is_left { bits - amount } else { amount });
    }
    let amount = l.resize(ZExt, Type::I32, amount);
    match (ty, is_left) {
        (Type::I1, _) => return if is_left { high } else { low },
        (Type::I32, false) => return l.ternary(FShr, high, low, amount),
        (Type::I32, true) if high == low => {
            let amount = l.subtract_from(0, amount);
            return l.ternary(FShr, high, low, amount);
        }
        (Type::I32, true) => {
            let (upper, lower, amount) = (l.op(LShr, high, 1), l.ternary(FShr, high, low, 1), l.not(amount));
            return l.ternary(FShr, upper, lower, amount);
        }
        _ => {}
    }
    let amount = l.op(URem, amount, bits);
    if bits <= 16 {
        let both = l.assemble(Type::I32, &[low, high]);
        let shifted = l.op(if is_left { Shl } else { LShr }, both, amount);
        return l.extract(ty, shifted, if is_left { bits } else { 0 });
    }
    // The other operand moves by one and then by the rest, so that no shift is by the whole width.
    let rest = l.subtract_from(bits - 1, amount);
    let (main, other, towards, away) = if is_left { (high, low, Shl, LShr) } else { (low, high, LShr, Shl) };
    let (main, other) = (l.op(towards, main, amount), l.op(away, other, 1));
    let other = l.op(away, other, rest);
    l.op(Or, main, other)
}

/// The bits of `high:low` from `offset` on.
fn constant_funnel(l: &mut Legalizer, high: Value, low: Value, offset: u32) -> Value {
    let ty = l.ty(low);
    if offset == 0 || offset == ty.bits() {
        return if offset == 0 { low } else { high };
    }
    if !ty.bits().is_multiple_of(32) {
        let (high, low) = (l.op(Shl, high, ty.bits() - offset), l.op(LShr, low, offset));
        return l.op(Or, high, low);
    }
    let mut dwords = l.dwords(low);
    dwords.extend(l.dwords(high));
    wide::window(l, ty, &dwords, offset)
}

pub fn multiply_high(l: &mut Legalizer, value: Value) -> Value {
    let (inst, [a, b]) = (l.function()[value], l.operands(value));
    let bits = inst.ty.bits();
    if 2 * bits > Type::MAX_INT_BITS {
        return l.unsupported(value);
    }
    if inst.op == SMulH && bits > 32 {
        // A negative factor reads as 2^bits too large, which adds the other factor to the high half.
        let mut high = l.op(UMulH, a, b);
        for (factor, other) in [(a, b), (b, a)] {
            if bits > 64 || !l.known(factor).is_non_negative() {
                let sign = l.sign_mask(factor);
                let excess = l.op(And, sign, other);
                high = l.op(Sub, high, excess);
            }
        }
        return high;
    }
    if inst.ty == Type::I64 {
        return multiply_high_64(l, a, b);
    }
    let double = Type::int((2 * bits).next_multiple_of(32));
    let [a, b] = [a, b].map(|factor| l.resize(extension(inst.op == SMulH), double, factor));
    let product = l.op(Mul, a, b);
    l.extract(inst.ty, product, bits)
}

/// Each sum is the addend of a multiply-add.
fn multiply_high_64(l: &mut Legalizer, a: Value, b: Value) -> Value {
    let ([a0, a1], [b0, b1]) = (l.halves(a), l.halves(b));
    let multiply_add = |l: &mut Legalizer, terms: [Value; 3]| {
        let [a, b, addend] = terms.map(|term| l.resize(ZExt, Type::I64, term));
        let product = l.op(Mul, a, b);
        l.op(Add, product, addend)
    };
    let lowest = l.op(UMulH, a0, b0);
    let first = multiply_add(l, [a1, b0, lowest]);
    let [middle, first_carry] = l.halves(first);
    let second = multiply_add(l, [a0, b1, middle]);
    let [_, second_carry] = l.halves(second);
    let (carries, overflow) = l.with_carry(UAddO, &[first_carry, second_carry]);
    let overflow = l.cast(ZExt, Type::I32, overflow);
    let carries = l.assemble(Type::I64, &[carries, overflow]);
    multiply_add(l, [a1, b1, carries])
}

pub fn min_max(l: &mut Legalizer, value: Value) -> Value {
    let [a, b] = l.operands(value);
    let predicate = match l.function()[value].op {
        SMin => Slt,
        SMax => Sgt,
        UMin => Ult,
        _ => Ugt,
    };
    let first = l.icmp(predicate, a, b);
    l.select(first, a, b)
}

pub fn abs(l: &mut Legalizer, value: Value) -> Value {
    let [a] = l.operands(value);
    if l.ty(a).element() == Type::I16 {
        let negated = l.subtract_from(0, a);
        return l.op(SMax, a, negated);
    }
    let sign = l.sign_mask(a);
    l.apply_sign(a, sign)
}

pub fn saturate_unsigned(l: &mut Legalizer, value: Value) -> Value {
    let (inst, [a, b]) = (l.function()[value], l.operands(value));
    let (op, with_carry, limit) = if inst.op == UAddSat { (Add, UAddO, -1) } else { (Sub, USubO, 0) };
    if inst.ty.bits() < 32 {
        let [a, b] = [a, b].map(|operand| l.resize(ZExt, Type::I32, operand));
        let exact = l.op(op, a, b);
        let clamped = if op == Add { l.op(UMin, exact, low_mask(inst.ty.bits())) } else { l.op(SMax, exact, 0) };
        return l.extract(inst.ty, clamped, 0);
    }
    let (result, carry) = l.with_carry(with_carry, &[a, b]);
    l.select(carry, limit, result)
}

/// Clamps a dword to the range of a narrower signed type.
pub fn clamp_signed(l: &mut Legalizer, a: Value, bits: u32) -> Value {
    let most = low_mask(bits - 1) as i32;
    let raised = l.op(SMax, a, !most);
    l.op(SMin, raised, most)
}

pub fn saturate_signed(l: &mut Legalizer, value: Value) -> Value {
    let (inst, [a, b]) = (l.function()[value], l.operands(value));
    let (op, with_overflow) = if inst.op == SAddSat { (Add, SAddO) } else { (Sub, SSubO) };
    if inst.ty.bits() < 32 {
        let [a, b] = [a, b].map(|operand| l.resize(SExt, Type::I32, operand));
        let exact = l.op(op, a, b);
        let clamped = clamp_signed(l, exact, inst.ty.bits());
        return l.extract(inst.ty, clamped, 0);
    }
    let (result, overflow) = l.with_carry(with_overflow, &[a, b]);
    let (sign, least) = (l.sign_mask(result), l.bit(inst.ty, inst.ty.bits() - 1));
    let limit = l.op(Xor, sign, least);
    l.select(overflow, limit, result)
}

pub fn saturate_shift(l: &mut Legalizer, value: Value) -> Value {
    let (inst, [a, amount]) = (l.function()[value], l.operands(value));
    let result = l.op(Shl, a, amount);
    let back = l.op(if inst.op == SShlSat { AShr } else { LShr }, result, amount);
    let overflow = l.icmp(Ne, back, a);
    if inst.op == UShlSat {
        return l.select(overflow, -1, result);
    }
    let (sign, least) = (l.sign_mask(a), l.bit(inst.ty, inst.ty.bits() - 1));
    let most = l.not(least);
    let limit = l.op(Xor, sign, most);
    l.select(overflow, limit, result)
}

pub fn carry(l: &mut Legalizer, value: Value) -> Value {
    let (inst, args) = (l.function()[value], l.args(value));
    let (op, bits) = (if matches!(inst.op, UAddO | UAddE) { Add } else { Sub }, inst.ty.bits());
    if bits.is_multiple_of(32) {
        let (result, carry) = wide::carry_chain(l, op, args[0], args[1], args.get(2).copied());
        return l.both(result, carry);
    }
    let wide = Type::int(bits.next_multiple_of(32));
    let mut exact = l.resize(ZExt, wide, args[0]);
    for &arg in &args[1..] {
        let arg = l.resize(ZExt, wide, arg);
        exact = l.op(op, exact, arg);
    }
    let (result, carry) = (l.extract(inst.ty, exact, 0), l.extract(Type::I1, exact, bits));
    l.both(result, carry)
}

pub fn signed_overflow(l: &mut Legalizer, value: Value) -> Value {
    let [a, b] = l.operands(value);
    let (op, lowers) = if l.function()[value].op == SAddO { (Add, Slt) } else { (Sub, Sgt) };
    let result = l.op(op, a, b);
    let (fell, should_fall) = (l.icmp(Slt, result, a), l.icmp(lowers, b, 0));
    let overflow = l.op(Xor, fell, should_fall);
    l.both(result, overflow)
}

pub fn multiply_overflow(l: &mut Legalizer, value: Value) -> Value {
    let [a, b] = l.operands(value);
    let signed = l.function()[value].op == SMulO;
    let (low, high) = (l.op(Mul, a, b), l.op(if signed { SMulH } else { UMulH }, a, b));
    let expected = if signed { l.sign_mask(low) } else { l.constant(l.ty(a), 0) };
    let overflow = l.icmp(Ne, high, expected);
    l.both(low, overflow)
}

pub fn swap_bytes(l: &mut Legalizer, value: Value) -> Value {
    let [a] = l.operands(value);
    if l.ty(a) == Type::I16 {
        let bytes = [8, 0].map(|offset| l.extract(Type::I8, a, offset));
        return l.assemble(Type::I16, &bytes);
    }
    let (even, odd) = (l.ternary(FShr, a, a, 24), l.ternary(FShr, a, a, 8));
    let mask = l.constant(Type::I32, 0x00ff_00ff);
    l.blend(mask, even, odd)
}

pub fn extend_in_register(l: &mut Legalizer, value: Value) -> Value {
    let [a] = l.operands(value);
    let low = l.extract(Type::int(l.function()[value].imm), a, 0);
    l.cast(SExt, l.ty(a), low)
}

pub fn compare(l: &mut Legalizer, value: Value) -> Value {
    let (predicate, [a, b]) = (l.function().int_predicate(value), l.operands(value));
    if l.ty(a) == Type::I1 {
        // True is the greater as an unsigned number, and the lesser as a signed one.
        let (op, inverted, plain) = match predicate {
            Ne => return l.op(Xor, a, b),
            Eq => (Xor, b, a),
            Ugt | Slt => (And, b, a),
            Ult | Sgt => (And, a, b),
            Uge | Sle => (Or, b, a),
            Ule | Sge => (Or, a, b),
        };
        let inverted = l.not(inverted);
        return l.op(op, plain, inverted);
    }
    let wide = Type::int(l.ty(a).bits().next_multiple_of(32));
    let [a, b] = [a, b].map(|operand| l.resize(extension(predicate.is_signed()), wide, operand));
    l.emit(ICmp, Type::I1, &[a, b], predicate as u32, Flags::NONE)
}

pub fn three_way(l: &mut Legalizer, value: Value) -> Value {
    let (inst, [a, b]) = (l.function()[value], l.operands(value));
    let less = if inst.op == SCmp { Slt } else { Ult };
    let (below, above) = (l.icmp(less, a, b), l.icmp(less, b, a));
    let above = l.cast(ZExt, inst.ty, above);
    l.select(below, -1, above)
}
