//! Where values live, and how their bytes are traced through merges, unmerges and casts.

use smallvec::SmallVec;
use wavec_ir::{Op, Type, Value, sign_extend};
use wavec_mach::{Bank, Operand};

use crate::Selector;
use crate::bytes::Byte;
use crate::emit::{Key, ZERO, imm, word_of};

pub type Words = SmallVec<[Operand; 16]>;

/// A value starts at byte `byte` of `Selector::words[first]`. A lane mask is one entry whatever its size.
#[derive(Clone, Copy, PartialEq)]
pub struct Home {
    first: u32,
    byte: u8,
}

impl Home {
    pub const NONE: Home = Home { first: u32::MAX, byte: 0 };
}

/// Up to four bytes of a word, from `byte` on. A constant's are always at byte 0.
#[derive(Clone, Copy)]
pub struct Field {
    pub word: Operand,
    pub byte: u8,
}

/// Whether [`Selector::trace`] may look through an operation.
#[inline(always)]
fn moves_bytes(op: Op) -> bool {
    use Op::*;
    matches!(op, Bitcast | PtrToInt | IntToPtr | Trunc | Unmerge | AnyExt | ZExt | SExt | LShr | AShr | Merge)
}

impl Selector<'_> {
    /// Further results of an instruction follow the words of its first.
    #[inline]
    pub(crate) fn define_at(&mut self, value: Value, words: &[Operand], byte: u8) {
        self.homes[value.index()] = Home { first: self.words.len() as u32, byte };
        self.words.extend_from_slice(words);
    }

    #[inline]
    pub(crate) fn define_words(&mut self, value: Value, words: &[Operand]) {
        self.define_at(value, words, 0);
    }

    #[inline]
    pub(crate) fn define(&mut self, value: Value, operand: Operand) {
        self.homes[value.index()] = Home { first: self.words.len() as u32, byte: 0 };
        match self.ty(value).dwords() as u8 {
            1 => self.words.push(operand),
            dwords => self.words.extend((0..dwords).map(|index| word_of(operand, index))),
        }
    }

    pub(crate) fn further_result(&mut self, value: Value) {
        let of = self.ir.arg(value, 0);
        let first = self.homes[of.index()].first + self.ty(of).dwords() + self.ir[value].imm - 1;
        self.homes[value.index()] = Home { first, byte: 0 };
    }

    /// The first word of a value that an instruction has defined.
    #[inline]
    pub(crate) fn home(&self, value: Value) -> Option<Field> {
        let home = self.homes[value.index()];
        self.words.get(home.first as usize).map(|&word| Field { word, byte: home.byte })
    }

    pub(crate) fn move_home(&mut self, value: Value, word: Operand) {
        self.words[self.homes[value.index()].first as usize] = word;
    }

    /// Copies a value's scalar words to VGPRs, where each lane keeps what it had when it left the loop.
    pub(crate) fn settle_in_lanes(&mut self, value: Value) {
        let mut words = self.words_of(value);
        for word in words.iter_mut().filter(|word| word.temp().is_some()) {
            *word = self.in_vector(*word, 1);
        }
        let old = self.homes[value.index()];
        if old != Home::NONE && old.byte == 0 {
            self.words[old.first as usize..][..words.len()].copy_from_slice(&words);
        } else {
            self.define_words(value, &words);
        }
    }

    pub(crate) fn freeze(&mut self, value: Value) {
        let source = self.ir.arg(value, 0);
        if self.ty(value) == Type::I1 {
            let mask = self.mask(source);
            return self.define(value, mask);
        }
        let mut words = self.words_of(source);
        words.iter_mut().filter(|word| matches!(word, Operand::Undef(_))).for_each(|word| *word = ZERO);
        self.define_words(value, &words);
    }

    /// The operands of `value` if it is an `op` that may be read through.
    #[inline]
    pub(crate) fn made_by<const N: usize>(&self, op: Op, value: Value) -> Option<[Value; N]> {
        (self.ir[value].op == op && !self.usage.escapes(value)).then(|| self.ir.operands(value))
    }

    /// Like `made_by`, if absorbing the instruction saves vector work: nothing else needs it, and it is in this loop.
    #[inline]
    pub(crate) fn absorb<const N: usize>(&self, op: Op, value: Value) -> Option<[Value; N]> {
        let operands = self.made_by(op, value)?;
        let loops = &self.shape.loops;
        let here = loops.innermost(self.ir[value].block) == loops.innermost(self.block);
        (here && self.usage.is_single(value) && self.is_vector(self.home(value)?.word)).then_some(operands)
    }

    /// Follows `bytes` bytes at `offset` back for as long as one value holds them all.
    #[inline(always)]
    pub(crate) fn trace(&self, value: Value, offset: u32, bytes: u32) -> (Value, u32) {
        if moves_bytes(self.ir[value].op) { self.trace_moves(value, offset, bytes) } else { (value, offset) }
    }

    fn trace_moves(&self, mut value: Value, mut offset: u32, bytes: u32) -> (Value, u32) {
        let ir = self.ir;
        loop {
            let inst = &ir[value];
            let next = match inst.op {
                Op::Bitcast | Op::PtrToInt | Op::IntToPtr | Op::Trunc => Some((ir.arg(value, 0), offset)),
                Op::Unmerge => Some((ir.arg(value, 0), offset + inst.imm / 8)),
                // A parameter may end within a byte.
                Op::AnyExt if ir[ir.arg(value, 0)].ty != Type::I1 => {
                    Some((ir.arg(value, 0), offset)).filter(|&(source, _)| offset + bytes <= ir[source].ty.bytes())
                }
                Op::AnyExt | Op::ZExt | Op::SExt => {
                    Some((ir.arg(value, 0), offset)).filter(|&(source, _)| (offset + bytes) * 8 <= ir[source].ty.bits())
                }
                Op::LShr | Op::AShr if !inst.ty.is_vector() => {
                    let amount = ir.as_constant(ir.arg(value, 1)).filter(|&amount| amount % 8 == 0 && amount < 64);
                    let at = amount.map(|amount| offset + amount as u32 / 8);
                    at.filter(|&at| at + bytes <= inst.ty.bytes() && at % 4 + bytes <= 4)
                        .map(|at| (ir.arg(value, 0), at))
                }
                Op::Merge => self.piece_holding(value, offset, bytes),
                _ => None,
            };
            match next {
                Some(next) if !self.usage.escapes(value) || self.homes[value.index()] == Home::NONE => {
                    (value, offset) = next;
                }
                _ => return (value, offset),
            }
        }
    }

    fn piece_holding(&self, merge: Value, mut offset: u32, bytes: u32) -> Option<(Value, u32)> {
        for piece in self.ir.args(merge) {
            let size = self.ty(piece).bytes();
            if offset < size {
                return (offset + bytes <= size).then_some((piece, offset));
            }
            offset -= size;
        }
        None
    }

    /// The bytes, if one word holds them. A constant is extended with its sign, which more often keeps it inline.
    pub(crate) fn locate(&mut self, value: Value, offset: u32, bytes: u32) -> Option<Field> {
        let (root, offset) = self.trace(value, offset, bytes);
        let constant = |bits: u64| Field { word: imm(sign_extend(bits, bytes * 8) as u32), byte: 0 };
        let home = self.homes[root.index()];
        let at = offset + u32::from(home.byte);
        let word = match self.ir[root].op {
            Op::Const => return Some(constant(self.ir.constant_bits(root, offset * 8, bytes * 8))),
            _ if at % 4 + bytes > 4 => return None,
            _ if home != Home::NONE => self.words[(home.first + at / 4) as usize],
            Op::GlobalAddress | Op::FunctionAddress => word_of(self.symbol_address(root), (at / 4) as u8),
            Op::Undef => Operand::Undef(1),
            Op::AnyExt if offset >= self.ty(self.ir.arg(root, 0)).bytes() => Operand::Undef(1),
            _ => return None,
        };
        Some(match word {
            Operand::Const(bits) => constant(bits >> (at % 4 * 8)),
            Operand::Undef(_) => Field { word, byte: 0 },
            _ => Field { word, byte: (at % 4) as u8 },
        })
    }

    pub(crate) fn byte(&mut self, value: Value, offset: u32) -> Byte {
        match self.locate(value, offset, 1) {
            Some(field) => self.byte_of(field.word, field.byte),
            None => self.not_legal(self.trace(value, offset, 1).0),
        }
    }

    #[inline(always)]
    pub(crate) fn field(&mut self, value: Value, offset: u32, bytes: u32) -> Field {
        // Most fields are the start of a register that holds the value itself.
        let home = self.homes[value.index()];
        if let Some(&word @ Operand::Temp(_)) = self.words.get(home.first as usize + offset as usize / 4)
            && (offset | u32::from(home.byte)).is_multiple_of(4)
            && !moves_bytes(self.ir[value].op)
        {
            return Field { word, byte: 0 };
        }
        self.traced_field(value, offset, bytes)
    }

    fn traced_field(&mut self, value: Value, offset: u32, bytes: u32) -> Field {
        self.locate(value, offset, bytes).unwrap_or_else(|| {
            let mut wanted = [Byte::Any; 4];
            for (first, half) in (0..).step_by(2).zip(wanted[..bytes as usize].chunks_mut(2)) {
                let field = self.locate(value, offset + first, half.len() as u32);
                for (index, byte) in (0..).zip(half) {
                    *byte = match field {
                        Some(field) => self.byte_of(field.word, field.byte + index),
                        None => self.byte(value, offset + first + u32::from(index)),
                    };
                }
            }
            Field { word: self.compose(wanted), byte: 0 }
        })
    }

    /// A field moved to the bottom of a word.
    #[inline(always)]
    pub(crate) fn lowered(&mut self, field: Field) -> Operand {
        if field.byte == 0 { field.word } else { self.shifted_down(field) }
    }

    fn shifted_down(&mut self, field: Field) -> Operand {
        self.compose([0, 1, 2, 3].map(|index| match field.byte + index {
            byte @ 0..4 => Byte::From(field.word, byte),
            _ => Byte::Any,
        }))
    }

    /// Dword `index` of a value. Bits past the value's end are arbitrary.
    #[inline]
    pub(crate) fn word_at(&mut self, value: Value, index: u32) -> Operand {
        let field = self.field(value, index * 4, (self.ty(value).bytes() - index * 4).min(4));
        self.lowered(field)
    }

    #[inline]
    pub(crate) fn word(&mut self, value: Value) -> Operand {
        self.word_at(value, 0)
    }

    pub(crate) fn two_words(&mut self, value: Value) -> [Operand; 2] {
        [self.word_at(value, 0), self.word_at(value, 1)]
    }

    pub(crate) fn words_of(&mut self, value: Value) -> Words {
        let (ir, mut words) = (self.ir, Words::new());
        // Tracing each word through a merge would search its pieces again and again.
        let is_merge_of_words = ir[value].op == Op::Merge
            && !self.usage.escapes(value)
            && ir.args(value).all(|piece| ir[piece].ty.bits().is_multiple_of(32));
        let mut add =
            |piece: Value| (0..ir[piece].ty.dwords()).for_each(|index| words.push(self.word_at(piece, index)));
        if is_merge_of_words {
            ir.args(value).for_each(add)
        } else {
            add(value)
        }
        words
    }

    /// A value of one or two words as an arithmetic source.
    pub(crate) fn operand(&mut self, value: Value) -> Operand {
        match self.ty(value).bits() {
            1 => self.mask(value),
            ..=32 => self.word(value),
            _ => {
                let words = self.two_words(value);
                self.pair(words)
            }
        }
    }

    /// A value in consecutive registers of one bank.
    pub(crate) fn tuple(&mut self, value: Value, bank: Bank) -> Operand {
        let words = self.words_of(value);
        self.tuple_of(value, 0, &words, bank)
    }

    /// `words` are those of `value` from number `first` on.
    pub(crate) fn tuple_of(&mut self, value: Value, first: u8, words: &[Operand], bank: Bank) -> Operand {
        match (words, self.as_range(words)) {
            (&[word], _) => self.in_bank(bank, word, 1),
            (_, Some(range)) => match self.accumulators.get(&range.temp) {
                Some(&original) if bank == Bank::Accumulator && original.dwords == range.dwords => original.into(),
                _ => self.in_bank(bank, range.into(), range.dwords),
            },
            (&[low, high], None) => self.pair_in(bank, [low, high]),
            _ => self.share(Key::Tuple(value, first, bank), words, |this| this.collect(bank, words)),
        }
    }

    /// A value of up to 32 bits, extended to a whole word.
    pub(crate) fn extended(&mut self, value: Value, signed: bool) -> Operand {
        let bytes = self.ty(value).bytes();
        let field = self.field(value, 0, bytes);
        self.extend_field(field, bytes as u8, signed)
    }

    pub(crate) fn extend_field(&mut self, field: Field, bytes: u8, signed: bool) -> Operand {
        if bytes == 4 {
            return field.word;
        }
        if !signed {
            let byte =
                |index| if index < bytes { self.byte_of(field.word, field.byte + index) } else { Byte::Const(0) };
            return self.compose([0, 1, 2, 3].map(byte));
        }
        match self.facts(field.word) {
            Some(facts) if field.byte == 0 && facts.signed_bytes <= bytes => field.word,
            _ => self.bit_field(field.word, u32::from(field.byte) * 8, u32::from(bytes) * 8, true),
        }
    }
}
