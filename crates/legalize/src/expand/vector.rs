//! Shuffles, and lanes chosen by an index.

use wavec_ir::IntPredicate::Eq;
use wavec_ir::Op::*;
use wavec_ir::{Flags, Function, Type, Value, low_mask};

use crate::capabilities::Capabilities;
use crate::class::is_register;
use crate::emit::Emit;
use crate::legalizer::{Legalizer, Values};
use crate::pieces::Runs;

/// Up to this many dwords, a compare and a select for each beat indexing the registers.
const MAX_SELECTED_DWORDS: u32 = 8;

fn has_indexable_dwords(vector: Type) -> bool {
    is_register(vector) && vector.dwords() > MAX_SELECTED_DWORDS
}

fn has_indexable_lanes(vector: Type) -> bool {
    matches!(vector.element_bits(), 32 | 64) && has_indexable_dwords(vector)
}

pub fn is_indexable(function: &Function, _: Capabilities, value: Value) -> bool {
    let vector = function[function.arg(value, 0)].ty;
    let index = function[function.arg(value, function.arg_count(value) - 1)];
    has_indexable_lanes(vector) && index.ty == Type::I32 && index.op != Const
}

pub fn shuffle(l: &mut Legalizer, value: Value) -> Value {
    let (ty, [a, b]) = (l.ty(value), l.operands(value));
    let (function, width, count) = (l.function(), ty.element_bits(), l.ty(a).lanes());
    let mut runs = Runs::default();
    for pick in function.picks(value) {
        match pick {
            index if index < count => runs.push_bits(function, a, index * width, width),
            index if index < 2 * count => runs.push_bits(function, b, (index - count) * width, width),
            _ => runs.push_undefined(width),
        }
    }
    l.compose(ty, runs)
}

/// For lanes that are a fraction of a dword: the vector as dwords or as one short integer, the index of the
/// lane's, and its offset in there.
fn locate(l: &mut Legalizer, vector: Value, index: Value) -> Option<(Value, Value, Value)> {
    let (ty, width) = (l.ty(vector), l.ty(vector).element_bits());
    if !matches!(width, 2 | 4 | 8 | 16) {
        return None;
    }
    let position = l.op(Shl, index, width.ilog2());
    if ty.dwords() <= 2 {
        return Some((l.extract(Type::int(32 * ty.dwords()), vector, 0), l.constant(Type::I32, 0), position));
    }
    let dwords = l.extract(Type::I32.with_lanes(ty.dwords()), vector, 0);
    Some((dwords, l.op(LShr, index, (32 / width).ilog2()), l.op(And, position, 31)))
}

fn dword_at(l: &mut Legalizer, dwords: Value, index: Value) -> Value {
    l.emit(ExtractElement, l.ty(dwords).element(), &[dwords, index], 0, Flags::NONE)
}

/// For lanes of several dwords in a long vector: the vector as dwords, and the index of each of the lane's.
fn spread(l: &mut Legalizer, vector: Value, index: Value) -> Option<(Value, Values)> {
    let (ty, count) = (l.ty(vector), l.ty(vector).element().dwords());
    if !ty.element_bits().is_multiple_of(32) || !has_indexable_dwords(ty) {
        return None;
    }
    let first = l.op(Mul, index, count);
    let indices = (0..count).map(|step| if step == 0 { first } else { l.op(Add, first, step) }).collect();
    Some((l.extract(Type::I32.with_lanes(ty.dwords()), vector, 0), indices))
}

pub fn extract_element(l: &mut Legalizer, value: Value) -> Value {
    let (ty, [vector, index]) = (l.ty(value), l.operands(value));
    let (index, lanes) = (l.resize(ZExt, Type::I32, index), l.ty(vector).lanes());
    if let Some(lane) = l.function().as_constant(index) {
        return l.extract(ty, vector, (lane as u32).min(lanes) * ty.bits());
    }
    if has_indexable_lanes(l.ty(vector)) {
        return l.rebuild(value, ty, &[vector, index]);
    }
    if let Some((dwords, index, offset)) = locate(l, vector, index) {
        let dword = dword_at(l, dwords, index);
        let shifted = l.op(LShr, dword, offset);
        return l.extract(ty, shifted, 0);
    }
    if let Some((dwords, indices)) = spread(l, vector, index) {
        let pieces: Values = indices.iter().map(|&index| dword_at(l, dwords, index)).collect();
        return l.assemble(ty, &pieces);
    }
    (1..lanes).fold(l.extract(ty, vector, 0), |found, lane| {
        let (is_here, element) = (l.icmp(Eq, index, lane), l.extract(ty, vector, lane * ty.bits()));
        l.select(is_here, element, found)
    })
}

fn with_dword(l: &mut Legalizer, dwords: Value, dword: Value, index: Value) -> Value {
    l.emit(InsertElement, l.ty(dwords), &[dwords, dword, index], 0, Flags::NONE)
}

pub fn insert_element(l: &mut Legalizer, value: Value) -> Value {
    let (ty, [vector, element, index]) = (l.ty(value), l.operands(value));
    let (index, width) = (l.resize(ZExt, Type::I32, index), ty.element_bits());
    if let Some(lane) = l.function().as_constant(index) {
        let (offset, mut runs) = ((lane as u32).min(ty.lanes() - 1) * width, Runs::default());
        runs.push_bits(l.function(), vector, 0, offset);
        runs.push_bits(l.function(), element, 0, width);
        runs.push_bits(l.function(), vector, offset + width, ty.bits() - offset - width);
        return l.compose(ty, runs);
    }
    if has_indexable_lanes(ty) {
        return l.rebuild(value, ty, &[vector, element, index]);
    }
    if let Some((dwords, index, offset)) = locate(l, vector, index) {
        let (old, ones) = (dword_at(l, dwords, index), l.constant(l.ty(dwords).element(), low_mask(width)));
        let new = l.extract(l.ty(old), element, 0);
        let (mask, new) = (l.op(Shl, ones, offset), l.op(Shl, new, offset));
        let dword = l.blend(mask, new, old);
        let dwords = with_dword(l, dwords, dword, index);
        return l.extract(ty, dwords, 0);
    }
    if let Some((dwords, indices)) = spread(l, vector, index) {
        let pieces = l.dwords(element).into_iter().zip(indices);
        let dwords = pieces.fold(dwords, |dwords, (dword, index)| with_dword(l, dwords, dword, index));
        return l.extract(ty, dwords, 0);
    }
    let lane = |lane: u32| {
        let (is_here, old) = (l.icmp(Eq, index, lane), l.extract(ty.element(), vector, lane * width));
        l.select(is_here, element, old)
    };
    let lanes: Values = (0..ty.lanes()).map(lane).collect();
    l.assemble(ty, &lanes)
}
