//! `wavec compile`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;
use wavec::{Emit, Options, Report};

use super::{Failure, Outcome, files};

#[derive(clap::Args)]
pub struct Args {
    /// LLVM IR, or - for standard input
    input: PathBuf,
    /// Where to write, or - for standard output [default: the input's name, in the current directory]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Hsaco)]
    emit: Format,
    #[command(flatten)]
    codegen: Codegen,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A linked code object, ready to load
    Hsaco,
    /// A relocatable object
    Obj,
    /// Assembly in LLVM's syntax
    Asm,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Contraction {
    /// Fuse every multiply and add
    Fast,
    /// Fuse those that the IR marks `contract`
    On,
}

/// The options of every subcommand that compiles.
#[derive(clap::Args)]
pub struct Codegen {
    /// A target id such as gfx942 or gfx90a:xnack- [default: the module's own processor]
    #[arg(long, value_name = "CPU")]
    pub target: Option<String>,
    /// Modes such as +wavefrontsize64,+cumode
    #[arg(long, value_name = "LIST", default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    pub features: String,
    /// 0 runs only the required passes; 1 to 3 run all
    #[arg(short = 'O', value_name = "LEVEL", default_value_t = 3, value_parser = clap::value_parser!(u8).range(0..=3))]
    level: u8,
    #[arg(long, value_enum, value_name = "MODE", default_value_t = Contraction::On)]
    fp_contract: Contraction,
    /// 5 or 6 [default: the module's, or else 6]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(5..=6))]
    code_object_version: Option<u32>,
    /// The most threads to use [default: one for each core]
    #[arg(short = 'j', value_name = "N")]
    threads: Option<usize>,
    /// Check the IR after each pass, and the register allocation
    #[arg(long, help_heading = "Looking inside")]
    verify: bool,
    /// Print the IR after these passes, or `all`, to standard error
    #[arg(long, value_name = "PASSES", value_delimiter = ',', help_heading = "Looking inside")]
    dump_after: Vec<String>,
    /// Leave out these optional passes
    #[arg(long, value_name = "PASSES", value_delimiter = ',', help_heading = "Looking inside")]
    skip: Vec<String>,
    /// Print the time in each pass to standard error
    #[arg(long, help_heading = "Looking inside")]
    time_passes: bool,
}

impl Codegen {
    pub fn options(&self, emit: Emit) -> Outcome<Options> {
        if let Some(id) = &self.target {
            wavec_isa::Target::parse(id)
                .and_then(|target| target.with_features(&self.features))
                .map_err(Failure::usage)?;
        }
        Ok(Options {
            target: self.target.clone(),
            features: self.features.clone(),
            emit,
            optimize: self.level > 0,
            contract_floats: self.fp_contract == Contraction::Fast,
            code_object_version: self.code_object_version,
            threads: self.threads.unwrap_or(0),
            verify: self.verify,
            dump_after: self.dump_after.clone(),
            skip: self.skip.clone(),
            provenance: false,
        })
    }

    /// Compiles `source`, which was read from `path`.
    pub fn compile(&self, path: &Path, source: &[u8], emit: Emit) -> Outcome<Vec<u8>> {
        let mut report = Report::default();
        let result = wavec::compile_with_report(source, &self.options(emit)?, &mut report);
        eprint!("{}", report.dumps);
        if self.time_passes {
            let total: Duration = report.times.iter().map(|entry| entry.1).sum();
            for (name, time) in report.times.into_iter().chain([("total", total)]) {
                eprintln!(
                    "{name:16} {:9.3} ms {:5.1}%",
                    time.as_secs_f64() * 1e3,
                    100.0 * time.div_duration_f64(total)
                );
            }
        }
        result.map_err(|error| Failure::in_file(path, error))
    }
}

pub fn run(args: &Args) -> Outcome {
    let (emit, extension) = match args.emit {
        Format::Hsaco => (Emit::CodeObject, "hsaco"),
        Format::Obj => (Emit::Object, "o"),
        Format::Asm => (Emit::Assembly, "s"),
    };
    let output = args.codegen.compile(&args.input, &files::read(&args.input)?, emit)?;
    files::write(&files::output_path(args.output.as_deref(), &args.input, extension), &output)
}
