//! Rough counts of the machine instructions that an operation becomes.

use wavec_ir::{Effect, Function, Op, Value};

/// What the wait for a load is worth.
pub(crate) const OF_WAITING: u32 = 8;

/// Whether selection usually absorbs it into its user, as a register name, a modifier or an offset.
pub(crate) fn is_free(function: &Function, value: Value) -> bool {
    use Op::*;
    match function[value].op {
        Forward | Removed | Result | Freeze | Trunc | AnyExt | Bitcast | PtrToInt | IntToPtr => true,
        Unmerge | FNeg | FAbs => true,
        PtrAdd => function[function.arg(value, 1)].op == Const,
        _ => false,
    }
}

/// The simple operations that addresses and bounds checks are made of.
pub(crate) fn is_integer_arithmetic(op: Op) -> bool {
    use Op::*;
    (Select..=SMulH).contains(&op) || (And..=Abs).contains(&op) || matches!(op, ICmp | Trunc | ZExt | SExt | PtrAdd)
}

pub(crate) fn of(function: &Function, value: Value) -> u32 {
    use Op::*;
    let inst = &function[value];
    let per_dword = match inst.op {
        _ if is_free(function, value) => 0,
        Merge => return 1,
        Load | Store | BufferLoad | BufferStore | Matrix => return inst.ty.dwords().div_ceil(4).max(1),
        UDiv | SDiv | URem | SRem | FRem | FPow | FPowI => 24,
        FDiv | FSqrt | FExp | FExp10 | FLog | FLog10 | FRound | ExtractElement | InsertElement => 10,
        FExp2 | FLog2 | FSin | FCos | Intrinsic => 3,
        _ => 1,
    };
    per_dword * inst.ty.dwords().max(1)
}

/// `None` if it must not run where the program does not ask for it.
pub(crate) fn of_speculating(function: &Function, value: Value) -> Option<u32> {
    (function.effect(value) == Effect::Pure).then(|| of(function, value))
}
