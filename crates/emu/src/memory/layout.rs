//! Copies between registers and the bytes of a window, whose bounds have been checked.

use super::targets::Window;
use crate::lanes::{Lanes, Rows, blend, lanes_of, set_where, whole_halves};

pub struct Layout<'a> {
    pub window: &'a Window,
    /// None if each piece is a row with a word for every lane of the wave, as in a spill.
    pub offsets: Option<&'a Lanes>,
    /// The bytes of one piece.
    pub size: usize,
    /// The wave's size.
    pub lanes: usize,
}

impl Layout<'_> {
    /// Loads whole words. With `offsets`, lanes that take no part get some other lane's.
    #[inline(always)]
    pub fn read(&self, bytes: &[u8], registers: &mut [Lanes]) {
        for piece in 0..self.window.pieces {
            let (bytes, words) = (&bytes[piece * self.window.pitch..], &mut registers[piece..]);
            if let Some(offsets) = self.offsets {
                gather_any(self.size, bytes, offsets, self.lanes, words);
                continue;
            }
            let row = bytes[..self.lanes * 4].as_chunks::<128>().0;
            for (half, (words, bytes)) in words[0].as_chunks_mut::<32>().0.iter_mut().zip(row).enumerate() {
                *words = blend(self.lanes_in(half), std::array::from_fn(|lane| word(bytes, lane)), |lane| words[lane]);
            }
        }
    }

    #[inline(always)]
    fn lanes_in(&self, half: usize) -> u32 {
        (self.window.lanes >> (32 * half)) as u32
    }

    /// Loads up to `N` registers in the `active` lanes. `placed` joins a loaded word with the old one.
    #[inline(always)]
    pub fn merge<const N: usize>(
        &self,
        bytes: &[u8],
        registers: &mut [Lanes],
        active: u64,
        placed: impl Fn(u32, u32) -> u32,
    ) {
        let loaded = &mut { Rows::<N>::ZERO }.0;
        if self.window.lanes != 0 {
            self.read(bytes, loaded);
        }
        for (register, loaded) in registers.iter_mut().zip(loaded) {
            set_where(loaded, active & !self.window.lanes, |_, _| 0);
            set_where(register, active, |lane, old| placed(loaded[lane], old));
        }
    }

    #[inline(always)]
    pub fn write(&self, bytes: &mut [u8], registers: &[Lanes], shift: u32) {
        for piece in 0..self.window.pieces {
            let (bytes, words) = (&mut bytes[piece * self.window.pitch..], &registers[piece..]);
            if let Some(offsets) = self.offsets {
                scatter_any(self.size, bytes, offsets, self.window.lanes, words, shift);
                continue;
            }
            let row = bytes[..self.lanes * 4].as_chunks_mut::<128>().0;
            for (half, (&words, bytes)) in words[0].as_chunks::<32>().0.iter().zip(row).enumerate() {
                let words = blend(self.lanes_in(half), words, |lane| word(bytes, lane));
                bytes.copy_from_slice(words.map(u32::to_le_bytes).as_flattened());
            }
        }
    }
}

#[inline(always)]
fn word(bytes: &[u8; 128], lane: usize) -> u32 {
    u32::from_le_bytes(bytes.as_chunks().0[lane])
}

/// Reads `N` bytes at the offsets of the first `lanes` lanes, a word into each of `words`.
#[inline(always)]
fn gather<const N: usize>(bytes: &[u8], offsets: &Lanes, lanes: usize, words: &mut [Lanes]) {
    let words = &mut words[..N.div_ceil(4)];
    for lane in 0..whole_halves(lanes) {
        let (mut data, offset) = ([[0; 4]; 4], offsets[lane]);
        data.as_flattened_mut()[..N].copy_from_slice(&bytes[offset as usize..offset as usize + N]);
        for (index, words) in words.iter_mut().enumerate() {
            words[lane] = u32::from_le_bytes(data[index]);
        }
    }
}

/// The reverse of [`gather`], for the lanes of a mask. Each word is shifted down first.
#[inline(always)]
fn scatter<const N: usize>(bytes: &mut [u8], offsets: &Lanes, lanes: u64, words: &[Lanes], shift: u32) {
    let words = &words[..N.div_ceil(4)];
    for lane in lanes_of(lanes).map(|lane| lane % 64) {
        let (mut data, offset) = ([[0; 4]; 4], offsets[lane] as usize);
        for (index, words) in words.iter().enumerate() {
            data[index] = (words[lane] >> shift).to_le_bytes();
        }
        bytes[offset..offset + N].copy_from_slice(&data.as_flattened()[..N]);
    }
}

/// Calls a function with the size of an access as its constant.
macro_rules! by_size {
    ($size:expr, $function:ident $arguments:tt) => {
        match $size {
            1 => $function::<1> $arguments,
            2 => $function::<2> $arguments,
            4 => $function::<4> $arguments,
            8 => $function::<8> $arguments,
            12 => $function::<12> $arguments,
            _ => $function::<16> $arguments,
        }
    };
}

#[inline(never)]
fn gather_any(size: usize, bytes: &[u8], offsets: &Lanes, lanes: usize, words: &mut [Lanes]) {
    by_size!(size, gather(bytes, offsets, lanes, words));
}

#[inline(never)]
fn scatter_any(size: usize, bytes: &mut [u8], offsets: &Lanes, lanes: u64, words: &[Lanes], shift: u32) {
    by_size!(size, scatter(bytes, offsets, lanes, words, shift));
}
