//! An emulator for AMD GPU code objects that is stricter than the hardware.
//!
//! [`run`] loads a code object as the HSA runtime does and executes one kernel. It stops with a [`Fault`] where real
//! hardware would go on with a wrong or unpredictable value. `docs/emulator.md` lists the checks. [`check`] applies
//! those that need no values along every path, without running anything.
//!
//! ```text
//! loader ──▶ machine ──▶ program: decodes each instruction once, into
//!                          ├─ an action: salu, control, valu, matrix or memory
//!                          └─ a footprint, which is all that the rules see
//! ```

mod check;
mod control;
mod fault;
mod float;
mod hardware;
mod instruction;
mod loader;
mod lower;
mod machine;
mod matrix;
mod memory;
mod program;
mod rules;
mod salu;
mod statistics;
mod valu;
mod wave;

use std::io::Write;

pub use check::{Finding, check};
pub use fault::{Error, Fault, FaultKind};
pub use statistics::Statistics;
use wavec_elf::CodeObject;
use wavec_launch::Memory;
pub use wavec_launch::{Argument, Launch};

/// Runs a kernel. The buffers in `arguments` hold their final contents afterwards, also after a fault.
pub fn run(code_object: &CodeObject, launch: &Launch, arguments: &mut [Argument]) -> Result<Statistics, Error> {
    run_traced(code_object, launch, arguments, None)
}

/// Like [`run`], and writes a line to `trace` for each instruction executed, with its results.
pub fn run_traced(
    code_object: &CodeObject,
    launch: &Launch,
    arguments: &mut [Argument],
    trace: Option<&mut dyn Write>,
) -> Result<Statistics, Error> {
    let mut memory = Memory::new();
    let dispatch = loader::Dispatch::new(code_object, launch, arguments, &mut memory);
    let outcome = dispatch.map_err(Error::from).and_then(|dispatch| machine::run(&dispatch, &mut memory, trace));
    memory.unbind(arguments);
    outcome
}
