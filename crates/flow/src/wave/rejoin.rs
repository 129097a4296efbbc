//! Chooses how each block gets back the lanes that wait for it.

use wavec_base::Block;
use wavec_mach::{Function, Terminator};

use crate::Shape;

/// The most later blocks that may have a mask of their own at one place. More would not stay in registers anyway.
const MAX_MASKS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rejoin {
    /// Lanes collect in a mask as they are sent here.
    Pending,
    /// So many blocks may have lanes waiting that a mask for each would not fit the registers. Lanes record the block's
    /// number instead, in [`Function::tickets`].
    Numbered,
    /// All lanes of this dominator arrive, so a copy of its EXEC is all that is needed.
    Saved(Block),
    /// The block only ends the wave, and it does not matter which lanes are active.
    Never,
}

/// All lanes of `d` reach `b` if the blocks from `d` to `b` are entered only at `d` and left only at `b`.
pub fn choose(function: &Function, shape: &Shape) -> Vec<Rejoin> {
    let count = function.blocks.len() as u32;
    // For each block, the first later one that an earlier block leads to.
    let mut bypass = vec![Block(count); count as usize];
    let mut open: Vec<(Block, Block)> = Vec::new();
    for block in (0..count).rev().map(Block) {
        while open.pop_if(|(from, _)| *from >= block).is_some() {}
        if let Some(&(_, to)) = open.last() {
            bypass[block.index()] = to;
        }
        open.extend(shape.cfg.preds(block).iter().map(|&from| (from, block)));
    }
    open.clear();
    let mut awaited = 0;
    let choose = |(block, data): (Block, &wavec_mach::BlockData)| {
        while open.pop_if(|(_, to)| *to <= block).is_some() {}
        let last_to_pass = open.last().map(|&(from, _)| from);
        open.extend(shape.cfg.succs(block).iter().map(|&to| (block, to)));
        let is_first_way_to = |&&to: &&Block| to > block && shape.cfg.preds(to).iter().all(|&pred| pred >= block);
        awaited -= usize::from(block != Block::ENTRY);
        let is_crowded = awaited > MAX_MASKS;
        awaited += shape.cfg.succs(block).iter().filter(is_first_way_to).count();
        if data.terminator == Terminator::End && data.insts.is_empty() && data.phis.is_empty() {
            return Rejoin::Never;
        }
        let dominator = shape.dominators.parent(block).map(|parent| shape.before_loops_left(parent, block));
        match dominator {
            _ if is_crowded => Rejoin::Numbered,
            Some(start) if last_to_pass < Some(start) && bypass[start.index()] > block => Rejoin::Saved(start),
            _ => Rejoin::Pending,
        }
    };
    function.blocks.iter().map(choose).collect()
}
