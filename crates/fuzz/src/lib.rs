//! Differential fuzzing: a seed gives a kernel with one right answer, the interpreter finds that answer, and the
//! compiled kernel must give it on the emulator. A kernel that does not is reduced to a few lines.
//!
//! Kernels are well defined by construction. Divisors, shift amounts and indices are guarded, loops count their trips,
//! each lane has memory of its own, and no result depends on the bits of a NaN.

mod case;
mod check;
mod generate;
mod program;
mod reduce;
mod types;

pub use case::Case;
pub use check::{Compiler, Failure};
pub use program::Program;
pub use reduce::reduce;

/// One processor of each design that differs in what the compiler must do.
pub const PROCESSORS: [&str; 13] = [
    "gfx600", "gfx700", "gfx803", "gfx900", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1010", "gfx1030", "gfx1100",
    "gfx1151", "gfx1201",
];
