//! Finds loads whose value is already known: from a store, from an earlier load, or from a constant's initializer.
//!
//! Each memory has a chain of the writes that lead to the current point. A load walks back past those that miss it,
//! and the one where it stops is part of its value number.

use wavec_ir::{AccessFlags, Block, Function, GlobalId, Linkage, Op, Rmw, Value};

use super::{Simplifier, Stage};
use crate::alias::{self, Location, Memories};

const MAX_WRITES_PASSED: usize = 16;

/// For each of `Memories::EACH`, the latest entry of `History::writes`.
type State = [u32; 3];

#[derive(Clone, Copy, Default)]
struct Write {
    /// The place and value of a simple store. Any other write ends a walk.
    store: Option<(Location, Value)>,
    before: State,
}

pub(super) struct History {
    writes: Vec<Write>,
    state: State,
    /// At the end of each visited block.
    states: Vec<Option<State>>,
    /// What each block changes, worked out when a loop needs it.
    changes: Vec<Option<Memories>>,
    /// Of the load being visited.
    version: Option<u32>,
}

impl History {
    pub fn new(function: &Function) -> History {
        let count = function.blocks.len();
        History {
            writes: vec![Write::default()],
            state: [0; 3],
            states: vec![None; count],
            changes: vec![None; count],
            version: None,
        }
    }

    pub fn take_version(&mut self) -> Option<u32> {
        self.version.take()
    }

    fn push(&mut self, memories: Memories, store: Option<(Location, Value)>) {
        self.writes.push(Write { store, before: self.state });
        for (latest, _) in self.state.iter_mut().zip(Memories::EACH).filter(|(_, each)| memories.has(*each)) {
            *latest = self.writes.len() as u32 - 1;
        }
    }

    fn changed_in(&mut self, function: &Function, block: Block) -> Memories {
        let changes = function.blocks[block].insts.iter().map(|&value| Memories::changed_by(function, value));
        *self.changes[block.index()].get_or_insert_with(|| changes.fold(Memories::NONE, |all, one| all | one))
    }
}

impl Simplifier<'_> {
    pub(super) fn enter_memory(&mut self) {
        if self.stage == Stage::Legal {
            return;
        }
        let (loops, mut changed, mut first) = (&self.shape.loops, Memories::NONE, None);
        for &pred in self.shape.cfg.preds(self.block) {
            match self.memory.states[pred.index()] {
                Some(state) => {
                    let first: &mut State = first.get_or_insert(state);
                    (0..3)
                        .filter(|&index| first[index] != state[index])
                        .for_each(|index| changed |= Memories::EACH[index]);
                }
                None if !loops.is_reducible() => changed = Memories::ALL,
                None => {}
            }
        }
        if let Some(entered) = loops.innermost(self.block).filter(|_| loops.is_header(self.block)) {
            loops.blocks(entered).iter().for_each(|&block| changed |= self.memory.changed_in(self.function, block));
        }
        self.memory.state = first.unwrap_or_default();
        if changed != Memories::NONE {
            self.memory.push(changed, None);
        }
    }

    pub(super) fn leave_memory(&mut self) {
        self.memory.states[self.block.index()] = Some(self.memory.state);
    }

    pub(super) fn record_write(&mut self, value: Value) {
        let changed = Memories::changed_by(self.function, value);
        if changed != Memories::NONE && self.stage != Stage::Legal {
            let store = Location::of(self.function, self.context, value).map(|location| (location, self.arg(value, 1)));
            self.memory.push(changed, store);
        }
    }

    pub(super) fn fold_access(&mut self, value: Value) -> Option<Value> {
        if self.stage == Stage::Generic {
            self.rewrite_address(value);
        }
        self.weaken_idle_atomic(value);
        let op = self.function[value].op;
        if !matches!(op, Op::Load | Op::BufferLoad) || !self.function.access(value).is_simple() {
            return None;
        }
        if let Some(constant) = self.load_from_initializer(value) {
            return Some(constant);
        }
        if alias::is_invariant(self.function, value) {
            self.memory.version = Some(0);
            return None;
        }
        let memories = Memories::of(self.function.space_of(value));
        let chain = Memories::EACH.iter().position(|&each| each == memories);
        match (chain, Location::of(self.function, self.context, value)) {
            _ if self.stage == Stage::Legal => {}
            (Some(chain), Some(location)) => return self.look_back(value, &location, chain),
            (Some(chain), None) => self.memory.version = Some(self.memory.state[chain]),
            (None, _) => self.memory.version = self.memory.state.into_iter().max(),
        }
        None
    }

    /// An atomic that changes nothing and releases nothing is an atomic load.
    fn weaken_idle_atomic(&mut self, value: Value) {
        let (inst, access) = (self.function[value], *self.function.access(value));
        if inst.op == Op::AtomicRmw
            && matches!(access.rmw, Rmw::Add | Rmw::Sub | Rmw::Or | Rmw::Xor)
            && self.constant_arg(value, 1) == Some(0)
            && !access.ordering.releases()
            && !access.flags.has(AccessFlags::VOLATILE)
        {
            self.function.rewrite(value, Op::Load, &[self.arg(value, 0)], inst.imm);
            self.function.access_mut(value).rmw = Rmw::default();
        }
    }

    fn look_back(&mut self, load: Value, location: &Location, chain: usize) -> Option<Value> {
        let mut latest = self.memory.state[chain];
        for _ in 0..MAX_WRITES_PASSED {
            let write = &self.memory.writes[latest as usize];
            let Some((stored, value)) = &write.store else { break };
            if !stored.may_overlap(location) {
                latest = write.before[chain];
                continue;
            }
            let (ty, value) = (self.ty(load), self.function.resolve(*value));
            let is_whole_bytes = |ty: wavec_ir::Type| ty.element_bits().is_multiple_of(8);
            if stored.base == location.base
                && stored.offset <= location.offset
                && location.end() <= stored.end()
                && (ty == self.ty(value) || is_whole_bytes(ty) && is_whole_bytes(self.ty(value)))
            {
                let offset = (location.offset - stored.offset) as u32 * 8;
                return Some(self.extract(ty, value, offset));
            }
            break;
        }
        self.memory.version = Some(latest);
        None
    }

    fn load_from_initializer(&mut self, load: Value) -> Option<Value> {
        let (base, offset) = alias::split_offset(self.function, self.arg(load, 0));
        if self.function[base].op != Op::GlobalAddress || self.function[load].op != Op::Load {
            return None;
        }
        let (global, ty) = (&self.context.globals[GlobalId(self.function[base].imm)], self.ty(load));
        let initializer = global.initializer.as_ref()?;
        let start = u64::try_from(offset).ok()?;
        let end = start + u64::from(ty.bytes());
        if !global.constant
            || global.externally_initialized
            || global.symbol.linkage == Linkage::Weak
            || end > global.size
            || initializer.addresses.iter().any(|stored| stored.offset < end && start < stored.offset + 8)
        {
            self.function.access_mut(load).flags |=
                if global.constant { AccessFlags::INVARIANT } else { AccessFlags::NONE };
            return None;
        }
        let mut words = smallvec::SmallVec::<[u64; 8]>::from_elem(0, ty.bytes().div_ceil(8) as usize);
        for (index, &byte) in initializer.bytes.iter().skip(start as usize).take(ty.bytes() as usize).enumerate() {
            words[index / 8] |= u64::from(byte) << (index % 8 * 8);
        }
        Some(self.function.wide_constant(ty, &words))
    }
}
