//! Gives tuples and merged groups a home before anything else is assigned.
//!
//! A walk in program order cannot see that a register will be needed by a tuple later. So groups are placed first,
//! widest first, each at the lowest registers that no earlier one needs at the same time ("greedy by size": Pisarchyk
//! and Lee, "Efficient Memory Management for Deep Neural Net Inference"). Assignment fills the gaps with lone values.
//! A group that fits nowhere has no home until assignment finds it one. Each stretch of life costs a logarithm.

use std::cmp::Reverse;
use std::ops::Range;

use wavec_mach::Bank;

use crate::affinity::{Group, Groups};
use crate::program::Program;
use crate::set::RegSet;

/// Which registers are promised when: two segment trees over the ticks at which promises begin.
struct Calendar {
    /// For each tick, how many beginnings lie before it.
    ranks: Vec<u32>,
    leaves: usize,
    /// Promises that begin within a node's ticks.
    beginning: Vec<RegSet>,
    /// Promises that cover all of a node's ticks.
    covering: Vec<RegSet>,
}

impl Calendar {
    fn new(ticks: u32, beginnings: impl Iterator<Item = u32>) -> Calendar {
        let mut ranks = vec![0; ticks as usize + 1];
        beginnings.for_each(|tick| ranks[tick as usize] = 1);
        let mut leaves = 0;
        for rank in &mut ranks {
            leaves += std::mem::replace(rank, leaves);
        }
        let nodes = vec![RegSet::EMPTY; 2 * leaves as usize];
        Calendar { ranks, leaves: leaves as usize, beginning: nodes.clone(), covering: nodes }
    }

    #[inline]
    fn leaves(&self, ticks: &Range<u32>) -> Range<usize> {
        self.ranks[ticks.start as usize] as usize + self.leaves..self.ranks[ticks.end as usize] as usize + self.leaves
    }

    #[inline]
    fn for_each_node(leaves: Range<usize>, mut visit: impl FnMut(usize)) {
        let (mut low, mut high) = (leaves.start, leaves.end);
        while low < high {
            if low % 2 == 1 {
                visit(low);
            }
            if high % 2 == 1 {
                visit(high - 1);
            }
            (low, high) = (low.div_ceil(2), high / 2);
        }
    }

    fn ancestors(leaf: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(leaf), |&node| (node > 1).then_some(node / 2))
    }

    #[inline]
    fn beginning_in(&self, ticks: &Range<u32>) -> RegSet {
        let mut regs = RegSet::EMPTY;
        Self::for_each_node(self.leaves(ticks), |node| regs |= self.beginning[node]);
        regs
    }

    /// `ticks` starts at one of the beginnings.
    fn busy(&self, ticks: &Range<u32>) -> RegSet {
        Self::ancestors(self.leaves(ticks).start)
            .fold(self.beginning_in(ticks), |regs, node| regs | self.covering[node])
    }

    fn promise(&mut self, ticks: &Range<u32>, regs: RegSet) {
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

/// Neighbouring columns of a group that are live in the same ticks.
#[derive(Clone, Debug)]
struct Patch {
    ticks: Range<u32>,
    column: u32,
    width: u32,
}

pub struct Plan {
    /// The register of each group's first column. It may lie outside the file, if only some columns matter any more.
    pub homes: Vec<Option<i16>>,
    /// One more than the highest register promised.
    pub top: u32,
    /// Every group that needs a home has one.
    pub is_complete: bool,
    calendar: Calendar,
    patches: Vec<Patch>,
    patch_ranges: Vec<Range<u32>>,
}

/// Lone lane masks and pointers are too many to be worth planning, and scalar registers are seldom short.
pub fn needs_home(bank: Bank, group: &Group) -> bool {
    group.is_merged() || group.pin.is_some() || group.span > if bank == Bank::Scalar { 2 } else { 1 }
}

impl Plan {
    pub fn new(program: &Program, groups: &Groups, allowed: RegSet) -> Plan {
        let mut order = Vec::new();
        let (mut patches, mut patch_ranges) = (Vec::new(), vec![0..0; groups.groups.len()]);
        let mut stretches = Vec::new();
        for (index, group) in groups.groups.iter().enumerate() {
            if group.size > 0 && needs_home(program.bank, group) {
                let first = patches.len() as u32;
                add_patches(program, groups, group, &mut patches, &mut stretches);
                patch_ranges[index] = first..patches.len() as u32;
                order.push((group.pin.is_none(), Reverse(group.widest), group.start, index as u32));
            }
        }
        order.sort_unstable();
        let calendar = Calendar::new(program.ticks, patches.iter().map(|patch| patch.ticks.start));
        let mut plan =
            Plan { homes: vec![None; groups.groups.len()], top: 0, is_complete: true, calendar, patches, patch_ranges };
        for (.., index) in order {
            let group = &groups.groups[index as usize];
            let home = group.pin.map(u32::from).or_else(|| plan.possible_homes(index as usize, group, allowed).first());
            plan.is_complete &= home.is_some();
            if let Some(home) = home {
                plan.settle(index as usize, home);
                if allowed.contains(home) {
                    plan.top = plan.top.max(home + u32::from(group.span));
                }
            }
        }
        plan
    }

    fn patch_range(&self, group: usize) -> Range<usize> {
        self.patch_ranges[group].start as usize..self.patch_ranges[group].end as usize
    }

    fn possible_homes(&self, index: usize, group: &Group, allowed: RegSet) -> RegSet {
        let aligned = RegSet::aligned(group.align.into(), group.phase.into());
        self.patches[self.patch_range(index)].iter().fold(aligned, |homes, patch| {
            homes & (allowed - self.calendar.busy(&patch.ticks)).runs(patch.width).shifted_down(patch.column)
        })
    }

    /// Makes `home` a group's home, and promises it the registers.
    pub fn settle(&mut self, group: usize, home: u32) {
        self.homes[group] = Some(home as i16);
        for patch in &self.patches[self.patch_range(group)] {
            self.calendar.promise(&patch.ticks, RegSet::window(home + patch.column, patch.width));
        }
    }

    /// The registers that planned groups start to need while a cell lives, from `tick` on.
    #[inline]
    pub fn promised(&self, program: &Program, cell: u32, tick: u32) -> RegSet {
        let mut regs = RegSet::EMPTY;
        for ticks in program.lifetime(cell).filter(|ticks| ticks.end > tick) {
            regs |= self.calendar.beginning_in(&(ticks.start.max(tick)..ticks.end));
        }
        regs
    }
}

fn add_patches(
    program: &Program,
    groups: &Groups,
    group: &Group,
    patches: &mut Vec<Patch>,
    stretches: &mut Vec<Range<u32>>,
) {
    let mut previous = patches.len();
    for column in 0..u32::from(group.span) {
        stretches.clear();
        stretches.extend(groups.column_cells(group, column).flat_map(|cell| program.lifetime(cell)));
        stretches.sort_unstable_by_key(|ticks| ticks.start);
        stretches.dedup_by(|later, earlier| {
            let joins = later.start <= earlier.end;
            if joins {
                earlier.end = earlier.end.max(later.end);
            }
            joins
        });
        if patches[previous..].iter().map(|patch| &patch.ticks).eq(stretches.iter()) {
            patches[previous..].iter_mut().for_each(|patch| patch.width += 1);
        } else {
            previous = patches.len();
            patches.extend(stretches.iter().map(|ticks| Patch { ticks: ticks.clone(), column, width: 1 }));
        }
    }
}
