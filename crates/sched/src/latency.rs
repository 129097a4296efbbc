//! Hides latency within a register limit.
//!
//! The block's present order is known to fit. A cursor follows it, and a simulated clock tells when the wave would stall.
//! At each step a later node that is ready may go first: a load or what computes its address, a matrix instruction if that
//! unit is idle, or anything that fills a stall. It may do so only if its results fit beside the registers that are live
//! at every node that it passes, so the limit holds by construction. Searches have fixed windows.

use wavec_isa::Target;

use crate::graph::{Graph, NO_NODE, Registers, VECTOR};
use crate::progress::Progress;
use crate::traits::{Channels, Needs, Role, Traits, load_latency};

/// How many nodes ahead to look: for global loads, for LDS loads and matrix instructions, and to fill a stall.
const FAR_WINDOW: u32 = 512;
const NEAR_WINDOW: u32 = 64;
const FILL_WINDOW: u32 = 96;
/// How many ready nodes to consider in each window.
const MAX_CANDIDATES: usize = 6;
/// The VGPRs that global loads leave free, so that LDS loads can still be early.
const LDS_RESERVE: i32 = 8;
/// Loads of second halves are ready long before they can start, and must not hide the loads behind them.
const MAX_LDS_CANDIDATES: usize = 24;
/// The slots of work that may wait for LDS. More only delays other instructions, and overflows the counter.
const LDS_BACKLOG: u32 = 32;
/// The slots that a stall on the way to a load may last before other work fills it: those of any arithmetic.
const PATIENCE: u32 = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Queue {
    Far,
    Lds,
    Matrix,
    Rest,
}

const WINDOWS: [(Queue, u32); 4] =
    [(Queue::Far, FAR_WINDOW), (Queue::Lds, NEAR_WINDOW), (Queue::Matrix, NEAR_WINDOW), (Queue::Rest, FILL_WINDOW)];

#[derive(Clone, Copy)]
struct Timing {
    queue: Queue,
    /// The load that it serves must follow this node, so there is no hurry before that is placed.
    gate: u32,
    operands_at: u32,
    /// It did not fit, and will not before the cursor has passed this node.
    blocked_until: u32,
}

#[derive(Default)]
pub struct LatencyScheduler {
    timings: Vec<Timing>,
    /// For each bank, the registers that are live at each node that is not placed yet.
    profile: [Vec<i32>; 3],
    /// A bit for each ready node, in the words of its queue.
    ready: Vec<[u64; 4]>,
    ready_counts: [u32; 4],
    limit: Registers,
    reserve: i32,
    load_latency: u32,
    /// The block has matrix instructions. Its LDS stores are then as urgent as loads, and no slot is left empty.
    pub feeds_matrix_unit: bool,
    cursor: u32,
    clock: u32,
    /// When each of [`Needs`] is met.
    free_at: [u32; Needs::COUNT],
    lds_idle_at: u32,
    /// The most VGPRs that were live.
    pub peak: i32,
}

impl LatencyScheduler {
    pub fn new(target: &Target) -> Self {
        LatencyScheduler { load_latency: load_latency(target), ..Self::default() }
    }

    /// Leaves the new order in `progress`, and returns the slots that it is expected to take.
    pub fn run(&mut self, graph: &Graph, progress: &mut Progress, limit: Registers) -> u32 {
        progress.start(graph);
        (self.limit, self.cursor, self.clock, self.free_at, self.peak) = (limit, 0, 0, [0; Needs::COUNT], 0);
        self.lds_idle_at = 0;
        self.measure(graph);
        self.classify(graph);
        self.ready.clear();
        self.ready.resize(graph.len().div_ceil(64) as usize, [0; 4]);
        self.ready_counts = [0; 4];
        (0..graph.len()).filter(|&node| progress.is_ready(node)).for_each(|node| self.enqueue(node));
        if graph.keeps_first {
            self.place(graph, progress, 0);
        }
        while self.cursor < graph.len() {
            let node = self.choose(graph, progress);
            self.place(graph, progress, node);
        }
        let units = [Needs::MatrixUnit, Needs::VectorUnit, Needs::LdsDrained];
        units.into_iter().fold(self.clock, |end, unit| end.max(self.free_at[unit as usize]))
    }

    /// It may be queued already.
    #[inline]
    fn enqueue(&mut self, node: u32) {
        let queue = self.timings[node as usize].queue as usize;
        let word = &mut self.ready[node as usize / 64][queue];
        self.ready_counts[queue] += (!*word >> (node % 64) & 1) as u32;
        *word |= 1 << (node % 64);
    }

    fn measure(&mut self, graph: &Graph) {
        self.profile.iter_mut().for_each(Vec::clear);
        let mut live = graph.entry;
        for node in 0..graph.len() {
            let (before, takes) = (live, graph.node(node).takes);
            live = std::array::from_fn(|bank| live[bank] + takes[bank]);
            for slot in graph.uses(node).iter().map(|&slot| &graph.slots[slot as usize]) {
                live[usize::from(slot.bank)] -= i32::from(slot.last_reader == node);
            }
            let during = graph.node(node).pressure(before, live);
            self.profile.iter_mut().zip(during).for_each(|(profile, count)| profile.push(count));
        }
    }

    /// Queues each load, and with it whatever computes its address.
    fn classify(&mut self, graph: &Graph) {
        self.timings.clear();
        self.timings.resize(
            graph.len() as usize,
            Timing { queue: Queue::Rest, gate: NO_NODE, operands_at: 0, blocked_until: 0 },
        );
        self.reserve = 0;
        for node in (0..graph.len()).rev() {
            let role = graph.node(node).traits.role;
            let timing = &mut self.timings[node as usize];
            if graph.node(node).awaits_load {
                timing.operands_at = self.load_latency;
            }
            let stores_operands =
                self.feeds_matrix_unit && role == Role::Plain && graph.node(node).traits.needs == Needs::LdsQueue;
            if stores_operands || matches!(role, Role::FarLoad | Role::LdsLoad | Role::Matrix) {
                timing.queue = match role {
                    Role::FarLoad => Queue::Far,
                    Role::Matrix => Queue::Matrix,
                    _ => Queue::Lds,
                };
                let gates = graph.preds(node).iter().filter(|pred| !pred.carries_data);
                timing.gate = gates.map(|pred| pred.node).max().unwrap_or(NO_NODE);
            }
            if role == Role::LdsLoad {
                self.reserve = LDS_RESERVE;
            }
            let Timing { queue, gate, .. } = *timing;
            if queue == Queue::Rest {
                continue;
            }
            for pred in graph.preds(node).iter().filter(|pred| pred.carries_data) {
                if role != Role::Matrix || graph.node(pred.node).traits.role == Role::Copy {
                    let timing = &mut self.timings[pred.node as usize];
                    (timing.queue, timing.gate) =
                        (queue, if gate < pred.node || role != Role::Matrix { gate } else { NO_NODE });
                }
            }
        }
    }

    #[inline]
    fn start_of(&self, graph: &Graph, node: u32) -> u32 {
        let traits = &graph.node(node).traits;
        match traits.role {
            Role::Copy => self.clock,
            _ => self.clock.max(self.timings[node as usize].operands_at).max(self.free_at[traits.needs as usize]),
        }
    }

    /// Work that no load needs does not fill the short stalls on the way to one: the load's own wait has room for it.
    #[inline]
    fn ranked_start(&self, graph: &Graph, node: u32) -> u32 {
        let is_filler = self.timings[node as usize].queue == Queue::Rest && self.ready_counts[Queue::Far as usize] > 0;
        self.start_of(graph, node) + if is_filler && !self.feeds_matrix_unit { PATIENCE } else { 0 }
    }

    /// The node that can start soonest; among equals, by queue and then in order.
    #[inline]
    fn choose(&mut self, graph: &Graph, progress: &Progress) -> u32 {
        let mut best =
            (self.ranked_start(graph, self.cursor), self.timings[self.cursor as usize].queue as u8, self.cursor);
        for (queue, window) in WINDOWS {
            if best.0 == self.clock && best.1 <= queue as u8 {
                break;
            }
            if self.ready_counts[queue as usize] == 0 {
                continue;
            }
            let end = graph.len().min(self.cursor + window);
            let mut left = if queue == Queue::Lds { MAX_LDS_CANDIDATES } else { MAX_CANDIDATES };
            'queue: for word in self.cursor / 64..end.div_ceil(64) {
                let mut bits = self.ready[word as usize][queue as usize];
                while bits != 0 {
                    let node = word * 64 + bits.trailing_zeros();
                    bits &= bits - 1;
                    if node >= end || left == 0 {
                        break 'queue;
                    }
                    left -= 1;
                    let candidate = (self.ranked_start(graph, node), queue as u8, node);
                    let gate = self.timings[node as usize].gate;
                    if candidate >= best || gate != NO_NODE && best.0 == self.clock && !progress.is_placed(gate) {
                        continue;
                    }
                    if !self.fits(node, progress.change(node), queue) {
                        // Later loads must not take the room that this one waits for.
                        if queue as u8 >= Queue::Matrix as u8 { continue } else { break 'queue }
                    }
                    best = candidate;
                    if best.0 == self.clock {
                        return node;
                    }
                }
            }
        }
        best.2
    }

    #[inline]
    fn fits(&mut self, node: u32, change: Registers, queue: Queue) -> bool {
        for bank in (0..3).filter(|&bank| change[bank] > 0) {
            let timing = &mut self.timings[node as usize];
            if self.cursor < timing.blocked_until {
                return false;
            }
            let is_distant = queue == Queue::Far && bank == VECTOR && node > self.cursor + NEAR_WINDOW;
            let most = self.limit[bank] - change[bank] - if is_distant { self.reserve } else { 0 };
            let passed = &self.profile[bank][self.cursor as usize..node as usize];
            if passed.iter().fold(false, |over, &live| over | (live > most)) {
                let last = passed.iter().rposition(|&live| live > most).unwrap_or(0) as u32;
                timing.blocked_until = (self.cursor + last + 1).min(if is_distant { node - NEAR_WINDOW } else { node });
                return false;
            }
        }
        true
    }

    #[inline]
    fn place(&mut self, graph: &Graph, progress: &mut Progress, node: u32) {
        if node != self.cursor {
            for (profile, change) in self.profile.iter_mut().zip(progress.change(node)).filter(|entry| entry.1 != 0) {
                profile[self.cursor as usize..node as usize].iter_mut().for_each(|live| *live += change);
            }
        }
        let (traits, start) = (graph.node(node).traits, self.start_of(graph, node));
        self.clock = start.saturating_add(traits.issue.into());
        let done_at = self.occupy(&traits, start.max(self.timings[node as usize].operands_at));
        for succ in graph.succs(node).iter().filter(|succ| succ.carries_data) {
            // An accumulator is forwarded from one matrix instruction to the next.
            if traits.role != Role::Matrix || graph.node(succ.node).traits.role != Role::Matrix {
                let at = &mut self.timings[succ.node as usize].operands_at;
                *at = done_at.max(*at);
            }
        }
        let queue = self.timings[node as usize].queue as usize;
        self.ready[node as usize / 64][queue] &= !(1 << (node % 64));
        self.ready_counts[queue] -= 1;
        progress.place(graph, node, |ready| self.enqueue(ready));
        self.peak = self.peak.max(progress.live[VECTOR]);
        while self.cursor < graph.len() && progress.is_placed(self.cursor) {
            self.cursor += 1;
        }
    }

    /// Books the units of an instruction, and returns when its results are there.
    #[inline]
    fn occupy(&mut self, traits: &Traits, start: u32) -> u32 {
        let (busy, latency) = (u32::from(traits.busy), u32::from(traits.latency));
        let mut end = start.saturating_add(busy);
        let mut delay =
            |needs: Needs, until: u32| self.free_at[needs as usize] = until.max(self.free_at[needs as usize]);
        match traits.needs {
            Needs::MatrixUnit => delay(Needs::MatrixUnit, end),
            Needs::WholeVectorUnit => {
                [Needs::WholeVectorUnit, Needs::VectorUnit].into_iter().for_each(|it| delay(it, end))
            }
            Needs::LdsQueue => {
                end = start.max(self.lds_idle_at).saturating_add(busy);
                self.lds_idle_at = end;
                delay(Needs::LdsQueue, end.saturating_sub(LDS_BACKLOG));
                [Needs::LdsDrained, Needs::AllDrained]
                    .into_iter()
                    .for_each(|it| delay(it, end.saturating_add(latency)));
            }
            _ if traits.reads.has(Channels::VMEM_READ) => delay(Needs::AllDrained, end.saturating_add(latency)),
            _ => {}
        }
        end.saturating_add(latency)
    }
}
