//! A function's instructions, decoded.

use wavec_base::{Diagnostic, Result};
use wavec_elf::{CodeObject, Directive, LoadedKernel, Symbol};
use wavec_isa::{Field, Inst, Kind, Op, Target, Unit};

use crate::Pressure;

/// Hardware that preloads arguments starts this far into a kernel.
const PRELOAD_HEADER_BYTES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Matrix,
    Vector,
    Transcendental,
    AgprMove,
    Scalar,
    VectorMemory,
    Lds,
    ScalarMemory,
    Control,
    Padding,
    /// Waits and scheduling hints.
    Wait,
}

impl Class {
    pub fn name(self) -> &'static str {
        match self {
            Class::Matrix => "matrix",
            Class::Vector => "vector",
            Class::Transcendental => "transcendental",
            Class::AgprMove => "AGPR move",
            Class::Scalar => "scalar",
            Class::VectorMemory => "vector memory",
            Class::Lds => "LDS",
            Class::ScalarMemory => "scalar memory",
            Class::Control => "control",
            Class::Padding => "nop",
            Class::Wait => "wait or hint",
        }
    }

    fn of(op: Op) -> Class {
        match (op, op.info().unit) {
            (Op::V_ACCVGPR_READ_B32 | Op::V_ACCVGPR_WRITE_B32 | Op::V_ACCVGPR_MOV_B32, _) => Class::AgprMove,
            (Op::S_NOP | Op::V_NOP, _) => Class::Padding,
            (Op::S_DELAY_ALU | Op::S_CLAUSE, _) | (_, Unit::Wait) => Class::Wait,
            (_, Unit::Matrix) => Class::Matrix,
            (_, Unit::Valu) => Class::Vector,
            (_, Unit::Trans) => Class::Transcendental,
            (_, Unit::Salu) => Class::Scalar,
            (_, Unit::Smem) => Class::ScalarMemory,
            (_, Unit::Lds) => Class::Lds,
            (_, Unit::Branch | Unit::Other) => Class::Control,
            _ => Class::VectorMemory,
        }
    }
}

/// A dual-issue pair is one instruction.
#[derive(Clone, Debug)]
pub struct Instruction {
    /// In bytes from the function's start.
    pub offset: u32,
    pub text: String,
    pub class: Class,
    /// In the compiler's input.
    pub line: Option<u32>,
    /// The file, line and column that the debug information gives.
    pub origin: Option<String>,
    pub(crate) loc: wavec_base::Loc,
    pub is_spill: bool,
    pub loop_depth: u32,
    /// The registers that are live at it.
    pub pressure: Pressure,
    /// The index of the instruction to which it may branch.
    pub branch: Option<usize>,
    pub(crate) inst: Inst,
    pub(crate) second: Option<Inst>,
}

pub fn decode(
    object: &CodeObject,
    symbol: &Symbol,
    kernel: Option<&LoadedKernel>,
    target: &Target,
) -> Result<Vec<Instruction>> {
    let bytes = object.object.address(symbol).and_then(|address| object.bytes_at(address)?.get(..symbol.size as usize));
    let bytes = bytes.ok_or_else(|| Diagnostic::new(format!("function {} lies outside the code", symbol.name)))?;
    let preloads = kernel.is_some_and(|kernel| kernel.descriptor.get(Directive::KernargPreloadLength) > 0);
    let mut offset = if preloads { PRELOAD_HEADER_BYTES } else { 0 };
    let (mut instructions, mut destinations) = (Vec::new(), Vec::new());
    while offset < bytes.len() {
        let decoded = wavec_isa::decode(target, &bytes[offset..]).ok_or_else(|| {
            Diagnostic::new(format!("function {} has no instruction of {target} at offset {offset:#x}", symbol.name))
        })?;
        let (inst, second, mut text) = (decoded.inst, decoded.second, String::new());
        let next = offset + decoded.size;
        let is_branch = inst.op.info().srcs().first().is_some_and(|ty| ty.kind == Kind::Field(Field::Label));
        let destination =
            inst.srcs[0].constant().filter(|_| is_branch).map(|words| next as i64 + 4 * i64::from(words as i16));
        match (destination, &second) {
            (Some(destination), _) => text = format!("{} {destination:#x}", target.mnemonic(inst.op)),
            (None, Some(second)) => wavec_isa::print_dual(target, &inst, second, &mut text),
            (None, None) => wavec_isa::print(target, &inst, &mut text),
        }
        let (class, pressure) = (Class::of(inst.op), Pressure::default());
        let (line, origin, loc, is_spill, loop_depth, branch) = Default::default();
        instructions.push(Instruction {
            offset: offset as u32,
            text,
            class,
            line,
            origin,
            loc,
            is_spill,
            loop_depth,
            pressure,
            branch,
            inst,
            second,
        });
        destinations.push(destination);
        offset = next;
    }
    for (index, destination) in destinations.into_iter().enumerate() {
        let find = |destination| instructions.binary_search_by_key(&destination, |found| i64::from(found.offset)).ok();
        instructions[index].branch = destination.and_then(find);
    }
    Ok(instructions)
}
