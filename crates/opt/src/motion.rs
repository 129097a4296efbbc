//! Moves instructions to where they run less often: invariants out of loops, and others down to their uses.
//!
//! Each hoisted value holds registers through the whole loop, so each loop has a budget. Convergent operations never
//! move. Hoisting visits an instruction once for each loop that it leaves, and sinking once.

use wavec_base::{BitSet, Loop};
use wavec_flow::{Shape, Uniformity, canonicalize_loops};
use wavec_ir::{Block, Effect, Function, KnownBits, Op, Value};

use crate::alias::{self, Memories};
use crate::induction::step_pointers;
use crate::{Context, cost};

/// The registers that hoisting may add to one loop.
const VECTOR_BUDGET: i32 = 32;
const SCALAR_BUDGET: i32 = 32;

pub fn move_code(function: &mut Function, context: &Context) {
    if function.blocks.len() < 2 {
        return;
    }
    let shape = canonicalize_loops(function);
    if shape.loops.iter().len() > 0 {
        let uniformity = Uniformity::new(function, &shape, context.wave_size());
        let mut hoister =
            Hoister { uses: function.use_counts(), function, shape: &shape, uniformity, moved: BitSet::default() };
        let (mut known, mut left_dead_code) = (KnownBits::default(), false);
        for each in shape.loops.iter() {
            hoister.hoist(each);
            left_dead_code |= step_pointers(hoister.function, &shape, each, &hoister.uses, &mut known);
        }
        if left_dead_code {
            function.sweep();
        }
    }
    sink(function, &shape);
}

/// Unlists the instructions that now belong to other blocks.
pub(crate) fn drop_moved(function: &mut Function, block: Block) {
    let mut insts = std::mem::take(&mut function.blocks[block].insts);
    insts.retain(|&value| function[value].block == block);
    function.blocks[block].insts = insts;
}

struct Hoister<'a> {
    function: &'a mut Function,
    shape: &'a Shape,
    uniformity: Uniformity,
    uses: Vec<u32>,
    moved: BitSet,
}

impl Hoister<'_> {
    fn hoist(&mut self, of: Loop) {
        let (loops, preheader) = (&self.shape.loops, self.shape.preheader(of));
        let own_blocks = || loops.blocks(of).iter().copied().filter(|&block| loops.innermost(block) == Some(of));
        let invariants = self.find_invariants(of, own_blocks());
        // What costs nothing in the loop moves only for the sake of its users.
        let mut hoisted = Vec::new();
        self.moved.clear();
        for &(value, _) in invariants.iter().rev() {
            let follows = self.function[value].op == Op::Result;
            if follows || self.moved.contains(value.index()) || !cost::is_free(self.function, value) {
                self.function.args(value).for_each(|arg| _ = self.moved.insert(arg.index()));
                hoisted.push(value);
            }
        }
        invariants.iter().for_each(|&(value, home)| self.function[value].block = home);
        if hoisted.is_empty() {
            return;
        }
        hoisted.iter().for_each(|&value| self.function[value].block = preheader);
        self.function.blocks[preheader].insts.extend(hoisted.iter().rev());
        own_blocks().for_each(|block| drop_moved(self.function, block));
    }

    /// Returns them in order with their blocks, and leaves them marked as the preheader's.
    fn find_invariants(&mut self, of: Loop, blocks: impl Iterator<Item = Block>) -> Vec<(Value, Block)> {
        let (shape, mut invariants) = (self.shape, Vec::new());
        let mut budgets = [SCALAR_BUDGET, VECTOR_BUDGET];
        let mut changed = None;
        for block in blocks {
            for index in 0..self.function.blocks[block].insts.len() {
                let (function, value) = (&*self.function, self.function.blocks[block].insts[index]);
                if function[value].op <= Op::Removed
                    || function.args(value).any(|arg| shape.loops.contains(of, function[arg].block))
                {
                    continue;
                }
                let can_move = match function.effect(value) {
                    Effect::Pure => true,
                    Effect::Reads => block == shape.loops.header(of) && self.reads_the_same(of, value, &mut changed),
                    _ => false,
                };
                let budget = &mut budgets[usize::from(self.needs_vector_register(value))];
                let growth = self.growth(value);
                if function[value].op == Op::Result || can_move && growth <= *budget {
                    *budget -= growth;
                    self.function[value].block = shape.preheader(of);
                    invariants.push((value, block));
                }
            }
        }
        invariants
    }

    fn needs_vector_register(&self, value: Value) -> bool {
        let ty = self.function[value].ty;
        ty.bits() > 1 && (self.uniformity.is_divergent(value) || ty.is_float())
    }

    /// The registers of the result, less those of the operands that nothing else uses.
    fn growth(&self, value: Value) -> i32 {
        let function = &*self.function;
        let is_freed = |&arg: &Value| {
            self.uses.get(arg.index()) == Some(&1)
                && function[arg].op != Op::Const
                && !cost::is_free(function, arg)
                && self.needs_vector_register(arg) == self.needs_vector_register(value)
        };
        let freed: u32 = function.args(value).filter(is_freed).map(|arg| function[arg].ty.dwords()).sum();
        if cost::is_free(function, value) { 0 } else { function[value].ty.dwords() as i32 - freed as i32 }
    }

    fn reads_the_same(&self, of: Loop, load: Value, changed: &mut Option<Memories>) -> bool {
        let function = &*self.function;
        let insts = self.shape.loops.blocks(of).iter().flat_map(|&block| &function.blocks[block].insts);
        let all = || insts.fold(Memories::NONE, |all, &value| all | Memories::changed_by(function, value));
        let changed = *changed.get_or_insert_with(all);
        // A call may not return, so that the load would never have run.
        changed != Memories::ALL
            && (alias::is_invariant(function, load) || !changed.has_any(Memories::of(function.space_of(load))))
    }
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
    for &block in shape.loops.order().iter().rev() {
        let first_sunk = sunk.len();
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
            if home != block {
                function[value].block = home;
                sunk.push((home, value));
            }
            function.args(value).for_each(|arg| want(&mut wanted, function, arg, home));
        }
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
    function.effect(value) == Effect::Pure
        && !matches!(function[value].op, Op::Result | Op::Intrinsic)
        && held.map(|arg| function[arg].ty.dwords()).sum::<u32>() <= function[value].ty.dwords()
}
