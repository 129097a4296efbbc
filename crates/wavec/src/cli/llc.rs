//! `wavec llc`: the flags and defaults of LLVM's `llc`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use wavec::{Emit, Error, Options};
use wavec_isa::Target;

use super::{Failure, Outcome, files};

const USAGE: &str = "Compile with the flags and defaults of LLVM's llc

Usage: wavec llc [FLAGS] [INPUT]

  -mcpu=CPU                       The processor [default: the module's own]
  -mtriple=TRIPLE, -march=amdgcn  Code is made for amdgcn-amd-amdhsa only; MIR takes any amdgcn triple
  -mattr=+a,-b                    Modes such as +wavefrontsize64
  -O0 ... -O3                     -O0 runs only the required passes [default: -O2]
  -filetype=asm|obj|null          [default: asm]
  -fp-contract=fast|on            [default: on]
  -amdhsa-code-object-version=N   5 or 6
  -verify-machineinstrs           Check the IR after each pass
  -run-pass=legalizer             Legalize generic MIR, and print it
  -x ir|mir                       The input's language [default: mir for a .mir file]
  -o OUT                          [default: beside the input, or standard output]";

/// Flags that choose among LLVM's own ways to the same result, or ask for remarks on them.
const IGNORED: [&str; 5] =
    ["global-isel", "global-isel-abort", "pass-remarks-missed", "allow-ginsert-as-artifact", "enable-unsafe-fp-math"];

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Args {
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    words: Vec<OsString>,
}

#[derive(Default)]
struct Request {
    input: Option<PathBuf>,
    output: Option<PathBuf>,
    triple: Option<String>,
    is_mir: Option<bool>,
    legalizes: bool,
    discards: bool,
    options: Options,
}

/// `None` if the words ask for help.
fn parse(words: &[OsString]) -> Outcome<Option<Request>> {
    let mut request = Request { options: Options { emit: Emit::Assembly, ..Options::default() }, ..Request::default() };
    let mut words = words.iter();
    while let Some(word) = words.next() {
        let Some(flag) = word.to_str().and_then(|word| word.strip_prefix('-')).filter(|flag| !flag.is_empty()) else {
            if request.input.replace(word.into()).is_some() {
                return Err(Failure::usage("llc takes one input"));
            }
            continue;
        };
        let flag = flag.strip_prefix('-').unwrap_or(flag);
        let (name, attached) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        match name {
            "h" | "help" => return Ok(None),
            "verify-machineinstrs" => request.options.verify = !matches!(attached, Some("0" | "false")),
            "O0" | "O1" | "O2" | "O3" => request.set("O", &name[1..])?,
            _ if IGNORED.contains(&name) => {}
            _ => {
                let value = attached.map(OsString::from).or_else(|| words.next().cloned());
                let value = value.ok_or_else(|| Failure::usage(format!("`-{name}` is unknown, or needs a value")))?;
                if name == "o" {
                    request.output = Some(value.into())
                } else {
                    request.set(name, &value.to_string_lossy())?
                }
            }
        }
    }
    Ok(Some(request))
}

impl Request {
    fn set(&mut self, name: &str, value: &str) -> Outcome {
        let options = &mut self.options;
        match (name, value) {
            ("mcpu", _) => options.target = Some(value.into()),
            ("mattr", _) => options.features += &format!(",{value}"),
            ("mtriple", _) if value.split('-').next() == Some("amdgcn") => self.triple = Some(value.into()),
            ("march", "amdgcn") | ("relocation-model", "pic") => {}
            ("O", "0" | "1" | "2" | "3") => options.optimize = value != "0",
            ("filetype", "asm") => (options.emit, self.discards) = (Emit::Assembly, false),
            ("filetype", "obj" | "null") => (options.emit, self.discards) = (Emit::Object, value == "null"),
            ("fp-contract", "fast" | "on") => options.contract_floats = value == "fast",
            ("amdhsa-code-object-version", _) if value.parse::<u32>().is_ok() => {
                options.code_object_version = value.parse().ok()
            }
            ("run-pass", "legalizer") => self.legalizes = true,
            ("x", "ir" | "mir") => self.is_mir = Some(value == "mir"),
            _ => return Err(Failure::usage(format!("`-{name}={value}` is not supported; see `wavec llc --help`"))),
        }
        Ok(())
    }

    fn is_hsa(&self) -> Option<bool> {
        self.triple.as_ref().map(|triple| triple.split('-').any(|part| part == "amdhsa"))
    }

    fn legalize(&self, input: &Path, source: &[u8]) -> Outcome<Vec<u8>> {
        // Only the HSA runtime promises flat addressing and unaligned access.
        let (cpu, mode) = match self.is_hsa() {
            Some(true) => ("gfx700", "+unaligned-access-mode"),
            _ => ("gfx600", "-unaligned-access-mode"),
        };
        let target = Target::parse(self.options.target.as_deref().unwrap_or(cpu)).map_err(Failure::usage)?;
        let target = target.with_ir_features(mode).with_ir_features(&self.options.features);
        let text = wavec_asm::source_text(source);
        let printed = wavec_mir::transform(&text, &target, |function| {
            wavec_legalize::lower(function, &target)?;
            wavec_legalize::legalize(function, &target)
        });
        printed
            .map(String::into_bytes)
            .map_err(|refusal| Failure::in_file(input, Error::in_source(refusal, text.as_bytes())))
    }

    fn compile(&self, input: &Path, source: &[u8]) -> Outcome<Vec<u8>> {
        if self.is_hsa() == Some(false) {
            return Err(Failure::usage("wavec makes code for the triple amdgcn-amd-amdhsa only"));
        }
        if self.options.code_object_version.is_some_and(|version| !(5..=6).contains(&version)) {
            return Err(Failure::usage("the code object version must be 5 or 6"));
        }
        if let Some(cpu) = &self.options.target {
            Target::parse(cpu)
                .and_then(|target| target.with_features(&self.options.features))
                .map_err(Failure::usage)?;
        }
        wavec::compile(source, &self.options).map_err(|error| Failure::in_file(input, error))
    }
}

pub fn run(args: &Args) -> Outcome {
    let Some(request) = parse(&args.words)? else {
        return files::write(Path::new("-"), format!("{USAGE}\n").as_bytes());
    };
    let input = request.input.as_deref().unwrap_or(Path::new("-"));
    if request.is_mir.unwrap_or(input.extension().is_some_and(|extension| extension == "mir")) != request.legalizes {
        return Err(Failure::usage("MIR input and -run-pass=legalizer go together; use -x mir for standard input"));
    }
    let source = files::read_source(input)?;
    let bytes = if request.legalizes { request.legalize(input, &source)? } else { request.compile(input, &source)? };
    let beside_input = match request.options.emit {
        _ if files::is_standard(input) => input.into(),
        Emit::Object => input.with_extension("o"),
        _ => input.with_extension("s"),
    };
    if request.discards { Ok(()) } else { files::write(request.output.as_ref().unwrap_or(&beside_input), &bytes) }
}
