//! Keeps stack slots in registers.
//!
//! A slot whose address goes only to loads, stores and short copies is cut at both ends of every access, and each part
//! becomes an SSA variable. An access that spans parts merges or splits them, so types may be mixed freely:
//!
//! ```text
//! store slot, <2 x float> v          a = unmerge float v, 32
//! a = load float (slot + 4)     =>
//! ```
//!
//! A small array with variable indices becomes a vector. A function without slots costs nothing.

use smallvec::SmallVec;
use wavec_base::Dominators;
use wavec_ir::{Access, AddressSpace, Block, Builder, Flags, Function, Op, Type, Value};

use crate::ssa::Ssa;

/// Promoting a slot that holds another's address frees that one for the next round.
const MAX_ROUNDS: usize = 4;
const MAX_COPY_BYTES: u64 = 512;
/// Indexing a vector takes a compare and a select for each element.
const MAX_INDEXED_ELEMENTS: u32 = 16;
const MAX_INDEXED_SELECTS: u32 = 2048;

/// Promotes the slots whose accesses all have constant offsets.
pub fn promote_slots(function: &mut Function) {
    for _ in 0..MAX_ROUNDS {
        if !promote(function, false) {
            break;
        }
    }
}

/// Also promotes small arrays with variable indices. It runs after unrolling has made constant those that it can.
pub(crate) fn promote_with_indices(function: &mut Function) -> bool {
    promote(function, true)
}

#[derive(Clone, Copy)]
struct Place {
    slot: usize,
    offset: Option<i64>,
}

#[derive(Clone, Copy)]
struct Use {
    /// `None` for a variable index.
    offset: Option<u32>,
    bytes: u32,
    /// `VOID` for a copy or a fill.
    ty: Type,
    block: Block,
    writes: bool,
}

#[derive(Clone, Copy)]
struct Part {
    offset: u32,
    ty: Type,
}

#[derive(Clone, Default)]
struct Plan {
    escapes: bool,
    uses: Vec<Use>,
    /// Empty if the slot stays in memory.
    parts: Vec<Part>,
    first_variable: usize,
}

impl Plan {
    fn parts_within(&self, offset: u32, bytes: u32) -> std::ops::Range<usize> {
        let index = |offset| self.parts.partition_point(|part| part.offset < offset);
        index(offset)..index(offset + bytes)
    }

    /// Cuts at the ends of all accesses, and gives each part the type of one that fits it exactly.
    fn cut_at_accesses(&mut self) {
        let mut cuts = Vec::new();
        for &Use { offset, bytes, .. } in &self.uses {
            cuts.extend(offset.into_iter().flat_map(|offset| [(offset, 1), (offset + bytes, -1)]));
        }
        cuts.sort_unstable();
        let mut covering = 0;
        for pair in cuts.windows(2) {
            covering += pair[0].1;
            if covering > 0 && pair[0].0 < pair[1].0 {
                self.add_parts(pair[0].0, pair[1].0);
            }
        }
        for index in 0..self.uses.len() {
            let Use { offset, bytes, ty, .. } = self.uses[index];
            let range = self.parts_within(offset.unwrap_or(0), bytes);
            if range.len() == 1 && ty.bits() == bytes * 8 {
                self.parts[range.start].ty = ty;
            }
        }
    }

    fn add_parts(&mut self, mut offset: u32, end: u32) {
        while offset < end {
            let ty = match end - offset {
                left if left % 4 == 0 && left <= 128 => Type::I32.with_lanes(left / 4),
                left => Type::int(8 << left.min(4).ilog2()),
            };
            self.parts.push(Part { offset, ty });
            offset += ty.bytes();
        }
    }

    /// Cuts into equal elements, if every access is made of whole ones and there are few.
    fn cut_into_elements(&mut self, size: u32) {
        let indexed = || self.uses.iter().filter(|access| access.offset.is_none());
        let Some(element) = indexed().map(|access| access.ty.element()).min_by_key(|ty| ty.bits()) else { return };
        let (bytes, count) = (element.bytes(), size / element.bytes());
        let whole = |access: &Use| (access.offset.unwrap_or(0) | access.bytes | size).is_multiple_of(bytes);
        if matches!(element.bits(), 8 | 16 | 32 | 64)
            && (2..=MAX_INDEXED_ELEMENTS).contains(&count)
            && self.uses.iter().all(whole)
            && indexed().map(|access| u64::from(access.bytes / bytes * count)).sum::<u64>()
                <= MAX_INDEXED_SELECTS.into()
        {
            self.parts = (0..count).map(|index| Part { offset: index * bytes, ty: element }).collect();
        }
    }
}

fn promote(function: &mut Function, allow_indices: bool) -> bool {
    if function.slots.values().all(|slot| slot.size == 0) {
        return false;
    }
    let cfg = function.drop_unreachable_blocks();
    let mut survey = Survey::new(function);
    cfg.order().iter().for_each(|&block| survey.visit_block(function, block));
    cfg.order().iter().for_each(|&block| survey.visit_edges(function, block));
    let Survey { places, mut plans } = survey;
    for (plan, slot) in plans.iter_mut().zip(function.slots.values_mut()).filter(|(plan, _)| !plan.escapes) {
        if plan.uses.iter().all(|access| access.offset.is_some()) {
            plan.cut_at_accesses();
        } else if allow_indices {
            plan.cut_into_elements(slot.size);
        }
        if plan.uses.is_empty() || !plan.parts.is_empty() {
            slot.size = 0;
        }
    }
    if plans.iter().all(|plan| plan.parts.is_empty()) {
        return false;
    }
    let dominators = Dominators::new(&cfg);
    let mut ssa = Ssa::new(&cfg, &dominators);
    declare_variables(function, &mut plans, &mut ssa);
    let mut rewriter = Rewriter { builder: Builder::new(function, Block::ENTRY), places, plans: &plans, ssa };
    dominators.preorder().iter().for_each(|&block| rewriter.rewrite_block(block));
    rewriter.ssa.finish(rewriter.builder.function);
    function.sweep();
    true
}

fn declare_variables(function: &mut Function, plans: &mut [Plan], ssa: &mut Ssa) {
    let mut count = 0;
    for plan in plans.iter_mut().filter(|plan| !plan.parts.is_empty()) {
        plan.first_variable = count;
        count += plan.parts.len();
        let mut writers = vec![Vec::new(); plan.parts.len()];
        // Only a part that some block reads before writing it needs phis.
        let mut crosses_blocks = vec![false; plan.parts.len()];
        for access in &plan.uses {
            let range = access.offset.map_or(0..plan.parts.len(), |offset| plan.parts_within(offset, access.bytes));
            for part in range {
                if writers[part].last() != Some(&access.block) {
                    crosses_blocks[part] |= !access.writes || access.offset.is_none();
                    writers[part].extend(access.writes.then_some(access.block));
                }
            }
        }
        for ((part, writers), crosses_blocks) in plan.parts.iter().zip(writers).zip(crosses_blocks) {
            ssa.declare(function, part.ty, if crosses_blocks { writers } else { Vec::new() });
        }
    }
}

struct Survey {
    places: Vec<Option<Place>>,
    plans: Vec<Plan>,
}

impl Survey {
    fn new(function: &Function) -> Survey {
        let place = |value| {
            let inst: &wavec_ir::Inst = &function[value];
            (inst.op == Op::SlotAddress).then_some(Place { slot: inst.imm as usize, offset: Some(0) })
        };
        Survey { places: function.values().map(place).collect(), plans: vec![Plan::default(); function.slots.len()] }
    }

    fn visit_block(&mut self, function: &Function, block: Block) {
        for &value in function.blocks[block].insts.iter().filter(|&&value| function[value].op > Op::Removed) {
            // Last operand first, since a copy reads its source before it writes.
            for (index, arg) in function.args(value).enumerate().rev() {
                if let Some(place) = self.places[arg.index()] {
                    self.plans[place.slot].escapes |= self.visit_use(function, value, index, place).is_none();
                }
            }
        }
    }

    fn visit_edges(&mut self, function: &Function, block: Block) {
        let data = &function.blocks[block];
        let returned = data.terminator.args().iter().map(|&arg| function.resolve(arg));
        for arg in data.phis.iter().flat_map(|&phi| function.args(phi)).chain(returned) {
            if let Some(place) = self.places[arg.index()] {
                self.plans[place.slot].escapes = true;
            }
        }
    }

    /// `None` if this use needs the slot to be in memory.
    fn visit_use(&mut self, function: &Function, user: Value, index: usize, place: Place) -> Option<()> {
        let inst = &function[user];
        let (ty, bytes) = match (inst.op, index) {
            (Op::AddrSpaceCast, _) if matches!(inst.ty.space(), Some(AddressSpace::Flat | AddressSpace::Private)) => {
                self.places[user.index()] = Some(place);
                return Some(());
            }
            (Op::PtrAdd, 0) => {
                let step = function.as_signed_constant(function.arg(user, 1));
                let offset = place.offset.zip(step).map(|(offset, step)| offset.wrapping_add(step));
                self.places[user.index()] = Some(Place { offset, ..place });
                return Some(());
            }
            (Op::Load | Op::Store, 0) => {
                let ty = if inst.op == Op::Load { inst.ty } else { function[function.arg(user, 1)].ty };
                let is_padded = ty.bits() % 8 != 0;
                let is_aligned = function.access(user).align() >= ty.element().bytes();
                if is_padded && ty.is_vector() || place.offset.is_none() && (is_padded || !is_aligned) {
                    return None;
                }
                (ty, ty.bytes())
            }
            (Op::MemCpy | Op::MemMove | Op::MemSet, _) if place.offset.is_some() => {
                let bytes = function.as_constant(function.arg(user, 2))?;
                (Type::VOID, (1..=MAX_COPY_BYTES).contains(&bytes).then_some(bytes as u32)?)
            }
            _ => return None,
        };
        let slot = function.slots[wavec_ir::Slot(place.slot as u32)];
        let fits = (0..=i64::from(slot.size) - i64::from(bytes)).contains(&place.offset.unwrap_or(0));
        let is_aligned = place.offset.is_some() || slot.align >= ty.element().bytes();
        let (offset, writes) = (place.offset.map(|offset| offset as u32), inst.op != Op::Load && index == 0);
        self.plans[place.slot].uses.push(Use { offset, bytes, ty, block: inst.block, writes });
        (fits && is_aligned && function.access(user).is_simple()).then_some(())
    }
}

struct Rewriter<'a> {
    builder: Builder<'a>,
    places: Vec<Option<Place>>,
    plans: &'a [Plan],
    ssa: Ssa<'a>,
}

impl<'a> Rewriter<'a> {
    fn rewrite_block(&mut self, block: Block) {
        self.builder.block = block;
        self.ssa.enter(block);
        // A load that is replaced by a slot's address does not make its users that slot's: that slot escapes.
        for value in std::mem::take(&mut self.builder.function.blocks[block].insts) {
            self.builder.loc = self.builder.function[value].loc;
            if self.rewrite(value).is_none() {
                self.builder.keep(value);
            }
        }
        self.ssa.leave();
    }

    fn promoted(&self, access: Value, index: usize) -> Option<(&'a Plan, Option<u32>)> {
        let place = (*self.places.get(self.builder.function.arg(access, index).index())?)?;
        let plan = &self.plans[place.slot];
        (!plan.parts.is_empty()).then_some((plan, place.offset.map(|offset| offset as u32)))
    }

    fn rewrite(&mut self, value: Value) -> Option<()> {
        let inst = self.builder.function[value];
        match inst.op {
            Op::Load => {
                let loaded = match self.promoted(value, 0)? {
                    (plan, Some(offset)) => self.read(plan, offset, inst.ty),
                    (plan, None) => self.read_indexed(plan, value),
                };
                self.builder.function.replace(value, loaded);
                return Some(());
            }
            Op::Store => match self.promoted(value, 0)? {
                (plan, Some(offset)) => self.write(plan, offset, self.builder.function.arg(value, 1)),
                (plan, None) => self.write_indexed(plan, value),
            },
            Op::MemSet => {
                let (plan, offset) = self.promoted(value, 0)?;
                let [_, byte, length] = self.builder.function.operands(value);
                let bytes = self.builder.function.as_constant(length)? as u32;
                let filled = self.join(Type::I8.with_lanes(bytes), &vec![byte; bytes as usize]);
                self.write(plan, offset?, filled);
            }
            Op::MemCpy | Op::MemMove => self.copy(value)?,
            _ => return None,
        }
        self.builder.function.remove(value);
        Some(())
    }

    fn join(&mut self, ty: Type, pieces: &[Value]) -> Value {
        match *pieces {
            [only] => self.builder.cast(Op::Bitcast, ty, only),
            _ => self.builder.merge(ty, pieces),
        }
    }

    fn piece(&mut self, ty: Type, whole: Value, byte_offset: u32) -> Value {
        if self.builder.ty(whole).bits() == ty.bits() {
            self.builder.cast(Op::Bitcast, ty, whole)
        } else {
            self.builder.unmerge(ty, whole, byte_offset * 8)
        }
    }

    fn read(&mut self, plan: &Plan, offset: u32, ty: Type) -> Value {
        let range = plan.parts_within(offset, ty.bytes());
        let pieces: SmallVec<[Value; 8]> = range.map(|part| self.ssa.read(plan.first_variable + part)).collect();
        let whole = self.join(padded(ty), &pieces);
        self.builder.cast(Op::Trunc, ty, whole)
    }

    fn write(&mut self, plan: &Plan, offset: u32, value: Value) {
        let ty = padded(self.builder.ty(value));
        let whole = self.builder.cast(Op::ZExt, ty, value);
        for index in plan.parts_within(offset, ty.bytes()) {
            let piece = self.piece(plan.parts[index].ty, whole, plan.parts[index].offset - offset);
            self.ssa.write(plan.first_variable + index, piece);
        }
    }

    /// The whole array as a vector, and the index of each element of an access of `bytes` bytes.
    fn index(&mut self, plan: &Plan, access: Value, bytes: u32) -> (Value, SmallVec<[Value; 4]>) {
        let element = plan.parts[0].ty;
        let mut pointer = self.builder.function.arg(access, 0);
        let mut offset = self.builder.function.constant(Type::I32, 0);
        while self.builder.function[pointer].op != Op::SlotAddress {
            if self.builder.function[pointer].op == Op::PtrAdd {
                let step = self.builder.cast(Op::Trunc, Type::I32, self.builder.function.arg(pointer, 1));
                offset = self.builder.op(Op::Add, &[step, offset]);
            }
            pointer = self.builder.function.arg(pointer, 0);
        }
        let shift = self.builder.function.constant(Type::I32, element.bytes().ilog2().into());
        let first = self.builder.build(Op::AShr, Type::I32, &[offset, shift], 0, Flags::EXACT);
        let indices = (0..bytes / element.bytes()).map(|index| {
            let index = self.builder.function.constant(Type::I32, index.into());
            self.builder.op(Op::Add, &[first, index])
        });
        let indices = indices.collect();
        (self.read(plan, 0, element.with_lanes(plan.parts.len() as u32)), indices)
    }

    fn read_indexed(&mut self, plan: &Plan, load: Value) -> Value {
        let ty = self.builder.ty(load);
        let (vector, mut pieces) = self.index(plan, load, ty.bytes());
        for piece in &mut pieces {
            *piece = self.builder.build(Op::ExtractElement, plan.parts[0].ty, &[vector, *piece], 0, Flags::NONE);
        }
        self.join(ty, &pieces)
    }

    fn write_indexed(&mut self, plan: &Plan, store: Value) {
        let (value, element) = (self.builder.function.arg(store, 1), plan.parts[0].ty);
        let (mut vector, indices) = self.index(plan, store, self.builder.ty(value).bytes());
        for (lane, index) in indices.into_iter().enumerate() {
            let piece = self.piece(element, value, lane as u32 * element.bytes());
            vector = self.builder.op(Op::InsertElement, &[vector, piece, index]);
        }
        self.write(plan, 0, vector);
    }

    /// The side of a copy that stays in memory is accessed part by part.
    fn copy(&mut self, copy: Value) -> Option<()> {
        let (to, from) = (self.promoted(copy, 0), self.promoted(copy, 1));
        let (plan, offset) = to.or(from)?;
        let [destination, source, length] = self.builder.function.operands(copy);
        let (offset, bytes) = (offset?, self.builder.function.as_constant(length)? as u32);
        if let Some(((from, from_offset), _)) = from.zip(to) {
            let whole = self.read(from, from_offset?, Type::I8.with_lanes(bytes));
            self.write(plan, offset, whole);
            return Some(());
        }
        let access = *self.builder.function.access(copy);
        let (pointer, align) = if to.is_some() { (source, access.aux.max(1)) } else { (destination, access.align()) };
        for index in plan.parts_within(offset, bytes) {
            let (Part { offset: start, ty }, variable) = (plan.parts[index], plan.first_variable + index);
            let pointer = self.builder.offset_pointer(pointer, start - offset);
            let access = Access::aligned(align).at_offset(start - offset);
            if to.is_some() {
                let loaded = self.builder.access(Op::Load, ty, &[pointer], access);
                self.ssa.write(variable, loaded);
            } else {
                self.builder.access(Op::Store, Type::VOID, &[pointer, self.ssa.read(variable)], access);
            }
        }
        Some(())
    }
}

/// The type that fills the bytes which a store of `ty` writes.
fn padded(ty: Type) -> Type {
    if ty.bits().is_multiple_of(8) { ty } else { Type::int(ty.bytes() * 8) }
}
