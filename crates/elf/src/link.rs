//! Links relocatable objects into the shared object that the HSA runtime loads.
//!
//! The layout is that of `ld.lld -shared`, less its separate segment for data that is read-only after relocation:
//!
//! ```text
//! R    .note .dynsym .dynstr .gnu.hash .hash .rela.dyn .rodata
//! R E  .text
//! RW   .dynamic .got .data .bss
//! ```
//!
//! As with `-Bsymbolic`, a reference binds to the definition in the same code object if there is one. The runtime's
//! loader binds it there too. Only undefined symbols are left to the loader.

mod callees;
mod dynamic;
mod merge;

use object::{LittleEndian as LE, U32, U64, elf};
use wavec_base::{Diagnostic, Result};

use crate::file::{self, FileSection, HEADER_SIZE, PROGRAM_HEADER_SIZE, SymbolTable};
use crate::read::MAX_IMAGE_SIZE;
use crate::{Binding, Object, Place, Reloc, RelocKind, Section, SectionKind, Symbol, SymbolKind, Visibility};
use dynamic::DynamicTables;
pub(crate) use merge::merge_metadata;

pub(crate) const PAGE: u64 = 0x1000;

/// Links `objects`, which must agree on processor and code object version.
pub fn link(objects: &[Object]) -> Result<Vec<u8>> {
    let mut object = merge::merge(objects)?;
    if objects.len() > 1 {
        callees::claim_registers(&mut object)?;
    }
    let slots = add_offset_table(&mut object);
    let dynamic_relocs = object.sections.iter().map(|s| s.relocs.iter().filter(|r| is_dynamic(&object, s, r)).count());
    let tables =
        DynamicTables::new(&object, object.metadata.as_ref().or(objects[0].metadata.as_ref()), dynamic_relocs.sum());

    // The tables' sizes do not depend on addresses, so a first version of them serves for the layout.
    let mut order: Vec<usize> = (0..object.sections.len()).collect();
    order.sort_by_key(|&index| object.sections[index].kind);
    let mut indices = vec![0; object.sections.len()];
    let mut draft = assemble(&object, &tables, &order, &mut indices, &[], &[]);
    let segments = lay_out(&mut draft)?;
    let places: Vec<_> = draft.iter().map(|section| (section.address, section.offset)).collect();
    for (section, &index) in object.sections.iter_mut().zip(&indices) {
        section.address = places[index as usize - 1].0;
    }

    let dynamic_relocs = relocate(&mut object, &slots, &tables)?;
    let mut sections = assemble(&object, &tables, &order, &mut indices, &dynamic_relocs, &places);
    for (section, &place) in sections.iter_mut().zip(&places) {
        (section.address, section.offset) = place;
    }
    let mut table = SymbolTable::new();
    let locate = |section: u32, offset| (indices[section as usize], address_in(&object, section, offset));
    for exported in [false, true] {
        for symbol in object.symbols.iter().filter(|s| is_exported(s) == exported && s.kind != SymbolKind::Section) {
            table.push(symbol, locate);
        }
    }
    table.append_to(&mut sections, ".symtab", ".strtab", elf::SHT_SYMTAB, 0);
    file::write(elf::ET_DYN, object.flags, object.version, &segments, sections)
}

fn address_in(object: &Object, section: u32, offset: u64) -> u64 {
    object.sections[section as usize].address.wrapping_add(offset)
}

fn is_exported(symbol: &Symbol) -> bool {
    symbol.binding != Binding::Local
}

/// Whether the value depends on where the object is loaded, so that the loader must supply it.
fn is_dynamic(object: &Object, section: &Section, reloc: &Reloc) -> bool {
    let symbol = &object.symbols[reloc.symbol as usize];
    let fixed = matches!(symbol.place, Place::Absolute(_)) || symbol.place == Place::Undefined && !is_exported(symbol);
    reloc.kind.is_absolute() && section.kind != SectionKind::Unloaded && !fixed
}

/// Adds the global offset table, and returns each symbol's place in it.
fn add_offset_table(object: &mut Object) -> Vec<Option<(u32, u64)>> {
    let mut slots = vec![None; object.symbols.len()];
    let mut table = Section { align: 8, ..Section::new(".got", SectionKind::Writable) };
    for reloc in object.sections.iter().flat_map(|section| &section.relocs).filter(|reloc| reloc.kind.uses_got()) {
        slots[reloc.symbol as usize].get_or_insert_with(|| {
            let offset = table.size();
            table.bytes.extend([0; 8]);
            table.relocs.push(Reloc { offset, kind: RelocKind::Abs64, symbol: reloc.symbol, addend: 0 });
            (object.sections.len() as u32, offset)
        });
    }
    if table.size() > 0 {
        object.sections.push(table);
    }
    slots
}

/// Applies the static relocations and returns the dynamic ones.
fn relocate(object: &mut Object, slots: &[Option<(u32, u64)>], tables: &DynamicTables) -> Result<Vec<Reloc>> {
    let mut dynamic = Vec::new();
    for index in 0..object.sections.len() {
        for reloc in std::mem::take(&mut object.sections[index].relocs) {
            let (section, symbol) = (&object.sections[index], &object.symbols[reloc.symbol as usize]);
            let place = section.address + reloc.offset;
            let address = match slots[reloc.symbol as usize].filter(|_| reloc.kind.uses_got()) {
                Some((table, offset)) => Some(address_in(object, table, offset)),
                None => object.address(symbol),
            };
            let value = address.unwrap_or(0).wrapping_add_signed(reloc.addend);
            if is_dynamic(object, section, &reloc) {
                dynamic.push(match (address, reloc.kind) {
                    (Some(_), RelocKind::Abs64) => {
                        Reloc { offset: place, kind: RelocKind::Relative64, symbol: 0, addend: value as i64 }
                    }
                    _ if is_exported(symbol) => Reloc { offset: place, symbol: tables.number(reloc.symbol), ..reloc },
                    _ => {
                        let message = format!("the address of local symbol {} needs a 64-bit field", symbol.name);
                        return Err(Diagnostic::new(message));
                    }
                });
            } else if address.is_none() && symbol.binding == Binding::Global && section.kind != SectionKind::Unloaded {
                return Err(Diagnostic::new(format!("symbol {} is undefined", symbol.name)));
            } else {
                reloc.kind.apply(&mut object.sections[index].bytes, reloc.offset, place, value)?;
            }
        }
    }
    Ok(dynamic)
}

/// Lists the file's sections in address order, and notes in `indices` where each of the object's went.
fn assemble<'a>(
    object: &'a Object,
    tables: &'a DynamicTables,
    order: &[usize],
    indices: &mut [u32],
    relocs: &[Reloc],
    places: &[(u64, u64)],
) -> Vec<FileSection<'a>> {
    let mut sections = Vec::with_capacity(order.len() + 10);
    let locate = |section: u32, offset| (indices[section as usize], address_in(object, section, offset));
    let mut dynamic = Some(tables.append_to(&mut sections, object, locate, relocs, places));
    for &index in order {
        let section = &object.sections[index];
        if section.kind >= SectionKind::Writable {
            sections.extend(dynamic.take());
        }
        sections.push(FileSection::from_section(section));
        indices[index] = sections.len() as u32;
    }
    sections.extend(dynamic);
    sections
}

/// Gives each loaded section an address and a file offset, and returns the program headers.
fn lay_out(sections: &mut [FileSection]) -> Result<Vec<elf::ProgramHeader64<LE>>> {
    let loaded = sections.iter().take_while(|section| section.flags & elf::SHF_ALLOC != 0).count();
    let sections = &mut sections[..loaded];
    let described = |section: &FileSection| match section.kind {
        elf::SHT_DYNAMIC => Some((elf::PT_DYNAMIC, elf::PF_R | elf::PF_W)),
        elf::SHT_NOTE => Some((elf::PT_NOTE, elf::PF_R)),
        _ => None,
    };
    let loads = sections.chunk_by(|a, b| a.flags == b.flags).count();
    let headers_size = (2 + loads + sections.iter().filter_map(described).count()) as u64 * PROGRAM_HEADER_SIZE;
    let mut headers = vec![segment(elf::PT_PHDR, elf::PF_R, (HEADER_SIZE, HEADER_SIZE), [headers_size; 2], 8)];

    let mut offset = HEADER_SIZE + headers_size;
    let mut address = offset;
    for (index, group) in sections.chunk_by_mut(|a, b| a.flags == b.flags).enumerate() {
        let align = group.iter().map(|section| section.align).fold(PAGE, u64::max);
        let mut start = (0, 0);
        if index > 0 {
            // A new page in memory but not in the file. The two positions must agree modulo the alignment.
            offset = offset.next_multiple_of(group[0].align);
            address = address.next_multiple_of(align) + offset % align;
            start = (address, offset);
        }
        for section in group.iter_mut() {
            section.address = address.next_multiple_of(section.align);
            section.offset = start.1 + (section.address - start.0);
            address = section.address + section.size();
            if address > MAX_IMAGE_SIZE {
                return Err(Diagnostic::new("the code object would occupy more than 1 TiB"));
            }
            if section.kind != elf::SHT_NOBITS {
                offset = section.offset + section.size();
            }
        }
        let flag = |section_flag, segment_flag| if group[0].flags & section_flag != 0 { segment_flag } else { 0 };
        let flags = elf::PF_R | flag(elf::SHF_WRITE, elf::PF_W) | flag(elf::SHF_EXECINSTR, elf::PF_X);
        headers.push(segment(elf::PT_LOAD, flags, start, [offset - start.1, address - start.0], align));
    }
    headers.extend(sections.iter().filter_map(|section| {
        let (kind, flags) = described(section)?;
        Some(segment(kind, flags, (section.address, section.offset), [section.size(); 2], section.align))
    }));
    headers.push(segment(elf::PT_GNU_STACK, elf::PF_R | elf::PF_W, (0, 0), [0; 2], 0));
    Ok(headers)
}

fn segment(kind: u32, flags: u32, start: (u64, u64), sizes: [u64; 2], align: u64) -> elf::ProgramHeader64<LE> {
    let ((address, offset), [in_file, in_memory]) = (start, sizes);
    elf::ProgramHeader64 {
        p_type: U32::new(LE, kind),
        p_flags: U32::new(LE, flags),
        p_offset: U64::new(LE, offset),
        p_vaddr: U64::new(LE, address),
        p_paddr: U64::new(LE, address),
        p_filesz: U64::new(LE, in_file),
        p_memsz: U64::new(LE, in_memory),
        p_align: U64::new(LE, align),
    }
}

/// Turns hidden symbols into local ones, now that nothing else can refer to them.
fn localize_hidden(symbols: &mut [Symbol]) -> Result<()> {
    for symbol in symbols.iter_mut().filter(|symbol| symbol.visibility != Visibility::Default) {
        if symbol.place == Place::Undefined && symbol.binding == Binding::Global {
            return Err(Diagnostic::new(format!("symbol {} is undefined", symbol.name)));
        }
        if symbol.visibility == Visibility::Hidden {
            symbol.binding = Binding::Local;
        }
    }
    Ok(())
}
