//! Types.

use memchr::{memmem, memrchr2};
use smallvec::SmallVec;
use wavec_ir::{AddressSpace, Type};

use super::Parser;
use super::cursor::{Cursor, Ident};
use crate::build::{Shape, Ty};
use crate::{MAX_NESTING, Result, locate, lossy};

#[derive(Clone, Copy)]
pub enum NamedType {
    /// The offset of its definition.
    Unread(usize),
    Read(Ty),
}

impl<'a> Parser<'a> {
    /// A function type gives its result type and sets `fixed_count`, which is all that a call needs of it.
    #[inline]
    pub fn ty(&mut self) -> Result<Ty> {
        let start = self.cursor.loc();
        let ty = match self.scalar_type() {
            Some(ty) => Ty::Simple(ty),
            None => self.other_type().map_err(|error| locate(error, start))?,
        };
        if matches!(self.cursor.peek(), b'*' | b'(' | b'a') { self.type_suffixes(ty) } else { Ok(ty) }
    }

    #[inline]
    pub fn simple_type(&mut self) -> Result<Type> {
        self.ty()?.simple()
    }

    #[inline(always)]
    fn scalar_type(&mut self) -> Option<Type> {
        let cursor = &mut self.cursor;
        match cursor.peek() {
            b'i' => {
                let (bits, length) = cursor.digits(1);
                let valid = length <= 4 && (1..=Type::MAX_INT_BITS.into()).contains(&bits);
                (valid && !cursor.is_word_byte(1 + length)).then(|| {
                    cursor.advance(1 + length);
                    Type::int(bits as u32)
                })
            }
            b'p' if cursor.looks_at(b"ptr addrspace(") && cursor.peek_at(15) == b')' => {
                let space = AddressSpace::from_number(u32::from(cursor.peek_at(14).wrapping_sub(b'0')));
                space.filter(|_| cursor.peek_at(14).is_ascii_digit()).map(|space| {
                    cursor.advance(16);
                    Type::pointer(space)
                })
            }
            b'f' => cursor.eat_word(b"float").then_some(Type::F32),
            b'h' => cursor.eat_word(b"half").then_some(Type::F16),
            b'd' => cursor.eat_word(b"double").then_some(Type::F64),
            b'b' => cursor.eat_word(b"bfloat").then_some(Type::BF16),
            _ => None,
        }
    }

    fn other_type(&mut self) -> Result<Ty> {
        if self.cursor.eat_word(b"ptr") {
            return Ty::pointer(self.address_space()?.unwrap_or(0));
        }
        if self.cursor.eat(b'<') {
            if self.cursor.peek() == b'{' {
                let packed = self.struct_type(true)?;
                return self.cursor.expect(b'>').map(|()| packed);
            }
            let (lanes, element) = self.sequence_type(b'>')?;
            return Ty::vector(element, lanes);
        }
        if self.cursor.eat(b'[') {
            let (count, element) = self.sequence_type(b']')?;
            return self.context.types.aggregate(Shape::Array { element, count });
        }
        match self.cursor.peek() {
            b'{' => return self.struct_type(false),
            b'%' => return self.cursor.ident(1).and_then(|name| self.named_type(name)),
            _ => {}
        }
        let word = self.cursor.peek_word();
        let ty = match word {
            b"void" => Ty::Void,
            b"metadata" => Ty::Metadata,
            b"opaque" => Ty::Unsized,
            b"token" => self.context.types.token()?,
            b"fp128" | b"x86_fp80" | b"ppc_fp128" | b"x86_amx" | b"x86_mmx" | b"target" => {
                refuse!("the type `{}` is not supported", lossy(word))
            }
            [b'i', digits @ ..] if digits.iter().all(u8::is_ascii_digit) => Ty::int(0)?,
            _ => return Err(self.cursor.expected("a type")),
        };
        self.cursor.advance(word.len());
        Ok(ty)
    }

    /// Runs a parser that may recurse.
    #[inline]
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= MAX_NESTING {
            refuse!("types and constants may nest at most {MAX_NESTING} deep");
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    #[inline]
    fn sequence_type(&mut self, close: u8) -> Result<(u64, Ty)> {
        let count = self.cursor.number()?;
        self.cursor.expect(b'x')?;
        let element = match (close == b'>').then(|| self.scalar_type()).flatten() {
            Some(scalar) if self.cursor.peek() == close => Ty::Simple(scalar),
            Some(scalar) => self.type_suffixes(Ty::Simple(scalar))?,
            None => self.nested(Self::ty)?,
        };
        self.cursor.expect(close)?;
        Ok((count, element))
    }

    fn struct_type(&mut self, packed: bool) -> Result<Ty> {
        self.cursor.expect(b'{')?;
        let (mut fields, mut first) = (SmallVec::new(), true);
        while self.cursor.next_item(b'}', &mut first)? {
            fields.push(self.nested(Self::ty)?);
        }
        self.context.types.aggregate(Shape::Struct { fields, packed })
    }

    #[inline]
    pub fn address_space(&mut self) -> Result<Option<u64>> {
        let cursor = &mut self.cursor;
        if !cursor.eat_word(b"addrspace") {
            return Ok(None);
        }
        cursor.expect(b'(')?;
        let space = if cursor.peek() != b'"' {
            cursor.number()?
        } else {
            match cursor.string()? {
                b"A" => 5,
                b"G" => 1,
                b"P" => 0,
                other => refuse!("unknown address space \"{}\"", lossy(other)),
            }
        };
        cursor.expect(b')')?;
        Ok(Some(space))
    }

    /// Typed pointers and parameter lists.
    fn type_suffixes(&mut self, mut ty: Ty) -> Result<Ty> {
        loop {
            let fixed_count = self.fixed_count.take();
            if self.cursor.eat(b'(') {
                self.fixed_count = self.parameter_types()?;
            } else if let Some(space) = self.address_space()? {
                self.cursor.expect(b'*')?;
                ty = Ty::pointer(space)?;
            } else if self.cursor.eat(b'*') {
                ty = Ty::pointer(0)?;
            } else {
                self.fixed_count = fixed_count;
                return Ok(ty);
            }
        }
    }

    /// Returns how many come before `...`, if the list has that.
    fn parameter_types(&mut self) -> Result<Option<usize>> {
        let (mut count, mut variadic, mut first) = (0, false, true);
        while self.cursor.next_item(b')', &mut first)? {
            variadic = self.cursor.eat_word(b"...");
            if !variadic {
                self.nested(Self::ty)?;
                count += 1;
            }
        }
        Ok(variadic.then_some(count))
    }

    fn named_type(&mut self, name: Ident<'a>) -> Result<Ty> {
        if self.cursor.peek() == b'*' || self.cursor.peek_word() == b"addrspace" {
            return Ok(Ty::Unsized);
        }
        if !self.named_types.contains_key(&name) && !std::mem::replace(&mut self.types_indexed, true) {
            self.index_types();
        }
        match self.named_types.get(&name) {
            Some(NamedType::Read(ty)) => Ok(*ty),
            Some(&NamedType::Unread(offset)) => {
                let resume = std::mem::replace(&mut self.cursor.at, offset);
                let ty = self.define_type(name)?;
                self.cursor.at = resume;
                Ok(ty)
            }
            None => refuse!("the type `%{name}` is not defined"),
        }
    }

    /// Reads what follows `%name = type`. While it is being read, the type can be pointed to but not contained.
    pub fn define_type(&mut self, name: Ident<'a>) -> Result<Ty> {
        self.named_types.insert(name, NamedType::Read(Ty::Unsized));
        let ty = self.nested(Self::ty)?;
        self.named_types.insert(name, NamedType::Read(ty));
        Ok(ty)
    }

    /// Finds the definitions further down, for a type that is used before its own.
    fn index_types(&mut self) {
        let text = self.cursor.text;
        let mut searched = 0;
        for word in memmem::find_iter(text, b"type") {
            let from = std::mem::replace(&mut searched, word);
            let Some(start) = memrchr2(b'\n', b'\r', &text[from..word]).map(|at| from + at) else { continue };
            let indent = text[start + 1..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
            let mut cursor = Cursor { text, at: start + 1 + indent };
            if cursor.peek() == b'%'
                && let Ok(name) = cursor.ident(1)
                && cursor.eat(b'=')
                && cursor.eat_word(b"type")
            {
                self.named_types.entry(name).or_insert(NamedType::Unread(cursor.at));
            }
        }
    }
}
