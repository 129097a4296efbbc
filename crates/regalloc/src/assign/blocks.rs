//! Takes up the state of a predecessor at the start of a block, and places the phis.

use wavec_mach::Block;

use super::borders::Resident;
use super::steps::Places;
use super::{AWAY, Assigner, DEAD, Lifted, Place};
use crate::program::{NONE, Phi, Source};
use crate::set::RegSet;

impl Assigner<'_> {
    /// Whether the block's phis are being placed.
    pub(super) fn entering(&self) -> bool {
        self.tick == self.program.spans[self.block.index()].ticks.start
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
            if is_settled { self.attach(cell, self.birthplaces[cell as usize].into()) } else { self.send_away(cell) }
        }
        let carries_on = model == previous && (self.spiller.is_none() || preds.len() == 1 && !self.holds_a_gap(model));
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

    /// Whether a cell that is still live from the end of the block before is meant to leave its register.
    fn holds_a_gap(&mut self, previous: Block) -> bool {
        self.borders.ends[previous.index()].is_none_or(|border| {
            border.range().any(|index| {
                let cell = self.borders.residents[index].cell;
                self.is_in_gap(cell) && self.regs[cell as usize] != DEAD
            })
        })
    }

    /// Takes over the registers at the end of `model`, less the cells that are spilled here or on some other way here.
    fn adopt_state(&mut self, model: Block) {
        let (block, tick) = (self.block, self.tick);
        let first = self.list_residents();
        let mut displaced: Vec<u32> = self.borders.residents.drain(first..).map(|resident| resident.cell).collect();
        displaced.iter().for_each(|&cell| self.regs[cell as usize] = AWAY);
        (self.occupied, self.has_moved) = (RegSet::EMPTY, true);
        let spills = self.spiller.is_some();
        let others = self.program.preds(block).iter().filter(|&&pred| spills && pred != model && pred < block);
        let others: Vec<_> = others.map(|pred| self.spelled_out(self.borders.ends[pred.index()], block)).collect();
        let mut spilled = Vec::new();
        for border in &others {
            spilled.extend(self.borders.residents[border.range()].iter().map(|resident| resident.cell));
        }
        self.sightings.resize(self.regs.len(), 0);
        spilled.iter().for_each(|&cell| self.sightings[cell as usize] += 1);
        for index in self.spelled_out(self.borders.ends[model.index()], block).range() {
            let Resident { cell, reg } = self.borders.residents[index];
            if self.regs[cell as usize] == DEAD {
                continue;
            }
            if self.sightings[cell as usize] as usize == others.len() && !self.is_in_gap(cell) {
                self.attach(cell, reg.into());
            } else {
                spilled.push(cell);
            }
        }
        spilled.retain(|&cell| {
            self.sightings[cell as usize] = 0;
            self.regs[cell as usize] == AWAY
        });
        spilled.sort_unstable();
        spilled.into_iter().for_each(|cell| _ = self.spiller().secure(cell, block, tick));
        displaced.retain(|&cell| self.regs[cell as usize] == AWAY);
        self.absentees.append(&mut displaced);
    }

    pub(super) fn leave(&mut self) {
        self.borders.ends[self.block.index()] = self.record_border();
    }

    /// Loads, on the way into a loop, the cells that are meant to be in registers at its start.
    fn reload_for_loop(&mut self) {
        let mut absentees = std::mem::take(&mut self.absentees);
        absentees.retain(|&cell| self.regs[cell as usize] == AWAY);
        absentees.sort();
        absentees.dedup();
        for &cell in &absentees {
            if self.program.cells[cell as usize].def_block != self.block && !self.is_in_gap(cell) {
                self.sharers[cell as usize] = NONE;
                self.lifted.push(Lifted { first: cell, from: Place::Undef });
            }
        }
        self.absentees = absentees;
    }

    fn place_phi(&mut self, phi: &Phi, edge: usize, model: Block) {
        let (mut def, block, tick, program) = (phi.def, self.block, self.tick, self.program);
        let mut from = Places::from_elem(Place::Undef, def.dwords.into());
        for (cell, source) in program.incoming(phi, edge) {
            if let Source::Cell { cell: source, .. } = source {
                let reg = self.reg_at_end(model, source);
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
            self.send_away(cell);
            self.birthplaces[cell as usize] = AWAY;
            self.spiller().define_in_memory(cell, block, tick);
        }
    }
}
