//! LLVM's bitcode, as versions 14 to 24 write it. Operands that newer versions append to a record are ignored.
//!
//! Function bodies are passed over at first, and read once all symbols are known. Operands are built in the order in
//! which the text names them, so that both forms of a module give the same IR. An instruction has a `Loc` only from
//! its debug location.

mod body;
mod codes;
mod functions;
mod instruction;
mod metadata;
mod stream;
mod tables;

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use wavec_ir::{FunctionId, Global, Symbol};

use crate::build::{self, Attachment, Attrs, Body, Constant, ConstantId, Context, Name, Ty};
use crate::{Result, lossy};
use body::Locals;
use codes::{block, module};
use functions::Functions;
use metadata::Nodes;
use stream::{BlockInfo, Entry, Fields, Subblock};
use tables::TypeEntry;

const MAGIC: &[u8] = b"BC\xc0\xde";
/// Of a header that some hosts put first, with the offset and size of the bitcode in its third and fourth words.
const WRAPPER_MAGIC: &[u8] = b"\xde\xc0\x17\x0b";

#[derive(Default)]
pub struct Reader<'a> {
    pub context: Context,
    /// The parameter types and the body of each function that is still to be read.
    pending: FxHashMap<FunctionId, (Vec<Ty>, Subblock<'a>)>,
    body: Body,
    locals: Locals,
    info: BlockInfo,
    strings: &'a [u8],
    types: Vec<TypeEntry>,
    groups: FxHashMap<u64, (u64, Attrs)>,
    attribute_lists: Vec<Vec<u64>>,
    nodes: Nodes<'a>,
    kinds: FxHashMap<u64, Attachment>,
    sync_scopes: Vec<String>,
    alloca_space: u64,
    unnamed_symbols: u32,
    functions: Functions<'a>,
    /// The initializers of variables and the targets of aliases.
    referred: Vec<ConstantId>,
}

pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || bytes.starts_with(WRAPPER_MAGIC)
}

pub fn open(mut bytes: &[u8], is_library: bool) -> Result<Box<Reader<'_>>> {
    if bytes.starts_with(WRAPPER_MAGIC) {
        let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
        bytes = word(8).zip(word(12)).and_then(|(at, size)| bytes.get(at..)?.get(..size)).unwrap_or_default();
    }
    let Some(stream) = bytes.strip_prefix(MAGIC) else { refuse!("the bitcode's wrapper is malformed") };
    let mut reader = Box::<Reader>::default();
    reader.context.budget = build::Budget::for_input(bytes.len());
    let (mut top, mut modules) = (Subblock::top_level(stream).enter(&reader.info), Vec::new());
    while let Some(Entry::Block(subblock)) = top.next()? {
        if subblock.kind == block::MODULE {
            modules.push(subblock);
        } else if subblock.kind == block::STRINGS {
            let mut table = subblock.enter(&reader.info);
            table.next_record()?;
            reader.strings = table.blob;
        }
    }
    let [module] = modules[..] else { refuse!("the bitcode must hold one module, not {}", modules.len()) };
    reader.module(module, is_library)?;
    Ok(reader)
}

impl<'a> Reader<'a> {
    fn module(&mut self, module: Subblock<'a>, is_library: bool) -> Result<()> {
        let (mut block, mut bodies) = (module.enter(&self.info), Vec::new());
        while let Some(entry) = block.next()? {
            match entry {
                Entry::Record(code) => self.module_record(code, Fields(&block.operands))?,
                Entry::Block(body) if body.kind == block::FUNCTION => bodies.push(body),
                Entry::Block(table) => self.table(table)?,
            }
        }
        self.finish_functions(bodies, is_library)?;
        self.context.finish_globals()
    }

    pub fn has_body(&self, id: FunctionId) -> bool {
        self.pending.contains_key(&id)
    }

    pub fn load(&mut self, id: FunctionId) -> Result<()> {
        let Some((params, body)) = self.pending.remove(&id) else { return Ok(()) };
        let name = self.context.module.functions[id].symbol.name.clone();
        self.function_body(id, &params, body).or_else(|error| refuse!("in `@{name}`: {error}"))
    }

    fn table(&mut self, table: Subblock<'a>) -> Result<()> {
        if self.info.read(table)? {
            return Ok(());
        }
        let mut block = table.enter(&self.info);
        match table.kind {
            block::TYPES => self.read_types(block)?,
            block::ATTRIBUTE_GROUPS => self.read_attribute_groups(block)?,
            block::CONSTANTS => self.read_constants(block)?,
            block::METADATA | block::METADATA_KINDS => self.read_metadata(block)?,
            block::ATTRIBUTE_LISTS => {
                while block.next_record()?.is_some() {
                    self.attribute_lists.push(block.operands.clone());
                }
            }
            block::SYNC_SCOPES => {
                while block.next_record()?.is_some() {
                    self.sync_scopes.push(Fields(&block.operands).string());
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn module_record(&mut self, code: u64, mut fields: Fields) -> Result<()> {
        match code {
            module::VERSION if fields.take()? != 2 => refuse!("the bitcode is from a version of LLVM before 5"),
            module::TRIPLE => build::check_triple(&fields.string())?,
            module::LAYOUT => {
                let space = fields.string().split('-').find_map(|part| part.strip_prefix('A')?.parse().ok());
                self.alloca_space = space.unwrap_or(0);
            }
            module::ASSEMBLY if !fields.0.is_empty() => refuse!("module-level inline assembly is not supported"),
            module::IFUNC => refuse!("`ifunc` is not supported"),
            module::FUNCTION => {
                self.symbol_name(fields.take_all()?).and_then(|name| self.note_function(name, fields))?
            }
            module::VARIABLE | module::ALIAS => {
                let text = lossy(&self.symbol_name(fields.take_all()?)?).into_owned();
                let (name, symbol) = (self.context.add_name(text.clone()), Symbol { name: text, ..Symbol::default() });
                let space = match code {
                    module::VARIABLE => self.variable(name, symbol, fields),
                    _ => self.alias(name, symbol, fields),
                };
                let space = space.or_else(|error| refuse!("in `@{}`: {error}", self.context.text(name)))?;
                self.context.add_constant(Ty::pointer(space)?, Constant::Address(name));
            }
            _ => {}
        }
        Ok(())
    }

    fn symbol_name(&mut self, [offset, size]: [u64; 2]) -> Result<Cow<'a, [u8]>> {
        // Names may overlap in the table.
        self.context.budget.spend(size.min(self.strings.len() as u64))?;
        Ok(match self.strings.get(offset as usize..).and_then(|rest| rest.get(..size as usize)) {
            None => refuse!("the bitcode's string table is missing or cut short"),
            Some([]) => {
                self.unnamed_symbols += 1;
                build::unnamed_symbol(self.unnamed_symbols - 1).into_bytes().into()
            }
            Some(text) => text.into(),
        })
    }

    /// Like `alias`, returns the symbol's address space.
    fn variable(&mut self, name: Name, mut symbol: Symbol, mut fields: Fields) -> Result<u64> {
        let [ty, kind, initializer, linkage, align, _section] = fields.take_all()?;
        let [visibility, thread_local, _, externally_initialized] = [(); 4].map(|()| fields.optional().unwrap_or(0));
        if thread_local != 0 {
            refuse!("`thread_local` is not supported");
        }
        (symbol.linkage, symbol.visibility) = (codes::linkage(linkage)?, codes::visibility(visibility)?);
        let global = Global {
            symbol,
            space: build::address_space(kind >> 2)?,
            align: codes::align(align)?,
            constant: kind & 1 != 0,
            externally_initialized: externally_initialized != 0,
            ..Global::default()
        };
        let value = initializer.checked_sub(1).map(|id| ConstantId(id as u32));
        self.referred.extend(value);
        self.context.add_global(name, global, self.ty(ty)?, value).map(|()| kind >> 2)
    }

    fn alias(&mut self, name: Name, mut symbol: Symbol, mut fields: Fields) -> Result<u64> {
        let [_ty, space, target, linkage] = fields.take_all()?;
        (symbol.linkage, symbol.visibility) =
            (codes::linkage(linkage)?, codes::visibility(fields.optional().unwrap_or(0))?);
        self.referred.push(ConstantId(target as u32));
        self.context.add_alias(name, &symbol, ConstantId(target as u32)).map(|()| space)
    }
}
