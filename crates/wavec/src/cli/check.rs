//! `wavec check`.

use std::path::PathBuf;

use super::compile::Codegen;
use super::run::{about, code_object};
use super::{Failure, Outcome, files};

#[derive(clap::Args)]
pub struct Args {
    /// A code object, or LLVM IR to compile first
    file: PathBuf,
    /// Also report the hazards that llc 22 does not guard
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    codegen: Codegen,
}

pub fn run(args: &Args) -> Outcome {
    let code_object = code_object(&args.file, &files::read(&args.file)?, &args.codegen)?;
    let check = if args.strict { wavec_emu::check_strictly } else { wavec_emu::check };
    let findings = check(&code_object).map_err(|error| about(&args.file, error))?;
    for finding in &findings {
        eprintln!("{}: {finding}", args.file.display());
    }
    match findings.len() {
        0 => Ok(()),
        1 => Err(Failure::input("1 finding")),
        count => Err(Failure::input(format!("{count} findings"))),
    }
}
