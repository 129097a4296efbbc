//! `wavec._native`: the `wavec` crate on bytes and strings. The package's Python files give it its public shape.
//!
//! The module also exports the C library's functions, so that Triton can load this one file as its code generator.

use pyo3::prelude::*;

pyo3::import_exception!(wavec.errors, Error);
pyo3::import_exception!(wavec.errors, InternalError);

fn exception(error: wavec::Error) -> PyErr {
    let (line, column) = error.location.map(|at| (at.line, at.column)).unzip();
    match error.kind {
        wavec::ErrorKind::Input => Error::new_err((error.message, line, column)),
        wavec::ErrorKind::Internal => InternalError::new_err((error.message, line, column)),
    }
}

#[pymodule]
mod _native {
    use std::collections::BTreeMap;
    use std::ffi::OsString;

    use pyo3::exceptions::PyValueError;
    use pyo3::prelude::*;
    use wavec::emulator::{self, Argument, Launch};
    use wavec::{Emit, Options};

    use super::exception;

    fn options(target: Option<String>, features: String, emit: &str) -> PyResult<Options> {
        let emit = match emit {
            "hsaco" => Emit::CodeObject,
            "obj" => Emit::Object,
            "asm" => Emit::Assembly,
            _ => {
                return Err(PyValueError::new_err(format!(
                    "emit is {emit:?}, but must be \"hsaco\", \"obj\" or \"asm\""
                )));
            }
        };
        Ok(Options { target, features, emit, ..Options::default() })
    }

    /// `settings` are whether to optimize, contract floats and make a line table; the version; and the most threads.
    #[pyfunction]
    fn compile(
        py: Python,
        ir: &[u8],
        target: Option<String>,
        features: String,
        emit: &str,
        settings: (bool, bool, bool, Option<u32>, usize),
    ) -> PyResult<Vec<u8>> {
        let (optimize, contract_floats, line_table, code_object_version, threads) = settings;
        let options = Options {
            optimize,
            contract_floats,
            line_table,
            code_object_version,
            threads,
            ..options(target, features, emit)?
        };
        py.detach(|| wavec::compile(ir, &options)).map_err(exception)
    }

    #[pyfunction]
    fn assemble(py: Python, text: &[u8], target: Option<String>, features: String, emit: &str) -> PyResult<Vec<u8>> {
        let options = options(target, features, emit)?;
        py.detach(|| wavec::assemble(text, &options)).map_err(exception)
    }

    #[pyfunction]
    fn disassemble(py: Python, file: &[u8]) -> PyResult<String> {
        py.detach(|| wavec::disassemble(file)).map_err(exception)
    }

    #[pyfunction]
    fn link(py: Python, objects: Vec<Vec<u8>>) -> PyResult<Vec<u8>> {
        py.detach(|| wavec::link(&objects.iter().map(Vec::as_slice).collect::<Vec<_>>())).map_err(exception)
    }

    /// The arguments' bytes afterwards, what the kernel printed, and how often each instruction ran.
    type Ran = (Vec<Vec<u8>>, Vec<u8>, BTreeMap<&'static str, u64>);

    /// `shape` is the grid, the workgroup and the dynamic LDS. Each argument says whether it is a buffer.
    #[pyfunction]
    fn run(
        py: Python,
        file: &[u8],
        kernel: &str,
        shape: ([u32; 3], [u32; 3], u32),
        arguments: Vec<(bool, Vec<u8>)>,
        sanitize: bool,
        max_steps: Option<u64>,
    ) -> PyResult<Ran> {
        let (grid, block, dynamic_lds) = shape;
        let step_limit = max_steps.unwrap_or(Launch::DEFAULT_STEP_LIMIT);
        let launch = Launch { dynamic_lds, step_limit, ..Launch::new(kernel, grid, block) };
        let wrap = |(is_buffer, bytes)| if is_buffer { Argument::Buffer(bytes) } else { Argument::Bytes(bytes) };
        let work = || {
            let code_object = wavec::load(file)?;
            let (mut arguments, mut printed): (Vec<_>, _) = (arguments.into_iter().map(wrap).collect(), Vec::new());
            let options = emulator::Options { sanitize, ..Default::default() };
            let statistics = emulator::run_with(&code_object, &launch, &mut arguments, &options, &mut printed)
                .map_err(wavec::Error::input)?;
            let contents = arguments.into_iter().map(|(Argument::Buffer(bytes) | Argument::Bytes(bytes))| bytes);
            Ok((contents.collect(), printed, statistics.by_mnemonic))
        };
        py.detach(|| wavec::Error::catching(|| "the emulator".into(), work)).map_err(exception)
    }

    #[pyfunction]
    fn targets() -> Vec<&'static str> {
        wavec_isa::Processor::all().iter().map(|processor| processor.name).collect()
    }

    #[pyfunction]
    fn revision() -> String {
        wavec_c::revision().to_string_lossy().into_owned()
    }

    #[pyfunction]
    fn main(py: Python, words: Vec<OsString>) -> u8 {
        py.detach(|| wavec::cli::main(words))
    }
}
