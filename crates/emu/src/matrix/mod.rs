//! MFMA and WMMA, dense and sparse.
//!
//! Layouts are from section 7.1.4 of the CDNA 4 manual and section 7.12.2 of RDNA 4's. The manuals do not say how
//! sums are rounded. Here 32- and 64-bit inputs take one fused multiply-add for each step along K, and narrower ones
//! are summed in double precision and rounded once. All lanes take part, whatever EXEC holds.

mod element;

use wavec_isa::MatrixShape;

use crate::float::{Format, power_of_two};
use crate::hardware::{Hardware, MatrixCore};
use crate::instruction::{Instruction, Modifiers, Operand};
use crate::lanes::{Aligned, Lanes, lane_bits};
use crate::rules::MatrixTiming;
use crate::simd::{Simd, vectorized};
use crate::wave::Wave;
use element::{Element, Numbers};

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
    simd: Simd,
    tiles: Vec<Tile>,
    /// How many elements of A and of B each lane has.
    counts: [usize; 2],
    /// [`Matrix::start`] in A and B, for each step along K.
    steps: Vec<[usize; 2]>,
}

/// Up to four results in a run of lanes: the row of A behind each, and the first column of B, which they share.
#[derive(Clone, Copy, Debug)]
struct Tile {
    rows: [u8; 4],
    column: u8,
}

/// How a sum is kept before and after a product is added.
trait Sum: Copy {
    fn widened(self) -> f64;
    fn narrowed(value: f64) -> Self;
}

impl Sum for f64 {
    #[inline(always)]
    fn widened(self) -> f64 {
        self
    }

    #[inline(always)]
    fn narrowed(value: f64) -> f64 {
        value
    }
}

/// An `f32` in a register.
impl Sum for u32 {
    #[inline(always)]
    fn widened(self) -> f64 {
        f32::from_bits(self).into()
    }

    #[inline(always)]
    fn narrowed(value: f64) -> u32 {
        (value as f32).to_bits()
    }
}

/// A power of two, with room for the longest A or B. Every start is below it, and cutting them to it spares bounds checks.
const FACTOR_LENGTH: usize = 1 << 14;

/// The elements of A or B, in the order of their registers.
type Factor = [f64; FACTOR_LENGTH + 64];

#[derive(Default)]
pub struct MatrixBuffers {
    factors: [Aligned<f64>; 2],
    sums: Aligned<f64>,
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
            simd: hardware.simd,
            tiles: Vec::new(),
            counts: [0; 2],
            steps: Vec::new(),
        };
        matrix.tiles = matrix.tiles(lanes);
        let count = |index: usize| matrix.stored(index) * matrix.size * matrix.blocks / lanes;
        matrix.counts = [0, 1].map(|index| count(index).max(32 / inputs[index].bits() as usize));
        matrix.steps = (0..matrix.depth).map(|k| [0, 1].map(|index| matrix.start(index, k))).collect();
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
        vectorized!(self.simd, self.compute(wave, instruction, buffers));
    }

    #[inline(always)]
    fn compute(&self, wave: &mut Wave, instruction: &Instruction, buffers: &mut MatrixBuffers) {
        let [a, b] = &mut buffers.factors;
        let factors = [self.gather(wave, instruction, 0, a), self.gather(wave, instruction, 1, b)];
        let (modifiers, result) = (&instruction.modifiers, instruction.results[0]);
        let (addend, bits) = (instruction.sources[if self.sparse { 3 } else { 2 }], self.result.bits());
        let (lanes, is_modified) =
            (wave.lanes, self.flushes || self.negates(modifiers, 2, false) || self.negates(modifiers, 2, true));
        if self.result == Element::Float(Format::F32) && self.has_wide_tiles() && !is_modified {
            // The usual case works in the result's registers.
            match (addend, result) {
                _ if addend == result => {}
                (Operand::Vector { first, count }, Operand::Vector { first: to, .. }) => {
                    wave.vectors.copy_within(usize::from(first)..usize::from(first) + usize::from(count), to.into());
                }
                _ => {
                    let constant = wave.word(addend);
                    wave.registers_mut(result).as_flattened_mut().fill(constant);
                }
            }
            return self.multiply_wide(wave.registers_mut(result), factors, lanes);
        }
        let (stride, first_bit) = match self.layout {
            Layout::ReplicatedWmma if bits == 16 => (32, u32::from(modifiers.op_sel >> 2 & 1) * 16),
            _ => (bits, 0),
        };
        let sums = buffers.sums.with_room(result.count() * 32 / stride as usize);
        for (sums, index) in sums.iter_mut().zip(0..) {
            self.addends(wave, addend, modifiers, first_bit + index * stride, &mut sums[..lanes]);
        }
        match self.inputs[0] {
            _ if self.has_wide_tiles() => self.multiply_wide(sums, factors, lanes),
            Element::Float(Format::F32) => {
                self.multiply::<1, 4, _>(sums, factors, lanes, |a, b, sum| {
                    (a as f32).mul_add(b as f32, sum as f32).into()
                });
            }
            _ => self.multiply::<1, 4, _>(sums, factors, lanes, f64::mul_add),
        }
        for (sums, index) in sums.iter().zip(0..) {
            self.encode(&sums[..lanes], wave.registers_mut(result), first_bit + index * stride, modifiers.clamp);
        }
    }

    /// Whether a tile is four results in many lanes, and not one in four.
    fn has_wide_tiles(&self) -> bool {
        self.size >= 16 && self.inputs[0] != Element::Float(Format::F32)
    }

    /// The lanes of a wide tile: as many as leave its sums in the host's registers.
    #[inline(always)]
    fn tile_width(&self) -> usize {
        if self.simd.is_widest() { 16 } else { 8 }
    }

    /// In the order of [`Matrix::multiply`], for the most results that a lane can have.
    fn tiles(&self, lanes: usize) -> Vec<Tile> {
        let (height, width) = if self.has_wide_tiles() { (4, self.tile_width()) } else { (1, 4) };
        let tile = |first: usize, lane: usize| {
            let place = |row: usize| self.place(first + row, lane / self.size, lanes / self.size);
            Tile { rows: [0, 1, 2, 3].map(|row| place(row).0 as u8), column: (place(0).1 + lane % self.size) as u8 }
        };
        (0..32).step_by(height).flat_map(|first| (0..lanes).step_by(width).map(move |lane| tile(first, lane))).collect()
    }

    #[inline(always)]
    fn multiply_wide<S: Sum>(&self, sums: &mut [[S; 64]], factors: [&Factor; 2], lanes: usize) {
        match self.tile_width() {
            16 => self.multiply::<4, 16, _>(sums, factors, lanes, f64::mul_add),
            _ => self.multiply::<4, 8, _>(sums, factors, lanes, f64::mul_add),
        }
    }

    /// Adds the product to `sums`, in tiles that stay in the host's registers. `step` may be fused, as products of
    /// narrow inputs are exact.
    #[inline(always)]
    fn multiply<const ROWS: usize, const COLUMNS: usize, S: Sum>(
        &self,
        sums: &mut [[S; 64]],
        [a, b]: [&Factor; 2],
        lanes: usize,
        step: impl Fn(f64, f64, f64) -> f64,
    ) {
        for (sums, tiles) in sums.as_chunks_mut::<ROWS>().0.iter_mut().zip(self.tiles.chunks(lanes / COLUMNS)) {
            for (run, &Tile { rows, column }) in tiles.iter().enumerate().take(64 / COLUMNS) {
                let mut totals = [[0.0; COLUMNS]; ROWS];
                for row in 0..ROWS {
                    for (total, sum) in totals[row].iter_mut().zip(sums[row].as_chunks::<COLUMNS>().0[run]) {
                        *total = sum.widened();
                    }
                }
                for &[in_a, in_b] in &self.steps {
                    let factors = &a[in_a % FACTOR_LENGTH..][..64];
                    let terms =
                        b[in_b % FACTOR_LENGTH..][..64].as_chunks::<COLUMNS>().0[usize::from(column % 64) / COLUMNS];
                    for row in 0..ROWS {
                        let factor = factors[usize::from(rows[row] % 64)];
                        for (total, term) in totals[row].iter_mut().zip(terms) {
                            *total = step(factor, term, *total);
                        }
                    }
                }
                for row in 0..ROWS {
                    for (sum, total) in sums[row].as_chunks_mut::<COLUMNS>().0[run].iter_mut().zip(totals[row]) {
                        *sum = S::narrowed(total);
                    }
                }
            }
        }
    }

    /// Writes one result of each lane at bit `at` of its registers.
    #[inline(never)]
    fn encode(&self, sums: &[f64], registers: &mut [Lanes], at: u32, clamp: bool) {
        let bits = self.result.bits();
        for (lane, &sum) in sums.iter().enumerate() {
            let raw = self.result.encode(self.flushed(sum, Format::F32), clamp);
            let word = &mut registers[at as usize / 32][lane];
            *word = if bits == 16 { *word & !(0xffff << (at % 32)) | (raw as u32) << (at % 32) } else { raw as u32 };
            if bits == 64 {
                registers[at as usize / 32 + 1][lane] = (raw >> 32) as u32;
            }
        }
    }

    #[inline]
    fn flushed(&self, value: f64, format: Format) -> f64 {
        if self.flushes && value.abs() < power_of_two(1 - format.bias) { 0f64.copysign(value) } else { value }
    }

    /// Whether the float source `index` is negated, in the high or the low half of its registers.
    fn negates(&self, modifiers: &Modifiers, index: usize, high: bool) -> bool {
        let mask = match self.inputs[0] {
            Element::Float(Format::F64) => modifiers.blgp | modifiers.neg,
            Element::Float(_) if self.layout != Layout::Mfma => [modifiers.neg, modifiers.neg_hi][usize::from(high)],
            _ => 0,
        };
        mask >> index & 1 != 0
    }

    #[inline(always)]
    fn addends(&self, wave: &Wave, addend: Operand, modifiers: &Modifiers, at: u32, values: &mut [f64]) {
        match wave.registers(addend) {
            [] => values.fill(self.result.decode(wave.uniform(addend) & u64::MAX >> (64 - self.result.bits()))),
            registers => self.result.decode_lanes(registers, at, values),
        }
        if self.layout != Layout::Mfma && self.negates(modifiers, 2, true) {
            values.iter_mut().for_each(|value| *value = value.abs());
        }
        if self.negates(modifiers, 2, false) {
            values.iter_mut().for_each(|value| *value = -*value);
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

    /// How many steps along K the registers of A or B hold.
    fn stored(&self, index: usize) -> usize {
        self.depth >> usize::from(self.sparse && index == 0)
    }

    /// Where [`Matrix::gather`] puts term `k` of the first row of A or column of B: 64 times the element, plus the lane.
    fn start(&self, index: usize, k: usize) -> usize {
        let (stored, count, width) = (self.stored(index), self.counts[index], self.size * self.blocks);
        // With eight registers of whole bytes, the second four hold the second half of K.
        let is_halved = self.layout == Layout::Mfma && count * self.inputs[index].bits() as usize == 256;
        let (run, span) = if is_halved { (count / 2, stored / 2) } else { (count, stored) };
        match self.sparse && index == 0 {
            true => (count + k) * 64,
            false => (k / span * run + k % run) * 64 + k % span / run * width,
        }
    }

    /// Reads A or B.
    #[inline(always)]
    fn gather<'a>(
        &self,
        wave: &Wave,
        instruction: &Instruction,
        index: usize,
        buffer: &'a mut Aligned<f64>,
    ) -> &'a Factor {
        let (factor, modifiers) = (buffer.with_room(FACTOR_LENGTH / 64 + 1), &instruction.modifiers);
        let registers = wave.registers(instruction.sources[index]);
        self.inputs[index].decode_all(self.simd, registers, wave.lanes, &mut factor[..self.counts[index]]);
        let has_controls = modifiers.cbsz | modifiers.blgp | modifiers.neg | modifiers.neg_hi != 0;
        if has_controls || self.flushes || self.sparse || self.scaled {
            self.modify(wave, instruction, index, factor);
        }
        factor.as_flattened().first_chunk().expect("it has the room")
    }

    /// Applies to the elements of A or B whatever the instruction does before it multiplies.
    #[inline(always)]
    fn modify(&self, wave: &Wave, instruction: &Instruction, index: usize, factor: &mut [Numbers]) {
        let modifiers = &instruction.modifiers;
        for (at, values) in factor[..self.counts[index]].iter_mut().enumerate() {
            if self.broadcasts && modifiers.cbsz | modifiers.blgp != 0 {
                *values = std::array::from_fn(|lane| values[source_lane(modifiers, index, lane)]);
            }
            if let (Element::Float(format), true) = (self.inputs[index], self.flushes) {
                values.iter_mut().for_each(|value| *value = self.flushed(*value, format));
            }
            if self.negates(modifiers, index, at % 2 == 1) {
                values.iter_mut().for_each(|value| *value = -*value);
            }
        }
        if self.sparse && index == 0 {
            self.expand(wave, instruction, factor);
        }
        if self.scaled {
            self.scale(wave, instruction, index, factor);
        }
    }

    /// Puts a whole A after the elements of a sparse one.
    fn expand(&self, wave: &Wave, instruction: &Instruction, factor: &mut [Numbers]) {
        let (modifiers, indices) = (&instruction.modifiers, wave.registers(instruction.sources[2]));
        let (stored, count, width) = (self.stored(0), self.counts[0], self.size * self.blocks);
        let set = match self.layout {
            Layout::Mfma if modifiers.cbsz & 3 == 0 => modifiers.abid,
            Layout::Mfma => 0,
            _ => modifiers.op_sel,
        };
        let (elements, whole) = factor.split_at_mut(count);
        whole[..self.depth].fill([0.0; 64]);
        for (at, values) in elements.iter().enumerate() {
            let position = (usize::from(set) * count + at) as u32 * 2 % 32;
            for (lane, value) in values.iter().enumerate().take(stored / count * width) {
                let k = lane / width * count + at;
                whole[k / 2 * 4 + lane_bits(indices, lane, position, 2) as usize][lane % width] += value;
            }
        }
    }

    /// Each run of 32 along K has its own power of two.
    fn scale(&self, wave: &Wave, instruction: &Instruction, index: usize, factor: &mut [Numbers]) {
        let (modifiers, operand) = (&instruction.modifiers, instruction.sources[3 + index]);
        let byte = (modifiers.op_sel >> index & 1) + (modifiers.op_sel_hi >> index & 1) * 2;
        let shift = if operand.count() == 0 { 23 } else { byte * 8 };
        let scales = wave.register(operand, 0).map(|word| match (word >> shift) as u8 {
            255 => f64::NAN,
            exponent => power_of_two(i32::from(exponent) - 127),
        });
        for (k, starts) in self.steps.iter().enumerate() {
            let values = &mut factor.as_flattened_mut()[starts[index]..][..self.size];
            values.iter_mut().zip(&scales[k / 32 * self.size..]).for_each(|(value, scale)| *value *= scale);
        }
    }
}
