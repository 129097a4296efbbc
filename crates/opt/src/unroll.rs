//! Unrolls innermost loops whose trip count is constant: completely if they are small, and otherwise in part.
//!
//! A loop that indexes a stack slot may grow much more, since constant indices let the slot live in registers. The cost
//! is linear in the code that results.

use wavec_base::Loop;
use wavec_flow::{Shape, canonicalize_loops};
use wavec_ir::{AddressSpace, Block, Effect, Function, Op, Terminator, Value, low_mask};

use crate::{alias, copy::Copier, cost, simplify};

const MAX_SIZE: u64 = 96;
const MAX_UNOPTIMIZED_SIZE: u64 = 256;
const MAX_SIZE_WITH_SLOT: u64 = 2048;
const MAX_TRIPS: u64 = 128;
const MAX_REPEATED_SIZE: u64 = 256;
const MAX_REPEATS: u64 = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// The producer has already unrolled what it wanted to.
    Light,
    Full,
    /// Also unrolls long loops in part.
    Repeating,
}

/// Returns whether any loop has changed.
pub fn unroll_innermost_loops(function: &mut Function, effort: Effort) -> bool {
    if function.blocks.keys().all(|block| Counter::tested_by(function, block).is_none()) {
        return false;
    }
    let shape = canonicalize_loops(function);
    shape.loops.iter().filter(|&each| unroll(function, &shape, each, effort).is_some()).count() > 0
}

/// A phi that starts at a constant, is stepped or shifted by one, and is compared with one.
struct Counter {
    phi: Value,
    next: Value,
    start: u64,
    step: u64,
    compare: Value,
    limit: u64,
}

impl Counter {
    fn tested_by(function: &Function, latch: Block) -> Option<Counter> {
        let Terminator::Branch { condition, .. } = function.blocks[latch].terminator else { return None };
        let compare = Some(function.resolve(condition)).filter(|&compare| function[compare].op == Op::ICmp)?;
        let ([tested, limit], is_step) = (function.operands(compare), |value: Value| {
            matches!(function[value].op, Op::Add | Op::Shl | Op::LShr | Op::AShr)
        });
        let limit = function.as_constant(limit)?;
        let phi = if is_step(tested) { function.arg(tested, 0) } else { tested };
        if function[phi].op != Op::Phi || function.arg_count(phi) != 2 {
            return None;
        }
        let next = function.incoming_from(phi, latch).filter(|&next| is_step(next) && function.arg(next, 0) == phi)?;
        let start = function.as_constant(function.args(phi).find(|&entry| entry != next)?)?;
        let step = function.as_constant(function.arg(next, 1))?;
        (tested == phi || tested == next).then_some(Counter { phi, next, start, step, compare, limit })
    }

    fn trips(&self, function: &Function, continues_if: bool) -> Option<u64> {
        let (bits, predicate) = (function[self.phi].ty.bits(), function.int_predicate(self.compare));
        let lag = u64::from(function.arg(self.compare, 0) == self.phi);
        let stops = |tested: u64| simplify::compare(predicate, bits, tested, self.limit) != continues_if;
        let advance =
            |&now: &u64| Some(simplify::evaluate(&function[self.next], bits, [now, self.step, 0])? & low_mask(bits));
        let mut tested =
            std::iter::successors(Some(self.start), advance).skip(1 - lag as usize).take(MAX_TRIPS as usize);
        tested.position(stops).map(|index| index as u64 + 1).or_else(|| {
            // A counter that rises from under its limit without wrapping can stop only on reaching it.
            let is_small = self.start < self.limit && self.limit.max(self.step) <= low_mask(bits) / 4;
            let rises = function[self.next].op == Op::Add && self.step > 0 && is_small;
            let steps = rises.then(|| (self.limit - self.start).div_ceil(self.step))?;
            stops(self.start + steps * self.step).then_some(steps + lag)
        })
    }
}

fn unroll(function: &mut Function, shape: &Shape, of: Loop, effort: Effort) -> Option<()> {
    let (header, preheader, latch) = (shape.loops.header(of), shape.preheader(of), shape.latch(of));
    let Terminator::Branch { if_true, if_false, .. } = function.blocks[latch].terminator else { return None };
    let (blocks, exit) = (shape.loops.blocks(of), if if_true == header { if_false } else { if_true });
    let counter = Counter::tested_by(function, latch).filter(|counter| function[counter.phi].block == header)?;
    let trips = counter.trips(function, if_true == header)?;
    if blocks.iter().any(|&block| shape.loops.innermost(block) != Some(of)) || !shape.exits(of).eq([(latch, exit)]) {
        return None;
    }
    let (size, indexes_slot) = measure(function, shape, of);
    let max_size = match effort {
        _ if indexes_slot => MAX_SIZE_WITH_SLOT,
        Effort::Light => MAX_SIZE,
        _ => MAX_UNOPTIMIZED_SIZE,
    };
    if trips > 1 && (trips > MAX_TRIPS || size * trips > max_size) {
        let fits = |&times: &u64| trips.is_multiple_of(times) && times < trips && size * times <= MAX_REPEATED_SIZE;
        let times = (2..=MAX_REPEATS)
            .rev()
            .find(fits)
            .filter(|_| effort == Effort::Repeating && header == latch && function[counter.next].op == Op::Add)?;
        return repeat_body(function, preheader, &counter, times);
    }
    let phis: Vec<Value> =
        function.blocks[header].phis.iter().copied().filter(|&phi| function[phi].op == Op::Phi).collect();
    let entries = |pred| phis.iter().map(|&phi| function.incoming_from(phi, pred)).collect::<Option<Vec<Value>>>();
    let (mut current, next) = (entries(preheader)?, entries(latch)?);
    // The original is the last trip, so that uses after the loop stay as they are.
    let mut previous = preheader;
    for _ in 1..trips {
        let mut copier = Copier::default();
        copier.copy_blocks(function, None, blocks);
        phis.iter().zip(&current).for_each(|(&phi, &value)| function.replace(copier.value(phi), value));
        current = next.iter().map(|&value| copier.value(value)).collect();
        function.blocks[copier.block(header)].phis.clear();
        function.blocks[previous].terminator = Terminator::Jump(copier.block(header));
        previous = copier.block(latch);
    }
    phis.iter().zip(&current).for_each(|(&phi, &value)| function.replace(phi, value));
    function.blocks[header].phis.clear();
    function.blocks[previous].terminator = Terminator::Jump(header);
    function.blocks[latch].terminator = Terminator::Jump(exit);
    Some(())
}

/// Makes one trip of a one-block loop do the work of several, so that their loads can be joined and overlap.
fn repeat_body(function: &mut Function, preheader: Block, counter: &Counter, times: u64) -> Option<()> {
    let body = function[counter.phi].block;
    function.blocks[body].insts.iter().find(|&&value| function.effect(value) == Effect::Reads)?;
    let (phis, insts) =
        (std::mem::take(&mut function.blocks[body].phis), std::mem::take(&mut function.blocks[body].insts));
    let entries =
        |pred| phis.iter().map(|&phi| function.incoming_from(phi, pred).expect("an entry")).collect::<Vec<_>>();
    let (first, next) = (entries(preheader), entries(body));
    let position = phis.iter().position(|&phi| phi == counter.phi)?;
    let carry = |(&first, &next): (&Value, &Value)| {
        function.add_phi(body, function[first].ty, &[(preheader, first), (body, next)])
    };
    let mut current: Vec<Value> = first.iter().zip(&next).map(carry).collect();
    // Every step starts from the new phi, so that the counter stays recognizable.
    let new_counter = current[position];
    let set_step = |function: &mut Function, sum: Value, trip: u64| {
        let step = function.constant(function[sum].ty, counter.step.wrapping_mul(trip));
        function.set_args(sum, &[new_counter, step]);
    };
    for trip in 1..times {
        let mut copier = Copier::default();
        phis.iter().zip(&current).for_each(|(&phi, &value)| copier.map_value(phi, value));
        insts.iter().for_each(|&value| copier.append(function, value, body));
        current = next.iter().map(|&value| copier.value(value)).collect();
        set_step(function, current[position], trip);
    }
    set_step(function, next[position], times);
    phis.iter().zip(&current).for_each(|(&phi, &value)| function.replace(phi, value));
    function.blocks[body].insts.extend(insts);
    Some(())
}

/// The cost of a trip without its step and test, and whether it indexes a slot.
fn measure(function: &Function, shape: &Shape, of: Loop) -> (u64, bool) {
    let (mut size, mut indexes_slot) = (0u64, false);
    for &value in shape.loops.blocks(of).iter().flat_map(|&block| &function.blocks[block].insts) {
        size += u64::from(cost::of(function, value));
        if matches!(function[value].op, Op::Load | Op::Store) && function.space_of(value) == AddressSpace::Private {
            let base = alias::split_offset(function, function.arg(value, 0)).0;
            indexes_slot |= function[base].op == Op::PtrAdd && shape.loops.contains(of, function[base].block);
        }
    }
    (size.saturating_sub(2), indexes_slot)
}
