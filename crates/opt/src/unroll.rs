//! Unrolls innermost loops completely when their trip count is a small constant.
//!
//! A loop that indexes a stack slot may grow much more, since constant indices let the slot live in registers. The cost
//! is linear in the code that results.

use wavec_base::Loop;
use wavec_flow::{Shape, canonicalize_loops};
use wavec_ir::{AddressSpace, Block, Function, Op, Terminator, Value, low_mask};

use crate::{alias, copy::Copier, cost, simplify};

const MAX_SIZE: u32 = 96;
const MAX_SIZE_WITH_SLOT: u32 = 2048;
const MAX_TRIPS: u32 = 128;

/// Returns whether any loop is gone.
pub fn unroll_innermost_loops(function: &mut Function) -> bool {
    if function.blocks.keys().all(|block| Counter::tested_by(function, block).is_none()) {
        return false;
    }
    let shape = canonicalize_loops(function);
    shape.loops.iter().filter(|&each| unroll(function, &shape, each).is_some()).count() > 0
}

/// A phi that starts at a constant, steps by one, and is compared with one.
struct Counter {
    phi: Value,
    start: u64,
    step: u64,
    compare: Value,
    limit: u64,
}

impl Counter {
    fn tested_by(function: &Function, latch: Block) -> Option<Counter> {
        let Terminator::Branch { condition, .. } = function.blocks[latch].terminator else { return None };
        let compare = Some(function.resolve(condition)).filter(|&compare| function[compare].op == Op::ICmp)?;
        let ([tested, limit], is_step) = (function.operands(compare), |value: Value| function[value].op == Op::Add);
        let limit = function.as_constant(limit)?;
        let phi = if is_step(tested) { function.arg(tested, 0) } else { tested };
        if function[phi].op != Op::Phi || function.arg_count(phi) != 2 {
            return None;
        }
        let next = function.incoming_from(phi, latch).filter(|&next| is_step(next) && function.arg(next, 0) == phi)?;
        let start = function.as_constant(function.args(phi).find(|&entry| entry != next)?)?;
        let step = function.as_constant(function.arg(next, 1))?;
        (tested == phi || tested == next).then_some(Counter { phi, start, step, compare, limit })
    }

    fn trips(&self, function: &Function, continues_if: bool) -> Option<u32> {
        let (bits, predicate) = (function[self.phi].ty.bits(), function.int_predicate(self.compare));
        let lag = u32::from(function.arg(self.compare, 0) == self.phi);
        (1..=MAX_TRIPS).find(|trip| {
            let tested = self.start.wrapping_add(self.step.wrapping_mul((trip - lag).into())) & low_mask(bits);
            simplify::compare(predicate, bits, tested, self.limit) != continues_if
        })
    }
}

fn unroll(function: &mut Function, shape: &Shape, of: Loop) -> Option<()> {
    let (header, preheader, latch) = (shape.loops.header(of), shape.preheader(of), shape.latch(of));
    let Terminator::Branch { if_true, if_false, .. } = function.blocks[latch].terminator else { return None };
    let (blocks, exit) = (shape.loops.blocks(of), if if_true == header { if_false } else { if_true });
    let counter = Counter::tested_by(function, latch).filter(|counter| function[counter.phi].block == header)?;
    let trips = counter.trips(function, if_true == header)?;
    if blocks.iter().any(|&block| shape.loops.innermost(block) != Some(of))
        || !shape.exits(of).eq([(latch, exit)])
        || !is_worth_it(function, shape, of, trips)
    {
        return None;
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

fn is_worth_it(function: &Function, shape: &Shape, of: Loop, trips: u32) -> bool {
    let (mut size, mut indexes_slot) = (0u32, false);
    for &value in shape.loops.blocks(of).iter().flat_map(|&block| &function.blocks[block].insts) {
        size = size.saturating_add(cost::of(function, value));
        if matches!(function[value].op, Op::Load | Op::Store) && function.space_of(value) == AddressSpace::Private {
            let base = alias::split_offset(function, function.arg(value, 0)).0;
            indexes_slot |= function[base].op == Op::PtrAdd && shape.loops.contains(of, function[base].block);
        }
    }
    // The step and the test disappear.
    trips == 1
        || size.saturating_sub(2).saturating_mul(trips) <= if indexes_slot { MAX_SIZE_WITH_SLOT } else { MAX_SIZE }
}
