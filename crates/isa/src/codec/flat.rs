//! Flat, global and scratch instructions.

use super::Slot;
use super::decoder::Decoder;
use super::encoder::Encoder;
use super::layout::{F, SEGMENTS};
use super::operand::no_scalar;
use super::refusal::Why;
use crate::{Encoding, Feature, Flags, Generation, Op, Target};
use std::mem::take;

/// The loads that can write LDS, with the opcodes that gfx942 gives them when they do.
const LDS_LOADS: [(Op, u32); 12] = [
    (Op::GLOBAL_LOAD_U8, 0x26),
    (Op::GLOBAL_LOAD_I8, 0x27),
    (Op::GLOBAL_LOAD_U16, 0x28),
    (Op::GLOBAL_LOAD_I16, 0x29),
    (Op::GLOBAL_LOAD_B32, 0x2a),
    (Op::GLOBAL_LOAD_B96, 0x7e),
    (Op::GLOBAL_LOAD_B128, 0x7d),
    (Op::SCRATCH_LOAD_U8, 0x26),
    (Op::SCRATCH_LOAD_I8, 0x27),
    (Op::SCRATCH_LOAD_U16, 0x28),
    (Op::SCRATCH_LOAD_I16, 0x29),
    (Op::SCRATCH_LOAD_B32, 0x2a),
];

/// The opcode of `op` as a load into LDS, on targets where that is an instruction of its own, `global_load_lds_*`.
pub fn lds_load_opcode(target: &Target, op: Op) -> Option<u32> {
    let found = LDS_LOADS.iter().find(|(load, _)| *load == op && target.generation() == Generation::Gfx942);
    found.map(|(_, opcode)| *opcode)
}

/// On gfx10.3, the scalar base of a scratch instruction that has neither address.
const NO_ADDRESS: u32 = 0x7f;

/// With a scalar base, a global instruction's vector address is a 32-bit offset.
fn address_dwords(target: &Target, op: Op, has_base: bool) -> u8 {
    let dwords = target.src_dwords(op, 0, &Default::default());
    if has_base { dwords.min(1) } else { dwords }
}

impl Encoder<'_> {
    pub fn flat(&mut self) {
        let (encoding, [vaddr, saddr, ..]) = (self.site.encoding, self.inst.srcs);
        let mut opcode = self.site.opcode.into();
        if take(&mut self.rest.lds) {
            self.check_load_to_lds(LDS_LOADS.iter().any(|(op, _)| *op == self.inst.op));
            match lds_load_opcode(self.target, self.inst.op) {
                Some(own) => opcode = own,
                None => self.set(F::Lds, true),
            }
        }
        self.set(F::Op, opcode);
        self.set(F::Segment, SEGMENTS.iter().position(|&segment| segment == encoding).unwrap_or(0) as u8);
        let offset = self.offset();
        self.set_offset(offset);
        self.set_cache();
        let addr = self.register(Slot::Src(0), address_dwords(self.target, self.inst.op, !saddr.is_none()));
        self.set(F::Addr, addr);
        let mut base = match encoding {
            _ if !saddr.is_none() => self.src_register(1),
            Encoding::Flat if self.target.generation() < Generation::Gfx10 => 0,
            _ => no_scalar(self.target),
        };
        if !saddr.is_none() && (base == no_scalar(self.target) || base == NO_ADDRESS) {
            self.refuse_operand(Slot::Src(1), Why::Rule("cannot be a scalar base"));
        }
        if encoding == Encoding::Scratch {
            match (vaddr.is_none(), saddr.is_none()) {
                (true, true) => self.need(Feature::ScratchNoAddress, "a scratch access with no address"),
                (false, false) => self.need(Feature::ScratchBothAddresses, "a scratch access with two addresses"),
                _ => {}
            }
            if self.layout.has(F::AddrUsed) {
                self.set(F::AddrUsed, !vaddr.is_none());
            } else if vaddr.is_none() && saddr.is_none() {
                base = NO_ADDRESS;
            }
        }
        self.set(F::Base, base);
        if self.info.has(Flags::STORE) {
            let data = self.src_register(2);
            self.set(F::Data, data);
        }
        let def = self.def(0);
        self.set(F::Dst, def);
        self.set_data_file(&[2]);
        self.flush();
    }

    pub fn check_load_to_lds(&mut self, possible: bool) {
        self.need(Feature::LoadToLds, "a load into LDS");
        if !possible {
            self.refuse(Why::Unsupported("lds"));
        } else if self.info.bytes > 4 {
            self.need(Feature::Cdna4Insts, "a load of more than a dword into LDS");
        }
    }
}

impl Decoder<'_> {
    pub fn flat(&mut self) -> Option<()> {
        self.encoding = *SEGMENTS.get(self.get(F::Segment) as usize)?;
        self.inst.mods.lds = self.flag(F::Lds);
        if self.find_op().is_none() {
            let is_this = |&&(op, _): &&(Op, u32)| {
                lds_load_opcode(self.target, op) == Some(self.opcode())
                    && self.target.encoding(op) == Some(self.encoding)
            };
            (self.inst.op, self.inst.mods.lds) = (LDS_LOADS.iter().find(is_this)?.0, true);
        }
        self.read_offset();
        if self.read_cache() {
            self.inst.defs[0] = self.data(F::Dst, self.target.def_dwords(self.inst.op, 0));
        }
        let base = self.get(F::Base);
        let has_base = self.src_dwords(1) != 0 && base != no_scalar(self.target) && base != NO_ADDRESS;
        if has_base {
            self.inst.srcs[1] = self.scalar_register(base, self.src_dwords(1))?;
        }
        let has_address = match self.encoding {
            Encoding::Scratch if self.layout.has(F::AddrUsed) => self.flag(F::AddrUsed),
            Encoding::Scratch => base == no_scalar(self.target),
            _ => true,
        };
        if has_address {
            self.inst.srcs[0] = self.address(address_dwords(self.target, self.inst.op, has_base));
        }
        self.inst.srcs[2] = self.data(F::Data, self.src_dwords(2));
        Some(())
    }
}
