//! The forest of natural loops. A cycle with several entries is not a loop; `is_reducible` tells of those.

use crate::{Block, Cfg, Dominators};

crate::id!(
    /// A natural loop. Inner loops have lower numbers than the loops around them.
    Loop,
    "loop"
);

#[derive(Clone, Debug)]
struct Node {
    header: Block,
    parent: Option<Loop>,
    depth: u32,
    /// The loop's blocks are `order[first..first + size]`.
    first: u32,
    size: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Loops {
    nodes: Vec<Node>,
    innermost: Vec<Option<Loop>>,
    order: Vec<Block>,
    positions: Vec<u32>,
    reducible: bool,
}

impl Loops {
    pub fn new(cfg: &Cfg, dominators: &Dominators) -> Loops {
        let mut loops = Loops { innermost: vec![None; cfg.block_count()], reducible: true, ..Loops::default() };
        let mut outermost: Vec<Loop> = Vec::new();
        let mut work = Vec::new();
        for &header in cfg.order().iter().rev() {
            for &pred in cfg.preds(header).iter().filter(|&&pred| cfg.position(pred) >= cfg.position(header)) {
                if dominators.dominates(header, pred) { work.push(pred) } else { loops.reducible = false }
            }
            if !work.is_empty() {
                loops.collect(cfg, header, &mut work, &mut outermost);
            }
        }
        loops.lay_out(dominators);
        loops
    }

    /// Walks back from the latches in `work`, stepping over the inner loops, which are already known.
    fn collect(&mut self, cfg: &Cfg, header: Block, work: &mut Vec<Block>, outermost: &mut Vec<Loop>) {
        let new = Loop(self.nodes.len() as u32);
        self.nodes.push(Node { header, parent: None, depth: 0, first: 0, size: 1 });
        outermost.push(new);
        self.innermost[header.index()] = Some(new);
        while let Some(block) = work.pop() {
            let Some(mut inner) = self.innermost[block.index()] else {
                self.innermost[block.index()] = Some(new);
                self.nodes[new.index()].size += 1;
                work.extend(cfg.preds(block));
                continue;
            };
            while outermost[inner.index()] != inner {
                inner = std::mem::replace(&mut outermost[inner.index()], new);
            }
            if inner != new {
                outermost[inner.index()] = new;
                self.nodes[inner.index()].parent = Some(new);
                self.nodes[new.index()].size += self.nodes[inner.index()].size;
                work.extend(cfg.preds(self.nodes[inner.index()].header));
            }
        }
    }

    fn lay_out(&mut self, dominators: &Dominators) {
        self.order = dominators.preorder().to_vec();
        self.positions = vec![u32::MAX; self.innermost.len()];
        // The next free position of each loop, and last of the function.
        let mut next = vec![0; self.nodes.len() + 1];
        let top = self.nodes.len();
        for &block in dominators.preorder() {
            let within = self.innermost(block);
            if let Some(within) = within.filter(|&within| self.header(within) == block) {
                let parent = self.parent(within);
                let depth = parent.map_or(0, |parent| self.nodes[parent.index()].depth) + 1;
                let slot = parent.map_or(top, Loop::index);
                let node = &mut self.nodes[within.index()];
                (node.first, node.depth) = (next[slot], depth);
                next[slot] += node.size;
                next[within.index()] = node.first;
            }
            let position = &mut next[within.map_or(top, Loop::index)];
            self.order[*position as usize] = block;
            self.positions[block.index()] = *position;
            *position += 1;
        }
    }

    pub fn is_reducible(&self) -> bool {
        self.reducible
    }

    /// Inner loops first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Loop> + ExactSizeIterator + use<> {
        (0..self.nodes.len() as u32).map(Loop)
    }

    #[inline]
    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block.index()]
    }

    #[inline]
    pub fn header(&self, of: Loop) -> Block {
        self.nodes[of.index()].header
    }

    #[inline]
    pub fn is_header(&self, block: Block) -> bool {
        self.innermost(block).is_some_and(|within| self.header(within) == block)
    }

    #[inline]
    pub fn parent(&self, of: Loop) -> Option<Loop> {
        self.nodes[of.index()].parent
    }

    /// The number of loops around a block.
    #[inline]
    pub fn depth(&self, block: Block) -> u32 {
        self.innermost(block).map_or(0, |within| self.nodes[within.index()].depth)
    }

    #[inline]
    pub fn contains(&self, outer: Loop, block: Block) -> bool {
        let node = &self.nodes[outer.index()];
        self.position(block).wrapping_sub(node.first) < node.size
    }

    /// A loop's blocks, those of inner loops included, as a range of [`Loops::order`]: the header comes first.
    pub fn blocks(&self, of: Loop) -> &[Block] {
        let node = &self.nodes[of.index()];
        &self.order[node.first as usize..(node.first + node.size) as usize]
    }

    /// The reachable blocks in dominator preorder, except that each loop is contiguous.
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// The index of a block in [`Loops::order`].
    #[inline]
    pub fn position(&self, block: Block) -> u32 {
        self.positions[block.index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn loops_of(edges: &[&[u32]]) -> Loops {
        let cfg = Cfg::new(edges.len(), |block| edges[block.index()].iter().map(|&succ| Block(succ)));
        Loops::new(&cfg, &Dominators::new(&cfg))
    }

    #[test]
    fn nested_loops_are_contiguous_and_exits_follow() {
        let loops = loops_of(&[&[1], &[2, 3], &[], &[4], &[5, 3], &[1]]);
        assert!(loops.is_reducible());
        assert_eq!(loops.order(), [0, 1, 3, 4, 5, 2].map(Block));
        assert_eq!([0, 1, 2, 3, 4, 5].map(|block| loops.depth(Block(block))), [0, 1, 0, 2, 2, 1]);
        let inner = loops.innermost(Block(4)).unwrap();
        assert_eq!(loops.blocks(inner), [Block(3), Block(4)]);
        assert!(loops.contains(loops.parent(inner).unwrap(), Block(4)) && !loops.contains(inner, Block(5)));
    }

    #[test]
    fn a_cycle_with_two_entries_is_irreducible() {
        assert!(!loops_of(&[&[1, 2], &[2], &[1]]).is_reducible());
    }
}
