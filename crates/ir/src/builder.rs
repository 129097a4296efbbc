//! Appends instructions to a block.
//!
//! A pass that rewrites a block takes its list with `std::mem::take`, then for each instruction either calls
//! [`Builder::keep`] or builds a replacement.

use wavec_base::{Block, Loc};

use crate::{Access, Flags, FloatPredicate, Function, IntPredicate, Intrinsic, Op, Terminator, Type, Value};

pub struct Builder<'f> {
    pub function: &'f mut Function,
    pub block: Block,
    /// Given to each new instruction.
    pub loc: Loc,
}

impl<'f> Builder<'f> {
    pub fn new(function: &'f mut Function, block: Block) -> Self {
        Builder { function, block, loc: Loc::UNKNOWN }
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.function[value].ty
    }

    /// Appends an instruction that no block lists.
    #[inline]
    pub fn keep(&mut self, value: Value) {
        self.function[value].block = self.block;
        self.function.blocks[self.block].insts.push(value);
    }

    #[inline]
    pub fn build(&mut self, op: Op, ty: Type, args: &[Value], imm: u32, flags: Flags) -> Value {
        let value = self.function.create(op, ty, args, imm);
        (self.function[value].flags, self.function[value].loc) = (flags, self.loc);
        self.keep(value);
        value
    }

    /// An operation whose result has the type of its first operand.
    #[inline]
    pub fn op(&mut self, op: Op, args: &[Value]) -> Value {
        self.build(op, self.ty(args[0]), args, 0, Flags::NONE)
    }

    /// A conversion, or the value itself if it has that type.
    pub fn cast(&mut self, op: Op, ty: Type, value: Value) -> Value {
        if self.ty(value) == ty { value } else { self.build(op, ty, &[value], 0, Flags::NONE) }
    }

    /// Truncates an integer, or widens it with `extend`.
    pub fn resize(&mut self, extend: Op, ty: Type, value: Value) -> Value {
        self.cast(if ty.bits() < self.ty(value).bits() { Op::Trunc } else { extend }, ty, value)
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.build(Op::Select, self.ty(if_true), &[condition, if_true, if_false], 0, Flags::NONE)
    }

    pub fn icmp(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Value {
        self.build(Op::ICmp, self.ty(a).with_element(Type::I1), &[a, b], predicate as u32, Flags::NONE)
    }

    pub fn fcmp(&mut self, predicate: FloatPredicate, a: Value, b: Value) -> Value {
        self.build(Op::FCmp, self.ty(a).with_element(Type::I1), &[a, b], predicate.0.into(), Flags::NONE)
    }

    pub fn merge(&mut self, ty: Type, pieces: &[Value]) -> Value {
        self.build(Op::Merge, ty, pieces, 0, Flags::NONE)
    }

    pub fn unmerge(&mut self, ty: Type, value: Value, bit_offset: u32) -> Value {
        self.build(Op::Unmerge, ty, &[value], bit_offset, Flags::NONE)
    }

    /// A further result, from 1, of an instruction that has several.
    pub fn result(&mut self, ty: Type, of: Value, index: u32) -> Value {
        self.build(Op::Result, ty, &[of], index, Flags::NONE)
    }

    pub fn intrinsic(&mut self, intrinsic: Intrinsic, ty: Type, args: &[Value]) -> Value {
        self.build(Op::Intrinsic, ty, args, intrinsic as u32, Flags::NONE)
    }

    pub fn access(&mut self, op: Op, ty: Type, args: &[Value], access: Access) -> Value {
        let id = self.function.accesses.push(access);
        self.build(op, ty, args, id.0, Flags::NONE)
    }

    /// A pointer to a later byte of the same object.
    pub fn offset_pointer(&mut self, pointer: Value, bytes: u32) -> Value {
        let ty = self.ty(pointer);
        if bytes == 0 {
            return pointer;
        }
        let offset = self.function.constant(ty.space().expect("a pointer").offset_type(), bytes.into());
        self.build(Op::PtrAdd, ty, &[pointer, offset], 0, Flags::INBOUNDS | Flags::NSW | Flags::NUW)
    }

    pub fn terminate(&mut self, terminator: Terminator) {
        let data = &mut self.function.blocks[self.block];
        (data.terminator, data.loc) = (terminator, self.loc);
    }
}
