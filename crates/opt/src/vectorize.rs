//! Joins loads, or stores, of adjacent bytes within a block.
//!
//! ```text
//! a = load float p                v = load <2 x float> p
//! b = load float (p + 4)    =>    a = unmerge v, 0
//!                                 b = unmerge v, 32
//! ```
//!
//! It needs canonical addresses. A joined load takes the place of the first and a joined store that of the last. The
//! cost is a sort of each block's accesses, and for each one joined a bounded look at those that it passes.

use std::cell::OnceCell;

use smallvec::SmallVec;
use wavec_flow::Uniformity;
use wavec_ir::{Access, AccessFlags, AddressSpace, Block, Builder, Effect, Function, GlobalId, KnownBits, Op, Slot};
use wavec_ir::{Type, Value};

use crate::Context;
use crate::alias::{Location, Memories, is_invariant};

const MAX_PASSED: usize = 128;
const MAX_BYTES: u32 = 16;
const MAX_SCALAR_BYTES: u32 = 64;

pub fn vectorize(function: &mut Function, context: &Context) {
    let mut joiner =
        Joiner { function, context, known: KnownBits::default(), accesses: Vec::new(), uniformity: OnceCell::new() };
    for block in joiner.function.blocks.keys() {
        joiner.gather(block);
        // One kind at a time, so that a load on its way up never meets a store on its way down.
        if joiner.join_in(block, Op::Load) {
            joiner.gather(block);
        }
        joiner.join_in(block, Op::Store);
    }
}

/// Aligns each LDS variable for the widest accesses, as far as its size allows with no padding.
pub fn align_lds(module: &mut wavec_ir::Module) {
    for global in module.globals.values_mut().filter(|global| global.space == AddressSpace::Local && global.size > 0) {
        global.align = global.align.max(1 << global.size.trailing_zeros().min(MAX_BYTES.ilog2()));
    }
}

/// It orders only accesses to its own memory.
fn is_relaxed_atomic(function: &Function, value: Value) -> bool {
    matches!(function[value].op, Op::AtomicRmw | Op::CmpXchg) && function.access(value).is_relaxed()
}

struct Entry {
    value: Value,
    /// In the block's list.
    index: usize,
    location: Option<Location>,
    /// How many entries before it write.
    writes_before: u32,
}

type Chain = SmallVec<[usize; 16]>;

struct Joiner<'a> {
    function: &'a mut Function,
    context: &'a Context<'a>,
    known: KnownBits,
    /// All that reads or writes in the block.
    accesses: Vec<Entry>,
    /// Worked out only if a run of loads is too long for a vector instruction.
    uniformity: OnceCell<Uniformity>,
}

impl Joiner<'_> {
    fn gather(&mut self, block: Block) {
        self.accesses.clear();
        let mut writes_before = 0;
        for index in 0..self.function.blocks[block].insts.len() {
            let value = self.function.blocks[block].insts[index];
            let effect = self.function.effect(value);
            if effect < Effect::Reads {
                continue;
            }
            let mut location = Location::of(self.function, self.context, value);
            if let Some(location) = location.as_mut().filter(|location| location.access.align() < MAX_BYTES) {
                let proved = self.alignment_log2(location.base).min(location.offset.trailing_zeros());
                location.access.align_log2 = location.access.align_log2.max(proved as u8);
                *self.function.access_mut(value) = location.access;
            }
            self.accesses.push(Entry { value, index, location, writes_before });
            writes_before += u32::from(effect == Effect::Writes);
        }
    }

    fn alignment_log2(&mut self, mut pointer: Value) -> u32 {
        let function = &*self.function;
        let mut log2 = MAX_BYTES.ilog2();
        for _ in 0..8 {
            if function[pointer].op == Op::PtrAdd {
                log2 = log2.min(self.known.of(function, function.arg(pointer, 1)).trailing_zeros());
            } else if function[pointer].op != Op::AddrSpaceCast {
                break;
            }
            pointer = function.arg(pointer, 0);
        }
        let mut params = function.signature.params.iter();
        let align = match function[pointer].op {
            Op::GlobalAddress => self.context.globals[GlobalId(function[pointer].imm)].align,
            Op::SlotAddress => function.slots[Slot(function[pointer].imm)].align,
            Op::Param => params
                .find(|param| param.pieces.iter().any(|piece| piece.value == pointer))
                .map_or(1, |param| param.pointee_align),
            _ => 1,
        };
        log2.min(align.max(1).ilog2())
    }

    fn location(&self, entry: usize) -> &Location {
        self.accesses[entry].location.as_ref().expect("a candidate is a simple access")
    }

    fn data_type(&self, entry: usize) -> Type {
        let value = self.accesses[entry].value;
        self.function[if self.function[value].op == Op::Load { value } else { self.function.arg(value, 1) }].ty
    }

    fn join_in(&mut self, block: Block, op: Op) -> bool {
        let mut candidates: Vec<(Value, i64, usize)> = Vec::new();
        for (entry, access) in
            self.accesses.iter().enumerate().filter(|(_, access)| self.function[access.value].op == op)
        {
            let location = access.location.filter(|location| location.bytes < MAX_SCALAR_BYTES);
            let location = location.filter(|_| self.data_type(entry).element_bits().is_multiple_of(8));
            candidates.extend(location.map(|location| (location.base, location.offset, entry)));
        }
        candidates.sort_unstable();
        let mut chains = Vec::new();
        let mut taken = vec![false; if candidates.len() > 1 { self.accesses.len() } else { 0 }];
        for first in 0..candidates.len().saturating_sub(1) {
            if !taken[candidates[first].2] {
                let chain = self.chain(&candidates[first..], &taken, op);
                if chain.len() > 1 {
                    chain.iter().for_each(|&entry| taken[entry] = true);
                    chains.push(chain);
                }
            }
        }
        if !chains.is_empty() {
            self.rewrite(block, op, &mut chains);
        }
        !chains.is_empty()
    }

    /// The longest run from the first candidate that one instruction can access.
    fn chain(&self, candidates: &[(Value, i64, usize)], taken: &[bool], op: Op) -> Chain {
        let first = self.location(candidates[0].2);
        let space = self.function.space_of(self.accesses[candidates[0].2].value);
        let mut chain = Chain::from_slice(&[candidates[0].2]);
        let (mut end, mut best) = (first.end(), 1);
        for &(base, offset, entry) in candidates[1..].iter().take(MAX_PASSED) {
            if base != first.base || offset > end {
                break;
            }
            let next = self.location(entry);
            let bytes = (next.end() - first.offset) as u32;
            let has_same_policy = (next.access.flags.0 ^ first.access.flags.0) & AccessFlags::NONTEMPORAL.0 == 0;
            if offset < end || taken[entry] || !has_same_policy {
                continue;
            }
            chain.push(entry);
            let fits = bytes <= MAX_BYTES || bytes <= MAX_SCALAR_BYTES && self.is_scalar_load(&chain);
            if !fits || !self.can_gather(&chain, op) {
                chain.pop();
                continue;
            }
            end = next.end();
            // The legalizer reads on to the end of an aligned dword.
            let pads = op == Op::Load && bytes == 3 && first.access.align() >= 4 && space.is_constant();
            if pads || self.is_one_instruction(space, bytes, first.access.align()) {
                best = chain.len();
            }
        }
        chain.truncate(best);
        chain
    }

    fn is_scalar_load(&self, chain: &[usize]) -> bool {
        let (function, first) = (&*self.function, self.location(chain[0]));
        let is_unchanged = |&entry: &usize| {
            let load = self.accesses[entry].value;
            function[load].op == Op::Load
                && (function.space_of(load).is_constant() || function.access(load).flags.has(AccessFlags::UNCLOBBERED))
        };
        let analyze = || Uniformity::new(function, &function.shape(), self.context.wave_size());
        first.access.align() >= 4
            && chain.iter().all(is_unchanged)
            && !self.uniformity.get_or_init(analyze).is_divergent(first.base)
    }

    fn is_one_instruction(&self, space: AddressSpace, bytes: u32, align: u32) -> bool {
        let needed = match (space, bytes) {
            (_, 2 | 4) => bytes,
            (AddressSpace::Private, _) if !self.context.has_wide_scratch() => return false,
            (AddressSpace::Local, 12) => 16,
            (AddressSpace::Local, 8 | 16) => bytes / 2,
            (_, 8 | 12 | 16 | 32 | 64) => 4,
            _ => return false,
        };
        let is_global = matches!(space, AddressSpace::Global | AddressSpace::Constant);
        align >= needed || is_global && self.context.has_unaligned_global()
    }

    /// Whether each member can move to the first load or the last store.
    fn can_gather(&self, chain: &[usize], op: Op) -> bool {
        let (first, last) = (*chain.iter().min().expect("a member"), *chain.iter().max().expect("a member"));
        if op == Op::Load && self.accesses[first].writes_before == self.accesses[last].writes_before {
            return true;
        }
        let can_pass = |member: usize, other: &Entry| {
            let (effect, location) = (self.function.effect(other.value), self.location(member));
            match &other.location {
                _ if effect == Effect::Reads && (op == Op::Load || is_invariant(self.function, other.value)) => true,
                Some(other) => !other.may_overlap(location) || is_invariant(self.function, self.accesses[member].value),
                None if effect == Effect::Reads || is_relaxed_atomic(self.function, other.value) => {
                    !Memories::of(self.function.space_of(other.value)).has_any(location.memories)
                }
                None => false,
            }
        };
        last - first <= MAX_PASSED
            && chain.iter().all(|&member| {
                let passed = if op == Op::Load { first..member } else { member + 1..last + 1 };
                self.accesses[passed].iter().all(|other| can_pass(member, other))
            })
    }

    fn rewrite(&mut self, block: Block, op: Op, chains: &mut [Chain]) {
        let anchor =
            |chain: &Chain| *if op == Op::Load { chain.iter().min() } else { chain.iter().max() }.expect("a member");
        chains.sort_unstable_by_key(anchor);
        let insts = std::mem::take(&mut self.function.blocks[block].insts);
        let mut done = 0;
        for chain in chains.iter() {
            let index = self.accesses[anchor(chain)].index;
            self.function.blocks[block].insts.extend(&insts[done..index]);
            done = index;
            self.emit(block, op, chain);
        }
        self.function.blocks[block].insts.extend(&insts[done..]);
    }

    fn emit(&mut self, block: Block, op: Op, chain: &[usize]) {
        let first = *self.location(chain[0]);
        let bits: u32 = chain.iter().map(|&entry| self.data_type(entry).bits()).sum();
        let mut element = self.data_type(chain[0]).element();
        if element.is_pointer() || chain.iter().any(|&entry| self.data_type(entry).element() != element) {
            element = Type::int(bits.min(32));
        }
        let flags = chain.iter().fold(first.access.flags, |flags, &entry| flags & self.location(entry).access.flags);
        let accesses = || chain.iter().map(|&entry| self.location(entry).access);
        let has_same_scopes = accesses().all(|access| access.alias_scopes == first.access.alias_scopes);
        let access = Access {
            flags,
            alias_scopes: if has_same_scopes { first.access.alias_scopes } else { 0 },
            noalias_scopes: accesses().fold(u32::MAX, |common, access| common & access.noalias_scopes),
            ..first.access
        };
        let (ty, leader) = (element.with_lanes(bits / element.bits()), self.accesses[chain[0]].value);
        let mut builder = Builder { loc: self.function[leader].loc, function: self.function, block };
        let mut pointer = builder.function.arg(leader, 0);
        if op == Op::Load && chain.iter().any(|&entry| entry < chain[0]) {
            pointer = add_again(&mut builder, pointer, first.base);
        }
        let members = chain.iter().map(|&entry| self.accesses[entry].value);
        if op == Op::Load {
            let (whole, mut offset) = (builder.access(Op::Load, ty, &[pointer], access), 0);
            for member in members {
                let piece = builder.unmerge(builder.ty(member), whole, offset);
                builder.function.replace(member, piece);
                offset += builder.ty(piece).bits();
            }
        } else {
            let pieces: SmallVec<[Value; 8]> = members.clone().map(|store| builder.function.arg(store, 1)).collect();
            let whole = builder.merge(ty, &pieces);
            builder.access(Op::Store, Type::VOID, &[pointer, whole], access);
            members.for_each(|store| builder.function.remove(store));
        }
    }
}

/// Repeats the additions that lead from `base` to `pointer`, for a load that moves above them.
fn add_again(builder: &mut Builder, pointer: Value, base: Value) -> Value {
    if pointer == base {
        return base;
    }
    let ([inner, offset], flags) = (builder.function.operands(pointer), builder.function[pointer].flags);
    let inner = add_again(builder, inner, base);
    builder.build(Op::PtrAdd, builder.ty(pointer), &[inner, offset], 0, flags)
}
