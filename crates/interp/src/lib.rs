//! Runs the generic IR a wave at a time. It is the reference for every pass: a function must compute the same before
//! and after. It shares no arithmetic with the compiler or the emulator.
//!
//! Where the IR leaves a choice, this is what it takes:
//!
//! - Undefined values, poison and fresh LDS or private memory hold a fixed, unlikely bit pattern, so that relying on
//!   them shows. A broken promise in `Flags` is not poison here.
//! - Every NaN that arithmetic makes is the positive quiet one. `FMulAdd` is fused. Division and the float functions
//!   are as accurate as the host's, whatever error is allowed.
//! - Lanes reconverge as early as they can, and run each iteration of a loop together.
//! - Memory is sequentially consistent. Waves of a workgroup take turns, and workgroups run one after another.
//!
//! An access that is out of bounds or less aligned than it claims is an error, and so is reaching `unreachable`.

mod access;
mod arithmetic;
mod dispatch;
mod float;
mod hardware;
mod integer;
mod lanes;
mod matrix;
mod memory;
mod minifloat;
mod packed;
mod program;
mod registers;
mod step;
mod wave;

pub use dispatch::{call, call_bytes, run};
use wavec_ir::{FunctionId, Value};
pub use wavec_launch::{Argument, Launch};

/// Repeated through undefined values.
const GARBAGE: u8 = 0xb5;

/// A fault of the program, before it is given a place.
type Fallible<T = ()> = Result<T, String>;

/// What the processor decides, and what to check.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// 32 or 64.
    pub wave_size: u32,
    /// 8-bit floats have OCP's formats rather than the FNUZ ones.
    pub ocp_fp8: bool,
    /// `ds.permute` and `ds.bpermute` stay within each group of 32 lanes.
    pub permutes_within_32_lanes: bool,
    pub approximation: Approximation,
    /// The values that must be equal in all lanes that compute them together.
    pub is_uniform: Option<&'a dyn Fn(FunctionId, Value) -> bool>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        let approximation = Approximation::Nearest;
        Options { wave_size: 64, ocp_fp8: false, permutes_within_32_lanes: false, approximation, is_uniform: None }
    }
}

/// How the hardware's approximate instructions err: `Rcp`, `Rsq`, `Sqrt`, `Exp2`, `Log2`, `Sin` and `Cos`. The manuals
/// allow one ulp for `float`, and 2^29 for `double`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approximation {
    Nearest,
    AwayFromZero,
    TowardZero,
    /// One way or the other, by a hash of the operand.
    Mixed,
}

impl Approximation {
    pub const ALL: [Approximation; 4] = [Self::Nearest, Self::AwayFromZero, Self::TowardZero, Self::Mixed];
}

/// The lanes of a mask, lowest first.
fn lanes_of(mut mask: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros());
        mask &= mask.wrapping_sub(1);
        lane
    })
}
