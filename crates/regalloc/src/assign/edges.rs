//! The copies that turn the state at an edge's source into the one that its target assumed.

use wavec_mach::Block;

use super::borders::Resident;
use super::{AWAY, Assigner, EdgeCopy, Move, Place};
use crate::liveness::succs;
use crate::program::Source;
use crate::set::RegSet;

impl Assigner<'_> {
    pub(super) fn connect_blocks(&mut self) {
        let mut stores =
            self.spiller.as_mut().map(|spiller| std::mem::take(&mut spiller.edge_stores)).unwrap_or_default();
        stores.sort_unstable();
        let mut stores = &stores[..];
        self.result.first_edges.reserve(self.function.blocks.len() + 1);
        self.result.first_edges.push(0);
        for succ in self.function.blocks.keys() {
            let first_edge = self.result.edges.len();
            let own;
            (own, stores) = stores.split_at(stores.partition_point(|store| store.0 == succ));
            for (edge, &pred) in self.program.preds(succ).iter().enumerate() {
                let first = self.result.moves.len();
                if self.borders.ends[pred.index()] != self.borders.starts[succ.index()] {
                    self.move_residents(pred, succ);
                }
                self.store_on_edge(pred, own);
                self.fill_phis(pred, succ, edge);
                if self.result.moves.len() > first {
                    let needs_mask = self.disturbs_other_edge(pred, succ, first);
                    self.result.edges.push(EdgeCopy { pred, succ, moves: first..self.result.moves.len(), needs_mask });
                }
            }
            self.result.edges[first_edge..].sort_unstable_by_key(|edge| edge.pred);
            self.result.first_edges.push(self.result.edges.len() as u32);
        }
    }

    fn is_live_in(&self, block: Block, cell: u32) -> bool {
        self.liveness.is_live_in(block, (cell + self.program.first_cell) as usize)
    }

    fn place_at_end(&mut self, block: Block, cell: u32) -> Place {
        let reg = self.reg_at_end(block, cell);
        self.place_at(cell, reg)
    }

    fn add_edge_move(&mut self, to: Place, from: Place) {
        if to != from && from != Place::Undef {
            self.result.moves.push(Move { to, from });
        }
    }

    fn move_residents(&mut self, pred: Block, succ: Block) {
        let mut filled = AWAY;
        for index in self.spelled_out(self.borders.starts[succ.index()], succ).range() {
            let Resident { cell, reg } = self.borders.residents[index];
            // Cells that share a register have one value.
            if self.reg_at_end(pred, cell) != reg && reg != filled && self.is_live_in(succ, cell) {
                let from = self.place_at_end(pred, cell);
                self.add_edge_move(Place::Reg(reg.into()), from);
                filled = if from == Place::Undef { filled } else { reg };
            }
        }
    }

    fn store_on_edge(&mut self, pred: Block, stores: &[(Block, u32)]) {
        for &(_, cell) in stores {
            if !self.spiller().is_stored(cell, pred) {
                let (slot, from) = (self.spiller().slot(cell), self.place_at_end(pred, cell));
                self.add_edge_move(Place::Slot(slot), from);
            }
        }
    }

    fn fill_phis(&mut self, pred: Block, succ: Block, edge: usize) {
        let program = self.program;
        for (cell, source) in program.phis(succ).iter().flat_map(|phi| program.incoming(phi, edge)) {
            let from = match source {
                Source::Cell { cell, .. } => self.place_at_end(pred, cell),
                _ => self.source_place(source),
            };
            self.add_edge_move(self.place_at(cell, self.birthplaces[cell as usize]), from);
        }
    }

    /// The edge's copy is `result.moves[first..]`.
    fn disturbs_other_edge(&mut self, pred: Block, succ: Block, first: usize) -> bool {
        let program = self.program;
        if !program.spans[pred.index()].forks || program.preds(succ).len() < 2 {
            return false;
        }
        let other = succs(&self.function.blocks[pred], program.bank).into_iter().find(|&other| other != succ);
        let Some(other) = other else { return false };
        let others_preds = program.preds(other);
        let edge = others_preds.iter().position(|&block| block == pred).expect("edges are listed at both ends");
        let incoming = program.phis(other).iter().flat_map(|phi| program.incoming(phi, edge));
        // If the other edge is critical too, its copies may have run already.
        let is_settled = self.borders.is_settled_edge(pred, other);
        let mut needed =
            if others_preds.len() > 1 || is_settled { self.borders.occupied[other.index()] } else { RegSet::EMPTY };
        if !is_settled {
            let border = self.spelled_out(self.borders.ends[pred.index()], other);
            let live = self.borders.residents[border.range()].iter().filter(|it| self.is_live_in(other, it.cell));
            live.for_each(|resident| needed.insert(resident.reg.into()));
        }
        for cell in incoming.filter_map(|(_, source)| source.cell()) {
            if let Place::Reg(reg) = self.place_at_end(pred, cell) {
                needed.insert(reg);
            }
        }
        self.result.moves[first..].iter().any(|step| !matches!(step.to, Place::Reg(reg) if !needed.contains(reg)))
    }
}
