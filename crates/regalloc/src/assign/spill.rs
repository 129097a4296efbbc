//! What spilling needs to know: how far away each cell's next use is, and which cells are in memory already.
//!
//! The cell whose next use is farthest leaves its register first (Belady), and leaving a loop counts as a long way
//! (Braun and Hack, "Register Spilling and Live-Range Splitting for SSA-Form Programs"). Distances are read off the
//! block order instead of a dataflow solution. A value never changes, so one store serves every block that it
//! dominates, and a value from outside a loop is stored on the way in. Built only when a bank runs out of registers.

use std::ops::Range;

use wavec_base::{Dominators, Loop, Loops};
use wavec_mach::{Bank, Block, Function};

use crate::affinity::Groups;
use crate::liveness::{Buckets, preds};
use crate::program::{Known, NONE, Program, Source};

/// The distance of leaving a loop, in ticks.
const LOOP_EXIT: u32 = 1 << 20;
/// How many slots are looked at for reuse.
const SLOT_SEARCH: usize = 1024;

#[derive(Clone, Copy)]
struct CellState {
    slot: u32,
    /// Its latest store in `Spiller::stores`.
    store: u32,
    /// Where a phi reads it, and how much later that phi is first used.
    phi_use: (u32, u32),
    /// Its next use is at tick `due`, as seen from any tick before `valid_until`.
    due: u32,
    valid_until: u32,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    busy_until: u32,
    /// A group with a phi keeps its slots between its members' lives.
    claimed_until: u32,
}

pub(super) struct Spiller<'a> {
    program: &'a Program,
    groups: &'a Groups,
    dominators: Dominators,
    loops: Loops,
    /// The ticks and the pressure of each loop.
    loop_extents: Vec<(Range<u32>, u32)>,
    uses: Buckets,
    cells: Vec<CellState>,
    /// A block that stores a cell, and that cell's previous store.
    stores: Vec<(Block, u32)>,
    /// Cells that must be in memory at a block's start.
    pub edge_stores: Vec<(Block, u32)>,
    slots: Vec<Slot>,
    group_slots: Vec<u32>,
}

impl<'a> Spiller<'a> {
    pub fn new(function: &Function, program: &'a Program, groups: &'a Groups) -> Spiller<'a> {
        let cfg = if program.bank == Bank::Scalar { function.wave_cfg() } else { function.lane_cfg() };
        let dominators = Dominators::new(&cfg);
        let loops = Loops::new(&cfg, &dominators);
        let extent = |of: Loop| {
            let spans = loops.blocks(of).iter().map(|block| &program.spans[block.index()]);
            let (end, pressure) =
                spans.fold((0, 0), |most, span| (span.ticks.end.max(most.0), span.pressure.max(most.1)));
            (program.spans[loops.header(of).index()].ticks.start..end, pressure)
        };
        let unspilled = CellState { slot: NONE, store: NONE, phi_use: (NONE, 0), due: 0, valid_until: 0 };
        let mut spiller = Spiller {
            program,
            groups,
            loop_extents: loops.iter().map(extent).collect(),
            dominators,
            loops,
            uses: Buckets::default(),
            cells: vec![unspilled; program.cells.len()],
            stores: Vec::new(),
            edge_stores: Vec::new(),
            slots: Vec::new(),
            group_slots: vec![NONE; groups.groups.len()],
        };
        spiller.find_uses(function);
        spiller
    }

    fn find_uses(&mut self, function: &Function) {
        let program = self.program;
        let mut phi_uses = Vec::new();
        for (block, data) in &function.blocks {
            for (edge, pred) in preds(data, program.bank).iter().enumerate() {
                for (def, source) in program.phis(block).iter().flat_map(|phi| program.incoming(phi, edge)) {
                    if let Source::Cell { cell, .. } = source {
                        phi_uses.push((program.spans[pred.index()].ticks.end - 1, cell, def));
                    }
                }
            }
        }
        phi_uses.sort_unstable();
        let (mut uses, mut pending) = (Vec::with_capacity(program.accesses.len()), phi_uses.iter().peekable());
        for span in &program.spans {
            for index in span.steps.clone() {
                let step = &program.steps[index];
                let copied = program.copied(step).iter().filter_map(|source| match *source {
                    Source::Cell { cell, .. } => Some(cell),
                    _ => None,
                });
                let cells = program.uses(step).iter().flat_map(|access| access.cells()).chain(copied);
                uses.extend(cells.map(|cell| (cell, span.tick(index))));
            }
            while let Some(&(tick, cell, _)) = pending.next_if(|next| next.0 < span.ticks.end) {
                uses.push((cell, tick));
            }
        }
        self.uses = Buckets::new(program.cells.len(), &uses);
        for (tick, cell, def) in phi_uses {
            let wait = self.uses.get(def as usize).first().map_or(0, |first| first.saturating_sub(program.start(def)));
            self.cells[cell as usize].phi_use = (tick, wait);
        }
    }

    /// The slots taken and the cells stored.
    pub fn totals(&self) -> (u32, u32) {
        (self.slots.len() as u32, self.cells.iter().filter(|cell| cell.slot != NONE).count() as u32)
    }

    fn enclosing_loops(&self, block: Block) -> impl Iterator<Item = Loop> {
        std::iter::successors(self.loops.innermost(block), |&inner| self.loops.parent(inner))
    }

    /// The pressure of the loop that starts with `header`.
    pub fn loop_pressure(&self, header: Block) -> Option<u32> {
        self.loops.innermost(header).filter(|_| self.loops.is_header(header)).map(|of| self.loop_extents[of.index()].1)
    }

    pub fn is_used_in_loop(&self, cell: u32, header: Block) -> bool {
        let Some(of) = self.loops.innermost(header) else { return false };
        let ticks = &self.loop_extents[of.index()].0;
        self.first_use(cell, ticks.start).is_some_and(|tick| tick < ticks.end)
    }

    fn first_use(&self, cell: u32, from: u32) -> Option<u32> {
        let uses = self.uses.get(cell as usize);
        uses.get(uses.partition_point(|&tick| tick < from)).copied()
    }

    /// The tick of a cell's next use, as if the loops around `block` were laid out twice.
    fn due(&self, cell: u32, block: Block, next: Option<u32>) -> u32 {
        let (phi_tick, wait) = self.cells[cell as usize].phi_use;
        let mut detour = 0u32;
        for (ticks, _) in self.enclosing_loops(block).map(|of| &self.loop_extents[of.index()]) {
            if next.is_some_and(|next| next < ticks.end) {
                break;
            }
            let again = self.first_use(cell, ticks.start).filter(|&tick| tick < ticks.end);
            if let Some(again) = again.filter(|_| self.program.start(cell) < ticks.start) {
                return detour.saturating_add(ticks.end + again - ticks.start);
            }
            detour = detour.saturating_add(LOOP_EXIT);
        }
        next.map_or(u32::MAX, |next| detour.saturating_add(next + if next == phi_tick { wait } else { 0 }))
    }

    /// The distance to a cell's next use, scaled up if dropping it needs no store, or no load either.
    pub fn dispensability(&mut self, cell: u32, block: Block, tick: u32) -> u32 {
        if tick >= self.cells[cell as usize].valid_until {
            let next = self.first_use(cell, tick);
            let block_end = self.program.spans[block.index()].ticks.end;
            self.cells[cell as usize].due = self.due(cell, block, next);
            self.cells[cell as usize].valid_until = next.map_or(block_end, |next| block_end.min(next + 1));
        }
        let state = &self.cells[cell as usize];
        let weight = match self.program.cells[cell as usize].known {
            Known::No if state.store == NONE => 2,
            Known::No => 3,
            Known::Const(_) | Known::Undef => 16,
        };
        state.due.saturating_sub(tick).saturating_mul(weight)
    }

    pub fn slot(&self, cell: u32) -> u32 {
        self.cells[cell as usize].slot
    }

    /// Whether a cell is in memory at the end of `block`, or of as much of it as has been assigned.
    pub fn is_stored(&self, cell: u32, block: Block) -> bool {
        let at = |index: u32| self.stores.get(index as usize);
        std::iter::successors(at(self.cells[cell as usize].store), |store| at(store.1))
            .any(|store| self.dominators.dominates(store.0, block))
    }

    /// Sees to it that a cell can be reloaded from `tick` on. Returns a slot if it has to be stored there right now.
    pub fn secure(&mut self, cell: u32, block: Block, tick: u32) -> Option<u32> {
        let info = &self.program.cells[cell as usize];
        if info.known != Known::No || self.is_stored(cell, block) {
            return None;
        }
        // Stores on edges can come as early as the end of the defining block.
        let earliest =
            if info.def_block == block { tick & !1 } else { self.program.spans[info.def_block.index()].ticks.end };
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
        if self.slot(cell) == NONE {
            self.cells[cell as usize].slot = self.take_slot(cell, earliest);
        }
        self.stores.push((block, self.cells[cell as usize].store));
        self.cells[cell as usize].store = self.stores.len() as u32 - 1;
    }

    /// A group's slots mirror its columns, so that tuples are stored whole and phis in memory need no copies.
    fn take_slot(&mut self, cell: u32, from: u32) -> u32 {
        let (index, column) = self.groups.locate(cell);
        let group = &self.groups.groups[index];
        let own = self.group_slots[index].checked_add(column).filter(|&slot| slot != NONE);
        let slot = match own.filter(|&slot| self.slots.get(slot as usize).is_none_or(|slot| slot.busy_until <= from)) {
            Some(slot) => slot,
            None => {
                let lead = if group.has_phi { column } else { column % 4 };
                let count =
                    if group.has_phi { group.span.into() } else { (u32::from(group.span) - (column - lead)).min(4) };
                let slot = self.free_slots(count, from) + lead;
                self.group_slots[index] = slot.checked_sub(column).unwrap_or(NONE);
                if group.has_phi {
                    let (end, claimed) =
                        (self.groups.end(group), (slot - lead) as usize..(slot - lead + count) as usize);
                    self.slots.resize(self.slots.len().max(claimed.end), Slot::default());
                    self.slots[claimed].iter_mut().for_each(|slot| slot.claimed_until = end);
                }
                slot
            }
        };
        self.slots.resize(self.slots.len().max(slot as usize + 1), Slot::default());
        self.slots[slot as usize].busy_until = self.program.cells[cell as usize].end;
        slot
    }

    fn free_slots(&self, count: u32, from: u32) -> u32 {
        let mut first = self.slots.len().saturating_sub(SLOT_SEARCH);
        for (index, slot) in self.slots.iter().enumerate().skip(first) {
            if slot.busy_until.max(slot.claimed_until) > from {
                first = index + 1;
            } else if index + 1 - first == count as usize {
                break;
            }
        }
        first as u32
    }
}
