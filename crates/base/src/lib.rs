//! Ids, bit sets, graph analyses and diagnostics shared by wavec's crates.

mod diagnostic;

pub use diagnostic::{Diagnostic, Loc, Result};
