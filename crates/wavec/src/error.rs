//! Errors, with their place in the input.

use std::fmt;

use wavec_base::Diagnostic;
use wavec_llvm::InputError;

/// Of a longer line, only this many characters on each side of the place are kept.
const EXCERPT_REACH: usize = 80;

/// A message may quote a name or a type of any length. This many bytes are kept at each end.
const MESSAGE_REACH: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The input is invalid, or uses something that wavec or the target lacks.
    Input,
    /// A fault in wavec.
    Internal,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// From 1, like the column, which counts characters.
    pub line: usize,
    pub column: usize,
    /// The line's text before the place, and from it on.
    pub before: String,
    pub after: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    /// Which of several inputs it is about, from 0.
    pub input: usize,
    pub location: Option<Box<Location>>,
}

impl Error {
    /// Places a refusal in the text that it is about.
    pub fn in_source(diagnostic: Diagnostic, source: &[u8]) -> Error {
        let location =
            diagnostic.loc.offset().and_then(|offset| source.split_at_checked(offset)).map(|(before, after)| {
                let ends_line = |byte: &u8| matches!(byte, b'\n' | b'\r');
                let line = before.split(ends_line).count() - before.windows(2).filter(|pair| pair == b"\r\n").count();
                let before = String::from_utf8_lossy(before.rsplit(ends_line).next().unwrap_or_default());
                let after = String::from_utf8_lossy(after.split(ends_line).next().unwrap_or_default());
                let before = before.trim_start_matches('\u{feff}');
                let column = before.chars().count() + 1;
                let before = before.chars().skip((column - 1).saturating_sub(EXCERPT_REACH)).collect();
                Box::new(Location {
                    line,
                    column,
                    before,
                    after: after.trim_end().chars().take(EXCERPT_REACH).collect(),
                })
            });
        Error { kind: ErrorKind::Input, message: shortened(diagnostic.message), input: 0, location }
    }

    pub(crate) fn in_input(refusal: InputError, sources: &[&[u8]]) -> Error {
        let source = sources.get(refusal.input).copied().unwrap_or_default();
        Error { input: refusal.input, ..Error::in_source(refusal.diagnostic, source) }
    }

    /// Places a refusal of a module that was linked from `sources`.
    pub(crate) fn in_linked(diagnostic: Diagnostic, sources: &[&[u8]]) -> Error {
        Error::in_input(InputError::within(sources, diagnostic), sources)
    }

    pub fn input(message: impl fmt::Display) -> Error {
        Error { kind: ErrorKind::Input, message: message.to_string(), input: 0, location: None }
    }

    /// Runs `work`, and reports a panic as a fault of ours in `place`.
    pub fn catching<T>(place: impl FnOnce() -> String, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            let message = format!("in {}: {}", place(), cause.unwrap_or("no message"));
            Err(Error { kind: ErrorKind::Internal, message, input: 0, location: None })
        })
    }
}

fn shortened(mut message: String) -> String {
    if message.len() > 3 * MESSAGE_REACH {
        let middle =
            message.floor_char_boundary(MESSAGE_REACH)..message.floor_char_boundary(message.len() - MESSAGE_REACH);
        message.replace_range(middle, " ... ");
    }
    message
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Error {
        Error::input(diagnostic.message)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{}:{}: ", location.line, location.column)?;
        }
        write!(f, "{}: {}", if self.kind == ErrorKind::Internal { "internal error" } else { "error" }, self.message)
    }
}

impl std::error::Error for Error {}
