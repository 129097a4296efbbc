//! Takes load off the registers between blocks, for functions that would otherwise spill.
//!
//! - A tuple that several blocks collect from the same parts is collected once, so the parts do not live beside it.
//! - A load from LDS moves down to the block that needs it, if nothing on the way may write LDS.
//! - Of a family of values such as `base | 1`, `base | 2`, ... only the base stays live. Each block that reads a member
//!   computes it again, which costs less than a reload.

use rustc_hash::FxHashMap;
use wavec_base::Dominators;
use wavec_isa::{Flags, Kind, Target, Unit};
use wavec_mach::{Bank, Block, Function, Inst, Memory, Opcode, Operand, Part, Temp};
use wavec_regalloc::{Liveness, Pressure};

use crate::traits::{Channels, Role, Traits};

/// The most instructions that compute one value again.
const MAX_STEPS: u32 = 3;
/// A value that so many others derive from is a base, and stays live.
const MIN_FAMILY: u32 = 6;

/// The block that defines each temporary.
fn homes(function: &Function) -> Vec<Block> {
    let mut homes = vec![Block::ENTRY; function.temps.len()];
    for (block, data) in &function.blocks {
        let defs = data.phis.iter().chain(&data.insts).flat_map(|inst| function.defs(inst));
        defs.filter_map(|def| def.temp()).for_each(|temp| homes[temp.index()] = block);
    }
    homes
}

/// For each block, the first one after its innermost loop. From there on, its scalars may be those of a later trip.
fn loop_ends(function: &Function) -> Vec<Block> {
    let (mut ends, mut open) = (vec![Block(u32::MAX); function.blocks.len()], Vec::<Block>::new());
    for (block, data) in &function.blocks {
        while let Some(inner) = open.pop_if(|inner| function.blocks[*inner].loop_depth > data.loop_depth) {
            ends[inner.index()] = block;
        }
        open.push(block);
    }
    ends
}

/// Returns whether anything moved.
pub fn sink_lds_loads(function: &mut Function, target: &Target, peaks: &[Pressure], most: u32) -> bool {
    let (lanes, loop_ends) = (Dominators::new(&function.lane_cfg()), loop_ends(function));
    let waves = Dominators::new(&function.wave_cfg());
    // For each vector, the last block that comes before all its readers.
    let mut needed_in: Vec<Option<Block>> = vec![None; function.temps.len()];
    let need = |needed_in: &mut [Option<Block>], temp: Temp, block: Block| {
        needed_in[temp.index()] = Some(needed_in[temp.index()].map_or(block, |other| lanes.common(other, block)));
    };
    for phi in function.blocks.values().flat_map(|data| &data.phis) {
        vector_sources(function, phi).for_each(|temp| need(&mut needed_in, temp, Block::ENTRY));
    }
    let (mut sunk, mut next_write, mut next_crowded) = (Vec::new(), Block(u32::MAX), Block(u32::MAX));
    for block in function.blocks.keys().rev() {
        if peaks[block.index()].vgprs > most {
            next_crowded = block;
        }
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        insts.reverse();
        insts.retain(|inst| {
            let traits = Traits::of(function, target, inst);
            if traits.writes.without(Channels::GLOBAL | Channels::PRIVATE) != Channels::NONE {
                next_write = block;
            }
            let is_load =
                traits.role == Role::LdsLoad && inst.memory == Memory::READS_LOCAL && !traits.reads.has(Channels::M0);
            let is_per_lane = inst.op().is_none_or(|op| !op.info().has(Flags::CROSS_LANE));
            let result = function.defs(inst).first().and_then(|def| def.temp()).filter(|_| is_per_lane);
            let place =
                result.filter(|_| is_load || traits.role == Role::Copy).and_then(|temp| needed_in[temp.index()]);
            let place = place.filter(|&to| {
                let same_loop = to < loop_ends[block.index()]
                    && function.blocks[to].loop_depth == function.blocks[block].loop_depth;
                next_crowded < to && to <= next_write && same_loop && waves.dominates(block, to)
            });
            vector_sources(function, inst).for_each(|temp| need(&mut needed_in, temp, place.unwrap_or(block)));
            sunk.extend(place.map(|to| (to, *inst)));
            place.is_none()
        });
        insts.reverse();
        function.blocks[block].insts = insts;
    }
    sunk.reverse();
    sunk.sort_by_key(|entry| entry.0);
    for arrivals in sunk.chunk_by(|a, b| a.0 == b.0) {
        function.blocks[arrivals[0].0].insts.splice(..0, arrivals.iter().map(|entry| entry.1));
    }
    !sunk.is_empty()
}

/// Returns whether anything changed. The copies that are no longer needed are left dead.
pub fn merge_tuples(function: &mut Function) -> bool {
    let homes = homes(function);
    let mut firsts: FxHashMap<Vec<Operand>, (Inst, Option<Temp>)> = FxHashMap::default();
    let (mut renamed, mut added) = (FxHashMap::default(), Vec::new());
    for block in function.blocks.keys() {
        for index in 0..function.blocks[block].insts.len() {
            let inst = function.blocks[block].insts[index];
            let is_vector = |operand: &Operand| operand.temp().is_some_and(|temp| function.bank(temp) == Bank::Vector);
            if inst.opcode != Opcode::Collect
                || !function.defs(&inst).iter().chain(function.sources(&inst)).all(is_vector)
            {
                continue;
            }
            let sources = function.sources(&inst).to_vec();
            let home = sources.iter().filter_map(|source| source.temp()).map(|temp| homes[temp.index()]).max();
            let depth = |block: Block| function.blocks[block].loop_depth;
            let Some(home) = home.filter(|&home| home != block && depth(home) <= depth(block)) else { continue };
            let result = |function: &Function, inst: &Inst| function.defs(inst)[0].part().expect("a temporary");
            let Some((first, merged)) = firsts.get_mut(&sources) else {
                firsts.insert(sources, (inst, None));
                continue;
            };
            let merged = *merged.get_or_insert_with(|| {
                let whole = function.new_temp(Bank::Vector, result(function, first).dwords);
                added.push((home, function.new_inst(Opcode::Collect, &[whole.into()], &sources)));
                renamed.insert(result(function, first).temp, whole.temp);
                whole.temp
            });
            renamed.insert(result(function, &inst).temp, merged);
        }
    }
    added.into_iter().for_each(|(home, inst)| function.blocks[home].insts.push(inst));
    for inst in function.blocks.values().flat_map(|data| data.phis.iter().chain(&data.insts)) {
        for source in &mut function.operands[inst.source_range()] {
            if let Operand::Temp(part) = source {
                part.temp = renamed.get(&part.temp).copied().unwrap_or(part.temp);
            }
        }
    }
    !renamed.is_empty()
}

/// Integer arithmetic on a lane's own values, which gives the same result wherever it runs.
fn is_repeatable(function: &Function, inst: &Inst) -> bool {
    let Some(info) = inst.op().map(|op| op.info()) else { return false };
    let is_plain = |operand: &Operand| matches!(operand, Operand::Const(_) | Operand::Temp(Part { pin: None, .. }));
    info.unit == Unit::Valu
        && !info.has(Flags::CROSS_LANE | Flags::READS_M0 | Flags::READS_VCC | Flags::IGNORES_EXEC | Flags::SIDE_EFFECT)
        && info.defs().iter().chain(info.srcs()).all(|operand| operand.kind == Kind::Int)
        && (info.defs().len(), info.tied, inst.keeps, inst.form.is_dpp()) == (1, None, false, false)
        && function.defs(inst)[0].temp().is_some_and(|temp| function.bank(temp) == Bank::Vector)
        && function.defs(inst).iter().chain(function.sources(inst)).all(is_plain)
}

#[derive(Clone, Copy, Default)]
struct Facts {
    /// Its definition, if that can be repeated for all readers.
    def: Option<Inst>,
    /// How many values that are live in crowded blocks derive from it, itself included.
    family: u32,
    is_crowding: bool,
    /// The deepest loop that reads it.
    depth: u32,
    /// Of computing it from bases: the instructions, and its share of the bases' registers in 64ths.
    steps: u32,
    share: u32,
    is_chosen: bool,
}

impl Facts {
    fn is_base(&self) -> bool {
        self.def.is_none() || self.family >= MIN_FAMILY || self.steps >= MAX_STEPS
    }
}

fn vector_sources<'a>(function: &'a Function, inst: &Inst) -> impl Iterator<Item = Temp> + use<'a> {
    function.sources(inst).iter().filter_map(|source| source.temp()).filter(|&temp| function.bank(temp) == Bank::Vector)
}

/// Tries to bring each block's peak down to `most` VGPRs. Returns whether anything changed; dead code is left behind.
pub fn rematerialize(function: &mut Function, liveness: &Liveness, peaks: &[Pressure], most: u32) -> bool {
    let homes = homes(function);
    let mut facts = gather_facts(function, &homes);
    let defs: Vec<Temp> = function
        .blocks
        .values()
        .flat_map(|data| &data.insts)
        .filter_map(|inst| function.defs(inst).first()?.temp())
        .collect();
    let mut is_live = vec![false; liveness.cell_count()];
    for block in function.blocks.keys().filter(|block| peaks[block.index()].vgprs > most) {
        liveness.live_in(block).iter().for_each(|&cell| is_live[cell as usize] = true);
    }
    for &temp in defs.iter().rev() {
        let Some(def) = facts[temp.index()].def else { continue };
        let own = &mut facts[temp.index()];
        own.is_crowding = is_live[liveness.cells(function.whole(temp)).start];
        own.family = own.family.saturating_add(own.is_crowding.into());
        let family = own.family;
        vector_sources(function, &def)
            .for_each(|source| facts[source.index()].family = facts[source.index()].family.saturating_add(family));
    }
    let mut candidates = Vec::new();
    for &temp in &defs {
        let Some(def) = facts[temp.index()].def else { continue };
        let (mut steps, mut share) = (1, 0);
        for source in vector_sources(function, &def).map(|source| facts[source.index()]) {
            let cost = if source.is_base() { (0, 64 / source.family.max(1)) } else { (source.steps, source.share) };
            (steps, share) = (steps + cost.0, share + cost.1);
        }
        let own = &mut facts[temp.index()];
        (own.steps, own.share) = (steps, share);
        if own.is_crowding && own.family < MIN_FAMILY && steps <= MAX_STEPS && share <= 32 {
            candidates.push((own.depth, steps, temp));
        }
    }
    candidates.sort_unstable();
    let excess = peaks.iter().map(|peak| peak.vgprs.saturating_sub(most)).max().unwrap_or(0);
    candidates.iter().take(2 * excess as usize).for_each(|candidate| facts[candidate.2.index()].is_chosen = true);
    if candidates.is_empty() {
        return false;
    }
    let originals = function.operands.clone();
    for block in function.blocks.keys() {
        let mut cloner = Cloner { function, facts: &facts, originals: &originals, block, clones: FxHashMap::default() };
        for inst in std::mem::take(&mut cloner.function.blocks[block].insts) {
            cloner.push(inst, |temp| facts[temp.index()].is_chosen && homes[temp.index()] != block);
        }
    }
    true
}

fn gather_facts(function: &Function, homes: &[Block]) -> Vec<Facts> {
    let mut facts = vec![Facts::default(); function.temps.len()];
    for inst in function.blocks.values().flat_map(|data| &data.insts).filter(|inst| is_repeatable(function, inst)) {
        function.defs(inst)[0].temp().into_iter().for_each(|temp| facts[temp.index()].def = Some(*inst));
    }
    let loop_ends = loop_ends(function);
    let dominators = Dominators::new(&function.wave_cfg());
    for (block, data) in &function.blocks {
        for (inst, is_phi) in data.phis.iter().map(|phi| (phi, true)).chain(data.insts.iter().map(|inst| (inst, false)))
        {
            for temp in vector_sources(function, inst) {
                let (home, own) = (homes[temp.index()], &mut facts[temp.index()]);
                own.depth = own.depth.max(data.loop_depth);
                if is_phi || block >= loop_ends[home.index()] || !dominators.dominates(home, block) {
                    own.def = None;
                }
            }
        }
    }
    facts
}

struct Cloner<'a> {
    function: &'a mut Function,
    facts: &'a [Facts],
    /// The operands from before any was renamed.
    originals: &'a [Operand],
    block: Block,
    clones: FxHashMap<Temp, Temp>,
}

impl Cloner<'_> {
    /// Appends an instruction, after copies of the definitions of those sources that are to be repeated.
    fn push(&mut self, inst: Inst, repeats: impl Fn(Temp) -> bool) {
        for at in inst.source_range() {
            if let Some(part) = self.function.operands[at].part().filter(|part| repeats(part.temp)) {
                self.function.operands[at] = Part { temp: self.clone_of(part.temp), ..part }.into();
            }
        }
        self.function.blocks[self.block].insts.push(inst);
    }

    /// Recurs at most `MAX_STEPS` deep.
    fn clone_of(&mut self, temp: Temp) -> Temp {
        if let Some(&clone) = self.clones.get(&temp) {
            return clone;
        }
        let (facts, def) = (self.facts, self.facts[temp.index()].def.expect("it is repeatable"));
        let result = self.function.new_temp(Bank::Vector, self.function.temps[temp].dwords);
        let mut copy = self.function.new_inst(def.opcode, &[result.into()], &self.originals[def.source_range()]);
        (copy.form, copy.mods, copy.loc) = (def.form, def.mods, def.loc);
        self.push(copy, |source| !facts[source.index()].is_base());
        self.clones.insert(temp, result.temp);
        result.temp
    }
}
