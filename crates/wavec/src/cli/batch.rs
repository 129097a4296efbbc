//! `wavec compile --each`: many inputs, each to an output of its own.

use std::collections::HashSet;
use std::io::{IsTerminal, stderr};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Failure, Outcome, files};

const BAR_WIDTH: usize = 30;

/// Calls `compile` with each input and its output's path. One failure does not stop the others.
pub fn run(
    inputs: &[PathBuf],
    folder: &Path,
    extension: &str,
    threads: usize,
    compile: impl Fn(&Path, &Path) -> Outcome + Sync,
) -> Outcome {
    let jobs: Vec<_> =
        inputs.iter().map(|input| (input, folder.join(files::output_path(None, input, extension)))).collect();
    let mut outputs = HashSet::new();
    if let Some((input, _)) = jobs.iter().find(|(input, output)| files::is_standard(input) || !outputs.insert(output)) {
        return Err(Failure::usage(format!("with --each, {} needs a file name of its own", input.display())));
    }
    std::fs::create_dir_all(folder)
        .map_err(|error| Failure::input(format!("cannot create {}: {error}", folder.display())))?;
    let (done, total, shows_progress) = (AtomicUsize::new(0), jobs.len(), stderr().is_terminal());
    let outcomes = wavec_base::Threads(threads).map(
        jobs,
        |_| 1,
        1,
        |(input, output)| {
            let outcome = compile(input, &output);
            let done = done.fetch_add(1, Ordering::Relaxed) + 1;
            if shows_progress {
                eprint!("\r[{:BAR_WIDTH$}] {done}/{total}", "=".repeat(BAR_WIDTH * done / total));
            }
            outcome
        },
    );
    if shows_progress {
        eprint!("\r\x1b[K");
    }
    outcomes.into_iter().filter_map(Result::err).reduce(Failure::and).map_or(Ok(()), Err)
}
