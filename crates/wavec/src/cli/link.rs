//! `wavec link`.

use std::path::PathBuf;

use wavec_elf::Object;

use super::{Failure, Outcome, files};

#[derive(clap::Args)]
pub struct Args {
    /// Relocatable objects, wavec's or LLVM's
    #[arg(value_name = "OBJECT", required = true)]
    objects: Vec<PathBuf>,
    /// Where to write the code object, or - for standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Outcome {
    let read =
        |path: &PathBuf| Object::parse(&files::read(path)?).map_err(|error| Failure::in_file(path, error.into()));
    let objects = args.objects.iter().map(read).collect::<Outcome<Vec<_>>>()?;
    files::write(&args.output, &wavec_elf::link(&objects)?)
}
