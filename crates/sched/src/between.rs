//! Moves instructions from one block to another.
//!
//! - A tuple that several blocks collect from the same parts is collected once, so the parts do not live beside it.
//! - Where registers are short, a load from LDS sinks to the block that needs it.
//! - Arithmetic that waits for a global load sinks below the loads of later blocks, so that they are all under way
//!   together. A row of masked loads is a row of tiny blocks, which no order within blocks can overlap.
//!
//! Nothing enters or leaves a loop by sinking. Each function returns whether it changed anything, and may leave dead code.

use rustc_hash::FxHashMap;
use wavec_base::{BitSet, Dominators};
use wavec_isa::{Flags, OpInfo, Target, Unit};
use wavec_mach::{Bank, Block, Function, Inst, Memory, Opcode, Operand, Temp};
use wavec_regalloc::Pressure;

use crate::contents::Contents;
use crate::traits::{Channels, Role, Traits};

pub const NOWHERE: Block = Block(u32::MAX);
/// How many blocks arithmetic may sink.
const MAX_DELAY: u32 = 64;

/// The block that defines each temporary.
pub fn homes(function: &Function) -> Vec<Block> {
    let mut homes = vec![Block::ENTRY; function.temps.len()];
    for (block, data) in &function.blocks {
        let defs = data.phis.iter().chain(&data.insts).flat_map(|inst| function.defs(inst));
        defs.filter_map(|def| def.temp()).for_each(|temp| homes[temp.index()] = block);
    }
    homes
}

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

fn vector_sources<'a>(function: &'a Function, inst: &Inst) -> impl Iterator<Item = Temp> + use<'a> {
    function.sources(inst).iter().filter_map(|source| source.temp()).filter(|&temp| function.bank(temp) == Bank::Vector)
}

/// The result of an instruction that has one, a vector that each lane computes by itself.
fn own_result(function: &Function, inst: &Inst) -> Option<Temp> {
    let is_shared =
        inst.form.is_dpp() || inst.op().is_some_and(|op| op.info().has_any(Flags::CROSS_LANE | Flags::IGNORES_EXEC));
    let mut defs = function.defs(inst).iter().filter_map(|def| def.temp());
    defs.next().filter(|&temp| !is_shared && defs.next().is_none() && function.bank(temp) == Bank::Vector)
}

/// Vector arithmetic that writes only its results.
fn is_plain_arithmetic(inst: &Inst) -> bool {
    let is_plain = |info: &OpInfo| info.unit == Unit::Valu && !info.has_any(Flags::WRITES_EXEC | Flags::SIDE_EFFECT);
    inst.opcode == Opcode::Collect || inst.op().is_some_and(|op| is_plain(op.info()))
}

/// For each block, the first one after its innermost loop.
fn loop_ends(function: &Function) -> Vec<Block> {
    let (mut ends, mut open) = (vec![NOWHERE; function.blocks.len()], Vec::<Block>::new());
    for (block, data) in &function.blocks {
        while let Some(inner) = open.pop_if(|inner| function.blocks[*inner].loop_depth > data.loop_depth) {
            ends[inner.index()] = block;
        }
        open.push(block);
    }
    ends
}

/// Walks backward, and offers `wants` each instruction that could move to the start of the last block that comes before
/// all its readers, with the two blocks and, for each vector, the last block that reads it so far.
fn sink(
    function: &mut Function,
    target: &Target,
    mut wants: impl FnMut(&Function, &Inst, Role, [Block; 2], &[Block]) -> bool,
) -> bool {
    let (lanes, waves) = (Dominators::new(&function.lane_cfg()), Dominators::new(&function.wave_cfg()));
    let loop_ends = loop_ends(function);
    let (mut needed_in, mut last_reads) =
        (vec![NOWHERE; function.temps.len()], vec![Block::ENTRY; function.temps.len()]);
    for phi in function.blocks.values().flat_map(|data| &data.phis) {
        vector_sources(function, phi).for_each(|temp| needed_in[temp.index()] = Block::ENTRY);
    }
    // The first block from here on that writes each channel.
    let (mut sunk, mut writers) = (Vec::new(), [NOWHERE; Channels::COUNT]);
    for block in function.blocks.keys().rev() {
        if function.blocks[block].is_flow {
            continue;
        }
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        insts.reverse();
        insts.retain(|inst| {
            let first = function.defs(inst).first().and_then(|def| def.temp());
            let to = first.map_or(block, |temp| needed_in[temp.index()]);
            let may_move = to > block && to < loop_ends[block.index()] && own_result(function, inst).is_some();
            let is_arithmetic = first.is_some() && inst.memory == Memory::NONE && is_plain_arithmetic(inst);
            let traits =
                if is_arithmetic && !may_move { Traits::default() } else { Traits::of(function, target, inst) };
            traits.writes.indices().for_each(|channel| writers[channel] = block);
            let moves = may_move
                && function.blocks[to].loop_depth == function.blocks[block].loop_depth
                && !traits.reads.has(Channels::M0)
                && (traits.reads | traits.writes).indices().all(|channel| to <= writers[channel])
                && waves.dominates(block, to)
                && wants(function, inst, traits.role, [block, to], &last_reads);
            let place = if moves { to } else { block };
            for temp in vector_sources(function, inst).map(Temp::index) {
                let is_first = needed_in[temp] == NOWHERE || needed_in[temp] == place;
                needed_in[temp] = if is_first { place } else { lanes.common(needed_in[temp], place) };
                last_reads[temp] = last_reads[temp].max(place);
            }
            sunk.extend(moves.then_some((to, *inst)));
            !moves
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

/// Whether a sorted list has a block in the range.
fn any_within(blocks: &[Block], first: Block, last: Block) -> bool {
    blocks.get(blocks.partition_point(|&block| block < first)).is_some_and(|&block| block <= last)
}

pub fn sink_lds_loads(function: &mut Function, target: &Target, peaks: &[Pressure], most: u32) -> bool {
    let crowded: Vec<Block> = function.blocks.keys().filter(|block| peaks[block.index()].vgprs > most).collect();
    sink(function, target, |_, inst, role, [from, to], _| {
        (role == Role::Copy || role == Role::LdsLoad && inst.memory.without(Memory::UNTRACKED) == Memory::READS_LOCAL)
            && any_within(&crowded, from, Block(to.0 - 1))
    })
}

/// The temporaries that depend on loads, unless no such arithmetic is first read beyond further loads.
fn waiting_values(function: &Function, loading: &[Block], is_load: impl Fn(&Inst) -> bool) -> Option<BitSet> {
    let (mut waits, mut may_gain) = (BitSet::with_capacity(function.temps.len()), false);
    // The block of each such result that nothing has read yet.
    let mut unread = vec![NOWHERE; function.temps.len()];
    for (block, data) in function.blocks.iter().skip(loading[0].index()) {
        for (index, inst) in data.phis.iter().chain(&data.insts).enumerate() {
            let (is_phi, mut source_waits) = (index < data.phis.len(), false);
            for temp in function.sources(inst).iter().filter_map(|source| source.temp()) {
                if waits.contains(temp.index()) {
                    source_waits = true;
                    let home = std::mem::replace(&mut unread[temp.index()], NOWHERE);
                    may_gain |= home < block && !is_phi && any_within(loading, Block(home.0 + 1), block);
                }
            }
            if let Some(result) = function.defs(inst).first().and_then(|def| def.temp())
                && (source_waits || is_load(inst))
            {
                waits.insert(result.index());
                if !is_phi && !is_load(inst) && function.bank(result) == Bank::Vector {
                    unread[result.index()] = block;
                }
            }
        }
    }
    may_gain.then_some(waits)
}

/// Keeps each block's peak within `limit`.
pub fn delay_waits(
    function: &mut Function,
    target: &Target,
    contents: &[Contents],
    peaks: &[Pressure],
    limit: [i32; 3],
) -> bool {
    let is_load = |inst: &Inst| inst.op().is_some_and(|op| op.info().unit.is_vmem()) && !inst.def_range().is_empty();
    let loads = |block: &Block| contents[block.index()].loads && function.blocks[*block].insts.iter().any(is_load);
    let loading: Vec<Block> = function.blocks.keys().filter(loads).collect();
    if loading.len() < 2 {
        return false;
    }
    let Some(waits) = waiting_values(function, &loading, is_load) else { return false };
    let free = |peak: &Pressure| if peak.sgprs as i32 > limit[0] { i32::MIN / 2 } else { limit[1] - peak.vgprs as i32 };
    let (mut free, mut extended): (Vec<i32>, _) = (peaks.iter().map(free).collect(), BitSet::default());
    sink(function, target, |function, inst, role, [from, to], last_reads| {
        let is_arithmetic =
            role == Role::Copy || inst.op().is_some_and(|op| matches!(op.info().unit, Unit::Valu | Unit::Trans));
        let Some(result) = own_result(function, inst).filter(|temp| is_arithmetic && waits.contains(temp.index()))
        else {
            return false;
        };
        if to.0 - from.0 > MAX_DELAY || !any_within(&loading, Block(from.0 + 1), to) {
            return false;
        }
        // The sources now live on to the start of `to`, and the result does not. Its readers may need it there still.
        let dwords = |temp: Temp| i32::from(function.temps[temp].dwords);
        let change = |block: Block| {
            let longer = vector_sources(function, inst)
                .filter(|temp| last_reads[temp.index()] <= block && last_reads[temp.index()] < to);
            let is_freed = block < to || extended.contains(result.index());
            longer.map(dwords).sum::<i32>() - if is_freed { dwords(result) } else { 0 }
        };
        let fits = (from.0..=to.0).all(|block| change(Block(block)) <= free[block as usize].max(0));
        if fits {
            (from.0..=to.0).for_each(|block| free[block as usize] -= change(Block(block)));
            vector_sources(function, inst)
                .filter(|temp| last_reads[temp.index()] < to)
                .for_each(|temp| _ = extended.insert(temp.index()));
        }
        fits
    })
}
