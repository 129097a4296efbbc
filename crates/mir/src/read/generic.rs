//! Generic instructions as operations of the IR. Each is checked, because passes trust their input.

use wavec_ir::{Access, AccessFlags, Flags, FloatPredicate, IntPredicate, Intrinsic, Op, Rmw, Type, Value};

use super::syntax::{self, Line, Parsed};
use super::{Reader, require};
use crate::llt::Llt;
use crate::names::{self, Shape};

fn float_type(ty: Type) -> Parsed<Type> {
    match ty.element() {
        Type::I16 => Ok(ty.with_element(Type::F16)),
        Type::I32 => Ok(ty.with_element(Type::F32)),
        Type::I64 => Ok(ty.with_element(Type::F64)),
        _ => Err(format!("{} is no float type", Llt::of(ty))),
    }
}

fn operand_count(op: Op) -> usize {
    use Op::*;
    match op {
        FShl | FShr | UAddE | USubE | FMa | FMad => 3,
        Freeze | Abs | Ctlz | Cttz | Ctpop | BSwap | BitReverse | FNeg | FAbs | FCanonicalize => 1,
        _ if (FCeil..=FCos).contains(&op) || op >= Trunc => 1,
        _ => 2,
    }
}

impl Reader<'_, '_> {
    /// Returns the results, each of its register's size.
    pub(super) fn generic(&mut self, line: &Line) -> Parsed<Vec<Value>> {
        if let Some(&(_, op, shape)) = names::OPERATIONS.iter().find(|row| row.0 == line.opcode) {
            return self.tabled(line, op, shape);
        }
        if !line.memory.is_empty() {
            return self.access(line);
        }
        let ty = self.result_type(line, 0).map_err(|_| unknown(line))?;
        let result = match line.opcode {
            "G_UNMERGE_VALUES" => {
                let [whole] = self.operands(line)?;
                require(ty.bits() as usize * line.results.len() == self.out.ty(whole).bits() as usize)?;
                return Ok((0..line.results.len() as u32)
                    .map(|at| self.out.unmerge(ty, whole, at * ty.bits()))
                    .collect());
            }
            "G_SADDE" | "G_SSUBE" => return self.signed_carry(line),
            "G_INTRINSIC" | "G_INTRINSIC_CONVERGENT" => return self.intrinsic(line),
            "G_IMPLICIT_DEF" => self.out.function.undef(ty),
            "G_CONSTANT" | "G_FCONSTANT" => {
                let text = self.text(line, 0)?;
                let is_float = line.opcode == "G_FCONSTANT";
                let words = if is_float { vec![syntax::float(text)?] } else { syntax::integer(text, ty.bits())? };
                let constant = self.out.function.wide_constant(ty, &words);
                self.constants
                    .extend(self.out.function.as_constant(constant).map(|bits| (self.out.loc, Llt::of(ty), bits)));
                constant
            }
            "G_ICMP" | "G_FCMP" => self.compare(line)?,
            "G_SELECT" => {
                let [condition, a, b] = self.operands(line)?;
                require(self.all_are(ty, &[a, b]) && [1, ty.lanes()].contains(&self.out.ty(condition).lanes()))?;
                let args = [self.condition(condition)?, a, b];
                self.out.build(Op::Select, ty, &args, 0, line.flags)
            }
            "G_FCOPYSIGN" => {
                let [magnitude, sign] = self.operands(line)?;
                require(self.all_are(ty, &[magnitude]) && self.out.ty(sign).lanes() == ty.lanes())?;
                let args = [self.as_float(magnitude)?, self.as_float(sign)?];
                self.out.build(Op::FCopySign, float_type(ty)?, &args, 0, line.flags)
            }
            "G_PTR_ADD" | "G_PTRMASK" | "G_PTRTOINT" | "G_INTTOPTR" => self.pointer(line, ty)?,
            "G_SEXT_INREG" | "G_ROTL" | "G_ROTR" | "G_UBFX" | "G_SBFX" => self.bit_field(line, ty)?,
            _ => self.piecewise(line, ty)?,
        };
        Ok(vec![result])
    }

    fn all_operands(&mut self, line: &Line) -> Parsed<Vec<Value>> {
        (0..line.operands.len()).map(|index| self.operand(line, index)).collect()
    }

    fn operands<const N: usize>(&mut self, line: &Line) -> Parsed<[Value; N]> {
        self.all_operands(line)?.try_into().map_err(|_| format!("`{}` takes {N} operands", line.opcode))
    }

    fn all_are(&self, ty: Type, values: &[Value]) -> bool {
        values.iter().all(|&value| self.out.ty(value) == ty)
    }

    fn as_float(&mut self, value: Value) -> Parsed<Value> {
        Ok(self.out.cast(Op::Bitcast, float_type(self.out.ty(value))?, value))
    }

    fn tabled(&mut self, line: &Line, op: Op, shape: Shape) -> Parsed<Vec<Value>> {
        let (ty, mut args) = (self.result_type(line, 0)?, self.all_operands(line)?);
        require(args.len() == operand_count(op))?;
        let (count, last) = (args.len(), self.out.ty(args[args.len() - 1]));
        let widens = ty.bits() > last.bits();
        require(match (op, shape) {
            (Op::Bitcast, _) => ty.bits() == last.bits(),
            (Op::Freeze, _) => ty == last,
            _ if ty.lanes() != last.lanes() => false,
            (Op::AddrSpaceCast, _) => ty.is_pointer() && last.is_pointer(),
            _ if !ty.is_int() || !last.is_int() => false,
            (Op::Trunc | Op::FpTrunc, _) => ty.bits() < last.bits(),
            (Op::BSwap, _) => ty == last && ty.element_bits().is_multiple_of(8),
            (_, Shape::Cast | Shape::FloatToFloat) => widens,
            (_, Shape::Integer | Shape::Float) => self.all_are(ty, &args),
            (_, Shape::IntegerAndAmount | Shape::FloatAndAmount) => self.all_are(ty, &args[..count - 1]),
            _ => true,
        })?;
        let (floats, computed) = match shape {
            Shape::Float | Shape::FloatToFloat => (count, float_type(ty)?),
            Shape::FloatAndAmount => (count - 1, float_type(ty)?),
            Shape::FloatToInteger => (count, ty),
            Shape::IntegerToFloat => (0, float_type(ty)?),
            Shape::Count => (0, last),
            _ => (0, ty),
        };
        for arg in &mut args[..floats] {
            *arg = self.as_float(*arg)?;
        }
        if matches!(op, Op::UAddE | Op::USubE) {
            args[2] = self.condition(args[2])?;
        }
        let flags = line.flags | if line.opcode.ends_with("_ZERO_UNDEF") { Flags::ZERO_POISON } else { Flags::NONE };
        let result = self.out.build(op, computed, &args, 0, flags);
        if (Op::UAddO..=Op::USubE).contains(&op) {
            let carry = self.out.result(ty.with_element(Type::I1), result, 1);
            return Ok(vec![result, self.boolean(line, 1, carry)?]);
        }
        Ok(vec![if shape == Shape::Count { self.out.resize(Op::ZExt, ty, result) } else { result }])
    }

    /// A wider truth value is 0 or 1.
    fn boolean(&mut self, line: &Line, index: usize, bit: Value) -> Parsed<Value> {
        let ty = self.result_type(line, index)?;
        require(ty.is_int() && ty.lanes() == self.out.ty(bit).lanes())?;
        Ok(self.out.cast(Op::ZExt, ty, bit))
    }

    fn compare(&mut self, line: &Line) -> Parsed<Value> {
        let (text, mut args) = (self.text(line, 0)?, [self.operand(line, 1)?, self.operand(line, 2)?]);
        require(self.out.ty(args[0]) == self.out.ty(args[1]))?;
        let (op, names, name) = match line.opcode {
            "G_ICMP" => (Op::ICmp, &IntPredicate::NAMES[..], syntax::argument(text, "intpred")?),
            _ => (Op::FCmp, &FloatPredicate::NAMES[..], syntax::argument(text, "floatpred")?),
        };
        if op == Op::FCmp {
            args = [self.as_float(args[0])?, self.as_float(args[1])?];
        }
        let predicate =
            names.iter().position(|&known| known == name).ok_or_else(|| format!("unknown predicate `{name}`"))?;
        let bit = self.out.build(op, self.out.ty(args[0]).with_element(Type::I1), &args, predicate as u32, line.flags);
        self.boolean(line, 0, bit)
    }

    /// The sum overflows if exactly one of its two steps does.
    fn signed_carry(&mut self, line: &Line) -> Parsed<Vec<Value>> {
        let (ty, [a, b, carry]) = (self.result_type(line, 0)?, self.operands(line)?);
        require(
            ty.is_int()
                && ty.element_bits() > 1
                && self.all_are(ty, &[a, b])
                && self.out.ty(carry).lanes() == ty.lanes(),
        )?;
        let (op, carry) = (if line.opcode == "G_SADDE" { Op::SAddO } else { Op::SSubO }, self.condition(carry)?);
        let (carry, partial) = (self.out.cast(Op::ZExt, ty, carry), self.out.op(op, &[a, b]));
        let result = self.out.op(op, &[partial, carry]);
        let overflows = [partial, result].map(|step| self.out.result(ty.with_element(Type::I1), step, 1));
        let overflow = self.out.op(Op::Xor, &overflows);
        Ok(vec![result, self.boolean(line, 1, overflow)?])
    }

    fn pointer(&mut self, line: &Line, ty: Type) -> Parsed<Value> {
        let args = self.all_operands(line)?;
        require(args.iter().all(|&arg| self.out.ty(arg).lanes() == ty.lanes()))?;
        let types: Vec<Type> = args.iter().map(|&arg| self.out.ty(arg)).collect();
        match (line.opcode, &types[..], ty.space()) {
            ("G_PTRTOINT", [from], None) if from.is_pointer() => {
                let address = self.out.cast(Op::PtrToInt, from.as_int(), args[0]);
                Ok(self.out.resize(Op::ZExt, ty, address))
            }
            ("G_INTTOPTR", [from], Some(_)) if from.is_int() => Ok(self.out.resize(Op::ZExt, ty.as_int(), args[0])),
            ("G_PTR_ADD", [base, offset], Some(space)) if *base == ty && offset.is_int() => {
                let offset = self.out.resize(Op::SExt, ty.with_element(space.offset_type()), args[1]);
                Ok(self.out.build(Op::PtrAdd, ty, &[args[0], offset], 0, line.flags))
            }
            ("G_PTRMASK", [base, mask], Some(_)) if *base == ty && mask.is_int() => {
                let args = [
                    self.out.cast(Op::PtrToInt, ty.as_int(), args[0]),
                    self.out.resize(Op::ZExt, ty.as_int(), args[1]),
                ];
                Ok(self.out.op(Op::And, &args))
            }
            _ => require(false).map(|()| args[0]),
        }
    }

    fn bit_field(&mut self, line: &Line, ty: Type) -> Parsed<Value> {
        let a = self.operand(line, 0)?;
        require(ty.is_int() && self.all_are(ty, &[a]))?;
        if line.opcode == "G_SEXT_INREG" {
            let bits = syntax::number(self.text(line, 1)?)?;
            require((1..ty.element_bits()).contains(&bits))?;
            return Ok(self.out.build(Op::SExtInReg, ty, &[a], bits, Flags::NONE));
        }
        let amounts = self.all_operands(line)?.split_off(1);
        require(
            amounts.iter().all(|&amount| self.out.ty(amount).is_int() && self.out.ty(amount).lanes() == ty.lanes()),
        )?;
        match (line.opcode, &amounts[..]) {
            ("G_ROTL", &[amount]) => Ok(self.out.op(Op::FShl, &[a, a, amount])),
            ("G_ROTR", &[amount]) => Ok(self.out.op(Op::FShr, &[a, a, amount])),
            ("G_UBFX" | "G_SBFX", &[offset, width]) if ty.element_bits() <= 64 => {
                let counts = ty.with_element(Type::I32);
                let [offset, width] = [offset, width].map(|amount| self.out.resize(Op::ZExt, counts, amount));
                let (bits, zero) =
                    (self.out.function.splat(counts, ty.element_bits().into()), self.out.function.splat(ty, 0));
                let down = self.out.op(Op::Sub, &[bits, width]);
                let up = self.out.op(Op::Sub, &[down, offset]);
                let raised = self.out.op(Op::Shl, &[a, up]);
                let field = self.out.op(if line.opcode == "G_UBFX" { Op::LShr } else { Op::AShr }, &[raised, down]);
                let is_empty = self.out.icmp(IntPredicate::Eq, down, bits);
                Ok(self.out.select(is_empty, zero, field))
            }
            _ => require(false).map(|()| a),
        }
    }

    /// Instructions that join values or take parts of them.
    fn piecewise(&mut self, line: &Line, ty: Type) -> Parsed<Value> {
        let is_index = |ty: Type| ty.is_int() && !ty.is_vector();
        match line.opcode {
            "G_MERGE_VALUES" | "G_BUILD_VECTOR" | "G_CONCAT_VECTORS" | "G_BUILD_VECTOR_TRUNC" => {
                let mut pieces = self.all_operands(line)?;
                if line.opcode == "G_BUILD_VECTOR_TRUNC" {
                    require(pieces.iter().all(|&piece| self.out.ty(piece).bits() >= ty.element_bits()))?;
                    pieces.iter_mut().for_each(|piece| *piece = self.out.unmerge(ty.element(), *piece, 0));
                }
                require(
                    pieces.iter().map(|&piece| u64::from(self.out.ty(piece).bits())).sum::<u64>() == ty.bits().into(),
                )?;
                Ok(self.out.merge(ty, &pieces))
            }
            "G_EXTRACT" => {
                let (whole, offset) = (self.operand(line, 0)?, syntax::number::<u32>(self.text(line, 1)?)?);
                require(offset.saturating_add(ty.bits()) <= self.out.ty(whole).bits())?;
                Ok(self.out.unmerge(ty, whole, offset))
            }
            "G_INSERT" => {
                let (whole, part) = (self.operand(line, 0)?, self.operand(line, 1)?);
                let offset = syntax::number::<u32>(self.text(line, 2)?)?;
                let end = offset.saturating_add(self.out.ty(part).bits());
                require(self.all_are(ty, &[whole]) && end <= ty.bits())?;
                let pieces = [self.bits_of(whole, 0, offset), vec![part], self.bits_of(whole, end, ty.bits())].concat();
                Ok(self.out.merge(ty, &pieces))
            }
            "G_EXTRACT_VECTOR_ELT" => {
                let args @ [vector, index] = self.operands(line)?;
                require(self.out.ty(vector).element() == ty && is_index(self.out.ty(index)))?;
                Ok(self.out.build(Op::ExtractElement, ty, &args, 0, Flags::NONE))
            }
            "G_INSERT_VECTOR_ELT" => {
                let args @ [vector, element, index] = self.operands(line)?;
                require(
                    self.all_are(ty, &[vector])
                        && self.all_are(ty.element(), &[element])
                        && is_index(self.out.ty(index)),
                )?;
                Ok(self.out.build(Op::InsertElement, ty, &args, 0, Flags::NONE))
            }
            "G_SHUFFLE_VECTOR" => {
                let (a, b) = (self.operand(line, 0)?, self.operand(line, 1)?);
                let lanes = syntax::split_list(syntax::argument(self.text(line, 2)?, "shufflemask")?);
                let lane = |text: &&str| if *text == "undef" { Ok(u32::MAX) } else { syntax::number(text) };
                let lanes: Vec<u32> = lanes.iter().map(lane).collect::<Parsed<_>>()?;
                require(lanes.len() == ty.lanes() as usize && self.out.ty(a).element() == ty.element())?;
                require(self.out.ty(a) == self.out.ty(b))?;
                let mask =
                    self.out.function.vector_constant(ty.with_element(Type::I32), |at| lanes[at as usize].into());
                Ok(self.out.build(Op::Shuffle, ty, &[a, b, mask], 0, Flags::NONE))
            }
            _ => Err(unknown(line)),
        }
    }

    fn bits_of(&mut self, whole: Value, start: u32, end: u32) -> Vec<Value> {
        let piece = |at: u32| self.out.unmerge(Type::int((end - at).min(Type::MAX_INT_BITS)), whole, at);
        (start..end).step_by(Type::MAX_INT_BITS as usize).map(piece).collect()
    }

    /// The intrinsics whose row in the table has one result, and says enough to check them.
    fn intrinsic(&mut self, line: &Line) -> Parsed<Vec<Value>> {
        let name = syntax::argument(self.text(line, 0)?, "intrinsic")?;
        let unknown = || format!("the intrinsic `{name}` is not supported in MIR");
        if name == "@llvm.amdgcn.fdiv.fast" {
            const QUARTER_ULPS: u32 = 10;
            let (a, b) = (self.operand(line, 1)?, self.operand(line, 2)?);
            require(self.all_are(Type::I32, &[a, b]))?;
            let args = [self.as_float(a)?, self.as_float(b)?];
            return Ok(vec![self.out.build(Op::FDiv, Type::F32, &args, QUARTER_ULPS, line.flags)]);
        }
        let intrinsic = name.strip_prefix("@llvm.").and_then(Intrinsic::from_name).ok_or_else(unknown)?;
        let (result, operands) = intrinsic.signature().split_once(':').ok_or_else(unknown)?;
        let declared = self.result_type(line, 0)?;
        let type_of = |word: &str| match word {
            "i32" => Ok(Type::I32),
            "f32" => Ok(Type::F32),
            "F" if result == "F" && !declared.is_vector() => float_type(declared),
            _ => Err(unknown()),
        };
        require(line.operands.len() == 1 + operands.split_whitespace().count())?;
        let mut args = Vec::new();
        for (index, word) in operands.split_whitespace().enumerate() {
            let (ty, arg) = (type_of(word)?, self.operand(line, index + 1)?);
            require(self.out.ty(arg).bits() == ty.bits())?;
            args.push(self.out.cast(Op::Bitcast, ty, arg));
        }
        Ok(vec![self.out.build(Op::Intrinsic, type_of(result)?, &args, intrinsic as u32, line.flags)])
    }

    fn access(&mut self, line: &Line) -> Parsed<Vec<Value>> {
        let (stored, access) = syntax::memory_operand(line.memory[0])?;
        let pointer = self.operand(line, usize::from(line.opcode == "G_STORE"))?;
        require(self.out.ty(pointer).is_pointer() && !self.out.ty(pointer).is_vector())?;
        match line.opcode {
            "G_LOAD" | "G_ZEXTLOAD" | "G_SEXTLOAD" => {
                let ty = self.result_type(line, 0)?;
                let loaded = self.out.access(Op::Load, in_memory(ty, stored)?, &[pointer], access);
                let extend = match line.opcode {
                    "G_ZEXTLOAD" => Op::ZExt,
                    "G_SEXTLOAD" => Op::SExt,
                    _ => Op::AnyExt,
                };
                Ok(vec![self.out.cast(extend, ty, loaded)])
            }
            "G_STORE" => {
                let value = self.operand(line, 0)?;
                let value = self.out.cast(Op::Trunc, in_memory(self.out.ty(value), stored)?, value);
                self.out.access(Op::Store, Type::VOID, &[pointer, value], access);
                Ok(Vec::new())
            }
            "G_MEMCPY" | "G_MEMCPY_INLINE" | "G_MEMMOVE" | "G_MEMSET" => {
                let (source, length) = (self.operand(line, 1)?, self.operand(line, 2)?);
                let (op, fits) = match line.opcode {
                    "G_MEMSET" => (Op::MemSet, self.out.ty(source) == Type::I8),
                    "G_MEMMOVE" => (Op::MemMove, self.out.ty(source).is_pointer()),
                    _ => (Op::MemCpy, self.out.ty(source).is_pointer()),
                };
                require(
                    fits && !self.out.ty(source).is_vector() && matches!(self.out.ty(length), Type::I32 | Type::I64),
                )?;
                let aux =
                    line.memory.get(1).map_or(Ok(1), |text| syntax::memory_operand(text).map(|read| read.1.align()))?;
                self.out.access(op, Type::VOID, &[pointer, source, length], Access { aux, ..access });
                Ok(Vec::new())
            }
            _ => self.atomic(line, pointer, access),
        }
    }

    /// By the time that LLVM has generic MIR, it has decided that each atomic is safe as an instruction.
    fn atomic(&mut self, line: &Line, pointer: Value, mut access: Access) -> Parsed<Vec<Value>> {
        access.flags |= AccessFlags::NO_REMOTE | AccessFlags::NO_FINE_GRAINED;
        access.flags |= AccessFlags::IGNORE_DENORMAL_MODE | AccessFlags::NOT_PRIVATE;
        let ty = self.result_type(line, 0)?;
        let operands = self.all_operands(line)?;
        require(self.all_are(ty, &operands[1..]))?;
        if matches!(line.opcode, "G_ATOMIC_CMPXCHG" | "G_ATOMIC_CMPXCHG_WITH_SUCCESS") {
            let args @ [_, expected, _] = self.operands(line)?;
            require(!ty.is_vector())?;
            let old = self.out.access(Op::CmpXchg, ty, &args, access);
            let success = self.out.icmp(IntPredicate::Eq, old, expected);
            return Ok(if line.results.len() == 1 { vec![old] } else { vec![old, self.boolean(line, 1, success)?] });
        }
        let name = line.opcode.strip_prefix("G_ATOMICRMW_").ok_or_else(|| unknown(line))?;
        let rmw = names::meaning(names::ATOMICS, name).ok_or_else(|| unknown(line))?;
        let [_, operand] = self.operands(line)?;
        require(rmw == Rmw::Xchg || ty.is_int())?;
        let operand = if name.starts_with('F') { self.as_float(operand)? } else { operand };
        Ok(vec![self.out.access(Op::AtomicRmw, self.out.ty(operand), &[pointer, operand], Access { rmw, ..access })])
    }
}

/// The type of an access that a register of type `ty` may be wider than.
fn in_memory(ty: Type, stored: Llt) -> Parsed<Type> {
    if stored.bits() == ty.bits() {
        return Ok(ty);
    }
    require(ty.is_int() && stored.bits() < ty.bits() && stored.bits().is_multiple_of(ty.lanes()))?;
    Ok(ty.with_element(Type::int(stored.bits() / ty.lanes())))
}

fn unknown(line: &Line) -> String {
    format!("`{}` is not supported", line.opcode)
}
