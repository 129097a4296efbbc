//! Runs and sets of registers.

use std::ops::Range;

use wavec_isa::Reg;

use crate::instruction::{Operand, scalar};

/// A run of registers in one numbering: scalar registers from 0, VGPRs from 256, AGPRs from 512.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub first: u16,
    pub count: u8,
}

impl Span {
    pub const FIRST_VGPR: u16 = 256;
    pub const VCC: Span = Span { first: scalar::VCC, count: 2 };
    pub const EXEC: Span = Span { first: scalar::EXEC, count: 2 };
    pub const M0: Span = Span { first: scalar::M0, count: 1 };
    pub const FLAT_SCRATCH: Span = Span { first: scalar::FLAT_SCRATCH, count: 2 };

    pub fn of(operand: Operand) -> Option<Span> {
        match operand {
            Operand::Scalar { first, count } => Some(Span { first, count }),
            Operand::Vector { first, count } => Some(Span { first: Span::FIRST_VGPR + first, count }),
            _ => None,
        }
    }

    pub fn registers(self) -> Range<u16> {
        self.first..self.first + u16::from(self.count)
    }

    pub fn overlaps(self, other: Span) -> bool {
        self.first.max(other.first) < self.registers().end.min(other.registers().end)
    }

    pub fn covers(self, other: Span) -> bool {
        self.first <= other.first && other.registers().end <= self.registers().end
    }

    pub fn is_vector(&self) -> bool {
        self.first >= Span::FIRST_VGPR
    }

    pub fn is_scalar(&self) -> bool {
        self.count > 0 && !self.is_vector()
    }

    pub fn is_sgpr_or_vcc(&self) -> bool {
        self.count > 0 && self.first < scalar::TTMP
    }
}

impl std::fmt::Display for Span {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Reg::from_unit(usize::from(self.first).min(Reg::UNITS - 1)).part(0, self.count).fmt(f)
    }
}

#[derive(Clone, Debug, Default)]
pub struct RegisterSet([u64; 12]);

impl RegisterSet {
    /// The words that a span touches, with its bits in each.
    #[inline]
    fn words(&mut self, span: Span) -> impl Iterator<Item = (&mut u64, u64)> {
        let bits = ((1u128 << span.count.min(64)) - 1) << (span.first % 64);
        self.0.iter_mut().skip(usize::from(span.first / 64)).zip([bits as u64, (bits >> 64) as u64])
    }

    /// Says whether any of the registers was there already.
    #[inline]
    pub fn insert(&mut self, span: Span) -> bool {
        self.words(span).fold(0, |common, (word, bits)| common | std::mem::replace(word, *word | bits) & bits) != 0
    }

    pub fn add(&mut self, other: &RegisterSet) {
        self.0.iter_mut().zip(other.0).for_each(|(word, bits)| *word |= bits);
    }

    #[inline]
    pub fn remove(&mut self, span: Span) {
        self.words(span).for_each(|(word, bits)| *word &= !bits);
    }

    #[inline(always)]
    pub fn intersects(&self, other: &RegisterSet) -> bool {
        self.0.iter().zip(other.0).fold(0, |common, (a, b)| common | a & b) != 0
    }
}
