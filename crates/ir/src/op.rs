//! Operations, their flags and their predicates.

macro_rules! ops {
    ($($(#[$doc:meta])* $op:ident $name:literal,)*) => {
        /// Operands are listed in parentheses, and `imm` is [`Inst::imm`](crate::Inst). Unless stated, an operation works
        /// lane by lane on vectors and means what its namesake in LLVM does. Poison is modelled as an arbitrary value.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(u8)]
        pub enum Op {
            $($(#[$doc])* $op,)*
        }

        impl Op {
            pub const ALL: &[Op] = &[$(Op::$op),*];

            pub fn name(self) -> &'static str {
                const NAMES: &[&str] = &[$($name),*];
                NAMES[self as usize]
            }
        }
    };
}

ops! {
    /// A bit pattern of any type; see `Function::constant`.
    Const "const",
    /// Undef or poison.
    Undef "undef",
    /// `imm` counts the pieces of all parameters.
    Param "param",
    /// `imm` is a `GlobalId`.
    GlobalAddress "global",
    /// `imm` is a `FunctionId`.
    FunctionAddress "function",
    /// The private pointer to the `Slot` in `imm`.
    SlotAddress "slot",

    /// What is left of a replaced value. Accessors look through it, and `Function::sweep` drops it from its block.
    Forward "forward",
    /// What is left of a removed instruction.
    Removed "removed",
    /// One entry for each distinct predecessor; see `Function::incoming`.
    Phi "phi",
    /// (instruction): its result number `imm`, from 1. It follows the instruction in the same block.
    Result "result",
    Freeze "freeze",
    /// (condition, if true, if false): the condition is one `i1`, or one for each lane.
    Select "select",

    Add "add",
    Sub "sub",
    Mul "mul",
    UMulH "umulh",
    SMulH "smulh",
    UDiv "udiv",
    SDiv "sdiv",
    URem "urem",
    SRem "srem",
    And "and",
    Or "or",
    Xor "xor",
    /// (value, amount): the amount's width may differ from the value's in all shifts.
    Shl "shl",
    LShr "lshr",
    AShr "ashr",
    /// (high, low, amount)
    FShl "fshl",
    FShr "fshr",
    SMin "smin",
    SMax "smax",
    UMin "umin",
    UMax "umax",
    Abs "abs",
    UAddSat "uaddsat",
    SAddSat "saddsat",
    USubSat "usubsat",
    SSubSat "ssubsat",
    UShlSat "ushlsat",
    SShlSat "sshlsat",
    /// Result 1 is the overflow bit, here and in the next seven.
    UAddO "uaddo",
    SAddO "saddo",
    USubO "usubo",
    SSubO "ssubo",
    UMulO "umulo",
    SMulO "smulo",
    /// (a, b, carry in)
    UAddE "uadde",
    /// (a, b, borrow in)
    USubE "usube",
    /// With `Flags::ZERO_POISON` the result for zero is arbitrary.
    Ctlz "ctlz",
    Cttz "cttz",
    Ctpop "ctpop",
    BSwap "bswap",
    BitReverse "bitreverse",
    /// (value): sign-extends its low `imm` bits.
    SExtInReg "sext_inreg",
    /// `imm` is an `IntPredicate`. Pointers compare as integers.
    ICmp "icmp",
    UCmp "ucmp",
    SCmp "scmp",

    FAdd "fadd",
    FSub "fsub",
    FMul "fmul",
    /// `imm` is the allowed error from `!fpmath` in quarter ulps, and 0 for correct rounding; likewise for `FSqrt`.
    FDiv "fdiv",
    FRem "frem",
    /// Fused.
    FMa "fma",
    /// Rounded after the multiply and after the add.
    FMad "fmad",
    /// Fused or not, whichever is faster.
    FMulAdd "fmuladd",
    FNeg "fneg",
    FAbs "fabs",
    FCopySign "fcopysign",
    FCanonicalize "fcanonicalize",
    /// The other operand if one is a quiet NaN; for a signalling NaN, either that or a NaN.
    FMinNum "fminnum",
    FMaxNum "fmaxnum",
    FMinimum "fminimum",
    FMaximum "fmaximum",
    FMinimumNum "fminimumnum",
    FMaximumNum "fmaximumnum",
    FCeil "fceil",
    FFloor "ffloor",
    FTrunc "ftrunc",
    /// To nearest, ties to even: `rint`, `nearbyint` and `roundeven`.
    FRint "frint",
    /// To nearest, ties away from zero.
    FRound "fround",
    FSqrt "fsqrt",
    FExp "fexp",
    FExp2 "fexp2",
    FExp10 "fexp10",
    FLog "flog",
    FLog2 "flog2",
    FLog10 "flog10",
    FSin "fsin",
    FCos "fcos",
    FPow "fpow",
    FPowI "fpowi",
    FLdexp "fldexp",
    /// Result 1 is the exponent.
    FFrexp "ffrexp",
    /// `imm` is a `FloatPredicate`.
    FCmp "fcmp",
    /// `imm` is the class mask of `llvm.is.fpclass`.
    IsFpClass "is_fpclass",

    Trunc "trunc",
    ZExt "zext",
    SExt "sext",
    /// Extends with arbitrary bits.
    AnyExt "anyext",
    /// Between any two types of one size, pointers included.
    Bitcast "bitcast",
    /// The integer has the pointer's width, here and in `IntToPtr`.
    PtrToInt "ptrtoint",
    IntToPtr "inttoptr",
    AddrSpaceCast "addrspacecast",
    /// (pointer, byte offset of the space's `offset_type`)
    PtrAdd "ptradd",
    FpTrunc "fptrunc",
    FpExt "fpext",
    FpToSi "fptosi",
    FpToUi "fptoui",
    FpToSiSat "fptosi_sat",
    FpToUiSat "fptoui_sat",
    SiToFp "sitofp",
    UiToFp "uitofp",

    /// (pieces...): their bits joined, the first lowest. Pieces may have any types whose sizes add up to the result's.
    /// It stands for `G_BUILD_VECTOR`, `G_CONCAT_VECTORS` and `G_MERGE_VALUES`.
    Merge "merge",
    /// (value): the result type's size in bits, from bit `imm` on. Also an `extractelement` at a constant index.
    Unmerge "unmerge",
    /// (vector, index)
    ExtractElement "extractelement",
    /// (vector, element, index)
    InsertElement "insertelement",
    /// (a, b, mask): the mask is a constant of `i32` lanes, with -1 for an undefined lane. `a` and `b` may be scalars.
    Shuffle "shuffle",

    /// (pointer). From here to `TexelAtomic`, `imm` is an `AccessId`.
    Load "load",
    /// (pointer, value)
    Store "store",
    /// (pointer, value): the old value.
    AtomicRmw "atomicrmw",
    /// (pointer, expected, new): the old value.
    CmpXchg "cmpxchg",
    Fence "fence",
    /// (destination, source, length): `Access::align` is the destination's and `Access::aux` the source's, in bytes.
    MemCpy "memcpy",
    MemMove "memmove",
    /// (destination, byte, length)
    MemSet "memset",
    /// (pointer, condition, fallback): a load where the condition holds, and otherwise the fallback.
    LoadIf "load_if",
    /// (pointer, condition, value)
    StoreIf "store_if",
    /// (global pointer, LDS base, size, offset): `llvm.amdgcn.global.load.lds`, with constant size and offset.
    LoadToLds "load_to_lds",
    /// (resource, lane offset, scalar offset). Every buffer access takes an index last if it is `AccessFlags::INDEXED`.
    BufferLoad "buffer_load",
    /// (resource, lane offset, scalar offset, value)
    BufferStore "buffer_store",
    /// (resource, lane offset, scalar offset, value): the old value.
    BufferAtomic "buffer_atomic",
    /// (resource, lane offset, scalar offset, expected, new): the old value.
    BufferCmpXchg "buffer_cmpxchg",
    /// (resource, lane offset, scalar offset, LDS base, size, offset)
    BufferLoadToLds "buffer_load_to_lds",
    /// (resource, `Texel`, sampler or scalar offset, address, data): an access to an image or a formatted buffer. The
    /// address and, but for an atomic, the data and the result are dwords. An unused operand is undefined.
    TexelLoad "texel_load",
    TexelStore "texel_store",
    /// The old value. A compare-exchange's data is the new value and then the expected one.
    TexelAtomic "texel_atomic",

    /// (size in bytes): a private pointer aligned to `imm` bytes.
    DynamicAlloca "dynamic_alloca",
    /// (callee, argument pieces...): a direct callee is a `FunctionAddress`. Bit `i` of `imm` marks piece `i` `signext`.
    Call "call",
    /// (inputs' words...): the first of the outputs' words. `imm` indexes `Function::assembly`.
    Assembly "asm",
    /// `imm` is an `Intrinsic`, and the operands are those of LLVM's.
    Intrinsic "intrinsic",
    /// `imm` is a row of `Matrix::ALL`, and the operands are those of LLVM's intrinsic.
    Matrix "matrix",
}

impl Op {
    /// Whether values of this kind belong to no block.
    #[inline]
    pub fn is_floating(self) -> bool {
        self <= Op::SlotAddress
    }

    /// Whether `imm` is an `AccessId`.
    #[inline]
    pub fn is_access(self) -> bool {
        (Op::Load..=Op::TexelAtomic).contains(&self)
    }

    /// Whether the first two operands may be swapped.
    #[inline]
    pub fn is_commutative(self) -> bool {
        use Op::*;
        matches!(self, Add | Mul | UMulH | SMulH | And | Or | Xor | SMin | SMax | UMin | UMax)
            || matches!(self, UAddSat | SAddSat | UAddO | SAddO | UMulO | SMulO | UAddE)
            || matches!(self, FAdd | FMul | FMa | FMad | FMulAdd)
            || (FMinNum..=FMaximumNum).contains(&self)
    }
}

wavec_base::flags! {
    /// Promises about an instruction's operands, as in LLVM.
    Flags: u16 {
        NUW = 1,
        /// On `PtrAdd`, LLVM's `nusw`, which `inbounds` implies.
        NSW = 1 << 1,
        EXACT = 1 << 2,
        DISJOINT = 1 << 3,
        NNEG = 1 << 4,
        INBOUNDS = 1 << 5,
        ZERO_POISON = 1 << 6,
        NNAN = 1 << 7,
        NINF = 1 << 8,
        NSZ = 1 << 9,
        ARCP = 1 << 10,
        CONTRACT = 1 << 11,
        AFN = 1 << 12,
        REASSOC = 1 << 13,
        /// On a load into LDS: only `wait.asyncmark` waits for it. On an intrinsic that reads LDS: its `!noalias` covers the
        /// scopes of all the function's loads into LDS.
        UNTRACKED = 1 << 14,
    }
}

impl Flags {
    pub const FAST: Flags = Flags(0x7f << 7);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntPredicate {
    Eq,
    Ne,
    Ugt,
    Uge,
    Ult,
    Ule,
    Sgt,
    Sge,
    Slt,
    Sle,
}

impl IntPredicate {
    pub const ALL: [Self; 10] =
        [Self::Eq, Self::Ne, Self::Ugt, Self::Uge, Self::Ult, Self::Ule, Self::Sgt, Self::Sge, Self::Slt, Self::Sle];
    pub const NAMES: [&str; 10] = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];

    /// The predicate that holds exactly when this one does not.
    pub fn inverse(self) -> Self {
        use IntPredicate::*;
        [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt][self as usize]
    }

    /// The predicate for exchanged operands.
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge][self as usize]
    }

    pub fn is_signed(self) -> bool {
        self as u8 >= Self::Sgt as u8
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Eq | Self::Ne)
    }
}

/// The set of outcomes for which a comparison holds, numbered as in LLVM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatPredicate(pub u8);

impl FloatPredicate {
    pub const FALSE: Self = Self(0);
    pub const OEQ: Self = Self(1);
    pub const OGT: Self = Self(2);
    pub const OGE: Self = Self(3);
    pub const OLT: Self = Self(4);
    pub const OLE: Self = Self(5);
    pub const ONE: Self = Self(6);
    pub const ORD: Self = Self(7);
    pub const UNO: Self = Self(8);
    pub const UEQ: Self = Self(9);
    pub const UGT: Self = Self(10);
    pub const UGE: Self = Self(11);
    pub const ULT: Self = Self(12);
    pub const ULE: Self = Self(13);
    pub const UNE: Self = Self(14);
    pub const TRUE: Self = Self(15);
    pub const NAMES: [&str; 16] = [
        "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une",
        "true",
    ];

    pub fn inverse(self) -> Self {
        Self(self.0 ^ 15)
    }

    pub fn swapped(self) -> Self {
        Self(self.0 & 9 | (self.0 & 2) << 1 | (self.0 & 4) >> 1)
    }

    pub fn holds(self, outcome: Option<std::cmp::Ordering>) -> bool {
        use std::cmp::Ordering::*;
        let bit = match outcome {
            Some(Equal) => Self::OEQ,
            Some(Greater) => Self::OGT,
            Some(Less) => Self::OLT,
            None => Self::UNO,
        };
        self.0 & bit.0 != 0
    }
}
