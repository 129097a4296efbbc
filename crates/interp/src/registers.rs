//! The values of one call, for every lane.

use std::ops::Range;

use smallvec::SmallVec;
use wavec_ir::{Type, low_mask};

pub type Bytes = SmallVec<[u8; 64]>;

/// Lets the last value be accessed through a 16-byte window.
pub const PADDING: usize = 16;

/// Where a value lives. The unused bits of its last byte are zero.
#[derive(Clone, Copy)]
pub struct Cell {
    pub offset: usize,
    /// Between lanes: 0 for a value that all share.
    pub stride: u32,
    pub ty: Type,
}

impl Cell {
    #[inline]
    fn range(self, lane: u32) -> Range<usize> {
        let start = self.offset + (lane * self.stride) as usize;
        start..start + self.ty.bytes() as usize
    }
}

/// Up to 64 bits of little-endian bytes, from any bit on.
pub fn bits_of(bytes: &[u8], first: u32, width: u32) -> u64 {
    let window = bytes.iter().skip(first as usize / 8).take(9).rev();
    (window.fold(0u128, |bits, &byte| bits << 8 | u128::from(byte)) >> (first % 8)) as u64 & low_mask(width)
}

pub struct Registers(pub Vec<u8>);

impl Registers {
    #[inline]
    pub fn bytes(&self, cell: Cell, lane: u32) -> &[u8] {
        &self.0[cell.range(lane)]
    }

    /// `bytes` has the value's size.
    pub fn set_bytes(&mut self, cell: Cell, lane: u32, bytes: &[u8]) {
        let stored = &mut self.0[cell.range(lane)];
        stored.copy_from_slice(bytes);
        if let Some(last) = stored.last_mut() {
            *last &= 0xff >> (cell.ty.bits().wrapping_neg() % 8);
        }
    }

    pub fn copy(&mut self, to: Cell, from: Cell, lane: u32) {
        self.0.copy_within(from.range(lane), to.range(lane).start);
    }

    #[inline]
    fn window(&self, at: usize) -> u128 {
        u128::from_le_bytes(*self.0[at..].first_chunk().expect("the padding"))
    }

    /// `width` is at most 64.
    #[inline]
    pub fn bits(&self, cell: Cell, lane: u32, first: u32, width: u32) -> u64 {
        (self.window(cell.range(lane).start + first as usize / 8) >> (first % 8)) as u64 & low_mask(width)
    }

    #[inline]
    pub fn set_bits(&mut self, cell: Cell, lane: u32, first: u32, width: u32, bits: u64) {
        let at = cell.range(lane).start + first as usize / 8;
        let (mask, bits) = (u128::from(low_mask(width)) << (first % 8), u128::from(bits) << (first % 8));
        let window = self.window(at) & !mask | bits & mask;
        self.0[at..at + 16].copy_from_slice(&window.to_le_bytes());
    }

    /// The low 64 bits.
    #[inline]
    pub fn get(&self, cell: Cell, lane: u32) -> u64 {
        self.bits(cell, lane, 0, cell.ty.bits().min(64))
    }

    /// Cuts or zero-extends `bits` to the value's size.
    #[inline]
    pub fn set(&mut self, cell: Cell, lane: u32, bits: u64) {
        if cell.ty.bits() > 64 {
            self.0[cell.range(lane)].fill(0);
        }
        self.set_bits(cell, lane, 0, cell.ty.bits().min(64), bits);
    }

    /// Each side is a value and the first bit in it.
    pub fn copy_bits(&mut self, to: (Cell, u32), from: (Cell, u32), lane: u32, count: u32) {
        for done in (0..count).step_by(64) {
            let width = (count - done).min(64);
            self.set_bits(to.0, lane, to.1 + done, width, self.bits(from.0, lane, from.1 + done, width));
        }
    }

    pub fn spoil(&mut self, cell: Cell, lane: u32) {
        self.set_bytes(cell, lane, &Bytes::from_elem(crate::GARBAGE, cell.ty.bytes() as usize));
    }
}
