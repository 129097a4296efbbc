//! The fuzzer's command line.

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use wavec_fuzz::{Case, Compiler, Failure, PROCESSORS, reduce};

/// Compiles generated kernels, runs them on the emulator and compares the results with the interpreter's.
#[derive(Parser)]
struct Arguments {
    /// Saved cases to run again, instead of generating any
    files: Vec<PathBuf>,
    /// The first seed
    #[arg(long, default_value_t = 0)]
    from: u64,
    /// How many kernels to try
    #[arg(long, default_value_t = 1000)]
    count: usize,
    /// The processors, which seeds take in turn
    #[arg(long, value_delimiter = ',', default_values = PROCESSORS)]
    target: Vec<String>,
    /// Compile with this llc instead, to check the generator, the interpreter and the emulator
    #[arg(long, value_name = "PROGRAM")]
    llc: Option<String>,
    /// Stop after so many failures
    #[arg(long, default_value_t = 5)]
    failures: usize,
    /// Where to write each failure, reduced, as SEED.ll and SEED.s
    #[arg(long, default_value = "target/fuzz")]
    out: PathBuf,
    /// Print each kernel, and run nothing
    #[arg(long)]
    print: bool,
}

fn main() -> ExitCode {
    // The compiler reports its own panics as errors.
    std::panic::set_hook(Box::new(|_| {}));
    match run(&Arguments::parse()) {
        Ok(failed) => ExitCode::from(u8::from(failed > 0)),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn run(arguments: &Arguments) -> Result<usize, Box<dyn Error>> {
    let compiler = arguments.llc.clone().map_or(Compiler::Wavec, Compiler::Llc);
    let (mut passed, mut failed) = (0, 0);
    for path in &arguments.files {
        let text = std::fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
        let case = Case::read(&text).ok_or_else(|| format!("{} lacks the comments of a saved case", path.display()))?;
        match case.check(&text, &compiler) {
            Ok(()) => passed += 1,
            Err(failure) => {
                println!("{}: {failure}", path.display());
                failed += 1;
            }
        }
    }
    for seed in (arguments.from..=u64::MAX).take(if arguments.files.is_empty() { arguments.count } else { 0 }) {
        let (case, program) = Case::generate(seed, &arguments.target)?;
        let text = program.to_string();
        if arguments.print {
            println!("{}", case.save(&text));
        } else if let Err(failure) = case.check(&text, &compiler) {
            let fails_alike = |text: &str| case.check(text, &compiler).is_err_and(|other| other.resembles(&failure));
            let reduced = if failure.stage == "llc" { text } else { reduce(&program, fails_alike).to_string() };
            report(&case, &reduced, &case.check(&reduced, &compiler).err().unwrap_or(failure), arguments)?;
            failed += 1;
        } else {
            passed += 1;
        }
        if failed == arguments.failures {
            break;
        }
    }
    if !arguments.print {
        println!("fuzz: {passed} passed, {failed} failed");
    }
    Ok(failed)
}

fn report(case: &Case, text: &str, failure: &Failure, arguments: &Arguments) -> std::io::Result<()> {
    let pass = case.guilty_pass(text).map(|pass| format!(" (wrong after `{pass}`)")).unwrap_or_default();
    let summary = format!("{failure}{pass}").replace('\n', " ");
    println!("seed {} ({}): {summary}", case.seed, case.flags());
    std::fs::create_dir_all(&arguments.out)?;
    let path = arguments.out.join(case.seed.to_string());
    std::fs::write(path.with_extension("ll"), format!("; {summary}\n{}", case.save(text)))?;
    match case.assembly(text).filter(|_| arguments.llc.is_none()) {
        Some(assembly) => std::fs::write(path.with_extension("s"), assembly),
        None => Ok(()),
    }
}
