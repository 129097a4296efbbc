//! Gives tuples and merged groups a home before anything else is assigned.
//!
//! A walk in program order cannot see that a register will be needed by a tuple later. So groups are placed first,
//! widest first, each at the lowest registers that no earlier one needs at the same time ("greedy by size": Pisarchyk
//! and Lee, "Efficient Memory Management for Deep Neural Net Inference"). Assignment fits lone values in between.
//! A group that fits nowhere has no home until assignment finds it one. Each stretch of life costs a logarithm.

use std::cmp::Reverse;
use std::ops::Range;

use wavec_mach::{Bank, Block};

use crate::affinity::{Group, Groups, join_ranges};
use crate::calendar::Calendar;
use crate::gaps::Gaps;
use crate::program::{NONE, Program};
use crate::set::RegSet;

/// Neighbouring columns of a group that are live in the same ticks.
#[derive(Clone, Debug)]
struct Patch {
    ticks: Range<u32>,
    column: u32,
    width: u32,
}

/// A group's stay in registers. It has one, unless it is spilled whole in between.
#[derive(Clone, Debug)]
struct Stay {
    group: u32,
    patches: Range<u32>,
    /// The register of the group's first column. It may lie outside the file, if only some columns matter.
    home: Option<i16>,
}

pub struct Plan {
    /// One more than the highest register promised.
    pub top: u32,
    /// Every stay has a home.
    pub is_complete: bool,
    calendar: Calendar,
    patches: Vec<Patch>,
    stays: Vec<Stay>,
    /// Each group's present stay, or `NONE` if it is not planned.
    current: Vec<u32>,
    /// (tick, stay) wherever a group returns from memory, latest first.
    returns: Vec<(u32, u32)>,
}

/// Where registers are short, lone values that live for so many ticks are planned too.
const LONG_LIFE: u32 = 32;

impl Plan {
    pub fn new(program: &Program, groups: &Groups, gaps: &Gaps, allowed: RegSet, costly: RegSet, tight: bool) -> Plan {
        let mut drafter = Drafter { program, patches: Vec::new(), stays: Vec::new(), returns: Vec::new() };
        let (mut current, mut stretches) = (vec![NONE; groups.groups.len()], Vec::new());
        // Lone pairs are too many to be worth planning while there is room, and scalar registers are seldom short.
        let has_room = !tight && !program.calls && costly.is_empty();
        let lone_width = if program.bank == Bank::Scalar || has_room { 2 } else { 1 };
        for (index, group) in groups.groups.iter().enumerate().filter(|(_, group)| group.size > 0) {
            let has_gaps =
                !gaps.is_empty() && (0..group.span).any(|offset| gaps.of(group.column(offset.into())).next().is_some());
            let is_lone = !group.is_merged() && group.pin.is_none() && group.span <= lone_width;
            if !is_lone || has_gaps || tight && groups.end(group) - group.start > LONG_LIFE {
                let first = drafter.patches.len();
                current[index] = drafter.stays.len() as u32;
                drafter.add_patches(groups, gaps, group, &mut stretches);
                if has_gaps {
                    drafter.add_stays(index as u32, first)
                } else {
                    drafter.add_stay(index as u32, first..drafter.patches.len())
                }
            }
        }
        let Drafter { patches, stays, mut returns, .. } = drafter;
        returns.sort_unstable_by_key(|&entry| Reverse(entry));
        let spans = program.spans.iter().filter(|_| !program.clobbers.is_empty());
        let steps =
            spans.flat_map(|span| span.steps.range().map(|index| (span.tick(index) + 1, &program.steps[index])));
        let clobbers: Vec<_> = steps.filter_map(|(tick, step)| Some((tick, program.clobbered(step)?))).collect();
        let beginnings = patches.iter().map(|patch| patch.ticks.start).chain(clobbers.iter().map(|clobber| clobber.0));
        let mut calendar = Calendar::new(program.ticks, beginnings);
        clobbers.into_iter().for_each(|(tick, regs)| calendar.promise(&(tick..tick + 1), regs));
        let mut plan = Plan { top: 0, is_complete: true, calendar, patches, stays, current, returns };
        plan.find_homes(groups, allowed, costly);
        plan
    }

    fn find_homes(&mut self, groups: &Groups, allowed: RegSet, costly: RegSet) {
        let pin = |this: &Self, stay: usize| {
            let group = this.stays[stay].group as usize;
            groups.groups[group].pin.filter(|_| this.current[group] as usize == stay)
        };
        let key = |stay: usize| {
            let (group, patches) = (&groups.groups[self.stays[stay].group as usize], self.patches(stay));
            // Tuples go in order of time; of lone values, the longest-lived go first.
            let rank = match group.widest {
                1 => !patches.iter().map(|patch| patch.ticks.len() as u32).sum::<u32>(),
                _ => patches.iter().map(|patch| patch.ticks.start).min().unwrap_or(0),
            };
            let class = if pin(self, stay).is_some() { 0 } else { !group.widest };
            (u64::from(class) << 32 | u64::from(rank), stay as u32)
        };
        let mut order: Vec<_> = (0..self.stays.len()).map(key).collect();
        order.sort_unstable();
        for stay in order.into_iter().map(|key| key.1 as usize) {
            let group = &groups.groups[self.stays[stay].group as usize];
            let lowest = |regs: RegSet| self.possible_homes(stay, group, regs).first();
            let cheap = || if costly.is_empty() { None } else { lowest(allowed - costly) };
            let home = pin(self, stay).map(u32::from).or_else(cheap).or_else(|| lowest(allowed));
            self.is_complete &= home.is_some();
            if let Some(home) = home {
                self.promise(stay, home);
                if allowed.contains(home) {
                    self.top = self.top.max(home + u32::from(group.span));
                }
            }
        }
    }

    fn patches(&self, stay: usize) -> &[Patch] {
        &self.patches[self.stays[stay].patches.start as usize..self.stays[stay].patches.end as usize]
    }

    fn possible_homes(&self, stay: usize, group: &Group, allowed: RegSet) -> RegSet {
        let aligned = RegSet::aligned(group.align.into(), group.phase.into());
        self.patches(stay).iter().fold(aligned, |homes, patch| {
            homes & (allowed - self.calendar.busy(&patch.ticks)).runs(patch.width).shifted_down(patch.column)
        })
    }

    fn promise(&mut self, stay: usize, home: u32) {
        let Stay { patches, home: own, .. } = &mut self.stays[stay];
        *own = Some(home as i16);
        for patch in &self.patches[patches.start as usize..patches.end as usize] {
            self.calendar.promise(&patch.ticks, RegSet::window(home + patch.column, patch.width));
        }
    }

    /// Enters the stays that begin by `tick`.
    #[inline]
    pub fn advance(&mut self, tick: u32) {
        while let Some((_, stay)) = self.returns.pop_if(|entry| entry.0 <= tick) {
            self.current[self.stays[stay as usize].group as usize] = stay;
        }
    }

    #[inline]
    pub fn is_planned(&self, group: usize) -> bool {
        self.current[group] != NONE
    }

    #[inline]
    pub fn home(&self, group: usize) -> Option<i16> {
        self.stays.get(self.current[group] as usize)?.home
    }

    /// Changes a planned group's home. Only the first that it gets is promised to it.
    pub fn set_home(&mut self, group: usize, home: i16) {
        let stay = self.current[group] as usize;
        match (self.stays[stay].home, u32::try_from(home)) {
            (None, Ok(home)) => self.promise(stay, home),
            _ => self.stays[stay].home = Some(home),
        }
    }

    /// The registers that planned groups start to need in some ticks.
    #[inline]
    pub fn promised_in(&self, ticks: Range<u32>) -> RegSet {
        self.calendar.beginning_in(&ticks)
    }
}

/// Turns groups into stays.
struct Drafter<'a> {
    program: &'a Program,
    patches: Vec<Patch>,
    stays: Vec<Stay>,
    returns: Vec<(u32, u32)>,
}

impl Drafter<'_> {
    fn add_patches(&mut self, groups: &Groups, gaps: &Gaps, group: &Group, stretches: &mut Vec<Range<u32>>) {
        let mut previous = self.patches.len();
        for column in 0..u32::from(group.span) {
            groups.stretches(self.program, group, column, stretches);
            let first = self.patches.len();
            let mut gaps = gaps.of(group.column(column)).peekable();
            let mut add = |ticks: Range<u32>| {
                self.patches.extend((!ticks.is_empty()).then_some(Patch { ticks, column, width: 1 }))
            };
            for stretch in stretches.iter() {
                let mut from = stretch.start;
                while let Some(gap) = gaps.next_if(|gap| gap.start < stretch.end) {
                    add(std::mem::replace(&mut from, gap.end)..gap.start);
                }
                add(from..stretch.end);
            }
            let (before, own) = self.patches[previous..].split_at_mut(first - previous);
            if before.iter().map(|patch| &patch.ticks).eq(own.iter().map(|patch| &patch.ticks)) {
                before.iter_mut().for_each(|patch| patch.width += 1);
                self.patches.truncate(first);
            } else {
                previous = first;
            }
        }
    }

    fn add_stay(&mut self, group: u32, patches: Range<usize>) {
        self.stays.push(Stay { group, patches: patches.start as u32..patches.end as u32, home: None });
    }

    /// Splits `patches[first..]` into stays: patches that touch, directly or along an edge, belong together.
    fn add_stays(&mut self, group: u32, first: usize) {
        let (spans, patches) = (&self.program.spans, &mut self.patches[first..]);
        patches.sort_unstable_by_key(|patch| patch.ticks.start);
        let mut clusters: Vec<Range<u32>> = patches.iter().map(|patch| patch.ticks.clone()).collect();
        join_ranges(&mut clusters);
        let cluster_at = |tick: u32| clusters.partition_point(|ticks| ticks.end <= tick);
        let mut leaders: Vec<usize> = (0..clusters.len()).collect();
        let leader = |leaders: &[usize], cluster| {
            std::iter::successors(Some(cluster), |&at| Some(leaders[at]).filter(|&next| next != at)).last()
        };
        for (cluster, ticks) in clusters.iter().enumerate() {
            let blocks = spans.partition_point(|span| span.ticks.start < ticks.start)
                ..spans.partition_point(|span| span.ticks.start < ticks.end);
            for pred in blocks.flat_map(|block| self.program.preds(Block(block as u32))) {
                let tick = spans[pred.index()].ticks.end - 1;
                if clusters.get(cluster_at(tick)).is_some_and(|ticks| ticks.start <= tick) {
                    let [one, other] = [cluster, cluster_at(tick)].map(|at| leader(&leaders, at).unwrap_or(at));
                    leaders[one.max(other)] = one.min(other);
                }
            }
        }
        // Leaders come before their followers, so one pass numbers the stays.
        let (mut numbers, mut count) = (Vec::new(), self.stays.len() as u32);
        for (cluster, ticks) in clusters.iter().enumerate() {
            let number = numbers.get(leaders[cluster]).copied().unwrap_or(count);
            count += u32::from(number == count);
            numbers.push(number);
            self.returns.push((ticks.start & !1, number));
        }
        patches.sort_by_key(|patch| numbers[cluster_at(patch.ticks.start)]);
        let same = |a: &Patch, b: &Patch| numbers[cluster_at(a.ticks.start)] == numbers[cluster_at(b.ticks.start)];
        let mut lengths: Vec<usize> = patches.chunk_by(same).map(<[Patch]>::len).collect();
        // A group that is never in registers still has its one stay.
        lengths.resize(lengths.len().max(1), 0);
        lengths.into_iter().fold(first, |start, length| {
            self.add_stay(group, start..start + length);
            start + length
        });
    }
}
