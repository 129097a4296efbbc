//! Matrix multiply-accumulate instructions.

use smallvec::SmallVec;
use wavec_ir::{Element, Matrix, MatrixFamily, Value};
use wavec_isa::{self as isa, Feature, Form, Mods, Op as Hw};
use wavec_mach::{Bank, Opcode, Operand, Part};

use crate::Selector;
use crate::emit::ZERO;

/// The instruction's name follows from the shape and the formats.
fn instruction(matrix: &Matrix, scaled: bool) -> Option<Hw> {
    let Matrix { name, m, k, blocks, a, b, accumulator, .. } = *matrix;
    let format = |element: Element| format!("{element:?}").to_lowercase();
    let stem = format!("{}_{m}x{m}x{k}", format(accumulator));
    let blocks = if blocks > 1 { format!("_{blocks}b") } else { String::new() };
    Hw::from_name(&match a {
        _ if !name.starts_with("mfma") => format!("v_{}", name.trim_end_matches(".tied").replace('.', "_")),
        Element::Mixed => format!("v_mfma_{}{stem}_f8f6f4", if scaled { "scale_" } else { "" }),
        Element::Bf16 if !name.ends_with(".1k") && !name.ends_with(".bf16") => format!("v_mfma_{stem}bf16"),
        Element::Fp8 | Element::Bf8 => format!("v_mfma_{stem}_{}_{}", format(a), format(b)),
        _ => format!("v_mfma_{stem}{blocks}_{}", format(a)),
    })
}

impl Selector<'_> {
    pub(crate) fn accumulator_bank(&self) -> Bank {
        let separate = self.target.has(Feature::Mai) && !self.target.has(Feature::UnifiedVgprFile);
        if separate { Bank::Accumulator } else { Bank::Vector }
    }

    /// Defines a value by a temporary of any bank. Only matrix instructions read AGPRs, so others get a copy.
    pub(crate) fn define_result(&mut self, value: Value, result: Part) {
        let mut readable = result.into();
        if self.out.bank(result.temp) == Bank::Accumulator {
            let copy = self.temp(Bank::Vector, result.dwords);
            self.push(Opcode::Collect, &[copy.into()], &[readable]);
            self.accumulators.insert(copy.temp, result);
            readable = copy.into();
        }
        self.define(value, readable);
    }

    pub(crate) fn matrix(&mut self, value: Value) {
        let (matrix, args) = (self.ir.matrix(value), self.ir.args(value).collect::<SmallVec<[Value; 9]>>());
        let number = |index: usize| self.ir.as_constant(args[index]).unwrap_or(0) as u8;
        let mut mods = Mods::default();
        let (mut factors, mut scales) = ([args[0], args[1], args[2]], None);
        match matrix.family {
            MatrixFamily::Mfma => mods.set_matrix(isa::Matrix { cbsz: number(3), abid: number(4), blgp: number(5) }),
            MatrixFamily::ScaledMfma => {
                mods.set_matrix(isa::Matrix { cbsz: number(3), abid: 0, blgp: number(4) });
                scales = Some([args[6], args[8]])
                    .filter(|scales| scales.iter().any(|&it| self.ir.as_constant(it) != Some(0)));
                if scales.is_some() {
                    (mods.op_sel, mods.op_sel_hi) =
                        (number(5) & 1 | (number(7) & 1) << 1, number(5) >> 1 & 1 | number(7) & 2);
                }
            }
            MatrixFamily::SparseMfma => {
                mods.set_matrix(isa::Matrix { cbsz: number(4), abid: number(5), blgp: 0 });
                factors[2] = args[3];
            }
            MatrixFamily::SparseWmma => factors[2] = args[3],
            MatrixFamily::SparseWmmaInt => {
                factors = [args[1], args[3], args[5]];
                (mods.neg, mods.clamp) = (number(0) | number(2) << 1, number(6) != 0);
            }
            MatrixFamily::Wmma => {}
            MatrixFamily::WmmaHalf => mods.op_sel = number(3) << 2,
            MatrixFamily::WmmaInt => {
                factors = [args[1], args[3], args[4]];
                (mods.neg, mods.clamp) = (number(0) | number(2) << 1, number(5) != 0);
            }
        }
        let op = self.matrix_op(value, scales.is_some());
        if !self.target.supports(op) {
            return self.refuse_missing(op);
        }
        // The halves that it does not write are to stay those of `c`.
        let keeps = matrix.name.ends_with(".tied");
        let mut sources = SmallVec::<[Operand; 5]>::new();
        for (index, factor) in factors.into_iter().enumerate() {
            let (words, dwords) = (self.words_of(factor), usize::from(self.target.src_dwords(op, index, &mods)));
            if words.len() < dwords || words.len() > dwords && matrix.a != Element::Mixed {
                let (name, cpu, lanes) = (matrix.name, self.target.name(), self.target.wave_size());
                return self.refuse(format!(
                    "the operands of llvm.amdgcn.{name} have the wrong size for {cpu} in wave{lanes}"
                ));
            }
            let is_sum = index == 2 && !matrix.family.is_sparse();
            let zero = is_sum
                && !keeps
                && words.iter().all(|&word| word == ZERO)
                && !self.target.has(Feature::MfmaInlineLiteralBug);
            let bank = if is_sum { self.accumulator_bank() } else { Bank::Vector };
            sources.push(if zero {
                ZERO
            } else {
                self.tuple_of(factor, (words.len() - dwords) as u8, &words[..dwords], bank)
            });
        }
        sources.extend(scales.into_iter().flatten().map(|scale| self.tuple(scale, Bank::Vector)));
        if matrix.family.is_sparse() {
            let sum = args[if matrix.family == MatrixFamily::SparseWmmaInt { 4 } else { 2 }];
            sources.push(self.tuple(sum, self.accumulator_bank()));
        } else if keeps {
            sources.push(sources[2]);
        }
        let result = self.temp(self.accumulator_bank(), self.ty(value).dwords() as u8);
        let inst = self.push(Opcode::Real(op), &[result.into()], &sources);
        (inst.form, inst.mods, inst.keeps) = (Form::Vop3, mods, keeps);
        self.define_result(value, result);
    }

    /// Kernels repeat one instruction many times, so the last look-up is remembered.
    fn matrix_op(&mut self, value: Value, scaled: bool) -> Hw {
        let key = (self.ir[value].imm, scaled);
        let op = match self.last_matrix {
            Some((last, op)) if last == key => op,
            _ => instruction(self.ir.matrix(value), scaled).expect("every matrix intrinsic has an instruction"),
        };
        self.last_matrix = Some((key, op));
        op
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_intrinsic_names_an_instruction_of_its_shape() {
        for matrix in Matrix::ALL {
            let shape = instruction(matrix, true).and_then(|op| op.info().matrix_shape());
            let shape = shape.map(|shape| (shape.m, shape.k, shape.blocks));
            assert_eq!(shape, Some((matrix.m, matrix.k, matrix.blocks)), "{}", matrix.name);
        }
    }
}
