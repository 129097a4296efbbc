//! Register allocation: from the machine IR in SSA form to physical [`Code`].
//!
//! Where registers are short, `accumulators` and `rematerialize` first rewrite the function to need fewer VGPRs.
//! Then each bank is allocated on its own graph, scalars first, in stages:
//!
//! | Stage | Does |
//! |---|---|
//! | `describe`, `program` | Reduces the function to steps on dwords, with their lifetimes |
//! | `affinity` | Groups dwords that should share registers or lie side by side |
//! | `gaps` | If registers are short, decides when values are in memory |
//! | `plan` | Packs the groups into the register file |
//! | `assign` | Walks the code, placing everything else and moving or spilling where the plan falls short |
//! | `slots` | Packs the spill slots |
//!
//! Then `sequence` orders the parallel copies, `check` proves the result if asked to, and `emit` writes instructions.

mod accumulators;
mod affinity;
mod assign;
mod buckets;
mod budget;
mod calendar;
mod check;
mod dead_code;
mod describe;
mod emit;
mod gaps;
mod layout;
mod liveness;
mod plan;
mod pressure;
mod program;
mod rematerialize;
mod sequence;
mod set;
mod slots;
#[cfg(test)]
mod tests;
mod vcc;

use std::borrow::Cow;

use wavec_base::{Diagnostic, Result};
use wavec_isa::{Feature, Reg, Target};
use wavec_mach::code::Code;
use wavec_mach::{Bank, Function, Operand};

pub use budget::Budget;
pub use dead_code::remove_dead_code;
use layout::{Layout, Reserve, scratch_descriptor};
pub use liveness::Liveness;
pub use pressure::{Pressure, block_pressure};
use program::Program;

/// Assigns registers within the function's [`Budget`], spilling what does not fit. Needs the wave transform.
///
/// With `verify`, panics unless every operand provably holds its value. Fails only if one instruction's operands do
/// not fit the register file.
pub fn allocate(function: &Function, liveness: Liveness, target: &Target, verify: bool) -> Result<Code> {
    let budget = Budget::new(target, &function.limits);
    let analyse = |function: &Function| {
        let liveness = Liveness::new(function);
        let programs = describe::describe(function, target, &liveness);
        (liveness, programs)
    };
    let mut function = Cow::Borrowed(function);
    let (mut programs, mut liveness) = (describe::describe(&function, target, &liveness), liveness);
    let vector = &programs[Bank::Vector as usize];
    if target.has(Feature::UnifiedVgprFile) && budget.most.agprs > 0 && vector.pressure() > budget.most.vgprs {
        function = Cow::Owned(accumulators::use_accumulators(&function, target, &liveness, vector, &budget));
        (liveness, programs) = analyse(&function);
    }
    if let Some(changed) = rematerialize::rematerialize(&function, &liveness, &programs, &budget) {
        function = Cow::Owned(changed);
        (liveness, programs) = analyse(&function);
    }
    allocate_banks(&function, target, &liveness, programs, verify)
}

fn allocate_banks(
    function: &Function,
    target: &Target,
    liveness: &Liveness,
    programs: [Program; 3],
    verify: bool,
) -> Result<Code> {
    let budget = Budget::new(target, &function.limits);
    let is_needed = |descriptor: Reg| {
        let is_named = |operand: &Operand| matches!(*operand, Operand::Reg(reg) if reg.overlaps(descriptor));
        !function.kernel || function.uses_stack || function.frame_bytes > 0 || function.operands.iter().any(is_named)
    };
    // Assignment is repeated in the rare case that it leaves too little for its own moves and spills.
    let spills = programs[Bank::Vector as usize].pressure() > budget.most.vgprs;
    let mut reserve = Reserve {
        // With every SGPR in use, a cycle of moves would find none to spare.
        spares: Pressure {
            sgprs: (programs[Bank::Scalar as usize].pressure() > budget.most.sgprs).into(),
            ..Pressure::default()
        },
        descriptor: spills || scratch_descriptor(function).is_none_or(is_needed),
    };
    let mut programs = Some(programs);
    loop {
        // Assignment consumes them, so that later stages reuse their memory instead of touching fresh pages.
        let programs = programs.take().unwrap_or_else(|| describe::describe(function, target, liveness));
        let mut layout = Layout::new(function, target, liveness, programs, reserve).map_err(|overflow| {
            let inst = function.blocks[overflow.block].insts.get(overflow.inst as usize);
            let message = format!("an instruction of `{}` needs more registers than {target} has", function.name);
            Diagnostic::at(inst.map(|inst| inst.loc).unwrap_or_default(), message)
        })?;
        if !reserve.descriptor && layout.scratch_slots(function) > 0 {
            reserve.descriptor = true;
            continue;
        }
        let actions = sequence::sequence(function, target, &mut layout);
        let code = emit::emit(function, target, &mut layout, &actions);
        let usage = Pressure { sgprs: code.usage.sgprs, vgprs: code.usage.vgprs, agprs: code.usage.agprs };
        let needed = layout.spares().max(reserve.spares);
        if budget.allows(usage) || needed == reserve.spares {
            if verify {
                check::check(function, target, liveness, &layout, &actions);
            }
            return match budget.can_launch(usage) {
                true => Ok(code),
                false => {
                    Err(Diagnostic::new(format!("`{}` needs more registers than its workgroup size leaves", code.name)))
                }
            };
        }
        reserve.spares = needed;
    }
}
