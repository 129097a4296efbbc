//! Decides what is spilled, before any register is chosen.
//!
//! A *gap* is the time between two accesses of a column. Spilling it frees a register for all that time, and costs a
//! store and a load. Gaps are cut at the borders of the loops that access the column, and the two ends of a loop are
//! one gap, so that each has one frequency. A sweep over the ticks takes, wherever the pressure is too high, the gap
//! with the most time left for its price. That is Belady's rule in straight code; round a loop it reaches a steady
//! state, and it spills what a loop does not use first. Reloads then move up into whatever room is left. Planning sees
//! only the times at which values are in registers.

mod find;

use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

use wavec_base::Loops;
use wavec_mach::{Bank, Block};

use crate::affinity::Groups;
use crate::buckets::Buckets;
use crate::program::{NONE, Program, sums};
use find::{Found, find_gaps};

/// The widest spill instruction, in dwords.
pub const SPILL_WIDTH: u32 = 4;
/// How many ticks before its use a reload may be made.
const MAX_LEAD: u32 = 512;
/// Early reloads leave one register in so many free. Filling those too adds 1.3% to the instructions of gfx11's
/// attention and matrix kernels, as moves, and saves few cycles.
const HOIST_SLACK_SHARE: u32 = 24;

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

/// Ticks of a gap in which its column is live.
struct Piece {
    ticks: Range<u32>,
    gap: u32,
    /// The use that ends it.
    reader: Option<Visit>,
}

/// The times at which columns are out of their registers.
#[derive(Default)]
pub struct Gaps {
    ranges: Vec<Range<u32>>,
    /// For each column, its `ranges` in order. Empty if nothing is spilled.
    by_column: Buckets,
    /// (tick, cell) of the gaps that begin within a block, in order.
    pub evictions: Vec<(u32, u32)>,
    /// The same of those that end before their use.
    pub reloads: Vec<(u32, u32)>,
}

impl Gaps {
    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    pub fn of(&self, column: u32) -> impl Iterator<Item = &Range<u32>> {
        let ranges = if self.is_empty() { &[] } else { self.by_column.get(column as usize) };
        ranges.iter().map(|&index| &self.ranges[index as usize])
    }

    /// The first gap of a column that ends after `tick`, or one that never comes.
    pub fn next(&self, column: u32, tick: u32) -> Range<u32> {
        let ranges = self.by_column.get(column as usize);
        let next = ranges.partition_point(|&index| self.ranges[index as usize].end <= tick);
        ranges.get(next).map_or(NONE..NONE, |&index| self.ranges[index as usize].clone())
    }

    /// Brings the pressure down to `limit` wherever gaps can.
    pub fn select(program: &Program, groups: &Groups, loops: &Loops, limit: u32) -> Gaps {
        let Found { mut gaps, mut pieces, pressure } = find_gaps(program, groups, loops, limit);
        let chunks = form_chunks(&mut gaps);
        pieces.sort_unstable_by_key(|piece| piece.ticks.start);
        let taken = sweep(&gaps, &chunks, &pieces, &pressure, limit as i32);
        pieces.retain(|piece| taken[piece.gap as usize]);
        // Reading a lane is quick.
        let reloads = if program.bank != Bank::Scalar {
            hoist_reloads(program, &gaps, &mut pieces, pressure, (limit - limit / HOIST_SLACK_SHARE) as i32)
        } else {
            Vec::new()
        };
        let columns: Vec<_> =
            pieces.iter().zip(0..).map(|(piece, index)| (gaps[piece.gap as usize].column, index)).collect();
        let begun = gaps.iter().zip(taken).filter(|(gap, taken)| *taken && gap.cell != NONE);
        let mut evictions: Vec<_> = begun.map(|(gap, _)| (gap.from, gap.cell)).collect();
        evictions.sort_unstable();
        let ranges = pieces.into_iter().map(|piece| piece.ticks).collect();
        Gaps { ranges, by_column: Buckets::new(groups.column_count(), &columns), evictions, reloads }
    }
}

/// Joins the gaps of neighbouring columns that one instruction could reload. Returns the lists that `chunk` refers to.
fn form_chunks(gaps: &mut [Gap]) -> Vec<u32> {
    let key = |gap: &Gap| (gap.column - gap.lane, gap.horizon, gap.from, gap.frequency);
    let mut order: Vec<u32> = (0..gaps.len() as u32).collect();
    // A column's gaps are listed together, and so are those of its neighbours.
    let mut start = 0;
    for neighbours in gaps.chunk_by(|a, b| key(a).0 == key(b).0) {
        order[start..][..neighbours.len()].sort_by_key(|&index| key(&gaps[index as usize]));
        start += neighbours.len();
    }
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

fn sweep(gaps: &[Gap], chunks: &[u32], pieces: &[Piece], pressure: &[i32], limit: i32) -> Vec<bool> {
    let pairs: Vec<_> = pieces.iter().zip(0..).map(|(piece, index)| (piece.gap, index)).collect();
    let by_gap = Buckets::new(gaps.len(), &pairs);
    let mut taken = vec![false; gaps.len()];
    // For each price, the pieces that have begun, as (horizon, end, gap).
    let mut open: BTreeMap<u32, BinaryHeap<(u32, u32, u32)>> = BTreeMap::new();
    // How many of the taken pieces cover the present tick, and how that will change.
    let (mut away, mut changes) = (0, vec![0; pressure.len()]);
    let mut upcoming = pieces.iter().peekable();
    for (tick, pressure) in (0..).zip(pressure) {
        away += changes[tick as usize];
        while pressure - away > limit {
            while let Some(Piece { ticks, gap: index, .. }) = upcoming.next_if(|piece| piece.ticks.start <= tick) {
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
                let ranges = by_gap.get(gap as usize).iter().map(|&piece| &pieces[piece as usize].ticks);
                for ticks in ranges.filter(|ticks| ticks.end > tick) {
                    if ticks.start <= tick {
                        away += 1
                    } else {
                        changes[ticks.start as usize] += 1
                    }
                    changes[ticks.end as usize] -= 1;
                }
            }
        }
    }
    taken
}

/// Ends gaps before their uses, as early as there are registers, so that loads have time to arrive. The soonest use
/// comes first. Returns (tick, cell) of the reloads, in order.
fn hoist_reloads(
    program: &Program,
    gaps: &[Gap],
    pieces: &mut [Piece],
    mut pressure: Vec<i32>,
    limit: i32,
) -> Vec<(u32, u32)> {
    let mut changes = vec![0; pressure.len()];
    for piece in pieces.iter() {
        changes[piece.ticks.start as usize] += 1;
        changes[piece.ticks.end as usize] -= 1;
    }
    pressure.iter_mut().zip(sums(0, changes.into_iter())).for_each(|(pressure, away)| *pressure -= away);
    let loads = pieces.iter_mut().filter(|piece| gaps[piece.gap as usize].accesses > 0);
    let mut loads: Vec<(Visit, &mut Piece)> = loads.filter_map(|piece| Some((piece.reader?, piece))).collect();
    let key = |(reader, piece): &(Visit, &mut Piece)| (reader.tick, gaps[piece.gap as usize].chunk.start);
    loads.sort_by_key(|load| (key(load), gaps[load.1.gap as usize].lane));
    let mut reloads = Vec::new();
    for chunk in loads.chunk_by_mut(|a, b| key(a) == key(b)) {
        let (reader, dwords) = (chunk[0].0, chunk.len() as i32);
        let after =
            chunk.iter().map(|(reader, piece)| piece.ticks.start.max(program.start(reader.cell))).max().unwrap_or(0);
        let earliest =
            (after.max(program.spans[reader.block.index()].ticks.start) + 2).max(reader.tick.saturating_sub(MAX_LEAD));
        let lead = (earliest..reader.tick).rev().take_while(|&tick| pressure[tick as usize] + dwords <= limit).count();
        let tick = reader.tick - (lead as u32 & !1);
        pressure[tick as usize..reader.tick as usize].iter_mut().for_each(|pressure| *pressure += dwords);
        for (reader, piece) in chunk.iter_mut().filter(|_| tick < reader.tick) {
            piece.ticks.end = tick;
            reloads.push((tick, reader.cell));
        }
    }
    reloads.sort_by_key(|reload| reload.0);
    reloads
}
