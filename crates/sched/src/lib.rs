//! Instruction scheduling before register allocation.
//!
//! Needs the wave transform, and no dead code. Instructions are reordered within their block, and keep the order that
//! temporaries, memory, SCC, M0 and the program's own scheduling hints require. The hints are then dropped.
//!
//! 1. Blocks whose registers cost occupancy or spills are reordered to need fewer, if that helps (`pressure`).
//! 2. The registers that are left at the resulting occupancy are spent on hiding latency (`latency`). A loop's matrix
//!    block starts from several orders, and keeps the fastest result.
//!
//! Before each, a few instructions may move to other blocks to the same end (`between`, `hoist`). All take time linear in the
//! block's length.

mod between;
mod contents;
mod context;
mod graph;
mod groups;
mod hoist;
mod latency;
mod pressure;
mod progress;
#[cfg(test)]
mod tests;
mod traits;

use wavec_isa::{Feature, Target};
use wavec_mach::{Block, Function, Inst, Opcode};
use wavec_regalloc::{Budget, Liveness, Pressure, block_pressure, remove_dead_code};

use contents::Contents;
use context::Context;
use graph::{Graph, Registers, SCALAR, VECTOR};
use latency::LatencyScheduler;
use pressure::{Orderer, Strategy};
use progress::Progress;
use traits::Role;

/// Registers of each bank that latency hiding leaves alone, since tuples never pack perfectly.
const MARGIN: Registers = [8, 4, 0];
/// A loop with this many VGPRs to spare is not short of them.
const AMPLE_VGPRS: u32 = 20;
/// How far latency hiding may raise the peak of a function that needs AGPRs anyway.
const MAX_EXTRA_AGPRS: u32 = 48;
/// The share of a SIMD's waves beyond which more seldom help, and LDS seldom allows them.
const ENOUGH_WAVES: (u32, u32) = (3, 8);
/// An occupancy step above that is given up if it makes a loop faster by one part in so many.
const WAVE_WORTH: u32 = 8;
/// A block that needs only so many SGPRs more than it passes on has no better order.
const FEW_SGPRS: u32 = 4;
/// Shorter blocks have nothing to gain.
const MIN_BLOCK: usize = 3;
const MIN_ARITHMETIC: usize = 8;
/// How many instructions a load's unused registers are held for, at most.
const MAX_HOLD: usize = 256;

/// The buffers, which serve one block after another.
struct Scheduler<'a> {
    context: Context<'a>,
    budget: Budget,
    graph: Graph,
    progress: Progress,
    latency: LatencyScheduler,
    arranged: Vec<Inst>,
}

/// Returns the function's liveness as it leaves it.
pub fn schedule(function: &mut Function, target: &Target) -> Liveness {
    let budget = Budget::new(target, &function.limits);
    let ((graph, progress, arranged), latency) = (Default::default(), LatencyScheduler::new(target));
    let mut this = Scheduler { context: Context::new(function, target), budget, graph, progress, latency, arranged };
    let mut contents = Contents::of_blocks(function);
    for block in function.blocks.keys().filter(|block| contents[block.index()].groups) {
        groups::arrange_groups(function, block, &mut this.context, &mut this.graph);
    }
    let mut peaks = block_pressure(function, &this.context.liveness);
    let spills = |peaks: &[Pressure]| peaks.iter().any(|peak| peak.vgprs > budget.most.vgprs);
    if spills(&peaks)
        && between::sink_lds_loads(function, target, &peaks, budget.most.vgprs) | between::merge_tuples(function)
    {
        remove_dead_code(function);
        contents = Contents::of_blocks(function);
        this.context.liveness = Liveness::new(function);
        peaks = block_pressure(function, &this.context.liveness);
    }
    let (waves, reordered) = this.reduce_pressure(function, &mut peaks);

    let mut room = this.room_for_loops(function, &contents, &reordered, &peaks, waves);
    if spills(&peaks) && target.has(Feature::UnifiedVgprFile) {
        // The allocator moves the operands of matrix and memory instructions to AGPRs at no cost.
        let peak = peaks.iter().map(|peak| peak.vgprs).max().unwrap_or(0);
        room.vgprs = (room.vgprs + room.agprs).min(peak + MAX_EXTRA_AGPRS);
    }
    let limit = within_margin(room);
    let hoisted = hoist::hoist_loads(function, &this.context, &mut this.graph, &mut contents, &mut peaks, limit);
    if between::delay_waits(function, target, &contents, &peaks, limit) || hoisted {
        this.context.liveness = Liveness::new(function);
    }
    // Where a wave issues every fourth cycle, arithmetic has no latency to hide.
    let arithmetic_stalls = target.has(Feature::Wave32Support);
    for block in function.blocks.keys() {
        let contents = contents[block.index()];
        this.context.follow_loads(function, &function.blocks[block].phis, false);
        let is_long = function.blocks[block].insts.len() >= MIN_ARITHMETIC;
        if is_movable(function, block) && (contents.loads || contents.matrix || arithmetic_stalls && is_long) {
            let peak = to_registers(peaks[block.index()]);
            let is_hot = function.blocks[block].loop_depth > 0
                && (contents.matrix || contents.loads && reordered.contains(&block))
                && !contents.groups
                && peak[VECTOR] <= room.vgprs as i32;
            this.latency.feeds_matrix_unit = contents.matrix;
            this.hide_latency(function, block, limit, is_hot.then_some(peak));
        }
        if block.index() + 1 < function.blocks.len() {
            this.context.follow_loads(function, &function.blocks[block].insts, contents.loads);
        }
        if contents.hints {
            let is_hint = |opcode| matches!(opcode, Opcode::SchedBarrier | Opcode::SchedGroupBarrier | Opcode::IglpOpt);
            function.blocks[block].insts.retain(|inst| !is_hint(inst.opcode));
        }
    }
    this.context.liveness
}

fn is_movable(function: &Function, block: Block) -> bool {
    !function.blocks[block].is_flow && function.blocks[block].insts.len() >= MIN_BLOCK
}

fn is_crowded_by_vectors(peak: Pressure, room: Pressure) -> bool {
    peak.vgprs > room.vgprs || peak.agprs > room.agprs
}

fn to_registers(pressure: Pressure) -> Registers {
    [pressure.sgprs, pressure.vgprs, pressure.agprs].map(|count| count as i32)
}

fn within_margin(room: Pressure) -> Registers {
    std::array::from_fn(|bank| to_registers(room)[bank] - MARGIN[bank])
}

fn to_pressure(registers: Registers) -> Pressure {
    let [sgprs, vgprs, agprs] = registers.map(|count| count as u32);
    Pressure { sgprs, vgprs, agprs }
}

impl Scheduler<'_> {
    /// Returns the occupancy that it has reached and the blocks that it has reordered, whose `peaks` it brings up to date.
    fn reduce_pressure(&mut self, function: &mut Function, peaks: &mut [Pressure]) -> (u32, Vec<Block>) {
        let budget = self.budget;
        let mut waves = budget.waves(Pressure::default());
        let mut room = budget.room_for_waves(waves);
        let mut crowded: Vec<Block> =
            function.blocks.keys().filter(|block| peaks[block.index()].max(room) != room).collect();
        // The worst block usually settles the occupancy, and most others then fit as they are.
        crowded.sort_by_key(|block| std::cmp::Reverse(peaks[block.index()].vgprs));
        let mut orders = Vec::new();
        for block in crowded {
            let mut peak = peaks[block.index()];
            let can_gain = is_crowded_by_vectors(peak, room)
                || peak.sgprs > room.sgprs.max(self.context.liveness.live_out(block).sgprs + FEW_SGPRS);
            if can_gain && is_movable(function, block) {
                let insts = &function.blocks[block].insts;
                self.graph.build(&self.context, function, block, insts);
                if let Some((lower, order)) = self.best_order(peak, room) {
                    let mut arranged = Vec::new();
                    self.graph.arrange(insts, &order, &mut arranged);
                    peak = lower;
                    orders.push((block, peak, arranged));
                }
            }
            if peak.max(room) != room {
                waves = waves.min(budget.waves(peak));
                room = budget.room_for_waves(waves);
            }
        }
        orders.retain(|(block, ..)| peaks[block.index()].max(room) != room);
        let apply = |(block, peak, insts): (Block, Pressure, Vec<Inst>)| {
            (function.blocks[block].insts, peaks[block.index()]) = (insts, peak);
            block
        };
        (waves, orders.into_iter().map(apply).collect())
    }

    /// An order that spills less or allows more waves than the present one, with its peak. One that fits `room` will do.
    fn best_order(&mut self, present: Pressure, room: Pressure) -> Option<(Pressure, Vec<u32>)> {
        let (graph, budget) = (&self.graph, &self.budget);
        let most = to_registers(budget.most);
        let mut least = (0, std::cmp::Reverse(budget.waves(present)));
        if present.max(budget.most) != budget.most {
            let mut orderer = Orderer::new(graph, &mut self.progress, most);
            (0..graph.len()).for_each(|node| orderer.demand(node));
            least.0 = orderer.excess;
        }
        let mut best = None;
        let strategies =
            if is_crowded_by_vectors(present, room) { Strategy::FOR_VECTORS } else { &[Strategy::InOrder] };
        for &strategy in strategies.iter().filter(|strategy| strategy.applies_to(graph)) {
            let mut orderer = Orderer::new(graph, &mut self.progress, most);
            orderer.follow(strategy);
            let peak = to_pressure(orderer.peak);
            let cost = (orderer.excess, std::cmp::Reverse(budget.waves(peak)));
            if cost < least {
                (best, least) = (Some((peak, std::mem::take(&mut self.progress.order))), cost);
                if peak.max(room) == room {
                    break;
                }
            }
        }
        best
    }

    /// The registers for `waves`, or for fewer if the longest loop that is short of them is much faster so. Only waves that
    /// are unlikely to be needed are given up.
    fn room_for_loops(
        &mut self,
        function: &mut Function,
        contents: &[Contents],
        reordered: &[Block],
        peaks: &[Pressure],
        mut waves: u32,
    ) -> Pressure {
        let target = self.context.target;
        let enough = (target.max_waves() * ENOUGH_WAVES.0).div_ceil(ENOUGH_WAVES.1);
        let mut room = self.budget.room_for_waves(waves);
        let loops = function.blocks.iter().filter(|(_, data)| data.loop_depth > 0 && waves > enough);
        let crowded = loops.filter(|(block, _)| peaks[block.index()].vgprs + AMPLE_VGPRS > room.vgprs);
        let Some((block, data)) = crowded.max_by_key(|(_, data)| data.insts.len()) else { return room };
        let Contents { matrix: has_matrix, barrier: has_barrier, .. } = contents[block.index()];
        // A WMMA takes the whole vector unit, so more registers would let nothing run beside it.
        let has_wmma = has_matrix && target.has(Feature::Wave32Support);
        if !(has_matrix || has_barrier && reordered.contains(&block)) {
            return room;
        }
        self.graph.build(&self.context, function, block, &data.insts);
        let without_copies =
            self.spare_for_matrices(has_wmma).map_or(0, |spare| peaks[block.index()].vgprs as i32 + spare);
        let mut time = self.latency.run(&self.graph, &mut self.progress, within_margin(room));
        loop {
            let fewer = self.budget.waves(Pressure { vgprs: room.vgprs + 1, ..Pressure::default() });
            let wider = self.budget.room_for_waves(fewer);
            if fewer < enough || wider == room {
                return room;
            }
            let shorter = self.latency.run(&self.graph, &mut self.progress, within_margin(wider));
            // Unless barriers hold them together, the waves given up would have hidden each other's stalls.
            let equal = if has_barrier { time } else { time / waves * fewer };
            if without_copies > if has_wmma { room.vgprs as i32 } else { within_margin(room)[VECTOR] } {
                function.limits.waves.1 = fewer;
            } else if has_wmma && has_barrier || shorter > equal - equal / WAVE_WORTH {
                return room;
            }
            (room, time, waves) = (wider, shorter, fewer);
        }
    }

    /// The VGPRs above its peak without which the allocator copies values out of the way of the graph's matrix results.
    /// There is no figure where the matrix unit has more work than the vector unit, as copies then cost no time.
    fn spare_for_matrices(&self, has_wmma: bool) -> Option<i32> {
        let nodes = (0..self.graph.len()).map(|node| self.graph.node(node));
        let matrices = nodes.filter(|node| node.traits.role == Role::Matrix);
        let widest = matrices.clone().map(|node| node.takes[VECTOR]).max()?;
        let busy: u32 = matrices.map(|node| u32::from(node.traits.busy)).sum();
        if has_wmma { Some(widest / 2) } else { (self.graph.len() > busy).then_some(widest) }
    }

    /// A hot block comes with its present peak.
    fn hide_latency(&mut self, function: &mut Function, block: Block, limit: Registers, hot: Option<Registers>) {
        let insts = &function.blocks[block].insts;
        self.graph.build(&self.context, function, block, insts);
        let time = self.latency.run(&self.graph, &mut self.progress, limit);
        self.graph.arrange(insts, &self.progress.order, &mut self.arranged);
        if let Some(peak) = hot {
            let allowed = std::array::from_fn(|bank| limit[bank].max(peak[bank]));
            self.try_other_orders(function, block, [limit, allowed], time);
        } else {
            self.hold_unused_results(function, block, limit);
        }
        std::mem::swap(&mut function.blocks[block].insts, &mut self.arranged);
    }

    /// Leaves the fastest result in `arranged`. An order may start from `allowed` registers, and hoist up to `limit`.
    fn try_other_orders(&mut self, function: &Function, block: Block, [limit, allowed]: [Registers; 2], mut best: u32) {
        let (mut graph, mut start) = (Graph::default(), Vec::new());
        for strategy in [Strategy::ByMatrix, Strategy::ByDepth] {
            let mut orderer = Orderer::new(&self.graph, &mut self.progress, allowed);
            orderer.follow(strategy);
            if orderer.excess > 0 {
                continue;
            }
            self.graph.arrange(&function.blocks[block].insts, &self.progress.order, &mut start);
            graph.build(&self.context, function, block, &start);
            let time = self.latency.run(&graph, &mut self.progress, limit);
            if time < best {
                best = time;
                graph.arrange(&start, &self.progress.order, &mut self.arranged);
            }
        }
    }

    /// Whatever overwrites an unused register of a load must wait for the load. So where there is room, those registers
    /// stay taken until the load is first needed.
    fn hold_unused_results(&mut self, function: &mut Function, block: Block, limit: Registers) {
        let mut spare = limit[VECTOR] + MARGIN[VECTOR] / 2 - self.latency.peak;
        for node in 0..self.graph.len() {
            let node_data = self.graph.node(node);
            let wastes = node_data.wastes;
            if node_data.traits.role != Role::FarLoad || wastes[SCALAR] <= 0 && !(1..=spare).contains(&wastes[VECTOR]) {
                continue;
            }
            spare -= wastes[VECTOR];
            let load = function.blocks[block].insts[self.graph.insts(node).start];
            let result = function.defs(&load)[0];
            let is_load = |inst: &Inst| inst.def_range() == load.def_range();
            let after = self.arranged.iter().position(is_load).expect("the load is in the block") + 1;
            let reads = |inst: &Inst| function.sources(inst).iter().any(|source| source.temp() == result.temp());
            let later = &self.arranged[after..self.arranged.len().min(after + MAX_HOLD)];
            let distance = later.iter().position(reads).unwrap_or(later.len());
            if distance > 0 {
                self.arranged.insert(after + distance, function.new_inst(Opcode::Hold, &[], &[result]));
            }
        }
    }
}
