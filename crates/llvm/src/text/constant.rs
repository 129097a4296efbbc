//! Constants and constant expressions.

use smallvec::smallvec;
use wavec_ir::{Op, Type, low_mask};

use super::Parser;
use super::cursor::unescape;
use super::keywords::{Opcode, opcode};
use crate::build::{Constant, ConstantId, Lane, Shape, Ty};
use crate::{Result, lossy};

impl Parser<'_> {
    /// Consumes a number, `undef` or `poison` of a scalar type of at most 64 bits, if one is next.
    #[inline(always)]
    pub fn lane(&mut self, ty: Type) -> Result<Option<Lane>> {
        let cursor = &mut self.cursor;
        Ok(match cursor.peek() {
            b'0'..=b'9' | b'-' if ty.is_int() => match cursor.small_integer() {
                Some(number) => Some(Some(number & low_mask(ty.bits()))),
                None => Some(Some(cursor.integer(ty.bits())?[0] & low_mask(ty.bits()))),
            },
            b'0'..=b'9' | b'-' | b'+' if ty.is_float() => Some(Some(cursor.float(ty)?)),
            b'f' if ty.is_float() && cursor.looks_at(b"f0x") => Some(Some(cursor.float(ty)?)),
            b'p' => cursor.eat_word(b"poison").then_some(None),
            b'u' => cursor.eat_word(b"undef").then_some(None),
            b't' if ty == Type::I1 => cursor.eat_word(b"true").then_some(Some(1)),
            b'f' if ty == Type::I1 => cursor.eat_word(b"false").then_some(Some(0)),
            _ => None,
        })
    }

    /// Reads a bracketed list of `count` plain scalars into `self.lanes`. Anything else is left unread.
    pub fn plain_lanes(&mut self, element: Type, count: u64, close: u8) -> Result<bool> {
        let start = self.cursor.at;
        self.cursor.advance(1);
        self.lanes.clear();
        while element.bits() <= 64 && !element.is_vector() && self.cursor.peek() != close {
            if element == Type::I32 && self.cursor.looks_at(b"i32 ") {
                self.cursor.advance(3);
            } else if self.ty()? != Ty::Simple(element) {
                break;
            }
            let Some(lane) = self.lane(element)? else { break };
            self.lanes.push(lane);
            if !self.cursor.eat(b',') {
                if self.lanes.len() as u64 == count && self.cursor.eat(close) {
                    return Ok(true);
                }
                break;
            }
        }
        self.cursor.at = start;
        Ok(false)
    }

    pub fn typed_constant(&mut self) -> Result<ConstantId> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    pub fn constant(&mut self, ty: Ty) -> Result<ConstantId> {
        let constant = self.nested(|parser| parser.constant_value(ty))?;
        Ok(self.context.add_constant(ty, constant))
    }

    fn members(&mut self, close: u8) -> Result<Vec<ConstantId>> {
        let (mut members, mut first) = (Vec::new(), true);
        self.cursor.advance(1);
        while self.cursor.next_item(close, &mut first)? {
            members.push(self.typed_constant()?);
        }
        Ok(members)
    }

    fn constant_value(&mut self, ty: Ty) -> Result<Constant> {
        let scalar = ty.simple().ok().filter(|ty| !ty.is_vector());
        if let Some(scalar) = scalar.filter(|ty| ty.bits() <= 64)
            && let Some(lane) = self.lane(scalar)?
        {
            return Ok(lane.map_or(Constant::Undef, |bits| Constant::Bits(smallvec![bits])));
        }
        let shape = self.context.types.shape(ty).cloned();
        Ok(match (self.cursor.peek(), shape) {
            (b'@', _) => Constant::Address(self.global_name()?),
            (b'[', Some(Shape::Array { element, count })) => match element {
                Ty::Simple(element) if self.plain_lanes(element, count, b']')? => {
                    Constant::Data(self.lanes.iter().map(|lane| lane.unwrap_or(0)).collect())
                }
                _ => Constant::Members(self.members(b']')?),
            },
            (b'c', Some(Shape::Array { element: Ty::Simple(Type::I8), .. })) => {
                self.cursor.advance(1);
                Constant::Data(unescape(self.cursor.string()?).iter().map(|&it| it.into()).collect())
            }
            (b'{', Some(Shape::Struct { .. })) => Constant::Members(self.members(b'}')?),
            (b'<', Some(Shape::Struct { .. })) => {
                self.cursor.advance(1);
                if self.cursor.peek() != b'{' {
                    return Err(self.cursor.expected("`{`"));
                }
                let members = self.members(b'}')?;
                self.cursor.expect(b'>')?;
                Constant::Members(members)
            }
            (b'<', None) => Constant::Members(self.members(b'>')?),
            _ => match (self.cursor.peek(), scalar) {
                (b'0'..=b'9' | b'-', Some(ty)) if ty.is_int() => Constant::Bits(self.cursor.integer(ty.bits())?),
                (b'u', Some(ty)) if ty.is_int() && self.cursor.looks_at(b"u0x") => {
                    Constant::Bits(self.cursor.integer(ty.bits())?)
                }
                _ => self.keyword_constant(ty)?,
            },
        })
    }

    fn keyword_constant(&mut self, ty: Ty) -> Result<Constant> {
        let start = self.cursor;
        let word = self.cursor.word();
        Ok(match word {
            b"zeroinitializer" | b"none" => Constant::Zero,
            b"null" if ty.simple()?.is_pointer() => Constant::Zero,
            b"undef" | b"poison" => Constant::Undef,
            b"splat" => {
                self.cursor.expect(b'(')?;
                let element = self.typed_constant()?;
                self.cursor.expect(b')')?;
                Constant::Splat(element)
            }
            b"dso_local_equivalent" | b"no_cfi" if self.cursor.peek() == b'@' => Constant::Address(self.global_name()?),
            b"blockaddress" | b"ptrauth" => refuse!("`{}` is not supported", lossy(word)),
            _ => match opcode(word) {
                Some(opcode) => self.expression(opcode, ty)?,
                None => return Err(start.expected(&format!("a value of type {}", self.context.types.name(ty)))),
            },
        })
    }

    fn expression(&mut self, opcode: Opcode, ty: Ty) -> Result<Constant> {
        let flags = self.cursor.flags();
        let (op, imm) = match opcode {
            Opcode::Gep => {
                if self.cursor.eat_word(b"inrange") {
                    self.cursor.skip_brackets(b'(', b')')?;
                }
                self.cursor.expect(b'(')?;
                let (source, mut operands) = (self.ty()?, Vec::new());
                while self.cursor.eat(b',') {
                    self.cursor.eat_word(b"inrange");
                    operands.push(self.typed_constant()?);
                }
                self.cursor.expect(b')')?;
                return Ok(Constant::Gep { source, flags, operands });
            }
            Opcode::Cast(op) => {
                self.cursor.expect(b'(')?;
                let operands = vec![self.typed_constant()?];
                self.cursor.expect_word(b"to")?;
                let to = self.ty()?;
                self.context.types.expect(ty, to)?;
                self.cursor.expect(b')')?;
                return Ok(Constant::Expression { op, imm: 0, operands });
            }
            Opcode::Binary(op) => (op, 0),
            Opcode::Compare(op) => (op, self.cursor.predicate(op)?),
            Opcode::Select => (Op::Select, 0),
            _ => refuse!("this kind of constant expression is not supported"),
        };
        if self.cursor.peek() != b'(' {
            return Err(self.cursor.expected("`(`"));
        }
        Ok(Constant::Expression { op, imm, operands: self.members(b')')? })
    }
}
