//! The dependence graph of one block, and the registers that its instructions take and free.
//!
//! A node is one instruction, or all those over which SCC is live: kept together, they need no edges to the many others
//! that overwrite SCC. Nodes are numbered in the block's present order. The buffers serve one block after another.

use std::ops::Range;

use smallvec::SmallVec;
use wavec_mach::{Bank, Block, Function, Inst, Memory, Opcode, Terminator};

use crate::context::Context;
use crate::hoist::ends_in_test;
use crate::traits::{Channels, Place, Role, Traits};

/// A number of registers for each [`Bank`].
pub type Registers = [i32; 3];
pub const SCALAR: usize = Bank::Scalar as usize;
pub const VECTOR: usize = Bank::Vector as usize;
pub const NO_NODE: u32 = u32::MAX;
/// How many nodes back to search for the readers of a loop variable.
const MAX_LOOK_BACK: u32 = 128;
/// How many stores to other offsets from its own base a load may pass.
const MAX_PASSED_STORES: usize = 16;

#[derive(Clone, Copy, Debug, Default)]
pub struct Node {
    pub traits: Traits,
    /// Its results that something reads, and those that nothing does.
    pub takes: Registers,
    pub wastes: Registers,
    /// It reads what a load of an earlier block has yet to bring.
    pub awaits_load: bool,
    /// Where its ranges of instructions, of `preds`, of `succs` and of `uses` start. They end where the next node's do.
    inst: u32,
    pred: u32,
    succ: u32,
    used: u32,
}

impl Node {
    /// The registers that it needs while it runs, given those that are live before and after.
    #[inline]
    pub fn pressure(&self, before: Registers, after: Registers) -> Registers {
        std::array::from_fn(|bank| {
            let with_results = if self.traits.early_clobber { before[bank] + self.takes[bank] } else { after[bank] };
            before[bank].max(with_results + self.wastes[bank])
        })
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Edge {
    pub node: u32,
    /// Otherwise it only keeps order.
    pub carries_data: bool,
}

/// A dword that the block reads, and that is dead at its end.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub bank: u8,
    /// `NO_NODE` if it comes from another block.
    pub writer: u32,
    pub readers: u32,
    /// The exclusive or of its readers, which names the last one that is left.
    pub reader_sum: u32,
    pub last_reader: u32,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    /// The fields below are valid if this is the current build.
    build: u32,
    is_live_out: bool,
    writer: u32,
    slot: u32,
}

#[derive(Default)]
pub struct Graph {
    /// With one more at the end, to close the ranges.
    nodes: Vec<Node>,
    preds: Vec<Edge>,
    succs: Vec<Edge>,
    uses: Vec<u32>,
    pub slots: Vec<Slot>,
    /// Live before the first node.
    pub entry: Registers,
    /// The first node defines the function's inputs.
    pub keeps_first: bool,
    /// The last node sets SCC or the mask for the branch.
    pub keeps_last: bool,
    cells: Vec<Cell>,
    build: u32,
    readers: [Vec<u32>; Channels::COUNT],
    /// The nodes so far that write global memory, and LDS.
    stores: [Vec<u32>; 2],
    /// The last of the former that a load of unwritten memory must follow.
    impassable: u32,
    copies: usize,
}

impl Graph {
    #[inline]
    pub fn len(&self) -> u32 {
        self.nodes.len() as u32 - 1
    }

    #[inline]
    pub fn node(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }

    #[inline]
    fn range(&self, node: u32, start: impl Fn(&Node) -> u32) -> Range<usize> {
        start(self.node(node)) as usize..start(self.node(node + 1)) as usize
    }

    #[inline]
    pub fn insts(&self, node: u32) -> Range<usize> {
        self.range(node, |node| node.inst)
    }

    /// With repeats.
    #[inline]
    pub fn preds(&self, node: u32) -> &[Edge] {
        &self.preds[self.range(node, |node| node.pred)]
    }

    #[inline]
    pub fn succs(&self, node: u32) -> &[Edge] {
        &self.succs[self.range(node, |node| node.succ)]
    }

    /// The slots that it reads.
    #[inline]
    pub fn uses(&self, node: u32) -> &[u32] {
        &self.uses[self.range(node, |node| node.used)]
    }

    /// `insts` are those of `block`, in any valid order.
    pub fn build(&mut self, context: &Context, function: &Function, block: Block, insts: &[Inst]) {
        self.build += 1;
        self.cells.resize(context.liveness.cell_count(), Cell::default());
        self.preds.clear();
        self.uses.clear();
        self.slots.clear();
        self.entry = crate::to_registers(context.liveness.live_out(block));
        let written = self.form_nodes(context, function, function.blocks[block].terminator, insts);
        let replaces = function.blocks[block].loop_depth > 0 && !context.replaced.is_empty();
        let mut writers = [NO_NODE; Channels::COUNT];
        self.stores.iter_mut().for_each(Vec::clear);
        self.impassable = NO_NODE;
        for node in 0..self.len() {
            let start = &mut self.nodes[node as usize];
            (start.pred, start.used) = (self.preds.len() as u32, self.uses.len() as u32);
            for inst in &insts[self.insts(node)] {
                self.add_operands(context, function, block, inst, node);
            }
            self.add_order(function, insts, node, written, &mut writers);
            if replaces {
                insts[self.insts(node)].iter().for_each(|inst| self.follow_old_values(context, function, inst, node));
            }
        }
        let end = self.nodes.last_mut().expect("the closing node");
        (end.pred, end.used) = (self.preds.len() as u32, self.uses.len() as u32);
        written.indices().for_each(|channel| self.readers[channel].clear());
        self.invert_edges();
    }

    /// Returns the channels that anything writes.
    fn form_nodes(&mut self, context: &Context, function: &Function, end: Terminator, insts: &[Inst]) -> Channels {
        self.copies = 0;
        self.keeps_first = insts[0].opcode == Opcode::Start;
        self.keeps_last = ends_in_test(end, insts);
        self.nodes.clear();
        self.nodes.push(Node { inst: insts.len() as u32, ..Node::default() });
        let (mut scc_is_live, mut written) = (self.keeps_last, Channels::NONE);
        let (vcc, mut in_vcc) = (Some(context.target.vcc()), None);
        for (index, inst) in insts.iter().enumerate().rev() {
            let mut traits = Traits::of(function, context.target, inst);
            if context.grouped.contains(inst.def_range().start) {
                traits.writes |= Channels::GROUPS;
            }
            let pinned = function.sources(inst).iter().find_map(|source| source.part().filter(|part| part.pin == vcc));
            if pinned.is_some() || in_vcc.is_some() && function.defs(inst).iter().any(|def| def.temp() == in_vcc) {
                traits.writes |= Channels::VCC;
                in_vcc = pinned.map(|part| part.temp);
            }
            written |= traits.writes;
            self.copies += usize::from(traits.role == Role::Copy);
            let (joins, is_live_before) = (scc_is_live, scc_is_live && !traits.writes_scc || traits.reads_scc);
            if joins && index + 1 < insts.len() {
                let later = self.nodes.pop().expect("the node of the next instruction").traits;
                traits = Traits {
                    reads: traits.reads | later.reads,
                    writes: traits.writes | later.writes,
                    issue: traits.issue.saturating_add(later.issue),
                    latency: traits.latency.max(later.latency),
                    ..Traits::default()
                };
            }
            self.nodes.push(Node { traits, inst: index as u32, ..Node::default() });
            scc_is_live = is_live_before;
        }
        self.nodes.reverse();
        written
    }

    #[inline]
    fn add_operands(&mut self, context: &Context, function: &Function, block: Block, inst: &Inst, node: u32) {
        let (build, liveness) = (self.build, &context.liveness);
        let unseen =
            |cell| Cell { build, is_live_out: liveness.is_live_out(block, cell), writer: NO_NODE, slot: NO_NODE };
        for part in function.sources(inst).iter().filter_map(|source| source.part()) {
            let bank = function.bank(part.temp) as usize;
            let mut writer = NO_NODE;
            for number in liveness.cells(part) {
                let cell = &mut self.cells[number];
                if cell.build != build {
                    *cell = unseen(number);
                }
                writer = cell.writer;
                if cell.is_live_out || writer == node {
                    continue;
                }
                if cell.slot == NO_NODE {
                    cell.slot = self.slots.len() as u32;
                    self.slots.push(Slot { bank: bank as u8, writer, readers: 0, reader_sum: 0, last_reader: NO_NODE });
                    match self.nodes.get_mut(writer as usize) {
                        Some(writer) => {
                            (writer.takes[bank], writer.wastes[bank]) =
                                (writer.takes[bank] + 1, writer.wastes[bank] - 1)
                        }
                        None => self.entry[bank] += 1,
                    }
                }
                let slot = &mut self.slots[cell.slot as usize];
                if slot.last_reader != node {
                    (slot.readers, slot.reader_sum, slot.last_reader) =
                        (slot.readers + 1, slot.reader_sum ^ node, node);
                    self.uses.push(cell.slot);
                }
            }
            if writer == NO_NODE && context.under_way.contains(part.temp.index()) {
                self.nodes[node as usize].awaits_load = true;
            }
            let is_new = |last: &Edge| last.node != writer;
            if writer < node && self.preds[self.nodes[node as usize].pred as usize..].last().is_none_or(is_new) {
                self.preds.push(Edge { node: writer, carries_data: true });
            }
        }
        for part in function.defs(inst).iter().filter_map(|def| def.part()) {
            let (bank, entry) = (function.bank(part.temp) as usize, &mut self.nodes[node as usize]);
            for number in liveness.cells(part) {
                self.cells[number] = Cell { writer: node, ..unseen(number) };
                if self.cells[number].is_live_out {
                    entry.takes[bank] += 1;
                    self.entry[bank] -= 1;
                } else {
                    entry.wastes[bank] += 1;
                }
            }
        }
    }

    #[inline]
    fn add_order(
        &mut self,
        function: &Function,
        insts: &[Inst],
        node: u32,
        written: Channels,
        writers: &mut [u32; Channels::COUNT],
    ) {
        let Traits { reads, writes, is_passable, .. } = self.node(node).traits;
        let after = |node| Edge { node, carries_data: false };
        let mut previous = NO_NODE;
        for channel in (reads & written | writes).indices() {
            let (mut writer, is_written) = (writers[channel], writes.has(Channels(1 << channel)));
            if channel < self.stores.len() {
                if is_written {
                    self.stores[channel].push(node);
                    self.impassable = if is_passable || channel > 0 { self.impassable } else { node };
                } else if insts[self.insts(node)].iter().all(|inst| inst.memory.has(Memory::UNWRITTEN)) {
                    writer = self.impassable;
                } else if writer != NO_NODE {
                    writer = self.last_store_in_reach(function, insts, node, channel);
                }
            }
            if writer != NO_NODE && writer != previous {
                self.preds.push(after(writer));
                previous = writer;
            }
            if is_written {
                self.preds.extend(self.readers[channel].drain(..).map(after));
                writers[channel] = node;
            } else {
                self.readers[channel].push(node);
            }
        }
    }

    /// The latest store that a load must follow. Lanes that exchange data with no fence between have no order to keep.
    fn last_store_in_reach(&self, function: &Function, insts: &[Inst], load: u32, channel: usize) -> u32 {
        let place = |node| match &insts[self.insts(node)] {
            [inst] => Place::of(function, inst),
            _ => None,
        };
        let read = place(load);
        let is_apart =
            |store| read.as_ref().is_some_and(|read| place(store).is_some_and(|other| read.is_apart(&other)));
        let mut stores = self.stores[channel].iter().rev().enumerate();
        stores
            .find(|&(passed, &store)| passed == MAX_PASSED_STORES || !is_apart(store))
            .map_or(NO_NODE, |found| *found.1)
    }

    /// Keeps a loop variable's next value after the readers of its present one, so that the two can share a register.
    #[inline]
    fn follow_old_values(&mut self, context: &Context, function: &Function, inst: &Inst, node: u32) {
        let Some(def) = function.defs(inst).first().and_then(|def| def.part()) else { return };
        let Some(old) = context.replaced.get(def.temp.index()).copied().flatten() else { return };
        let cell = self.cells[context.liveness.cells(old).start];
        let Some(&slot) = self.slots.get(cell.slot as usize).filter(|_| cell.build == self.build) else { return };
        let others = slot.readers - u32::from(slot.last_reader == node);
        let mut earlier = node.saturating_sub(MAX_LOOK_BACK)..node;
        for _ in 0..others {
            let Some(reader) = earlier.rfind(|&earlier| self.uses(earlier).contains(&cell.slot)) else { break };
            self.preds.push(Edge { node: reader, carries_data: false });
        }
    }

    fn invert_edges(&mut self) {
        self.preds.iter().for_each(|edge| self.nodes[edge.node as usize].succ += 1);
        let mut total = 0;
        for node in &mut self.nodes {
            total += node.succ;
            node.succ = total;
        }
        self.succs.resize(self.preds.len(), Edge::default());
        for node in (0..self.len()).rev() {
            for index in self.range(node, |node| node.pred) {
                let edge = self.preds[index];
                let start = &mut self.nodes[edge.node as usize].succ;
                *start -= 1;
                self.succs[*start as usize] = Edge { node, ..edge };
            }
        }
    }

    /// The block's instructions with the nodes in `order`, except that each copy waits for its first reader.
    pub fn arrange(&self, insts: &[Inst], order: &[u32], arranged: &mut Vec<Inst>) {
        let last = if self.keeps_last { self.len() - 1 } else { NO_NODE };
        arranged.clear();
        arranged.reserve(insts.len());
        let mut waits = SmallVec::<[bool; 256]>::from_elem(false, if self.copies > 0 { order.len() } else { 0 });
        let (mut waiting, mut stack) = (0, SmallVec::<[u32; 8]>::new());
        let mut append = |node: u32| insts[self.insts(node)].iter().for_each(|inst| arranged.push(*inst));
        for node in order.iter().copied().filter(|&node| node != last).chain(self.keeps_last.then_some(last)) {
            let traits = &self.node(node).traits;
            if traits.role == Role::Copy && !self.succs(node).is_empty() && traits.reads == Channels::NONE {
                waits[node as usize] = true;
                waiting += 1;
                continue;
            }
            let mut top = Some(node);
            while let Some(node) = top {
                let preds = if waiting > 0 { self.preds(node) } else { &[] };
                top = if let Some(copy) = preds.iter().find(|pred| waits[pred.node as usize]) {
                    waits[copy.node as usize] = false;
                    waiting -= 1;
                    stack.push(node);
                    Some(copy.node)
                } else {
                    append(node);
                    stack.pop()
                };
            }
        }
        debug_assert_eq!(arranged.len(), insts.len());
    }
}
