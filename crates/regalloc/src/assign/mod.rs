//! Assigns one bank's cells to registers, spilling where they do not fit.
//!
//! One walk visits the blocks in order, which puts definitions before uses. A cell is in one register at a time, or
//! only in memory, and may change places between any two instructions: a tuple has to be contiguous only where an
//! instruction names it. So every instruction can be served by picking a window of registers for each operand and
//! moving what is in the way, and the walk never fails. The [`Plan`] is what keeps those moves rare. Afterwards each
//! edge gets the parallel copy that turns the state at its source into the one its target assumed, as in Traub,
//! Holloway and Smith's second-chance binpacking.

mod blocks;
mod borders;
mod choose;
mod edges;
mod spill;
mod steps;

use std::ops::Range;

use wavec_base::BitSet;
use wavec_mach::{Bank, Block, Function};

use crate::affinity::Groups;
use crate::gaps::Gaps;
use crate::liveness::Liveness;
use crate::plan::Plan;
use crate::program::{Known, NONE, Program};
use crate::set::{FILE_SIZE, RegSet};
use crate::slots::pack_slots;
use crate::vcc::choose_masks;
use spill::Spiller;

/// The number of VCC's low half among the scalar registers.
pub const VCC: u32 = 106;
/// In place of a register: the cell is spilled, or its value is known.
const AWAY: u16 = 256;
const DEAD: u16 = 257;
/// How many registers beyond the pressure are taken in turn.
const TURN_SLACK: u32 = 4;
/// With fewer registers to spare than this, long-lived lone values are planned too.
pub const TIGHT_SLACK: u32 = 8;
/// Spilling leaves one register in so many free. On gfx11's attention kernels, half as much slack costs more in moves
/// than it saves in spills.
const SPILL_SLACK_SHARE: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Reg(u32),
    Slot(u32),
    Const(u32),
    /// A dword of an operand that is not of this bank.
    Foreign {
        operand: u32,
        dword: u8,
    },
    Undef,
}

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub to: Place,
    pub from: Place,
}

/// A parallel copy that comes before an instruction, or is all that remains of a `Collect`.
#[derive(Clone, Debug)]
pub struct Shuffle {
    pub block: Block,
    pub inst: u32,
    pub tick: u32,
    pub moves: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct EdgeCopy {
    pub pred: Block,
    pub succ: Block,
    pub moves: Range<usize>,
    /// It would destroy something in the lanes that leave `pred` by its other edge.
    pub needs_mask: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Assignment {
    pub moves: Vec<Move>,
    /// In program order.
    pub shuffles: Vec<Shuffle>,
    /// Ordered by `succ`, then `pred`.
    pub edges: Vec<EdgeCopy>,
    /// Where the edges into each block start, and where the last end.
    first_edges: Vec<u32>,
    pub used: RegSet,
    pub slots: u32,
    pub spilled_cells: u32,
}

impl Assignment {
    #[inline]
    pub fn edge(&self, pred: Block, succ: Block) -> Option<&EdgeCopy> {
        let &[first, end] = self.first_edges.get(succ.index()..)?.first_chunk()?;
        let edges = &self.edges[first as usize..end as usize];
        edges.binary_search_by_key(&pred, |edge| edge.pred).ok().map(|at| &edges[at])
    }
}

/// How many registers of a file may be used.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    /// Moves are made to stay within this.
    pub wanted: u32,
    /// Values are spilled to stay within this.
    pub most: u32,
    /// What the hardware can name.
    pub file: u32,
    pub reserved: RegSet,
    /// Registers that have to be saved first.
    pub costly: RegSet,
}

/// An instruction's operands do not fit the register file.
pub struct Overflow {
    pub block: Block,
    pub inst: u32,
}

/// The cells of one register, taken out of it to make way.
#[derive(Clone, Copy, Debug)]
struct Lifted {
    first: u32,
    from: Place,
}

struct Assigner<'a> {
    function: &'a Function,
    liveness: &'a Liveness,
    program: &'a Program,
    groups: &'a Groups,
    plan: Plan,
    vcc_masks: BitSet,
    gaps: &'a Gaps,
    /// Each cell's present or next gap, when it was last asked for. Empty if there are none.
    next_gaps: Vec<Range<u32>>,
    /// The rest of `gaps.evictions` and `gaps.reloads`.
    evictions: &'a [(u32, u32)],
    reloads: &'a [(u32, u32)],
    /// The first register of each operand.
    operand_regs: &'a mut [u8],
    result: Assignment,
    spiller: Option<Spiller<'a>>,

    room: Room,
    allowed: RegSet,
    /// The registers that lone values take in turn, and where the next one starts to look.
    cheap: RegSet,
    turn: u32,
    occupied: RegSet,
    /// The first of the cells in each occupied register; `sharers` links the rest.
    holders: [u32; FILE_SIZE as usize],
    sharers: Vec<u32>,
    regs: Vec<u16>,
    /// Where each cell was defined, and whether a live one may be somewhere else.
    birthplaces: Vec<u16>,
    has_moved: bool,
    borders: borders::Borders,
    /// The cells that are away, among some that no longer are.
    absentees: Vec<u32>,
    /// Zero for each cell, except while a block is entered: in how many predecessors it has a register.
    sightings: Vec<u32>,

    block: Block,
    tick: u32,
    /// The windows that the current step reads and writes.
    read: RegSet,
    written: RegSet,
    /// The current step's moves are `result.moves[first_move..]`, and fill the registers in `filled`.
    first_move: usize,
    filled: RegSet,
    lifted: Vec<Lifted>,
}

pub fn assign(
    function: &Function,
    liveness: &Liveness,
    program: &Program,
    groups: &Groups,
    room: Room,
    operand_regs: &mut [u8],
) -> Result<Assignment, Overflow> {
    let count = program.cells.len();
    let allowed = RegSet::below(room.wanted) - room.reserved;
    let (pressure, capacity) = (program.pressure(), (RegSet::below(room.most) - room.reserved).len());
    let spiller = (pressure > capacity).then(|| Spiller::new(function, program, groups));
    let limit = capacity - (capacity / SPILL_SLACK_SHARE).max(1).min(capacity);
    let gaps =
        &spiller.as_ref().map(|spiller| Gaps::select(program, groups, &spiller.loops, limit)).unwrap_or_default();
    let plan = Plan::new(program, groups, gaps, allowed, room.costly, pressure + TIGHT_SLACK > allowed.len());
    // The last register stays free for cutting cycles. Groups without a home need all the room in one piece.
    let ceiling = plan.top.max(pressure + TURN_SLACK).min(room.wanted.saturating_sub(1));
    let cheap = if plan.is_complete && !program.calls { RegSet::below(ceiling) - room.costly } else { RegSet::EMPTY };
    let mut assigner = Assigner {
        function,
        liveness,
        program,
        groups,
        plan,
        vcc_masks: if program.bank == Bank::Scalar { choose_masks(program, groups) } else { BitSet::default() },
        gaps,
        next_gaps: vec![0..0; if gaps.is_empty() { 0 } else { count }],
        evictions: &gaps.evictions,
        reloads: &gaps.reloads,
        cheap,
        turn: 0,
        operand_regs,
        result: Assignment::default(),
        spiller,
        room,
        allowed,
        occupied: RegSet::EMPTY,
        holders: [NONE; FILE_SIZE as usize],
        sharers: vec![NONE; count],
        regs: vec![DEAD; count],
        birthplaces: vec![DEAD; count],
        has_moved: false,
        borders: borders::Borders::new(program),
        absentees: Vec::new(),
        sightings: Vec::new(),
        block: Block::ENTRY,
        tick: 0,
        read: RegSet::EMPTY,
        written: RegSet::EMPTY,
        first_move: 0,
        filled: RegSet::EMPTY,
        lifted: Vec::new(),
    };

    for (block, span) in function.blocks.keys().zip(&program.spans).filter(|(_, span)| !span.ticks.is_empty()) {
        assigner.enter(block);
        for index in span.steps.range() {
            assigner.step(&program.steps[index], span.tick(index))?;
        }
        assigner.leave();
    }
    assigner.connect_blocks();
    if let Some(spiller) = &assigner.spiller {
        assigner.result.spilled_cells = spiller.spilled_cells();
        pack_slots(program, &spiller.slots, &mut assigner.result);
    }
    Ok(assigner.result)
}

impl<'a> Assigner<'a> {
    fn is_scalar(&self) -> bool {
        self.program.bank == Bank::Scalar
    }

    fn spiller(&mut self) -> &mut Spiller<'a> {
        self.spiller.get_or_insert_with(|| Spiller::new(self.function, self.program, self.groups))
    }

    /// Allows one more register, unless the limit is reached.
    fn grow(&mut self, limit: u32) -> bool {
        let grows = self.room.wanted < limit;
        if grows {
            self.room.wanted += 1;
            self.allowed = RegSet::below(self.room.wanted) - self.room.reserved;
        }
        grows
    }

    fn place_at(&self, cell: u32, reg: u16) -> Place {
        if reg < AWAY {
            return Place::Reg(reg.into());
        }
        debug_assert_eq!(reg, AWAY, "a dead cell is read");
        match self.program.cells[cell as usize].known {
            Known::Const(bits) => Place::Const(bits),
            Known::Undef => Place::Undef,
            Known::No => Place::Slot(self.spiller.as_ref().expect("the cell was spilled").slot(cell)),
        }
    }

    #[inline]
    fn place(&self, cell: u32) -> Place {
        self.place_at(cell, self.regs[cell as usize])
    }

    #[inline]
    fn attach(&mut self, cell: u32, reg: u32) {
        let holder = &mut self.holders[(reg % FILE_SIZE) as usize];
        self.sharers[cell as usize] = if self.occupied.contains(reg) { *holder } else { NONE };
        *holder = cell;
        self.occupied.insert(reg);
        self.regs[cell as usize] = reg as u16;
    }

    /// Takes a cell out of its register, if it has one, and counts it as dead.
    #[inline]
    fn detach(&mut self, cell: u32) {
        let reg = std::mem::replace(&mut self.regs[cell as usize], DEAD);
        if reg >= AWAY {
            return;
        }
        let next = self.sharers[cell as usize];
        let mut link = &mut self.holders[reg as usize];
        if *link == cell && next == NONE {
            self.occupied.remove(reg.into());
        }
        while *link != cell {
            let other = *link as usize;
            link = &mut self.sharers[other];
        }
        *link = next;
    }

    fn add_move(&mut self, reg: u32, from: Place) {
        if from != Place::Reg(reg) && from != Place::Undef {
            self.filled.insert(reg);
            self.result.moves.push(Move { to: Place::Reg(reg), from });
        }
    }

    /// Where the content of a place was before the current step, whose moves all happen at once.
    #[inline]
    fn origin(&self, place: Place) -> Place {
        self.result.moves[self.first_move..].iter().find(|step| step.to == place).map_or(place, |step| step.from)
    }

    /// Empties a register. Its cells must be given another place before the step ends.
    fn lift(&mut self, reg: u32) -> Lifted {
        self.occupied.remove(reg);
        let from = if self.filled.contains(reg) { self.origin(Place::Reg(reg)) } else { Place::Reg(reg) };
        Lifted { first: self.holders[reg as usize], from }
    }

    /// Lifts whatever occupies `regs`.
    #[inline]
    fn clear(&mut self, regs: RegSet) {
        if regs.meets(self.occupied) {
            for reg in (regs & self.occupied).iter() {
                let lifted = self.lift(reg);
                self.lifted.push(lifted);
            }
        }
    }

    fn put_down(&mut self, lifted: Lifted, reg: u32) {
        self.add_move(reg, lifted.from);
        self.has_moved = true;
        self.result.used.insert(reg);
        self.written.insert(reg);
        let mut cell = lifted.first;
        while cell != NONE {
            let next = self.sharers[cell as usize];
            self.attach(cell, reg);
            cell = next;
        }
    }

    fn send_away(&mut self, cell: u32) {
        self.regs[cell as usize] = AWAY;
        self.absentees.push(cell);
    }

    /// Leaves lifted cells in memory only.
    fn spill(&mut self, lifted: Lifted) {
        let (block, tick, mut cell) = (self.block, self.tick, lifted.first);
        while cell != NONE {
            if let Some(slot) = self.spiller().secure(cell, block, tick) {
                self.result.moves.push(Move { to: Place::Slot(slot), from: lifted.from });
            }
            self.send_away(cell);
            cell = self.sharers[cell as usize];
        }
    }

    /// Whether a cell is meant to be out of its register now.
    #[inline]
    fn is_in_gap(&mut self, cell: u32) -> bool {
        self.next_gaps.get_mut(cell as usize).is_some_and(|gap| {
            if gap.end <= self.tick {
                *gap = self.gaps.next(self.groups.column(cell), self.tick);
            }
            gap.start <= self.tick
        })
    }

    /// Spills the cells whose gaps begin with this step.
    #[inline]
    fn begin_gaps(&mut self) {
        while let Some((&(tick, cell), rest)) = self.evictions.split_first().filter(|next| next.0.0 <= self.tick) {
            self.evictions = rest;
            let reg = self.regs[cell as usize];
            if tick == self.tick && reg < AWAY {
                let lifted = self.lift(reg.into());
                self.spill(lifted);
            }
        }
    }

    /// Lifts the cells whose gaps end with this step out of memory.
    #[inline]
    fn end_gaps(&mut self, now: u32) {
        while let Some((&(_, cell), rest)) = self.reloads.split_first().filter(|next| next.0.0 <= now) {
            self.reloads = rest;
            if self.regs[cell as usize] == AWAY {
                self.sharers[cell as usize] = NONE;
                self.lifted.push(Lifted { first: cell, from: self.origin(self.place(cell)) });
            }
        }
    }

    /// How little it would hurt to spill `first` and the cells that share its register.
    fn dispensability(&mut self, first: u32) -> u32 {
        let (block, tick, mut cell, mut least) = (self.block, self.tick, first, u32::MAX);
        while cell != NONE {
            least = least.min(self.spiller().dispensability(cell, block, tick));
            cell = self.sharers[cell as usize];
        }
        least
    }
}
