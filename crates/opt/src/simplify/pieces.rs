//! Dissolves plumbing: the operations that only move bits between values.
//!
//! Each stands for a list of slices of other values. The list is all that is kept of one that only plumbing uses. One
//! that is needed becomes a `Merge` of the fewest `Unmerge`s, a single `Unmerge` or `Bitcast`, a constant, or the value
//! that it rebuilds.

use smallvec::SmallVec;
use wavec_ir::{Flags, Function, Op, Type, Value};

use super::{Simplifier, Stage};

#[derive(Clone, Copy, Debug)]
struct Slice {
    /// `None` for undefined bits.
    source: Option<Value>,
    offset: u32,
    width: u32,
}

#[derive(Default)]
pub(super) struct Plumbing {
    slices: Vec<Slice>,
    /// For each deferred value, its range of `slices`.
    ranges: Vec<(u32, u32)>,
}

/// Booleans live in lane masks or flags, not in bits of a register, so a vector of them is never reinterpreted.
fn keeps_booleans_apart(a: Type, b: Type) -> bool {
    (a.element_bits() == 1) == (b.element_bits() == 1)
}

#[inline(always)]
pub(super) fn is_plumbing(function: &Function, value: Value) -> bool {
    use Op::*;
    matches!(function[value].op, Shuffle | Bitcast | Unmerge | Merge | ExtractElement | InsertElement)
        && moves_fixed_bits(function, value)
}

fn moves_fixed_bits(function: &Function, value: Value) -> bool {
    let inst = &function[value];
    match inst.op {
        Op::Shuffle => true,
        Op::Bitcast | Op::Unmerge | Op::Merge => {
            function.args(value).all(|arg| keeps_booleans_apart(function[arg].ty, inst.ty))
        }
        Op::ExtractElement => function.as_constant(function.arg(value, 1)).is_some(),
        Op::InsertElement => function.as_constant(function.arg(value, 2)).is_some(),
        _ => false,
    }
}

/// How much of a slice makes the next piece. Whole bytes are cut to fit the dwords of the result.
fn piece_width(position: u32, width: u32) -> u32 {
    match position % 32 {
        _ if !(position | width).is_multiple_of(8) => width.min(Type::MAX_INT_BITS),
        0 if width >= 32 => width / 32 * 32,
        0 | 16 if width >= 16 => 16,
        _ => 8,
    }
}

impl Plumbing {
    /// Appends to the list that starts at `start`.
    #[inline]
    fn push(&mut self, start: usize, slice: Slice) {
        match self.slices[start..].last_mut() {
            _ if slice.width == 0 => {}
            Some(last)
                if last.source == slice.source
                    && (slice.source.is_none() || last.offset + last.width == slice.offset) =>
            {
                last.width += slice.width;
            }
            _ => self.slices.push(slice),
        }
    }

    /// Appends bits of a value that has been visited.
    fn push_bits(&mut self, function: &Function, start: usize, value: Value, mut offset: u32, mut width: u32) {
        // Takes the wanted part of the next `size` bits.
        let mut cut = |size: u32| {
            let skipped = offset.min(size);
            let taken = width.min(size - skipped);
            (offset, width) = (offset - skipped, width - taken);
            (skipped, taken, width == 0)
        };
        if let Some(&(first, end)) = self.ranges.get(value.index()).filter(|range| range.1 != 0) {
            for index in first as usize..end as usize {
                let slice = self.slices[index];
                let (skipped, width, is_last) = cut(slice.width);
                self.push(start, Slice { offset: slice.offset + skipped, width, ..slice });
                if is_last {
                    break;
                }
            }
            return;
        }
        let inst = &function[value];
        match inst.op {
            Op::Undef => self.push(start, Slice { source: None, offset: 0, width }),
            Op::Merge if is_plumbing(function, value) => {
                for piece in function.args(value) {
                    let (skipped, width, is_last) = cut(function[piece].ty.bits());
                    if width > 0 {
                        self.push_bits(function, start, piece, skipped, width);
                    }
                    if is_last {
                        break;
                    }
                }
            }
            Op::Unmerge | Op::Bitcast if is_plumbing(function, value) => {
                self.push_bits(function, start, function.arg(value, 0), inst.imm + offset, width);
            }
            Op::Trunc if inst.ty == Type::I32 => self.push_bits(function, start, function.arg(value, 0), offset, width),
            _ => self.push(start, Slice { source: Some(value), offset, width }),
        }
    }

    /// Appends the list of a plumbing instruction, and returns where it starts.
    fn describe(&mut self, function: &Function, value: Value) -> usize {
        let (start, inst) = (self.slices.len(), &function[value]);
        let (bits, element) = (inst.ty.bits(), inst.ty.element_bits());
        let first = function.arg(value, 0);
        let lanes = u64::from(function[first].ty.lanes());
        let undefined = |width| Slice { source: None, offset: 0, width };
        match inst.op {
            Op::Merge => function
                .args(value)
                .for_each(|piece| self.push_bits(function, start, piece, 0, function[piece].ty.bits())),
            Op::ExtractElement => match function.as_constant(function.arg(value, 1)).filter(|&lane| lane < lanes) {
                Some(lane) => self.push_bits(function, start, first, lane as u32 * element, element),
                None => self.push(start, undefined(bits)),
            },
            Op::InsertElement => match function.as_constant(function.arg(value, 2)).filter(|&lane| lane < lanes) {
                Some(lane) => {
                    let (before, after) = (lane as u32 * element, (lane as u32 + 1) * element);
                    self.push_bits(function, start, first, 0, before);
                    self.push_bits(function, start, function.arg(value, 1), 0, element);
                    self.push_bits(function, start, first, after, bits - after);
                }
                None => self.push(start, undefined(bits)),
            },
            Op::Shuffle => self.describe_shuffle(function, value),
            _ => self.push_bits(function, start, first, inst.imm, bits),
        }
        start
    }

    /// Takes runs of consecutive lanes at once.
    fn describe_shuffle(&mut self, function: &Function, shuffle: Value) {
        let (start, ty) = (self.slices.len(), function[shuffle].ty);
        let [a, b] = function.operands(shuffle);
        let (lanes, element) = (function[a].ty.lanes(), ty.element_bits());
        let mut picks = function.picks(shuffle).peekable();
        while let Some(pick) = picks.next() {
            let mut run = 1;
            if pick >= 2 * lanes {
                while picks.next_if_eq(&pick).is_some() {
                    run += 1;
                }
                self.push(start, Slice { source: None, offset: 0, width: run * element });
                continue;
            }
            let (source, lane) = if pick < lanes { (a, pick) } else { (b, pick - lanes) };
            while lane + run < lanes && picks.next_if_eq(&(pick + run)).is_some() {
                run += 1;
            }
            self.push_bits(function, start, source, lane * element, run * element);
        }
    }
}

impl Simplifier<'_> {
    /// Keeps only the list of a plumbing instruction. Returns false for any other.
    #[inline]
    pub(super) fn defer_plumbing(&mut self, value: Value) -> bool {
        if !is_plumbing(self.function, value) {
            return false;
        }
        let plumbing = &mut self.plumbing;
        let start = plumbing.describe(self.function, value);
        if plumbing.ranges.len() <= value.index() {
            plumbing.ranges.resize(self.uses.len(), (0, 0));
        }
        plumbing.ranges[value.index()] = (start as u32, plumbing.slices.len() as u32);
        true
    }

    pub(super) fn rebuild_plumbing(&mut self, value: Value) -> Value {
        let start = self.plumbing.describe(self.function, value);
        self.build_list(self.ty(value), start)
    }

    /// The bits of a visited value from `offset` on, as a `ty`.
    pub(super) fn extract(&mut self, ty: Type, value: Value, offset: u32) -> Value {
        let start = self.plumbing.slices.len();
        self.plumbing.push_bits(self.function, start, value, offset, ty.bits());
        self.build_list(ty, start)
    }

    /// Whether [`Simplifier::extract`] would find the bits in one piece.
    pub(super) fn is_one_slice(&mut self, value: Value, offset: u32, width: u32) -> bool {
        let start = self.plumbing.slices.len();
        self.plumbing.push_bits(self.function, start, value, offset, width);
        self.plumbing.slices.drain(start..).len() == 1
    }

    fn build_list(&mut self, ty: Type, start: usize) -> Value {
        if let [only] = self.plumbing.slices[start..] {
            self.plumbing.slices.pop();
            return self.build_slices(ty, &[only]);
        }
        let slices = SmallVec::<[Slice; 16]>::from_slice(&self.plumbing.slices[start..]);
        self.plumbing.slices.truncate(start);
        self.build_slices(ty, &slices)
    }

    fn build_slices(&mut self, ty: Type, slices: &[Slice]) -> Value {
        if slices.iter().all(|slice| slice.source.is_none()) {
            return self.function.undef(ty);
        }
        if slices.iter().all(|slice| slice.source.is_none_or(|source| self.function[source].op == Op::Const)) {
            return self.build_constant(ty, slices);
        }
        if let Some((source, offset)) = self.common_source(slices, ty.bits()) {
            return self.build_slice(ty, source, offset);
        }
        let mut pieces = SmallVec::<[Value; 16]>::new();
        let mut position = 0;
        for mut rest in slices.iter().copied() {
            while rest.width > 0 {
                let slice = Slice { width: piece_width(position, rest.width), ..rest };
                pieces.push(self.build_slices(self.piece_type(ty, position, slice), &[slice]));
                position += slice.width;
                rest = Slice { offset: rest.offset + slice.width, width: rest.width - slice.width, ..rest };
            }
        }
        if let (Type::I64, &[low, high]) = (ty, &pieces[..])
            && self.ty(low) == Type::I32
            && self.function.as_constant(high) == Some(0)
        {
            return self.cast(Op::ZExt, ty, low);
        }
        let merge = self.create(Op::Merge, ty, &pieces, 0, Flags::NONE);
        self.number(merge)
    }

    fn build_constant(&mut self, ty: Type, slices: &[Slice]) -> Value {
        let mut words = SmallVec::<[u64; 16]>::from_elem(0, ty.bits().div_ceil(64) as usize);
        let mut position = 0;
        for slice in slices {
            let mut done = 0;
            while let Some(source) = slice.source.filter(|_| done < slice.width) {
                let (word, shift) = ((position + done) / 64, (position + done) % 64);
                let width = (64 - shift).min(slice.width - done);
                words[word as usize] |= self.function.constant_bits(source, slice.offset + done, width) << shift;
                done += width;
            }
            position += slice.width;
        }
        self.function.wide_constant(ty, &words)
    }

    /// The place in one value that has all the defined bits.
    fn common_source(&self, slices: &[Slice], bits: u32) -> Option<(Value, u32)> {
        let (mut common, mut position) = (None, 0);
        for slice in slices {
            if let Some(source) = slice.source {
                let place = (source, slice.offset.checked_sub(position)?);
                if *common.get_or_insert(place) != place {
                    return None;
                }
            }
            position += slice.width;
        }
        common.filter(|&(source, offset)| offset + bits <= self.ty(source).bits())
    }

    /// Pieces have the elements of the whole where they can, so that equal ones are recognized.
    fn piece_type(&self, whole: Type, position: u32, slice: Slice) -> Type {
        let source = slice.source.filter(|&source| self.function[source].op != Op::Const).map(|source| self.ty(source));
        let lanes_of = |ty: Type, offset: u32| {
            let element = ty.element_bits();
            (offset.is_multiple_of(element) && slice.width.is_multiple_of(element))
                .then(|| ty.with_lanes(slice.width / element))
        };
        source
            .filter(|source| source.bits() == slice.width)
            .or_else(|| lanes_of(whole, position))
            .or_else(|| lanes_of(source?, slice.offset))
            .or_else(|| lanes_of(Type::I32, 0))
            .unwrap_or_else(|| Type::int(slice.width))
    }

    fn build_slice(&mut self, ty: Type, source: Value, offset: u32) -> Value {
        let from = self.ty(source);
        let is_integer = |ty: Type| ty.is_int() && !ty.is_vector();
        if from == ty {
            return source;
        }
        if is_integer(from) && from.bits() <= 64 && ty.bits() < from.bits() {
            if offset == 0 && is_integer(ty) && self.can_compute_in(ty) {
                return self.cast(Op::Trunc, ty, source);
            }
            if let Some(folded) = self.fold_slice(ty, source, offset) {
                return folded;
            }
        }
        let op = if from.bits() == ty.bits() { Op::Bitcast } else { Op::Unmerge };
        let value = self.create(op, ty, &[source], offset, Flags::NONE);
        self.number(value)
    }

    /// Looks through the arithmetic that only moves an integer's bits.
    fn fold_slice(&mut self, ty: Type, source: Value, offset: u32) -> Option<Value> {
        let (known, mask) = (self.known(source), wavec_ir::low_mask(ty.bits()) << offset);
        if (known.zeros | known.ones) & mask == mask {
            return Some(self.function.constant(ty, known.ones >> offset));
        }
        let (inner, offset) = match self.function[source].op {
            Op::ZExt | Op::SExt | Op::AnyExt | Op::Trunc => (self.arg(source, 0), offset),
            Op::Shl => (self.arg(source, 0), offset.checked_sub(self.constant_arg(source, 1)?.try_into().ok()?)?),
            Op::LShr | Op::AShr => {
                (self.arg(source, 0), offset + u32::from(u8::try_from(self.constant_arg(source, 1)?).ok()?))
            }
            Op::Or => {
                let [a, b] = self.function.operands(source);
                let mut is_zero = |value| self.known(value).zeros & mask == mask;
                (if is_zero(a) { b } else { is_zero(b).then_some(a)? }, offset)
            }
            _ => return None,
        };
        let from = self.ty(inner);
        let fits = offset + ty.bits() <= from.bits() && offset.is_multiple_of(ty.bits());
        (fits && keeps_booleans_apart(from, ty) && self.depth < super::MAX_DEPTH).then(|| {
            self.depth += 1;
            let extracted = self.extract(ty, inner, offset);
            self.depth -= 1;
            extracted
        })
    }

    /// No processor has vector arithmetic on integers of 32 bits or more. Splitting it now lets the rules see each lane.
    pub(super) fn split_lanes(&mut self, value: Value) -> Option<Value> {
        let inst = self.function[value];
        if !inst.ty.is_vector() || inst.ty.lanes() > 64 || self.stage == Stage::Legal {
            return None;
        }
        let is_lanewise = (Op::Add..=Op::Abs).contains(&inst.op)
            || matches!(inst.op, Op::ICmp | Op::Trunc | Op::ZExt | Op::SExt | Op::PtrAdd);
        let first = self.ty(self.arg(value, 0));
        let is_wide = |ty: Type| ty.element_bits() >= 32 || ty.element_bits() == 1;
        if !(is_lanewise && (is_wide(inst.ty) || is_wide(first)) || inst.op == Op::Select && first.is_vector()) {
            return None;
        }
        let lanes: SmallVec<[Value; 8]> = (0..inst.ty.lanes()).map(|lane| self.make_lane(value, lane)).collect();
        Some(self.make(Op::Merge, inst.ty, &lanes, 0, Flags::NONE))
    }

    /// One lane of an operation that works lane by lane.
    pub(super) fn make_lane(&mut self, value: Value, lane: u32) -> Value {
        let inst = self.function[value];
        let mut operands: SmallVec<[Value; 3]> = self.function.args(value).collect();
        for operand in &mut operands {
            let ty = self.ty(*operand);
            if ty.is_vector() {
                *operand = self.extract(ty.element(), *operand, lane * ty.element_bits());
            }
        }
        self.make(inst.op, inst.ty.element(), &operands, inst.imm, inst.flags)
    }
}
