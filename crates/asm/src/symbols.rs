//! The symbols of the text being assembled.

use crate::cursor::error_at;
use crate::expr::{Expr, Node};
use rustc_hash::FxHashMap;
use wavec_base::Result;
use wavec_elf::{Binding, SymbolKind, Visibility};
use wavec_isa::{File, Reg, Target};

pub type SymbolId = usize;

/// A place in a section.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spot {
    pub section: u32,
    pub offset: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Definition {
    #[default]
    None,
    Label(Spot),
    /// Given a value with `.set` or `=`.
    Variable(Expr),
    Common {
        align: u64,
    },
}

#[derive(Debug, Default)]
pub struct Entry {
    /// Empty for `.` and for numbered labels.
    pub name: String,
    pub definition: Definition,
    pub binding: Option<Binding>,
    pub visibility: Visibility,
    pub kind: SymbolKind,
    pub size: Option<Expr>,
    /// Left out of the object unless a relocation needs it.
    pub is_temporary: bool,
    /// Where the source first names or last sets it.
    pub position: usize,
    /// Its index in the object, once it is there.
    pub number: Option<u32>,
}

pub struct Symbols {
    pub target: Target,
    pub entries: Vec<Entry>,
    pub nodes: Vec<Node>,
    /// The value of `.`.
    pub dot: Spot,
    /// Where the current statement, or the macro call that gave it, stands in the source.
    pub position: usize,
    /// Whether the whole text has been read, so that what is undefined stays so.
    pub is_complete: bool,
    by_name: FxHashMap<String, SymbolId>,
    /// For each numbered label, its latest definition and its next one.
    numbered: FxHashMap<u32, [Option<SymbolId>; 2]>,
}

const NEXT_FREE_SGPR: SymbolId = 0;
const NEXT_FREE_VGPR: SymbolId = 1;

/// The three numbers in a processor's name: 9, 0 and 10 for gfx90a.
fn version(target: &Target) -> [i64; 3] {
    let digits = &target.name()[3..];
    let mut parts = [0; 3];
    if target.processor().is_generic() {
        parts.iter_mut().zip(digits.split('-')).for_each(|(part, text)| *part = text.parse().unwrap_or(0));
    } else {
        let (major, rest) = digits.split_at(digits.len() - 2);
        let rest = i64::from_str_radix(rest, 16).unwrap_or(0);
        parts = [major.parse().unwrap_or(0), rest >> 4, rest & 15];
    }
    parts
}

impl Symbols {
    pub fn new(target: Target) -> Symbols {
        let (entries, nodes, dot, by_name, numbered) = Default::default();
        let mut symbols = Symbols { target, entries, nodes, dot, position: 0, is_complete: false, by_name, numbered };
        let [major, minor, stepping] = version(&target);
        let predefined = [
            (".amdgcn.next_free_sgpr", 0),
            (".amdgcn.next_free_vgpr", 0),
            (".amdgcn.gfx_generation_number", major),
            (".amdgcn.gfx_generation_minor", minor),
            (".amdgcn.gfx_generation_stepping", stepping),
            (".option.machine_version_major", major),
            (".option.machine_version_minor", minor),
            (".option.machine_version_stepping", stepping),
        ];
        let versions = wavec_isa::syntax::names::VERSIONS.map(|(name, value)| (name, value.into()));
        for (name, value) in predefined.into_iter().chain(versions) {
            let id = symbols.id(name);
            symbols.entries[id].definition = Definition::Variable(Expr::Const(value));
            symbols.entries[id].is_temporary = true;
        }
        symbols
    }

    fn add(&mut self, name: &str, definition: Definition) -> SymbolId {
        let is_temporary = name.is_empty() || name.starts_with(".L");
        let (name, position) = (name.into(), self.position);
        self.entries.push(Entry { name, definition, is_temporary, position, ..Entry::default() });
        self.entries.len() - 1
    }

    pub fn id(&mut self, name: &str) -> SymbolId {
        self.by_name.get(name).copied().unwrap_or_else(|| {
            self.by_name.insert(name.into(), self.entries.len());
            self.add(name, Definition::None)
        })
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.by_name.get(name).is_some_and(|&id| !matches!(self.entries[id].definition, Definition::None))
    }

    /// A new label without a name, at `.`.
    pub fn label_here(&mut self) -> SymbolId {
        self.add("", Definition::Label(self.dot))
    }

    /// Only a variable may be defined again, and only as a variable.
    pub fn define(&mut self, name: &str, definition: Definition, position: usize) -> Result<SymbolId> {
        let id = self.id(name);
        let entry = &mut self.entries[id];
        match (entry.definition, definition) {
            (Definition::None, _) | (Definition::Variable(_), Definition::Variable(_)) => {
                (entry.definition, entry.position) = (definition, self.position);
                Ok(id)
            }
            _ => Err(error_at(position, format!("`{name}` is already defined"))),
        }
    }

    pub fn define_numbered(&mut self, number: u32) {
        let id = self.numbered(number, true).unwrap_or_default();
        self.entries[id].definition = Definition::Label(self.dot);
        self.numbered.insert(number, [Some(id), None]);
    }

    pub fn numbered(&mut self, number: u32, ahead: bool) -> Option<SymbolId> {
        let [latest, next] = self.numbered.get(&number).copied().unwrap_or_default();
        if !ahead {
            return latest;
        }
        let next = next.or_else(|| Some(self.add("", Definition::None)));
        self.numbered.insert(number, [latest, next]);
        next
    }

    /// Keeps `.amdgcn.next_free_sgpr` and `.amdgcn.next_free_vgpr` above every register that has been named.
    #[inline]
    pub fn note_register(&mut self, reg: Reg) {
        let id = match reg.file {
            File::Vgpr => NEXT_FREE_VGPR,
            File::Sgpr if !reg.is_special() => NEXT_FREE_SGPR,
            _ => return,
        };
        if let Definition::Variable(Expr::Const(count)) = &mut self.entries[id].definition {
            *count = (i64::from(reg.index) + i64::from(reg.dwords)).max(*count);
        }
    }
}
