//! Instructions, from after their opcode to before their metadata.

use smallvec::SmallVec;
use wavec_ir::{Access, AccessFlags, Block, Op, Terminator, Type, Value};

use super::Parser;
use super::keywords::{Opcode, rmw};
use crate::Result;
use crate::build::{Attrs, Call, Operand, Target, Ty, address_space};

impl Parser<'_> {
    #[inline]
    pub fn instruction(&mut self, opcode: Opcode) -> Result<Operand> {
        match opcode {
            Opcode::Binary(op) => {
                let flags = self.cursor.flags();
                let args = self.pair()?;
                Ok(self.body.arithmetic(op, &args, flags))
            }
            Opcode::Compare(op) => {
                let (flags, predicate) = (self.cursor.flags(), self.cursor.predicate(op)?);
                let [a, b] = self.pair()?;
                Ok(self.body.compare(op, predicate, a, b, flags))
            }
            Opcode::Cast(op) => {
                let (flags, value) = (self.cursor.flags(), self.typed_value()?);
                self.cursor.expect_word(b"to")?;
                let to = self.simple_type()?;
                self.body.cast(op, value, to, flags)
            }
            Opcode::FNeg => {
                let (flags, value) = (self.cursor.flags(), self.typed_value()?);
                Ok(self.body.arithmetic(Op::FNeg, &[value], flags))
            }
            Opcode::Freeze => self.typed_operand().and_then(|value| self.body.freeze(&self.context.types, value)),
            Opcode::Select => {
                let (flags, test) = (self.cursor.flags(), self.typed_operand()?);
                let (a, b) = (self.next_operand()?, self.next_operand()?);
                self.body.select(&self.context.types, test, a, b, flags)
            }
            Opcode::Phi => self.phi(),
            Opcode::ExtractElement => {
                let (vector, index) = (self.typed_value()?, self.next_value()?);
                self.body.extract_element(vector, index)
            }
            Opcode::InsertElement => {
                let (vector, element, index) = (self.typed_value()?, self.next_value()?, self.next_value()?);
                self.body.insert_element(vector, element, index)
            }
            Opcode::Shuffle => self.shuffle(),
            Opcode::ExtractValue => {
                let (aggregate, path) = (self.typed_operand()?, self.path()?);
                self.body.extract_value(&self.context.types, aggregate, &path)
            }
            Opcode::InsertValue => {
                let (whole, part, path) = (self.typed_operand()?, self.next_operand()?, self.path()?);
                self.body.insert_value(&self.context.types, whole, part, &path)
            }
            Opcode::Gep => self.gep(),
            Opcode::Alloca => self.alloca(),
            Opcode::Load | Opcode::Store => self.load_or_store(opcode),
            Opcode::AtomicRmw | Opcode::CmpXchg | Opcode::Fence => self.atomic(opcode),
            Opcode::TailCall => self.cursor.expect_word(b"call").and_then(|()| self.call()),
            Opcode::Call => self.call(),
            Opcode::Br | Opcode::Switch | Opcode::Ret | Opcode::Unreachable => {
                self.terminator(opcode).map(|()| Operand::VOID)
            }
            Opcode::Unsupported => refuse!("this instruction is not supported"),
        }
    }

    /// Two operands that share their type.
    #[inline]
    fn pair(&mut self) -> Result<[Value; 2]> {
        let a = self.typed_operand()?;
        self.cursor.expect(b',')?;
        Ok([a.value()?, Value(self.operand(a.ty)?.index)])
    }

    #[inline(always)]
    fn next_operand(&mut self) -> Result<Operand> {
        self.cursor.expect(b',')?;
        self.typed_operand()
    }

    fn path(&mut self) -> Result<SmallVec<[u64; 4]>> {
        self.cursor.expect(b',')?;
        let mut path = SmallVec::from_elem(self.cursor.number()?, 1);
        while self.cursor.more() {
            path.push(self.cursor.number()?);
        }
        Ok(path)
    }

    fn phi(&mut self) -> Result<Operand> {
        self.cursor.flags();
        let ty = self.ty()?;
        self.locals.phi_entries.clear();
        let first_new = self.body.function.value_count();
        // A constant expression cannot be expanded among the phis, and the entry dominates every edge.
        let block = std::mem::replace(&mut self.body.block, Block::ENTRY);
        while self.cursor.eat(b'[') {
            let value = self.operand(ty)?;
            self.cursor.expect(b',')?;
            let from = self.block()?;
            self.cursor.expect(b']')?;
            self.locals.phi_entries.push((from, value));
            if !self.cursor.more() {
                break;
            }
        }
        self.body.block = block;
        self.body.phi(&self.context.types, ty, &mut self.locals.phi_entries, first_new)
    }

    fn shuffle(&mut self) -> Result<Operand> {
        let (a, b) = (self.typed_value()?, self.next_value()?);
        self.cursor.expect(b',')?;
        let ty = self.simple_type()?;
        if !(self.cursor.peek() == b'<' && self.plain_lanes(Type::I32, ty.lanes().into(), b'>')?) {
            let (start, kept) = (self.cursor, self.context.constants.len());
            let mask = self.constant(Ty::Simple(ty))?;
            if ty.element() != Type::I32 || !self.context.lanes(mask, &mut self.lanes) {
                return Err(start.expected("a mask of i32 numbers"));
            }
            self.context.constants.truncate(kept);
        }
        self.body.shuffle(a, b, &self.lanes)
    }

    fn gep(&mut self) -> Result<Operand> {
        let (flags, source) = (self.cursor.flags(), self.ty()?);
        self.locals.operands.clear();
        while self.cursor.more() {
            let operand = self.typed_operand()?;
            self.locals.operands.push(operand);
        }
        self.body.gep(&self.context.types, source, flags, &self.locals.operands)
    }

    fn alloca(&mut self) -> Result<Operand> {
        let ty = self.ty()?;
        let (mut count, mut align, mut space) = (None, 0, 0);
        while self.cursor.more() {
            if self.cursor.eat_word(b"align") {
                align = self.alignment()?;
            } else if let Some(number) = self.address_space()? {
                space = number;
            } else {
                count = Some(self.typed_value()?);
            }
        }
        let count = count.unwrap_or_else(|| self.body.function.constant(Type::I32, 1));
        self.body.alloca(&self.context.types, ty, count, align, address_space(space)?)
    }

    #[inline]
    fn volatility(&mut self) -> Access {
        let flags = if self.cursor.eat_word(b"volatile") { AccessFlags::VOLATILE } else { AccessFlags::NONE };
        Access { flags, ..Access::default() }
    }

    /// 0 if none is given.
    #[inline]
    fn trailing_alignment(&mut self) -> Result<u32> {
        if !self.cursor.more() {
            return Ok(0);
        }
        self.cursor.expect_word(b"align")?;
        self.alignment()
    }

    fn load_or_store(&mut self, opcode: Opcode) -> Result<Operand> {
        let is_atomic = self.cursor.eat_word(b"atomic");
        let (mut access, ty) = (self.volatility(), self.ty()?);
        let data = if opcode == Opcode::Store { Some(self.operand(ty)?) } else { None };
        let pointer = self.next_value()?;
        if is_atomic {
            self.cursor.scope_and_ordering(&mut access)?;
        }
        let align = self.trailing_alignment()?;
        match data {
            Some(data) => self.body.store(&self.context.types, data, pointer, align, access).map(|()| Operand::VOID),
            None => self.body.load(&self.context.types, ty, pointer, align, access),
        }
    }

    fn atomic(&mut self, opcode: Opcode) -> Result<Operand> {
        self.cursor.eat_word(b"weak");
        let mut access = self.volatility();
        if opcode == Opcode::Fence {
            self.cursor.scope_and_ordering(&mut access)?;
            self.body.fence(access);
            return Ok(Operand::VOID);
        }
        if opcode == Opcode::AtomicRmw {
            access.rmw = self.cursor.keyword(rmw).ok_or_else(|| self.cursor.expected("an atomic operation"))?;
            let args = [self.typed_value()?, self.next_value()?];
            self.cursor.scope_and_ordering(&mut access)?;
            let align = self.trailing_alignment()?;
            return self.body.atomic_rmw(&self.context.types, args, align, access);
        }
        let args = [self.typed_value()?, self.next_value()?, self.next_value()?];
        self.cursor.scope_and_ordering(&mut access)?;
        access.failure_ordering = self.cursor.ordering()?;
        let align = self.trailing_alignment()?;
        self.body.cmpxchg(&mut self.context.types, args, align, access)
    }

    /// What follows `asm`.
    fn assembly(&mut self) -> Result<crate::build::AssemblySource> {
        let has_effects = self.cursor.eat_word(b"sideeffect");
        while self.cursor.eat_word(b"alignstack")
            || self.cursor.eat_word(b"inteldialect")
            || self.cursor.eat_word(b"unwind")
        {}
        let text = self.cursor.text_string()?;
        self.cursor.expect(b',')?;
        Ok(crate::build::AssemblySource { text, constraints: self.cursor.text_string()?, has_effects })
    }

    fn call(&mut self) -> Result<Operand> {
        let flags = self.cursor.flags();
        self.cursor.convention()?;
        let (mut attrs, mut space) = (Attrs::default(), 0);
        if self.cursor.peek() != b'<' {
            self.attributes(&mut attrs)?;
            space = self.address_space()?.unwrap_or(0);
        }
        self.fixed_count = None;
        let (result, fixed_count) = (self.ty()?, self.fixed_count);
        let target = match self.cursor.peek() {
            b'@' => match self.global_name()? {
                name if self.context.intrinsic(name).is_some() => Target::Intrinsic(name),
                name => Target::Pointer(self.body.address(&self.context, name, 0)?.value()?),
            },
            b'a' if self.cursor.eat_word(b"asm") => Target::Assembly(self.assembly()?.into()),
            _ => Target::Pointer(self.operand(Ty::pointer(space)?)?.value()?),
        };
        self.arguments()?;
        self.function_attributes(&mut attrs, drop)?;
        if self.cursor.peek() == b'[' {
            // Operand bundles only add facts.
            self.cursor.skip_brackets(b'[', b']')?;
        }
        let call = Call { result, args: &self.locals.operands, passing: &self.locals.passing, fixed_count, flags };
        self.body.call(&self.context, &self.nodes, target, call)
    }

    /// Reads arguments into `locals.operands`, and their attributes into `locals.passing`.
    fn arguments(&mut self) -> Result<()> {
        let mut first = true;
        self.locals.passing.clear();
        self.cursor.expect(b'(')?;
        self.locals.operands.clear();
        while self.cursor.next_item(b')', &mut first)? {
            let ty = self.ty()?;
            if self.cursor.peek() >= b'a' || self.cursor.peek() == b'"' {
                let mut attrs = Attrs::default();
                self.attributes(&mut attrs)?;
                self.locals.passing.push(attrs.of_argument(self.locals.operands.len()));
            }
            let operand = if ty == Ty::Metadata { self.metadata_argument()? } else { self.operand(ty)? };
            self.locals.operands.push(operand);
        }
        Ok(())
    }

    /// A value that is wrapped as metadata is only ever described, so it need not be available.
    fn metadata_argument(&mut self) -> Result<Operand> {
        if self.cursor.peek() == b'!' {
            return Ok(Operand { ty: Ty::Metadata, index: self.cursor.node()?.0 });
        }
        let ty = self.ty()?;
        if self.cursor.peek() == b'%' {
            self.cursor.ident(1)?;
        } else {
            self.constant(ty)?;
        }
        Ok(Operand::VOID)
    }

    fn target(&mut self) -> Result<Block> {
        self.cursor.expect(b',')?;
        self.cursor.expect_word(b"label")?;
        self.block()
    }

    fn terminator(&mut self, opcode: Opcode) -> Result<()> {
        let terminator = match opcode {
            Opcode::Br if self.cursor.eat_word(b"label") => Terminator::Jump(self.block()?),
            Opcode::Br => {
                Terminator::Branch { condition: self.typed_value()?, if_true: self.target()?, if_false: self.target()? }
            }
            Opcode::Switch => {
                let (value, default, mut cases) = (self.typed_value()?, self.target()?, Vec::new());
                self.cursor.expect(b'[')?;
                while !self.cursor.eat(b']') {
                    cases.push((self.typed_value()?, self.target()?));
                }
                Terminator::Switch { value, default, cases }
            }
            Opcode::Ret => {
                let ty = self.ty()?;
                let value = if ty == Ty::Void { Operand::VOID } else { self.operand(ty)? };
                return self.body.ret(&self.context.types, value);
            }
            _ => Terminator::Unreachable,
        };
        self.body.at().terminate(terminator);
        Ok(())
    }
}
