//! Copies between registers and the bytes of a window, whose bounds have been checked.

use super::targets::Window;
use crate::lanes::{Lanes, blend, lanes_of, per_lane, whole_halves};

pub struct Layout<'a> {
    pub window: &'a Window,
    pub offsets: &'a Lanes,
    /// The bytes of one piece.
    pub size: usize,
    /// Every lane takes part, with the word after the previous lane's.
    pub is_dense: bool,
    /// The wave's size.
    pub lanes: usize,
}

impl Layout<'_> {
    /// Lanes that take no part get some other lane's words.
    #[inline(always)]
    pub fn read(&self, bytes: &[u8], registers: &mut [Lanes]) {
        for piece in 0..self.window.pieces {
            let (bytes, words) = (&bytes[piece * self.window.pitch..], &mut registers[piece..]);
            if self.is_dense {
                let pairs = words[0][..self.lanes].iter_mut().zip(bytes.as_chunks().0);
                pairs.for_each(|(word, &bytes)| *word = u32::from_le_bytes(bytes));
            } else {
                gather_any(self.size, bytes, self.offsets, self.lanes, words);
            }
        }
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
        let mut loaded = [[0; 64]; N];
        if self.window.lanes != 0 {
            self.read(bytes, &mut loaded);
        }
        for (register, loaded) in registers.iter_mut().zip(&loaded) {
            let loaded = blend(self.window.lanes, loaded, &[0; 64]);
            *register = blend(active, &per_lane(|lane| placed(loaded[lane], register[lane])), register);
        }
    }

    #[inline(always)]
    pub fn write(&self, bytes: &mut [u8], registers: &[Lanes], shift: u32) {
        for piece in 0..self.window.pieces {
            let (bytes, words) = (&mut bytes[piece * self.window.pitch..], &registers[piece..]);
            if self.is_dense {
                let pairs = words[0][..self.lanes].iter().zip(bytes.as_chunks_mut().0);
                pairs.for_each(|(word, bytes)| *bytes = word.to_le_bytes());
            } else {
                scatter_any(self.size, bytes, self.offsets, self.window.lanes, words, shift);
            }
        }
    }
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
