//! Which registers are promised when: two segment trees over the ticks at which promises may begin.
//!
//! Two ranges overlap if one covers the other's beginning, so a query and a promise each cost a logarithm.

use std::ops::Range;

use crate::set::RegSet;

/// Visiting a node that is in no tree costs less than a mispredicted branch. Its `beginning` stays empty.
const NO_NODE: usize = 0;

pub struct Calendar {
    /// For each tick, how many beginnings lie before it.
    ranks: Vec<u32>,
    leaves: usize,
    /// Promises that begin within a node's ticks.
    beginning: Vec<RegSet>,
    /// Promises that cover all of a node's ticks.
    covering: Vec<RegSet>,
}

impl Calendar {
    pub fn new(ticks: u32, beginnings: impl Iterator<Item = u32>) -> Calendar {
        let mut ranks = vec![0; ticks as usize + 1];
        beginnings.for_each(|tick| ranks[tick as usize] = 1);
        let mut leaves = 0;
        for rank in &mut ranks {
            leaves += std::mem::replace(rank, leaves);
        }
        let nodes = || vec![RegSet::EMPTY; 2 * leaves as usize];
        Calendar { ranks, leaves: leaves as usize, beginning: nodes(), covering: nodes() }
    }

    #[inline]
    fn leaves(&self, ticks: &Range<u32>) -> Range<usize> {
        self.ranks[ticks.start as usize] as usize + self.leaves..self.ranks[ticks.end as usize] as usize + self.leaves
    }

    #[inline]
    fn for_each_node(leaves: Range<usize>, mut visit: impl FnMut(usize)) {
        let (mut low, mut high) = (leaves.start, leaves.end);
        while low < high {
            visit(if low % 2 == 1 { low } else { NO_NODE });
            visit(if high % 2 == 1 { high - 1 } else { NO_NODE });
            (low, high) = (low.div_ceil(2), high / 2);
        }
    }

    fn ancestors(leaf: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(leaf), |&node| (node > 1).then_some(node / 2))
    }

    #[inline]
    pub fn beginning_in(&self, ticks: &Range<u32>) -> RegSet {
        let mut regs = RegSet::EMPTY;
        Self::for_each_node(self.leaves(ticks), |node| regs |= self.beginning[node]);
        regs
    }

    /// `ticks` starts at one of the beginnings.
    pub fn busy(&self, ticks: &Range<u32>) -> RegSet {
        Self::ancestors(self.leaves(ticks).start)
            .fold(self.beginning_in(ticks), |regs, node| regs | self.covering[node])
    }

    pub fn promise(&mut self, ticks: &Range<u32>, regs: RegSet) {
        let leaves = self.leaves(ticks);
        for node in Self::ancestors(leaves.start) {
            if (regs - self.beginning[node]).is_empty() {
                break;
            }
            self.beginning[node] |= regs;
        }
        Self::for_each_node(leaves, |node| self.covering[node] |= regs);
    }
}
