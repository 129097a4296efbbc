//! `wavec compile`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;
use wavec::{Emit, Options, Report};

use super::{Failure, Outcome, files};

const EXAMPLES: &str = "Examples:
  wavec compile kernel.ll --target gfx942 -o kernel.hsaco
  wavec compile kernel.bc ocml.bc ockl.bc --target gfx1100 --emit asm -o -
  wavec compile --each kernels/*.ll --target gfx90a:xnack- -o build";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// LLVM IR as text or bitcode, or - for standard input. Further inputs are libraries: what is used is linked in
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Compile each input by itself, in parallel; OUT is then a folder
    #[arg(long)]
    each: bool,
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

// The options of every subcommand that compiles. A doc comment would replace the subcommand's own in its help.
#[derive(Clone, clap::Args)]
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
    /// Write a DWARF line table from the input's debug locations
    #[arg(short = 'g')]
    pub line_table: bool,
    /// 5 or 6 [default: the module's, or else 6]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(5..=6))]
    code_object_version: Option<u32>,
    /// The most threads to use [default: one for each core]
    #[arg(short = 'j', value_name = "N")]
    pub threads: Option<usize>,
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
            line_table: self.line_table,
        })
    }

    /// Compiles `source`, which was read from `path`.
    pub fn compile(&self, path: &Path, source: &[u8], emit: Emit) -> Outcome<Vec<u8>> {
        self.compile_linked(&[path], &[source], &self.options(emit)?)
    }

    fn compile_linked(&self, paths: &[&Path], sources: &[&[u8]], options: &Options) -> Outcome<Vec<u8>> {
        let mut report = Report::default();
        let result = if self.time_passes || !self.dump_after.is_empty() {
            wavec::compile_with_report(sources, options, &mut report)
        } else {
            wavec::compile_linked(sources, options)
        };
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
        result.map_err(|error| Failure::in_file(paths[error.input], error))
    }
}

pub fn run(args: &Args) -> Outcome {
    let (emit, extension) = match args.emit {
        Format::Hsaco => (Emit::CodeObject, "hsaco"),
        Format::Obj => (Emit::Object, "o"),
        Format::Asm => (Emit::Assembly, "s"),
    };
    let options = args.codegen.options(emit)?;
    let build = |paths: &[&Path], options: &Options, output: &Path| {
        let sources = paths.iter().map(|path| files::read_source(path)).collect::<Outcome<Vec<_>>>()?;
        let sources: Vec<&[u8]> = sources.iter().map(|source| &source[..]).collect();
        files::write(output, &args.codegen.compile_linked(paths, &sources, options)?)
    };
    if args.each {
        let (folder, alone) =
            (args.output.as_deref().unwrap_or(".".as_ref()), Options { threads: 1, ..options.clone() });
        return super::batch::run(&args.inputs, folder, extension, options.threads, |input, output| {
            build(&[input], &alone, output)
        });
    }
    let paths: Vec<&Path> = args.inputs.iter().map(PathBuf::as_path).collect();
    build(&paths, &options, &files::output_path(args.output.as_deref(), paths[0], extension))
}
