//! What software must do that hardware does not check: waits for memory, and spacing around hazards.
//!
//! The rules see only each instruction's [`Footprint`], never a value, so they apply to any path through the code,
//! whether it is executed or not.

mod footprint;
mod gcn;
mod hazards;
mod matrix;
mod rdna;
mod span;
mod strict;
mod waits;

pub use footprint::{AluWait, Footprint, Kind, Role, Unit};
pub use hazards::{BrokenRule, HazardCache, HazardState, Hazards, StateId};
pub use matrix::{MatrixTiming, Pipe as MatrixPipe};
pub use span::{RegisterSet, Span};
pub use waits::{Counters, MissingWait, Reach};
