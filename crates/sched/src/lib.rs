//! Instruction scheduling before register allocation.
//!
//! Needs the wave transform, and no dead code. Instructions are reordered within their block, and keep the order that
//! temporaries, memory, SCC, M0 and the program's own scheduling hints require. The hints are then dropped.
//!
//! 1. Blocks whose registers cost occupancy or spills are reordered to need fewer, if that helps (`pressure`).
//! 2. The registers that are left at the resulting occupancy are spent on hiding latency (`latency`).
//!
//! Before each, a few instructions may move to other blocks to the same end (`between`). All take time linear in the block's length.

mod between;
mod graph;
mod groups;
mod latency;
mod pressure;
mod progress;
#[cfg(test)]
mod tests;
mod traits;

use wavec_isa::{Feature, Target};
use wavec_mach::{Block, Function, Opcode};
use wavec_regalloc::{Budget, Liveness, Pressure, block_pressure, remove_dead_code};

use graph::{Context, Graph, Registers};
use latency::LatencyScheduler;
use pressure::{Orderer, Strategy};
use progress::Progress;

/// Registers of each bank that latency hiding leaves alone, since tuples never pack perfectly.
const MARGIN: Registers = [8, 4, 0];
/// How far latency hiding may raise the peak of a function that needs AGPRs anyway.
const MAX_EXTRA_AGPRS: u32 = 48;
/// Shorter blocks have nothing to gain.
const MIN_BLOCK: usize = 3;

pub fn schedule(function: &mut Function, target: &Target) {
    let mut context = Context::new(function, target);
    let (mut graph, mut progress) = (Graph::default(), Progress::default());
    for block in function.blocks.keys() {
        if function.blocks[block].insts.iter().any(|inst| inst.opcode == Opcode::SchedGroupBarrier) {
            groups::arrange_groups(function, block, &mut context, &mut graph);
        }
    }
    let budget = Budget::new(target, &function.limits);
    let mut peaks = block_pressure(function, &context.liveness);
    let spills = |peaks: &[Pressure]| peaks.iter().any(|peak| peak.vgprs > budget.most.vgprs);
    if spills(&peaks)
        && between::sink_lds_loads(function, target, &peaks, budget.most.vgprs) | between::merge_tuples(function)
    {
        peaks = measure_again(function, &mut context);
    }
    let waves = reduce_pressure(function, &context, &mut graph, &mut progress, &mut peaks);

    let mut room = budget.room_for_waves(waves);
    if spills(&peaks) && target.has(Feature::UnifiedVgprFile) {
        // The allocator moves the operands of matrix and memory instructions to AGPRs at no cost.
        let peak = peaks.iter().map(|peak| peak.vgprs).max().unwrap_or(0);
        room.vgprs = (room.vgprs + room.agprs).min(peak + MAX_EXTRA_AGPRS);
    }
    let limit = std::array::from_fn(|bank| to_registers(room)[bank] - MARGIN[bank]);
    if between::delay_waits(function, target, &peaks, limit) {
        context.liveness = Liveness::new(function);
    }
    let mut scheduler = LatencyScheduler::default();
    for block in function.blocks.keys() {
        if is_movable(function, block) {
            graph.build(&context, function, block);
            scheduler.run(&graph, &mut progress, limit);
            function.blocks[block].insts = graph.arrange(&function.blocks[block].insts, &progress.order);
        }
        let is_hint = |opcode| matches!(opcode, Opcode::SchedBarrier | Opcode::SchedGroupBarrier | Opcode::IglpOpt);
        function.blocks[block].insts.retain(|inst| !is_hint(inst.opcode));
    }
}

fn measure_again(function: &mut Function, context: &mut Context) -> Vec<Pressure> {
    remove_dead_code(function);
    context.liveness = Liveness::new(function);
    block_pressure(function, &context.liveness)
}

fn is_movable(function: &Function, block: Block) -> bool {
    !function.blocks[block].is_flow && function.blocks[block].insts.len() >= MIN_BLOCK
}

fn to_registers(pressure: Pressure) -> Registers {
    [pressure.sgprs, pressure.vgprs, pressure.agprs].map(|count| count as i32)
}

fn to_pressure(registers: Registers) -> Pressure {
    let [sgprs, vgprs, agprs] = registers.map(|count| count as u32);
    Pressure { sgprs, vgprs, agprs }
}

/// Returns the occupancy that it has reached, and brings the blocks' `peaks` up to date.
fn reduce_pressure(
    function: &mut Function,
    context: &Context,
    graph: &mut Graph,
    progress: &mut Progress,
    peaks: &mut [Pressure],
) -> u32 {
    let budget = Budget::new(context.target, &function.limits);
    let fits = |peak: Pressure, waves: u32| peak.max(budget.room_for_waves(waves)) == budget.room_for_waves(waves);
    let mut waves = budget.waves(Pressure::default());
    let room = budget.room_for_waves(waves);
    let mut crowded: Vec<Block> =
        function.blocks.keys().filter(|block| peaks[block.index()].max(room) != room).collect();
    // The worst block usually settles the occupancy, and most others then fit as they are.
    crowded.sort_by_key(|block| std::cmp::Reverse(peaks[block.index()].vgprs));
    let mut reordered = Vec::new();
    for block in crowded {
        let mut peak = peaks[block.index()];
        if !fits(peak, waves) && is_movable(function, block) {
            graph.build(context, function, block);
            let is_enough = |peak| fits(peak, waves);
            if let Some((lower, order)) = best_order(graph, progress, &budget, is_enough) {
                peak = lower;
                reordered.push((block, peak, graph.arrange(&function.blocks[block].insts, &order)));
            }
        }
        waves = waves.min(budget.waves(peak));
    }
    for (block, peak, insts) in reordered {
        if !fits(peaks[block.index()], waves) {
            (function.blocks[block].insts, peaks[block.index()]) = (insts, peak);
        }
    }
    waves
}

/// An order that spills less or allows more waves than the present one, with its peak.
fn best_order(
    graph: &Graph,
    progress: &mut Progress,
    budget: &Budget,
    is_enough: impl Fn(Pressure) -> bool,
) -> Option<(Pressure, Vec<u32>)> {
    let most = to_registers(budget.most);
    let cost = |orderer: &Orderer| (orderer.excess, std::cmp::Reverse(budget.waves(to_pressure(orderer.peak))));
    let mut present = Orderer::new(graph, progress, most);
    (0..graph.len()).for_each(|node| present.demand(node));
    let (mut best, mut least) = (None, cost(&present));
    for strategy in Strategy::ALL {
        let mut orderer = Orderer::new(graph, progress, most);
        orderer.follow(strategy);
        let (cost, peak) = (cost(&orderer), to_pressure(orderer.peak));
        if cost < least {
            (best, least) = (Some((peak, std::mem::take(&mut progress.order))), cost);
            if is_enough(peak) {
                break;
            }
        }
    }
    best
}
