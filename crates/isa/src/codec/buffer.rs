//! Typed and untyped buffer instructions.

use super::Slot;
use super::decoder::Decoder;
use super::encoder::Encoder;
use super::layout::{F, Layout};
use super::operand::no_scalar;
use super::refusal::Why;
use crate::{Encoding, Feature, Files, Flags, Mods, Op, Operand};
use std::mem::take;

const INLINE_ZERO: u32 = 128;

fn address_dwords(mods: &Mods) -> u8 {
    u8::from(mods.offen) + u8::from(mods.idxen) + 2 * u8::from(mods.addr64)
}

/// Before gfx12 a descriptor's field leaves out the two low bits of its register.
pub(super) fn descriptor_shift(layout: &Layout) -> u32 {
    7 - layout.place(F::Base).1
}

fn can_load_to_lds(op: Op) -> bool {
    use Op::*;
    matches!(op, BUFFER_LOAD_U8 | BUFFER_LOAD_I8 | BUFFER_LOAD_U16 | BUFFER_LOAD_I16 | BUFFER_LOAD_B32)
        || matches!(op, BUFFER_LOAD_B96 | BUFFER_LOAD_B128 | BUFFER_LOAD_FORMAT_X | BUFFER_STORE_LDS_B32)
}

impl Encoder<'_> {
    pub fn buffer(&mut self) {
        self.set_opcode(self.site.opcode.into());
        self.set_cache();
        // The cache operations have no operands.
        if !self.info.srcs().is_empty() {
            self.buffer_address();
            self.buffer_data();
        }
        self.flush();
    }

    fn buffer_address(&mut self) {
        let dwords = address_dwords(&self.rest);
        self.require(dwords <= 2, "addr64 excludes offen and idxen");
        match (self.inst.srcs[0], dwords) {
            (Operand::None, 1..) => self.refuse_operand(Slot::Src(0), Why::Files(Files::VGPR)),
            (Operand::Reg(_), 0) => self.refuse_operand(Slot::Src(0), Why::Rule("is not used without offen or idxen")),
            _ => {}
        }
        let modes = [take(&mut self.rest.offen), take(&mut self.rest.idxen), take(&mut self.rest.addr64)];
        for (field, on) in [F::Offen, F::Idxen, F::Addr64].into_iter().zip(modes) {
            self.set(field, on);
        }
        let (addr, rsrc) = (self.register(Slot::Src(0), dwords), self.src_register(1));
        self.set(F::Addr, addr);
        self.set_descriptor(F::Base, 1, rsrc);
        let soffset = match self.inst.srcs[2] {
            Operand::None if self.target.has(Feature::RestrictedSoffset) => no_scalar(self.target),
            Operand::None => INLINE_ZERO,
            _ => self.src(2),
        };
        self.set(F::Soffset, soffset);
        let offset = self.offset();
        self.set_offset(offset);
        if self.site.encoding == Encoding::Mtbuf {
            let format = take(&mut self.rest.family);
            self.set(F::Format, format);
        } else {
            self.set(F::Format, self.layout.has(F::Format));
        }
    }

    pub fn set_descriptor(&mut self, field: F, index: usize, code: u32) {
        if self.inst.srcs[index] == Operand::Reg(crate::Reg::NULL) {
            self.refuse_operand(Slot::Src(index), Why::Rule("cannot be a descriptor"));
        }
        self.set(field, code >> descriptor_shift(self.layout));
    }

    fn buffer_data(&mut self) {
        let lds = take(&mut self.rest.lds);
        if lds {
            self.check_load_to_lds(can_load_to_lds(self.inst.op));
        }
        self.require(lds || self.inst.op != Op::BUFFER_STORE_LDS_B32, "the instruction needs `lds`");
        self.set(F::Lds, lds);
        let tfe = !lds && !self.info.has(Flags::STORE) && take(&mut self.rest.tfe);
        self.set(F::Tfe, tfe);
        let def = self.register(Slot::Def(0), self.target.def_dwords(self.inst.op, 0) + u8::from(tfe));
        let data = if self.info.has(Flags::STORE) { self.src_register(3) } else { def };
        self.set(F::Data, data);
        self.set_data_file(&[3]);
    }
}

impl Decoder<'_> {
    pub fn buffer(&mut self) -> Option<()> {
        let info = self.find_op()?;
        self.inst.mods.lds = self.flag(F::Lds);
        let has_def = self.read_cache();
        if info.srcs().is_empty() {
            return Some(());
        }
        self.read_offset();
        let [offen, idxen, addr64, tfe] = [F::Offen, F::Idxen, F::Addr64, F::Tfe].map(|field| self.flag(field));
        let family = if self.encoding == Encoding::Mtbuf { self.get(F::Format) } else { 0 };
        self.inst.mods = Mods { offen, idxen, addr64, tfe, family, ..self.inst.mods };
        if has_def {
            self.inst.defs[0] = self.data(F::Data, self.target.def_dwords(self.inst.op, 0) + u8::from(tfe));
        }
        self.inst.srcs[0] = self.address(address_dwords(&self.inst.mods));
        self.inst.srcs[1] = self.scalar_register(self.get(F::Base) << descriptor_shift(self.layout), 4)?;
        self.inst.srcs[3] = self.data(F::Data, self.src_dwords(3));
        self.set_src(2, self.get(F::Soffset))
    }
}
