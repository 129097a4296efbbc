//! Starts a load in an earlier block, with the arithmetic for its address, so that branches and barriers fill its wait.
//!
//! ```text
//! a: ...; branch c, b, d              a: x = load p; ...; branch c, b, d
//! b: ...                       =>     b: ...
//! d: x = load p                       d:
//! ```
//!
//! The load must read memory that nothing before it can have written. It moves only to a block all of whose lanes come
//! to it, with no loop between, so it is never speculative. Each block's peak stays within a limit. Only blocks with
//! such a load and such a place for it are looked at closely.

use smallvec::SmallVec;
use wavec_isa::{Flags, Op, Reg, Unit};
use wavec_mach::{Block, Condition, Function, Inst, Memory, Opcode, Operand, Terminator};
use wavec_regalloc::Pressure;

use crate::between::{NOWHERE, homes};
use crate::contents::Contents;
use crate::context::Context;
use crate::graph::{Graph, Registers};
use crate::traits::{Channels, Role};
use crate::{to_pressure, to_registers};

/// How many blocks a load may rise, and how many instructions may go with it.
const MAX_RISE: u32 = 48;
const MAX_SLICE: usize = 16;

/// Whether a load may start as early as its address is known.
pub fn is_unbound_load(inst: &Inst, op: Op) -> bool {
    let info = op.info();
    (inst.memory == Memory::NONE || inst.memory.has(Memory::UNWRITTEN))
        && info.has(Flags::LOAD)
        && (info.unit == Unit::Smem || info.unit.is_vmem())
        && !info.has_any(Flags::STORE | Flags::SIDE_EFFECT)
}

/// Whether even such a load stays behind it: it may end the wave, change a mode, or be there to place the load.
pub fn holds_loads_back(inst: &Inst) -> bool {
    use Op::*;
    match inst.opcode {
        Opcode::Real(S_BARRIER | S_BARRIER_SIGNAL | S_BARRIER_WAIT | BUFFER_GL0_INV | GLOBAL_INV) => false,
        Opcode::Real(_) => inst.memory.has(Memory::ORDERED) && !inst.memory.has(Memory::SOFT_WAIT),
        Opcode::Start | Opcode::Collect | Opcode::Address(_) | Opcode::MemoryFence => false,
        _ => true,
    }
}

/// Returns whether anything has moved. Brings `peaks` up to date, but not liveness.
pub fn hoist_loads(
    function: &mut Function,
    context: &Context,
    graph: &mut Graph,
    contents: &mut [Contents],
    peaks: &mut [Pressure],
    limit: Registers,
) -> bool {
    let mut hoister = Hoister { homes: Vec::new(), places: Vec::new(), arrivals: Vec::new(), peaks, limit };
    for block in function.blocks.keys().filter(|block| contents[block.index()].unbound_loads) {
        let targets = equivalents(function, contents, block);
        if !targets.is_empty() {
            graph.build(context, function, block, &function.blocks[block].insts);
            hoister.hoist_from(function, graph, block, &targets);
        }
    }
    for arrivals in hoister.arrivals.chunk_by(|a, b| a.0 == b.0) {
        let data = &mut function.blocks[arrivals[0].0];
        let at = start_of_test(data.terminator, &data.insts);
        contents[arrivals[0].0.index()].loads = true;
        data.insts.splice(at..at, arrivals.iter().map(|entry| entry.1));
    }
    !hoister.arrivals.is_empty()
}

/// The earlier blocks that branch and whose lanes all come to `block`, nearest first. They never run without lanes.
fn equivalents(function: &Function, contents: &[Contents], block: Block) -> SmallVec<[Block; 8]> {
    let (mut found, mut entered_from) = (SmallVec::new(), block);
    for later in (block.0.saturating_sub(MAX_RISE) + 1..=block.0).rev().map(Block) {
        let (data, earlier) = (&function.blocks[later], Block(later.0 - 1));
        let is_stopped = later != block && contents[later.index()].holds_loads_back;
        let succs = &function.blocks[earlier].lane_succs;
        if is_stopped || data.wave_preds.iter().any(|&pred| pred >= later) || succs.iter().any(|&next| next > block) {
            break;
        }
        entered_from =
            data.wave_preds.iter().chain(&data.lane_preds).fold(entered_from, |first, &pred| first.min(pred));
        if succs.iter().any(|&next| next <= earlier) || function.blocks[earlier].terminator == Terminator::End {
            break;
        }
        if entered_from == earlier && succs.len() > 1 {
            found.push(earlier);
        }
    }
    found
}

/// Whether a block's last instruction that writes SCC is for its branch, and must stay last.
pub fn ends_in_test(terminator: Terminator, insts: &[Inst]) -> bool {
    matches!(terminator, Terminator::Branch { condition: Condition::SccSet | Condition::SccClear, .. })
        || insts.last().is_some_and(|inst| inst.memory == Memory::BRANCH_MASK)
}

fn start_of_test(terminator: Terminator, insts: &[Inst]) -> usize {
    let sets_scc = |inst: &Inst| inst.op().is_some_and(|op| op.info().has(Flags::WRITES_SCC));
    let test = ends_in_test(terminator, insts).then(|| insts.iter().rposition(sets_scc));
    test.flatten().unwrap_or(insts.len())
}

fn can_rise(function: &Function, inst: &Inst) -> bool {
    let is_pure = match inst.opcode {
        Opcode::Real(op) if is_unbound_load(inst, op) => op.info().unit == Unit::Smem,
        Opcode::Real(op) => {
            let info = op.info();
            matches!(info.unit, Unit::Salu | Unit::Valu) && inst.memory == Memory::NONE && !info.has(Flags::SIDE_EFFECT)
        }
        opcode => matches!(opcode, Opcode::Collect | Opcode::Address(_)),
    };
    is_pure && function.defs(inst).iter().all(|&def| def.temp().is_some() || def == Operand::Reg(Reg::NULL))
}

struct Hoister<'a> {
    /// For each temporary, the first block at whose end, before the test, it can be read.
    homes: Vec<Block>,
    /// For each node, where it has gone.
    places: Vec<Block>,
    arrivals: Vec<(Block, Inst)>,
    peaks: &'a mut [Pressure],
    limit: Registers,
}

impl Hoister<'_> {
    fn hoist_from(&mut self, function: &mut Function, graph: &Graph, block: Block, targets: &[Block]) {
        if self.homes.is_empty() {
            self.homes = homes(function);
            for (block, data) in &function.blocks {
                let test = data.insts[start_of_test(data.terminator, &data.insts)..].iter();
                let results = test.flat_map(|inst| function.defs(inst)).filter_map(|def| def.temp());
                results.for_each(|temp| self.homes[temp.index()] = Block(block.0 + 1));
            }
        }
        self.places.clear();
        self.places.resize(graph.len() as usize, NOWHERE);
        let (insts, before) = (&function.blocks[block].insts, self.arrivals.len());
        for node in 0..graph.len() - u32::from(graph.keeps_last) {
            let own = &insts[graph.insts(node)];
            if own.iter().any(holds_loads_back) {
                break;
            }
            let is_load = graph.node(node).traits.role == Role::FarLoad;
            if is_load && own[0].op().is_some_and(|op| is_unbound_load(&own[0], op)) {
                self.hoist(function, graph, block, node, targets);
            }
        }
        if self.arrivals.len() > before {
            let stays = (0..graph.len()).filter(|&node| self.places[node as usize] == NOWHERE);
            function.blocks[block].insts = stays.flat_map(|node| &insts[graph.insts(node)]).copied().collect();
        }
    }

    fn hoist(&mut self, function: &Function, graph: &Graph, block: Block, load: u32, targets: &[Block]) -> Option<()> {
        let insts = &function.blocks[block].insts;
        let (mut slice, mut earliest, mut next) = (SmallVec::<[u32; MAX_SLICE]>::from_slice(&[load]), Block::ENTRY, 0);
        while let Some(&node) = slice.get(next) {
            let (traits, own) = (graph.node(node).traits, &insts[graph.insts(node)]);
            let is_free = traits.writes == Channels::NONE && !traits.reads.has(Channels::M0);
            if !is_free || slice.len() > MAX_SLICE || node != load && !own.iter().all(|inst| can_rise(function, inst)) {
                return None;
            }
            let makers = graph.preds(node).iter().filter(|pred| pred.carries_data).map(|pred| pred.node);
            for maker in makers.clone().filter(|&maker| self.places[maker as usize] == NOWHERE) {
                if !slice.contains(&maker) {
                    slice.push(maker);
                }
            }
            for temp in own.iter().flat_map(|inst| function.sources(inst)).filter_map(|source| source.temp()) {
                let defines = |inst: &Inst| function.defs(inst).iter().any(|def| def.temp() == Some(temp));
                let home = self.homes[temp.index()];
                let comes_along = home == block
                    && makers.clone().chain([node]).any(|maker| insts[graph.insts(maker)].iter().any(defines));
                earliest = if comes_along { earliest } else { earliest.max(home) };
            }
            next += 1;
        }
        let outlives = |&&node: &&u32| {
            node == load || graph.succs(node).iter().any(|succ| succ.carries_data && !slice.contains(&succ.node))
        };
        let held = slice.iter().filter(outlives).map(|&node| graph.node(node)).fold([0; 3], |sum: Registers, node| {
            std::array::from_fn(|bank| sum[bank] + node.takes[bank] + node.wastes[bank])
        });
        let with_load = |peak: Pressure| std::array::from_fn(|bank| to_registers(peak)[bank] + held[bank]);
        let is_full = |&at: &u32| {
            let raised: Registers = with_load(self.peaks[at as usize]);
            (0..3).any(|bank| held[bank] > 0 && raised[bank] > self.limit[bank])
        };
        let full = (earliest.max(targets[targets.len() - 1]).0..=block.0).rfind(is_full);
        let &to = targets.iter().rfind(|&&target| target >= earliest && Some(target.0) > full)?;
        self.peaks[to.index()..=block.index()].iter_mut().for_each(|peak| *peak = to_pressure(with_load(*peak)));
        for node in (0..=load).filter(|node| slice.contains(node)) {
            self.places[node as usize] = to;
            for inst in &insts[graph.insts(node)] {
                function.defs(inst).iter().filter_map(|def| def.temp()).for_each(|temp| self.homes[temp.index()] = to);
                self.arrivals.push((to, *inst));
            }
        }
        Some(())
    }
}
