//! Runs a program in the interpreter and on the emulator, and compares the results.

use std::fmt::{self, Display, Formatter};
use std::io::Write;
use std::process::{Command, Stdio};

use wavec::{Emit, Options};
use wavec_elf::{CodeObject, Object};
use wavec_interp::Argument;

use crate::case::{Case, Setup};
use crate::program::SHARED_BYTES;
use crate::types::Float;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Compiler {
    Wavec,
    /// The name of LLVM's `llc`, as a control for the generator, the interpreter and the emulator.
    Llc(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The step that failed.
    pub stage: &'static str,
    pub message: String,
}

impl Failure {
    /// Whether the two may be one fault: they agree but for numbers.
    pub fn resembles(&self, other: &Failure) -> bool {
        let words = |failure: &Failure| -> Vec<String> {
            let plain = failure.message.split_whitespace().filter(|word| !word.contains(|c: char| c.is_ascii_digit()));
            plain.take(8).map(String::from).collect()
        };
        self.stage == other.stage && words(self) == words(other)
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.stage, self.message)
    }
}

fn at<E: Display>(stage: &'static str) -> impl Fn(E) -> Failure {
    move |error| Failure { stage, message: error.to_string() }
}

impl Case {
    pub fn check(&self, text: &str, compiler: &Compiler) -> Result<(), Failure> {
        let module = wavec_llvm::read(text.as_bytes()).map_err(at("generator"))?;
        let expected = self.interpret(&module).map_err(at("generator"))?;
        let code = match compiler {
            Compiler::Wavec => wavec::compile(text.as_bytes(), &self.options).map_err(at("compiler"))?,
            Compiler::Llc(llc) => self.compile_with(llc, text).map_err(at("llc"))?,
        };
        let mut arguments = self.arguments();
        let code = CodeObject::parse(&code).map_err(at("loader"))?;
        let check = if let Compiler::Wavec = compiler { wavec_emu::check_strictly } else { wavec_emu::check };
        if let Some(finding) = check(&code).map_err(at("checker"))?.first() {
            return Err(at("checker")(finding));
        }
        // The sanitizer is slow.
        let sanitize = self.seed.is_multiple_of(3);
        let options = wavec_emu::Options { sanitize, ..Default::default() };
        wavec_emu::run_with(&code, &self.launch(), &mut arguments, &options, &mut std::io::sink())
            .map_err(at("emulator"))?;
        compare(&self.setup, &expected, &arguments[0])
    }

    /// The first pass on the generic IR after which the interpreter disagrees with itself.
    pub fn guilty_pass(&self, text: &str) -> Option<&'static str> {
        let expected = self.interpret(&wavec_llvm::read(text.as_bytes()).ok()?).ok()?;
        let after = |pass| Some((pass, wavec::read_after(text.as_bytes(), &self.options, pass).ok()?.0));
        let is_wrong = |module: &_| match self.interpret(module) {
            Ok(actual) => compare(&self.setup, &expected, &actual).is_err(),
            Err(_) => true,
        };
        wavec::pass_names().filter_map(|(pass, _)| after(pass)).find(|entry| is_wrong(&entry.1)).map(|entry| entry.0)
    }

    pub fn assembly(&self, text: &str) -> Option<String> {
        let options = Options { emit: Emit::Assembly, verify: false, ..self.options.clone() };
        String::from_utf8(wavec::compile(text.as_bytes(), &options).ok()?).ok()
    }

    fn interpret(&self, module: &wavec_ir::Module) -> wavec_base::Result<Argument> {
        let options = wavec_interp::Options { wave_size: self.target.wave_size(), ..Default::default() };
        let mut arguments = self.arguments();
        wavec_interp::run(module, &self.launch(), &mut arguments, &options)?;
        Ok(arguments.swap_remove(0))
    }

    fn compile_with(&self, llc: &str, text: &str) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        let flags = [format!("-mcpu={}", self.target.name()), format!("-mattr={}", self.options.features)];
        let mut command = Command::new(llc);
        command.args(flags).args(["-O3", "-filetype=obj", "-o", "-"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        child.stdin.take().expect("it is piped").write_all(text.as_bytes())?;
        let output = child.wait_with_output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("it crashed").into());
        }
        Ok(wavec_elf::link(&[Object::parse(&output.stdout)?])?)
    }
}

fn compare(setup: &Setup, expected: &Argument, actual: &Argument) -> Result<(), Failure> {
    let (Argument::Buffer(expected), Argument::Buffer(actual)) = (expected, actual) else {
        unreachable!("the first argument is the output")
    };
    let word = |bytes: &[u8], at: usize, size: usize| {
        bytes[at..at + size].iter().rev().fold(0u64, |word, &byte| word << 8 | u64::from(byte))
    };
    for at in (0..expected.len()).filter(|&at| expected[at] != actual[at]) {
        let mut place = format!("shared word {}", at / 4);
        if let Some(from_first) = at.checked_sub(SHARED_BYTES as usize) {
            let (lane, offset) = (from_first / setup.record_bytes as usize, from_first % setup.record_bytes as usize);
            let are_nans = |&(slot, float, count): &(u32, Float, u32)| {
                let (within, size) = (offset.wrapping_sub(slot as usize), float.bits() as usize / 8);
                within < size * count as usize
                    && [expected, actual].iter().all(|bytes| float.is_nan(word(bytes, at - within % size, size)))
            };
            if setup.float_slots.iter().any(are_nans) {
                continue;
            }
            place = format!("lane {lane} offset {}", offset & !3);
        }
        let [expected, actual] = [expected, actual].map(|bytes| word(bytes, at & !3, 4));
        return Err(Failure { stage: "result", message: format!("{actual:#010x} for {expected:#010x} at {place}") });
    }
    Ok(())
}
