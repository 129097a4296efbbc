//! Floating-point arithmetic and conversions.

use smallvec::{SmallVec, smallvec};
use wavec_ir::{Flags, Intrinsic, Op, Type, Value};
use wavec_isa::Op::{self as Hw, *};
use wavec_isa::{Caps, Feature, Form, Mods};
use wavec_mach::{Inst, Operand};

use crate::Selector;
use crate::emit::{Alu, ZERO, imm};
use crate::modifiers::Source;
use crate::usage::Half;
use crate::words::Binary;

const ONE_F32: u32 = 0x3f80_0000;

/// An operation's vector instructions for f16, f32 and f64, and its scalar one for f32.
#[rustfmt::skip]
fn plain_ops(op: Op) -> Option<([Hw; 3], Option<Hw>)> {
    Some(match op {
        Op::FAdd => ([V_ADD_F16, V_ADD_F32, V_ADD_F64], Some(S_ADD_F32)),
        Op::FSub => ([V_SUB_F16, V_SUB_F32, V_ADD_F64], Some(S_SUB_F32)),
        Op::FMul => ([V_MUL_F16, V_MUL_F32, V_MUL_F64], Some(S_MUL_F32)),
        Op::FMa => ([V_FMA_F16, V_FMA_F32, V_FMA_F64], Some(S_FMAC_F32)),
        Op::FMad => ([V_MAD_F16, V_MAD_F32, V_FMA_F64], None),
        Op::FMinNum => ([V_MIN_F16, V_MIN_F32, V_MIN_F64], Some(S_MIN_F32)),
        Op::FMaxNum => ([V_MAX_F16, V_MAX_F32, V_MAX_F64], Some(S_MAX_F32)),
        Op::FMinimum => ([V_MINIMUM_F16, V_MINIMUM_F32, V_MINIMUM_F64], Some(S_MINIMUM_F32)),
        Op::FMaximum => ([V_MAXIMUM_F16, V_MAXIMUM_F32, V_MAXIMUM_F64], Some(S_MAXIMUM_F32)),
        Op::FCeil => ([V_CEIL_F16, V_CEIL_F32, V_CEIL_F64], Some(S_CEIL_F32)),
        Op::FFloor => ([V_FLOOR_F16, V_FLOOR_F32, V_FLOOR_F64], Some(S_FLOOR_F32)),
        Op::FTrunc => ([V_TRUNC_F16, V_TRUNC_F32, V_TRUNC_F64], Some(S_TRUNC_F32)),
        Op::FRint => ([V_RNDNE_F16, V_RNDNE_F32, V_RNDNE_F64], Some(S_RNDNE_F32)),
        Op::FLdexp => ([V_LDEXP_F16, V_LDEXP_F32, V_LDEXP_F64], None),
        _ => return None,
    })
}

/// The one of three instructions, for f16, f32 and f64, that suits an element type.
pub fn by_width(ty: Type, ops: [Hw; 3]) -> Hw {
    ops[ty.element_bits() as usize / 32]
}

/// An operation after contraction: each operand is a value, and whether it is negated.
struct Formula {
    op: Op,
    terms: SmallVec<[(Value, bool); 3]>,
}

impl Selector<'_> {
    pub(crate) fn float(&mut self, value: Value) {
        match self.ir[value].op {
            Op::FNeg | Op::FAbs | Op::FCopySign => self.sign_operation(value),
            Op::FpTrunc | Op::FpExt => self.resize_float(value),
            op if op >= Op::FpToSi => self.convert(value),
            Op::FLdexp => self.ldexp(value),
            _ => {
                let formula = self.formula(value);
                if self.ty(value).is_vector() {
                    self.packed_float(value, &formula);
                } else if !self.clamps(value) && !self.mixed(value, &formula) && !self.three_way(value, &formula) {
                    let sources = self.lane_sources(&formula, 0);
                    self.scalar_float(value, formula.op, sources);
                }
            }
        }
    }

    fn formula(&self, value: Value) -> Formula {
        let op = self.ir[value].op;
        let mut terms = SmallVec::<[_; 3]>::new();
        for arg in self.ir.args(value) {
            terms.push((arg, false));
        }
        if op == Op::FCanonicalize {
            return Formula { op, terms: smallvec![terms[0]; 2] };
        }
        if matches!(op, Op::FAdd | Op::FSub) {
            let (a, b) = (terms[0], (terms[1].0, op == Op::FSub));
            for ((product, negated), addend) in [(a, b), (b, a)] {
                let (product, negated) =
                    self.absorb(Op::FNeg, product).map_or((product, negated), |[inner]| (inner, !negated));
                if let Some([x, y]) = self.absorb(Op::FMul, product)
                    && let Some(fused) = self.contraction(value, product)
                {
                    return Formula { op: fused, terms: smallvec![(x, negated), (y, false), addend] };
                }
            }
        }
        Formula { op, terms }
    }

    /// The multiply-add that a sum and a product may become. `v_mad_f32` rounds and flushes twice, so it needs no flag.
    fn contraction(&self, sum: Value, product: Value) -> Option<Op> {
        let is_single = self.ty(sum) == Type::F32;
        let may_fuse = (self.ir[sum].flags & self.ir[product].flags).has(Flags::CONTRACT);
        let fast = !is_single || self.target.has(Feature::FastFmaF32) || self.target.supports(V_FMAC_F32);
        let mad = is_single && self.target.supports(V_MAD_F32) && self.ir.attributes.denormals_f32.flushed();
        if may_fuse && fast { Some(Op::FMa) } else { mad.then_some(Op::FMad) }
    }

    fn lane_sources(&mut self, formula: &Formula, lane: u32) -> SmallVec<[Source; 3]> {
        let mut sources = SmallVec::new();
        for &(term, negated) in &formula.terms {
            let source = self.float_source(term, lane);
            sources.push(if negated { source.negated(self.ty(term).element_bits()) } else { source });
        }
        sources
    }

    /// The vector instruction for one element, with `sources` changed to suit it.
    fn element_op(&self, value: Value, op: Op, sources: &mut SmallVec<[Source; 3]>) -> Hw {
        let ty = self.ty(value).element();
        let op = match op {
            Op::FCanonicalize if self.target.has(Feature::MinMaxFlushDenormals) => Op::FMaxNum,
            Op::FCanonicalize => {
                sources[0] = Operand::Const([0x3c00, ONE_F32.into(), 0x3ff0 << 48][ty.bits() as usize / 32]).into();
                Op::FMul
            }
            Op::FSub if ty == Type::F64 => {
                sources[1] = sources[1].negated(64);
                Op::FAdd
            }
            op => op,
        };
        let Some((ops, _)) = plain_ops(op).filter(|_| ty != Type::BF16) else { self.not_legal(value) };
        match by_width(ty, ops) {
            V_FMA_F16 => self.first_supported(&[V_FMA_F16, V_FMA_LEGACY_F16]),
            V_MAD_F16 => self.first_supported(&[V_MAD_F16, V_MAD_LEGACY_F16]),
            op @ (V_MINIMUM_F32 | V_MAXIMUM_F32) if !self.target.supports(op) => {
                sources.push(sources[1]);
                if op == V_MINIMUM_F32 { V_MINIMUM3_F32 } else { V_MAXIMUM3_F32 }
            }
            op => op,
        }
    }

    fn scalar_float(&mut self, value: Value, op: Op, mut sources: SmallVec<[Source; 3]>) {
        let scalar = plain_ops(op).and_then(|ops| ops.1).filter(|_| self.ty(value) == Type::F32);
        let vector = match self.element_op(value, op, &mut sources) {
            V_MUL_F64 if self.multiplies_by_exponent(&mut sources) => V_LDEXP_F64,
            vector => vector,
        };
        self.define_in_either(value, scalar, vector, &sources);
    }

    /// Replaces a factor that would take two SGPRs by its exponent, if it is a power of two and that is an inline constant.
    fn multiplies_by_exponent(&self, sources: &mut [Source]) -> bool {
        let Operand::Const(bits) = sources[1].field.word else { return false };
        let exponent = (bits >> 52) as i32 - 1023;
        let pays = sources[1].is_plain()
            && bits.trailing_zeros() >= 52
            && (-16..=64).contains(&exponent)
            && self.check(&Alu::new(V_MUL_F64, &[ZERO, Operand::Const(bits)])).is_err();
        if pays {
            sources[1] = imm(exponent as u32).into();
        }
        pays
    }

    /// Uses the scalar instruction if the target has it and the sources are plain scalars.
    pub(crate) fn define_in_either(&mut self, value: Value, scalar: Option<Hw>, vector: Hw, sources: &[Source]) {
        let fits = |source: &Source| source.is_plain() && !self.is_vector(source.field.word);
        match scalar.filter(|&op| self.target.supports(op) && sources.iter().all(fits)) {
            Some(op) => {
                let words: SmallVec<[Operand; 3]> = sources.iter().map(|source| source.field.word).collect();
                let result = self.op(op, &words);
                self.define(value, result);
            }
            None => self.define_by(value, vector, sources),
        }
    }

    /// A minimum of a maximum, with ordered constants. A NaN gives the lower one, in both forms.
    fn clamps(&mut self, value: Value) -> bool {
        let Some([inner, high]) = self.made_by(Op::FMinNum, value).filter(|_| self.ty(value) == Type::F32) else {
            return false;
        };
        let Some([x, low]) = self.absorb(Op::FMaxNum, inner) else { return false };
        let number = |arg| self.ir.as_constant(arg).map(|bits| f32::from_bits(bits as u32));
        let ordered = number(low).zip(number(high)).is_some_and(|(low, high)| low < high);
        if ordered && !self.saturate(value, [x, low, high]) {
            let sources = [x, low, high].map(|arg| self.float_source(arg, 0));
            self.define_by(value, V_MED3_F32, &sources);
        }
        ordered
    }

    /// Limits `x` to between 0 and 1 by the clamp bit of the instruction that made it, if nothing else sees that.
    pub(crate) fn saturate(&mut self, value: Value, [x, low, high]: [Value; 3]) -> bool {
        use Intrinsic::*;
        let is_unit_range = [low, high].map(|arg| self.ir.as_constant(arg)) == [Some(0), Some(ONE_F32.into())];
        let computed = matches!(self.ir[x].op, Op::FAdd | Op::FSub | Op::FMul | Op::FMa | Op::FMad | Op::FLdexp)
            || matches!(self.ir.intrinsic(x), Some(Rcp | Rsq | Sqrt | Exp2 | Log2 | Sin | Cos | Fract));
        let private = self.usage.is_single(x) && self.ir[x].block == self.block && self.ty(x) == Type::F32;
        if !(is_unit_range && computed && private && self.kernel.float_mode.dx10_clamp) {
            return false;
        }
        let word = self.word(x);
        let Some(index) = self.facts(word).map(|facts| facts.position as usize) else { return false };
        let insts = &self.out.blocks[self.block].insts;
        let takes_clamp =
            |inst: &&Inst| inst.form == Form::Vop3 && inst.op().is_some_and(|op| self.target.caps(op).has(Caps::CLAMP));
        let found = insts.get(index).filter(takes_clamp).is_some_and(|inst| self.out.defs(inst) == [word]);
        if found {
            self.out.blocks[self.block].insts[index].mods.clamp = true;
            self.define(value, word);
        }
        found
    }

    fn three_way(&mut self, value: Value, formula: &Formula) -> bool {
        let op = match (formula.op, self.ty(value)) {
            (Op::FMinNum, Type::F32) => V_MIN3_F32,
            (Op::FMaxNum, Type::F32) => V_MAX3_F32,
            (Op::FMinNum, Type::F16) => V_MIN3_F16,
            (Op::FMaxNum, Type::F16) => V_MAX3_F16,
            _ => return false,
        };
        let [a, b] = self.ir.operands(value);
        let inner =
            [(a, b), (b, a)].into_iter().find_map(|(inner, other)| Some((self.absorb(formula.op, inner)?, other)));
        let Some(([x, y], other)) = inner.filter(|_| self.target.supports(op)) else { return false };
        let sources = [x, y, other].map(|arg| self.float_source(arg, 0));
        self.define_by(value, op, &sources);
        true
    }

    fn packed_float(&mut self, value: Value, formula: &Formula) {
        let ty = self.ty(value);
        let mut lanes = [0, 1].map(|lane| self.lane_sources(formula, lane));
        let op = match (formula.op, ty) {
            (Op::FAdd | Op::FSub, Type::V2F32) => V_PK_ADD_F32,
            (Op::FMul, Type::V2F32) => V_PK_MUL_F32,
            (Op::FMa, Type::V2F32) => V_PK_FMA_F32,
            (Op::FAdd | Op::FSub, Type::V2F16) => V_PK_ADD_F16,
            (Op::FMul, Type::V2F16) => V_PK_MUL_F16,
            (Op::FMa, Type::V2F16) => V_PK_FMA_F16,
            (Op::FMinNum, Type::V2F16) => V_PK_MIN_F16,
            (Op::FMaxNum | Op::FCanonicalize, Type::V2F16) => V_PK_MAX_F16,
            (Op::FMinimum, Type::V2F16) => V_PK_MINIMUM_F16,
            (Op::FMaximum, Type::V2F16) => V_PK_MAXIMUM_F16,
            _ => self.not_legal(value),
        };
        let mut pairs: SmallVec<[[Source; 2]; 3]> =
            lanes[0].iter().zip(&lanes[1]).map(|(&low, &high)| [low, high]).collect();
        if ty == Type::V2F32 && !pairs.iter().all(|pair| self.is_cheap_pair(pair)) {
            let words = [0, 1].map(|lane| {
                let op = self.element_op(value, formula.op, &mut lanes[lane]);
                self.apply(op, &lanes[lane])
            });
            return self.define_words(value, &words);
        }
        for source in pairs.iter_mut().flatten().filter(|source| source.abs) {
            source.field.word = self.binary(Binary::And, source.field.word, imm(0x7fff_7fff));
        }
        if formula.op == Op::FSub {
            pairs[1] = pairs[1].map(|source| source.negated(ty.element_bits()));
        }
        let result = self.packed(op, &pairs);
        self.define(value, result);
    }

    /// Whether two words can be a register pair without a move, which would cost what packing saves.
    fn is_cheap_pair(&self, pair: &[Source; 2]) -> bool {
        let [low, high] = pair.map(|source| source.field.word);
        let placed = self.enclosing_pair(low, high).is_some() || !self.any_vector(&[low, high]);
        pair.iter().all(|source| !source.abs) && (placed || self.can_pair([low, high]))
    }

    /// An f32 source, or the f16 that it extends.
    fn mixed_source(&mut self, (mut term, mut neg): (Value, bool)) -> (Source, bool) {
        let plain = self.float_source(term, 0);
        let plain = if neg { plain.negated(32) } else { plain };
        if let Some([inner]) = self.made_by(Op::FNeg, term) {
            (term, neg) = (inner, !neg);
        }
        match self.made_by(Op::FpExt, term).filter(|&[half]| self.ty(half) == Type::F16 && self.usage.count(term) <= 2)
        {
            Some([half]) => {
                let source = self.float_source(half, 0);
                (Source { neg: source.neg ^ neg, ..source }, true)
            }
            None => (plain, false),
        }
    }

    /// An f32 sum, product or multiply-add as a `v_fma_mix*`, and whether any source is an f16.
    fn mix(&mut self, op: Hw, formula: &Formula) -> Option<(Alu, bool)> {
        let terms = &formula.terms;
        let one = (Source::from(imm(ONE_F32)), false);
        let sources = match formula.op {
            _ if !self.target.supports(op) => return None,
            Op::FMa => [0, 1, 2].map(|index| self.mixed_source(terms[index])),
            Op::FMul => {
                [self.mixed_source(terms[0]), self.mixed_source(terms[1]), (Source::from(ZERO).negated(32), false)]
            }
            Op::FAdd | Op::FSub => {
                [self.mixed_source(terms[0]), one, self.mixed_source((terms[1].0, formula.op == Op::FSub))]
            }
            _ => return None,
        };
        let mut alu = Alu { mods: Mods::default(), ..Alu::new(op, &sources.map(|(source, _)| source.field.word)) };
        for (index, (source, is_half)) in sources.into_iter().enumerate() {
            alu.mods.neg |= u8::from(source.neg) << index;
            alu.mods.abs |= u8::from(source.abs) << index;
            alu.mods.op_sel |= u8::from(source.field.byte == 2) << index;
            alu.mods.op_sel_hi |= u8::from(is_half) << index;
            // What an inline float constant means to these instructions differs between sources; a register is certain.
            if matches!(source.field.word, Operand::Const(1..)) {
                alu.sources[index] = self.in_scalar(source.field.word, 1);
            }
        }
        let any_half = alu.mods.op_sel_hi != 0;
        Some((alu, any_half))
    }

    fn mixed(&mut self, value: Value, formula: &Formula) -> bool {
        let extends = |&(term, _): &(Value, bool)| matches!(self.ir[term].op, Op::FpExt | Op::FNeg);
        if self.ty(value) != Type::F32 || !formula.terms.iter().any(extends) {
            return false;
        }
        let Some((alu, true)) = self.mix(V_FMA_MIX_F32, formula) else { return false };
        let [result, _] = self.emit(alu);
        self.define(value, result);
        true
    }

    /// Rounds an f32 result to f16 in the instruction that computes it.
    fn mixed_truncation(&mut self, value: Value, source: Value) -> Option<()> {
        let op = Some(self.ir[source].op).filter(|op| matches!(op, Op::FMa | Op::FMul | Op::FAdd | Op::FSub))?;
        self.absorb::<2>(op, source)?;
        let placement = self.placement(value);
        let op = if placement.is_some_and(|placement| placement.high) { V_FMA_MIXHI_F16 } else { V_FMA_MIXLO_F16 };
        let (mut alu, _) = self.mix(op, &self.formula(source))?;
        alu.sources.push(placement.and_then(|placement| placement.keep).unwrap_or(Operand::Undef(1)));
        let [result, _] = self.emit(alu);
        self.define_placed(value, result, placement);
        Some(())
    }

    /// Rounds both halves of a word at once, when the second is due. The first one's instruction is left dead.
    fn paired_truncation(&mut self, value: Value, own: Source) -> Option<()> {
        self.target.supports(V_CVT_PK_F16_F32).then_some(())?;
        let half = self.usage.half(value).or_else(|| self.partner_in_rounding(value))?;
        let is_alike = |&[other]: &[Value; 1]| (self.ty(other), self.ty(half.partner)) == (Type::F32, Type::F16);
        let [other] = self.made_by(Op::FpTrunc, half.partner).filter(is_alike)?;
        self.home(half.partner)?;
        let other = self.float_source(other, 0);
        let word = self.apply(V_CVT_PK_F16_F32, &if half.high { [other, own] } else { [own, other] });
        self.define_at(value, &[word], if half.high { 2 } else { 0 });
        self.define_at(half.partner, &[word], if half.high { 0 } else { 2 });
        Some(())
    }

    /// Any two halves that are only extended again can share a word, as an extension reads either half.
    fn partner_in_rounding(&mut self, value: Value) -> Option<Half> {
        let is_open = |half: Value| {
            let user = self.usage.sole_user(half).filter(|&user| self.ir[user].op == Op::FpExt);
            self.ir[half].block == self.block && user.is_some_and(|user| self.home(user).is_none())
        };
        let partner = is_open(value).then(|| self.lone_truncation.filter(|&other| is_open(other)))?;
        self.lone_truncation = partner.is_none().then_some(value);
        partner.filter(|_| !self.usage.escapes(value)).map(|partner| Half { partner, high: true })
    }

    fn resize_float(&mut self, value: Value) {
        let arg = self.ir.arg(value, 0);
        let source = self.float_source(arg, 0);
        let (scalar, vector) = match (self.ty(arg), self.ty(value)) {
            (Type::F32, Type::F16) if self.mixed_truncation(value, arg).is_some() => return,
            (Type::F32, Type::F16) if self.paired_truncation(value, source).is_some() => return,
            (Type::F32, Type::F16) => (Some(S_CVT_F16_F32), V_CVT_F16_F32),
            (Type::F16, Type::F32) => (Some(S_CVT_F32_F16), V_CVT_F32_F16),
            (Type::F32, Type::F64) => (None, V_CVT_F64_F32),
            (Type::F64, Type::F32) => (None, V_CVT_F32_F64),
            (Type::F32, Type::BF16) | (Type::V2F32, Type::V2BF16 | Type::V2F16) => {
                let high = if self.ty(arg).is_vector() { self.float_source(arg, 1) } else { ZERO.into() };
                let op = if self.ty(value) == Type::V2F16 { V_CVT_PK_F16_F32 } else { V_CVT_PK_BF16_F32 };
                let result = self.apply(op, &[source, high]);
                return self.define(value, result);
            }
            _ => self.not_legal(value),
        };
        self.define_in_either(value, scalar, vector, &[source]);
    }

    fn convert(&mut self, value: Value) {
        let (arg, op) = (self.ir.arg(value, 0), self.ir[value].op);
        let signed = matches!(op, Op::FpToSi | Op::FpToSiSat | Op::SiToFp);
        let (scalar, vector) = match (self.ty(arg), self.ty(value)) {
            (Type::F32, Type::I32) => (Some([S_CVT_U32_F32, S_CVT_I32_F32]), [V_CVT_U32_F32, V_CVT_I32_F32]),
            (Type::F64, Type::I32) => (None, [V_CVT_U32_F64, V_CVT_I32_F64]),
            (Type::F16, Type::I16) => (None, [V_CVT_U16_F16, V_CVT_I16_F16]),
            (Type::I32, Type::F32) => (Some([S_CVT_F32_U32, S_CVT_F32_I32]), [V_CVT_F32_U32, V_CVT_F32_I32]),
            (Type::I32, Type::F64) => (None, [V_CVT_F64_U32, V_CVT_F64_I32]),
            (Type::I16, Type::F16) => (None, [V_CVT_F16_U16, V_CVT_F16_I16]),
            _ => self.not_legal(value),
        };
        if self.ty(value) == Type::F32
            && let Some(narrow) = self.as_narrow(arg).filter(|narrow| narrow.bytes == 1 && !narrow.signed)
        {
            let ops = [V_CVT_F32_UBYTE0, V_CVT_F32_UBYTE1, V_CVT_F32_UBYTE2, V_CVT_F32_UBYTE3];
            return self.define_by(value, ops[usize::from(narrow.field.byte)], &[narrow.field.word.into()]);
        }
        let source = if self.ty(arg).is_float() { self.float_source(arg, 0) } else { self.int_source(arg, 0) };
        self.define_in_either(
            value,
            scalar.map(|ops| ops[usize::from(signed)]),
            vector[usize::from(signed)],
            &[source],
        );
        let stays_in_lanes = |user: Value| match self.ir[user].op {
            Op::Select => self.ir[self.ir.arg(user, 0)].op == Op::FCmp && !self.target.supports(S_CMP_EQ_F32),
            op => op == Op::Store,
        };
        // Uniform integers mostly feed scalar work, as after the reciprocal of a division.
        if self.ty(value) == Type::I32
            && !self.uniformity.is_divergent(value)
            && !self.usage.sole_user(value).is_some_and(stays_in_lanes)
        {
            let word = self.word(value);
            let scalar = self.in_scalar(word, 1);
            self.define(value, scalar);
        }
    }

    fn ldexp(&mut self, value: Value) {
        let [x, exponent] = self.ir.operands(value);
        let mut power = self.extended(exponent, true);
        if self.ty(value) == Type::F16 && self.known.of(self.ir, exponent).signed_bits() > 16 {
            power = self.op(V_MED3_I32, &[power, imm(-64i32 as u32), imm(64)]);
        }
        let sources = smallvec![self.float_source(x, 0), power.into()];
        self.scalar_float(value, Op::FLdexp, sources);
    }

    fn sign_operation(&mut self, value: Value) {
        let (op, ty, mut arg) = (self.ir[value].op, self.ty(value), self.ir.arg(value, 0));
        let signs = if ty.element_bits() == 16 { [0x8000, 0x8000_8000][usize::from(ty.is_vector())] } else { 1 << 31 };
        let (kind, mask) = match (op, self.made_by(Op::FAbs, arg)) {
            (Op::FNeg, Some([inner])) => {
                arg = inner;
                (Binary::Or, signs)
            }
            (Op::FNeg, None) => (Binary::Xor, signs),
            _ => (Binary::And, !signs),
        };
        let mut words = self.words_of(arg);
        for index in (0..words.len()).filter(|index| ty.element_bits() < 64 || index % 2 == 1) {
            words[index] = if op == Op::FCopySign {
                let sign = self.word_at(self.ir.arg(value, 1), index as u32);
                self.blend(mask, words[index], sign)
            } else {
                self.binary(kind, words[index], imm(mask))
            };
        }
        self.define_words(value, &words);
    }
}
