//! Lets a value that starts as a constant be set once, before the branch that guards its loop or its updates.
//!
//! ```text
//! a: branch n > 0, b, c             a: z = 0; branch n > 0, b, c
//! b: s = phi 0, t; t = s + x   =>   b: s = phi z, t; t = s + x
//! c: r = phi 0, t                   c: r = phi z, t
//! ```
//!
//! Each constant of a phi is a move on its edge. One register serves all these phis, so one move does too.

use smallvec::SmallVec;
use wavec_base::Block;
use wavec_mach::{Inst, Opcode, Operand};

use crate::Selector;
use crate::emit::word_of;

/// The registers that may be taken early for one join, and the phis that are looked at for each.
const MAX_DWORDS: u8 = 8;
const MAX_PHIS: usize = 8;

impl Selector<'_> {
    pub(crate) fn share_starts(&mut self) {
        // For each temporary, the phi that it is, or else that it is the next value of.
        let mut phis: Vec<Option<(Block, u32)>> = Vec::new();
        for join in self.ir.blocks.keys().rev().filter(|&block| !self.shape.loops.is_header(block)) {
            let mut room = MAX_DWORDS;
            for index in 0..self.out.blocks[join].phis.len() {
                let phi = self.out.blocks[join].phis[index];
                let Some((fork, slot)) = self.constant_entry(join, &phi) else { continue };
                let result = self.out.defs(&phi)[0].part().expect("a phi has a result");
                if phis.is_empty() {
                    phis = self.phis_by_temp();
                }
                let (constant, slots) = (self.out.operands[slot], self.equal_starts(&phis, fork, &phi, slot));
                if slots.len() > 1 && result.dwords <= room {
                    room -= result.dwords;
                    self.enter(fork);
                    let words: SmallVec<[Operand; 8]> = (0..result.dwords).map(|at| word_of(constant, at)).collect();
                    let start = self.collect(self.out.bank(result.temp), &words);
                    slots.into_iter().for_each(|slot| self.out.operands[slot] = start);
                }
            }
        }
    }

    /// The branch from which a vector phi gets a constant with nothing done between, and the place of that operand.
    fn constant_entry(&self, join: Block, phi: &Inst) -> Option<(Block, usize)> {
        let fork = self.shape.dominators.parent(join).filter(|_| phi.opcode == Opcode::LanePhi)?;
        let is_direct =
            |pred| pred == fork || self.shape.cfg.preds(pred) == [fork] && self.ir.blocks[pred].insts.is_empty();
        let mut entries = phi.source_range().zip(self.shape.cfg.preds(join));
        let (slot, _) =
            entries.find(|&(slot, &pred)| matches!(self.out.operands[slot], Operand::Const(_)) && is_direct(pred))?;
        (self.shape.loops.innermost(fork) == self.shape.loops.innermost(join)).then_some((fork, slot))
    }

    fn phis_by_temp(&self) -> Vec<Option<(Block, u32)>> {
        let mut phis = vec![None; self.out.temps.len()];
        for (block, data) in &self.out.blocks {
            for (index, phi) in data.phis.iter().enumerate().filter(|(_, phi)| phi.opcode == Opcode::LanePhi) {
                let next = self.out.sources(phi).last().filter(|_| self.shape.loops.is_header(block));
                for temp in self.out.defs(phi).iter().chain(next).filter_map(|operand| operand.temp()) {
                    phis[temp.index()].get_or_insert((block, index as u32));
                }
            }
        }
        phis
    }

    /// The places where the phis that lead to `phi` start from the constant at `slot`, in the loop of `fork` and below it.
    fn equal_starts(
        &self,
        phis: &[Option<(Block, u32)>],
        fork: Block,
        phi: &Inst,
        slot: usize,
    ) -> SmallVec<[usize; 4]> {
        let class = |phi: &Inst| self.out.defs(phi)[0].temp().map(|temp| self.out.temps[temp]);
        let (mut slots, mut seen) = (SmallVec::from_slice(&[slot]), SmallVec::<[(Block, u32); MAX_PHIS]>::new());
        let (mut current, mut next) = (phi, 0);
        loop {
            for temp in self.out.sources(current).iter().take(MAX_PHIS).filter_map(|source| source.temp()) {
                let found = phis.get(temp.index()).copied().flatten();
                seen.extend(found.filter(|found| found.0 > fork && !seen.contains(found) && seen.len() < MAX_PHIS));
            }
            let Some(&(block, index)) = seen.get(next) else { return slots };
            (current, next) = (&self.out.blocks[block].phis[index as usize], next + 1);
            let is_near = |pred| {
                self.shape.dominators.dominates(fork, pred)
                    && self.shape.loops.innermost(pred) == self.shape.loops.innermost(fork)
            };
            let entries =
                current.source_range().zip(self.shape.cfg.preds(block)).filter(|_| class(current) == class(phi));
            let equal =
                entries.filter(|&(at, &pred)| self.out.operands[at] == self.out.operands[slot] && is_near(pred));
            slots.extend(equal.map(|entry| entry.0));
        }
    }
}
