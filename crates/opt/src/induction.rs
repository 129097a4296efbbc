//! Steps a pointer or a product on each trip, instead of computing it from the loop's counter.
//!
//! ```text
//! i = phi 0, j                               q = phi p, r
//! q = ptradd p, (shl (sext i), 2)     =>     r = ptradd q, 4
//! j = add nsw i, 1
//! ```
//!
//! It follows hoisting, which has taken the invariant part of each address out of the loop, and makes only legal IR.

use smallvec::SmallVec;
use wavec_base::Loop;
use wavec_ir::{AddressSpace, Builder, Flags, Function, KnownBits, Op, Terminator, Type, Value, low_mask};

use crate::{Context, hoist::Hoister};

/// An offset that is `scale` times a widened phi.
struct Scaled {
    counter: Value,
    extend: Op,
    scale: u64,
}

/// In a longer loop, the two instructions saved are not worth two more vector registers.
const MAX_SIZE_FOR_NEW_REGISTERS: usize = 64;
/// How many operations may lie between a counter and a product that is stepped.
const MAX_CHAIN: usize = 6;

/// Returns whether anything changed.
pub(crate) fn step_pointers(hoister: &mut Hoister, context: &Context, of: Loop, known: &mut KnownBits) -> bool {
    let shape = hoister.shape;
    let (header, preheader, latch) = (shape.loops.header(of), shape.preheader(of), shape.latch(of));
    let own_blocks = shape.loops.blocks(of).iter().filter(|&&block| shape.loops.innermost(block) == Some(of));
    let insts = own_blocks.flat_map(|&block| &hoister.function.blocks[block].insts).copied();
    let is_short = hoister.size_of(of) <= MAX_SIZE_FOR_NEW_REGISTERS;
    let candidates: SmallVec<[Value; 8]> =
        insts.filter(|&value| is_candidate(hoister, context, of, value, is_short)).collect();
    let mut changed = false;
    for pointer in candidates {
        let function = &mut *hoister.function;
        let [base, offset] = function.operands(pointer);
        let Some(scaled) = as_scaled(function, offset, known).filter(|scaled| function[scaled.counter].block == header)
        else {
            continue;
        };
        let [start, next] =
            [preheader, latch].map(|pred| function.incoming_from(scaled.counter, pred).expect("an entry"));
        let Some(step) =
            step_of(function, &scaled, next, known).filter(|&step| !shape.loops.contains(of, function[step].block))
        else {
            continue;
        };
        let settled = function.blocks[preheader].insts.len();
        let mut builder = Builder { loc: function[pointer].loc, function, block: preheader };
        let [start, step] = [start, step].map(|value| scale(&mut builder, &scaled, value));
        let first =
            if builder.function.as_constant(start) == Some(0) { base } else { builder.op(Op::PtrAdd, &[base, start]) };
        let phi = builder.function.add_phi(header, builder.ty(pointer), &[]);
        builder.block = latch;
        let following = builder.op(Op::PtrAdd, &[phi, step]);
        function.set_incoming(phi, &[(preheader, first), (latch, following)]);
        function.replace(pointer, phi);
        function.blocks[preheader]
            .insts
            .split_off(settled)
            .into_iter()
            .for_each(|value| hoister.place(value, preheader));
        changed = true;
    }
    changed
}

/// Replaces a slow vector multiply of the counter, or an LDS address that scales it, by a sum that grows on each trip.
/// Returns whether anything changed.
pub(crate) fn step_products(hoister: &mut Hoister, of: Loop, known: &mut KnownBits) -> bool {
    let shape = hoister.shape;
    let (header, preheader, latch) = (shape.loops.header(of), shape.preheader(of), shape.latch(of));
    if hoister.size_of(of) > MAX_SIZE_FOR_NEW_REGISTERS {
        return false;
    }
    let own_blocks = shape.loops.blocks(of).iter().filter(|&&block| shape.loops.innermost(block) == Some(of));
    let function = &*hoister.function;
    let is_slow = |&value: &Value| {
        let pays = match (function[value].op, function[value].ty) {
            (Op::Mul, Type::I32) => function.args(value).any(|factor| known.of(function, factor).signed_bits() > 25),
            (Op::PtrAdd, ty) if ty.space() == Some(AddressSpace::Local) => {
                let offset = function.arg(value, 1);
                matches!(function[offset].op, Op::Shl | Op::Mul) && hoister.uses.get(offset.index()) == Some(&1)
            }
            _ => false,
        };
        pays && hoister.uniformity.is_divergent(value)
    };
    let products: SmallVec<[Value; 8]> =
        own_blocks.flat_map(|&block| &function.blocks[block].insts).copied().filter(is_slow).collect();
    let mut changed = false;
    for product in products {
        let function = &mut *hoister.function;
        let varies = |function: &Function, value: Value| shape.loops.contains(of, function[value].block);
        // From the product down: each operation with its invariant operand, and whether that comes first.
        let (mut chain, mut counter) = (SmallVec::<[(Op, Value, bool); MAX_CHAIN]>::new(), product);
        while chain.len() < MAX_CHAIN {
            let op = match function[counter].op {
                Op::Or if function[counter].flags.has(Flags::DISJOINT) => Op::Add,
                op @ (Op::Add | Op::PtrAdd | Op::Sub | Op::Xor | Op::Mul | Op::Shl) => op,
                _ => break,
            };
            let [a, b] = function.operands(counter);
            let is_second = op != Op::Shl && varies(function, b);
            let (inner, invariant) = if is_second { (b, a) } else { (a, b) };
            let is_linear = match op {
                Op::Xor => function.as_signed_constant(invariant) == Some(-1),
                _ => op != Op::PtrAdd || is_second,
            };
            if varies(function, invariant) || !is_linear {
                break;
            }
            // `!x` is `-1 - x`.
            chain.push(if op == Op::Xor { (Op::Sub, invariant, true) } else { (op, invariant, is_second) });
            counter = inner;
        }
        if (function[counter].op, function[counter].block) != (Op::Phi, header) {
            continue;
        }
        let [mut start, next] = [preheader, latch].map(|pred| function.incoming_from(counter, pred).expect("an entry"));
        let Some(mut step) = increment(function, counter, next).filter(|&step| !varies(function, step)) else {
            continue;
        };
        let settled = function.blocks[preheader].insts.len();
        let mut builder = Builder { loc: function[product].loc, function, block: preheader };
        for &(op, invariant, comes_first) in chain.iter().rev() {
            (start, step) = match op {
                Op::Sub if comes_first => {
                    let zero = builder.function.constant(Type::I32, 0);
                    (builder.op(op, &[invariant, start]), builder.op(op, &[zero, step]))
                }
                Op::PtrAdd if builder.function.as_constant(start) == Some(0) => (invariant, step),
                Op::PtrAdd => (builder.op(op, &[invariant, start]), step),
                Op::Sub => (builder.op(op, &[start, invariant]), step),
                Op::Add => (apply(&mut builder, op, start, invariant), step),
                _ => (apply(&mut builder, op, start, invariant), apply(&mut builder, op, step, invariant)),
            };
        }
        let phi = builder.function.add_phi(header, builder.ty(product), &[]);
        builder.block = latch;
        let following = builder.op(if chain[0].0 == Op::PtrAdd { Op::PtrAdd } else { Op::Add }, &[phi, step]);
        function.set_incoming(phi, &[(preheader, start), (latch, following)]);
        function.replace(product, phi);
        [phi, following].into_iter().for_each(|value| hoister.uniformity.mark_divergent(value));
        changed = true;
        let made = function.blocks[preheader].insts.split_off(settled);
        made.into_iter().for_each(|value| hoister.place(value, preheader));
    }
    changed
}

/// An `Add`, `Mul` or `Shl`, without what 0 or 1 make needless.
fn apply(builder: &mut Builder, op: Op, value: Value, other: Value) -> Value {
    match (op, builder.function.as_constant(value), builder.function.as_constant(other)) {
        (Op::Add, Some(0), _) | (Op::Mul, Some(1), _) => other,
        (_, Some(0), _) => value,
        (Op::Shl, Some(bits), Some(by @ ..32)) => builder.function.constant(Type::I32, bits << by & low_mask(32)),
        _ => builder.op(op, &[value, other]),
    }
}

fn increment(function: &Function, counter: Value, next: Value) -> Option<Value> {
    match (function[next].op == Op::Add).then(|| function.operands(next))? {
        [own, step] | [step, own] if own == counter => Some(step),
        _ => None,
    }
}

/// Lets a scalar exit test read the counter's next value, so that the old one need not outlive it.
pub(crate) fn test_next_counter(hoister: &mut Hoister, of: Loop) {
    let (shape, function) = (hoister.shape, &mut *hoister.function);
    for &block in shape.loops.blocks(of).iter().rev().take(2) {
        let Terminator::Branch { condition, .. } = function.blocks[block].terminator else { continue };
        let test = function.resolve(condition);
        if function[test].op != Op::ICmp
            || function[test].block != block
            || !function.int_predicate(test).is_equality()
            || hoister.uses.get(test.index()) != Some(&1)
            || hoister.uniformity.is_divergent(test)
        {
            continue;
        }
        let [a, b] = function.operands(test);
        let (counter, bound) =
            if function[a].op == Op::Phi && shape.loops.contains(of, function[a].block) { (a, b) } else { (b, a) };
        let is_counter = function[counter].op == Op::Phi
            && function[counter].ty == Type::I32
            && function[counter].block == shape.loops.header(of);
        let next = is_counter.then(|| function.incoming_from(counter, shape.latch(of))).flatten();
        let Some(next) = next.filter(|&next| function[next].op == Op::Add && function.arg(next, 0) == counter) else {
            continue;
        };
        let step = function.arg(next, 1);
        if [bound, step].iter().any(|&value| shape.loops.contains(of, function[value].block))
            || !shape.dominators.dominates(function[next].block, block)
        {
            continue;
        }
        let mut builder = Builder { loc: function[test].loc, function, block: shape.preheader(of) };
        let last = match [bound, step].map(|value| builder.function.as_constant(value)) {
            [Some(bound), Some(step)] => builder.function.constant(builder.ty(next), bound.wrapping_add(step)),
            _ => builder.op(Op::Add, &[bound, step]),
        };
        // The last trip's step may overflow despite its flags. No later pass folds a 32-bit comparison on them.
        function.set_arg(test, 0, next);
        function.set_arg(test, 1, last);
        function.blocks[block].insts.retain(|&value| value != test);
        function.blocks[block].insts.push(test);
    }
}

fn is_candidate(hoister: &Hoister, context: &Context, of: Loop, pointer: Value, is_short: bool) -> bool {
    let (function, uniformity) = (&*hoister.function, &hoister.uniformity);
    if function[pointer].op != Op::PtrAdd || function[pointer].ty.bits() != 64 {
        return false;
    }
    let [base, offset] = function.operands(pointer);
    let pays = if uniformity.is_divergent(base) == uniformity.is_divergent(pointer) {
        // The phi takes over the registers of a base that has no other use.
        hoister.uses.get(base.index()) == Some(&1) || function[base].op.is_floating()
    } else {
        is_short && !(function[offset].op == Op::ZExt && context.has_scalar_base())
    };
    pays && !hoister.shape.loops.contains(of, function[base].block)
}

fn as_scaled(function: &Function, offset: Value, known: &mut KnownBits) -> Option<Scaled> {
    let unscaled = |value: Value| {
        let by = matches!(function[value].op, Op::Shl | Op::Mul).then(|| function.as_constant(function.arg(value, 1)));
        match (function[value].op, by.flatten()) {
            (Op::Shl, Some(by @ ..32)) => (function.arg(value, 0), 1 << by),
            (Op::Mul, Some(by)) => (function.arg(value, 0), by),
            _ => (value, 1),
        }
    };
    let (mut counter, mut scale) = unscaled(offset);
    let extend = function[counter].op;
    if matches!(extend, Op::ZExt | Op::SExt) {
        let inner_scale;
        (counter, inner_scale) = unscaled(function.arg(counter, 0));
        let is_exact =
            extend == Op::ZExt && known.of(function, counter).max().saturating_mul(inner_scale) <= low_mask(32);
        if function[counter].ty != Type::I32 || inner_scale != 1 && !is_exact {
            return None;
        }
        scale = scale.wrapping_mul(inner_scale);
    }
    (function[counter].op == Op::Phi && offset != counter).then_some(Scaled { counter, extend, scale })
}

/// What is added to the counter, if its widened value grows by as much.
fn step_of(function: &Function, scaled: &Scaled, next: Value, known: &mut KnownBits) -> Option<Value> {
    let (step, flags) = (increment(function, scaled.counter, next)?, function[next].flags);
    let mut is_small = |value| known.of(function, value).is_non_negative();
    let is_exact = match scaled.extend {
        Op::ZExt => flags.has(Flags::NUW) || is_small(scaled.counter) && is_small(step),
        Op::SExt => flags.has(Flags::NSW),
        _ => true,
    };
    is_exact.then_some(step)
}

fn scale(builder: &mut Builder, scaled: &Scaled, value: Value) -> Value {
    let function = &*builder.function;
    let signed = function.as_signed_constant(value).map(|number| number as u64);
    if let Some(number) = if scaled.extend == Op::SExt { signed } else { function.as_constant(value) } {
        return builder.function.constant(Type::I64, number.wrapping_mul(scaled.scale));
    }
    let wide = builder.cast(scaled.extend, Type::I64, value);
    let (op, by) = match scaled.scale {
        1 => return wide,
        scale if scale.is_power_of_two() => (Op::Shl, builder.function.constant(Type::I32, scale.ilog2().into())),
        scale => (Op::Mul, builder.function.constant(Type::I64, scale)),
    };
    builder.op(op, &[wide, by])
}
