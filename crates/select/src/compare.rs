//! Comparisons, lane masks, SCC and selects.

use wavec_ir::{FloatPredicate, IntPredicate, Op, Type, Value, low_mask};
use wavec_isa::Op::{self as Hw, *};
use wavec_mach::{Bank, Operand};

use crate::Selector;
use crate::emit::{Key, ZERO, imm};
use crate::modifiers::Source;
use crate::values::Field;
use crate::words::Binary;

/// By `IntPredicate`: 16, 32 and 64 bits, then scalar.
#[rustfmt::skip]
const INT_COMPARES: [[Hw; 4]; 10] = [
    [V_CMP_EQ_U16, V_CMP_EQ_U32, V_CMP_EQ_U64, S_CMP_EQ_U32],
    [V_CMP_NE_U16, V_CMP_NE_U32, V_CMP_NE_U64, S_CMP_LG_U32],
    [V_CMP_GT_U16, V_CMP_GT_U32, V_CMP_GT_U64, S_CMP_GT_U32],
    [V_CMP_GE_U16, V_CMP_GE_U32, V_CMP_GE_U64, S_CMP_GE_U32],
    [V_CMP_LT_U16, V_CMP_LT_U32, V_CMP_LT_U64, S_CMP_LT_U32],
    [V_CMP_LE_U16, V_CMP_LE_U32, V_CMP_LE_U64, S_CMP_LE_U32],
    [V_CMP_GT_I16, V_CMP_GT_I32, V_CMP_GT_I64, S_CMP_GT_I32],
    [V_CMP_GE_I16, V_CMP_GE_I32, V_CMP_GE_I64, S_CMP_GE_I32],
    [V_CMP_LT_I16, V_CMP_LT_I32, V_CMP_LT_I64, S_CMP_LT_I32],
    [V_CMP_LE_I16, V_CMP_LE_I32, V_CMP_LE_I64, S_CMP_LE_I32],
];

/// By `FloatPredicate`, from 1, in the same columns.
#[rustfmt::skip]
const FLOAT_COMPARES: [[Hw; 4]; 14] = [
    [V_CMP_EQ_F16, V_CMP_EQ_F32, V_CMP_EQ_F64, S_CMP_EQ_F32],
    [V_CMP_GT_F16, V_CMP_GT_F32, V_CMP_GT_F64, S_CMP_GT_F32],
    [V_CMP_GE_F16, V_CMP_GE_F32, V_CMP_GE_F64, S_CMP_GE_F32],
    [V_CMP_LT_F16, V_CMP_LT_F32, V_CMP_LT_F64, S_CMP_LT_F32],
    [V_CMP_LE_F16, V_CMP_LE_F32, V_CMP_LE_F64, S_CMP_LE_F32],
    [V_CMP_LG_F16, V_CMP_LG_F32, V_CMP_LG_F64, S_CMP_LG_F32],
    [V_CMP_O_F16, V_CMP_O_F32, V_CMP_O_F64, S_CMP_O_F32],
    [V_CMP_U_F16, V_CMP_U_F32, V_CMP_U_F64, S_CMP_U_F32],
    [V_CMP_NLG_F16, V_CMP_NLG_F32, V_CMP_NLG_F64, S_CMP_NLG_F32],
    [V_CMP_NLE_F16, V_CMP_NLE_F32, V_CMP_NLE_F64, S_CMP_NLE_F32],
    [V_CMP_NLT_F16, V_CMP_NLT_F32, V_CMP_NLT_F64, S_CMP_NLT_F32],
    [V_CMP_NGE_F16, V_CMP_NGE_F32, V_CMP_NGE_F64, S_CMP_NGE_F32],
    [V_CMP_NGT_F16, V_CMP_NGT_F32, V_CMP_NGT_F64, S_CMP_NGT_F32],
    [V_CMP_NEQ_F16, V_CMP_NEQ_F32, V_CMP_NEQ_F64, S_CMP_NEQ_F32],
];

const AND: [Hw; 2] = [S_AND_B32, S_AND_B64];
const AND_NOT: [Hw; 2] = [S_AND_NOT1_B32, S_AND_NOT1_B64];
const OR: [Hw; 2] = [S_OR_B32, S_OR_B64];
const OR_NOT: [Hw; 2] = [S_OR_NOT1_B32, S_OR_NOT1_B64];
const XOR: [Hw; 2] = [S_XOR_B32, S_XOR_B64];
const CHOOSE: [Hw; 2] = [S_CSELECT_B32, S_CSELECT_B64];

/// Where a comparison has left its answer.
enum Answer {
    Scc,
    Mask(Operand),
}

impl Selector<'_> {
    pub(crate) fn all_lanes(&self) -> Operand {
        Operand::Const(low_mask(self.target.wave_size()))
    }

    fn exec(&self) -> Operand {
        Operand::Reg(self.target.exec())
    }

    /// The lane mask of an `i1`. Its bits for inactive lanes are arbitrary.
    pub(crate) fn mask(&mut self, value: Value) -> Operand {
        match (self.ir[value].op, self.home(value)) {
            (_, Some(home)) => home.word,
            (Op::Const, _) if self.ir.as_constant(value) == Some(1) => self.all_lanes(),
            (Op::Const | Op::Undef, _) => ZERO,
            (Op::Bitcast, _) => self.mask(self.ir.arg(value, 0)),
            _ => self.not_legal(value),
        }
    }

    fn is_clean(&self, mask: Operand) -> bool {
        mask == ZERO
            || mask == self.exec()
            || self.facts(mask).is_some_and(|facts| facts.clean && facts.block == self.block)
    }

    fn mask_op(&mut self, ops: [Hw; 2], a: Operand, b: Operand) -> Operand {
        let result = self.op(ops[usize::from(!self.target.is_wave32())], &[a, b]);
        let clean = match ops {
            AND => self.is_clean(a) || self.is_clean(b),
            AND_NOT => self.is_clean(a),
            OR_NOT => false,
            _ => self.is_clean(a) && self.is_clean(b),
        };
        self.temps.last_mut().expect("the result").clean = clean;
        result
    }

    pub(crate) fn mask_from_scc(&mut self) -> Operand {
        self.mask_op(CHOOSE, self.all_lanes(), ZERO)
    }

    /// The active lanes in which `condition` is `wanted`, in a temporary of this block.
    pub(crate) fn active_mask(&mut self, condition: Value, wanted: bool) -> Operand {
        if let Some(inner) = self.negated_condition(condition) {
            return self.active_mask(inner, !wanted);
        }
        let (mask, wanted) = match self.can_repeat(condition) && self.usage.is_single(condition) && !wanted {
            true => (self.compare_to_mask(condition, true), true),
            false => (self.mask(condition), wanted),
        };
        match wanted {
            true if mask.temp().is_some() && self.is_clean(mask) => mask,
            _ => self.mask_op(if wanted { AND } else { AND_NOT }, self.exec(), mask),
        }
    }

    /// Whether it is a comparison whose operands are at hand.
    fn can_repeat(&self, condition: Value) -> bool {
        matches!(self.ir[condition].op, Op::ICmp | Op::FCmp) && self.ir[condition].block == self.block
    }

    /// `x` in `xor x, true`, unless `x` is such a negation too.
    pub(crate) fn negated_condition(&self, value: Value) -> Option<Value> {
        let negated = |value| self.made_by(Op::Xor, value).filter(|&[_, one]| self.ir.as_constant(one) == Some(1));
        negated(value).map(|[inner, _]| inner).filter(|&inner| negated(inner).is_none())
    }

    /// Puts a uniform condition in SCC.
    pub(crate) fn set_scc(&mut self, condition: Value) {
        if self.scc == Some(condition) {
            return;
        }
        let mask = self.mask(condition);
        // A scalar comparison is the one kind that leaves a mask with bits for inactive lanes.
        let is_scalar =
            matches!(self.ir[condition].op, Op::ICmp | Op::FCmp) && self.facts(mask).is_some_and(|facts| !facts.clean);
        if !is_scalar || !matches!(self.evaluate(condition, false), Answer::Scc) {
            self.test_active_lanes(mask);
        }
        self.scc = Some(condition);
    }

    /// Sets SCC if the mask holds any active lane.
    pub(crate) fn test_active_lanes(&mut self, mask: Operand) {
        self.mask_op(AND, mask, self.exec());
    }

    pub(crate) fn compare(&mut self, value: Value) {
        let mask = self.compare_to_mask(value, false);
        self.define(value, mask);
    }

    fn compare_to_mask(&mut self, value: Value, inverted: bool) -> Operand {
        match self.evaluate(value, inverted) {
            Answer::Mask(mask) => mask,
            Answer::Scc => {
                self.scc = (!inverted).then_some(value);
                self.mask_from_scc()
            }
        }
    }

    fn evaluate(&mut self, value: Value, inverted: bool) -> Answer {
        let operands = self.ir.operands(value);
        if self.ty(value) != Type::I1 || !matches!(self.ty(operands[0]).bits(), 16 | 32 | 64) {
            self.not_legal(value);
        }
        if self.ir[value].op == Op::ICmp {
            let predicate = self.ir.int_predicate(value);
            return self.compare_ints(if inverted { predicate.inverse() } else { predicate }, operands);
        }
        let predicate = self.ir.float_predicate(value);
        let ops = match if inverted { predicate.inverse() } else { predicate } {
            FloatPredicate::FALSE => return Answer::Mask(ZERO),
            FloatPredicate::TRUE => return Answer::Mask(self.all_lanes()),
            predicate => FLOAT_COMPARES[usize::from(predicate.0) - 1],
        };
        let (sources, bits) = (operands.map(|arg| self.float_source(arg, 0)), self.ty(operands[0]).bits());
        let words = sources.map(|source| source.field.word);
        if bits == 32
            && self.target.supports(ops[3])
            && !self.any_vector(&words)
            && sources.iter().all(Source::is_plain)
        {
            self.op(ops[3], &words);
            return Answer::Scc;
        }
        Answer::Mask(self.apply(ops[bits as usize / 32], &sources))
    }

    fn compare_ints(&mut self, mut predicate: IntPredicate, operands: [Value; 2]) -> Answer {
        let bits = self.ty(operands[0]).bits();
        let sources = if bits == 64 {
            let known = operands.map(|arg| self.known.of(self.ir, arg));
            let unsigned = known.iter().all(|known| known.unsigned_bits() <= 32);
            if !unsigned && known.iter().any(|known| known.signed_bits() > 32) {
                return self.compare_wide(predicate, operands);
            }
            if unsigned && predicate.is_signed() {
                predicate = IntPredicate::ALL[predicate as usize - 4];
            }
            operands.map(|arg| self.word(arg).into())
        } else {
            operands.map(|arg| self.int_source(arg, 0))
        };
        let (ops, mut words) = (INT_COMPARES[predicate as usize], sources.map(|source| source.field.word));
        if self.any_vector(&words) {
            return Answer::Mask(self.apply(ops[usize::from(bits > 16)], &sources));
        }
        if let Some([source, mask]) = self.made_by(Op::And, operands[0]).filter(|_| bits == 32 && words[1] == ZERO)
            && let Some(mask) =
                self.ir.as_constant(mask).filter(|mask| mask.is_power_of_two() && predicate.is_equality())
            && let word = self.word(source)
            && !self.is_vector(word)
        {
            self.op(
                if predicate == IntPredicate::Eq { S_BITCMP0_B32 } else { S_BITCMP1_B32 },
                &[word, imm(mask.ilog2())],
            );
            return Answer::Scc;
        }
        if bits == 16 {
            words = operands.map(|arg| self.extended(arg, predicate.is_signed()));
        }
        self.op(ops[3], &words);
        Answer::Scc
    }

    fn compare_wide(&mut self, predicate: IntPredicate, operands: [Value; 2]) -> Answer {
        let pairs = operands.map(|arg| self.operand(arg));
        if predicate.is_equality() && !self.any_vector(&pairs) && self.target.supports(S_CMP_EQ_U64) {
            self.op(if predicate == IntPredicate::Eq { S_CMP_EQ_U64 } else { S_CMP_LG_U64 }, &pairs);
            return Answer::Scc;
        }
        Answer::Mask(self.op(INT_COMPARES[predicate as usize][2], &pairs))
    }

    pub(crate) fn bit_is_set(&mut self, word: Operand, bit: u32) -> Operand {
        if !self.is_vector(word) {
            self.op(S_BITCMP1_B32, &[word, imm(bit)]);
            return self.mask_from_scc();
        }
        let isolated = self.binary(Binary::And, word, imm(1 << bit));
        self.op(V_CMP_NE_U32, &[isolated, ZERO])
    }

    pub(crate) fn test_bit(&mut self, value: Value) {
        let bit = if self.ir[value].op == Op::Unmerge { self.ir[value].imm } else { 0 };
        let field = self.field(self.ir.arg(value, 0), bit / 8, 1);
        let mask = self.bit_is_set(field.word, u32::from(field.byte) * 8 + bit % 8);
        self.define(value, mask);
    }

    pub(crate) fn mask_logic(&mut self, value: Value) {
        let ([a, b], op) = (self.ir.operands(value), self.ir[value].op);
        let result = if op == Op::Xor && self.ir.as_constant(b) == Some(1) {
            if self.can_repeat(a) && self.usage.is_single(a) {
                self.compare_to_mask(a, true)
            } else {
                let mask = self.mask(a);
                self.mask_op(AND_NOT, self.exec(), mask)
            }
        } else {
            let [plain, negating] = match op {
                Op::And => [AND, AND_NOT],
                Op::Or => [OR, OR_NOT],
                _ => [XOR, [S_XNOR_B32, S_XNOR_B64]],
            };
            let negation = [(a, b), (b, a)]
                .into_iter()
                .find_map(|(x, y)| Some((x, self.negated_condition(y).filter(|_| op != Op::Xor)?)));
            let (ops, x, y) = negation.map_or((plain, a, b), |(x, y)| (negating, x, y));
            let (x, y) = (self.mask(x), self.mask(y));
            self.mask_op(ops, x, y)
        };
        self.define(value, result);
    }

    pub(crate) fn extend_mask(&mut self, value: Value) {
        let signed = self.ir[value].op == Op::SExt;
        let low = self.choose_for(value, self.ir.arg(value, 0), imm(if signed { u32::MAX } else { 1 }), ZERO);
        self.define_words(value, &[low, if signed { low } else { ZERO }][..self.ty(value).dwords() as usize]);
    }

    fn choose_word(&mut self, condition: Value, if_true: Operand, if_false: Operand) -> Operand {
        match (if_true, if_false) {
            (Operand::Undef(_), other) | (other, Operand::Undef(_)) => other,
            _ if if_true == if_false => if_true,
            _ if self.uniformity.is_divergent(condition) || self.any_vector(&[if_true, if_false]) => {
                let mask = self.mask(condition);
                let on_bus = |word: Operand| word.temp().is_some() && !self.is_vector(word);
                match [if_false, if_true] {
                    // The mask takes the only place on the constant bus. Selects on one condition can share the copy.
                    [ZERO, word] | [word, ZERO]
                        if on_bus(word)
                            && self.target.constant_bus_limit(V_CNDMASK_B32) == 1
                            && self.usage.count(condition) > 1 =>
                    {
                        let sides = [if_false, if_true].map(|side| if side == ZERO { ZERO } else { imm(u32::MAX) });
                        let spread = |this: &mut Self| this.op(V_CNDMASK_B32, &[sides[0], sides[1], mask]);
                        let bits = self.share(Key::Spread(mask, self.block, if_false == ZERO), &[mask, word], spread);
                        self.op(V_AND_B32, &[word, bits])
                    }
                    _ => self.op(V_CNDMASK_B32, &[if_false, if_true, mask]),
                }
            }
            _ => {
                self.set_scc(condition);
                self.op(S_CSELECT_B32, &[if_true, if_false])
            }
        }
    }

    pub(crate) fn choose(&mut self, value: Value) {
        let [mut condition, mut a, mut b] = self.ir.operands(value);
        if let Some(inner) = self.negated_condition(condition) {
            (condition, a, b) = (inner, b, a);
        }
        let ty = self.ty(value);
        if ty == Type::I1 {
            let result = self.choose_masks(condition, a, b);
            return self.define(value, result);
        }
        if self.choose_high_halves(value, condition, [a, b]).is_some() {
            return;
        }
        if ty == Type::F32 || ty.bits() == 16 && !ty.is_vector() {
            let [x, y] =
                [a, b].map(|arg| if ty == Type::F32 { self.float_source(arg, 0) } else { self.int_source(arg, 0) });
            let selects_half = self.placement(value).is_some() || x.field.byte != 0 || y.field.byte != 0;
            if self.any_vector(&[x.field.word, y.field.word]) {
                let op =
                    if selects_half { self.first_supported(&[V_CNDMASK_B16, V_CNDMASK_B32]) } else { V_CNDMASK_B32 };
                let mask = self.mask(condition).into();
                return self.define_by(value, op, &[y, x, mask]);
            }
        }
        let (mut words, others) = (self.words_of(a), self.words_of(b));
        let is_pair =
            |words: &[Operand]| !self.any_vector(words) && (self.as_range(words).is_some() || words == [ZERO; 2]);
        if words.len() == 2 && is_pair(&words) && is_pair(&others) && !self.uniformity.is_divergent(condition) {
            let pairs = [self.operand(a), self.operand(b)];
            self.set_scc(condition);
            let result = self.op(S_CSELECT_B64, &pairs);
            return self.define(value, result);
        }
        if let (&[if_true], &[if_false]) = (&words[..], &others[..]) {
            let word = self.choose_for(value, condition, if_true, if_false);
            return self.define(value, word);
        }
        for (word, other) in words.iter_mut().zip(others) {
            *word = self.choose_word(condition, *word, other);
        }
        self.define_words(value, &words);
    }

    /// [`Self::choose_word`], but with no detour through SCC if vector instructions make the condition and take `value`.
    fn choose_for(&mut self, value: Value, condition: Value, if_true: Operand, if_false: Operand) -> Operand {
        let mask = self.mask(condition);
        let is_in_lanes = |arg: Value| self.home(arg).is_some_and(|home| self.is_vector(home.word));
        let takes_lanes = |user: Value| self.ir[user].op == Op::Store || self.ir.args(user).any(is_in_lanes);
        if matches!([if_true, if_false], [Operand::Const(a), Operand::Const(b)] if a != b)
            && self.scc != Some(condition)
            && self.facts(mask).is_some_and(|facts| facts.clean)
            && self.usage.sole_user(value).is_some_and(takes_lanes)
        {
            return self.op(V_CNDMASK_B32, &[if_false, if_true, mask]);
        }
        self.choose_word(condition, if_true, if_false)
    }

    /// Where only 16 bits of the result matter and the choices are in high halves, chooses them there.
    fn choose_high_halves(&mut self, value: Value, condition: Value, choices: [Value; 2]) -> Option<()> {
        let is_truncation = |user: &Value| self.ir[*user].op == Op::Trunc && !self.usage.escapes(value);
        let seen = self.usage.sole_user(value).filter(is_truncation).unwrap_or(value);
        if self.ty(seen).bits() != 16 || self.ty(value).bits() > 32 || self.placement(value).is_some() {
            return None;
        }
        let [a, b] = choices.map(|choice| match self.locate(choice, 0, 2)? {
            Field { word: Operand::Const(bits), .. } => Some(imm((bits as u32) << 16)),
            field => (field.byte == 2 && self.is_vector(field.word)).then_some(field.word),
        });
        let [a, b] = Some([a?, b?]).filter(|words| self.any_vector(words))?;
        let word = self.choose_word(condition, a, b);
        self.define_at(value, &[word], 2);
        Some(())
    }

    fn choose_masks(&mut self, condition: Value, a: Value, b: Value) -> Operand {
        let ([mask, a, b], all) = ([condition, a, b].map(|arg| self.mask(arg)), self.all_lanes());
        if b == ZERO {
            self.mask_op(AND, mask, a)
        } else if a == all {
            self.mask_op(OR, mask, b)
        } else if a == ZERO {
            self.mask_op(AND_NOT, b, mask)
        } else if b == all {
            self.mask_op(OR_NOT, a, mask)
        } else if !self.uniformity.is_divergent(condition) {
            self.set_scc(condition);
            self.mask_op(CHOOSE, a, b)
        } else {
            let (a, b) = (self.mask_op(AND, a, mask), self.mask_op(AND_NOT, b, mask));
            self.mask_op(OR, a, b)
        }
    }

    /// A lane mask in registers, as a phi or a pinned source needs it.
    pub(crate) fn mask_in_registers(&mut self, value: Value) -> Operand {
        let mask = self.mask(value);
        self.in_bank(Bank::Scalar, mask, self.target.mask_dwords())
    }
}
