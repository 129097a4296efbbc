//! LLVM's text form.
//!
//! The first pass reads what stands at the top level, and skips over function bodies and metadata. The second reads
//! the bodies, which by then can refer to any symbol, attribute group or metadata node.

mod attributes;
mod body;
mod constant;
mod cursor;
mod instruction;
mod keywords;
pub mod lines;
mod literal;
mod metadata;
mod types;

use rustc_hash::FxHashMap;
use wavec_base::Loc;
use wavec_ir::{FunctionId, Global, Symbol};

use crate::build::{self, Attachment, Attrs, Body, Context, Header, Lane, Name, Node, ParamHeader, Ty};
use crate::{Result, locate, lossy};
use body::Locals;
use cursor::{Cursor, Ident};
use metadata::Nodes;
use types::NamedType;

/// A function whose header has been read.
#[derive(Clone)]
struct Pending<'a> {
    id: FunctionId,
    attrs: Attrs,
    groups: Vec<u64>,
    attachments: Vec<(Attachment, Node)>,
    params: Vec<(Option<Ident<'a>>, Ty)>,
    /// Empty for a declaration.
    body: std::ops::Range<usize>,
}

/// The place, name and nodes of named metadata.
type NamedList<'a> = (Loc, &'a [u8], Vec<Node>);

#[derive(Clone)]
pub struct Parser<'a> {
    cursor: Cursor<'a>,
    pub context: Context,
    pending: FxHashMap<FunctionId, Pending<'a>>,
    /// Its `loc` is that of the statement being read, also outside functions.
    body: Body,
    locals: Locals<'a>,
    nodes: Nodes<'a>,
    names: FxHashMap<Ident<'a>, Name>,
    named_types: FxHashMap<Ident<'a>, NamedType>,
    types_indexed: bool,
    groups: FxHashMap<u64, Attrs>,
    /// If the last function type was variadic, the number of its parameters.
    fixed_count: Option<usize>,
    depth: u32,
    lanes: Vec<Lane>,
}

/// Makes the first pass.
pub fn open(text: &[u8]) -> Result<Box<Parser<'_>>> {
    let mut parser = Box::new(Parser {
        pending: FxHashMap::default(),
        cursor: Cursor::new(text, if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 }),
        context: Context::default(),
        body: Body::default(),
        locals: Locals::default(),
        nodes: Nodes::new(text),
        names: FxHashMap::default(),
        named_types: FxHashMap::default(),
        types_indexed: false,
        groups: FxHashMap::default(),
        fixed_count: None,
        depth: 0,
        lanes: Vec::new(),
    });
    parser.context.budget = build::Budget::for_input(text.len());
    parser.module().map_err(|error| locate(error, parser.body.loc))?;
    Ok(parser)
}

impl<'a> Parser<'a> {
    fn module(&mut self) -> Result<()> {
        let (mut functions, mut named_metadata) = (Vec::new(), Vec::new());
        while !self.cursor.rest().is_empty() {
            self.body.loc = self.cursor.loc();
            match self.cursor.peek() {
                b'!' => named_metadata.extend(self.metadata_definition()?),
                b'@' => self.global()?,
                _ if self.cursor.eat_word(b"define") => functions.extend(self.function(true)?),
                _ if self.cursor.eat_word(b"declare") => functions.extend(self.function(false)?),
                _ => self.directive()?,
            }
        }
        self.context.finish_globals()?;
        for (loc, name, nodes) in named_metadata {
            self.body.loc = loc;
            self.context.named_metadata(&self.nodes, name, &nodes)?;
        }
        self.pending.extend(functions.into_iter().map(|function| (function.id, function)));
        Ok(())
    }

    /// In bytes, if it has yet to be loaded.
    pub fn body_length(&self, id: FunctionId) -> usize {
        self.pending.get(&id).map_or(0, |function| function.body.len())
    }

    /// Makes the second pass over one function, unless that has been done.
    pub fn load(&mut self, id: FunctionId) -> Result<()> {
        let Some(function) = self.pending.remove(&id) else { return Ok(()) };
        self.complete(function).map_err(|error| locate(error, self.body.loc))
    }

    fn complete(&mut self, mut function: Pending<'a>) -> Result<()> {
        self.body.loc = self.context.module.functions[function.id].symbol.loc;
        // LLVM takes a group that is never defined to be empty.
        function.groups.iter().filter_map(|group| self.groups.get(group)).for_each(|it| function.attrs.extend(it));
        self.context.set_attributes(function.id, function.attrs)?;
        for (kind, node) in function.attachments {
            self.context.attach(&self.nodes, function.id, kind, node)?;
        }
        if !function.body.is_empty() {
            self.function_body(function.id, &function.params, function.body)?;
        }
        Ok(())
    }

    fn directive(&mut self) -> Result<()> {
        let start = self.cursor;
        if let sigil @ (b'%' | b'$' | b'^') = self.cursor.peek() {
            let name = self.cursor.ident(1)?;
            self.cursor.expect(b'=')?;
            return match (sigil, self.cursor.word()) {
                (b'%', b"type") => self.define_type(name).map(drop),
                (b'$', b"comdat") => self.cursor.name(0).map(drop),
                (b'^', _) => {
                    self.cursor.expect(b':')?;
                    if self.cursor.small_integer().is_some() { Ok(()) } else { self.cursor.skip_brackets(b'(', b')') }
                }
                _ => Err(start.expected("a definition")),
            };
        }
        match self.cursor.word() {
            b"source_filename" => self.assigned_string().map(drop),
            b"target" if self.cursor.eat_word(b"triple") => build::check_triple(&self.assigned_string()?),
            b"target" if self.cursor.eat_word(b"datalayout") => self.assigned_string().map(drop),
            b"module" if self.cursor.eat_word(b"asm") => match self.cursor.string()? {
                [] => Ok(()),
                _ => refuse!("module-level inline assembly is not supported"),
            },
            b"attributes" => {
                self.cursor.expect(b'#')?;
                let (number, mut attrs) = (self.cursor.number()?, Attrs::default());
                self.cursor.expect(b'=')?;
                self.cursor.expect(b'{')?;
                self.attributes(&mut attrs)?;
                self.groups.insert(number, attrs);
                if self.cursor.eat(b'}') { Ok(()) } else { Err(self.cursor.expected("a known attribute or `}`")) }
            }
            b"uselistorder" | b"uselistorder_bb" => self.use_list_order(),
            _ => Err(start.expected("LLVM IR, such as `define` or `declare`")),
        }
    }

    /// Skips to the end of the list of indices, the last thing on its line.
    fn use_list_order(&mut self) -> Result<()> {
        self.cursor.advance(cursor::line_end(self.cursor.text, self.cursor.at) - self.cursor.at);
        Ok(())
    }

    fn assigned_string(&mut self) -> Result<String> {
        self.cursor.expect(b'=')?;
        self.cursor.text_string()
    }

    /// Returns a named list; numbered nodes are only noted.
    fn metadata_definition(&mut self) -> Result<Option<NamedList<'a>>> {
        let name = self.cursor.ident(1)?;
        self.cursor.expect(b'=')?;
        match name {
            Ident::Number(number) => self.nodes.define(number, &mut self.cursor).map(|()| None),
            Ident::Text(name) => {
                let mut nodes = Vec::new();
                self.cursor.expect(b'!')?;
                self.cursor.expect(b'{')?;
                self.cursor.list(b'}', |cursor| cursor.node().map(|node| nodes.push(node)))?;
                Ok(Some((self.body.loc, name, nodes)))
            }
        }
    }

    #[inline]
    fn global_name(&mut self) -> Result<Name> {
        if self.cursor.peek() != b'@' {
            return Err(self.cursor.expected("a name with `@`"));
        }
        let ident = self.cursor.ident(1)?;
        Ok(*self.names.entry(ident).or_insert_with(|| {
            self.context.add_name(match ident {
                Ident::Number(number) => build::unnamed_symbol(number),
                Ident::Text(_) => ident.to_string(),
            })
        }))
    }

    fn global(&mut self) -> Result<()> {
        let name = self.global_name()?;
        let mut global = Global::default();
        (global.symbol.name, global.symbol.loc) = (self.context.text(name).into(), self.body.loc);
        self.cursor.expect(b'=')?;
        let is_declaration = self.cursor.symbol_prefix(&mut global.symbol);
        global.space = build::address_space(self.address_space()?.unwrap_or(0))?;
        global.externally_initialized = self.cursor.eat_word(b"externally_initialized");
        let start = self.cursor;
        match self.cursor.word() {
            b"global" => {}
            b"constant" => global.constant = true,
            b"alias" => {
                self.ty()?;
                self.cursor.expect(b',')?;
                let target = self.aliasee()?;
                return self.context.add_alias(name, &global.symbol, target);
            }
            word @ (b"thread_local" | b"ifunc") => refuse!("`{}` is not supported", lossy(word)),
            _ => return Err(start.expected("`global` or `constant`")),
        }
        let ty = self.ty()?;
        let value = if is_declaration { None } else { Some(self.constant(ty)?) };
        while self.cursor.eat(b',') {
            if self.cursor.eat_word(b"align") {
                global.align = self.alignment()?;
            } else if self.cursor.peek() == b'!' {
                self.attachment()?;
            } else if !self.placement()? {
                return Err(self.cursor.expected("a property of a variable"));
            }
        }
        self.function_attributes(&mut Attrs::default(), drop)?;
        self.context.add_global(name, global, ty, value)
    }

    /// LLVM leaves out the type before an expression.
    fn aliasee(&mut self) -> Result<build::ConstantId> {
        if keywords::opcode(self.cursor.peek_word()).is_some() {
            refuse!("an alias of a constant expression is not supported");
        }
        self.typed_constant()
    }

    /// Consumes a section, a comdat or a like property, if one is next.
    fn placement(&mut self) -> Result<bool> {
        let start = self.cursor;
        match self.cursor.word() {
            b"section" | b"partition" | b"code_model" | b"gc" => drop(self.cursor.string()?),
            b"comdat" | b"prefalign" if self.cursor.peek() == b'(' => self.cursor.skip_brackets(b'(', b')')?,
            b"comdat" | b"no_sanitize_address" | b"no_sanitize_hwaddress" | b"sanitize_address_dyninit" => {}
            b"unnamed_addr" | b"local_unnamed_addr" => {}
            b"personality" => drop(self.typed_constant()?),
            word @ (b"prefix" | b"prologue") => refuse!("`{}` data is not supported", lossy(word)),
            _ => self.cursor = start,
        }
        Ok(self.cursor.at != start.at)
    }

    /// Reads `!name !node`, and returns it if it matters.
    #[inline]
    fn attachment(&mut self) -> Result<Option<(Attachment, Node)>> {
        if self.cursor.peek() != b'!' {
            return Err(self.cursor.expected("metadata"));
        }
        let kind = Attachment::from_name(self.cursor.name(1)?);
        let node = self.cursor.node()?;
        Ok(kind.map(|kind| (kind, node)))
    }

    /// Reads a header, and skips the body. Intrinsics need no declaration, so theirs give nothing.
    fn function(&mut self, has_body: bool) -> Result<Option<Pending<'a>>> {
        let mut attachments = Vec::new();
        while self.cursor.peek() == b'!' {
            attachments.extend(self.attachment()?);
        }
        let mut symbol = Symbol { loc: self.body.loc, ..Symbol::default() };
        self.cursor.symbol_prefix(&mut symbol);
        let is_kernel = self.cursor.convention()?;
        let mut of_result = Attrs::default();
        self.attributes(&mut of_result)?;
        let result = self.ty()?;
        let name = self.global_name()?;
        let is_intrinsic = self.context.intrinsic(name).is_some();
        let mut header = Header {
            symbol,
            is_kernel,
            result,
            result_flags: of_result.flags,
            params: Vec::new(),
            variadic: false,
            has_body,
        };
        let params = if is_intrinsic {
            self.cursor.skip_brackets(b'(', b')').map(|()| Vec::new())?
        } else {
            self.params(&mut header)?
        };
        let (mut attrs, mut groups) = (Attrs::default(), Vec::new());
        loop {
            self.function_attributes(&mut attrs, |group| groups.push(group))?;
            if has_body && self.cursor.peek() == b'!' {
                attachments.extend(self.attachment()?);
            } else if !self.placement()? && self.address_space()?.is_none() {
                break;
            }
        }
        let start = self.cursor.at;
        match (has_body, is_intrinsic) {
            (true, true) => refuse!("an intrinsic cannot have a body"),
            (false, true) => return Ok(None),
            (true, false) => self.cursor.skip_brackets(b'{', b'}')?,
            (false, false) => {}
        }
        header.symbol.name = self.context.text(name).into();
        let id = self.context.add_function(name, &header)?;
        Ok(Some(Pending { id, attrs, groups, attachments, params, body: start..self.cursor.at }))
    }

    fn params(&mut self, header: &mut Header) -> Result<Vec<(Option<Ident<'a>>, Ty)>> {
        self.cursor.expect(b'(')?;
        let (mut params, mut first) = (Vec::new(), true);
        while self.cursor.next_item(b')', &mut first)? {
            if self.cursor.eat_word(b"...") {
                header.variadic = true;
                continue;
            }
            let (ty, mut attrs) = (self.ty()?, Attrs::default());
            self.attributes(&mut attrs)?;
            let ident = if self.cursor.peek() == b'%' { Some(self.cursor.ident(1)?) } else { None };
            let name = if let Some(text @ Ident::Text(_)) = ident { text.to_string() } else { String::new() };
            header.params.push(ParamHeader { name, ty, attrs });
            params.push((ident, ty));
        }
        Ok(params)
    }
}
