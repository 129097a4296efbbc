//! Function bodies: blocks, local names and operands.

use std::ops::Range;

use rustc_hash::FxHashMap;
use wavec_base::{Diagnostic, Loc};
use wavec_ir::{Block, FunctionId, Value};

use super::Parser;
use super::cursor::Ident;
use super::keywords::{Opcode, opcode};
use crate::build::{Operand, Passing, Ty};
use crate::{Result, locate};

/// Text rarely has fewer bytes than this for each value, so that the list of values seldom grows.
const BYTES_PER_VALUE: usize = 40;

#[derive(Clone, Copy, Default)]
enum Local {
    #[default]
    Unused,
    Value(Operand),
    Block(Block),
    /// Used, but not yet defined.
    ForwardValue(Operand),
    ForwardBlock(Block),
}

#[derive(Clone, Default)]
pub struct Locals<'a> {
    numbered: Vec<Local>,
    /// How far `numbered` may grow.
    number_limit: usize,
    /// Names of up to seven bytes, packed with their length, which spares comparing strings.
    short: FxHashMap<u64, Local>,
    /// Longer names, and numbers too large for `numbered`.
    named: FxHashMap<Ident<'a>, Local>,
    /// The number of the next value or block that has no name.
    next_number: u32,
    /// The first use of each name that came before its definition.
    early_uses: Vec<(Ident<'a>, Loc)>,
    undefined: usize,
    pub phi_entries: Vec<(Block, Operand)>,
    pub operands: Vec<Operand>,
    pub passing: Vec<Passing>,
}

impl<'a> Locals<'a> {
    #[inline(always)]
    fn entry(&mut self, name: Ident<'a>) -> &mut Local {
        match name {
            Ident::Number(number) if (number as usize) < self.numbered.len() => &mut self.numbered[number as usize],
            _ => self.other_entry(name),
        }
    }

    fn other_entry(&mut self, name: Ident<'a>) -> &mut Local {
        match name {
            Ident::Text(text) if text.len() < 8 => {
                let key = text.iter().fold(text.len() as u64, |key, &byte| key << 8 | u64::from(byte));
                self.short.entry(key).or_default()
            }
            Ident::Number(number) if (number as usize) < self.number_limit => {
                self.numbered.resize(number as usize + 256, Local::Unused);
                self.numbered.truncate(self.number_limit);
                &mut self.numbered[number as usize]
            }
            _ => self.named.entry(name).or_default(),
        }
    }

    /// The name that a definition takes.
    #[inline(always)]
    fn claim(&mut self, name: Option<Ident<'a>>) -> Ident<'a> {
        let name = name.unwrap_or(Ident::Number(self.next_number));
        if let Ident::Number(number) = name {
            self.next_number = number + 1;
        }
        name
    }

    fn use_early(&mut self, name: Ident<'a>, loc: Loc, local: Local) {
        *self.entry(name) = local;
        self.early_uses.push((name, loc));
        self.undefined += 1;
    }

    fn check_defined(&mut self) -> Result<()> {
        if self.undefined > 0 {
            for (name, loc) in std::mem::take(&mut self.early_uses) {
                if matches!(self.entry(name), Local::ForwardValue(_) | Local::ForwardBlock(_)) {
                    return Err(Box::new(Diagnostic::at(loc, format!("`%{name}` is not defined"))));
                }
            }
        }
        Ok(())
    }
}

impl<'a> Parser<'a> {
    pub fn function_body(
        &mut self,
        id: FunctionId,
        params: &[(Option<Ident<'a>>, Ty)],
        at: Range<usize>,
    ) -> Result<()> {
        let locals = &mut self.locals;
        locals.numbered.clear();
        locals.number_limit = at.len() / 8 + params.len();
        locals.numbered.reserve(at.len() / BYTES_PER_VALUE);
        (locals.short, locals.named) = Default::default();
        if matches!(params.first(), Some((Some(Ident::Text(_)), _))) {
            // A producer that names its parameters names most values.
            locals.short.reserve(at.len() / (2 * BYTES_PER_VALUE));
        }
        locals.early_uses.clear();
        locals.next_number = 0;
        let types: Vec<Ty> = params.iter().map(|param| param.1).collect();
        for (param, operand) in params.iter().zip(self.body.begin(&mut self.context, id, &types)?) {
            self.define(param.0, operand)?;
        }
        self.body.function.reserve_values(at.len() / BYTES_PER_VALUE);
        self.cursor.at = at.start;
        self.cursor.expect(b'{')?;
        let mut order = Vec::new();
        loop {
            self.body.loc = self.cursor.loc();
            let label = self.cursor.label()?;
            self.body.block = self.define_block(label)?;
            order.push(self.body.block);
            while !self.statement()? {}
            while self.cursor.eat_word(b"uselistorder") {
                self.use_list_order()?;
            }
            if self.cursor.peek() == b'}' {
                break;
            }
        }
        self.locals.check_defined()?;
        self.body.finish(&mut self.context, id, order);
        Ok(())
    }

    /// Reads an instruction, and returns whether it ends its block.
    #[inline]
    fn statement(&mut self) -> Result<bool> {
        self.body.loc = self.cursor.loc();
        let name = match self.cursor.peek() {
            b'%' => {
                let name = self.cursor.ident(1)?;
                self.cursor.expect(b'=')?;
                Some(name)
            }
            b'#' if self.cursor.looks_at(b"#dbg_") => {
                self.cursor.name(1)?;
                return self.cursor.skip_brackets(b'(', b')').map(|()| false);
            }
            _ => None,
        };
        let Some(opcode) = self.cursor.keyword(opcode) else { return Err(self.cursor.expected("an instruction")) };
        let first_value = self.body.function.value_count() as u32;
        let result = self.instruction(opcode)?;
        while self.cursor.peek() == b',' {
            if self.cursor.looks_at(b", !dbg !")
                && let (_, length @ 1..) = self.cursor.digits(8)
            {
                self.cursor.advance(8 + length);
                continue;
            }
            self.cursor.advance(1);
            if let Some((kind, node)) = self.attachment()? {
                self.body.attach(&self.nodes, first_value..self.body.function.value_count() as u32, kind, node)?;
            }
        }
        match (result.ty, name) {
            (Ty::Void, Some(name)) => refuse!("`%{name}` names an instruction that has no result"),
            (Ty::Void, None) => {}
            _ => self.define(name, result)?,
        }
        Ok(matches!(opcode, Opcode::Br | Opcode::Switch | Opcode::Ret | Opcode::Unreachable))
    }

    #[inline(always)]
    fn define(&mut self, name: Option<Ident<'a>>, operand: Operand) -> Result<()> {
        let name = self.locals.claim(name);
        match std::mem::replace(self.locals.entry(name), Local::Value(operand)) {
            Local::Unused => Ok(()),
            Local::ForwardValue(placeholder) => {
                self.locals.undefined -= 1;
                self.body.fill_placeholder(&self.context.types, placeholder, operand)
            }
            Local::ForwardBlock(_) => refuse!("`%{name}` is used as a label"),
            _ => refuse!("`%{name}` is defined twice"),
        }
    }

    fn define_block(&mut self, name: Option<Ident<'a>>) -> Result<Block> {
        let name = self.locals.claim(name);
        let block = match *self.locals.entry(name) {
            Local::Unused => self.body.function.add_block(),
            Local::ForwardBlock(block) => {
                self.locals.undefined -= 1;
                block
            }
            Local::ForwardValue(_) => refuse!("the label `%{name}` is used as a value"),
            _ => refuse!("`%{name}` is defined twice"),
        };
        *self.locals.entry(name) = Local::Block(block);
        Ok(block)
    }

    pub fn block(&mut self) -> Result<Block> {
        let start = self.cursor;
        if self.cursor.peek() != b'%' {
            return Err(start.expected("a label"));
        }
        let name = self.cursor.ident(1)?;
        match *self.locals.entry(name) {
            Local::Block(block) | Local::ForwardBlock(block) => Ok(block),
            Local::Unused => {
                let block = self.body.function.add_block();
                self.locals.use_early(name, start.loc(), Local::ForwardBlock(block));
                Ok(block)
            }
            _ => Err(start.expected("a label")),
        }
    }

    #[inline(always)]
    pub fn operand(&mut self, ty: Ty) -> Result<Operand> {
        if self.cursor.peek() != b'%' {
            return self.constant_operand(ty);
        }
        let start = self.cursor.loc();
        let name = self.cursor.ident(1)?;
        match *self.locals.entry(name) {
            Local::Value(operand) if operand.ty == ty => Ok(operand),
            _ => self.unknown_local(name, ty, start).map_err(|error| locate(error, start)),
        }
    }

    fn unknown_local(&mut self, name: Ident<'a>, ty: Ty, loc: Loc) -> Result<Operand> {
        let types = &self.context.types;
        match *self.locals.entry(name) {
            Local::Value(operand) | Local::ForwardValue(operand) if operand.ty == ty => Ok(operand),
            Local::Value(operand) | Local::ForwardValue(operand) => {
                refuse!("`%{name}` has type {}, but is used as {}", types.name(operand.ty), types.name(ty))
            }
            Local::Unused => {
                let placeholder = self.body.placeholder(types, ty)?;
                self.locals.use_early(name, loc, Local::ForwardValue(placeholder));
                Ok(placeholder)
            }
            _ => refuse!("the label `%{name}` is used as a value"),
        }
    }

    fn constant_operand(&mut self, ty: Ty) -> Result<Operand> {
        if let Ty::Simple(simple) = ty {
            let value = if self.cursor.peek() == b'<' {
                let is_plain = self.plain_lanes(simple.element(), simple.lanes().into(), b'>')?;
                is_plain.then(|| self.body.vector(simple, &self.lanes))
            } else if simple.is_vector() || simple.bits() > 64 {
                self.cursor.eat_word(b"poison").then(|| self.body.function.undef(simple))
            } else {
                self.lane(simple)?.map(|lane| match lane {
                    Some(bits) => self.body.function.constant(simple, bits),
                    None => self.body.function.undef(simple),
                })
            };
            if let Some(value) = value {
                return Ok(Operand { ty, index: value.0 });
            }
        }
        let (start, kept) = (self.cursor.loc(), self.context.constants.len());
        let operand = self.constant(ty).and_then(|constant| self.body.expand(&self.context, constant, 0));
        self.context.constants.truncate(kept);
        operand.map_err(|error| locate(error, start))
    }

    pub fn typed_operand(&mut self) -> Result<Operand> {
        let ty = self.ty()?;
        self.operand(ty)
    }

    #[inline(always)]
    pub fn typed_value(&mut self) -> Result<Value> {
        self.typed_operand()?.value()
    }

    /// A typed scalar or vector after a comma.
    #[inline(always)]
    pub fn next_value(&mut self) -> Result<Value> {
        self.cursor.expect(b',')?;
        self.typed_value()
    }
}
