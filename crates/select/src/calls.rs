//! Calls, returns and the stack, by LLVM's convention. Every argument and result is one word by now.

use smallvec::SmallVec;
use wavec_ir::{Function, Intrinsic, ParamFlags, Value};
use wavec_isa::Op::*;
use wavec_isa::{Feature, Reg};
use wavec_mach::convention::{FRAME_POINTER, STACK_ALIGN, STACK_POINTER};
use wavec_mach::{Bank, Memory, Opcode, Operand, Part, Scratch};

use crate::Selector;
use crate::emit::{ZERO, imm};
use crate::plan::{INPUTS, Needs};
use crate::words::Binary;

/// Where the first seven of [`INPUTS`] travel.
const INPUT_SGPRS: [Reg; 7] = [
    Reg::sgpr(4, 2),
    Reg::sgpr(6, 2),
    Reg::sgpr(8, 2),
    Reg::sgpr(10, 2),
    Reg::sgpr(12, 1),
    Reg::sgpr(13, 1),
    Reg::sgpr(14, 1),
];
/// The three work-item ids, ten bits each. Arguments take the VGPRs before it.
const PACKED_IDS: Reg = Reg::vgpr(31, 1);
/// No lane's stack has more bytes than this many bits count.
const STACK_SIZE_BITS: u32 = 18;

#[derive(Clone, Copy)]
enum Place {
    Register(Reg),
    /// So many bytes into the callee's frame.
    Stack(u32),
}

impl Selector<'_> {
    /// The places of `count` words, and how many bytes of stack they take. Only a known callee has special ones.
    fn places(&self, callee: Option<&Function>, count: usize) -> (SmallVec<[Place; 8]>, u32) {
        let params = callee.map(|callee| &callee.signature.params[..]).filter(|params| params.len() == count);
        let mut sgprs =
            (0..4).filter(|_| self.out.scratch == Scratch::Flat).chain(16..30).map(|index| Reg::sgpr(index, 1));
        let mut vgprs = (0..PACKED_IDS.index).map(|index| Reg::vgpr(index, 1));
        let mut end = 0u32;
        let place = |index: usize| {
            let (flags, align) =
                params.map_or((ParamFlags::NONE, 4), |params| (params[index].flags, params[index].align));
            let scalar = flags.has(ParamFlags::INREG).then(|| sgprs.next()).flatten();
            let register = scalar.or_else(|| (!flags.has(ParamFlags::STACK)).then(|| vgprs.next()).flatten());
            register.map(Place::Register).unwrap_or_else(|| {
                end = end.next_multiple_of(align) + 4;
                Place::Stack(end - 4)
            })
        };
        ((0..count).map(place).collect(), end)
    }

    /// The bytes at the start of this function's frame that hold its arguments.
    pub(crate) fn incoming_stack_bytes(&self) -> u32 {
        if self.out.kernel { 0 } else { self.places(Some(self.ir), self.ir.signature.params.len()).1 }
    }

    /// The inputs that come in SGPRs, among those that are needed.
    fn passed_inputs(&self, needs: Needs) -> impl Iterator<Item = (Intrinsic, Reg)> + use<> {
        let count = if self.target.has(Feature::ArchitectedSgprs) { 4 } else { INPUT_SGPRS.len() };
        (0..count).filter(move |&bit| needs.has(Needs(1 << bit))).map(|bit| (INPUTS[bit].0, INPUT_SGPRS[bit]))
    }

    pub(crate) fn receive_arguments(&mut self) {
        let (places, _) = self.places(Some(self.ir), self.ir.signature.params.len());
        let params = self.ir.signature.params.iter().map(|param| param.pieces[0].value);
        let params: Vec<_> = params.zip(places).filter(|&(value, _)| self.usage.count(value) > 0).collect();
        let mut defs = Vec::new();
        for (input, reg) in self.passed_inputs(self.needs) {
            let arrived = self.arrive(reg, &mut defs);
            self.inputs.set(input, arrived);
        }
        if self.needs.has_any(Needs::WORKITEM_IDS) {
            let arrived = self.arrive(PACKED_IDS, &mut defs);
            self.inputs.set(Intrinsic::WorkitemIdX, arrived);
        }
        for &(value, place) in &params {
            if let Place::Register(reg) = place {
                let arrived = self.arrive(reg, &mut defs);
                self.define(value, arrived);
            }
        }
        self.push(Opcode::Start, &defs, &[]);
        if self.out.frame_bytes == 0 {
            return;
        }
        let frame = self.stack_address(FRAME_POINTER);
        self.address_slots(frame);
        for (value, place) in params {
            if let Place::Stack(offset) = place {
                let word = self.stack_access(frame, offset, None);
                self.define(value, word);
            }
        }
    }

    /// How far to shift a lane's bytes to get the units of the stack pointer.
    fn stack_scale(&self) -> u32 {
        if self.out.scratch == Scratch::Flat { 0 } else { self.target.wave_size().ilog2() }
    }

    /// The stack or frame pointer as a private pointer.
    pub(crate) fn stack_address(&mut self, pointer: Reg) -> Operand {
        self.out.uses_stack = true;
        let (copy, scale) = (self.temp(Bank::Scalar, 1).into(), self.stack_scale());
        self.push(Opcode::Real(S_MOV_B32), &[copy], &[Operand::Reg(pointer)]).memory = Memory::READS_PRIVATE;
        self.binary(Binary::LShr, copy, imm(scale))
    }

    /// `address` must be uniform.
    pub(crate) fn set_stack_address(&mut self, address: Operand) {
        self.out.uses_stack = true;
        let address = if self.is_vector(address) { self.in_scalar(address, 1) } else { address };
        let scaled = self.binary(Binary::Shl, address, imm(self.stack_scale()));
        self.push(Opcode::Real(S_MOV_B32), &[Operand::Reg(STACK_POINTER)], &[scaled]).memory = Memory::ORDERED;
    }

    /// Stores `data`, or loads a word if there is none.
    fn stack_access(&mut self, base: Operand, offset: u32, data: Option<Operand>) -> Operand {
        let (excess, offset) = self.divide_offset(self.private_load_op(), offset.into());
        let base = self.binary(Binary::Add, base, imm(excess as u32));
        let mut address = self.private_address_at(base, offset);
        let flat = self.out.scratch == Scratch::Flat;
        let (op, result, memory) = match data {
            Some(_) => (if flat { SCRATCH_STORE_B32 } else { BUFFER_STORE_B32 }, None, Memory::WRITES_PRIVATE),
            None => (self.private_load_op(), Some(self.temp(Bank::Vector, 1).into()), Memory::READS_PRIVATE),
        };
        address.operands.extend(data.map(|data| self.in_vector(data, 1)));
        let inst = self.push(Opcode::Real(op), result.as_slice(), &address.operands);
        (inst.mods, inst.memory) = (address.mods, memory);
        result.unwrap_or_default()
    }

    fn pinned(&mut self, operand: Operand, reg: Reg) -> Operand {
        let bank = if reg.is_vector() { Bank::Vector } else { Bank::Scalar };
        let operand = match operand {
            // A constant or a special register gets a copy of its own, whose life ends at once.
            Operand::Const(_) | Operand::Reg(_) | Operand::Undef(_) if reg.dwords == 1 => {
                self.collect(bank, &[operand])
            }
            _ => self.in_bank(bank, operand, reg.dwords),
        };
        Part { pin: Some(reg), ..operand.part().expect("a temporary") }.into()
    }

    pub(crate) fn call(&mut self, call: Value) {
        let callee = self.ir.direct_callee(call);
        if callee.is_some_and(|id| self.module.functions[id].signature.is_kernel) {
            return self.refuse("a kernel cannot be called");
        }
        self.out.uses_stack = true;
        let (places, stack_bytes) =
            self.places(callee.map(|id| &self.module.functions[id]), self.ir.arg_count(call) - 1);
        let mut sources = vec![self.tuple(self.ir.arg(call, 0), Bank::Scalar)];
        let stack = if stack_bytes > 0 { self.stack_address(STACK_POINTER) } else { ZERO };
        for (arg, place) in self.ir.args(call).skip(1).zip(places) {
            match (self.word(arg), place) {
                (Operand::Undef(_), _) => {}
                (word, Place::Register(reg)) => sources.push(self.pinned(word, reg)),
                (word, Place::Stack(offset)) => _ = self.stack_access(stack, offset, Some(word)),
            }
        }
        // The optimizer may have found a pointer's target, which then needs no more than this function was given.
        let needs = self.plan.needs(callee) & self.needs;
        for (input, reg) in self.passed_inputs(needs) {
            let value = self.input(input).expect("an input");
            sources.push(self.pinned(value, reg));
        }
        if needs.has_any(Needs::WORKITEM_IDS) {
            let ids = self.packed_workitem_ids();
            sources.push(self.pinned(ids, PACKED_IDS));
        }
        let mut defs = Vec::new();
        let results: SmallVec<[Operand; 4]> = (0..self.usage.result_count(self.ir, call))
            .map(|index| self.arrive(Reg::vgpr(index as u16, 1), &mut defs))
            .collect();
        self.push(Opcode::Call, &defs, &sources).memory = Memory::ORDERED | Memory::BOUNDARY;
        self.m0 = None;
        self.define_words(call, &results);
    }

    pub(crate) fn return_words(&mut self, values: &[Value]) {
        let mut sources = Vec::new();
        for (&value, index) in values.iter().zip(0..) {
            let word = self.word(value);
            sources.push(self.pinned(word, Reg::vgpr(index, 1)));
        }
        self.push(Opcode::Return, &[], &sources).memory = Memory::ORDERED | Memory::BOUNDARY;
    }

    pub(crate) fn dynamic_alloca(&mut self, value: Value) {
        self.kernel.resources.dynamic_stack = true;
        let size = self.word(self.ir.arg(value, 0));
        // All lanes share the stack pointer. The bits of all their sizes together are under twice the largest.
        let mut most = if self.is_vector(size) { ZERO } else { size };
        for bit in (0..STACK_SIZE_BITS).filter(|_| self.is_vector(size)).collect::<SmallVec<[u32; 18]>>() {
            let lanes = self.bit_is_set(size, bit);
            self.test_active_lanes(lanes);
            let any = self.op(S_CSELECT_B32, &[imm(1 << bit), ZERO]);
            most = self.binary(Binary::Or, most, any);
        }
        let top = self.stack_address(STACK_POINTER);
        let start = self.aligned_up(top, self.ir[value].imm);
        let end = self.binary(Binary::Add, start, most);
        let end = self.aligned_up(end, STACK_ALIGN);
        self.set_stack_address(end);
        self.define(value, start);
    }

    pub(crate) fn aligned_up(&mut self, address: Operand, align: u32) -> Operand {
        let past = self.binary(Binary::Add, address, imm(align.max(1) - 1));
        self.binary(Binary::And, past, imm(align.max(1).wrapping_neg()))
    }
}
