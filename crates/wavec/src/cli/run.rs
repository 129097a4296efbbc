//! `wavec run`: executes one kernel, with NumPy arrays as its buffers.

mod argument;
mod npy;

use std::collections::HashSet;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use wavec::Emit;
use wavec_elf::CodeObject;
use wavec_emu::{Argument, Launch};
use wavec_isa::Feature;

use super::compile::Codegen;
use super::{Failure, Outcome, files};
use argument::{Word, parse_dimensions};

pub const ELF_MAGIC: &[u8] = b"\x7fELF";

#[derive(clap::Args)]
pub struct Args {
    /// A code object, or LLVM IR to compile first
    file: PathBuf,
    /// The kernel's name
    #[arg(long, value_name = "NAME")]
    kernel: String,
    /// Workgroups in each dimension
    #[arg(long, value_name = "X[,Y,Z]", value_parser = parse_dimensions)]
    grid: [u32; 3],
    /// Work-items of a workgroup in each dimension
    #[arg(long, value_name = "X[,Y,Z]", value_parser = parse_dimensions)]
    block: [u32; 3],
    /// Dynamic LDS for each workgroup
    #[arg(long, value_name = "BYTES", default_value_t = 0)]
    lds: u32,
    /// Write each buffer into this folder, under its own file name
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print how many instructions of each kind ran, and modelled cycles
    #[arg(long)]
    stats: bool,
    /// Print the modelled cycles that each instruction takes
    #[arg(long)]
    profile: bool,
    /// Print every instruction that runs, with its results
    #[arg(long)]
    trace: bool,
    /// Also stop on data races, and on values that were never written
    #[arg(long)]
    sanitize: bool,
    /// Run with stale caches, delayed stores and shuffled waves, as the seed decides
    #[arg(long, value_name = "SEED", conflicts_with = "sanitize")]
    weak_memory: Option<u64>,
    /// Stop after this many wave instructions
    #[arg(long, value_name = "N", default_value_t = Launch::DEFAULT_STEP_LIMIT)]
    max_steps: u64,
    /// The kernel's arguments: FILE.npy, i8:N, i16:N, i32:N, i64:N, f32:X, f64:X or bytes:HEX
    #[arg(value_name = "ARG", value_parser = Word::parse)]
    arguments: Vec<Word>,
    /// Run the IR itself instead of machine code
    #[arg(long, conflicts_with_all = ["stats", "profile", "trace", "sanitize", "weak_memory"])]
    interpret: bool,
    /// Interpret the IR as it stands after this pass
    #[arg(long, value_name = "PASS", requires = "interpret")]
    after: Option<String>,
    #[command(flatten)]
    codegen: Codegen,
}

pub fn about(path: &Path, problem: impl std::fmt::Display) -> Failure {
    Failure::in_file(path, wavec::Error::input(problem))
}

/// The code object in `source`, which is linked or compiled first if it needs that.
pub fn code_object(path: &Path, source: &[u8], codegen: &Codegen) -> Outcome<CodeObject> {
    // Reports name source lines.
    let mut codegen = codegen.clone();
    codegen.line_table = true;
    let loaded = match source.starts_with(ELF_MAGIC) {
        true => wavec::load(source),
        false => wavec::load(&codegen.compile(path, source, Emit::CodeObject)?),
    };
    loaded.map_err(|error| Failure::in_file(path, error))
}

pub fn run(args: &Args) -> Outcome {
    let mut launch = Launch {
        dynamic_lds: args.lds,
        step_limit: args.max_steps,
        ..Launch::new(&args.kernel, args.grid, args.block)
    };
    let source = files::read(&args.file)?;
    let (mut arguments, mut outputs) = (Vec::new(), Vec::new());
    for word in &args.arguments {
        arguments.push(match word {
            Word::Value(bytes) => Argument::Bytes(bytes.clone()),
            Word::File(path) => {
                let (layout, bytes) = npy::Layout::read(&files::read(path)?).map_err(|error| about(path, error))?;
                launch.images.extend(layout.image().map(|shape| (arguments.len(), shape)));
                if let Some(folder) = &args.out {
                    outputs.push((arguments.len(), folder.join(path.file_name().unwrap_or_default()), layout));
                }
                Argument::Buffer(bytes)
            }
        });
    }
    check_outputs(args, outputs.iter().map(|(_, path, _)| path.as_path()))?;
    if args.interpret {
        interpret(args, &source, &launch, &mut arguments)?;
    } else {
        emulate(args, &source, &launch, &mut arguments)?;
    }
    if let Some(folder) = &args.out {
        std::fs::create_dir_all(folder).map_err(|error| about(folder, error))?;
    }
    outputs.into_iter().try_for_each(|(index, path, layout)| {
        let (Argument::Buffer(bytes) | Argument::Bytes(bytes)) = &arguments[index];
        files::write(&path, &layout.write(bytes))
    })
}

/// Refuses to let a result replace an input or another result.
fn check_outputs<'a>(args: &Args, outputs: impl Iterator<Item = &'a Path>) -> Outcome {
    let files = args.arguments.iter().filter_map(|word| if let Word::File(path) = word { Some(path) } else { None });
    let inputs: HashSet<PathBuf> = files.filter_map(|path| path.canonicalize().ok()).collect();
    let mut names = HashSet::new();
    for path in outputs {
        let name = path.display();
        if !names.insert(path) {
            return Err(Failure::usage(format!(
                "two buffers would be written to {name}; give their files different names"
            )));
        }
        if path.canonicalize().is_ok_and(|path| inputs.contains(&path)) {
            return Err(Failure::usage(format!(
                "the input {name} would be overwritten; choose another folder for --out"
            )));
        }
    }
    Ok(())
}

fn emulate(args: &Args, source: &[u8], launch: &Launch, arguments: &mut [Argument]) -> Outcome {
    let code_object = code_object(&args.file, source, &args.codegen)?;
    let mut output = BufWriter::new(std::io::stdout().lock());
    let Args { trace, sanitize, weak_memory, stats, profile, .. } = *args;
    let model_time = stats || profile;
    let options =
        wavec_emu::Options { trace, sanitize, weak_memory, model_time, threads: args.codegen.threads.unwrap_or(0) };
    let outcome = wavec_emu::run_with(&code_object, launch, arguments, &options, &mut output);
    let flushed = output.flush();
    let statistics = outcome.map_err(|error| about(&args.file, error))?;
    flushed.map_err(|error| Failure::input(format!("cannot write the output: {error}")))?;
    let mut report = if stats { statistics.to_string() } else { String::new() };
    if profile {
        let too_long = || about(&args.file, "the first workgroups run too long to be timed");
        report += &statistics.timing.ok_or_else(too_long)?.listing();
    }
    files::write(Path::new("-"), report.as_bytes())
}

fn interpret(args: &Args, source: &[u8], launch: &Launch, arguments: &mut [Argument]) -> Outcome {
    if source.starts_with(ELF_MAGIC) {
        return Err(about(&args.file, "--interpret needs LLVM IR, not a code object"));
    }
    let refusal = |error| Failure::in_file(&args.file, wavec::Error::in_source(error, source));
    let options = args.codegen.options(Emit::CodeObject)?;
    let module = match &args.after {
        Some(pass) => wavec::read_after(source, &options, pass).map_err(|error| Failure::in_file(&args.file, error))?.0,
        None => wavec_llvm::read(source).map_err(refusal)?,
    };
    let target = options.target_for(&module).map_err(refusal)?;
    let options = wavec_interp::Options {
        wave_size: target.wave_size(),
        ocp_fp8: target.has(Feature::OcpFp8),
        permutes_within_32_lanes: target.has(Feature::Gfx10Insts) && !target.has(Feature::Gfx12Insts),
        ..wavec_interp::Options::default()
    };
    wavec_interp::run(&module, launch, arguments, &options).map_err(refusal)
}
