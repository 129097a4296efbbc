//! Steps a pointer or an index on each trip, instead of computing it from the loop's counter.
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
/// How many operations may lie between a counter and a value that is stepped.
const MAX_CHAIN: usize = 6;
/// The work of a vector instruction, where a scalar one is 1.
const VECTOR_WORK: u32 = 2;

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

/// An operation between a counter and a value that is linear in it.
#[derive(Clone, Copy)]
struct Link {
    value: Value,
    /// `!x` counts as `-1 - x`.
    op: Op,
    invariant: Value,
    invariant_is_first: bool,
}

/// From the value down to the counter.
type Chain = SmallVec<[Link; MAX_CHAIN]>;

/// Replaces a lane's 32-bit value that is linear in a counter by a sum that grows on each trip, where that is less work.
/// Returns whether anything changed.
pub(crate) fn step_linear_values(hoister: &mut Hoister, of: Loop, known: &mut KnownBits) -> bool {
    let shape = hoister.shape;
    let (header, preheader, latch) = (shape.loops.header(of), shape.preheader(of), shape.latch(of));
    let size = hoister.size_of(of);
    let mut changed = false;
    // Users come first, so that the longest chain is taken.
    for &block in shape.loops.blocks(of).iter().rev().filter(|&&block| shape.loops.innermost(block) == Some(of)) {
        for index in (0..hoister.function.blocks[block].insts.len()).rev() {
            let top = hoister.function.blocks[block].insts[index];
            let Some((chain, counter)) = chain_of(hoister, of, top) else { continue };
            let function = &*hoister.function;
            let [start, next] = [preheader, latch].map(|pred| function.incoming_from(counter, pred).expect("an entry"));
            let step =
                increment(function, counter, next).filter(|&step| !shape.loops.contains(of, function[step].block));
            let Some(step) = step.filter(|_| top != next) else { continue };
            let (own, work, frees_register) = savings(hoister, &chain, [counter, next], known);
            let saved = work.saturating_sub(VECTOR_WORK).div_ceil(VECTOR_WORK) as usize;
            if saved == 0 || size > saved * MAX_SIZE_FOR_NEW_REGISTERS && !frees_register {
                continue;
            }
            chain[..own].iter().for_each(|link| hoister.uses[link.value.index()] = 0);
            let function = &mut *hoister.function;
            let settled = function.blocks[preheader].insts.len();
            let mut builder = Builder { loc: function[top].loc, function, block: preheader };
            let (start, step) =
                chain.iter().rev().fold((start, step), |line, link| apply_link(&mut builder, line, link));
            let phi = builder.function.add_phi(header, builder.ty(top), &[]);
            builder.block = latch;
            let following = builder.op(if chain[0].op == Op::PtrAdd { Op::PtrAdd } else { Op::Add }, &[phi, step]);
            function.set_incoming(phi, &[(preheader, start), (latch, following)]);
            function.replace(top, phi);
            [phi, following].into_iter().for_each(|value| hoister.uniformity.mark_divergent(value));
            let made = function.blocks[preheader].insts.split_off(settled);
            made.into_iter().for_each(|value| hoister.place(value, preheader));
            changed = true;
        }
    }
    changed
}

/// The operations that make `top` of a phi in the loop's header, and that phi.
#[inline]
fn chain_of(hoister: &Hoister, of: Loop, top: Value) -> Option<(Chain, Value)> {
    let (function, loops) = (&*hoister.function, &hoister.shape.loops);
    let is_word = function[top].ty == Type::I32 || function[top].ty.space() == Some(AddressSpace::Local);
    if !is_word || hoister.uses.get(top.index()).is_none_or(|&uses| uses == 0) || !hoister.uniformity.is_divergent(top)
    {
        return None;
    }
    let varies = |value: Value| loops.contains(of, function[value].block);
    let (mut chain, mut value) = (Chain::new(), top);
    while (function[value].op, function[value].block) != (Op::Phi, loops.header(of)) {
        let op = match function[value].op {
            Op::Or if function[value].flags.has(Flags::DISJOINT) => Op::Add,
            op @ (Op::Add | Op::PtrAdd | Op::Sub | Op::Xor | Op::Mul | Op::Shl) => op,
            _ => return None,
        };
        let [a, b] = function.operands(value);
        let invariant_is_first = op != Op::Shl && varies(b);
        let (inner, invariant) = if invariant_is_first { (b, a) } else { (a, b) };
        let fits = match op {
            Op::Xor => function.as_signed_constant(invariant) == Some(-1),
            Op::PtrAdd => invariant_is_first,
            // Values that differ by a constant share a register, and often the constant is free.
            Op::Add => value != top || function[invariant].op != Op::Const,
            _ => true,
        };
        if !fits || varies(invariant) || chain.len() == MAX_CHAIN {
            return None;
        }
        let (op, invariant_is_first) = if op == Op::Xor { (Op::Sub, true) } else { (op, invariant_is_first) };
        chain.push(Link { value, op, invariant, invariant_is_first });
        value = inner;
    }
    (!chain.is_empty()).then_some((chain, value))
}

/// How many links serve nothing else, their work, and whether a vector register serves only them.
fn savings(hoister: &Hoister, chain: &Chain, [counter, next]: [Value; 2], known: &mut KnownBits) -> (usize, u32, bool) {
    let function = &*hoister.function;
    let uses = |value: Value| hoister.uses.get(value.index()).copied().unwrap_or(u32::MAX);
    let is_vector = |value| hoister.uniformity.is_divergent(value);
    let own = 1 + chain[1..].iter().take_while(|link| uses(link.value) == 1 && link.value != next).count();
    let mut work = 0;
    for (index, link) in chain[..own].iter().enumerate() {
        let is_wide = |factor| known.of(function, factor).signed_bits() > 25;
        let fuses = |other: &Link| is_vector(other.value) && matches!(other.op, Op::Add | Op::PtrAdd);
        work += match link.op {
            _ if !is_vector(link.value) => 1,
            Op::Mul if function.args(link.value).any(is_wide) => 4 * VECTOR_WORK,
            Op::Mul | Op::Shl if chain[index.saturating_sub(1)..own.min(index + 2)].iter().any(fuses) => 0,
            _ => VECTOR_WORK,
        };
    }
    // The counter and its next value use each other, and the chain uses one of them.
    let ends_counter = chain[own..].iter().all(|link| link.value == next)
        && is_vector(counter)
        && uses(counter).saturating_add(uses(next)) == 3;
    let frees_operand = chain[..own].iter().any(|link| is_vector(link.invariant) && uses(link.invariant) == 1);
    (own, work + if ends_counter { VECTOR_WORK } else { 0 }, ends_counter || frees_operand)
}

/// The first value and the step of the link's result, from those of its varying operand.
fn apply_link(builder: &mut Builder, (start, step): (Value, Value), link: &Link) -> (Value, Value) {
    let Link { op, invariant, .. } = *link;
    match op {
        Op::Sub if link.invariant_is_first => {
            let zero = builder.function.constant(Type::I32, 0);
            (builder.op(op, &[invariant, start]), builder.op(op, &[zero, step]))
        }
        Op::PtrAdd if builder.function.as_constant(start) == Some(0) => (invariant, step),
        Op::PtrAdd => (builder.op(op, &[invariant, start]), step),
        Op::Sub => (builder.op(op, &[start, invariant]), step),
        Op::Add => (apply(builder, op, start, invariant), step),
        _ => (apply(builder, op, start, invariant), apply(builder, op, step, invariant)),
    }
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
    let is_negated = function[offset].op == Op::Sub && function.as_constant(function.arg(offset, 0)) == Some(0);
    let (mut counter, mut scale) = unscaled(if is_negated { function.arg(offset, 1) } else { offset });
    scale = if is_negated { scale.wrapping_neg() } else { scale };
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
