//! Steps a 64-bit pointer on each trip, instead of scaling and adding the loop's counter.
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
use wavec_flow::Shape;
use wavec_ir::{Builder, Flags, Function, KnownBits, Op, Type, Value, low_mask};

/// An offset that is `scale` times a widened phi.
struct Scaled {
    counter: Value,
    extend: Op,
    scale: u64,
}

/// Returns whether anything changed. A pointer with other uses stays, since it would then take registers twice.
pub(crate) fn step_pointers(
    function: &mut Function,
    shape: &Shape,
    of: Loop,
    uses: &[u32],
    known: &mut KnownBits,
) -> bool {
    let (header, preheader, latch) = (shape.loops.header(of), shape.preheader(of), shape.latch(of));
    let is_invariant = |function: &Function, value: Value| !shape.loops.contains(of, function[value].block);
    let own_blocks = shape.loops.blocks(of).iter().filter(|&&block| shape.loops.innermost(block) == Some(of));
    let is_candidate = |&value: &Value| {
        function[value].op == Op::PtrAdd && function[value].ty.bits() == 64 && {
            let base = function.arg(value, 0);
            is_invariant(function, base) && (uses.get(base.index()) == Some(&1) || function[base].op.is_floating())
        }
    };
    let candidates: SmallVec<[Value; 8]> =
        own_blocks.flat_map(|&block| &function.blocks[block].insts).copied().filter(is_candidate).collect();
    let mut changed = false;
    for pointer in candidates {
        let [base, offset] = function.operands(pointer);
        let Some(scaled) = as_scaled(function, offset, known).filter(|scaled| function[scaled.counter].block == header)
        else {
            continue;
        };
        let [start, next] =
            [preheader, latch].map(|pred| function.incoming_from(scaled.counter, pred).expect("an entry"));
        let Some(step) = step_of(function, &scaled, next, known).filter(|&step| is_invariant(function, step)) else {
            continue;
        };
        let mut builder = Builder { loc: function[pointer].loc, function, block: preheader };
        let [start, step] = [start, step].map(|value| scale(&mut builder, &scaled, value));
        let first =
            if builder.function.as_constant(start) == Some(0) { base } else { builder.op(Op::PtrAdd, &[base, start]) };
        let phi = builder.function.add_phi(header, builder.ty(pointer), &[]);
        builder.block = latch;
        let following = builder.op(Op::PtrAdd, &[phi, step]);
        function.set_incoming(phi, &[(preheader, first), (latch, following)]);
        function.replace(pointer, phi);
        changed = true;
    }
    changed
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
    let (true, flags) = (function[next].op == Op::Add, function[next].flags) else { return None };
    let step = match function.operands(next) {
        [counter, step] | [step, counter] if counter == scaled.counter => step,
        _ => return None,
    };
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
