//! Rules for selects.

use wavec_ir::{Block, Flags, FloatPredicate, Function, Inst, IntPredicate, Op, Terminator, Type, Value};

use super::Simplifier;

/// The condition that this one is the opposite of.
pub(super) fn negated(function: &Function, condition: Value) -> Option<Value> {
    (function[condition].op == Op::Xor
        && function[condition].ty == Type::I1
        && function.as_constant(function.arg(condition, 1)) == Some(1))
    .then(|| function.arg(condition, 0))
}

impl Simplifier<'_> {
    pub(super) fn fold_select(&mut self, value: Value) -> Option<Value> {
        let (inst, [condition, a, b]) = (self.function[value], self.function.operands(value));
        if a == b || self.function[b].op == Op::Undef {
            return Some(a);
        }
        if self.function[a].op == Op::Undef {
            return Some(b);
        }
        if self.ty(condition) != Type::I1 {
            return None;
        }
        if let Some(bit) = self.function.as_constant(condition) {
            return Some([b, a][bit as usize]);
        }
        let decided = |arm: Value, side: usize| match self.source(arm, Op::Select) {
            Some(inner) if inner == condition => self.arg(arm, side),
            _ => arm,
        };
        let simpler = match negated(self.function, condition) {
            Some(opposite) => [opposite, b, a],
            None => [condition, decided(a, 1), decided(b, 2)],
        };
        if simpler != [condition, a, b] {
            return Some(self.make(Op::Select, inst.ty, &simpler, 0, inst.flags));
        }
        if let Some(phi) = self.select_as_phi(condition, [a, b]) {
            return Some(phi);
        }
        match inst.ty {
            Type::I1 => self.fold_boolean_select(condition, a, b),
            Type::I32 => self.fold_select_of_compared(condition, a, b),
            Type::F32 | Type::F64 => self.fold_select_of_bound(value).or_else(|| self.fold_fraction(value)),
            _ => None,
        }
    }

    /// A select that repeats the branch which made one of its arms a phi. The other arm then need not outlive the branch.
    fn select_as_phi(&mut self, condition: Value, arms: [Value; 2]) -> Option<Value> {
        let side = arms.iter().position(|&arm| self.function[arm].op == Op::Phi && self.has_one_use(arm))?;
        let (phi, other, join) = (arms[side], arms[1 - side], self.function[arms[side]].block);
        let (dominators, cfg) = (&self.shape.dominators, &self.shape.cfg);
        let fork = dominators.parent(join)?;
        let Terminator::Branch { condition: tested, if_true, if_false } = self.function.blocks[fork].terminator else {
            return None;
        };
        let comes_by = |pred: Block, way: Block| {
            if way == join { pred == fork } else { cfg.preds(way).len() == 1 && dominators.dominates(way, pred) }
        };
        let ways = if side == 0 { [if_true, if_false] } else { [if_false, if_true] };
        let &[first, second] = cfg.preds(join) else { return None };
        let [own, opposite] = [[first, second], [second, first]]
            .into_iter()
            .find(|preds| comes_by(preds[0], ways[0]) && comes_by(preds[1], ways[1]))?;
        let is_at_hand = self.function[other].op.is_floating()
            || self.function[other].block != join && dominators.dominates(self.function[other].block, fork);
        if self.function.resolve(tested) != condition || if_true == if_false || !is_at_hand {
            return None;
        }
        let incoming = [(own, self.function.incoming_from(phi, own)?), (opposite, other)];
        let new = self.function.add_phi(join, self.ty(phi), &incoming);
        if [condition, phi, other].iter().any(|&value| self.is_divergent(value)) {
            self.uniformity.iter_mut().for_each(|uniformity| uniformity.mark_divergent(new));
        }
        Some(new)
    }

    /// `x > c ? x : c` is a maximum if a NaN gives `c`, that NaN cannot be signalling, and zeros need not be told apart.
    fn fold_select_of_bound(&mut self, select: Value) -> Option<Value> {
        let [condition, a, b] = self.function.operands(select);
        let (number, bound) = (self.source(condition, Op::FCmp)?, self.arg(condition, 1));
        let predicate = match self.function.float_predicate(condition) {
            predicate if [a, b] == [number, bound] => predicate,
            predicate => ([b, a] == [number, bound]).then_some(predicate.inverse())?,
        };
        let op = match predicate {
            FloatPredicate::OGT | FloatPredicate::OGE => Op::FMaxNum,
            FloatPredicate::OLT | FloatPredicate::OLE => Op::FMinNum,
            _ => return None,
        };
        let is_zero = super::constant::decode(self.ty(bound), self.function.as_constant(bound)?)? == 0.0;
        let flags = self.function[select].flags;
        let Inst { ty, imm, .. } = self.function[number];
        let maker =
            self.source(number, Op::Unmerge).filter(|&whole| self.ty(whole).element() == ty && imm % ty.bits() == 0);
        let is_quiet =
            matches!(self.function[maker.unwrap_or(number)].op, Op::FAdd | Op::FSub | Op::FMul | Op::FMa | Op::FMulAdd);
        // The maximum of the two zeros is +0.0.
        let is_relu = predicate == FloatPredicate::OGT && self.function.as_constant(bound) == Some(0);
        (is_quiet && (!is_zero || is_relu || flags.has(Flags::NSZ))).then(|| self.binary(op, number, bound, flags))
    }

    fn fold_boolean_select(&mut self, condition: Value, a: Value, b: Value) -> Option<Value> {
        let bit = |arm: Value, taken: u64| if arm == condition { Some(taken) } else { self.function.as_constant(arm) };
        let (op, inverts, other) = match (bit(a, 1), bit(b, 0)) {
            (_, Some(0)) => (Op::And, false, a),
            (Some(1), _) => (Op::Or, false, b),
            (Some(_), _) => (Op::And, true, b),
            (_, Some(_)) => (Op::Or, true, a),
            _ => return None,
        };
        let condition = if inverts { self.not(condition) } else { condition };
        Some(self.binary(op, condition, other, Flags::NONE))
    }

    /// A choice between the two values that are compared.
    fn fold_select_of_compared(&mut self, condition: Value, a: Value, b: Value) -> Option<Value> {
        use IntPredicate::*;
        self.source(condition, Op::ICmp)?;
        let predicate = match self.function.operands(condition) {
            operands if operands == [a, b] => self.function.int_predicate(condition),
            operands if operands == [b, a] => self.function.int_predicate(condition).swapped(),
            _ => return None,
        };
        let op = match predicate {
            Eq => return Some(b),
            Ne => return Some(a),
            Ugt | Uge => Op::UMax,
            Ult | Ule => Op::UMin,
            Sgt | Sge => Op::SMax,
            Slt | Sle => Op::SMin,
        };
        Some(self.binary(op, a, b, Flags::NONE))
    }
}
