//! Runs the `wavec` command as a user does.

use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Outcome {
    pub status: i32,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// An empty folder for one test.
pub fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

pub fn wavec(folder: &Path, arguments: impl IntoIterator<Item = impl AsRef<std::ffi::OsStr>>) -> Outcome {
    let output = Command::new(env!("CARGO_BIN_EXE_wavec")).current_dir(folder).args(arguments).output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    Outcome { status: output.status.code().expect("no signal"), stdout: output.stdout, stderr }
}
