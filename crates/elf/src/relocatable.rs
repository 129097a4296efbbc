//! A relocatable object in memory, as the compiler and the assembler build it.

use object::elf;
use wavec_base::{Diagnostic, Result};
use wavec_isa::Target;

use crate::Value;
use crate::file::{self, FileSection, SymbolTable};

/// The code object version, which fixes the hidden arguments and the metadata's keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    V4 = 4,
    V5 = 5,
    #[default]
    V6 = 6,
}

impl Version {
    pub fn from_number(number: u32) -> Result<Version> {
        match number {
            4 => Ok(Version::V4),
            5 => Ok(Version::V5),
            6 => Ok(Version::V6),
            _ => Err(Diagnostic::new(format!("code object version {number} is not supported"))),
        }
    }

    pub fn number(self) -> u32 {
        self as u32
    }
}

#[derive(Clone, Debug)]
pub struct Object {
    /// The ELF header's `e_flags`: the processor and its xnack and sramecc settings.
    pub flags: u32,
    pub version: Version,
    pub sections: Vec<Section>,
    pub symbols: Vec<Symbol>,
    pub metadata: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SectionKind {
    ReadOnly,
    Code,
    Writable,
    /// Writable, and zero at the start. It has a size but no bytes.
    Zeroed,
    /// Not loaded, such as debug information.
    Unloaded,
}

#[derive(Clone, Debug)]
pub struct Section {
    pub name: String,
    pub kind: SectionKind,
    /// A power of two.
    pub align: u64,
    pub bytes: Vec<u8>,
    /// The size of a [`SectionKind::Zeroed`] section.
    pub zeros: u64,
    /// Zero until the section is linked.
    pub address: u64,
    pub relocs: Vec<Reloc>,
}

impl Section {
    pub fn new(name: impl Into<String>, kind: SectionKind) -> Section {
        Section { name: name.into(), kind, align: 1, bytes: Vec::new(), zeros: 0, address: 0, relocs: Vec::new() }
    }

    pub fn size(&self) -> u64 {
        self.bytes.len() as u64 + self.zeros
    }

    /// Pads to a multiple of `align` and returns the new size. Code is padded with `s_nop 0`.
    pub fn align_to(&mut self, align: u64) -> u64 {
        self.align = self.align.max(align);
        let end = self.size().next_multiple_of(align);
        match self.kind {
            SectionKind::Zeroed => self.zeros = end,
            SectionKind::Code if align >= 4 => {
                self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
                self.fill_words(crate::abi::S_NOP, end);
            }
            _ => self.bytes.resize(end as usize, 0),
        }
        end
    }

    pub(crate) fn fill_words(&mut self, word: u32, end: u64) {
        let count = (end as usize - self.bytes.len()) / 4;
        self.bytes.extend(std::iter::repeat_n(word.to_le_bytes(), count).flatten());
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Undefined,
    Absolute(u64),
    /// `section` indexes [`Object::sections`].
    Section {
        section: u32,
        offset: u64,
    },
    /// Zeroed storage that the linker allocates.
    Common {
        align: u64,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SymbolKind {
    #[default]
    Untyped,
    Data,
    Function,
    /// The start of a section. It has no name.
    Section,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Binding {
    #[default]
    Local,
    Global,
    Weak,
}

/// Ordered from the widest to the narrowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    /// Another code object's definition may take its place, so code reaches it through the global offset table.
    #[default]
    Default,
    Protected,
    Hidden,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    pub place: Place,
    pub size: u64,
    pub kind: SymbolKind,
    pub binding: Binding,
    pub visibility: Visibility,
}

impl Symbol {
    /// A local symbol without type or size.
    pub fn new(name: impl Into<String>, place: Place) -> Symbol {
        let (kind, binding, visibility) = Default::default();
        Symbol { name: name.into(), place, size: 0, kind, binding, visibility }
    }
}

/// The `R_AMDGPU_*` relocation types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RelocKind {
    Abs32Lo = 1,
    Abs32Hi = 2,
    Abs64 = 3,
    Rel32 = 4,
    Rel64 = 5,
    Abs32 = 6,
    GotPcRel = 7,
    GotPcRel32Lo = 8,
    GotPcRel32Hi = 9,
    Rel32Lo = 10,
    Rel32Hi = 11,
    Relative64 = 13,
    Rel16 = 14,
}

impl RelocKind {
    pub const ALL: [RelocKind; 13] = {
        use RelocKind::*;
        [
            Abs32Lo,
            Abs32Hi,
            Abs64,
            Rel32,
            Rel64,
            Abs32,
            GotPcRel,
            GotPcRel32Lo,
            GotPcRel32Hi,
            Rel32Lo,
            Rel32Hi,
            Relative64,
            Rel16,
        ]
    };

    /// The size of the patched field in bytes.
    pub fn size(self) -> usize {
        match self {
            RelocKind::Abs64 | RelocKind::Rel64 | RelocKind::Relative64 => 8,
            RelocKind::Rel16 => 2,
            _ => 4,
        }
    }

    /// What follows the symbol in assembly, as in `table@rel32@lo+4`.
    pub fn suffix(self) -> &'static str {
        match self {
            RelocKind::Abs32Lo => "@abs32@lo",
            RelocKind::Abs32Hi => "@abs32@hi",
            RelocKind::Rel64 => "@rel64",
            RelocKind::GotPcRel => "@gotpcrel",
            RelocKind::GotPcRel32Lo => "@gotpcrel32@lo",
            RelocKind::GotPcRel32Hi => "@gotpcrel32@hi",
            RelocKind::Rel32Lo => "@rel32@lo",
            RelocKind::Rel32Hi => "@rel32@hi",
            _ => "",
        }
    }

    pub(crate) fn uses_got(self) -> bool {
        matches!(self, RelocKind::GotPcRel | RelocKind::GotPcRel32Lo | RelocKind::GotPcRel32Hi)
    }

    pub(crate) fn is_absolute(self) -> bool {
        use RelocKind::*;
        matches!(self, Abs32Lo | Abs32Hi | Abs64 | Abs32 | Relative64)
    }

    /// Patches the field at `offset`, whose address is `place`, to refer to the address `value`.
    pub(crate) fn apply(self, bytes: &mut [u8], offset: u64, place: u64, value: u64) -> Result<()> {
        let value = if self.is_absolute() { value } else { value.wrapping_sub(place) };
        let value = match self {
            RelocKind::Abs32Hi | RelocKind::Rel32Hi | RelocKind::GotPcRel32Hi => value >> 32,
            RelocKind::Rel16 => i16::try_from((value as i64).wrapping_sub(4) / 4)
                .map_err(|_| Diagnostic::new("a branch to a symbol is out of range"))?
                as u64,
            _ => value,
        };
        let field = bytes.get_mut(offset as usize..).and_then(|rest| rest.get_mut(..self.size()));
        let field = field.ok_or_else(|| Diagnostic::new("a relocation lies outside its section"))?;
        field.copy_from_slice(&value.to_le_bytes()[..self.size()]);
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reloc {
    pub offset: u64,
    pub kind: RelocKind,
    /// Indexes [`Object::symbols`], or [`crate::Program::globals`] inside a program.
    pub symbol: u32,
    pub addend: i64,
}

impl Object {
    pub fn new(target: &Target, version: Version) -> Object {
        Object { flags: target.elf_flags(), version, sections: Vec::new(), symbols: Vec::new(), metadata: None }
    }

    /// The processor that the header names. The wave size and the other modes are in each kernel's descriptor.
    pub fn target(&self) -> Result<Target> {
        Target::from_elf_flags(self.flags)
    }

    /// The index of the section of this name and kind, which is added if it is new.
    pub fn section(&mut self, name: &str, kind: SectionKind) -> u32 {
        self.sections.iter().position(|section| section.name == name && section.kind == kind).unwrap_or_else(|| {
            self.sections.push(Section::new(name, kind));
            self.sections.len() - 1
        }) as u32
    }

    pub fn add_symbol(&mut self, symbol: Symbol) -> u32 {
        self.symbols.push(symbol);
        self.symbols.len() as u32 - 1
    }

    /// The address of a defined symbol of a linked object, or else its offset in its section.
    pub fn address(&self, symbol: &Symbol) -> Option<u64> {
        match symbol.place {
            Place::Absolute(value) => Some(value),
            Place::Section { section, offset } => Some(self.sections[section as usize].address.wrapping_add(offset)),
            Place::Undefined | Place::Common { .. } => None,
        }
    }

    /// The object as an `ET_REL` file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut sections: Vec<_> = self.sections.iter().map(FileSection::from_section).collect();
        sections.extend(self.metadata.as_ref().map(FileSection::metadata_note));

        let mut table = SymbolTable::new();
        let mut numbers = vec![0; self.symbols.len()];
        for local in [true, false] {
            for (symbol, number) in self.symbols.iter().zip(&mut numbers) {
                if (symbol.binding == Binding::Local) == local {
                    *number = table.push(symbol, |section, offset| (section + 1, offset));
                }
            }
        }
        let symtab = table.append_to(&mut sections, ".symtab", ".strtab", elf::SHT_SYMTAB, 0);

        for (index, section) in self.sections.iter().enumerate().filter(|(_, section)| !section.relocs.is_empty()) {
            let entries = section.relocs.iter().map(|reloc| Reloc { symbol: numbers[reloc.symbol as usize], ..*reloc });
            let mut rela = FileSection::relocations(format!(".rela{}", section.name), entries, symtab);
            (rela.flags, rela.info) = (elf::SHF_INFO_LINK, index as u32 + 1);
            sections.push(rela);
        }
        file::write(elf::ET_REL, self.flags, self.version, &[], sections)
    }
}
