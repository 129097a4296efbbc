//! Reads LLVM IR into the generic IR, with no LLVM-shaped copy between.
//!
//! `text` and `bitcode` know the two forms, and `build` knows what each construct means: it flattens aggregates, expands constant
//! expressions and address arithmetic, and maps intrinsics to operations. `docs/input.md` lists what is accepted.

use wavec_base::{Diagnostic, Loc};
use wavec_ir::Module;

/// Returns an error that the reader will place at the statement being read.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::error(format_args!($($message)*)))
    };
}

mod bitcode;
mod build;
mod text;

pub use bitcode::is_bitcode;

const MAX_INPUT_BYTES: usize = 1 << 30;
/// Of types, constants and aliases, which are read by recursion.
const MAX_NESTING: u32 = 64;

/// The error is boxed so that results fit in registers.
type Result<T> = std::result::Result<T, Box<Diagnostic>>;

#[cold]
fn error(message: std::fmt::Arguments) -> Box<Diagnostic> {
    Box::new(Diagnostic::new(message.to_string()))
}

/// Gives a place to an error that has none.
#[cold]
fn locate(mut error: Box<Diagnostic>, loc: Loc) -> Box<Diagnostic> {
    if error.loc == Loc::UNKNOWN {
        error.loc = loc;
    }
    error
}

fn lossy(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}

/// Reads and verifies a module of text or bitcode. No function of the result has an unreachable block.
pub fn read(bytes: &[u8]) -> wavec_base::Result<Module> {
    if bytes.len() > MAX_INPUT_BYTES {
        return Err(Diagnostic::new("the input is larger than the limit of 1 GiB"));
    }
    let module = if is_bitcode(bytes) { bitcode::read(bytes) } else { text::read(bytes) }.map_err(|error| *error)?;
    wavec_ir::verify(&module)?;
    Ok(module)
}
