//! What a kernel starts with: ids, pointers and arguments ("Initial Kernel Execution State" in LLVM's AMDGPU guide).

use rustc_hash::FxHashMap;
use wavec_elf::{Hidden, HiddenSet, SystemSgpr, UserSgpr};
use wavec_ir::{AddressSpace, Intrinsic, Op, Param, ParamFlags, Value};
use wavec_isa::Op::{S_LOAD_B32, S_MOV_B64};
use wavec_isa::{Feature, Reg};
use wavec_mach::{Bank, Opcode, Operand, Part, Scratch};

use crate::Selector;
use crate::emit::{ZERO, halves_of, imm, word_of};
use crate::memory::scalar_load_op;
use crate::plan::Needs;
use crate::words::Binary;

const MAX_USER_SGPRS: u32 = 16;
/// Where `amd_queue_t` has the high halves of the apertures.
const QUEUE_SHARED_BASE: i32 = 0x40;
const QUEUE_PRIVATE_BASE: i32 = 0x44;
const WORKGROUP_IDS: [SystemSgpr; 3] = [SystemSgpr::WorkgroupIdX, SystemSgpr::WorkgroupIdY, SystemSgpr::WorkgroupIdZ];

/// The hidden arguments that cost the runtime work, and the attribute that says that a kernel does without each.
const OPTIONAL_HIDDEN: [(Hidden, &str); 6] = [
    (Hidden::HostcallBuffer, "amdgpu-no-hostcall-ptr"),
    (Hidden::MultigridSyncArg, "amdgpu-no-multigrid-sync-arg"),
    (Hidden::HeapV1, "amdgpu-no-heap-ptr"),
    (Hidden::DefaultQueue, "amdgpu-no-default-queue"),
    (Hidden::CompletionAction, "amdgpu-no-completion-action"),
    (Hidden::QueuePtr, "amdgpu-no-queue-ptr"),
];

#[derive(Default)]
pub struct Registers {
    user: [Operand; 7],
    workgroup_ids: [Operand; 3],
    workitem_ids: [Operand; 3],
    /// A callee's pointer to the hidden arguments.
    hidden_arguments: Operand,
    /// Each stack slot and its alignment.
    pub slots: Vec<(Value, u32)>,
    /// In a callee, the distance of each slot from the frame pointer, if that is fixed.
    pub frame_offsets: FxHashMap<Value, i64>,
    pub dynamic_lds: bool,
}

impl Registers {
    /// Records what a callee was passed. Its three work-item ids come packed, as x.
    pub fn set(&mut self, input: Intrinsic, operand: Operand) {
        *match input {
            Intrinsic::DispatchPtr => &mut self.user[UserSgpr::DispatchPtr as usize],
            Intrinsic::QueuePtr => &mut self.user[UserSgpr::QueuePtr as usize],
            Intrinsic::DispatchId => &mut self.user[UserSgpr::DispatchId as usize],
            Intrinsic::ImplicitargPtr => &mut self.hidden_arguments,
            Intrinsic::WorkitemIdX => &mut self.workitem_ids[0],
            id => &mut self.workgroup_ids[id as usize - Intrinsic::WorkgroupIdX as usize],
        } = operand;
    }
}

impl Selector<'_> {
    /// A temporary that an instruction is to define in `reg`.
    pub(crate) fn arrive(&mut self, reg: Reg, defs: &mut Vec<Operand>) -> Operand {
        let part = self.temp(if reg.is_vector() { Bank::Vector } else { Bank::Scalar }, reg.dwords);
        defs.push(Part { pin: Some(reg), ..part }.into());
        part.into()
    }

    pub(crate) fn receive_inputs(&mut self) {
        self.enable_inputs();
        let inputs = self.kernel.inputs;
        let mut defs = Vec::new();
        for which in [UserSgpr::DispatchPtr, UserSgpr::QueuePtr, UserSgpr::KernargSegmentPtr, UserSgpr::DispatchId] {
            if let Some(first) = inputs.user_sgpr(which) {
                self.inputs.user[which as usize] = self.arrive(Reg::sgpr(first as u16, 2), &mut defs);
            }
        }
        let first = inputs.first_preloaded_sgpr();
        let mut arguments = Vec::new();
        for sgpr in (first..first + inputs.preloaded_words).step_by(2) {
            let dwords = (first + inputs.preloaded_words - sgpr).min(2) as u8;
            let pair = self.arrive(Reg::sgpr(sgpr as u16, dwords), &mut defs);
            arguments.extend((0..dwords).map(|index| word_of(pair, index)));
        }
        for (axis, which) in WORKGROUP_IDS.into_iter().enumerate() {
            if let Some(sgpr) = inputs.system_sgpr(self.target, which) {
                self.inputs.workgroup_ids[axis] = self.arrive(Reg::sgpr(sgpr as u16, 1), &mut defs);
            }
        }
        for axis in 0..=if self.target.has(Feature::PackedTid) { 0 } else { inputs.last_workitem_id } {
            self.inputs.workitem_ids[axis as usize] = self.arrive(Reg::vgpr(axis as u16, 1), &mut defs);
        }
        self.push(Opcode::Start, &defs, &[]);
        self.define_parameters(&arguments);
    }

    fn enable_inputs(&mut self) {
        let (mut kernarg, mut flat) = (!self.kernel.arguments.is_empty(), false);
        for &value in self.ir.blocks.values().flat_map(|data| &data.insts) {
            let op = self.ir[value].op;
            self.needs |= Needs::of(self.module, self.ir, value, self.target);
            kernarg |= self.ir.intrinsic(value) == Some(Intrinsic::KernargSegmentPtr);
            let is_flat_access = op.is_access() && op != Op::Fence && self.ir.space_of(value) == AddressSpace::Flat;
            flat |= op == Op::Call || is_flat_access && self.out.frame_bytes > 0 || op == Op::DynamicAlloca;
        }
        let (needs, inputs) = (self.needs, &mut self.kernel.inputs);
        let hidden = needs.has(Needs::HIDDEN_ARGUMENTS);
        let varies = |&axis: &u32| {
            needs.has(Needs(Needs::WORKITEM_X.0 << axis)) && self.ir.attributes.max_workitem_id(axis as usize) > 0
        };
        inputs.last_workitem_id = (0..3).rfind(varies).unwrap_or(0);
        inputs.system[..3].copy_from_slice(&[true, needs.has(Needs::WORKGROUP_Y), needs.has(Needs::WORKGROUP_Z)]);
        inputs.user[UserSgpr::DispatchPtr as usize] = needs.has(Needs::DISPATCH_PTR);
        inputs.user[UserSgpr::QueuePtr as usize] = needs.has(Needs::QUEUE_PTR);
        inputs.user[UserSgpr::DispatchId as usize] = needs.has(Needs::DISPATCH_ID);
        inputs.user[UserSgpr::KernargSegmentPtr as usize] = hidden || kernarg;
        if self.out.scratch != Scratch::Flat {
            inputs.user[UserSgpr::PrivateSegmentBuffer as usize] = true;
            inputs.user[UserSgpr::FlatScratchInit as usize] = flat && self.target.has(Feature::FlatAddressSpace);
        }
        if hidden {
            self.declare_hidden_arguments();
        }
        if self.target.has(Feature::KernargPreload) {
            let room = (MAX_USER_SGPRS - self.kernel.inputs.first_preloaded_sgpr()) * 4;
            let ends = self.kernel.arguments.iter().map(|argument| argument.offset + argument.size);
            let wanted =
                |(param, end): &(&Param, u32)| param.flags.has(ParamFlags::INREG) && !param.by_memory && *end <= room;
            let last = self.ir.signature.params.iter().zip(ends).take_while(wanted).last();
            self.kernel.inputs.preloaded_words = last.map_or(0, |(_, end)| end.div_ceil(4));
        }
    }

    fn declare_hidden_arguments(&mut self) {
        let mut hidden = HiddenSet::GRID;
        let wanted = OPTIONAL_HIDDEN.iter().filter(|(_, attribute)| self.ir.attributes.string(attribute).is_none());
        wanted.for_each(|&(argument, _)| hidden.insert(argument));
        if !self.module.printf_formats.is_empty() {
            hidden.insert(Hidden::PrintfBuffer);
        }
        if self.inputs.dynamic_lds {
            hidden.insert(Hidden::DynamicLdsSize);
        }
        if !self.target.has(Feature::ApertureRegs) {
            hidden.insert(Hidden::PrivateBase);
            hidden.insert(Hidden::SharedBase);
        }
        self.kernel.hidden = hidden;
    }

    pub(crate) fn argument_address(&mut self, offset: u32) -> Operand {
        let base = halves_of(self.inputs.user[UserSgpr::KernargSegmentPtr as usize]);
        let sum = self.wide_add(base, [imm(offset), ZERO]);
        self.pair(sum)
    }

    /// The sources and the offset of a scalar load from the argument block.
    pub(crate) fn argument_place(&mut self, offset: u32) -> ([Operand; 2], i32) {
        let (excess, offset) = self.divide_offset(S_LOAD_B32, offset.into());
        ([self.argument_address(excess as u32), Operand::None], offset)
    }

    pub(crate) fn load_arguments(&mut self, offset: u32, dwords: u32) -> Operand {
        let ([base, _], offset) = self.argument_place(offset);
        let result = self.temp(Bank::Scalar, dwords as u8).into();
        self.push(Opcode::Real(scalar_load_op(dwords)), &[result], &[base]).mods.offset = offset;
        result
    }

    /// The value of an intrinsic that reads what the kernel started with.
    pub(crate) fn input(&mut self, intrinsic: Intrinsic) -> Option<Operand> {
        use Intrinsic::*;
        let in_trap_registers = self.target.has(Feature::ArchitectedSgprs);
        let trap_register = |index| Operand::Reg(Reg::ttmp(index, 1));
        Some(match intrinsic {
            WorkitemIdX | WorkitemIdY | WorkitemIdZ => self.workitem_id(intrinsic as usize),
            WorkgroupIdX if in_trap_registers => trap_register(9),
            // An id that is not enabled arrives as zero.
            WorkgroupIdY if in_trap_registers && self.out.kernel && !self.needs.has(Needs::WORKGROUP_Z) => {
                trap_register(7)
            }
            WorkgroupIdY if in_trap_registers => self.binary(Binary::And, trap_register(7), imm(0xffff)),
            WorkgroupIdZ if in_trap_registers => self.binary(Binary::LShr, trap_register(7), imm(16)),
            WorkgroupIdX | WorkgroupIdY | WorkgroupIdZ => {
                self.inputs.workgroup_ids[intrinsic as usize - WorkgroupIdX as usize]
            }
            WaveId if in_trap_registers => self.bit_field(trap_register(8), 25, 5, false),
            WaveId => {
                self.refuse(format!("llvm.amdgcn.wave.id is not available on {}", self.target.name()));
                ZERO
            }
            WavefrontSize => imm(self.target.wave_size()),
            GroupStaticSize => imm(self.kernel.resources.lds_bytes),
            DispatchPtr => self.inputs.user[UserSgpr::DispatchPtr as usize],
            DispatchId => self.inputs.user[UserSgpr::DispatchId as usize],
            QueuePtr => self.inputs.user[UserSgpr::QueuePtr as usize],
            KernargSegmentPtr if !self.out.kernel => ZERO,
            KernargSegmentPtr => self.argument_address(0),
            ImplicitargPtr if !self.out.kernel => self.inputs.hidden_arguments,
            ImplicitargPtr => self.argument_address(self.kernel.hidden_offset()),
            SharedAperture => self.aperture(Reg::SHARED_BASE, Hidden::SharedBase),
            PrivateAperture => self.aperture(Reg::PRIVATE_BASE, Hidden::PrivateBase),
            _ => return None,
        })
    }

    fn workitem_id(&mut self, axis: usize) -> Operand {
        let packed = self.inputs.workitem_ids[0];
        match axis {
            _ if self.ir.attributes.max_workitem_id(axis) == 0 => ZERO,
            _ if !self.out.kernel => self.bit_field(packed, 10 * axis as u32, 10, false),
            _ if !self.target.has(Feature::PackedTid) => self.inputs.workitem_ids[axis],
            // Ids that are not enabled arrive as zero.
            0 if self.kernel.inputs.last_workitem_id == 0 && !self.target.has(Feature::Gfx11Insts) => packed,
            _ => self.bit_field(packed, 10 * axis as u32, 10, false),
        }
    }

    /// The three work-item ids as a callee takes them.
    pub(crate) fn packed_workitem_ids(&mut self) -> Operand {
        let mut packed = self.inputs.workitem_ids[0];
        if self.out.kernel && !self.target.has(Feature::PackedTid) {
            for axis in 1..=self.kernel.inputs.last_workitem_id {
                let shifted = self.binary(Binary::Shl, self.inputs.workitem_ids[axis as usize], imm(10 * axis));
                packed = self.binary(Binary::Or, packed, shifted);
            }
        }
        packed
    }

    fn aperture(&mut self, register: Reg, hidden: Hidden) -> Operand {
        match self.target.has(Feature::ApertureRegs) {
            true => word_of(self.op(S_MOV_B64, &[Operand::Reg(register)]), 1),
            false if self.module.has_short_hidden_arguments() => {
                let (queue, result) =
                    (self.input(Intrinsic::QueuePtr).expect("an input"), self.temp(Bank::Scalar, 1).into());
                let offset = if hidden == Hidden::SharedBase { QUEUE_SHARED_BASE } else { QUEUE_PRIVATE_BASE };
                self.push(Opcode::Real(S_LOAD_B32), &[result], &[queue]).mods.offset = offset;
                result
            }
            false if !self.out.kernel => {
                let result = self.temp(Bank::Scalar, 1).into();
                self.push(Opcode::Real(S_LOAD_B32), &[result], &[self.inputs.hidden_arguments]).mods.offset =
                    hidden.offset() as i32;
                result
            }
            false => self.load_arguments(self.kernel.hidden_offset() + hidden.offset(), 1),
        }
    }
}
