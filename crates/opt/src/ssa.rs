//! Turns variables into SSA values, by Cytron et al., "Efficiently Computing Static Single Assignment Form".
//!
//! The user declares where each variable is written, then visits the blocks in dominator preorder. Phis that nothing
//! reads are left for `Function::sweep`.

use smallvec::SmallVec;
use wavec_base::{Cfg, Dominators};
use wavec_ir::{Block, Function, Type, Value};

struct PendingPhi {
    variable: usize,
    phi: Value,
    incoming: SmallVec<[(Block, Value); 2]>,
}

pub(crate) struct Ssa<'a> {
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    frontiers: Vec<SmallVec<[Block; 2]>>,
    phis: Vec<Vec<PendingPhi>>,
    current: Vec<Value>,
    /// The block that changed a variable, and the value before.
    undo: Vec<(Block, usize, Value)>,
    block: Block,
}

impl<'a> Ssa<'a> {
    pub fn new(cfg: &'a Cfg, dominators: &'a Dominators) -> Self {
        let mut frontiers = vec![SmallVec::<[Block; 2]>::new(); cfg.block_count()];
        for &join in cfg.order().iter().filter(|&&block| cfg.preds(block).len() > 1) {
            for &pred in cfg.preds(join) {
                let mut runner = Some(pred);
                while let Some(block) = runner.filter(|_| runner != dominators.parent(join)) {
                    if frontiers[block.index()].last() == Some(&join) {
                        break;
                    }
                    frontiers[block.index()].push(join);
                    runner = dominators.parent(block);
                }
            }
        }
        let phis = frontiers.iter().map(|_| Vec::new()).collect();
        Ssa { cfg, dominators, frontiers, phis, current: Vec::new(), undo: Vec::new(), block: Block::ENTRY }
    }

    /// Adds the next variable, numbered from 0, given the blocks that write it.
    pub fn declare(&mut self, function: &mut Function, ty: Type, mut writers: Vec<Block>) {
        let variable = self.current.len();
        self.current.push(function.undef(ty));
        while let Some(block) = writers.pop() {
            for &join in &self.frontiers[block.index()] {
                let phis = &mut self.phis[join.index()];
                if phis.last().is_none_or(|last| last.variable != variable) {
                    phis.push(PendingPhi { variable, phi: function.add_phi(join, ty, &[]), incoming: SmallVec::new() });
                    writers.push(join);
                }
            }
        }
    }

    pub fn enter(&mut self, block: Block) {
        while let Some((_, variable, old)) = self.undo.pop_if(|entry| !self.dominators.dominates(entry.0, block)) {
            self.current[variable] = old;
        }
        self.block = block;
        for index in 0..self.phis[block.index()].len() {
            let PendingPhi { variable, phi, .. } = self.phis[block.index()][index];
            self.write(variable, phi);
        }
    }

    pub fn read(&self, variable: usize) -> Value {
        self.current[variable]
    }

    pub fn write(&mut self, variable: usize, value: Value) {
        self.undo.push((self.block, variable, std::mem::replace(&mut self.current[variable], value)));
    }

    pub fn leave(&mut self) {
        for succ in self.cfg.succs(self.block) {
            for pending in &mut self.phis[succ.index()] {
                pending.incoming.push((self.block, self.current[pending.variable]));
            }
        }
    }

    pub fn finish(self, function: &mut Function) {
        self.phis.iter().flatten().for_each(|pending| function.set_incoming(pending.phi, &pending.incoming));
    }
}
