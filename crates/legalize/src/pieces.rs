//! Taking values apart and putting them together, bit by bit.
//!
//! A value whose type no register holds, such as `i24` or `<3 x i1>`, becomes a *view*: a `Merge` that no block lists
//! and whose pieces are runs of bits of legal values. Views cost no code. Whoever needs some of their bits calls
//! [`Legalizer::extract`], which finds the runs and emits merges for whole bytes and shifts for anything finer.

use smallvec::{SmallVec, smallvec};
use wavec_ir::{Block, Function, Op, Type, Value, low_mask};

use crate::capabilities::Capabilities;
use crate::class::{FAT_POINTER, MAX_REGISTER_BITS, RESOURCE, is_register, register_bits};
use crate::emit::Emit;
use crate::legalizer::{Legalizer, Values};

/// How many legal merges and casts are looked through. It bounds the recursion.
const MAX_DEPTH: u32 = 6;
/// The block of a view's piece, which is no instruction even if it has a register's type.
const NOWHERE: Block = Block(u32::MAX);

/// Adjacent bits of one value, or undefined bits.
#[derive(Clone, Copy)]
struct Run {
    source: Option<Value>,
    offset: u32,
    width: u32,
}

/// The bits of a value to be, from the lowest on.
#[derive(Default)]
pub struct Runs {
    list: SmallVec<[Run; 8]>,
    width: u32,
}

impl Runs {
    fn push(&mut self, run: Run) {
        self.width += run.width;
        match self.list.last_mut() {
            Some(last)
                if last.source == run.source && (run.source.is_none() || last.offset + last.width == run.offset) =>
            {
                last.width += run.width
            }
            _ => self.list.push(run),
        }
    }

    pub fn push_undefined(&mut self, width: u32) {
        if width > 0 {
            self.push(Run { source: None, offset: 0, width });
        }
    }

    /// Appends bits of a value. Those past its end are undefined.
    pub fn push_bits(&mut self, function: &Function, value: Value, offset: u32, width: u32) {
        let present = function[value].ty.bits().saturating_sub(offset).min(width);
        if present > 0 {
            self.gather(function, value, offset, present, 0);
        }
        self.push_undefined(width - present);
    }

    fn gather(&mut self, function: &Function, value: Value, offset: u32, width: u32, depth: u32) {
        let inst = &function[value];
        let settled = inst.block != NOWHERE && is_register(inst.ty) && (width == inst.ty.bits() || depth >= MAX_DEPTH);
        match inst.op {
            Op::Undef => self.push_undefined(width),
            Op::Merge if !settled => {
                // A view's `imm` is the width of its pieces if they are all alike, which saves a search in long
                // vectors.
                let first = offset.checked_div(inst.imm).unwrap_or(0);
                let mut start = first * inst.imm;
                for piece in (first as usize..function.arg_count(value)).map(|index| function.arg(value, index)) {
                    let end = start + function[piece].ty.bits();
                    if end > offset {
                        let first = offset.max(start);
                        self.gather(function, piece, first - start, end.min(offset + width) - first, depth + 1);
                    }
                    if end >= offset + width {
                        break;
                    }
                    start = end;
                }
            }
            Op::Unmerge | Op::Trunc | Op::Bitcast if !settled => {
                self.gather(function, function.arg(value, 0), offset + inst.imm, width, depth + 1)
            }
            _ => self.push(Run { source: Some(value), offset, width }),
        }
    }
}

/// A type of this many bits, with the elements of `like` if that gives a register type.
pub fn piece_type(like: Type, offset: u32, bits: u32) -> Type {
    let element = like.element_bits();
    let fits =
        element >= 8 && like.element() != FAT_POINTER && offset.is_multiple_of(element) && bits.is_multiple_of(element);
    if fits { like.with_lanes(bits / element) } else { Type::int(bits) }
}

/// A vector of this many bytes, or of enough dwords where that would be too many lanes.
pub fn vector_holding(bytes: u32) -> Type {
    if bytes <= Type::MAX_LANES { Type::I8.with_lanes(bytes) } else { Type::I32.with_lanes(bytes.div_ceil(4)) }
}

/// The register types that together cover a type, each with its bit offset.
pub fn registers_of(ty: Type) -> impl Iterator<Item = (u32, Type)> {
    let next = move |offset: u32| match ty.element() {
        Type::I1 => Type::I1,
        FAT_POINTER if offset.is_multiple_of(FAT_POINTER.bits()) => Type::I32,
        FAT_POINTER => RESOURCE,
        _ => piece_type(ty, offset, register_bits(MAX_REGISTER_BITS.min(ty.bits() - offset))),
    };
    std::iter::successors(Some((0, next(0))), move |&(offset, part)| {
        Some(offset + part.bits()).filter(|&offset| offset < ty.bits()).map(|offset| (offset, next(offset)))
    })
}

impl Legalizer<'_> {
    /// The bits from `offset` on, as another type. Those past the value's end are undefined.
    pub fn extract(&mut self, ty: Type, value: Value, offset: u32) -> Value {
        if offset == 0 && self.ty(value) == ty {
            return value;
        }
        let mut runs = Runs::default();
        runs.push_bits(self.function(), value, offset, ty.bits());
        // A lane of a vector that was just assembled.
        if let [Run { source: Some(source), .. }] = runs.list[..]
            && self.ty(source) == ty
            && is_register(ty)
        {
            return source;
        }
        self.compose(ty, runs)
    }

    /// The pieces joined, the first lowest, and cut or padded with undefined bits to fit the type.
    pub fn assemble(&mut self, ty: Type, pieces: &[Value]) -> Value {
        let mut runs = Runs::default();
        for &piece in pieces {
            runs.push_bits(self.function(), piece, 0, self.ty(piece).bits().min(ty.bits() - runs.width));
        }
        runs.push_undefined(ty.bits() - runs.width);
        self.compose(ty, runs)
    }

    /// The value's dwords, the last padded with undefined bits.
    pub fn dwords(&mut self, value: Value) -> Values {
        (0..self.ty(value).dwords()).map(|index| self.extract(Type::I32, value, index * 32)).collect()
    }

    pub fn halves(&mut self, value: Value) -> [Value; 2] {
        [0, 32].map(|offset| self.extract(Type::I32, value, offset))
    }

    pub fn compose(&mut self, ty: Type, mut runs: Runs) -> Value {
        debug_assert_eq!(runs.width, ty.bits());
        let function = self.function();
        if runs.list.iter().all(|run| run.source.is_none_or(|source| function[source].op == Op::Const)) {
            return self.constant_of(ty, &runs.list);
        }
        if !is_register(ty) {
            return self.view(ty, &runs.list);
        }
        // Undefined bits at the top are cheapest taken from whatever follows in the same source.
        if let [.., Run { source: Some(source), offset, width }, Run { source: None, width: padding, .. }] =
            &mut runs.list[..]
        {
            let spare = function[*source].ty.bits() - *offset - *width;
            let taken = if spare >= *padding { *padding } else { spare.min(width.wrapping_neg() % 8) };
            (*width, *padding) = (*width + taken, *padding - taken);
            runs.list.retain(|run| run.width > 0);
        }
        match runs.list[..] {
            [Run { source: Some(source), .. }] if self.ty(source) == ty => source,
            [Run { source: Some(source), offset, .. }] if ty == Type::I1 => {
                let field = self.field(source, offset);
                self.out.cast(Op::Trunc, ty, field)
            }
            _ if runs.list.iter().all(|run| (run.offset | run.width).is_multiple_of(8)) => {
                self.join_bytes(ty, &runs.list)
            }
            _ => self.join_bits(ty, &runs.list),
        }
    }

    fn constant_of(&mut self, ty: Type, runs: &[Run]) -> Value {
        if let [Run { source: None, .. }] = runs {
            return self.out.function.undef(ty);
        }
        let mut words: SmallVec<[u64; 4]> = smallvec![0; ty.bits().div_ceil(64) as usize];
        let mut position = 0;
        for run in runs {
            let mut done = 0;
            while done < run.width {
                let width = (run.width - done).min(64 - position % 64);
                let bits =
                    run.source.map_or(0, |source| self.function().constant_bits(source, run.offset + done, width));
                words[position as usize / 64] |= bits << (position % 64);
                (done, position) = (done + width, position + width);
            }
        }
        self.out.function.wide_constant(ty, &words)
    }

    fn view(&mut self, ty: Type, runs: &[Run]) -> Value {
        let function = &mut *self.out.function;
        let mut pieces = Values::new();
        for run in runs {
            for done in (0..run.width).step_by(MAX_REGISTER_BITS as usize) {
                let piece = Type::int((run.width - done).min(MAX_REGISTER_BITS));
                pieces.push(match run.source {
                    None => function.undef(piece),
                    Some(source) if function[source].ty.bits() == piece.bits() => source,
                    Some(source) => {
                        let piece = function.create(Op::Unmerge, piece, &[source], run.offset + done);
                        function[piece].block = NOWHERE;
                        piece
                    }
                });
            }
        }
        let width = function[pieces[0]].ty.bits();
        let are_alike = pieces.iter().all(|&piece| function[piece].ty.bits() == width);
        function.create(Op::Merge, ty, &pieces, if are_alike { width } else { 0 })
    }

    /// Whole bytes of a value that is no view.
    fn bytes_of(&mut self, ty: Type, source: Option<Value>, offset: u32) -> Value {
        match source {
            Some(source) if self.function()[source].op != Op::Const => {
                let (source, offset) = self.in_whole_bytes(source, offset);
                match self.ty(source) {
                    whole if whole.bits() == ty.bits() => self.out.cast(Op::Bitcast, ty, source),
                    _ => self.out.unmerge(ty, source, offset),
                }
            }
            _ => self.constant_of(ty, &[Run { source, offset, width: ty.bits() }]),
        }
    }

    /// Pads a parameter or a call's result that ends within a byte. Of one too long for a register, it keeps only what
    /// follows `offset`, which starts a byte. Returns where that offset is afterwards.
    fn in_whole_bytes(&mut self, source: Value, offset: u32) -> (Value, u32) {
        let bits = self.ty(source).bits();
        if bits.is_multiple_of(8) {
            return (source, offset);
        } else if bits > MAX_REGISTER_BITS {
            let part = self.out.unmerge(Type::int((bits - offset).min(MAX_REGISTER_BITS)), source, offset);
            return self.in_whole_bytes(part, 0);
        }
        let integer = self.out.cast(Op::Bitcast, Type::int(bits), source);
        (self.out.cast(Op::AnyExt, Type::int(bits.next_multiple_of(32)), integer), offset)
    }

    fn join_bytes(&mut self, ty: Type, runs: &[Run]) -> Value {
        match *runs {
            [run] => return self.bytes_of(ty, run.source, run.offset),
            [run, Run { source: None, .. }] if ty.is_int() && !ty.is_vector() && is_register(Type::int(run.width)) => {
                let low = self.bytes_of(Type::int(run.width), run.source, run.offset);
                return self.out.cast(Op::AnyExt, ty, low);
            }
            _ => {}
        }
        let (mut pieces, mut position) = (Values::new(), 0);
        for run in runs {
            let mut done = 0;
            while done < run.width {
                let left = run.width - done;
                let width = if left >= 32 { left / 32 * 32 } else { left.min(16) };
                pieces.push(match run.source {
                    Some(source) if self.ty(source).bits() == width && is_register(self.ty(source)) => source,
                    _ => self.bytes_of(piece_type(ty, position, width), run.source, run.offset + done),
                });
                (done, position) = (done + width, position + width);
            }
        }
        self.out.merge(ty, &pieces)
    }

    /// A dword that starts with the source's bits from `offset` to the end of their dword.
    fn field(&mut self, source: Value, offset: u32) -> Value {
        let ((source, start), shift) = (self.in_whole_bytes(source, offset / 32 * 32), offset % 32);
        let width = (self.ty(source).bits() - start).min(32);
        let runs =
            [Run { source: Some(source), offset: start, width }, Run { source: None, offset: 0, width: 32 - width }];
        let dword = self.join_bytes(Type::I32, &runs[..if width == 32 { 1 } else { 2 }]);
        if shift == 0 { dword } else { self.op(Op::LShr, dword, shift) }
    }

    fn join_bits(&mut self, ty: Type, runs: &[Run]) -> Value {
        let mut dwords: SmallVec<[Option<Value>; 4]> = smallvec![None; ty.dwords() as usize];
        let defined = ty.bits() - runs.last().filter(|run| run.source.is_none()).map_or(0, |run| run.width);
        let mut position = 0;
        for run in runs {
            let mut done = 0;
            while done < run.width {
                let (offset, shift) = (run.offset + done, position % 32);
                let width = (run.width - done).min(32 - shift).min(32 - offset % 32);
                let is_top = shift + width == 32 || position + width == defined;
                if let Some(term) = run.source.and_then(|source| self.term(source, offset, width, shift, is_top)) {
                    let dword = &mut dwords[position as usize / 32];
                    *dword = Some(dword.map_or(term, |lower| self.op(Op::Or, lower, term)));
                }
                (done, position) = (done + width, position + width);
            }
        }
        let zero = self.constant(Type::I32, 0);
        match dwords[..] {
            [dword] => self.bytes_of(ty, dword.or(Some(zero)), 0),
            _ => self.out.merge(ty, &dwords.iter().map(|dword| dword.unwrap_or(zero)).collect::<Values>()),
        }
    }

    /// A field moved to bit `shift` with zeros below it and, unless `is_top`, above it. `None` if it is all zeros.
    fn term(&mut self, source: Value, offset: u32, width: u32, shift: u32, is_top: bool) -> Option<Value> {
        if self.function()[source].op == Op::Const {
            let bits = self.function().constant_bits(source, offset, width) << shift;
            return (bits != 0).then(|| self.constant(Type::I32, bits));
        }
        if self.ty(source) == Type::I1 {
            return Some(self.choose(Type::I32, source, 1u32 << shift, 0));
        }
        let mut term = self.field(source, offset);
        if !is_top && self.known(term).unsigned_bits() > width {
            term = self.op(Op::And, term, low_mask(width));
        }
        Some(if shift == 0 { term } else { self.op(Op::Shl, term, shift) })
    }

    /// Turns a view into an instruction, for a call or a return to pass on.
    pub fn placed(&mut self, value: Value) -> Value {
        let ty = self.ty(value);
        if is_register(ty) || self.function()[value].op != Op::Merge {
            return value;
        }
        let mut parts: Values = registers_of(ty).map(|(offset, part)| self.extract(part, value, offset)).collect();
        let bits: u32 = parts.iter().map(|&part| self.ty(part).bits()).sum();
        let whole = match parts[..] {
            [part] => part,
            _ if bits == ty.bits() => return self.out.merge(ty, &parts),
            _ => {
                let padded = vector_holding(bits / 8);
                parts.extend((bits / 8..padded.bytes()).map(|_| self.out.function.undef(Type::I8)));
                self.out.merge(padded, &parts)
            }
        };
        self.out.unmerge(ty, whole, 0)
    }
}

/// Parameters and the results of calls keep their types, however odd.
fn is_input(function: &Function, value: Value) -> bool {
    matches!(function[value].op, Op::Param | Op::Call | Op::Result)
}

/// Whether an instruction that the rules would change is part of how an odd type enters or leaves the function.
pub fn is_at_boundary(function: &Function, value: Value) -> bool {
    let reads_input = |value| {
        let source = function.arg(value, 0);
        let is_cut_or_cast = function[source].op == Op::Bitcast
            || function[source].op == Op::Unmerge && !function[source].ty.bits().is_multiple_of(8);
        is_input(function, source) || is_cut_or_cast && is_input(function, function.arg(source, 0))
    };
    match function[value].op {
        Op::Bitcast | Op::AnyExt | Op::ZExt | Op::SExt | Op::Trunc => reads_input(value),
        Op::Merge | Op::Unmerge => !is_register(function[value].ty) || reads_input(value),
        op => op == Op::Call,
    }
}

pub fn is_plain_resize(function: &Function, _: Capabilities, value: Value) -> bool {
    let from = function[function.arg(value, 0)].ty;
    !from.is_vector() && from != Type::I1 && is_register(from)
}

pub fn has_whole_pieces(function: &Function, _: Capabilities, value: Value) -> bool {
    function.args(value).all(|piece| is_register(function[piece].ty) && function[piece].ty != Type::I1)
}

pub fn takes_whole_bytes(function: &Function, _: Capabilities, value: Value) -> bool {
    let source = function.arg(value, 0);
    let from = function[source].ty;
    (function[value].imm | function[value].ty.bits() | from.bits()).is_multiple_of(8)
        && (is_register(from) || is_input(function, source))
}

pub fn has_plain_operands(function: &Function, _: Capabilities, value: Value) -> bool {
    function.args(value).all(|arg| is_register(function[arg].ty))
}

pub fn call(l: &mut Legalizer, value: Value) -> Value {
    let args: Values = l.args(value).into_iter().map(|arg| l.placed(arg)).collect();
    l.out.function.set_args(value, &args);
    l.out.keep(value);
    value
}

/// Casts, truncations and the like, which only choose bits.
pub fn reinterpret(l: &mut Legalizer, value: Value) -> Value {
    let [source] = l.operands(value);
    l.extract(l.ty(value), source, l.function()[value].imm)
}

pub fn merge(l: &mut Legalizer, value: Value) -> Value {
    l.assemble(l.ty(value), &l.args(value))
}

/// `Freeze` and `Select`, a register at a time.
pub fn in_registers(l: &mut Legalizer, value: Value) -> Value {
    let (ty, args) = (l.ty(value), l.args(value));
    let mut results = Values::new();
    for (offset, part) in registers_of(ty) {
        let parts: Values =
            args.iter().map(|&arg| if l.ty(arg) == ty { l.extract(part, arg, offset) } else { arg }).collect();
        results.push(l.rebuild(value, part, &parts));
    }
    l.assemble(ty, &results)
}
