//! MFMA and WMMA, dense and sparse.
//!
//! Layouts are from section 7.1.4 of the CDNA 4 manual and section 7.12.2 of RDNA 4's. The manuals do not say how
//! sums are rounded. Here 32- and 64-bit inputs take one fused multiply-add for each step along K, and narrower ones
//! are summed in double precision and rounded once. All lanes take part, whatever EXEC holds.

use smallvec::SmallVec;
use wavec_isa::MatrixShape;

use crate::float::{Float, Format, Round, power_of_two, widen_half};
use crate::hardware::{Hardware, MatrixCore};
use crate::instruction::{Instruction, Modifiers, Operand};
use crate::lanes::{Aligned, Lanes};
use crate::rules::MatrixTiming;
use crate::simd::vectorized;
use crate::wave::Wave;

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

    /// The element at bit `at` of each lane that `values` has a place for.
    #[inline(always)]
    fn decode_lanes(self, registers: &[Lanes], at: u32, values: &mut [f64]) {
        #[inline(always)]
        fn convert(words: &Lanes, values: &mut [f64], decode: impl Fn(u32) -> f32) {
            for (values, &words) in values.as_chunks_mut::<32>().0.iter_mut().zip(words.as_chunks::<32>().0) {
                // In one loop, the wide results would halve the lanes that each step of decoding takes.
                let mut decoded = [0.0; 32];
                for lane in 0..32 {
                    decoded[lane] = decode(words[lane]);
                }
                for lane in 0..32 {
                    values[lane] = decoded[lane].into();
                }
            }
        }
        let (words, shift) = (&registers[at as usize / 32], at % 32);
        match self {
            Element::Float(Format::F32) => convert(words, values, f32::from_bits),
            Element::Float(Format::BF16) => convert(words, values, |word| f32::from_bits(word >> shift << 16)),
            Element::Float(Format::F16) => convert(words, values, |word| widen_half(word >> shift)),
            _ => self.decode_rare_lanes(registers, at, values),
        }
    }

    #[inline(never)]
    fn decode_rare_lanes(self, registers: &[Lanes], at: u32, values: &mut [f64]) {
        for (lane, value) in values.iter_mut().enumerate() {
            *value = self.decode(item(registers, lane, at, self.bits()));
        }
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
    tiles: Vec<Tile>,
    /// [`Matrix::starts`] for A and B.
    starts: [Vec<usize>; 2],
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

/// A number in every lane.
type Numbers = [f64; 64];

#[derive(Default)]
pub struct MatrixBuffers {
    /// The elements of A and B, in the order of their registers.
    factors: [Aligned<f64>; 2],
    sums: Aligned<f64>,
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
            tiles: Vec::new(),
            starts: Default::default(),
        };
        matrix.tiles = matrix.tiles(lanes);
        matrix.starts = [0, 1].map(|index| matrix.starts(index, lanes));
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

    pub fn execute(
        &self,
        wave: &mut Wave,
        instruction: &Instruction,
        hardware: &Hardware,
        buffers: &mut MatrixBuffers,
    ) {
        vectorized!(hardware.simd, self.compute(wave, instruction, buffers));
    }

    #[inline(always)]
    fn compute(&self, wave: &mut Wave, instruction: &Instruction, buffers: &mut MatrixBuffers) {
        let [a, b] = &mut buffers.factors;
        let mut factors: [&[f64]; 2] = [&[]; 2];
        for (index, buffer) in [a, b].into_iter().enumerate() {
            factors[index] = self.gather(wave, instruction, index, buffer).as_flattened();
        }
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
            return self.multiply::<4, 16, _>(wave.registers_mut(result), factors, lanes, f64::mul_add);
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
            _ if self.has_wide_tiles() => self.multiply::<4, 16, _>(sums, factors, lanes, f64::mul_add),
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

    /// Whether a tile is four results in 16 lanes, and not one in four.
    fn has_wide_tiles(&self) -> bool {
        self.size >= 16 && self.inputs[0] != Element::Float(Format::F32)
    }

    /// In the order of [`Matrix::multiply`], for the most results that a lane can have.
    fn tiles(&self, lanes: usize) -> Vec<Tile> {
        let (height, width) = if self.has_wide_tiles() { (4, 16) } else { (1, 4) };
        let tile = |first: usize, lane: usize| {
            let place = |row: usize| self.place(first + row, lane / self.size, lanes / self.size);
            Tile { rows: [0, 1, 2, 3].map(|row| place(row).0 as u8), column: (place(0).1 + lane % self.size) as u8 }
        };
        (0..32).step_by(height).flat_map(|first| (0..lanes).step_by(width).map(move |lane| tile(first, lane))).collect()
    }

    /// Adds the product to `sums`, in tiles that stay in the host's registers. `step` may be fused, as products of
    /// narrow inputs are exact.
    #[inline(always)]
    fn multiply<const ROWS: usize, const COLUMNS: usize, S: Sum>(
        &self,
        sums: &mut [[S; 64]],
        [a, b]: [&[f64]; 2],
        lanes: usize,
        step: impl Fn(f64, f64, f64) -> f64,
    ) {
        let mut steps = SmallVec::<[(&Numbers, &Numbers); 32]>::new();
        for (&a_start, &b_start) in self.starts[0].iter().zip(&self.starts[1]) {
            steps.push(
                a[a_start..].first_chunk().zip(b[b_start..].first_chunk()).expect("a factor ends with spare room"),
            );
        }
        let steps = &steps[..];
        for (sums, tiles) in sums.as_chunks_mut::<ROWS>().0.iter_mut().zip(self.tiles.chunks(lanes / COLUMNS)) {
            for (run, &Tile { rows, column }) in tiles.iter().enumerate().take(64 / COLUMNS) {
                let mut totals = [[0.0; COLUMNS]; ROWS];
                for row in 0..ROWS {
                    for (total, sum) in totals[row].iter_mut().zip(sums[row].as_chunks::<COLUMNS>().0[run]) {
                        *total = sum.widened();
                    }
                }
                for (factors, terms) in steps {
                    let terms = terms.as_chunks::<COLUMNS>().0[usize::from(column % 64) / COLUMNS];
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

    /// How many steps along K the registers of A or B hold, and how many elements each lane has.
    fn extent(&self, index: usize, lanes: usize) -> (usize, usize) {
        let stored = self.depth >> usize::from(self.sparse && index == 0);
        (stored, (stored * self.size * self.blocks / lanes).max(32 / self.inputs[index].bits() as usize))
    }

    /// For each step along K, where [`Matrix::gather`] puts the first row of A or column of B: 64 times the element,
    /// plus the lane.
    fn starts(&self, index: usize, lanes: usize) -> Vec<usize> {
        let ((stored, count), width) = (self.extent(index, lanes), self.size * self.blocks);
        // With eight registers of whole bytes, the second four hold the second half of K.
        let is_halved = self.layout == Layout::Mfma && count * self.inputs[index].bits() as usize == 256;
        let (run, span) = if is_halved { (count / 2, stored / 2) } else { (count, stored) };
        let start = |k: usize| match self.sparse && index == 0 {
            true => (count + k) * 64,
            false => (k / span * run + k % run) * 64 + k % span / run * width,
        };
        (0..self.depth).map(start).collect()
    }

    /// Reads A or B.
    #[inline(always)]
    fn gather<'a>(
        &self,
        wave: &Wave,
        instruction: &Instruction,
        index: usize,
        buffer: &'a mut Aligned<f64>,
    ) -> &'a [Numbers] {
        let (modifiers, element) = (&instruction.modifiers, self.inputs[index]);
        let (registers, (_, count)) = (wave.registers(instruction.sources[index]), self.extent(index, wave.lanes));
        let is_compressed = self.sparse && index == 0;
        let factor = buffer.with_room(count + if is_compressed { self.depth } else { 0 } + 1);
        for (values, at) in factor[..count].iter_mut().zip(0..) {
            element.decode_lanes(registers, at * element.bits(), &mut values[..wave.lanes]);
            if self.broadcasts && modifiers.cbsz | modifiers.blgp != 0 {
                *values = std::array::from_fn(|lane| values[source_lane(modifiers, index, lane)]);
            }
            if let (Element::Float(format), true) = (element, self.flushes) {
                values.iter_mut().for_each(|value| *value = self.flushed(*value, format));
            }
            if self.negates(modifiers, index, at % 2 == 1) {
                values.iter_mut().for_each(|value| *value = -*value);
            }
        }
        if is_compressed {
            self.expand(wave, instruction, factor);
        }
        if self.scaled {
            self.scale(wave, instruction, index, factor);
        }
        factor
    }

    /// Puts a whole A after the elements of a sparse one.
    fn expand(&self, wave: &Wave, instruction: &Instruction, factor: &mut [Numbers]) {
        let (modifiers, indices) = (&instruction.modifiers, wave.registers(instruction.sources[2]));
        let ((stored, count), width) = (self.extent(0, wave.lanes), self.size * self.blocks);
        let set = match self.layout {
            Layout::Mfma if modifiers.cbsz & 3 == 0 => modifiers.abid,
            Layout::Mfma => 0,
            _ => modifiers.op_sel,
        };
        let (elements, whole) = factor.split_at_mut(count);
        whole.fill([0.0; 64]);
        for (at, values) in elements.iter().enumerate() {
            let position = (usize::from(set) * count + at) as u32 * 2 % 32;
            for (lane, value) in values.iter().enumerate().take(stored / count * width) {
                let k = lane / width * count + at;
                whole[k / 2 * 4 + item(indices, lane, position, 2) as usize][lane % width] += value;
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
        for (k, start) in self.starts[index].iter().enumerate() {
            let values = &mut factor.as_flattened_mut()[*start..][..self.size];
            values.iter_mut().zip(&scales[k / 32 * self.size..]).for_each(|(value, scale)| *value *= scale);
        }
    }
}
