//! Traces a value back from its uses to its definition, in leaps.
//!
//! Blocks are in topological order, and each loop is contiguous. So a value that enters a loop is live in all of it, and
//! no back edge needs to be followed. A *region* of a block is the run of blocks before it that is entered only at its
//! top, and in which every block leads on to it. A value from above that is live at the block is live in the whole region.
//!
//! ```text
//! a: branch b, c      A use in c is live in c alone: b, which comes between, does not lead there.
//! b: jump d           The region of d has the top a, so a use in d is live from a to d in one leap.
//! c: jump d
//! d:
//! ```
//!
//! Regions chain up, and skew-binary jump pointers (Myers, "An Applicative Random-Access Stack") climb a chain in
//! logarithmic time.

use std::collections::BinaryHeap;

use wavec_mach::{Bank, Block, BlockData, Function};

use super::{preds, succs};
use crate::program::NONE;

/// The start or the end of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Point(pub u32);

impl Point {
    #[inline]
    pub fn start(block: Block) -> Point {
        Point(block.0 << 1)
    }

    #[inline]
    pub fn end(block: Block) -> Point {
        Point(block.0 << 1 | 1)
    }

    #[inline]
    pub fn block(self) -> Block {
        Block(self.0 / 2)
    }

    #[inline]
    pub fn is_end(self) -> bool {
        self.0 % 2 == 1
    }
}

/// Both points are part of it. So are the flow blocks between them, whatever the bank.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub first: Point,
    pub last: Point,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// The graph's block before it.
    previous: u32,
    /// The top of its region, or itself if it has none; a top further up the chain; and the chain's length.
    top: u32,
    jump: u32,
    depth: u32,
    /// The header of its innermost loop, or 0.
    header: u32,
    /// Of a header: that of the loop around, and the loop's last block.
    outer: u32,
    last: u32,
}

/// What the search for loops and regions needs of a block.
#[derive(Clone, Copy)]
struct Edges {
    block: u32,
    first_pred: u32,
    last_pred: u32,
    /// `NONE` for those that it lacks.
    succs: [u32; 2],
}

/// The blocks of the wave CFG and of the lane CFG, in order.
pub(super) struct Graphs([Vec<Edges>; 2]);

impl Graphs {
    pub fn with_capacity(blocks: usize) -> Graphs {
        Graphs([Vec::with_capacity(blocks), Vec::with_capacity(blocks)])
    }

    pub fn add(&mut self, block: Block, data: &BlockData) {
        for &bank in if data.is_flow { &[Bank::Scalar][..] } else { &[Bank::Scalar, Bank::Vector] } {
            let (first_pred, last_pred) =
                preds(data, bank).iter().fold((NONE, 0), |(first, last), pred| (pred.0.min(first), pred.0.max(last)));
            let succs = succs(data, bank);
            let succs = [0, 1].map(|index| succs.get(index).map_or(NONE, |succ| succ.0));
            self.0[bank as usize].push(Edges { block: block.0, first_pred, last_pred, succs });
        }
    }
}

pub(super) struct Tracer<'a> {
    function: &'a Function,
    /// The wave CFG and the lane CFG.
    graphs: [Vec<Node>; 2],
    pending: BinaryHeap<Point>,
}

impl<'a> Tracer<'a> {
    pub fn new(function: &'a Function, graphs: Graphs) -> Self {
        let graphs = graphs.0.map(|graph| {
            let mut nodes = vec![Node::default(); function.blocks.len()];
            let exits = find_loops(&graph, &mut nodes);
            find_regions(&graph, &mut nodes, &exits);
            nodes
        });
        Tracer { function, graphs, pending: BinaryHeap::new() }
    }

    /// Appends the spans of a value that is needed at `points`, latest first.
    pub fn trace(&mut self, bank: Bank, def: Block, points: impl Iterator<Item = Point>, spans: &mut Vec<Span>) {
        let (nodes, known) = (&self.graphs[usize::from(bank != Bank::Scalar)], spans.len());
        points.for_each(|point| self.pending.push(point));
        while let Some(point) = self.pending.pop() {
            if spans[known..].last().is_some_and(|span| span.first <= point) {
                continue;
            }
            assert!(point > Point::start(def), "a use is not dominated by its definition");
            let (top, last) = climb(nodes, def.0, point);
            let first = Point::start(top).max(Point::end(def));
            match spans[known..].last_mut() {
                Some(later) if last == Point::end(Block(nodes[later.first.block().index()].previous)) => {
                    later.first = first
                }
                _ => spans.push(Span { first, last }),
            }
            if top != def {
                let earlier = preds(&self.function.blocks[top], bank).iter().filter(|&&pred| pred < top);
                earlier.for_each(|&pred| self.pending.push(Point::end(pred)));
            }
        }
    }
}

/// The highest block up to which a value is live throughout if it is live at `last`, and where that stretch ends.
#[inline]
fn climb(nodes: &[Node], def: u32, mut last: Point) -> (Block, Point) {
    let mut block = last.block().0;
    while block != def {
        let node = &nodes[block as usize];
        let header = if node.header == block { node.outer } else { node.header };
        if node.header > def {
            last = last.max(Point::end(Block(nodes[node.header as usize].last)));
        }
        block = match () {
            _ if header > def => header,
            _ if node.top == block || node.top < def => break,
            _ if node.jump >= def => node.jump,
            _ => node.top,
        };
    }
    (Block(block), last)
}

/// Returns the first block that each loop leaves for, by its header.
fn find_loops(graph: &[Edges], nodes: &mut [Node]) -> Vec<u32> {
    let mut exits = vec![NONE; nodes.len()];
    let (mut previous, mut header) = (0, 0);
    for &Edges { block, last_pred: last, succs, .. } in graph {
        while header != 0 && nodes[header as usize].last < block {
            header = nodes[header as usize].outer;
        }
        let outer = header;
        if last >= block {
            header = block;
        }
        nodes[block as usize] = Node { previous, header, outer, last, ..Node::default() };
        for succ in succs.into_iter().filter(|&succ| succ > block && succ != NONE) {
            let mut left = header as usize;
            while left != 0 && nodes[left].last < succ {
                (exits[left], left) = (exits[left].min(succ), nodes[left].outer as usize);
            }
        }
        previous = block;
    }
    exits
}

fn find_regions(graph: &[Edges], nodes: &mut [Node], exits: &[u32]) {
    // For each block, the top of the shortest run before it that is entered only there, and the block by which all of
    // the run have been left. And the same for passing the block itself.
    let mut runs = vec![(0, 0); nodes.len()];
    let mut passing = (0, 0);
    for &Edges { block, first_pred, succs, .. } in graph {
        let mut top = nodes[block as usize].previous;
        let (wanted, mut left_by) = (first_pred.min(passing.0), passing.1);
        while top > wanted {
            let (further, its_left_by) = runs[top as usize];
            (top, left_by) = (further, left_by.max(its_left_by));
        }
        runs[block as usize] = (top, left_by);
        let (top, jump, depth) = if block == 0 || left_by > block {
            (block, block, 0)
        } else {
            let (parent, far) = (nodes[top as usize], nodes[nodes[top as usize].jump as usize]);
            let is_even = parent.depth - far.depth == far.depth - nodes[far.jump as usize].depth;
            (top, if is_even { far.jump } else { top }, parent.depth + 1)
        };
        let node = &mut nodes[block as usize];
        (node.top, node.jump, node.depth) = (top, jump, depth);
        let [one, other] = succs.map(|succ| if succ > block { succ } else { NONE });
        passing = match (one.min(other), succs[0]) {
            // A latch leads on only through its header, and so only for values from above the loop.
            (NONE, header) if header != NONE => (nodes[header as usize].previous, exits[header as usize]),
            (next, _) => (block, next),
        };
    }
}
