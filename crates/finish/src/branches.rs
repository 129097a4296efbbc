//! The instructions that a block's terminator becomes, given that blocks are emitted in order.

use wavec_isa::Op;
use wavec_mach::{Block, Condition, Terminator};

fn conditional(condition: Condition) -> Op {
    match condition {
        Condition::SccSet => Op::S_CBRANCH_SCC1,
        Condition::SccClear => Op::S_CBRANCH_SCC0,
        Condition::ExecEmpty => Op::S_CBRANCH_EXECZ,
        Condition::ExecNotEmpty => Op::S_CBRANCH_EXECNZ,
    }
}

/// The branches that end `block`, in order. There is none for an edge to the next block.
pub fn branches(block: Block, terminator: Terminator) -> impl Iterator<Item = (Op, Block)> {
    let next = Block(block.0 + 1);
    let jump = |target| (target != next).then_some((Op::S_BRANCH, target));
    let pair = match terminator {
        Terminator::Jump(target) => [jump(target), None],
        Terminator::Branch { condition, taken, otherwise } if taken == next => {
            [Some((conditional(condition.inverse()), otherwise)), None]
        }
        // A loop's back edge is the likelier one, and should take one branch.
        Terminator::Branch { condition, taken, otherwise } if otherwise <= block && taken > block => {
            [Some((conditional(condition.inverse()), otherwise)), jump(taken)]
        }
        Terminator::Branch { condition, taken, otherwise } => [Some((conditional(condition), taken)), jump(otherwise)],
        Terminator::End => [None, None],
        Terminator::Diverge => unreachable!("the wave transform leaves no divergent branch"),
    };
    pair.into_iter().flatten()
}
