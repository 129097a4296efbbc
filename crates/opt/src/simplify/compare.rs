//! Rules for integer comparisons. A constant operand is on the right.

use wavec_ir::{Flags, IntPredicate, Op, Type, Value};

use super::Simplifier;

impl Simplifier<'_> {
    fn compare(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Value {
        self.make(Op::ICmp, Type::I1, &[a, b], predicate as u32, Flags::NONE)
    }

    pub(super) fn fold_compare(&mut self, value: Value) -> Option<Value> {
        let ([mut a, mut b], mut predicate) = (self.function.operands(value), self.function.int_predicate(value));
        if self.function[a].op == Op::Const {
            (a, b, predicate) = (b, a, predicate.swapped());
            self.function.rewrite(value, Op::ICmp, &[a, b], predicate as u32);
        }
        let ty = self.ty(a);
        if ty.bits() > 64 {
            return None;
        }
        if let Some(outcome) = self.decide(predicate, a, b) {
            return Some(self.constant_like(value, outcome.into()));
        }
        if ty == Type::I64
            && let Some(narrow) = self.narrow_compare(predicate, a, b)
        {
            return Some(narrow);
        }
        let constant = self.function.as_constant(b)?;
        if let Some((condition, outcomes)) = self.two_valued(a) {
            return Some(
                match outcomes.map(|outcome| super::constant::compare(predicate, ty.bits(), outcome, constant)) {
                    [true, false] => condition,
                    [false, true] => self.not(condition),
                    [always, _] => self.constant_like(value, always.into()),
                },
            );
        }
        if !predicate.is_equality() || !self.has_one_use(a) {
            return None;
        }
        match self.function[a].op {
            Op::Xor | Op::Sub if constant == 0 && self.can_compute_in(ty) => {
                Some(self.compare(predicate, self.arg(a, 0), self.arg(a, 1)))
            }
            Op::Add => {
                let rest = constant.wrapping_sub(self.constant_arg(a, 1)?);
                let rest = self.constant_like(a, rest);
                Some(self.compare(predicate, self.arg(a, 0), rest))
            }
            _ => None,
        }
    }

    fn decide(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Option<bool> {
        use IntPredicate::*;
        if a == b {
            return Some(super::constant::compare(predicate, 1, 0, 0));
        }
        if predicate.is_equality() {
            let (a, b) = (self.known(a), self.known(b));
            return (a.zeros & b.ones | a.ones & b.zeros != 0).then_some(predicate == Ne);
        }
        let (a, b) = if matches!(predicate, Ult | Slt | Uge | Sge) { (a, b) } else { (b, a) };
        let (a, b) = (self.range(a, predicate.is_signed()), self.range(b, predicate.is_signed()));
        let is_less = if a.1 < b.0 { true } else { (a.0 >= b.1).then_some(false)? };
        Some(is_less == matches!(predicate, Ult | Slt | Ugt | Sgt))
    }

    fn narrow_compare(&mut self, mut predicate: IntPredicate, a: Value, b: Value) -> Option<Value> {
        use IntPredicate::*;
        let known = [a, b].map(|operand| self.known(operand));
        if known.iter().any(|known| known.signed_bits() > 32) {
            if known.iter().any(|known| known.unsigned_bits() > 32) {
                return None;
            }
            predicate = [Eq, Ne, Ugt, Uge, Ult, Ule, Ugt, Uge, Ult, Ule][predicate as usize];
        }
        let [a, b] = [a, b].map(|operand| self.cast(Op::Trunc, Type::I32, operand));
        Some(self.compare(predicate, a, b))
    }

    /// A condition, and the constants that a value is when it holds and when it does not.
    fn two_valued(&self, value: Value) -> Option<(Value, [u64; 2])> {
        let inst = &self.function[value];
        let outcomes = match inst.op {
            _ if inst.ty == Type::I1 => return Some((value, [1, 0])),
            Op::ZExt => [1, 0],
            Op::SExt => [wavec_ir::low_mask(inst.ty.bits()), 0],
            Op::Select => [self.constant_arg(value, 1)?, self.constant_arg(value, 2)?],
            _ => return None,
        };
        Some((self.arg(value, 0), outcomes)).filter(|&(condition, _)| self.ty(condition) == Type::I1)
    }

    pub(super) fn not(&mut self, condition: Value) -> Value {
        self.binary_constant(Op::Xor, condition, 1, Flags::NONE)
    }

    /// The opposite of a comparison that has no other use.
    pub(super) fn invert_compare(&mut self, compare: Value) -> Option<Value> {
        let inst = self.function[compare];
        let inverse = match inst.op {
            _ if !self.has_one_use(compare) => return None,
            Op::ICmp => self.function.int_predicate(compare).inverse() as u32,
            Op::FCmp => self.function.float_predicate(compare).inverse().0.into(),
            _ => return None,
        };
        Some(self.make(inst.op, inst.ty, &self.function.operands::<2>(compare), inverse, inst.flags))
    }
}
