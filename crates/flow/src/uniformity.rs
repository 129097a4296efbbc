//! Which values and branches may differ between the active lanes of a wave.
//!
//! Lanes are taken to meet as early as they can: within one trip of the loops around it, a block runs once, for all
//! lanes that reach it. The wave transform makes that true. Divergence starts at lane ids, atomics, private memory,
//! calls and the parameters of functions, and spreads in three ways:
//!
//! - from operands to results;
//! - from a branch to the phis of the blocks where its lanes meet;
//! - in time: when lanes leave a loop on different trips, a value from inside differs at every *use* outside, though it
//!   may be uniform within.
//!
//! One walk in block order judges each instruction. Those that still look uniform subscribe to their operands, and hear
//! if a back edge later makes one divergent, so each changes at most once. Irreducible graphs get a cautious answer.

use wavec_base::{BitSet, Block, Loop};
use wavec_ir::{AccessFlags, AddressSpace, Function, Intrinsic, Op, ParamFlags, Spread, Terminator, Value};

use crate::Shape;
use crate::joins::Joins;

#[derive(Clone, Debug, Default)]
pub struct Uniformity {
    values: BitSet,
    branches: BitSet,
    /// By header.
    loops: BitSet,
}

impl Uniformity {
    pub fn new(function: &Function, shape: &Shape, wave_size: u32) -> Uniformity {
        let mut analysis = Analysis {
            function,
            shape,
            wave_size,
            result: Uniformity { values: BitSet::with_capacity(function.value_count()), ..Uniformity::default() },
            may_differ_in_time: !shape.loops.is_reducible(),
            joins: None,
            joined: BitSet::default(),
            first_user: vec![0; if shape.loops.iter().len() > 0 { function.value_count() } else { 0 }],
            users: vec![(User::Branch(Block::ENTRY), 0)],
            work: Vec::new(),
        };
        analysis.run();
        analysis.result
    }

    /// Whether the value may differ between the lanes that compute it together. Values made since count as uniform.
    #[inline]
    pub fn is_divergent(&self, value: Value) -> bool {
        self.values.contains(value.index())
    }

    /// Like [`Uniformity::is_divergent`], for a use in `block`. The two agree after [`prepare`](crate::prepare).
    #[inline]
    pub fn is_divergent_at(&self, function: &Function, shape: &Shape, value: Value, block: Block) -> bool {
        let inst = &function[value];
        self.is_divergent(value)
            || inst.block != block
                && inst.block != Block::ENTRY
                && (!shape.loops.is_reducible() || self.divergent_loop_left(shape, inst.block, block).is_some())
    }

    #[inline]
    pub fn branch_is_divergent(&self, block: Block) -> bool {
        self.branches.contains(block.index())
    }

    /// Whether lanes may leave the loop with this header on different trips or by different exits.
    #[inline]
    pub fn loop_is_divergent(&self, header: Block) -> bool {
        self.loops.contains(header.index())
    }

    /// For a pass that makes a value and knows it to be divergent.
    pub fn mark_divergent(&mut self, value: Value) {
        self.values.insert(value.index());
    }

    pub(crate) fn has_divergent_loop(&self) -> bool {
        !self.loops.is_empty()
    }

    /// The innermost divergent loop that holds `from` but not `to`.
    #[inline]
    pub(crate) fn divergent_loop_left(&self, shape: &Shape, from: Block, to: Block) -> Option<Loop> {
        shape.loops_left(from, to).find(|&left| self.loop_is_divergent(shape.loops.header(left)))
    }

    /// Follows [`Function::reorder_blocks`].
    pub(crate) fn reorder_blocks(&mut self, order: &[Block]) {
        for set in [&mut self.branches, &mut self.loops] {
            let old = std::mem::take(set);
            for (new, _) in order.iter().enumerate().filter(|(_, block)| old.contains(block.index())) {
                set.insert(new);
            }
        }
    }
}

#[derive(Clone, Copy)]
enum User {
    Value(Value),
    Branch(Block),
}

struct Analysis<'a> {
    function: &'a Function,
    shape: &'a Shape,
    wave_size: u32,
    result: Uniformity,
    /// Lanes leave some loop on different trips, or the graph is irreducible.
    may_differ_in_time: bool,
    /// Built at the first divergent branch.
    joins: Option<Joins<'a>>,
    /// Blocks whose phis are divergent.
    joined: BitSet,
    /// Linked lists in `users`, which 0 ends. Empty without loops, since one walk then sees everything in time.
    first_user: Vec<u32>,
    users: Vec<(User, u32)>,
    /// Found divergent, but not yet marked.
    work: Vec<User>,
}

impl Analysis<'_> {
    fn run(&mut self) {
        let function = self.function;
        if !function.signature.is_kernel {
            let params = function.signature.params.iter().filter(|param| !param.flags.has(ParamFlags::INREG));
            params.flat_map(|param| &param.pieces).for_each(|piece| self.result.mark_divergent(piece.value));
        }
        for &block in self.shape.loops.order() {
            let data = &function.blocks[block];
            for &value in data.phis.iter().chain(&data.insts) {
                match self.spread(value) {
                    Spread::Uniform => {}
                    Spread::AsOperands if !self.any_differs(function.args(value), block, User::Value(value)) => {}
                    _ => self.mark_value(value),
                }
            }
            if let Terminator::Branch { condition: value, .. } | Terminator::Switch { value, .. } = data.terminator
                && self.any_differs(std::iter::once(function.resolve(value)), block, User::Branch(block))
            {
                self.work.push(User::Branch(block));
            }
            while let Some(user) = self.work.pop() {
                match user {
                    User::Value(value) => self.mark_value(value),
                    User::Branch(block) => self.mark_branch(block),
                }
            }
        }
    }

    #[inline]
    fn spread(&self, value: Value) -> Spread {
        let function = self.function;
        match function[value].op {
            Op::Forward | Op::Removed => Spread::Uniform,
            Op::Phi if !self.shape.loops.is_reducible() => Spread::Divergent,
            Op::AtomicRmw | Op::CmpXchg | Op::BufferAtomic | Op::BufferCmpXchg | Op::TexelAtomic => Spread::Divergent,
            Op::LoadIf | Op::Call | Op::Matrix => Spread::Divergent,
            Op::Assembly => assembly_spread(function, value, 0),
            Op::Result if function[function.arg(value, 0)].op == Op::Assembly => {
                assembly_spread(function, function.arg(value, 0), function[value].imm)
            }
            Op::Load => match function.space_of(value) {
                AddressSpace::Private => Spread::Divergent,
                AddressSpace::Flat if !function.access(value).flags.has(AccessFlags::NOT_PRIVATE) => Spread::Divergent,
                _ => Spread::AsOperands,
            },
            Op::Intrinsic => match Intrinsic::ALL[function[value].imm as usize] {
                Intrinsic::WorkitemIdX if self.id_is_uniform(0) => Spread::Uniform,
                Intrinsic::WorkitemIdY if self.id_is_uniform(1) => Spread::Uniform,
                Intrinsic::WorkitemIdZ if self.id_is_uniform(2) => Spread::Uniform,
                other => other.spread(),
            },
            _ => Spread::AsOperands,
        }
    }

    /// An id is uniform if it is always 0, or if the axes below it fill whole waves.
    fn id_is_uniform(&self, axis: usize) -> bool {
        let attributes = &self.function.attributes;
        let fills_waves =
            |size: [u32; 3]| size[..axis].iter().fold(1u32, |a, &b| a.wrapping_mul(b)) % self.wave_size == 0;
        attributes.max_workitem_id(axis) == 0
            || attributes.required_workgroup_size.is_some_and(fills_waves)
                && attributes.string("uniform-work-group-size") == Some("true")
    }

    /// If no operand is known to differ yet, `user` subscribes to them.
    #[inline(always)]
    fn any_differs(&mut self, args: impl Iterator<Item = Value> + Clone, block: Block, user: User) -> bool {
        for arg in args.clone() {
            if self.result.is_divergent(arg)
                || self.may_differ_in_time && self.result.is_divergent_at(self.function, self.shape, arg, block)
            {
                return true;
            }
        }
        // Once the walk has left all loops, nothing before it changes.
        if self.shape.loops.innermost(block).is_some() {
            for arg in args.filter(|&arg| self.shape.loops.innermost(self.function[arg].block).is_some()) {
                let next = std::mem::replace(&mut self.first_user[arg.index()], self.users.len() as u32);
                self.users.push((user, next));
            }
        }
        false
    }

    #[inline]
    fn mark_value(&mut self, value: Value) {
        if self.result.values.insert(value.index()) {
            self.notify(value, |_| true);
        }
    }

    #[inline]
    fn notify(&mut self, value: Value, is_affected: impl Fn(User) -> bool) {
        let mut link = self.first_user.get(value.index()).copied().unwrap_or(0);
        while link != 0 {
            let (user, next) = self.users[link as usize];
            if is_affected(user) {
                self.work.push(user);
            }
            link = next;
        }
    }

    fn mark_branch(&mut self, block: Block) {
        let shape = self.shape;
        if !self.result.branches.insert(block.index()) || !shape.loops.is_reducible() {
            return;
        }
        let mut level = shape.loops.innermost(block);
        let mut escapes = self.mark_joins(level, shape.cfg.succs(block).iter().copied());
        // A loop that lanes leave apart is, to the loop around it, a divergent branch to all of its exits.
        while let Some(left) =
            level.filter(|&left| escapes && self.result.loops.insert(shape.loops.header(left).index()))
        {
            self.may_differ_in_time = true;
            self.mark_outside_uses(left);
            for (_, exit) in shape.exits(left).filter(|&(_, exit)| shape.cfg.preds(exit).len() > 1) {
                mark_phis(self.function, exit, &mut self.joined, &mut self.work);
            }
            level = shape.loops.parent(left);
            escapes = self.mark_joins(level, shape.exits(left).map(|(_, exit)| exit));
        }
    }

    fn mark_joins(&mut self, level: Option<Loop>, targets: impl Iterator<Item = Block>) -> bool {
        let joins = self.joins.get_or_insert_with(|| Joins::new(self.shape));
        joins.find(level, targets, |join| mark_phis(self.function, join, &mut self.joined, &mut self.work))
    }

    fn mark_outside_uses(&mut self, left: Loop) {
        let (function, loops) = (self.function, &self.shape.loops);
        let is_outside = |user| match user {
            User::Value(value) => !loops.contains(left, function[value].block),
            User::Branch(block) => !loops.contains(left, block),
        };
        for &block in loops.blocks(left) {
            for &value in function.blocks[block].phis.iter().chain(&function.blocks[block].insts) {
                self.notify(value, is_outside);
            }
        }
    }
}

fn mark_phis(function: &Function, block: Block, joined: &mut BitSet, work: &mut Vec<User>) {
    if joined.insert(block.index()) {
        work.extend(function.blocks[block].phis.iter().map(|&phi| User::Value(phi)));
    }
}

/// An output of inline assembly is uniform if it is in scalar registers and is no lane mask.
fn assembly_spread(function: &Function, statement: Value, result: u32) -> Spread {
    match function.assembly_of(statement).output_of(result) {
        Some(output) if output.is_mask() || !output.is_scalar() => Spread::Divergent,
        _ => Spread::Uniform,
    }
}
