//! Images, exports and interpolation.

use super::Slot;
use super::buffer::descriptor_shift;
use super::decoder::{Decoder, vector_register};
use super::encoder::Encoder;
use super::layout::{F, Layout};
use super::operand::FIRST_VGPR;
use super::refusal::Why;
use crate::image::ray_parts;
use crate::{Export, Extra, Feature, File, Flags, Image, Interp, Kind, Mods, Operand, Reg, Target};
use std::mem::take;

const MORE_ADDRESSES: [F; 4] = [F::Addr1, F::Addr2, F::Addr3, F::Addr4];
const EXPORT_SOURCES: [F; 4] = [F::Src0, F::Src1, F::Src2, F::Src3];

/// The size of each address register when they are given separately, and how many there are.
fn address_list(target: &Target, layout: &Layout, op: crate::Op, mods: &Mods) -> ([u8; 13], usize) {
    let mut sizes = [1; 13];
    if op.info().has(Flags::BVH) && target.has(Feature::PartialNsa) {
        let parts = ray_parts(op, mods.image().a16);
        sizes[..parts.len()].copy_from_slice(parts);
        return (sizes, parts.len());
    }
    let room = match target.has(Feature::PartialNsa) {
        true if layout.has(F::Addr3) && !layout.has(F::Addr4) => 4,
        true => 5,
        false => 13,
    };
    let total = target.image_address_dwords(op, mods);
    let count = total.min(room);
    sizes[usize::from(count) - 1] += total - count;
    (sizes, count.into())
}

/// Assembly has no runs of 13 to 15 registers.
fn run_dwords(total: u8) -> u8 {
    if total > 12 { 16 } else { total }
}

impl Encoder<'_> {
    pub fn image(&mut self) {
        let (inst, image) = (self.inst, self.inst.mods.image());
        self.set_opcode(self.site.opcode.into());
        if self.info.has(Flags::BVH) {
            let usual = image == Image { a16: image.a16, ..self.target.ray_query_fields() };
            self.require(usual && !inst.mods.tfe, "a ray query takes no image modifier but a16");
        } else {
            self.set_cache();
        }
        self.set(F::Dmask, image.dmask);
        self.set(F::Dim, image.dim);
        let Image { unorm, da, r128, a16, lwe, d16, .. } = image;
        let tfe = take(&mut self.rest.tfe);
        for (field, on) in [F::Unorm, F::Da, F::R128, F::A16, F::Lwe, F::D16, F::Tfe]
            .into_iter()
            .zip([unorm, da, r128, a16, lwe, d16, tfe])
        {
            self.set(field, on);
        }
        self.rest.family = 0;
        let dwords = self.target.image_data_dwords(inst.op, &inst.mods);
        let def = self.register(Slot::Def(0), dwords);
        let data = if self.info.has(Flags::STORE) { self.register(Slot::Src(3), dwords) } else { def };
        self.require(inst.defs[0].is_none() || def == data, "an image atomic returns its result in its data");
        self.set(F::Data, data);
        self.set_data_file(&[3]);
        // With r128, the descriptor may be written with either size.
        let short_descriptor = r128 && inst.srcs[1].reg().is_some_and(|reg| reg.dwords == 4);
        let rsrc = if short_descriptor { self.register(Slot::Src(1), 4) } else { self.src_register(1) };
        self.set_descriptor(F::Base, 1, rsrc);
        let sampler = self.src_register(2);
        self.set_descriptor(F::Sampler, 2, sampler);
        self.image_addresses();
    }

    fn image_addresses(&mut self) {
        let inst = self.inst;
        let Operand::Reg(first) = inst.srcs[0] else { return };
        let total = self.target.image_address_dwords(inst.op, &inst.mods);
        if inst.extra == Extra::None && !self.layout.has(F::Addr1) {
            let unknown = !self.layout.has(F::Dim) || (5..8).contains(&total) && first.dwords == 8;
            let addr = self.register(Slot::Src(0), if unknown { first.dwords } else { run_dwords(total) });
            self.set(F::Addr, addr);
            return self.flush();
        }
        let (sizes, count) = address_list(self.target, self.layout, inst.op, &inst.mods);
        self.require(1 + inst.extra.regs().count() == count, "the number of addresses does not fit dim and a16");
        let mut codes = [0; 16];
        for (index, reg) in [first].into_iter().chain(inst.extra.regs()).enumerate() {
            codes[index] = self.checked_register(Slot::Src(0), reg, sizes[index]) as u8;
        }
        self.set(F::Addr, codes[0]);
        if self.layout.has(F::Addr1) {
            MORE_ADDRESSES.into_iter().zip(&codes[1..]).for_each(|(field, &code)| self.set(field, code));
            return self.flush();
        }
        let more = (count - 1).div_ceil(4);
        self.set(F::Nsa, more as u8);
        self.flush();
        codes[1..].as_chunks().0[..more].iter().for_each(|&word| self.push(u32::from_le_bytes(word)));
    }

    pub fn export(&mut self) {
        let export = self.inst.mods.export();
        self.rest.family = 0;
        self.set(F::Target, export.target);
        for (field, on) in
            [(F::Done, export.done), (F::Compr, export.compr), (F::Vm, export.vm), (F::RowEn, export.row_en)]
        {
            self.set(field, on);
        }
        let srcs = self.inst.srcs;
        self.require(
            !export.compr || srcs[0] == srcs[1] && srcs[2] == srcs[3],
            "a compressed export names each register twice",
        );
        for index in 0..4 {
            let code = self.src_register(index);
            self.set(EXPORT_SOURCES[index >> u8::from(export.compr)], code);
            self.set(F::Enable, u8::from(!srcs[index].is_none()) << index);
        }
        self.flush();
    }

    /// The interpolation fields, refused unless `keep` leaves them as they are.
    pub fn take_interp(&mut self, keep: impl Fn(Interp) -> Interp) -> Interp {
        let given = self.inst.mods.interp();
        if keep(given) != given {
            self.refuse(Why::Unsupported("these interpolation modifiers"));
        }
        self.rest.family = 0;
        given
    }

    pub fn short_interpolation(&mut self) {
        let is_param = matches!(self.info.srcs()[0].kind, Kind::Field(_));
        let src = if is_param { self.field(0) } else { self.src_register(0) };
        self.set(F::Src0, src);
        self.direct_load();
    }

    pub fn direct_load(&mut self) {
        self.set(F::Op, self.site.opcode);
        let def = self.def(0);
        self.set(F::Dst, def);
        let interp = self.take_interp(|given| Interp { high: false, ..given });
        self.set(F::Attr, interp.attr);
        self.set(F::Channel, interp.channel);
        self.set(F::Wait, interp.wait);
        self.set(F::WaitVmVsrc, interp.wait_vm_vsrc);
        self.flush();
    }
}

impl Decoder<'_> {
    pub fn image(&mut self) -> Option<()> {
        let info = self.find_op()?;
        let [unorm, da, r128, a16, lwe, d16] =
            [F::Unorm, F::Da, F::R128, F::A16, F::Lwe, F::D16].map(|field| self.flag(field));
        self.inst.mods.set_image(Image {
            dmask: self.byte(F::Dmask),
            dim: self.byte(F::Dim),
            unorm,
            da,
            r128,
            a16,
            lwe,
            d16,
        });
        self.inst.mods.tfe = self.flag(F::Tfe);
        let data = self.data(F::Data, self.target.image_data_dwords(self.inst.op, &self.inst.mods));
        if self.read_cache() {
            self.inst.defs[0] = data;
        }
        if info.has(Flags::STORE) {
            self.inst.srcs[3] = data;
        }
        for (index, field) in [(1, F::Base), (2, F::Sampler)] {
            if self.src_dwords(index) != 0 {
                let code = self.get(field) << descriptor_shift(self.layout);
                self.inst.srcs[index] = self.scalar_register(code, self.src_dwords(index))?;
            }
        }
        self.image_addresses()
    }

    fn image_addresses(&mut self) -> Option<()> {
        let (op, mods) = (self.inst.op, self.inst.mods);
        if !self.flag(F::Nsa) && !self.layout.has(F::Addr1) {
            // Before gfx10 the size is a guess, and must not make the instruction illegal.
            let dwords = run_dwords(self.target.image_address_dwords(op, &mods));
            let first = self.get(F::Addr) as u16;
            let fits =
                first.is_multiple_of(self.target.alignment(File::Vgpr, dwords)) && first + u16::from(dwords) <= 256;
            self.inst.srcs[0] = self.address(if fits || self.layout.has(F::Dim) { dwords } else { 1 });
            return Some(());
        }
        let mut codes = [0; 12];
        codes[..4].copy_from_slice(&MORE_ADDRESSES.map(|field| self.byte(field)));
        for word in &mut codes.as_chunks_mut().0[..self.get(F::Nsa) as usize] {
            *word = self.next_word()?.to_le_bytes();
        }
        let (sizes, count) = address_list(self.target, self.layout, op, &mods);
        let regs: [Reg; 12] = std::array::from_fn(|index| Reg::vgpr(codes[index].into(), sizes[index + 1]));
        self.inst.srcs[0] = self.address(sizes[0]);
        self.inst.extra = Extra::addresses(&regs[..count - 1])?;
        Some(())
    }

    pub fn export(&mut self) -> Option<()> {
        self.find_op()?;
        let [done, compr, vm, row_en] = [F::Done, F::Compr, F::Vm, F::RowEn].map(|field| self.flag(field));
        self.inst.mods.set_export(Export { target: self.byte(F::Target), done, compr, vm, row_en });
        for index in 0..4 {
            let code = self.get(EXPORT_SOURCES[index >> u8::from(compr)]);
            self.inst.srcs[index] = vector_register(File::Vgpr, code, self.byte(F::Enable) >> index & 1);
        }
        Some(())
    }

    pub fn short_interpolation(&mut self) -> Option<()> {
        self.direct_load()?;
        match self.inst.op.info().srcs()[0].kind {
            Kind::Field(_) => self.inst.srcs[0] = Operand::Const(self.get(F::Src0).into()),
            _ => self.set_src(0, FIRST_VGPR + self.get(F::Src0))?,
        }
        Some(())
    }

    pub fn direct_load(&mut self) -> Option<()> {
        let named = u8::from(self.find_op()?.has(Flags::ATTRIBUTE));
        let (attr, channel) = (named * self.byte(F::Attr), named * self.byte(F::Channel));
        let (wait, wait_vm_vsrc) = (self.byte(F::Wait), self.flag(F::WaitVmVsrc));
        self.inst.mods.set_interp(Interp { attr, channel, high: false, wait, wait_vm_vsrc });
        self.set_def(0, self.get(F::Dst))
    }
}
