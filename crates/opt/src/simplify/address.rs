//! Brings addresses into the form `PtrAdd(PtrAdd(uniform base, lane offset), constant)`.
//!
//! ```text
//! i = add nsw (add nsw group, lane), 3            b = ptradd p, (shl (sext group), 2)
//! load (ptradd p, (shl (sext i), 2))       =>     load (ptradd (ptradd b, (zext (shl lane, 2))), 12)
//! ```
//!
//! An address is read as a root pointer, a sum of scaled terms and a constant, and is built again with the terms of outer
//! loops first. Neighbouring accesses then share everything but the constant, which fits in the instruction. A sum is
//! opened only where that frees a constant or a loop's counter, or parts uniform terms from a lane offset of 32 bits.

use smallvec::SmallVec;
use wavec_ir::{AddressSpace, Flags, Op, Type, Value, low_mask, sign_extend};

use super::Simplifier;

/// The instructions looked at for one address.
const MAX_STEPS: u32 = 48;
const MAX_PAIRS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Term {
    /// The loops around the value.
    depth: u32,
    is_divergent: bool,
    scale: i64,
    value: Value,
    /// How a value narrower than the address is widened. It is `None` for one as wide.
    extend: Option<Op>,
}

#[derive(Default)]
struct Sum {
    terms: SmallVec<[Term; 8]>,
    constant: i64,
    steps: u32,
    is_wide: bool,
    parts_lanes: bool,
    /// Some step may wrap as an unsigned number, so the address without its constant may be out of range.
    may_wrap: bool,
}

/// The latest address without its constant. The next is usually the same.
#[derive(Default)]
pub(super) struct Cache {
    /// Its block, its root, and the part of its constant that is too large for an instruction.
    key: Option<(wavec_ir::Block, Value, i64)>,
    base: Value,
    terms: SmallVec<[Term; 8]>,
    /// The latest sums of two widened terms in addresses, newest last.
    pairs: SmallVec<[Pair; MAX_PAIRS]>,
}

/// `x + y` and `x + 1 + y` give neighbouring addresses only if both are opened, or neither. The first one seen decides.
struct Pair {
    block: wavec_ir::Block,
    terms: [Term; 2],
    /// The whole sum, if it was left closed. An access has used it, so it has not overflowed.
    closed: Option<Term>,
}

impl Simplifier<'_> {
    pub(super) fn rewrite_address(&mut self, access: Value) {
        match self.function[access].op {
            Op::Load | Op::Store | Op::AtomicRmw | Op::CmpXchg => {
                if let Some(pointer) = self.canonical_pointer(self.arg(access, 0)) {
                    self.function.set_arg(access, 0, pointer);
                }
            }
            op if (Op::BufferLoad..=Op::BufferCmpXchg).contains(&op) => {
                if let Some(offset) = self.canonical_lane_offset(self.arg(access, 1)) {
                    self.function.set_arg(access, 1, offset);
                }
            }
            _ => {}
        }
    }

    /// The range check of a buffer sees the sum before it wraps, so the constant is parted only where nothing does.
    fn canonical_lane_offset(&mut self, offset: Value) -> Option<Value> {
        let mut sum = Sum::default();
        self.collect(&mut sum, offset, None, 1);
        if sum.may_wrap || !(1..1 << 31).contains(&sum.constant) || sum.terms.is_empty() {
            return None;
        }
        sum.terms.sort_unstable();
        let rest = self.add_up(Type::I32, &sum.terms);
        Some(self.binary_constant(Op::Add, rest, sum.constant as u64, Flags::NUW))
    }

    fn canonical_pointer(&mut self, pointer: Value) -> Option<Value> {
        use AddressSpace::*;
        let space = self.ty(pointer).space().filter(|space| matches!(space, Global | Constant | Local | Private))?;
        self.source(pointer, Op::PtrAdd)?;
        let ty = space.offset_type();
        let (is_wide, is_divergent) = (ty == Type::I64, self.is_divergent(pointer));
        let mut sum =
            Sum { is_wide, parts_lanes: is_wide && is_divergent && self.context.has_scalar_base(), ..Sum::default() };
        let mut root = self.collect_pointer(&mut sum, pointer, true).0;
        if sum.parts_lanes
            && (self.is_divergent(root) || !self.fit_32_bits(sum.terms.iter().filter(|term| term.is_divergent)))
        {
            sum = Sum { is_wide, ..Sum::default() };
            root = self.collect_pointer(&mut sum, pointer, true).0;
        }
        let constant = sign_extend(sum.constant as u64, ty.bits());
        // What the instruction cannot hold is rounded, so that accesses near each other share it.
        let reach = self.context.offset_range(space).filter(|_| is_divergent && (is_wide || constant > 0));
        let far = reach.map_or(0, |reach| constant.wrapping_sub(reach.start) & !(reach.end - reach.start - 1));
        sum.terms.sort_unstable_by_key(|term| (sum.parts_lanes && term.is_divergent, *term));
        let base = self.build_base(root, &sum, far);
        let flags =
            if sum.may_wrap || !(0..1 << 31).contains(&constant) || constant < far { Flags::NONE } else { Flags::NUW };
        Some(self.add_constant(base, constant.wrapping_sub(far), flags))
    }

    fn add_constant(&mut self, pointer: Value, bytes: i64, flags: Flags) -> Value {
        if bytes == 0 {
            return pointer;
        }
        let offset = self.function.constant(Type::int(self.ty(pointer).bits()), bytes as u64);
        // The rules would join it with the constant below.
        let sum = self.create(Op::PtrAdd, self.ty(pointer), &[pointer, offset], 0, flags);
        self.number(sum)
    }

    pub(super) fn is_divergent(&self, value: Value) -> bool {
        self.uniformity.as_ref().is_some_and(|uniformity| uniformity.is_divergent(value))
    }

    /// Returns the root, and whether opening the pointer has gained anything.
    fn collect_pointer(&mut self, sum: &mut Sum, pointer: Value, must_open: bool) -> (Value, bool) {
        let inst = self.function[pointer];
        if inst.op != Op::PtrAdd || sum.steps >= MAX_STEPS {
            return (pointer, false);
        }
        sum.steps += 1;
        let ([base, offset], mark, may_wrap) = (self.function.operands(pointer), sum.terms.len(), sum.may_wrap);
        let grows = inst.flags.has(Flags::NUW) || inst.flags.has(Flags::NSW) && self.known(offset).is_non_negative();
        let gains = self.collect(sum, offset, None, 1);
        let (root, base_gains) = self.collect_pointer(sum, base, must_open && sum.terms.len() == mark);
        let is_spare = !sum.is_wide && self.has_one_use(pointer);
        if must_open || is_spare || gains || base_gains || sum.parts_lanes && self.is_divergent(pointer) {
            sum.may_wrap |= !grows;
            return (root, true);
        }
        sum.terms.truncate(mark);
        sum.may_wrap = may_wrap;
        (pointer, false)
    }

    /// Adds `scale` times the extended value, and returns whether that has freed a constant or a uniform term.
    fn collect(&mut self, sum: &mut Sum, value: Value, extend: Option<Op>, scale: i64) -> bool {
        let inst = self.function[value];
        let widen = |bits: u64| if extend == Some(Op::ZExt) { bits as i64 } else { sign_extend(bits, inst.ty.bits()) };
        if let Some(bits) = self.function.as_constant(value) {
            sum.constant = sum.constant.wrapping_add(widen(bits).wrapping_mul(scale));
            return true;
        }
        sum.steps += 1;
        match inst.op {
            _ if sum.steps >= MAX_STEPS => {}
            Op::ZExt | Op::SExt if extend != Some(Op::ZExt) || inst.op == Op::ZExt => {
                let source = self.arg(value, 0);
                if self.ty(source) == Type::I32 {
                    return self.collect(sum, source, Some(inst.op), scale);
                }
            }
            Op::Trunc if extend.is_none() && self.ty(self.arg(value, 0)) == Type::I64 && inst.ty == Type::I32 => {
                if let Some((rest, added)) = self.plus_constant(self.arg(value, 0)) {
                    sum.may_wrap |= self.known(rest).max().saturating_add(added) > u32::MAX.into();
                    sum.constant = sum.constant.wrapping_add(widen(added & low_mask(32)).wrapping_mul(scale));
                    let rest = self.cast(Op::Trunc, inst.ty, rest);
                    self.push_term(sum, rest, None, scale);
                    return true;
                }
            }
            Op::Shl | Op::Mul => {
                let may_wrap = sum.may_wrap;
                if let Some(by) =
                    self.constant_arg(value, 1).filter(|&by| inst.op == Op::Mul || by < inst.ty.bits().into())
                    && let Some(extend) = self.extension_of_operands(sum, value, extend)
                {
                    let factor = if inst.op == Op::Shl { 1 << by } else { widen(by) };
                    let gains = self.collect(sum, self.arg(value, 0), extend, scale.wrapping_mul(factor));
                    sum.may_wrap = may_wrap || gains && sum.may_wrap;
                    return gains;
                }
                sum.may_wrap = may_wrap;
            }
            Op::Add | Op::Or if inst.op == Op::Add || inst.flags.has(Flags::DISJOINT) => {
                let (mark, may_wrap) = (sum.terms.len(), sum.may_wrap);
                if let Some(inner) = self.extension_of_operands(sum, value, extend) {
                    let gains = self.function.operands::<2>(value).map(|arg| self.collect(sum, arg, inner, scale));
                    let has_uniform = || sum.terms[mark..].iter().any(|term| !term.is_divergent);
                    let parts_lanes = sum.parts_lanes && self.is_divergent(value) && has_uniform();
                    let opens = gains != [false; 2]
                        || parts_lanes
                        || sum.is_wide && self.has_one_counter(&sum.terms[mark..]) && !self.is_running_sum(value);
                    let whole = (!opens).then(|| self.term(value, extend, scale));
                    if extend.is_some() && !sum.parts_lanes && self.follow_neighbours(sum, mark, whole) || opens {
                        return true;
                    }
                }
                sum.terms.truncate(mark);
                sum.may_wrap = may_wrap;
            }
            Op::Sub => {
                let (mark, constant) = (sum.terms.len(), sum.constant);
                let is_exact = extend.is_none() || extend == Some(Op::SExt) && inst.flags.has(Flags::NSW);
                // Only a constant that the minuend gives up is worth it. Neighbouring accesses then share the difference.
                let [from, taken] = self.function.operands(value);
                let terms = [(from, scale), (taken, scale.wrapping_neg())];
                if is_exact && sum.is_wide && self.function[taken].op == Op::Phi && self.function[from].op != Op::Const
                {
                    let terms = terms.map(|(value, scale)| self.term(value, extend, scale));
                    if self.has_one_counter(&terms) && !sum.parts_lanes {
                        sum.terms.extend(terms);
                        sum.may_wrap = true;
                        return true;
                    }
                }
                if is_exact && self.function[from].op != Op::Const && self.plus_constant(from).is_some() {
                    let may_wrap = sum.may_wrap;
                    if self.collect(sum, from, extend, scale) && sum.constant != constant {
                        self.push_difference(sum, mark, taken, extend, scale);
                        return true;
                    }
                    sum.terms.truncate(mark);
                    (sum.constant, sum.may_wrap) = (constant, may_wrap);
                }
            }
            Op::Xor => {
                let source = self.arg(value, 0);
                let flipped = self.constant_arg(value, 1).unwrap_or(0);
                let added = flipped & self.known(source).zeros & low_mask(inst.ty.bits() - 1);
                if added != 0 {
                    sum.may_wrap |= extend == Some(Op::SExt);
                    sum.constant = sum.constant.wrapping_add((added as i64).wrapping_mul(scale));
                    let rest = self.binary_constant(Op::Xor, source, flipped ^ added, Flags::NONE);
                    self.push_term(sum, rest, extend, scale);
                    return true;
                }
            }
            _ => {}
        }
        self.push_term(sum, value, extend, scale);
        false
    }

    /// Takes `taken` from the terms from `mark` on.
    fn push_difference(&mut self, sum: &mut Sum, mark: usize, taken: Value, extend: Option<Op>, scale: i64) {
        sum.may_wrap = true;
        match sum.terms[mark..] {
            [only] if extend.is_none() && only.extend.is_none() && only.scale == scale => {
                let difference = self.binary(Op::Sub, only.value, taken, Flags::NONE);
                sum.terms[mark] = self.term(difference, None, scale);
            }
            _ => self.push_term(sum, taken, extend, scale.wrapping_neg()),
        }
    }

    /// Treats the terms from `mark` on as an earlier address did. `whole` is their sum, unless they would be opened.
    /// Returns whether the terms are now final.
    fn follow_neighbours(&mut self, sum: &mut Sum, mark: usize, whole: Option<Term>) -> bool {
        let &[a, b] = &sum.terms[mark..] else { return false };
        let (terms, pairs) = ([a.min(b), a.max(b)], &mut self.addresses.pairs);
        match pairs.iter().rfind(|pair| pair.block == self.block && pair.terms == terms) {
            Some(&Pair { closed: Some(closed), .. }) if whole.is_none() => {
                sum.terms.truncate(mark);
                sum.terms.push(closed);
                true
            }
            Some(pair) => pair.closed.is_none(),
            None => {
                if pairs.len() == MAX_PAIRS {
                    pairs.remove(0);
                }
                pairs.push(Pair { block: self.block, terms, closed: whole });
                false
            }
        }
    }

    /// Whether the next access adds to this index in turn, as in an unrolled loop. Opening each would repeat the sums.
    fn is_running_sum(&self, sum: Value) -> bool {
        self.is_divergent(sum) && !self.has_one_use(sum)
    }

    /// Whether the only term that changes in the innermost loop is a phi, so that the pointer can be stepped.
    fn has_one_counter(&self, terms: &[Term]) -> bool {
        let depth = self.shape.loops.depth(self.block);
        let mut changing = terms.iter().filter(|term| term.depth >= depth).map(|term| &self.function[term.value]);
        changing.next().is_some_and(|inst| inst.op == Op::Phi && self.shape.loops.is_header(inst.block))
            && changing.next().is_none()
    }

    /// The extension that, applied to the operands, gives the extended result.
    fn extension_of_operands(&mut self, sum: &mut Sum, value: Value, extend: Option<Op>) -> Option<Option<Op>> {
        let is_exact_unsigned = self.cannot_wrap(value, false);
        sum.may_wrap |= !is_exact_unsigned || extend == Some(Op::SExt);
        let Some(extend) = extend else { return Some(None) };
        let is_same_either_way = self.known(value).is_non_negative();
        let works =
            |this: &mut Self, op| if op == Op::ZExt { is_exact_unsigned } else { this.cannot_wrap(value, true) };
        let other = if extend == Op::ZExt { Op::SExt } else { Op::ZExt };
        let has_plain_factor =
            self.constant_arg(value, 1).is_none_or(|by| by >> 31 == 0) || self.function[value].op != Op::Mul;
        if works(self, extend) {
            Some(Some(extend))
        } else {
            (is_same_either_way && has_plain_factor && works(self, other)).then_some(Some(other))
        }
    }

    fn push_term(&mut self, sum: &mut Sum, value: Value, extend: Option<Op>, scale: i64) {
        sum.terms.push(self.term(value, extend, scale));
    }

    fn term(&mut self, value: Value, extend: Option<Op>, scale: i64) -> Term {
        let extend = extend.map(|extend| if self.known(value).is_non_negative() { Op::ZExt } else { extend });
        let depth = self.shape.loops.depth(self.function[value].block);
        Term { depth, is_divergent: self.is_divergent(value), scale, value, extend }
    }

    fn fit_32_bits<'t>(&mut self, terms: impl IntoIterator<Item = &'t Term>) -> bool {
        let mut total = 0u64;
        for term in terms {
            let most = if term.extend == Some(Op::SExt) { u64::MAX } else { self.known(term.value).max() };
            total = total.saturating_add(most.saturating_mul(term.scale as u64));
        }
        total <= u32::MAX.into()
    }

    fn build_base(&mut self, root: Value, sum: &Sum, far: i64) -> Value {
        let key = Some((self.block, root, far));
        if self.addresses.key == key && self.addresses.terms == sum.terms {
            return self.addresses.base;
        }
        let ty = Type::int(self.ty(root).bits());
        let (terms, lane_terms) =
            sum.terms.split_at(sum.terms.partition_point(|term| !(sum.parts_lanes && term.is_divergent)));
        // The address of an LDS variable or a slot is a constant, which selection adds to the instruction's.
        let is_static = ty == Type::I32 && matches!(self.function[root].op, Op::GlobalAddress | Op::SlotAddress);
        let groups = terms.chunk_by(|a, b| is_static || (a.depth, a.is_divergent) == (b.depth, b.is_divergent));
        let mut base = groups.fold(root, |base, group| self.add_terms(base, group));
        base = self.add_constant(base, far, Flags::NONE);
        if !lane_terms.is_empty() {
            base = self.add_terms(base, lane_terms);
        }
        (self.addresses.key, self.addresses.base) = (key, base);
        self.addresses.terms.clone_from(&sum.terms);
        base
    }

    fn add_terms(&mut self, pointer: Value, terms: &[Term]) -> Value {
        let offset = self.add_up(Type::int(self.ty(pointer).bits()), terms);
        self.binary(Op::PtrAdd, pointer, offset, Flags::NONE)
    }

    /// Adds terms of one scale before it multiplies.
    fn add_up(&mut self, ty: Type, terms: &[Term]) -> Value {
        if ty == Type::I64 && self.fit_32_bits(terms) {
            let narrow = self.add_up(Type::I32, terms);
            return self.cast(Op::ZExt, ty, narrow);
        }
        let mut total = None;
        for run in terms.chunk_by(|a, b| a.scale == b.scale && a.depth == b.depth) {
            let mut unscaled = None;
            for term in run {
                let value = self.resize(term.extend.unwrap_or(Op::ZExt), ty, term.value);
                unscaled = Some(self.add_to(unscaled, value));
            }
            let scaled = match (unscaled.expect("a run has a term"), run[0].scale) {
                (value, 1) => value,
                (value, scale) if scale < 0 && scale.unsigned_abs().is_power_of_two() => {
                    let size = self.binary_constant(Op::Mul, value, scale.unsigned_abs(), Flags::NONE);
                    let zero = self.constant_like(value, 0);
                    self.binary(Op::Sub, zero, size, Flags::NONE)
                }
                (value, scale) => self.binary_constant(Op::Mul, value, scale as u64, Flags::NONE),
            };
            total = Some(self.add_to(total, scaled));
        }
        total.expect("a group has a term")
    }

    fn add_to(&mut self, total: Option<Value>, value: Value) -> Value {
        total.map_or(value, |total| self.binary(Op::Add, total, value, Flags::NONE))
    }
}
