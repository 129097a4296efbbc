//! Addresses of LDS variables, stack slots and symbols.

use wavec_ir::{AddressSpace, FunctionId, GlobalId, Linkage, Op, Slot, Value, Visibility};
use wavec_isa::Op::S_LOAD_B64;
use wavec_mach::code::Reference;
use wavec_mach::{Bank, Opcode, Operand};

use crate::Selector;
use crate::emit::{Key, ZERO, imm};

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
        self.inputs.dynamic_lds = lds.iter().any(|object| object.size == 0);
        let (lds_bytes, frame_bytes) = (self.place(lds), self.place(slots).next_multiple_of(4));
        let limits = [
            (lds_bytes, self.target.lds_bytes().into(), "LDS"),
            (frame_bytes, MAX_SCRATCH_BYTES_PER_WAVE / u64::from(self.target.wave_size()), "private memory"),
        ];
        for (bytes, limit, what) in limits.into_iter().filter(|&(bytes, limit, _)| bytes > limit) {
            let (name, cpu) = (&self.ir.symbol.name, self.target.name());
            self.refuse(format!("`{name}` needs {bytes} bytes of {what}, and {cpu} allows {limit}"));
        }
        (self.out.limits.lds_bytes, self.out.frame_bytes) = (lds_bytes as u32, frame_bytes as u32);
        self.kernel.resources.lds_bytes = lds_bytes as u32;
    }

    /// Most aligned first, which leaves no padding; all dynamic LDS starts at the end. Returns the size.
    fn place(&mut self, mut objects: Vec<Object>) -> u64 {
        objects.sort_by_key(|object| (object.size == 0, std::cmp::Reverse(object.align)));
        let mut end = 0u64;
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
