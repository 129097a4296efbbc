//! What looks on after each instruction: the trace, the sanitizer and the timing model.

pub mod races;
pub mod timing;
pub mod trace;
pub mod twin;
