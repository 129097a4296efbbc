//! Folds negation, absolute values, sub-dword selects and DPP into a vector instruction's sources, and writes 16-bit
//! results straight into the half where they are wanted.

use wavec_ir::{Intrinsic, Op, Value};
use wavec_isa::{Caps, Dpp, Feature, Form, Kind, Mods, Op as Hw, Sdwa, Sel, Unused};
use wavec_mach::{Bank, Operand};

use crate::Selector;
use crate::emit::{Alu, ZERO};
use crate::values::Field;

/// A cheaper way to get a source, which only some instructions can take.
#[derive(Clone, Copy)]
pub enum Shortcut {
    None,
    Extend(Narrow),
    Dpp(Operand, Dpp),
}

/// One or two bytes, extended to a word.
#[derive(Clone, Copy)]
pub struct Narrow {
    pub field: Field,
    pub bytes: u8,
    pub signed: bool,
}

#[derive(Clone, Copy)]
pub struct Source {
    /// A byte other than 0 occurs only in values of under 32 bits.
    pub field: Field,
    pub neg: bool,
    pub abs: bool,
    pub shortcut: Shortcut,
}

impl From<Field> for Source {
    fn from(field: Field) -> Source {
        Source { field, neg: false, abs: false, shortcut: Shortcut::None }
    }
}

impl From<Operand> for Source {
    fn from(word: Operand) -> Source {
        Field { word, byte: 0 }.into()
    }
}

impl Source {
    /// Of a float with this many bits. A constant takes the sign itself, and so stays fit for a short form.
    pub fn negated(mut self, bits: u32) -> Source {
        match &mut self.field.word {
            Operand::Const(constant) if *constant != 0 && !self.abs => *constant ^= 1 << (bits - 1),
            _ => self.neg = !self.neg,
        }
        self
    }

    pub fn is_plain(&self) -> bool {
        !self.neg && !self.abs && self.field.byte == 0
    }
}

/// Where a 16-bit result is to go.
#[derive(Clone, Copy)]
pub struct Placement {
    pub high: bool,
    /// The word that already has the other half.
    pub keep: Option<Operand>,
}

fn sel(byte: u8, bytes: u8) -> Sel {
    Sel::ALL[usize::from(if bytes == 1 { byte } else { 4 + byte / 2 })]
}

impl Selector<'_> {
    /// Element `lane` of a float value.
    pub(crate) fn float_source(&mut self, mut value: Value, lane: u32) -> Source {
        let bytes = self.ty(value).element_bits() / 8;
        let (mut offset, mut neg, mut abs) = (lane * bytes, false, false);
        loop {
            (value, offset) = self.trace(value, offset, bytes);
            let whole_element = self.ty(value).element_bits() == bytes * 8 && offset % bytes == 0;
            let op = self.ir[value].op;
            if !matches!(op, Op::FNeg | Op::FAbs) || !whole_element || self.usage.escapes(value) {
                break;
            }
            (value, neg, abs) = (self.ir.arg(value, 0), neg ^ (op == Op::FNeg && !abs), abs || op == Op::FAbs);
        }
        let field = if bytes == 8 {
            let words = [self.field(value, offset, 4).word, self.field(value, offset + 4, 4).word];
            Field { word: self.pair(words), byte: 0 }
        } else {
            self.aligned_field(value, offset, bytes)
        };
        Source { field, neg, abs, shortcut: self.dpp_shortcut(value) }
    }

    /// A field that `op_sel` or SDWA can select.
    fn aligned_field(&mut self, value: Value, offset: u32, bytes: u32) -> Field {
        match self.field(value, offset, bytes) {
            field if field.byte % 2 == 0 && self.is_vector(field.word) => field,
            field => Field { word: self.lowered(field), byte: 0 },
        }
    }

    /// Element `lane` of an integer value of up to 32 bits.
    pub(crate) fn int_source(&mut self, value: Value, lane: u32) -> Source {
        let bytes = self.ty(value).element_bits() / 8;
        let field = self.aligned_field(value, lane * bytes, bytes);
        let narrow = (bytes == 4 && self.target.has(Feature::Sdwa)).then(|| self.as_narrow(value)).flatten();
        let saved = narrow.filter(|narrow| narrow.field.word != field.word && self.is_vector(narrow.field.word));
        Source { shortcut: saved.map_or_else(|| self.dpp_shortcut(value), Shortcut::Extend), ..field.into() }
    }

    /// A 32-bit value as the extension of one or two bytes, if nothing else needs the extension.
    pub(crate) fn as_narrow(&mut self, value: Value) -> Option<Narrow> {
        let op = self.ir[value].op;
        if !matches!(op, Op::ZExt | Op::SExt | Op::SExtInReg | Op::And | Op::LShr | Op::AShr) {
            return None;
        }
        let [source] = self.absorb(op, value)?;
        let (offset, bits) = match op {
            Op::ZExt | Op::SExt => (0, self.ty(source).bits()),
            Op::SExtInReg => (0, self.ir[value].imm),
            _ => match (op, self.ir.as_constant(self.ir.arg(value, 1))? as u32) {
                (Op::And, mask @ (0xff | 0xffff)) => (0, mask.count_ones()),
                (Op::LShr | Op::AShr, shift @ (16 | 24)) => (shift / 8, 32 - shift),
                _ => return None,
            },
        };
        let field = matches!(bits, 8 | 16).then(|| self.locate(source, offset, bits / 8))??;
        let (bytes, signed) = (bits as u8 / 8, matches!(op, Op::SExt | Op::SExtInReg | Op::AShr));
        (field.byte % bytes == 0).then_some(Narrow { field, bytes, signed })
    }

    /// A DPP move that writes every lane can become its user's first source.
    fn dpp_shortcut(&mut self, value: Value) -> Shortcut {
        if self.ir[value].op != Op::Intrinsic && self.ir[value].op != Op::Bitcast {
            return Shortcut::None;
        }
        let moved = self.absorb(Op::Bitcast, value).map_or_else(|| self.trace(value, 0, 4).0, |[inner]| inner);
        let is_move = self.ir.intrinsic(moved) == Some(Intrinsic::UpdateDpp) && self.ir[moved].block == self.block;
        if !is_move || !self.usage.is_single(moved) || self.ty(moved).bits() != 32 {
            return Shortcut::None;
        }
        let (dpp, source) = (self.dpp_controls(moved), self.word(self.ir.arg(moved, 1)));
        let writes_all = dpp.bound_ctrl && dpp.row_mask == 15 && dpp.bank_mask == 15;
        if writes_all && self.is_vector(source) { Shortcut::Dpp(source, dpp) } else { Shortcut::None }
    }

    pub(crate) fn placement(&self, value: Value) -> Option<Placement> {
        let half = (self.ty(value).bits() == 16).then(|| self.usage.half(value))??;
        match self.home(half.partner) {
            Some(other) if other.byte == if half.high { 0 } else { 2 } && self.is_vector(other.word) => {
                Some(Placement { high: half.high, keep: Some(other.word) })
            }
            None if half.high && self.ir[half.partner].op == self.ir[value].op => {
                Some(Placement { high: true, keep: None })
            }
            _ => None,
        }
    }

    pub(crate) fn define_placed(&mut self, value: Value, word: Operand, placement: Option<Placement>) {
        let Some(placement) = placement else { return self.define(value, word) };
        if let Some(half) = self.usage.half(value).filter(|_| placement.keep.is_some()) {
            self.move_home(half.partner, word);
        }
        self.define_at(value, &[word], if placement.high { 2 } else { 0 });
    }

    /// Defines `value` by a vector instruction.
    pub(crate) fn define_by(&mut self, value: Value, op: Hw, sources: &[Source]) {
        let mut placement = self.placement(value);
        let alu = self.fold(op, sources, &mut placement);
        let [result, _] = self.emit(alu);
        self.define_placed(value, result, placement);
    }

    pub(crate) fn apply(&mut self, op: Hw, sources: &[Source]) -> Operand {
        let alu = self.fold(op, sources, &mut None);
        self.emit(alu)[0]
    }

    /// Chooses the form. Clears `placement` if the instruction cannot honour it.
    pub(crate) fn fold(&mut self, op: Hw, sources: &[Source], placement: &mut Option<Placement>) -> Alu {
        let mut alu = Alu::new(op, &[]);
        for (index, source) in sources.iter().enumerate() {
            alu.sources.push(source.field.word);
            alu.mods.neg |= u8::from(source.neg) << index;
            alu.mods.abs |= u8::from(source.abs) << index;
        }
        let special = |source: &Source| source.field.byte != 0 || !matches!(source.shortcut, Shortcut::None);
        if placement.is_none() && !sources.iter().any(special) {
            return alu;
        }
        if placement.is_none() && self.fold_dpp(&mut alu, sources) || self.fold_sdwa(&mut alu, sources, *placement) {
            return alu;
        }
        // Where the assembler has no syntax for halves, only instructions that were born with `op_sel` may use it.
        let names_halves = self.target.has(Feature::RealTrue16);
        let has_op_sel =
            self.target.caps(op).has(Caps::OP_SEL) && (names_halves || !self.target.has_form(op, Form::Short));
        for (index, source) in sources.iter().enumerate().filter(|(_, source)| source.field.byte != 0) {
            if has_op_sel && op.info().srcs()[index].bits == 16 && source.field.byte == 2 {
                alu.mods.op_sel |= 1 << index;
            } else {
                alu.sources[index] = self.lowered(source.field);
            }
        }
        *placement = placement.filter(|_| has_op_sel && names_halves && op.info().defs()[0].bits == 16);
        if let Some(placement) = placement {
            alu.mods.op_sel |= if placement.high { Mods::DEF_HI } else { 0 };
            alu.keep = placement.keep;
        }
        alu
    }

    /// The short forms, of which SDWA and DPP are variants, would tie any lane mask to VCC.
    fn has_variant(&self, op: Hw, form: Form) -> bool {
        let info = op.info();
        let mask_is_free = form == Form::Sdwa && self.target.has(Feature::SdwaScalar) && info.defs().len() == 1;
        let is_mask = |ty: &wavec_isa::OperandType| ty.kind == Kind::LaneMask;
        self.target.has_form(op, form)
            && !info.srcs().iter().any(is_mask)
            && (mask_is_free || !info.defs().iter().any(is_mask))
    }

    fn fold_sdwa(&self, alu: &mut Alu, sources: &[Source], placement: Option<Placement>) -> bool {
        if sources.len() > 2 || !self.has_variant(alu.op, Form::Sdwa) {
            return false;
        }
        let mut folded = Alu { form: Form::Sdwa, sources: alu.sources.clone(), ..*alu };
        let mut sdwa = Sdwa::default();
        for (index, source) in sources.iter().enumerate() {
            if let Shortcut::Extend(narrow) = source.shortcut {
                folded.sources[index] = narrow.field.word;
                (sdwa.src_sel[index], sdwa.sext[index]) = (sel(narrow.field.byte, narrow.bytes), narrow.signed);
            } else if source.field.byte != 0 {
                sdwa.src_sel[index] = sel(source.field.byte, 2);
            }
        }
        if let Some(placement) = placement {
            sdwa.dst_sel = if placement.high { Sel::Word1 } else { Sel::Word0 };
            sdwa.dst_unused = if placement.keep.is_some() { Unused::Preserve } else { Unused::Pad };
            folded.keep = placement.keep;
        }
        folded.mods.set_sdwa(sdwa);
        let fits = sdwa != Sdwa::default() && self.check(&folded).is_ok();
        if fits {
            *alu = folded;
        }
        fits
    }

    fn fold_dpp(&self, alu: &mut Alu, sources: &[Source]) -> bool {
        for (index, source) in sources.iter().enumerate().take(2) {
            let Shortcut::Dpp(word, dpp) = source.shortcut else { continue };
            let op = if index == 0 { Some(alu.op) } else { alu.op.info().swapped };
            let Some(op) = op.filter(|&op| self.has_variant(op, Form::Dpp16) && op.info().srcs()[0].bits == 32) else {
                continue;
            };
            let mut folded = Alu { op, form: Form::Dpp16, sources: alu.sources.clone(), ..*alu };
            folded.sources[index] = word;
            if index == 1 {
                folded.sources.swap(0, 1);
                folded.mods.swap_sources(Form::Dpp16);
            }
            folded.mods.set_dpp(dpp);
            if sources.iter().all(|source| source.field.byte == 0) && self.check(&folded).is_ok() {
                *alu = folded;
                return true;
            }
        }
        false
    }

    /// A packed instruction on pairs of 16-bit or 32-bit sources, each given as its low and high lane.
    pub(crate) fn packed(&mut self, op: Hw, sources: &[[Source; 2]]) -> Operand {
        let mut alu = Alu::new(op, &[]);
        alu.mods.op_sel_hi = 0;
        for (index, &[low, high]) in sources.iter().enumerate() {
            let (operand, upper) = match op.info().srcs()[index].element_bits {
                16 => self.packed_halves(low.field, high.field),
                _ => self.packed_words(op, low.field.word, high.field.word),
            };
            alu.sources.push(operand);
            alu.mods.op_sel |= u8::from(upper[0]) << index;
            alu.mods.op_sel_hi |= u8::from(upper[1]) << index;
            alu.mods.neg |= u8::from(low.neg) << index;
            alu.mods.neg_hi |= u8::from(high.neg) << index;
        }
        self.emit(alu)[0]
    }

    /// A word with both halves, and whether each lane is in its upper one.
    fn packed_halves(&mut self, low: Field, high: Field) -> (Operand, [bool; 2]) {
        match (low.word, high.word) {
            (Operand::Const(a), Operand::Const(b)) if a as u16 == b as u16 => (Operand::Const(a & 0xffff), [false; 2]),
            (a, Operand::Undef(_)) => (a, [low.byte == 2; 2]),
            (a, b) if a == b => (a, [low.byte == 2, high.byte == 2]),
            _ => {
                let bytes = [(low, 0), (low, 1), (high, 0), (high, 1)]
                    .map(|(half, at)| self.byte_of(half.word, half.byte + at));
                (self.compose(bytes), [false, true])
            }
        }
    }

    /// The aligned pair of a temporary that holds both words.
    pub(crate) fn enclosing_pair(&self, low: Operand, high: Operand) -> Option<(Operand, [bool; 2])> {
        let (low, high) = (low.part()?, high.part()?);
        let whole = self.out.whole(low.temp);
        let together = low.temp == high.temp && low.offset / 2 == high.offset / 2 && low.offset | 1 < whole.dwords;
        together.then(|| (whole.slice(low.offset & !1, 2).into(), [low.offset % 2 == 1, high.offset % 2 == 1]))
    }

    fn packed_words(&mut self, op: Hw, low: Operand, high: Operand) -> (Operand, [bool; 2]) {
        if let Some(found) = self.enclosing_pair(low, high) {
            return found;
        }
        let bank = if self.any_vector(&[low, high]) { Bank::Vector } else { Bank::Scalar };
        match low {
            _ if low != high && !matches!(high, Operand::Undef(_)) => (self.pair_in(bank, [low, high]), [false, true]),
            Operand::Undef(_) => (ZERO, [false; 2]),
            Operand::Const(bits) if self.target.is_inline_constant(bits, op.info().srcs()[0]) => (low, [false; 2]),
            _ => (self.pair_in(bank, [low, Operand::Undef(1)]), [false; 2]),
        }
    }
}
