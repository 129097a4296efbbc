//! Rules that work on the 32-bit halves of 64-bit integers, since registers and most instructions have 32 bits.

use rustc_hash::FxHashSet;
use wavec_ir::{Block, Flags, Function, Op, Type, Value};

use super::Simplifier;

/// A 32-bit value, or the bits of a constant.
type Factor = Result<Value, u64>;

/// The factors of each 64-bit product of 32-bit numbers, and its block.
#[derive(Default)]
pub(super) struct WideProducts(FxHashSet<(Block, [Factor; 2])>);

impl WideProducts {
    #[inline]
    pub fn note(&mut self, function: &Function, value: Value) {
        if function[value].op == Op::Mul && function[value].ty == Type::I64 {
            self.0.insert(key(function, value));
        }
    }
}

fn key(function: &Function, product: Value) -> (Block, [Factor; 2]) {
    let mut factors = function.operands(product).map(|factor| match function.as_constant(factor) {
        Some(bits) => Err(bits),
        None if function[factor].op == Op::ZExt && function[factor].ty == Type::I64 => Ok(function.arg(factor, 0)),
        None => Ok(factor),
    });
    factors.sort_unstable();
    (function[product].block, factors)
}

#[inline]
pub(super) fn reads_low_half(function: &Function, user: Value) -> bool {
    let constant = || function.as_constant(function.arg(user, 1));
    match function[user].op {
        Op::Trunc => function[user].ty.bits() <= 32,
        Op::Shl => constant().is_some_and(|amount| amount >= 32),
        Op::And => constant().is_some_and(|mask| mask >> 32 == 0),
        _ => false,
    }
}

impl Simplifier<'_> {
    /// `(x << 32) >> n` widens and scales the low half, as in `p[(int) i]`.
    pub(super) fn widen_low_half(&mut self, shift: Value) -> Option<Value> {
        let (op, amount) = (self.function[shift].op, self.constant_arg(shift, 1)?);
        let (whole, 32) = self.with_constant(self.arg(shift, 0), Op::Shl)? else { return None };
        (self.ty(shift) == Type::I64 && op != Op::Shl && amount <= 32).then(|| {
            let low = self.cast(Op::Trunc, Type::I32, whole);
            let widened = self.cast(if op == Op::AShr { Op::SExt } else { Op::ZExt }, Type::I64, low);
            self.binary_constant(Op::Shl, widened, 32 - amount, Flags::NONE)
        })
    }

    /// Takes a product from the low half of a wider one in its block, which one instruction computes.
    pub(super) fn share_wide_product(&mut self, product: Value) -> Option<Value> {
        let products = &self.wide_products.0;
        if products.is_empty() || self.ty(product) != Type::I32 || !products.contains(&key(self.function, product)) {
            return None;
        }
        let [a, b] = self.function.operands(product).map(|factor| self.cast(Op::ZExt, Type::I64, factor));
        let wide = self.create(Op::Mul, Type::I64, &[a, b], 0, Flags::NUW);
        let wide = self.number(wide);
        let low = self.create(Op::Trunc, Type::I32, &[wide], 0, Flags::NONE);
        Some(self.number(low))
    }

    /// Computes in 32 bits what fits there.
    pub(super) fn narrow(&mut self, value: Value) -> Option<Value> {
        let op = self.function[value].op;
        let fits = |this: &mut Self, value| this.known(value).unsigned_bits() <= 32;
        let is_exact = match op {
            Op::Add | Op::Sub | Op::Mul | Op::And | Op::Or | Op::Xor => fits(self, value),
            Op::Shl => fits(self, value) && self.known(self.arg(value, 1)).max() < 32,
            Op::LShr => fits(self, self.arg(value, 0)) && self.known(self.arg(value, 1)).max() < 32,
            Op::UDiv | Op::URem | Op::UMin | Op::UMax => {
                fits(self, self.arg(value, 0)) && fits(self, self.arg(value, 1))
            }
            _ => false,
        };
        if !is_exact {
            return None;
        }
        let [a, b] = self.function.operands(value).map(|arg| self.resize(Op::ZExt, Type::I32, arg));
        let narrow = self.binary(op, a, b, self.function[value].flags & Flags::DISJOINT);
        Some(self.cast(Op::ZExt, Type::I64, narrow))
    }

    /// Lanes have no 64-bit logic, and each half may fold or fuse with its neighbours. A disjoint `Or` may be part of an
    /// address, so it is split only where it joins two halves.
    pub(super) fn split_logic(&mut self, value: Value) -> Option<Value> {
        let (inst, args) = (self.function[value], self.function.operands::<2>(value));
        let splits = match inst.op {
            Op::Or if inst.flags.has(Flags::DISJOINT) => {
                let [a, b] = args.map(|arg| self.known(arg));
                [(a, b), (b, a)].iter().any(|(low, high)| low.unsigned_bits() <= 32 && high.trailing_zeros() >= 32)
            }
            _ => self.is_divergent(value),
        };
        splits.then(|| {
            let halves = [0, 32].map(|offset| {
                let [a, b] = args.map(|arg| self.extract(Type::I32, arg, offset));
                self.binary(inst.op, a, b, Flags::NONE)
            });
            self.make(Op::Merge, Type::I64, &halves, 0, Flags::NONE)
        })
    }
}
