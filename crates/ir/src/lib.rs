//! The generic IR: SSA with the operations of LLVM's generic MIR, plus target operations.
//!
//! There are no aggregates, no one-element vectors and no constant expressions: readers flatten them. A [`Value`] is
//! the instruction that makes it. Constants, parameters and static addresses belong to no block and dominate every use.

mod assembly;
mod builder;
mod function;
mod intrinsic;
mod known_bits;
mod matrix;
mod memory;
mod module;
mod op;
mod print;
mod texel;
mod types;
mod typing;
mod verify;

pub use assembly::{Assembly, AssemblyOperand, Constraint};
pub use builder::Builder;
pub use function::{BlockData, Function, Inst, Slot, StackSlot, Terminator, Value};
pub use intrinsic::{Effect, Intrinsic, Spread};
pub use known_bits::{Known, KnownBits};
pub use matrix::{Element, Matrix, MatrixFamily};
pub use memory::{Access, AccessFlags, AccessId, Ordering, Rmw, Scope};
pub use module::*;
pub use op::{Flags, FloatPredicate, IntPredicate, Op};
pub use texel::{Texel, TexelFlags, TexelKind};
pub use types::{AddressSpace, Kind, Type};
pub use verify::{verify, verify_function, verify_within};
pub use wavec_base::Block;

/// A mask of the low `bits` bits, up to 64.
#[inline]
pub const fn low_mask(bits: u32) -> u64 {
    if bits >= 64 { u64::MAX } else { (1 << bits) - 1 }
}

/// Reads the low `bits` bits, from 1 to 64, as a signed number.
#[inline]
pub const fn sign_extend(value: u64, bits: u32) -> i64 {
    ((value << (64 - bits)) as i64) >> (64 - bits)
}
