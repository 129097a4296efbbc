//! Lists the gaps between each column's accesses.

use std::ops::Range;

use smallvec::SmallVec;
use wavec_base::{Loop, Loops};
use wavec_mach::Block;

use super::{Gap, Piece, SPILL_WIDTH, Visit};
use crate::affinity::{Group, Groups};
use crate::buckets::Buckets;
use crate::program::{Known, NONE, Program, Source, crowded_before, sums};

/// A copy whose result is not read for so many ticks can be made in memory.
const IDLE_COPY: u32 = 48;
/// Shorter gaps are left to assignment, which takes them only if it has to.
const MIN_GAP: u32 = 16;

pub(super) struct Found {
    pub gaps: Vec<Gap>,
    pub pieces: Vec<Piece>,
    /// The live columns at each tick.
    pub pressure: Vec<i32>,
}

/// Gaps during which the pressure stays within `limit` may be left out.
pub(super) fn find_gaps(program: &Program, groups: &Groups, loops: &Loops, limit: u32) -> Found {
    let crowded_before = crowded_before(&program.excess(limit));
    let matters = |group: &Group| {
        let (start, end) = (group.start, groups.end(group));
        group.size > 0 && end >= start + MIN_GAP && crowded_before[end as usize] > crowded_before[start as usize]
    };
    let matters: Vec<bool> = groups.groups.iter().map(matters).collect();
    let (visits, by_column) = find_visits(program, groups, &matters);
    let mut finder = Finder {
        program,
        crowded_before,
        loops,
        loop_ticks: loops.iter().map(|of| program.loop_ticks(loops, of)).collect(),
        gaps: Vec::new(),
        pieces: Vec::new(),
        stretches: Vec::new(),
        heads: Vec::new(),
    };
    let mut changes = vec![0; program.ticks as usize + 1];
    for (group, matters) in groups.groups.iter().zip(matters).filter(|(group, _)| group.size > 0) {
        for offset in 0..u32::from(group.span) {
            groups.stretches(program, group, offset, &mut finder.stretches);
            for ticks in &finder.stretches {
                changes[ticks.start as usize] += 1;
                changes[ticks.end as usize] -= 1;
            }
            if matters {
                let column = group.column(offset);
                let visits = by_column.get(column as usize).iter().map(|&index| visits[index as usize]);
                finder.add_column(column, offset % SPILL_WIDTH, visits);
            }
        }
    }
    Found { gaps: finder.gaps, pieces: finder.pieces, pressure: sums(0, changes.into_iter()) }
}

/// Only of the groups that matter. Phis are no visits, since edges can load and store.
fn find_visits(program: &Program, groups: &Groups, matters: &[bool]) -> (Vec<Visit>, Buckets) {
    let mut visits = Vec::with_capacity(program.accesses.len());
    let mut next_read = vec![NONE; program.cells.len()];
    for (block, span) in program.spans.iter().enumerate().rev() {
        for index in span.steps.range().rev() {
            let (step, tick) = (&program.steps[index], span.tick(index));
            let mut visit = |cell: u32, tick: u32| {
                if matters[groups.locate(cell).0] {
                    visits.push(Visit { tick, cell, block: Block(block as u32) });
                }
            };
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
    pieces: Vec<Piece>,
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
            let (value, known) = (previous.or(visit), self.pieces.len());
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
            let entered: SmallVec<[Loop; 4]> =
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
            if let Some(piece) =
                self.pieces[known..].last_mut().filter(|piece| piece.ticks.end == to && to.is_multiple_of(2))
            {
                piece.reader = visit;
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
        self.pieces.extend(pieces.filter(|piece| piece.len() >= 2).map(|ticks| Piece {
            ticks,
            gap: index,
            reader: None,
        }));
        let first = self.pieces.get(count)?;
        let gap = Gap { cell: if first.ticks.start == ticks.start { gap.cell } else { NONE }, ..gap };
        match head {
            Some(head) => self.gaps[head as usize] = gap,
            None => self.gaps.push(gap),
        }
        Some(index)
    }
}
