//! Instruction scheduling before register allocation.
//!
//! Needs the wave transform, and no dead code. Instructions move only within their block, and keep the order that
//! temporaries, memory, SCC, M0 and the program's own scheduling hints require. The hints are then dropped.
//!
//! 1. Blocks whose registers cost occupancy or spills are reordered to need fewer, if that helps (`pressure`).
//! 2. The registers that are left at the resulting occupancy are spent on hiding latency (`latency`).
//!
//! Both take time linear in the block's length.

mod graph;
mod groups;
mod latency;
mod pressure;
mod progress;
#[cfg(test)]
mod tests;
mod traits;

use wavec_isa::Target;
use wavec_mach::{Block, Function, Opcode};
use wavec_regalloc::{Budget, Liveness, Pressure, block_pressure};

use graph::{Context, Graph, Registers};
use latency::LatencyScheduler;
use pressure::{Orderer, Strategy};
use progress::Progress;

/// Registers of each bank that latency hiding leaves alone, since tuples never pack perfectly.
const MARGIN: Registers = [8, 4, 0];
/// Shorter blocks have nothing to gain.
const MIN_BLOCK: usize = 3;

pub fn schedule(function: &mut Function, target: &Target) {
    let liveness = Liveness::new(function);
    let mut context = Context { target, liveness: &liveness, grouped: Default::default() };
    let (mut graph, mut progress) = (Graph::default(), Progress::default());
    for block in function.blocks.keys() {
        if function.blocks[block].insts.iter().any(|inst| inst.opcode == Opcode::SchedGroupBarrier) {
            groups::arrange_groups(function, block, &mut context, &mut graph);
        }
    }
    let room = reduce_pressure(function, &context, &mut graph, &mut progress);
    let limit = std::array::from_fn(|bank| room[bank] - MARGIN[bank]);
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

/// Returns the registers that the function can use at the occupancy that it has reached.
fn reduce_pressure(
    function: &mut Function,
    context: &Context,
    graph: &mut Graph,
    progress: &mut Progress,
) -> Registers {
    let budget = Budget::new(context.target, &function.limits);
    let fits = |peak: Pressure, waves: u32| peak.max(budget.room_for_waves(waves)) == budget.room_for_waves(waves);
    let mut waves = budget.waves(Pressure::default());
    let peaks = block_pressure(function, context.liveness);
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
                reordered.push((block, graph.arrange(&function.blocks[block].insts, &order)));
            }
        }
        waves = waves.min(budget.waves(peak));
    }
    for (block, insts) in reordered.into_iter().filter(|(block, _)| !fits(peaks[block.index()], waves)) {
        function.blocks[block].insts = insts;
    }
    to_registers(budget.room_for_waves(waves))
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
