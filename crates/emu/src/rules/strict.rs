//! Hazards that a source states and `llc` 22 does not guard. Only a strict check applies them.
//!
//! Sources: "Scalar Memory Addressing", "Manually Inserted Wait States", "Wave64 Destination Restrictions" and
//! "Specific Dependency Cases" in AMD's manuals; Mesa's `README-ISA.md`; LLVM's pull requests 197267, 218363 and
//! 220806.

use super::footprint::{Footprint, Kind, Role, Unit};
use super::gcn::{clobbers_clause, states_if};
use super::hazards::{Check, Rule, Verdict};
use super::span::Span;
use super::{matrix, rdna};

/// The hardware register and the bit that make a wave skip its vector instructions.
const VSKIP: (u16, u16) = (1, 28);
/// The hardware registers that show a wave's priority and whether it is halted.
const STATUS_REGISTERS: [u16; 2] = [2, 4];

/// For a rule that an instruction breaks by itself.
const fn at_once(cure: &'static str) -> Check {
    Check::Until { cure, step: |_, _, _| Verdict::Broken }
}

fn sets_vskip(first: &Footprint) -> bool {
    let (register, at, width) = (first.immediate & 63, first.immediate >> 6 & 31, (first.immediate >> 11) + 1);
    first.is(Kind::SET_REGISTER) && register == VSKIP.0 && (at..at + width).contains(&VSKIP.1)
}

pub const RULES: &[Rule] = &[
    Rule {
        name: "a matrix result is the accumulator of an unlike matrix instruction",
        applies: |hardware| hardware.unified_vgprs,
        opens: |first| first.matrix.is_some(),
        check: Check::WaitStates(|hardware, first, second| {
            let is_unlike = (first.name, first.matrix) != (second.name, second.matrix);
            states_if(is_unlike, matrix::accumulator_wait_states(hardware, first, second))
        }),
    },
    Rule {
        name: "a load overwrites an operand of its clause, however far back, which XNACK may replay",
        applies: |hardware| hardware.xnack_replay,
        opens: |first| matches!(first.unit, Unit::Smem | Unit::Vmem),
        check: Check::Until {
            cure: "an instruction of another kind between them",
            step: |first, _, next| Verdict::of(clobbers_clause(first, next), next.unit != first.unit),
        },
    },
    Rule {
        name: "a scalar load of several words overwrites its own address, and XNACK may replay it",
        applies: |hardware| hardware.xnack_replay,
        opens: |first| {
            let is_wide = first.writes.first().is_some_and(|result| result.count > 1);
            first.unit == Unit::Smem && first.name.contains("load") && is_wide && first.reads_result(first, |_| true)
        },
        check: at_once("other registers for its result"),
    },
    Rule {
        name: "a buffer store of over 64 bits with an SGPR offset, then VALU overwrites its data",
        applies: |hardware| hardware.valu_forwarding_hazards,
        opens: |first| first.is(Kind::SGPR_OFFSET) && first.operand(Role::Data).count > 2,
        check: Check::WaitStates(|_, first, second| {
            states_if(second.unit == Unit::Valu && second.writes_to(first.operand(Role::Data)), 1)
        }),
    },
    Rule {
        name: "s_setreg of VSKIP, then a vector instruction",
        applies: |hardware| hardware.manual_wait_states,
        opens: sets_vskip,
        check: Check::WaitStates(|_, _, second| {
            states_if(matches!(second.unit, Unit::Valu | Unit::Lds | Unit::Vmem), 2)
        }),
    },
    Rule {
        name: "vector memory or LDS reads EXEC, then s_*_saveexec writes it (VMEMtoScalarWriteHazard)",
        applies: |hardware| hardware.rdna1_errata,
        opens: |first| matches!(first.unit, Unit::Vmem | Unit::Lds),
        check: Check::Until {
            cure: rdna::LET_MEMORY_READ,
            step: |_, _, next| {
                Verdict::of(next.unit == Unit::Salu && next.writes_to(Span::EXEC), rdna::lets_memory_read(next))
            },
        },
    },
    Rule {
        name: "separate addresses make an image instruction longer than three dwords (NSAMaxSize5)",
        applies: |hardware| hardware.rdna1_errata,
        opens: |first| first.is(Kind::LONG_NSA),
        check: at_once("one run of registers for its address"),
    },
    Rule {
        name: "v_writelane, then an image instruction with separate addresses",
        applies: |hardware| hardware.rdna1_errata,
        opens: |first| first.name.starts_with("v_writelane"),
        check: Check::WaitStates(|_, _, second| states_if(second.is(Kind::NSA), 1)),
    },
    Rule {
        name: "the first half of a wave of 64 overwrites an SGPR that the second half reads",
        applies: |hardware| hardware.runs_in_halves,
        opens: |first| {
            let mask = first.writes.iter().find(|span| span.is_sgpr_or_vcc() && span.count == 2);
            let is_read =
                |low| first.reads.iter().any(|it| matches!(it.role, Role::Source(_)) && it.span.overlaps(low));
            first.unit == Unit::Valu && mask.is_some_and(|&mask| is_read(Span { count: 1, ..mask }))
        },
        check: at_once("other registers for its lane mask"),
    },
    Rule {
        name: "s_setprio or s_sethalt, then s_getreg of the wave's status",
        applies: |hardware| hardware.status_read_hazard,
        opens: |first| matches!(first.name, "s_setprio" | "s_sethalt"),
        check: Check::WaitStates(|_, _, second| {
            states_if(second.is(Kind::GET_REGISTER) && STATUS_REGISTERS.contains(&(second.immediate & 63)), 1)
        }),
    },
];
