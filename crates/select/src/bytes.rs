//! Builds a word from the bytes of others in as few instructions as possible.

use smallvec::SmallVec;
use wavec_ir::{Op, Value};
use wavec_isa::Op::*;
use wavec_mach::Operand;

use crate::Selector;
use crate::emit::{Key, imm};
use crate::words::Binary;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Byte {
    Any,
    Const(u8),
    From(Operand, u8),
}

/// `v_perm_b32`'s selectors for the bytes 0 and 0xff.
const PERM_ZERO: u8 = 12;
const PERM_ONES: u8 = 13;

fn sources_of(bytes: &[Byte; 4]) -> SmallVec<[Operand; 4]> {
    let mut sources = SmallVec::new();
    for byte in bytes {
        if let Byte::From(word, _) = byte
            && !sources.contains(word)
        {
            sources.push(*word);
        }
    }
    sources
}

fn constant_of(bytes: &[Byte; 4]) -> u32 {
    u32::from_le_bytes(bytes.map(|byte| if let Byte::Const(bits) = byte { bits } else { 0 }))
}

impl Selector<'_> {
    pub(crate) fn byte_of(&self, word: Operand, index: u8) -> Byte {
        match word {
            Operand::Const(bits) => Byte::Const((bits >> (8 * index)) as u8),
            Operand::Undef(_) => Byte::Any,
            _ if self.facts(word).is_some_and(|facts| index >= facts.unsigned_bytes) => Byte::Const(0),
            _ => Byte::From(word, index),
        }
    }

    /// Whether `word`, moved down by `shift` bytes with zeros coming in, has all the wanted bytes.
    fn shift_gives(&self, bytes: &[Byte; 4], word: Operand, shift: i32) -> bool {
        bytes.iter().zip(shift..).all(|(&byte, from)| match from {
            _ if byte == Byte::Any => true,
            0..4 => byte == self.byte_of(word, from as u8) || byte == Byte::From(word, from as u8),
            _ => byte == Byte::Const(0),
        })
    }

    pub(crate) fn compose(&mut self, bytes: [Byte; 4]) -> Operand {
        let sources = sources_of(&bytes);
        match sources[..] {
            [] if bytes == [Byte::Any; 4] => Operand::Undef(1),
            [] => imm(constant_of(&bytes)),
            [word] if self.shift_gives(&bytes, word, 0) => word,
            _ => self.share(Key::Bytes(bytes), &sources, |this| {
                let word = this.build_word(bytes, &sources);
                let zeros = bytes.iter().rev().take_while(|&&byte| byte == Byte::Const(0)).count();
                if let Some(temp) = word.temp().filter(|_| !sources.contains(&word)) {
                    this.temps[temp.index()].unsigned_bytes = 4 - zeros as u8;
                }
                word
            }),
        }
    }

    fn build_word(&mut self, bytes: [Byte; 4], sources: &[Operand]) -> Operand {
        if let &[word] = sources
            && let Some(built) = self.shift_or_mask(bytes, word)
        {
            return built;
        }
        let vector = self.any_vector(sources);
        if let Some(built) = self.join_halves(bytes, vector) {
            return built;
        }
        if !vector || !self.target.supports(V_PERM_B32) {
            return self.or_of_pieces(bytes);
        }
        let needs_constant = bytes.iter().any(|byte| matches!(byte, Byte::Const(1..=254)));
        let mut inputs = SmallVec::<[Operand; 5]>::from_slice(sources);
        inputs.extend(needs_constant.then(|| imm(constant_of(&bytes))));
        if inputs.len() > 2 {
            let low = self.compose([bytes[0], bytes[1], Byte::Any, Byte::Any]);
            let high = self.compose([bytes[2], bytes[3], Byte::Any, Byte::Any]);
            return self.compose([(low, 0), (low, 1), (high, 0), (high, 1)].map(|(word, at)| self.byte_of(word, at)));
        }
        let selectors = [0, 1, 2, 3].map(|index: u8| match bytes[usize::from(index)] {
            Byte::Any | Byte::Const(0) => PERM_ZERO,
            Byte::Const(0xff) => PERM_ONES,
            Byte::Const(_) => 4 + index,
            Byte::From(word, at) => at + if word == inputs[0] { 0 } else { 4 },
        });
        self.op(V_PERM_B32, &[inputs[inputs.len() - 1], inputs[0], imm(u32::from_le_bytes(selectors))])
    }

    /// One instruction for bytes of one word that keep their order.
    fn shift_or_mask(&mut self, bytes: [Byte; 4], word: Operand) -> Option<Operand> {
        let (first, from) = bytes.iter().zip(0..).find_map(|(byte, index)| match byte {
            Byte::From(_, from) => Some((index, i32::from(*from))),
            _ => None,
        })?;
        let shift = from - first;
        if self.shift_gives(&bytes, word, shift) {
            let direction = if shift > 0 { Binary::LShr } else { Binary::Shl };
            return Some(self.binary(direction, word, imm(shift.unsigned_abs() * 8)));
        }
        let moved = |at: i32| if bytes[at as usize] == Byte::From(word, (at + shift) as u8) { 0xff } else { 0 };
        let mask = u32::from_le_bytes([0, 1, 2, 3].map(moved));
        let rest_is_zero = bytes
            .iter()
            .zip(mask.to_le_bytes())
            .all(|(byte, kept)| kept != 0 || matches!(byte, Byte::Any | Byte::Const(0)));
        match shift {
            0 if rest_is_zero => Some(self.binary(Binary::And, word, imm(mask))),
            1.. if rest_is_zero && (mask + 1).is_power_of_two() => {
                Some(self.bit_field(word, shift as u32 * 8, mask.count_ones(), false))
            }
            _ => None,
        }
    }

    /// One instruction, needing no selector constant, for a word made of two halves.
    fn join_halves(&mut self, bytes: [Byte; 4], vector: bool) -> Option<Operand> {
        let half = |low: Byte, high: Byte| match (low, high) {
            (Byte::From(word, at @ (0 | 2)), _) if high == Byte::Any || high == self.byte_of(word, at + 1) => {
                Some((word, at == 2))
            }
            (Byte::Const(low), Byte::Const(high)) => Some((imm(u16::from_le_bytes([low, high]).into()), false)),
            _ => None,
        };
        let ((low, low_is_upper), (high, high_is_upper)) = (half(bytes[0], bytes[1])?, half(bytes[2], bytes[3])?);
        let low_is_extended = [2, 3].iter().all(|&index| self.byte_of(low, index) == Byte::Const(0));
        let (op, sources): (_, &[Operand]) = match (vector, low_is_upper, high_is_upper) {
            (true, true, false) => (V_ALIGNBIT_B32, &[high, low, imm(16)]),
            (true, false, false) if low_is_extended => (V_LSHL_OR_B32, &[high, imm(16), low]),
            (true, ..) => return None,
            (false, false, false) => (S_PACK_LL_B32_B16, &[low, high]),
            (false, false, true) => (S_PACK_LH_B32_B16, &[low, high]),
            (false, true, false) => (S_PACK_HL_B32_B16, &[low, high]),
            (false, true, true) => (S_PACK_HH_B32_B16, &[low, high]),
        };
        self.target.supports(op).then(|| self.op(op, sources))
    }

    /// Without a permute instruction: cuts out each run of bytes, shifts it into place and joins them.
    fn or_of_pieces(&mut self, bytes: [Byte; 4]) -> Operand {
        let mut result = imm(constant_of(&bytes));
        let mut start = 0;
        while start < 4 {
            let Byte::From(word, from) = bytes[start] else {
                start += 1;
                continue;
            };
            let length = (start..4).take_while(|&at| bytes[at] == Byte::From(word, from + (at - start) as u8)).count();
            let run = start..start + length;
            let alone = [0, 1, 2, 3]
                .map(|at| if run.contains(&at) || bytes[at] == Byte::Any { bytes[at] } else { Byte::Const(0) });
            let piece = self.shift_or_mask(alone, word).unwrap_or_else(|| {
                let field = self.bit_field(word, u32::from(from) * 8, length as u32 * 8, false);
                self.binary(Binary::Shl, field, imm(start as u32 * 8))
            });
            result = self.binary(Binary::Or, piece, result);
            start = run.end;
        }
        result
    }

    /// The bytes of a 32-bit value made of whole-byte shifts, masks and ors, and how many instructions that absorbs.
    pub(crate) fn permuted_bytes(&mut self, value: Value, depth: u32) -> ([Byte; 4], u32) {
        let op = self.ir[value].op;
        let readable = matches!(op, Op::Or | Op::And | Op::Shl | Op::LShr) && depth < 4;
        if readable
            && let Some([a, b]) = if depth == 0 { Some(self.ir.operands(value)) } else { self.absorb(op, value) }
        {
            let constant = self.ir.as_constant(b);
            if op == Op::Or && constant.is_none() {
                let ((a, a_cost), (b, b_cost)) = (self.permuted_bytes(a, depth + 1), self.permuted_bytes(b, depth + 1));
                if a.iter().zip(&b).all(|(&a, &b)| a == Byte::Const(0) || b == Byte::Const(0)) {
                    return (
                        [0, 1, 2, 3].map(|at| if a[at] == Byte::Const(0) { b[at] } else { a[at] }),
                        a_cost + b_cost + 1,
                    );
                }
            } else if let Some(places) = constant.and_then(|constant| byte_places(op, constant as u32)) {
                let (bytes, cost) = self.permuted_bytes(a, depth + 1);
                return (places.map(|from| bytes.get(from).copied().unwrap_or(Byte::Const(0))), cost + 1);
            }
        }
        if let Some([narrow]) = self.absorb(Op::ZExt, value).filter(|&[narrow]| self.ty(narrow).bits() >= 8) {
            let size = self.ty(narrow).bytes();
            let bytes = [0, 1, 2, 3].map(|at| if at < size { self.byte(narrow, at) } else { Byte::Const(0) });
            let word = self.word(value);
            return (bytes, u32::from(bytes[0] != Byte::From(word, 0)));
        }
        let word = if depth == 0 { Operand::Undef(1) } else { self.word(value) };
        ([0, 1, 2, 3].map(|at| self.byte_of(word, at)), 0)
    }

    /// One permute in place of an `or` and at least two more instructions.
    pub(crate) fn permute_for(&mut self, or: Value) -> Option<Operand> {
        let shifts = |arg: Value| matches!(self.ir[arg].op, Op::Or | Op::And | Op::Shl | Op::LShr | Op::ZExt);
        if !self.target.supports(V_PERM_B32) || !self.ir.args(or).all(shifts) {
            return None;
        }
        let (bytes, absorbed) = self.permuted_bytes(or, 0);
        let sources = sources_of(&bytes).len() as u32;
        (absorbed >= 3 && (sources <= 2 || absorbed > 5) && constant_of(&bytes) == 0).then(|| self.compose(bytes))
    }
}

/// Which byte of the operand each byte of the result is, with any place past 3 meaning zero.
fn byte_places(op: Op, constant: u32) -> Option<[usize; 4]> {
    let (places, shift) = ([0usize, 1, 2, 3], constant as usize / 8);
    match op {
        Op::Shl if constant.is_multiple_of(8) => Some(places.map(|at| at.wrapping_sub(shift))),
        Op::LShr if constant.is_multiple_of(8) => Some(places.map(|at| at + shift)),
        Op::And => {
            let mask = constant.to_le_bytes();
            mask.iter()
                .all(|&byte| byte == 0 || byte == 0xff)
                .then(|| places.map(|at| if mask[at] == 0 { 4 } else { at }))
        }
        _ => None,
    }
}
