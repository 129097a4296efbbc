//! What MIR calls the IR's operations, flags and orderings. The printer takes the first row that fits.

use wavec_ir::{Access, AccessFlags, Flags, Op, Ordering, Rmw, Scope};

/// Which of an operation's values are floats, and how its types are tied.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Operands of the result's type.
    Integer,
    Float,
    /// The last operand is an integer of any type.
    IntegerAndAmount,
    FloatAndAmount,
    /// The result may have another width than the operand.
    Count,
    Cast,
    FloatToFloat,
    FloatToInteger,
    IntegerToFloat,
}

use Shape::*;

#[rustfmt::skip]
pub const OPERATIONS: &[(&str, Op, Shape)] = &[
    ("G_ADD", Op::Add, Integer), ("G_SUB", Op::Sub, Integer), ("G_MUL", Op::Mul, Integer),
    ("G_UMULH", Op::UMulH, Integer), ("G_SMULH", Op::SMulH, Integer),
    ("G_UDIV", Op::UDiv, Integer), ("G_SDIV", Op::SDiv, Integer),
    ("G_UREM", Op::URem, Integer), ("G_SREM", Op::SRem, Integer),
    ("G_AND", Op::And, Integer), ("G_OR", Op::Or, Integer), ("G_XOR", Op::Xor, Integer),
    ("G_SMIN", Op::SMin, Integer), ("G_SMAX", Op::SMax, Integer),
    ("G_UMIN", Op::UMin, Integer), ("G_UMAX", Op::UMax, Integer),
    ("G_ABS", Op::Abs, Integer), ("G_FREEZE", Op::Freeze, Integer),
    ("G_UADDSAT", Op::UAddSat, Integer), ("G_SADDSAT", Op::SAddSat, Integer),
    ("G_USUBSAT", Op::USubSat, Integer), ("G_SSUBSAT", Op::SSubSat, Integer),
    ("G_UADDO", Op::UAddO, Integer), ("G_SADDO", Op::SAddO, Integer),
    ("G_USUBO", Op::USubO, Integer), ("G_SSUBO", Op::SSubO, Integer),
    ("G_UMULO", Op::UMulO, Integer), ("G_SMULO", Op::SMulO, Integer),
    ("G_BSWAP", Op::BSwap, Integer), ("G_BITREVERSE", Op::BitReverse, Integer),
    ("G_UADDE", Op::UAddE, IntegerAndAmount), ("G_USUBE", Op::USubE, IntegerAndAmount),
    ("G_SHL", Op::Shl, IntegerAndAmount), ("G_LSHR", Op::LShr, IntegerAndAmount),
    ("G_ASHR", Op::AShr, IntegerAndAmount),
    ("G_FSHL", Op::FShl, IntegerAndAmount), ("G_FSHR", Op::FShr, IntegerAndAmount),
    ("G_USHLSAT", Op::UShlSat, IntegerAndAmount), ("G_SSHLSAT", Op::SShlSat, IntegerAndAmount),
    ("G_CTPOP", Op::Ctpop, Count), ("G_CTLZ", Op::Ctlz, Count), ("G_CTTZ", Op::Cttz, Count),
    ("G_CTLZ_ZERO_UNDEF", Op::Ctlz, Count), ("G_CTTZ_ZERO_UNDEF", Op::Cttz, Count),

    ("G_FADD", Op::FAdd, Float), ("G_FSUB", Op::FSub, Float), ("G_FMUL", Op::FMul, Float),
    ("G_FDIV", Op::FDiv, Float), ("G_FREM", Op::FRem, Float), ("G_FMA", Op::FMa, Float), ("G_FMAD", Op::FMad, Float),
    ("G_FNEG", Op::FNeg, Float), ("G_FABS", Op::FAbs, Float), ("G_FCANONICALIZE", Op::FCanonicalize, Float),
    ("G_FMINNUM_IEEE", Op::FMinNum, Float), ("G_FMAXNUM_IEEE", Op::FMaxNum, Float),
    ("G_FMINNUM", Op::FMinNum, Float), ("G_FMAXNUM", Op::FMaxNum, Float),
    ("G_FMINIMUM", Op::FMinimum, Float), ("G_FMAXIMUM", Op::FMaximum, Float),
    ("G_FMINIMUMNUM", Op::FMinimumNum, Float), ("G_FMAXIMUMNUM", Op::FMaximumNum, Float),
    ("G_FCEIL", Op::FCeil, Float), ("G_FFLOOR", Op::FFloor, Float), ("G_INTRINSIC_TRUNC", Op::FTrunc, Float),
    ("G_INTRINSIC_ROUNDEVEN", Op::FRint, Float), ("G_FRINT", Op::FRint, Float), ("G_FNEARBYINT", Op::FRint, Float),
    ("G_INTRINSIC_ROUND", Op::FRound, Float), ("G_FSQRT", Op::FSqrt, Float),
    ("G_FEXP", Op::FExp, Float), ("G_FEXP2", Op::FExp2, Float), ("G_FEXP10", Op::FExp10, Float),
    ("G_FLOG", Op::FLog, Float), ("G_FLOG2", Op::FLog2, Float), ("G_FLOG10", Op::FLog10, Float),
    ("G_FSIN", Op::FSin, Float), ("G_FCOS", Op::FCos, Float), ("G_FPOW", Op::FPow, Float),
    ("G_FPOWI", Op::FPowI, FloatAndAmount), ("G_FLDEXP", Op::FLdexp, FloatAndAmount),

    ("G_TRUNC", Op::Trunc, Cast), ("G_ZEXT", Op::ZExt, Cast), ("G_SEXT", Op::SExt, Cast),
    ("G_ANYEXT", Op::AnyExt, Cast),
    ("G_BITCAST", Op::Bitcast, Cast), ("G_ADDRSPACE_CAST", Op::AddrSpaceCast, Cast),
    ("G_FPEXT", Op::FpExt, FloatToFloat), ("G_FPTRUNC", Op::FpTrunc, FloatToFloat),
    ("G_SITOFP", Op::SiToFp, IntegerToFloat), ("G_UITOFP", Op::UiToFp, IntegerToFloat),
    ("G_FPTOSI", Op::FpToSi, FloatToInteger), ("G_FPTOUI", Op::FpToUi, FloatToInteger),
    // The instructions saturate, so in legal MIR the plain forms stand for these too.
    ("G_FPTOSI", Op::FpToSiSat, FloatToInteger), ("G_FPTOUI", Op::FpToUiSat, FloatToInteger),
    ("G_FPTOSI_SAT", Op::FpToSiSat, FloatToInteger), ("G_FPTOUI_SAT", Op::FpToUiSat, FloatToInteger),
];

#[rustfmt::skip]
pub const FLAGS: &[(&str, Flags)] = &[
    ("nnan", Flags::NNAN), ("ninf", Flags::NINF), ("nsz", Flags::NSZ), ("arcp", Flags::ARCP),
    ("contract", Flags::CONTRACT), ("afn", Flags::AFN), ("reassoc", Flags::REASSOC),
    ("nuw", Flags::NUW), ("nsw", Flags::NSW), ("exact", Flags::EXACT), ("nneg", Flags::NNEG),
    ("disjoint", Flags::DISJOINT), ("nusw", Flags::NSW), ("inbounds", Flags::INBOUNDS),
];

/// After `G_ATOMICRMW_`.
#[rustfmt::skip]
pub const ATOMICS: &[(&str, Rmw)] = &[
    ("XCHG", Rmw::Xchg), ("ADD", Rmw::Add), ("SUB", Rmw::Sub), ("AND", Rmw::And), ("NAND", Rmw::Nand), ("OR", Rmw::Or),
    ("XOR", Rmw::Xor), ("MAX", Rmw::SMax), ("MIN", Rmw::SMin), ("UMAX", Rmw::UMax), ("UMIN", Rmw::UMin),
    ("FADD", Rmw::FAdd), ("FSUB", Rmw::FSub), ("FMAX", Rmw::FMax), ("FMIN", Rmw::FMin),
    ("FMAXIMUM", Rmw::FMaximum), ("FMINIMUM", Rmw::FMinimum), ("UINC_WRAP", Rmw::UIncWrap),
    ("UDEC_WRAP", Rmw::UDecWrap), ("USUB_COND", Rmw::USubCond), ("USUB_SAT", Rmw::USubSat),
];

#[rustfmt::skip]
pub const ORDERINGS: &[(&str, Ordering)] = &[
    ("unordered", Ordering::Unordered), ("monotonic", Ordering::Monotonic), ("acquire", Ordering::Acquire),
    ("release", Ordering::Release), ("acq_rel", Ordering::AcquireRelease), ("seq_cst", Ordering::SeqCst),
];

#[rustfmt::skip]
pub const SCOPES: &[(&str, Scope)] = &[
    ("singlethread", Scope::SingleThread), ("wavefront", Scope::Wavefront), ("workgroup", Scope::Workgroup),
    ("agent", Scope::Agent), ("", Scope::System),
];

pub const ACCESS_FLAGS: &[(&str, AccessFlags)] = &[
    ("volatile", AccessFlags::VOLATILE),
    ("non-temporal", AccessFlags::NONTEMPORAL),
    ("invariant", AccessFlags::INVARIANT),
];

/// The `Access::aux` of a load, store or atomic whose memory operand named no address space.
pub const SPACE_UNSTATED: u32 = 1;

pub fn meaning<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|row| row.0 == name).map(|row| row.1)
}

pub fn name_of<T: PartialEq>(table: &[(&'static str, T)], item: T) -> Option<&'static str> {
    table.iter().find(|row| row.1 == item).map(|row| row.0)
}

/// What stands in `syncscope("...")`; empty for the default.
pub fn scope_name(access: &Access) -> String {
    let scope = name_of(SCOPES, access.scope).unwrap_or_default();
    match (access.flags.has(AccessFlags::ONE_SPACE), scope) {
        (false, _) => scope.into(),
        (true, "") => "one-as".into(),
        (true, _) => format!("{scope}-one-as"),
    }
}
