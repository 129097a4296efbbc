//! The numbers by which bitcode names blocks, records and operations, as in LLVM's `LLVMBitCodes.h`.

use wavec_ir::{Flags, Linkage, Op, Ordering, Rmw, Visibility};

use crate::Result;
use crate::build::alignment;

macro_rules! codes {
    ($($group:ident { $($name:ident = $code:literal),* })*) => {
        $(pub mod $group {
            $(pub const $name: u64 = $code;)*
        })*
    };
}

codes! {
    block {
        MODULE = 8, ATTRIBUTE_LISTS = 9, ATTRIBUTE_GROUPS = 10, CONSTANTS = 11, FUNCTION = 12, NAMES = 14,
        METADATA = 15, ATTACHMENTS = 16, TYPES = 17, METADATA_KINDS = 22, STRINGS = 23, SYNC_SCOPES = 26
    }
    module { VERSION = 1, TRIPLE = 2, LAYOUT = 3, ASSEMBLY = 4, VARIABLE = 7, FUNCTION = 8, ALIAS = 14, IFUNC = 18 }
    ty {
        COUNT = 1, VOID = 2, FLOAT = 3, DOUBLE = 4, OPAQUE = 6, INTEGER = 7, TYPED_POINTER = 8, HALF = 10, ARRAY = 11,
        VECTOR = 12, METADATA = 16, STRUCT = 18, NAME = 19, NAMED_STRUCT = 20, FUNCTION = 21, TOKEN = 22, BFLOAT = 23,
        POINTER = 25
    }
    attribute {
        ALIGN = 1, ALWAYS_INLINE = 2, BYVAL = 3, INREG = 5, NAKED = 7, NOALIAS = 9, NO_INLINE = 14, READONLY = 21,
        SIGNEXT = 24, ZEROEXT = 34, INALLOCA = 38, NONNULL = 39, WRITEONLY = 52, PREALLOCATED = 65, BYREF = 69,
        OPTIMIZE_NONE = 37, DENORMALS = 106
    }
    constant {
        SET_TYPE = 1, NULL = 2, UNDEF = 3, INTEGER = 4, WIDE_INTEGER = 5, FLOAT = 6, AGGREGATE = 7, STRING = 8,
        C_STRING = 9, BINARY = 10, CAST = 11, OLD_GEP = 12, SELECT = 13, COMPARE = 17, OLD_INBOUNDS_GEP = 20, DATA = 22,
        OLD_RANGED_GEP = 24, POISON = 26, OLD_ASSEMBLY = 28, ASSEMBLY = 30, RANGED_GEP = 31, GEP = 32
    }
    metadata {
        FILE = 16, SUBPROGRAM = 21, LEXICAL_BLOCK = 22, LEXICAL_BLOCK_FILE = 23,
        VALUE = 2, TUPLE = 3, NAME = 4, DISTINCT_TUPLE = 5, KIND = 6, NAMED_LIST = 10, STRINGS = 35,
        GLOBAL_ATTACHMENT = 36, INDEX_OFFSET = 38, INDEX = 39
    }
    inst {
        BLOCK_COUNT = 1, BINARY = 2, CAST = 3, EXTRACT_ELEMENT = 6, INSERT_ELEMENT = 7, SHUFFLE = 8, RETURN = 10,
        BRANCH = 11, SWITCH = 12, UNREACHABLE = 15, PHI = 16, ALLOCA = 19, LOAD = 20, EXTRACT_VALUE = 26,
        INSERT_VALUE = 27, COMPARE = 28, SELECT = 29, SAME_LOCATION = 33, CALL = 34, LOCATION = 35, FENCE = 36,
        ATOMIC_LOAD = 41, GEP = 43, STORE = 44, ATOMIC_STORE = 45, CMPXCHG = 46, BUNDLE = 55, NEGATE = 56, FREEZE = 58,
        ATOMIC_RMW = 59, FIRST_DEBUG_RECORD = 61, LAST_DEBUG_RECORD = 66
    }
}

fn listed<T: Copy>(list: &[T], code: u64, what: &str) -> Result<T> {
    match list.get(code as usize) {
        Some(&entry) => Ok(entry),
        None => refuse!("{what} number {code} is not supported"),
    }
}

#[inline]
pub fn binary(code: u64, is_float: bool) -> Result<Op> {
    use Op::*;
    let op = listed(&[Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor], code, "operation")?;
    Ok(match (op, is_float) {
        (Add, true) => FAdd,
        (Sub, true) => FSub,
        (Mul, true) => FMul,
        (SDiv, true) => FDiv,
        (SRem, true) => FRem,
        _ => op,
    })
}

#[inline]
pub fn cast(code: u64) -> Result<Op> {
    use Op::*;
    const CASTS: [Op; 13] =
        [Trunc, ZExt, SExt, FpToUi, FpToSi, UiToFp, SiToFp, FpTrunc, FpExt, PtrToInt, IntToPtr, Bitcast, AddrSpaceCast];
    listed(&CASTS, code, "cast")
}

pub fn rmw(code: u64) -> Result<Rmw> {
    use Rmw::*;
    #[rustfmt::skip]
    const OPERATIONS: [Rmw; 21] = [
        Xchg, Add, Sub, And, Nand, Or, Xor, SMax, SMin, UMax, UMin, FAdd, FSub, FMax, FMin, UIncWrap, UDecWrap, USubCond,
        USubSat, FMaximum, FMinimum,
    ];
    listed(&OPERATIONS, code, "atomic operation")
}

pub fn ordering(code: u64) -> Result<Ordering> {
    use Ordering::*;
    listed(&[NotAtomic, Unordered, Monotonic, Acquire, Release, AcquireRelease, SeqCst], code, "ordering")
}

pub fn visibility(code: u64) -> Result<Visibility> {
    listed(&[Visibility::Default, Visibility::Hidden, Visibility::Protected], code, "visibility")
}

pub fn linkage(code: u64) -> Result<Linkage> {
    Ok(match code {
        0 | 2 => Linkage::External,
        3 | 9 => Linkage::Internal,
        7 | 8 | 16 | 17 => Linkage::Weak,
        12 | 18 | 19 => Linkage::LinkOnce,
        _ => refuse!("linkage number {code} is not supported"),
    })
}

/// Whether a calling convention is a kernel's.
pub fn is_kernel(convention: u64) -> Result<bool> {
    match convention {
        76 | 91 => Ok(true),
        0 | 8 | 9 | 75 => Ok(false),
        _ => refuse!("the calling convention `cc {convention}` is not supported"),
    }
}

/// In bytes, or 0 if none is given.
#[inline]
pub fn align(code: u64) -> Result<u32> {
    if code == 0 { Ok(0) } else { alignment(1 << (code - 1).min(63)) }
}

#[inline]
pub fn fast_math(bits: u64) -> Flags {
    if bits & 1 != 0 { Flags::FAST } else { Flags((bits as u16 >> 1) << Flags::NNAN.0.trailing_zeros()) & Flags::FAST }
}

/// What the optional last operand of an operation means.
#[inline]
pub fn flags(op: Op, bits: u64) -> Flags {
    use Op::*;
    let flag = |bit: u32, flag: Flags| if bits >> bit & 1 != 0 { flag } else { Flags::NONE };
    match op {
        Add | Sub | Mul | Shl | Trunc => flag(0, Flags::NUW) | flag(1, Flags::NSW),
        UDiv | SDiv | LShr | AShr => flag(0, Flags::EXACT),
        Or => flag(0, Flags::DISJOINT),
        ZExt | UiToFp => flag(0, Flags::NNEG),
        PtrAdd => flag(0, Flags::INBOUNDS | Flags::NSW) | flag(1, Flags::NSW) | flag(2, Flags::NUW),
        FAdd | FSub | FMul | FDiv | FRem | FNeg | FCmp | FpTrunc | FpExt | SiToFp | Select => fast_math(bits),
        _ => Flags::NONE,
    }
}
