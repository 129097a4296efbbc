//! What the decoders of all families share.

use super::Words;
use super::layout::{F, Layout, encoding_of, layout};
use super::operand::{FIRST_VGPR, scalar_register};
use crate::constant::{LITERAL, sign_extend};
use crate::{Cache, Encoding, File, Files, Flags, Inst, Op, OpInfo, Operand, Reg, Target, literal_value};

#[derive(Clone)]
pub(super) struct Decoder<'a> {
    pub target: &'a Target,
    pub encoding: Encoding,
    pub layout: &'static Layout,
    pub inst: Inst,
    bytes: &'a [u8],
    bits: u128,
    read: Words,
    literal: Option<u32>,
}

impl<'a> Decoder<'a> {
    #[inline]
    pub fn new(target: &'a Target, bytes: &'a [u8]) -> Option<Self> {
        let encoding = encoding_of(target.generation(), u32::from_le_bytes(*bytes.first_chunk()?))?;
        let (layout, inst) = (layout(target.generation(), encoding), Inst::new(Op::S_NOP, &[], &[]));
        let mut decoder =
            Decoder { target, encoding, layout, inst, bytes, bits: 0, read: Words::default(), literal: None };
        decoder.read_layout(layout)?;
        Some(decoder)
    }

    #[inline]
    pub fn next_word(&mut self) -> Option<u32> {
        let (word, rest) = self.bytes.split_first_chunk().filter(|_| self.read.count < 5)?;
        self.bytes = rest;
        self.read.push(u32::from_le_bytes(*word));
        Some(u32::from_le_bytes(*word))
    }

    /// Moves on to the next dwords.
    #[inline]
    pub fn read_layout(&mut self, layout: &'static Layout) -> Option<()> {
        (self.layout, self.bits) = (layout, 0);
        for index in 0..layout.dwords {
            self.bits |= u128::from(self.next_word()?) << (32 * index);
        }
        Some(())
    }

    /// Whether the current dwords start as their layout should.
    pub fn has_prefix(&self) -> bool {
        self.bits as u32 >> 23 == self.layout.prefix >> 23
    }

    /// A field's value; 0 if the layout has no such field.
    #[inline]
    pub fn get(&self, field: F) -> u32 {
        let (first, width) = self.layout.place(field);
        (self.bits >> first) as u32 & ((1 << width) - 1)
    }

    #[inline]
    pub fn byte(&self, field: F) -> u8 {
        self.get(field) as u8
    }

    #[inline]
    pub fn flag(&self, field: F) -> bool {
        self.get(field) != 0
    }

    #[inline]
    pub fn opcode(&self) -> u32 {
        self.get(F::Op) | self.get(F::OpHi) << self.layout.place(F::Op).1
    }

    /// Looks up the op of this encoding's opcode field.
    #[inline]
    pub fn find_op(&mut self) -> Option<&'static OpInfo> {
        self.inst.op = Op::with_opcode(self.target, self.encoding, self.opcode())?;
        Some(self.inst.op.info())
    }

    #[inline]
    pub fn src_dwords(&self, index: usize) -> u8 {
        self.target.src_dwords(self.inst.op, index, &self.inst.mods)
    }

    #[inline]
    pub fn scalar_register(&self, code: u32, dwords: u8) -> Option<Operand> {
        scalar_register(self.target, code, dwords).map(Operand::Reg)
    }

    /// A memory instruction's data or result; nothing if it has no size.
    #[inline]
    pub fn data(&self, field: F, dwords: u8) -> Operand {
        vector_register(if self.flag(F::Acc) { File::Agpr } else { File::Vgpr }, self.get(field), dwords)
    }

    #[inline]
    pub fn address(&self, dwords: u8) -> Operand {
        vector_register(File::Vgpr, self.get(F::Addr), dwords)
    }

    /// Sets a def from its field's value, in the file that its type gives.
    #[inline]
    pub fn set_def(&mut self, index: usize, code: u32) -> Option<()> {
        let (files, dwords) = (self.inst.op.info().defs()[index].files, self.target.def_dwords(self.inst.op, index));
        self.inst.defs[index] = match files {
            Files::SGPR => self.scalar_register(code, dwords)?,
            Files::AGPR => vector_register(File::Agpr, code, dwords),
            _ => vector_register(File::Vgpr, code, dwords),
        };
        Some(())
    }

    /// Sets a source from its nine-bit code, reading the literal if it is one.
    #[inline]
    pub fn set_src(&mut self, index: usize, code: u32) -> Option<()> {
        let ty = self.inst.op.info().src_type(index, &self.inst.mods);
        self.inst.srcs[index] = if code >= FIRST_VGPR {
            let file = if ty.files == Files::AGPR { File::Agpr } else { File::Vgpr };
            vector_register(file, code - FIRST_VGPR, self.src_dwords(index))
        } else if code == LITERAL.into() {
            self.literal = self.literal.or_else(|| self.next_word());
            let bits = literal_value(self.literal?, ty);
            let could_be_inline = ty.files.has(Files::INLINE) && self.target.is_inline_constant(bits, ty);
            self.inst.mods.literal |= u8::from(could_be_inline) << index;
            Operand::Const(bits)
        } else if let Some(bits) = self.target.inline_value(code as u16, ty) {
            Operand::Const(bits)
        } else {
            self.scalar_register(code, self.src_dwords(index))?
        };
        Some(())
    }

    #[inline]
    pub fn read_offset(&mut self) {
        let bits = self.get(F::Offset);
        let signed = *self.target.offset_field_range(self.inst.op).start() < 0;
        self.inst.mods.offset =
            if signed { sign_extend(bits.into(), self.layout.place(F::Offset).1) as i32 } else { bits as i32 };
    }

    /// Reads the cache policy, and says whether the instruction has a result.
    #[inline]
    pub fn read_cache(&mut self) -> bool {
        let [glc, slc, dlc, scc, th, scope] =
            [F::Glc, F::Slc, F::Dlc, F::Scc, F::Th, F::Scope].map(|field| self.byte(field));
        let cache = Cache(glc | slc << 1 | dlc << 2 | scc << 3 | th | scope << 3);
        let info = self.inst.op.info();
        let atomic = info.has(Flags::ATOMIC);
        self.inst.mods.cache = if atomic { cache.without(Cache::GLC) } else { cache };
        !info.defs().is_empty() && !self.inst.mods.lds && (!atomic || cache.has(Cache::GLC))
    }

    #[inline]
    pub fn finish(mut self) -> (Inst, Words) {
        self.inst.fill_tied();
        (self.inst, self.read)
    }
}

#[inline]
pub(super) fn vector_register(file: File, index: u32, dwords: u8) -> Operand {
    if dwords == 0 { Operand::None } else { Operand::Reg(Reg::new(file, index as u16, dwords)) }
}
