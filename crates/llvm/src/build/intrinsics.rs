//! Calls of intrinsics.

use smallvec::SmallVec;
use wavec_ir::{AccessFlags, Flags, Intrinsic, Matrix, MatrixFamily, Op, Rmw, Type, Value};

use super::float_state::StateAccess;
use super::{Body, Call, Callee, Context, Item, Metadata, Name, Node, Operand, Ty, Types, comparison};
use crate::Result;

const FAST_DIVIDE_QUARTER_ULPS: u32 = 10;

pub(super) fn exactly<const N: usize>(args: &[Value]) -> Result<[Value; N]> {
    match args.try_into() {
        Ok(args) => Ok(args),
        Err(_) => refuse!("this intrinsic takes {N} operands, not {}", args.len()),
    }
}

impl Body {
    pub(super) fn immediate(&self, value: Value) -> Result<u64> {
        match self.function.as_constant(value) {
            Some(bits) => Ok(bits),
            None => refuse!("an operand of this intrinsic must be a constant"),
        }
    }

    pub(super) fn intrinsic(
        &mut self,
        context: &Context,
        metadata: &dyn Metadata,
        name: Name,
        call: Call,
    ) -> Result<Operand> {
        let (result, types) = (call.result, &context.types);
        let callee = context.intrinsic(name).unwrap_or(Callee::Unsupported);
        let operand = match (callee, call.args) {
            (Callee::Unsupported, _) => refuse!("the intrinsic `{}` is not supported", context.text(name)),
            (Callee::Nothing | Callee::Zero, _) => {
                return self.for_leaves(types, result, |body, (ty, _), _| Ok(body.function.constant(ty, 0)));
            }
            (Callee::Identity, [first, ..]) => *first,
            (Callee::Undefined, _) => {
                return self.for_leaves(types, result, |body, (ty, _), _| Ok(body.function.undef(ty)));
            }
            (Callee::Constrained(op), _) => self.constrained(op, metadata, &call)?,
            (Callee::DeclareScopes, [Operand { ty: Ty::Metadata, index }]) => {
                self.declare_scopes(metadata, Node(*index))?;
                Operand::VOID
            }
            (Callee::ReadRegister, [Operand { ty: Ty::Metadata, index }]) => {
                self.read_register(&metadata.items(Node(*index))?)?
            }
            _ => self.on_values(types, callee, &call)?,
        };
        types.expect(result, operand.ty)?;
        Ok(operand)
    }

    /// An intrinsic whose operands are all scalars or vectors.
    #[inline]
    fn on_values(&mut self, types: &Types, callee: Callee, call: &Call) -> Result<Operand> {
        let Call { result, flags, .. } = *call;
        let mut args = SmallVec::<[Value; 12]>::new();
        for arg in call.args {
            args.push(arg.value()?);
        }
        self.float_state.is_written |=
            matches!(callee, Callee::Intrinsic(Intrinsic::SetReg) | Callee::FloatState(StateAccess::SetEnvironment));
        self.float_state.check()?;
        let (op, imm) = match callee {
            Callee::Op(op) => (op, 0),
            Callee::Intrinsic(Intrinsic::Trap) if args.pop().is_some() => (Op::Intrinsic, Intrinsic::Trap as u32),
            Callee::Intrinsic(intrinsic) => (Op::Intrinsic, intrinsic as u32),
            Callee::Matrix(row) => {
                // Sparsity indices may have any integer type.
                if let (MatrixFamily::SparseWmma, [.., indices]) = (Matrix::ALL[row as usize].family, &mut args[..])
                    && self.ty(*indices) == Type::I1
                {
                    *indices = self.at().cast(Op::ZExt, Type::I16, *indices);
                }
                (Op::Matrix, row)
            }
            Callee::Texel { op, rmw, texel } => {
                let results: SmallVec<[Type; 2]> = match result {
                    Ty::Void => SmallVec::new(),
                    Ty::Simple(ty) => [ty][..].into(),
                    _ => types.leaves(result)?.into_iter().map(|leaf| leaf.0).collect(),
                };
                let values = self.texel(op, rmw, texel, &results, &args)?;
                return self.for_leaves(types, result, |_, _, index| Ok(values[index]));
            }
            Callee::SinCos if types.leaf_count(result) == 2 => {
                return self.for_leaves(types, result, |body, (ty, _), index| {
                    Ok(body.emit([Op::FSin, Op::FCos][index], ty, &args, 0, flags))
                });
            }
            _ => {
                let ty = if result == Ty::Void { Type::VOID } else { result.simple()? };
                let value = self.expand_intrinsic(callee, ty, &args, call)?;
                return Ok(if self.ty(value) == Type::VOID { Operand::VOID } else { self.operand(value) });
            }
        };
        self.with_results(types, result, |body, ty| body.emit(op, ty, &args, imm, flags))
    }

    /// Those that access memory or the float environment.
    fn expand_intrinsic(&mut self, callee: Callee, ty: Type, args: &[Value], call: &Call) -> Result<Value> {
        Ok(match callee {
            Callee::Buffer { op, rmw, indexed } => self.buffer(op, rmw, indexed, ty, args)?,
            Callee::Memory(op) => self.bulk_memory(op, args, [0, 1].map(|index| call.passing(index).align))?,
            Callee::SetArgumentList => self.set_argument_list(args)?,
            Callee::LoadToLds(flags) => {
                let load = self.load_to_lds(args)?;
                self.function[load].flags = flags;
                load
            }
            Callee::AsyncBufferLoad { indexed } => {
                let load = self.buffer(Op::BufferLoadToLds, Rmw::Xchg, indexed, ty, args)?;
                self.function[load].flags = Flags::UNTRACKED;
                load
            }
            Callee::Masked(op) => self.masked(op, ty, args, call)?,
            Callee::FloatState(access) => self.float_state(access, args)?,
            _ if ty == Type::VOID => refuse!("this intrinsic returns a value"),
            Callee::OldAtomic(rmw) => self.old_atomic(rmw, ty, args)?,
            Callee::ScalarBufferLoad => {
                let ([resource, offset, policy], zero) = (exactly(args)?, self.function.constant(Type::I32, 0));
                let load = self.buffer(Op::BufferLoad, Rmw::Xchg, false, ty, &[resource, offset, zero, policy])?;
                self.function.access_mut(load).flags |= AccessFlags::INVARIANT;
                load
            }
            Callee::AtomicBufferLoad { indexed } => {
                let load = self.buffer(Op::BufferLoad, Rmw::Xchg, indexed, ty, args)?;
                self.function.access_mut(load).flags |= AccessFlags::VOLATILE;
                load
            }
            _ => self.expand_arithmetic(callee, ty, args, call.flags)?,
        })
    }

    fn expand_arithmetic(&mut self, callee: Callee, ty: Type, args: &[Value], flags: Flags) -> Result<Value> {
        Ok(match callee {
            Callee::WithConstant(op) => {
                let [value, constant] = exactly(args)?;
                match (op, self.immediate(constant)?) {
                    (Op::IsFpClass, mask) => self.emit(op, ty, &[value], mask as u32, Flags::NONE),
                    (Op::Ctlz | Op::Cttz, 1) => self.emit(op, ty, &[value], 0, Flags::ZERO_POISON),
                    _ => self.emit(op, ty, &[value], 0, Flags::NONE),
                }
            }
            Callee::ObjectSize => {
                let [_, wants_least, _, _] = exactly(args)?;
                let unknown = if self.immediate(wants_least)? == 0 { u64::MAX } else { 0 };
                self.function.constant(ty, unknown)
            }
            Callee::PointerMask => self.pointer_mask(exactly(args)?)?,
            Callee::RoundToInt(op) => {
                let rounded = self.arithmetic(op, &exactly::<1>(args)?, flags).value()?;
                self.emit(Op::FpToSi, ty, &[rounded], 0, Flags::NONE)
            }
            Callee::HalfToFloat => {
                let half = self.emit(Op::Bitcast, Type::F16, args, 0, Flags::NONE);
                self.emit(Op::FpExt, ty, &[half], 0, flags)
            }
            Callee::FloatToHalf => {
                let half = self.emit(Op::FpTrunc, Type::F16, args, 0, flags);
                self.emit(Op::Bitcast, ty, &[half], 0, Flags::NONE)
            }
            Callee::Reduce(op) => self.reduce(op, args, flags)?,
            Callee::ExtractVector => {
                let [vector, first] = exactly(args)?;
                let offset =
                    self.immediate(first)?.saturating_mul(ty.element_bits().into()).min(u32::MAX.into()) as u32;
                self.at().unmerge(ty, vector, offset)
            }
            Callee::InsertVector => self.insert_vector(exactly(args)?)?,
            Callee::WaveCompare => {
                let [a, b, predicate] = exactly(args)?;
                // LLVM gives an undefined mask for a number that is no predicate.
                let Ok((op, predicate)) = comparison(self.immediate(predicate)?) else {
                    return Ok(self.function.undef(ty));
                };
                let test = self.compare(op, predicate, a, b, flags).value()?;
                self.at().intrinsic(Intrinsic::Ballot, ty, &[test])
            }
            Callee::StepVector if ty.is_int() && ty.element_bits() <= 64 => {
                self.function.vector_constant(ty, u64::from)
            }
            Callee::FastDivide if ty == Type::F32 => self.emit(Op::FDiv, ty, args, FAST_DIVIDE_QUARTER_ULPS, flags),
            Callee::ClampedRsq if matches!(ty, Type::F32 | Type::F64) => {
                let most = if ty == Type::F32 { f32::MAX.to_bits().into() } else { f64::MAX.to_bits() };
                let [most, least] = [most, most | 1 << (ty.bits() - 1)].map(|bits| self.function.constant(ty, bits));
                let mut at = self.at();
                let root = at.intrinsic(Intrinsic::Rsq, ty, args);
                let lowered = at.op(Op::FMinNum, &[root, most]);
                at.op(Op::FMaxNum, &[lowered, least])
            }
            Callee::WaveReduce(op) => {
                let ([data, _strategy], op) = (exactly(args)?, self.function.constant(Type::I32, op as u64));
                self.at().intrinsic(Intrinsic::WaveReduce, ty, &[data, op])
            }
            Callee::MovDpp => {
                let [source, control, rows, banks, bound] = exactly(args)?;
                let old = self.function.undef(ty);
                self.at().intrinsic(Intrinsic::UpdateDpp, ty, &[old, source, control, rows, banks, bound])
            }
            _ => refuse!("the operands or the result do not fit this intrinsic"),
        })
    }

    fn insert_vector(&mut self, [mut vector, part, first]: [Value; 3]) -> Result<Value> {
        let (first, count) = (self.immediate(first)?, u64::from(self.ty(part).lanes()));
        if first.saturating_add(count) > self.ty(vector).lanes().into() {
            refuse!("the inserted vector does not fit at lane {first}");
        }
        self.spend_on_lanes(part)?;
        for lane in 0..count {
            let element = self.lane(part, lane);
            let index = self.function.constant(Type::I32, first + lane);
            vector = self.insert_element(vector, element, index)?.value()?;
        }
        Ok(vector)
    }

    /// Nothing here can trap, so only the rounding mode matters.
    fn constrained(&mut self, op: Op, metadata: &dyn Metadata, call: &Call) -> Result<Operand> {
        let mut args = SmallVec::<[Value; 3]>::new();
        for arg in call.args {
            if arg.ty != Ty::Metadata {
                args.push(arg.value()?);
                continue;
            }
            match &metadata.items(Node(arg.index))?[..] {
                [Item::String(mode)] if mode == "round.dynamic" => self.float_state.is_obeyed = true,
                [Item::String(mode)] if mode == "round.tonearest" || mode.starts_with("fpexcept.") => {}
                _ => refuse!("a constrained operation must round to nearest, or as the mode says"),
            }
        }
        self.float_state.check()?;
        let value = self.emit(op, call.result.simple()?, &args, 0, call.flags);
        Ok(self.operand(value))
    }

    /// Subtracts the cleared bits, so that the result is still derived from the pointer.
    fn pointer_mask(&mut self, [pointer, mask]: [Value; 2]) -> Result<Value> {
        let ty = self.ty(pointer);
        let Some(space) = ty.space() else { refuse!("`llvm.ptrmask` takes a pointer") };
        let offset_type = ty.with_element(space.offset_type());
        let address = self.cast(Op::PtrToInt, pointer, offset_type, Flags::NONE)?.value()?;
        let mut at = self.at();
        let mask = at.resize(Op::ZExt, offset_type, mask);
        let masked = at.op(Op::And, &[address, mask]);
        let offset = at.op(Op::Sub, &[masked, address]);
        Ok(at.op(Op::PtrAdd, &[pointer, offset]))
    }

    /// Float sums and products start from their first operand and go in order, unless they may be reassociated.
    fn reduce(&mut self, op: Op, args: &[Value], flags: Flags) -> Result<Value> {
        let (start, vector) = match op {
            Op::FAdd | Op::FMul => exactly(args).map(|[start, vector]| (Some(start), vector))?,
            _ => exactly(args).map(|[vector]| (None, vector))?,
        };
        self.spend_on_lanes(vector)?;
        let mut terms: Vec<Value> = (0..self.ty(vector).lanes()).map(|lane| self.lane(vector, lane.into())).collect();
        let mut combine = |a: Value, b: Value| self.emit(op, self.ty(a), &[a, b], 0, flags);
        while terms.len() > 1 && (start.is_none() || flags.has(Flags::REASSOC)) {
            terms = terms.chunks(2).map(|it| if let [a, b] = *it { combine(a, b) } else { it[0] }).collect();
        }
        Ok(start.map_or(terms[0], |start| terms.into_iter().fold(start, combine)))
    }

    fn read_register(&mut self, name: &[Item]) -> Result<Operand> {
        let [Item::String(name)] = name else { refuse!("`llvm.read_register` takes a register's name") };
        let all = self.function.constant(Type::I1, 1);
        let mut at = self.at();
        let value = match name.as_str() {
            "exec" => at.intrinsic(Intrinsic::Ballot, Type::I64, &[all]),
            "exec_lo" | "exec_hi" => {
                let exec = at.intrinsic(Intrinsic::Ballot, Type::I64, &[all]);
                at.unmerge(Type::I32, exec, if name == "exec_hi" { 32 } else { 0 })
            }
            _ => refuse!("reading the register `{name}` is not supported"),
        };
        Ok(self.operand(value))
    }
}
