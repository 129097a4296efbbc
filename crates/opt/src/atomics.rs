//! Lets one lane do the integer atomic of a whole wave when all lanes name the same address.
//!
//! ```text
//!                               mask = ballot true
//! old = atomicrmw add p, 1  =>  rank = mbcnt mask
//!                               if rank == 0 { first = atomicrmw add p, ctpop mask }
//!                               old = readfirstlane first + rank
//! ```
//!
//! For global memory, operands that differ between lanes are combined by a scalar loop over the active lanes. Floats are left alone, since
//! combining them first would round differently from every order of the lanes.

use wavec_flow::{Shape, Uniformity};
use wavec_ir::{AccessFlags, AddressSpace, Block, Builder, Flags, Function, IntPredicate, Intrinsic, Op, Rmw};
use wavec_ir::{Terminator, Type, Value, low_mask};

use crate::Context;

/// How many dominators are searched for a test that picks one lane.
const MAX_GUARD_DISTANCE: usize = 8;

pub fn combine_atomics(function: &mut Function, context: &Context) {
    if function.accesses.values().all(|access| access.rmw == Rmw::Xchg) || function.attributes.max_workgroup_size() == 1
    {
        return;
    }
    let shape = function.reachable_shape();
    let (uniformity, uses) = (Uniformity::new(function, &shape, context.wave_size()), function.use_counts());
    let mut found = Vec::new();
    for (block, data) in function.blocks.iter() {
        for (index, &atomic) in data.insts.iter().enumerate().filter(|(_, atomic)| can_combine(function, **atomic)) {
            let differs = |operand| uniformity.is_divergent_at(function, &shape, function.arg(atomic, operand), block);
            // LDS takes the lanes in turn faster than a scalar loop does.
            let pays = !differs(1) || function.space_of(atomic) != AddressSpace::Local;
            if pays && !differs(0) && !runs_in_one_lane(function, &shape, &uniformity, block) {
                found.push((index, Atomic { value: atomic, differs: differs(1), is_used: uses[atomic.index()] > 0 }));
            }
        }
    }
    // Last first, so that splitting a block leaves the earlier indices valid.
    found.into_iter().rev().for_each(|(index, atomic)| atomic.combine(function, index, context.wave_size()));
}

fn can_combine(function: &Function, value: Value) -> bool {
    function[value].op == Op::AtomicRmw
        && matches!(function[value].ty, Type::I32 | Type::I64)
        && matches!(function.space_of(value), AddressSpace::Global | AddressSpace::Local)
        && !function.access(value).flags.has(AccessFlags::VOLATILE)
        && combiner(function.access(value).rmw, 32).is_some()
}

/// The operation that joins two operands, and the operand that changes nothing.
fn combiner(rmw: Rmw, bits: u32) -> Option<(Op, u64)> {
    Some(match rmw {
        Rmw::Add | Rmw::Sub => (Op::Add, 0),
        Rmw::And => (Op::And, u64::MAX),
        Rmw::Or => (Op::Or, 0),
        Rmw::Xor => (Op::Xor, 0),
        Rmw::SMax => (Op::SMax, 1 << (bits - 1)),
        Rmw::SMin => (Op::SMin, low_mask(bits - 1)),
        Rmw::UMax => (Op::UMax, 0),
        Rmw::UMin => (Op::UMin, u64::MAX),
        _ => return None,
    })
}

/// A guess that the program has already chosen a lane, as in `if (id == 0)`.
fn runs_in_one_lane(function: &Function, shape: &Shape, uniformity: &Uniformity, block: Block) -> bool {
    let picks_one = |condition: Value, outcome: bool| {
        function[condition].op == Op::ICmp
            && function.int_predicate(condition) == if outcome { IntPredicate::Eq } else { IntPredicate::Ne }
            && function.args(condition).any(|arg| is_lane_id(function, arg))
            && function.args(condition).any(|arg| !uniformity.is_divergent(arg))
    };
    let dominators = std::iter::successors(Some(block), |&below| shape.dominators.parent(below));
    dominators.take(MAX_GUARD_DISTANCE).any(|guarded| {
        let [pred] = *shape.cfg.preds(guarded) else { return false };
        let Terminator::Branch { condition, if_true, .. } = function.blocks[pred].terminator else { return false };
        let (condition, outcome) = (function.resolve(condition), guarded == if_true);
        let needs_both = function[condition].op == if outcome { Op::And } else { Op::Or };
        picks_one(condition, outcome) || needs_both && function.args(condition).any(|part| picks_one(part, outcome))
    })
}

fn is_lane_id(function: &Function, value: Value) -> bool {
    let is_id = |value| {
        matches!(function.intrinsic(value), Some(Intrinsic::WorkitemIdX | Intrinsic::MbcntLo | Intrinsic::MbcntHi))
    };
    is_id(value) || matches!(function[value].op, Op::And | Op::Or | Op::Add) && function.args(value).any(is_id)
}

struct Atomic {
    value: Value,
    /// Its operand differs between lanes.
    differs: bool,
    is_used: bool,
}

impl Atomic {
    fn combine(&self, function: &mut Function, index: usize, wave_size: u32) {
        let (inst, access) = (function[self.value], *function.access(self.value));
        let [pointer, operand] = function.operands(self.value);
        let (op, identity) = combiner(access.rmw, inst.ty.bits()).expect("only such atomics are found");
        let (identity, yes) = (function.constant(inst.ty, identity), function.constant(Type::I1, 1));
        let rest = function.split_block(inst.block, index + 1);
        function.blocks[inst.block].insts.pop();
        let mut builder = Builder { function, block: inst.block, loc: inst.loc };
        let mask = builder.intrinsic(Intrinsic::Ballot, Type::int(wave_size), &[yes]);
        let (rank, zero) = (rank_in(&mut builder, mask), builder.function.constant(Type::I32, 0));
        let is_first = builder.icmp(IntPredicate::Eq, rank, zero);
        let (total, mut before) = match self.differs {
            true => scan(&mut builder, op, mask, operand, identity),
            false => (operand, operand),
        };
        let (head, single) = (builder.block, builder.function.add_block());
        builder.terminate(Terminator::Branch { condition: is_first, if_true: single, if_false: rest });

        builder.block = single;
        let count = builder.op(Op::Ctpop, &[mask]);
        let total = if self.differs { total } else { repeated(&mut builder, op, operand, count).unwrap_or(operand) };
        let first = builder.access(Op::AtomicRmw, inst.ty, &[pointer, total], access);
        builder.terminate(Terminator::Jump(rest));
        if !self.is_used {
            return function.remove(self.value);
        }

        builder.block = rest;
        let following = std::mem::take(&mut builder.function.blocks[rest].insts);
        let undefined = builder.function.undef(inst.ty);
        let first = builder.function.add_phi(rest, inst.ty, &[(head, undefined), (single, first)]);
        let first = builder.intrinsic(Intrinsic::ReadFirstLane, inst.ty, &[first]);
        if !self.differs {
            before = repeated(&mut builder, op, operand, rank)
                .unwrap_or_else(|| builder.select(is_first, identity, operand));
        }
        let old = builder.op(if access.rmw == Rmw::Sub { Op::Sub } else { op }, &[first, before]);
        function.blocks[rest].insts.extend(following);
        function.replace(self.value, old);
    }
}

/// How many lanes of the mask are below this one.
fn rank_in(builder: &mut Builder, mask: Value) -> Value {
    let (low, zero) = (builder.cast(Op::Trunc, Type::I32, mask), builder.function.constant(Type::I32, 0));
    let rank = builder.intrinsic(Intrinsic::MbcntLo, Type::I32, &[low, zero]);
    if low == mask {
        return rank;
    }
    let high = builder.unmerge(Type::I32, mask, 32);
    builder.intrinsic(Intrinsic::MbcntHi, Type::I32, &[high, rank])
}

/// `count` equal operands joined. `None` for the operations where a second changes nothing.
fn repeated(builder: &mut Builder, op: Op, operand: Value, count: Value) -> Option<Value> {
    let ty = builder.ty(operand);
    let mut times = matches!(op, Op::Add | Op::Xor).then(|| builder.resize(Op::ZExt, ty, count))?;
    if op == Op::Xor {
        let one = builder.function.constant(ty, 1);
        times = builder.op(Op::And, &[times, one]);
    }
    Some(builder.op(Op::Mul, &[times, operand]))
}

/// The operands of all lanes of the mask joined, and for each lane those below it. The builder ends after the loop.
fn scan(builder: &mut Builder, op: Op, mask: Value, operand: Value, identity: Value) -> (Value, Value) {
    let (ty, mask_type) = (builder.ty(operand), builder.ty(mask));
    let (entry, body, done) = (builder.block, builder.function.add_block(), builder.function.add_block());
    builder.terminate(Terminator::Jump(body));
    builder.block = body;
    let [left, total, before] = [mask_type, ty, ty].map(|ty| builder.function.add_phi(body, ty, &[]));
    let [none, minus_one] = [0, u64::MAX].map(|bits| builder.function.constant(mask_type, bits));
    let lane = builder.build(Op::Cttz, mask_type, &[left], 0, Flags::ZERO_POISON);
    let lane = builder.cast(Op::Trunc, Type::I32, lane);
    let own = builder.intrinsic(Intrinsic::ReadLane, ty, &[operand, lane]);
    let next_before = builder.intrinsic(Intrinsic::WriteLane, ty, &[total, lane, before]);
    let next_total = builder.op(op, &[total, own]);
    let lowered = builder.op(Op::Add, &[left, minus_one]);
    let next_left = builder.op(Op::And, &[left, lowered]);
    let undefined = builder.function.undef(ty);
    for (phi, first, next) in [(left, mask, next_left), (total, identity, next_total), (before, undefined, next_before)]
    {
        builder.function.set_incoming(phi, &[(entry, first), (body, next)]);
    }
    let condition = builder.icmp(IntPredicate::Ne, next_left, none);
    builder.terminate(Terminator::Branch { condition, if_true: body, if_false: done });
    builder.block = done;
    (next_total, next_before)
}
