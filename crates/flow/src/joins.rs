//! Finds where lanes that a branch parted can meet again, in a reducible graph.
//!
//! A block is a join of a branch if two disjoint paths lead from the branch to it. Each target gets a label, labels flow
//! forward in topological order, and a block that two labels reach is a join and starts a label of its own; this follows
//! Rosemann, Moll and Hack, "An Abstract Interpretation for SPMD Divergence on Reducible Control Flow Graphs".
//!
//! Unlike theirs, a search stays in one loop, in which inner loops count as single nodes, and it steps from a block
//! straight to its dominance frontier. So neither deep nesting nor a long row of early exits makes it quadratic.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use wavec_base::{Block, Loop};

use crate::Shape;

const END: u32 = u32::MAX;

/// A header's node stands for its whole loop, inside the loop around that.
#[derive(Clone, Copy)]
struct Node {
    /// The first link of the dominance frontier within the enclosing loop, whose header stands for its back edges.
    frontier: u32,
    /// An edge leaves the enclosing loop from the blocks that this one dominates.
    escapes: bool,
    /// Meaningful while `search` is the current one.
    label: Block,
    search: u32,
}

pub struct Joins<'a> {
    shape: &'a Shape,
    nodes: Vec<Node>,
    links: Vec<(Block, u32)>,
    queue: BinaryHeap<Reverse<(u32, Block)>>,
    search: u32,
}

impl<'a> Joins<'a> {
    pub fn new(shape: &'a Shape) -> Self {
        let node = Node { frontier: END, escapes: false, label: Block::ENTRY, search: 0 };
        let nodes = vec![node; shape.cfg.block_count()];
        let mut joins = Joins { shape, nodes, links: Vec::new(), queue: BinaryHeap::new(), search: 0 };
        for &to in shape.cfg.order() {
            for &from in shape.cfg.preds(to) {
                let mut node = from;
                let mut level = shape.loops.innermost(from);
                for left in shape.loops_left(from, to) {
                    joins.mark_escape(node, left);
                    (node, level) = (shape.loops.header(left), shape.loops.parent(left));
                }
                joins.extend_frontiers(node, to, level);
            }
        }
        joins
    }

    /// The node of the same loop that immediately dominates `node`.
    fn parent(&self, node: Block) -> Block {
        let parent = self.shape.dominators.parent(node).unwrap_or(Block::ENTRY);
        self.shape.loops_left(parent, node).last().map_or(parent, |left| self.shape.loops.header(left))
    }

    fn mark_escape(&mut self, mut node: Block, left: Loop) {
        while node != self.shape.loops.header(left) && !std::mem::replace(&mut self.nodes[node.index()].escapes, true) {
            node = self.parent(node);
        }
    }

    fn extend_frontiers(&mut self, mut node: Block, to: Block, level: Option<Loop>) {
        let is_back_edge = level.is_some_and(|level| self.shape.loops.header(level) == to);
        let stop = if is_back_edge { to } else { self.parent(to) };
        while node != stop {
            let first = &mut self.nodes[node.index()].frontier;
            if *first != END && self.links[*first as usize].0 == to {
                break;
            }
            self.links.push((to, std::mem::replace(first, self.links.len() as u32)));
            node = self.parent(node);
        }
    }

    /// Reports the joins in `level` of lanes that part for `targets`. Returns whether some may leave it before all meet.
    pub fn find(
        &mut self,
        level: Option<Loop>,
        targets: impl Iterator<Item = Block>,
        mut on_join: impl FnMut(Block),
    ) -> bool {
        self.search += 1;
        self.queue.clear();
        let mut escapes = false;
        for target in targets {
            if level.is_some_and(|level| !self.shape.loops.contains(level, target)) {
                escapes = true;
            } else {
                self.reach(target, target, level, &mut on_join);
            }
        }
        while let Some(Reverse((_, block))) = self.queue.pop() {
            if self.queue.is_empty() {
                break;
            }
            let Node { frontier: mut link, label, .. } = self.nodes[block.index()];
            escapes |= self.nodes[block.index()].escapes;
            while link != END {
                let (target, next) = self.links[link as usize];
                self.reach(target, label, level, &mut on_join);
                link = next;
            }
        }
        escapes
    }

    fn reach(&mut self, block: Block, label: Block, level: Option<Loop>, on_join: &mut impl FnMut(Block)) {
        let node = &mut self.nodes[block.index()];
        if node.search != self.search {
            (node.search, node.label) = (self.search, label);
            let is_back_edge = level.is_some_and(|level| self.shape.loops.header(level) == block);
            self.queue.push(Reverse((if is_back_edge { END } else { self.shape.loops.position(block) }, block)));
        } else if node.label != label {
            node.label = block;
            on_join(block);
        }
    }
}
