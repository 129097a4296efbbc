//! Reads sections, symbols, relocations and metadata from an ELF file, whoever wrote it.

use object::read::elf::{FileHeader, Rela, SectionHeader, SectionTable, Sym, SymbolTable};
use object::{LittleEndian as LE, elf};
use wavec_base::{Diagnostic, Result};

use crate::file::{NOTE_OWNER, NT_AMDGPU_METADATA};
use crate::link::merge_metadata;
use crate::{Binding, Object, Place, Reloc, RelocKind, Section, SectionKind, Symbol, SymbolKind};
use crate::{Value, Version, Visibility};

pub(crate) const ELFOSABI_AMDGPU_HSA: u8 = 64;
/// The most memory that an object may occupy once loaded.
pub(crate) const MAX_IMAGE_SIZE: u64 = 1 << 40;
const MAX_ALIGN: u64 = 1 << 24;

pub(crate) type Header = elf::FileHeader64<LE>;

pub(crate) fn malformed(reason: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("malformed ELF file: {reason}"))
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn alignment(value: u64) -> Result<u64> {
    let align = value.max(1);
    if align.is_power_of_two() && align <= MAX_ALIGN { Ok(align) } else { Err(malformed(format!("alignment {value}"))) }
}

pub(crate) fn reloc_kind(number: u32) -> Result<Option<RelocKind>> {
    match RelocKind::ALL.into_iter().find(|&kind| kind as u32 == number) {
        None if number != 0 => Err(malformed(format!("unknown relocation type {number}"))),
        kind => Ok(kind),
    }
}

pub(crate) struct Reader<'a> {
    data: &'a [u8],
    pub header: &'a Header,
    pub table: SectionTable<'a, Header>,
    pub object: Object,
    /// The position in `object.sections` of each of the file's sections.
    positions: Vec<Option<u32>>,
}

impl<'a> Reader<'a> {
    /// Reads the header, the sections' contents and the metadata.
    pub fn new(data: &'a [u8]) -> Result<Self> {
        let header = Header::parse(data).ok().filter(|header| header.is_little_endian());
        let Some(header) = header.filter(|header| header.e_machine(LE) == elf::EM_AMDGPU) else {
            return Err(Diagnostic::new("not an ELF file for an AMD GPU"));
        };
        if header.e_ident.os_abi != ELFOSABI_AMDGPU_HSA {
            return Err(Diagnostic::new("not a code object for the HSA runtime (amdgcn-amd-amdhsa)"));
        }
        let version = Version::from_number(u32::from(header.e_ident.abi_version) + 2)?;
        let object = Object { flags: header.e_flags(LE), version, sections: vec![], symbols: vec![], metadata: None };
        let table = header.sections(LE, data).map_err(malformed)?;
        let mut reader = Reader { data, header, table, object, positions: Vec::new() };
        let mut copied = 0;
        for section in table.iter() {
            // Sections that overlap could otherwise make a small file expand without bound.
            copied += section.data(LE, data).map_err(malformed)?.len();
            if copied > data.len() {
                return Err(malformed("sections overlap"));
            }
            let position = reader.read_section(section)?;
            reader.positions.push(position);
        }
        Ok(reader)
    }

    fn read_section(&mut self, header: &elf::SectionHeader64<LE>) -> Result<Option<u32>> {
        if let Some(mut notes) = header.notes(LE, self.data).map_err(malformed)? {
            while let Some(note) = notes.next().map_err(malformed)? {
                if note.name() == NOTE_OWNER && note.n_type(LE) == NT_AMDGPU_METADATA {
                    merge_metadata(&mut self.object.metadata, &Value::from_msgpack(note.desc())?);
                }
            }
        }
        let has = |flag: u32| header.sh_flags(LE) & u64::from(flag) != 0;
        let kind = match header.sh_type(LE) {
            elf::SHT_NOBITS => SectionKind::Zeroed,
            elf::SHT_PROGBITS | elf::SHT_INIT_ARRAY | elf::SHT_FINI_ARRAY => match () {
                _ if !has(elf::SHF_ALLOC) => SectionKind::Unloaded,
                _ if has(elf::SHF_EXECINSTR) => SectionKind::Code,
                _ if has(elf::SHF_WRITE) => SectionKind::Writable,
                _ => SectionKind::ReadOnly,
            },
            _ => return Ok(None),
        };
        let mut section = Section::new(text(self.table.section_name(LE, header).map_err(malformed)?), kind);
        if has(elf::SHF_COMPRESSED) {
            return Err(Diagnostic::new(format!("section {} is compressed, which is not supported", section.name)));
        }
        section.align = alignment(header.sh_addralign(LE))?;
        section.address = header.sh_addr(LE);
        section.bytes = header.data(LE, self.data).map_err(malformed)?.to_vec();
        section.zeros = header.sh_size(LE) - section.bytes.len() as u64;
        if section.zeros > MAX_IMAGE_SIZE || section.address > MAX_IMAGE_SIZE {
            return Err(malformed(format!("section {} is out of range", section.name)));
        }
        self.object.sections.push(section);
        Ok(Some(self.object.sections.len() as u32 - 1))
    }

    /// The symbols of the table of type `kind`, less the null symbol that leads it.
    pub fn symbols(&self, kind: u32) -> Result<Vec<Symbol>> {
        let table = self.table.symbols(LE, self.data, kind).map_err(malformed)?;
        table.iter().skip(1).map(|entry| self.symbol(&table, entry)).collect()
    }

    fn symbol(&self, table: &SymbolTable<Header>, entry: &elf::Sym64<LE>) -> Result<Symbol> {
        let name = text(table.symbol_name(LE, entry).map_err(malformed)?);
        let (value, size) = (entry.st_value(LE), entry.st_size(LE));
        let place = match entry.st_shndx(LE) {
            elf::SHN_UNDEF => Place::Undefined,
            elf::SHN_ABS => Place::Absolute(value),
            elf::SHN_COMMON if size <= MAX_IMAGE_SIZE => Place::Common { align: alignment(value)? },
            index => match self.positions.get(usize::from(index)) {
                Some(&Some(section)) => Place::Section {
                    section,
                    offset: value.wrapping_sub(self.object.sections[section as usize].address),
                },
                // The linker's own symbols, and the names of section groups.
                Some(None) => Place::Absolute(value),
                None => return Err(malformed(format!("symbol {name} lies in no section"))),
            },
        };
        let kind = match entry.st_type() {
            elf::STT_OBJECT => SymbolKind::Data,
            elf::STT_FUNC => SymbolKind::Function,
            elf::STT_SECTION => SymbolKind::Section,
            _ => SymbolKind::Untyped,
        };
        let binding = match entry.st_bind() {
            elf::STB_LOCAL => Binding::Local,
            elf::STB_WEAK => Binding::Weak,
            _ => Binding::Global,
        };
        let visibility = match entry.st_visibility() {
            elf::STV_DEFAULT => Visibility::Default,
            elf::STV_PROTECTED => Visibility::Protected,
            _ => Visibility::Hidden,
        };
        Ok(Symbol { name, place, size, kind, binding, visibility })
    }

    fn read_relocations(&mut self) -> Result<()> {
        for header in self.table.iter() {
            if header.sh_type(LE) == elf::SHT_REL {
                return Err(malformed("relocations have no addends"));
            }
            let Some((entries, _)) = header.rela(LE, self.data).map_err(malformed)? else { continue };
            let Some(&Some(section)) = self.positions.get(header.sh_info(LE) as usize) else { continue };
            let section = &mut self.object.sections[section as usize];
            for entry in entries {
                let Some(kind) = reloc_kind(entry.r_type(LE, false))? else { continue };
                let (offset, symbol) = (entry.r_offset(LE), entry.r_sym(LE, false).wrapping_sub(1));
                if symbol as usize >= self.object.symbols.len()
                    || offset.saturating_add(kind.size() as u64) > section.bytes.len() as u64
                {
                    return Err(malformed(format!("a relocation of section {} is out of range", section.name)));
                }
                section.relocs.push(Reloc { offset, kind, symbol, addend: entry.r_addend(LE) });
            }
        }
        Ok(())
    }
}

impl Object {
    /// Whether `data` is a linked code object, to be read with [`crate::CodeObject::parse`].
    pub fn is_linked(data: &[u8]) -> bool {
        Header::parse(data).is_ok_and(|header| header.e_type(LE) == elf::ET_DYN)
    }

    /// Reads a relocatable object.
    pub fn parse(data: &[u8]) -> Result<Object> {
        let mut reader = Reader::new(data)?;
        if reader.header.e_type(LE) != elf::ET_REL {
            return Err(Diagnostic::new("not a relocatable object: it is already linked"));
        }
        reader.object.symbols = reader.symbols(elf::SHT_SYMTAB)?;
        reader.read_relocations()?;
        Ok(reader.object)
    }
}
