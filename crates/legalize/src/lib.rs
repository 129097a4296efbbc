//! Rewrites generic IR into the operations and types that a processor has.
//!
//! [`lower`] makes the rewrites that need new blocks. [`legalize`] then makes all others, in one walk that the table in
//! `rules.rs` drives. Neither needs the optimizer, though both leave it work. On a processor without 16-bit floats:
//!
//! ```text
//! v2 = fceil <2 x half> v1    =>    v3 = unmerge half v1, 0      v7 = unmerge half v1, 16
//!                                   v4 = fpext float v3          ...
//!                                   v5 = fceil float v4          v10 = fptrunc half v9
//!                                   v6 = fptrunc half v5         v2 = merge <2 x half> v6, v10
//! ```
//!
//! # Legal IR
//!
//! This is what selection may rely on, and what [`verify`] checks.
//!
//! - **Types** are `i1`, and any type of 8, 16 or a multiple of 32 bits up to 1024, but no vector of `i1`. A value of
//!   under 32 bits lies in the low part of a register whose other bits are arbitrary. Only parameters and what calls
//!   and returns pass can have other types; those meet nothing but `Merge`, `Unmerge`, `Bitcast` and extensions.
//! - **On every type**: constants, `Phi`, `Freeze`, `Select` on one `i1`, `Bitcast`, `PtrToInt`, `IntToPtr`, and
//!   `Merge`, `Unmerge` and scalar `Trunc` and `AnyExt` of whole bytes. `Trunc` may also give `i1`.
//! - **`i1`**: `And`, `Or`, `Xor`. `ZExt`, `SExt` and `AnyExt` take `i1`, `i8`, `i16` or `i32` to `i16`, `i32` or
//!   `i64`.
//! - **`i32`**: `Add`, `Sub`, `Mul`, `UMulH`, `SMulH`, bitwise operations, shifts, `FShr`, minima and maxima, `Abs`,
//!   `Ctpop`, `BitReverse`, `SExtInReg`, `ICmp` and the four carry operations; `BSwap` and saturating sums where the
//!   processor has them.
//! - **`i64`**: `Add`, `Sub`, `Mul`, bitwise operations, `ICmp`, and shifts by an `i32`.
//! - **`i16`**, with 16-bit instructions: `Add`, `Sub`, `Mul`, bitwise operations, shifts by an `i16`, minima, maxima,
//!   `ICmp`, and saturating sums where the processor has them. With packed instructions, the same but `ICmp` on two
//!   lanes. Bitwise operations also work on any vector of narrow lanes that fills one or two dwords.
//! - **Pointers** of 32 and 64 bits: `PtrAdd`, `ICmp`.
//! - **`float`, `double`** and, with 16-bit instructions, **`half`**: `FAdd`, `FSub`, `FMul`, `FMa`, sign operations,
//!   `FCanonicalize`, `FMinNum`, `FMaxNum`, `FLdexp` by an `i32` and `FCmp`; roundings, `FMad`, `FMinimum` and
//!   `FMaximum` where the processor has them. With packed instructions, `FAdd`, `FSub`, `FMul`, `FMa` and `FNeg` on two
//!   lanes, and for halves also `FAbs`, `FCanonicalize`, `FMinNum` and `FMaxNum`. `bfloat` has no arithmetic.
//! - **Conversions**: one step between `half`, `float` and `double`; `float` to `bfloat` (also two lanes) where the
//!   processor has it; between `i32` and `float` or `double`.
//! - **Indexing** by a variable `i32`, in vectors of more than eight dwords with 32- or 64-bit lanes.
//! - **Loads and stores** of 1, 2, 4, 8, 12 or 16 bytes, at an alignment that their space supports; in LDS also of two
//!   aligned halves. Aligned loads of unchanging global memory may have 32 or 64 bytes. Atomics are native.
//! - **Intrinsics** that are instructions; those that move data between lanes move 32 bits.

mod calls;
mod capabilities;
mod class;
mod emit;
mod expand;
mod legalizer;
mod lower;
mod pieces;
mod rules;

use wavec_base::{Diagnostic, Loc, Result};
use wavec_ir::{Function, Op, Terminator};
use wavec_isa::Target;

pub use calls::lower_calls;
use capabilities::Capabilities;

/// Adds a faster path to 64-bit divisions, for operands that fit 32 bits. It is optional, and comes before [`lower`].
pub fn bypass_divisions(function: &mut Function) {
    lower::bypass::run(function)
}

/// Replaces switches, memory intrinsics, float remainders, very wide divisions and atomics that the target lacks.
pub fn lower(function: &mut Function, target: &Target) -> Result<()> {
    lower::run(function, target)
}

/// Makes a lowered function legal. It drops unreachable blocks, and otherwise leaves the graph as it is.
pub fn legalize(function: &mut Function, target: &Target) -> Result<()> {
    legalizer::run(function, Capabilities::of(target, &function.attributes))
}

/// Tells which instructions are legal, for one target and one function's float mode.
#[derive(Clone, Copy)]
pub struct Legality(Capabilities);

impl Legality {
    pub fn new(function: &Function, target: &Target) -> Self {
        Legality(Capabilities::of(target, &function.attributes))
    }

    #[inline]
    pub fn is_legal(self, function: &Function, value: wavec_ir::Value) -> bool {
        matches!(rules::action(function, self.0, value), Some(rules::Action::Legal))
            || pieces::is_at_boundary(function, value)
    }
}

/// The instructions that [`lower`] and [`legalize`] would rewrite: each one's place, its operation and type, and how.
pub fn expansions(function: &Function, target: &Target) -> Result<Vec<(Loc, String, &'static str)>> {
    let mut lowered = function.clone();
    lower(&mut lowered, target)?;
    let mut kept = vec![false; lowered.value_count()];
    lowered.blocks.values().flat_map(|data| &data.insts).for_each(|value| kept[value.index()] = true);
    let legality = Legality::new(function, target);
    let describe = |&value: &wavec_ir::Value| {
        let action = match rules::action(function, legality.0, value) {
            _ if !kept[value.index()] => "lowered to other operations or a loop",
            // Taking values apart and joining them is bookkeeping.
            _ if legality.is_legal(function, value) || matches!(function[value].op, Op::Merge | Op::Unmerge) => {
                return None;
            }
            Some(rules::Action::Widen(_)) => "widened to whole dwords",
            Some(rules::Action::Promote) => "computed in single precision",
            Some(rules::Action::Split(1)) => "split into lanes",
            Some(rules::Action::Split(_)) => "split into pairs of lanes",
            _ => "expanded",
        };
        let inst = function[value];
        let name = function.intrinsic(value).map_or(inst.op.name(), |intrinsic| intrinsic.name());
        let has_result = inst.ty != wavec_ir::Type::VOID && !matches!(inst.op, Op::ICmp | Op::FCmp);
        let ty = function.args(value).last().filter(|_| !has_result).map_or(inst.ty, |last| function[last].ty);
        Some((inst.loc, format!("{name} {ty}"), action))
    };
    Ok(function.blocks.values().flat_map(|data| &data.insts).filter_map(describe).collect())
}

/// Names the first instruction that selection would not understand.
pub fn verify(function: &Function, target: &Target) -> Result<()> {
    let legality = Legality::new(function, target);
    for (block, data) in function.blocks.iter() {
        if let Some(&value) = data.phis.iter().chain(&data.insts).find(|&&value| !legality.is_legal(function, value)) {
            let (inst, operands) = (function[value], function.args(value).map(|arg| function[arg].ty));
            let (name, operands) = (inst.op.name(), operands.collect::<Vec<_>>());
            return Err(Diagnostic::at(inst.loc, format!("{value} = {name} {} of {operands:?} is not legal", inst.ty)));
        }
        if matches!(data.terminator, Terminator::Switch { .. }) {
            return Err(Diagnostic::at(data.loc, format!("the switch of {block} is not legal")));
        }
    }
    Ok(())
}
