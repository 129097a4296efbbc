//! The records of instructions.

use wavec_ir::{Access, AccessFlags, Block, Flags, Op, Terminator, Type};

use super::Reader;
use super::body::Use;
use super::codes::{self, inst};
use super::stream::{Fields, signed};
use super::tables::FUNCTION_INDEX;
use crate::Result;
use crate::build::{Call, Constant, ConstantId, Operand, Target, Ty, address_space, comparison, sync_scope};

const CALL_HAS_FLAGS: u64 = 1 << 17;

#[inline(always)]
fn flags(op: Op, fields: &mut Fields) -> Flags {
    fields.optional().map_or(Flags::NONE, |bits| codes::flags(op, bits))
}

fn volatility(volatile: u64) -> Access {
    Access { flags: if volatile != 0 { AccessFlags::VOLATILE } else { AccessFlags::NONE }, ..Access::default() }
}

impl Reader<'_> {
    #[inline]
    pub fn instruction(&mut self, code: u64, fields: &mut Fields) -> Result<Operand> {
        match code {
            inst::BINARY | inst::COMPARE => {
                let first = self.typed_operand(fields)?;
                let (a, b) = (first.value()?, self.value(fields, first.ty)?);
                if code == inst::COMPARE {
                    let (op, predicate) = comparison(fields.take()?)?;
                    return Ok(self.body.compare(op, predicate, a, b, flags(op, fields)));
                }
                let op = codes::binary(fields.take()?, first.ty.simple()?.is_float())?;
                Ok(self.body.arithmetic(op, &[a, b], flags(op, fields)))
            }
            inst::CAST => {
                let (value, [to, op]) = (self.typed_value(fields)?, fields.take_all()?);
                let op = codes::cast(op)?;
                self.body.cast(op, value, self.ty(to)?.simple()?, flags(op, fields))
            }
            inst::NEGATE => {
                let (value, _op) = (self.typed_value(fields)?, fields.take()?);
                Ok(self.body.arithmetic(Op::FNeg, &[value], flags(Op::FNeg, fields)))
            }
            inst::FREEZE => self.typed_operand(fields).and_then(|value| self.body.freeze(&self.context.types, value)),
            inst::SELECT => {
                let (a, b, test) = (self.typed_use(fields)?, fields.take()?, self.typed_operand(fields)?);
                let a = self.build(a)?;
                let b = self.build(self.relative(b, a.ty))?;
                self.body.select(&self.context.types, test, a, b, flags(Op::Select, fields))
            }
            inst::PHI => self.phi(fields),
            inst::EXTRACT_ELEMENT => {
                let (vector, index) = (self.typed_value(fields)?, self.typed_value(fields)?);
                self.body.extract_element(vector, index)
            }
            inst::INSERT_ELEMENT => {
                let vector = self.typed_operand(fields)?;
                let element = self.value(fields, Ty::Simple(vector.ty.simple()?.element()))?;
                let index = self.typed_value(fields)?;
                self.body.insert_element(vector.value()?, element, index)
            }
            inst::SHUFFLE => {
                let a = self.typed_operand(fields)?;
                let (b, mask) = (self.value(fields, a.ty)?, self.typed_use(fields)?);
                if !self.context.lanes(ConstantId(mask.id), &mut self.locals.lanes) {
                    refuse!("a shuffle's mask must be a constant");
                }
                self.body.shuffle(a.value()?, b, &self.locals.lanes)
            }
            inst::EXTRACT_VALUE => {
                let aggregate = self.typed_operand(fields)?;
                self.body.extract_value(&self.context.types, aggregate, fields.0)
            }
            inst::INSERT_VALUE => {
                let (whole, part) = (self.typed_operand(fields)?, self.typed_operand(fields)?);
                self.body.insert_value(&self.context.types, whole, part, fields.0)
            }
            inst::GEP => {
                let [flags, source] = fields.take_all()?;
                self.locals.operands.clear();
                self.remaining_operands(fields)?;
                let flags = codes::flags(Op::PtrAdd, flags);
                self.body.gep(&self.context.types, self.ty(source)?, flags, &self.locals.operands)
            }
            inst::ALLOCA => {
                let [ty, count_type, count, packed] = fields.take_all()?;
                let count = self.build(Use { id: count as u32, ty: Some(self.ty(count_type)?) })?.value()?;
                let align = codes::align(packed & 31 | (packed >> 8 & 7) << 5)?;
                let space = address_space(fields.optional().unwrap_or(self.alloca_space))?;
                self.body.alloca(&self.context.types, self.ty(ty)?, count, align, space)
            }
            inst::LOAD | inst::ATOMIC_LOAD | inst::STORE | inst::ATOMIC_STORE => self.load_or_store(code, fields),
            inst::ATOMIC_RMW | inst::CMPXCHG | inst::FENCE => self.atomic(code, fields),
            inst::CALL => self.call(fields),
            inst::RETURN | inst::BRANCH | inst::SWITCH | inst::UNREACHABLE => {
                self.terminator(code, fields)?;
                self.body.block.0 += 1;
                Ok(Operand::VOID)
            }
            _ => refuse!("the instruction with code {code} is not supported"),
        }
    }

    fn remaining_operands(&mut self, fields: &mut Fields) -> Result<()> {
        while !fields.0.is_empty() {
            let operand = self.typed_operand(fields)?;
            self.locals.operands.push(operand);
        }
        Ok(())
    }

    fn phi(&mut self, fields: &mut Fields) -> Result<Operand> {
        let ty = self.ty(fields.take()?)?;
        self.locals.phi_entries.clear();
        let first_new = self.body.function.value_count();
        // A constant expression cannot be expanded among the phis, and the entry dominates every edge.
        let block = std::mem::replace(&mut self.body.block, Block::ENTRY);
        while fields.0.len() >= 2 {
            let value = self.build(self.relative(signed(fields.take()?), ty))?;
            self.locals.phi_entries.push((self.block(fields)?, value));
        }
        self.body.block = block;
        self.body.phi(&self.context.types, ty, &mut self.locals.phi_entries, first_new)
    }

    fn ordering_and_scope(&self, fields: &mut Fields, access: &mut Access) -> Result<()> {
        let [ordering, scope] = fields.take_all()?;
        access.ordering = codes::ordering(ordering)?;
        let Some(name) = self.sync_scopes.get(scope as usize) else {
            refuse!("synchronization scope {scope} has no name")
        };
        sync_scope(name.as_bytes(), access)
    }

    fn load_or_store(&mut self, code: u64, fields: &mut Fields) -> Result<Operand> {
        let pointer = self.typed_use(fields)?;
        let is_store = matches!(code, inst::STORE | inst::ATOMIC_STORE);
        let data =
            if is_store { self.typed_operand(fields)? } else { Operand { ty: self.ty(fields.take()?)?, index: 0 } };
        let (pointer, [align, volatile]) = (self.build(pointer)?.value()?, fields.take_all()?);
        let (align, mut access) = (codes::align(align)?, volatility(volatile));
        if matches!(code, inst::ATOMIC_LOAD | inst::ATOMIC_STORE) {
            self.ordering_and_scope(fields, &mut access)?;
        }
        if is_store {
            self.body.store(&self.context.types, data, pointer, align, access).map(|()| Operand::VOID)
        } else {
            self.body.load(&self.context.types, data.ty, pointer, align, access)
        }
    }

    fn atomic(&mut self, code: u64, fields: &mut Fields) -> Result<Operand> {
        if code == inst::FENCE {
            let mut access = Access::default();
            self.ordering_and_scope(fields, &mut access)?;
            self.body.fence(access);
            return Ok(Operand::VOID);
        }
        let (pointer, data) = (self.typed_value(fields)?, self.typed_operand(fields)?);
        if code == inst::ATOMIC_RMW {
            let [rmw, volatile] = fields.take_all()?;
            let mut access = Access { rmw: codes::rmw(rmw)?, ..volatility(volatile) };
            self.ordering_and_scope(fields, &mut access)?;
            let align = codes::align(fields.optional().unwrap_or(0))?;
            return self.body.atomic_rmw(&self.context.types, [pointer, data.value()?], align, access);
        }
        let (new, mut access) = (self.value(fields, data.ty)?, volatility(fields.take()?));
        self.ordering_and_scope(fields, &mut access)?;
        let [failure, _weak] = fields.take_all()?;
        access.failure_ordering = codes::ordering(failure)?;
        let align = codes::align(fields.optional().unwrap_or(0))?;
        self.body.cmpxchg(&mut self.context.types, [pointer, data.value()?, new], align, access)
    }

    fn call(&mut self, fields: &mut Fields) -> Result<Operand> {
        let [attributes, convention] = fields.take_all()?;
        codes::is_kernel(convention >> 1 & 0x3ff)?;
        let flags = if convention & CALL_HAS_FLAGS != 0 { codes::fast_math(fields.take()?) } else { Flags::NONE };
        let (ty, callee) = (self.function_type(fields.take()?)?, self.typed_use(fields)?);
        self.reveal(ConstantId(callee.id))?;
        let target = match self.context.constants.get(callee.id as usize) {
            Some(&(_, Constant::Address(name))) if self.context.intrinsic(name).is_some() => Target::Intrinsic(name),
            Some((_, Constant::Assembly(source))) => Target::Assembly(source.clone()),
            _ => Target::Pointer(self.build(callee)?.value()?),
        };
        self.locals.operands.clear();
        for &param in &ty.params {
            let used = self.relative(fields.take()?, param);
            let operand = if param == Ty::Metadata { Operand { ty: param, index: used.id } } else { self.build(used)? };
            self.locals.operands.push(operand);
        }
        if ty.variadic {
            self.remaining_operands(fields)?;
        }
        let mut passing = std::mem::take(&mut self.locals.passing);
        let groups = self.attribute_list(attributes, self.locals.operands.len())?;
        let groups = groups.filter(|group| !matches!(group.0, 0 | FUNCTION_INDEX));
        passing.clear();
        passing.extend(groups.map(|(index, attrs)| attrs.of_argument(*index as usize - 1)));
        self.locals.passing = passing;
        let (result, fixed_count) = (ty.result, ty.variadic.then_some(ty.params.len()));
        let call = Call { result, args: &self.locals.operands, passing: &self.locals.passing, fixed_count, flags };
        self.body.call(&self.context, &self.nodes, target, call)
    }

    fn terminator(&mut self, code: u64, fields: &mut Fields) -> Result<()> {
        let terminator = match code {
            inst::RETURN => {
                let value = if fields.0.is_empty() { Operand::VOID } else { self.typed_operand(fields)? };
                return self.body.ret(&self.context.types, value);
            }
            inst::BRANCH if fields.0.len() == 1 => Terminator::Jump(self.block(fields)?),
            inst::BRANCH => {
                let (if_true, if_false) = (self.block(fields)?, self.block(fields)?);
                Terminator::Branch { condition: self.value(fields, Ty::Simple(Type::I1))?, if_true, if_false }
            }
            inst::SWITCH => {
                let ty = self.ty(fields.take()?)?;
                let (value, default, mut cases) = (self.value(fields, ty)?, self.block(fields)?, Vec::new());
                while let Some(id) = fields.optional() {
                    cases.push((self.build(Use { id: id as u32, ty: Some(ty) })?.value()?, self.block(fields)?));
                }
                Terminator::Switch { value, default, cases }
            }
            _ => Terminator::Unreachable,
        };
        self.body.at().terminate(terminator);
        Ok(())
    }
}
