//! `wavec asm`.

use std::io;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use wavec::Error;
use wavec_isa::Target;

use super::{Failure, Outcome, files};

#[derive(clap::Args)]
pub struct Args {
    /// Assembly in LLVM's syntax, or - for standard input
    input: PathBuf,
    /// A target id such as gfx942 or gfx90a:xnack- [default: the source's .amdgcn_target]
    #[arg(long, value_name = "CPU")]
    target: Option<String>,
    /// Modes such as +wavefrontsize64,+cumode
    #[arg(long, value_name = "LIST", default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    features: String,
    /// Where to write, or - for standard output [default: the input's name, in the current directory]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Hsaco)]
    emit: Format,
    /// Where to look for .include and .incbin files, after the input's own directory
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A linked code object, ready to load
    Hsaco,
    /// A relocatable object
    Obj,
}

impl Args {
    fn read_included(&self, name: &str) -> io::Result<Vec<u8>> {
        let directories = self.input.parent().into_iter().chain(self.include.iter().map(PathBuf::as_path));
        let path =
            directories.chain([Path::new(".")]).map(|directory| directory.join(name)).find(|path| path.is_file());
        files::read_included(
            &path.ok_or_else(|| io::Error::other("there is no such file; -I adds a directory to look in"))?,
        )
    }
}

pub fn run(args: &Args) -> Outcome {
    let asked = args.target.as_deref().map(Target::parse).transpose().map_err(Failure::usage)?;
    let bytes = files::read_source(&args.input)?;
    let source = wavec_asm::source_text(&bytes);
    let refused = |diagnostic| Failure::in_file(&args.input, Error::in_source(diagnostic, source.as_bytes()));
    let target = match asked {
        Some(target) => target,
        None => wavec_asm::declared_target(&source)
            .map_err(refused)?
            .ok_or_else(|| Failure::usage("the source has no .amdgcn_target, so --target is needed"))?,
    };
    let target = target.with_features(&args.features).map_err(Failure::usage)?;
    let object = wavec_asm::assemble_with(&source, &target, &|name| args.read_included(name)).map_err(refused)?;
    let (output, extension) = match args.emit {
        Format::Hsaco => (wavec_elf::link(&[object]), "hsaco"),
        Format::Obj => (object.to_bytes(), "o"),
    };
    files::write(&files::output_path(args.output.as_deref(), &args.input, extension), &output.map_err(refused)?)
}
