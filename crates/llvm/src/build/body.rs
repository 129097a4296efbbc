//! Builds one function's blocks and instructions.

use smallvec::SmallVec;
use wavec_base::Loc;
use wavec_ir::{Block, Builder, Flags, Function, FunctionId, Op, Terminator, Type, Value};

use super::attributes::float_flags;
use super::budget::{Budget, VALUE_COST};
use super::metadata::Scopes;
use super::{Context, Lane, Ty, Types};
use crate::Result;

/// A value of any LLVM type.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub ty: Ty,
    /// A `Value`, the start of an aggregate's leaves in [`Body`], or a metadata `Node`.
    pub index: u32,
}

impl Operand {
    pub const VOID: Operand = Operand { ty: Ty::Void, index: 0 };

    #[inline]
    pub fn value(self) -> Result<Value> {
        self.ty.simple().map(|_| Value(self.index))
    }
}

/// The operation and predicate for LLVM's number of a predicate.
#[inline]
pub fn comparison(predicate: u64) -> Result<(Op, u32)> {
    match predicate {
        0..=15 => Ok((Op::FCmp, predicate as u32)),
        32..=41 => Ok((Op::ICmp, predicate as u32 - 32)),
        _ => refuse!("{predicate} is not a predicate"),
    }
}

#[derive(Clone, Default)]
pub struct Body {
    pub function: Function,
    pub(super) id: FunctionId,
    pub block: Block,
    pub loc: Loc,
    pub(super) scopes: Scopes,
    pub(super) lanes: Vec<Lane>,
    pub(super) float_state: super::float_state::FloatState,
    /// The hidden last parameter of a variadic function.
    pub(super) variadic_arguments: Option<Value>,
    float_flags: Flags,
    leaves: Vec<Value>,
    pub(super) budget: Budget,
    phi_count: u32,
    /// For each block, the number of the last phi that named it, and the operand that it gave.
    last_phi: Vec<(u32, u32)>,
}

impl Body {
    /// Takes a function out of the module, and returns its parameters.
    pub fn begin(&mut self, context: &mut Context, id: FunctionId, params: &[Ty]) -> Result<Vec<Operand>> {
        self.function = std::mem::take(&mut context.module.functions[id]);
        self.float_flags = float_flags(&self.function.attributes);
        (self.block, self.scopes, self.budget) = (Block::ENTRY, Scopes::default(), context.budget);
        (self.id, self.float_state) = (id, Default::default());
        self.variadic_arguments = self.function.signature.params.get(params.len()).map(|param| param.pieces[0].value);
        self.leaves.clear();
        self.last_phi.clear();
        let operand = |(param, &ty): (usize, &Ty)| {
            self.for_leaves(&context.types, ty, |body, _, leaf| {
                Ok(body.function.signature.params[param].pieces[leaf].value)
            })
        };
        params.iter().enumerate().map(operand).collect()
    }

    /// Puts the function back, with its reachable blocks numbered as in `order`, which starts with the entry.
    pub fn finish(&mut self, context: &mut Context, id: FunctionId, mut order: Vec<Block>) {
        self.scopes.drop_local(&mut self.function);
        let mut reached = vec![false; self.function.blocks.len()];
        let mut work = vec![Block::ENTRY];
        while let Some(block) = work.pop() {
            if !std::mem::replace(&mut reached[block.index()], true) {
                work.extend(self.function.blocks[block].terminator.successors());
            }
        }
        order.retain(|block| reached[block.index()]);
        if order.len() != reached.len() || !order.is_sorted() {
            self.function.reorder_blocks(&order);
        }
        context.module.functions[id] = std::mem::take(&mut self.function);
        context.budget = self.budget;
    }

    #[inline]
    pub fn at(&mut self) -> Builder<'_> {
        Builder { function: &mut self.function, block: self.block, loc: self.loc }
    }

    #[inline]
    pub(super) fn ty(&self, value: Value) -> Type {
        self.function[value].ty
    }

    #[inline]
    pub fn operand(&self, value: Value) -> Operand {
        Operand { ty: Ty::Simple(self.ty(value)), index: value.0 }
    }

    #[inline]
    pub(super) fn spend(&mut self, pieces: u64) -> Result<()> {
        self.budget.spend(pieces)
    }

    /// Accounts for a few instructions for each lane of a vector.
    pub(super) fn spend_on_lanes(&mut self, vector: Value) -> Result<()> {
        self.spend(2 * VALUE_COST * u64::from(self.ty(vector).lanes()))
    }

    #[inline]
    pub(super) fn leaf(&self, operand: Operand, index: usize) -> Value {
        match operand.ty {
            Ty::Simple(_) => Value(operand.index),
            _ => self.leaves[operand.index as usize + index],
        }
    }

    pub(super) fn leaves(&self, types: &Types, operand: Operand) -> impl Iterator<Item = Value> + use<'_> {
        (0..types.leaf_count(operand.ty) as usize).map(move |index| self.leaf(operand, index))
    }

    /// Makes a value of any type, leaf by leaf. `make` gets a leaf's type and offset, and its number.
    #[inline]
    pub(super) fn for_leaves(
        &mut self,
        types: &Types,
        ty: Ty,
        mut make: impl FnMut(&mut Body, (Type, u32), usize) -> Result<Value>,
    ) -> Result<Operand> {
        if let Ty::Simple(simple) = ty {
            return Ok(Operand { ty, index: make(self, (simple, 0), 0)?.0 });
        }
        let leaves = types.leaves(ty)?;
        let (start, first_value) = (self.leaves.len(), self.function.value_count());
        self.leaves.resize(start + leaves.len(), Value(0));
        for (index, leaf) in leaves.into_iter().enumerate() {
            self.leaves[start + index] = make(self, leaf, index)?;
        }
        self.spend(types.leaf_count(ty) + VALUE_COST * (self.function.value_count() - first_value) as u64)?;
        Ok(Operand { ty, index: start as u32 })
    }

    /// Stands for a value that is defined later.
    pub fn placeholder(&mut self, types: &Types, ty: Ty) -> Result<Operand> {
        self.for_leaves(types, ty, |body, (ty, _), _| Ok(body.function.create(Op::Removed, ty, &[], 0)))
    }

    pub fn fill_placeholder(&mut self, types: &Types, placeholder: Operand, value: Operand) -> Result<()> {
        types.expect(placeholder.ty, value.ty)?;
        for index in 0..types.leaf_count(value.ty) as usize {
            let (old, new) = (self.leaf(placeholder, index), self.function.resolve(self.leaf(value, index)));
            // A copy of itself, which is valid in an unreachable block, stays undefined.
            if old != new {
                self.function.replace(old, new);
            }
        }
        Ok(())
    }

    /// Builds an operation, adding the function's fast-math flags if it works on floats.
    #[inline]
    pub(super) fn emit(&mut self, op: Op, ty: Type, args: &[Value], imm: u32, mut flags: Flags) -> Value {
        if ty.is_float() && op != Op::Bitcast || op == Op::FCmp {
            flags |= self.float_flags;
        }
        self.at().build(op, ty, args, imm, flags)
    }

    /// An operation whose result has the type of its first operand.
    #[inline]
    pub fn arithmetic(&mut self, op: Op, args: &[Value], flags: Flags) -> Operand {
        let value = self.emit(op, self.ty(args[0]), args, 0, flags);
        self.operand(value)
    }

    #[inline]
    pub fn compare(&mut self, op: Op, predicate: u32, a: Value, b: Value, flags: Flags) -> Operand {
        let value = self.emit(op, self.ty(a).with_element(Type::I1), &[a, b], predicate, flags);
        self.operand(value)
    }

    pub fn cast(&mut self, op: Op, value: Value, to: Type, flags: Flags) -> Result<Operand> {
        let from = self.ty(value);
        let value = match op {
            Op::Bitcast if from == to => value,
            Op::Bitcast if from.is_pointer() || to.is_pointer() => refuse!("cannot bitcast {from} to {to}"),
            Op::PtrToInt => {
                let whole = self.emit(op, from.as_int(), &[value], 0, flags);
                self.at().resize(Op::ZExt, to, whole)
            }
            Op::IntToPtr => {
                let whole = self.at().resize(Op::ZExt, to.as_int(), value);
                self.emit(op, to, &[whole], 0, flags)
            }
            _ => self.emit(op, to, &[value], 0, flags),
        };
        Ok(self.operand(value))
    }

    pub fn freeze(&mut self, types: &Types, operand: Operand) -> Result<Operand> {
        self.for_leaves(types, operand.ty, |body, _, index| {
            let leaf = body.leaf(operand, index);
            Ok(body.at().op(Op::Freeze, &[leaf]))
        })
    }

    #[inline]
    pub fn select(&mut self, types: &Types, test: Operand, a: Operand, b: Operand, flags: Flags) -> Result<Operand> {
        let test = test.value()?;
        types.expect(a.ty, b.ty)?;
        self.for_leaves(types, a.ty, |body, (ty, _), index| {
            Ok(body.emit(Op::Select, ty, &[test, body.leaf(a, index), body.leaf(b, index)], 0, flags))
        })
    }

    /// The entries must have the type `ty`. A block that branches here twice is listed twice in LLVM, and once here.
    /// The values from `first_new` on were made for these entries.
    pub fn phi(
        &mut self,
        types: &Types,
        ty: Ty,
        entries: &mut Vec<(Block, Operand)>,
        first_new: usize,
    ) -> Result<Operand> {
        if !self.function.blocks[self.block].insts.is_empty() {
            refuse!("a phi must come before the other instructions of its block");
        }
        self.last_phi.resize(self.function.blocks.len(), (0, 0));
        self.phi_count += 1;
        let (is_simple, mut differs) = (matches!(ty, Ty::Simple(_)), false);
        entries.retain(|&(block, Operand { index, .. })| {
            let (phi, earlier) = std::mem::replace(&mut self.last_phi[block.index()], (self.phi_count, index));
            if phi == self.phi_count && is_simple && earlier != index {
                // Each use of a constant expression gets instructions of its own.
                let op = self.function[Value(index)].op;
                differs |= (index as usize) < first_new || op.is_floating() || op == Op::Removed;
            }
            phi != self.phi_count
        });
        if differs {
            refuse!("this phi has two different values for one block");
        } else if !is_simple {
            self.spend((entries.len() as u64).saturating_mul(2 * types.leaf_count(ty)))?;
        }
        self.for_leaves(types, ty, |body, (ty, _), index| {
            let incoming: SmallVec<[_; 8]> = entries.iter().map(|it| (it.0, body.leaf(it.1, index))).collect();
            let phi = body.function.add_phi(body.block, ty, &incoming);
            body.function[phi].loc = body.loc;
            Ok(phi)
        })
    }

    pub(super) fn splat(&mut self, scalar: Value, lanes: u32) -> Value {
        let ty = self.ty(scalar).with_lanes(lanes);
        if self.ty(scalar) == ty { scalar } else { self.at().merge(ty, &vec![scalar; lanes as usize]) }
    }

    #[inline]
    pub(super) fn lane(&mut self, vector: Value, index: u64) -> Value {
        let ty = self.ty(vector);
        match index {
            _ if index >= ty.lanes().into() => self.function.undef(ty.element()),
            _ if !ty.is_vector() => vector,
            _ => self.at().unmerge(ty.element(), vector, index as u32 * ty.element_bits()),
        }
    }

    #[inline]
    fn check_index(&self, index: Value) -> Result<Option<u64>> {
        if !self.ty(index).is_int() || self.ty(index).is_vector() {
            refuse!("a vector index must be an integer, not {}", self.ty(index));
        }
        Ok(self.function.as_constant(index))
    }

    #[inline]
    pub fn extract_element(&mut self, vector: Value, index: Value) -> Result<Operand> {
        let ty = self.ty(vector);
        let value = match self.check_index(index)? {
            Some(index) => self.lane(vector, index),
            None if !ty.is_vector() => vector,
            None => {
                let index = self.at().resize(Op::ZExt, Type::I32, index);
                self.at().build(Op::ExtractElement, ty.element(), &[vector, index], 0, Flags::NONE)
            }
        };
        Ok(self.operand(value))
    }

    #[inline]
    pub fn insert_element(&mut self, vector: Value, element: Value, index: Value) -> Result<Operand> {
        let ty = self.ty(vector);
        if self.ty(element) != ty.element() {
            refuse!("cannot insert {} into {ty}", self.ty(element));
        }
        let index = match self.check_index(index)? {
            _ if !ty.is_vector() => return Ok(self.operand(element)),
            Some(index) if index >= ty.lanes().into() => return Ok(self.operand(vector)),
            Some(number) if self.ty(index) != Type::I32 => self.function.constant(Type::I32, number),
            _ => self.at().resize(Op::ZExt, Type::I32, index),
        };
        let value = self.at().op(Op::InsertElement, &[vector, element, index]);
        Ok(self.operand(value))
    }

    pub fn shuffle(&mut self, a: Value, b: Value, mask: &[Lane]) -> Result<Operand> {
        let ty = self.ty(a);
        let lanes = u64::from(ty.lanes());
        if self.ty(b) != ty || mask.iter().flatten().any(|&lane| lane >= 2 * lanes) {
            refuse!("a shuffle takes two vectors of one type, and indices below {}", 2 * lanes);
        }
        self.spend(mask.len() as u64)?;
        let result = Ty::vector(Ty::Simple(ty.element()), mask.len() as u64)?.simple()?;
        let value = match *mask {
            [None] => self.function.undef(result),
            [Some(lane)] => self.lane(if lane < lanes { a } else { b }, lane % lanes),
            _ => {
                let lane = |index: u32| mask[index as usize].unwrap_or(u64::MAX);
                let mask = self.function.vector_constant(result.with_element(Type::I32), lane);
                self.at().build(Op::Shuffle, result, &[a, b, mask], 0, Flags::NONE)
            }
        };
        Ok(self.operand(value))
    }

    /// The type and first leaf of the member at `path`.
    fn find_member(types: &Types, ty: Ty, path: &[u64]) -> Result<(Ty, usize)> {
        path.iter().try_fold((ty, 0), |(ty, first), &index| {
            types.member(ty, index).map(|member| (member.ty, first + member.first_leaf as usize))
        })
    }

    pub fn extract_value(&mut self, types: &Types, aggregate: Operand, path: &[u64]) -> Result<Operand> {
        Ok(match Self::find_member(types, aggregate.ty, path)? {
            (Ty::Simple(_), first) => self.operand(self.leaf(aggregate, first)),
            (ty, first) => Operand { ty, index: aggregate.index + first as u32 },
        })
    }

    pub fn insert_value(&mut self, types: &Types, whole: Operand, part: Operand, path: &[u64]) -> Result<Operand> {
        let (ty, first) = Self::find_member(types, whole.ty, path)?;
        types.expect(ty, part.ty)?;
        let replaced = first..first + types.leaf_count(ty) as usize;
        self.for_leaves(types, whole.ty, |body, _, index| {
            Ok(if replaced.contains(&index) { body.leaf(part, index - first) } else { body.leaf(whole, index) })
        })
    }

    /// Builds an instruction with a result for each leaf of `ty`.
    #[inline]
    pub(super) fn with_results(
        &mut self,
        types: &Types,
        ty: Ty,
        mut build: impl FnMut(&mut Body, Type) -> Value,
    ) -> Result<Operand> {
        if types.leaf_count(ty) == 0 {
            build(self, Type::VOID);
        }
        let mut first = Value(0);
        self.for_leaves(types, ty, |body, (ty, _), index| {
            if index == 0 {
                first = build(body, ty);
            }
            Ok(if index == 0 { first } else { body.at().result(ty, first, index as u32) })
        })
    }

    pub fn ret(&mut self, types: &Types, value: Operand) -> Result<()> {
        self.spend(types.leaf_count(value.ty))?;
        let values = self.leaves(types, value).collect();
        self.at().terminate(Terminator::Return(values));
        Ok(())
    }
}
