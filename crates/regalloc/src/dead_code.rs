//! Removes the instructions and phis whose results nothing needs.
//!
//! Marks from the instructions that have effects, so dead cycles through phis go too. An instruction that writes SCC
//! is needed by the next one that reads it. Works before or after the wave transform, in linear time.

use wavec_isa::{Flags, Reg, Unit};
use wavec_mach::{Condition, Function, Inst, Memory, Opcode, Operand, Terminator};

use crate::program::NONE;

pub fn remove_dead_code(function: &mut Function) {
    // Instructions are numbered through the function, each with the one whose SCC it reads.
    let mut insts: Vec<(&Inst, u32)> = Vec::with_capacity(function.temps.len());
    let mut definers = vec![NONE; function.temps.len()];
    let (mut work, mut masks) = (Vec::new(), Vec::new());
    for data in function.blocks.values() {
        let mut scc_writer = NONE;
        for inst in data.phis.iter().chain(&data.insts) {
            let (number, flags) = (insts.len() as u32, inst.op().map_or(Flags::NONE, |op| op.info().flags));
            let reads_scc = flags.has(Flags::READS_SCC) || function.sources(inst).contains(&Operand::Reg(Reg::SCC));
            insts.push((inst, if reads_scc { scc_writer } else { NONE }));
            if flags.has(Flags::WRITES_SCC) || matches!(inst.opcode, Opcode::Address(_) | Opcode::Assembly(_)) {
                scc_writer = number;
            }
            function.defs(inst).iter().filter_map(|def| def.temp()).for_each(|temp| definers[temp.index()] = number);
            if has_effect(function, inst) {
                work.push(number);
            }
        }
        if let Terminator::Branch { condition: Condition::SccSet | Condition::SccClear, .. } = data.terminator {
            work.push(scc_writer);
        }
        masks.extend(data.lane_split);
    }
    work.extend(masks.iter().map(|mask| definers[mask.temp.index()]));
    let mut needed = vec![false; insts.len()];
    while let Some(number) = work.pop() {
        if number != NONE && !std::mem::replace(&mut needed[number as usize], true) {
            let (inst, scc_writer) = insts[number as usize];
            let sources = function.sources(inst).iter().filter_map(|source| source.temp());
            let writers = sources.map(|temp| definers[temp.index()]).chain([scc_writer]);
            work.extend(writers.filter(|&writer| needed.get(writer as usize) == Some(&false)));
        }
    }
    // Analyses spend no time on a temporary without dwords.
    for (class, definer) in function.temps.values_mut().zip(definers) {
        class.dwords *= u8::from(needed.get(definer as usize) == Some(&true));
    }
    let mut needed = needed.into_iter();
    for data in function.blocks.values_mut() {
        data.phis.retain(|_| needed.next() == Some(true));
        data.insts.retain(|_| needed.next() == Some(true));
    }
}

fn has_effect(function: &Function, inst: &Inst) -> bool {
    let defs = function.defs(inst);
    let is_physical = |def: &Operand| matches!(*def, Operand::Reg(reg) if reg != Reg::NULL);
    if inst.memory.without(Memory::READS) != Memory::NONE || defs.iter().any(is_physical) {
        return true;
    }
    match inst.opcode {
        Opcode::Real(op) => {
            let info = op.info();
            info.has(Flags::STORE | Flags::SIDE_EFFECT | Flags::WRITES_EXEC | Flags::WRITES_M0)
                || matches!(info.unit, Unit::Branch | Unit::Wait | Unit::Other | Unit::Export)
                || defs.is_empty() && !info.has(Flags::WRITES_SCC)
        }
        Opcode::Start => true,
        _ => defs.is_empty(),
    }
}
