//! Errors that users see.

use std::fmt;

/// A byte offset into the input. Lines and columns are worked out only when an error is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Loc(pub u32);

impl Loc {
    pub const UNKNOWN: Loc = Loc(u32::MAX);

    /// Other places are unknown, or stand for the debug locations of bitcode.
    pub fn is_in_text(self) -> bool {
        self.0 < 1 << 31
    }

    pub fn offset(self) -> Option<usize> {
        (self != Loc::UNKNOWN).then_some(self.0 as usize)
    }
}

impl Default for Loc {
    fn default() -> Self {
        Loc::UNKNOWN
    }
}

/// A refusal of the input. Faults of our own panic instead, and the driver reports them as internal errors.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    pub loc: Loc,
}

impl Diagnostic {
    #[cold]
    pub fn at(loc: Loc, message: impl Into<String>) -> Self {
        Diagnostic { message: message.into(), loc }
    }

    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self::at(Loc::UNKNOWN, message)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}

/// A limit on how far a small input may expand. A fuzzer gets a far lower one, so that it reaches the refusal quickly.
pub const fn size_limit(limit: u64) -> u64 {
    if cfg!(fuzzing) { limit >> 9 } else { limit }
}

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;
