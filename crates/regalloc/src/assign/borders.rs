//! Which cells are in which registers at the starts and ends of blocks.

use std::cmp::Reverse;

use wavec_mach::Block;

use super::{AWAY, Assigner};
use crate::program::{Indices, NONE, Program};
use crate::set::RegSet;

/// A range of `Borders::residents`. `None` if all live cells are where they were defined, as they are in most functions.
pub(super) type Border = Option<Indices>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Resident {
    pub cell: u32,
    pub reg: u16,
}

pub(super) struct Borders {
    /// Ordered by register within each border.
    pub residents: Vec<Resident>,
    pub starts: Vec<Border>,
    pub ends: Vec<Border>,
    /// The registers that are occupied at each block's start.
    pub occupied: Vec<RegSet>,
    /// (tick, cell) wherever a cell is live at a block's start and not at the end of the block before, latest first.
    pub returns: Vec<(u32, u32)>,
    /// One border by cell.
    indexed: Indices,
    index: Vec<u16>,
}

impl Borders {
    pub fn new(program: &Program) -> Borders {
        let blocks = program.spans.len();
        let later = program.segments.iter().filter_map(|segment| program.segments.get(segment.next as usize));
        let mut returns: Vec<_> = later.map(|segment| (segment.from, segment.cell)).collect();
        returns.sort_unstable_by_key(|&entry| Reverse(entry));
        let (starts, ends, occupied) = (vec![None; blocks], vec![None; blocks], vec![RegSet::EMPTY; blocks]);
        Borders {
            residents: Vec::new(),
            starts,
            ends,
            occupied,
            returns,
            indexed: Indices::default(),
            index: Vec::new(),
        }
    }

    pub fn is_settled_edge(&self, pred: Block, succ: Block) -> bool {
        self.ends[pred.index()].is_none() && self.starts[succ.index()].is_none()
    }
}

impl Assigner<'_> {
    /// Quick while `block` stays the same.
    pub(super) fn reg_at_end(&mut self, block: Block, cell: u32) -> u16 {
        let Borders { residents, ends, indexed, index, .. } = &mut self.borders;
        let Some(border) = ends[block.index()] else { return self.birthplaces[cell as usize] };
        if border != *indexed {
            index.resize(self.regs.len(), AWAY);
            residents[indexed.range()].iter().for_each(|resident| index[resident.cell as usize] = AWAY);
            residents[border.range()].iter().for_each(|resident| index[resident.cell as usize] = resident.reg);
            *indexed = border;
        }
        index.get(cell as usize).copied().unwrap_or(AWAY)
    }

    /// The residents at a border next to the start of `block`. Some may not be live there.
    pub(super) fn spelled_out(&mut self, border: Border, block: Block) -> Indices {
        border.unwrap_or_else(|| {
            let first = self.borders.residents.len();
            let cells =
                self.liveness.live_in(block, self.program.bank).iter().map(|cell| cell - self.program.first_cell);
            self.borders.residents.extend(cells.map(|cell| Resident { cell, reg: self.birthplaces[cell as usize] }));
            self.borders.residents[first..].sort_by_key(|resident| resident.reg);
            (first..self.borders.residents.len()).into()
        })
    }

    /// Appends the cells in registers to `Borders::residents`, and returns where they begin.
    pub(super) fn list_residents(&mut self) -> usize {
        let first = self.borders.residents.len();
        for reg in self.occupied.iter() {
            let mut cell = self.holders[reg as usize];
            while cell != NONE {
                self.borders.residents.push(Resident { cell, reg: reg as u16 });
                cell = self.sharers[cell as usize];
            }
        }
        first
    }

    pub(super) fn record_border(&mut self) -> Border {
        if !self.has_moved && self.spiller.is_none() {
            return None;
        }
        let first = self.list_residents();
        let residents = &mut self.borders.residents;
        self.has_moved = residents[first..].iter().any(|it| it.reg != self.birthplaces[it.cell as usize]);
        if !self.has_moved && self.spiller.is_none() {
            residents.truncate(first);
            return None;
        }
        Some((first..residents.len()).into())
    }
}
