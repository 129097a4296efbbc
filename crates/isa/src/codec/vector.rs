//! Vector arithmetic: the short forms, VOP3, VOP3P and MFMA, with SDWA and DPP.

use super::Slot;
use super::decoder::{Decoder, vector_register};
use super::encoder::Encoder;
use super::layout::{self, F, layout, sdwa_layout, vop3_opcodes};
use super::operand::{DPP8, DPP8_FETCH_INACTIVE, DPP16, FIRST_VGPR, SDWA};
use super::refusal::Why;
use crate::syntax::OpSelUse;
use crate::{
    Caps, Dpp, Encoding, Extra, Feature, File, Files, Flags, Form, Generation, Interp, Kind, Matrix, Mods, Omod, Op,
    OpInfo, Operand, OperandType, Reg, Sdwa, Sel, Target, Unit, Unused,
};
use std::mem::take;

const SOURCES: [F; 3] = [F::Src0, F::Src1, F::Src2];
/// In a short form on a true16 target, this bit of a VGPR's number selects the high half.
const HIGH_HALF: u32 = 128;
/// The VOP3P opcode that carries a scaled MFMA's scales.
const LOAD_SCALE: u32 = 0x2c;

/// The sources that have a field in a short form.
#[inline]
pub(super) fn short_sources(info: &OpInfo) -> impl Iterator<Item = usize> {
    (0..info.srcs().len()).filter(|&index| has_short_field(info, index, info.srcs()[index]))
}

#[inline]
fn has_short_field(info: &OpInfo, index: usize, ty: OperandType) -> bool {
    info.tied != Some(index as u8) && ty.kind != Kind::LaneMask && ty.files != Files::LITERAL
}

/// The sources that have a field in VOP3: all but the last, if that is tied.
#[inline]
fn long_source_count(info: &OpInfo) -> usize {
    info.tied.map_or(info.srcs().len(), usize::from).min(3)
}

#[inline]
fn neg_abs_mask(info: &OpInfo) -> u8 {
    let sources = info.srcs()[..long_source_count(info)].iter().enumerate();
    sources.map(|(index, ty)| u8::from(ty.neg_abs) << index).sum()
}

/// Removes the bits of `allowed` from `mask`, and returns those that were set.
#[inline]
fn take_bits(mask: &mut u8, allowed: u8) -> u8 {
    let taken = *mask & allowed;
    *mask &= !allowed;
    taken
}

fn is_agpr(operand: Operand) -> bool {
    operand.reg().is_some_and(|reg| reg.file == File::Agpr)
}

fn is_mfma(target: &Target, info: &OpInfo) -> bool {
    info.unit == Unit::Matrix && target.has(Feature::Mai)
}

/// The feature that a `dpp_ctrl` needs; `None` if it means nothing.
fn dpp_feature(ctrl: u16) -> Option<Feature> {
    match ctrl {
        Dpp::ROW_SHL | Dpp::ROW_SHR | Dpp::ROW_ROR => None,
        0..Dpp::WAVE_SHL | Dpp::ROW_MIRROR | Dpp::ROW_HALF_MIRROR => Some(Feature::Dpp),
        Dpp::WAVE_SHL | Dpp::WAVE_ROL | Dpp::WAVE_SHR | Dpp::WAVE_ROR => Some(Feature::DppWaveShifts),
        Dpp::ROW_BCAST15 | Dpp::ROW_BCAST31 => Some(Feature::DppWaveShifts),
        Dpp::ROW_SHARE..Dpp::ROW_XMASK => Some(Feature::DppRowShare),
        Dpp::ROW_XMASK..0x170 => Some(Feature::Dpp8),
        _ => None,
    }
}

impl Encoder<'_> {
    pub fn vector(&mut self) {
        match self.site.encoding {
            Encoding::Vop3p if is_mfma(self.target, self.info) => self.mfma(),
            Encoding::Vop3p => self.packed(),
            _ if self.form.is_vop3() => self.long(),
            Encoding::Vintrp => self.short_interpolation(),
            _ => self.short(),
        }
    }

    fn short(&mut self) {
        self.set(F::Op, self.site.opcode);
        let (dst, [src0, src1]) = self.short_operands();
        self.set(F::Dst, dst);
        self.set(F::Src1, src1 & 255);
        self.set(F::Src0, self.extension_code().unwrap_or(src0));
        self.flush();
        match self.form {
            Form::Sdwa => self.sdwa(src0, src1),
            Form::Dpp16 | Form::Dpp8 => self.dpp(src0),
            _ => {}
        }
    }

    /// The def's code and the sources'. It checks that the lane masks, which have no field, are VCC.
    #[inline]
    pub fn short_operands(&mut self) -> (u32, [u32; 2]) {
        let (info, free_compare) = (self.info, self.form == Form::Sdwa && self.target.has(Feature::SdwaScalar));
        let mut dst = 0;
        for (index, &ty) in info.defs().iter().enumerate() {
            if ty.kind == Kind::LaneMask && !(index == 0 && free_compare) {
                self.require_vcc(Slot::Def(index));
            } else if ty.kind != Kind::LaneMask && index == 0 {
                dst = self.def(0);
                dst |= self.half(Slot::Def(0), ty, Mods::DEF_HI | info.tied.map_or(0, |tied| 1 << tied));
            }
        }
        if info.srcs().last().is_some_and(|ty| ty.kind == Kind::LaneMask) {
            self.require_vcc(Slot::Src(info.srcs().len() - 1));
        }
        let (mut codes, mut count) = ([0; 2], 0);
        for (index, &ty) in info.srcs().iter().enumerate() {
            if count < codes.len() && has_short_field(info, index, ty) {
                codes[count] = self.src(index) | self.half(Slot::Src(index), ty, 1 << index);
                count += 1;
            }
        }
        (dst, codes)
    }

    #[inline]
    fn require_vcc(&mut self, slot: Slot) {
        if self.inst.operand(slot).reg().is_some_and(|reg| reg != self.target.vcc()) {
            let rule = if self.target.is_wave32() { "must be vcc_lo in this form" } else { "must be vcc in this form" };
            self.refuse_operand(slot, Why::Rule(rule));
        }
    }

    #[inline(always)]
    fn half(&mut self, slot: Slot, ty: OperandType, op_sel_bits: u8) -> u32 {
        if !ty.half {
            return 0;
        }
        match self.inst.operand(slot) {
            Operand::Reg(reg) if reg.is_vector() && self.target.has(Feature::True16) => {
                if u32::from(reg.index) >= HIGH_HALF {
                    self.refuse_operand(slot, Why::Rule("is out of reach: 16-bit operands of this form end at v127"));
                }
                take_bits(&mut self.rest.op_sel, op_sel_bits);
                if self.inst.mods.op_sel >> op_sel_bits.ilog2() & 1 != 0 { HIGH_HALF } else { 0 }
            }
            _ => 0,
        }
    }

    /// What stands in source 0's field when the source is in the next dword.
    #[inline]
    fn extension_code(&self) -> Option<u32> {
        match self.form {
            Form::Sdwa => Some(SDWA),
            Form::Dpp16 | Form::Vop3Dpp16 => Some(DPP16),
            Form::Dpp8 | Form::Vop3Dpp8 if self.inst.mods.family & Mods::DPP8_FETCH_INACTIVE != 0 => {
                Some(DPP8_FETCH_INACTIVE)
            }
            Form::Dpp8 | Form::Vop3Dpp8 => Some(DPP8),
            _ => None,
        }
    }

    fn extension_neg_abs(&mut self) {
        let allowed = neg_abs_mask(self.info) & 3;
        let (neg, abs) = (take_bits(&mut self.rest.neg, allowed), take_bits(&mut self.rest.abs, allowed));
        for (field, bit) in [(F::Neg0, neg & 1), (F::Neg1, neg >> 1), (F::Abs0, abs & 1), (F::Abs1, abs >> 1)] {
            self.set(field, bit);
        }
    }

    fn sdwa(&mut self, src0: u32, src1: u32) {
        self.switch_to(sdwa_layout(self.target.generation(), self.site.encoding));
        let (given, mut kept) = (self.inst.mods.sdwa(), Sdwa::default());
        let fields = [(F::Sel0, F::Sext0, F::Scalar0, src0), (F::Sel1, F::Sext1, F::Scalar1, src1)];
        for (index, (sel, sext, scalar, code)) in short_sources(self.info).zip(fields) {
            (kept.src_sel[index], kept.sext[index]) = (given.src_sel[index], given.sext[index]);
            self.set(sel, kept.src_sel[index] as u8);
            self.set(sext, kept.sext[index]);
            self.set(scalar, code < FIRST_VGPR);
        }
        self.set(F::Src0, src0 & 255);
        if self.layout.has(F::DstSel) && !self.info.defs().is_empty() {
            (kept.dst_sel, kept.dst_unused) = (given.dst_sel, given.dst_unused);
            self.set(F::DstSel, kept.dst_sel as u8);
            self.set(F::DstUnused, kept.dst_unused as u8);
        } else if self.layout.has(F::Sdst) && self.inst.defs[0].reg().is_some_and(|reg| reg != self.target.vcc()) {
            let sdst = self.def(0);
            self.set(F::Sdst, sdst);
            self.set(F::SdstUsed, true);
        }
        self.require(kept == given, "a select names an operand that the instruction does not have");
        self.require(
            self.info.tied.is_none() || self.inst.op == Op::V_PK_FMAC_F16 || given.dst_sel == Sel::Dword,
            "an accumulator needs dst_sel:DWORD",
        );
        self.rest.family = 0;
        self.extension_neg_abs();
        let clamp = take(&mut self.rest.clamp);
        self.set(F::Clamp, clamp);
        self.set_omod();
        self.flush();
    }

    fn dpp(&mut self, src0: u32) {
        let family = take(&mut self.rest.family);
        if matches!(self.form, Form::Dpp8 | Form::Vop3Dpp8) {
            self.switch_to(&layout::DPP8);
            self.set(F::Control, family & !Mods::DPP8_FETCH_INACTIVE);
        } else {
            self.switch_to(&layout::DPP16);
            let dpp = self.inst.mods.dpp();
            match dpp_feature(dpp.ctrl) {
                Some(feature) => self.need(feature, "this DPP control"),
                None => self.refuse(Why::OutOfRange(F::Control.description())),
            }
            if dpp.fetch_inactive {
                self.need(Feature::Dpp8, "fi");
            }
            let wide = self.info.srcs().first().is_some_and(|ty| ty.bits == 64);
            self.require(!wide || dpp.ctrl & !15 == Dpp::ROW_SHARE, "64-bit DPP takes only row_newbcast");
            self.set(F::Control, dpp.ctrl);
            self.set(F::FetchInactive, dpp.fetch_inactive);
            self.set(F::BoundCtrl, dpp.bound_ctrl);
            self.set(F::BankMask, dpp.bank_mask);
            self.set(F::RowMask, dpp.row_mask);
            self.extension_neg_abs();
        }
        self.set(F::Src0, src0 & 255);
        self.flush();
    }

    #[inline]
    fn set_omod(&mut self) {
        if self.site.caps.has(Caps::OMOD) {
            let omod = take(&mut self.rest.omod);
            self.set(F::Omod, omod as u8);
        }
    }

    #[inline]
    fn set_clamp_and_op_sel(&mut self) {
        if self.site.caps.has(Caps::CLAMP) {
            let clamp = take(&mut self.rest.clamp);
            self.set(F::Clamp, clamp);
        }
        if self.rest.op_sel != 0 && self.site.caps.has(Caps::OP_SEL) {
            let meaningful = match OpSelUse::of(self.target, self.inst.op) {
                OpSelUse::Halves => {
                    ((1 << self.info.srcs().len().min(3)) - 1)
                        | Mods::DEF_HI
                        | u8::from(self.info.has(Flags::BYTE_SELECT)) << 2
                }
                OpSelUse::Sources(count) => (1 << count) - 1,
                OpSelUse::DefByte => 0b1100,
                OpSelUse::SourceByte | OpSelUse::IndexKey | OpSelUse::LaneControls => 0b11,
            };
            let op_sel = take_bits(&mut self.rest.op_sel, meaningful);
            self.set(F::OpSel, op_sel);
        }
    }

    /// Sets the sources, from field `first` on, and ends the instruction.
    #[inline]
    fn finish_long(&mut self, first: usize) {
        let (count, mut src0) = (long_source_count(self.info), 0);
        for (index, &field) in SOURCES[first..].iter().enumerate() {
            let mut code = match self.info.srcs().get(index).filter(|_| index < count).map(|ty| ty.kind) {
                Some(Kind::Field(_)) => self.field(index),
                Some(_) => self.src(index),
                None => 0,
            };
            if index == 0 {
                src0 = code;
                code = self.extension_code().unwrap_or(code);
            }
            self.set(field, code);
        }
        self.flush();
        if self.form.is_dpp() {
            self.dpp(src0);
        }
    }

    fn long(&mut self) {
        let generation = self.target.generation();
        if self.site.encoding == Encoding::Vinterp {
            let wait = self.take_interp(|given| Interp { wait: given.wait, ..Interp::default() }).wait;
            self.set(F::Wait, wait);
        } else {
            self.switch_to(layout(generation, Encoding::Vop3));
        }
        self.set(F::Op, vop3_opcodes(generation, self.site.encoding).start + u32::from(self.site.opcode));
        let no_def = self.info.has(Flags::WRITES_EXEC) && self.inst.defs[0].is_none();
        let dst = if no_def { Reg::EXEC.index.into() } else { self.def(0) };
        self.set(F::Dst, dst);
        // An attribute takes source 0's field, and moves the sources up.
        let first = usize::from(self.info.has(Flags::ATTRIBUTE));
        if first == 1 {
            let takes_high = self.site.encoding == Encoding::Vop3;
            let Interp { attr, channel, high, .. } = self.take_interp(|given| Interp {
                wait: 0,
                wait_vm_vsrc: false,
                high: given.high && takes_high,
                ..given
            });
            self.require(attr < 64 && channel < 4, "the attribute is out of range");
            self.set(F::Src0, u32::from(attr) | u32::from(channel) << 6 | u32::from(high) << 8);
        }
        let allowed = if self.rest.neg | self.rest.abs == 0 { 0 } else { neg_abs_mask(self.info) };
        let neg = take_bits(&mut self.rest.neg, allowed);
        self.set(F::Neg, neg << first);
        if self.info.defs().len() == 2 && !self.info.has(Flags::EXCHANGES) {
            let sdst = self.def(1);
            self.set(F::Sdst, sdst);
            self.require(generation >= Generation::Gfx8 || !self.rest.clamp, "with a scalar result there is no clamp");
        } else {
            let abs = take_bits(&mut self.rest.abs, allowed);
            self.set(F::Abs, abs << first);
        }
        if self.info.has(Flags::TRUTH_TABLE) {
            let table = take(&mut self.rest.family);
            self.set(F::Neg, table & 7);
            self.set(F::Abs, table >> 3 & 7);
            self.set(F::Omod, table >> 6);
        }
        self.set_clamp_and_op_sel();
        self.set_omod();
        self.finish_long(first);
    }

    fn packed(&mut self) {
        self.set(F::Op, self.site.opcode);
        let dst = self.def(0);
        self.set(F::Dst, dst);
        let allowed = neg_abs_mask(self.info);
        let neg = take_bits(&mut self.rest.neg, allowed);
        let high = if self.info.has(Flags::MIX) { &mut self.rest.abs } else { &mut self.rest.neg_hi };
        let high = take_bits(high, allowed);
        self.set(F::Neg, neg);
        self.set(F::NegHi, high);
        let selectable =
            if self.info.has_any(Flags::PACKED | Flags::MIX) { (1 << long_source_count(self.info)) - 1 } else { 0 };
        // Bits that select nothing are set. Callers may set them too.
        let op_sel_hi = take_bits(&mut self.rest.op_sel_hi, 7) | 7 & !selectable;
        self.require(self.site.caps.has(Caps::OP_SEL) || op_sel_hi == 7, "op_sel_hi must be all ones here");
        self.set(F::OpSelHi, op_sel_hi & 3);
        self.set(F::OpSelHi2, op_sel_hi >> 2);
        self.set_clamp_and_op_sel();
        self.finish_long(0);
    }

    fn mfma(&mut self) {
        if self.info.has(Flags::SCALED) {
            self.scales();
        }
        self.switch_to(&layout::MFMA);
        self.set(F::Op, self.site.opcode);
        let Matrix { cbsz, abid, blgp } = self.inst.mods.matrix();
        self.rest.family &= 0xff00_0000;
        self.require(!self.info.has(Flags::SPARSE) || blgp == 0, "a sparse MFMA has no blgp");
        self.require(!self.info.has(Flags::MIXED_FORMATS) || cbsz.max(blgp) < 5 && abid == 0, "unknown matrix format");
        self.set(F::Cbsz, cbsz);
        self.set(F::Abid, abid | u8::from(self.info.has(Flags::SCALED)));
        self.set(F::Blgp, blgp);
        let dst = self.def(0);
        self.set(F::Dst, dst);
        let ([def, _], [a, b, c, _]) = (self.inst.defs, self.inst.srcs);
        self.set(F::Acc, is_agpr(def) && self.target.has(Feature::UnifiedVgprFile));
        self.set(F::AccSrcs, u8::from(is_agpr(a)) | u8::from(is_agpr(b)) << 1);
        if let (Operand::Reg(def), Operand::Reg(c), false) = (def, c, self.info.has(Flags::SPARSE)) {
            if def.file != c.file {
                self.refuse_operand(Slot::Src(2), Why::Rule("must be in the same register file as the result"));
            } else if def != c && def.overlaps(c) && def.dwords > 4 {
                self.refuse_operand(Slot::Src(2), Why::Rule("must be the result's registers or none of them"));
            }
        }
        self.finish_long(0);
    }

    fn scales(&mut self) {
        self.set(F::Op, LOAD_SCALE);
        for (slot, field) in [(Slot::Src(3), F::Src0), (Slot::Scale, F::Src1)] {
            let code = match self.inst.operand(slot) {
                Operand::Reg(reg) if reg.file == File::Vgpr => Some(FIRST_VGPR + self.register(slot, 1)),
                Operand::Const(bits) => self.target.inline_code(bits, OperandType::B32).map(u32::from),
                _ => None,
            };
            match code {
                Some(code) => self.set(field, code),
                None => self.refuse_operand(slot, Why::Files(Files::VGPR | Files::INLINE)),
            }
        }
        let (op_sel, op_sel_hi) = (take_bits(&mut self.rest.op_sel, 3), take_bits(&mut self.rest.op_sel_hi, 3));
        self.set(F::OpSel, op_sel);
        self.set(F::OpSelHi, op_sel_hi);
        self.flush();
    }
}

impl Decoder<'_> {
    pub fn vector(&mut self) -> Option<()> {
        match self.encoding {
            Encoding::Vop3 | Encoding::Vinterp => self.long(),
            Encoding::Vop3p => self.packed(),
            Encoding::Vintrp => self.short_interpolation(),
            _ => self.short(),
        }
    }

    fn short(&mut self) -> Option<()> {
        let info = self.find_op()?;
        let (dst, mut src0, src1) = (self.get(F::Dst), self.get(F::Src0), self.get(F::Src1));
        let mut src1 = src1
            + if info.srcs().get(1).is_some_and(|ty| ty.files == Files::SGPR | Files::INLINE) { 0 } else { FIRST_VGPR };
        if src0 == SDWA {
            src0 = self.sdwa(info)?;
            src1 -= if self.flag(F::Scalar1) { src1 & FIRST_VGPR } else { 0 };
        } else if let Some(form) = dpp_form(src0, Form::Dpp16, Form::Dpp8) {
            src0 = self.dpp(form, src0)?;
        }
        self.set_short_operands(dst, [src0, src1])?;
        if self.inst.form == Form::Sdwa && self.flag(F::SdstUsed) && self.target.has_def(self.inst.op, 0) {
            self.set_def(0, self.get(F::Sdst))?;
        }
        Some(())
    }

    #[inline]
    pub fn set_short_operands(&mut self, dst: u32, sources: [u32; 2]) -> Option<()> {
        let (info, vcc) = (self.inst.op.info(), Operand::Reg(self.target.vcc()));
        for (index, &ty) in info.defs().iter().enumerate() {
            if ty.kind == Kind::LaneMask && self.target.has_def(self.inst.op, index) {
                self.inst.defs[index] = vcc;
            } else if ty.kind != Kind::LaneMask && index == 0 {
                let dst = self.without_half(dst, ty, Mods::DEF_HI);
                self.set_def(0, dst)?;
            }
        }
        if info.srcs().last().is_some_and(|ty| ty.kind == Kind::LaneMask) {
            self.inst.srcs[info.srcs().len() - 1] = vcc;
        }
        for (code, index) in sources.into_iter().zip(short_sources(info)) {
            let code = if code >= FIRST_VGPR { self.without_half(code, info.srcs()[index], 1 << index) } else { code };
            self.set_src(index, code)?;
        }
        self.read_required_literal()
    }

    #[inline]
    fn without_half(&mut self, code: u32, ty: OperandType, op_sel_bit: u8) -> u32 {
        if ty.half && code & HIGH_HALF != 0 && self.target.has(Feature::True16) {
            self.inst.mods.op_sel |= op_sel_bit;
            return code - HIGH_HALF;
        }
        code
    }

    fn extension_neg_abs(&mut self) {
        self.inst.mods.neg |= self.byte(F::Neg0) | self.byte(F::Neg1) << 1;
        self.inst.mods.abs |= self.byte(F::Abs0) | self.byte(F::Abs1) << 1;
    }

    /// Returns source 0's code.
    fn sdwa(&mut self, info: &OpInfo) -> Option<u32> {
        self.inst.form = Form::Sdwa;
        self.read_layout(sdwa_layout(self.target.generation(), self.encoding))?;
        let mut sdwa = Sdwa::default();
        for (index, (sel, sext)) in short_sources(info).zip([(F::Sel0, F::Sext0), (F::Sel1, F::Sext1)]) {
            *sdwa.src_sel.get_mut(index)? = *Sel::ALL.get(self.get(sel) as usize)?;
            sdwa.sext[index] = self.flag(sext);
        }
        if self.layout.has(F::DstSel) && !info.defs().is_empty() {
            sdwa.dst_sel = *Sel::ALL.get(self.get(F::DstSel) as usize)?;
            sdwa.dst_unused = *Unused::ALL.get(self.get(F::DstUnused) as usize)?;
        }
        self.inst.mods.set_sdwa(sdwa);
        self.extension_neg_abs();
        self.inst.mods.clamp = self.flag(F::Clamp);
        self.inst.mods.omod = Omod::from_bits(self.get(F::Omod));
        Some(self.get(F::Src0) + if self.flag(F::Scalar0) { 0 } else { FIRST_VGPR })
    }

    /// Returns source 0's code.
    fn dpp(&mut self, form: Form, code: u32) -> Option<u32> {
        self.inst.form = form;
        if code == DPP16 {
            self.read_layout(&layout::DPP16)?;
            self.inst.mods.set_dpp(Dpp {
                ctrl: self.get(F::Control) as u16,
                row_mask: self.byte(F::RowMask),
                bank_mask: self.byte(F::BankMask),
                bound_ctrl: self.flag(F::BoundCtrl),
                fetch_inactive: self.flag(F::FetchInactive),
            });
            if form == Form::Dpp16 {
                self.extension_neg_abs();
            }
        } else {
            self.read_layout(&layout::DPP8)?;
            self.inst.mods.family = self.get(F::Control) | if code == DPP8 { 0 } else { Mods::DPP8_FETCH_INACTIVE };
        }
        Some(FIRST_VGPR + self.get(F::Src0))
    }

    #[inline]
    fn long_sources(&mut self, first: usize) -> Option<()> {
        let info = self.inst.op.info();
        let mut codes = SOURCES.map(|field| self.get(field));
        if let Some(form) = dpp_form(codes[0], Form::Vop3Dpp16, Form::Vop3Dpp8).filter(|_| first == 0) {
            codes[0] = self.dpp(form, codes[0])?;
        }
        for (index, &code) in codes[first..].iter().enumerate().take(long_source_count(info)) {
            match info.srcs()[index].kind {
                Kind::Field(_) => self.inst.srcs[index] = Operand::Const(code.into()),
                _ => self.set_src(index, code)?,
            }
        }
        Some(())
    }

    fn find_long_op(&mut self) -> Option<&'static OpInfo> {
        let opcode = self.get(F::Op);
        for short in [Encoding::Vopc, Encoding::Vop2, Encoding::Vop1, Encoding::Vintrp] {
            let opcodes = vop3_opcodes(self.target.generation(), short);
            if self.encoding == Encoding::Vop3 && opcodes.contains(&opcode) {
                let op = Op::with_opcode(self.target, short, opcode - opcodes.start)?;
                self.inst.op = op;
                return self.target.has_form(op, Form::Vop3).then(|| op.info());
            }
        }
        self.find_op()
    }

    fn long(&mut self) -> Option<()> {
        let info = self.find_long_op()?;
        self.inst.form = Form::Vop3;
        if self.target.has_def(self.inst.op, 0) {
            self.set_def(0, self.get(F::Dst))?;
        }
        let first = usize::from(info.has(Flags::ATTRIBUTE));
        let mut mods =
            Mods { neg: self.byte(F::Neg) >> first, omod: Omod::from_bits(self.get(F::Omod)), ..Mods::default() };
        if info.defs().len() == 2 && !info.has(Flags::EXCHANGES) {
            self.set_def(1, self.get(F::Sdst))?;
            mods.clamp = self.flag(F::Clamp) && self.target.generation() >= Generation::Gfx8;
        } else {
            (mods.abs, mods.op_sel, mods.clamp) =
                (self.byte(F::Abs) >> first, self.byte(F::OpSel), self.flag(F::Clamp));
        }
        if info.has(Flags::TRUTH_TABLE) {
            mods.family = u32::from(take(&mut mods.neg) | take(&mut mods.abs) << 3 | (take(&mut mods.omod) as u8) << 6);
        } else if first == 1 {
            let code = self.get(F::Src0);
            let (attr, channel, high) = (code as u8 & 63, code as u8 >> 6, code >> 8 != 0);
            mods.set_interp(Interp { attr, channel, high, ..Interp::default() });
        } else if self.encoding == Encoding::Vinterp {
            mods.set_interp(Interp { wait: self.byte(F::Wait), ..Interp::default() });
        }
        self.inst.mods = mods;
        self.long_sources(first)
    }

    fn packed(&mut self) -> Option<()> {
        self.inst.form = Form::Vop3;
        let info = self.find_op()?;
        if self.inst.op == Op::V_MFMA_LD_SCALE_B32 {
            let mut joined = self.clone();
            if joined.scaled_mfma().is_some() {
                *self = joined;
                return Some(());
            }
        }
        if is_mfma(self.target, info) {
            self.layout = &layout::MFMA;
            return self.mfma();
        }
        let mut mods =
            Mods { neg: self.byte(F::Neg), op_sel: self.byte(F::OpSel), clamp: self.flag(F::Clamp), ..Mods::default() };
        *(if info.has(Flags::MIX) { &mut mods.abs } else { &mut mods.neg_hi }) = self.byte(F::NegHi);
        if info.has_any(Flags::PACKED | Flags::MIX) {
            mods.op_sel_hi =
                (self.byte(F::OpSelHi) | self.byte(F::OpSelHi2) << 2) & ((1 << long_source_count(info)) - 1);
        }
        self.inst.mods = mods;
        if !info.defs().is_empty() {
            self.set_def(0, self.get(F::Dst))?;
        }
        self.long_sources(0)
    }

    fn scaled_mfma(&mut self) -> Option<()> {
        let scales = [F::Src0, F::Src1].map(|field| match self.get(field) {
            code @ FIRST_VGPR.. => Some(vector_register(File::Vgpr, code - FIRST_VGPR, 1)),
            code => self.target.inline_value(code as u16, OperandType::B32).map(Operand::Const),
        });
        (self.inst.srcs[3], self.inst.extra) = (scales[0]?, Extra::from_scale(scales[1]?));
        (self.inst.mods.op_sel, self.inst.mods.op_sel_hi) = (self.byte(F::OpSel), self.byte(F::OpSelHi));
        self.read_layout(&layout::MFMA)?;
        self.find_op().filter(|_| self.has_prefix() && self.get(F::Abid) == 1)?;
        self.inst.op = match self.inst.op {
            Op::V_MFMA_F32_16X16X128_F8F6F4 => Op::V_MFMA_SCALE_F32_16X16X128_F8F6F4,
            Op::V_MFMA_F32_32X32X64_F8F6F4 => Op::V_MFMA_SCALE_F32_32X32X64_F8F6F4,
            _ => return None,
        };
        self.mfma()
    }

    fn mfma(&mut self) -> Option<()> {
        let info = self.inst.op.info();
        let abid = if info.has(Flags::SCALED) { 0 } else { self.byte(F::Abid) };
        self.inst.mods.set_matrix(Matrix { cbsz: self.byte(F::Cbsz), abid, blgp: self.byte(F::Blgp) });
        self.set_def(0, self.get(F::Dst))?;
        let (results, sources) =
            (self.flag(F::Acc) || !self.target.has(Feature::UnifiedVgprFile), self.get(F::AccSrcs));
        self.long_sources(0)?;
        let ([def, _], [a, b, c, _]) = (&mut self.inst.defs, &mut self.inst.srcs);
        let in_agprs =
            [(def, results), (a, sources & 1 != 0), (b, sources & 2 != 0), (c, results && !info.has(Flags::SPARSE))];
        for (operand, in_agprs) in in_agprs {
            if let (Operand::Reg(reg @ Reg { file: File::Vgpr, .. }), true) = (operand, in_agprs) {
                reg.file = File::Agpr;
            }
        }
        Some(())
    }
}

#[inline]
fn dpp_form(code: u32, dpp16: Form, dpp8: Form) -> Option<Form> {
    match code {
        DPP16 => Some(dpp16),
        DPP8 | DPP8_FETCH_INACTIVE => Some(dpp8),
        _ => None,
    }
}
