//! Copies instructions and blocks, for inlining, unrolling and rotation.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavec_ir::{Access, Block, Function, Op, Terminator, Value};

/// Values and blocks that have no copy stand for themselves.
#[derive(Clone, Default)]
pub(crate) struct Copier {
    values: FxHashMap<Value, Value>,
    blocks: FxHashMap<Block, Block>,
}

impl Copier {
    pub fn map_value(&mut self, original: Value, copy: Value) {
        self.values.insert(original, copy);
    }

    pub fn value(&self, original: Value) -> Value {
        self.values.get(&original).copied().unwrap_or(original)
    }

    pub fn block(&self, original: Block) -> Block {
        self.blocks.get(&original).copied().unwrap_or(original)
    }

    /// Copies blocks of `source`, or of `target` itself. They may be in any order.
    pub fn copy_blocks(&mut self, target: &mut Function, source: Option<&Function>, blocks: &[Block]) {
        let mut originals = Vec::new();
        for &block in blocks {
            let copy = target.add_block();
            self.blocks.insert(block, copy);
            let mut data = source.unwrap_or(target).blocks[block].clone();
            for list in [&mut data.phis, &mut data.insts] {
                list.retain(|&value| source.unwrap_or(target)[value].op > Op::Removed);
                for value in list {
                    originals.push(*value);
                    *value = self.copy_without_operands(target, source, *value, copy);
                }
            }
            target.blocks[copy] = data;
        }
        originals.iter().for_each(|&original| self.copy_operands(target, source, original));
        for &block in blocks {
            target.blocks[self.block(block)].terminator = self.terminator(source.unwrap_or(target), block);
        }
    }

    /// Appends a copy of an instruction whose operands are already mapped.
    pub fn append(&mut self, function: &mut Function, original: Value, block: Block) {
        let copy = self.copy_without_operands(function, None, original, block);
        self.copy_operands(function, None, original);
        function.blocks[block].insts.push(copy);
    }

    /// Makes a block use the copies in place of the originals.
    pub fn redirect_uses(&self, function: &mut Function, block: Block) {
        let mut data = std::mem::take(&mut function.blocks[block]);
        for &value in data.phis.iter().chain(&data.insts) {
            for index in 0..function.arg_count(value) {
                function.set_arg(value, index, self.value(function.arg(value, index)));
            }
        }
        data.terminator.args_mut().iter_mut().for_each(|arg| *arg = self.value(function.resolve(*arg)));
        function.blocks[block] = data;
    }

    fn terminator(&self, source: &Function, block: Block) -> Terminator {
        let mut terminator = source.blocks[block].terminator.clone();
        terminator.map_successors(|succ| self.block(succ));
        terminator.args_mut().iter_mut().for_each(|arg| *arg = self.value(source.resolve(*arg)));
        if let Terminator::Switch { cases, .. } = &mut terminator {
            cases.iter_mut().for_each(|case| case.0 = self.value(case.0));
        }
        terminator
    }

    fn copy_without_operands(
        &mut self,
        target: &mut Function,
        source: Option<&Function>,
        original: Value,
        block: Block,
    ) -> Value {
        let mut inst = source.unwrap_or(target)[original];
        if inst.op.is_access() {
            // Alias scopes speak of one call or one iteration, not of a copy beside another.
            let access = Access { alias_scopes: 0, noalias_scopes: 0, ..*source.unwrap_or(target).access(original) };
            inst.imm = target.accesses.push(access).0;
        } else if let (Op::Assembly, Some(source)) = (inst.op, source) {
            inst.imm = target.add_assembly(source.assembly[inst.imm as usize].clone());
        }
        let copy = target.create(inst.op, inst.ty, &[], inst.imm);
        (target[copy].flags, target[copy].loc, target[copy].block) = (inst.flags, inst.loc, block);
        self.map_value(original, copy);
        copy
    }

    fn copy_operands(&self, target: &mut Function, source: Option<&Function>, original: Value) {
        let source = source.unwrap_or(target);
        if source[original].op == Op::Phi {
            let incoming: SmallVec<[_; 4]> =
                source.incoming(original).map(|(pred, value)| (self.block(pred), self.value(value))).collect();
            target.set_incoming(self.value(original), &incoming);
        } else {
            let args: SmallVec<[_; 8]> = source.args(original).map(|arg| self.value(arg)).collect();
            target.set_args(self.value(original), &args);
        }
    }
}
