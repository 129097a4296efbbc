//! `wavec explain`.

use std::path::{Path, PathBuf};

use wavec::Emit;
use wavec::explanation::Explanation;

use super::compile::Codegen;
use super::run::{ELF_MAGIC, about, code_object};
use super::{Failure, Outcome, files};

#[derive(clap::Args)]
pub struct Args {
    /// LLVM IR, or a code object from any compiler, which has no source lines
    input: PathBuf,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
    /// Also write a page with a pressure chart, and source beside assembly
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// Explain only this kernel or function
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// The dynamic LDS of a launch, which counts towards occupancy
    #[arg(long, value_name = "BYTES", default_value_t = 0)]
    lds: u32,
    #[command(flatten)]
    codegen: Codegen,
}

pub fn run(args: &Args) -> Outcome {
    let (path, source) = (&args.input, files::read_source(&args.input)?);
    let mut explanation = if source.starts_with(ELF_MAGIC) {
        let object = code_object(path, &source, &args.codegen)?;
        Explanation::new(&object, &[], &Default::default(), args.lds).map_err(|error| about(path, error))?
    } else {
        let options = args.codegen.options(Emit::CodeObject)?;
        wavec::explain(&source, &options, args.lds).map_err(|error| Failure::in_file(path, error))?
    };
    if let Some(name) = &args.kernel {
        explanation.functions.retain(|function| function.name == *name);
        if explanation.functions.is_empty() {
            return Err(Failure::input(format!("{} defines no function `{name}`", path.display())));
        }
    }
    if let Some(page) = &args.html {
        files::write(page, explanation.to_html().as_bytes())?;
        if files::is_standard(page) {
            return Ok(());
        }
    }
    files::write(Path::new("-"), if args.json { explanation.to_json() } else { explanation.to_string() }.as_bytes())
}
