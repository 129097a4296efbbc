//! Why a run stops early.

use std::fmt;

use wavec_base::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// A register or LDS is used before the wait for a load, or overwritten before it.
    MissingWait,
    Hazard,
    /// A register beyond the descriptor's count.
    Register,
    /// An access outside any buffer, or one that the processor would get wrong.
    Memory,
    /// A value that was never written reaches a store, an address or a branch.
    NeverWritten,
    Race,
    Barrier,
    StepLimit,
    /// The kernel aborts or halts.
    Trap,
    /// The program counter is not at an instruction.
    Decoding,
    /// A valid instruction that the emulator cannot execute.
    Unsupported,
}

/// Something wrong that a kernel did, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    pub message: String,
    pub kernel: String,
    /// The instruction's address in the code object, as a disassembler shows it.
    pub address: u64,
    /// The instruction, if it could be decoded.
    pub instruction: Option<String>,
    /// Its file, line and column, if the code object has a line table.
    pub source: Option<String>,
    pub workgroup: [u32; 3],
    pub wave: u32,
    /// The first lane at fault, where lanes differ; otherwise the first active lane, if there is one.
    pub lane: Option<u32>,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n  in kernel {} at {:#x}", self.message, self.kernel, self.address)?;
        if let Some(instruction) = &self.instruction {
            write!(f, ": {instruction}")?;
        }
        self.source.iter().try_for_each(|source| write!(f, "\n  from {source}"))?;
        let [x, y, z] = self.workgroup;
        write!(f, "\n  in workgroup {x},{y},{z}, wave {}", self.wave)?;
        self.lane.map_or(Ok(()), |lane| write!(f, ", lane {lane}"))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The runtime would refuse this code object or launch.
    Launch(Diagnostic),
    Fault(Box<Fault>),
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Error {
        Error::Launch(diagnostic)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Launch(diagnostic) => diagnostic.fmt(f),
            Error::Fault(fault) => fault.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

/// Why an instruction cannot complete. It becomes a [`Fault`] once it has a place.
#[derive(Debug)]
pub struct Trap {
    pub kind: FaultKind,
    pub lane: Option<usize>,
    pub message: String,
}

pub type Step<T = ()> = Result<T, Box<Trap>>;

impl Trap {
    #[cold]
    pub fn new(kind: FaultKind, message: impl ToString) -> Box<Trap> {
        Box::new(Trap { kind, lane: None, message: message.to_string() })
    }

    pub fn in_lane(mut self: Box<Trap>, lane: usize) -> Box<Trap> {
        self.lane = Some(lane);
        self
    }
}

pub fn memory_fault(message: impl ToString) -> Box<Trap> {
    Trap::new(FaultKind::Memory, message)
}

pub fn unsupported<T>(what: impl fmt::Display) -> Step<T> {
    Err(Trap::new(FaultKind::Unsupported, format!("the emulator does not model {what}")))
}
