//! Reaches each of a block's strided indices from the one before. Unrolled code is full of these.
//!
//! ```text
//! a = (x + 1) * s + y             a = (x + 1) * s + y
//! b = (x + 2) * s + y      =>     b = a + s
//! ```

use wavec_ir::{Block, Flags, Op, Value, low_mask};

use super::{Simplifier, Stage};

const MAX_PRODUCTS: usize = 4;

/// A recent product of two variables, each plus a constant.
pub(super) struct Product {
    block: Block,
    factors: [(Value, u64); 2],
    value: Value,
    /// The latest sum of something and this product, or one that this product was stepped from.
    sum: Option<Sum>,
}

#[derive(Clone, Copy)]
struct Sum {
    /// The product, and what is added to it.
    terms: [Value; 2],
    /// The result, if it was stepped.
    stepped: Option<Value>,
}

impl Simplifier<'_> {
    pub(super) fn step_product(&mut self, value: Value) -> Option<Value> {
        let [a, b] = self.function.operands(value);
        if self.stage == Stage::Legal || self.ty(value).bits() < 32 || self.function[b].op == Op::Const {
            return None;
        }
        let split = |term| self.plus_constant(term).unwrap_or((term, 0));
        let own = Product { block: self.block, factors: [split(a), split(b)], value, sum: None };
        let steps = |old: &Product| {
            let mut pairs = [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter();
            let (at, old_at) = pairs.find(|&(at, old_at)| {
                own.factors[at].0 == old.factors[old_at].0 && own.factors[1 - at] == old.factors[1 - old_at]
            })?;
            Some((own.factors[at].1.wrapping_sub(old.factors[old_at].1), [b, a][at]))
        };
        let mut recent = self.products.iter().enumerate().rev().filter(|(_, old)| old.block == own.block);
        let found = recent.find_map(|(index, old)| Some((index, old.value, steps(old)?)));
        let Some((index, old, (count, stride))) = found else {
            if self.products.len() == MAX_PRODUCTS {
                self.products.remove(0);
            }
            self.products.push(own);
            return None;
        };
        // A 24-bit multiply is as fast as the addition.
        let is_narrow = [a, b].into_iter().all(|factor| self.known(factor).signed_bits() <= 24);
        if count == 0 || is_narrow && self.is_divergent(value) {
            return None;
        }
        // The earlier product may have been folded, or may promise not to overflow.
        let old = self.function.resolve(old);
        let is_product = self.function[old].op == Op::Mul;
        let old = if is_product { self.without_promises(Op::Mul, self.function.operands(old)) } else { old };
        let sum = self.products[index].sum;
        let step = self.binary_constant(Op::Mul, stride, count & low_mask(self.ty(a).bits()), Flags::NONE);
        let stepped = self.binary(Op::Add, old, step, Flags::NONE);
        self.products[index] = Product { value: stepped, sum, ..own };
        Some(stepped)
    }

    /// A sum that promises not to wrap is left alone, as addresses gain more from the promise.
    pub(super) fn step_sum(&mut self, value: Value) -> Option<Value> {
        if self.products.is_empty() || self.function[value].flags.has_any(Flags::NUW | Flags::NSW) {
            return None;
        }
        let [a, b] = self.function.operands(value);
        let index = self.products.iter().rposition(|old| old.block == self.block && [a, b].contains(&old.value))?;
        let terms @ [product, added] = if self.products[index].value == a { [a, b] } else { [b, a] };
        let earlier = self.products[index].sum.replace(Sum { terms, stepped: None })?;
        if earlier.terms != [self.source(product, Op::Add)?, added] || !self.has_one_use(product) {
            return None;
        }
        let from = earlier.stepped.unwrap_or_else(|| self.without_promises(Op::Add, earlier.terms));
        let stepped = self.without_promises(Op::Add, [from, self.arg(product, 1)]);
        self.products[index].sum = Some(Sum { terms, stepped: Some(stepped) });
        Some(stepped)
    }

    /// Makes an operation as it stands. An equal one is shared, and loses its wrap flags.
    fn without_promises(&mut self, op: Op, args: [Value; 2]) -> Value {
        let value = self.create(op, self.ty(args[0]), &args, 0, Flags::NONE);
        self.number(value)
    }
}
