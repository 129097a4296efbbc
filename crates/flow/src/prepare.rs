//! The last pass on the generic IR: it shapes control flow for selection and the wave transform.
//!
//! Needs a function without switches. Guarantees:
//!
//! - Every block is reachable, loops are canonical, and no branch has equal targets or a constant condition.
//! - At most one block returns. It is the last, and what was `unreachable` goes there too.
//! - Buffer resources, scalar offsets, the bases of loads into LDS and callees are uniform.
//! - Uniform values and booleans leave divergent loops only through divergent phis at the exits.
//! - No uniform branch leads straight to a block with several predecessors.
//! - Blocks are numbered so that only back edges point backward; each loop is contiguous, with its latch last.
//! - Nothing is dead or forwarded.

use wavec_base::Block;
use wavec_ir::{Function, Op, Terminator};

use crate::exit_phis::insert_exit_phis;
use crate::waterfall::insert_waterfalls;
use crate::{Shape, Uniformity, canonicalize_loops};

pub fn prepare(function: &mut Function, wave_size: u32) -> Uniformity {
    fold_branches(function);
    merge_returns(function);
    let mut shape = canonicalize_loops(function);
    function.sweep();
    let mut uniformity = Uniformity::new(function, &shape, wave_size);
    // A wrapped load's result becomes divergent, but it already was: one of its operands is.
    if insert_waterfalls(function, &shape, &uniformity) {
        function.sweep();
        shape = function.shape();
        uniformity = Uniformity::new(function, &shape, wave_size);
    }
    if split_uniform_edges(function, &shape, &uniformity) {
        shape = function.shape();
    }
    insert_exit_phis(function, &shape, &mut uniformity);
    let mut order = shape.loops.order().to_vec();
    if let Some(at) = order.iter().position(|&block| function.blocks[block].terminator.successors().next().is_none()) {
        order[at..].rotate_left(1);
    }
    if !order.is_sorted() {
        function.reorder_blocks(&order);
        uniformity.reorder_blocks(&order);
    }
    uniformity
}

fn fold_branches(function: &mut Function) {
    for block in function.blocks.keys() {
        let Terminator::Branch { condition, if_true, if_false } = function.blocks[block].terminator else { continue };
        let condition = function.resolve(condition);
        if if_true != if_false && !matches!(function[condition].op, Op::Const | Op::Undef) {
            continue;
        }
        let holds = function.as_constant(condition) == Some(1);
        let (taken, dropped) = if holds { (if_true, if_false) } else { (if_false, if_true) };
        function.blocks[block].terminator = Terminator::Jump(taken);
        for phi in function.blocks[dropped].phis.clone() {
            if dropped != taken && function[phi].op == Op::Phi {
                let kept: Vec<_> = function.incoming(phi).filter(|entry| entry.0 != block).collect();
                function.set_incoming(phi, &kept);
            }
        }
    }
}

fn merge_returns(function: &mut Function) {
    let ends: Vec<Block> = function
        .blocks
        .keys()
        .filter(|&block| function.blocks[block].terminator.successors().next().is_none())
        .collect();
    let types = function.signature.results.clone();
    for &end in &ends {
        if function.blocks[end].terminator == Terminator::Unreachable {
            function.blocks[end].terminator = Terminator::Return(types.iter().map(|&ty| function.undef(ty)).collect());
        }
    }
    if ends.len() < 2 {
        return;
    }
    // A block that only returns will do, and saves lanes that go there from being told apart from the rest.
    let is_bare = |end: &Block| types.is_empty() && function.blocks[*end].insts.is_empty();
    let mut is_bare_end = vec![false; function.blocks.len()];
    ends.iter().for_each(|end| is_bare_end[end.index()] = is_bare(end));
    let exit = function.add_block();
    let results = types.iter().enumerate().map(|(index, &ty)| {
        let incoming: Vec<_> = ends.iter().map(|&end| (end, function.blocks[end].terminator.args()[index])).collect();
        function.add_phi(exit, ty, &incoming)
    });
    let terminator = Terminator::Return(results.collect());
    for data in function.blocks.values_mut() {
        data.terminator.map_successors(|target| if is_bare_end[target.index()] { exit } else { target });
        if let Terminator::Branch { if_true, if_false, .. } = data.terminator
            && if_true == if_false
        {
            data.terminator = Terminator::Jump(if_true);
        }
    }
    ends.iter().for_each(|&end| function.blocks[end].terminator = Terminator::Jump(exit));
    function.blocks[exit].terminator = terminator;
    function.blocks[exit].loc = function.blocks[ends[0]].loc;
}

/// Makes room for the copies of phis. A divergent branch needs none: its edges get flow blocks.
fn split_uniform_edges(function: &mut Function, shape: &Shape, uniformity: &Uniformity) -> bool {
    for &block in shape.cfg.order() {
        let targets = shape.cfg.succs(block);
        if targets.len() > 1 && !uniformity.branch_is_divergent(block) {
            for &target in targets.iter().filter(|&&target| shape.cfg.preds(target).len() > 1) {
                function.split_edge(block, target);
            }
        }
    }
    function.blocks.len() > shape.cfg.block_count()
}
