//! What the encoders of all families share.
//!
//! The first refusal is kept and the work goes on, so that the families need not check each step. A family takes the
//! modifiers that it encodes out of `rest`; one that is left over at the end is refused.

use super::layout::{F, Layout, layout};
use super::operand::{FIRST_VGPR, scalar_code};
use super::refusal::Why;
use super::{Refusal, Slot, Words};
use crate::check::ScalarReads;
use crate::constant::LITERAL;
use crate::op::Site;
use crate::{
    Cache, Extra, Feature, File, Files, Flags, Form, Illegal, Inst, Mods, OpInfo, Operand, OperandType, Reg, Source,
    Target, Unit,
};
use std::mem::take;

pub(super) struct Encoder<'a> {
    pub target: &'a Target,
    pub inst: &'a Inst,
    pub info: &'static OpInfo,
    pub site: &'static Site,
    pub form: Form,
    pub layout: &'static Layout,
    pub rest: Mods,
    pub reads: ScalarReads,
    bits: [u32; 4],
    words: Words,
    refusal: Option<Refusal>,
}

impl<'a> Encoder<'a> {
    /// Checks the form. `reads` has what the first half of a pair reads.
    #[inline(always)]
    pub fn new(target: &'a Target, inst: &'a Inst, reads: ScalarReads) -> Result<Self, Refusal> {
        let site = target.site(inst.op).ok_or(Refusal { why: Why::Op, slot: None })?;
        let form = target.resolve_site_form(inst.op, site, inst.form).ok_or(Refusal { why: Why::Form, slot: None })?;
        let (info, layout) = (inst.op.info(), layout(target.generation(), site.encoding));
        let rest = Mods { literal: 0, ..inst.mods };
        let (bits, words) = ([layout.prefix, 0, 0, 0], Words::default());
        Ok(Encoder { target, inst, info, site, form, layout, rest, reads, bits, words, refusal: None })
    }

    /// Checks the kinds of all operands, the constant bus and ties. It comes before any field is set.
    #[inline(always)]
    pub fn check_operands(&mut self) -> Result<(), Refusal> {
        let Encoder { target, inst, site, form, .. } = *self;
        if !target.are_ordinary(inst.op, form, &inst.mods, inst.sources(target), &mut self.reads.literal) {
            check_sources(target, inst, site, form, &mut self.reads)?;
        }
        if !self.has_ordinary_def() {
            self.check_defs();
        }
        Ok(())
    }

    /// Most instructions write one ordinary register, and have nothing else to check.
    #[inline(always)]
    fn has_ordinary_def(&self) -> bool {
        let (inst, info) = (self.inst, self.info);
        let ([Operand::Reg(reg), Operand::None], [ty]) = (&inst.defs, info.defs()) else { return false };
        reg.file != File::Agpr
            && ty.files.has(reg.file.into())
            && !reg.is_read_only()
            && info.tied.is_none()
            && info.unit != Unit::Matrix
            && !(inst.mods.lds || info.has_any(Flags::WRITES_EXEC | Flags::EXCHANGES))
            && matches!(inst.extra, Extra::None)
    }

    fn check_defs(&mut self) {
        let (inst, info) = (self.inst, self.info);
        for (index, def) in inst.defs.into_iter().enumerate() {
            let unwanted = inst.mods.lds || !self.target.has_def(inst.op, index);
            let files = if unwanted { Files::NONE } else { self.target.def_files(inst.op, index) };
            let fits = match def {
                Operand::Reg(reg) => files.has(reg.file.into()) && !reg.is_read_only(),
                Operand::None => unwanted || info.has(Flags::ATOMIC) && info.unit != Unit::Lds,
                Operand::Const(_) => false,
            };
            if !fits {
                self.refuse_operand(Slot::Def(index), Why::Files(files));
            }
        }
        if let Some(tied) = info.tied.map(usize::from)
            && let (Operand::Reg(def), Operand::Reg(src)) = (inst.defs[0], inst.srcs[tied])
            && (def.unit() != src.unit() || def.dwords != src.dwords && !info.has(Flags::ATOMIC) && !inst.mods.tfe)
        {
            self.refuse_operand(Slot::Src(tied), Why::Rule("must be the same register as the result"));
        }
        if info.has(Flags::EXCHANGES) && inst.defs[1] != inst.srcs[0] {
            self.refuse_operand(Slot::Def(1), Why::Rule("must be the same register as the first source"));
        }
        let takes_extra = match inst.extra {
            Extra::None => true,
            Extra::Addresses { .. } => info.unit == Unit::Image,
            _ => info.has(Flags::SCALED),
        };
        self.require(takes_extra, "the instruction has too many sources");
    }

    #[cold]
    pub fn refuse(&mut self, why: Why) {
        self.refusal.get_or_insert(Refusal { why, slot: None });
    }

    #[cold]
    pub fn refuse_operand(&mut self, slot: Slot, why: Why) {
        self.refusal.get_or_insert(Refusal { why, slot: Some(slot) });
    }

    #[inline]
    pub fn require(&mut self, holds: bool, rule: &'static str) {
        if !holds {
            self.refuse(Why::Rule(rule));
        }
    }

    #[inline]
    pub fn need(&mut self, feature: Feature, what: &'static str) {
        if !self.target.has(feature) {
            self.refuse(Why::Needs(what, feature));
        }
    }

    /// Discards the fields so far, and starts on another layout.
    #[inline]
    pub fn switch_to(&mut self, layout: &'static Layout) {
        self.layout = layout;
        self.bits = [layout.prefix, 0, 0, 0];
    }

    /// Ends this layout's dwords.
    #[inline]
    pub fn flush(&mut self) {
        for index in 0..self.bits.len() as u8 {
            if index < self.layout.dwords {
                self.words.push(self.bits[usize::from(index)]);
            }
        }
    }

    pub fn push(&mut self, word: u32) {
        self.words.push(word);
    }

    #[inline(always)]
    pub fn set(&mut self, field: F, value: impl Into<u32>) {
        let (value, (first, width)) = (value.into(), self.layout.place(field));
        if value >> width != 0 {
            let what = field.description();
            self.refuse(if width == 0 { Why::Unsupported(what) } else { Why::OutOfRange(what) });
        }
        // No field crosses from one dword into the next.
        self.bits[first as usize / 32 % 4] |= value << (first % 32);
    }

    /// The opcode, whose top bit some layouts keep apart.
    #[inline]
    pub fn set_opcode(&mut self, opcode: u32) {
        let width = self.layout.place(F::Op).1;
        self.set(F::Op, opcode & ((1 << width) - 1));
        self.set(F::OpHi, opcode >> width);
    }

    /// A register's number within its file, or its scalar code; 0 for anything else.
    #[inline]
    pub fn register(&mut self, slot: Slot, dwords: u8) -> u32 {
        self.inst.operand(slot).reg().map_or(0, |reg| self.checked_register(slot, reg, dwords))
    }

    #[inline]
    pub fn checked_register(&mut self, slot: Slot, reg: Reg, dwords: u8) -> u32 {
        let any_size = reg == Reg::NULL || reg.is_read_only() && dwords <= 2;
        let alignment = self.target.alignment(reg.file, reg.dwords);
        if reg.dwords != dwords && !any_size {
            self.refuse_operand(slot, Why::Size(dwords));
        } else if reg.index & (alignment - 1) != 0 {
            self.refuse_operand(slot, Why::Alignment(alignment));
        }
        let code = match reg.file {
            File::Sgpr => scalar_code(self.target, reg),
            _ => (u32::from(reg.index) + u32::from(reg.dwords) <= 256).then_some(reg.index.into()),
        };
        code.unwrap_or_else(|| {
            self.refuse_operand(slot, Why::NoSuchRegister);
            0
        })
    }

    /// The number of a single `sN` or `vN` that stands where one dword is wanted.
    #[inline(always)]
    fn ordinary_register(&self, operand: &Operand, ty: Option<&OperandType>) -> Option<u32> {
        let (&Operand::Reg(Reg { file, index, dwords: 1 }), Some(ty)) = (operand, ty) else { return None };
        let end = if file == File::Sgpr { self.target.limits().sgprs } else { 256 };
        let sizes_are_listed = !matches!(self.info.unit, Unit::Matrix | Unit::Global | Unit::Buffer);
        (index < end && (1..=32).contains(&ty.bits) && sizes_are_listed).then_some(index.into())
    }

    #[inline(always)]
    pub fn def(&mut self, index: usize) -> u32 {
        self.ordinary_register(&self.inst.defs[index], self.info.defs().get(index))
            .unwrap_or_else(|| self.any_register(Slot::Def(index)))
    }

    /// A source that can only be a register.
    #[inline(always)]
    pub fn src_register(&mut self, index: usize) -> u32 {
        self.ordinary_register(&self.inst.srcs[index], self.info.srcs().get(index))
            .unwrap_or_else(|| self.any_register(Slot::Src(index)))
    }

    #[inline(never)]
    fn any_register(&mut self, slot: Slot) -> u32 {
        let (target, inst) = (self.target, self.inst);
        let Some(reg) = inst.operand(slot).reg() else { return 0 };
        let dwords = match slot {
            Slot::Def(index) => target.def_dwords(inst.op, index),
            Slot::Src(index) => target.src_dwords(inst.op, index, &inst.mods),
            Slot::Scale => 1,
        };
        self.checked_register(slot, reg, dwords)
    }

    /// A source's nine-bit code.
    #[inline(always)]
    pub fn src(&mut self, index: usize) -> u32 {
        match self.inst.srcs[index] {
            Operand::Reg(reg) => self.src_register(index) + if reg.is_vector() { FIRST_VGPR } else { 0 },
            Operand::Const(bits) => {
                let code = self.target.inline_code(bits, self.info.src_type(index, &self.inst.mods));
                code.filter(|_| self.inst.mods.literal >> index & 1 == 0).unwrap_or(LITERAL).into()
            }
            Operand::None => 0,
        }
    }

    /// A source that is a field of 16 bits, signed or not.
    pub fn field(&mut self, index: usize) -> u32 {
        let bits = self.inst.srcs[index].constant().unwrap_or(0);
        let value = crate::constant::narrow(bits, 32).map_or(i32::MAX, |low| low as i32);
        let range = match self.info.srcs()[index].kind {
            crate::Kind::Field(crate::Field::Simm16 | crate::Field::Label) => -0x8000..=0x7fff,
            // An unsigned comparison extends it with zeros.
            _ if self.info.has(Flags::WRITES_SCC) => 0..=0xffff,
            _ => -0x8000..=0xffff,
        };
        if !range.contains(&value) {
            self.refuse_operand(Slot::Src(index), Why::Rule("does not fit in 16 bits"));
        }
        u32::from(value as u16)
    }

    /// The offset, checked against its range.
    #[inline]
    pub fn offset(&mut self) -> i32 {
        let offset = take(&mut self.rest.offset);
        if offset != 0 && !self.target.offset_field_range(self.inst.op).contains(&offset) {
            self.refuse(Why::Offset);
        }
        offset
    }

    #[inline]
    pub fn set_offset(&mut self, offset: i32) {
        self.set(F::Offset, offset as u32 & ((1 << self.layout.place(F::Offset).1) - 1));
    }

    /// The cache policy, with the bit that makes an atomic return.
    #[inline]
    pub fn set_cache(&mut self) {
        let mut cache = take(&mut self.rest.cache);
        if self.info.has(Flags::ATOMIC) {
            if self.inst.defs[0].is_none() {
                self.require(!cache.has(Cache::GLC), "an atomic with no destination cannot return a result");
            } else {
                cache |= Cache::GLC;
            }
        }
        if self.layout.has(F::Scope) {
            self.set(F::Th, cache.th());
            self.set(F::Scope, cache.0 >> 3);
        } else if cache != Cache::NONE {
            self.set(F::Glc, cache.has(Cache::GLC));
            self.set(F::Slc, cache.has(Cache::SLC));
            self.set(F::Dlc, cache.has(Cache::DLC));
            self.set(F::Scc, cache.0 >> 3);
        }
    }

    /// Marks a memory instruction's def and the given data sources as AGPRs, which all must be if one is.
    #[inline]
    pub fn set_data_file(&mut self, data: &[usize]) {
        let operands = data.iter().map(|&index| self.inst.srcs[index]).chain([self.inst.defs[0]]);
        let files = operands.filter_map(Operand::reg).fold(Files::NONE, |files, reg| files | reg.file.into());
        self.require(files != Files::VGPR | Files::AGPR, "the data and the result must be all VGPRs or all AGPRs");
        self.set(F::Acc, files.has(Files::AGPR));
    }

    /// The refusal so far, or else that of a modifier which nothing has encoded.
    #[inline]
    pub fn verdict(&self) -> Result<(), Refusal> {
        match self.refusal {
            Some(refusal) => Err(refusal),
            None if self.rest == Mods::default() => Ok(()),
            None => Err(Refusal { why: Why::Unsupported(first_modifier(&self.rest)), slot: None }),
        }
    }

    #[inline]
    pub fn finish(&mut self) -> Result<Words, Refusal> {
        self.verdict()?;
        if let Some(literal) = self.reads.literal {
            self.words.push(literal);
        }
        Ok(self.words)
    }
}

fn check_sources(
    target: &Target,
    inst: &Inst,
    site: &Site,
    form: Form,
    reads: &mut ScalarReads,
) -> Result<(), Refusal> {
    let source = |index: usize| Source::of(target, inst.srcs[index]);
    let sources = [source(0), source(1), source(2), source(3)];
    target.read_sources(inst.op, site, form, &inst.mods, &sources, reads).map_err(|illegal| {
        let index = illegal.source().unwrap_or(0);
        let why = match illegal {
            Illegal::Constant(_) => Why::Constant(target.src_files(inst.op, form, index)),
            Illegal::Literals(_) => Why::Rule("would be a second literal; an instruction has room for one"),
            Illegal::ConstantBus(_) => Why::Rule("is one scalar source more than the constant bus can carry"),
            _ => Why::Files(target.src_files(inst.op, form, index)),
        };
        Refusal { why, slot: Some(Slot::Src(index)) }
    })
}

#[cold]
fn first_modifier(mods: &Mods) -> &'static str {
    let present = [
        (mods.offset != 0, "an offset"),
        (mods.neg != 0, "neg"),
        (mods.abs != 0, "abs"),
        (mods.neg_hi != 0, "neg_hi"),
        (mods.op_sel != 0, "op_sel or a high half"),
        (mods.op_sel_hi != 0, "op_sel_hi"),
        (mods.clamp, "clamp"),
        (mods.omod != crate::Omod::None, "an output modifier"),
        (mods.offset1 != 0, "offset1"),
        (mods.cache != Cache::NONE, "a cache policy"),
        (mods.offen, "offen"),
        (mods.idxen, "idxen"),
        (mods.addr64, "addr64"),
        (mods.lds, "lds"),
        (mods.gds, "gds"),
        (mods.tfe, "tfe"),
    ];
    present.iter().find(|(present, _)| *present).map_or("these modifiers", |(_, name)| name)
}
