//! Matrix multiply-accumulate, with the register layouts of the CDNA and RDNA manuals.
//!
//! A and B are gathered from all lanes, active or not. Products of narrow formats are summed in `f64` and rounded once;
//! those of `float` and `double` are fused in one by one. The two layouts of WMMA are told apart by operand size.

use wavec_ir::{Element, Matrix, MatrixFamily, Type, sign_extend};

use crate::Fallible;
use crate::float::{Format, power_of_two};
use crate::minifloat::Minifloat;
use crate::registers::Cell;
use crate::step::Step;

/// How the entries of an operand are encoded.
#[derive(Clone, Copy)]
enum Encoding {
    Int { bits: u32, signed: bool },
    Ieee(Type),
    Xf32,
    Mini(Minifloat),
}

impl Encoding {
    fn bits(self) -> u32 {
        match self {
            Encoding::Int { bits, .. } => bits,
            Encoding::Ieee(ty) => ty.bits(),
            Encoding::Xf32 => 32,
            Encoding::Mini(format) => format.bits(),
        }
    }

    fn decode(self, bits: u64) -> f64 {
        match self {
            Encoding::Int { bits: width, signed: true } => sign_extend(bits, width) as f64,
            Encoding::Int { .. } => bits as f64,
            Encoding::Ieee(ty) => Format::ieee(ty).decode(bits),
            Encoding::Xf32 => Format::ieee(Type::F32).decode(bits & !0x1fff),
            Encoding::Mini(format) => format.decode(bits),
        }
    }
}

/// A lane, and the number of an entry in it.
type Spot = (u32, u32);

/// Where a matrix's entries are.
struct Layout {
    m: u32,
    k: u32,
    blocks: u32,
    wave_size: u32,
    is_mfma: bool,
    /// Every 16 lanes hold all of A and B.
    is_replicated: bool,
    /// Of an MFMA's result: how many consecutive rows a lane holds.
    group_height: u32,
}

impl Layout {
    /// Of term `k` in row `line` of A, or in column `line` of B.
    fn input(&self, block: u32, line: u32, k: u32, bits: u32) -> Spot {
        if self.is_replicated {
            return (line, k);
        }
        if self.k >= 64 && bits == 8 && self.k * self.m == 2048 {
            // The 32 bytes of a lane come from both halves of the terms.
            let (half, k) = (k / (self.k / 2), k % (self.k / 2));
            return (line + self.m * (k / 16), 16 * half + k % 16);
        }
        let per_lane = (self.k * self.m * self.blocks / self.wave_size).max(32 / bits);
        (line + self.m * (block + self.blocks * (k / per_lane)), k % per_lane)
    }

    fn output(&self, block: u32, row: u32, column: u32) -> Spot {
        let lane_groups = self.wave_size / 16;
        if self.is_replicated {
            return (column + 16 * (row % lane_groups), row / lane_groups);
        }
        if !self.is_mfma {
            let quarter = if lane_groups == 4 { row / 4 % 2 } else { 0 };
            return (column + 16 * (row / 8 + 2 * quarter), row % (16 / lane_groups));
        }
        let (m, height) = (self.m, self.group_height);
        let blocks_per_item = 64u32.div_ceil(m * m / height);
        let rows_per_item = 64 / blocks_per_item / m;
        let groups = m / (height * rows_per_item);
        let item = row % height + height * (row / (height * rows_per_item) + groups * (block / blocks_per_item));
        let lane = match (m, height) {
            // As in AMD's matrix instruction calculator; the manual's formula exchanges block and row here.
            (4, 1) => column + 4 * block + 16 * row,
            _ => column + m * (row / height % rows_per_item + rows_per_item * (block % blocks_per_item)),
        };
        (lane, item)
    }
}

fn has_sign_operands(matrix: &Matrix) -> bool {
    matches!(matrix.family, MatrixFamily::WmmaInt | MatrixFamily::SparseWmmaInt)
}

impl Step<'_> {
    /// `side` is 0 for A, 1 for B and 2 for the accumulator.
    fn encoding(&self, matrix: &Matrix, side: usize) -> Encoding {
        let signed = !has_sign_operands(matrix) || side == 2 || self.scalar(2 * side) != 0;
        let is_ocp = self.options.ocp_fp8 || !matches!(matrix.family, MatrixFamily::Mfma | MatrixFamily::SparseMfma);
        let mini = |name| Encoding::Mini(Minifloat::named(name, is_ocp).expect("a minifloat's name"));
        match [matrix.a, matrix.b, matrix.accumulator][side] {
            Element::F64 => Encoding::Ieee(Type::F64),
            Element::F32 => Encoding::Ieee(Type::F32),
            Element::F16 => Encoding::Ieee(Type::F16),
            Element::Bf16 => Encoding::Ieee(Type::BF16),
            Element::Xf32 => Encoding::Xf32,
            Element::Fp8 => mini("fp8"),
            Element::Bf8 => mini("bf8"),
            Element::I32 => Encoding::Int { bits: 32, signed },
            Element::I8 => Encoding::Int { bits: 8, signed },
            Element::I4 => Encoding::Int { bits: 4, signed },
            Element::Mixed => mini(Minifloat::NAMES[self.scalar(3 + side) as usize]),
        }
    }

    /// The lane that an MFMA's broadcast controls read in place of `lane`.
    fn broadcast(&self, matrix: &Matrix, side: usize, lane: u32) -> u32 {
        if matrix.family != MatrixFamily::Mfma || matrix.a == Element::F64 {
            return lane;
        }
        let span = 64 >> self.scalar(3).min(4);
        match (side, self.scalar(5) % 8) {
            (0, _) => (lane % span + span * (self.scalar(4) as u32 % 16)) % 64,
            (_, 0) => lane,
            (_, half @ (1 | 2)) => lane % 32 + 32 * (half as u32 - 1),
            (_, 3) => (lane + 16) % 64,
            (_, quarter) => lane % 16 + 16 * (quarter as u32 - 4),
        }
    }

    /// What an entry is multiplied by: its block's scale, or the sign that an f64 MFMA's last control gives it.
    fn factor(&self, matrix: &Matrix, side: usize, line: u32, k: u32) -> f64 {
        if matrix.a == Element::F64 {
            return if self.scalar(5) >> side & 1 != 0 { -1.0 } else { 1.0 };
        }
        // Two constant zeros ask for the instruction without scales.
        let is_zero = |arg| self.function.as_constant(self.function.arg(self.value, arg)) == Some(0);
        if matrix.family != MatrixFamily::ScaledMfma || side == 2 || is_zero(6) && is_zero(8) {
            return 1.0;
        }
        let scales = self.get(6 + 2 * side, line + u32::from(matrix.m) * (k / 32));
        match scales >> (self.scalar(5 + 2 * side) % 4 * 8) & 0xff {
            0xff => f64::NAN,
            exponent => power_of_two(exponent as i32 - 127),
        }
    }

    /// A sparse A stores two of every four entries. The lane's indices say which, in two bits each.
    fn stored_item(&self, matrix: &Matrix, side: usize, (lane, item): Spot, bits: u32) -> Option<u32> {
        let indices = match matrix.family {
            _ if side == 1 => return Some(item),
            MatrixFamily::SparseMfma if self.scalar(4).is_multiple_of(4) => {
                self.get(3, lane) >> (self.scalar(5) * u64::from(128 / bits) % 32)
            }
            MatrixFamily::SparseMfma | MatrixFamily::SparseWmma => self.get(3, lane),
            MatrixFamily::SparseWmmaInt => self.get(5, lane),
            _ => return Some(item),
        };
        [0, 1]
            .map(|which| item / 4 * 2 + which)
            .into_iter()
            .find(|stored| indices >> (2 * stored) & 3 == u64::from(item % 4))
    }

    /// A by rows, or B by columns, block after block.
    fn gather_input(&self, matrix: &Matrix, layout: &Layout, side: usize, cell: Cell) -> Vec<f64> {
        let encoding = self.encoding(matrix, side);
        let entry = |index: u32| {
            let (block, line, k) = (index / layout.k / layout.m, index / layout.k % layout.m, index % layout.k);
            let (lane, item) = layout.input(block, line, k, encoding.bits());
            let Some(item) = self.stored_item(matrix, side, (lane, item), encoding.bits()) else { return 0.0 };
            let lane = self.broadcast(matrix, side, lane);
            let bits = self.registers.bits(cell, lane, item * encoding.bits(), encoding.bits());
            encoding.decode(bits) * self.factor(matrix, side, line, k)
        };
        (0..layout.blocks * layout.m * layout.k).map(entry).collect()
    }

    pub fn matrix(&mut self) -> Fallible {
        let matrix = self.function.matrix(self.value);
        let [a, b, c] = if has_sign_operands(matrix) { [1, 3, 4] } else { [0, 1, 2] }.map(|it| self.args[it]);
        let [m, k, blocks] = [matrix.m, matrix.k, matrix.blocks].map(u32::from);
        let is_mfma = matches!(matrix.family, MatrixFamily::Mfma | MatrixFamily::ScaledMfma | MatrixFamily::SparseMfma);
        if matrix.family.is_sparse() && (b.ty.bits() != 2 * a.ty.bits() || is_mfma && b.ty.bits() > 128) {
            return Err("the interpreter has no layout for this sparse matrix".into());
        }
        let is_replicated = !is_mfma && a.ty.bits() == k * self.encoding(matrix, 0).bits();
        let group_height = if matrix.a == Element::F64 { 1 } else { 4 };
        let wave_size = self.options.wave_size;
        let layout = Layout { m, k, blocks, wave_size, is_mfma, is_replicated, group_height };
        let accumulator = self.encoding(matrix, 2);
        let width = accumulator.bits();
        // With replicated inputs a 16-bit result takes one half of a register.
        let spacing = if is_replicated { 32 } else { width };
        let shift = if spacing > width && self.scalar(3) != 0 { 16 } else { 0 };
        if c.ty.bits() * wave_size != blocks * m * m * spacing {
            return Err(format!("this matrix operation is not for waves of {wave_size} lanes"));
        }
        let (rows, columns) = (self.gather_input(matrix, &layout, 0, a), self.gather_input(matrix, &layout, 1, b));
        crate::lanes_of(self.active).for_each(|lane| self.registers.copy(self.out, c, lane));
        for index in 0..blocks * m * m {
            let (block, row, column) = (index / m / m, index / m % m, index % m);
            let (lane, item) = layout.output(block, row, column);
            let line = |at: u32| ((block * m + at) * k) as usize..((block * m + at + 1) * k) as usize;
            let start = accumulator.decode(self.registers.bits(c, lane, item * spacing + shift, width));
            let terms = rows[line(row)].iter().copied().zip(columns[line(column)].iter().copied());
            let bits = self.accumulate(matrix, accumulator, start * self.factor(matrix, 2, 0, 0), terms);
            if self.active >> lane & 1 != 0 {
                self.registers.set_bits(self.out, lane, item * spacing + shift, width, bits);
            }
        }
        Ok(())
    }

    fn accumulate(&self, matrix: &Matrix, to: Encoding, start: f64, terms: impl Iterator<Item = (f64, f64)>) -> u64 {
        let Encoding::Ieee(ty) = to else {
            let sum = terms.fold(start, |sum, (a, b)| sum + a * b);
            let clamps = has_sign_operands(matrix) && self.scalar(self.args.len() - 1) != 0;
            return if clamps { sum as i32 as u64 } else { sum as i64 as u64 };
        };
        let format = Format::ieee(ty);
        format.encode(match matrix.a {
            Element::F32 | Element::F64 => {
                terms.fold(start, |sum, (a, b)| format.decode(format.encode(format.fused(a, b, sum))))
            }
            _ => terms.fold(start, |sum, (a, b)| sum + a * b),
        })
    }
}
