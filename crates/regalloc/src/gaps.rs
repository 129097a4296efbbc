//! Decides what is spilled, before any register is chosen.
//!
//! A *gap* is the time between two accesses of a column. Spilling it frees a register for all that time, and costs a
//! store and a load. Gaps are cut at the borders of the loops that access the column, and the two ends of a loop are one
//! gap, so that each has one frequency. A sweep over the ticks takes, wherever the pressure is too high, the gap with
//! the most time left for its price. That is Belady's rule in straight code; round a loop it reaches a steady state,
//! and it spills what a loop does not use first. Planning then sees only the times at which values are in registers.

use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

use wavec_base::{Loop, Loops};
use wavec_mach::Block;

use crate::affinity::Groups;
use crate::liveness::Buckets;
use crate::program::{Known, NONE, Program, Source, crowded_before};

/// The widest spill instruction, in dwords.
pub const SPILL_WIDTH: u32 = 4;
/// A copy whose result is not read for so many ticks can be made in memory.
const IDLE_COPY: u32 = 48;
/// Shorter gaps are left to assignment, which takes them only if it has to.
const MIN_GAP: u32 = 16;

/// An instruction needs a column in a register.
#[derive(Clone, Copy)]
struct Visit {
    tick: u32,
    cell: u32,
    block: Block,
}

struct Gap {
    column: u32,
    /// The cell that is in the register when it begins, or `NONE` if it begins with a block.
    cell: u32,
    /// The column's place in its chunk of `SPILL_WIDTH`.
    lane: u32,
    from: u32,
    /// Its end, as if its loop were laid out twice.
    horizon: u32,
    frequency: u32,
    /// How many memory accesses it costs, doubled; 0 for a constant.
    accesses: u32,
    /// The same gap in the neighbouring columns is `gaps[chunk]`.
    chunk: Range<u32>,
}

/// The times at which columns are out of their registers.
#[derive(Default)]
pub struct Gaps {
    ranges: Vec<Range<u32>>,
    /// For each column, its `ranges` in order. Empty if nothing is spilled.
    by_column: Buckets,
    /// (tick, cell) of the gaps that begin within a block, in order.
    pub evictions: Vec<(u32, u32)>,
}

impl Gaps {
    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    pub fn of(&self, column: u32) -> impl Iterator<Item = &Range<u32>> {
        let ranges = if self.is_empty() { &[] } else { self.by_column.get(column as usize) };
        ranges.iter().map(|&index| &self.ranges[index as usize])
    }

    pub fn covers(&self, column: u32, tick: u32) -> bool {
        let ranges = self.by_column.get(column as usize);
        let next = ranges.partition_point(|&index| self.ranges[index as usize].end <= tick);
        ranges.get(next).is_some_and(|&index| self.ranges[index as usize].start <= tick)
    }

    /// Brings the pressure down to `limit` wherever gaps can.
    pub fn select(program: &Program, groups: &Groups, loops: &Loops, limit: u32) -> Gaps {
        let (visits, by_column) = find_visits(program, groups);
        let mut finder = Finder {
            program,
            crowded_before: crowded_before(&program.excess(limit)),
            loops,
            loop_ticks: loops.iter().map(|of| program.loop_ticks(loops, of)).collect(),
            gaps: Vec::new(),
            pieces: Vec::new(),
            stretches: Vec::new(),
            heads: Vec::new(),
        };
        let mut changes = vec![0i32; program.ticks as usize + 1];
        for group in groups.groups.iter().filter(|group| group.size > 0) {
            for offset in 0..u32::from(group.span) {
                groups.stretches(program, group, offset, &mut finder.stretches);
                for ticks in &finder.stretches {
                    changes[ticks.start as usize] += 1;
                    changes[ticks.end as usize] -= 1;
                }
                let column = group.column(offset);
                let visits = by_column.get(column as usize).iter().map(|&index| visits[index as usize]);
                finder.add_column(column, offset % SPILL_WIDTH, visits);
            }
        }
        let Finder { mut gaps, mut pieces, .. } = finder;
        let chunks = form_chunks(&mut gaps);
        pieces.sort_unstable_by_key(|piece| piece.0.start);
        let taken = sweep(&gaps, &chunks, &pieces, changes, limit as i32);

        pieces.retain(|piece| taken[piece.1 as usize]);
        let columns: Vec<_> =
            pieces.iter().zip(0..).map(|(piece, index)| (gaps[piece.1 as usize].column, index)).collect();
        let begun = gaps.iter().zip(taken).filter(|(gap, taken)| *taken && gap.cell != NONE);
        let mut evictions: Vec<_> = begun.map(|(gap, _)| (gap.from, gap.cell)).collect();
        evictions.sort_unstable();
        let ranges = pieces.into_iter().map(|piece| piece.0).collect();
        Gaps { ranges, by_column: Buckets::new(groups.column_count(), &columns), evictions }
    }
}

/// Phis are no visits, since edges can load and store.
fn find_visits(program: &Program, groups: &Groups) -> (Vec<Visit>, Buckets) {
    let mut visits = Vec::with_capacity(program.accesses.len() * 2);
    let mut next_read = vec![NONE; program.cells.len()];
    for (block, span) in program.spans.iter().enumerate().rev() {
        for index in span.steps.clone().rev() {
            let (step, tick) = (&program.steps[index], span.tick(index));
            let mut visit = |cell: u32, tick: u32| visits.push(Visit { tick, cell, block: Block(block as u32) });
            if step.copied == NONE {
                program.defs(step).iter().flat_map(|def| def.cells()).for_each(|cell| visit(cell, tick + 1));
            }
            let copied = program.defs(step).iter().flat_map(|def| def.cells()).zip(program.copied(step));
            for (cell, &source) in copied {
                let idle = next_read[cell as usize] >= span.ticks.end.min(tick + IDLE_COPY);
                match source {
                    Source::Const(_) | Source::Undef if idle => {}
                    Source::Cell { cell: source, .. } if idle && groups.column(source) == groups.column(cell) => {}
                    Source::Cell { cell: source, .. } => {
                        visit(cell, tick + 1);
                        visit(source, tick);
                        next_read[source as usize] = tick;
                    }
                    _ => visit(cell, tick + 1),
                }
            }
            for cell in program.uses(step).iter().flat_map(|access| access.cells()) {
                visit(cell, tick);
                next_read[cell as usize] = tick;
            }
        }
    }
    visits.reverse();
    let columns: Vec<_> = visits.iter().zip(0..).map(|(visit, index)| (groups.column(visit.cell), index)).collect();
    let by_column = Buckets::new(groups.column_count(), &columns);
    (visits, by_column)
}

struct Finder<'a> {
    program: &'a Program,
    crowded_before: Vec<i32>,
    loops: &'a Loops,
    loop_ticks: Vec<Range<u32>>,
    gaps: Vec<Gap>,
    /// The ticks of each gap in which its column is live.
    pieces: Vec<(Range<u32>, u32)>,
    /// The current column's lifetime, and for each loop that it has entered, the gap at the loop's start.
    stretches: Vec<Range<u32>>,
    heads: Vec<(Loop, Option<u32>, u32)>,
}

impl Finder<'_> {
    fn add_column(&mut self, column: u32, lane: u32, visits: impl Iterator<Item = Visit>) {
        let mut previous: Option<Visit> = None;
        for visit in visits.map(Some).chain([None]) {
            let (mut from, mut cell) = previous.map_or((0, NONE), |last| ((last.tick | 1) + 1, last.cell));
            let to = visit.map_or(self.program.ticks, |visit| visit.tick);
            let is_useless =
                to < from + MIN_GAP || self.crowded_before[to as usize] == self.crowded_before[from as usize];
            if is_useless && previous.zip(visit).is_some_and(|(last, next)| last.block == next.block) {
                previous = visit;
                continue;
            }
            let value = previous.or(visit);
            let add = |this: &mut Self, ticks: Range<u32>, cell: u32, head: Option<u32>| {
                let frequency = 1 << (3 * this.heads.len().min(6));
                let accesses = value.map_or(4, |value| this.accesses(value, previous.is_some()));
                let gap =
                    Gap { column, cell, lane, from: ticks.start, horizon: ticks.end, frequency, accesses, chunk: 0..0 };
                this.add_gap(gap, ticks, head)
            };
            while let Some(&(of, head, lead)) =
                self.heads.last().filter(|head| to >= self.loop_ticks[head.0.index()].end)
            {
                let end = self.loop_ticks[of.index()].end;
                if let Some(gap) = add(self, from..end, cell, head) {
                    self.gaps[gap as usize].horizon = end + lead;
                }
                self.heads.pop();
                (from, cell) = (end, NONE);
            }
            let around = std::iter::successors(visit.and_then(|visit| self.loops.innermost(visit.block)), |&of| {
                self.loops.parent(of)
            });
            let entered: Vec<Loop> =
                around.take_while(|&of| self.heads.last().is_none_or(|head| head.0 != of)).collect();
            let mut opened = false;
            for of in entered.into_iter().rev().map(Some).chain([None]) {
                let end = of.map_or(to, |of| self.loop_ticks[of.index()].start);
                let gap = add(self, from..end, cell, None);
                if let Some(head) = self.heads.last_mut().filter(|_| opened) {
                    (head.1, head.2) = (gap, end - from);
                }
                self.heads.extend(of.map(|of| (of, None, 0)));
                (from, cell, opened) = (end, NONE, true);
            }
            previous = visit;
        }
    }

    /// A value that was read before may have been stored already, and one from outside a loop is stored there.
    fn accesses(&self, value: Visit, is_before: bool) -> u32 {
        let cell = &self.program.cells[self.program.cells[value.cell as usize].root as usize];
        match self.heads.last() {
            _ if cell.known != Known::No => 0,
            Some(head) if !self.loops.contains(head.0, cell.def_block) => 2,
            _ if is_before && value.tick.is_multiple_of(2) => 3,
            _ => 4,
        }
    }

    /// Adds the live parts of `ticks` as a new gap, or to the one at the other end of the loop.
    fn add_gap(&mut self, gap: Gap, ticks: Range<u32>, head: Option<u32>) -> Option<u32> {
        let (index, count) = (head.unwrap_or(self.gaps.len() as u32), self.pieces.len());
        let live = &self.stretches[self.stretches.partition_point(|live| live.end <= ticks.start)..];
        let live = live.iter().take_while(|live| live.start < ticks.end);
        let pieces = live.map(|live| live.start.max(ticks.start)..live.end.min(ticks.end));
        self.pieces.extend(pieces.filter(|piece| piece.len() >= 2).map(|piece| (piece, index)));
        let first = self.pieces.get(count)?;
        let gap = Gap { cell: if first.0.start == ticks.start { gap.cell } else { NONE }, ..gap };
        match head {
            Some(head) => self.gaps[head as usize] = gap,
            None => self.gaps.push(gap),
        }
        Some(index)
    }
}

/// Joins the gaps of neighbouring columns that one instruction could reload. Returns the lists that `chunk` refers to.
fn form_chunks(gaps: &mut [Gap]) -> Vec<u32> {
    let key = |gap: &Gap| (gap.column - gap.lane, gap.horizon, gap.from, gap.frequency);
    let mut order: Vec<u32> = (0..gaps.len() as u32).collect();
    order.sort_by_key(|&index| key(&gaps[index as usize]));
    let mut start = 0;
    while start < order.len() {
        let first = key(&gaps[order[start] as usize]);
        let end = start + order[start..].iter().take_while(|&&index| key(&gaps[index as usize]) == first).count();
        order[start..end].iter().for_each(|&index| gaps[index as usize].chunk = start as u32..end as u32);
        start = end;
    }
    order
}

impl Gap {
    /// For each dword: its share of the instructions, in quarters, and a little for the memory traffic.
    fn price(&self) -> u32 {
        let each = if self.accesses == 0 { 6 } else { self.accesses * (4 / self.chunk.len().min(4) as u32 + 2) };
        each * self.frequency
    }
}

fn sweep(gaps: &[Gap], chunks: &[u32], pieces: &[(Range<u32>, u32)], mut changes: Vec<i32>, limit: i32) -> Vec<bool> {
    let pairs: Vec<_> = pieces.iter().zip(0..).map(|(piece, index)| (piece.1, index)).collect();
    let by_gap = Buckets::new(gaps.len(), &pairs);
    let mut taken = vec![false; gaps.len()];
    // For each price, the pieces that have begun, as (horizon, end, gap).
    let mut open: BTreeMap<u32, BinaryHeap<(u32, u32, u32)>> = BTreeMap::new();
    let (mut upcoming, mut pressure) = (pieces.iter().peekable(), 0);
    for tick in 0..changes.len() as u32 {
        pressure += changes[tick as usize];
        while pressure > limit {
            while let Some((ticks, index)) = upcoming.next_if(|piece| piece.0.start <= tick) {
                let gap = &gaps[*index as usize];
                // The start of a loop is worth its own length and that of the end.
                let horizon = if ticks.start < gap.from { ticks.start + (gap.horizon - gap.from) } else { gap.horizon };
                if ticks.end > tick {
                    open.entry(gap.price()).or_default().push((horizon, ticks.end, *index));
                }
            }
            let tops = open.iter_mut().filter_map(|(&price, heap)| {
                while heap.peek().is_some_and(|&(_, end, gap)| end <= tick || taken[gap as usize]) {
                    heap.pop();
                }
                heap.peek()
                    .map(|&(horizon, _, gap)| ((u64::from(horizon.saturating_sub(tick)) << 24) / u64::from(price), gap))
            });
            let Some((_, best)) = tops.max() else { break };
            let chunk = &gaps[best as usize].chunk;
            for &gap in &chunks[chunk.start as usize..chunk.end as usize] {
                taken[gap as usize] = true;
                let ranges = by_gap.get(gap as usize).iter().map(|&piece| &pieces[piece as usize].0);
                for ticks in ranges.filter(|ticks| ticks.end > tick) {
                    if ticks.start <= tick {
                        pressure -= 1
                    } else {
                        changes[ticks.start as usize] -= 1
                    }
                    changes[ticks.end as usize] += 1;
                }
            }
        }
    }
    taken
}
