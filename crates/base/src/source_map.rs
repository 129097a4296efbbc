//! Where the input's instructions come from, according to its debug information.

use crate::Loc;

/// A place in the program that a front end compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// Indexes [`SourceMap::files`].
    pub file: u32,
    /// From 1, like the column. Zero means unknown.
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceMap {
    pub files: Vec<String>,
    /// By rising place. Each holds up to the next.
    pub places: Vec<(Loc, Option<Position>)>,
}

impl SourceMap {
    /// Of a file whose name may be relative to `directory`.
    pub fn path(directory: &str, name: &str) -> String {
        let is_whole = directory.is_empty() || name.starts_with('/');
        if is_whole { name.into() } else { format!("{}/{name}", directory.trim_end_matches('/')) }
    }

    /// Returns the file's index.
    pub fn add_file(&mut self, directory: &str, name: &str) -> u32 {
        self.files.push(Self::path(directory, name));
        self.files.len() as u32 - 1
    }

    /// Gives a position a place past the end of any input, for inputs that are not text.
    pub fn add_place(&mut self, position: Position) -> Loc {
        let loc = Loc(1 << 31 | self.places.len() as u32);
        self.places.push((loc, Some(position)));
        loc
    }

    pub fn position(&self, loc: Loc) -> Option<Position> {
        let after = self.places.partition_point(|(start, _)| start.0 <= loc.0);
        self.places[..after].last().filter(|_| loc != Loc::UNKNOWN)?.1
    }
}
