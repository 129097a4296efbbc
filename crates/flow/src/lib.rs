//! Control flow for lanes that share one program counter.
//!
//! On the generic IR, [`prepare`] brings a function into the form that selection expects and says which values differ
//! between lanes. The optimizer uses its parts: [`canonicalize_loops`] and [`Uniformity`].

mod canonical;
mod exit_phis;
mod joins;
mod prepare;
mod reducible;
mod shape;
mod uniformity;
mod waterfall;

pub use canonical::canonicalize_loops;
pub use prepare::prepare;
pub use reducible::make_reducible;
pub use shape::Shape;
pub use uniformity::Uniformity;
