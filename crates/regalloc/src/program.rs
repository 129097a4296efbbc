//! What allocation needs to know of one bank: the instructions that touch it, as steps on cells.
//!
//! Cells are numbered from 0 within the bank. Each step takes two ticks of a clock that runs through the blocks in
//! order: it reads at the first and writes at the second. A block's phis take the two ticks before its steps.

use std::ops::Range;

use wavec_base::{Loop, Loops};
use wavec_mach::{Bank, Block, Function};

use crate::liveness::Liveness;
use crate::set::RegSet;

pub const NONE: u32 = u32::MAX;

/// How a result relates to one of its instruction's sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tie {
    None,
    /// They are the same registers.
    Required,
    /// The same registers are an exception to `early`: a matrix accumulator.
    Allowed,
    /// The same registers give a shorter encoding.
    Preferred,
}

/// Consecutive cells that an instruction needs in consecutive registers.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub cell: u32,
    /// Its place in the function's operand pool, or `lane_split`'s place after the pool.
    pub operand: u32,
    /// A bit for each cell that is dead after the step. Of several uses of a cell, only the first has it.
    pub dying: u32,
    pub pin: Option<u8>,
    pub dwords: u8,
    pub align: u8,
    /// Set on both ends of a tie.
    pub tie: Tie,
    /// The other end's index among the step's uses or results.
    pub partner: u8,
    /// A result that shares no register with a source.
    pub early: bool,
}

impl Access {
    #[inline]
    pub fn cells(&self) -> Range<u32> {
        self.cell..self.cell + u32::from(self.dwords)
    }

    #[inline]
    pub fn dies(&self, cell: u32) -> bool {
        self.dying >> (cell - self.cell) & 1 != 0
    }
}

/// One dword that a copy or a phi reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Cell {
        cell: u32,
        dies: bool,
    },
    /// A dword of an operand that is not of this bank.
    Foreign {
        operand: u32,
        dword: u8,
    },
    Const(u32),
    Undef,
}

impl Source {
    pub fn cell(self) -> Option<u32> {
        if let Source::Cell { cell, .. } = self { Some(cell) } else { None }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The index in its block's instructions; their count stands for the use of `lane_split`.
    pub inst: u32,
    /// Its uses, tied ones first, then its results, in `Program::accesses`.
    pub first: u32,
    /// A copy has one result and no uses: this is where its dwords are in `Program::sources`. Otherwise `NONE`.
    pub copied: u32,
    pub uses: u8,
    pub defs: u8,
    /// Some access is pinned, early or bound by a tie.
    pub constrained: bool,
    /// It destroys the registers in `Program::clobbers[n - 1]`; 0 for none.
    pub clobbers: u32,
}

impl Step {
    #[inline]
    pub fn use_range(&self) -> Range<usize> {
        self.first as usize..self.first as usize + self.uses as usize
    }

    #[inline]
    pub fn def_range(&self) -> Range<usize> {
        self.use_range().end..self.use_range().end + self.defs as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Phi {
    pub def: Access,
    /// Where its dwords are in `Program::sources`, predecessor after predecessor.
    pub sources: u32,
}

/// A range of indices in half the room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Indices([u32; 2]);

impl From<Range<usize>> for Indices {
    fn from(range: Range<usize>) -> Indices {
        Indices([range.start as u32, range.end as u32])
    }
}

impl Indices {
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.0[0] as usize..self.0[1] as usize
    }
}

/// A block's share of the program. Those outside the bank's graph have no ticks.
#[derive(Clone, Debug, Default)]
pub struct Span {
    /// In `Program::preds`.
    pub preds: Indices,
    /// It has several successors.
    pub forks: bool,
    pub loop_depth: u8,
    pub phis: Indices,
    pub steps: Indices,
    pub ticks: Range<u32>,
    /// The `Program::segments` that end with the block, whose cells the next block in order does not need.
    pub parting: Indices,
    pub pressure: u32,
}

impl Span {
    /// The tick at which a step reads.
    #[inline]
    pub fn tick(&self, step: usize) -> u32 {
        self.ticks.start + 2 + 2 * (step - self.steps.range().start) as u32
    }
}

/// A value that costs nothing to drop from its register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Known {
    No,
    Const(u32),
    Undef,
}

#[derive(Clone, Copy, Debug)]
pub struct Cell {
    /// The cell that it is a copy of, or itself. Live cells with one root may share a register.
    pub root: u32,
    pub known: Known,
    pub def_block: Block,
    /// Its earliest stretch of life in `Program::segments`.
    pub segment: u32,
    /// The tick after its last stretch.
    pub end: u32,
    /// The register that a use pins it to.
    pub wish: Option<u8>,
    /// How much it helps to have this first cell of a lane mask in VCC.
    pub vcc_gain: u16,
}

#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub cell: u32,
    pub from: u32,
    pub to: u32,
    pub next: u32,
}

pub struct Program {
    pub bank: Bank,
    /// What liveness calls cell 0.
    pub first_cell: u32,
    pub cells: Vec<Cell>,
    /// For each block, unless there are no cells.
    pub spans: Vec<Span>,
    /// A copy of the bank's edges, which a large function's walks reach sooner here than in its blocks.
    pub preds: Vec<Block>,
    pub phis: Vec<Phi>,
    pub steps: Vec<Step>,
    pub accesses: Vec<Access>,
    /// How many of them belong to a step so far.
    pub stepped: usize,
    pub sources: Vec<Source>,
    pub segments: Vec<Segment>,
    pub clobbers: Vec<RegSet>,
    pub calls: bool,
    pub ticks: u32,
    peak: u32,
}

impl Program {
    pub fn new(bank: Bank, cells: Range<usize>, blocks: usize) -> Program {
        let cell = |root| Cell {
            root,
            known: Known::No,
            def_block: Block::ENTRY,
            segment: NONE,
            end: 0,
            wish: None,
            vcc_gain: 0,
        };
        Program {
            bank,
            first_cell: cells.start as u32,
            cells: (0..cells.len() as u32).map(cell).collect(),
            spans: Vec::with_capacity(if cells.is_empty() { 0 } else { blocks }),
            preds: Vec::with_capacity(if cells.is_empty() { 0 } else { blocks * 3 / 2 }),
            phis: Vec::new(),
            steps: Vec::with_capacity(cells.len()),
            accesses: Vec::with_capacity(cells.len() * 3),
            stepped: 0,
            sources: Vec::with_capacity(cells.len()),
            segments: Vec::with_capacity(cells.len() * 2),
            clobbers: Vec::new(),
            calls: false,
            ticks: 0,
            peak: 0,
        }
    }

    #[inline]
    pub fn has_new_accesses(&self) -> bool {
        self.stepped < self.accesses.len()
    }

    #[inline]
    pub fn uses(&self, step: &Step) -> &[Access] {
        &self.accesses[step.use_range()]
    }

    #[inline]
    pub fn defs(&self, step: &Step) -> &[Access] {
        &self.accesses[step.def_range()]
    }

    #[inline]
    pub fn copied(&self, step: &Step) -> &[Source] {
        &self.sources[self.copied_range(step)]
    }

    #[inline]
    fn copied_range(&self, step: &Step) -> Range<usize> {
        if step.copied == NONE {
            return 0..0;
        }
        step.copied as usize..step.copied as usize + self.accesses[step.first as usize].dwords as usize
    }

    #[inline]
    pub fn clobbered(&self, step: &Step) -> Option<RegSet> {
        self.clobbers.get((step.clobbers as usize).wrapping_sub(1)).copied()
    }

    /// In the order of its phis' sources.
    pub fn preds(&self, block: Block) -> &[Block] {
        &self.preds[self.spans[block.index()].preds.range()]
    }

    pub fn phis(&self, block: Block) -> &[Phi] {
        &self.phis[self.spans[block.index()].phis.range()]
    }

    /// The live cells of a phi, each with its source from the block's predecessor number `edge`.
    pub fn incoming(&self, phi: &Phi, edge: usize) -> impl Iterator<Item = (u32, Source)> {
        let def = phi.def;
        let sources = &self.sources[phi.sources as usize + edge * def.dwords as usize..];
        def.cells().zip(sources.iter().copied()).filter(move |&(cell, _)| !def.dies(cell))
    }

    /// The stretches of ticks in which a cell is live, in order.
    #[inline]
    pub fn lifetime(&self, cell: u32) -> impl Iterator<Item = Range<u32>> {
        let at = |index: u32| self.segments.get(index as usize);
        std::iter::successors(at(self.cells[cell as usize].segment), move |segment| at(segment.next))
            .map(|segment| segment.from..segment.to)
    }

    pub fn start(&self, cell: u32) -> u32 {
        self.lifetime(cell).next().map_or(0, |ticks| ticks.start)
    }

    pub fn loop_ticks(&self, loops: &Loops, of: Loop) -> Range<u32> {
        let end = loops.blocks(of).iter().map(|block| self.spans[block.index()].ticks.end).max();
        self.spans[loops.header(of).index()].ticks.start..end.unwrap_or(0)
    }

    pub fn pressure(&self) -> u32 {
        self.peak
    }

    /// For each tick, by how much the pressure is above `limit`.
    pub fn excess(&self, limit: u32) -> Vec<i32> {
        let mut changes = vec![0; self.ticks as usize + 1];
        for segment in &self.segments {
            changes[segment.from as usize] += 1;
            changes[segment.to as usize] -= 1;
        }
        sums(-(limit as i32), changes.into_iter())
    }

    /// Finds where cells die, their lifetimes and each block's pressure, in one walk backwards.
    pub fn measure(&mut self, function: &Function, liveness: &Liveness) {
        let mut live = 0;
        for block in function.blocks.keys().rev() {
            let span = self.spans[block.index()].clone();
            if span.ticks.is_empty() {
                continue;
            }
            let first = self.segments.len();
            for &cell in liveness.parting(block, self.bank) {
                live += u32::from(self.revive(cell - self.first_cell, span.ticks.end));
            }
            self.spans[block.index()].parting = (first..self.segments.len()).into();
            let mut pressure = live;
            for index in span.steps.range().rev() {
                pressure = pressure.max(self.measure_step(self.steps[index], span.tick(index), &mut live));
            }
            for index in span.phis.range() {
                let def = self.phis[index].def;
                self.phis[index].def.dying = self.define(def, span.ticks.start);
                live -= u32::from(def.dwords) - self.phis[index].def.dying.count_ones();
            }
            for &cell in liveness.arriving(block, self.bank) {
                self.segments[self.cells[(cell - self.first_cell) as usize].segment as usize].from = span.ticks.start;
                live -= 1;
            }
            self.spans[block.index()].pressure = pressure;
            self.peak = self.peak.max(pressure);
        }
    }

    /// Returns the registers that the step needs.
    fn measure_step(&mut self, step: Step, tick: u32, live: &mut u32) -> u32 {
        let (mut after, mut early) = (*live, false);
        for index in step.def_range() {
            let def = self.accesses[index];
            let dying = self.define(def, tick + 1);
            self.accesses[index].dying = dying;
            after += dying.count_ones();
            *live -= u32::from(def.dwords) - dying.count_ones();
            early |= def.early;
        }
        for index in step.use_range() {
            let access = self.accesses[index];
            let outlasts = early && matches!(access.tie, Tie::None | Tie::Preferred);
            let mut dying = 0;
            for cell in access.cells() {
                let revived = self.revive(cell, tick + 1 + u32::from(outlasts));
                *live += u32::from(revived);
                after += u32::from(revived && outlasts);
                dying |= u32::from(revived) << (cell - access.cell);
            }
            self.accesses[index].dying = dying;
        }
        for index in self.copied_range(&step) {
            if let Source::Cell { cell, .. } = self.sources[index] {
                let dies = self.revive(cell, tick + 1);
                self.sources[index] = Source::Cell { cell, dies };
                *live += u32::from(dies);
            }
        }
        after.max(*live)
    }

    /// Makes a cell live until `to`, from a tick that is yet to be found. Returns whether it was dead there.
    #[inline(always)]
    fn revive(&mut self, cell: u32, to: u32) -> bool {
        let (number, cell) = (cell, &mut self.cells[cell as usize]);
        let is_dead = self.segments.get(cell.segment as usize).is_none_or(|segment| segment.from != NONE);
        if is_dead {
            self.segments.push(Segment { cell: number, from: NONE, to, next: cell.segment });
            cell.segment = self.segments.len() as u32 - 1;
            cell.end = cell.end.max(to);
        }
        is_dead
    }

    /// Starts the lives of a result's cells, and returns those that are never read.
    #[inline(always)]
    fn define(&mut self, def: Access, tick: u32) -> u32 {
        let mut dying = 0;
        for cell in def.cells() {
            dying |= u32::from(self.revive(cell, tick + 1)) << (cell - def.cell);
            self.segments[self.cells[cell as usize].segment as usize].from = tick;
        }
        dying
    }
}

/// For each tick, how many of those before it have an excess.
pub fn crowded_before(excess: &[i32]) -> Vec<i32> {
    sums(0, [0].into_iter().chain(excess.iter().map(|&excess| i32::from(excess > 0))))
}

/// The running totals.
pub fn sums(start: i32, values: impl Iterator<Item = i32>) -> Vec<i32> {
    values.scan(start, |sum, value| Some(*sum + value).inspect(|&next| *sum = next)).collect()
}

/// How often a block is taken to run.
pub fn weight(function: &Function, block: Block) -> u64 {
    1 << (3 * function.blocks[block].loop_depth.min(6))
}
