//! Reads matrix operands from LDS after the barriers that they would be held across, where holding them would spill.
//!
//! ```text
//! v = load a                      store b
//! store b                         barrier
//! barrier                 =>      v = load a
//! matrix v                        matrix v
//! store a                         barrier
//!                                 store a
//! ```
//!
//! This is only for a block that all waves provably run in step, so that they run the same stores between two barriers.
//! There a read may pass a barrier if no store on its way can touch its bytes in any lane. The barrier that it has passed
//! no longer keeps the next such store back, so a new one may be needed. A block costs a few walks for each barrier.

use std::ops::Range;

use wavec_base::BitSet;
use wavec_ir::{AccessFlags, AddressSpace, Block, Builder, Effect, Function, Intrinsic, KnownBits, Op, Spread, Value};

use crate::Context;
use crate::alias::{Memories, Object};
use crate::unchanged::fenced_barrier;

/// A shorter block cannot crowd the registers, and one with more barriers is not worth the walks.
const MIN_BLOCK: usize = 128;
const MAX_BARRIERS: usize = 16;
/// The VGPRs for addresses and passing values, which the estimate leaves out.
const UNCOUNTED_VGPRS: u32 = 32;
/// Fewer bytes for each lane are not worth a barrier.
const MIN_BYTES: u32 = 64;
/// The additions looked at for one address.
const MAX_STEPS: u32 = 12;
const NOWHERE: u32 = u32::MAX;

pub fn delay_lds_reads(function: &mut Function, context: &Context) {
    if !function.signature.is_kernel {
        return;
    }
    let (target, attributes) = (context.target, &function.attributes);
    let waves = target.min_waves(attributes.max_workgroup_size()).max(attributes.waves_per_eu.0);
    let (mut indices, mut known) = (Vec::new(), KnownBits::default());
    for block in function.blocks.keys() {
        let insts = &function.blocks[block].insts;
        if insts.len() < MIN_BLOCK || !insts.iter().any(|&value| function[value].op == Op::Matrix) {
            continue;
        }
        let barriers = find_barriers(function, insts);
        if !(1..=MAX_BARRIERS).contains(&barriers.len()) {
            continue;
        }
        indices.resize(function.value_count(), NOWHERE);
        let mut planner =
            Planner { function, context, block, insts, barriers, indices: &mut indices, known: &mut known };
        if planner.most_held() + UNCOUNTED_VGPRS > target.vgpr_budget(waves.min(target.max_waves()))
            && let Some(plan) = planner.plan()
            && all_waves_run(function, block)
        {
            plan.apply(function, block);
        }
    }
}

/// The instructions of each barrier that orders LDS, with its fences.
fn find_barriers(function: &Function, insts: &[Value]) -> Vec<Range<usize>> {
    let orders_lds = |fence| !function.access(fence).flags.has_any(AccessFlags::SKIPS_LOCAL | AccessFlags::ONE_SPACE);
    let barrier_at = |start: usize| {
        let barrier = fenced_barrier(function, &insts[start..])?;
        (orders_lds(barrier[0]) && orders_lds(barrier[barrier.len() - 1])).then_some(start..start + barrier.len())
    };
    (0..insts.len()).filter_map(barrier_at).collect()
}

/// It only names the bits of its operands anew, so it can follow them.
fn is_regrouping(op: Op) -> bool {
    matches!(op, Op::Merge | Op::Unmerge | Op::Bitcast | Op::Shuffle | Op::InsertElement)
}

struct Planner<'a> {
    function: &'a Function,
    context: &'a Context<'a>,
    block: Block,
    insts: &'a [Value],
    barriers: Vec<Range<usize>>,
    /// For each value, a place in the block. All are `NOWHERE` between walks.
    indices: &'a mut [u32],
    known: &'a mut KnownBits,
}

struct Plan {
    /// For each instruction, the one that it is to come before, or itself.
    places: Vec<usize>,
    /// The instructions that get a copy of `barrier` before them.
    guarded: Vec<usize>,
    barrier: Vec<Value>,
}

impl Planner<'_> {
    /// How many barriers come before an instruction.
    fn phase(&self, index: usize) -> usize {
        self.barriers.partition_point(|barrier| barrier.end <= index)
    }

    /// The most dwords of floats and vectors that are live at a barrier. The block is taken to repeat.
    fn most_held(&mut self) -> u32 {
        let (function, last) = (self.function, self.barriers.len());
        let (mut read, mut changes) = (Vec::new(), vec![0i32; last + 1]);
        let mut note = |value: Value, phase: usize| {
            let ty = function[value].ty;
            if (ty.is_vector() || ty.is_float()) && !function[value].op.is_floating() {
                let phase = if function[value].block == self.block { phase } else { last };
                if std::mem::replace(&mut self.indices[value.index()], phase as u32) == NOWHERE {
                    read.push(value);
                }
            }
        };
        let ends = || self.barriers.iter().map(|barrier| barrier.end);
        let phases = || [0].into_iter().chain(ends()).zip(ends().chain([self.insts.len()])).enumerate();
        for (phase, (start, end)) in phases() {
            self.insts[start..end].iter().flat_map(|&value| function.args(value)).for_each(|arg| note(arg, phase));
        }
        for succ in function.blocks[self.block].terminator.successors() {
            let phis = function.blocks[succ].phis.iter().filter(|&&phi| function[phi].op == Op::Phi);
            phis.filter_map(|&phi| function.incoming_from(phi, self.block)).for_each(|value| note(value, last));
        }
        // What the block does not compute is live from its start.
        let made = phases().flat_map(|(phase, (start, end))| self.insts[start..end].iter().map(move |&it| (it, phase)));
        for (value, phase) in made.chain(read.into_iter().map(|value| (value, 0))) {
            let until = std::mem::replace(&mut self.indices[value.index()], NOWHERE);
            if until != NOWHERE {
                changes[phase] += function[value].ty.bits() as i32;
                changes[until as usize] -= function[value].ty.bits() as i32;
            }
        }
        let held = changes.iter().scan(0, |bits, change| {
            *bits += change;
            Some(*bits as u32 / 32)
        });
        held.max().unwrap_or(0)
    }

    /// For each instruction, the first one that needs its result, or else itself. Regrouping is no need.
    fn first_needs(&mut self) -> Vec<usize> {
        let (function, mut needs) = (self.function, vec![0; self.insts.len()]);
        for (index, &value) in self.insts.iter().enumerate().rev() {
            let need = std::mem::replace(&mut self.indices[value.index()], NOWHERE);
            needs[index] = if need == NOWHERE { index } else { need as usize };
            let place = if is_regrouping(function[value].op) { needs[index] } else { index };
            for arg in function.args(value).filter(|&arg| self.is_computed_here(arg)).collect::<Args>() {
                self.indices[arg.index()] = self.indices[arg.index()].min(place as u32);
            }
        }
        needs
    }

    fn is_computed_here(&self, value: Value) -> bool {
        let inst = &self.function[value];
        inst.block == self.block && inst.op != Op::Phi && !inst.op.is_floating()
    }

    fn plan(&mut self) -> Option<Plan> {
        let (function, insts, needs) = (self.function, self.insts, self.first_needs());
        let is_read = |value: Value| {
            function[value].op == Op::Load
                && function.space_of(value) == AddressSpace::Local
                && function.access(value).is_simple()
        };
        let reads = (0..insts.len()).filter(|&index| is_read(insts[index]));
        let mut held: Vec<_> = reads.map(|index| (self.phase(needs[index]), self.phase(index), index)).collect();
        held.retain(|(to, from, _)| to > from);
        held.sort_unstable();
        let (mut places, mut guarded) = ((0..insts.len()).collect::<Vec<_>>(), Vec::new());
        let mut moved = BitSet::default();
        for group in held.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let members = || group.iter().map(|entry| entry.2);
            if members().map(|index| function[insts[index]].ty.bytes()).sum::<u32>() < MIN_BYTES {
                continue;
            }
            let Some(extent) = members().map(|index| self.extent(insts[index])).reduce(Extent::hull) else { continue };
            let deadline = self.next_change(group[0].2, &extent);
            if members().any(|index| needs[index] > deadline) {
                continue;
            }
            if self.phase(deadline) == group[0].0 {
                guarded.push(deadline);
            }
            members().for_each(|index| _ = moved.insert(insts[index].index()));
        }
        for (index, &value) in insts.iter().enumerate() {
            let has_moved = |value: Value| moved.contains(value.index());
            if has_moved(value) || is_regrouping(function[value].op) && function.args(value).any(has_moved) {
                places[index] = needs[index];
                moved.insert(value.index());
            }
        }
        let barrier = insts[self.barriers[0].clone()].to_vec();
        places.iter().enumerate().any(|(index, &place)| index != place).then_some(Plan { places, guarded, barrier })
    }

    /// The first instruction from `start` on that may change the bytes or that must not be passed, or the block's end.
    fn next_change(&mut self, start: usize, extent: &Extent) -> usize {
        let (function, insts) = (self.function, self.insts);
        let mut writes = (start..insts.len()).filter(|&index| function.effect(insts[index]) == Effect::Writes);
        let found = writes.find(|&index| {
            let value = insts[index];
            match function[value].op {
                _ if self.barriers.iter().any(|barrier| barrier.contains(&index)) => false,
                Op::Store | Op::BufferStore if !Memories::changed_by(function, value).has(Memories::LOCAL) => false,
                Op::Store if function.access(value).is_simple() && function.space_of(value) == AddressSpace::Local => {
                    self.extent(value).may_overlap(extent)
                }
                _ => true,
            }
        });
        found.unwrap_or(insts.len())
    }

    fn extent(&mut self, access: Value) -> Extent {
        let function = self.function;
        let data = if function[access].op == Op::Load { access } else { function.arg(access, 1) };
        let (mut root, mut bytes, mut steps) = (function.arg(access, 0), 0..i64::from(function[data].ty.bytes()), 0);
        let mut terms = Args::new();
        while function[root].op == Op::PtrAdd && steps < MAX_STEPS {
            terms.push(function.arg(root, 1));
            (root, steps) = (function.arg(root, 0), steps + 1);
        }
        while let Some(term) = terms.pop() {
            if function[term].op == Op::Add && steps < MAX_STEPS {
                terms.extend(function.args(term));
                steps += 1;
            } else {
                let known = self.known.of(function, term);
                let constant = function.as_signed_constant(term);
                let (least, most) = constant.map_or((known.ones as i64, known.max() as i64), |it| (it, it));
                bytes = bytes.start + least..bytes.end + most;
            }
        }
        // Sums this small have not wrapped. Any other root may differ between lanes.
        let is_exact = function[root].op == Op::GlobalAddress && bytes.start >= 0 && bytes.end < 1 << 31;
        Extent { object: Object::behind(function, self.context, root), bytes: is_exact.then_some((root, bytes)) }
    }
}

type Args = smallvec::SmallVec<[Value; 16]>;

/// What accesses can touch in any lane of any wave.
struct Extent {
    object: Object,
    /// A variable, and offsets from it.
    bytes: Option<(Value, Range<i64>)>,
}

impl Extent {
    fn hull(self, other: Extent) -> Extent {
        let alike = self.bytes.zip(other.bytes).filter(|(a, b)| a.0 == b.0);
        Extent {
            object: if self.object == other.object { self.object } else { Object::Unknown },
            bytes: alike.map(|((root, a), (_, b))| (root, a.start.min(b.start)..a.end.max(b.end))),
        }
    }

    fn may_overlap(&self, other: &Extent) -> bool {
        match (&self.bytes, &other.bytes) {
            (Some((root, a)), Some((same, b))) if root == same => a.start < b.end && b.start < a.end,
            _ => self.object.may_be(other.object),
        }
    }
}

impl Plan {
    fn apply(self, function: &mut Function, block: Block) {
        let insts = std::mem::take(&mut function.blocks[block].insts);
        let mut order: Vec<usize> = (0..=insts.len()).collect();
        order.sort_by_key(|&index| self.places.get(index).copied().unwrap_or(index));
        let mut builder = Builder { loc: function[self.barrier[0]].loc, function, block };
        for index in order {
            for &part in self.barrier.iter().filter(|_| self.guarded.contains(&index)) {
                let (inst, args) = (builder.function[part], builder.function.args(part).collect::<Args>());
                if inst.op == Op::Fence {
                    let mut access = *builder.function.access(part);
                    access.flags |= AccessFlags::SKIPS_GLOBAL;
                    builder.access(Op::Fence, inst.ty, &args, access);
                } else {
                    builder.build(inst.op, inst.ty, &args, inst.imm, inst.flags);
                }
            }
            builder.function.blocks[block].insts.extend(insts.get(index));
        }
    }
}

/// Whether all waves of a workgroup run a block equally often, with equally many barriers before each run. Every branch
/// on the way must go alike in all of them, or have short sides without barriers that meet at once.
fn all_waves_run(function: &Function, block: Block) -> bool {
    let cfg = function.cfg();
    let (mut seen, mut work) = (BitSet::default(), vec![block]);
    let (mut joins, mut conditions) = (BitSet::default(), Vec::new());
    let past_side = |side: Block| {
        let is_plain = |&value: &Value| function[value].op.is_access() || function.effect(value) < Effect::Writes;
        match (cfg.preds(side), cfg.succs(side)) {
            ([_], &[next]) if side != block && function.blocks[side].insts.iter().all(is_plain) => next,
            _ => side,
        }
    };
    while let Some(later) = work.pop() {
        for &earlier in cfg.preds(later).iter().filter(|pred| seen.insert(pred.index())) {
            let data = &function.blocks[earlier];
            if data.insts.iter().any(|&value| matches!(function[value].op, Op::Call | Op::Assembly)) {
                return false;
            }
            match *cfg.succs(earlier) {
                [a, b] if past_side(a) == past_side(b) => _ = joins.insert(past_side(a).index()),
                _ => conditions.extend(data.terminator.args().iter().map(|&arg| function.resolve(arg))),
            }
            work.push(earlier);
        }
    }
    let mut seen = BitSet::default();
    while let Some(value) = conditions.pop() {
        if function[value].op == Op::Phi && joins.contains(function[value].block.index())
            || !follows_operands(function, value)
        {
            return false;
        }
        conditions.extend(function.args(value).filter(|arg| seen.insert(arg.index())));
    }
    true
}

/// Whether a value is the same throughout a workgroup if its operands are.
fn follows_operands(function: &Function, value: Value) -> bool {
    use Intrinsic::*;
    match (function[value].op, function.intrinsic(value)) {
        (_, Some(WorkgroupIdX | WorkgroupIdY | WorkgroupIdZ | ReadFirstLane)) => true,
        (_, Some(DispatchPtr | KernargSegmentPtr | ImplicitargPtr)) => true,
        (_, Some(other)) => other.effect() == Effect::Pure && other.spread() == Spread::AsOperands,
        (Op::Load | Op::BufferLoad, _) => {
            function.space_of(value).is_constant() || function.access(value).flags.has(AccessFlags::UNCLOBBERED)
        }
        _ => function.effect(value) == Effect::Pure,
    }
}
