//! Random kernels of physical instructions that crowd a few registers, with loops, joins and empty blocks.
//!
//! A kernel takes one buffer of [`BUFFER_BYTES`], runs one wave, and ends by storing all its data registers.

use wavec_base::Random;
use wavec_isa::Op::*;
use wavec_isa::{Dpp, Feature, File, Form, Inst, Op, Operand, Reg, Target};
use wavec_mach::code::{Code, CodeBlock, Item, Usage};
use wavec_mach::{Block, Condition, Terminator};

const DATA_VGPRS: u16 = 16;
/// Each lane has its own bytes in the buffer and in LDS: a copy of the data, then as much for loads and stores.
const LANE_BYTES: u32 = 128;
/// The lanes' bytes, then constants for scalar loads.
pub const BUFFER_BYTES: u32 = 65 * LANE_BYTES;

const DESCRIPTOR: Reg = Reg::sgpr(4, 4);
const POINTER: Reg = Reg::sgpr(8, 2);
const CONSTANTS: Reg = Reg::sgpr(10, 2);
const FUEL: Reg = Reg::sgpr(24, 1);
const LANE_OFFSET: Reg = Reg::vgpr(16, 1);
const LANE_ADDRESS: Reg = Reg::vgpr(18, 2);

fn inst<const D: usize, const S: usize>(op: Op, defs: [Reg; D], srcs: [Operand; S]) -> Inst {
    let long = op.info().unit.is_valu();
    Inst::new(op, &defs.map(Operand::Reg), &srcs).with_form(if long { Form::Vop3 } else { Form::Short })
}

fn at(mut inst: Inst, offset: u32) -> Inst {
    inst.mods.offset = offset as i32;
    inst.mods.offen = inst.op.info().unit == wavec_isa::Unit::Buffer;
    inst
}

fn int(value: u32) -> Operand {
    Operand::Const(value.into())
}

fn buffer_store(op: Op, data: Reg, offset: u32) -> Inst {
    at(inst(op, [], [LANE_OFFSET.into(), DESCRIPTOR.into(), Operand::None, data.into()]), offset)
}

fn buffer_load(op: Op, data: Reg, offset: u32) -> Inst {
    at(inst(op, [data], [LANE_OFFSET.into(), DESCRIPTOR.into()]), offset)
}

pub struct Generator {
    pub random: Random,
    pub target: Target,
}

impl Generator {
    fn vector(&mut self, dwords: u8) -> Reg {
        let align = u16::from(dwords.min(2));
        Reg::vgpr(self.random.below(usize::from((DATA_VGPRS - u16::from(dwords)) / align) + 1) as u16 * align, dwords)
    }

    fn scalar(&mut self) -> Reg {
        Reg::sgpr(16 + self.random.below(4) as u16, 1)
    }

    fn mask(&mut self) -> Reg {
        let dwords = self.target.mask_dwords();
        *self.random.pick(&[self.target.vcc(), self.target.vcc(), Reg::sgpr(20, dwords), Reg::sgpr(22, dwords)])
    }

    fn for_mask(&self, narrow: Op, wide: Op) -> Op {
        if self.target.is_wave32() { narrow } else { wide }
    }

    fn all_lanes(&self) -> Inst {
        inst(self.for_mask(S_MOV_B32, S_MOV_B64), [self.target.exec()], [Operand::int(-1)])
    }

    fn prologue(&self) -> Vec<Inst> {
        let format = match () {
            _ if self.target.has(Feature::Gfx11Insts) => 0x3100_4000,
            _ if self.target.has(Feature::Gfx10Insts) => 0x3101_6000,
            _ => 0x0002_7000,
        };
        let scalar = |index| Reg::sgpr(index, 1);
        let (high, vcc) = (LANE_ADDRESS.part(1, 1), self.target.vcc());
        let mut insts = vec![
            inst(S_LOAD_B64, [POINTER], [Reg::sgpr(0, 2).into()]),
            inst(S_MOV_B64, [DESCRIPTOR.part(0, 2)], [POINTER.into()]),
            inst(S_MOV_B32, [DESCRIPTOR.part(2, 1)], [int(BUFFER_BYTES)]),
            inst(S_MOV_B32, [DESCRIPTOR.part(3, 1)], [int(format)]),
            inst(S_ADD_CO_U32, [scalar(10)], [scalar(8).into(), int(64 * LANE_BYTES)]),
            inst(S_ADD_CO_CI_U32, [scalar(11)], [scalar(9).into(), int(0)]),
            inst(S_MOV_B32, [Reg::M0], [Operand::int(-1)]),
            inst(S_MOV_B32, [FUEL], [int(5)]),
            inst(S_MOV_B64, [Reg::VCC], [int(9)]),
            inst(S_LOAD_B256, [Reg::sgpr(16, 8)], [CONSTANTS.into()]),
            inst(V_LSHLREV_B32, [LANE_OFFSET], [int(LANE_BYTES.ilog2()), Reg::vgpr(0, 1).into()]),
            inst(V_ADD_CO_U32, [LANE_ADDRESS.part(0, 1), vcc], [scalar(8).into(), LANE_OFFSET.into()]),
            inst(V_MOV_B32, [high], [scalar(9).into()]),
            inst(V_ADD_CO_CI_U32, [high, vcc], [int(0), high.into(), vcc.into()]),
        ];
        insts.extend((0..4).map(|quad| buffer_load(BUFFER_LOAD_B128, Reg::vgpr(4 * quad, 4), 16 * u32::from(quad))));
        insts.push(at(inst(DS_STORE_B32, [], [LANE_OFFSET.into(), LANE_OFFSET.into()]), 0));
        if self.target.has(Feature::Mai) {
            insts.extend((0..8).map(|index| inst(V_ACCVGPR_WRITE_B32, [Reg::agpr(index, 1)], [int(0)])));
        }
        insts
    }

    fn epilogue(&self) -> Vec<Inst> {
        let mix = |index| {
            inst(V_XOR_B32, [Reg::vgpr(index, 1)], [Reg::sgpr(16 + index, 1).into(), Reg::vgpr(index, 1).into()])
        };
        let store = |quad: u16| buffer_store(BUFFER_STORE_B128, Reg::vgpr(4 * quad, 4), 16 * u32::from(quad));
        [self.all_lanes()].into_iter().chain((0..4).map(mix)).chain((0..4).map(store)).collect()
    }

    fn arithmetic(&mut self) -> Inst {
        let [d, a, b, c] = [1; 4].map(|dwords| self.vector(dwords));
        let (s, t, mask, exec) = (self.scalar(), self.scalar(), self.mask(), self.target.exec());
        let (a, b, c) = (a.into(), b.into(), c.into());
        match self.random.below(18) {
            0..=3 => inst(*self.random.pick(&[V_AND_B32, V_XOR_B32, V_ADD_NC_U32, V_LSHLREV_B32]), [d], [a, b]),
            4 if self.random.one_in(2) => {
                inst(V_FMA_F32, [d], [int(0x4049_0fdb), a, *self.random.pick(&[b, d.into()])])
            }
            4 | 5 => inst(V_MOV_B32, [d], [*self.random.pick(&[a, s.into(), int(7)])]),
            6 => inst(V_RCP_F32, [d], [a]),
            7 => inst(V_CMP_LT_U32, [mask], [a, b]),
            8 => inst(V_CNDMASK_B32, [d], [a, b, mask.into()]),
            9 => inst(V_ADD_CO_CI_U32, [d, self.mask()], [a, b, mask.into()]),
            10 => inst(V_READFIRSTLANE_B32, [s], [a]),
            11 => inst(V_READLANE_B32, [s], [a, t.into()]),
            12 => inst(S_ADD_CO_I32, [s], [t.into(), int(1000)]),
            13 => inst(self.for_mask(S_OR_B32, S_OR_B64), [exec], [mask.into(), int(1)]),
            14 => self.all_lanes(),
            15 => inst(V_DIV_FMAS_F32, [d], [a, b, c]),
            16 => inst(V_LSHLREV_B64, [self.vector(2)], [a, self.vector(2).into()]),
            _ => {
                let mut dpp = inst(V_MOV_B32, [d], [a]).with_form(Form::Dpp16);
                dpp.mods.set_dpp(Dpp::new(Dpp::ROW_SHR + 1));
                dpp
            }
        }
    }

    fn memory(&mut self) -> Inst {
        let (word, quad, offset) = (self.vector(1), self.vector(4), 64 + 16 * self.random.below(4) as u32);
        match self.random.below(8) {
            0 => buffer_load(BUFFER_LOAD_B32, word, offset),
            1 => buffer_store(BUFFER_STORE_B128, quad, offset),
            2 => at(inst(GLOBAL_LOAD_B128, [quad], [LANE_OFFSET.into(), POINTER.into()]), offset),
            3 => inst(FLAT_LOAD_B32, [word], [LANE_ADDRESS.into()]),
            4 => inst(DS_STORE_B32, [], [LANE_OFFSET.into(), word.into()]),
            5 | 6 => inst(DS_LOAD_B32, [word], [LANE_OFFSET.into()]),
            _ => at(inst(S_LOAD_B32, [self.scalar()], [CONSTANTS.into()]), offset),
        }
    }

    fn matrix(&mut self) -> Inst {
        if self.target.has(Feature::Wmma) && self.random.one_in(3) {
            let op = V_WMMA_I32_16X16X16_IU4;
            let (size, input) = (self.target.def_dwords(op, 0), self.target.src_dwords(op, 0, &Default::default()));
            let first = 8 * self.random.below(2) as u16;
            let (result, other) = (Reg::vgpr(first, size), Reg::vgpr(8 - first, input));
            return inst(op, [result], [other.into(), other.into(), result.into()]);
        }
        let file =
            if self.target.has(Feature::UnifiedVgprFile) && self.random.one_in(2) { File::Vgpr } else { File::Agpr };
        let [result, accumulator] = [(); 2].map(|()| Reg::new(file, 4 * self.random.below(2) as u16, 4));
        let (a, b, agpr) = (self.vector(1), self.vector(1), Reg::agpr(self.random.below(8) as u16, 1));
        match self.random.below(5) {
            0 => inst(V_ACCVGPR_READ_B32, [a], [agpr.into()]),
            1 => inst(V_ACCVGPR_WRITE_B32, [agpr], [a.into()]),
            2 => inst(V_MFMA_F32_16X16X4_F32, [result], [a.into(), b.into(), accumulator.into()]),
            _ => inst(V_MFMA_I32_4X4X4_16B_I8, [result], [a.into(), b.into(), accumulator.into()]),
        }
    }

    /// Instructions that the target has.
    pub fn items(&mut self, count: usize) -> Vec<Item> {
        let target = self.target;
        let any = || match self.random.below(8) {
            0 | 1 => self.memory(),
            2 => self.matrix(),
            _ => self.arithmetic(),
        };
        let is_legal = |inst: &Inst| target.supports(inst.op) && wavec_isa::try_encode(&target, inst).is_ok();
        std::iter::repeat_with(any).filter(is_legal).take(count).map(Item::from).collect()
    }

    /// A block that may branch to any of the blocks from 1 to `last`. Going back costs fuel.
    pub fn block(&mut self, number: u32, last: u32, length: usize) -> CodeBlock {
        let mut items = self.items(length);
        let (taken, otherwise) = (Block(1 + self.random.below(last as usize) as u32), Block(number + 1));
        let terminator = if taken.0 <= number {
            items.push(inst(S_SUB_CO_I32, [FUEL], [FUEL.into(), int(1)]).into());
            items.push(inst(S_CMP_GT_I32, [], [FUEL.into(), int(0)]).into());
            Terminator::Branch { condition: Condition::SccSet, taken, otherwise }
        } else if self.random.one_in(3) {
            Terminator::Jump(if self.random.one_in(3) { taken } else { otherwise })
        } else if self.random.one_in(3) {
            Terminator::Branch { condition: Condition::ExecEmpty, taken, otherwise }
        } else {
            items.push(inst(S_BITCMP1_B32, [], [self.scalar().into(), int(3)]).into());
            Terminator::Branch { condition: Condition::SccClear, taken, otherwise }
        };
        CodeBlock { items, terminator }
    }

    /// A kernel with a block of each of these lengths.
    pub fn kernel(&mut self, lengths: &[usize]) -> Code {
        let agprs = if self.target.has(Feature::Mai) { 8 } else { 0 };
        let usage = Usage { sgprs: 25, vgprs: 20, agprs, vcc: true, ..Usage::default() };
        let mut code = Code { name: "random".into(), kernel: true, usage, ..Code::default() };
        let plain =
            |insts: Vec<Inst>, terminator| CodeBlock { items: insts.into_iter().map(Item::from).collect(), terminator };
        code.blocks.push(plain(self.prologue(), Terminator::Jump(Block(1))));
        for (number, &length) in (1..).zip(lengths) {
            code.blocks.push(self.block(number, lengths.len() as u32 + 1, length));
        }
        code.blocks.push(plain(self.epilogue(), Terminator::End));
        code
    }
}
