//! Wait states around CDNA's matrix and dot-product instructions.
//!
//! Source: "Dependency Resolution" in chapter 7 of each CDNA manual. Each figure was compared with the padding of
//! `llc-22 -run-pass=post-RA-hazard-rec`, which also settles the cells that the manuals leave unclear.

use super::footprint::{Footprint, Kind, Role, Unit};
use super::gcn::{exec_or_vgpr, states_if, valu_writes_exec, valu_writes_vgpr, vgpr_result};
use super::hazards::{Check, Rule};
use super::span::Span;
use crate::hardware::{Hardware, MatrixCore};

/// The part of the matrix core that an instruction runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pipe {
    /// Inputs of 16 bits or fewer; before CDNA 3, 32-bit inputs too.
    Xdl,
    Single,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MatrixTiming {
    pub pipe: Pipe,
    /// In units of four cycles.
    pub passes: u8,
}

impl MatrixTiming {
    /// The timing of an instruction on `blocks` square results of `size` rows, from inputs of `bits` bits. `long` is
    /// for 8-bit inputs at the depth that is made for 4-bit ones.
    pub fn new(core: MatrixCore, size: usize, blocks: usize, bits: u32, long: bool) -> MatrixTiming {
        let cdna3_up = matches!(core, MatrixCore::Cdna3 | MatrixCore::Cdna4);
        let pipe = match bits {
            64 => Pipe::Double,
            32 if cdna3_up => Pipe::Single,
            _ => Pipe::Xdl,
        };
        let passes = match (size, pipe) {
            (4, Pipe::Double) => 4,
            (_, Pipe::Double) if core == MatrixCore::Cdna4 => 16,
            (4, _) => 2,
            (_, Pipe::Xdl) if cdna3_up && blocks == 1 && !long => size / 4,
            _ => size / 2,
        };
        MatrixTiming { pipe, passes: passes as u8 }
    }
}

fn separate_agprs(hardware: &Hardware) -> bool {
    hardware.matrix_core == MatrixCore::Cdna1
}

fn shared_vgprs(hardware: &Hardware) -> bool {
    hardware.unified_vgprs
}

fn is_matrix(instruction: &Footprint) -> bool {
    instruction.matrix.is_some()
}

fn accumulator(instruction: &Footprint) -> Span {
    instruction.operand(Role::Accumulator)
}

fn reads_as_factor(first: &Footprint, second: &Footprint) -> bool {
    second.reads_result(first, |read| read.span.is_vector() && read.role != Role::Accumulator)
}

fn overwrites_result(first: &Footprint, second: &Footprint) -> bool {
    first.writes.iter().any(|&span| second.writes_to(span))
}

/// Whether `next` overwrites the result of `first`, so that later matrix instructions wait for `next` instead.
pub fn takes_over(first: &Footprint, next: &Footprint) -> bool {
    is_matrix(first) && is_matrix(next) && overwrites_result(first, next)
}

pub const RULES: &[Rule] = &[
    Rule {
        name: "VALU writes a VGPR or EXEC, then a matrix instruction",
        applies: shared_vgprs,
        opens: |first| (valu_writes_vgpr(first) || valu_writes_exec(first)) && !is_matrix(first),
        check: Check::WaitStates(|_, first, second| states_if(is_matrix(second), exec_or_vgpr(first, second, 4))),
    },
    Rule {
        name: "a dot product's result is used",
        applies: shared_vgprs,
        opens: |first| first.is(Kind::DOT),
        check: Check::WaitStates(|_, first, second| match () {
            _ if is_matrix(second) => 0,
            _ if first.name == second.name => states_if(reads_as_factor(first, second), 3),
            _ => states_if(vgpr_result(first, second) || overwrites_result(first, second), 3),
        }),
    },
    Rule {
        name: "a matrix result is used",
        applies: shared_vgprs,
        opens: is_matrix,
        check: Check::WaitStates(result_wait_states),
    },
    Rule {
        name: "a matrix instruction's accumulator is overwritten while it is being read",
        applies: shared_vgprs,
        opens: |first| first.matrix.is_some_and(|timing| timing.pipe == Pipe::Xdl),
        check: Check::WaitStates(|_, first, second| {
            let passes = first.matrix.map_or(0, |timing| timing.passes);
            states_if(!is_matrix(second) && second.writes_to(accumulator(first)), passes - 1)
        }),
    },
    Rule {
        name: "VALU writes a VGPR or EXEC, then the matrix core reads it",
        applies: separate_agprs,
        opens: |first| first.unit == Unit::Valu && !is_matrix(first) && !first.is(Kind::AGPR_WRITE),
        check: Check::WaitStates(|_, first, second| {
            states_if(is_matrix(second) || second.is(Kind::AGPR_WRITE), exec_or_vgpr(first, second, 4))
        }),
    },
    Rule {
        name: "v_accvgpr_write, then its result is read",
        applies: separate_agprs,
        opens: |first| first.is(Kind::AGPR_WRITE),
        check: Check::WaitStates(|_, first, second| {
            states_if(vgpr_result(first, second), if reads_as_factor(first, second) { 3 } else { 1 })
        }),
    },
    Rule {
        name: "v_accvgpr_read, then memory reads its result",
        applies: separate_agprs,
        opens: |first| first.is(Kind::AGPR_READ),
        check: Check::WaitStates(|_, first, second| {
            states_if(matches!(second.unit, Unit::Vmem | Unit::Lds) && vgpr_result(first, second), 2)
        }),
    },
    Rule {
        name: "a matrix instruction's AGPRs are used",
        applies: separate_agprs,
        opens: is_matrix,
        check: Check::WaitStates(|_, first, second| {
            let passes = first.matrix.map_or(0, |timing| timing.passes);
            match () {
                _ if is_matrix(second) && reads_as_factor(first, second) => 4,
                _ if is_matrix(second) => {
                    states_if(vgpr_result(first, second) && first.writes[0] != accumulator(second), 2)
                }
                _ if vgpr_result(first, second) => passes + 2,
                _ if overwrites_result(first, second) => passes - 1,
                _ => states_if(second.writes_to(accumulator(first)), passes.saturating_sub(3)),
            }
        }),
    },
];

fn result_wait_states(hardware: &Hardware, first: &Footprint, second: &Footprint) -> u8 {
    let Some(MatrixTiming { pipe, passes }) = first.matrix else { return 0 };
    let slower = u8::from(hardware.matrix_core == MatrixCore::Cdna4);
    let small_double = pipe == Pipe::Double && passes == 4;
    let complete = match pipe {
        Pipe::Xdl => passes + 3 + if passes > 2 { slower } else { 0 },
        Pipe::Single => passes + 2,
        Pipe::Double => passes + 3 - u8::from(small_double),
    };
    if second.matrix.is_none() {
        return match (vgpr_result(first, second), pipe) {
            (true, Pipe::Double) if second.unit != Unit::Valu => [18, 9][usize::from(small_double)],
            (true, _) => complete,
            (false, Pipe::Double) => states_if(overwrites_result(first, second), complete.min(11)),
            (false, _) => states_if(overwrites_result(first, second), complete),
        };
    }
    match () {
        _ if reads_as_factor(first, second) => complete,
        _ if first.writes[0] != accumulator(second) => accumulator_wait_states(hardware, first, second),
        // The same registers are forwarded from one accumulation to the next.
        _ if small_double => 4,
        _ => states_if(passes == 2 && hardware.matrix_core != MatrixCore::Cdna2, 2),
    }
}

/// Until `second` may accumulate onto the result of `first`, if that is not forwarded.
pub fn accumulator_wait_states(hardware: &Hardware, first: &Footprint, second: &Footprint) -> u8 {
    let (Some(MatrixTiming { pipe, passes }), Some(consumer)) = (first.matrix, second.matrix) else { return 0 };
    let slower = u8::from(hardware.matrix_core == MatrixCore::Cdna4);
    match (pipe, consumer.pipe) {
        _ if !first.writes_to(accumulator(second)) => 0,
        (Pipe::Xdl, other) if hardware.matrix_core == MatrixCore::Cdna2 => passes + u8::from(other == Pipe::Double),
        (Pipe::Xdl, other) => passes + 1 + if passes > 2 || other == Pipe::Xdl { slower } else { 0 },
        // CDNA 3's manual asks for more than `llc` pads.
        (Pipe::Single, Pipe::Xdl) => states_if(hardware.strict, passes),
        (Pipe::Double, Pipe::Xdl) => 0,
        (Pipe::Single, _) => passes,
        (Pipe::Double, _) => passes + u8::from(passes > 4),
    }
}
