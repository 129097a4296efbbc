//! The tables that a loader reads: dynamic symbols, their two hash tables, relocations and `.dynamic`.

use object::elf;

use super::is_exported;
use crate::file::{FileSection, RELOC_SIZE, SYMBOL_SIZE, SymbolTable};
use crate::{Object, Place, Reloc, RelocKind, Value};

pub(super) struct DynamicTables {
    /// The exported symbols in table order: undefined ones, then the others by hash bucket.
    order: Vec<u32>,
    undefined: usize,
    buckets: u32,
    numbers: Vec<u32>,
    reloc_count: usize,
    note: Option<FileSection<'static>>,
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

impl DynamicTables {
    pub fn new(object: &Object, metadata: Option<&Value>, reloc_count: usize) -> Self {
        let symbol = |index: &u32| &object.symbols[*index as usize];
        let mut order: Vec<u32> = (0..object.symbols.len() as u32).filter(|index| is_exported(symbol(index))).collect();
        let undefined = order.iter().filter(|index| symbol(index).place == Place::Undefined).count();
        let buckets = ((order.len() - undefined) as u32 / 4).max(1);
        order.sort_by_cached_key(|index| {
            let symbol = symbol(index);
            (symbol.place != Place::Undefined).then(|| elf::gnu_hash(symbol.name.as_bytes()) % buckets)
        });
        let mut numbers = vec![0; object.symbols.len()];
        for (position, &index) in order.iter().enumerate() {
            numbers[index as usize] = position as u32 + 1;
        }
        let note = metadata.map(FileSection::metadata_note);
        DynamicTables { order, undefined, buckets, numbers, reloc_count, note }
    }

    /// The position of an exported symbol in `.dynsym`.
    pub fn number(&self, symbol: u32) -> u32 {
        self.numbers[symbol as usize]
    }

    fn names<'a>(&self, object: &'a Object) -> impl Iterator<Item = &'a [u8]> {
        self.order.iter().map(|&index| object.symbols[index as usize].name.as_bytes())
    }

    fn sysv_hash(&self, object: &Object) -> Vec<u8> {
        let count = self.order.len() + 1;
        let mut words = vec![0; 2 + 2 * count];
        words[..2].fill(count as u32);
        for (number, name) in (1..).zip(self.names(object)) {
            let bucket = 2 + elf::hash(name) as usize % count;
            words[2 + count + number] = std::mem::replace(&mut words[bucket], number as u32);
        }
        bytes(&words)
    }

    fn gnu_hash(&self, object: &Object) -> Vec<u8> {
        let first = self.undefined as u32 + 1;
        // One filter word with every bit set, which passes every name on to the buckets.
        let mut words = vec![self.buckets, first, 1, 26, u32::MAX, u32::MAX];
        let buckets = words.len();
        words.resize(buckets + self.buckets as usize, 0);
        let hashes: Vec<u32> = self.names(object).skip(self.undefined).map(elf::gnu_hash).collect();
        let mut number = first;
        for chain in hashes.chunk_by(|a, b| a % self.buckets == b % self.buckets) {
            words[buckets + (chain[0] % self.buckets) as usize] = number;
            words.extend(chain.iter().enumerate().map(|(i, hash)| hash & !1 | u32::from(i + 1 == chain.len())));
            number += chain.len() as u32;
        }
        bytes(&words)
    }

    /// Appends the read-only tables and returns `.dynamic`. Before layout, `relocs` and `places` are empty.
    pub fn append_to<'a>(
        &'a self,
        sections: &mut Vec<FileSection<'a>>,
        object: &Object,
        locate: impl Fn(u32, u64) -> (u32, u64),
        relocs: &[Reloc],
        places: &[(u64, u64)],
    ) -> FileSection<'static> {
        sections.extend(self.note.as_ref().map(FileSection::borrowed));
        let mut table = SymbolTable::new();
        for &index in &self.order {
            table.push(&object.symbols[index as usize], &locate);
        }
        let symbols = table.append_to(sections, ".dynsym", ".dynstr", elf::SHT_DYNSYM, elf::SHF_ALLOC);
        let address = |index: u32| places.get(index as usize - 1).map_or(0, |place| place.0);
        let mut entries = vec![
            (elf::DT_SYMTAB, address(symbols)),
            (elf::DT_SYMENT, SYMBOL_SIZE),
            (elf::DT_STRTAB, address(symbols + 1)),
            (elf::DT_STRSZ, sections[symbols as usize].size()),
        ];
        let mut add = |tag, section| {
            sections.push(FileSection { flags: elf::SHF_ALLOC, link: symbols, ..section });
            entries.push((tag, address(sections.len() as u32)));
        };
        add(elf::DT_GNU_HASH, FileSection::new(".gnu.hash", elf::SHT_GNU_HASH, 0, 8, self.gnu_hash(object)));
        let hash = FileSection::new(".hash", elf::SHT_HASH, 0, 4, self.sysv_hash(object));
        add(elf::DT_HASH, FileSection { entry_size: 4, ..hash });
        if self.reloc_count > 0 {
            let blank = Reloc { offset: 0, kind: RelocKind::Relative64, symbol: 0, addend: 0 };
            let relocs = relocs.iter().copied().chain(std::iter::repeat(blank)).take(self.reloc_count);
            add(elf::DT_RELA, FileSection::relocations(".rela.dyn", relocs, symbols));
            entries.extend([(elf::DT_RELASZ, self.reloc_count as u64 * RELOC_SIZE), (elf::DT_RELAENT, RELOC_SIZE)]);
        }
        entries.push((elf::DT_NULL, 0));
        let bytes = entries.iter().flat_map(|&(tag, value)| [tag.into(), value]).flat_map(u64::to_le_bytes).collect();
        let dynamic = FileSection::new(".dynamic", elf::SHT_DYNAMIC, elf::SHF_ALLOC | elf::SHF_WRITE, 8, bytes);
        FileSection { link: symbols + 1, entry_size: 16, ..dynamic }
    }
}
