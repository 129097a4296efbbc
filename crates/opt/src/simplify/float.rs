//! Rules for floats. As in LLVM, an identity may skip the flushing of a denormal and the quieting of a NaN.

use smallvec::SmallVec;
use wavec_ir::{Block, Flags, FloatPredicate, Intrinsic, Op, Terminator, Type, Value};

use super::constant::{decode, encode};
use super::{Simplifier, Stage};

/// Adding a denormal float to a number of this size changes nothing.
const SWAMPS_DENORMALS: f64 = 1e-28;
/// A product with a rounded reciprocal is within 1.5 ulps. This is in the quarter ulps of an instruction's `imm`.
const RECIPROCAL_ERROR: u32 = 8;
/// Likewise for the hardware's square root.
const ROOT_ERROR: u32 = 4;
/// How many branches back a test of a float's range is looked for.
const MAX_TESTS: usize = 3;

impl Simplifier<'_> {
    pub(super) fn fold_float(&mut self, value: Value) -> Option<Value> {
        let inst = self.function[value];
        let a = self.arg(value, 0);
        let inner = self.function[a].op;
        if inst.ty.lanes() == 2
            && let Some(scalar) = self.drop_idle_lane(value)
        {
            return Some(scalar);
        }
        match inst.op {
            Op::FNeg => self.source(a, Op::FNeg),
            Op::FAbs if matches!(inner, Op::FNeg | Op::FAbs) => {
                Some(self.make(Op::FAbs, inst.ty, &[self.arg(a, 0)], 0, Flags::NONE))
            }
            Op::FCanonicalize => matches!(inner, Op::FCanonicalize).then_some(a),
            Op::FpTrunc => self.source(a, Op::FpExt).filter(|&narrow| self.ty(narrow) == inst.ty),
            Op::FCmp => self.fold_float_compare(value),
            Op::FSqrt if inst.ty == Type::F32 && inst.imm >= ROOT_ERROR && self.is_tested_normal(a) => {
                Some(self.make(Op::Intrinsic, Type::F32, &[a], Intrinsic::Sqrt as u32, Flags::NONE))
            }
            Op::FSub
                if self.stage != Stage::Legal && self.splat(a).is_some_and(|a| is_additive_identity(a, inst.flags)) =>
            {
                Some(self.make(Op::FNeg, inst.ty, &[self.arg(value, 1)], 0, Flags::NONE))
            }
            Op::FAdd => {
                let added = self.splat(self.arg(value, 1))?;
                if added.abs() >= SWAMPS_DENORMALS
                    && let Some(flushed) = self.flushed_powers(a)
                {
                    self.function.set_arg(value, 0, flushed);
                }
                is_additive_identity(added, inst.flags).then_some(a)
            }
            Op::FSub => is_additive_identity(-self.splat(self.arg(value, 1))?, inst.flags).then_some(a),
            Op::FMul => match self.splat(self.arg(value, 1))? {
                1.0 => Some(a),
                -1.0 if self.stage != Stage::Legal => Some(self.make(Op::FNeg, inst.ty, &[a], 0, Flags::NONE)),
                0.0 if inst.flags.has(Flags::NNAN | Flags::NSZ) => Some(self.arg(value, 1)),
                _ => None,
            },
            Op::FDiv if self.stage != Stage::Legal => {
                let divisor = self.splat(self.arg(value, 1))?;
                let is_power_of_two = divisor.to_bits().trailing_zeros() >= 52;
                let is_loose = inst.flags.has(Flags::ARCP) || inst.imm >= RECIPROCAL_ERROR;
                let inverse = encode(inst.ty.element(), 1.0 / divisor).filter(|_| is_power_of_two || is_loose)?;
                let inverse = self.function.splat(inst.ty, inverse);
                Some(self.binary(Op::FMul, a, inverse, inst.flags))
            }
            Op::FMa | Op::FMulAdd if self.stage != Stage::Legal => {
                let [_, b, c] = self.function.operands(value);
                if self.splat(b) == Some(1.0) {
                    return Some(self.binary(Op::FAdd, a, c, inst.flags));
                }
                is_additive_identity(self.splat(c)?, inst.flags).then(|| self.binary(Op::FMul, a, b, inst.flags))
            }
            _ => None,
        }
    }

    /// Whether the current block runs only where `x < limit` has failed, for a limit above the denormals.
    fn is_tested_normal(&self, x: Value) -> bool {
        let only_pred =
            |block: Block| <[Block; 1]>::try_from(self.shape.cfg.preds(block)).ok().map(|[pred]| (pred, block));
        let edges = std::iter::successors(only_pred(self.block), |edge| only_pred(edge.0));
        edges.take(MAX_TESTS).any(|(from, to)| {
            let Terminator::Branch { condition, if_true, .. } = self.function.blocks[from].terminator else {
                return false;
            };
            let test = self.function.resolve(condition);
            let wanted = if if_true == to { FloatPredicate::UGE } else { FloatPredicate::OLT };
            self.source(test, Op::FCmp) == Some(x)
                && self.function.float_predicate(test) == wanted
                && self.splat(self.arg(test, 1)).is_some_and(|limit| limit >= f32::MIN_POSITIVE.into())
        })
    }

    /// For powers of two that have no other use, the hardware's, which are zero where they would be denormal.
    fn flushed_powers(&mut self, value: Value) -> Option<Value> {
        let is_merge = self.function[value].op == Op::Merge;
        let mut powers: SmallVec<[Value; 4]> =
            if is_merge { self.function.args(value).collect() } else { [value][..].into() };
        let is_power =
            |&it: &Value| self.function[it].op == Op::FExp2 && self.ty(it) == Type::F32 && self.has_one_use(it);
        if self.ty(value).element() != Type::F32 || !powers.iter().all(is_power) || !self.has_one_use(value) {
            return None;
        }
        for power in &mut powers {
            *power = self.make(Op::Intrinsic, Type::F32, &[self.arg(*power, 0)], Intrinsic::Exp2 as u32, Flags::NONE);
        }
        Some(if is_merge { self.make(Op::Merge, self.ty(value), &powers, 0, Flags::NONE) } else { powers[0] })
    }

    /// Math libraries spell out `v_fract`. The two differ for infinities, so `select` must leave those out.
    pub(super) fn fold_fraction(&mut self, select: Value) -> Option<Value> {
        let [is_infinite, special, usual] = self.function.operands(select);
        let x = self.source(self.source(is_infinite, Op::FCmp)?, Op::FAbs)?;
        let tests = |condition: Value, predicate, bits: u64| {
            self.function.float_predicate(condition) == predicate && self.constant_arg(condition, 1) == Some(bits)
        };
        let infinity =
            if self.ty(select) == Type::F32 { f32::INFINITY.to_bits().into() } else { f64::INFINITY.to_bits() };
        let scaled = self.source(usual, Op::FMul).filter(|_| self.has_one_use(usual));
        let fraction = scaled.unwrap_or(usual);
        self.source(fraction, Op::Select)?;
        let [is_nan, nan, limited] = self.function.operands(fraction);
        let difference = self.source(limited, Op::FMinNum)?;
        let below_one = encode(self.ty(select), 1.0)? - 1;
        let matches = tests(is_infinite, FloatPredicate::OEQ, infinity)
            && [self.source(is_nan, Op::FCmp)?, nan, self.source(difference, Op::FSub)?] == [x; 3]
            && tests(is_nan, FloatPredicate::UNO, 0)
            && self.source(self.arg(difference, 1), Op::FFloor) == Some(x)
            && self.constant_arg(limited, 1) == Some(below_one);
        // gfx6, which has no `v_floor_f64`, does not keep a fraction below one.
        (matches && self.context.target.supports(wavec_isa::Op::V_FLOOR_F64)).then(|| {
            let (ty, flags) = (self.ty(select), self.function[select].flags);
            let mut simpler = self.make(Op::Intrinsic, ty, &[x], Intrinsic::Fract as u32, Flags::NONE);
            if scaled.is_some() {
                simpler = self.binary(Op::FMul, simpler, self.arg(usual, 1), self.function[usual].flags);
            }
            self.make(Op::Select, ty, &[is_infinite, special, simpler], 0, flags)
        })
    }

    /// The exponent of an extended float needs no doubles, which are up to 32 times as slow.
    pub(super) fn fold_exponent(&mut self, result: Value) -> Option<Value> {
        let single = self.source(self.source(self.arg(result, 0), Op::FFrexp)?, Op::FpExt)?;
        (self.ty(single) == Type::F32 && self.ty(result) == Type::I32)
            .then(|| self.make(Op::Intrinsic, Type::I32, &[single], Intrinsic::FrexpExp as u32, Flags::NONE))
    }

    /// Vectorizers end a reduction with operations whose upper lane is undefined. Taking that as a NaN settles the lane.
    fn drop_idle_lane(&mut self, value: Value) -> Option<Value> {
        let (function, element) = (&*self.function, self.ty(value).element());
        let nan = wavec_ir::low_mask(element.bits() - 1);
        let is_idle = |lane: Value| function[lane].op == Op::Undef || function.as_constant(lane) == Some(nan);
        let has_idle_lane = |arg: Value| {
            function[arg].op == Op::Merge
                && function[function.arg(arg, 0)].ty == element
                && function.arg_count(arg) == 2
                && is_idle(function.arg(arg, 1))
        };
        let is_arithmetic = matches!(function[value].op, Op::FAdd | Op::FSub | Op::FMul | Op::FMa | Op::FMulAdd);
        (is_arithmetic && self.stage != Stage::Legal && function.args(value).any(has_idle_lane)).then(|| {
            let lanes = [self.make_lane(value, 0), self.function.constant(element, nan)];
            self.make(Op::Merge, self.ty(value), &lanes, 0, Flags::NONE)
        })
    }

    fn fold_float_compare(&mut self, value: Value) -> Option<Value> {
        let ([a, b], predicate) = (self.function.operands(value), self.function.float_predicate(value));
        if matches!(predicate, FloatPredicate::FALSE | FloatPredicate::TRUE) {
            return Some(self.function.splat(self.ty(value), (predicate == FloatPredicate::TRUE).into()));
        }
        if self.function[a].op == Op::Const {
            self.function.set_args(value, &[b, a]);
            self.function[value].imm = predicate.swapped().0.into();
        }
        None
    }

    /// The number in every lane of a constant.
    fn splat(&self, value: Value) -> Option<f64> {
        let ty = self.ty(value);
        let lane = |lane| self.function.constant_bits(value, lane * ty.element_bits(), ty.element_bits());
        if self.function[value].op != Op::Const || (1..ty.lanes()).any(|index| lane(index) != lane(0)) {
            return None;
        }
        decode(ty.element(), lane(0))
    }
}

fn is_additive_identity(number: f64, flags: Flags) -> bool {
    number == 0.0 && (number.is_sign_negative() || flags.has(Flags::NSZ))
}
