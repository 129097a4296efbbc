//! Proves that global loads read memory which the kernel has not written.
//!
//! A load is `INVARIANT` if nothing in the kernel can write its object, and `UNCLOBBERED` if no such write can come
//! before it. Each `noalias` parameter is an object, and all other global memory is one more. Other waves run the same
//! code and meet at the same barriers, so their writes matter only where atomics could announce them.

use wavec_ir::{AccessFlags, AddressSpace, Effect, Function, Op, Ordering, ParamFlags, Scope, Value};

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
}

pub fn mark_unchanged_loads(function: &mut Function, context: &Context) {
    if !function.signature.is_kernel {
        return;
    }
    let mut events = Vec::new();
    let mut starts = vec![0];
    let (mut written, mut has_atomics, mut hears_other_agents) = (0, false, false);
    for data in function.blocks.values() {
        for &value in data.insts.iter().filter(|&&value| function.effect(value) >= Effect::Reads) {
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
    let events_of = |block: wavec_ir::Block| &events[starts[block.index()]..starts[block.index() + 1]];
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
    for (block, mut before) in function.blocks.keys().zip(entries) {
        for event in events_of(block) {
            before = step(before, event);
            match *event {
                Event::Load(load, objects) if objects & written == 0 => {
                    function.access_mut(load).flags |= AccessFlags::INVARIANT | AccessFlags::UNCLOBBERED;
                }
                Event::Load(load, objects) if objects & before == 0 => {
                    function.access_mut(load).flags |= AccessFlags::UNCLOBBERED;
                }
                _ => {}
            }
        }
    }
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
        Op::Fence | Op::LoadToLds | Op::BufferLoadToLds | Op::TexelLoad | Op::Intrinsic | Op::DynamicAlloca => None,
        Op::Load | Op::BufferLoad => {
            let is_global = matches!(function.space_of(value), AddressSpace::Global | AddressSpace::BufferResource);
            (is_global && function.access(value).is_simple()).then(|| Event::Load(value, objects()))
        }
        _ => Memories::of(function.space_of(value)).has(Memories::GLOBAL).then(|| Event::Write(objects())),
    }
}
