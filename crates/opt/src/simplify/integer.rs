//! Rules for arithmetic on scalar integers of up to 64 bits. A constant operand is on the right.

use wavec_ir::{Flags, Op, Type, Value, low_mask};

use super::Simplifier;

const WRAP: Flags = Flags(Flags::NUW.0 | Flags::NSW.0);

impl Simplifier<'_> {
    pub(super) fn fold_integer(&mut self, value: Value) -> Option<Value> {
        let inst = self.function[value];
        if (Op::UAddO..=Op::USubE).contains(&inst.op) {
            return None;
        }
        if let Some(constant) = self.fold_known(value) {
            return Some(constant);
        }
        let a = self.arg(value, 0);
        let folded = match inst.op {
            Op::Add => self.fold_add(value).or_else(|| self.step_sum(value)),
            Op::Sub => self.fold_sub(value),
            Op::Mul => {
                self.fold_mul(value).or_else(|| self.share_wide_product(value)).or_else(|| self.step_product(value))
            }
            Op::UDiv | Op::SDiv | Op::URem | Op::SRem => self.fold_division(value),
            Op::And => self.fold_and(value),
            Op::Or | Op::Xor => self.fold_or(value),
            Op::Shl | Op::LShr | Op::AShr => self.widen_low_half(value).or_else(|| self.fold_shift(value)),
            Op::FShl | Op::FShr => self.fold_funnel_shift(value),
            Op::SMin | Op::SMax | Op::UMin | Op::UMax => self.fold_extreme(value),
            Op::Abs => self.known(a).is_non_negative().then_some(a),
            Op::SExtInReg => (self.known(a).signed_bits() <= inst.imm).then_some(a),
            _ => None,
        };
        if folded.is_some() || inst.ty != Type::I64 {
            return folded;
        }
        self.narrow(value).or_else(|| matches!(inst.op, Op::And | Op::Or | Op::Xor).then(|| self.split_logic(value))?)
    }

    /// The one rule for vectors and wider integers.
    pub(super) fn fold_wide_identity(&mut self, value: Value) -> Option<Value> {
        use Op::*;
        let has_identity = matches!(self.function[value].op, Add | Sub | Or | Xor | Shl | LShr | AShr);
        (has_identity && self.constant_arg(value, 1) == Some(0)).then(|| self.arg(value, 0))
    }

    /// Whether an `Add`, `Or`, `Mul` or `Shl` gives the same number as it would with unlimited width.
    pub(super) fn cannot_wrap(&mut self, value: Value, signed: bool) -> bool {
        let inst = self.function[value];
        if inst.flags.has_any(Flags::DISJOINT | if signed { Flags::NSW } else { Flags::NUW }) {
            return true;
        }
        let [a, b] = self.function.operands(value).map(|arg| self.known(arg));
        let (bits, most_a, most_b) = (inst.ty.bits(), u128::from(a.max()), u128::from(b.max()));
        let (most, signed_bits) = match inst.op {
            Op::Add => (most_a + most_b, a.signed_bits().max(b.signed_bits()) + 1),
            Op::Mul => (most_a * most_b, a.signed_bits() + b.signed_bits()),
            Op::Shl if b.max() < bits.into() => (most_a << b.max(), a.signed_bits() + b.max() as u32),
            _ => return false,
        };
        most <= low_mask(bits - u32::from(signed)).into() || signed && signed_bits <= bits
    }

    fn fold_add(&mut self, value: Value) -> Option<Value> {
        let [a, b] = self.function.operands(value);
        if let Some(outer) = self.function.as_constant(b) {
            if outer == 0 {
                return Some(a);
            }
            let (base, inner) = self.plus_constant(a)?;
            let promised = if self.function[a].op == Op::Or { WRAP } else { self.function[a].flags };
            let (sum, sign) = (inner.wrapping_add(outer), 1 << (self.ty(a).bits() - 1));
            let overflows = (sum ^ inner) & (sum ^ outer) & sign != 0;
            let flags = promised & self.function[value].flags & if overflows { Flags::NUW } else { WRAP };
            return Some(self.binary_constant(Op::Add, base, sum, flags));
        }
        for (difference, other) in [(a, b), (b, a)] {
            if self.function[difference].op == Op::Sub {
                let [from, taken] = self.function.operands(difference);
                if taken == other {
                    return Some(from);
                }
                if self.function.as_constant(from) == Some(0) {
                    return Some(self.binary(Op::Sub, other, taken, Flags::NONE));
                }
            }
        }
        None
    }

    pub(super) fn plus_constant(&self, value: Value) -> Option<(Value, u64)> {
        let is_disjoint = self.function[value].flags.has(Flags::DISJOINT);
        self.with_constant(value, if is_disjoint { Op::Or } else { Op::Add })
    }

    /// Like [`Simplifier::plus_constant`], and also reads `x + (y + c)` as `(x + y) + c`, whose sum others may share.
    fn free_constant(&mut self, value: Value) -> Option<(Value, u64)> {
        self.plus_constant(value).or_else(|| {
            self.source(value, Op::Add).filter(|_| self.has_one_use(value))?;
            let [a, b] = self.function.operands(value);
            let (other, (base, constant)) = Some(a).zip(self.plus_constant(b)).or(Some(b).zip(self.plus_constant(a)))?;
            Some((self.binary(Op::Add, other, base, Flags::NONE), constant))
        })
    }

    fn fold_sub(&mut self, value: Value) -> Option<Value> {
        let [a, b] = self.function.operands(value);
        if a == b {
            return Some(self.constant_like(value, 0));
        }
        if let Some(taken) = self.function.as_constant(b) {
            let is_least = taken == 1 << (self.ty(a).bits() - 1);
            let flags = if is_least { Flags::NONE } else { self.function[value].flags & Flags::NSW };
            return Some(self.binary_constant(Op::Add, a, taken.wrapping_neg(), flags));
        }
        if let Some((from, (base, added))) =
            self.function.as_constant(a).and_then(|from| Some((from, self.free_constant(b)?)))
        {
            let from = self.constant_like(a, from.wrapping_sub(added));
            return Some(self.binary(Op::Sub, from, base, Flags::NONE));
        }
        if self.function[a].op == Op::Add {
            match self.function.operands(a) {
                [rest, taken] | [taken, rest] if taken == b => return Some(rest),
                _ => {}
            }
        }
        let from = self.source(b, Op::Sub)?;
        if self.function.as_constant(from) == Some(0) {
            return Some(self.binary(Op::Add, a, self.arg(b, 1), Flags::NONE));
        }
        (from == a).then(|| self.arg(b, 1))
    }

    fn fold_mul(&mut self, value: Value) -> Option<Value> {
        let (a, factor) = self.with_constant(value, Op::Mul)?;
        let (ty, flags) = (self.ty(a), self.function[value].flags);
        if factor == 1 {
            return Some(a);
        }
        if let Some((base, inner)) = self.with_constant(a, Op::Mul).filter(|_| self.has_one_use(a)) {
            let flags = flags & self.function[a].flags & Flags::NUW;
            return Some(self.binary_constant(Op::Mul, base, factor.wrapping_mul(inner), flags));
        }
        if !self.can_compute_in(ty) {
            return None;
        }
        if factor == low_mask(ty.bits()) {
            let zero = self.constant_like(a, 0);
            return Some(self.binary(Op::Sub, zero, a, Flags::NONE));
        }
        let flags = flags & if factor >> (ty.bits() - 1) == 0 { WRAP } else { Flags::NUW };
        factor.is_power_of_two().then(|| self.binary_constant(Op::Shl, a, factor.ilog2().into(), flags))
    }

    fn fold_division(&mut self, value: Value) -> Option<Value> {
        let (inst, [a, b]) = (self.function[value], self.function.operands(value));
        let (dividend, divisor) = (self.known(a), self.known(b));
        let power = divisor.as_constant().filter(|divisor| divisor.is_power_of_two());
        match inst.op {
            Op::SDiv | Op::SRem if dividend.is_non_negative() && divisor.is_non_negative() => {
                Some(self.binary(if inst.op == Op::SDiv { Op::UDiv } else { Op::URem }, a, b, inst.flags))
            }
            Op::SDiv if power == Some(1) || inst.flags.has(Flags::EXACT) && divisor.is_non_negative() => {
                Some(self.binary_constant(Op::AShr, a, power?.ilog2().into(), inst.flags))
            }
            Op::UDiv => Some(self.binary_constant(Op::LShr, a, power?.ilog2().into(), inst.flags)),
            Op::URem if dividend.max() < divisor.ones => Some(a),
            Op::URem => Some(self.binary_constant(Op::And, a, power? - 1, Flags::NONE)),
            _ => None,
        }
    }

    fn fold_and(&mut self, value: Value) -> Option<Value> {
        let [a, b] = self.function.operands(value);
        let (known_a, known_b) = (self.known(a), self.known(b));
        if a == b || known_a.max() & !known_b.ones == 0 {
            return Some(a);
        }
        if known_b.max() & !known_a.ones == 0 {
            return Some(b);
        }
        let mask = self.function.as_constant(b)?;
        if let Some((base, inner)) = self.with_constant(a, Op::And) {
            return Some(self.binary_constant(Op::And, base, mask & inner, Flags::NONE));
        }
        let simpler = self.same_in_bits(a, mask)?;
        Some(self.binary(Op::And, simpler, b, Flags::NONE))
    }

    /// An operand of `value` that equals it in the bits of `mask`.
    pub(super) fn same_in_bits(&mut self, value: Value, mask: u64) -> Option<Value> {
        let inst = self.function[value];
        let up_to_highest = low_mask(64 - mask.leading_zeros());
        match inst.op {
            Op::Or | Op::Xor | Op::Add => {
                let [a, b] = self.function.operands(value);
                let mask = if inst.op == Op::Add { up_to_highest } else { mask };
                let mut is_zero = |value| self.known(value).max() & mask == 0;
                if is_zero(b) { Some(a) } else { is_zero(a).then_some(b) }
            }
            Op::And => (mask & !self.constant_arg(value, 1)? == 0).then(|| self.arg(value, 0)),
            Op::SExtInReg => (up_to_highest <= low_mask(inst.imm)).then(|| self.arg(value, 0)),
            _ => None,
        }
    }

    /// `Or` and `Xor`. Where the operands share no bit, both become a disjoint `Or`, which also counts as an addition.
    fn fold_or(&mut self, value: Value) -> Option<Value> {
        let (op, [a, b]) = (self.function[value].op, self.function.operands(value));
        let (known_a, known_b) = (self.known(a), self.known(b));
        let absorbed = |ones: u64| if op == Op::Or { ones } else { 0 };
        if a == b {
            return Some(if op == Op::Or { a } else { self.constant_like(a, 0) });
        }
        if op == Op::Xor
            && let Some(rest) = self.cancel_xor(a, b).or_else(|| self.cancel_xor(b, a))
        {
            return Some(rest);
        }
        if known_b.max() & !absorbed(known_a.ones) == 0 {
            return Some(a);
        }
        if known_a.max() & !absorbed(known_b.ones) == 0 {
            return Some(b);
        }
        if known_a.max() & known_b.max() == 0 && (op == Op::Or || self.can_compute_in(self.ty(a))) {
            (self.function[value].op, self.function[value].flags) = (Op::Or, Flags::DISJOINT);
        }
        let outer = self.function.as_constant(b)?;
        if let Some((base, inner)) = self.with_constant(a, op) {
            let flags = self.function[value].flags & self.function[a].flags;
            return Some(self.binary_constant(
                op,
                base,
                if op == Op::Or { outer | inner } else { outer ^ inner },
                flags,
            ));
        }
        if op == Op::Xor && self.ty(a) == Type::I1 { self.invert_compare(a) } else { None }
    }

    /// `(x ^ y) ^ x`, or `(x ^ y) ^ (x ^ z)`.
    fn cancel_xor(&mut self, both: Value, other: Value) -> Option<Value> {
        self.source(both, Op::Xor)?;
        let [x, y] = self.function.operands(both);
        if other == x || other == y {
            return Some(if other == x { y } else { x });
        }
        self.source(other, Op::Xor)?;
        let [z, w] = self.function.operands(other);
        let (rest, other_rest) = [(x, y), (y, x)].into_iter().find_map(|(shared, rest)| {
            (shared == z || shared == w).then_some((rest, if shared == z { w } else { z }))
        })?;
        (self.has_one_use(both) || self.has_one_use(other)).then(|| self.binary(Op::Xor, rest, other_rest, Flags::NONE))
    }

    fn fold_shift(&mut self, value: Value) -> Option<Value> {
        let (inst, [a, amount]) = (self.function[value], self.function.operands(value));
        let (bits, known) = (u64::from(inst.ty.bits()), self.known(a));
        if known.max() == 0 || inst.op == Op::AShr && known.signed_bits() == 1 {
            return Some(a);
        }
        if inst.op == Op::AShr && known.is_non_negative() {
            return Some(self.binary(Op::LShr, a, amount, inst.flags));
        }
        let outer = self.function.as_constant(amount).filter(|&outer| outer < bits)?;
        if outer == 0 {
            return Some(a);
        }
        let kept =
            if inst.op == Op::Shl { low_mask(bits as u32) >> outer } else { low_mask(bits as u32) >> outer << outer };
        if let Some(simpler) = self.same_in_bits(a, kept) {
            return Some(self.binary(inst.op, simpler, amount, Flags::NONE));
        }
        if inst.op == Op::Shl
            && inst.ty == Type::I32
            && outer == 16
            && let Some(raised) = self.raise_half(a)
        {
            return Some(raised);
        }
        let inner_op = Some(self.function[a].op).filter(|op| matches!(op, Op::Shl | Op::LShr | Op::AShr))?;
        let (base, inner) = self.with_constant(a, inner_op).filter(|&(_, inner)| inner < bits)?;
        if inner_op == inst.op {
            let sum = self.constant_like(amount, (outer + inner).min(bits - 1));
            let flags = inst.flags & self.function[a].flags;
            return (outer + inner < bits || inst.op == Op::AShr).then(|| self.binary(inst.op, base, sum, flags));
        }
        if (inner_op == Op::Shl) == (inst.op == Op::Shl) {
            return None;
        }
        let loses_nothing = match inst.op {
            Op::Shl => {
                self.function[a].flags.has(Flags::EXACT) || u64::from(self.known(base).trailing_zeros()) >= inner
            }
            op => self.cannot_wrap(a, op == Op::AShr),
        };
        if loses_nothing {
            let rest = self.constant_like(amount, outer.abs_diff(inner));
            return Some(self.binary(if outer > inner { inst.op } else { inner_op }, base, rest, Flags::NONE));
        }
        let mask = if inst.op == Op::Shl { u64::MAX << outer } else { low_mask(bits as u32) >> outer };
        (outer == inner && inst.op != Op::AShr && self.can_compute_in(inst.ty))
            .then(|| self.binary_constant(Op::And, base, mask, Flags::NONE))
    }

    /// A widened half of a register, shifted to the top: one instruction on that register.
    fn raise_half(&mut self, widened: Value) -> Option<Value> {
        let half = self.source(widened, Op::ZExt).filter(|&half| self.ty(half) == Type::I16)?;
        let (whole, offset) = (self.source(half, Op::Unmerge)?, self.function[half].imm);
        if !self.ty(whole).bits().is_multiple_of(32) || !offset.is_multiple_of(16) {
            return None;
        }
        let dword = self.extract(Type::I32, whole, offset / 32 * 32);
        let (op, bits) = if offset % 32 == 0 { (Op::Shl, 16) } else { (Op::And, 0xffff_0000) };
        Some(self.binary_constant(op, dword, bits, Flags::NONE))
    }

    fn fold_funnel_shift(&mut self, value: Value) -> Option<Value> {
        let (inst, [high, low]) = (self.function[value], self.function.operands(value));
        let bits = u64::from(inst.ty.bits());
        let amount = self.constant_arg(value, 2)? % bits;
        if amount == 0 {
            return Some(if inst.op == Op::FShl { high } else { low });
        }
        let left = if inst.op == Op::FShl { amount } else { bits - amount };
        match [high, low].map(|half| self.function.as_constant(half)) {
            _ if !self.can_compute_in(inst.ty) => None,
            [_, Some(0)] => Some(self.binary_constant(Op::Shl, high, left, Flags::NONE)),
            [Some(0), _] => Some(self.binary_constant(Op::LShr, low, bits - left, Flags::NONE)),
            _ => None,
        }
    }

    fn fold_extreme(&mut self, value: Value) -> Option<Value> {
        let (op, [a, b]) = (self.function[value].op, self.function.operands(value));
        let signed = matches!(op, Op::SMin | Op::SMax);
        let (range_a, range_b) = (self.range(a, signed), self.range(b, signed));
        let (least, most) =
            if a == b || range_a.1 <= range_b.0 { (a, b) } else { (range_b.1 <= range_a.0).then_some((b, a))? };
        Some(if matches!(op, Op::SMin | Op::UMin) { least } else { most })
    }

    /// The least and greatest number that a value can be.
    pub(super) fn range(&mut self, value: Value, signed: bool) -> (i128, i128) {
        let known = self.known(value);
        match self.function.as_signed_constant(value) {
            _ if !signed || known.is_non_negative() => (known.ones.into(), known.max().into()),
            Some(constant) => (constant.into(), constant.into()),
            None => (-1 << (known.signed_bits() - 1), (1 << (known.signed_bits() - 1)) - 1),
        }
    }
}
