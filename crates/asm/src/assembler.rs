//! The statement loop, and the state that statements share.

use crate::cursor::{Cursor, END, Number, error_at, lower_case};
use crate::fixup::{Fixup, Use};
use crate::instruction;
use crate::kernel::{Kernel, declared_wave_sizes};
use crate::lines::Lines;
use crate::macros::{Expansion, Macro};
use crate::symbols::{Definition, Spot, Symbols};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::rc::Rc;
use wavec_base::{Diagnostic, Result, size_limit};
use wavec_elf::{Object, Section, SectionKind, Version};
use wavec_isa::Target;

/// The most bytes of source text, and of all padding together.
pub const MAX_BYTES: u64 = size_limit(1 << 30);

/// Gives the contents of a file that `.include` or `.incbin` names.
pub type ReadFile<'a> = &'a dyn Fn(&str) -> std::io::Result<Vec<u8>>;

/// A file's text, with LF for each CRLF or CR. Comments may hold any bytes.
pub fn source_text(bytes: &[u8]) -> Cow<'_, str> {
    let text = String::from_utf8_lossy(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

/// Assembles a whole source into a relocatable object. `.include` and `.incbin` are refused.
pub fn assemble(source: &str, target: &Target) -> Result<Object> {
    assemble_with(source, target, &no_files)
}

pub fn no_files(_: &str) -> std::io::Result<Vec<u8>> {
    Err(std::io::Error::other("this assembler has no access to files"))
}

/// Like [`assemble`], with a way to read files. An error within one is located at its `.include`.
pub fn assemble_with(source: &str, target: &Target, read_file: ReadFile) -> Result<Object> {
    if source.len() as u64 > MAX_BYTES {
        return Err(Diagnostic::new("the source is larger than 1 GiB"));
    }
    let wave_sizes = declared_wave_sizes(source);
    let target = wave_sizes.first().map_or(*target, |&(_, wave32)| target.with_wave32(wave32));
    let mut assembler =
        Assembler { wave_sizes: wave_sizes.into_iter().collect(), ..Assembler::new(&target, read_file) };
    assembler.run(Cursor::new(source))?;
    assembler.finish()
}

/// What to do after a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Next,
    ExitMacro,
    End,
}

pub struct Assembler<'a> {
    pub object: Object,
    pub symbols: Symbols,
    /// Whether each kernel that says so is wave32.
    pub wave_sizes: FxHashMap<String, bool>,
    pub read_file: ReadFile<'a>,
    pub section: u32,
    pub previous_section: u32,
    pub section_stack: Vec<(u32, u32)>,
    pub section_numbers: FxHashMap<String, u32>,
    pub fixups: Vec<Fixup>,
    pub kernels: Vec<Kernel>,
    pub lines: Lines,
    pub macros: FxHashMap<String, Rc<Macro>>,
    /// Where each `.if` stands whose chosen part is being assembled.
    pub conditions: Vec<usize>,
    pub expansion: Expansion,
    /// The bytes that directives have asked for by number, and how many they may.
    pub padding_bytes: u64,
    pub max_padding_bytes: u64,
}

impl<'a> Assembler<'a> {
    pub fn new(target: &Target, read_file: ReadFile<'a>) -> Self {
        let mut assembler = Assembler {
            object: Object::new(target, Version::default()),
            symbols: Symbols::new(*target),
            wave_sizes: FxHashMap::default(),
            read_file,
            section: 0,
            previous_section: 0,
            section_stack: Vec::new(),
            section_numbers: FxHashMap::default(),
            fixups: Vec::new(),
            kernels: Vec::new(),
            lines: Lines::default(),
            macros: FxHashMap::default(),
            conditions: Vec::new(),
            expansion: Expansion::default(),
            padding_bytes: 0,
            max_padding_bytes: MAX_BYTES,
        };
        assembler.switch_section(".text", SectionKind::Code);
        assembler
    }

    /// Assembles the rest of the cursor's text.
    pub fn run(&mut self, mut cursor: Cursor) -> Result<Flow> {
        let open_conditions = self.conditions.len();
        while !cursor.at_end_of_text() {
            match self.statement(&mut cursor)? {
                Flow::Next => cursor.end_statement()?,
                flow => {
                    self.conditions.truncate(open_conditions);
                    return Ok(flow);
                }
            }
        }
        match self.conditions.get(open_conditions) {
            Some(&position) => Err(error_at(position, "this `.if` has no `.endif`")),
            None => Ok(Flow::Next),
        }
    }

    fn statement(&mut self, cursor: &mut Cursor) -> Result<Flow> {
        loop {
            let start = cursor.here();
            if !self.expansion.is_foreign {
                self.symbols.position = start;
            }
            self.symbols.dot = self.spot();
            let name = match cursor.byte(0) {
                END => return Ok(Flow::Next),
                b'#' => {
                    cursor.position = cursor.line_end();
                    return Ok(Flow::Next);
                }
                b'0'..=b'9' => {
                    self.numbered_label(cursor)?;
                    continue;
                }
                _ => cursor.name().map_err(|_| cursor.expected("an instruction, a directive or a label"))?,
            };
            match (cursor.peek(), cursor.byte(1)) {
                (b':', _) => {
                    cursor.position += 1;
                    self.label(&name, start)?;
                }
                (b'=', next) if next != b'=' => {
                    cursor.position += 1;
                    return self.assign(cursor, &name, start).map(|()| Flow::Next);
                }
                _ if !self.macros.is_empty()
                    && let Some(called) = self.macros.get(&*name).cloned() =>
                {
                    return self.call_macro(cursor, &name, &called, start);
                }
                _ if name.starts_with('.') => return self.directive(cursor, &lower_case(&name), start),
                _ => return self.instruction(cursor, &name, start).map(|()| Flow::Next),
            }
        }
    }

    fn numbered_label(&mut self, cursor: &mut Cursor) -> Result<()> {
        let before = *cursor;
        match cursor.number() {
            Ok(Number::Int(number @ 0..0x1_0000_0000)) if cursor.eat(b':') => {
                self.symbols.define_numbered(number as u32)
            }
            _ => return Err(before.expected("an instruction, a directive or a label")),
        }
        Ok(())
    }

    fn label(&mut self, name: &str, start: usize) -> Result<()> {
        self.symbols.define(name, Definition::Label(self.spot()), start)?;
        if let Some(&wave32) = self.wave_sizes.get(name) {
            self.symbols.target = self.symbols.target.with_wave32(wave32);
        }
        Ok(())
    }

    pub fn assign(&mut self, cursor: &mut Cursor, name: &str, start: usize) -> Result<()> {
        if name == "." {
            return Err(error_at(start, "`.` cannot be set; use `.org` or `.zero`"));
        }
        let expr = self.symbols.expression(cursor)?;
        let expr = self.symbols.evaluate_absolute(expr).map_or(expr, crate::expr::Expr::Const);
        self.symbols.define(name, Definition::Variable(expr), start).map(drop)
    }

    #[inline]
    fn instruction(&mut self, cursor: &mut Cursor, mnemonic: &str, start: usize) -> Result<()> {
        let (words, pending) = instruction::assemble(cursor, &mut self.symbols, mnemonic, start)?;
        if let Some((expr, used_as)) = pending {
            let ahead = if used_as == Use::Branch { 0 } else { 4 * (words.as_slice().len() - 1) };
            self.add_fixup(expr, used_as, ahead as u64);
        }
        words.append_to(self.bytes(start)?);
        let section = self.current();
        section.align = section.align.max(4);
        Ok(())
    }

    #[inline]
    pub fn current(&mut self) -> &mut Section {
        &mut self.object.sections[self.section as usize]
    }

    #[inline]
    pub fn spot(&self) -> Spot {
        Spot { section: self.section, offset: self.object.sections[self.section as usize].size() }
    }

    /// The current section's contents, for the statement at `start` to add to.
    #[inline]
    pub fn bytes(&mut self, start: usize) -> Result<&mut Vec<u8>> {
        match self.current() {
            Section { kind: SectionKind::Zeroed, name, .. } => {
                Err(error_at(start, format!("`{name}` can hold only zeros")))
            }
            section => Ok(&mut section.bytes),
        }
    }

    /// `kind` counts only if the section is new.
    pub fn switch_section(&mut self, name: &str, kind: SectionKind) {
        let sections = &mut self.object.sections;
        let number = *self.section_numbers.entry(name.to_owned()).or_insert_with(|| {
            sections.push(Section::new(name, kind));
            sections.len() as u32 - 1
        });
        self.previous_section = std::mem::replace(&mut self.section, number);
    }
}
