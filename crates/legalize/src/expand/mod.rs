//! Expansions: each takes an instruction that no block lists, emits what it means and returns the result.

pub mod bytes;
pub mod convert;
pub mod divide;
pub mod float;
pub mod integer;
pub mod intrinsic;
pub mod math;
pub mod memory;
pub mod pointer;
pub mod vector;
pub mod wide;
