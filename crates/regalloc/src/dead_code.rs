//! Removes the instructions and phis whose results nothing needs.
//!
//! One walk backwards sees most uses before their definitions; what it passes over is revived if a loop turns out to
//! need it. Dead cycles through phis go too. An instruction that writes SCC is needed by the next one that reads it.
//! Works before or after the wave transform, in linear time.

use wavec_isa::{Flags, Reg, Unit};
use wavec_mach::{Block, BlockData, Condition, Function, Inst, Opcode, Operand, Temp, Terminator};

const UNUSED: u32 = u32::MAX;
const USED: u32 = u32::MAX - 1;

/// An instruction that nothing needed when the walk came by.
#[derive(Clone, Copy)]
struct Passed {
    block: Block,
    /// Among the block's phis and then its instructions.
    position: u32,
    /// The passed instruction whose SCC it reads, or `UNUSED`.
    scc_writer: u32,
    is_revived: bool,
}

struct Marker {
    /// For each temporary: `UNUSED`, `USED`, or the number of the passed instruction that defines it.
    states: Vec<u32>,
    passed: Vec<Passed>,
    revived: Vec<u32>,
}

pub fn remove_dead_code(function: &mut Function) {
    let mut marker = Marker { states: vec![UNUSED; function.temps.len()], passed: Vec::new(), revived: Vec::new() };
    function.blocks.iter().rev().for_each(|(block, data)| marker.walk(function, block, data));
    while let Some(number) = marker.revived.pop() {
        if let Some(passed) = marker.passed.get_mut(number as usize).filter(|passed| !passed.is_revived) {
            passed.is_revived = true;
            let Passed { block, position, scc_writer, .. } = *passed;
            let inst = at(&function.blocks[block], position as usize);
            marker.revived.push(scc_writer);
            function.defs(inst).iter().filter_map(|def| def.temp()).for_each(|temp| marker.states[temp.index()] = USED);
            marker.use_sources(function, inst);
        }
    }
    marker.passed.retain(|passed| !passed.is_revived);
    for dead in marker.passed.chunk_by(|a, b| a.block == b.block) {
        let data = &mut function.blocks[dead[0].block];
        let (mut positions, mut position) = (dead.iter().rev().map(|dead| dead.position).peekable(), 0);
        for list in [&mut data.phis, &mut data.insts] {
            list.retain(|_| {
                position += 1;
                positions.next_if_eq(&(position - 1)).is_none()
            });
        }
    }
    // Analyses spend no time on a temporary without dwords.
    for (class, state) in function.temps.values_mut().zip(marker.states) {
        class.dwords *= u8::from(state == USED);
    }
}

#[inline]
fn at(data: &BlockData, position: usize) -> &Inst {
    data.phis.get(position).unwrap_or_else(|| &data.insts[position - data.phis.len()])
}

impl Marker {
    fn walk(&mut self, function: &Function, block: Block, data: &BlockData) {
        data.lane_split.iter().for_each(|mask| self.use_temp(mask.temp));
        let mut needs_scc =
            matches!(data.terminator, Terminator::Branch { condition: Condition::SccSet | Condition::SccClear, .. });
        let mut passed_scc_readers = Vec::new();
        for position in (0..data.phis.len() + data.insts.len()).rev() {
            let inst = at(data, position);
            let (defs, flags) = (function.defs(inst), inst.op().map_or(Flags::NONE, |op| op.info().flags));
            let writes_scc =
                flags.has(Flags::WRITES_SCC) || matches!(inst.opcode, Opcode::Address(_) | Opcode::Assembly(_));
            let is_used = |def: &Operand| matches!(def, Operand::Temp(part) if self.states[part.temp.index()] == USED);
            let is_needed = defs.iter().any(is_used) || writes_scc && needs_scc || has_effect(function, inst);
            let state = if is_needed { USED } else { self.passed.len() as u32 };
            for def in defs {
                if let Operand::Temp(part) = def {
                    self.states[part.temp.index()] = state;
                }
            }
            if writes_scc {
                needs_scc = false;
                passed_scc_readers.drain(..).for_each(|reader: usize| self.passed[reader].scc_writer = state);
            }
            if is_needed {
                needs_scc |= self.use_sources(function, inst) | flags.has(Flags::READS_SCC);
                continue;
            }
            if flags.has(Flags::READS_SCC) || function.sources(inst).iter().any(is_scc) {
                passed_scc_readers.push(self.passed.len());
            }
            self.passed.push(Passed { block, position: position as u32, scc_writer: UNUSED, is_revived: false });
        }
    }

    /// Returns whether one of them is SCC.
    #[inline(always)]
    fn use_sources(&mut self, function: &Function, inst: &Inst) -> bool {
        let mut names_scc = false;
        for source in function.sources(inst) {
            match source {
                Operand::Temp(part) => self.use_temp(part.temp),
                other => names_scc |= is_scc(other),
            }
        }
        names_scc
    }

    #[inline(always)]
    fn use_temp(&mut self, temp: Temp) {
        let state = std::mem::replace(&mut self.states[temp.index()], USED);
        if state < USED {
            self.revived.push(state);
        }
    }
}

#[inline]
fn is_scc(operand: &Operand) -> bool {
    matches!(*operand, Operand::Reg(Reg::SCC))
}

fn has_effect(function: &Function, inst: &Inst) -> bool {
    let defs = function.defs(inst);
    let is_physical = |def: &Operand| matches!(*def, Operand::Reg(reg) if reg != Reg::NULL);
    if !inst.memory.is_passive() || defs.iter().any(is_physical) {
        return true;
    }
    match inst.opcode {
        Opcode::Real(op) => {
            let info = op.info();
            info.has_any(Flags::STORE | Flags::SIDE_EFFECT | Flags::WRITES_EXEC | Flags::WRITES_M0)
                || matches!(info.unit, Unit::Branch | Unit::Wait | Unit::Other | Unit::Export)
                || defs.is_empty() && !info.has(Flags::WRITES_SCC)
        }
        Opcode::Start => true,
        _ => defs.is_empty(),
    }
}
