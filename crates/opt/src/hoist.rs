//! Moves invariant instructions out of a loop, where the work saved is worth the registers that the results then hold.
//!
//! The uses of a hoisted value span the whole loop, so one cheap instruction stays in a long loop while a division's
//! reciprocal leaves it. Convergent operations never move.

use wavec_base::{BitSet, Loop};
use wavec_flow::{Shape, Uniformity};
use wavec_ir::{Block, Effect, Function, Op, Value};

use crate::alias::{self, Memories};
use crate::{cost, motion::drop_moved, numbering};

/// The scalar and the vector registers that hoisting may add to one loop.
const BUDGETS: [i32; 2] = [24, 32];
/// A register must save one instruction in this many of the loop's.
const LEAST_SHARE: usize = 64;

/// What hoisting a value together with its invariant operands would do.
#[derive(Clone, Copy, Default)]
struct Gain {
    work: u32,
    /// The registers of operands from outside that nothing else uses.
    freed: u32,
}

pub(crate) struct Hoister<'a> {
    pub function: &'a mut Function,
    pub shape: &'a Shape,
    pub uniformity: Uniformity,
    pub uses: Vec<u32>,
    /// Of the invariants of the current loop.
    gains: Vec<Option<Gain>>,
    needed: BitSet,
    table: numbering::Table,
}

impl<'a> Hoister<'a> {
    pub fn new(function: &'a mut Function, shape: &'a Shape, wave_size: u32) -> Self {
        let (uniformity, uses) = (Uniformity::new(function, shape, wave_size), function.use_counts());
        let table = numbering::Table::with_capacity(0, 0);
        Hoister { function, shape, uniformity, uses, gains: Vec::new(), needed: BitSet::default(), table }
    }

    pub fn size_of(&self, of: Loop) -> usize {
        self.shape.loops.blocks(of).iter().map(|&block| self.function.blocks[block].insts.len()).sum()
    }

    pub fn hoist(&mut self, of: Loop) {
        let loops = &self.shape.loops;
        let own_blocks = || loops.blocks(of).iter().copied().filter(|&block| loops.innermost(block) == Some(of));
        let invariants = self.find_invariants(of, own_blocks());
        if invariants.is_empty() {
            return;
        }
        self.choose(&invariants, self.size_of(of));
        let preheader = self.shape.preheader(of);
        for value in invariants {
            let follows =
                self.function[value].op == Op::Result && self.function[self.function.arg(value, 0)].block == preheader;
            if self.needed.remove(value.index()) || follows {
                self.place(value, preheader);
            }
            self.gains[value.index()] = None;
        }
        own_blocks().for_each(|block| drop_moved(self.function, block));
    }

    /// Appends an instruction to a preheader, or replaces it by an equal one that is already there.
    pub fn place(&mut self, value: Value, preheader: Block) {
        self.function[value].block = preheader;
        let is_pure = self.function.effect(value) == Effect::Pure;
        let entry = is_pure.then(|| self.table.find_or_insert(self.function, value, preheader.0)).flatten();
        match entry
            .map(|entry| *self.table.value_mut(entry))
            .filter(|&old| self.function[value].flags.has(self.function[old].flags))
        {
            Some(old) => {
                self.function.replace(value, old);
                self.uses.resize(self.function.value_count(), 0);
                self.uses[old.index()] += self.uses[value.index()];
            }
            None => self.function.blocks[preheader].insts.push(value),
        }
    }

    fn find_invariants(&mut self, of: Loop, blocks: impl Iterator<Item = Block>) -> Vec<Value> {
        self.gains.resize(self.function.value_count(), None);
        let (function, loops) = (&*self.function, &self.shape.loops);
        let (mut invariants, mut changed) = (Vec::new(), None);
        for &value in blocks.flat_map(|block| &function.blocks[block].insts) {
            let varies = |arg: Value| loops.contains(of, function[arg].block) && self.gains[arg.index()].is_none();
            if function[value].op <= Op::Removed || function.args(value).any(varies) {
                continue;
            }
            let work = match function.effect(value) {
                Effect::Pure => cost::of(function, value),
                Effect::Reads if self.reads_the_same(of, value, &mut changed) => cost::OF_WAITING,
                _ => continue,
            };
            let mut gain = Gain { work, freed: 0 };
            for arg in function.args(value) {
                let is_only_use = self.uses.get(arg.index()) == Some(&1);
                if let Some(inner) = self.gains[arg.index()] {
                    gain.work = gain.work.saturating_add(inner.work);
                    gain.freed += if is_only_use { inner.freed } else { 0 };
                } else if is_only_use
                    && function[arg].op != Op::Const
                    && !cost::is_free(function, arg)
                    && self.file_of(arg) == self.file_of(value)
                {
                    gain.freed += function[arg].ty.dwords();
                }
            }
            self.gains[value.index()] = Some(gain);
            invariants.push(value);
        }
        invariants
    }

    /// Marks the invariants that pay, and all that those need. What costs nothing moves only for its users.
    fn choose(&mut self, invariants: &[Value], loop_size: usize) {
        let (function, mut budgets) = (&*self.function, BUDGETS);
        for &value in invariants.iter().rev() {
            if !self.needed.contains(value.index()) {
                let gain = self.gains[value.index()].unwrap_or_default();
                let (growth, budget) =
                    (function[value].ty.dwords() as i32 - gain.freed as i32, &mut budgets[self.file_of(value)]);
                let pays =
                    growth <= 0 || growth <= *budget && gain.work as usize * LEAST_SHARE >= loop_size * growth as usize;
                if cost::is_free(function, value) || !pays {
                    continue;
                }
                *budget -= growth;
                self.needed.insert(value.index());
            }
            function
                .args(value)
                .filter(|arg| self.gains[arg.index()].is_some())
                .for_each(|arg| _ = self.needed.insert(arg.index()));
        }
    }

    /// 0 for scalar registers and 1 for vector ones.
    fn file_of(&self, value: Value) -> usize {
        let ty = self.function[value].ty;
        usize::from(ty.bits() > 1 && (self.uniformity.is_divergent(value) || ty.is_float()))
    }

    /// Whether a load runs whenever the loop is entered, and gives one value throughout.
    fn reads_the_same(&self, of: Loop, load: Value, changed: &mut Option<Memories>) -> bool {
        let function = &*self.function;
        let insts = self.shape.loops.blocks(of).iter().flat_map(|&block| &function.blocks[block].insts);
        let all = || insts.fold(Memories::NONE, |all, &value| all | Memories::changed_by(function, value));
        function[load].block == self.shape.loops.header(of) && {
            let changed = *changed.get_or_insert_with(all);
            // A call may not return, so that the load would never have run.
            changed != Memories::ALL
                && (alias::is_invariant(function, load) || !changed.has_any(Memories::of(function.space_of(load))))
        }
    }
}
