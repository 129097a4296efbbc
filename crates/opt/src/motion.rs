//! Moves instructions to where they run less often: invariants out of loops, and others down to their uses.
//!
//! Hoisting visits an instruction once for each loop that it leaves, and sinking once.

use wavec_base::BitSet;
use wavec_flow::{Shape, Uniformity, canonicalize_loops};
use wavec_ir::{AddressSpace, Block, Effect, Function, KnownBits, Op, Value};

use crate::induction::{step_linear_values, step_pointers, test_next_counter};
use crate::overlap::{Trip, overlap_trips};
use crate::{Context, cost, hoist::Hoister};

/// How many instructions a select may pass to join the next on its condition.
const MAX_SELECT_GAP: usize = 6;

pub fn move_code(function: &mut Function, context: &Context) {
    if function.blocks.len() < 2 {
        return;
    }
    let shape = canonicalize_loops(function);
    let mut uniformity = Uniformity::default();
    if shape.loops.iter().len() > 0 {
        let mut hoister = Hoister::new(function, &shape, context.wave_size());
        let (mut known, mut left_dead_code) = (KnownBits::default(), false);
        for each in shape.loops.iter() {
            hoister.hoist(each);
            left_dead_code |= step_pointers(&mut hoister, context, each, &mut known);
            left_dead_code |= step_linear_values(&mut hoister, each, &mut known);
            test_next_counter(&mut hoister, each);
        }
        uniformity = hoister.uniformity;
        if left_dead_code {
            function.sweep();
        }
    }
    sink(function, &shape);
    for block in function.blocks.keys().filter(|&block| shape.loops.depth(block) > 0) {
        gather_selects(function, &uniformity, block);
    }
    let trips = shape.loops.iter().filter_map(|each| Trip::of(function, &shape, &uniformity, each)).collect();
    overlap_trips(function, &shape, trips);
}

/// Puts uniform selects on one condition side by side. Scalar arithmetic between them would destroy the condition.
fn gather_selects(function: &mut Function, uniformity: &Uniformity, block: Block) {
    for index in (0..function.blocks[block].insts.len()).rev() {
        let insts = &function.blocks[block].insts;
        let condition = |value: Value| {
            (function[value].op == Op::Select && !uniformity.is_divergent(value)).then(|| function.arg(value, 0))
        };
        let Some(own) = condition(insts[index]) else { continue };
        let later = insts[index + 1..].iter().take(MAX_SELECT_GAP + 1);
        let reads = |&other: &Value| function.args(other).any(|arg| arg == insts[index]);
        let stop = later.enumerate().find(|&(_, other)| condition(*other) == Some(own) || reads(other));
        if let Some((gap, _)) = stop.filter(|&(_, &other)| condition(other) == Some(own)) {
            function.blocks[block].insts[index..=index + gap].rotate_left(1);
        }
    }
}

/// Unlists the instructions that now belong to other blocks.
pub(crate) fn drop_moved(function: &mut Function, block: Block) {
    let mut insts = std::mem::take(&mut function.blocks[block].insts);
    insts.retain(|&value| function[value].block == block);
    function.blocks[block].insts = insts;
}

/// Moves an instruction to the latest block of its loop that dominates its uses, unless that keeps more registers alive.
fn sink(function: &mut Function, shape: &Shape) {
    let is_index = index_arithmetic(function, shape);
    let mut wanted: Vec<Option<Block>> = vec![None; function.value_count()];
    let want = |wanted: &mut [Option<Block>], function: &Function, value: Value, block: Block| {
        let entry = &mut wanted[value.index()];
        if *entry != Some(block) && !function[value].op.is_floating() {
            *entry = Some(entry.map_or(block, |other| shape.dominators.common(other, block)));
        }
    };
    for (block, data) in function.blocks.iter() {
        let entries =
            data.phis.iter().filter(|&&phi| function[phi].op == Op::Phi).flat_map(|&phi| function.incoming(phi));
        entries.for_each(|(pred, value)| want(&mut wanted, function, value, pred));
        data.terminator.args().iter().for_each(|&arg| want(&mut wanted, function, function.resolve(arg), block));
    }
    let mut sunk: Vec<(Block, Value)> = Vec::new();
    // Each block so far has the number of blocks from it on that write.
    let (mut writers_from, mut writers) = (vec![0; function.blocks.len()], 0u32);
    for &block in shape.loops.order().iter().rev() {
        let (first_sunk, mut is_written) = (sunk.len(), false);
        for index in (0..function.blocks[block].insts.len()).rev() {
            let value = function.blocks[block].insts[index];
            let mut home = block;
            if let Some(used_in) = wanted[value.index()].filter(|&used_in| used_in != block)
                && (is_index.contains(value.index()) || frees_registers(function, value))
            {
                let dominators = std::iter::successors(Some(used_in), |&below| shape.dominators.parent(below));
                let in_same_loop = |&other: &Block| shape.loops.innermost(other) == shape.loops.innermost(block);
                home = dominators.into_iter().find(in_same_loop).unwrap_or(block);
            }
            // A read of LDS is quick enough to wait for the branch that needs it.
            if let Some(used_in) = wanted[value.index()].filter(|&used_in| used_in != block && !is_written)
                && function[value].op == Op::Load
                && function.space_of(value) == AddressSpace::Local
                && function.access(value).is_simple()
            {
                let is_private = |&next: &Block| {
                    shape.cfg.preds(next).len() == 1
                        && shape.loops.innermost(next) == shape.loops.innermost(block)
                        && shape.dominators.dominates(next, used_in)
                };
                let is_in_reach = writers_from[used_in.index()] == writers;
                let places = function.blocks[block].terminator.successors().chain(is_in_reach.then_some(used_in));
                home = { places }.find(is_private).unwrap_or(block);
            }
            is_written |= function[value].op >= Op::Load && function.effect(value) == Effect::Writes;
            if home != block {
                function[value].block = home;
                sunk.push((home, value));
            }
            for arg in function.args(value) {
                want(&mut wanted, function, arg, home);
            }
        }
        writers += u32::from(is_written);
        writers_from[block.index()] = writers;
        if sunk.len() > first_sunk {
            drop_moved(function, block);
        }
    }
    sunk.reverse();
    sunk.sort_by_key(|entry| entry.0);
    for group in sunk.chunk_by(|a, b| a.0 == b.0) {
        function.blocks[group[0].0].insts.splice(0..0, group.iter().map(|entry| entry.1));
    }
}

/// The integer arithmetic on ids and parameters alone. However much of it sinks, only those few stay alive.
fn index_arithmetic(function: &Function, shape: &Shape) -> BitSet {
    let mut set = BitSet::with_capacity(function.value_count());
    for &value in shape.loops.order().iter().flat_map(|&block| &function.blocks[block].insts) {
        let op = function[value].op;
        let is_arithmetic = cost::is_integer_arithmetic(op) || matches!(op, Op::Unmerge | Op::Merge | Op::Bitcast);
        let is_root = |arg: Value| match function[arg].op {
            Op::Load => function.space_of(arg).is_constant(),
            op => op.is_floating() || op == Op::Intrinsic && function.arg_count(arg) == 0,
        };
        if is_arithmetic && function.args(value).all(|arg| set.contains(arg.index()) || is_root(arg)) {
            set.insert(value.index());
        }
    }
    set
}

fn frees_registers(function: &Function, value: Value) -> bool {
    let held = function.args(value).filter(|&arg| !function[arg].op.is_floating());
    // A piece is only a name for part of its whole, which may follow it.
    function[value].op == Op::Unmerge
        || function.effect(value) == Effect::Pure
            && !matches!(function[value].op, Op::Result | Op::Intrinsic)
            && held.map(|arg| function[arg].ty.dwords()).sum::<u32>() <= function[value].ty.dwords()
}
