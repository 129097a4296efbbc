//! Function bodies: blocks, value numbers, names and attached metadata.

use rustc_hash::FxHashMap;
use wavec_base::{Loc, Position};
use wavec_ir::{Block, FunctionId, Value};

use super::Reader;
use super::codes::{block, inst};
use super::stream::{self, Entry, Fields, Subblock};
use crate::Result;
use crate::build::{Attachment, Constant, ConstantId, Lane, Node, Operand, Passing, Ty};

/// Bitcode rarely has fewer bytes than this for each value, so that the list of values seldom grows.
const BYTES_PER_VALUE: usize = 5;

/// An operand that has not been built yet.
#[derive(Clone, Copy)]
pub struct Use {
    pub id: u32,
    /// Always given for a value that is defined later.
    pub ty: Option<Ty>,
}

#[derive(Default)]
pub struct Locals {
    /// By value number. `None` is a constant that must be expanded.
    values: Vec<Option<Operand>>,
    /// The module's constants that have an entry in `values`.
    cached: Vec<u32>,
    placeholders: FxHashMap<u32, Operand>,
    /// The first IR value that each instruction became.
    starts: Vec<u32>,
    /// Of the last debug location.
    loc: Loc,
    pub phi_entries: Vec<(Block, Operand)>,
    pub operands: Vec<Operand>,
    pub passing: Vec<Passing>,
    pub lanes: Vec<Lane>,
}

impl<'a> Reader<'a> {
    pub fn function_body(&mut self, id: FunctionId, params: &[Ty], body: Subblock<'a>) -> Result<()> {
        let (module_values, module_nodes) = (self.context.constants.len(), self.nodes.len());
        self.locals.values.resize(module_values, None);
        for param in self.body.begin(&mut self.context, id, params)? {
            self.locals.values.push(Some(param));
            self.context.add_constant(Ty::Void, Constant::Refused("a constant uses a parameter".into()));
        }
        self.body.function.reserve_values(body.len() / BYTES_PER_VALUE);
        let (mut records, mut attachments) = (body.enter(&self.info), Vec::new());
        while let Some(entry) = records.next()? {
            let table = match entry {
                Entry::Record(code) => {
                    self.body_record(code, Fields(&records.operands), body.len())?;
                    continue;
                }
                Entry::Block(table) => table,
            };
            let inner = table.enter(&self.info);
            match table.kind {
                block::CONSTANTS if self.locals.starts.is_empty() => {
                    self.read_constants(inner)?;
                    self.reveal_operands(module_values)?;
                    self.locals.values.resize(self.context.constants.len(), None);
                }
                block::METADATA => self.read_metadata(inner)?,
                block::NAMES => self.read_param_names(inner, module_values as u64)?,
                block::ATTACHMENTS => self.read_attachments(inner, &mut attachments)?,
                _ => {}
            }
        }
        let blocks = self.body.function.blocks.len();
        if blocks == 0 || self.body.block.index() != blocks || !self.locals.placeholders.is_empty() {
            refuse!("the body uses a block or a value that it does not define");
        }
        self.body.finish(&mut self.context, id, (0..blocks as u32).map(Block).collect());
        attachments.into_iter().try_for_each(|(kind, node)| self.context.attach(&self.nodes, id, kind, node))?;

        let Locals { values, cached, starts, .. } = &mut self.locals;
        cached.drain(..).for_each(|constant| values[constant as usize] = None);
        values.truncate(module_values);
        starts.clear();
        self.context.constants.truncate(module_values);
        self.nodes.truncate(module_nodes);
        Ok(())
    }

    #[inline]
    fn body_record(&mut self, code: u64, mut fields: Fields, body_bytes: usize) -> Result<()> {
        match code {
            inst::LOCATION => {
                let [line, column, scope] = fields.take_all()?;
                let position =
                    self.nodes.file_of(scope).map(|file| Position { file, line: line as u32, column: column as u32 });
                self.locals.loc =
                    position.map_or(Loc::UNKNOWN, |position| self.context.module.source_map.add_place(position));
                self.locate_last_instruction();
            }
            inst::SAME_LOCATION => self.locate_last_instruction(),
            inst::FIRST_DEBUG_RECORD..=inst::LAST_DEBUG_RECORD => {}
            // Operand bundles only add facts.
            inst::BUNDLE => {}
            inst::BLOCK_COUNT if self.body.function.is_declaration() => {
                (0..fields.take()?.min(4 * body_bytes as u64)).for_each(|_| _ = self.body.function.add_block());
            }
            _ if self.body.block.index() >= self.body.function.blocks.len() => refuse!("an instruction is in no block"),
            _ => {
                self.locals.starts.push(self.body.function.value_count() as u32);
                let result = self.instruction(code, &mut fields)?;
                if result.ty != Ty::Void {
                    if !self.locals.placeholders.is_empty()
                        && let Some(placeholder) = self.locals.placeholders.remove(&self.next_number())
                    {
                        self.body.fill_placeholder(&self.context.types, placeholder, result)?;
                    }
                    self.locals.values.push(Some(result));
                }
            }
        }
        Ok(())
    }

    /// A debug location follows its instruction.
    fn locate_last_instruction(&mut self) {
        let end = self.body.function.value_count() as u32;
        for value in self.locals.starts.last().copied().unwrap_or(end)..end {
            self.body.function[Value(value)].loc = self.locals.loc;
        }
    }

    fn read_param_names(&mut self, mut block: stream::Block, first_param: u64) -> Result<()> {
        const VALUE_NAME: u64 = 1;
        while let Some(code) = block.next_record()? {
            let mut fields = Fields(&block.operands);
            let index = fields.take()?.wrapping_sub(first_param) as usize;
            if let (VALUE_NAME, Some(param)) = (code, self.body.function.signature.params.get_mut(index)) {
                param.name = fields.string();
            }
        }
        Ok(())
    }

    /// A record is pairs of kind and node, after an instruction's number. Those of the function itself go to `own`.
    fn read_attachments(&mut self, mut block: stream::Block, own: &mut Vec<(Attachment, Node)>) -> Result<()> {
        let end = self.body.function.value_count() as u32;
        while block.next_record()?.is_some() {
            let (instruction, pairs) = block.operands.split_at(block.operands.len() % 2);
            for pair in pairs.chunks_exact(2) {
                let (Some(&kind), node) = (self.kinds.get(&pair[0]), Node(pair[1] as u32)) else { continue };
                match instruction.first().map(|&index| self.locals.starts.get(index as usize..).unwrap_or_default()) {
                    None => own.push((kind, node)),
                    Some([start, rest @ ..]) => {
                        self.body.attach(&self.nodes, *start..rest.first().copied().unwrap_or(end), kind, node)?
                    }
                    Some([]) => refuse!("metadata is attached to an instruction that does not exist"),
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn next_number(&self) -> u32 {
        self.locals.values.len() as u32
    }

    /// An operand counts back from the next value number.
    #[inline(always)]
    pub fn relative(&self, distance: u64, ty: Ty) -> Use {
        Use { id: self.next_number().wrapping_sub(distance as u32), ty: Some(ty) }
    }

    /// An operand that is followed by its type if it is defined later.
    #[inline(always)]
    pub fn typed_use(&self, fields: &mut Fields) -> Result<Use> {
        let id = self.next_number().wrapping_sub(fields.take()? as u32);
        Ok(Use { id, ty: if id < self.next_number() { None } else { Some(self.ty(fields.take()?)?) } })
    }

    #[inline(always)]
    pub fn build(&mut self, used: Use) -> Result<Operand> {
        let operand = match self.locals.values.get(used.id as usize) {
            Some(Some(operand)) => *operand,
            _ => self.build_new(used)?,
        };
        used.ty.map_or(Ok(()), |ty| self.context.types.expect(ty, operand.ty)).map(|()| operand)
    }

    fn build_new(&mut self, used: Use) -> Result<Operand> {
        if used.id >= self.next_number() {
            let known = self.locals.placeholders.get(&used.id).copied();
            let new = || self.body.placeholder(&self.context.types, used.ty.unwrap_or(Ty::Unsized));
            let placeholder = known.map_or_else(new, Ok)?;
            self.locals.placeholders.insert(used.id, placeholder);
            return Ok(placeholder);
        }
        self.reveal(ConstantId(used.id))?;
        let operand = self.body.expand(&self.context, ConstantId(used.id), 0)?;
        if matches!(operand.ty, Ty::Simple(_)) && self.body.function[Value(operand.index)].op.is_floating() {
            self.locals.values[used.id as usize] = Some(operand);
            self.locals.cached.push(used.id);
        }
        Ok(operand)
    }

    #[inline(always)]
    pub fn typed_operand(&mut self, fields: &mut Fields) -> Result<Operand> {
        self.typed_use(fields).and_then(|used| self.build(used))
    }

    #[inline(always)]
    pub fn typed_value(&mut self, fields: &mut Fields) -> Result<Value> {
        self.typed_operand(fields)?.value()
    }

    /// An operand whose type follows from the others'.
    #[inline(always)]
    pub fn value(&mut self, fields: &mut Fields, ty: Ty) -> Result<Value> {
        self.build(self.relative(fields.take()?, ty))?.value()
    }

    pub fn block(&self, fields: &mut Fields) -> Result<Block> {
        match fields.take()? {
            number if number < self.body.function.blocks.len() as u64 => Ok(Block(number as u32)),
            _ => refuse!("the body uses a block that it does not define"),
        }
    }
}
