//! Control flow for lanes that share one program counter.
//!
//! On the generic IR, [`prepare`] brings a function into the form that selection expects and says which values differ
//! between lanes. The optimizer uses its parts: [`canonicalize_loops`] and [`Uniformity`]. On the machine IR,
//! [`transform_to_wave`] then makes the masks and branches that run it.

mod canonical;
mod exit_phis;
mod joins;
mod prepare;
mod reducible;
mod uniformity;
mod waterfall;
mod wave;

pub use canonical::canonicalize_loops;
pub use prepare::prepare;
pub use reducible::make_reducible;
pub use uniformity::Uniformity;
pub use wave::transform_to_wave;
pub use wavec_base::Shape;
