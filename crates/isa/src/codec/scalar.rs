//! Scalar arithmetic, program control and scalar memory.

use super::decoder::Decoder;
use super::encoder::Encoder;
use super::layout::F;
use super::operand::no_scalar;
use super::refusal::Why;
use crate::constant::LITERAL;
use crate::{Encoding, Field, Files, Flags, Generation, Kind, OpInfo, Operand, Reg};

/// The field of each source that has one.
fn source_fields(info: &OpInfo, encoding: Encoding) -> impl Iterator<Item = (usize, F)> {
    let mut fields = [F::Src0, F::Src1].into_iter();
    let has_field = move |&index: &usize| info.tied != Some(index as u8) && info.srcs()[index].files != Files::LITERAL;
    (0..info.srcs().len()).filter(has_field).filter_map(move |index| match (encoding, info.srcs()[index].kind) {
        (Encoding::Sopk | Encoding::Sopp, Kind::Field(_)) => Some((index, F::Imm)),
        (Encoding::Sopk, _) => Some((index, F::Dst)),
        _ => Some((index, fields.next()?)),
    })
}

/// Whether a scalar memory instruction has an offset at all.
fn has_offset(info: &OpInfo) -> bool {
    !info.srcs().is_empty()
}

/// In [`Mods::literal`](crate::Mods::literal): gfx9's form with both offsets, although the constant one is zero.
const KEEPS_ZERO_OFFSET: u8 = 2;

impl Encoder<'_> {
    pub fn scalar(&mut self) {
        self.set(F::Op, self.site.opcode);
        let def = self.def(0);
        self.set(F::Dst, def);
        for (index, field) in source_fields(self.info, self.site.encoding) {
            let is_field = matches!(self.info.srcs()[index].kind, Kind::Field(_));
            let code = if is_field { self.field(index) } else { self.src(index) };
            self.set(field, code);
        }
        self.flush();
    }

    pub fn scalar_memory(&mut self) {
        self.set(F::Op, self.site.opcode);
        let base = self.src_register(0);
        self.set(F::Base, base / 2);
        let is_buffer = self.info.srcs().first().is_some_and(|ty| ty.bits == 128);
        self.require(!is_buffer || self.inst.srcs[0] != Reg::NULL.into(), "`null` cannot be a descriptor");
        let data = match self.inst.srcs[2] {
            Operand::Const(_) => self.field(2),
            Operand::Reg(_) => self.src_register(2),
            Operand::None => 0,
        };
        let def = self.def(0);
        self.set(F::Data, data | def);
        let forbidden = |reg: Reg| reg.overlaps(Reg::M0) || reg.overlaps(Reg::EXEC);
        self.require(!self.inst.def_regs().any(forbidden), "scalar memory cannot write M0 or EXEC");
        self.set_cache();
        let literal = if has_offset(self.info) { self.scalar_offsets() } else { None };
        self.flush();
        if let Some(literal) = literal {
            self.push(literal);
        }
    }

    /// Returns gfx7's literal offset, if one is needed.
    fn scalar_offsets(&mut self) -> Option<u32> {
        let offset = self.offset();
        let soffset = self.inst.srcs[1].reg().map(|_| self.src_register(1));
        if !self.layout.has(F::ImmUsed) {
            self.set(F::Soffset, soffset.unwrap_or(no_scalar(self.target)));
            self.set_offset(offset);
            return None;
        }
        match soffset {
            Some(code) if offset == 0 && self.inst.mods.literal & KEEPS_ZERO_OFFSET == 0 => {
                self.set(F::Offset, code);
                return None;
            }
            Some(code) => {
                self.set(F::SoffsetUsed, true);
                self.set(F::Soffset, code);
            }
            None => {}
        }
        let in_dwords = self.target.generation() < Generation::Gfx8;
        if in_dwords && offset % 4 != 0 {
            self.refuse(Why::Rule("a scalar memory offset must be a whole number of dwords"));
        }
        let offset = if in_dwords { offset / 4 } else { offset };
        if in_dwords && offset > 255 {
            self.set(F::Offset, LITERAL);
            return Some(offset as u32);
        }
        self.set(F::ImmUsed, true);
        self.set_offset(offset);
        None
    }
}

impl Decoder<'_> {
    pub fn scalar(&mut self) -> Option<()> {
        let info = self.find_op()?;
        if !info.defs().is_empty() {
            self.set_def(0, self.get(F::Dst))?;
        }
        for (index, field) in source_fields(info, self.encoding) {
            let value = self.get(field);
            match info.srcs()[index].kind {
                Kind::Field(Field::Label) => self.inst.srcs[index] = Operand::int((value as i16).into()),
                Kind::Field(Field::Simm16) => self.inst.srcs[index] = Operand::Const((value as i16 as u32).into()),
                Kind::Field(_) => self.inst.srcs[index] = Operand::Const(value.into()),
                _ => self.set_src(index, value)?,
            }
        }
        self.read_required_literal()
    }

    /// The source that is always a literal, as in `s_fmaak_f32`.
    #[inline]
    pub fn read_required_literal(&mut self) -> Option<()> {
        match self.inst.op.info().srcs().iter().position(|ty| ty.files == Files::LITERAL) {
            Some(index) => self.set_src(index, LITERAL.into()),
            None => Some(()),
        }
    }

    pub fn scalar_memory(&mut self) -> Option<()> {
        let info = self.find_op()?;
        if self.read_cache() {
            self.set_def(0, self.get(F::Data))?;
        }
        if self.src_dwords(0) != 0 {
            self.inst.srcs[0] = self.scalar_register(2 * self.get(F::Base), self.src_dwords(0))?;
        }
        if info.has(Flags::STORE) {
            self.inst.srcs[2] = self.scalar_register(self.get(F::Data), self.src_dwords(2))?;
        } else if info.srcs().len() > 2 {
            self.inst.srcs[2] = Operand::Const(self.get(F::Data).into());
        }
        if has_offset(info) { self.scalar_offsets() } else { Some(()) }
    }

    fn scalar_offsets(&mut self) -> Option<()> {
        let in_dwords = self.target.generation() < Generation::Gfx8;
        let mut soffset = Some(self.get(F::Soffset));
        if !self.layout.has(F::ImmUsed) {
            self.read_offset();
            soffset = soffset.filter(|&code| code != no_scalar(self.target));
        } else if self.flag(F::ImmUsed) {
            self.read_offset();
            self.inst.mods.offset *= if in_dwords { 4 } else { 1 };
            soffset = soffset.filter(|_| self.flag(F::SoffsetUsed));
            if soffset.is_some() && self.inst.mods.offset == 0 {
                self.inst.mods.literal = KEEPS_ZERO_OFFSET;
            }
        } else if self.target.generation() == Generation::Gfx7 && self.get(F::Offset) == LITERAL.into() {
            self.inst.mods.offset = i32::try_from(self.next_word()?).ok()?.checked_mul(4)?;
            soffset = None;
        } else if !self.flag(F::SoffsetUsed) {
            soffset = Some(self.get(F::Offset));
        }
        if let Some(code) = soffset {
            self.inst.srcs[1] = self.scalar_register(code, 1)?;
        }
        Some(())
    }
}
