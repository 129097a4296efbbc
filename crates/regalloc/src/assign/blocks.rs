//! The state at the borders of blocks, and the copies that reconcile it along edges.

use std::cmp::Reverse;

use wavec_mach::Block;

use super::steps::Places;
use super::{AWAY, Assigner, EdgeCopy, Lifted, Move, Place};
use crate::liveness::succs;
use crate::program::{NONE, Phi, Program, Source};
use crate::set::RegSet;

/// Which cells are in which registers at a block's start or end: a range of `Borders::residents`. `None` if all live
/// cells are where they were defined, as they are in most functions.
type Border = Option<[u32; 2]>;

pub(super) struct Borders {
    /// (cell, register), ordered by cell within each border.
    residents: Vec<(u32, u16)>,
    starts: Vec<Border>,
    ends: Vec<Border>,
    /// The registers that are occupied at each block's start.
    occupied: Vec<RegSet>,
    /// (tick, cell) wherever a cell is live at a block's start and not at the end of the block before, latest first.
    returns: Vec<(u32, u32)>,
}

impl Borders {
    pub fn new(program: &Program) -> Borders {
        let blocks = program.spans.len();
        let later = program.segments.iter().filter_map(|segment| program.segments.get(segment.next as usize));
        let mut returns: Vec<_> = later.map(|segment| (segment.from, segment.cell)).collect();
        returns.sort_unstable_by_key(|&entry| Reverse(entry));
        let (starts, ends) = (vec![None; blocks], vec![None; blocks]);
        Borders { residents: Vec::new(), starts, ends, occupied: vec![RegSet::EMPTY; blocks], returns }
    }
}

impl<'a> Assigner<'a> {
    fn live_in(&self, block: Block) -> impl Iterator<Item = u32> + use<'a> {
        let first = self.program.first_cell;
        self.liveness.live_in(block, self.program.bank).iter().map(move |cell| cell - first)
    }

    fn is_live_in(&self, block: Block, cell: u32) -> bool {
        self.liveness.is_live_in(block, (cell + self.program.first_cell) as usize)
    }

    /// Whether the block's phis are being placed.
    pub(super) fn entering(&self) -> bool {
        self.tick == self.program.spans[self.block.index()].ticks.start
    }

    fn reg_at(&self, border: &Border, cell: u32) -> u16 {
        let Some([first, end]) = *border else { return self.birthplaces[cell as usize] };
        let residents = &self.borders.residents[first as usize..end as usize];
        residents.binary_search_by_key(&cell, |resident| resident.0).map_or(AWAY, |at| residents[at].1)
    }

    /// The cells that are in registers at a border and live at the start of `block`, in order.
    fn residents(&self, border: &Border, block: Block) -> Vec<(u32, u16)> {
        match *border {
            None => self.live_in(block).map(|cell| (cell, self.birthplaces[cell as usize])).collect(),
            Some([first, end]) => {
                let residents = self.borders.residents[first as usize..end as usize].iter().copied();
                residents.filter(|resident| self.is_live_in(block, resident.0)).collect()
            }
        }
    }

    /// Starts from the state at the end of one predecessor. Any change to it is left to the edges.
    pub(super) fn enter(&mut self, block: Block) {
        let previous = std::mem::replace(&mut self.block, block);
        self.begin_step(self.program.spans[block.index()].ticks.start);
        let preds = self.program.preds(block);
        // Copies on a critical edge cost most, so that edge is the one to agree with.
        let is_critical = |pred: Block| self.program.spans[pred.index()].forks;
        let earlier = preds.iter().copied().enumerate().filter(|&(_, pred)| pred < block);
        let Some((edge, model)) = earlier.max_by_key(|&(_, pred)| (is_critical(pred), pred)) else {
            assert!(
                self.liveness.arriving(block, self.program.bank).is_empty(),
                "a use is not dominated by its definition"
            );
            return;
        };
        for segment in &self.program.segments[self.program.spans[previous.index()].parting.range()] {
            self.detach(segment.cell);
        }
        // While every cell is where it was defined, only those that come and go need attention.
        let is_settled =
            self.spiller.is_none() && [previous, model].iter().all(|block| self.borders.ends[block.index()].is_none());
        while let Some((_, cell)) = self.borders.returns.pop_if(|entry| entry.0 <= self.tick) {
            if is_settled {
                self.attach(cell, self.birthplaces[cell as usize].into())
            } else {
                self.regs[cell as usize] = AWAY
            }
        }
        let carries_on = model == previous && self.spiller.is_none();
        if !is_settled && !carries_on {
            self.adopt_state(model);
        }
        for phi in self.program.phis(block) {
            self.place_phi(phi, edge, model);
        }
        if !self.gaps.is_empty() && preds.iter().any(|&pred| pred >= block) {
            self.reload_for_loop();
        }
        self.rehouse();
        self.result.moves.truncate(self.first_move);
        let is_unchanged = carries_on && self.program.phis(block).is_empty();
        self.borders.starts[block.index()] =
            if is_unchanged { self.borders.ends[model.index()] } else { self.record_border() };
        self.borders.occupied[block.index()] = self.occupied;
    }

    /// Takes over the registers at the end of `model`, less the cells that are spilled here or on some other way here.
    fn adopt_state(&mut self, model: Block) {
        let (block, tick) = (self.block, self.tick);
        let first = self.list_residents();
        self.borders.residents.drain(first..).for_each(|(cell, _)| self.regs[cell as usize] = AWAY);
        (self.occupied, self.has_moved) = (RegSet::EMPTY, true);
        let preds = self.program.preds(block).iter();
        let preds: Vec<_> = preds.filter(|&&pred| pred == model || pred < block && self.spiller.is_some()).collect();
        let mut residents: Vec<_> =
            preds.iter().flat_map(|pred| self.residents(&self.borders.ends[pred.index()], block)).collect();
        residents.sort();
        for places in residents.chunk_by(|a, b| a.0 == b.0) {
            let cell = places[0].0;
            if places.len() < preds.len() || self.is_in_gap(cell) {
                self.spiller().secure(cell, block, tick);
            } else {
                let all_agree = places[0] == places[places.len() - 1];
                let reg = if all_agree { places[0].1 } else { self.reg_at(&self.borders.ends[model.index()], cell) };
                self.attach(cell, reg.into());
            }
        }
    }

    pub(super) fn leave(&mut self) {
        self.borders.ends[self.block.index()] = self.record_border();
    }

    /// Appends the cells in registers to `Borders::residents`, and returns where they begin.
    fn list_residents(&mut self) -> usize {
        let first = self.borders.residents.len();
        for reg in self.occupied.iter() {
            let cells = std::iter::successors(Some(self.holders[reg as usize]), |&cell| {
                Some(self.sharers[cell as usize]).filter(|&next| next != NONE)
            });
            self.borders.residents.extend(cells.map(|cell| (cell, reg as u16)));
        }
        first
    }

    fn record_border(&mut self) -> Border {
        if !self.has_moved && self.spiller.is_none() {
            return None;
        }
        let first = self.list_residents();
        let residents = &mut self.borders.residents;
        self.has_moved = residents[first..].iter().any(|&(cell, reg)| reg != self.birthplaces[cell as usize]);
        if !self.has_moved && self.spiller.is_none() {
            residents.truncate(first);
            return None;
        }
        residents[first..].sort_unstable_by_key(|resident| resident.0);
        Some([first as u32, residents.len() as u32])
    }

    /// Loads, on the way into a loop, the cells that are meant to be in registers at its start.
    fn reload_for_loop(&mut self) {
        for cell in self.live_in(self.block) {
            if self.regs[cell as usize] == AWAY && !self.is_in_gap(cell) {
                self.sharers[cell as usize] = NONE;
                self.lifted.push(Lifted { first: cell, from: Place::Undef });
            }
        }
    }

    fn place_phi(&mut self, phi: &Phi, edge: usize, model: Block) {
        let (mut def, block, tick) = (phi.def, self.block, self.tick);
        let mut from = Places::from_elem(Place::Undef, def.dwords.into());
        for (cell, source) in self.program.incoming(phi, edge) {
            if let Source::Cell { cell: source, .. } = source {
                let reg = self.reg_at(&self.borders.ends[model.index()], source);
                if reg < AWAY && !self.occupied.contains(reg.into()) {
                    from[(cell - def.cell) as usize] = Place::Reg(reg.into());
                }
            }
        }
        let away = def.cells().filter(|&cell| self.is_in_gap(cell)).fold(0, |bits, cell| bits | 1 << (cell - def.cell));
        def.dying |= away;
        let wants_registers = def.dying.count_ones() < def.dwords.into();
        let first = wants_registers.then(|| self.choose(&def, &from, self.written, None)).flatten();
        first.into_iter().for_each(|first| self.define(&def, first));
        for cell in def.cells().filter(|&cell| !phi.def.dies(cell) && (def.dies(cell) || first.is_none())) {
            (self.regs[cell as usize], self.birthplaces[cell as usize]) = (AWAY, AWAY);
            self.spiller().define_in_memory(cell, block, tick);
        }
    }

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
                if own.is_empty() && self.program.phis(succ).is_empty() && self.is_settled_edge(pred, succ) {
                    continue;
                }
                let mut moves = std::mem::take(&mut self.result.moves);
                let first = moves.len();
                self.connect(pred, succ, edge, own, &mut moves);
                if moves.len() > first {
                    let needs_mask = self.disturbs_other_edge(pred, succ, &moves[first..]);
                    self.result.edges.push(EdgeCopy { pred, succ, moves: first..moves.len(), needs_mask });
                }
                self.result.moves = moves;
            }
            self.result.edges[first_edge..].sort_unstable_by_key(|edge| edge.pred);
            self.result.first_edges.push(self.result.edges.len() as u32);
        }
    }

    fn is_settled_edge(&self, pred: Block, succ: Block) -> bool {
        self.borders.ends[pred.index()].is_none() && self.borders.starts[succ.index()].is_none()
    }

    fn place_at_end(&self, block: Block, cell: u32) -> Place {
        self.place_at(cell, self.reg_at(&self.borders.ends[block.index()], cell))
    }

    fn connect(&self, pred: Block, succ: Block, edge: usize, stores: &[(Block, u32)], moves: &mut Vec<Move>) {
        let mut filled = RegSet::EMPTY;
        let mut add = |to: Place, from: Place| {
            // Cells that share a register have one value.
            let repeated = matches!(to, Place::Reg(reg) if filled.contains(reg));
            if let Place::Reg(reg) = to {
                filled.insert(reg);
            }
            if to != from && from != Place::Undef && !repeated {
                moves.push(Move { to, from });
            }
        };
        if self.borders.ends[pred.index()] != self.borders.starts[succ.index()] {
            // Both lists are sorted, so the cells that stay where they are need no search.
            let [first, end] = self.borders.ends[pred.index()].unwrap_or_default();
            let mut before = self.borders.residents[first as usize..end as usize].iter().peekable();
            for (cell, reg) in self.residents(&self.borders.starts[succ.index()], succ) {
                while before.next_if(|resident| resident.0 < cell).is_some() {}
                let to = Place::Reg(reg.into());
                add(to, if before.peek() == Some(&&(cell, reg)) { to } else { self.place_at_end(pred, cell) });
            }
        }
        if let Some(spiller) = &self.spiller {
            for &(_, cell) in stores.iter().filter(|store| !spiller.is_stored(store.1, pred)) {
                add(Place::Slot(spiller.slot(cell)), self.place_at_end(pred, cell));
            }
        }
        for (cell, source) in self.program.phis(succ).iter().flat_map(|phi| self.program.incoming(phi, edge)) {
            let from = match source {
                Source::Cell { cell, .. } => self.place_at_end(pred, cell),
                _ => self.source_place(source),
            };
            add(self.place_at(cell, self.birthplaces[cell as usize]), from);
        }
    }

    fn disturbs_other_edge(&self, pred: Block, succ: Block, moves: &[Move]) -> bool {
        if !self.program.spans[pred.index()].forks || self.program.preds(succ).len() < 2 {
            return false;
        }
        let other = succs(&self.function.blocks[pred], self.program.bank).into_iter().find(|&other| other != succ);
        let Some(other) = other else { return false };
        let others_preds = self.program.preds(other);
        let edge = others_preds.iter().position(|&block| block == pred).expect("edges are listed at both ends");
        let incoming = self.program.phis(other).iter().flat_map(|phi| self.program.incoming(phi, edge));
        let sources = incoming.filter_map(|(_, source)| source.cell());
        // If the other edge is critical too, its copies may have run already.
        let is_settled = self.is_settled_edge(pred, other);
        let mut needed =
            if others_preds.len() > 1 || is_settled { self.borders.occupied[other.index()] } else { RegSet::EMPTY };
        if !is_settled {
            self.residents(&self.borders.ends[pred.index()], other)
                .iter()
                .for_each(|&(_, reg)| needed.insert(reg.into()));
        }
        for cell in sources {
            if let Place::Reg(reg) = self.place_at_end(pred, cell) {
                needed.insert(reg);
            }
        }
        moves.iter().any(|step| !matches!(step.to, Place::Reg(reg) if !needed.contains(reg)))
    }
}
