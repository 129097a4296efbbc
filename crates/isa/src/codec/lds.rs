//! DS instructions.

use super::decoder::Decoder;
use super::encoder::Encoder;
use super::layout::F;
use crate::{Feature, Flags};
use std::mem::take;

impl Encoder<'_> {
    pub fn lds(&mut self) {
        self.set(F::Op, self.site.opcode);
        let offset = self.offset();
        self.set_offset(offset);
        if self.info.has(Flags::TWO_ADDRESSES) {
            let offset1 = take(&mut self.rest.offset1);
            self.set(F::Offset1, offset1);
        }
        let gds = take(&mut self.rest.gds);
        if self.info.has(Flags::GDS_ONLY) {
            self.require(gds, "the instruction needs `gds`");
        } else if gds {
            self.need(Feature::Gds, "gds");
        }
        self.set(F::Gds, gds);
        for (index, field) in [F::Addr, F::Data, F::Data1].into_iter().enumerate() {
            if self.info.tied != Some(index as u8) {
                let code = self.src_register(index);
                self.set(field, code);
            }
        }
        let def = self.def(0);
        self.set(F::Dst, def);
        // The global wave sync instructions keep their data in the address field.
        self.set_data_file(if self.info.has(Flags::GDS_ONLY) { &[0, 1] } else { &[1, 2] });
        self.flush();
    }
}

impl Decoder<'_> {
    pub fn lds(&mut self) -> Option<()> {
        let info = self.find_op()?;
        self.read_offset();
        if info.has(Flags::TWO_ADDRESSES) {
            self.inst.mods.offset &= 255;
            self.inst.mods.offset1 = self.byte(F::Offset1);
        }
        self.inst.mods.gds = self.flag(F::Gds);
        self.inst.defs[0] = self.data(F::Dst, self.target.def_dwords(self.inst.op, 0));
        let dwords = self.src_dwords(0);
        self.inst.srcs[0] = if info.has(Flags::GDS_ONLY) { self.data(F::Addr, dwords) } else { self.address(dwords) };
        self.inst.srcs[1] = self.data(F::Data, self.src_dwords(1));
        self.inst.srcs[2] = self.data(F::Data1, self.src_dwords(2));
        Some(())
    }
}
