//! The command line: one file for each subcommand.

mod asm;
mod batch;
mod check;
mod compile;
mod disasm;
mod explain;
mod failure;
mod files;
mod link;
mod llc;
mod run;
mod targets;

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};

use failure::{Failure, Outcome};

/// A compiler back end for AMD GPUs: LLVM IR in, a loadable HSA code object out.
#[derive(Parser)]
#[command(name = "wavec", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "Examples:
  wavec compile kernel.ll --target gfx942 -o kernel.hsaco
  wavec compile kernel.ll --target gfx1100 --emit asm -o -
  wavec run kernel.hsaco --kernel add --grid 4 --block 256 --out results a.npy b.npy i32:1000";

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Compile LLVM IR
    Compile(compile::Args),
    /// Compile with the flags and defaults of LLVM's llc
    Llc(llc::Args),
    /// Run a kernel on the emulator
    #[command(after_help = "Examples:
  wavec run kernel.hsaco --kernel add --grid 4 --block 256 --out results a.npy b.npy i32:1000
  wavec run kernel.ll --target gfx942 --kernel add --grid 4 --block 256 --sanitize a.npy b.npy i32:1000")]
    Run(run::Args),
    /// Check waits, hazards and register counts along every path of the code
    #[command(after_help = "Example: wavec check kernel.hsaco")]
    Check(check::Args),
    /// Show registers, occupancy, spills and loops, for tuning a kernel
    #[command(after_help = "Examples:
  wavec explain kernel.ll --target gfx942
  wavec explain kernel.ll --target gfx942 --html report.html")]
    Explain(explain::Args),
    /// Assemble text in LLVM's syntax
    #[command(after_help = "Example: wavec asm kernel.s --target gfx1100 -o kernel.hsaco")]
    Asm(asm::Args),
    /// Print a code object as assembly
    Disasm(disasm::Args),
    /// Join relocatable objects into a code object
    #[command(after_help = "Example: wavec link a.o b.o -o both.hsaco")]
    Link(link::Args),
    /// List the processors
    Targets(targets::Args),
    /// Print a script that completes this command in a shell
    #[command(after_help = "Example: wavec completions bash > ~/.local/share/bash-completion/completions/wavec")]
    Completions { shell: clap_complete::Shell },
}

/// Runs the command with these words, its own name first, and gives the exit status.
pub fn main(mut words: Vec<OsString>) -> u8 {
    // A link named `llc` stands for that subcommand.
    if words.first().and_then(|program| std::path::Path::new(program).file_stem()).is_some_and(|name| name == "llc") {
        words.insert(1, "llc".into());
    }
    let cli = Cli::parse_from(words);
    // A panic is reported once, as an internal error. With WAVEC_BACKTRACE set, Rust's own report comes too.
    if std::env::var_os("WAVEC_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
    let outcome = wavec::Error::catching(|| "the command".into(), || Ok(run(cli.command)));
    outcome.map_err(Failure::from).flatten().map_or_else(|failure| failure.report(), |()| 0)
}

fn run(command: Command) -> Outcome {
    match command {
        Command::Compile(args) => compile::run(&args),
        Command::Llc(args) => llc::run(&args),
        Command::Run(args) => run::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Asm(args) => asm::run(&args),
        Command::Disasm(args) => disasm::run(&args),
        Command::Link(args) => link::run(&args),
        Command::Targets(args) => targets::run(&args),
        Command::Completions { shell } => files::write("-".as_ref(), &completions(shell)),
    }
}

/// The script offers the processors for each `CPU`, which the command itself does not limit to those names.
fn completions(shell: clap_complete::Shell) -> Vec<u8> {
    let processors: Vec<&str> = wavec_isa::Processor::all().iter().map(|processor| processor.name).collect();
    let offer = |arg: clap::Arg| match arg.get_value_names() {
        Some([name]) if name == "CPU" => arg.value_parser(processors.clone()),
        _ => arg,
    };
    let (mut command, mut script) = (Cli::command(), Vec::new());
    command.build();
    let mut command = command.mut_subcommands(|subcommand| subcommand.mut_args(offer));
    clap_complete::generate(shell, &mut command, "wavec", &mut script);
    script
}
