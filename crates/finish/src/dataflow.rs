//! Forward dataflow for the passes that insert instructions.
//!
//! A pass simulates one block at a time and notes what it would insert. A block is simulated again, with its notes
//! discarded, whenever the state at its start grows. States only grow and are bounded, so this ends; and the notes that
//! remain were made for a state that covers every path. Loops are usually simulated twice.

use std::borrow::Cow;

use wavec_isa::Inst;
use wavec_mach::Block;
use wavec_mach::code::{Code, Item};

pub trait State: Clone {
    /// Makes `self` at least as cautious as `other`, and says whether that changed it.
    fn join(&mut self, other: &Self) -> bool;
}

/// Changes to one block, by rising position.
#[derive(Clone, Default)]
pub struct Edits(Vec<(u32, Option<Inst>)>);

impl Edits {
    pub fn insert_before(&mut self, position: usize, inst: Inst) {
        self.0.push((position as u32, Some(inst)));
    }

    pub fn remove(&mut self, position: usize) {
        self.0.push((position as u32, None));
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Changes the instruction that was inserted when [`Edits::count`] was `number`.
    pub fn amend(&mut self, number: usize, inst: Inst) {
        self.0[number].1 = Some(inst);
    }

    /// Applies and forgets the changes, in place.
    pub fn apply(&mut self, items: &mut Vec<Item>) {
        if self.0.is_empty() {
            return;
        } else if self.0.iter().any(|(_, inst)| inst.is_none()) {
            self.apply_removals(items);
        }
        // From the back, so that each item moves once.
        let mut end = items.len();
        items.extend(self.0.iter().flat_map(|(_, inst)| inst.map(Item::from)));
        let mut loc = Default::default();
        while let Some((position, Some(inst))) = self.0.pop() {
            let (position, earlier) = (position as usize, self.0.len());
            if position < end {
                loc = items[position].loc;
                items.copy_within(position..end, position + earlier + 1);
            }
            (items[position + earlier], end) = (Item { loc, ..inst.into() }, position);
        }
    }

    /// Leaves only the insertions, with their new positions.
    fn apply_removals(&mut self, items: &mut Vec<Item>) {
        let mut removals = self.0.iter().filter(|(_, inst)| inst.is_none()).map(|&(position, _)| position).peekable();
        let mut positions = 0..;
        items.retain(|_| positions.next().is_some_and(|position| removals.next_if_eq(&position).is_none()));
        let mut removed = 0;
        self.0.retain_mut(|(position, inst)| {
            *position -= removed;
            removed += u32::from(inst.is_none());
            inst.is_some()
        });
    }
}

pub fn solve<S: State>(code: &mut Code, entry: S, mut simulate: impl FnMut(&Code, Block, &mut S, &mut Edits)) {
    let count = code.blocks.len();
    let mut starts: Vec<Option<Box<S>>> = vec![None; count];
    let mut edits = vec![Edits::default(); count];
    let mut stale = vec![false; count];
    let mut edges_in = vec![0u32; count];
    code.blocks.values().flat_map(|block| block.terminator.successors()).for_each(|next| edges_in[next.index()] += 1);
    edges_in[0] += 1;
    (starts[0], stale[0]) = (Some(Box::new(entry)), true);

    // Each sweep takes the stale blocks in order, so the number of sweeps follows loop depth and not loop count.
    let mut restart = Some(0);
    while let Some(first) = restart.take() {
        for index in first..count {
            let true = std::mem::take(&mut stale[index]) else { continue };
            // Only where edges meet is a state kept. Elsewhere it is handed on, and made anew when it is needed again.
            let start = if edges_in[index] > 1 { starts[index].clone() } else { starts[index].take() };
            let (block, mut state) = (Block(index as u32), start.expect("a stale block has a state"));
            edits[index].0.clear();
            simulate(code, block, &mut state, &mut edits[index]);
            let mut pass_on = |next: Block, state: Cow<Box<S>>| {
                let changed = match &mut starts[next.index()] {
                    Some(start) => start.join(&state),
                    empty => empty.replace(state.into_owned()).is_none(),
                };
                stale[next.index()] |= changed;
                if changed && next <= block {
                    restart = Some(restart.map_or(next.index(), |first: usize| first.min(next.index())));
                }
            };
            let mut successors = code.blocks[block].terminator.successors();
            if let Some(last) = successors.next() {
                successors.for_each(|other| pass_on(other, Cow::Borrowed(&state)));
                pass_on(last, Cow::Owned(state));
            }
        }
    }
    for (block, mut edits) in code.blocks.values_mut().zip(edits) {
        edits.apply(&mut block.items);
    }
}
