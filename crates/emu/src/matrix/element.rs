//! The kinds of number that a matrix holds.

use crate::float::{Float, Format, Round};
use crate::lanes::{Lanes, lane_bits, whole_halves};
use crate::simd::Simd;

/// A number in every lane.
pub type Numbers = [f64; 64];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Element {
    Float(Format),
    /// An `f32` of which 10 fraction bits count.
    Xf32,
    Integer {
        bits: u32,
        signed: bool,
    },
}

impl Element {
    pub fn bits(self) -> u32 {
        match self {
            Element::Float(format) => format.width(),
            Element::Xf32 => 32,
            Element::Integer { bits, .. } => bits,
        }
    }

    #[inline]
    pub fn decode(self, raw: u64) -> f64 {
        match self {
            Element::Float(Format::F64) => f64::from_bits(raw),
            Element::Float(Format::F32) => f32::of_bits(raw).into(),
            Element::Float(format) => format.decode(raw),
            Element::Xf32 => f32::of_bits(raw & !0x1fff).into(),
            Element::Integer { bits, signed: true } => ((raw << (64 - bits)) as i64 >> (64 - bits)) as f64,
            Element::Integer { .. } => raw as f64,
        }
    }

    /// Each lane's first elements, one for each of `rows`.
    #[inline(always)]
    pub fn decode_all(self, simd: Simd, registers: &[Lanes], lanes: usize, rows: &mut [Numbers]) {
        match self {
            Element::Float(Format::F16) => widen_pairs(
                registers,
                lanes,
                rows,
                #[inline(always)]
                |words| simd.widen_halves(std::array::from_fn(|lane| words[lane] as u16)),
            ),
            Element::Float(Format::BF16) => widen_pairs(
                registers,
                lanes,
                rows,
                #[inline(always)]
                |words| std::array::from_fn(|lane| f32::from_bits(words[lane] << 16)),
            ),
            _ => {
                for (values, index) in rows.iter_mut().zip(0..) {
                    self.decode_lanes(registers, index * self.bits(), &mut values[..lanes]);
                }
            }
        }
    }

    /// The element at bit `at` of each lane that `values` has a place for.
    #[inline(always)]
    pub fn decode_lanes(self, registers: &[Lanes], at: u32, values: &mut [f64]) {
        if self != Element::Float(Format::F32) {
            return self.decode_rare_lanes(registers, at, values);
        }
        values
            .iter_mut()
            .zip(&registers[at as usize / 32])
            .for_each(|(value, &word)| *value = f32::from_bits(word).into());
    }

    #[inline(never)]
    fn decode_rare_lanes(self, registers: &[Lanes], at: u32, values: &mut [f64]) {
        for (lane, value) in values.iter_mut().enumerate() {
            *value = self.decode(lane_bits(registers, lane, at, self.bits()));
        }
    }

    #[inline]
    pub fn encode(self, value: f64, clamp: bool) -> u64 {
        match self {
            Element::Float(Format::F64) => value.to_bits(),
            Element::Float(Format::F32) | Element::Xf32 => (value as f32).bits(),
            Element::Float(format) => format.encode(value, Round::NearestEven),
            Element::Integer { .. } if clamp => (value as i32 as u32).into(),
            Element::Integer { .. } => (value as i64 as u32).into(),
        }
    }
}

/// [`Element::decode_all`] for 16 bits.
#[inline(always)]
fn widen_pairs(registers: &[Lanes], lanes: usize, rows: &mut [Numbers], widen_low: impl Fn([u32; 8]) -> [f32; 8]) {
    for (words, [lows, highs]) in registers.iter().zip(rows.as_chunks_mut().0) {
        for (run, &words) in words[..whole_halves(lanes)].as_chunks::<8>().0.iter().enumerate() {
            let (low, high) = (widen_low(words), widen_low(std::array::from_fn(|lane| words[lane] >> 16)));
            for lane in 0..8 {
                (lows[run * 8 + lane], highs[run * 8 + lane]) = (low[lane].into(), high[lane].into());
            }
        }
    }
}
