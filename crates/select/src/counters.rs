//! Clocks, and the counters and semaphores that the data share keeps for whole waves.

use wavec_ir::{AddressSpace, Intrinsic, Value};
use wavec_isa::Feature;
use wavec_isa::Op::{self as Hw, *};
use wavec_mach::{Bank, Memory, Opcode, Operand};

use crate::Selector;
use crate::emit::{ZERO, imm, word_of};
use crate::words::Binary;

/// `hwreg(HW_REG_SHADER_CYCLES, 0, 20)`, and the two halves of the later, wider counter.
const SHORT_CYCLES: u32 = 29 | 19 << 11;
const CYCLES_LOW: u32 = 29 | 31 << 11;
const CYCLES_HIGH: u32 = 30 | 31 << 11;
const MESSAGE_GET_REALTIME: u32 = 131;

impl Selector<'_> {
    fn read_state(&mut self, op: Hw, sources: &[Operand]) -> Operand {
        let result = self.temp(Bank::Scalar, self.target.def_dwords(op, 0)).into();
        self.push(Opcode::Real(op), &[result], sources).memory = Memory::ORDERED | Memory::BOUNDARY;
        result
    }

    pub(crate) fn clock(&mut self, value: Value, is_steady: bool) {
        let (direct, register) = (if is_steady { S_MEMREALTIME } else { S_MEMTIME }, |id| [imm(id)]);
        let whole = if is_steady && self.target.supports(S_SENDMSG_RTN_B64) {
            self.read_state(S_SENDMSG_RTN_B64, &[imm(MESSAGE_GET_REALTIME)])
        } else if is_steady || self.target.supports(direct) {
            self.read_state(direct, &[])
        } else if self.target.has(Feature::Gfx12Insts) {
            // If the low half wrapped between the readings of the high one, the moment of the wrap will do.
            let [before, low, after] =
                [CYCLES_HIGH, CYCLES_LOW, CYCLES_HIGH].map(|id| self.read_state(S_GETREG_B32, &register(id)));
            self.push(Opcode::Real(S_CMP_EQ_U32), &[], &[before, after]);
            let low = self.op(S_CSELECT_B32, &[low, ZERO]);
            return self.define_words(value, &[low, after]);
        } else {
            let low = self.read_state(S_GETREG_B32, &register(SHORT_CYCLES));
            return self.define_words(value, &[low, ZERO]);
        };
        self.define(value, whole);
    }

    /// `ds_append` and `ds_consume`, whose address is in M0.
    pub(crate) fn wave_counter(&mut self, value: Value, op: Hw) {
        let pointer = self.ir.arg(value, 0);
        let gds = self.ty(pointer).space() == Some(AddressSpace::Region) && self.target.has(Feature::Gds);
        if !gds && self.ty(pointer).space() != Some(AddressSpace::Local) {
            return self.refuse(format!("`{op}` needs LDS, or a processor with GDS"));
        }
        let address = self.word(pointer);
        self.set_m0(address);
        let result = self.temp(Bank::Vector, 1).into();
        let inst = self.push(Opcode::Real(op), &[result], &[]);
        (inst.mods.gds, inst.memory) = (gds, Memory::ORDERED);
        self.define(value, result);
    }

    /// A global wave sync, whose resource is named by bits 16 to 21 of M0 plus the offset field.
    pub(crate) fn wave_sync(&mut self, value: Value, intrinsic: Intrinsic) {
        let op = match intrinsic {
            Intrinsic::GwsInit => DS_GWS_INIT,
            Intrinsic::GwsBarrier => DS_GWS_BARRIER,
            Intrinsic::GwsSemaBr => DS_GWS_SEMA_BR,
            Intrinsic::GwsSemaP => DS_GWS_SEMA_P,
            Intrinsic::GwsSemaV => DS_GWS_SEMA_V,
            _ => DS_GWS_SEMA_RELEASE_ALL,
        };
        // Earlier processors leave it to the program to repeat an operation that a context switch interrupted.
        if !self.target.has(Feature::Gfx9Insts) {
            return self.refuse(format!("llvm.{} is not supported on {}", intrinsic.name(), self.target.name()));
        }
        let count = self.ir.arg_count(value);
        // Where tuples must be aligned, so must this one register.
        let data = (count == 2).then(|| {
            let data = self.word(self.ir.arg(value, 0));
            word_of(self.collect(Bank::Vector, &[data, Operand::Undef(1)]), 0)
        });
        let (base, offset) = match self.word(self.ir.arg(value, count - 1)) {
            Operand::Const(resource @ ..=0xffff) => (ZERO, resource as i32),
            resource => {
                let resource = self.in_scalar(resource, 1);
                (self.binary(Binary::Shl, resource, imm(16)), 0)
            }
        };
        self.set_m0(base);
        let inst = self.push_ordered(op, data.as_slice());
        (inst.mods.gds, inst.mods.offset, inst.memory) = (true, offset, Memory::ORDERED | Memory::BOUNDARY);
        // The manuals want a wait for everything straight afterwards.
        self.push_ordered(S_WAITCNT, &[ZERO]).memory |= Memory::BOUNDARY;
    }
}
