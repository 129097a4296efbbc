//! Branches around the costly side of a select that tests a float's range, so that a wave that has no use for it skips it.
//!
//! ```text
//! slow = (long computation on x)          branch x < 30.0, done, rare
//! y = select x < 30.0, fast, slow   =>    rare: slow = (long computation on x)
//!                                         done: y = phi fast, slow
//! ```
//!
//! Branch-free math libraries choose between argument ranges like this, and neighbouring lanes mostly agree. It keeps
//! legal IR legal, and walks only the blocks that have such a select.

use wavec_ir::{Block, Effect, FloatPredicate, Function, Op, Terminator, Value};

use crate::cost;

/// A branch that is not taken costs three instructions, and keeps the scheduler from mixing its neighbours.
const LEAST_COST: u32 = 64;

/// An operand of a select: the select, and the operand's index.
type Side = (Value, usize);

#[derive(Clone, Copy, Default)]
struct Demand {
    /// The side that the uses seen so far serve, and how many do.
    side: Option<Side>,
    uses: u32,
}

pub fn branch_around_slow_paths(function: &mut Function) {
    let has_candidate = |&block: &Block| {
        let insts = &function.blocks[block].insts;
        insts.len() > LEAST_COST as usize && insts.iter().any(|&value| tests_range(function, value))
    };
    let blocks: Vec<Block> = function.blocks.keys().filter(has_candidate).collect();
    if blocks.is_empty() {
        return;
    }
    let (uses, mut demands) = (function.use_counts(), vec![Demand::default(); function.value_count()]);
    for block in blocks {
        let mut owned = find_owned(function, block, &uses, &mut demands);
        owned.reverse();
        owned.sort_by_key(|entry| entry.0);
        let mut paths: Vec<&[(Side, Value)]> = Vec::new();
        let cost_of = |path: &[(Side, Value)]| path.iter().map(|entry| cost::of(function, entry.1)).sum::<u32>();
        for sides in owned.chunk_by(|a, b| a.0.0 == b.0.0) {
            let costlier = sides.chunk_by(|a, b| a.0 == b.0).max_by_key(|path| cost_of(path));
            paths.extend(costlier.filter(|path| cost_of(path) >= LEAST_COST));
        }
        if !paths.is_empty() {
            split(function, block, &paths);
        }
    }
}

fn tests_range(function: &Function, select: Value) -> bool {
    if function[select].op != Op::Select {
        return false;
    }
    let [condition, a, b] = function.operands(select);
    function[condition].op == Op::FCmp
        && matches!(function.float_predicate(condition).0 & FloatPredicate::ONE.0, 2 | 4)
        && function.as_constant(function.arg(condition, 1)).is_some_and(|bound| bound != 0)
        && [a, b].iter().all(|&side| !function[side].op.is_floating())
}

/// The instructions that serve only one side of one outermost select, last first.
fn find_owned(function: &Function, block: Block, uses: &[u32], demands: &mut [Demand]) -> Vec<(Side, Value)> {
    let mut owned = Vec::new();
    for &value in function.blocks[block].insts.iter().rev().filter(|&&value| function[value].op > Op::Removed) {
        let demand = demands[value.index()];
        let owner =
            demand.side.filter(|_| demand.uses == uses[value.index()] && function.effect(value) == Effect::Pure);
        // A further result must stay with its instruction, which may have other uses.
        let owner = owner.filter(|_| function[value].op != Op::Result);
        owned.extend(owner.map(|side| (side, value)));
        let is_root = owner.is_none() && tests_range(function, value);
        for (index, arg) in function.args(value).enumerate().filter(|&(_, arg)| function[arg].block == block) {
            let side = owner.or((is_root && index > 0).then_some((value, index)));
            let demand = &mut demands[arg.index()];
            if side.is_some() && (demand.uses == 0 || demand.side == side) {
                *demand = Demand { side, uses: demand.uses + 1 };
            }
        }
    }
    owned
}

/// `paths` are sorted by their selects.
fn split(function: &mut Function, first: Block, paths: &[&[(Side, Value)]]) {
    let rare_blocks: Vec<Block> = paths.iter().map(|_| function.add_block()).collect();
    for (path, &rare) in paths.iter().zip(&rare_blocks) {
        path.iter().for_each(|entry| function[entry.1].block = rare);
        function.blocks[rare].insts = path.iter().map(|entry| entry.1).collect();
    }
    let data = &mut function.blocks[first];
    let (insts, terminator, mut block) = (std::mem::take(&mut data.insts), std::mem::take(&mut data.terminator), first);
    for value in insts {
        if let Ok(index) = paths.binary_search_by_key(&value, |path| path[0].0.0) {
            let (side, rare, done) = (paths[index][0].0.1, rare_blocks[index], function.add_block());
            let args: [Value; 3] = function.operands(value);
            let (if_true, if_false) = if side == 1 { (rare, done) } else { (done, rare) };
            function.blocks[block].terminator = Terminator::Branch { condition: args[0], if_true, if_false };
            function.blocks[rare].terminator = Terminator::Jump(done);
            let phi = function.add_phi(done, function[value].ty, &[(block, args[3 - side]), (rare, args[side])]);
            function.replace(value, phi);
            block = done;
        } else if function[value].block == first {
            function[value].block = block;
            function.blocks[block].insts.push(value);
        }
    }
    terminator.successors().for_each(|succ| function.rename_predecessor(succ, first, block));
    function.blocks[block].terminator = terminator;
}
