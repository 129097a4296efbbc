//! Folds constants, applies algebraic identities, merges equal values, forwards stores to loads and dissolves vector
//! plumbing, all in one walk over the dominator tree.
//!
//! ```text
//! a = extractelement v, 0
//! b = extractelement v, 1
//! w = insertelement (insertelement undef, a, 0), b, 1     =>     w = unmerge <2 x float> v, 0
//! ```
//!
//! An instruction is visited after its operands, so each rule sees canonical operands. Whatever a rule makes goes
//! through the same rules, to a bounded depth. The cost is linear.

mod address;
mod cast;
mod compare;
mod constant;
mod float;
mod halves;
mod integer;
mod memory;
mod pieces;
mod select;
mod shuffles;
mod steady;
mod strides;

use wavec_base::{BitSet, Loc};
use wavec_flow::{Shape, Uniformity};
use wavec_ir::{Block, Effect, Flags, Function, Intrinsic, Known, KnownBits, Op, Terminator, Type, Value};

pub(crate) use self::constant::{compare, integer as evaluate};
use crate::branches::edit_phis;
use crate::{Context, cost, numbering};

/// How deep rules may nest.
const MAX_DEPTH: u32 = 10;
/// How many levels of the dominator tree an instruction may rise to be shared.
const MAX_LIFT: usize = 16;

/// Also brings the address of every access into the form that `address.rs` describes.
pub fn simplify(function: &mut Function, context: &Context) {
    run(function, context, Stage::Generic);
}

/// Like [`simplify`], on legal IR, which it keeps legal.
pub fn clean_up(function: &mut Function, context: &Context) {
    run(function, context, Stage::Legal);
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Generic,
    Legal,
}

/// How the input used a value. Rules take the count as a hint.
#[derive(Clone, Copy, Default)]
struct Uses {
    count: u16,
    /// Something other than plumbing uses it.
    is_needed: bool,
    /// It has further results, which must stay in its block.
    has_results: bool,
    /// Something may read more than its low 32 bits.
    is_wide: bool,
}

struct Simplifier<'a> {
    function: &'a mut Function,
    context: &'a Context<'a>,
    shape: &'a Shape,
    stage: Stage,
    block: Block,
    loc: Loc,
    /// The instructions of `block` so far.
    listed: Vec<Value>,
    depth: u32,
    uses: Vec<Uses>,
    known: KnownBits,
    table: numbering::Table,
    plumbing: pieces::Plumbing,
    memory: memory::History,
    addresses: address::Cache,
    wide_products: halves::WideProducts,
    products: Vec<strides::Product>,
    uniformity: Option<Uniformity>,
    dead: BitSet,
    /// Blocks with the same number were visited with no start or end of a loop between them.
    stretches: Vec<u32>,
    /// Blocks that still list what has moved up.
    lost_instructions: BitSet,
}

fn run(function: &mut Function, context: &Context, stage: Stage) {
    let shape = function.reachable_shape();
    let mut wide_products = halves::WideProducts::default();
    let (uses, size) = count_uses(function, |value| {
        if stage == Stage::Legal {
            wide_products.note(function, value);
        }
    });
    let mut simplifier = Simplifier {
        context,
        shape: &shape,
        stage,
        block: Block::ENTRY,
        loc: Loc::UNKNOWN,
        listed: Vec::new(),
        depth: 0,
        uses,
        known: KnownBits::default(),
        table: numbering::Table::with_capacity(size, function.value_count()),
        plumbing: pieces::Plumbing::default(),
        memory: memory::History::new(function),
        addresses: address::Cache::default(),
        wide_products,
        products: Vec::new(),
        uniformity: (stage == Stage::Generic).then(|| Uniformity::new(function, &shape, context.wave_size())),
        dead: BitSet::default(),
        stretches: number_stretches(&shape),
        lost_instructions: BitSet::default(),
        function,
    };
    let mut folded_a_branch = false;
    for &block in shape.dominators.preorder() {
        if simplifier.is_unreachable(block) {
            simplifier.dead.insert(block.index());
        } else {
            simplifier.visit_block(block);
            folded_a_branch |= simplifier.fold_terminator();
        }
    }
    for header in shape.loops.iter().map(|each| shape.loops.header(each)) {
        if !simplifier.dead.contains(header.index()) {
            simplifier.block = header;
            simplifier.fold_phis();
        }
    }
    for block in simplifier.lost_instructions.iter().map(|index| Block(index as u32)) {
        crate::motion::drop_moved(simplifier.function, block);
    }
    if folded_a_branch {
        for block in function.blocks.keys() {
            edit_phis(function, block, |function, incoming| {
                incoming.retain(|entry| !jumps_past(function, entry.0, block))
            });
        }
        function.drop_unreachable_blocks();
    }
    function.sweep();
}

/// Whether folding a branch has removed this edge.
fn jumps_past(function: &Function, from: Block, to: Block) -> bool {
    matches!(function.blocks[from].terminator, Terminator::Jump(target) if target != to)
}

fn number_stretches(shape: &Shape) -> Vec<u32> {
    let mut stretches = vec![0; shape.cfg.block_count()];
    let runs = shape.dominators.preorder().chunk_by(|&a, &b| shape.loops.innermost(a) == shape.loops.innermost(b));
    for (number, run) in runs.enumerate() {
        run.iter().for_each(|block| stretches[block.index()] = number as u32);
    }
    stretches
}

/// Also returns the number of instructions that are not plumbing.
fn count_uses(function: &Function, mut visit: impl FnMut(Value)) -> (Vec<Uses>, usize) {
    let (mut uses, mut size) = (Vec::with_capacity(2 * function.value_count()), 0);
    uses.resize(function.value_count(), Uses::default());
    let mut add = |arg: Value, is_needed: bool, has_results: bool, is_wide: bool| {
        let uses = &mut uses[arg.index()];
        uses.count = uses.count.saturating_add(1);
        uses.is_needed |= is_needed;
        uses.has_results |= has_results;
        uses.is_wide |= is_wide;
    };
    for data in function.blocks.values() {
        for &value in data.phis.iter().chain(&data.insts).filter(|&&value| function[value].op > Op::Removed) {
            let is_needed = !pieces::is_plumbing(function, value);
            size += usize::from(is_needed);
            visit(value);
            let (has_results, is_wide) = (function[value].op == Op::Result, !halves::reads_low_half(function, value));
            for arg in function.args(value) {
                add(arg, is_needed, has_results, is_wide);
            }
        }
        data.terminator.args().iter().for_each(|&arg| add(function.resolve(arg), true, false, true));
    }
    (uses, size)
}

/// The walk.
impl Simplifier<'_> {
    fn is_unreachable(&self, block: Block) -> bool {
        let enters = |&pred: &Block| self.is_live_edge(pred, block) && !self.shape.dominators.dominates(block, pred);
        let parent = self.shape.dominators.parent(block);
        parent
            .is_some_and(|parent| self.dead.contains(parent.index()) || !self.shape.cfg.preds(block).iter().any(enters))
    }

    fn is_live_edge(&self, from: Block, to: Block) -> bool {
        !self.dead.contains(from.index()) && !jumps_past(self.function, from, to)
    }

    fn visit_block(&mut self, block: Block) {
        self.block = block;
        self.fold_phis();
        if self.stage == Stage::Generic && self.shape.loops.is_header(block) {
            self.fold_steady_phis();
        }
        self.enter_memory();
        let insts = std::mem::take(&mut self.function.blocks[block].insts);
        self.listed.reserve(insts.len());
        for &value in &insts {
            let inst = &self.function[value];
            if inst.op <= Op::Removed {
                continue;
            }
            self.loc = inst.loc;
            let uses = self.uses[value.index()];
            let new = if !uses.is_needed && self.defer_plumbing(value) { value } else { self.visit(value) };
            if new != value {
                self.function.replace(value, new);
                self.add_uses(new, uses);
            }
        }
        self.function.blocks[block].insts = std::mem::replace(&mut self.listed, insts);
        self.listed.clear();
        self.leave_memory();
    }

    /// Returns the value to use instead, or the same one, which is then listed.
    fn visit(&mut self, value: Value) -> Value {
        self.known.forget(value);
        let is_deep = self.depth >= MAX_DEPTH;
        self.depth += 1;
        let folded = if is_deep { None } else { self.fold(value) };
        self.depth -= 1;
        folded.unwrap_or_else(|| self.number(value))
    }

    fn fold(&mut self, value: Value) -> Option<Value> {
        let inst = self.function[value];
        if pieces::is_plumbing(self.function, value) {
            return Some(self.rebuild_plumbing(value));
        }
        if inst.op.is_commutative() && self.function[self.arg(value, 0)].op == Op::Const {
            let [a, b] = self.function.operands(value);
            self.function.set_arg(value, 0, b);
            self.function.set_arg(value, 1, a);
        }
        if inst.op >= Op::Load {
            return if inst.op.is_access() { self.fold_access(value) } else { self.fold_intrinsic(value) };
        }
        if let Some(folded) = constant::fold(self.function, value).or_else(|| self.split_lanes(value)) {
            return Some(folded);
        }
        match inst.op {
            Op::Select => self.fold_select(value),
            Op::Freeze => self.fold_freeze(value),
            Op::Result => self.fold_exponent(value),
            op if (Op::FAdd..=Op::IsFpClass).contains(&op) || op == Op::FpTrunc => self.fold_float(value),
            _ if inst.ty.is_vector() || inst.ty.bits() > 64 => self.fold_wide_identity(value),
            Op::ICmp => self.fold_compare(value),
            op if (Op::Add..=Op::SExtInReg).contains(&op) => self.fold_integer(value),
            _ => self.fold_cast(value),
        }
    }

    fn fold_freeze(&mut self, value: Value) -> Option<Value> {
        let frozen = self.arg(value, 0);
        match self.function[frozen].op {
            Op::Undef => Some(self.function.constant(self.ty(value), 0)),
            op => (op.is_floating() || matches!(op, Op::Freeze | Op::Load)).then_some(frozen),
        }
    }

    fn fold_intrinsic(&mut self, value: Value) -> Option<Value> {
        match self.function.intrinsic(value)? {
            Intrinsic::WavefrontSize => Some(self.constant_like(value, self.context.wave_size().into())),
            Intrinsic::WorkitemIdX | Intrinsic::WorkitemIdY | Intrinsic::WorkitemIdZ => self.fold_known(value),
            Intrinsic::ReadFirstLane | Intrinsic::ReadLane => {
                Some(self.arg(value, 0)).filter(|&source| self.function[source].op == Op::Const)
            }
            Intrinsic::DsBpermute if self.stage == Stage::Generic => self.fold_permute(value),
            Intrinsic::Ballot => (self.constant_arg(value, 0)? == 0).then(|| self.constant_like(value, 0)),
            _ => None,
        }
    }

    fn fold_phis(&mut self) {
        for index in 0..self.function.blocks[self.block].phis.len() {
            let phi = self.function.blocks[self.block].phis[index];
            if self.function[phi].op != Op::Phi {
                continue;
            }
            self.known.forget(phi);
            if let Some(only) = self.only_entry(phi) {
                self.function.replace(phi, only);
                self.add_uses(only, self.uses[phi.index()]);
            }
        }
    }

    /// The one value that a phi can take.
    fn only_entry(&mut self, phi: Value) -> Option<Value> {
        let (mut only, mut is_partial) = (None, false);
        for (pred, value) in self.function.incoming(phi) {
            if value == phi || !self.is_live_edge(pred, self.block) {
                continue;
            }
            if self.function[value].op == Op::Undef {
                is_partial = true;
            } else if only.replace(value).is_some_and(|other| other != value) {
                return None;
            }
        }
        let Some(only) = only else { return Some(self.function.undef(self.ty(phi))) };
        let home = self.function[only].block;
        (!is_partial || home != self.block && self.shape.dominators.dominates(home, self.block)).then_some(only)
    }

    /// Returns whether an edge is gone.
    fn fold_terminator(&mut self) -> bool {
        let (function, block) = (&mut *self.function, self.block);
        let Some(&tested) = function.blocks[block].terminator.args().first() else { return false };
        let tested = function.resolve(tested);
        let taken = match &function.blocks[block].terminator {
            &Terminator::Branch { if_true, if_false, .. } => match function.as_constant(tested) {
                Some(bit) => [if_false, if_true][bit as usize],
                None => {
                    if let Some(condition) = select::negated(function, tested) {
                        let (if_true, if_false) = (if_false, if_true);
                        function.blocks[block].terminator = Terminator::Branch { condition, if_true, if_false };
                    }
                    return false;
                }
            },
            Terminator::Switch { default, cases, .. } if function[tested].op == Op::Const => {
                cases.iter().find(|case| case.0 == tested).map_or(*default, |case| case.1)
            }
            _ => return false,
        };
        function.blocks[block].terminator = Terminator::Jump(taken);
        true
    }

    /// Lists an instruction, unless an equal one dominates it.
    fn number(&mut self, value: Value) -> Value {
        let effect = self.function.effect(value);
        let salt = match effect {
            Effect::Pure if !self.uses(value).has_results => Some(0),
            Effect::Pure | Effect::Convergent => Some(self.block.0 + 1),
            Effect::Reads => self.memory.take_version(),
            Effect::Writes => None,
        };
        if let Some(salt) = salt
            && let Some(entry) = self.table.find_or_insert(self.function, value, salt)
        {
            let old = *self.table.value_mut(entry);
            if self.make_available(old) && self.share_flags(old, value) {
                return old;
            }
            *self.table.value_mut(entry) = value;
        }
        self.function[value].block = self.block;
        self.listed.push(value);
        if effect == Effect::Writes {
            self.record_write(value);
        }
        value
    }

    /// Whether an earlier value dominates this block. Integer arithmetic is moved up until it does, unless that would
    /// keep it alive across a loop. Guarded accesses often compute one address each.
    fn make_available(&mut self, old: Value) -> bool {
        let (dominators, inst) = (&self.shape.dominators, self.function[old]);
        if dominators.dominates(inst.block, self.block) {
            return true;
        }
        let mut above =
            std::iter::successors(dominators.parent(self.block), |&block| dominators.parent(block)).take(MAX_LIFT);
        let Some(common) = above.find(|&block| dominators.dominates(block, inst.block)) else { return false };
        let can_move = cost::is_integer_arithmetic(inst.op)
            && self.stretches[common.index()] == self.stretches[self.block.index()]
            && self.function.args(old).all(|arg| dominators.dominates(self.function[arg].block, common));
        if can_move {
            self.function[old].block = common;
            self.function.blocks[common].insts.push(old);
            self.lost_instructions.insert(inst.block.index());
        }
        can_move
    }

    /// Leaves `old` only the promises that `new` also makes. That is refused if known bits rest on the others.
    fn share_flags(&mut self, old: Value, new: Value) -> bool {
        let common = self.function[old].flags & self.function[new].flags;
        if common != self.function[old].flags {
            if self.ty(old).is_int() && self.known(old) != self.known(new) {
                return false;
            }
            self.function[old].flags = common;
        }
        true
    }
}

/// What rules use.
impl Simplifier<'_> {
    #[inline]
    fn ty(&self, value: Value) -> Type {
        self.function[value].ty
    }

    #[inline]
    fn arg(&self, value: Value, index: usize) -> Value {
        self.function.arg(value, index)
    }

    #[inline]
    fn constant_arg(&self, value: Value, index: usize) -> Option<u64> {
        self.function.as_constant(self.arg(value, index))
    }

    /// The first operand of `op` applied to a constant, and that constant.
    #[inline]
    fn with_constant(&self, value: Value, op: Op) -> Option<(Value, u64)> {
        if self.function[value].op == op { Some((self.arg(value, 0), self.constant_arg(value, 1)?)) } else { None }
    }

    /// The first operand, if the value is made by `op`.
    #[inline]
    fn source(&self, value: Value, op: Op) -> Option<Value> {
        (self.function[value].op == op).then(|| self.arg(value, 0))
    }

    #[inline]
    fn known(&mut self, value: Value) -> Known {
        self.known.of(self.function, value)
    }

    fn fold_known(&mut self, value: Value) -> Option<Value> {
        let bits = self.known(value).as_constant()?;
        Some(self.constant_like(value, bits))
    }

    #[inline]
    fn uses(&self, value: Value) -> Uses {
        self.uses.get(value.index()).copied().unwrap_or_default()
    }

    #[inline]
    fn has_one_use(&self, value: Value) -> bool {
        self.uses(value).count <= 1
    }

    fn add_uses(&mut self, value: Value, added: Uses) {
        if self.uses.len() <= value.index() {
            self.uses.resize(self.function.value_count(), Uses::default());
        }
        let uses = &mut self.uses[value.index()];
        uses.count = uses.count.saturating_add(added.count);
        uses.is_wide |= added.is_wide;
    }

    /// Whether a rule may make ordinary integer arithmetic of this type.
    #[inline]
    fn can_compute_in(&self, ty: Type) -> bool {
        self.stage != Stage::Legal || matches!(ty, Type::I32 | Type::I64)
    }

    fn constant_like(&mut self, model: Value, bits: u64) -> Value {
        self.function.constant(self.ty(model), bits)
    }

    fn create(&mut self, op: Op, ty: Type, args: &[Value], imm: u32, flags: Flags) -> Value {
        let value = self.function.create(op, ty, args, imm);
        let inst = &mut self.function[value];
        (inst.flags, inst.loc) = (flags, self.loc);
        if let Some(uniformity) = &mut self.uniformity
            && args.iter().any(|&arg| uniformity.is_divergent(arg))
        {
            uniformity.mark_divergent(value);
        }
        value
    }

    /// Makes the simplest form of an operation.
    fn make(&mut self, op: Op, ty: Type, args: &[Value], imm: u32, flags: Flags) -> Value {
        let value = self.create(op, ty, args, imm, flags);
        self.visit(value)
    }

    fn binary(&mut self, op: Op, a: Value, b: Value, flags: Flags) -> Value {
        self.make(op, self.ty(a), &[a, b], 0, flags)
    }

    fn binary_constant(&mut self, op: Op, a: Value, bits: u64, flags: Flags) -> Value {
        let is_legal_shift = self.stage == Stage::Legal && matches!(op, Op::Shl | Op::LShr | Op::AShr);
        let constant = self.function.constant(if is_legal_shift { Type::I32 } else { self.ty(a) }, bits);
        self.binary(op, a, constant, flags)
    }

    fn cast(&mut self, op: Op, ty: Type, value: Value) -> Value {
        if self.ty(value) == ty { value } else { self.make(op, ty, &[value], 0, Flags::NONE) }
    }

    /// Truncates an integer, or widens it with `extend`.
    fn resize(&mut self, extend: Op, ty: Type, value: Value) -> Value {
        self.cast(if ty.bits() < self.ty(value).bits() { Op::Trunc } else { extend }, ty, value)
    }
}
