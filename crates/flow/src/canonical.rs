//! Puts loops into one form.
//!
//! Afterwards the graph is reducible and has no unreachable block, and for each loop:
//!
//! - The header has two predecessors: a preheader, which only jumps there, and a latch, which is in no inner loop.
//! - Exits are dedicated: the target of an edge that leaves a loop has all its predecessors in one innermost loop.
//!
//! One walk over the blocks; the analyses are repeated only if something changed.

use std::sync::Arc;

use smallvec::SmallVec;
use wavec_base::{Block, Loop};
use wavec_ir::{Function, Op, Terminator};

use crate::{Shape, make_reducible};

type Blocks = SmallVec<[Block; 4]>;

/// Returns the shape of the result.
pub fn canonicalize_loops(function: &mut Function) -> Arc<Shape> {
    let shape = make_reducible(function);
    if shape.loops.iter().len() == 0 {
        return shape;
    }
    for &block in shape.cfg.order() {
        if shape.cfg.preds(block).len() > 1 {
            separate_predecessors(function, &shape, block);
        }
    }
    if function.blocks.len() == shape.cfg.block_count() { shape } else { function.shape() }
}

fn separate_predecessors(function: &mut Function, shape: &Shape, block: Block) {
    let loops = &shape.loops;
    let own = loops.innermost(block).filter(|_| loops.is_header(block));
    let mut preds: SmallVec<[(Option<Loop>, Block); 4]> =
        shape.cfg.preds(block).iter().map(|&pred| (shape.loops_left(pred, block).next(), pred)).collect();
    preds.sort_unstable();
    let (mut entering, mut latches) = (Blocks::new(), Blocks::new());
    for group in preds.chunk_by(|a, b| a.0.is_some() && a.0 == b.0) {
        let (left, mut pred) = group[0];
        let is_back_edge = own.is_some_and(|own| loops.contains(own, pred));
        if left.is_some() && group.len() < preds.len() {
            pred = gather(function, block, &group.iter().map(|entry| entry.1).collect::<Blocks>());
        }
        if is_back_edge { latches.push(pred) } else { entering.push(pred) }
    }
    if own.is_none() {
        return;
    }
    if latches.len() > 1 {
        gather(function, block, &latches);
    }
    if !matches!(entering[..], [only] if matches!(function.blocks[only].terminator, Terminator::Jump(_))) {
        gather(function, block, &entering);
    }
}

/// Makes the edges from `preds`, in any order, reach `block` through one new block.
fn gather(function: &mut Function, block: Block, preds: &[Block]) -> Block {
    let middle = function.add_block();
    function.blocks[middle].terminator = Terminator::Jump(block);
    for &pred in preds {
        function.blocks[pred].terminator.map_successors(|target| if target == block { middle } else { target });
    }
    let mut sorted = Blocks::from_slice(preds);
    sorted.sort_unstable();
    for index in 0..function.blocks[block].phis.len() {
        let phi = function.blocks[block].phis[index];
        if function[phi].op != Op::Phi {
            continue;
        }
        let (moved, mut kept): (SmallVec<[_; 4]>, SmallVec<[_; 4]>) =
            function.incoming(phi).partition(|(pred, _)| sorted.binary_search(pred).is_ok());
        let same = moved.iter().all(|entry| entry.1 == moved[0].1);
        kept.push((middle, if same { moved[0].1 } else { function.add_phi(middle, function[phi].ty, &moved) }));
        function.set_incoming(phi, &kept);
    }
    middle
}
