//! How a command fails: what is printed, and the exit status.

use std::path::Path;

use wavec::{Error, ErrorKind};
use wavec_base::Diagnostic;

const BAD_INPUT: u8 = 1;
const BAD_USAGE: u8 = 2;
const INTERNAL: u8 = 70;

pub type Outcome<T = ()> = Result<T, Failure>;

pub struct Failure {
    text: String,
    status: u8,
}

impl Failure {
    pub fn input(message: impl std::fmt::Display) -> Failure {
        Failure { text: format!("error: {message}"), status: BAD_INPUT }
    }

    pub fn usage(message: impl std::fmt::Display) -> Failure {
        Failure { text: format!("error: {message}"), status: BAD_USAGE }
    }

    /// An error about a file, with the line at fault if there is one.
    pub fn in_file(path: &Path, error: Error) -> Failure {
        let name = if super::files::is_standard(path) { Path::new("<stdin>") } else { path }.display();
        let text = match &error.location {
            Some(at) => {
                let indent: String = at.before.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
                format!("{name}:{error}\n{}{}\n{indent}^", at.before, at.after)
            }
            None => format!("{name}: {error}"),
        };
        Failure { text, ..error.into() }
    }

    /// Both messages, with the graver status.
    pub fn and(self, other: Failure) -> Failure {
        Failure { text: format!("{}\n{}", self.text, other.text), status: self.status.max(other.status) }
    }

    pub fn report(&self) -> u8 {
        eprintln!("{}", self.text);
        self.status
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure {
            text: error.to_string(),
            status: if error.kind == ErrorKind::Internal { INTERNAL } else { BAD_INPUT },
        }
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Failure {
        Failure::input(diagnostic)
    }
}
