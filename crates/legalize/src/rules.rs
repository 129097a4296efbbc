//! The rules: for each operation an ordered list, of which the first that matches decides.
//!
//! A rule names the classes of the result, optionally those of one operand (`from`), what the processor or the float
//! mode must offer (`needs`) and a further test (`when`). The commonest legal case comes first in each list.

use wavec_ir::{Function, Op, Value};

use crate::capabilities::Capabilities as Has;
use crate::class::*;
use crate::expand::{bytes, convert, divide, float, integer, intrinsic, math, memory, pointer, vector, wide};
use crate::legalizer::Legalizer;
use crate::pieces;

pub type Expansion = fn(&mut Legalizer, Value) -> Value;
type Test = fn(&Function, Has, Value) -> bool;

#[derive(Clone, Copy)]
pub enum Action {
    Legal,
    /// Computes on the next whole number of dwords, with operands extended by this operation.
    Widen(Op),
    /// Computes in single precision.
    Promote,
    /// Computes this many lanes at a time.
    Split(u32),
    Expand(Expansion),
}

#[derive(Clone, Copy)]
pub struct Rule {
    result: Classes,
    operand: Classes,
    needs: Has,
    test: Option<Test>,
    action: Action,
}

const fn rule(result: Classes, action: Action) -> Rule {
    Rule { result, operand: ANY, needs: Has::NONE, test: None, action }
}

const fn legal(result: Classes) -> Rule {
    rule(result, Action::Legal)
}

const fn widen(result: Classes, extend: Op) -> Rule {
    rule(result, Action::Widen(extend))
}

const fn promote(result: Classes) -> Rule {
    rule(result, Action::Promote)
}

const fn pairs(result: Classes) -> Rule {
    rule(result, Action::Split(2))
}

const fn expand(result: Classes, expansion: Expansion) -> Rule {
    rule(result, Action::Expand(expansion))
}

impl Rule {
    /// Of the amount for shifts and `FLdexp`, and otherwise of the first operand.
    const fn from(self, operand: Classes) -> Rule {
        Rule { operand, ..self }
    }

    const fn needs(self, needs: Has) -> Rule {
        Rule { needs, ..self }
    }

    const fn when(self, test: Test) -> Rule {
        Rule { test: Some(test), ..self }
    }
}

const LANES: Rule = rule(VECTOR, Action::Split(1));
const NATIVE_I16: Rule = legal(I16).needs(Has::INSTS_16);
const PACKED_I16: Rule = legal(V2I16).needs(Has::PACKED_16);
const PAIRS_I16: Rule = pairs(VNI16).needs(Has::PACKED_16);
const NATIVE_F16: Rule = legal(F16).needs(Has::INSTS_16);
const PACKED_F16: Rule = legal(V2F16).needs(Has::PACKED_16);
const PAIRS_F16: Rule = pairs(VNF16).needs(Has::PACKED_16);
const PACKED_F32: Rule = legal(V2F32).needs(Has::PACKED_F32);
const PAIRS_F32: Rule = pairs(VNF32).needs(Has::PACKED_F32);

macro_rules! table {
    ($($($op:ident)|+ => [$($rule:expr),* $(,)?],)*) => {
        const fn rules_of(op: Op) -> &'static [Rule] {
            match op {
                $($(Op::$op)|+ => const { &[$($rule),*] },)*
            }
        }
    };
}

table! {
    Const | Undef | Param | GlobalAddress | FunctionAddress | SlotAddress | Forward | Removed => [legal(ANY)],
    Result | Fence | Assembly | Matrix => [legal(ANY)],
    Call => [legal(ANY).when(pieces::has_plain_operands), expand(ANY, pieces::call)],
    DynamicAlloca => [legal(ANY).from(I32), expand(ANY, pointer::dynamic_alloca)],
    Phi => [legal(REGISTER)],
    Freeze => [legal(REGISTER), expand(ANY, pieces::in_registers)],
    Select => [legal(REGISTER).from(I1), expand(ANY, pieces::in_registers).from(I1), LANES],

    Add | Sub => [
        legal(I32 | I64), NATIVE_I16, PACKED_I16, PAIRS_I16, expand(VECTOR, bytes::sum).when(bytes::is_bytes), LANES,
        expand(I1, integer::boolean), widen(NARROW, Op::AnyExt), expand(WIDE, wide::arithmetic),
    ],
    Mul => [
        legal(I32 | I64), NATIVE_I16, PACKED_I16, PAIRS_I16,
        expand(VECTOR, bytes::product).needs(Has::PACKED_16).when(bytes::is_bytes), LANES,
        expand(I1, integer::boolean), widen(NARROW, Op::AnyExt), expand(WIDE, wide::arithmetic),
    ],
    And | Or | Xor => [
        legal(I32 | I64 | I1 | PACKED_BITS), NATIVE_I16,
        widen(NARROW, Op::AnyExt), expand(WIDE | VECTOR, wide::bitwise),
    ],
    Shl | LShr => [
        legal(I32 | I64).from(I32), NATIVE_I16.from(I16), PACKED_I16.from(V2I16), PAIRS_I16,
        expand(VECTOR, bytes::shift).when(bytes::is_even_shift), LANES, expand(INTEGER, integer::shift),
    ],
    AShr => [
        legal(I32 | I64).from(I32), NATIVE_I16.from(I16), PACKED_I16.from(V2I16), PAIRS_I16, LANES,
        expand(INTEGER, integer::shift),
    ],
    FShr => [legal(I32).when(integer::has_matching_amount), LANES, expand(INTEGER, integer::funnel_shift)],
    FShl => [LANES, expand(INTEGER, integer::funnel_shift)],
    UMulH | SMulH => [legal(I32), LANES, expand(INTEGER, integer::multiply_high)],
    UDiv | URem => [expand(I32 | I64, divide::unsigned), LANES, widen(NARROW, Op::ZExt)],
    SDiv | SRem => [expand(I32 | I64, divide::signed), LANES, widen(NARROW, Op::SExt)],
    SMin | SMax => [
        legal(I32), NATIVE_I16, PACKED_I16, PAIRS_I16, LANES,
        widen(NARROW, Op::SExt), expand(INTEGER, integer::min_max),
    ],
    UMin | UMax => [
        legal(I32), NATIVE_I16, PACKED_I16, PAIRS_I16, LANES,
        widen(NARROW, Op::ZExt), expand(INTEGER, integer::min_max),
    ],
    Abs => [
        legal(I32), expand(I16, integer::abs).needs(Has::INSTS_16), expand(V2I16, integer::abs).needs(Has::PACKED_16),
        PAIRS_I16, LANES, widen(NARROW, Op::SExt), expand(INTEGER, integer::abs),
    ],
    UAddSat | USubSat => [
        legal(I16 | I32).needs(Has::UNSIGNED_CLAMP), PACKED_I16, PAIRS_I16, LANES,
        expand(INTEGER, integer::saturate_unsigned),
    ],
    SAddSat | SSubSat => [
        legal(I16 | I32).needs(Has::SIGNED_CLAMP), PACKED_I16, PAIRS_I16, LANES,
        expand(INTEGER, integer::saturate_signed),
    ],
    UShlSat | SShlSat => [LANES, expand(INTEGER, integer::saturate_shift)],
    UAddO | USubO | UAddE | USubE => [legal(I32), LANES, expand(INTEGER, integer::carry)],
    SAddO | SSubO => [LANES, expand(INTEGER, integer::signed_overflow)],
    UMulO | SMulO => [LANES, expand(INTEGER, integer::multiply_overflow)],
    Ctlz | Cttz => [LANES, expand(INTEGER, wide::count_zeros)],
    Ctpop => [legal(I32), LANES, widen(NARROW, Op::ZExt), expand(INTEGER, wide::count_ones)],
    BSwap => [
        legal(I32).needs(Has::PERMUTE), expand(I16 | I32, integer::swap_bytes), LANES, expand(INTEGER, wide::reverse),
    ],
    BitReverse => [legal(I32), LANES, expand(INTEGER, wide::reverse)],
    SExtInReg => [legal(I32), LANES, expand(INTEGER, integer::extend_in_register)],
    ICmp => [
        legal(I1).from(I32 | I64 | POINTER), legal(I1).from(I16).needs(Has::INSTS_16), LANES,
        expand(I1, wide::compare).from(WIDE | BUFFER_POINTER), expand(I1, integer::compare),
    ],
    UCmp | SCmp => [LANES, expand(INTEGER, integer::three_way)],

    FAdd | FSub | FMul => [
        legal(F32 | F64), NATIVE_F16, PACKED_F16, PACKED_F32, PAIRS_F16, PAIRS_F32, LANES, promote(HALF),
    ],
    FMa => [
        legal(F32 | F64), NATIVE_F16, PACKED_F16, PACKED_F32, PAIRS_F16, PAIRS_F32, LANES,
        expand(HALF, float::fma_in_double),
    ],
    FMad => [
        legal(F32).needs(Has::MAD_F32), legal(F16).needs(Has::MAD_F16), LANES, expand(ANY, float::multiply_then_add),
    ],
    FMulAdd => [
        expand(F32, float::as_mad).needs(Has::MAD_F32), expand(F32, float::as_fma).needs(Has::FAST_FMA_F32),
        expand(F64, float::as_fma), expand(F16, float::as_fma).needs(Has::INSTS_16),
        expand(V2F16 | VNF16, float::as_fma).needs(Has::PACKED_16),
        expand(V2F32 | VNF32, float::as_fma).needs(Has::PACKED_F32),
        LANES, promote(HALF), expand(ANY, float::multiply_then_add),
    ],
    FNeg => [
        legal(F32 | F64), NATIVE_F16, PACKED_F16, PACKED_F32, PAIRS_F32, pairs(VNF16 | VNBF16),
        expand(HALF | V2F16 | V2BF16, float::sign_bits), LANES,
    ],
    FAbs => [
        legal(F32 | F64), NATIVE_F16, PACKED_F16, pairs(VNF16 | VNBF16),
        expand(HALF | V2F16 | V2BF16, float::sign_bits), LANES,
    ],
    FCopySign => [
        legal(F32 | F64).when(integer::has_matching_amount), NATIVE_F16.when(integer::has_matching_amount),
        pairs(VNF16 | VNBF16), expand(V2F16 | V2BF16, float::sign_bits).when(integer::has_matching_amount), LANES,
        expand(ANY, float::copy_sign),
    ],
    FCanonicalize | FMinNum | FMaxNum => [legal(F32 | F64), NATIVE_F16, PACKED_F16, PAIRS_F16, LANES, promote(HALF)],
    FMinimum | FMaximum => [
        legal(F16 | F32 | F64).needs(Has::MINIMUM), LANES, expand(F32 | F64, float::minimum),
        expand(F16, float::minimum).needs(Has::INSTS_16), promote(HALF),
    ],
    FMinimumNum | FMaximumNum => [
        expand(V2F16, float::minimum_number).needs(Has::PACKED_16), PAIRS_F16, LANES,
        expand(F32 | F64, float::minimum_number), expand(F16, float::minimum_number).needs(Has::INSTS_16),
        promote(HALF),
    ],
    FCeil | FFloor | FTrunc | FRint => [
        legal(F32), legal(F64).needs(Has::ROUND_F64), NATIVE_F16, LANES, promote(HALF),
        expand(F64, float::round_double),
    ],
    FRound => [
        LANES, expand(F32 | F64, float::round_away), expand(F16, float::round_away).needs(Has::INSTS_16), promote(HALF),
    ],
    FLdexp => [
        legal(F32 | F64).from(I32), NATIVE_F16.from(I32), LANES, promote(HALF).from(I32),
        expand(ANY, float::resize_exponent),
    ],
    FFrexp => [LANES, expand(ANY, float::frexp)],
    FCmp => [legal(I1).from(F32 | F64), legal(I1).from(F16).needs(Has::INSTS_16), LANES, promote(I1)],
    IsFpClass => [LANES, expand(I1, float::class)],
    FDiv => [
        expand(F32, math::divide_single), expand(F64, math::divide_double), expand(F16, math::divide_half), LANES,
        promote(BF16),
    ],
    FSqrt => [
        expand(F32, math::sqrt_single), expand(F64, math::sqrt_double),
        expand(F16, math::native_half).needs(Has::INSTS_16), LANES, promote(HALF),
    ],
    FExp2 | FLog2 => [
        expand(F16, math::native_half).needs(Has::INSTS_16), expand(F32 | F16, math::exp_or_log), LANES, promote(BF16),
    ],
    FExp | FExp10 | FLog | FLog10 => [expand(F32 | F16, math::exp_or_log), LANES, promote(BF16)],
    FSin | FCos => [expand(F32, math::sin_cos), LANES, promote(HALF)],
    FPow => [expand(F32, math::pow), LANES, promote(HALF)],
    FPowI => [LANES, promote(HALF), expand(ANY, math::pow_integer)],

    Trunc => [legal(REGISTER).when(pieces::is_plain_resize), LANES, expand(ANY, pieces::reinterpret)],
    AnyExt => [
        legal(I16 | I32 | I64).from(I1), legal(REGISTER).when(pieces::is_plain_resize), LANES,
        expand(ANY, pieces::reinterpret),
    ],
    ZExt => [legal(I16 | I32 | I64).from(I1 | I8 | I16 | I32), LANES, expand(INTEGER, wide::extend)],
    SExt => [
        legal(I16 | I32 | I64).from(I1 | I8 | I16 | I32), PAIRS_I16,
        expand(V2I16, bytes::sign_extend_pair).needs(Has::PACKED_16).when(bytes::is_from_bytes), LANES,
        expand(INTEGER, wide::extend),
    ],
    Bitcast | PtrToInt | IntToPtr => [legal(REGISTER).from(REGISTER), expand(ANY, pieces::reinterpret)],
    Merge => [legal(REGISTER).when(pieces::has_whole_pieces), expand(ANY, pieces::merge)],
    Unmerge => [legal(REGISTER).when(pieces::takes_whole_bytes), expand(ANY, pieces::reinterpret)],
    ExtractElement => [legal(ANY).when(vector::is_indexable), expand(ANY, vector::extract_element)],
    InsertElement => [legal(ANY).when(vector::is_indexable), expand(ANY, vector::insert_element)],
    Shuffle => [expand(ANY, vector::shuffle)],

    PtrAdd => [legal(POINTER), LANES, expand(BUFFER_POINTER, pointer::add_to_fat)],
    AddrSpaceCast => [LANES, expand(ANY, pointer::cast_space)],

    FpExt => [legal(F32).from(F16), legal(F64).from(F32), LANES, expand(ANY, convert::extend)],
    FpTrunc => [
        legal(F16).from(F32), legal(F32).from(F64), legal(BF16 | V2BF16).from(F32 | V2F32).needs(Has::CONVERT_BF16),
        pairs(VNBF16).from(VNF32).needs(Has::CONVERT_BF16), LANES,
        expand(BF16, convert::single_to_bfloat).from(F32), expand(HALF, convert::double_to_half).from(F64),
    ],
    SiToFp | UiToFp => [legal(F32 | F64).from(I32), LANES, expand(ANY, convert::from_integer)],
    FpToSi | FpToUi => [legal(I32).from(F32 | F64), LANES, expand(ANY, convert::to_integer)],
    FpToSiSat | FpToUiSat => [legal(I32).from(F32 | F64), LANES, expand(ANY, convert::to_integer_saturating)],

    Load | BufferLoad => [legal(REGISTER).when(memory::is_one_access), expand(ANY, memory::load)],
    Store | BufferStore => [legal(ANY).when(memory::is_one_access), expand(ANY, memory::store)],
    AtomicRmw | CmpXchg | BufferAtomic | BufferCmpXchg => [
        legal(REGISTER).when(memory::is_one_atomic), expand(ANY, memory::atomic),
    ],
    LoadToLds | BufferLoadToLds | TexelLoad | TexelStore | TexelAtomic => [legal(ANY)],
    Intrinsic => [legal(ANY).when(intrinsic::is_native), expand(ANY, intrinsic::expand)],
    // These need branches, which only lowering makes.
    FRem | MemCpy | MemMove | MemSet | LoadIf | StoreIf => [],
}

static RULES: [&[Rule]; Op::ALL.len()] = {
    let mut rules: [&[Rule]; Op::ALL.len()] = [&[]; Op::ALL.len()];
    let mut index = 0;
    while index < rules.len() {
        rules[index] = rules_of(Op::ALL[index]);
        index += 1;
    }
    rules
};

/// `None` if no processor can do this operation on these types.
#[inline]
pub fn action(function: &Function, has: Has, value: Value) -> Option<Action> {
    let op = function[value].op;
    let result = classes_of(function[value].ty);
    let operand = || {
        let index = usize::from(matches!(op, Op::Shl | Op::LShr | Op::AShr | Op::FLdexp));
        classes_of(function[function.arg(value, index)].ty)
    };
    let matches = |rule: &&Rule| {
        rule.result & result != 0
            && has.has(rule.needs)
            && (rule.operand == ANY || rule.operand & operand() != 0)
            && rule.test.is_none_or(|test| test(function, has, value))
    };
    RULES[op as usize].iter().find(matches).map(|rule| rule.action)
}
