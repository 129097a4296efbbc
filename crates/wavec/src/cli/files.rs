//! Reading inputs and writing outputs, where `-` is a standard stream.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::{fs, process};

use super::{Failure, Outcome};

/// Places in a file are 32-bit offsets.
const MAX_INPUT_BYTES: u64 = 1 << 31;

pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn read(path: &Path) -> Outcome<Vec<u8>> {
    let too_long = || io::Error::other("it is over the limit of 2 GiB");
    let read = || {
        let mut bytes = Vec::new();
        if is_standard(path) {
            io::stdin().take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)?;
        } else {
            let file = fs::File::open(path)?;
            bytes.reserve(
                Some(file.metadata()?.len()).filter(|&size| size <= MAX_INPUT_BYTES).ok_or_else(too_long)? as usize
            );
            file.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)?;
        }
        if bytes.len() as u64 > MAX_INPUT_BYTES { Err(too_long()) } else { Ok(bytes) }
    };
    read().map_err(|error| Failure::input(format!("cannot read {}: {error}", path.display())))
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
