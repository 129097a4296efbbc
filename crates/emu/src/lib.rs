//! An emulator for AMD GPU code objects that is stricter than the hardware.
//!
//! [`run`] loads a code object as the HSA runtime does and executes one kernel. It stops with a [`Fault`] where real
//! hardware would go on with a wrong or unpredictable value. `docs/emulator.md` lists the checks. [`check`] applies
//! those that need no values along every path, without running anything.
//!
//! ```text
//! loader ──▶ machine ──▶ executor ──▶ program: decodes each instruction once, into
//!               │                       ├─ an action: salu, control, valu, matrix or memory
//!               │                       └─ a footprint, which is all that the rules see
//!               ├─▶ threads: more machines, on forks of the memory
//!               └─▶ tools: trace, sanitizer, timing model
//! ```

mod check;
mod control;
mod executor;
mod fault;
mod float;
mod hardware;
mod host;
mod instruction;
mod lanes;
mod loader;
mod lower;
mod machine;
mod matrix;
mod memory;
mod printf;
mod program;
mod rules;
mod salu;
mod simd;
mod statistics;
mod stretch;
mod threads;
mod tools;
mod valu;
mod wave;

use std::io::Write;

pub use check::{Finding, check, check_strictly};
use executor::Device;
pub use fault::{Error, Fault, FaultKind};
pub use statistics::Statistics;
pub use tools::timing::{PathTiming, Sample, Timing, time_path};
use wavec_base::Diagnostic;
use wavec_elf::CodeObject;
pub use wavec_launch::{Argument, Channel, ImageShape, Launch};

/// What to do beyond the checks that are always on.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Prints each instruction that runs, with its results.
    pub trace: bool,
    /// Also stops on a data race, and on a value that was never written.
    pub sanitize: bool,
    /// Runs with stale caches, delayed stores and shuffled waves, as this seed decides.
    pub weak_memory: Option<u64>,
    /// Fills in [`Statistics::timing`].
    pub model_time: bool,
    /// The most threads to use; 0 means one for each core. No result depends on it. The options above use one.
    pub threads: usize,
}

/// Runs a kernel, and drops what it prints. The buffers in `arguments` hold their final contents afterwards, also
/// after a fault.
pub fn run(code_object: &CodeObject, launch: &Launch, arguments: &mut [Argument]) -> Result<Statistics, Error> {
    run_with(code_object, launch, arguments, &Options::default(), &mut std::io::sink())
}

/// Like [`run`], with options. `output` takes the trace and what the kernel prints.
pub fn run_with(
    code_object: &CodeObject,
    launch: &Launch,
    arguments: &mut [Argument],
    options: &Options,
    output: &mut dyn Write,
) -> Result<Statistics, Error> {
    if options.sanitize && options.weak_memory.is_some() {
        return Err(Diagnostic::new("the sanitizer cannot run on weak memory").into());
    }
    let mut device = Device::default();
    let mut dispatch = |launch: &Launch, arguments: &mut [Argument]| {
        let dispatch = loader::Dispatch::new(code_object, launch, arguments, &mut device)?;
        machine::run(&dispatch, &mut device, options, output)
    };
    // The runtime runs constructors when it loads a code object.
    let is_init =
        |kernel: &&wavec_elf::LoadedKernel| kernel.metadata.get(".kind").and_then(|kind| kind.as_str()) == Some("init");
    for constructor in code_object.kernels.iter().filter(is_init).filter(|kernel| kernel.name != launch.kernel) {
        dispatch(&Launch { step_limit: launch.step_limit, ..Launch::new(&constructor.name, [1; 3], [1; 3]) }, &mut [])?;
    }
    let outcome = dispatch(launch, arguments);
    device.memory.unbind(arguments);
    outcome
}
