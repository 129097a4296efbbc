//! Register allocation: from the machine IR in SSA form to physical [`Code`].
//!
//! Each bank is allocated on its own graph, scalars first, in stages:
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
mod budget;
mod calendar;
mod check;
mod dead_code;
mod describe;
mod emit;
mod gaps;
mod liveness;
mod plan;
mod program;
mod sequence;
mod set;
mod slots;
#[cfg(test)]
mod tests;

use wavec_base::{Diagnostic, Result};
use wavec_isa::{Feature, Target};
use wavec_mach::code::Code;
use wavec_mach::{Bank, Function, Scratch};

use affinity::Groups;
use assign::{Assignment, Overflow, Room};
pub use budget::{Budget, Pressure, block_pressure};
pub use dead_code::remove_dead_code;
pub use liveness::Liveness;
use program::Program;
use sequence::Layout;
use set::RegSet;

/// Assigns registers within the function's [`Budget`], spilling what does not fit. Needs the wave transform.
///
/// With `verify`, panics unless every operand provably holds its value. Fails only if one instruction's operands do
/// not fit the register file.
pub fn allocate(function: &Function, target: &Target, verify: bool) -> Result<Code> {
    let liveness = Liveness::new(function);
    let programs = describe::describe(function, target, &liveness);
    let budget = Budget::new(target, &function.limits);
    let vector = &programs[Bank::Vector as usize];
    if target.has(Feature::UnifiedVgprFile) && budget.most.agprs > 0 && vector.pressure() > budget.most.vgprs {
        let function = &accumulators::use_accumulators(function, target, &liveness, vector, &budget);
        let liveness = Liveness::new(function);
        return allocate_banks(function, target, &liveness, &describe::describe(function, target, &liveness), verify);
    }
    allocate_banks(function, target, &liveness, &programs, verify)
}

fn allocate_banks(
    function: &Function,
    target: &Target,
    liveness: &Liveness,
    programs: &[Program; 3],
    verify: bool,
) -> Result<Code> {
    let groups = programs.each_ref().map(|program| Groups::new(function, program));
    let budget = Budget::new(target, &function.limits);
    let allocator = Allocator { function, target, liveness, programs, groups: &groups, budget };
    // Copies may need a few spare registers. If the file has none left, assignment is repeated without them.
    let mut spares = Pressure::default();
    loop {
        let mut layout = allocator.assign_banks(spares).map_err(|overflow| {
            let inst = function.blocks[overflow.block].insts.get(overflow.inst as usize);
            let message = format!("an instruction of `{}` needs more registers than {target} has", function.name);
            Diagnostic::at(inst.map(|inst| inst.loc).unwrap_or_default(), message)
        })?;
        let actions = sequence::sequence(function, target, &mut layout);
        let code = emit::emit(function, target, &mut layout, &actions);
        let usage = Pressure { sgprs: code.usage.sgprs, vgprs: code.usage.vgprs, agprs: code.usage.agprs };
        let needed = layout.spares().max(spares);
        if budget.allows(usage) || needed == spares {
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
        spares = needed;
    }
}

struct Allocator<'a> {
    function: &'a Function,
    target: &'a Target,
    liveness: &'a Liveness,
    programs: &'a [Program; 3],
    groups: &'a [Groups; 3],
    budget: Budget,
}

impl Allocator<'_> {
    fn assign_banks(&self, spares: Pressure) -> Result<Layout, Overflow> {
        let (target, budget) = (self.target, &self.budget);
        let [sgprs, vgprs, agprs] = self.programs.each_ref().map(Program::pressure);
        let mut operand_regs = vec![0; self.function.operands.len() + self.function.blocks.len()];
        let mut assign = |bank: Bank, wanted: u32, most: u32, file: u32, reserved: RegSet| {
            let (program, groups) = (&self.programs[bank as usize], &self.groups[bank as usize]);
            if program.steps.is_empty() && program.phis.is_empty() {
                return Ok(Assignment::default());
            }
            let room = Room { wanted: wanted.min(most), most, file, reserved };
            assign::assign(self.function, self.liveness, program, groups, room, &mut operand_regs)
        };

        let reserved = match self.function.scratch {
            Scratch::Flat => RegSet::EMPTY,
            Scratch::Buffer(descriptor) => RegSet::window(descriptor.index.into(), descriptor.dwords.into()),
        };
        let waves = budget.waves(Pressure { sgprs: sgprs + reserved.len(), vgprs, agprs });
        let most = budget.most.sgprs.saturating_sub(spares.sgprs);
        let scalar = assign(Bank::Scalar, budget.room_for_waves(waves).sgprs, most, budget.file.sgprs, reserved)?;

        let lane_vgprs = scalar.slots.div_ceil(target.wave_size());
        let held = lane_vgprs + spares.vgprs;
        let waves = waves.min(budget.waves(Pressure { sgprs: 0, vgprs: vgprs + held, agprs }));
        let (wanted, most) = (budget.vector_total(waves), budget.vector_total(0));
        // Where the two vector files are one, each gets what the other leaves.
        let shared = |count: u32| if target.has(Feature::UnifiedVgprFile) { count.next_multiple_of(4) } else { 0 };
        let left = |total: u32, other: u32| total.saturating_sub(shared(other)).min(set::FILE_SIZE);
        let other = (vgprs + held).min(most / 2);
        let accumulator =
            assign(Bank::Accumulator, left(wanted, other), left(most, other), budget.file.agprs, RegSet::EMPTY)?;
        let [wanted, most] = [wanted, most].map(|total| left(total, accumulator.used.end()).saturating_sub(held));
        let vector = assign(Bank::Vector, wanted, most, budget.file.vgprs, RegSet::EMPTY)?;

        // Spilled VGPRs go to the AGPRs that cost no occupancy beyond what spilling has cost already.
        let agpr_limit = left(budget.vector_total(0), vector.used.end() + held).min(budget.file.agprs);
        Ok(Layout::new(target, [scalar, vector, accumulator], operand_regs, reserved, agpr_limit))
    }
}
