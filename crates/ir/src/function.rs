//! Functions: instruction records, blocks and constants.
//!
//! Values have no use lists. [`Function::replace`] leaves a forwarding entry that every operand accessor looks
//! through, so a replacement costs one write; [`Function::sweep`] later drops what is dead.

mod edit;
mod sweep;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavec_base::{Block, Cfg, Loc, PrimaryMap, Shape, ShapeCache};

use crate::{Access, AccessId, AddressSpace, Attributes, Effect, Flags, FloatPredicate, IntPredicate, Intrinsic};
use crate::{FunctionId, GlobalId, Matrix, Op, Signature, Symbol, SymbolId, Type, low_mask, sign_extend};

wavec_base::id!(
    /// An instruction, and its first result.
    Value,
    "v"
);
wavec_base::id!(
    /// A fixed-size private allocation.
    Slot,
    "slot"
);

const INLINE_ARGS: usize = 3;
/// The `count` of an instruction whose `args` hold the start and length of a range of `Function::pool`.
const POOLED: i8 = -1;

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    count: i8,
    pub flags: Flags,
    pub ty: Type,
    args: [Value; INLINE_ARGS],
    pub imm: u32,
    /// The block that lists it. A pass that moves an instruction keeps this up to date. Floating values say the entry.
    pub block: Block,
    pub loc: Loc,
}

const _: () = assert!(size_of::<Inst>() == 32);

impl Inst {
    /// What it is the address of.
    #[inline]
    pub fn symbol(&self) -> Option<SymbolId> {
        match self.op {
            Op::FunctionAddress => Some(SymbolId::Function(FunctionId(self.imm))),
            Op::GlobalAddress => Some(SymbolId::Global(GlobalId(self.imm))),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Terminator {
    Jump(Block),
    Branch {
        condition: Value,
        if_true: Block,
        if_false: Block,
    },
    /// Each case is a constant and its target.
    Switch {
        value: Value,
        default: Block,
        cases: Vec<(Value, Block)>,
    },
    Return(SmallVec<[Value; 1]>),
    #[default]
    Unreachable,
}

impl Terminator {
    /// With repeats.
    #[inline]
    pub fn successors(&self) -> impl Iterator<Item = Block> + '_ {
        (0usize..).map_while(move |index| match (self, index) {
            (Terminator::Jump(target) | Terminator::Branch { if_true: target, .. }, 0) => Some(*target),
            (Terminator::Branch { if_false, .. }, 1) => Some(*if_false),
            (Terminator::Switch { default, .. }, 0) => Some(*default),
            (Terminator::Switch { cases, .. }, _) => cases.get(index - 1).map(|case| case.1),
            _ => None,
        })
    }

    pub fn map_successors(&mut self, mut map: impl FnMut(Block) -> Block) {
        match self {
            Terminator::Jump(target) => *target = map(*target),
            Terminator::Branch { if_true, if_false, .. } => (*if_true, *if_false) = (map(*if_true), map(*if_false)),
            Terminator::Switch { default, cases, .. } => {
                *default = map(*default);
                cases.iter_mut().for_each(|case| case.1 = map(case.1));
            }
            Terminator::Return(_) | Terminator::Unreachable => {}
        }
    }

    /// These may be forwarding entries: pass them through [`Function::resolve`].
    pub fn args(&self) -> &[Value] {
        match self {
            Terminator::Branch { condition: value, .. } | Terminator::Switch { value, .. } => {
                std::slice::from_ref(value)
            }
            Terminator::Return(values) => values,
            Terminator::Jump(_) | Terminator::Unreachable => &[],
        }
    }

    pub fn args_mut(&mut self) -> &mut [Value] {
        match self {
            Terminator::Branch { condition: value, .. } | Terminator::Switch { value, .. } => {
                std::slice::from_mut(value)
            }
            Terminator::Return(values) => values,
            Terminator::Jump(_) | Terminator::Unreachable => &mut [],
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub phis: Vec<Value>,
    pub insts: Vec<Value>,
    pub terminator: Terminator,
    /// Of the terminator.
    pub loc: Loc,
}

#[derive(Clone, Copy, Debug)]
pub struct StackSlot {
    pub size: u32,
    pub align: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub symbol: Symbol,
    pub signature: Signature,
    pub attributes: Attributes,
    /// Empty for a declaration. The entry has no predecessors.
    pub blocks: PrimaryMap<Block, BlockData>,
    pub accesses: PrimaryMap<AccessId, Access>,
    pub slots: PrimaryMap<Slot, StackSlot>,
    pub assembly: Vec<Arc<crate::Assembly>>,
    insts: Vec<Inst>,
    /// Long operand lists. A phi's values are followed by as many block numbers.
    pool: Vec<Value>,
    /// The words of constants wider than 64 bits.
    wide_words: Vec<u64>,
    floating: FxHashMap<(Op, Type, u64), Value>,
    wide_constants: FxHashMap<(Type, Box<[u64]>), Value>,
    analyses: ShapeCache,
    /// A call has been made in it, which may be gone since.
    may_call: bool,
}

impl std::ops::Index<Value> for Function {
    type Output = Inst;
    #[inline]
    fn index(&self, value: Value) -> &Inst {
        &self.insts[value.index()]
    }
}

impl std::ops::IndexMut<Value> for Function {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Inst {
        &mut self.insts[value.index()]
    }
}

/// Making values.
impl Function {
    pub fn is_declaration(&self) -> bool {
        self.blocks.is_empty()
    }

    /// One more than the highest value number: the size for a side table.
    #[inline]
    pub fn value_count(&self) -> usize {
        self.insts.len()
    }

    /// Every value ever made, dead ones included.
    pub fn values(&self) -> impl Iterator<Item = Value> + use<> {
        (0..self.insts.len() as u32).map(Value)
    }

    /// The instructions of all blocks, without phis.
    pub fn listed(&self) -> impl Iterator<Item = Value> + '_ {
        self.blocks.values().flat_map(|data| data.insts.iter().copied())
    }

    pub fn reserve_values(&mut self, additional: usize) {
        self.insts.reserve(additional);
    }

    pub fn add_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    /// Makes an instruction that no block lists yet. [`Builder`](crate::Builder) also places it.
    #[inline]
    pub fn create(&mut self, op: Op, ty: Type, args: &[Value], imm: u32) -> Value {
        let value = Value(self.insts.len() as u32);
        let (flags, block, loc) = (Flags::NONE, Block::ENTRY, Loc::UNKNOWN);
        self.insts.push(Inst { op, count: 0, flags, ty, args: [Value(0); INLINE_ARGS], imm, block, loc });
        self.set_args(value, args);
        self.may_call |= op == Op::Call;
        value
    }

    /// Adds a phi to a block. Its entries can also be set later.
    pub fn add_phi(&mut self, block: Block, ty: Type, incoming: &[(Block, Value)]) -> Value {
        let phi = self.create(Op::Phi, ty, &[], 0);
        self[phi].block = block;
        self.set_incoming(phi, incoming);
        self.blocks[block].phis.push(phi);
        phi
    }

    /// The one value of a floating operation other than `Const`.
    pub fn floating(&mut self, op: Op, ty: Type, imm: u32) -> Value {
        debug_assert!(op.is_floating() && op != Op::Const);
        self.intern(op, ty, imm.into(), imm)
    }

    fn intern(&mut self, op: Op, ty: Type, key: u64, imm: u32) -> Value {
        let next = Value(self.insts.len() as u32);
        let value = *self.floating.entry((op, ty, key)).or_insert(next);
        if value == next {
            self.create(op, ty, &[], imm);
            self[value].args = [Value(key as u32), Value((key >> 32) as u32), Value(0)];
        }
        value
    }

    /// Lets another value take a floating one's operation, type and number, before the old one is replaced.
    pub fn detach(&mut self, value: Value) {
        let inst = self[value];
        self.floating.remove(&(inst.op, inst.ty, inst.imm.into()));
    }

    pub fn undef(&mut self, ty: Type) -> Value {
        self.floating(Op::Undef, ty, 0)
    }

    pub fn add_slot(&mut self, size: u32, align: u32) -> Value {
        let slot = self.slots.push(StackSlot { size, align });
        self.floating(Op::SlotAddress, Type::pointer(AddressSpace::Private), slot.0)
    }

    /// The constant with these bits, cut or zero-extended to the type. Equal constants are one value.
    #[inline]
    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        if ty.bits() > 64 {
            return self.wide_constant(ty, &[bits]);
        }
        self.intern(Op::Const, ty, bits & low_mask(ty.bits()), 0)
    }

    /// Like [`Function::constant`], from little-endian words.
    pub fn wide_constant(&mut self, ty: Type, words: &[u64]) -> Value {
        if ty.bits() <= 64 {
            return self.constant(ty, words[0]);
        }
        let word = |index: u32| words.get(index as usize).map_or(0, |word| word & low_mask(ty.bits() - index * 64));
        let key = (ty, (0..ty.bits().div_ceil(64)).map(word).collect());
        if let Some(&value) = self.wide_constants.get(&key) {
            return value;
        }
        let value = self.create(Op::Const, ty, &[], self.wide_words.len() as u32);
        self.wide_words.extend(&key.1);
        self.wide_constants.insert(key, value);
        value
    }

    /// The constant whose lanes, of at most 64 bits, are `lane(index)`.
    pub fn vector_constant(&mut self, ty: Type, mut lane: impl FnMut(u32) -> u64) -> Value {
        let width = ty.element_bits();
        let mut words = SmallVec::<[u64; 16]>::from_elem(0, ty.bits().div_ceil(64) as usize + 1);
        for index in 0..ty.lanes() {
            let (word, shift) = ((index * width / 64) as usize, index * width % 64);
            let bits = u128::from(lane(index) & low_mask(width)) << shift;
            words[word] |= bits as u64;
            words[word + 1] |= (bits >> 64) as u64;
        }
        self.wide_constant(ty, &words)
    }

    /// The constant with `bits` in every lane.
    pub fn splat(&mut self, ty: Type, bits: u64) -> Value {
        if ty.is_vector() { self.vector_constant(ty, |_| bits) } else { self.constant(ty, bits) }
    }
}

/// Reading values.
impl Function {
    #[inline(always)]
    pub fn resolve(&self, mut value: Value) -> Value {
        while self[value].op == Op::Forward {
            value = self[value].args[0];
        }
        value
    }

    #[inline(always)]
    fn stored_args(&self, value: Value) -> &[Value] {
        let inst = &self[value];
        inst.args.get(..usize::from(inst.count as u8)).unwrap_or_else(|| self.pooled_args(inst))
    }

    #[cold]
    fn pooled_args(&self, inst: &Inst) -> &[Value] {
        &self.pool[inst.args[0].index()..][..inst.args[1].index()]
    }

    /// The operands as they are stored, from one comparison if the first `count` are in the record.
    #[inline(always)]
    fn leading_args(&self, value: Value, count: usize) -> &[Value] {
        #[cold]
        fn all(function: &Function, value: Value) -> &[Value] {
            function.stored_args(value)
        }
        let inst = &self[value];
        if count <= INLINE_ARGS && count as i8 <= inst.count { &inst.args } else { all(self, value) }
    }

    #[inline(always)]
    pub fn arg(&self, value: Value, index: usize) -> Value {
        self.resolve(self.leading_args(value, index + 1)[index])
    }

    #[inline(always)]
    pub fn args(&self, value: Value) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone + '_ {
        self.stored_args(value).iter().map(|&arg| self.resolve(arg))
    }

    /// The first `N` operands.
    #[inline(always)]
    pub fn operands<const N: usize>(&self, value: Value) -> [Value; N] {
        let args = self.leading_args(value, N);
        std::array::from_fn(|index| self.resolve(args[index]))
    }

    #[inline]
    pub fn arg_count(&self, value: Value) -> usize {
        self.stored_args(value).len()
    }

    /// A phi's predecessors and the value from each.
    pub fn incoming(&self, phi: Value) -> impl ExactSizeIterator<Item = (Block, Value)> + Clone + '_ {
        let [start, count, _] = self[phi].args.map(Value::index);
        self.pool[start + count..][..count].iter().map(|block| Block(block.0)).zip(self.args(phi))
    }

    pub fn incoming_from(&self, phi: Value, pred: Block) -> Option<Value> {
        self.incoming(phi).find(|entry| entry.0 == pred).map(|entry| entry.1)
    }

    /// The bits of a constant of at most 64 bits, zero-extended.
    #[inline(always)]
    pub fn as_constant(&self, value: Value) -> Option<u64> {
        let inst = &self[value];
        (inst.op == Op::Const && inst.ty.bits() <= 64)
            .then(|| u64::from(inst.args[0].0) | u64::from(inst.args[1].0) << 32)
    }

    #[inline]
    pub fn as_signed_constant(&self, value: Value) -> Option<i64> {
        self.as_constant(value).map(|bits| sign_extend(bits, self[value].ty.bits()))
    }

    /// Up to 64 bits of a `Const` of any size; those past its end are zero.
    #[inline]
    pub fn constant_bits(&self, constant: Value, offset: u32, width: u32) -> u64 {
        debug_assert_eq!(self[constant].op, Op::Const);
        if let Some(bits) = self.as_constant(constant) {
            return bits.checked_shr(offset).unwrap_or(0) & low_mask(width);
        }
        let word = |index: u32| u128::from(self.wide_words(constant).get(index as usize).copied().unwrap_or(0));
        ((word(offset / 64) | word(offset / 64 + 1) << 64) >> (offset % 64)) as u64 & low_mask(width)
    }

    #[inline]
    fn wide_words(&self, constant: Value) -> &[u64] {
        &self.wide_words[self[constant].imm as usize..][..self[constant].ty.bits().div_ceil(64) as usize]
    }

    /// The lane of its two vectors that each lane of a shuffle takes, or `u32::MAX` for none.
    #[inline]
    pub fn picks(&self, shuffle: Value) -> impl Iterator<Item = u32> + '_ {
        let mask = self.arg(shuffle, 2);
        let (narrow, is_wide) = (self.as_constant(mask), self[mask].op == Op::Const && self[mask].ty.bits() > 64);
        let (words, other) = (if is_wide { self.wide_words(mask) } else { &[] }, narrow.unwrap_or(u64::MAX));
        let pick = move |lane: usize| (words.get(lane / 2).unwrap_or(&other) >> (lane % 2 * 32)) as u32;
        (0..self[shuffle].ty.lanes() as usize).map(pick)
    }

    #[inline]
    pub fn access(&self, value: Value) -> &Access {
        debug_assert!(self[value].op.is_access());
        &self.accesses[AccessId(self[value].imm)]
    }

    #[inline]
    pub fn access_mut(&mut self, value: Value) -> &mut Access {
        let id = AccessId(self[value].imm);
        &mut self.accesses[id]
    }

    /// The space of an access's first operand. Buffer resources count as `BufferResource` however they are typed.
    #[inline]
    pub fn space_of(&self, access: Value) -> AddressSpace {
        self[self.arg(access, 0)].ty.space().unwrap_or(AddressSpace::BufferResource)
    }

    #[inline]
    pub fn intrinsic(&self, value: Value) -> Option<Intrinsic> {
        (self[value].op == Op::Intrinsic).then(|| Intrinsic::ALL[self[value].imm as usize])
    }

    /// Whether a call with these argument pieces and this first result fits the signature.
    pub fn accepts(&self, args: impl Iterator<Item = Type>, result: Type) -> bool {
        let params = self.signature.params.iter().flat_map(|param| &param.pieces).map(|piece| self[piece.value].ty);
        params.eq(args) && self.signature.results.first().unwrap_or(&Type::VOID) == &result
    }

    /// The function that an instruction calls, if it is a call that names one.
    pub fn direct_callee(&self, call: Value) -> Option<FunctionId> {
        let callee = (self[call].op == Op::Call).then(|| self[self.arg(call, 0)])?;
        (callee.op == Op::FunctionAddress).then_some(FunctionId(callee.imm))
    }

    pub fn makes_calls(&self) -> bool {
        let lists_a_call = || self.listed().any(|value| self[value].op == Op::Call);
        debug_assert!(self.may_call || !lists_a_call());
        self.may_call && lists_a_call()
    }

    pub fn is_leaf_kernel(&self) -> bool {
        self.signature.is_kernel && !self.makes_calls()
    }

    /// Whether it may call a function by name, or take its address.
    pub fn names_a_function(&self) -> bool {
        self.floating.keys().any(|key| key.0 == Op::FunctionAddress)
    }

    pub fn texel(&self, access: Value) -> crate::Texel {
        self.as_constant(self.arg(access, 1))
            .and_then(crate::Texel::from_bits)
            .expect("the verifier wants a texel's description")
    }

    pub fn matrix(&self, value: Value) -> &'static Matrix {
        &Matrix::ALL[self[value].imm as usize]
    }

    #[inline]
    pub fn int_predicate(&self, compare: Value) -> IntPredicate {
        IntPredicate::ALL[self[compare].imm as usize]
    }

    #[inline]
    pub fn float_predicate(&self, compare: Value) -> FloatPredicate {
        FloatPredicate(self[compare].imm as u8)
    }

    pub fn assembly_of(&self, value: Value) -> &crate::Assembly {
        &self.assembly[self[value].imm as usize]
    }

    /// The `imm` for a statement. Code tends to repeat a few, and equal ones that are near share a number.
    pub fn add_assembly(&mut self, statement: Arc<crate::Assembly>) -> u32 {
        let recent = self.assembly.iter().enumerate().rev().take(8).find(|(_, known)| **known == statement);
        recent.map(|(index, _)| index).unwrap_or_else(|| {
            self.assembly.push(statement);
            self.assembly.len() - 1
        }) as u32
    }

    #[inline]
    pub fn effect(&self, value: Value) -> Effect {
        match self[value].op {
            Op::Load | Op::BufferLoad | Op::TexelLoad if self.access(value).is_simple() => Effect::Reads,
            Op::Intrinsic => Intrinsic::ALL[self[value].imm as usize].effect(),
            Op::Matrix => Effect::Convergent,
            Op::Assembly if !self.assembly_of(value).has_effects => Effect::Convergent,
            op if op >= Op::Load => Effect::Writes,
            _ => Effect::Pure,
        }
    }

    pub fn cfg(&self) -> Arc<Cfg> {
        self.analyses.cfg(self.blocks.len(), |block| self.blocks[block].terminator.successors())
    }

    pub fn shape(&self) -> Arc<Shape> {
        self.analyses.shape(self.cfg())
    }

    /// The operands of listed instructions, phis and terminators.
    #[inline]
    pub fn uses(&self) -> impl Iterator<Item = Value> + '_ {
        self.blocks.values().flat_map(|data| {
            let users = data.phis.iter().chain(&data.insts).filter(|&&value| self[value].op > Op::Removed);
            users.flat_map(|&value| self.stored_args(value)).chain(data.terminator.args()).map(|&arg| self.resolve(arg))
        })
    }

    pub fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.value_count()];
        self.uses().for_each(|value| counts[value.index()] += 1);
        counts
    }
}
