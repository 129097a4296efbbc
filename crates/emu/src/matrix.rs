//! MFMA and WMMA, dense and sparse.
//!
//! Layouts are from section 7.1.4 of the CDNA 4 manual and section 7.12.2 of RDNA 4's. The manuals do not say how
//! sums are rounded. Here 32- and 64-bit inputs take one fused multiply-add for each step along K, and narrower ones
//! are summed in double precision and rounded once. All lanes take part, whatever EXEC holds.

use wavec_isa::MatrixShape;

use crate::float::{Bf16, F16, Float, Format, Round, power_of_two};
use crate::hardware::{Hardware, MatrixCore};
use crate::instruction::{Instruction, Modifiers, Operand};
use crate::rules::MatrixTiming;
use crate::simd::vectorized;
use crate::wave::{Lanes, Wave};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Element {
    Float(Format),
    /// An `f32` of which 10 fraction bits count.
    Xf32,
    Integer {
        bits: u32,
        signed: bool,
    },
}

impl Element {
    fn bits(self) -> u32 {
        match self {
            Element::Float(format) => format.width(),
            Element::Xf32 => 32,
            Element::Integer { bits, .. } => bits,
        }
    }

    #[inline]
    fn decode(self, raw: u64) -> f64 {
        match self {
            Element::Float(Format::F64) => f64::from_bits(raw),
            Element::Float(Format::F32) => f32::of_bits(raw).into(),

            Element::Float(format) => format.decode(raw),
            Element::Xf32 => f32::of_bits(raw & !0x1fff).into(),
            Element::Integer { bits, signed: true } => ((raw << (64 - bits)) as i64 >> (64 - bits)) as f64,
            Element::Integer { .. } => raw as f64,
        }
    }

    /// The element at bit `at` of every lane.
    #[inline(always)]
    fn decode_lanes(self, registers: &[Lanes], at: u32) -> [f64; 64] {
        let (words, shift, mut values) = (&registers[at as usize / 32], at % 32, [0.0; 64]);
        let lanes = values.iter_mut().zip(words);
        match self {
            Element::Float(Format::F32) => lanes.for_each(|(value, &word)| *value = f32::from_bits(word).into()),
            Element::Float(Format::BF16) => {
                lanes.for_each(|(value, word)| *value = Bf16((word >> shift) as u16).wide())
            }
            Element::Float(Format::F16) => lanes.for_each(|(value, word)| *value = F16((word >> shift) as u16).wide()),
            _ => values = std::array::from_fn(|lane| self.decode(item(registers, lane, at, self.bits()))),
        }
        values
    }

    #[inline]
    fn encode(self, value: f64, clamp: bool) -> u64 {
        match self {
            Element::Float(Format::F64) => value.to_bits(),
            Element::Float(Format::F32) | Element::Xf32 => (value as f32).bits(),
            Element::Float(format) => format.encode(value, Round::NearestEven),
            Element::Integer { .. } if clamp => (value as i32 as u32).into(),
            Element::Integer { .. } => (value as i64 as u32).into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Layout {
    Mfma,
    /// Each row of 16 lanes has its own copy of A and B, and computes every second or fourth row of the result.
    ReplicatedWmma,
    Wmma,
}

#[derive(Clone, Debug)]
pub struct Matrix {
    layout: Layout,
    size: usize,
    depth: usize,
    blocks: usize,
    inputs: [Element; 2],
    result: Element,
    sparse: bool,
    scaled: bool,
    /// `cbsz` and `blgp` move lanes, and do not mean formats or negation.
    broadcasts: bool,
    flushes: bool,
    /// [`Matrix::place`] for each result and run of lanes.
    places: Vec<(usize, usize)>,
}

/// A and B, indexed by `k` and then by the lane that holds the start of that row or column.
type Factor = Vec<[f64; 64]>;

#[derive(Default)]
pub struct MatrixBuffers {
    factors: [Factor; 2],
    result: Vec<Lanes>,
}

/// `bits` bits of a lane's registers, from bit `at`.
#[inline]
fn item(registers: &[Lanes], lane: usize, at: u32, bits: u32) -> u64 {
    let word = |index: u32| registers.get(index as usize).map_or(0, |register| u64::from(register[lane]));
    (word(at / 32) | word(at / 32 + 1) << 32) >> (at % 32) & u64::MAX >> (64 - bits)
}

/// The lane whose registers supply what the layout puts in `lane`.
fn source_lane(modifiers: &Modifiers, index: usize, lane: usize) -> usize {
    let span = 64 >> modifiers.cbsz.min(4);
    match (index, modifiers.blgp) {
        (0, _) => (lane % span + span * usize::from(modifiers.abid)) % 64,
        (_, 0) => lane,
        (_, 1) => lane % 32,
        (_, 2) => lane % 32 + 32,
        (_, 3) => (lane + 16) % 64,
        (_, row) => lane % 16 + 16 * usize::from(row & 3),
    }
}

/// Adds a row of A times some columns of B to `sums`, `N` columns at a time so that they stay in the host's registers.
#[inline(always)]
fn multiply<const N: usize>(
    sums: &mut [f64],
    a: &Factor,
    b: &Factor,
    row: usize,
    column: usize,
    step: impl Fn(f64, f64, f64) -> f64,
) {
    for (index, sums) in sums.as_chunks_mut::<N>().0.iter_mut().enumerate() {
        let mut totals = *sums;
        for (a, b) in a.iter().zip(b) {
            let (factor, terms) = (a[row], &b[column + index * N..][..N]);
            totals.iter_mut().zip(terms).for_each(|(total, &term)| *total = step(factor, term, *total));
        }
        *sums = totals;
    }
}

impl Matrix {
    pub fn of(instruction: &Instruction, shape: MatrixShape, hardware: &Hardware, lanes: usize) -> Option<Matrix> {
        let (name, modifiers) = (instruction.name, &instruction.modifiers);
        let words: Vec<&str> = name.split('_').filter(|&word| word != "scale").collect();
        let (family, last, previous) = (words[1], words[words.len() - 1], words[words.len() - 2]);
        let element = |word: &str, index: usize| match word {
            "i32" => Some(Element::Integer { bits: 32, signed: true }),
            "i8" => Some(Element::Integer { bits: 8, signed: true }),
            "iu8" | "iu4" => {
                Some(Element::Integer { bits: word[2..].parse().ok()?, signed: modifiers.neg >> index & 1 != 0 })
            }
            "xf32" => Some(Element::Xf32),
            "f8f6f4" => [Format::FP8, Format::BF8, Format::FP6, Format::BF6, Format::FP4]
                .get(usize::from([modifiers.cbsz, modifiers.blgp][index]))
                .map(|&format| Element::Float(format)),
            _ if word.ends_with("bf16") => Some(Element::Float(Format::BF16)),
            _ => Format::named(word, hardware.unsigned_zero_fp8).map(Element::Float),
        };
        let first = if matches!(previous, "fp8" | "bf8") { previous } else { last };
        let layout = match family {
            "mfma" | "smfmac" => Layout::Mfma,
            _ if hardware.replicated_wmma_inputs => Layout::ReplicatedWmma,
            _ => Layout::Wmma,
        };
        let inputs = [element(first, 0)?, element(last, 1)?];
        let mut matrix = Matrix {
            layout,
            size: shape.m.into(),
            depth: shape.k.into(),
            blocks: if layout == Layout::ReplicatedWmma { lanes / 16 } else { shape.blocks.into() },
            inputs,
            result: element(words[2], 2)?,
            sparse: family.starts_with('s'),
            scaled: name.contains("scale"),
            broadcasts: family == "mfma" && !matches!(last, "f8f6f4" | "f64"),
            flushes: hardware.matrix_core == MatrixCore::Cdna2 && inputs[0].bits() == 16,
            places: Vec::new(),
        };
        let groups = lanes / matrix.size;
        matrix.places = (0..32 * groups).map(|at| matrix.place(at / groups, at % groups, groups)).collect();
        Some(matrix)
    }

    pub fn timing(&self, hardware: &Hardware) -> Option<MatrixTiming> {
        let bits = if self.inputs[0] == Element::Xf32 { 19 } else { self.inputs[0].bits().max(self.inputs[1].bits()) };
        (self.layout == Layout::Mfma)
            .then(|| MatrixTiming::new(hardware.matrix_core, self.size, self.blocks, bits, self.is_long()))
    }

    /// Whether K is as long as CDNA 4 makes it for inputs of any of the small formats.
    fn is_long(&self) -> bool {
        !self.sparse && self.size * self.depth == 2048 && self.inputs.iter().any(|input| input.bits() == 8)
    }

    pub fn execute(&self, wave: &mut Wave, instruction: &Instruction, buffers: &mut MatrixBuffers) {
        vectorized(
            #[inline(always)]
            || self.compute(wave, instruction, buffers),
        );
    }

    #[inline(always)]
    fn compute(&self, wave: &mut Wave, instruction: &Instruction, buffers: &mut MatrixBuffers) {
        for index in 0..2 {
            self.gather(wave, instruction, index, &mut buffers.factors[index]);
        }
        let (modifiers, [a, b]) = (&instruction.modifiers, &buffers.factors);
        let addend = instruction.sources[if self.sparse { 3 } else { 2 }];
        let (bits, groups) = (self.result.bits(), wave.lanes / self.size);
        let (stride, first_bit) = match self.layout {
            Layout::ReplicatedWmma if bits == 16 => (32, u32::from(modifiers.op_sel >> 2 & 1) * 16),
            _ => (bits, 0),
        };
        buffers.result.clear();
        buffers.result.extend_from_slice(wave.registers(instruction.results[0]));
        for index in 0..buffers.result.len() * 32 / stride as usize {
            let at = first_bit + index as u32 * stride;
            let mut sums = self.addends(wave, addend, modifiers, at);
            for group in 0..groups {
                let (row, column) = self.places[index * groups + group];
                self.accumulate(&mut sums[group * self.size..][..self.size], a, b, row, column);
            }
            if self.result == Element::Float(Format::F32) && !self.flushes {
                buffers.result[index].iter_mut().zip(&sums).for_each(|(word, &sum)| *word = (sum as f32).to_bits());
                continue;
            }
            for (lane, &sum) in sums[..wave.lanes].iter().enumerate() {
                let raw = self.result.encode(self.flushed(sum, Format::F32), modifiers.clamp);
                let word = &mut buffers.result[at as usize / 32][lane];
                *word =
                    if bits == 16 { *word & !(0xffff << (at % 32)) | (raw as u32) << (at % 32) } else { raw as u32 };
                if bits == 64 {
                    buffers.result[at as usize / 32 + 1][lane] = (raw >> 32) as u32;
                }
            }
        }
        wave.registers_mut(instruction.results[0]).copy_from_slice(&buffers.result);
    }

    #[inline]
    fn flushed(&self, value: f64, format: Format) -> f64 {
        if self.flushes && value.abs() < power_of_two(1 - format.bias) { 0f64.copysign(value) } else { value }
    }

    /// Whether the float source `index` is negated, in the high or the low half of its registers.
    fn negates(&self, modifiers: &Modifiers, index: usize, high: bool) -> bool {
        let mask = match self.inputs[0] {
            Element::Float(Format::F64) => modifiers.blgp | modifiers.neg,
            Element::Float(_) if self.layout != Layout::Mfma => {
                if high {
                    modifiers.neg_hi
                } else {
                    modifiers.neg
                }
            }
            _ => 0,
        };
        mask >> index & 1 != 0
    }

    #[inline(always)]
    fn addends(&self, wave: &Wave, addend: Operand, modifiers: &Modifiers, at: u32) -> [f64; 64] {
        let bits = self.result.bits();
        let mut values = match wave.registers(addend) {
            [] => [self.result.decode(wave.uniform(addend) & u64::MAX >> (64 - bits)); 64],
            registers => self.result.decode_lanes(registers, at),
        };
        if self.layout != Layout::Mfma && self.negates(modifiers, 2, true) {
            values = values.map(f64::abs);
        }
        if self.negates(modifiers, 2, false) { values.map(|value| -value) } else { values }
    }

    #[inline(always)]
    fn accumulate(&self, sums: &mut [f64], a: &Factor, b: &Factor, row: usize, column: usize) {
        match self.inputs[0] {
            Element::Float(Format::F64) => multiply::<4>(sums, a, b, row, column, f64::mul_add),
            Element::Float(Format::F32) => {
                multiply::<4>(sums, a, b, row, column, |a, b, sum| (a as f32).mul_add(b as f32, sum as f32).into());
            }
            _ if self.size == 4 => multiply::<4>(sums, a, b, row, column, |a, b, sum| sum + a * b),
            _ => multiply::<16>(sums, a, b, row, column, |a, b, sum| sum + a * b),
        }
    }

    /// The row of A and the first column of B behind the `index`th result in the `group`th run of lanes.
    fn place(&self, index: usize, group: usize, groups: usize) -> (usize, usize) {
        let size = self.size;
        match self.layout {
            Layout::ReplicatedWmma => (group * size + index * groups + group, group * size),
            Layout::Wmma => (group % 2 * 8 + group / 2 * 4 + index, 0),
            // The manual's general formula would swap rows and blocks. AMD's matrix instruction calculator has this.
            Layout::Mfma if size == 4 && self.result.bits() == 64 => (group % 4 * 4 + group / 4, group % 4 * 4),
            Layout::Mfma => {
                let height = if self.result.bits() == 64 { 1 } else { 4 };
                let blocks_across = 64usize.div_ceil(size * size / height);
                let rows_across = 64 / blocks_across / size;
                let row_groups = size / (height * rows_across);
                let block = index / height / row_groups * blocks_across + group / rows_across;
                let row = (index / height % row_groups * rows_across + group % rows_across) * height + index % height;
                (block * size + row, block * size)
            }
        }
    }

    /// Reads A or B.
    #[inline(always)]
    fn gather(&self, wave: &Wave, instruction: &Instruction, index: usize, factor: &mut Factor) {
        let (modifiers, element) = (&instruction.modifiers, self.inputs[index]);
        let (registers, bits) = (wave.registers(instruction.sources[index]), element.bits());
        let compressed = self.sparse && index == 0;
        let (stored, width) = (self.depth >> usize::from(compressed), self.size * self.blocks);
        let count = (stored * width / wave.lanes).max(32 / bits as usize);
        // With eight registers of whole bytes, the second four hold the second half of K.
        let halved = self.layout == Layout::Mfma && count * bits as usize == 256;
        let set = match self.layout {
            Layout::Mfma if modifiers.cbsz & 3 == 0 => modifiers.abid,
            Layout::Mfma => 0,
            _ => modifiers.op_sel,
        };
        if compressed {
            factor.clear();
        }
        factor.resize(self.depth, [0.0; 64]);

        for at in 0..count {
            let mut values = element.decode_lanes(registers, at as u32 * bits);
            if self.broadcasts && modifiers.cbsz | modifiers.blgp != 0 {
                values = std::array::from_fn(|lane| values[source_lane(modifiers, index, lane)]);
            }
            if let (Element::Float(format), true) = (element, self.flushes) {
                values = values.map(|value| self.flushed(value, format));
            }
            if self.negates(modifiers, index, at % 2 == 1) {
                values = values.map(|value| -value);
            }
            for (group, values) in values.chunks_exact(width).take(stored / count).enumerate() {
                let k = group * count + at;
                if compressed {
                    let (indices, position) =
                        (wave.registers(instruction.sources[2]), (usize::from(set) * count + at) as u32 * 2 % 32);
                    for (row, value) in values.iter().enumerate() {
                        factor[k / 2 * 4 + item(indices, group * width + row, position, 2) as usize][row] += value;
                    }
                } else {
                    let k = if halved {
                        at / (count / 2) * (stored / 2) + group * (count / 2) + at % (count / 2)
                    } else {
                        k
                    };
                    let rows = factor[k].as_chunks_mut::<16>().0;
                    rows.iter_mut().zip(values.as_chunks().0).for_each(|(row, values)| *row = *values);
                }
            }
        }
        if self.scaled {
            self.scale(wave, instruction, index, factor);
        }
    }

    /// Each run of 32 along K has its own power of two.
    fn scale(&self, wave: &Wave, instruction: &Instruction, index: usize, factor: &mut Factor) {
        let (modifiers, operand) = (&instruction.modifiers, instruction.sources[3 + index]);
        let byte = (modifiers.op_sel >> index & 1) + (modifiers.op_sel_hi >> index & 1) * 2;
        let shift = if operand.count() == 0 { 23 } else { byte * 8 };
        let scales = wave.register(operand, 0).map(|word| match (word >> shift) as u8 {
            255 => f64::NAN,
            exponent => power_of_two(i32::from(exponent) - 127),
        });
        for (k, values) in factor.iter_mut().enumerate() {
            values.iter_mut().zip(&scales[k / 32 * self.size..]).for_each(|(value, scale)| *value *= scale);
        }
    }
}
