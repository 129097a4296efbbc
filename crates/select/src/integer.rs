//! Integer arithmetic of up to 32 bits, and the three-source instructions that absorb an operand.

use wavec_ir::{Flags, Op, Type, Value};
use wavec_isa::Op::{self as Hw, *};
use wavec_mach::{Bank, Operand};

use crate::Selector;
use crate::bytes::Byte;
use crate::emit::{Alu, ZERO, imm, word_of};
use crate::modifiers::Narrow;
use crate::words::Binary;

/// `outer(inner(a, b), c)` as one instruction on `a, b, c`. The operands of all but a shift may be exchanged.
const FUSED: &[(Op, Op, Hw)] = &[
    (Op::Add, Op::Shl, V_LSHL_ADD_U32),
    (Op::Add, Op::Add, V_ADD3_U32),
    (Op::Add, Op::Xor, V_XAD_U32),
    (Op::Shl, Op::Add, V_ADD_LSHL_U32),
    (Op::Or, Op::Shl, V_LSHL_OR_B32),
    (Op::SMin, Op::SMin, V_MIN3_I32),
    (Op::SMax, Op::SMax, V_MAX3_I32),
    (Op::UMin, Op::UMin, V_MIN3_U32),
    (Op::UMax, Op::UMax, V_MAX3_U32),
    (Op::SMin, Op::SMax, V_MAXMIN_I32),
    (Op::SMax, Op::SMin, V_MINMAX_I32),
    (Op::UMin, Op::UMax, V_MAXMIN_U32),
    (Op::UMax, Op::UMin, V_MINMAX_U32),
];

fn opposite_and_median(extreme: Op) -> (Op, Hw) {
    match extreme {
        Op::SMin => (Op::SMax, V_MED3_I32),
        Op::SMax => (Op::SMin, V_MED3_I32),
        Op::UMin => (Op::UMax, V_MED3_U32),
        _ => (Op::UMin, V_MED3_U32),
    }
}

impl Selector<'_> {
    pub(crate) fn integer(&mut self, value: Value) {
        let inst = self.ir[value];
        if let Some(kind) = Binary::of(inst.op) {
            return match inst.ty {
                Type::I16 => self.half_binary(value, kind),
                Type::V2I16 if !kind.is_logic() => self.packed_binary(value, kind),
                _ if inst.ty.bits() == 32 || kind.is_logic() && inst.ty.bits() < 32 => self.word_binary(value, kind),
                _ => self.not_legal(value),
            };
        }
        if matches!(inst.op, Op::UAddSat | Op::SAddSat | Op::USubSat | Op::SSubSat) {
            return self.saturating(value);
        }
        if inst.ty != Type::I32 {
            self.not_legal(value);
        }
        let a = self.word(self.ir.arg(value, 0));
        let result = match inst.op {
            Op::UAddO | Op::USubO | Op::UAddE | Op::USubE => return self.carrying(value),
            Op::SExtInReg => self.bit_field(a, 0, inst.imm, true),
            Op::BitReverse => self.unary(S_BREV_B32, V_BFREV_B32, a),
            // The scalar unit would take nine instructions.
            Op::BSwap if a.temp().is_some() && !self.is_vector(a) && self.target.supports(V_PERM_B32) => {
                self.op(V_PERM_B32, &[ZERO, a, imm(0x0001_0203)])
            }
            Op::BSwap => self.compose([3, 2, 1, 0].map(|at| self.byte_of(a, at))),
            Op::Ctpop if self.is_vector(a) => self.op(V_BCNT_U32_B32, &[a, ZERO]),
            Op::Ctpop => self.op(S_BCNT1_I32_B32, &[a]),
            Op::Abs if self.is_vector(a) => {
                let negated = self.binary(Binary::Sub, ZERO, a);
                self.binary(Binary::SMax, a, negated)
            }
            Op::Abs => self.op(S_ABS_I32, &[a]),
            Op::FShr => {
                let [low, amount] = [1, 2].map(|index| self.word(self.ir.arg(value, index)));
                self.funnel(a, low, amount)
            }
            _ => self.not_legal(value),
        };
        self.define(value, result);
    }

    pub(crate) fn extend(&mut self, value: Value) {
        let (source, signed) = (self.ir.arg(value, 0), self.ir[value].op == Op::SExt);
        let low = self.extended(source, signed);
        if self.ty(value).bits() <= 32 {
            return self.define(value, low);
        }
        let negative = signed && !self.known.of(self.ir, source).is_non_negative();
        let high = if negative { self.binary(Binary::AShr, low, imm(31)) } else { ZERO };
        self.define_words(value, &[low, high]);
    }

    fn word_binary(&mut self, value: Value, kind: Binary) {
        let [a, b] = self.ir.operands(value);
        let words = [self.word(a), self.word(b)];
        let result = if let Some(result) = kind.shortcut(words[0], words[1]) {
            result
        } else if !self.any_vector(&words) {
            self.scalar_pattern(value).unwrap_or_else(|| self.binary(kind, words[0], words[1]))
        } else if self.ty(value).is_vector() || self.ty(value).bits() < 32 {
            self.binary(kind, words[0], words[1])
        } else if let Some(result) = self.vector_pattern(value) {
            result
        } else if kind == Binary::Xor && words[1] == imm(u32::MAX) {
            self.binary(kind, words[0], words[1])
        } else {
            let op = match kind {
                Binary::Mul => self.narrow_multiply([a, b], [V_MUL_U32_U24, V_MUL_I32_I24]),
                Binary::UMulH => {
                    self.narrow_multiply([a, b], [V_MUL_HI_U32_U24; 2]).filter(|_| self.fit_24([a, b], false))
                }
                _ => None,
            };
            let [a, b] = if op.is_some() { [a, b].map(|factor| self.low_24_bits(factor)) } else { [a, b] };
            let op = op.unwrap_or_else(|| self.first_supported(kind.row().vector));
            let (first, second) = if kind.is_shift() { (b, a) } else { (a, b) };
            let sources = [self.int_source(first, 0), self.int_source(second, 0)];
            self.apply(op, &sources)
        };
        self.define(value, result);
    }

    fn fit_24(&mut self, factors: [Value; 2], signed: bool) -> bool {
        factors.into_iter().all(|factor| {
            let known = self.known.of(self.ir, factor);
            (if signed { known.signed_bits() } else { known.unsigned_bits() }) <= 24
        })
    }

    /// A value with the same low 24 bits, which are all that a narrow multiply reads.
    fn low_24_bits(&self, factor: Value) -> Value {
        let is = |value, bits| self.ir.as_constant(value) == Some(bits);
        let raised = |[raised, by]: [Value; 2]| self.made_by(Op::Shl, raised).filter(|&[_, up]| is(by, 8) && is(up, 8));
        let source = match self.ir[factor].op {
            Op::SExtInReg if self.ir[factor].imm == 24 => self.made_by(Op::SExtInReg, factor).map(|[source]| source),
            Op::And => self.made_by(Op::And, factor).filter(|&[_, mask]| is(mask, 0xff_ffff)).map(|[source, _]| source),
            op @ (Op::AShr | Op::LShr) => self.made_by(op, factor).and_then(raised).map(|[source, _]| source),
            _ => None,
        };
        source.unwrap_or(factor)
    }

    /// The unsigned or the signed one of two 24-bit multiplies, which run at full rate.
    pub(crate) fn narrow_multiply(&mut self, factors: [Value; 2], ops: [Hw; 2]) -> Option<Hw> {
        [false, true].into_iter().find(|&signed| self.fit_24(factors, signed)).map(|signed| ops[usize::from(signed)])
    }

    /// Whether `value` is an `op`. An `or` of disjoint bits is also an addition.
    fn acts_as(&self, value: Value, op: Op) -> bool {
        let inst = &self.ir[value];
        inst.op == op
            || op == Op::Add && (inst.op == Op::PtrAdd || inst.op == Op::Or && inst.flags.has(Flags::DISJOINT))
    }

    fn vector_pattern(&mut self, value: Value) -> Option<Operand> {
        let ([a, b], op) = (self.ir.operands(value), self.ir[value].op);
        let special = match op {
            Op::Or => self.permute_for(value).or_else(|| Some(self.logic_tree(value)?[0])),
            Op::And | Op::Xor => self.field_pattern(value).or_else(|| Some(self.logic_tree(value)?[0])),
            Op::Shl => self.shifted_narrow(a, b),
            Op::LShr | Op::AShr => self.field_pattern(value),
            Op::SMin | Op::UMin | Op::SMax | Op::UMax => {
                self.clamp_pattern(value).or_else(|| self.median_pattern(value))
            }
            Op::Sub => self.carry_pattern(V_SUB_CO_CI_U32, a, b),
            _ => None,
        };
        if special.is_some() {
            return special;
        }
        for (inner, other) in [(a, b), (b, a)].into_iter().take(if op == Op::Shl { 1 } else { 2 }) {
            if self.acts_as(value, Op::Add)
                && let Some(result) =
                    self.multiply_add(inner, other).or_else(|| self.carry_pattern(V_ADD_CO_CI_U32, other, inner))
            {
                return Some(result);
            }
            if Binary::of(self.ir[inner].op).is_none() || self.ty(inner).is_vector() {
                continue;
            }
            let Some([x, y]) = self.absorb(self.ir[inner].op, inner) else { continue };
            for &(outer_op, inner_op, fused) in FUSED {
                if self.acts_as(value, outer_op) && self.acts_as(inner, inner_op) {
                    let sources = [x, y, other].map(|arg| self.word(arg));
                    if let Some(result) = self.fused(fused, sources) {
                        return Some(result);
                    }
                    // Two of three terms are uniform, as in a global id.
                    let (lanes, uniform) = if self.is_vector(sources[0]) { (0, 1) } else { (1, 0) };
                    if fused == V_ADD3_U32 && !self.any_vector(&[sources[uniform], sources[2]]) {
                        let sum = self.binary(Binary::Add, sources[uniform], sources[2]);
                        return Some(self.binary(Binary::Add, sum, sources[lanes]));
                    }
                }
            }
        }
        None
    }

    fn multiply_add(&mut self, product: Value, addend: Value) -> Option<Operand> {
        if let Some([counted]) = self.absorb(Op::Ctpop, product) {
            let sources = [self.word(counted), self.word(addend)];
            return Some(self.op(V_BCNT_U32_B32, &sources));
        }
        let factors = self.absorb(Op::Mul, product)?;
        let [x, y, addend] = [factors[0], factors[1], addend].map(|arg| self.word(arg));
        if let Some(op) = self.narrow_multiply(factors, [V_MAD_U32_U24, V_MAD_I32_I24]) {
            let [x, y] = factors.map(|factor| self.low_24_bits(factor)).map(|factor| self.word(factor));
            return self.fused(op, [x, y, addend]);
        }
        // Where a 32-bit multiply is as slow as the 64-bit multiply-add, the addition comes free.
        let free = self.target.supports(V_ADD3_U32) && addend.temp().is_some();
        let addend = free.then(|| self.pair([addend, Operand::Undef(1)]))?;
        self.fused(V_MAD_CO_U64_U32, [x, y, addend]).map(|sum| word_of(sum, 0))
    }

    /// One or two bytes shifted to the top of a word, where no extension shows.
    fn shifted_narrow(&mut self, value: Value, amount: Value) -> Option<Operand> {
        let first = self.ir.as_constant(amount).filter(|&amount| amount == 16 || amount == 24)? as u8 / 8;
        let Narrow { field, .. } = self.as_narrow(value).filter(|narrow| first + narrow.bytes == 4)?;
        let byte =
            |at: u8| at.checked_sub(first).map_or(Byte::Const(0), |at| self.byte_of(field.word, field.byte + at));
        Some(self.compose([0, 1, 2, 3].map(byte)))
    }

    /// Adds or subtracts a condition as a carry.
    fn carry_pattern(&mut self, op: Hw, a: Value, flag: Value) -> Option<Operand> {
        let [condition] = self.absorb(Op::ZExt, flag).filter(|&[source]| self.ty(source) == Type::I1)?;
        let sources = [self.word(a), ZERO, self.mask(condition)];
        Some(self.op(op, &sources))
    }

    /// `(x >> offset) & mask`, or `(x << up) >> down`.
    fn field_pattern(&mut self, value: Value) -> Option<Operand> {
        let ([a, b], op) = (self.ir.operands(value), self.ir[value].op);
        let outer = self.ir.as_constant(b)? as u32;
        let [x, amount] =
            self.made_by(if op == Op::And { Op::LShr } else { Op::Shl }, a).filter(|_| self.usage.is_single(a))?;
        let inner = self.ir.as_constant(amount).filter(|&amount| amount < 32)? as u32;
        let (offset, width) = match op {
            Op::And if outer.wrapping_add(1).is_power_of_two() && outer != 0 => (inner, outer.count_ones()),
            Op::LShr | Op::AShr if (inner..32).contains(&outer) => (outer - inner, 32 - outer),
            _ => return None,
        };
        let word = self.word(x);
        Some(self.bit_field(word, offset, width, op == Op::AShr))
    }

    /// `max(min(a, b), min(max(a, b), c))`, or the same with the two exchanged.
    fn median_pattern(&mut self, value: Value) -> Option<Operand> {
        let ([x, y], op) = (self.ir.operands(value), self.ir[value].op);
        let (opposite, median) = opposite_and_median(op);
        let [x, y] = [self.made_by::<2>(opposite, x)?, self.made_by(opposite, y)?];
        let choices = [(x, y), (x, [y[1], y[0]]), (y, x), (y, [x[1], x[0]])];
        let ([a, b], [_, c]) = choices.into_iter().find(|&([a, b], [extreme, _])| {
            self.made_by(op, extreme).is_some_and(|pair| pair == [a, b] || pair == [b, a])
        })?;
        let sources = [a, b, c].map(|arg| self.word(arg));
        self.fused(median, sources)
    }

    /// A minimum of a maximum, or the reverse, with ordered constants.
    fn clamp_pattern(&mut self, value: Value) -> Option<Operand> {
        let ([a, outer], op) = (self.ir.operands(value), self.ir[value].op);
        let (inner_op, median) = opposite_and_median(op);
        let signed = median == V_MED3_I32;
        let [x, inner] = self.absorb(inner_op, a)?;
        let number =
            |arg| self.ir.as_constant(arg).map(|bits| if signed { i64::from(bits as i32) } else { bits as i64 });
        let (low, high) = if matches!(op, Op::SMin | Op::UMin) { (inner, outer) } else { (outer, inner) };
        let sources = (number(low)? <= number(high)?).then(|| [x, low, high].map(|arg| self.word(arg)))?;
        self.fused(median, sources)
    }

    fn negation_of(&self, value: Value) -> Option<Value> {
        let [x, ones] = self.made_by(Op::Xor, value)?;
        (self.ir.as_constant(ones) == Some(u32::MAX.into())).then_some(x)
    }

    fn scalar_pattern(&mut self, value: Value) -> Option<Operand> {
        let op =
            if self.ty(value).is_vector() || self.ty(value).bits() != 32 { return None } else { self.ir[value].op };
        if matches!(op, Op::And | Op::LShr | Op::AShr)
            && let Some(field) = self.field_pattern(value)
        {
            return Some(field);
        }
        let [a, b] = self.ir.operands(value);
        if op == Op::Add
            && let (Some([high]), Some([low])) = (self.made_by(Op::Ctpop, a), self.made_by(Op::Ctpop, b))
            && let words = [self.word(low), self.word(high)]
            && !self.any_vector(&words)
        {
            let pair = self.pair_in(Bank::Scalar, words);
            return Some(self.op(S_BCNT1_I32_B64, &[pair]));
        }
        let (fused, x, other) = [(a, b), (b, a)].into_iter().find_map(|(inner, other)| {
            let fused = match op {
                _ if !self.usage.is_single(inner) => None,
                Op::And => self.negation_of(inner).map(|x| (S_AND_NOT1_B32, other, x)),
                Op::Or => self.negation_of(inner).map(|x| (S_OR_NOT1_B32, other, x)),
                _ => None,
            };
            fused.or_else(|| {
                let [x, amount] = self
                    .made_by(Op::Shl, inner)
                    .filter(|_| self.acts_as(value, Op::Add) && self.usage.is_single(inner))?;
                let ops = [S_LSHL1_ADD_U32, S_LSHL2_ADD_U32, S_LSHL3_ADD_U32, S_LSHL4_ADD_U32];
                Some((*ops.get((self.ir.as_constant(amount)? as usize).wrapping_sub(1))?, x, other))
            })
        })?;
        let sources = [self.word(x), self.word(other)];
        (self.target.supports(fused) && !self.any_vector(&sources)).then(|| self.op(fused, &sources))
    }

    fn half_binary(&mut self, value: Value, kind: Binary) {
        let [a, b] = self.ir.operands(value);
        let sources = [self.int_source(a, 0), self.int_source(b, 0)];
        if self.any_vector(&sources.map(|source| source.field.word)) {
            let selects_half = self.placement(value).is_some() || sources.iter().any(|source| source.field.byte != 0);
            let op = match kind {
                Binary::And if selects_half => self.first_supported(&[V_AND_B16, V_AND_B32]),
                Binary::Or if selects_half => self.first_supported(&[V_OR_B16, V_OR_B32]),
                Binary::Xor if selects_half => self.first_supported(&[V_XOR_B16, V_XOR_B32]),
                _ => kind.row().half.unwrap_or(kind.row().vector[0]),
            };
            return self.define_by(value, op, &if kind.is_shift() { [sources[1], sources[0]] } else { sources });
        }
        let [x, y] = match kind {
            Binary::LShr | Binary::AShr => [self.extended(a, kind == Binary::AShr), sources[1].field.word],
            Binary::SMin | Binary::SMax => [a, b].map(|arg| self.extended(arg, true)),
            Binary::UMin | Binary::UMax => [a, b].map(|arg| self.extended(arg, false)),
            _ => sources.map(|source| source.field.word),
        };
        let result = self.binary(kind, x, y);
        self.define(value, result);
    }

    fn packed_binary(&mut self, value: Value, kind: Binary) {
        let [a, b] = self.ir.operands(value);
        let sources =
            if kind.is_shift() { [b, a] } else { [a, b] }.map(|arg| [0, 1].map(|lane| self.int_source(arg, lane)));
        let result = self.packed(kind.row().packed.unwrap_or_else(|| self.not_legal(value)), &sources);
        self.define(value, result);
    }

    fn saturating(&mut self, value: Value) {
        let ops = match self.ir[value].op {
            Op::UAddSat => [self.first_supported(Binary::Add.row().vector), V_ADD_NC_U16, V_PK_ADD_U16],
            Op::USubSat => [self.first_supported(Binary::Sub.row().vector), V_SUB_NC_U16, V_PK_SUB_U16],
            Op::SAddSat => [V_ADD_NC_I32, V_ADD_NC_I16, V_PK_ADD_I16],
            _ => [V_SUB_NC_I32, V_SUB_NC_I16, V_PK_SUB_I16],
        };
        let column = [Type::I32, Type::I16, Type::V2I16].iter().position(|&ty| ty == self.ty(value));
        let sources = self.ir.operands::<2>(value).map(|arg| self.word(arg));
        let mut alu = Alu::new(ops[column.unwrap_or_else(|| self.not_legal(value))], &sources);
        alu.mods.clamp = true;
        let [result, _] = self.emit(alu);
        self.define(value, result);
    }

    fn carrying(&mut self, value: Value) {
        let (scalar, vector) = match self.ir[value].op {
            Op::UAddO => (S_ADD_CO_U32, V_ADD_CO_U32),
            Op::USubO => (S_SUB_CO_U32, V_SUB_CO_U32),
            Op::UAddE => (S_ADD_CO_CI_U32, V_ADD_CO_CI_U32),
            _ => (S_SUB_CO_CI_U32, V_SUB_CO_CI_U32),
        };
        let [a, b] = self.ir.operands(value).map(|arg| self.word(arg));
        let carry_in = self.ir.args(value).nth(2);
        let results = if self.any_vector(&[a, b]) || carry_in.is_some_and(|carry| self.uniformity.is_divergent(carry)) {
            match carry_in.map(|carry| self.mask(carry)) {
                Some(carry) => self.op_with_carry(vector, &[a, b, carry]),
                None => self.op_with_carry(vector, &[a, b]),
            }
        } else {
            carry_in.into_iter().for_each(|carry| self.set_scc(carry));
            [self.op(scalar, &[a, b]), self.mask_from_scc()]
        };
        self.define_words(value, &results);
    }
}
