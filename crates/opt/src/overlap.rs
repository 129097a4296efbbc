//! Runs two trips of a short loop at a time, so that the loads of both are under way together.
//!
//! ```text
//! loop: x = load p; s += x          loop: x = load p; branch more(p), both, last
//!       branch more(p), loop, exit  both: y = load p + 4; s += x; s += y; branch more(p + 4), loop, exit
//!                                   last: s += x; jump exit
//! ```
//!
//! A trip has an *early* part: its loads, its exit test and whatever else needs no load's result. The second trip's
//! early part runs only once the first has passed its test, so no load is speculative and no trip count is needed. It
//! passes the first trip's *late* part, whose stores must be to other memory.
//!
//! Needs canonical loops, and keeps legal IR legal. Only loops of one block are looked at.

use smallvec::SmallVec;
use wavec_base::{BitSet, Loop};
use wavec_flow::{Shape, Uniformity};
use wavec_ir::{AccessFlags, AddressSpace, Block, Effect, Flags, Function, Op, Terminator, Type, Value};

use crate::alias::{Memories, is_invariant};
use crate::{branches::dissolve_phis, copy::Copier, cost};

/// In a longer trip, the other waves' arithmetic fills most of the wait.
const MAX_COST: u32 = 40;
/// The registers that the second trip's loads may take.
const MAX_LOADED_DWORDS: u32 = 8;
/// All copies together may add one part in so many to the function.
const GROWTH_SHARE: u32 = 4;
/// A loop beside one that is so many times as long is likely the remainder of an unrolled loop, with few trips.
const REMAINDER_SHARE: u32 = 4;
/// The instructions for the second exit, if it is uniform and if it is divergent.
const BRANCH_COSTS: [u32; 2] = [2, 8];

type Values = SmallVec<[Value; 16]>;

/// The two parts of a loop's body.
pub(crate) struct Trip {
    body: Block,
    preheader: Block,
    parent: Option<Loop>,
    depth: u32,
    size: u32,
    early: Values,
    late: Values,
    growth: u32,
}

impl Trip {
    /// `None` unless the loop is short, and waits for vector memory on each trip.
    pub fn of(function: &Function, shape: &Shape, uniformity: &Uniformity, of: Loop) -> Option<Trip> {
        let &[body] = shape.loops.blocks(of) else { return None };
        let data = &function.blocks[body];
        let Terminator::Branch { condition, .. } = data.terminator else { return None };
        let insts = || data.insts.iter().copied().filter(|&value| function[value].op > Op::Removed);
        let (mut written, mut size) = (Memories::NONE, 0);
        if data.phis.len() > MAX_COST as usize {
            return None;
        }
        for value in insts() {
            let is_store = function[value].op == Op::Store && function.access(value).is_simple();
            size += cost::of(function, value);
            if size > MAX_COST || !is_store && !matches!(function.effect(value), Effect::Pure | Effect::Reads) {
                return None;
            }
            written |= Memories::changed_by(function, value);
        }
        let is_far =
            |value: Value| function.effect(value) == Effect::Reads && is_vector_load(function, uniformity, value);
        let mut waits = BitSet::default();
        // A phi waits if its next value does, which may in turn depend on a phi.
        loop {
            let mut is_settled = true;
            for value in insts() {
                let is_held = match function.effect(value) {
                    Effect::Reads => {
                        !is_invariant(function, value) && written.has_any(Memories::of(function.space_of(value)))
                    }
                    effect => effect == Effect::Writes,
                };
                let lacks = |arg: Value| waits.contains(arg.index()) || function[arg].block == body && is_far(arg);
                if is_held || function.args(value).any(lacks) {
                    waits.insert(value.index());
                }
            }
            for &phi in data.phis.iter().filter(|&&phi| function[phi].op == Op::Phi) {
                let next = function.incoming_from(phi, body)?;
                if waits.contains(next.index()) || is_far(next) {
                    is_settled &= !waits.insert(phi.index());
                }
            }
            if is_settled {
                break;
            }
        }
        let (late, early): (Values, Values) = insts().partition(|value| waits.contains(value.index()));
        let loaded: u32 = early.iter().filter(|&&value| is_far(value)).map(|&load| function[load].ty.dwords()).sum();
        let branches = BRANCH_COSTS[usize::from(uniformity.branch_is_divergent(body))];
        let growth = size + branches + late.iter().map(|&value| cost::of(function, value)).sum::<u32>();
        let (preheader, parent, depth) = (shape.preheader(of), shape.loops.parent(of), shape.loops.depth(body));
        ((1..=MAX_LOADED_DWORDS).contains(&loaded) && !waits.contains(function.resolve(condition).index()))
            .then_some(Trip { body, preheader, parent, depth, size, early, late, growth })
    }
}

fn is_vector_load(function: &Function, uniformity: &Uniformity, load: Value) -> bool {
    let space = function.space_of(load);
    let is_unwritten = is_invariant(function, load) || function.access(load).flags.has(AccessFlags::UNCLOBBERED);
    let is_scalar = function[load].op == Op::Load
        && is_unwritten
        && function.access(load).align() >= 4
        && !uniformity.is_divergent(load);
    !is_scalar && !matches!(space, AddressSpace::Local | AddressSpace::Region)
}

/// Takes the deepest loops first. Leaves dead code.
pub(crate) fn overlap_trips(function: &mut Function, shape: &Shape, mut trips: Vec<Trip>) {
    if trips.is_empty() {
        return;
    }
    let sum = |insts: &[Value]| insts.iter().map(|&value| cost::of(function, value)).sum::<u32>();
    let sizes: Vec<u32> = function.blocks.values().map(|data| sum(&data.insts)).collect();
    let mut longest = vec![0; shape.loops.iter().len() + 1];
    let level = |parent: Option<Loop>| parent.map_or(0, |parent| parent.index() + 1);
    for (block, &size) in function.blocks.keys().zip(&sizes) {
        if let Some(around) = shape.loops.innermost(block) {
            let longest = &mut longest[level(shape.loops.parent(around))];
            *longest = size.max(*longest);
        }
    }
    trips.retain(|trip| trip.size * REMAINDER_SHARE > longest[level(trip.parent)]);
    let mut budget = sizes.iter().sum::<u32>() / GROWTH_SHARE;
    trips.sort_by_key(|trip| std::cmp::Reverse(trip.depth));
    trips.retain(|trip| budget.checked_sub(trip.growth).inspect(|&left| budget = left).is_some());
    trips.iter().for_each(|trip| dissolve_phis(function, exit_of(function, trip.body)));
    let mut uses = function.use_counts();
    for trip in &trips {
        let data = &function.blocks[trip.body];
        let own = data.phis.iter().chain(&trip.early).chain(&trip.late).filter(|&&it| function[it].op > Op::Removed);
        let tested = data.terminator.args().iter().map(|&arg| function.resolve(arg));
        for arg in own.clone().flat_map(|&value| function.args(value)).chain(tested) {
            if function[arg].block == trip.body {
                uses[arg.index()] -= 1;
            }
        }
        let results: Values = own.copied().filter(|value| uses[value.index()] > 0).collect();
        let has_register =
            |ty: Type| ty == Type::I1 || ty.bits() == 16 && !ty.is_vector() || ty.bits().is_multiple_of(32);
        if results.iter().all(|&value| has_register(function[value].ty)) {
            overlap(function, trip, &results);
        }
    }
}

fn exit_of(function: &Function, body: Block) -> Block {
    function.blocks[body].terminator.successors().find(|&next| next != body).unwrap_or(body)
}

/// `results` are the values that are used after the loop. Every instruction is copied, so that the originals can stand
/// for the phis at the exit.
fn overlap(function: &mut Function, trip: &Trip, results: &[Value]) {
    let (head, exit) = (trip.body, exit_of(function, trip.body));
    let old = std::mem::take(&mut function.blocks[head]);
    let Terminator::Branch { condition, if_true, .. } = old.terminator else { unreachable!("a trip ends in a test") };
    let phis: Values = old.phis.iter().copied().filter(|&phi| function[phi].op == Op::Phi).collect();
    let entry = |function: &Function, phi, pred| function.incoming_from(phi, pred).expect("an entry for each edge");
    let [both, last] = [(); 2].map(|()| function.add_block());
    let branch = |function: &mut Function, from: Block, copier: &Copier, on: Block, off: Block| {
        let (if_true, if_false) = if if_true == head { (on, off) } else { (off, on) };
        let condition = copier.value(function.resolve(condition));
        function.blocks[from].terminator = Terminator::Branch { condition, if_true, if_false };
        function.blocks[from].loc = old.loc;
    };
    let follow = |function: &Function, first: &Copier, second: &mut Copier| {
        phis.iter().for_each(|&phi| second.map_value(phi, first.value(entry(function, phi, head))));
    };

    let (mut first, mut second) = (Copier::default(), Copier::default());
    phis.iter().for_each(|&phi| first.map_value(phi, function.add_phi(head, function[phi].ty, &[])));
    trip.early.iter().for_each(|&value| first.append(function, value, head));
    branch(function, head, &first, both, last);

    let mut only = first.clone();
    trip.late.iter().for_each(|&value| only.append(function, value, last));
    function.blocks[last].terminator = Terminator::Jump(exit);

    follow(function, &first, &mut second);
    for &value in &trip.early {
        second.append(function, value, both);
        join_steps(function, second.value(value));
    }
    trip.late.iter().for_each(|&value| first.append(function, value, both));
    follow(function, &first, &mut second);
    trip.late.iter().for_each(|&value| second.append(function, value, both));
    let end = function.add_block();
    function.blocks[end].terminator = Terminator::Jump(exit);
    branch(function, both, &second, head, end);

    for &phi in &phis {
        let (start, next) = (entry(function, phi, trip.preheader), second.value(entry(function, phi, head)));
        function.set_incoming(first.value(phi), &[(trip.preheader, start), (both, next)]);
    }
    for &value in results {
        let phi = function.add_phi(exit, function[value].ty, &[(last, only.value(value)), (end, second.value(value))]);
        function.replace(value, phi);
    }
}

/// `p + 4 + 4` is `p + 8`, and `p + 4` is then only an offset in the second trip's accesses.
fn join_steps(function: &mut Function, sum: Value) {
    let step =
        |value: Value| (function[value].op == Op::PtrAdd).then(|| function.as_constant(function.arg(value, 1)))?;
    let Some((outer, inner)) = step(sum).and_then(|outer| Some((outer, step(function.arg(sum, 0))?))) else { return };
    let [middle, amount] = function.operands(sum);
    let total = function.constant(function[amount].ty, outer.wrapping_add(inner));
    function.set_args(sum, &[function.arg(middle, 0), total]);
    function[sum].flags = function[sum].flags & function[middle].flags & Flags::NUW;
}
