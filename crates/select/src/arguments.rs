//! Loads a kernel's arguments, in as few scalar loads as pay.

use std::ops::Range;

use wavec_base::Block;
use wavec_ir::{Intrinsic, Op, Param, Type, Value};
use wavec_mach::Operand;

use crate::Selector;
use crate::emit::{halves_of, word_of};

/// Arguments are loaded at once, which pays their latency once, if they are so few words or leave so many SGPRs at full
/// occupancy. More would cost occupancy where SGPRs limit it, so each then waits for the block that dominates its uses.
const EAGER_WORDS: usize = 20;
const SPARE_SGPRS: usize = 52;
/// The hidden arguments that give the ids are mostly dead within a few instructions.
const HIDDEN_WORDS: usize = 6;

struct Piece {
    value: Value,
    /// Its words in the argument block, and its first byte in those.
    words: Range<usize>,
    byte: u8,
    block: Block,
}

impl Selector<'_> {
    /// `preloaded` are the first words of the argument block.
    pub(crate) fn define_parameters(&mut self, preloaded: &[Operand]) {
        let offsets: Vec<u32> = self.kernel.arguments.iter().map(|argument| argument.offset).collect();
        let mut pieces = Vec::new();
        for (param, offset) in self.ir.signature.params.iter().zip(offsets) {
            for &wavec_ir::Piece { value, offset: within } in &param.pieces {
                if self.usage.count(value) == 0 {
                    continue;
                } else if param.by_memory {
                    let address = halves_of(self.argument_address(offset));
                    self.define_words(value, &address[..self.ty(value).dwords().min(2) as usize]);
                } else {
                    let start = (offset + within) as usize;
                    let words = start / 4..(start + self.ty(value).bytes() as usize).div_ceil(4);
                    pieces.push(Piece { value, words, byte: start as u8 % 4, block: Block::ENTRY });
                }
            }
        }
        let limits_occupancy = self.target.waves_for_sgprs(self.target.addressable_sgprs()) < self.target.max_waves();
        let sgprs = self.target.sgpr_budget(self.target.max_waves(), self.target.extra_sgprs(true, false)) as usize;
        let most = EAGER_WORDS.max(sgprs.saturating_sub(SPARE_SGPRS));
        let words = |pieces: &[Piece]| pieces.iter().map(|piece| piece.words.len()).sum::<usize>();
        let loaded: Vec<Piece> = self.usage.constant_loads.iter().filter_map(|&load| self.as_piece(load)).collect();
        if words(&pieces) + words(&loaded) <= most + HIDDEN_WORDS {
            pieces.extend(loaded);
        } else if limits_occupancy && words(&pieces) > most {
            pieces.iter_mut().for_each(|piece| piece.block = self.outside_loops(self.usage.first_needed(piece.value)));
            pieces.sort_by_key(|piece| piece.block);
        }
        for group in pieces.chunk_by(|a, b| a.block == b.block) {
            self.enter(group[0].block);
            self.load_pieces(group, preloaded);
        }
    }

    /// A load from a fixed place in the argument block, which cannot fault wherever it is made.
    fn as_piece(&self, load: Value) -> Option<Piece> {
        let (pointer, ty) = (self.ir.arg(load, 0), self.ty(load));
        let (base, offset) = match self.made_by(Op::PtrAdd, pointer) {
            Some([base, offset]) => (base, u16::try_from(self.ir.as_constant(offset)?).ok()?),
            None => (pointer, 0),
        };
        let is_base = |(param, _): &(&Param, _)| param.by_memory && param.pieces[0].value == base;
        let first = match self.ir.intrinsic(base) {
            Some(Intrinsic::ImplicitargPtr) => self.kernel.hidden_offset(),
            Some(Intrinsic::KernargSegmentPtr) => 0,
            _ => self.ir.signature.params.iter().zip(&self.kernel.arguments).find(is_base)?.1.offset,
        };
        let start = (first + u32::from(offset)) as usize;
        let words = start / 4..(start + ty.bytes() as usize).div_ceil(4);
        let is_inside = 4 * words.end <= self.kernel.kernarg_size() as usize;
        (is_inside && self.ir.access(load).is_simple() && (words.len() == 1 || start.is_multiple_of(4)))
            .then_some(Piece { value: load, words, byte: start as u8 % 4, block: Block::ENTRY })
    }

    fn outside_loops(&self, mut block: Block) -> Block {
        while let Some(around) = self.shape.loops.innermost(block) {
            block = self.shape.preheader(around);
        }
        block
    }

    fn load_pieces(&mut self, pieces: &[Piece], preloaded: &[Operand]) {
        let total = self.kernel.kernarg_size().div_ceil(4) as usize;
        let mut needed = vec![false; total];
        pieces.iter().for_each(|piece| needed[piece.words.clone()].fill(true));
        let (mut words, mut next) = (preloaded.to_vec(), preloaded.len());
        words.resize(total, Operand::Undef(1));
        while let Some(start) = (next..total).find(|&index| needed[index]) {
            // One wide load beats several narrow ones if most of it is wanted. An even start keeps pointers in pairs.
            let start = start - usize::from(start % 2 == 1 && start > next && needed.get(start + 1) == Some(&true));
            let pays = |&size: &usize| {
                needed.get(start..start + size).is_some_and(|run| 2 * run.iter().filter(|&&it| it).count() > size)
            };
            let size = [16, 8, 4, 2].into_iter().find(pays).unwrap_or(if needed[start] { 1 } else { 2 });
            let loaded = self.load_arguments(start as u32 * 4, size as u32);
            (0..size).for_each(|index| words[start + index] = word_of(loaded, index as u8));
            next = start + size;
        }
        for piece in pieces {
            if self.ty(piece.value) == Type::I1 {
                let mask = self.bit_is_set(words[piece.words.start], u32::from(piece.byte) * 8);
                self.define(piece.value, mask);
            } else {
                self.define_at(piece.value, &words[piece.words.clone()], piece.byte);
            }
        }
    }
}
