//! Integers of any width, a dword at a time.

use wavec_ir::IntPredicate::*;
use wavec_ir::Op::*;
use wavec_ir::{Flags, Intrinsic, Op, Type, Value};

use crate::emit::Emit;
use crate::legalizer::{Legalizer, Values};
use crate::pieces::piece_type;

pub fn extend(l: &mut Legalizer, value: Value) -> Value {
    let (inst, [a]) = (l.function()[value], l.operands(value));
    let from = l.ty(a).bits();
    let top_offset = (from - 1) / 32 * 32;
    let top = match from - top_offset {
        32 => l.extract(Type::I32, a, top_offset),
        bits @ (1 | 8 | 16) => {
            let top = l.extract(Type::int(bits), a, top_offset);
            l.resize(inst.op, Type::I32, top)
        }
        bits => {
            let top = l.extract(Type::I32, a, top_offset);
            match inst.op {
                SExt => l.emit(SExtInReg, Type::I32, &[top], bits, Flags::NONE),
                _ => l.op(And, top, wavec_ir::low_mask(bits)),
            }
        }
    };
    let mut dwords: Values = (0..top_offset).step_by(32).map(|offset| l.extract(Type::I32, a, offset)).collect();
    dwords.push(top);
    if inst.ty.dwords() as usize > dwords.len() {
        let fill = if inst.op == SExt { l.sign_mask(top) } else { l.constant(Type::I32, 0) };
        dwords.resize(inst.ty.dwords() as usize, fill);
    }
    l.assemble(inst.ty, &dwords)
}

pub fn bitwise(l: &mut Legalizer, value: Value) -> Value {
    let (ty, args) = (l.ty(value), l.operands::<2>(value));
    if ty.is_vector() && matches!(ty.element_bits(), 1 | 64) {
        return l.split(value, 1);
    }
    let mut results = Values::new();
    for offset in (0..ty.bits()).step_by(32) {
        let part = if ty.element() == Type::I16 { piece_type(ty, offset, 32) } else { Type::I32 };
        let [a, b] = args.map(|arg| l.extract(part, arg, offset));
        results.push(l.op(l.function()[value].op, a, b));
    }
    l.assemble(ty, &results)
}

/// The sum or difference of whole dwords, and the carry or borrow out.
pub fn carry_chain(l: &mut Legalizer, op: Op, a: Value, b: Value, mut carry: Option<Value>) -> (Value, Value) {
    let (first, next) = if op == Add { (UAddO, UAddE) } else { (USubO, USubE) };
    let mut results = Values::new();
    for (a, b) in l.dwords(a).into_iter().zip(l.dwords(b)) {
        let (result, out) = match carry {
            None => l.with_carry(first, &[a, b]),
            Some(carry) => l.with_carry(next, &[a, b, carry]),
        };
        results.push(result);
        carry = Some(out);
    }
    (l.assemble(l.ty(a), &results), carry.expect("an integer has a dword"))
}

pub fn arithmetic(l: &mut Legalizer, value: Value) -> Value {
    let [a, b] = l.operands(value);
    match l.function()[value].op {
        Mul => multiply(l, a, b),
        op => carry_chain(l, op, a, b, None).0,
    }
}

/// Long multiplication. A product of two dwords plus two more dwords fits 64 bits, so no carry is lost.
fn multiply(l: &mut Legalizer, a: Value, b: Value) -> Value {
    let zero = l.constant(Type::I32, 0);
    let (rows, columns) = (l.dwords(a), l.dwords(b));
    let mut sums = Values::from_elem(zero, rows.len());
    for (row, &factor) in rows.iter().enumerate().filter(|(_, factor)| **factor != zero) {
        let mut carry = zero;
        for (position, &other) in (row..rows.len()).zip(&columns) {
            let ty = if position + 1 == rows.len() { Type::I32 } else { Type::I64 };
            let mut total = (other != zero).then(|| {
                let [factor, other] = [factor, other].map(|dword| l.resize(ZExt, ty, dword));
                l.op(Mul, factor, other)
            });
            let addends = [sums[position], carry];
            if total.is_none() && addends.contains(&zero) {
                (sums[position], carry) = (if carry == zero { sums[position] } else { carry }, zero);
                continue;
            }
            for addend in addends.into_iter().filter(|&addend| addend != zero) {
                let addend = l.resize(ZExt, ty, addend);
                total = Some(total.map_or(addend, |total| l.op(Add, total, addend)));
            }
            [sums[position], carry] = l.halves(total.expect("there is a product or an addend"));
        }
    }
    l.assemble(l.ty(a), &sums)
}

/// The bits of a row of dwords from `offset` on.
pub fn window(l: &mut Legalizer, ty: Type, dwords: &[Value], offset: u32) -> Value {
    let (first, within) = (offset as usize / 32, offset % 32);
    let dword = |index: usize| match within {
        0 => dwords[index],
        _ => funnel(l, dwords[index + 1], dwords[index], within),
    };
    let results: Values = (first..first + ty.dwords() as usize).map(dword).collect();
    l.assemble(ty, &results)
}

fn funnel(l: &mut Legalizer, high: Value, low: Value, amount: u32) -> Value {
    match [high, low].map(|dword| l.function().as_constant(dword) == Some(0)) {
        [true, true] => low,
        [true, false] => l.op(LShr, low, amount),
        [false, true] => l.op(Shl, high, 32 - amount),
        [false, false] => l.ternary(FShr, high, low, amount),
    }
}

/// Shifts three or more whole dwords by an `i32`.
pub fn shift(l: &mut Legalizer, op: Op, a: Value, amount: Value) -> Value {
    let (ty, mut dwords) = (l.ty(a), l.dwords(a));
    let count = dwords.len();
    let fill = if op == AShr { l.sign_mask(dwords[count - 1]) } else { l.constant(Type::I32, 0) };
    if let Some(amount) = l.function().as_constant(amount).map(|amount| amount as u32 % ty.bits()) {
        dwords.insert_many(if op == Shl { 0 } else { count }, std::iter::repeat_n(fill, count));
        return window(l, ty, &dwords, if op == Shl { ty.bits() - amount } else { amount });
    }
    // With the dwords in reverse, a left shift also takes from higher indices.
    if op == Shl {
        dwords.reverse();
    }
    let beyond = |dwords: &[Value], index: usize| dwords.get(index).copied().unwrap_or(fill);
    let most = l.known(amount).max();
    for step in (0..).map(|log| 1 << log).take_while(|&step| step < count && step as u64 * 32 <= most) {
        let bit = l.op(And, amount, step as u32 * 32);
        let moves = l.icmp(Ne, bit, 0);
        for index in 0..count {
            dwords[index] = l.select(moves, beyond(&dwords, index + step), dwords[index]);
        }
    }
    for index in 0..count {
        dwords[index] = match op {
            Shl => l.ternary(FShl, dwords[index], beyond(&dwords, index + 1), amount),
            _ => l.ternary(FShr, beyond(&dwords, index + 1), dwords[index], amount),
        };
    }
    if op == Shl {
        dwords.reverse();
    }
    l.assemble(ty, &dwords)
}

/// An integer of any width modulo a number under 2^16, by Horner's rule.
pub fn remainder_by_small(l: &mut Legalizer, a: Value, modulus: u32) -> Value {
    let bits = l.ty(a).bits().next_multiple_of(32);
    let a = l.resize(ZExt, Type::int(bits), a);
    (0..bits).step_by(16).rev().fold(l.constant(Type::I32, 0), |remainder, offset| {
        let digit = l.extract(Type::I16, a, offset);
        let partial = l.assemble(Type::I32, &[digit, remainder]);
        l.op(URem, partial, modulus)
    })
}

pub fn compare(l: &mut Legalizer, value: Value) -> Value {
    let (predicate, args) = (l.function().int_predicate(value), l.operands::<2>(value));
    let bits = l.ty(args[0]).bits();
    let unsigned = [Eq, Ne, Ugt, Uge, Ult, Ule, Ugt, Uge, Ult, Ule][predicate as usize];
    let mut result = None;
    for offset in (0..bits).step_by(64) {
        let [a, b] = args.map(|arg| l.extract(Type::int((bits - offset).min(64)), arg, offset));
        let here = l.icmp(if offset + 64 >= bits { predicate } else { unsigned }, a, b);
        result = Some(match (result, predicate) {
            (None, _) => here,
            (Some(lower), Eq) => l.op(And, lower, here),
            (Some(lower), Ne) => l.op(Or, lower, here),
            (Some(lower), _) => {
                let tie = l.icmp(Eq, a, b);
                l.select(tie, lower, here)
            }
        });
    }
    result.expect("an integer has a dword")
}

/// The hardware gives -1 for a dword of zeros, which an `or` keeps and an unsigned minimum passes over.
pub fn count_zeros(l: &mut Legalizer, value: Value) -> Value {
    let (inst, [mut a]) = (l.function()[value], l.operands(value));
    let bits = inst.ty.bits();
    let padding = bits.wrapping_neg() % 32;
    if inst.op == Ctlz && padding > 0 {
        let padded = l.extract(Type::int(bits + padding), a, 0);
        a = l.op(Shl, padded, padding);
    }
    let mut dwords = l.dwords(a);
    if inst.op == Ctlz {
        dwords.reverse();
    }
    let find = if inst.op == Ctlz { Intrinsic::Ffbh } else { Intrinsic::Ffbl };
    let mut count = l.apply(find, dwords[0]);
    for (passed, &dword) in (0u32..).step_by(32).zip(&dwords).skip(1) {
        let within = l.apply(find, dword);
        let total = l.op(Or, within, passed);
        count = l.op(UMin, count, total);
    }
    if !inst.flags.has(Flags::ZERO_POISON) {
        count = l.op(UMin, count, bits);
    }
    l.resize(ZExt, inst.ty, count)
}

pub fn count_ones(l: &mut Legalizer, value: Value) -> Value {
    let [a] = l.operands(value);
    let dwords = l.dwords(a);
    let count = dwords[1..].iter().fold(l.unary(Ctpop, dwords[0]), |sum, &dword| {
        let count = l.unary(Ctpop, dword);
        l.op(Add, count, sum)
    });
    l.resize(ZExt, l.ty(a), count)
}

/// `BSwap` and `BitReverse`.
pub fn reverse(l: &mut Legalizer, value: Value) -> Value {
    let (inst, [a]) = (l.function()[value], l.operands(value));
    let dwords: Values = l.dwords(a).into_iter().rev().map(|dword| l.unary(inst.op, dword)).collect();
    let padded = l.assemble(Type::int(inst.ty.dwords() * 32), &dwords);
    l.extract(inst.ty, padded, inst.ty.bits().wrapping_neg() % 32)
}
