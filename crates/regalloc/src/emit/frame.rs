//! Private memory: the instructions that reach spill slots, and a callee's prologue and epilogue.

use wavec_isa::{self as isa, Feature, File, Op, Reg};
use wavec_mach::convention::{FRAME_POINTER, STACK_ALIGN, STACK_POINTER};
use wavec_mach::{Memory, Scratch};

use super::{Emitter, constant, slot_offset};
use crate::layout::Spot;
use crate::sequence::Action;

const SCRATCH_LOADS: [Op; 4] =
    [Op::SCRATCH_LOAD_B32, Op::SCRATCH_LOAD_B64, Op::SCRATCH_LOAD_B96, Op::SCRATCH_LOAD_B128];
const SCRATCH_STORES: [Op; 4] =
    [Op::SCRATCH_STORE_B32, Op::SCRATCH_STORE_B64, Op::SCRATCH_STORE_B96, Op::SCRATCH_STORE_B128];

impl Emitter<'_> {
    /// Loads or stores up to `run` dwords, and returns how many.
    pub(super) fn scratch(&mut self, slot: u32, reg: Reg, run: usize, store: bool) -> usize {
        let (target, none) = (self.target, isa::Operand::None);
        // The descriptor interleaves the lanes' dwords, so buffer instructions cannot be wider.
        let wide =
            self.function.scratch == Scratch::Flat && reg.index.is_multiple_of(target.alignment(reg.file, run as u8));
        let dwords = if wide { run } else { 1 };
        let op = match (self.function.scratch, store) {
            (Scratch::Flat, false) => SCRATCH_LOADS[dwords - 1],
            (Scratch::Flat, true) => SCRATCH_STORES[dwords - 1],
            (Scratch::Buffer(_), false) => Op::BUFFER_LOAD_B32,
            (Scratch::Buffer(_), true) => Op::BUFFER_STORE_B32,
        };
        let (base, offset) = self.slot_address(slot, op);
        let data = isa::Operand::Reg(Reg { dwords: dwords as u8, ..reg });
        let (def, data) = if store { (none, data) } else { (data, none) };
        let item = match self.function.scratch {
            Scratch::Flat => self.push(op, &[def], &[none, base, data]),
            Scratch::Buffer(descriptor) => {
                self.note(descriptor);
                self.push(op, &[def], &[none, descriptor.into(), base, data])
            }
        };
        item.inst.mods.offset = offset as i32;
        item.memory = if store { Memory::WRITES_PRIVATE } else { Memory::READS_PRIVATE };
        dwords
    }

    /// A buffer's scalar offset, like the stack pointer that serves as one, counts the bytes of the whole wave.
    fn scaled(&self, bytes: u32) -> isa::Operand {
        constant(bytes.wrapping_mul(if self.function.scratch == Scratch::Flat { 1 } else { self.target.wave_size() }))
    }

    /// The scalar operand and the constant offset with which `op` reaches a slot.
    fn slot_address(&mut self, slot: u32, op: Op) -> (isa::Operand, u32) {
        let offset = slot_offset(self.function, slot);
        let needs_base = self.function.scratch == Scratch::Flat && !self.target.has(Feature::ScratchNoAddress);
        self.frame.into_iter().for_each(|frame| self.note(frame));
        if self.target.offset_range(op).contains(&(offset as i32)) && (self.frame.is_some() || !needs_base) {
            return (self.frame.map_or(isa::Operand::None, Into::into), offset);
        }
        let (base, offset) = (self.layout.spare(File::Sgpr, 0).into(), self.scaled(offset));
        match self.frame {
            None => _ = self.push(Op::S_MOV_B32, &[base], &[offset]),
            // The sum is even, so its lowest bit can keep SCC through the addition.
            Some(frame) => {
                self.push(Op::S_ADD_CO_CI_U32, &[base], &[frame.into(), offset]);
                self.push(Op::S_BITCMP1_B32, &[], &[base, constant(0)]);
                self.push(Op::S_BITSET0_B32, &[base], &[constant(0), base]);
            }
        }
        (base, 0)
    }

    pub(super) fn enter(&mut self) {
        self.transfer_lane_vgprs(true);
        self.transfer_scalars(true);
        if self.function.uses_stack {
            let bytes =
                slot_offset(self.function, self.layout.scratch_slots(self.function)).next_multiple_of(STACK_ALIGN);
            let (stack, bytes) = (STACK_POINTER.into(), self.scaled(bytes));
            self.note(STACK_POINTER);
            self.push(Op::S_MOV_B32, &[FRAME_POINTER.into()], &[stack]);
            if bytes != constant(0) {
                self.push(Op::S_ADD_CO_U32, &[stack], &[stack, bytes]);
            }
        }
    }

    pub(super) fn leave(&mut self) {
        if self.function.uses_stack {
            self.push(Op::S_MOV_B32, &[STACK_POINTER.into()], &[FRAME_POINTER.into()]).memory = Memory::ORDERED;
        }
        self.transfer_scalars(false);
        self.transfer_lane_vgprs(false);
    }

    fn transfer_scalars(&mut self, save: bool) {
        for (reg, spot) in self.layout.saved_scalars.clone() {
            self.note(reg);
            if let Spot::Reg(holder) = spot {
                self.note(holder);
            }
            let (to, from) = if save { (spot, Spot::Reg(reg)) } else { (Spot::Reg(reg), spot) };
            self.transfer(&[Action::Move { to, from }]);
        }
    }

    /// No SGPR is known to be free at a call, so the active lanes and the others take turns.
    pub(super) fn transfer_exposed_vgprs(&mut self, save: bool) {
        if self.layout.exposed_vgprs.is_empty() {
            return;
        }
        let (exec, first) = (self.target.exec().into(), self.layout.first_exposed_slot(self.function));
        for _ in 0..2 {
            for (slot, reg) in (first..).zip(self.layout.exposed_vgprs.clone()) {
                self.scratch(slot, reg, 1, save);
            }
            self.push(if self.target.is_wave32() { Op::S_NOT_B32 } else { Op::S_NOT_B64 }, &[exec], &[exec]);
        }
    }

    /// Their inactive lanes are the caller's too. The frame starts at the stack pointer here, and VCC is free.
    fn transfer_lane_vgprs(&mut self, save: bool) {
        if self.layout.lane_vgprs.is_empty() {
            return;
        }
        let (vcc, wave32) = (self.target.vcc(), self.target.is_wave32());
        let (enable, restore) =
            if wave32 { (Op::S_OR_SAVEEXEC_B32, Op::S_MOV_B32) } else { (Op::S_OR_SAVEEXEC_B64, Op::S_MOV_B64) };
        self.note(vcc);
        self.push(enable, &[vcc.into()], &[isa::Operand::int(-1)]);
        let frame = self.frame.replace(STACK_POINTER);
        let first = self.layout.first_save_slot() + self.layout.saved_vectors.len() as u32;
        for (slot, reg) in (first..).zip(self.layout.lane_vgprs.clone()) {
            self.scratch(slot, reg, 1, save);
        }
        self.frame = frame;
        self.push(restore, &[self.target.exec().into()], &[vcc.into()]);
    }
}
