//! Hazards of GCN and CDNA, other than those of matrix instructions.
//!
//! Sources: "Manually Inserted Wait States" in section 4.5 of the GCN 3, Vega and CDNA manuals; Mesa's
//! `README-ISA.md` for VCCZ. Where a manual asks for less than `llc` 22 pads, the rule asks for the larger figure.

use super::footprint::{Footprint, Kind, Read, Role, Unit};
use super::hazards::{Check, Progress, Rule, Verdict};
use super::span::Span;
use crate::hardware::MatrixCore;

pub fn states_if(conflict: bool, states: u8) -> u8 {
    if conflict { states } else { 0 }
}

fn valu_writes_sgpr(first: &Footprint) -> bool {
    first.unit == Unit::Valu && first.writes.iter().any(Span::is_scalar)
}

pub fn valu_writes_vgpr(first: &Footprint) -> bool {
    first.unit == Unit::Valu && first.writes.iter().any(Span::is_vector)
}

pub fn valu_writes_exec(first: &Footprint) -> bool {
    first.unit == Unit::Valu && first.writes_to(Span::EXEC)
}

fn salu_writes_m0(first: &Footprint) -> bool {
    first.unit == Unit::Salu && first.writes_to(Span::M0)
}

fn named_sgpr_result(first: &Footprint, second: &Footprint) -> bool {
    second.reads_result(first, |read| read.span.is_scalar() && read.role != Role::Implicit)
}

pub fn vgpr_result(first: &Footprint, second: &Footprint) -> bool {
    second.reads_result(first, |read| read.span.is_vector())
}

/// `for_exec` wait states after a write of EXEC, and two after a write of a VGPR that `second` reads.
pub fn exec_or_vgpr(first: &Footprint, second: &Footprint, for_exec: u8) -> u8 {
    if first.writes_to(Span::EXEC) { for_exec } else { states_if(vgpr_result(first, second), 2) }
}

pub const RULES: &[Rule] = &[
    Rule {
        name: "s_setreg, then s_getreg or s_setreg of that register",
        applies: |hardware| hardware.manual_wait_states,
        opens: |first| first.is(Kind::SET_REGISTER),
        check: Check::WaitStates(|hardware, first, second| match () {
            _ if first.immediate & 63 != second.immediate & 63 => 0,
            _ if second.is(Kind::SET_REGISTER) => hardware.setreg_wait_states,
            _ => states_if(second.is(Kind::GET_REGISTER), 2),
        }),
    },
    Rule {
        name: "VALU writes VCC or EXEC, then VALU reads VCCZ or EXECZ",
        applies: |hardware| hardware.manual_wait_states,
        opens: |first| first.unit == Unit::Valu && (first.writes_to(Span::VCC) || first.writes_to(Span::EXEC)),
        check: Check::WaitStates(|_, first, second| {
            states_if(second.unit == Unit::Valu && second.reads_result(first, |read| read.role == Role::ZeroFlag), 5)
        }),
    },
    Rule {
        name: "VALU writes an SGPR, then it selects a lane",
        applies: |hardware| hardware.manual_wait_states,
        opens: valu_writes_sgpr,
        check: Check::WaitStates(|_, first, second| {
            let selects = second.reads_result(first, |read| read.role == Role::Source(1));
            states_if(second.is(Kind::LANE_ACCESS) && selects, 4)
        }),
    },
    Rule {
        name: "VALU writes VCC, then v_div_fmas",
        applies: |hardware| hardware.manual_wait_states,
        opens: |first| first.unit == Unit::Valu && first.writes_to(Span::VCC),
        check: Check::WaitStates(|_, _, second| states_if(second.name.starts_with("v_div_fmas"), 4)),
    },
    Rule {
        name: "a store of over 64 bits, then VALU overwrites its data",
        applies: |hardware| hardware.wide_store_wait_states > 0,
        opens: |first| first.unit == Unit::Vmem && !first.is(Kind::SGPR_OFFSET) && first.operand(Role::Data).count > 2,
        check: Check::WaitStates(|hardware, first, second| {
            let overwrites = second.unit == Unit::Valu && second.writes_to(first.operand(Role::Data));
            states_if(overwrites, hardware.wide_store_wait_states)
        }),
    },
    Rule {
        name: "VALU writes an SGPR, then vector memory reads it",
        applies: |hardware| hardware.vmem_sgpr_hazard,
        opens: valu_writes_sgpr,
        check: Check::WaitStates(|_, first, second| {
            states_if(second.unit == Unit::Vmem && named_sgpr_result(first, second), 5)
        }),
    },
    Rule {
        name: "an SGPR is written, then scalar memory reads it",
        applies: |hardware| hardware.smem_sgpr_hazard,
        opens: |first| first.unit == Unit::Salu || valu_writes_sgpr(first),
        check: Check::WaitStates(|_, first, second| {
            let exposed = first.unit == Unit::Valu || second.name.starts_with("s_buffer");
            states_if(second.unit == Unit::Smem && exposed && named_sgpr_result(first, second), 4)
        }),
    },
    Rule {
        name: "SALU writes M0, then s_sendmsg",
        applies: |hardware| hardware.m0_message_hazard,
        opens: salu_writes_m0,
        check: Check::WaitStates(|_, _, second| states_if(second.name.starts_with("s_sendmsg"), 1)),
    },
    Rule {
        name: "SALU writes M0, then s_movrel, an add-TID access or a load to LDS",
        applies: |hardware| hardware.m0_index_hazard,
        opens: salu_writes_m0,
        check: Check::WaitStates(|_, _, second| {
            let indexed = second.name.starts_with("s_movrel") || second.name.contains("addtid");
            states_if(indexed || second.is(Kind::TO_LDS), 1)
        }),
    },
    Rule {
        name: "VALU writes a VGPR or EXEC, then DPP",
        applies: |hardware| hardware.manual_wait_states,
        opens: |first| valu_writes_vgpr(first) || valu_writes_exec(first),
        check: Check::WaitStates(|_, first, second| states_if(second.is(Kind::DPP), exec_or_vgpr(first, second, 5))),
    },
    Rule {
        name: "VALU writes an SGPR, then VALU reads it",
        applies: |hardware| hardware.valu_forwarding_hazards,
        opens: valu_writes_sgpr,
        check: Check::WaitStates(|_, first, second| match () {
            _ if second.is(Kind::LANE_ACCESS) && first.writes_to(Span::EXEC) => 4,
            _ => states_if(second.unit == Unit::Valu && named_sgpr_result(first, second), 2),
        }),
    },
    Rule {
        name: "VALU writes a VGPR, then v_readlane reads it",
        applies: |hardware| hardware.valu_forwarding_hazards,
        opens: valu_writes_vgpr,
        check: Check::WaitStates(|_, first, second| {
            let source = second.operand(Role::Source(0));
            states_if(second.is(Kind::LANE_ACCESS) && source.is_vector() && first.writes_to(source), 1)
        }),
    },
    Rule {
        name: "VALU writes part of a VGPR, then VALU reads it",
        applies: |hardware| hardware.valu_forwarding_hazards,
        opens: |first| first.is(Kind::SHIFTED_RESULT),
        check: Check::WaitStates(|_, first, second| {
            states_if(second.unit == Unit::Valu && vgpr_result(first, second), 1)
        }),
    },
    Rule {
        name: "a transcendental result, then other VALU reads it",
        applies: |hardware| hardware.valu_forwarding_hazards,
        opens: |first| first.is(Kind::TRANSCENDENTAL),
        check: Check::WaitStates(|_, first, second| {
            let reads = second.reads_result(first, is_vgpr_source);
            states_if(second.unit == Unit::Valu && !second.is(Kind::TRANSCENDENTAL) && reads, 1)
        }),
    },
    Rule {
        name: "VALU writes a VGPR or EXEC, then v_permlane",
        applies: |hardware| hardware.matrix_core == MatrixCore::Cdna4,
        opens: |first| valu_writes_vgpr(first) || valu_writes_exec(first),
        check: Check::WaitStates(|_, first, second| {
            states_if(second.is(Kind::PERMLANE), exec_or_vgpr(first, second, 4))
        }),
    },
    Rule {
        name: "a load overwrites an operand of its clause, which XNACK may replay",
        applies: |hardware| hardware.xnack_replay && hardware.manual_wait_states,
        opens: |first| matches!(first.unit, Unit::Smem | Unit::Vmem) && !first.writes.is_empty(),
        check: Check::Until { cure: "an instruction of another kind between them", step: replayed_clause },
    },
    Rule {
        name: "scalar memory corrupts VCCZ",
        applies: |hardware| hardware.smem_corrupts_vccz,
        opens: |first| first.unit == Unit::Smem,
        check: Check::Until { cure: "a write of VCC after s_waitcnt lgkmcnt(0)", step: corrupted_vccz },
    },
    Rule {
        name: "a write of half of VCC leaves VCCZ stale",
        applies: |hardware| hardware.manual_wait_states,
        opens: |first| first.writes_to(Span::VCC) && !first.writes.iter().any(|span| span.covers(Span::VCC)),
        check: Check::Until {
            cure: "a write of all of VCC",
            step: |_, _, next| Verdict::of(reads_vccz(next), next.writes_to(Span::VCC)),
        },
    },
];

/// The part of a result's register that an instruction keeps is no source.
pub fn is_vgpr_source(read: &Read) -> bool {
    read.span.is_vector() && read.role != Role::Kept
}

fn reads_vccz(next: &Footprint) -> bool {
    next.operand(Role::ZeroFlag).overlaps(Span::VCC)
}

pub fn clobbers_clause(first: &Footprint, next: &Footprint) -> bool {
    let mut operands = first.reads.iter().chain(&next.reads).filter(|read| read.role != Role::Kept);
    next.unit == first.unit && operands.any(|read| next.writes_to(read.span) || first.writes_to(read.span))
}

fn replayed_clause(first: &Footprint, progress: &mut Progress, next: &Footprint) -> Verdict {
    // `llc` looks no further back. The strict rules do.
    const WINDOW: u8 = 5;
    progress.count += 1;
    Verdict::of(clobbers_clause(first, next), next.unit != first.unit || progress.count == WINDOW)
}

fn corrupted_vccz(_: &Footprint, progress: &mut Progress, next: &Footprint) -> Verdict {
    const RETURNED: u8 = 1;
    if next.wait.scalar == Some(0) {
        progress.stage = RETURNED;
    }
    let repaired = progress.stage == RETURNED && next.writes_to(Span::VCC);
    Verdict::of(reads_vccz(next), repaired || next.unit == Unit::Smem)
}
