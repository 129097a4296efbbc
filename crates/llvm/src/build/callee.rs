//! From an intrinsic's name to what a call of it becomes.

use wavec_ir::{Flags, Intrinsic, Matrix, Op, Rmw, Texel};

use super::float_state::{StateAccess, constrained_operation};
use super::texel::{format_callee, image_callee};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Callee {
    /// An operation with the same operands and results.
    Op(Op),
    Intrinsic(Intrinsic),
    Matrix(u32),
    /// An operation whose last operand is a constant that becomes a flag or an immediate.
    WithConstant(Op),
    /// A hint that leaves no code.
    Nothing,
    /// A hint that returns its first operand.
    Identity,
    /// A question that may always be answered with zero.
    Zero,
    ObjectSize,
    DeclareScopes,
    SetArgumentList,
    ReadRegister,
    PointerMask,
    /// Rounds with this operation, then converts to an integer.
    RoundToInt(Op),
    SinCos,
    HalfToFloat,
    FloatToHalf,
    Reduce(Op),
    ExtractVector,
    InsertVector,
    /// `MemCpy`, `MemMove` or `MemSet`.
    Memory(Op),
    /// A comparison, then a ballot.
    WaveCompare,
    MovDpp,
    /// An operation that is told its rounding mode.
    Constrained(Op),
    FloatState(StateAccess),
    Undefined,
    StepVector,
    /// `LoadIf` or `StoreIf` for each lane.
    Masked(Op),
    /// A division that may be off by 2.5 ulp.
    FastDivide,
    /// A reciprocal square root that stays finite.
    ClampedRsq,
    WaveReduce(Op),
    /// A uniform load from a buffer that does not change.
    ScalarBufferLoad,
    /// A load from a buffer that must be made each time.
    AtomicBufferLoad {
        indexed: bool,
    },
    LoadToLds(Flags),
    AsyncBufferLoad {
        indexed: bool,
    },
    /// What newer versions write as `atomicrmw`.
    OldAtomic(Rmw),
    Buffer {
        op: Op,
        rmw: Rmw,
        indexed: bool,
    },
    Texel {
        op: Op,
        rmw: Rmw,
        texel: Texel,
    },
    Unsupported,
}

/// Whether a piece of a name spells an overloaded type. tinygrad writes `float` for `f32`.
fn is_type_suffix(piece: &str) -> bool {
    let number_after = |prefix| piece.strip_prefix(prefix).is_some_and(|it: &str| it.starts_with(char::is_numeric));
    ["i", "f", "bf", "v", "p", "a"].into_iter().any(number_after)
        || piece.starts_with("sl_")
        || piece.starts_with("s_")
        || matches!(piece, "half" | "bfloat" | "float" | "double")
}

impl Callee {
    /// `name` lacks its `llvm.`.
    pub fn from_name(mut name: &str) -> Callee {
        if name.starts_with("dbg.") || name.starts_with("experimental.convergence.") {
            return Callee::Nothing;
        }
        loop {
            let known = Intrinsic::from_name(name).map(Callee::Intrinsic);
            let known = known.or_else(|| name.strip_prefix("amdgcn.").map_or_else(|| generic(name), target));
            match (known, name.rsplit_once('.')) {
                (Some(callee), _) if !name.starts_with("wavec.") => return callee,
                (_, Some((stem, suffix))) if is_type_suffix(suffix) => name = stem,
                _ => return Callee::Unsupported,
            }
        }
    }
}

pub fn operation(name: &str) -> Option<Op> {
    Some(match name {
        "fshl" => Op::FShl,
        "fshr" => Op::FShr,
        "smin" => Op::SMin,
        "smax" => Op::SMax,
        "umin" => Op::UMin,
        "umax" => Op::UMax,
        "uadd.sat" => Op::UAddSat,
        "sadd.sat" => Op::SAddSat,
        "usub.sat" => Op::USubSat,
        "ssub.sat" => Op::SSubSat,
        "ushl.sat" => Op::UShlSat,
        "sshl.sat" => Op::SShlSat,
        "uadd.with.overflow" => Op::UAddO,
        "sadd.with.overflow" => Op::SAddO,
        "usub.with.overflow" => Op::USubO,
        "ssub.with.overflow" => Op::SSubO,
        "umul.with.overflow" => Op::UMulO,
        "smul.with.overflow" => Op::SMulO,
        "ctpop" => Op::Ctpop,
        "bswap" => Op::BSwap,
        "bitreverse" => Op::BitReverse,
        "ucmp" => Op::UCmp,
        "scmp" => Op::SCmp,
        "fma" => Op::FMa,
        "fmuladd" => Op::FMulAdd,
        "fabs" => Op::FAbs,
        "copysign" => Op::FCopySign,
        "canonicalize" => Op::FCanonicalize,
        "minnum" => Op::FMinNum,
        "maxnum" => Op::FMaxNum,
        "minimum" => Op::FMinimum,
        "maximum" => Op::FMaximum,
        "minimumnum" => Op::FMinimumNum,
        "maximumnum" => Op::FMaximumNum,
        "ceil" => Op::FCeil,
        "floor" => Op::FFloor,
        "trunc" => Op::FTrunc,
        "rint" | "nearbyint" | "roundeven" => Op::FRint,
        "round" => Op::FRound,
        "sqrt" => Op::FSqrt,
        "exp" => Op::FExp,
        "exp2" => Op::FExp2,
        "exp10" => Op::FExp10,
        "log" => Op::FLog,
        "log2" => Op::FLog2,
        "log10" => Op::FLog10,
        "sin" => Op::FSin,
        "cos" => Op::FCos,
        "pow" => Op::FPow,
        "powi" => Op::FPowI,
        "ldexp" => Op::FLdexp,
        "frexp" => Op::FFrexp,
        "fptosi.sat" => Op::FpToSiSat,
        "fptoui.sat" => Op::FpToUiSat,
        _ => return None,
    })
}

fn reduction(name: &str) -> Option<Op> {
    Some(match name {
        "add" => Op::Add,
        "mul" => Op::Mul,
        "and" => Op::And,
        "or" => Op::Or,
        "xor" => Op::Xor,
        "fadd" => Op::FAdd,
        "fmul" => Op::FMul,
        "fmin" => Op::FMinNum,
        "fmax" => Op::FMaxNum,
        "fminimum" => Op::FMinimum,
        "fmaximum" => Op::FMaximum,
        "smin" | "smax" | "umin" | "umax" => operation(name)?,
        _ => return None,
    })
}

fn generic(name: &str) -> Option<Callee> {
    Some(match name {
        "abs" => Callee::WithConstant(Op::Abs),
        "ctlz" => Callee::WithConstant(Op::Ctlz),
        "cttz" => Callee::WithConstant(Op::Cttz),
        "is.fpclass" => Callee::WithConstant(Op::IsFpClass),
        "lifetime.start" | "lifetime.end" | "invariant.end" | "assume" | "donothing" | "sideeffect" => Callee::Nothing,
        "va_end" | "prefetch" | "var.annotation" | "fake.use" | "pseudoprobe" => Callee::Nothing,
        "expect" | "expect.with.probability" | "annotation" | "ptr.annotation" | "ssa.copy" => Callee::Identity,
        "launder.invariant.group" | "strip.invariant.group" => Callee::Identity,
        "returnaddress" | "frameaddress" | "is.constant" | "invariant.start" => Callee::Zero,
        "allow.runtime.check" | "allow.ubsan.check" => Callee::Zero,
        "stepvector" | "experimental.stepvector" => Callee::StepVector,
        "get.fpenv" => Callee::FloatState(StateAccess::GetEnvironment),
        "set.fpenv" => Callee::FloatState(StateAccess::SetEnvironment),
        "get.fpmode" => Callee::FloatState(StateAccess::GetMode),
        "get.rounding" | "flt.rounds" => Callee::FloatState(StateAccess::GetRounding),
        "va_start" | "va_copy" => Callee::SetArgumentList,
        "masked.load" | "masked.gather" => Callee::Masked(Op::LoadIf),
        "masked.store" | "masked.scatter" => Callee::Masked(Op::StoreIf),
        "objectsize" => Callee::ObjectSize,
        "experimental.noalias.scope.decl" => Callee::DeclareScopes,
        "read_register" | "read_volatile_register" => Callee::ReadRegister,
        "ptrmask" => Callee::PointerMask,
        "lround" | "llround" => Callee::RoundToInt(Op::FRound),
        "lrint" | "llrint" => Callee::RoundToInt(Op::FRint),
        "sincos" => Callee::SinCos,
        "convert.from.fp16" => Callee::HalfToFloat,
        "convert.to.fp16" => Callee::FloatToHalf,
        "vector.extract" => Callee::ExtractVector,
        "vector.insert" => Callee::InsertVector,
        "memcpy" | "memcpy.inline" => Callee::Memory(Op::MemCpy),
        "memmove" => Callee::Memory(Op::MemMove),
        "memset" | "memset.inline" => Callee::Memory(Op::MemSet),
        "ubsantrap" => Callee::Intrinsic(Intrinsic::Trap),
        _ if let Some(name) = name.strip_prefix("vector.reduce.") => Callee::Reduce(reduction(name)?),
        _ if let Some(name) = name.strip_prefix("experimental.constrained.") => {
            Callee::Constrained(constrained_operation(name)?)
        }
        _ => Callee::Op(operation(name)?),
    })
}

fn target(name: &str) -> Option<Callee> {
    Some(match name {
        "icmp" | "fcmp" => Callee::WaveCompare,
        "mov.dpp" => Callee::MovDpp,
        "dead" => Callee::Undefined,
        "unreachable" | "s.prefetch.data" | "s.buffer.prefetch.data" => Callee::Nothing,
        "addrspacecast.nonnull" => Callee::Op(Op::AddrSpaceCast),
        "fdiv.fast" => Callee::FastDivide,
        "rsq.clamp" => Callee::ClampedRsq,
        "s.buffer.load" => Callee::ScalarBufferLoad,
        "wave.reduce.sub" => Callee::WaveReduce(Op::Sub),
        "wave.reduce.fsub" => Callee::WaveReduce(Op::FSub),
        "wave.reduce.min" => Callee::WaveReduce(Op::SMin),
        "wave.reduce.max" => Callee::WaveReduce(Op::SMax),
        _ if let Some(name) = name.strip_prefix("wave.reduce.") => Callee::WaveReduce(reduction(name)?),
        "global.atomic.csub" => Callee::OldAtomic(Rmw::USubSat),
        "atomic.cond.sub.u32" => Callee::OldAtomic(Rmw::USubCond),
        "global.atomic.fmin.num" | "flat.atomic.fmin.num" => Callee::OldAtomic(Rmw::FMin),
        "global.atomic.fmax.num" | "flat.atomic.fmax.num" => Callee::OldAtomic(Rmw::FMax),
        "ldexp" => Callee::Op(Op::FLdexp),
        "global.load.lds" | "load.to.lds" => Callee::LoadToLds(Flags::NONE),
        "global.load.async.lds" | "load.async.to.lds" => Callee::LoadToLds(Flags::UNTRACKED),
        "atomic.inc" => Callee::OldAtomic(Rmw::UIncWrap),
        "atomic.dec" => Callee::OldAtomic(Rmw::UDecWrap),
        "ds.fadd" | "global.atomic.fadd" | "flat.atomic.fadd" => Callee::OldAtomic(Rmw::FAdd),
        "ds.fmin" | "global.atomic.fmin" | "flat.atomic.fmin" => Callee::OldAtomic(Rmw::FMin),
        "ds.fmax" | "global.atomic.fmax" | "flat.atomic.fmax" => Callee::OldAtomic(Rmw::FMax),
        _ => return name.strip_prefix("image.").map_or_else(|| buffer(name), image_callee).or_else(|| matrix(name)),
    })
}

fn matrix(name: &str) -> Option<Callee> {
    Matrix::ALL.iter().position(|matrix| matrix.name == name).map(|row| Callee::Matrix(row as u32))
}

fn buffer(name: &str) -> Option<Callee> {
    let (form, name) = name.split_once('.').filter(|(form, _)| matches!(*form, "raw" | "struct"))?;
    let name = name.strip_prefix("ptr.").unwrap_or(name);
    if let Some(callee) = format_callee(name, form == "struct") {
        return Some(callee);
    }
    if name.trim_end_matches(".ptr") == "atomic.buffer.load" {
        return Some(Callee::AtomicBufferLoad { indexed: form == "struct" });
    }
    let (op, rmw) = match name.strip_prefix("buffer.")? {
        "load" => (Op::BufferLoad, Rmw::Xchg),
        "store" => (Op::BufferStore, Rmw::Xchg),
        "load.lds" => (Op::BufferLoadToLds, Rmw::Xchg),
        "load.async.lds" => return Some(Callee::AsyncBufferLoad { indexed: form == "struct" }),
        "atomic.cmpswap" => (Op::BufferCmpXchg, Rmw::Xchg),
        other => (Op::BufferAtomic, atomic_operation(other.strip_prefix("atomic.")?)?),
    };
    Some(Callee::Buffer { op, rmw, indexed: form == "struct" })
}

pub fn atomic_operation(name: &str) -> Option<Rmw> {
    Some(match name {
        "swap" => Rmw::Xchg,
        "add" => Rmw::Add,
        "sub" => Rmw::Sub,
        "smin" => Rmw::SMin,
        "umin" => Rmw::UMin,
        "smax" => Rmw::SMax,
        "umax" => Rmw::UMax,
        "and" => Rmw::And,
        "or" => Rmw::Or,
        "xor" => Rmw::Xor,
        "inc" => Rmw::UIncWrap,
        "dec" => Rmw::UDecWrap,
        "fadd" => Rmw::FAdd,
        "fmin" => Rmw::FMin,
        "fmax" => Rmw::FMax,
        "cond.sub.u32" => Rmw::USubCond,
        "sub.clamp.u32" => Rmw::USubSat,
        _ => return None,
    })
}
