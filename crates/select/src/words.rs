//! 32-bit integer arithmetic on words, in whichever bank they are.

use wavec_ir::{Op, low_mask};
use wavec_isa::Op::{self as Hw, *};
use wavec_mach::Operand;

use crate::Selector;
use crate::emit::{ZERO, imm};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    UMulH,
    SMulH,
    And,
    Or,
    Xor,
    Shl,
    LShr,
    AShr,
    SMin,
    SMax,
    UMin,
    UMax,
}

/// The instructions for an operation: scalar, vector (the first that exists), 16-bit and packed 16-bit.
pub struct Row {
    pub scalar: Hw,
    pub vector: &'static [Hw],
    pub half: Option<Hw>,
    pub packed: Option<Hw>,
}

impl Binary {
    pub fn of(op: Op) -> Option<Binary> {
        Some(match op {
            Op::Add | Op::PtrAdd => Binary::Add,
            Op::Sub => Binary::Sub,
            Op::Mul => Binary::Mul,
            Op::UMulH => Binary::UMulH,
            Op::SMulH => Binary::SMulH,
            Op::And => Binary::And,
            Op::Or => Binary::Or,
            Op::Xor => Binary::Xor,
            Op::Shl => Binary::Shl,
            Op::LShr => Binary::LShr,
            Op::AShr => Binary::AShr,
            Op::SMin => Binary::SMin,
            Op::SMax => Binary::SMax,
            Op::UMin => Binary::UMin,
            Op::UMax => Binary::UMax,
            _ => return None,
        })
    }

    #[rustfmt::skip]
    pub fn row(self) -> Row {
        let (scalar, vector, narrow): (_, &[Hw], _) = match self {
            Binary::Add => (S_ADD_CO_I32, &[V_ADD_NC_U32, V_ADD_CO_U32], Some((V_ADD_NC_U16, V_PK_ADD_U16))),
            Binary::Sub => (S_SUB_CO_I32, &[V_SUB_NC_U32, V_SUB_CO_U32], Some((V_SUB_NC_U16, V_PK_SUB_U16))),
            Binary::Mul => (S_MUL_I32, &[V_MUL_LO_U32], Some((V_MUL_LO_U16, V_PK_MUL_LO_U16))),
            Binary::UMulH => (S_MUL_HI_U32, &[V_MUL_HI_U32], None),
            Binary::SMulH => (S_MUL_HI_I32, &[V_MUL_HI_I32], None),
            Binary::And => (S_AND_B32, &[V_AND_B32], None),
            Binary::Or => (S_OR_B32, &[V_OR_B32], None),
            Binary::Xor => (S_XOR_B32, &[V_XOR_B32], None),
            Binary::Shl => (S_LSHL_B32, &[V_LSHLREV_B32], Some((V_LSHLREV_B16, V_PK_LSHLREV_B16))),
            Binary::LShr => (S_LSHR_B32, &[V_LSHRREV_B32], Some((V_LSHRREV_B16, V_PK_LSHRREV_B16))),
            Binary::AShr => (S_ASHR_I32, &[V_ASHRREV_I32], Some((V_ASHRREV_I16, V_PK_ASHRREV_I16))),
            Binary::SMin => (S_MIN_I32, &[V_MIN_I32], Some((V_MIN_I16, V_PK_MIN_I16))),
            Binary::SMax => (S_MAX_I32, &[V_MAX_I32], Some((V_MAX_I16, V_PK_MAX_I16))),
            Binary::UMin => (S_MIN_U32, &[V_MIN_U32], Some((V_MIN_U16, V_PK_MIN_U16))),
            Binary::UMax => (S_MAX_U32, &[V_MAX_U32], Some((V_MAX_U16, V_PK_MAX_U16))),
        };
        Row { scalar, vector, half: narrow.map(|ops| ops.0), packed: narrow.map(|ops| ops.1) }
    }

    /// The vector shifts take the amount first.
    pub fn is_shift(self) -> bool {
        matches!(self, Binary::Shl | Binary::LShr | Binary::AShr)
    }

    pub fn is_logic(self) -> bool {
        matches!(self, Binary::And | Binary::Or | Binary::Xor)
    }

    /// The result where it takes no instruction. Such operands come from halves of 64-bit values and from addresses.
    pub fn shortcut(self, a: Operand, b: Operand) -> Option<Operand> {
        use Binary::*;
        const ONES: Operand = imm(u32::MAX);
        Some(match (self, a, b) {
            (Add, Operand::Const(a), Operand::Const(b)) => imm((a + b) as u32),
            (And, Operand::Const(a), Operand::Const(b)) => Operand::Const(a & b),
            (Or, Operand::Const(a), Operand::Const(b)) => Operand::Const(a | b),
            (Xor, Operand::Const(a), Operand::Const(b)) => Operand::Const(a ^ b),
            (AShr, Operand::Const(a), Operand::Const(b)) => imm((a as i32).wrapping_shr(b as u32) as u32),
            (Add | Or | Xor, ZERO, other) | (Add | Or | Xor | Sub | Shl | LShr | AShr, other, ZERO) => other,
            (And | Mul | UMulH | SMulH | Shl | LShr, ZERO, _) | (And | Mul | UMulH | SMulH, _, ZERO) => ZERO,
            (And, ONES, other)
            | (And, other, ONES)
            | (Mul, Operand::Const(1), other)
            | (Mul, other, Operand::Const(1)) => other,
            (Or, ONES, _) | (Or, _, ONES) => ONES,
            _ => return None,
        })
    }
}

impl Selector<'_> {
    pub(crate) fn binary(&mut self, kind: Binary, a: Operand, b: Operand) -> Operand {
        if let Some(result) = kind.shortcut(a, b) {
            return result;
        }
        let row = kind.row();
        if kind == Binary::Xor && b == imm(u32::MAX) {
            return self.unary(S_NOT_B32, V_NOT_B32, a);
        }
        let scalar = !self.any_vector(&[a, b]);
        if scalar && self.target.supports(row.scalar) {
            return self.op(row.scalar, &[a, b]);
        }
        let result = self.op(self.first_supported(row.vector), &if kind.is_shift() { [b, a] } else { [a, b] });
        if scalar { self.in_scalar(result, 1) } else { result }
    }

    pub(crate) fn unary(&mut self, scalar: Hw, vector: Hw, a: Operand) -> Operand {
        self.op(if self.is_vector(a) { vector } else { scalar }, &[a])
    }

    /// `width` bits from `offset` on, extended.
    pub(crate) fn bit_field(&mut self, word: Operand, offset: u32, width: u32, signed: bool) -> Operand {
        match (word, offset, signed) {
            (Operand::Const(bits), _, true) => imm(wavec_ir::sign_extend(bits >> offset, width) as u32),
            _ if offset + width >= 32 => {
                self.binary(if signed { Binary::AShr } else { Binary::LShr }, word, imm(offset))
            }
            (_, 0, false) => self.binary(Binary::And, word, Operand::Const(low_mask(width))),
            _ if self.is_vector(word) => {
                self.op(if signed { V_BFE_I32 } else { V_BFE_U32 }, &[word, imm(offset), imm(width)])
            }
            (_, 0, true) if width == 8 => self.op(S_SEXT_I32_I8, &[word]),
            (_, 0, true) if width == 16 => self.op(S_SEXT_I32_I16, &[word]),
            _ => self.op(if signed { S_BFE_I32 } else { S_BFE_U32 }, &[word, imm(offset | width << 16)]),
        }
    }

    /// The low word of `high:low` shifted right by `amount` modulo 32.
    pub(crate) fn funnel(&mut self, high: Operand, low: Operand, amount: Operand) -> Operand {
        if self.any_vector(&[high, low, amount]) {
            return self.op(V_ALIGNBIT_B32, &[high, low, amount]);
        }
        let sources = [self.pair([low, high]), self.binary(Binary::And, amount, imm(31))];
        crate::emit::word_of(self.op(S_LSHR_B64, &sources), 0)
    }

    /// The bits of `a` where `mask` is set, and of `b` elsewhere.
    pub(crate) fn blend(&mut self, mask: u32, a: Operand, b: Operand) -> Operand {
        if self.any_vector(&[a, b]) {
            return self.op(V_BFI_B32, &[imm(mask), a, b]);
        }
        let (a, b) = (self.binary(Binary::And, a, imm(mask)), self.binary(Binary::And, b, imm(!mask)));
        self.binary(Binary::Or, a, b)
    }

    /// A three-source vector instruction, unless the target lacks it or it would need copies to satisfy the constant bus.
    pub(crate) fn fused(&mut self, op: Hw, sources: [Operand; 3]) -> Option<Operand> {
        (self.target.supports(op) && self.fits_constant_bus(op, sources)).then(|| self.op(op, &sources))
    }

    pub(crate) fn fits_constant_bus(&self, op: Hw, sources: [Operand; 3]) -> bool {
        let on_bus = |index: usize| match sources[index] {
            _ if sources[..index].contains(&sources[index]) => false,
            Operand::Const(bits) => !self.target.is_inline_constant(bits, op.info().srcs()[index]),
            source => !self.is_vector(source),
        };
        (0..3).filter(|&index| on_bus(index)).count() <= self.target.constant_bus_limit(op)
    }
}
