//! Blocks, phis and terminators.

use smallvec::SmallVec;
use wavec_base::Block;
use wavec_ir::{self as ir, Op, Type, Value};
use wavec_isa::Feature;
use wavec_mach::{Bank, BlockData, Condition, Memory, Opcode, Operand, Terminator};

use crate::Selector;
use crate::emit::ZERO;

impl Selector<'_> {
    pub(crate) fn create_blocks(&mut self) {
        self.out.blocks.reserve(self.ir.blocks.len());
        for (block, data) in &self.ir.blocks {
            // The earlier successor comes first: its lanes go on, and the others wait.
            let mut lane_succs = SmallVec::from_slice(self.shape.cfg.succs(block));
            lane_succs.sort_unstable();
            self.out.blocks.push(BlockData {
                insts: Vec::with_capacity(data.insts.len() + data.insts.len().div_ceil(2)),
                phis: Vec::with_capacity(data.phis.len()),
                lane_preds: SmallVec::from_slice(self.shape.cfg.preds(block)),
                lane_succs,
                loop_depth: self.shape.loops.depth(block),
                ..BlockData::default()
            });
        }
        self.out.temps.reserve(self.ir.value_count());
        self.out.operands.reserve(self.ir.value_count() * 3);
    }

    /// Defines a phi's result. Its sources are filled in once every block has been selected.
    pub(crate) fn open_phi(&mut self, phi: Value) {
        let (ty, divergent) = (self.ty(phi), self.uniformity.is_divergent(phi));
        let (opcode, bank) = match ty {
            Type::I1 if divergent => (Opcode::MaskPhi, Bank::Scalar),
            Type::I1 => (Opcode::UniformPhi, Bank::Scalar),
            _ if self.is_accumulator(phi) => (Opcode::LanePhi, Bank::Accumulator),
            _ if divergent || self.is_vector_work(phi) => (Opcode::LanePhi, Bank::Vector),
            _ => (Opcode::UniformPhi, Bank::Scalar),
        };
        let result = self.temp(bank, if ty == Type::I1 { self.target.mask_dwords() } else { ty.dwords() as u8 });
        let sources = SmallVec::<[Operand; 4]>::from_elem(Operand::None, self.shape.cfg.preds(self.block).len());
        let inst = self.out.new_inst(opcode, &[result.into()], &sources);
        self.out.blocks[self.block].phis.push(inst);
        self.define_result(phi, result);
    }

    fn is_accumulator(&self, phi: Value) -> bool {
        self.accumulator_bank() == Bank::Accumulator && self.ir.args(phi).any(|arg| self.ir[arg].op == Op::Matrix)
    }

    /// Whether a uniform phi is better off in VGPRs, as its inputs are there or its arithmetic will be.
    fn is_vector_work(&self, phi: Value) -> bool {
        let ty = self.ty(phi);
        let arrives_in_vgprs = |arg| self.home(arg).is_some_and(|home| self.is_vector(home.word));
        let float_unit_is_vector = ty.is_float() && !(ty == Type::F32 && self.target.has(Feature::SaluFloat));
        float_unit_is_vector || ty.dwords() > 16 || self.ir.args(phi).any(arrives_in_vgprs)
    }

    pub(crate) fn close_phis(&mut self, block: Block) {
        for (index, &phi) in self.ir.blocks[block].phis.iter().enumerate() {
            let inst = self.out.blocks[block].phis[index];
            let bank = self.out.bank(self.out.defs(&inst)[0].temp().expect("a phi has a result"));
            for (pred, value) in self.ir.incoming(phi) {
                self.enter(pred);
                let source = self.phi_source(value, bank);
                let slot = self
                    .shape
                    .cfg
                    .preds(block)
                    .binary_search_by_key(&self.shape.cfg.position(pred), |&it| self.shape.cfg.position(it));
                self.out.sources_mut(&inst)[slot.expect("an entry is for a predecessor")] = source;
            }
        }
    }

    fn phi_source(&mut self, value: Value, bank: Bank) -> Operand {
        if self.ty(value) == Type::I1 {
            return match self.ir[value].op {
                Op::Undef => Operand::Undef(self.target.mask_dwords()),
                _ => self.mask(value),
            };
        }
        let words = self.words_of(value);
        match words[..] {
            _ if words.iter().all(|word| matches!(word, Operand::Undef(_))) => Operand::Undef(words.len() as u8),
            [Operand::Const(low), Operand::Const(high)] => Operand::Const(low | high << 32),
            [first @ Operand::Const(_), ..] if words[1..].iter().all(|&word| word == ZERO) => first,
            [Operand::Reg(_)] => self.collect(bank, &words),
            _ => self.tuple_of(value, 0, &words, bank),
        }
    }

    pub(crate) fn terminate(&mut self, block: Block) {
        self.enter(block);
        self.loc = self.ir.blocks[block].loc;
        self.out.blocks[block].terminator = match self.ir.blocks[block].terminator {
            ir::Terminator::Jump(target) => Terminator::Jump(target),
            ir::Terminator::Branch { condition, if_true, if_false } if self.uniformity.branch_is_divergent(block) => {
                let is_own_mask = matches!(self.ir[condition].op, Op::And | Op::Or);
                let known = self.out.blocks[block].insts.len();
                let mask = self.active_mask(condition, if_true < if_false);
                let data = &mut self.out.blocks[block];
                data.lane_split = mask.part();
                let is_single = data.insts.len() > known || self.usage.is_single(condition) && is_own_mask;
                if let Some(last) = data.insts.last_mut().filter(|_| is_single)
                    && self.out.operands[last.def_range()] == [mask]
                    && last.op().is_some_and(|op| op.info().has(wavec_isa::Flags::WRITES_SCC))
                {
                    last.memory = Memory::BRANCH_MASK;
                }
                Terminator::Diverge
            }
            ir::Terminator::Branch { condition, if_true, if_false } => {
                let negated = self.negated_condition(condition);
                self.set_scc(negated.unwrap_or(condition));
                let condition = if negated.is_some() { Condition::SccClear } else { Condition::SccSet };
                Terminator::Branch { condition, taken: if_true, otherwise: if_false }
            }
            ref end @ (ir::Terminator::Return(_) | ir::Terminator::Unreachable) => {
                if !self.out.kernel {
                    self.return_words(end.args());
                }
                Terminator::End
            }
            ir::Terminator::Switch { .. } => panic!("a switch is not legal"),
        };
    }
}
