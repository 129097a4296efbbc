//! Writes the ELF container, for relocatable and linked objects alike.

use std::borrow::Cow;

use object::pod::{bytes_of, bytes_of_slice};
use object::{I64, LittleEndian as LE, U16, U32, U64, elf};
use wavec_base::{Diagnostic, Result, size_limit};

use crate::{Binding, Place, Reloc, Section, SectionKind, Symbol, SymbolKind, Value, Version, Visibility};

pub(crate) const NT_AMDGPU_METADATA: u32 = 32;
pub(crate) const NOTE_OWNER: &[u8] = b"AMDGPU";
pub(crate) const HEADER_SIZE: u64 = 64;
pub(crate) const PROGRAM_HEADER_SIZE: u64 = 56;
pub(crate) const SYMBOL_SIZE: u64 = 24;
pub(crate) const RELOC_SIZE: u64 = 24;

const MAX_FILE_BYTES: u64 = size_limit(1 << 31);

/// Alignments and runs of zeros let a small input ask for a huge file, so its size is checked before it is made.
pub(crate) fn check_size(bytes: u64) -> Result<()> {
    if bytes > MAX_FILE_BYTES { Err(Diagnostic::new("the object would be larger than 2 GiB")) } else { Ok(()) }
}

/// A section as the file holds it. In a list of them, the one at position `n` has the section index `n + 1`.
pub(crate) struct FileSection<'a> {
    pub name: Cow<'a, str>,
    pub kind: u32,
    pub flags: u32,
    pub align: u64,
    pub bytes: Cow<'a, [u8]>,
    pub zeros: u64,
    pub address: u64,
    /// Zero lets the writer place the section.
    pub offset: u64,
    pub link: u32,
    pub info: u32,
    pub entry_size: u64,
}

impl<'a> FileSection<'a> {
    pub fn new(name: impl Into<Cow<'a, str>>, kind: u32, flags: u32, align: u64, bytes: Vec<u8>) -> Self {
        let (name, bytes) = (name.into(), bytes.into());
        FileSection {
            name,
            kind,
            flags,
            align,
            bytes,
            zeros: 0,
            address: 0,
            offset: 0,
            link: 0,
            info: 0,
            entry_size: 0,
        }
    }

    pub fn from_section(section: &'a Section) -> Self {
        let flags = match section.kind {
            SectionKind::ReadOnly => elf::SHF_ALLOC,
            SectionKind::Code => elf::SHF_ALLOC | elf::SHF_EXECINSTR,
            SectionKind::Writable | SectionKind::Zeroed => elf::SHF_ALLOC | elf::SHF_WRITE,
            SectionKind::Unloaded => 0,
        };
        let kind = match section.kind {
            SectionKind::Zeroed => elf::SHT_NOBITS,
            _ if section.name.starts_with(".init_array") => elf::SHT_INIT_ARRAY,
            _ if section.name.starts_with(".fini_array") => elf::SHT_FINI_ARRAY,
            _ => elf::SHT_PROGBITS,
        };
        let empty = Self::new(section.name.as_str(), kind, flags, section.align, Vec::new());
        FileSection { bytes: Cow::Borrowed(&section.bytes), zeros: section.zeros, ..empty }
    }

    pub fn borrowed(&self) -> FileSection<'_> {
        FileSection { name: Cow::Borrowed(&self.name), bytes: Cow::Borrowed(&self.bytes), ..*self }
    }

    pub fn metadata_note(metadata: &Value) -> Self {
        let header = [NOTE_OWNER.len() as u32 + 1, 0, NT_AMDGPU_METADATA].map(u32::to_le_bytes);
        let start = [header.as_flattened(), NOTE_OWNER, &[0; 2]].concat();
        let (before, mut bytes) = (start.len(), metadata.append_msgpack(start));
        let length = (bytes.len() - before) as u32;
        bytes[4..8].copy_from_slice(&length.to_le_bytes());
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        Self::new(".note", elf::SHT_NOTE, elf::SHF_ALLOC, 4, bytes)
    }

    /// The entries' symbols index the table in section `symbols`.
    pub fn relocations(name: impl Into<Cow<'a, str>>, entries: impl Iterator<Item = Reloc>, symbols: u32) -> Self {
        let mut bytes = Vec::new();
        for reloc in entries {
            bytes.extend_from_slice(bytes_of(&elf::Rela64 {
                r_offset: U64::new(LE, reloc.offset),
                r_info: U64::new(LE, u64::from(reloc.symbol) << 32 | reloc.kind as u64),
                r_addend: I64::new(LE, reloc.addend),
            }));
        }
        FileSection { link: symbols, entry_size: RELOC_SIZE, ..Self::new(name, elf::SHT_RELA, 0, 8, bytes) }
    }

    pub fn size(&self) -> u64 {
        self.bytes.len() as u64 + self.zeros
    }
}

fn add_string(table: &mut Vec<u8>, text: &str) -> U32<LE> {
    if text.is_empty() {
        return U32::new(LE, 0);
    }
    let offset = table.len() as u32;
    table.extend_from_slice(text.as_bytes());
    table.push(0);
    U32::new(LE, offset)
}

/// A symbol table and its strings. Local symbols must be pushed first.
pub(crate) struct SymbolTable {
    entries: Vec<elf::Sym64<LE>>,
    strings: Vec<u8>,
    locals: u32,
}

impl SymbolTable {
    pub fn new() -> Self {
        SymbolTable { entries: vec![Default::default()], strings: vec![0], locals: 1 }
    }

    /// Returns the symbol's number. `locate` turns a section and an offset into the file's section index and a value.
    pub fn push(&mut self, symbol: &Symbol, locate: impl Fn(u32, u64) -> (u32, u64)) -> u32 {
        let (section, value) = match symbol.place {
            Place::Undefined => (elf::SHN_UNDEF.into(), 0),
            Place::Absolute(value) => (elf::SHN_ABS.into(), value),
            Place::Common { align } => (elf::SHN_COMMON.into(), align),
            Place::Section { section, offset } => locate(section, offset),
        };
        let binding = match symbol.binding {
            Binding::Local => elf::STB_LOCAL,
            Binding::Global => elf::STB_GLOBAL,
            Binding::Weak => elf::STB_WEAK,
        };
        let kind = match symbol.kind {
            SymbolKind::Untyped => elf::STT_NOTYPE,
            SymbolKind::Data => elf::STT_OBJECT,
            SymbolKind::Function => elf::STT_FUNC,
            SymbolKind::Section => elf::STT_SECTION,
        };
        self.locals += u32::from(symbol.binding == Binding::Local);
        self.entries.push(elf::Sym64 {
            st_name: add_string(&mut self.strings, &symbol.name),
            st_info: binding << 4 | kind,
            st_other: match symbol.visibility {
                Visibility::Default => elf::STV_DEFAULT,
                Visibility::Protected => elf::STV_PROTECTED,
                Visibility::Hidden => elf::STV_HIDDEN,
            },
            st_shndx: U16::new(LE, section as u16),
            st_value: U64::new(LE, value),
            st_size: U64::new(LE, symbol.size),
        });
        self.entries.len() as u32 - 1
    }

    /// Appends the table and then its strings, and returns the table's section index.
    pub fn append_to(
        self,
        sections: &mut Vec<FileSection>,
        name: &'static str,
        strings_name: &'static str,
        kind: u32,
        flags: u32,
    ) -> u32 {
        let index = sections.len() as u32 + 1;
        let table = FileSection::new(name, kind, flags, 8, bytes_of_slice(&self.entries).to_vec());
        sections.push(FileSection { link: index + 1, info: self.locals, entry_size: SYMBOL_SIZE, ..table });
        sections.push(FileSection::new(strings_name, elf::SHT_STRTAB, flags, 1, self.strings));
        index
    }
}

/// Writes a whole file. Sections that have an offset must be in its order, ahead of the others.
pub(crate) fn write(
    file_type: u16,
    flags: u32,
    version: Version,
    segments: &[elf::ProgramHeader64<LE>],
    mut sections: Vec<FileSection>,
) -> Result<Vec<u8>> {
    if sections.len() + 2 > elf::SHN_LORESERVE.into() {
        return Err(Diagnostic::new(format!("an object may have at most {} sections", elf::SHN_LORESERVE - 2)));
    }
    sections.push(FileSection::new(".shstrtab", elf::SHT_STRTAB, 0, 1, Vec::new()));
    let mut strings = vec![0];
    let names: Vec<_> = sections.iter().map(|section| add_string(&mut strings, &section.name)).collect();
    let last = sections.len() - 1;
    sections[last].bytes = strings.into();

    let mut end = HEADER_SIZE + size_of_val(segments) as u64;
    for section in &mut sections {
        section.offset = section.offset.max(end.next_multiple_of(section.align.min(crate::link::PAGE)));
        if section.kind != elf::SHT_NOBITS {
            end = section.offset + section.bytes.len() as u64;
        }
    }
    check_size(end)?;
    let mut out = Vec::with_capacity(end as usize + (sections.len() + 2) * size_of::<elf::SectionHeader64<LE>>());
    out.resize(HEADER_SIZE as usize, 0);
    out.extend_from_slice(bytes_of_slice(segments));
    let mut headers = vec![0; size_of::<elf::SectionHeader64<LE>>()];
    for (section, name) in sections.iter().zip(names) {
        if section.kind != elf::SHT_NOBITS {
            out.resize(section.offset as usize, 0);
            out.extend_from_slice(&section.bytes);
        }
        headers.extend_from_slice(bytes_of(&elf::SectionHeader64 {
            sh_name: name,
            sh_type: U32::new(LE, section.kind),
            sh_flags: U64::new(LE, section.flags.into()),
            sh_addr: U64::new(LE, section.address),
            sh_offset: U64::new(LE, section.offset),
            sh_size: U64::new(LE, section.size()),
            sh_link: U32::new(LE, section.link),
            sh_info: U32::new(LE, section.info),
            sh_addralign: U64::new(LE, section.align),
            sh_entsize: U64::new(LE, section.entry_size),
        }));
    }
    out.resize(out.len().next_multiple_of(8), 0);
    let header = elf::FileHeader64 {
        e_ident: elf::Ident {
            magic: elf::ELFMAG,
            class: elf::ELFCLASS64,
            data: elf::ELFDATA2LSB,
            version: elf::EV_CURRENT,
            os_abi: crate::read::ELFOSABI_AMDGPU_HSA,
            abi_version: version as u8 - 2,
            padding: [0; 7],
        },
        e_type: U16::new(LE, file_type),
        e_machine: U16::new(LE, elf::EM_AMDGPU),
        e_version: U32::new(LE, elf::EV_CURRENT.into()),
        e_entry: U64::new(LE, 0),
        e_phoff: U64::new(LE, if segments.is_empty() { 0 } else { HEADER_SIZE }),
        e_shoff: U64::new(LE, out.len() as u64),
        e_flags: U32::new(LE, flags),
        e_ehsize: U16::new(LE, HEADER_SIZE as u16),
        e_phentsize: U16::new(LE, if segments.is_empty() { 0 } else { PROGRAM_HEADER_SIZE as u16 }),
        e_phnum: U16::new(LE, segments.len() as u16),
        e_shentsize: U16::new(LE, size_of::<elf::SectionHeader64<LE>>() as u16),
        e_shnum: U16::new(LE, sections.len() as u16 + 1),
        e_shstrndx: U16::new(LE, sections.len() as u16),
    };
    out[..HEADER_SIZE as usize].copy_from_slice(bytes_of(&header));
    out.extend_from_slice(&headers);
    Ok(out)
}
