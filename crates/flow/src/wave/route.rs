//! Plans the wave CFG: a partial linearization, after Moll and Hack, "Partial Control-Flow Linearization".
//!
//! One walk in block order keeps the set of *stops*: later blocks of the current loop for which lanes may be waiting.
//! The wave never passes a stop. So lanes that leave a block go straight to their target only if no stop comes first;
//! otherwise they are *parked* for it, it becomes a stop, and the wave goes to the first stop. A divergent branch keeps
//! the lanes of its earlier target and parks the others. A block that may get no lanes is skipped to the next stop.
//!
//! The paper removes divergent loop exits beforehand. Here lanes park at an exit and add the *end of the loop* as a
//! stop, which the wave reaches when no lane is left inside. An empty set thus means that no lane is missing, and a loop
//! in which nothing parks for an exit keeps its scalar branches.

use smallvec::{SmallVec, smallvec};
use wavec_base::{Block, Loop, PrimaryMap};
use wavec_isa::{Flags, Unit};
use wavec_mach::{Condition, Function, Inst, Memory, Opcode, Terminator};

use super::rejoin::{self, Rejoin};
use super::stops::{Stop, StopSets, Stops};
use crate::Shape;

/// The most work that runs without lanes instead of being skipped. Vector instructions take their time from other waves
/// too, and count double.
const MAX_UNSKIPPED: usize = 8;

#[derive(Clone, Copy, Debug)]
pub enum Lanes {
    All,
    /// Those that a block's divergent branch sends to its successor of this index.
    Side(Block, usize),
}

/// Work at the end of a wave block. Blocks go by their numbers from before the transform.
#[derive(Clone, Copy, Debug)]
pub enum Action {
    /// Gives the scalar phis of `to` their values for a lane edge.
    Feed {
        from: Block,
        to: Block,
    },
    Park {
        lanes: Lanes,
        target: Block,
    },
    /// Keeps the lanes of one side of a block's divergent branch.
    Narrow(Block, usize),
    Clear,
    /// Activates the lanes that wait for a block, instead of the active ones.
    Restore(Block),
    /// Activates them as well as the active ones.
    Add(Block),
}

type Actions = SmallVec<[Action; 2]>;

pub struct Node {
    pub lane: Option<Block>,
    pub actions: Actions,
    pub terminator: Terminator,
}

pub struct Plan {
    pub nodes: PrimaryMap<Block, Node>,
    /// For each lane block: its new number, the wave block where the edges to it meet, how its lanes rejoin, and whether
    /// its EXEC must be saved.
    pub places: Vec<Block>,
    pub entries: Vec<Block>,
    pub rejoins: Vec<Rejoin>,
    pub saves: Vec<bool>,
}

/// What EXEC holds on a wave edge.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exec {
    /// At least one lane, bound for the edge's target.
    Occupied,
    MaybeEmpty,
    Empty,
    /// Lanes that have been parked.
    Stale,
}

/// A wave edge whose target is not made yet.
struct Edge {
    from: Block,
    /// Of a branch: whether this is the `taken` side.
    taken: bool,
    exec: Exec,
    actions: Actions,
}

impl Edge {
    fn new(from: Block, taken: bool, exec: Exec) -> Edge {
        Edge { from, taken, exec, actions: Actions::new() }
    }
}

#[derive(Default)]
struct Arrivals {
    edges: SmallVec<[Edge; 2]>,
    /// Those after the block itself.
    stops: Stops,
    has_parked: bool,
}

/// A loop that the walk is in.
struct Frame {
    id: Loop,
    latch: Block,
    outer_stops: Stops,
    parked_exits: Vec<Block>,
    /// Exits that all remaining lanes take together. They too must park if any other does, which only the end tells.
    whole_exits: Vec<(Edge, Block)>,
    to_end: Vec<Edge>,
}

struct Router<'a> {
    function: &'a Function,
    shape: &'a Shape,
    plan: Plan,
    arrivals: Vec<Arrivals>,
    frames: Vec<Frame>,
    sets: StopSets,
}

pub fn plan(function: &Function, shape: &Shape) -> Plan {
    let count = function.blocks.len();
    let plan = Plan {
        nodes: PrimaryMap::with_capacity(2 * count),
        places: Vec::with_capacity(count),
        entries: Vec::with_capacity(count),
        rejoins: rejoin::choose(function, shape),
        saves: vec![false; count],
    };
    let arrivals = std::iter::repeat_with(Arrivals::default).take(count).collect();
    let mut router = Router { function, shape, plan, arrivals, frames: Vec::new(), sets: StopSets::default() };
    for block in function.blocks.keys() {
        let (stops, exec) = router.enter(block);
        router.leave(block, stops, exec);
        if let Some(frame) = router.frames.pop_if(|frame| frame.latch == block) {
            router.end_loop(frame);
        }
    }
    router.plan
}

impl Router<'_> {
    fn add_node(&mut self, lane: Option<Block>, actions: Actions) -> Block {
        self.plan.nodes.push(Node { lane, actions, terminator: Terminator::Jump(Block::ENTRY) })
    }

    /// A flow block that `from` jumps to.
    fn add_flow_after(&mut self, from: Block) -> Block {
        let flow = self.add_node(None, Actions::new());
        self.plan.nodes[from].terminator = Terminator::Jump(flow);
        flow
    }

    fn branch_on(&mut self, node: Block, condition: Condition) {
        self.plan.nodes[node].terminator =
            Terminator::Branch { condition, taken: Block::ENTRY, otherwise: Block::ENTRY };
    }

    fn connect(&mut self, edge: &Edge, to: Block) {
        match &mut self.plan.nodes[edge.from].terminator {
            Terminator::Branch { taken, .. } if edge.taken => *taken = to,
            Terminator::Branch { otherwise, .. } => *otherwise = to,
            jump => *jump = Terminator::Jump(to),
        }
    }

    /// Places an edge's actions, in a new flow block if its source cannot hold them or the edge is critical.
    fn settle(&mut self, edge: &mut Edge, to_merge: bool) {
        let actions = std::mem::take(&mut edge.actions);
        let source = &mut self.plan.nodes[edge.from];
        let needs_block = match source.terminator {
            Terminator::Branch { .. } => to_merge || !actions.is_empty(),
            _ => source.lane.is_some() && matches!(actions.last(), Some(Action::Clear)),
        };
        if needs_block {
            let flow = self.add_node(None, actions);
            self.connect(edge, flow);
            edge.from = flow;
        } else {
            source.actions.extend(actions);
        }
    }

    /// Makes the lane block's node, after a flow block that restores EXEC or skips it if either is needed.
    fn enter(&mut self, block: Block) -> (Stops, Exec) {
        let Arrivals { mut edges, stops, has_parked } = std::mem::take(&mut self.arrivals[block.index()]);
        let rejoin = self.plan.rejoins[block.index()];
        let brings_lanes = edges.iter().any(|edge| matches!(edge.exec, Exec::Occupied | Exec::MaybeEmpty));
        let restore = match rejoin {
            _ if !has_parked => None,
            Rejoin::Never => None,
            Rejoin::Pending | Rejoin::Numbered if brings_lanes => Some(Action::Add(block)),
            Rejoin::Pending | Rejoin::Numbered => Some(Action::Restore(block)),
            Rejoin::Saved(dominator) => {
                self.plan.saves[dominator.index()] = true;
                Some(Action::Restore(block))
            }
        };
        let is_header = self.shape.loops.is_header(block);
        let may_be_empty = !stops.is_empty()
            && !matches!(rejoin, Rejoin::Saved(_) if has_parked)
            && edges.iter().any(|edge| edge.exec != Exec::Occupied);
        let skips = may_be_empty && (is_header || !self.may_run_empty(block, stops));
        let has_head = restore.is_some() || skips || is_header && edges.len() > 1;

        let to_merge = edges.len() > 1 || is_header && !has_head;
        for edge in &mut edges {
            if edge.exec == Exec::Stale && matches!(restore, Some(Action::Add(_))) {
                edge.actions.push(Action::Clear);
            }
            self.settle(edge, to_merge);
        }
        let mut entry = None;
        if has_head {
            let head = self.head_for(&edges);
            self.plan.nodes[head].actions.extend(restore);
            edges = smallvec![Edge::new(head, false, Exec::Occupied)];
            if skips {
                self.branch_on(head, Condition::ExecEmpty);
                self.send(Edge::new(head, true, Exec::Empty), stops);
                self.settle(&mut edges[0], is_header);
            }
            entry = Some(head).filter(|_| !is_header);
        }
        let node = self.add_node(Some(block), Actions::new());
        edges.iter().for_each(|edge| self.connect(edge, node));
        self.plan.places.push(node);
        self.plan.entries.push(entry.unwrap_or(node));

        if let Some(id) = self.shape.loops.innermost(block).filter(|_| is_header) {
            let (parked_exits, whole_exits, to_end) = Default::default();
            let latch = self.shape.latch(id);
            self.frames.push(Frame { id, latch, outer_stops: stops, parked_exits, whole_exits, to_end });
            return (Stops::default(), Exec::Occupied);
        }
        (stops, if may_be_empty && !skips { Exec::MaybeEmpty } else { Exec::Occupied })
    }

    /// A flow block that all of `edges` lead to.
    fn head_for(&mut self, edges: &[Edge]) -> Block {
        if let [only] = edges
            && only.from.index() + 1 == self.plan.nodes.len()
            && matches!(self.plan.nodes[only.from], Node { lane: None, terminator: Terminator::Jump(_), .. })
        {
            return only.from;
        }
        let head = self.add_node(None, Actions::new());
        edges.iter().for_each(|edge| self.connect(edge, head));
        head
    }

    /// Whether to run a block even without lanes. The wave must go on from it to where a skip would have led.
    fn may_run_empty(&self, block: Block, stops: Stops) -> bool {
        let data = &self.function.blocks[block];
        let goes_on = match data.terminator {
            Terminator::Jump(to) if to > block => {
                self.sets.any_before(stops, Block(to.0 + 1))
                    && self.function.blocks[to].phis.iter().all(|phi| phi.opcode != Opcode::UniformPhi)
            }
            Terminator::Jump(_) | Terminator::Diverge => self.frames.last().is_some_and(|frame| frame.latch == block),
            Terminator::Branch { .. } | Terminator::End => false,
        };
        let mut real = data.insts.iter().filter(|inst| inst.opcode != Opcode::Collect);
        let spend = |left: usize, inst: &Inst| {
            let is_scalar = inst.op().is_some_and(|op| op.info().unit == Unit::Salu);
            left.checked_sub(if is_scalar { 1 } else { 2 }).filter(|_| is_harmless_without_lanes(inst))
        };
        goes_on && real.try_fold(MAX_UNSKIPPED, spend).is_some() && !waits_for_own_load(self.function, &data.insts)
    }

    fn feed(&self, from: Block, to: Block) -> Option<Action> {
        let has_scalar_phi = self.function.blocks[to].phis.iter().any(|phi| phi.opcode != Opcode::LanePhi);
        has_scalar_phi.then_some(Action::Feed { from, to })
    }

    fn leave(&mut self, block: Block, stops: Stops, exec: Exec) {
        let node = self.plan.places[block.index()];
        match self.function.blocks[block].terminator {
            Terminator::End => self.plan.nodes[node].terminator = Terminator::End,
            Terminator::Jump(target) => {
                let feed = self.feed(block, target);
                self.plan.nodes[node].actions.extend(feed);
                if target <= block && exec == Exec::MaybeEmpty {
                    let flow = self.add_flow_after(node);
                    self.repeat_while_occupied(flow, target, stops);
                } else {
                    self.depart(Edge::new(node, false, exec), target, stops);
                }
            }
            Terminator::Branch { condition, taken, otherwise } => {
                self.branch_on(node, condition);
                for (is_taken, target) in [(true, taken), (false, otherwise)] {
                    let mut edge = Edge::new(node, is_taken, exec);
                    edge.actions.extend(self.feed(block, target));
                    self.depart(edge, target, stops);
                }
            }
            Terminator::Diverge => self.diverge(block, stops),
        }
    }

    fn diverge(&mut self, block: Block, mut stops: Stops) {
        let node = self.plan.places[block.index()];
        let targets = &self.function.blocks[block].lane_succs;
        let feeds = [self.feed(block, targets[0]), self.feed(block, targets[1])];
        self.plan.nodes[node].actions.extend(feeds.into_iter().flatten());
        let flow = self.add_flow_after(node);
        let side = usize::from(targets[1] < targets[0]);
        let (earlier, later) = (targets[side], targets[1 - side]);
        let park = self.park(Lanes::Side(block, 1 - side), later, &mut stops);
        self.plan.nodes[flow].actions.extend(park);
        if earlier > block && self.sets.any_before(stops, earlier) {
            let park = self.park(Lanes::Side(block, side), earlier, &mut stops);
            self.plan.nodes[flow].actions.extend(park);
            return self.send(Edge::new(flow, false, Exec::Stale), stops);
        }
        self.plan.nodes[flow].actions.push(Action::Narrow(block, side));
        if earlier > block {
            self.depart(Edge::new(flow, false, Exec::MaybeEmpty), earlier, stops);
        } else {
            self.repeat_while_occupied(flow, earlier, stops);
        }
    }

    fn repeat_while_occupied(&mut self, flow: Block, header: Block, stops: Stops) {
        self.branch_on(flow, Condition::ExecNotEmpty);
        self.depart(Edge::new(flow, true, Exec::Occupied), header, Stops::default());
        self.send(Edge::new(flow, false, Exec::Empty), stops);
    }

    /// Sends all active lanes towards `target`.
    fn depart(&mut self, mut edge: Edge, target: Block, mut stops: Stops) {
        if let Some(&header) = self.plan.places.get(target.index()) {
            self.settle(&mut edge, true);
            return self.connect(&edge, header);
        }
        match self.frames.last_mut() {
            Some(frame) if target > frame.latch && stops.is_empty() => {
                return frame.whole_exits.push((edge, target));
            }
            _ if self.sets.any_before(stops, target) => {
                edge.actions.extend(self.park(Lanes::All, target, &mut stops));
                edge.exec = Exec::Stale;
            }
            _ => self.sets.insert(&mut stops, Stop::Block(target)),
        }
        self.send(edge, stops);
    }

    /// Makes lanes wait for `target`. Returns the action that records them, if it needs to know which they are.
    fn park(&mut self, lanes: Lanes, target: Block, stops: &mut Stops) -> Option<Action> {
        self.arrivals[target.index()].has_parked = true;
        self.add_stop(target, stops);
        matches!(self.plan.rejoins[target.index()], Rejoin::Pending | Rejoin::Numbered)
            .then_some(Action::Park { lanes, target })
    }

    fn add_stop(&mut self, target: Block, stops: &mut Stops) {
        match self.frames.last_mut() {
            Some(frame) if target > frame.latch => {
                frame.parked_exits.push(target);
                self.sets.insert(stops, Stop::EndOfLoop(frame.latch));
            }
            _ => self.sets.insert(stops, Stop::Block(target)),
        }
    }

    /// Leads an edge to the first stop.
    fn send(&mut self, edge: Edge, stops: Stops) {
        match self.sets.split_first(stops).expect("lanes wait somewhere") {
            (Stop::EndOfLoop(_), _) => self.frames.last_mut().expect("a loop to end").to_end.push(edge),
            (Stop::Block(block), rest) => {
                let arrivals = &mut self.arrivals[block.index()];
                arrivals.edges.push(edge);
                arrivals.stops = self.sets.union(arrivals.stops, rest);
            }
        }
    }

    fn end_loop(&mut self, mut frame: Frame) {
        debug_assert_eq!(self.shape.loops.blocks(frame.id).iter().max(), Some(&frame.latch));
        let mut stops = frame.outer_stops;
        if frame.parked_exits.is_empty() {
            return frame.whole_exits.into_iter().for_each(|(edge, target)| self.depart(edge, target, stops));
        }
        for (mut edge, target) in frame.whole_exits {
            edge.actions.extend(self.park(Lanes::All, target, &mut stops));
            edge.exec = Exec::Stale;
            frame.to_end.push(edge);
        }
        frame.parked_exits.into_iter().for_each(|target| self.add_stop(target, &mut stops));
        frame.to_end.into_iter().for_each(|edge| self.send(edge, stops));
    }
}

/// Scalar loads are not: without lanes, their addresses may be anything.
fn is_harmless_without_lanes(inst: &Inst) -> bool {
    let Some(op) = inst.op() else { return false };
    let info = op.info();
    let is_plain = !info.has_any(Flags::SIDE_EFFECT | Flags::IGNORES_EXEC | Flags::WRITES_EXEC) && !inst.mods.gds;
    let obeys_exec = matches!(info.unit, Unit::Salu | Unit::Valu | Unit::Trans | Unit::Lds) || info.unit.is_vmem();
    is_plain && obeys_exec && !inst.memory.has(Memory::ORDERED) && !inst.memory.has(Memory::BOUNDARY)
}

/// Whether a short block reads what it loads from vector memory. The wait would cost far more than a branch.
fn waits_for_own_load(function: &Function, insts: &[Inst]) -> bool {
    let real = || insts.iter().filter(|inst| inst.op().is_some());
    let loads = real().filter(|inst| inst.op().is_some_and(|op| op.info().unit.is_vmem()));
    let is_read = |temp| real().flat_map(|inst| function.sources(inst)).any(|source| source.temp() == Some(temp));
    loads.flat_map(|load| function.defs(load)).filter_map(|def| def.temp()).any(is_read)
}
