//! Hazards and errata of RDNA.
//!
//! Sources: sections 5.7 and 7.12.1 of the RDNA 4 manual, and Mesa's `README-ISA.md` for those that the manuals
//! omit. Where a rule has a name there, it follows in brackets.

use super::footprint::{AluWait, Footprint, Kind, Role, Unit};
use super::gcn::{is_vgpr_source, valu_writes_exec, valu_writes_vgpr};
use super::hazards::{Check, Progress, Rule, Verdict};
use super::span::Span;

const WAIT_FOR_VALU: &str = "s_waitcnt_depctr with va_vdst(0)";
pub const LET_MEMORY_READ: &str = "a VALU instruction or s_waitcnt_depctr with vm_vsrc(0)";
const PARTIAL_FORWARDING: &str = "VALU reads VGPRs from both sides of a write of EXEC (VALUPartialForwardingHazard)";

pub const RULES: &[Rule] = &[
    Rule {
        name: "vector memory or LDS reads an SGPR, then a scalar instruction writes it (VMEMtoScalarWriteHazard)",
        applies: |hardware| hardware.rdna1_errata,
        opens: |first| matches!(first.unit, Unit::Vmem | Unit::Lds),
        check: Check::Until {
            cure: LET_MEMORY_READ,
            step: |first, _, next| {
                let overwrites = matches!(next.unit, Unit::Salu | Unit::Smem) && overwrites_operand(first, next);
                Verdict::of(overwrites, lets_memory_read(next))
            },
        },
    },
    Rule {
        name: "scalar memory reads an SGPR, then VALU writes it (SMEMtoVectorWriteHazard)",
        applies: |hardware| hardware.rdna1_errata,
        opens: |first| first.unit == Unit::Smem,
        check: Check::Until {
            cure: "an SALU instruction or s_waitcnt lgkmcnt(0)",
            step: |first, _, next| {
                let cured = next.unit == Unit::Salu || next.wait.scalar == Some(0);
                Verdict::of(next.unit == Unit::Valu && overwrites_operand(first, next), cured)
            },
        },
    },
    Rule {
        name: "EXEC is read outside the VALU, then VALU writes it (VcmpxExecWARHazard)",
        applies: |hardware| hardware.rdna1_errata,
        opens: |first| first.unit != Unit::Valu && first.read_spans().any(|span| span.overlaps(Span::EXEC)),
        check: Check::Until {
            cure: "a VALU write of an SGPR or s_waitcnt_depctr with sa_sdst(0)",
            step: |_, _, next| {
                let writes_sgpr = next.unit == Unit::Valu && next.writes.iter().any(Span::is_scalar);
                let renewed = next.unit != Unit::Valu && next.read_spans().any(|span| span.overlaps(Span::EXEC));
                Verdict::of(valu_writes_exec(next), writes_sgpr || renewed || next.waits_for(AluWait::SALU_SGPRS))
            },
        },
    },
    Rule {
        name: "LDS and vector memory on the two sides of a branch (LdsBranchVmemWARHazard)",
        applies: |hardware| hardware.rdna1_errata,
        opens: lds_or_memory,
        check: Check::Until {
            cure: "s_waitcnt_vscnt null, 0",
            step: |first, progress, next| {
                progress.stage |= u8::from(next.is(Kind::BRANCH));
                let broken = progress.stage != 0 && lds_or_memory(next) && next.unit != first.unit;
                Verdict::of(broken, lds_or_memory(next) || next.wait.store == Some(0))
            },
        },
    },
    Rule {
        name: "an image instruction with separate addresses is in a clause (NSAClauseBug)",
        applies: |hardware| hardware.rdna1_errata,
        opens: |first| first.name == "s_clause",
        check: Check::Until {
            cure: "a clause that ends before it",
            step: |first, progress, next| {
                progress.count += 1;
                Verdict::of(next.is(Kind::NSA), u16::from(progress.count) > first.immediate & 63)
            },
        },
    },
    Rule {
        name: "a float atomic, then s_denorm_mode",
        applies: |hardware| hardware.denorm_mode_hazard,
        opens: |first| first.unit == Unit::Vmem && first.is(Kind::FLOAT_ATOMIC),
        check: Check::Until {
            cure: "3 wait states, a VALU instruction or a wait",
            step: |_, progress, next| {
                progress.count += next.wait_states;
                let cured = progress.count >= 3 || next.unit == Unit::Valu || next.name.starts_with("s_waitcnt");
                Verdict::of(next.name == "s_denorm_mode", cured)
            },
        },
    },
    Rule {
        name: "v_cmpx, then v_permlane (VcmpxPermlaneHazard)",
        applies: |hardware| hardware.cmpx_permlane_hazard,
        opens: |first| first.name.starts_with("v_cmpx"),
        check: Check::Until {
            cure: "a VALU instruction other than v_nop",
            step: |_, _, next| Verdict::of(next.is(Kind::PERMLANE), next.unit == Unit::Valu && next.name != "v_nop"),
        },
    },
    Rule {
        name: "a WMMA result is the next one's A, B or index matrix",
        applies: |hardware| !hardware.manual_wait_states,
        opens: |first| first.is(Kind::WMMA),
        check: Check::Until {
            cure: "v_nop or another VALU instruction",
            step: |first, _, next| {
                let is_factor = next.reads_result(first, |read| read.role != Role::Accumulator);
                Verdict::of(next.is(Kind::WMMA) && is_factor, next.unit == Unit::Valu)
            },
        },
    },
    Rule {
        name: "VALU reads a recent transcendental result (VALUTransUseHazard)",
        applies: |hardware| hardware.trans_use_hazard,
        opens: |first| first.is(Kind::TRANSCENDENTAL),
        check: Check::Until {
            cure: WAIT_FOR_VALU,
            step: |first, progress, next| {
                progress.count += u8::from(next.unit == Unit::Valu);
                progress.stage += u8::from(next.is(Kind::TRANSCENDENTAL));
                let reads = next.reads_result(first, is_vgpr_source);
                let cured = progress.count > 5 || progress.stage > 1 || drains_valu(next);
                Verdict::of(next.unit == Unit::Valu && reads, cured)
            },
        },
    },
    partial_forwarding_rule::<0>(),
    partial_forwarding_rule::<1>(),
    partial_forwarding_rule::<2>(),
    Rule {
        name: "VALU reads a lane mask, it is written, then it is read (VALUMaskWriteHazard)",
        applies: |hardware| hardware.wave64_forwarding_hazards,
        opens: |first| first.unit == Unit::Valu && first.operand(Role::Mask).is_sgpr_or_vcc(),
        check: Check::Until { cure: "s_waitcnt_depctr for the write", step: mask_write },
    },
    Rule {
        name: "an SGPR pair that VALU has read is written, then read again",
        applies: |hardware| hardware.sgpr_read_hazard,
        opens: |first| {
            let is_call = matches!(first.name, "s_swappc_b64" | "s_call_b64");
            matches!(first.unit, Unit::Salu | Unit::Valu) && !is_call && first.writes.iter().any(Span::is_sgpr_or_vcc)
        },
        check: Check::Until { cure: "s_wait_alu for the write", step: sgpr_reread },
    },
];

pub fn lets_memory_read(next: &Footprint) -> bool {
    let drained = next.wait.load == Some(0) && next.wait.lds == Some(0);
    next.unit == Unit::Valu || drained || next.waits_for(AluWait::MEMORY_SOURCES)
}

fn overwrites_operand(first: &Footprint, next: &Footprint) -> bool {
    // The unnamed write of EXEC in `s_and_saveexec` is left to the strict rules.
    let is_named =
        |span: Span| span != Span::EXEC || !next.name.ends_with("exec_b32") && !next.name.ends_with("exec_b64");
    first.read_spans().any(|span| span.is_scalar() && is_named(span) && next.writes_to(span))
}

fn lds_or_memory(instruction: &Footprint) -> bool {
    instruction.unit == Unit::Lds || (instruction.unit == Unit::Vmem && !instruction.is(Kind::FLAT))
}

/// Memory instructions wait for all VALU results before they issue.
fn drains_valu(next: &Footprint) -> bool {
    matches!(next.unit, Unit::Vmem | Unit::Lds) || next.waits_for(AluWait::VALU_VGPRS)
}

/// The hazard, when `GAP` VALU instructions lie between the two writes.
const fn partial_forwarding_rule<const GAP: u8>() -> Rule {
    Rule {
        name: PARTIAL_FORWARDING,
        applies: |hardware| hardware.wave64_forwarding_hazards,
        opens: valu_writes_vgpr,
        check: Check::Until { cure: WAIT_FOR_VALU, step: partial_forwarding::<GAP> },
    }
}

fn partial_forwarding<const GAP: u8>(first: &Footprint, progress: &mut Progress, next: &Footprint) -> Verdict {
    const EXEC_WRITTEN: u8 = 1;
    if next.unit != Unit::Valu {
        if next.unit == Unit::Salu && next.writes_to(Span::EXEC) && progress.count <= GAP {
            progress.stage = EXEC_WRITTEN;
        }
        return Verdict::of(false, drains_valu(next));
    }
    let reads_second = next.reads.iter().any(|read| is_vgpr_source(read) && read.span.overlaps(progress.marked));
    let broken = progress.count > GAP && reads_second && next.reads_result(first, is_vgpr_source);
    let replaces_second = next.writes_to(progress.marked);
    if progress.count == GAP && progress.stage == EXEC_WRITTEN {
        progress.marked = next.writes.iter().copied().find(Span::is_vector).unwrap_or_default();
    }
    progress.count += 1;
    let replaced = first.writes.iter().any(|&span| span.is_vector() && next.writes_to(span));
    let no_second = progress.count > GAP && progress.marked.count == 0;
    Verdict::of(broken, replaced || replaces_second || no_second || progress.count > GAP + 5)
}

/// The wait that completes a write of `span` by `unit`.
fn wait_for_write(unit: Unit, span: Span) -> AluWait {
    match unit {
        Unit::Valu if span.overlaps(Span::VCC) => AluWait::VALU_VCC,
        Unit::Valu => AluWait::VALU_SGPRS,
        _ => AluWait::SALU_SGPRS,
    }
}

fn alu_reads(next: &Footprint, span: Span) -> bool {
    matches!(next.unit, Unit::Salu | Unit::Control | Unit::Valu) && next.read_spans().any(|read| read.overlaps(span))
}

fn mask_write(first: &Footprint, progress: &mut Progress, next: &Footprint) -> Verdict {
    const WRITERS: [Unit; 2] = [Unit::Salu, Unit::Valu];
    let mask = first.operand(Role::Mask);
    if let Some(&writer) = WRITERS.get(usize::from(progress.stage).wrapping_sub(1)) {
        return Verdict::of(alu_reads(next, mask), next.waits_for(wait_for_write(writer, mask)));
    }
    let is_scalar = |span: Span| span.is_scalar() && !span.overlaps(Span::EXEC);
    let scalar_operand = next.is(Kind::LITERAL) || next.read_spans().any(is_scalar);
    if next.writes_to(mask) && !(next.unit == Unit::Valu && scalar_operand) {
        progress.stage = WRITERS.iter().position(|&unit| unit == next.unit).map_or(0, |index| index as u8 + 1);
    }
    Verdict::of(false, (next.unit == Unit::Valu && scalar_operand) || next.waits_for(AluWait::SALU_SGPRS))
}

/// A bit for each pair of SGPRs, VCC among them, that the spans touch.
pub fn sgpr_pairs(spans: impl Iterator<Item = Span>) -> u64 {
    spans.filter(Span::is_sgpr_or_vcc).flat_map(Span::registers).fold(0, |pairs, register| pairs | 1 << (register / 2))
}

/// The SGPRs that `instruction` writes, if they are among `pairs_read`.
pub fn written_after_read(instruction: &Footprint, pairs_read: u64) -> Span {
    let was_read = |span: &Span| sgpr_pairs(std::iter::once(*span)) & pairs_read != 0;
    instruction.writes.iter().copied().find(was_read).unwrap_or_default()
}

fn sgpr_reread(first: &Footprint, progress: &mut Progress, next: &Footprint) -> Verdict {
    let written = progress.marked;
    // Before the SALU reads any SGPR, it waits for all that the VALU is writing; the same goes for VCC. Scalar memory
    // and buffer instructions wait for every write.
    let same_counter = |span: Span| span.is_sgpr_or_vcc() && span.overlaps(Span::VCC) == written.overlaps(Span::VCC);
    if first.unit == Unit::Valu
        && matches!(next.unit, Unit::Salu | Unit::Control)
        && next.read_spans().any(same_counter)
    {
        return Verdict::Closed;
    }
    let interlocked = next.unit == Unit::Smem || (next.unit == Unit::Vmem && !next.is(Kind::FLAT_FAMILY));
    let waits = next.waits_for(wait_for_write(first.unit, written));
    Verdict::of(alu_reads(next, written), written.count == 0 || next.writes_to(written) || interlocked || waits)
}
