//! Prints an object as assembly that gives the same sections back.
//!
//! A linked object is first given its relocations again (`unlink`), so that one printer serves both kinds.

mod code;
mod unlink;

use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt::Write;
use wavec_base::Result;
use wavec_elf::{
    Binding, CodeObject, Descriptor, Directive, Object, Place, Reloc, RelocKind, Section, SectionKind, Symbol,
    SymbolKind, SymbolName, Visibility,
};
use wavec_isa::Target;

/// Disassembles a code object or a relocatable object.
pub fn disassemble(file: &[u8]) -> Result<String> {
    let mut object =
        if Object::is_linked(file) { unlink::unlink(CodeObject::parse(file)?) } else { Object::parse(file)? };
    name_symbols(&mut object.symbols);
    object.sections.iter_mut().for_each(|section| section.relocs.sort_by_key(|reloc| reloc.offset));
    let mut labels = vec![Vec::new(); object.sections.len()];
    for symbol in &object.symbols {
        if let Place::Section { section, offset } = symbol.place {
            labels[section as usize].push((offset, symbol));
        }
    }
    labels.iter_mut().for_each(|labels| labels.sort_by_key(|(offset, _)| *offset));
    let target = object.target()?;
    let kernels = find_kernels(&object, &target);
    let mut lister = Lister { object: &object, target, kernels, out: String::new() };
    lister.header();
    for (number, (section, labels)) in object.sections.iter().zip(&labels).enumerate() {
        lister.section(number, section, labels);
    }
    if let Some(metadata) = &object.metadata {
        lister.out.push('\n');
        metadata.write_directive(&mut lister.out);
    }
    Ok(lister.out)
}

/// Makes every name present and distinct. Only local symbols can need it.
fn name_symbols(symbols: &mut [Symbol]) {
    let global = symbols.iter().filter(|symbol| symbol.binding != Binding::Local);
    let mut taken: FxHashSet<String> = global.map(|symbol| symbol.name.clone()).collect();
    for (index, symbol) in symbols.iter_mut().enumerate().filter(|(_, symbol)| symbol.binding == Binding::Local) {
        if symbol.name.is_empty() {
            symbol.name = format!(".Lplace{index}");
        }
        while !taken.insert(symbol.name.clone()) {
            _ = write!(symbol.name, ".{index}");
        }
    }
}

struct Kernel {
    /// The whole `.amdhsa_kernel` block.
    directives: String,
    is_wave32: bool,
}

/// The kernels whose descriptors directives can give exactly, by name.
fn find_kernels<'a>(object: &'a Object, target: &Target) -> FxHashMap<&'a str, Kernel> {
    let kernel = |symbol: &'a Symbol| {
        let (name, Place::Section { section, offset }) = (symbol.name.strip_suffix(".kd")?, symbol.place) else {
            return None;
        };
        let section = Some(&object.sections[section as usize]).filter(|section| section.kind != SectionKind::Code)?;
        let descriptor = Descriptor(*section.bytes.get(usize::try_from(offset).ok()?..)?.first_chunk()?);
        let [entry] = relocs_within(section, offset, offset + 64) else { return None };
        let code = &object.symbols[entry.symbol as usize];
        let field = Descriptor::ENTRY_FIELD;
        let is_usual = (entry.offset, entry.kind, entry.addend) == (offset + field, RelocKind::Rel64, field as i64);
        if !is_usual || code.name != name || !offset.is_multiple_of(Descriptor::ALIGN) {
            return None;
        }
        let mut directives = String::new();
        descriptor.directives(target).ok()?.write(name, &mut directives);
        Some((name, Kernel { directives, is_wave32: descriptor.get(Directive::WavefrontSize32) != 0 }))
    };
    object.symbols.iter().filter_map(kernel).collect()
}

fn relocs_within(section: &Section, start: u64, end: u64) -> &[Reloc] {
    let [first, last] = [start, end].map(|bound| section.relocs.partition_point(|reloc| reloc.offset < bound));
    &section.relocs[first..last.max(first)]
}

type Label<'a> = (u64, &'a Symbol);

struct Lister<'a> {
    object: &'a Object,
    /// With the wave size of the kernel being listed.
    target: Target,
    kernels: FxHashMap<&'a str, Kernel>,
    out: String,
}

impl Lister<'_> {
    fn header(&mut self) {
        _ = writeln!(self.out, "\t.amdgcn_target \"amdgcn-amd-amdhsa--{}\"", self.target);
        _ = writeln!(self.out, "\t.amdhsa_code_object_version {}", self.object.version.number());
        // Like the assembler, start in the wave size of the first descriptor.
        let described = self.object.symbols.iter().filter_map(|symbol| match symbol.place {
            Place::Section { section, offset } => {
                Some(((section, offset), self.kernels.get(symbol.name.strip_suffix(".kd")?)?))
            }
            _ => None,
        });
        if let Some((_, kernel)) = described.min_by_key(|(place, _)| *place) {
            self.target = self.target.with_wave32(kernel.is_wave32);
        }
        for symbol in &self.object.symbols {
            let name = SymbolName(&symbol.name);
            match symbol.place {
                Place::Section { .. } => continue,
                Place::Undefined => {}
                Place::Absolute(value) => _ = writeln!(self.out, "\t.set {name}, {value:#x}"),
                Place::Common { align } => _ = writeln!(self.out, "\t.comm {name}, {}, {align}", symbol.size),
            }
            self.attributes(symbol);
        }
    }

    fn attributes(&mut self, symbol: &Symbol) {
        let name = SymbolName(&symbol.name);
        let present = [
            (symbol.binding == Binding::Global, ".globl", ""),
            (symbol.binding == Binding::Weak, ".weak", ""),
            (symbol.visibility == Visibility::Protected, ".protected", ""),
            (symbol.visibility == Visibility::Hidden, ".hidden", ""),
            (symbol.kind == SymbolKind::Function, ".type", ",@function"),
            (symbol.kind == SymbolKind::Data, ".type", ",@object"),
        ];
        for (_, directive, rest) in present.into_iter().filter(|(present, ..)| *present) {
            _ = writeln!(self.out, "\t{directive} {name}{rest}");
        }
        if symbol.size != 0 {
            _ = writeln!(self.out, "\t.size {name}, {}", symbol.size);
        }
    }

    fn section(&mut self, number: usize, section: &Section, labels: &[Label]) {
        let flags = match section.kind {
            SectionKind::Code => "\"ax\",@progbits",
            SectionKind::ReadOnly => "\"a\",@progbits",
            SectionKind::Writable => "\"aw\",@progbits",
            SectionKind::Zeroed => "\"aw\",@nobits",
            SectionKind::Unloaded => "\"\",@progbits",
        };
        let (name, align) = (SymbolName(&section.name), section.align.ilog2());
        _ = writeln!(self.out, "\n\t.section {name},{flags}\n\t.p2align {align}");
        let mut code = code::Listing::new(number, section, labels);
        let mut position = 0;
        for &(offset, symbol) in labels {
            let end = offset.min(section.size());
            if position < end {
                position = self.contents(&mut code, section, position, end);
            }
            self.attributes(symbol);
            let name = SymbolName(&symbol.name);
            let described = symbol.name.strip_suffix(".kd").and_then(|kernel| self.kernels.get(kernel));
            // A label within a descriptor or a relocation is set by its distance.
            match described {
                _ if offset != position => {
                    _ = writeln!(self.out, "\t.set {name}, .{:+}", offset.wrapping_sub(position) as i64)
                }
                Some(kernel) => {
                    self.out.push_str(&kernel.directives);
                    position += size_of::<Descriptor>() as u64;
                }
                None => _ = writeln!(self.out, "{name}:"),
            }
            if let Some(kernel) = self.kernels.get(&*symbol.name) {
                self.target = self.target.with_wave32(kernel.is_wave32);
            }
        }
        self.contents(&mut code, section, position, section.size());
        code.insert_labels(&mut self.out, position.max(section.size()));
    }

    /// Lists from `start` to at least `end`, and says how far that was.
    fn contents(&mut self, code: &mut code::Listing, section: &Section, start: u64, end: u64) -> u64 {
        match section.kind {
            SectionKind::Code => self.instructions(code, start, end),
            _ => self.data(section, start, end),
        }
    }

    /// The expression that the assembler turns into this relocation. `is_literal` says that it is an operand.
    fn reference(&self, reloc: &Reloc, is_literal: bool) -> String {
        let is_relative = reloc.kind == RelocKind::Rel32 && !is_literal;
        let name = SymbolName(&self.object.symbols[reloc.symbol as usize].name);
        format!("{name}{}{:+}{}", reloc.kind.suffix(), reloc.addend, if is_relative { "-." } else { "" })
    }

    fn data(&mut self, section: &Section, mut start: u64, end: u64) -> u64 {
        for reloc in relocs_within(section, start, end) {
            if reloc.offset >= start && reloc.kind != RelocKind::Rel16 {
                self.bytes(section, start, reloc.offset);
                let directive = if reloc.kind.size() == 8 { ".quad" } else { ".long" };
                _ = writeln!(self.out, "\t{directive} {}", self.reference(reloc, false));
                start = reloc.offset + reloc.kind.size() as u64;
            }
        }
        self.bytes(section, start, end);
        start.max(end)
    }

    fn bytes(&mut self, section: &Section, start: u64, end: u64) {
        let bytes = section.bytes.get(start as usize..end as usize).unwrap_or_default();
        let end_of_words = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| (last + 1).next_multiple_of(4));
        let given = &bytes[..end_of_words.min(bytes.len())];
        for line in given.chunks(16) {
            for (index, byte) in line.iter().enumerate() {
                self.out.push_str(if index == 0 { "\t.byte 0x" } else { ", 0x" });
                code::push_hex(&mut self.out, (*byte).into(), 2);
            }
            self.out.push('\n');
        }
        let zeros = end.saturating_sub(start) - given.len() as u64;
        if zeros > 0 {
            _ = writeln!(self.out, "\t.zero {zeros}");
        }
    }
}
