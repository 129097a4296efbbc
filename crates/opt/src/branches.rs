//! Simplifies control flow: drops unreachable blocks, bypasses empty ones, joins straight runs, and turns short
//! conditionals without side effects into selects.
//!
//! ```text
//! b0: branch c, b1, b2
//! b1: y = add x, 1          =>    y = add x, 1
//! b2: z = phi y, x                z = select c, y, x
//! ```
//!
//! It makes one pass against the flow, so that inner conditionals go first, and one with it.

use smallvec::SmallVec;
use wavec_ir::{Block, Builder, Function, Op, Terminator, Type, Value};

use crate::cost;

/// A divergent branch takes three instructions, and five with an `else`; a taken branch also stalls the wave.
const MAX_SPECULATED_COST: u32 = 8;
/// Joining two tests saves one branch, but takes an instruction itself.
const MAX_TEST_COST: u32 = 4;
/// Bounds the work of moving a phi's entries and a block's instructions.
const MAX_MOVED: usize = 32;

pub fn simplify_branches(function: &mut Function) {
    if function.blocks.len() < 2 {
        return;
    }
    let cfg = function.drop_unreachable_blocks();
    let pred_counts = function.blocks.keys().map(|block| cfg.preds(block).len() as u32).collect();
    let mut editor = Editor { function, pred_counts };
    for &block in cfg.order().iter().rev() {
        editor.bypass_empty_successors(block);
        editor.join_tests(block);
        if editor.convert_to_selects(block).is_some() {
            editor.absorb_successor(block, MAX_MOVED);
        }
    }
    for &block in cfg.order() {
        while editor.absorb_successor(block, usize::MAX) {}
    }
    cfg.order().iter().for_each(|&block| editor.bypass_empty_successors(block));
    let kept: Vec<Block> = cfg.order().iter().copied().filter(|&block| editor.is_live(block)).collect();
    if kept.len() < function.blocks.len() {
        function.reorder_blocks(&kept);
    }
}

/// Replaces the phis of a block that has one predecessor.
pub(crate) fn dissolve_phis(function: &mut Function, block: Block) {
    for phi in std::mem::take(&mut function.blocks[block].phis) {
        if function[phi].op == Op::Phi {
            function.replace(phi, function.arg(phi, 0));
        }
    }
}

/// Lets `edit` change the entries of each phi of a block.
pub(crate) fn edit_phis(
    function: &mut Function,
    block: Block,
    mut edit: impl FnMut(&mut Function, &mut SmallVec<[(Block, Value); 4]>),
) {
    for index in 0..function.blocks[block].phis.len() {
        let phi = function.blocks[block].phis[index];
        if function[phi].op == Op::Phi {
            let mut incoming = function.incoming(phi).collect();
            edit(function, &mut incoming);
            function.set_incoming(phi, &incoming);
        }
    }
}

struct Editor<'f> {
    function: &'f mut Function,
    pred_counts: Vec<u32>,
}

impl Editor<'_> {
    fn is_live(&self, block: Block) -> bool {
        block == Block::ENTRY || self.pred_counts[block.index()] > 0
    }

    /// Where a block with one predecessor and no phis jumps to.
    fn passes_on_to(&self, block: Block) -> Option<Block> {
        let data = &self.function.blocks[block];
        match data.terminator {
            Terminator::Jump(next) if self.pred_counts[block.index()] == 1 && data.phis.is_empty() => Some(next),
            _ => None,
        }
    }

    /// Moves a block's instructions to the end of another, and returns its terminator.
    fn dissolve(&mut self, block: Block, into: Block) -> Terminator {
        dissolve_phis(self.function, block);
        let data = std::mem::take(&mut self.function.blocks[block]);
        self.pred_counts[block.index()] = 0;
        data.insts.iter().for_each(|&value| self.function[value].block = into);
        self.function.blocks[into].insts.extend(data.insts);
        self.function.blocks[into].loc = data.loc;
        data.terminator
    }

    fn absorb_successor(&mut self, block: Block, max_size: usize) -> bool {
        let Terminator::Jump(next) = self.function.blocks[block].terminator else { return false };
        if self.pred_counts[next.index()] != 1 || self.function.blocks[next].insts.len() > max_size {
            return false;
        }
        let terminator = self.dissolve(next, block);
        terminator.successors().for_each(|succ| self.function.rename_predecessor(succ, next, block));
        self.function.blocks[block].terminator = terminator;
        true
    }

    fn convert_to_selects(&mut self, head: Block) -> Option<()> {
        let Terminator::Branch { condition, if_true, if_false } = self.function.blocks[head].terminator else {
            return None;
        };
        // The blocks from which the join is entered.
        let (join, sides) = match (self.passes_on_to(if_true), self.passes_on_to(if_false)) {
            _ if if_true == if_false => {
                self.function.blocks[head].terminator = Terminator::Jump(if_true);
                return Some(());
            }
            (Some(a), Some(b)) if a == b => (a, [if_true, if_false]),
            (Some(join), _) if join == if_false => (join, [if_true, head]),
            (_, Some(join)) if join == if_true => (join, [head, if_false]),
            _ => return None,
        };
        let arms = sides.into_iter().filter(|&side| side != head);
        if self.pred_counts[join.index()] as usize > MAX_MOVED {
            return None;
        }
        self.check_cost(arms.clone(), sides, join, MAX_SPECULATED_COST)?;
        for arm in arms {
            self.dissolve(arm, head);
        }
        self.select_entries(head, condition, sides, join);
        self.function.blocks[head].terminator = Terminator::Jump(join);
        Some(())
    }

    /// Turns `if a { if b { x } }` into `if a & b { x }`, and likewise for `|`.
    fn join_tests(&mut self, head: Block) -> Option<()> {
        let Terminator::Branch { condition, if_true, if_false } = self.function.blocks[head].terminator else {
            return None;
        };
        let next_test = |inner: Block, shared: Block| match self.function.blocks[inner].terminator {
            _ if self.pred_counts[inner.index()] != 1 || self.pred_counts[shared.index()] as usize > MAX_MOVED => None,
            Terminator::Branch { condition, if_true, if_false } if (if_true == shared) != (if_false == shared) => {
                Some((inner, shared, condition, if_true == shared, if if_true == shared { if_false } else { if_true }))
            }
            _ => None,
        };
        let (inner, shared, second, shared_if_true, other) =
            next_test(if_true, if_false).or(next_test(if_false, if_true))?;
        let sides = if inner == if_true { [inner, head] } else { [head, inner] };
        self.check_cost([inner].into_iter(), sides, shared, MAX_TEST_COST)?;
        self.dissolve(inner, head);
        self.select_entries(head, condition, sides, shared);
        self.function.rename_predecessor(other, inner, head);
        let mut builder = Builder::new(self.function, head);
        let yes = builder.function.constant(Type::I1, 1);
        let second = if shared_if_true == (inner == if_true) { builder.op(Op::Xor, &[second, yes]) } else { second };
        let (op, if_true, if_false) = if inner == if_true { (Op::And, other, shared) } else { (Op::Or, shared, other) };
        let condition = builder.op(op, &[condition, second]);
        self.function.blocks[head].terminator = Terminator::Branch { condition, if_true, if_false };
        Some(())
    }

    /// Makes the edges from `sides`, for a true and a false condition, one edge from `head`.
    fn select_entries(&mut self, head: Block, condition: Value, sides: [Block; 2], join: Block) {
        edit_phis(self.function, join, |function, incoming| {
            let [a, b] = sides.map(|side| incoming.iter().find(|entry| entry.0 == side).expect("a predecessor").1);
            let chosen = if a == b { a } else { Builder::new(function, head).select(condition, a, b) };
            incoming.retain(|entry| !sides.contains(&entry.0));
            incoming.push((head, chosen));
        });
        self.pred_counts[join.index()] -= 1;
    }

    fn check_cost(
        &self,
        arms: impl Iterator<Item = Block>,
        sides: [Block; 2],
        join: Block,
        mut budget: u32,
    ) -> Option<()> {
        let function = &*self.function;
        for &value in arms.flat_map(|arm| &function.blocks[arm].insts) {
            budget = budget.checked_sub(cost::of_speculating(function, value)?)?;
        }
        for &phi in function.blocks[join].phis.iter().filter(|&&phi| function[phi].op == Op::Phi) {
            if function.incoming_from(phi, sides[0]) != function.incoming_from(phi, sides[1]) {
                budget = budget.checked_sub(function[phi].ty.dwords())?;
            }
        }
        Some(())
    }

    fn bypass_empty_successors(&mut self, block: Block) {
        let Terminator::Branch { if_true, if_false, .. } = self.function.blocks[block].terminator else { return };
        for empty in [if_true, if_false] {
            let Some(next) = self.passes_on_to(empty) else { continue };
            if self.function.blocks[empty].insts.is_empty()
                && self.pred_counts[next.index()] as usize <= MAX_MOVED
                && self.function.blocks[block].terminator.successors().all(|succ| succ != next)
            {
                self.function.rename_predecessor(next, empty, block);
                self.function.blocks[block].terminator.map_successors(|succ| if succ == empty { next } else { succ });
                self.function.blocks[empty].terminator = Terminator::Unreachable;
                self.pred_counts[empty.index()] = 0;
            }
        }
    }
}
