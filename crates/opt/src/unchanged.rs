//! Proves that global loads read memory which the kernel has not written.
//!
//! A load is `INVARIANT` if nothing in the kernel can write its object, and `UNCLOBBERED` if no such write can come
//! before it. Each `noalias` parameter is an object, and all other global memory is one more. Other waves run the same
//! code and meet at the same barriers, so their writes matter only where atomics could announce them.
//!
//! By the same token, the fences around a barrier that no write comes before have no global memory to make visible. The
//! first of them still keeps earlier loads from seeing later writes, unless another barrier will do so in time.

use wavec_base::{BitSet, Block};
use wavec_ir::{AccessFlags, AddressSpace, Effect, Function, Intrinsic, Op, Ordering, ParamFlags, Scope, Value};

use crate::Context;
use crate::alias::{Memories, Object, param_flags};

/// A bit for each object.
type Objects = u64;
const SHARED_OBJECT: Objects = 1;

enum Event {
    Load(Value, Objects),
    Write(Objects),
    /// Writes of other work-items may become visible.
    Acquire,
    /// A barrier between a release and an acquire of global memory in the workgroup.
    Barrier([Value; 2]),
}

pub fn mark_unchanged_loads(function: &mut Function, context: &Context) {
    if !function.signature.is_kernel {
        return;
    }
    let mut events = Vec::new();
    let mut starts = vec![0];
    let (mut written, mut has_atomics, mut hears_other_agents) = (0, false, false);
    for data in function.blocks.values() {
        for (index, &value) in data.insts.iter().enumerate().filter(|entry| function.effect(*entry.1) >= Effect::Reads)
        {
            events.extend(global_fences(function, &data.insts[index..]).map(Event::Barrier));
            has_atomics |= matches!(function[value].op, Op::BufferAtomic | Op::BufferCmpXchg | Op::TexelAtomic);
            if function[value].op.is_access() && !function.access(value).is_simple() {
                let access = function.access(value);
                has_atomics |= function[value].op != Op::Fence;
                if access.ordering != Ordering::Release {
                    hears_other_agents |= access.scope >= Scope::Agent;
                    events.push(Event::Acquire);
                }
            }
            events.extend(event_of(function, context, value));
            if let Some(Event::Write(objects)) = events.last() {
                written |= objects;
            }
        }
        starts.push(events.len());
    }
    if has_atomics && hears_other_agents {
        written |= SHARED_OBJECT;
    }
    let step = |before: Objects, event: &Event| match *event {
        Event::Write(objects) => before | objects,
        Event::Acquire if has_atomics => before | written,
        _ => before,
    };
    let events_of = |block: Block| &events[starts[block.index()]..starts[block.index() + 1]];
    let mut entries: Vec<Objects> = vec![0; function.blocks.len()];
    // A block comes back only when its set has grown.
    let mut work: Vec<_> = function.blocks.keys().rev().collect();
    while let Some(block) = work.pop() {
        let exit = events_of(block).iter().fold(entries[block.index()], step);
        for succ in function.blocks[block].terminator.successors() {
            if exit & !entries[succ.index()] != 0 {
                entries[succ.index()] |= exit;
                work.push(succ);
            }
        }
    }
    let has_barrier = !has_atomics && events.iter().any(|event| matches!(event, Event::Barrier(_)));
    let writes_ahead = if has_barrier { blocks_before_writes(function, &events_of) } else { BitSet::default() };
    for (block, mut before) in function.blocks.keys().zip(entries) {
        for (index, event) in events_of(block).iter().enumerate() {
            before = step(before, event);
            match *event {
                Event::Load(load, objects) if objects & written == 0 => {
                    function.access_mut(load).flags |= AccessFlags::INVARIANT | AccessFlags::UNCLOBBERED;
                }
                Event::Load(load, objects) if objects & before == 0 => {
                    function.access_mut(load).flags |= AccessFlags::UNCLOBBERED;
                }
                Event::Barrier([release, acquire]) if before == 0 && !has_atomics => {
                    function.access_mut(acquire).flags |= AccessFlags::SKIPS_GLOBAL;
                    let (earlier, later) = (&events_of(block)[..index], &events_of(block)[index + 1..]);
                    let follows_load = earlier.iter().any(|event| matches!(event, Event::Load(..)));
                    if follows_load && !writes_first(later).unwrap_or(writes_ahead.contains(block.index())) {
                        function.access_mut(release).flags |= AccessFlags::SKIPS_GLOBAL;
                    }
                }
                _ => {}
            }
        }
    }
}

/// The workgroup's barrier that starts `insts`, from its release to its acquire.
#[inline]
pub(crate) fn fenced_barrier<'a>(function: &Function, insts: &'a [Value]) -> Option<&'a [Value]> {
    let fence = |index: usize, ordering| {
        let access = function.access(*insts.get(index).filter(|&&value| function[value].op == Op::Fence)?);
        ((access.ordering, access.scope) == (ordering, Scope::Workgroup)).then(|| &insts[..=index])
    };
    fence(0, Ordering::Release)?;
    let is = |index: usize, intrinsic| {
        let is_for_all = |value| function.args(value).all(|id| function.as_signed_constant(id) == Some(-1));
        insts.get(index).is_some_and(|&value| function.intrinsic(value) == Some(intrinsic) && is_for_all(value))
    };
    let is_split = is(1, Intrinsic::BarrierSignal) && is(2, Intrinsic::BarrierWait);
    fence(if is_split { 3 } else { is(1, Intrinsic::Barrier).then_some(2)? }, Ordering::Acquire)
}

/// The fences of such a barrier, if they order global memory.
fn global_fences(function: &Function, insts: &[Value]) -> Option<[Value; 2]> {
    let barrier = fenced_barrier(function, insts)?;
    let fences = [barrier[0], barrier[barrier.len() - 1]];
    fences.iter().all(|&fence| !function.access(fence).flags.has(AccessFlags::SKIPS_GLOBAL)).then_some(fences)
}

/// Whether a write comes before any barrier. `None` if there is neither.
fn writes_first(events: &[Event]) -> Option<bool> {
    events.iter().find_map(|event| match event {
        Event::Write(1..) => Some(true),
        Event::Barrier(_) => Some(false),
        _ => None,
    })
}

/// The blocks from whose end a write can be reached with no barrier between.
fn blocks_before_writes<'a>(function: &Function, events_of: &dyn Fn(Block) -> &'a [Event]) -> BitSet {
    let (cfg, mut found) = (function.cfg(), BitSet::default());
    let mut work: Vec<Block> = function.blocks.keys().filter(|&it| writes_first(events_of(it)) == Some(true)).collect();
    while let Some(block) = work.pop() {
        let new = cfg.preds(block).iter().filter(|pred| found.insert(pred.index()));
        work.extend(new.filter(|&&pred| writes_first(events_of(pred)).is_none()));
    }
    found
}

fn event_of(function: &Function, context: &Context, value: Value) -> Option<Event> {
    let objects = || match Object::behind(function, context, function.arg(value, 0)) {
        Object::Exclusive(root) if function[root].op == Op::SlotAddress => 0,
        Object::Exclusive(root) if param_flags(function, root).has(ParamFlags::READONLY) => 0,
        Object::Exclusive(root) => 2 << (function[root].imm % 63),
        Object::Argument | Object::Variable(_) => SHARED_OBJECT,
        Object::Unknown => Objects::MAX,
    };
    match function[value].op {
        Op::Call => Some(Event::Write(Objects::MAX)),
        Op::Assembly => function.assembly_of(value).touches_memory.then_some(Event::Write(Objects::MAX)),
        Op::Fence | Op::LoadToLds | Op::BufferLoadToLds | Op::Intrinsic | Op::DynamicAlloca => None,
        Op::TexelLoad => function.access(value).is_simple().then_some(Event::Load(value, Objects::MAX)),
        Op::Load | Op::BufferLoad => {
            let is_global = matches!(function.space_of(value), AddressSpace::Global | AddressSpace::BufferResource);
            (is_global && function.access(value).is_simple()).then(|| Event::Load(value, objects()))
        }
        _ => Memories::of(function.space_of(value)).has(Memories::GLOBAL).then(|| Event::Write(objects())),
    }
}
