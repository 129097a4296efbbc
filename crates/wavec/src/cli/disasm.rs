//! `wavec disasm`.

use std::path::PathBuf;

use super::{Failure, Outcome, files};

#[derive(clap::Args)]
pub struct Args {
    /// A code object or a relocatable object, or - for standard input
    file: PathBuf,
    /// Where to write
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Outcome {
    let text = wavec_asm::disassemble(&files::read(&args.file)?);
    files::write(&args.output, text.map_err(|error| Failure::in_file(&args.file, error.into()))?.as_bytes())
}
