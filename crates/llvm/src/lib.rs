//! Reads LLVM IR into the generic IR, with no LLVM-shaped copy between.
//!
//! `text` and `bitcode` know the two forms, and `build` knows what each construct means: it flattens aggregates, expands constant
//! expressions and address arithmetic, and maps intrinsics to operations. `docs/input.md` lists what is accepted.

use wavec_base::{Diagnostic, Loc, Threads};
use wavec_ir::{FunctionId, Module};

/// Returns an error that the reader will place at the statement being read.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::error(format_args!($($message)*)))
    };
}

mod bitcode;
mod bodies;
mod build;
mod link;
mod text;

pub use bitcode::is_bitcode;

const MAX_INPUT_BYTES: usize = 1 << 30;
/// Verifying so many takes several times as long as starting a thread.
const VALUES_PER_THREAD: usize = 8000;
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

/// A module whose symbols have been read, and whose functions are read on demand.
enum Input<'a> {
    Text(Box<text::Parser<'a>>),
    Bitcode(Box<bitcode::Reader<'a>>),
}

impl<'a> Input<'a> {
    fn open(bytes: &'a [u8], is_library: bool) -> Result<Input<'a>> {
        Ok(if is_bitcode(bytes) {
            Input::Bitcode(bitcode::open(bytes, is_library)?)
        } else {
            Input::Text(text::open(bytes)?)
        })
    }

    fn module(&self) -> &Module {
        match self {
            Input::Text(parser) => &parser.context.module,
            Input::Bitcode(reader) => &reader.context.module,
        }
    }

    fn module_mut(&mut self) -> &mut Module {
        match self {
            Input::Text(parser) => &mut parser.context.module,
            Input::Bitcode(reader) => &mut reader.context.module,
        }
    }

    fn has_body(&self, id: FunctionId) -> bool {
        !self.module().functions[id].is_declaration()
            || match self {
                Input::Text(parser) => parser.body_length(id) > 0,
                Input::Bitcode(reader) => reader.has_body(id),
            }
    }

    /// Makes sure that the module has the symbol of this name, if the input does.
    fn reveal(&mut self, name: &str) -> Result<()> {
        if let Input::Bitcode(reader) = self { reader.reveal_named(name) } else { Ok(()) }
    }

    fn load(&mut self, id: FunctionId) -> Result<()> {
        match self {
            Input::Text(parser) => parser.load(id),
            Input::Bitcode(reader) => reader.load(id),
        }
    }
}

/// A refusal, and the number of the input that it is about. Its place is within that input.
#[derive(Debug)]
pub struct InputError {
    pub input: usize,
    pub diagnostic: Diagnostic,
}

impl InputError {
    /// The places of a linked module run through its sources in order, with one between each two.
    pub fn within(sources: &[&[u8]], mut diagnostic: Diagnostic) -> InputError {
        let mut input = 0;
        while input + 1 < sources.len()
            && diagnostic.loc.is_in_text()
            && diagnostic.loc.0 as usize > sources[input].len()
        {
            diagnostic.loc.0 -= sources[input].len() as u32 + 1;
            input += 1;
        }
        InputError { input, diagnostic }
    }
}

/// The debug locations of `module`, which was read from `bytes`.
pub fn source_map(bytes: &[u8], module: &Module) -> wavec_base::SourceMap {
    if is_bitcode(bytes) { module.source_map.clone() } else { text::lines::source_map(bytes) }
}

/// Reads and verifies a module of text or bitcode. No function of the result has an unreachable block.
pub fn read(bytes: &[u8]) -> wavec_base::Result<Module> {
    read_linked(&[bytes], Threads::ONE).map_err(|error| error.diagnostic)
}

/// Like [`read`], for a module followed by the libraries that it may use.
pub fn read_linked(sources: &[&[u8]], threads: Threads) -> std::result::Result<Module, InputError> {
    let refusal = |message| InputError { input: 0, diagnostic: Diagnostic::new(message) };
    if sources.iter().map(|source| source.len()).sum::<usize>() > MAX_INPUT_BYTES {
        return Err(refusal("the input is larger than the limit of 1 GiB"));
    } else if sources.is_empty() {
        return Err(refusal("there is no input"));
    }
    let (module, unverified) = link::link(sources, threads)?;
    let verify = |function| wavec_ir::verify_within(function, &module);
    let functions = unverified.into_iter().map(|id| &module.functions[id]);
    let outcomes = threads.map(functions, |function| function.value_count(), VALUES_PER_THREAD, verify);
    outcomes.into_iter().try_for_each(|outcome| outcome.map_err(|finding| InputError::within(sources, finding)))?;
    Ok(module)
}
