//! Prints the modifiers that follow the operands, in the order that LLVM's parser expects.

use super::print::Printer;
use super::{Item, Items, OpSelUse, has_neg_lists, names, op_sel_sources};
use crate::codec::lds_load_opcode;
use crate::{Cache, Dpp, Encoding, Feature, Flags, Form, Mods, Op, Unit};

impl Printer<'_> {
    pub fn modifiers(&mut self) {
        match self.inst.op.info().unit {
            Unit::Valu | Unit::Trans | Unit::Matrix => self.vector_modifiers(),
            Unit::Smem => self.scalar_memory_modifiers(),
            Unit::Lds => self.lds_modifiers(),
            Unit::Buffer | Unit::Flat | Unit::Global | Unit::Scratch => self.memory_modifiers(),
            Unit::Image => self.image_modifiers(),
            Unit::Export => {
                let export = self.inst.mods.export();
                self.flags([
                    (export.done, " done"),
                    (export.compr, " compr"),
                    (export.vm, " vm"),
                    (export.row_en, " row_en"),
                ]);
            }
            Unit::Salu | Unit::Branch | Unit::Wait | Unit::Other => {}
        }
    }

    #[inline]
    pub fn flags<const N: usize>(&mut self, flags: [(bool, &str); N]) {
        for (_, name) in flags.into_iter().filter(|(on, _)| *on) {
            self.text(name);
        }
    }

    #[inline]
    fn nonzero(&mut self, name: &str, value: impl Into<i64>) {
        let value = value.into();
        if value != 0 {
            self.text(name);
            self.decimal(value);
        }
    }

    fn list(&mut self, name: &str, values: impl Iterator<Item = u32>) {
        self.text(name);
        for (index, value) in values.enumerate() {
            self.text(if index == 0 { ":[" } else { "," });
            self.decimal(value);
        }
        self.text("]");
    }

    fn bit_list(&mut self, name: &str, bits: u8, count: usize) {
        self.list(name, (0..count).map(|bit| u32::from(bits >> bit & 1)));
    }

    fn vector_modifiers(&mut self) {
        let (info, mods) = (self.inst.op.info(), &self.inst.mods);
        if *mods == Mods::default() && !info.has(Flags::PACKED) && matches!(self.form, Form::Short | Form::Vop3) {
            return;
        }
        if info.has(Flags::TRUTH_TABLE) && mods.family != 0 {
            self.text(" bitop3:");
            self.hex(mods.family);
        }
        self.flags([(info.has(Flags::ATTRIBUTE) && mods.interp().high, " high")]);
        let is_vinterp = self.target.encoding(self.inst.op) == Some(Encoding::Vinterp);
        self.flags([(is_vinterp && mods.clamp, " clamp")]);
        self.op_sel();
        if has_neg_lists(self.target, self.inst) {
            self.packed_modifiers();
        } else if info.has(Flags::MIX) && mods.op_sel_hi != 0 {
            self.bit_list(" op_sel_hi", mods.op_sel_hi, 3);
        }
        self.flags([(!is_vinterp && mods.clamp, " clamp")]);
        self.text(["", " mul:2", " mul:4", " div:2"][mods.omod as usize]);
        match self.form {
            _ if is_vinterp => self.nonzero(" wait_exp:", mods.interp().wait),
            Form::Sdwa => self.sdwa(),
            Form::Dpp16 | Form::Vop3Dpp16 => self.dpp(),
            Form::Dpp8 | Form::Vop3Dpp8 => {
                self.list(" dpp8", (0..8).map(|lane| mods.family >> (3 * lane) & 7));
                self.flags([(mods.family & Mods::DPP8_FETCH_INACTIVE != 0, " fi:1")]);
            }
            _ => {}
        }
    }

    fn op_sel(&mut self) {
        let (op, op_sel) = (self.inst.op, self.inst.mods.op_sel);
        // An accumulator's half is its def's.
        let tied = op.info().tied.filter(|_| !op.info().has(Flags::BYTE_SELECT)).map_or(0, |tied| 1 << tied & 7);
        match OpSelUse::of(self.target, op) {
            _ if op_sel == 0 => {}
            OpSelUse::Halves if op_sel & !self.shown_halves & !tied == 0 => {}
            OpSelUse::Halves => {
                let count = op_sel_sources(op);
                self.bit_list(" op_sel", op_sel & ((1 << count) - 1) | (op_sel >> 3) << count, count + 1);
            }
            OpSelUse::Sources(count) => self.bit_list(" op_sel", op_sel, count),
            OpSelUse::SourceByte => self.nonzero(" byte_sel:", op_sel >> 1 & 1 | (op_sel & 1) << 1),
            OpSelUse::DefByte => self.nonzero(" byte_sel:", op_sel >> 2),
            OpSelUse::IndexKey => self.nonzero(" index_key:", op_sel),
            OpSelUse::LaneControls => self.flags([(op_sel & 2 != 0, " bound_ctrl:1"), (op_sel & 1 != 0, " fi:1")]),
        }
    }

    fn packed_modifiers(&mut self) {
        let (info, mods) = (self.inst.op.info(), &self.inst.mods);
        let count = op_sel_sources(self.inst.op).min(3);
        let all = (1 << count) - 1;
        if info.has(Flags::PACKED) && mods.op_sel_hi & all != all || info.has(Flags::SCALED) && mods.op_sel_hi != 0 {
            self.bit_list(" op_sel_hi", mods.op_sel_hi, count);
        }
        for (name, bits) in [(" neg_lo", mods.neg), (" neg_hi", mods.neg_hi)] {
            if bits != 0 {
                self.bit_list(name, bits, count);
            }
        }
        if info.unit == Unit::Matrix {
            let matrix = mods.matrix();
            self.nonzero(" cbsz:", matrix.cbsz);
            self.nonzero(" abid:", matrix.abid);
            if matrix.blgp != 0 && info.has(Flags::DOUBLE) && self.target.has(Feature::Cdna3Insts) {
                self.bit_list(" neg", matrix.blgp, 3);
            } else {
                self.nonzero(" blgp:", matrix.blgp);
            }
        }
    }

    fn sdwa(&mut self) {
        let (info, sdwa) = (self.inst.op.info(), self.inst.mods.sdwa());
        if !info.defs().is_empty() && self.target.encoding(self.inst.op) != Some(Encoding::Vopc) {
            self.out.extend([" dst_sel:", names::SELECTS[sdwa.dst_sel as usize]]);
            self.out.extend([" dst_unused:", names::UNUSED_BITS[sdwa.dst_unused as usize]]);
        }
        for (name, sel) in [" src0_sel:", " src1_sel:"].into_iter().zip(sdwa.src_sel).take(info.srcs().len()) {
            self.out.extend([name, names::SELECTS[sel as usize]]);
        }
    }

    fn dpp(&mut self) {
        let dpp = self.inst.mods.dpp();
        let other_name = if self.target.has(Feature::Cdna2Insts) { "row_share" } else { "row_newbcast" };
        let mut controls = names::DPP_CONTROLS.iter().filter(|(name, ..)| *name != other_name);
        match dpp.ctrl {
            0..256 => self.list(" quad_perm", (0..4).map(|lane| u32::from(dpp.ctrl >> (2 * lane) & 3))),
            Dpp::ROW_MIRROR => self.text(" row_mirror"),
            Dpp::ROW_HALF_MIRROR => self.text(" row_half_mirror"),
            ctrl => {
                let found = controls.find(|(_, first, low, high)| (*first..=first + high - low).contains(&ctrl));
                let &(name, first, low, _) = found.unwrap_or(&("invalid_dpp_ctrl", 0, 0, 0));
                self.out.extend([" ", name, ":"]);
                self.decimal(ctrl - first + low);
            }
        }
        self.text(" row_mask:");
        self.hex(dpp.row_mask);
        self.text(" bank_mask:");
        self.hex(dpp.bank_mask);
        self.flags([(dpp.bound_ctrl, " bound_ctrl:1"), (dpp.fetch_inactive, " fi:1")]);
    }

    fn cache(&mut self) {
        let (inst, info) = (self.inst, self.inst.op.info());
        let returns = info.has(Flags::ATOMIC) && !inst.defs[0].is_none();
        let cache = if returns { inst.mods.cache | Cache::GLC } else { inst.mods.cache };
        if cache == Cache::NONE {
            return;
        }
        let [glc, slc, dlc, scc] = [Cache::GLC, Cache::SLC, Cache::DLC, Cache::SCC].map(|bit| cache.has(bit));
        if self.target.has(Feature::CacheScopes) {
            let (prefix, hints) = names::temporal_hints(inst.op);
            match (cache.th(), hints[usize::from(cache.th())]) {
                (0, _) => {}
                (3, _) if cache.scope() == 3 && !info.has(Flags::ATOMIC) => self.out.extend([" th:", prefix, "BYPASS"]),
                (th, "") => self.nonzero(" th:", th),
                (_, name) => self.out.extend([" th:", prefix, name]),
            }
            if cache.scope() != 0 {
                self.out.extend([" scope:", names::SCOPES[usize::from(cache.scope())]]);
            }
        } else if self.target.has(Feature::CacheScBits) && info.unit != Unit::Smem {
            self.flags([(glc, " sc0"), (slc, " nt"), (dlc, " dlc"), (scc, " sc1")]);
        } else {
            self.flags([(glc, " glc"), (slc, " slc"), (dlc, " dlc"), (scc, " scc")]);
        }
    }

    fn scalar_memory_modifiers(&mut self) {
        let mods = &self.inst.mods;
        let has_both = !self.inst.srcs[1].is_none() && (mods.offset != 0 || mods.literal != 0);
        if has_both && Items::of(self.target, self.inst.op, true).as_slice().contains(&Item::ScalarOffset) {
            self.text(" offset:");
            self.hex(mods.offset);
        }
        self.cache();
    }

    fn lds_modifiers(&mut self) {
        let mods = &self.inst.mods;
        if matches!(self.inst.op, Op::DS_PARAM_LOAD | Op::DS_DIRECT_LOAD) {
            let renamed = self.target.has(Feature::Gfx12Insts);
            self.text(if renamed { " wait_va_vdst:" } else { " wait_vdst:" });
            self.decimal(mods.interp().wait);
            if renamed {
                self.text(" wait_vm_vsrc:");
                self.decimal(mods.interp().wait_vm_vsrc);
            }
        }
        self.nonzero(if self.inst.op.info().has(Flags::TWO_ADDRESSES) { " offset0:" } else { " offset:" }, mods.offset);
        self.nonzero(" offset1:", mods.offset1);
        self.flags([(mods.gds, " gds")]);
    }

    fn memory_modifiers(&mut self) {
        let (op, mods) = (self.inst.op, &self.inst.mods);
        if self.target.encoding(op) == Some(Encoding::Mtbuf) && mods.family != 1 {
            self.text(" format:");
            self.decimal(mods.family);
        }
        self.flags([(mods.idxen, " idxen"), (mods.offen, " offen"), (mods.addr64, " addr64")]);
        self.nonzero(" offset:", mods.offset);
        let lds = mods.lds && lds_load_opcode(self.target, op).is_none();
        let lds_first = op == Op::BUFFER_STORE_LDS_B32;
        self.flags([(lds && lds_first, " lds")]);
        self.cache();
        self.flags([(lds && !lds_first, " lds"), (mods.tfe, " tfe")]);
    }

    fn image_modifiers(&mut self) {
        let image = self.inst.mods.image();
        if self.inst.op.info().has(Flags::BVH) {
            return self.flags([(image.a16, " a16")]);
        }
        if image.dmask != 0 {
            self.text(" dmask:");
            self.hex(image.dmask);
        }
        if self.target.has(Feature::Gfx10Insts) {
            self.out.extend([" dim:SQ_RSRC_IMG_", names::DIMENSIONS[usize::from(image.dim & 7)]]);
        }
        self.flags([(image.unorm, " unorm")]);
        self.cache();
        let tfe = self.inst.mods.tfe;
        self.flags([
            (image.r128, " r128"),
            (image.a16, " a16"),
            (tfe, " tfe"),
            (image.lwe, " lwe"),
            (image.da, " da"),
            (image.d16, " d16"),
        ]);
    }
}
