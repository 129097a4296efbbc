//! Reading inputs and writing outputs, where `-` is a standard stream.

use std::io::{self, Read, Write};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::{fs, process};

use memmap2::{Mmap, MmapOptions};

use super::{Failure, Outcome};

const MAX_SOURCE_GIB: u64 = 1;
const MAX_FILE_GIB: u64 = 2;
const MIN_MAPPED_BYTES: u64 = 128 << 10;

pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// An object or an array.
pub fn read(path: &Path) -> Outcome<Vec<u8>> {
    read_up_to(path, MAX_FILE_GIB).map_err(|error| unreadable(path, &error))
}

/// The bytes of IR or assembly.
pub enum Source {
    Read(Vec<u8>),
    Mapped(Mmap),
}

impl Deref for Source {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Source::Read(bytes) => bytes,
            Source::Mapped(bytes) => bytes,
        }
    }
}

pub fn read_source(path: &Path) -> Outcome<Source> {
    let is_large =
        |file: fs::Metadata| file.is_file() && (MIN_MAPPED_BYTES..=MAX_SOURCE_GIB << 30).contains(&file.len());
    let source = if !is_standard(path) && fs::metadata(path).is_ok_and(is_large) {
        map(path).map(Source::Mapped)
    } else {
        read_up_to(path, MAX_SOURCE_GIB).map(Source::Read)
    };
    source.map_err(|error| unreadable(path, &error))
}

#[allow(unsafe_code, reason = "copying takes half a millisecond a megabyte, on one thread")]
fn map(path: &Path) -> io::Result<Mmap> {
    // SAFETY: an input must not change while it is compiled, as with other compilers. Our outputs are written after.
    unsafe { MmapOptions::new().map_copy_read_only(&fs::File::open(path)?) }
}

pub fn read_included(path: &Path) -> io::Result<Vec<u8>> {
    read_up_to(path, MAX_SOURCE_GIB)
}

fn unreadable(path: &Path, error: &io::Error) -> Failure {
    Failure::input(format!("cannot read {}: {error}", path.display()))
}

/// A file that is too large is refused unread.
fn read_up_to(path: &Path, gib: u64) -> io::Result<Vec<u8>> {
    let (limit, mut bytes) = (gib << 30, Vec::new());
    let check = |size| {
        if size > limit { Err(io::Error::other(format!("it is over the limit of {gib} GiB"))) } else { Ok(size) }
    };
    let mut input: Box<dyn Read> = if is_standard(path) {
        Box::new(io::stdin())
    } else {
        let file = fs::File::open(path)?;
        bytes.reserve(check(file.metadata()?.len())? as usize);
        Box::new(file)
    };
    input.by_ref().take(limit).read_to_end(&mut bytes)?;
    // One more byte in the buffer would double it.
    check(bytes.len() as u64 + io::copy(&mut input.take(1), &mut io::sink())?)?;
    Ok(bytes)
}

/// Replaces a file whole or not at all.
pub fn write(path: &Path, bytes: &[u8]) -> Outcome {
    let result = if is_standard(path) {
        let written = io::stdout().write_all(bytes).and_then(|()| io::stdout().flush());
        written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
    } else if fs::symlink_metadata(path).is_ok_and(|existing| !existing.is_file()) {
        // A device, a pipe or a link must stay what it is.
        fs::write(path, bytes)
    } else {
        let temporary = path.with_added_extension(format!("{}.tmp", process::id()));
        let written = fs::write(&temporary, bytes).and_then(|()| fs::rename(&temporary, path));
        written.inspect_err(|_| _ = fs::remove_file(&temporary))
    };
    result.map_err(|error| Failure::input(format!("cannot write {}: {error}", path.display())))
}

/// The output that was asked for, or else one named after the input, in the current directory.
pub fn output_path(output: Option<&Path>, input: &Path, extension: &str) -> PathBuf {
    match (output, input.file_name()) {
        (Some(output), _) => output.into(),
        (None, Some(name)) if !is_standard(input) => Path::new(name).with_extension(extension),
        (None, _) => "-".into(),
    }
}
