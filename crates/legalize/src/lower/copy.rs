//! `memcpy`, `memmove` and `memset`: straight code for small constant lengths, and otherwise loops.

use wavec_ir::IntPredicate::*;
use wavec_ir::Op::*;
use wavec_ir::{Access, Type, Value};

use super::Lowerer;
use crate::emit::{Emit, Operand};

/// The widest access to ordinary memory.
const CHUNK: u32 = 16;
/// Straight code holds all the bytes of a move in registers: this is a quarter of a lane's vector registers.
const MAX_STRAIGHT: u64 = 256;

#[derive(Clone, Copy)]
struct Transfer {
    destination: Value,
    /// A pointer, or a dword with the byte to set in each place.
    source: Value,
    write: Access,
    /// `None` for a `memset`.
    read: Option<Access>,
}

pub fn lower(out: &mut Lowerer, value: Value) {
    let (op, [destination, mut source, length]) = (out.function()[value].op, out.operands(value));
    let access = *out.function().access(value);
    let write = Access { aux: 0, ..access };
    let read = (op != MemSet).then(|| Access { align_log2: access.aux.max(1).ilog2() as u8, ..write });
    if op == MemSet {
        source = out.0.merge(Type::I32, &[source; 4]);
    }
    let transfer = Transfer { destination, source, write, read };
    if let Some(bytes @ ..=MAX_STRAIGHT) = out.function().as_constant(length) {
        return transfer.straight(out, 0, bytes as u32, 0, op == MemMove);
    }
    let spaces = [destination, source].map(|pointer| out.ty(pointer).space());
    let is_short = spaces.iter().flatten().any(|space| space.pointer_bits() == 32)
        || out.ty(length).bits() <= 32
        || out.function().as_constant(length).is_some_and(|bytes| bytes <= u32::MAX.into());
    let length = out.resize(ZExt, if is_short { Type::I32 } else { Type::I64 }, length);
    match spaces {
        [Some(to), Some(from)] if op == MemMove && to.may_overlap(from) => {
            // A flat pointer that overlaps a short one has its address in the low half. Otherwise either way will do.
            let common = Type::int(to.pointer_bits().min(from.pointer_bits()));
            let [to, from] = [destination, source].map(|pointer| out.0.unmerge(common, pointer, 0));
            let downwards = out.icmp(Ult, from, to);
            out.branch(downwards, |out, downwards| {
                transfer.looped(out, length, downwards, true);
                []
            });
        }
        _ => transfer.looped(out, length, false, false),
    }
}

impl Transfer {
    /// Moves `bytes` bytes from `start` on, which is a multiple of `step`. Where the two may overlap, all are read
    /// before any is written.
    fn straight(&self, out: &mut Lowerer, start: impl Operand, bytes: u32, step: u32, may_overlap: bool) {
        let destination = out.advance(self.destination, start);
        let source = if self.read.is_some() { out.advance(self.source, start) } else { self.source };
        // Several loads ahead of their stores hide each other's latency.
        let batch = if may_overlap { bytes.max(1) } else { 4 * CHUNK };
        for first in (0..bytes).step_by(batch as usize) {
            let offsets = (first..bytes.min(first + batch)).step_by(CHUNK as usize);
            let fetch = |offset: u32| (offset, self.fetch(out, source, offset, CHUNK.min(bytes - offset), step));
            for (offset, data) in offsets.map(fetch).collect::<Vec<_>>() {
                let address = out.advance(destination, offset);
                out.access(Store, Type::VOID, &[address, data], self.write.at_offset(step | offset));
            }
        }
    }

    fn fetch(&self, out: &mut Lowerer, source: Value, offset: u32, bytes: u32, step: u32) -> Value {
        let ty = if bytes.is_multiple_of(4) { Type::I32.with_lanes(bytes / 4) } else { Type::int(bytes * 8) };
        if let Some(read) = self.read {
            let address = out.advance(source, offset);
            return out.access(Load, ty, &[address], read.at_offset(step | offset));
        }
        let chunk = out.0.merge(Type::I32.with_lanes(4), &[source; 4]);
        if bytes == CHUNK { out.cast(Bitcast, ty, chunk) } else { out.0.unmerge(ty, chunk, 0) }
    }

    /// Whole chunks, and the bytes after them.
    fn looped(&self, out: &mut Lowerer, length: Value, downwards: bool, may_overlap: bool) {
        let (ty, constant) = (out.ty(length), out.function().as_constant(length));
        let zero = out.constant(ty, 0);
        let boundary = match constant {
            Some(bytes) => out.constant(ty, bytes & !u64::from(CHUNK - 1)),
            None => out.op(And, length, -(CHUNK as i32)),
        };
        for is_tail in [downwards, !downwards] {
            match (is_tail, constant) {
                (false, _) => self.sweep(out, [zero, boundary], CHUNK, downwards),
                (true, None) => self.sweep(out, [boundary, length], 1, downwards),
                (true, Some(bytes)) => self.straight(out, boundary, bytes as u32 % CHUNK, CHUNK, may_overlap),
            }
        }
    }

    fn sweep(&self, out: &mut Lowerer, [low, high]: [Value; 2], step: u32, downwards: bool) {
        let (first, last) = if downwards { (high, low) } else { (low, high) };
        let run = |out: &mut Lowerer| {
            out.repeat([first], |out, [position]| {
                let next = out.op(if downwards { Sub } else { Add }, position, step);
                self.straight(out, if downwards { next } else { position }, step, step, true);
                ([next], out.icmp(Ne, next, last))
            });
        };
        if out.function().as_constant(high).is_some() {
            return run(out);
        }
        let has_bytes = out.icmp(Ne, low, high);
        out.branch(has_bytes, |out, has_bytes| {
            if has_bytes {
                run(out);
            }
            []
        });
    }
}
