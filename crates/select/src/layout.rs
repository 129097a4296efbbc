//! Addresses of LDS variables, stack slots and symbols.

use wavec_ir::{AddressSpace, FunctionId, GlobalId, Linkage, Op, Slot, Value, Visibility};
use wavec_isa::Op::S_LOAD_B64;
use wavec_isa::{Feature, Reg};
use wavec_mach::code::Reference;
use wavec_mach::convention::STACK_ALIGN;
use wavec_mach::{Bank, Opcode, Operand, Scratch};

use crate::Selector;
use crate::emit::{Key, ZERO, imm};
use crate::plan::Needs;
use crate::words::Binary;

/// The size of a wave's scratch memory is a field of at least 13 bits that counts KiB.
const MAX_SCRATCH_BYTES_PER_WAVE: u64 = 8191 * 1024;

/// A variable or slot that needs an address. Dynamic LDS has no size.
struct Object {
    value: Value,
    size: u64,
    align: u32,
}

impl Selector<'_> {
    pub(crate) fn lay_out_memory(&mut self) {
        if !self.target.has(Feature::ArchitectedFlatScratch) {
            self.out.scratch = Scratch::Buffer(Reg::sgpr(0, 4));
        }
        let (mut lds, mut slots) = (Vec::new(), Vec::new());
        for value in (0..self.ir.value_count() as u32).map(Value).filter(|&value| self.usage.count(value) > 0) {
            let inst = &self.ir[value];
            match (inst.op, inst.ty.space()) {
                (Op::GlobalAddress, Some(AddressSpace::Local)) => {
                    let global = &self.module.globals[GlobalId(inst.imm)];
                    lds.push(Object { value, size: global.size, align: global.align.max(1) });
                }
                (Op::SlotAddress, _) => {
                    let slot = self.ir.slots[Slot(inst.imm)];
                    slots.push(Object { value, size: slot.size.max(1).into(), align: slot.align.max(4) });
                }
                _ => {}
            }
        }
        let lds_bytes = self.place_lds(lds);
        if !self.out.kernel {
            // The frame is aligned only as the stack is.
            slots.iter_mut().for_each(|slot| slot.size += u64::from(slot.align.saturating_sub(STACK_ALIGN)));
        }
        self.inputs.slots = slots.iter().map(|slot| (slot.value, slot.align)).collect();
        let frame_bytes = self.place(slots, self.incoming_stack_bytes().into()).next_multiple_of(4);
        let limits = [
            (lds_bytes, self.target.lds_bytes().into(), "LDS"),
            (frame_bytes, MAX_SCRATCH_BYTES_PER_WAVE / u64::from(self.target.wave_size()), "private memory"),
        ];
        for (bytes, limit, what) in limits.into_iter().filter(|&(bytes, limit, _)| bytes > limit) {
            let (name, cpu) = (&self.ir.symbol.name, self.target.name());
            self.refuse(format!("`{name}` needs {bytes} bytes of {what}, and {cpu} allows {limit}"));
        }
        (self.out.limits, self.out.frame_bytes) =
            (crate::kernel::limits(self.ir, lds_bytes as u32, self.target), frame_bytes as u32);
        self.kernel.resources.lds_bytes = lds_bytes as u32;
    }

    fn place_lds(&mut self, mut objects: Vec<Object>) -> u64 {
        self.inputs.dynamic_lds = objects.iter().any(|object| object.size == 0);
        if !self.needs.has(Needs::SHARED_LDS) {
            return self.place(objects, 0);
        }
        let plan = self.plan;
        self.inputs.dynamic_lds |= plan.dynamic_lds.is_some();
        objects.retain(|object| {
            let shared = plan.shared_lds.get(&GlobalId(self.ir[object.value].imm)).copied();
            let agreed = shared.or(plan.dynamic_lds.filter(|_| object.size == 0));
            agreed.inspect(|&address| self.define(object.value, imm(address as u32))).is_none()
        });
        let end = self.place(objects, plan.shared_lds_bytes);
        if self.out.kernel { plan.dynamic_lds.unwrap_or(end) } else { 0 }
    }

    /// Turns the slots' offsets into addresses in a callee's frame.
    pub(crate) fn address_slots(&mut self, frame: Operand) {
        for (slot, align) in std::mem::take(&mut self.inputs.slots) {
            let offset = self.word(slot);
            if let (Operand::Const(offset), ..=STACK_ALIGN) = (offset, align) {
                self.inputs.frame_offsets.insert(slot, offset as i64);
            }
            let address = self.binary(Binary::Add, frame, offset);
            let address = if align > STACK_ALIGN { self.aligned_up(address, align) } else { address };
            self.define(slot, address);
        }
    }

    /// Most aligned first, which leaves no padding; all dynamic LDS starts at the end. Returns the size.
    fn place(&mut self, mut objects: Vec<Object>, mut end: u64) -> u64 {
        objects.sort_by_key(|object| (object.size == 0, std::cmp::Reverse(object.align)));
        for object in objects {
            let start = end.next_multiple_of(object.align.into());
            self.define(object.value, imm(start as u32));
            end = start + object.size.min(u32::MAX.into());
        }
        end
    }

    pub(crate) fn symbol_address(&mut self, value: Value) -> Operand {
        let inst = &self.ir[value];
        let symbol = match inst.op {
            Op::GlobalAddress => &self.module.globals[GlobalId(inst.imm)].symbol,
            _ => &self.module.functions[FunctionId(inst.imm)].symbol,
        };
        if !matches!(
            inst.ty.space(),
            Some(AddressSpace::Flat | AddressSpace::Global | AddressSpace::Constant | AddressSpace::Constant32)
        ) {
            self.refuse(format!("the variable `{}` is in an address space that cannot hold one", symbol.name));
            return ZERO;
        }
        // The loader may bind a symbol of default visibility elsewhere.
        let through_got = symbol.linkage != Linkage::Internal && symbol.visibility == Visibility::Default;
        self.share(Key::Symbol(value), &[], |this| {
            let reference = Reference { name: symbol.name.clone(), through_got };
            let symbols = &mut this.out.symbols;
            let index = symbols.iter().position(|known| *known == reference).unwrap_or_else(|| {
                symbols.push(reference);
                symbols.len() - 1
            });
            let address = this.temp(Bank::Scalar, 2).into();
            this.push(Opcode::Address(index as u32), &[address], &[]);
            if !through_got {
                return address;
            }
            let loaded = this.temp(Bank::Scalar, 2).into();
            this.push(Opcode::Real(S_LOAD_B64), &[loaded], &[address]);
            loaded
        })
    }
}
