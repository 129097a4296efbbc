//! Spill slots, and which values are in them.
//!
//! A value never changes, so one store serves all its copies in every block that it dominates, and a value from
//! outside a loop is stored on the way in. [`Gaps`](crate::gaps::Gaps) decides most spills beforehand; where tuples
//! still find no room, the cell whose next use is farthest goes. Built only when a bank runs out of registers.

use std::ops::Range;

use wavec_base::{Dominators, Loop, Loops};
use wavec_mach::{Bank, Block, Function};

use crate::affinity::Groups;
use crate::buckets::Buckets;
use crate::gaps::SPILL_WIDTH;
use crate::program::{Known, NONE, Program};

/// The distance of leaving a loop, in ticks.
const LOOP_EXIT: u32 = 1 << 20;

#[derive(Clone, Copy)]
struct CellState {
    slot: u32,
    /// Its latest store in `Spiller::stores`.
    store: u32,
    /// The tick after the last life of it or a copy.
    end: u32,
    /// Its next use is at tick `due`, as seen from any tick before `valid_until`.
    due: u32,
    valid_until: u32,
}

pub(super) struct Spiller<'a> {
    program: &'a Program,
    groups: &'a Groups,
    dominators: Dominators,
    pub loops: Loops,
    loop_ticks: Vec<Range<u32>>,
    /// The ticks at which instructions read each cell, once they are asked for.
    uses: Option<Buckets>,
    cells: Vec<CellState>,
    /// A block that stores a cell, and that cell's previous store.
    stores: Vec<(Block, u32)>,
    /// Cells that must be in memory at a block's start.
    pub edge_stores: Vec<(Block, u32)>,
    /// The ticks outside which each slot is of no use.
    pub slots: Vec<Range<u32>>,
    /// The latest slots of each group's first column.
    group_slots: Vec<u32>,
}

impl<'a> Spiller<'a> {
    pub fn new(function: &Function, program: &'a Program, groups: &'a Groups) -> Spiller<'a> {
        let cfg = if program.bank == Bank::Scalar { function.wave_cfg() } else { function.lane_cfg() };
        let dominators = Dominators::new(&cfg);
        let loops = Loops::new(&cfg, &dominators);
        let mut cells =
            vec![CellState { slot: NONE, store: NONE, end: 0, due: 0, valid_until: 0 }; program.cells.len()];
        for cell in &program.cells {
            cells[cell.root as usize].end = cells[cell.root as usize].end.max(cell.end);
        }
        Spiller {
            program,
            groups,
            loop_ticks: loops.iter().map(|of| program.loop_ticks(&loops, of)).collect(),
            dominators,
            loops,
            uses: None,
            cells,
            stores: Vec::new(),
            edge_stores: Vec::new(),
            slots: Vec::new(),
            group_slots: vec![NONE; groups.groups.len()],
        }
    }

    fn find_uses(program: &Program) -> Buckets {
        let mut uses = Vec::with_capacity(program.accesses.len());
        for span in &program.spans {
            for index in span.steps.range() {
                let step = &program.steps[index];
                let copied = program.copied(step).iter().filter_map(|source| source.cell());
                let cells = program.uses(step).iter().flat_map(|access| access.cells()).chain(copied);
                uses.extend(cells.map(|cell| (cell, span.tick(index))));
            }
        }
        Buckets::new(program.cells.len(), &uses)
    }

    pub fn spilled_cells(&self) -> u32 {
        self.cells.iter().filter(|cell| cell.slot != NONE).count() as u32
    }

    fn enclosing_loops(&self, block: Block) -> impl Iterator<Item = Loop> {
        std::iter::successors(self.loops.innermost(block), |&inner| self.loops.parent(inner))
    }

    /// The distance to a cell's next use, as if the loops around `block` were laid out twice. It is scaled up if
    /// dropping the cell needs no store, or no load either.
    pub fn dispensability(&mut self, cell: u32, block: Block, tick: u32) -> u32 {
        let (program, info) = (self.program, &self.program.cells[cell as usize]);
        if tick >= self.cells[cell as usize].valid_until {
            let uses = self.uses.get_or_insert_with(|| Self::find_uses(program)).get(cell as usize);
            let first_from = |from: u32| uses.get(uses.partition_point(|&tick| tick < from)).copied();
            // A cell with no further use is waiting for a phi.
            let next = first_from(tick).unwrap_or(info.end);
            let mut due = next;
            let around = std::iter::successors(self.loops.innermost(block), |&inner| self.loops.parent(inner));
            for ticks in around.map(|of| &self.loop_ticks[of.index()]).take_while(|ticks| next >= ticks.end) {
                if let Some(again) = first_from(ticks.start).filter(|&again| again < ticks.end) {
                    due = (due - next).saturating_add(ticks.end + again - ticks.start);
                    break;
                }
                due = due.saturating_add(LOOP_EXIT);
            }
            let state = &mut self.cells[cell as usize];
            (state.due, state.valid_until) = (due, program.spans[block.index()].ticks.end.min(next + 1));
        }
        let weight = match info.known {
            Known::No if self.slot(cell) == NONE => 2,
            Known::No => 3,
            Known::Const(_) | Known::Undef => 16,
        };
        self.cells[cell as usize].due.saturating_sub(tick).saturating_mul(weight)
    }

    fn root(&self, cell: u32) -> usize {
        self.program.cells[cell as usize].root as usize
    }

    pub fn slot(&self, cell: u32) -> u32 {
        self.cells[self.root(cell)].slot
    }

    /// Whether a cell is in memory at the end of `block`, or of as much of it as has been assigned.
    pub fn is_stored(&self, cell: u32, block: Block) -> bool {
        let at = |index: u32| self.stores.get(index as usize);
        std::iter::successors(at(self.cells[self.root(cell)].store), |store| at(store.1))
            .any(|store| self.dominators.dominates(store.0, block))
    }

    /// Sees to it that a cell can be reloaded from `tick` on. Returns a slot if it has to be stored there right now.
    pub fn secure(&mut self, cell: u32, block: Block, tick: u32) -> Option<u32> {
        let info = &self.program.cells[cell as usize];
        if info.known != Known::No || self.is_stored(cell, block) {
            return None;
        }
        // Stores on edges can come as early as the end of the defining block.
        let origin = self.program.cells[info.root as usize].def_block;
        let earliest = if origin == block { tick & !1 } else { self.program.spans[origin.index()].ticks.end };
        let outermost = self.enclosing_loops(block).take_while(|&of| !self.loops.contains(of, info.def_block)).last();
        let at_start = tick == self.program.spans[block.index()].ticks.start;
        let on_edges = outermost.map(|of| self.loops.header(of)).or(at_start.then_some(block));
        self.record_store(cell, on_edges.unwrap_or(block), earliest);
        self.edge_stores.extend(on_edges.map(|block| (block, cell)));
        on_edges.is_none().then(|| self.slot(cell))
    }

    /// For a phi that has no register.
    pub fn define_in_memory(&mut self, cell: u32, block: Block, tick: u32) {
        self.record_store(cell, block, tick);
    }

    fn record_store(&mut self, cell: u32, block: Block, earliest: u32) {
        let root = self.root(cell);
        if self.slot(cell) == NONE {
            self.cells[root].slot = self.take_slot(cell, earliest);
        }
        self.stores.push((block, self.cells[root].store));
        self.cells[root].store = self.stores.len() as u32 - 1;
    }

    /// A group's slots mirror its columns, so that tuples are stored whole and phis in memory need no copies.
    fn take_slot(&mut self, cell: u32, from: u32) -> u32 {
        let (group, column) = self.groups.locate(cell);
        let first = &mut self.group_slots[group];
        if *first == NONE || self.slots[(*first + column) as usize].end > from {
            *first = self.slots.len() as u32;
            let span = u32::from(self.groups.groups[group].span).next_multiple_of(SPILL_WIDTH);
            self.slots.resize((*first + span) as usize, Range { start: NONE, end: 0 });
        }
        let slot = *first + column;
        self.slots[slot as usize] = self.slots[slot as usize].start.min(from)..self.cells[self.root(cell)].end;
        slot
    }
}
