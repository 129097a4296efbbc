//! Directives: the dispatch, and those for sections and symbols.

use crate::assembler::{Assembler, Flow};
use crate::cursor::{Cursor, error_at};
use crate::expr::Expr;
use crate::symbols::{Definition, Entry};
use wavec_base::Result;
use wavec_elf::{Binding, SectionKind, SymbolKind, Visibility};

/// The kind of a section whose directive gives no flags.
fn usual_kind(name: &str) -> SectionKind {
    let is = |stem: &str| name.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    match () {
        _ if is(".text") => SectionKind::Code,
        _ if is(".rodata") => SectionKind::ReadOnly,
        _ if is(".data") || is(".init_array") || is(".fini_array") => SectionKind::Writable,
        _ if is(".bss") => SectionKind::Zeroed,
        _ => SectionKind::Unloaded,
    }
}

impl Assembler<'_> {
    /// `name` is in lower case.
    pub fn directive(&mut self, cursor: &mut Cursor, name: &str, start: usize) -> Result<Flow> {
        match name {
            ".text" | ".data" | ".bss" | ".rodata" => self.switch_section(name, usual_kind(name)),
            ".section" => self.section_directive(cursor)?,
            ".pushsection" => {
                self.section_stack.push((self.section, self.previous_section));
                self.section_directive(cursor)?;
            }
            ".popsection" => {
                let pushed =
                    self.section_stack.pop().ok_or_else(|| error_at(start, "there is no `.pushsection` to undo"));
                (self.section, self.previous_section) = pushed?;
            }
            ".previous" => std::mem::swap(&mut self.section, &mut self.previous_section),

            ".globl" | ".global" => self.each_symbol(cursor, |entry| entry.binding = Some(Binding::Global))?,
            ".weak" => self.each_symbol(cursor, |entry| entry.binding = Some(Binding::Weak))?,
            ".local" => self.each_symbol(cursor, |entry| entry.binding = Some(Binding::Local))?,
            ".hidden" | ".internal" => self.each_symbol(cursor, |entry| entry.visibility = Visibility::Hidden)?,
            ".protected" => self.each_symbol(cursor, |entry| entry.visibility = Visibility::Protected)?,
            ".extern" => self.each_symbol(cursor, |_| ())?,
            ".type" => self.symbol_type(cursor)?,
            ".size" => {
                let id = self.symbols.id(&cursor.name()?);
                cursor.expect(b',')?;
                self.symbols.entries[id].size = Some(self.symbols.expression(cursor)?);
            }
            ".set" | ".equ" | ".equiv" => {
                let (position, symbol) = (cursor.here(), cursor.name()?);
                if name == ".equiv" && self.symbols.is_defined(&symbol) {
                    return Err(error_at(position, format!("`{symbol}` is already defined")));
                }
                cursor.expect(b',')?;
                self.assign(cursor, &symbol, position)?;
            }
            ".comm" | ".lcomm" => self.common(cursor, name == ".lcomm")?,

            ".amdgcn_target" => self.target_directive(cursor)?,
            ".amdhsa_code_object_version" => self.version_directive(cursor)?,
            ".amdhsa_kernel" => self.kernel_directive(cursor, start)?,
            ".amdgpu_metadata" => self.metadata_directive(cursor, start)?,

            ".error" | ".err" => {
                let text = if cursor.at_end() { name.into() } else { cursor.string()? };
                return Err(error_at(start, String::from_utf8_lossy(&text)));
            }
            ".end" => return Ok(Flow::End),
            ".file" => self.file_directive(cursor)?,
            ".loc" => self.loc_directive(cursor)?,
            // These change neither code nor data.
            ".ident" | ".addrsig" | ".addrsig_sym" | ".print" | ".warning" => _ = cursor.skip_statement()?,
            _ if name.starts_with(".cfi_") => _ = cursor.skip_statement()?,
            _ if self.data_directive(cursor, name, start)? => {}
            _ => return self.control_directive(cursor, name, start),
        }
        Ok(Flow::Next)
    }

    /// `.section name[, "flags"[, @type[, ...]]]`
    fn section_directive(&mut self, cursor: &mut Cursor) -> Result<()> {
        let mut name = cursor.name()?.into_owned();
        while cursor.byte(0) == b'-' {
            cursor.position += 1;
            name.extend(["-", cursor.run()]);
        }
        let mut kind = usual_kind(&name);
        if cursor.eat(b',') {
            let mut flags = if cursor.peek() == b'"' { cursor.string()? } else { Vec::new() };
            // The other spelling is `#alloc, #write`.
            while cursor.eat(b'#') {
                flags.push(b"awx"[cursor.one_of("", &["alloc", "write", "execinstr"], "a section flag")?]);
                cursor.eat(b',');
            }
            let has_type = cursor.eat(b',') && (cursor.eat(b'@') || cursor.eat(b'%'));
            kind = match () {
                _ if has_type && cursor.eat_word("nobits") => SectionKind::Zeroed,
                _ if flags.contains(&b'x') => SectionKind::Code,
                _ if flags.contains(&b'w') && kind != SectionKind::Zeroed => SectionKind::Writable,
                _ if flags.contains(&b'a') && kind == SectionKind::Unloaded => SectionKind::ReadOnly,
                _ => kind,
            };
            // Entry sizes and groups only let a linker save space.
            cursor.skip_statement()?;
        }
        self.switch_section(&name, kind);
        Ok(())
    }

    fn each_symbol(&mut self, cursor: &mut Cursor, change: impl Fn(&mut Entry)) -> Result<()> {
        loop {
            let id = self.symbols.id(&cursor.name()?);
            change(&mut self.symbols.entries[id]);
            if !cursor.eat(b',') {
                return Ok(());
            }
        }
    }

    fn symbol_type(&mut self, cursor: &mut Cursor) -> Result<()> {
        let id = self.symbols.id(&cursor.name()?);
        cursor.eat(b',');
        let _has_sigil = cursor.eat(b'@') || cursor.eat(b'%') || cursor.eat(b'#');
        let index = cursor.one_of("STT_", &["function", "func", "object", "notype"], "`@function` or `@object`")?;
        self.symbols.entries[id].kind =
            [SymbolKind::Function, SymbolKind::Function, SymbolKind::Data, SymbolKind::Untyped][index];
        Ok(())
    }

    /// `.comm name, size[, alignment]`
    fn common(&mut self, cursor: &mut Cursor, local: bool) -> Result<()> {
        let (start, name) = (cursor.here(), cursor.name()?);
        cursor.expect(b',')?;
        let size = self.size(cursor)?;
        let align = if cursor.eat(b',') { self.alignment(cursor, false)? } else { 1 };
        let id = self.symbols.id(&name);
        let mut definition = Definition::Common { align };
        if local || self.symbols.entries[id].binding == Some(Binding::Local) {
            let sections = (self.section, self.previous_section);
            self.switch_section(".bss", SectionKind::Zeroed);
            self.current().align_to(align);
            definition = Definition::Label(self.spot());
            self.fill(size, &[0], start)?;
            (self.section, self.previous_section) = sections;
        }
        self.symbols.define(&name, definition, start)?;
        let entry = &mut self.symbols.entries[id];
        (entry.kind, entry.size) = (SymbolKind::Data, Some(Expr::Const(size as i64)));
        Ok(())
    }
}
