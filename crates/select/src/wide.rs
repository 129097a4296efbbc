//! 64-bit integer and pointer arithmetic.

use wavec_ir::{Op, Value};
use wavec_isa::Op::*;
use wavec_mach::Operand;

use crate::Selector;
use crate::emit::{ZERO, halves_of, imm};
use crate::words::Binary;

type Wide = [Operand; 2];

/// A product of two 32-bit numbers, both signed or both unsigned.
struct Product {
    factors: [Operand; 2],
    signed: bool,
}

impl Selector<'_> {
    pub(crate) fn wide_integer(&mut self, value: Value) {
        let Some(kind) = Binary::of(self.ir[value].op) else { self.not_legal(value) };
        let [a, b] = self.ir.operands(value);
        let x = self.two_words(a);
        let fits_word = self.known.of(self.ir, value).unsigned_bits() <= 32;
        let words = match kind {
            Binary::Shl
                if let Some(by @ 1..32) = self.ir.as_constant(b).map(|by| by as u32)
                    && self.ir[a].op == Op::SExt
                    && self.is_vector(x[0])
                    && self.is_vector(x[1])
                    && self.ty(self.ir.arg(a, 0)).bits() <= 32 =>
            {
                [self.binary(kind, x[0], imm(by)), self.binary(Binary::AShr, x[0], imm(32 - by))]
            }
            Binary::Shl | Binary::LShr | Binary::AShr => {
                let amount = self.word(b);
                self.wide_shift(kind, x, amount, fits_word)
            }
            Binary::And | Binary::Or | Binary::Xor => {
                let y = self.two_words(b);
                let in_lanes = self.any_vector(&x) || self.any_vector(&y);
                in_lanes.then(|| self.logic_tree(value)).flatten().unwrap_or_else(|| self.wide_logic(kind, x, y))
            }
            Binary::Add | Binary::Sub | Binary::Mul if fits_word => {
                let y = self.word(b);
                let multiplies_lanes = kind == Binary::Mul && self.any_vector(&[x[0], y]);
                match multiplies_lanes.then(|| self.narrow_multiply([a, b], [V_MUL_U32_U24, V_MUL_I32_I24])) {
                    Some(Some(op)) => [self.op(op, &[x[0], y]), ZERO],
                    _ => [self.binary(kind, x[0], y), ZERO],
                }
            }
            Binary::Add => self.fused_sum(a, b).or_else(|| self.fused_sum(b, a)).unwrap_or_else(|| {
                let y = self.two_words(b);
                self.wide_add(x, y)
            }),
            Binary::Sub => {
                let y = self.two_words(b);
                self.with_carry(false, x, y)
            }
            Binary::Mul => self.wide_multiply(value),
            _ => self.not_legal(value),
        };
        self.define_words(value, &if fits_word { [words[0], ZERO] } else { words });
    }

    fn wide_logic(&mut self, kind: Binary, x: Wide, y: Wide) -> Wide {
        if let (Some(a), Some(b)) = (self.as_range(&x), self.as_range(&y))
            && !self.any_vector(&[x[0], y[0]])
        {
            let op = match kind {
                Binary::And => S_AND_B64,
                Binary::Or => S_OR_B64,
                _ => S_XOR_B64,
            };
            return halves_of(self.op(op, &[a.into(), b.into()]));
        }
        [0, 1].map(|half| self.binary(kind, x[half], y[half]))
    }

    fn wide_shift(&mut self, kind: Binary, [low, high]: Wide, amount: Operand, fits_word: bool) -> Wide {
        if let Operand::Const(by) = amount {
            let by = by as u32 % 64;
            match kind {
                _ if by == 0 => return [low, high],
                Binary::Shl if by >= 32 => return [ZERO, self.binary(kind, low, imm(by - 32))],
                Binary::LShr if by >= 32 => return [self.binary(kind, high, imm(by - 32)), ZERO],
                Binary::AShr if by >= 32 => {
                    return [self.binary(kind, high, imm(by - 32)), self.binary(kind, high, imm(31))];
                }
                Binary::Shl if fits_word => return [self.binary(kind, low, amount), ZERO],
                Binary::LShr if high == ZERO => return [self.binary(kind, low, amount), ZERO],
                // Two full-rate instructions, of which often one is dead, beat moves and a slow one.
                Binary::Shl if self.is_vector(low) && !self.can_pair([low, high]) => {
                    let carried = if high == ZERO {
                        self.binary(Binary::LShr, low, imm(32 - by))
                    } else {
                        self.funnel(high, low, imm(32 - by))
                    };
                    return [self.binary(kind, low, amount), carried];
                }
                Binary::LShr | Binary::AShr
                    if self.any_vector(&[low, high]) && (fits_word || !self.can_pair([low, high])) =>
                {
                    return [self.funnel(high, low, amount), self.binary(kind, high, amount)];
                }
                _ => {}
            }
        }
        let (scalar, reversed, plain) = match kind {
            Binary::Shl => (S_LSHL_B64, V_LSHLREV_B64, V_LSHL_B64),
            Binary::LShr => (S_LSHR_B64, V_LSHRREV_B64, V_LSHR_B64),
            _ => (S_ASHR_I64, V_ASHRREV_I64, V_ASHR_I64),
        };
        let whole = self.pair([low, high]);
        halves_of(match self.any_vector(&[whole, amount]) {
            false => self.op(scalar, &[whole, amount]),
            true if self.target.supports(reversed) => self.op(reversed, &[amount, whole]),
            true => self.op(plain, &[whole, amount]),
        })
    }

    pub(crate) fn wide_add(&mut self, x: Wide, y: Wide) -> Wide {
        if x[0] == ZERO || y[0] == ZERO {
            return [0, 1].map(|half| self.binary(Binary::Add, x[half], y[half]));
        }
        let vector = self.any_vector(&x) || self.any_vector(&y);
        if vector && self.target.supports(V_LSHL_ADD_U64) {
            let sources = [self.pair(x), ZERO, self.pair(y)];
            return halves_of(self.op(V_LSHL_ADD_U64, &sources));
        }
        let is_pair = |words: Wide| self.as_range(&words).is_some() || words.iter().all(|word| word.temp().is_none());
        if !vector && self.target.supports(S_ADD_NC_U64) && is_pair(x) && is_pair(y) {
            let sources = [self.pair(x), self.pair(y)];
            return halves_of(self.op(S_ADD_NC_U64, &sources));
        }
        self.with_carry(true, x, y)
    }

    fn with_carry(&mut self, add: bool, x: Wide, y: Wide) -> Wide {
        if !self.any_vector(&x) && !self.any_vector(&y) {
            let ops = if add { [S_ADD_CO_U32, S_ADD_CO_CI_U32] } else { [S_SUB_CO_U32, S_SUB_CO_CI_U32] };
            return [0, 1].map(|half| self.op(ops[half], &[x[half], y[half]]));
        }
        let ops = if add { [V_ADD_CO_U32, V_ADD_CO_CI_U32] } else { [V_SUB_CO_U32, V_SUB_CO_CI_U32] };
        let [low, carry] = self.op_with_carry(ops[0], &[x[0], y[0]]);
        [low, self.op(ops[1], &[x[1], y[1], carry])]
    }

    /// A multiplication, or a shift by a constant, of values that fit 32 bits.
    fn as_product(&mut self, value: Value) -> Option<Product> {
        let [a, b] = self.ir.operands(value);
        let scale = match self.ir[value].op {
            Op::Shl => Some(1 << self.ir.as_constant(b).filter(|&by| by < 31)?),
            _ => None,
        };
        let [x, y] = [a, b].map(|arg| self.known.of(self.ir, arg));
        let unsigned = x.unsigned_bits() <= 32 && (scale.is_some() || y.unsigned_bits() <= 32);
        let signed = x.signed_bits() <= 32 && (scale.is_some() || y.signed_bits() <= 32);
        (unsigned || signed)
            .then(|| Product { factors: [self.word(a), scale.map_or_else(|| self.word(b), imm)], signed: !unsigned })
    }

    fn multiply_add_wide(&mut self, product: &Product, addend: Wide) -> Option<Wide> {
        let op = if product.signed { V_MAD_CO_I64_I32 } else { V_MAD_CO_U64_U32 };
        (self.any_vector(&product.factors) && self.target.supports(op)).then(|| {
            let addend = self.pair(addend);
            halves_of(self.op(op, &[product.factors[0], product.factors[1], addend]))
        })
    }

    /// `term + addend` in one vector instruction.
    fn fused_sum(&mut self, term: Value, addend: Value) -> Option<Wide> {
        let op = Some(self.ir[term].op).filter(|op| matches!(op, Op::Mul | Op::Shl))?;
        let [a, b] = self.made_by(op, term)?;
        let (term_words, addend) = (self.two_words(term), self.two_words(addend));
        if term_words[1] == ZERO || !self.any_vector(&term_words) {
            return None;
        }
        if op == Op::Shl
            && self.target.supports(V_LSHL_ADD_U64)
            && let Some(by @ 0..=4) = self.ir.as_constant(b)
        {
            let shifted = self.two_words(a);
            if self.as_range(&shifted).is_some() || self.as_product(term).is_none() {
                let sources = [self.pair(shifted), Operand::Const(by), self.pair(addend)];
                return Some(halves_of(self.op(V_LSHL_ADD_U64, &sources)));
            }
        }
        // A shift that a few sums share is still worth absorbing where each would need a copy for the constant bus.
        let is_shared_shift =
            op == Op::Shl && self.usage.count(term) <= 3 && self.target.constant_bus_limit(V_ADD_CO_CI_U32) == 1;
        self.absorb::<2>(op, term).or(is_shared_shift.then_some([a, b]))?;
        let product = self.as_product(term)?;
        self.multiply_add_wide(&product, addend)
    }

    fn wide_multiply(&mut self, value: Value) -> Wide {
        let [x, y] = self.ir.operands(value).map(|arg| self.two_words(arg));
        let narrow = self.as_product(value);
        if narrow.is_none() && !self.any_vector(&x) && !self.any_vector(&y) && self.target.supports(S_MUL_U64) {
            let sources = [self.pair(x), self.pair(y)];
            return halves_of(self.op(S_MUL_U64, &sources));
        }
        let product = Product { factors: [x[0], y[0]], signed: narrow.as_ref().is_some_and(|narrow| narrow.signed) };
        let [low, mut high] = self.multiply_add_wide(&product, [ZERO; 2]).unwrap_or_else(|| {
            [Binary::Mul, if product.signed { Binary::SMulH } else { Binary::UMulH }]
                .map(|kind| self.binary(kind, x[0], y[0]))
        });
        if narrow.is_none() {
            let cross = [self.binary(Binary::Mul, x[0], y[1]), self.binary(Binary::Mul, x[1], y[0])];
            let three = (!cross.contains(&ZERO) && self.is_vector(high))
                .then(|| self.fused(V_ADD3_U32, [high, cross[0], cross[1]]));
            high = three
                .flatten()
                .unwrap_or_else(|| cross.into_iter().fold(high, |sum, term| self.binary(Binary::Add, sum, term)));
        }
        [low, high]
    }
}
