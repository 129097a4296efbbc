//! Which dwords are live where.
//!
//! Every dword of a temporary is a *cell* with a lifetime of its own, so the dead components of a tuple take no room.
//! Scalar cells live on the wave CFG and the others on the lane CFG. Needs the wave transform.
//!
//! A lifetime is a few spans of the blocks' order, so a cell costs the same however many blocks it passes. A walk
//! through the blocks keeps its set of live cells up to date from the places where spans start and end. Reordering
//! instructions within blocks leaves the answer valid.

mod trace;

use std::cell::OnceCell;
use std::ops::Range;

use smallvec::SmallVec;
use wavec_mach::{Bank, Block, BlockData, Function, Operand, Part, Temp, Terminator};

use crate::Pressure;
use crate::buckets::Buckets;
use crate::program::NONE;
use trace::{Graphs, Point, Span, Tracer};

pub(crate) const BANKS: [Bank; 3] = [Bank::Scalar, Bank::Vector, Bank::Accumulator];

/// The predecessors in the graph on which a bank lives, in the order of its phis' sources.
pub(crate) fn preds(data: &BlockData, bank: Bank) -> &[Block] {
    if bank == Bank::Scalar { &data.wave_preds } else { &data.lane_preds }
}

#[inline]
pub(crate) fn succs(data: &BlockData, bank: Bank) -> SmallVec<[Block; 2]> {
    match data.terminator {
        _ if bank != Bank::Scalar => SmallVec::from_slice(&data.lane_succs),
        Terminator::Jump(target) => SmallVec::from_buf_and_len([target; 2], 1),
        Terminator::Branch { taken, otherwise, .. } => SmallVec::from_buf([taken, otherwise]),
        Terminator::Diverge | Terminator::End => SmallVec::new(),
    }
}

/// A use of some dwords of a temporary outside the block that defines it, or by a phi.
#[derive(Clone, Copy)]
struct Read {
    point: Point,
    dwords: u32,
    /// The temporary's previous read.
    next: u32,
}

#[derive(Clone, Copy)]
struct Origin {
    block: u32,
    last_read: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Liveness {
    first_cells: Vec<u32>,
    /// Cells are numbered bank after bank.
    bank_starts: [u32; 4],
    /// Each cell's range of `spans`, latest first. Cells with one lifetime share it.
    lifetimes: Vec<[u32; 2]>,
    spans: Vec<Span>,
    /// For each point and bank, the cells with a span that begins at this start, or stops at this end, of a block.
    changes: Buckets,
    live_out: Vec<Pressure>,
    /// The cells of each block's `lane_split`.
    splits: Vec<Range<u32>>,
    /// For each block and bank. Only functions with moved or spilled values need it.
    live_in: OnceCell<Buckets>,
}

impl Liveness {
    pub fn new(function: &Function) -> Liveness {
        let mut liveness = Liveness::number_cells(function);
        let mut graphs = Graphs::with_capacity(function.blocks.len());
        liveness.splits.reserve(function.blocks.len());
        // Large functions outgrow the caches, so their blocks are visited once.
        let (origins, reads, read_temps) = find_reads(function, |block, data| {
            graphs.add(block, data);
            let split = data.lane_split.map_or(0..0, |mask| liveness.cells(mask));
            liveness.splits.push(split.start as u32..split.end as u32);
        });
        liveness.lifetimes = vec![[0; 2]; liveness.cell_count()];
        let mut tracer = Tracer::new(function, graphs);
        // The differences of `live_out` from block to block.
        let mut steps = vec![[0i32; 3]; function.blocks.len() + 1];
        let mut changes = Vec::with_capacity(2 * reads.len());
        for temp in read_temps {
            let (origin, whole) = (origins[temp.index()], function.whole(temp));
            assert!(origin.block != NONE, "a temporary is used and never defined");
            let reads =
                || std::iter::successors(reads.get(origin.last_read as usize), |read| reads.get(read.next as usize));
            // A bit for each dword that some read takes without the next, or the reverse.
            let cuts = reads().fold(0, |cuts, read| cuts | read.dwords ^ read.dwords >> 1);
            let (bank, mut offset) = (function.bank(temp), 0);
            while offset < whole.dwords {
                let count = ((cuts >> offset).trailing_zeros() as u8 + 1).min(whole.dwords - offset);
                let points = reads().filter(|read| read.dwords >> offset & 1 != 0).map(|read| read.point);
                let (first, cells) = (liveness.spans.len(), liveness.cells(whole.slice(offset, count)));
                tracer.trace(bank, Block(origin.block), points, &mut liveness.spans);
                liveness.lifetimes[cells.clone()].fill([first as u32, liveness.spans.len() as u32]);
                for span in &liveness.spans[first..] {
                    steps[span.first.block().index()][bank as usize] += i32::from(count);
                    steps[span.last.block().index() + usize::from(span.last.is_end())][bank as usize] -=
                        i32::from(count);
                    for (point, is_change) in [(span.first, !span.first.is_end()), (span.last, span.last.is_end())] {
                        if is_change {
                            cells.clone().for_each(|cell| changes.push((key(point.0, bank) as u32, cell as u32)));
                        }
                    }
                }
                offset += count;
            }
        }
        liveness.changes = Buckets::new(2 * function.blocks.len() * BANKS.len(), &changes);
        liveness.count_live_out(&steps);
        liveness
    }

    fn number_cells(function: &Function) -> Liveness {
        let mut bank_starts = [0; 4];
        for class in function.temps.values() {
            bank_starts[class.bank as usize + 1] += u32::from(class.dwords);
        }
        for bank in 1..4 {
            bank_starts[bank] += bank_starts[bank - 1];
        }
        let mut next = bank_starts;
        let first_cells = function.temps.values().map(|class| {
            next[class.bank as usize] += u32::from(class.dwords);
            next[class.bank as usize] - u32::from(class.dwords)
        });
        Liveness { first_cells: first_cells.collect(), bank_starts, ..Liveness::default() }
    }

    fn count_live_out(&mut self, steps: &[[i32; 3]]) {
        let mut counts = [0; 3];
        let count = |(block, (split, step)): (u32, (&Range<u32>, &[i32; 3]))| {
            counts = [0, 1, 2].map(|bank| counts[bank] + step[bank]);
            let [sgprs, vgprs, agprs] = counts.map(|count| count as u32);
            let only_split = split.clone().filter(|&cell| !self.is_live_at(Point::end(Block(block)), cell as usize));
            Pressure { sgprs: sgprs + only_split.count() as u32, vgprs, agprs }
        };
        self.live_out = (0..u32::MAX).zip(self.splits.iter().zip(steps)).map(count).collect();
    }

    pub fn cell_count(&self) -> usize {
        self.bank_starts[3] as usize
    }

    #[inline]
    pub fn cells(&self, part: Part) -> Range<usize> {
        let first = self.first_cells[part.temp.index()] as usize + part.offset as usize;
        first..first + part.dwords as usize
    }

    #[inline]
    pub fn bank(&self, cell: usize) -> Bank {
        BANKS[usize::from(cell >= self.bank_starts[1] as usize) + usize::from(cell >= self.bank_starts[2] as usize)]
    }

    pub(crate) fn bank_cells(&self, bank: Bank) -> Range<usize> {
        self.bank_starts[bank as usize] as usize..self.bank_starts[bank as usize + 1] as usize
    }

    #[inline]
    fn spans(&self, cell: usize) -> &[Span] {
        let [first, end] = self.lifetimes[cell];
        &self.spans[first as usize..end as usize]
    }

    #[inline]
    fn is_live_at(&self, point: Point, cell: usize) -> bool {
        let spans = self.spans(cell);
        spans.get(spans.partition_point(|span| span.first > point)).is_some_and(|span| span.last >= point)
    }

    /// The results of the block's phis are not.
    #[inline]
    pub(crate) fn is_live_in(&self, block: Block, cell: usize) -> bool {
        self.is_live_at(Point::start(block), cell)
    }

    /// The block's `lane_split` is.
    #[inline]
    pub fn is_live_out(&self, block: Block, cell: usize) -> bool {
        self.is_live_at(Point::end(block), cell) || self.splits[block.index()].contains(&(cell as u32))
    }

    /// How many cells [`Liveness::is_live_out`] holds for.
    #[inline]
    pub fn live_out(&self, block: Block) -> Pressure {
        self.live_out[block.index()]
    }

    /// The cells that are live at a block's start, but not at the end of the bank's block before it.
    #[inline]
    pub(crate) fn arriving(&self, block: Block, bank: Bank) -> &[u32] {
        self.changes.get(key(Point::start(block).0, bank))
    }

    /// The cells that are live at a block's end, but not at the start of the bank's next block. Without `lane_split`.
    #[inline]
    pub(crate) fn parting(&self, block: Block, bank: Bank) -> &[u32] {
        self.changes.get(key(Point::end(block).0, bank))
    }

    /// In ascending order. The first call costs as much as the answers for all blocks.
    pub(crate) fn live_in(&self, block: Block, bank: Bank) -> &[u32] {
        let lists = self.live_in.get_or_init(|| {
            let mut pairs = Vec::new();
            for cell in 0..self.cell_count() {
                for span in self.spans(cell) {
                    let blocks = span.first.0.div_ceil(2)..span.last.block().0 + 1;
                    pairs.extend(blocks.map(|block| (key(block, self.bank(cell)) as u32, cell as u32)));
                }
            }
            Buckets::new(self.live_out.len() * BANKS.len(), &pairs)
        });
        lists.get(key(block.0, bank))
    }
}

#[inline]
fn key(place: u32, bank: Bank) -> usize {
    place as usize * BANKS.len() + bank as usize
}

/// Also returns the temporaries that have reads, and shows each block to `visit`.
fn find_reads(function: &Function, mut visit: impl FnMut(Block, &BlockData)) -> (Vec<Origin>, Vec<Read>, Vec<Temp>) {
    let mut origins = vec![Origin { block: NONE, last_read: NONE }; function.temps.len()];
    let (mut reads, mut temps) = (Vec::<Read>::with_capacity(origins.len()), Vec::new());
    let mut read = |origins: &mut [Origin], source: &Operand, point: Point| {
        let Operand::Temp(part) = source else { return };
        let origin = &mut origins[part.temp.index()];
        if point == Point::start(Block(origin.block)) {
            return;
        }
        let dwords = (u32::MAX >> (32 - part.dwords)) << part.offset;
        match reads.get_mut(origin.last_read as usize) {
            Some(last) if last.point == point => return last.dwords |= dwords,
            Some(_) => {}
            None => temps.push(part.temp),
        }
        let next = std::mem::replace(&mut origin.last_read, reads.len() as u32);
        reads.push(Read { point, dwords, next });
    };
    for (block, data) in &function.blocks {
        visit(block, data);
        for phi in &data.phis {
            let def = function.defs(phi)[0].part().expect("a phi defines a temporary");
            origins[def.temp.index()].block = block.0;
            for (source, &pred) in function.sources(phi).iter().zip(preds(data, function.bank(def.temp))) {
                read(&mut origins, source, Point::end(pred));
            }
        }
        for inst in &data.insts {
            for source in function.sources(inst) {
                read(&mut origins, source, Point::start(block));
            }
            for def in function.defs(inst) {
                if let Operand::Temp(part) = def {
                    origins[part.temp.index()].block = block.0;
                }
            }
        }
        data.lane_split.iter().for_each(|&mask| read(&mut origins, &mask.into(), Point::start(block)));
    }
    (origins, reads, temps)
}
