//! Prints a [`Program`] in LLVM's assembly syntax. Assembling the text gives what [`Program::to_relocatable`] gives.

use std::fmt::{self, Write};

use wavec_base::{Position, Result};

use crate::abi::{code_padding, target_triple};
use crate::{Binding, Data, Definition, Global, Program, SectionKind, Visibility};

/// Displays a symbol's name, in quotes if it could be read as anything else.
pub struct SymbolName<'a>(pub &'a str);

impl fmt::Display for SymbolName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.0;
        let plain = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_' || c == '.')
            && name.bytes().all(|c| c.is_ascii_alphanumeric() || matches!(c, b'_' | b'.' | b'$'))
            && !name.strip_prefix('.').is_some_and(|rest| rest.bytes().next().is_none_or(|c| c.is_ascii_digit()));
        if plain { f.write_str(name) } else { Quoted(name).fmt(f) }
    }
}

struct Quoted<'a>(&'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for c in self.0.chars() {
            match c {
                '\n' => f.write_str("\\n")?,
                '\r' => f.write_str("\\r")?,
                '"' | '\\' => write!(f, "\\{c}")?,
                _ => f.write_char(c)?,
            }
        }
        f.write_char('"')
    }
}

impl Program {
    /// Appends the program as assembly, taking each function's instructions from its `text`.
    pub fn write_listing(&self, out: &mut String) -> Result<()> {
        let (descriptors, metadata) = self.describe_kernels(wavec_base::Threads::ONE, |entry| entry)?;
        _ = writeln!(out, "\t.amdgcn_target \"{}\"", target_triple(&self.target));
        _ = writeln!(out, "\t.amdhsa_code_object_version {}\n\t.text", self.version.number());
        for (number, file) in (1..).zip(&self.source_map.files) {
            _ = writeln!(out, "\t.file {number} {}", Quoted(file));
        }
        for global in &self.globals {
            if let Definition::Function(function) = &global.definition {
                let name = SymbolName(&global.name);
                out.push('\n');
                write_linkage(out, global);
                _ = writeln!(out, "\t.p2align {}\n\t.type {name},@function\n{name}:", function.align().ilog2());
                let mut written = 0;
                for (index, Position { file, line, column }) in crate::lines::rows(function, &self.source_map) {
                    let next = function.origins[index].text_offset as usize;
                    _ = writeln!(out, "{}\t.loc {} {line} {column}", &function.text[written..next], file + 1);
                    written = next;
                }
                out.push_str(&function.text[written..]);
                _ = writeln!(out, "\t.size {name}, .-{name}");
            }
        }
        if let Some(padding) = code_padding(&self.target).filter(|_| self.has_code()) {
            _ = writeln!(out, "\n\t.p2alignl {}, {:#x}", padding.align.ilog2(), padding.word);
            _ = writeln!(out, "\t.fill {}, 4, {:#x}", padding.words, padding.word);
        }
        for kernel in descriptors {
            out.push_str("\n\t.section .rodata,\"a\",@progbits\n\t.p2align 6, 0x0\n");
            kernel.directives.write(&self.globals[kernel.global].name, out);
        }
        for (global, needed) in self.globals.iter().zip(self.needed()) {
            match &global.definition {
                Definition::Data(data) => self.write_data(out, global, data),
                Definition::Alias { global: original, offset } => {
                    write_linkage(out, global);
                    let original = SymbolName(&self.globals[*original as usize].name);
                    _ = writeln!(out, "\t.set {}, {original}+{offset}", SymbolName(&global.name));
                }
                Definition::External if needed => write_linkage(out, global),
                Definition::External | Definition::Function(_) => {}
            }
        }
        out.push('\n');
        metadata.write_directive(out);
        Ok(())
    }

    fn write_data(&self, out: &mut String, global: &Global, data: &Data) {
        let (name, (section, kind)) = (SymbolName(&global.name), data.section());
        let attributes = match kind {
            SectionKind::Zeroed => "\"aw\",@nobits",
            _ if section.starts_with(".init_array") => "\"aw\",@init_array",
            _ if section.starts_with(".fini_array") => "\"aw\",@fini_array",
            SectionKind::ReadOnly => "\"a\",@progbits",
            _ => "\"aw\",@progbits",
        };
        _ = writeln!(out, "\n\t.section {},{attributes}", SymbolName(section));
        write_linkage(out, global);
        _ = writeln!(out, "\t.p2align {}, 0x0\n\t.type {name},@object\n{name}:", data.align.max(1).ilog2());
        let bytes = if kind == SectionKind::Zeroed { &[][..] } else { &data.contents.bytes };
        let mut position = 0;
        for reloc in &data.contents.relocs {
            write_bytes(out, bytes, position, reloc.offset);
            let directive = if reloc.kind.size() == 8 { ".quad" } else { ".long" };
            let symbol = SymbolName(&self.globals[reloc.symbol as usize].name);
            _ = writeln!(out, "\t{directive} {symbol}{}{:+}", reloc.kind.suffix(), reloc.addend);
            position = reloc.offset + reloc.kind.size() as u64;
        }
        write_bytes(out, bytes, position, data.size);
        _ = writeln!(out, "\t.size {name}, {}", data.size);
    }
}

fn write_linkage(out: &mut String, global: &Global) {
    let binding = match global.binding {
        Binding::Local => None,
        Binding::Global => Some("globl"),
        Binding::Weak => Some("weak"),
    };
    let visibility = match global.visibility {
        Visibility::Default => None,
        Visibility::Protected => Some("protected"),
        Visibility::Hidden => Some("hidden"),
    };
    for directive in [binding, visibility].into_iter().flatten() {
        _ = writeln!(out, "\t.{directive} {}", SymbolName(&global.name));
    }
}

/// Writes the range from `start` to `end`, which is zero past the end of `bytes`.
fn write_bytes(out: &mut String, bytes: &[u8], start: u64, end: u64) {
    let given = &bytes[bytes.len().min(start as usize)..bytes.len().min(end as usize)];
    for line in given.chunks(16) {
        for (index, byte) in line.iter().enumerate() {
            _ = write!(out, "{}{byte}", if index == 0 { "\t.byte " } else { ", " });
        }
        out.push('\n');
    }
    let zeros = end - start - given.len() as u64;
    if zeros > 0 {
        _ = writeln!(out, "\t.zero {zeros}");
    }
}
