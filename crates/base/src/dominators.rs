//! The dominator tree, by Cooper, Harvey and Kennedy's "A Simple, Fast Dominance Algorithm".

use crate::{Block, Cfg};

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    parent: Option<Block>,
    /// The block's subtree is `preorder[first..first + size]`.
    first: u32,
    size: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Dominators {
    nodes: Vec<Node>,
    preorder: Vec<Block>,
}

impl Dominators {
    pub fn new(cfg: &Cfg) -> Dominators {
        let order = cfg.order();
        let parents = parent_positions(cfg);
        let mut nodes = vec![Node::default(); cfg.block_count()];
        for (position, block) in order.iter().enumerate().rev() {
            nodes[block.index()].size += 1;
            if position > 0 {
                let parent = order[parents[position] as usize];
                nodes[block.index()].parent = Some(parent);
                nodes[parent.index()].size += nodes[block.index()].size;
            }
        }
        let mut preorder = order.to_vec();
        let mut next_child = vec![1; order.len()];
        for (position, &block) in order.iter().enumerate().skip(1) {
            let node = &mut nodes[block.index()];
            node.first = next_child[parents[position] as usize];
            next_child[parents[position] as usize] += node.size;
            next_child[position] = node.first + 1;
            preorder[node.first as usize] = block;
        }
        Dominators { nodes, preorder }
    }

    /// The immediate dominator; `None` for the entry and for unreachable blocks.
    #[inline]
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block.index()].parent
    }

    /// Whether every path to the reachable block `b` passes `a`. A block dominates itself.
    #[inline]
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        let a = self.nodes[a.index()];
        self.nodes[b.index()].first.wrapping_sub(a.first) < a.size
    }

    /// The nearest block that dominates both.
    pub fn common(&self, mut a: Block, b: Block) -> Block {
        while !self.dominates(a, b) {
            a = self.parent(a).expect("the entry dominates every reachable block");
        }
        a
    }

    /// The reachable blocks with each subtree contiguous and siblings in reverse postorder. In a reducible graph every
    /// edge but the back edges points forward in it.
    pub fn preorder(&self) -> &[Block] {
        &self.preorder
    }
}

/// For each position in the reverse postorder, the position of the immediate dominator.
fn parent_positions(cfg: &Cfg) -> Vec<u32> {
    const UNSET: u32 = u32::MAX;
    let mut parents = vec![UNSET; cfg.order().len()];
    if let Some(entry) = parents.first_mut() {
        *entry = 0;
    }
    let mut changed = true;
    while changed {
        changed = false;
        for (position, &block) in cfg.order().iter().enumerate().skip(1) {
            let mut common = UNSET;
            // Latest first: a ladder of early exits is then climbed once, not once per rung.
            for &pred in cfg.preds(block).iter().rev() {
                let mut other = cfg.position(pred);
                if parents[other as usize] == UNSET {
                    continue;
                }
                while common != UNSET && common != other {
                    if common > other {
                        common = parents[common as usize];
                    } else {
                        other = parents[other as usize];
                    }
                }
                common = other;
            }
            changed |= std::mem::replace(&mut parents[position], common) != common;
        }
    }
    parents
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn agrees_with_reachability_on_random_graphs() {
        let mut random = Random::new(1);
        for _ in 0..200 {
            let count = 2 + random.below(10);
            let edges: Vec<[Block; 2]> =
                (0..count).map(|_| [0; 2].map(|_| Block(1 + random.below(count - 1) as u32))).collect();
            let cfg = Cfg::new(count, |block| edges[block.index()]);
            let tree = Dominators::new(&cfg);
            for &cut in cfg.order() {
                let without = Cfg::new(count, |block| edges[block.index()].into_iter().filter(move |_| block != cut));
                for &block in cfg.order() {
                    assert_eq!(tree.dominates(cut, block), block == cut || !without.is_reachable(block));
                }
                let is_above = |&block: &Block| block != cut && tree.dominates(block, cut);
                assert_eq!(tree.parent(cut), tree.preorder().iter().copied().rfind(is_above));
            }
        }
    }
}
