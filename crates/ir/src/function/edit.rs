//! The changes to values and blocks that all passes share.

use std::sync::Arc;

use wavec_base::{Block, Cfg, Loc, Shape};

use super::{BlockData, Function, INLINE_ARGS, Inst, POOLED, Terminator, Value};
use crate::{Flags, FunctionId, GlobalId, Op, SymbolId};

impl Function {
    #[inline]
    fn stored_args_mut(&mut self, value: Value) -> &mut [Value] {
        let inst = &mut self.insts[value.index()];
        match inst.count {
            POOLED => &mut self.pool[inst.args[0].index()..][..inst.args[1].index()],
            count => &mut inst.args[..count as usize],
        }
    }

    #[inline]
    pub fn set_arg(&mut self, value: Value, index: usize, arg: Value) {
        self.stored_args_mut(value)[index] = arg;
    }

    /// Not for phis, which have [`Function::set_incoming`].
    #[inline]
    pub fn set_args(&mut self, value: Value, args: &[Value]) {
        let inst = &mut self.insts[value.index()];
        if args.len() <= INLINE_ARGS {
            inst.count = args.len() as i8;
            inst.args = std::array::from_fn(|index| args.get(index).copied().unwrap_or_default());
        } else {
            inst.count = POOLED;
            inst.args = [Value(self.pool.len() as u32), Value(args.len() as u32), Value(0)];
            self.pool.extend_from_slice(args);
        }
    }

    pub fn set_incoming(&mut self, phi: Value, incoming: &[(Block, Value)]) {
        let inst = &mut self.insts[phi.index()];
        if inst.count != POOLED || inst.args[1].index() < incoming.len() {
            inst.count = POOLED;
            inst.args[0] = Value(self.pool.len() as u32);
            self.pool.resize(self.pool.len() + 2 * incoming.len(), Value(0));
        }
        inst.args[1] = Value(incoming.len() as u32);
        let (values, blocks) = self.pool[inst.args[0].index()..].split_at_mut(incoming.len());
        for (index, &(block, value)) in incoming.iter().enumerate() {
            (values[index], blocks[index]) = (value, Value(block.0));
        }
    }

    /// Turns an instruction into another of the same type, in place. Its flags are cleared.
    #[inline]
    pub fn rewrite(&mut self, value: Value, op: Op, args: &[Value], imm: u32) {
        self.set_args(value, args);
        self.may_call |= op == Op::Call;
        let inst = &mut self[value];
        (inst.op, inst.imm, inst.flags) = (op, imm, Flags::NONE);
    }

    /// Makes every use of `old` a use of `new`, and removes `old`. Of floating values, only parameters and slot
    /// addresses may be replaced.
    #[inline]
    pub fn replace(&mut self, old: Value, new: Value) {
        let new = self.resolve(new);
        debug_assert!(old != new && self[old].ty == self[new].ty, "replacing {:?} by {:?}", self[old], self[new]);
        self.rewrite(old, Op::Forward, &[new], 0);
    }

    /// Removes an instruction that nothing live uses, even if it has an effect.
    pub fn remove(&mut self, value: Value) {
        self.rewrite(value, Op::Removed, &[], 0);
    }

    /// Follows a renumbering of the module's symbols. The address of one that is gone becomes undefined.
    pub fn rename_symbols(&mut self, rename: impl Fn(SymbolId) -> Option<SymbolId>) {
        let is_address = |op| matches!(op, Op::GlobalAddress | Op::FunctionAddress);
        let addresses: Vec<Value> = self.floating.extract_if(|key, _| is_address(key.0)).map(|entry| entry.1).collect();
        for value in addresses {
            let Inst { op, ty, .. } = self[value];
            match self[value].symbol().and_then(&rename) {
                Some(SymbolId::Global(GlobalId(new)) | SymbolId::Function(FunctionId(new))) => {
                    self[value].imm = new;
                    self.floating.insert((op, ty, new.into()), value);
                }
                None => self.rewrite(value, Op::Undef, &[], 0),
            }
        }
    }

    /// Changes the place of every instruction and terminator.
    pub fn map_locs(&mut self, map: impl Fn(Loc) -> Loc) {
        self.insts.iter_mut().for_each(|inst| inst.loc = map(inst.loc));
        self.blocks.values_mut().for_each(|data| data.loc = map(data.loc));
    }

    /// Makes the phis of `block` take from `new` what they took from `old`.
    pub fn rename_predecessor(&mut self, block: Block, old: Block, new: Block) {
        for &phi in self.blocks[block].phis.iter().filter(|phi| self.insts[phi.index()].op == Op::Phi) {
            let [start, count, _] = self.insts[phi.index()].args.map(Value::index);
            self.pool[start + count..][..count]
                .iter_mut()
                .filter(|pred| pred.0 == old.0)
                .for_each(|pred| pred.0 = new.0);
        }
    }

    /// Puts a new, empty block on the edge.
    pub fn split_edge(&mut self, from: Block, to: Block) -> Block {
        let middle = self.add_block();
        self.blocks[middle].terminator = Terminator::Jump(to);
        self.blocks[from].terminator.map_successors(|target| if target == to { middle } else { target });
        self.rename_predecessor(to, from, middle);
        middle
    }

    /// Moves the instructions from index `at` on, and the terminator, to a new block that `block` jumps to.
    pub fn split_block(&mut self, block: Block, at: usize) -> Block {
        let rest = self.add_block();
        let data = &mut self.blocks[block];
        let (insts, loc) = (data.insts.split_off(at), data.loc);
        let terminator = std::mem::replace(&mut data.terminator, Terminator::Jump(rest));
        insts.iter().for_each(|&value| self[value].block = rest);
        terminator.successors().for_each(|succ| self.rename_predecessor(succ, block, rest));
        self.blocks[rest] = BlockData { phis: Vec::new(), insts, terminator, loc };
        rest
    }

    /// Returns the graph that is left.
    pub fn drop_unreachable_blocks(&mut self) -> Arc<Cfg> {
        let cfg = self.cfg();
        if cfg.order().len() == self.blocks.len() {
            return cfg;
        }
        self.reorder_blocks(cfg.order());
        self.cfg()
    }

    /// Drops the unreachable blocks first.
    pub fn reachable_shape(&mut self) -> Arc<Shape> {
        let cfg = self.drop_unreachable_blocks();
        self.analyses.shape(cfg)
    }

    /// Keeps the blocks of `order`, numbered in that order, and drops the others with their phi entries.
    pub fn reorder_blocks(&mut self, order: &[Block]) {
        let mut renamed = vec![None; self.blocks.len()];
        order.iter().enumerate().for_each(|(new, old)| renamed[old.index()] = Some(Block(new as u32)));
        self.blocks = order.iter().map(|&block| std::mem::take(&mut self.blocks[block])).collect();
        let mut incoming = Vec::new();
        for block in (0..order.len() as u32).map(Block) {
            let mut data = std::mem::take(&mut self.blocks[block]);
            data.terminator.map_successors(|target| renamed[target.index()].expect("a kept block's target is kept"));
            data.phis.retain(|&phi| self[phi].op == Op::Phi);
            for &phi in &data.phis {
                incoming.clear();
                incoming.extend(self.incoming(phi).filter_map(|(pred, value)| Some((renamed[pred.index()]?, value))));
                self.set_incoming(phi, &incoming);
            }
            data.phis.iter().chain(&data.insts).for_each(|&value| self[value].block = block);
            self.blocks[block] = data;
        }
    }
}
