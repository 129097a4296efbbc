//! Loads and stores, cut into the sizes that each address space offers at their alignment.

use wavec_ir::AddressSpace::*;
use wavec_ir::{Access, AccessFlags, Function, Op, Ordering, Type, Value};

use super::pointer::widen_constant_pointer;
use crate::capabilities::Capabilities;
use crate::class::{RESOURCE, is_register};
use crate::emit::Emit;
use crate::legalizer::{Legalizer, Values};
use crate::pieces::{piece_type, vector_holding};

pub const NO_FLAT: &str =
    "this processor has no flat addressing, and the address space of this generic pointer could not be inferred";

const SIZES: [u32; 8] = [64, 32, 16, 12, 8, 4, 2, 1];

/// The position of a store's value among its operands.
fn data_index(op: Op) -> Option<usize> {
    match op {
        Op::Store => Some(1),
        Op::BufferStore => Some(3),
        _ => None,
    }
}

fn data_type(function: &Function, value: Value) -> Type {
    function[data_index(function[value].op).map_or(value, |index| function.arg(value, index))].ty
}

/// Whether private memory can be reached at all, through a flat pointer.
pub fn may_reach_private(function: &Function, access: &Access) -> bool {
    !access.flags.has(AccessFlags::NOT_PRIVATE) && (!function.signature.is_kernel || !function.slots.is_empty())
}

/// Whether one instruction can move `size` bytes of `value`, from `offset` on.
fn fits(function: &Function, has: Capabilities, value: Value, offset: u32, size: u32) -> bool {
    let (access, op) = (function.access(value).at_offset(offset), function[value].op);
    let (align, space) = (access.align(), function.space_of(value));
    if size > 16 {
        let is_fixed = space == Constant || access.flags.has_any(AccessFlags::INVARIANT | AccessFlags::UNCLOBBERED);
        return op == Op::Load && matches!(space, Global | Constant) && is_fixed && align >= 4 && access.is_simple();
    }
    let is_natural = align >= size.next_power_of_two();
    let is_aligned_for = |unaligned| align >= size.min(4) || has.has(unaligned);
    if size == 12 && !has.has(Capabilities::ACCESS_96) || access.ordering != Ordering::NotAtomic && !is_natural {
        return false;
    }
    match space {
        _ if op != Op::Load && op != Op::Store => true,
        Global | Constant => is_aligned_for(Capabilities::UNALIGNED_GLOBAL),
        Private => {
            is_aligned_for(Capabilities::UNALIGNED_PRIVATE) && (size <= 4 || has.has(Capabilities::WIDE_PRIVATE))
        }
        Local | Region if align >= size.min(4) => is_natural || size == 2 * align,
        Local => has.has(Capabilities::UNALIGNED_LOCAL) && (size <= 4 || has.has(Capabilities::MISALIGNED_WIDE_LOCAL)),
        Flat => {
            let is_whole = size <= 4 || access.ordering != Ordering::NotAtomic;
            has.has(Capabilities::FLAT)
                && is_aligned_for(Capabilities::UNALIGNED_LOCAL | Capabilities::UNALIGNED_PRIVATE)
                && (is_whole || is_natural || has.has(Capabilities::MISALIGNED_WIDE_LOCAL))
                && (is_whole || has.has(Capabilities::WIDE_PRIVATE) || !may_reach_private(function, &access))
        }
        _ => false,
    }
}

pub fn is_one_access(function: &Function, has: Capabilities, value: Value) -> bool {
    let ty = data_type(function, value);
    is_register(ty) && ty != Type::I1 && SIZES.contains(&ty.bytes()) && fits(function, has, value, 0, ty.bytes())
}

pub fn is_one_atomic(function: &Function, has: Capabilities, value: Value) -> bool {
    matches!(function[value].ty.bits(), 32 | 64)
        && match function.space_of(value) {
            _ if matches!(function[value].op, Op::BufferAtomic | Op::BufferCmpXchg) => true,
            Flat => has.has(Capabilities::FLAT),
            space => matches!(space, Global | Local | Region),
        }
}

pub fn atomic(l: &mut Legalizer, value: Value) -> Value {
    redirected(l, value).unwrap_or_else(|| refuse_access(l, value))
}

fn refuse_access(l: &mut Legalizer, value: Value) -> Value {
    let (function, ty) = (l.function(), data_type(l.function(), value));
    let (name, access, space) = (function[value].op.name(), function.access(value), function.space_of(value));
    let message = if space == Flat && !l.has.has(Capabilities::FLAT) {
        NO_FLAT.into()
    } else {
        let atomic = if access.ordering == Ordering::NotAtomic { "" } else { "atomic " };
        let (align, space) = (access.align(), space as u32);
        format!("{atomic}`{name}` of {ty} with alignment {align} is not supported in address space {space}")
    };
    l.refuse(value, message)
}

/// The offset and size of each instruction, or `None` if the access cannot be made.
fn plan(l: &Legalizer, value: Value, bytes: u32) -> Option<smallvec::SmallVec<[(u32, u32); 8]>> {
    let (function, access) = (l.function(), l.function().access(value));
    // Reading on to the end of an aligned unit cannot fault, and saves an instruction.
    let may_overread = function[value].op == Op::Load && access.is_simple();
    let (mut pieces, mut offset) = (smallvec::SmallVec::new(), 0);
    while offset < bytes {
        let left = bytes - offset;
        let padded = if left < 4 { left.next_power_of_two() } else { left.next_multiple_of(4) };
        let most = if may_overread && access.at_offset(offset).align() >= padded.min(4) { padded } else { left };
        let size = SIZES.into_iter().find(|&size| size <= most && fits(function, l.has, value, offset, size))?;
        pieces.push((offset, size));
        offset += size;
    }
    (pieces.len() == 1 || access.ordering == Ordering::NotAtomic).then_some(pieces)
}

/// Emits the part of an access that starts `offset` bytes in.
fn piece(l: &mut Legalizer, value: Value, ty: Type, mut args: Values, offset: u32) -> Value {
    let (op, access) = (l.function()[value].op, l.function().access(value).at_offset(offset));
    match op {
        Op::Load | Op::Store => args[0] = l.advance(args[0], offset),
        _ if offset > 0 => args[1] = l.op(Op::Add, args[1], offset),
        _ => {}
    }
    l.out.access(op, ty, &args, access)
}

/// Makes an access in the space that the hardware has for it, if that is another.
fn redirected(l: &mut Legalizer, value: Value) -> Option<Value> {
    let (inst, access, mut args) = (l.function()[value], *l.function().access(value), l.args(value));
    match l.function().space_of(value) {
        Constant32 => {
            args[0] = widen_constant_pointer(l, Type::pointer(Constant), args[0]);
            Some(l.rebuild(value, inst.ty, &args))
        }
        // No other lane can see it.
        Private if access.ordering != Ordering::NotAtomic => {
            Some(l.access(inst.op, inst.ty, &args, Access { ordering: Ordering::NotAtomic, ..access }))
        }
        BufferFat => {
            let pointer = args.remove(0);
            args.insert_many(
                0,
                [l.extract(RESOURCE, pointer, 32), l.extract(Type::I32, pointer, 0), l.constant(Type::I32, 0)],
            );
            let op = match inst.op {
                Op::Load => Op::BufferLoad,
                Op::Store => Op::BufferStore,
                Op::AtomicRmw => Op::BufferAtomic,
                _ => Op::BufferCmpXchg,
            };
            Some(l.access(op, inst.ty, &args, access))
        }
        _ => None,
    }
}

pub fn load(l: &mut Legalizer, value: Value) -> Value {
    let (ty, args) = (l.ty(value), l.args(value));
    if let Some(result) = redirected(l, value) {
        return result;
    }
    let Some(plan) = plan(l, value, ty.bytes()) else { return refuse_access(l, value) };
    let load = |(offset, size): (u32, u32)| piece(l, value, piece_type(ty, offset * 8, size * 8), args.clone(), offset);
    let pieces: Values = plan.into_iter().map(load).collect();
    l.assemble(ty, &pieces)
}

pub fn store(l: &mut Legalizer, value: Value) -> Value {
    let (ty, mut args) = (data_type(l.function(), value), l.args(value));
    let index = data_index(l.function()[value].op).expect("a store");
    if let Some(result) = redirected(l, value) {
        return result;
    }
    let Some(plan) = plan(l, value, ty.bytes()) else { return refuse_access(l, value) };
    let mut data = args[index];
    if !ty.bits().is_multiple_of(8) {
        let zeros = l.constant(Type::I8, 0);
        data = l.assemble(vector_holding(ty.bytes()), &[data, zeros]);
    }
    let stores = plan.into_iter().map(|(offset, size)| {
        args[index] = l.extract(piece_type(ty, offset * 8, size * 8), data, offset * 8);
        piece(l, value, Type::VOID, args.clone(), offset)
    });
    stores.last().expect("a store has a byte")
}
