//! Orders a block so that few registers are live at once.
//!
//! Two rules do most of the work. An instruction that frees as many registers as it takes runs as soon as it is ready,
//! which never hurts. Any other waits until it is *demanded*, and then runs after whatever it still lacks, depth first.
//! What to demand next is a guess, so there are several [`Strategy`]s, and the caller keeps the best result.

use smallvec::SmallVec;

use crate::graph::{Edge, Graph, Registers, SCALAR, VECTOR};
use crate::progress::Progress;
use crate::traits::Role;

/// The dwords of a wide value, and the edges of the unplaced nodes that one of its readers may still depend on.
const MIN_TILE: i32 = 4;
const MAX_LACKING: usize = 128;
const OPENED: u32 = u32::MAX;
/// A node with no more edges than this gets its deepest operand first, so that the others are not held meanwhile.
const MAX_RANKED: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// In the present order: stores, and what is the last to read a live register. Loads sink to their uses.
    InOrder,
    /// Likewise, but once a wide value is read, its other readers follow if they lack little: it is loaded for all at once.
    InTiles,
    /// The same readers by their depth in the graph, so that parallel chains over shared inputs advance together, as the
    /// sums of a matrix product do.
    ByDepth,
    /// Only results and stores, one whole expression after another.
    ByResult,
    /// Matrix instructions and stores in the present order, and other work only as they need it. It spreads arithmetic
    /// among the matrix instructions that it feeds.
    ByMatrix,
}

impl Strategy {
    pub const FOR_VECTORS: &[Strategy] = &[Strategy::InOrder, Strategy::InTiles, Strategy::ByDepth, Strategy::ByResult];

    /// Without wide values, `InTiles` is `InOrder`.
    pub fn applies_to(self, graph: &Graph) -> bool {
        self != Strategy::InTiles || (0..graph.len()).any(|node| graph.node(node).takes[VECTOR] >= MIN_TILE)
    }
}

pub struct Orderer<'a> {
    graph: &'a Graph,
    progress: &'a mut Progress,
    /// The registers above which there are spills.
    most: Registers,
    /// The most vector registers that a node may add and still run as soon as it is ready.
    eager_up_to: i32,
    depths: Vec<u32>,
    pub peak: Registers,
    /// The registers above `most`, summed over the nodes.
    pub excess: u64,
    candidates: Vec<u32>,
    /// Demanded nodes, each with the next of its edges to follow.
    stack: Vec<(u32, u32)>,
    /// Only for [`Strategy::InTiles`]: for each node, the last search that saw it, or `OPENED` once its result is read.
    marks: Vec<u32>,
    searches: u32,
}

impl<'a> Orderer<'a> {
    pub fn new(graph: &'a Graph, progress: &'a mut Progress, most: Registers) -> Self {
        progress.start(graph);
        let (candidates, stack, marks, searches) = Default::default();
        let mut orderer = Orderer {
            graph,
            progress,
            most,
            eager_up_to: i32::MIN,
            depths: Vec::new(),
            peak: graph.entry,
            excess: 0,
            candidates,
            stack,
            marks,
            searches,
        };
        if graph.keeps_first {
            orderer.place(0);
        }
        orderer
    }

    pub fn follow(&mut self, strategy: Strategy) {
        let graph = self.graph;
        self.eager_up_to = if strategy == Strategy::ByMatrix { -1 } else { 0 };
        self.depths = depths(graph);
        if strategy == Strategy::InTiles {
            self.marks = vec![0; graph.len() as usize];
        }
        self.candidates.extend((0..graph.len()).rev().filter(|&node| self.progress.is_ready(node)));
        self.place_harmless();
        let is_result = |node: u32| graph.succs(node).iter().all(|succ| !succ.carries_data);
        let mut walk: Vec<u32> = (0..if strategy == Strategy::ByResult { 0 } else { graph.len() }).collect();
        if strategy == Strategy::ByDepth {
            walk.sort_by_key(|&node| self.depths[node as usize]);
        }
        for node in walk {
            let has_no_result = graph.node(node).takes == [0; 3];
            let is_due = || match strategy {
                Strategy::ByMatrix => has_no_result || graph.node(node).traits.role == Role::Matrix,
                Strategy::InOrder | Strategy::InTiles => has_no_result || self.frees_live(node),
                _ => combines_shared_value(graph, node) || self.frees_live(node),
            };
            if !self.progress.is_placed(node) && is_due() {
                self.demand(node);
            }
        }
        (0..graph.len()).filter(|&node| is_result(node)).for_each(|node| self.demand(node));
    }

    /// Whether a node is the only reader left of a vector register that is live already.
    fn frees_live(&self, node: u32) -> bool {
        self.graph.uses(node).iter().any(|&slot| {
            let slot = self.progress.slot(slot);
            let is_live = slot.writer >= self.graph.len() || self.progress.is_placed(slot.writer);
            slot.readers == 1 && is_live && (usize::from(slot.bank) != SCALAR || self.scalars_are_short())
        })
    }

    fn scalars_are_short(&self) -> bool {
        self.progress.live[SCALAR] > self.most[SCALAR] / 4 * 3
    }

    /// Places a node, after all that it depends on.
    pub fn demand(&mut self, root: u32) {
        self.stack.push((root, 0));
        while let Some((node, next)) = self.stack.last_mut() {
            let node = *node;
            if self.progress.is_placed(node) {
                self.stack.pop();
            } else if self.progress.is_ready(node) {
                self.place(node);
                self.place_harmless();
            } else {
                let preds = self.graph.preds(node);
                let pred = if preds.len() <= MAX_RANKED && !self.depths.is_empty() {
                    let missing = preds.iter().rev().filter(|pred| !self.progress.is_placed(pred.node));
                    missing.max_by_key(|pred| self.depths[pred.node as usize]).expect("the node is not ready")
                } else {
                    *next += 1;
                    &preds[*next as usize - 1]
                };
                self.stack.push((pred.node, 0));
            }
        }
    }

    fn place_harmless(&mut self) {
        while let Some(node) = self.candidates.pop() {
            let change = self.progress.change(node);
            let vectors = change[VECTOR] + change[2];
            let is_harmless = change[SCALAR] <= 0 || vectors < 0 && !self.scalars_are_short();
            if vectors <= self.eager_up_to && is_harmless && self.progress.is_ready(node) {
                self.place(node);
            }
        }
    }

    fn place(&mut self, node: u32) {
        let before = self.progress.live;
        let known = self.candidates.len();
        self.progress.place(self.graph, node, |better| self.candidates.push(better));
        self.candidates[known..].reverse();
        let during = self.graph.node(node).pressure(before, self.progress.live);
        self.peak = std::array::from_fn(|bank| self.peak[bank].max(during[bank]));
        self.excess += (0..3).map(|bank| (during[bank] - self.most[bank]).max(0) as u64).sum::<u64>();
        if !self.marks.is_empty() {
            self.demand_other_readers(node);
        }
    }

    /// The value with the fewest readers is finished first.
    fn demand_other_readers(&mut self, node: u32) {
        let graph = self.graph;
        let is_wide = |pred: &&Edge| pred.carries_data && graph.node(pred.node).takes[VECTOR] >= MIN_TILE;
        let mut values: SmallVec<[u32; 4]> = graph.preds(node).iter().filter(is_wide).map(|pred| pred.node).collect();
        values.retain(|&mut value| std::mem::replace(&mut self.marks[value as usize], OPENED) != OPENED);
        values.sort_by_key(|&value| std::cmp::Reverse(graph.succs(value).len()));
        for value in values {
            for reader in graph.succs(value).iter().rev().filter(|succ| succ.carries_data) {
                if !self.progress.is_placed(reader.node) && self.lacks_little(reader.node) {
                    self.stack.push((reader.node, 0));
                }
            }
        }
    }

    fn lacks_little(&mut self, root: u32) -> bool {
        self.searches += 1;
        let (mut work, mut edges) = (SmallVec::<[u32; 32]>::from_slice(&[root]), 0);
        while let Some(node) = work.pop() {
            edges += self.graph.preds(node).len();
            if edges > MAX_LACKING {
                return false;
            }
            for pred in self.graph.preds(node).iter().filter(|pred| !self.progress.is_placed(pred.node)) {
                if std::mem::replace(&mut self.marks[pred.node as usize], self.searches) != self.searches {
                    work.push(pred.node);
                }
            }
        }
        true
    }
}

/// Whether a node combines vector results of the block, of which others read one too: the start of a chain.
fn combines_shared_value(graph: &Graph, node: u32) -> bool {
    let slots = graph.uses(node).iter().map(|&slot| &graph.slots[slot as usize]);
    let mut local = slots.filter(|slot| usize::from(slot.bank) != SCALAR && slot.writer < node);
    local.clone().any(|slot| slot.readers > 1) && local.next().is_some_and(|a| local.any(|b| a.writer != b.writer))
}

fn depths(graph: &Graph) -> Vec<u32> {
    let mut depths = Vec::with_capacity(graph.len() as usize);
    for node in 0..graph.len() {
        depths.push(graph.preds(node).iter().map(|pred| depths[pred.node as usize] + 1).max().unwrap_or(0u32));
    }
    depths
}
