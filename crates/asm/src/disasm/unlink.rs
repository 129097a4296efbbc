//! Gives a linked object relocations again, so that its text stays right if linking lays the sections out anew.
//!
//! They come from the dynamic relocations, from each descriptor's entry offset, and from the way in which code
//! reaches other sections:
//!
//! ```text
//! s_getpc_b64 s[0:1]
//! s_add_u32   s0, s0, table@rel32@lo+4
//! s_addc_u32  s1, s1, table@rel32@hi+12
//! ```

use rustc_hash::FxHashMap;
use wavec_elf::{Binding, CodeObject, Descriptor, Object, Place, Reloc, RelocKind, SectionKind, Symbol};
use wavec_isa::{Inst, Op, Operand, Reg, Target, decode, try_encode};

/// How many instructions may stand between `s_getpc_b64` and the second addition.
const WINDOW: usize = 8;

struct Unlinker {
    object: Object,
    by_address: FxHashMap<u64, u32>,
}

pub fn unlink(linked: CodeObject) -> Object {
    let CodeObject { mut object, dynamic_symbols, relocations, .. } = linked;
    object.symbols.retain(|symbol| symbol.name != "_DYNAMIC");
    let by_name: FxHashMap<String, u32> =
        object.symbols.iter().zip(0..).map(|(symbol, index)| (symbol.name.clone(), index)).collect();
    let placed = object.symbols.iter().zip(0..).filter(|(symbol, _)| matches!(symbol.place, Place::Section { .. }));
    // A symbol that another code object could replace cannot be reached directly.
    let fixed =
        placed.filter(|(symbol, _)| symbol.binding == Binding::Local || symbol.visibility != Default::default());
    let by_address = fixed.filter_map(|(symbol, index)| Some((object.address(symbol)?, index))).collect();
    let mut unlinker = Unlinker { object, by_address };

    for reloc in relocations {
        let (symbol, kind, addend) = match reloc.symbol {
            Some(index) => (by_name.get(&dynamic_symbols[index as usize].name).copied(), reloc.kind, reloc.addend),
            None => (unlinker.symbol_at(reloc.addend as u64), RelocKind::Abs64, 0),
        };
        unlinker.add(reloc.address, kind, symbol, addend);
    }
    for index in 0..unlinker.object.symbols.len() {
        unlinker.descriptor(index, &by_name);
    }
    if let Ok(target) = unlinker.object.target() {
        for section in 0..unlinker.object.sections.len() {
            unlinker.code(&target, section);
        }
    }
    unlinker.object
}

impl Unlinker {
    /// The loaded section that holds an address, or else ends at it.
    fn place(&self, address: u64) -> Option<(u32, u64)> {
        let loaded = self.object.sections.iter().zip(0..).filter(|(section, _)| section.kind != SectionKind::Unloaded);
        let holding = loaded.filter(|(section, _)| address.wrapping_sub(section.address) <= section.size());
        holding.map(|(section, index)| (index, address - section.address)).min_by_key(|(_, offset)| *offset)
    }

    fn symbol_at(&mut self, address: u64) -> Option<u32> {
        let (section, offset) = self.place(address)?;
        let new =
            || self.object.add_symbol(Symbol::new(format!(".Lat_{address:x}"), Place::Section { section, offset }));
        Some(*self.by_address.entry(address).or_insert_with(new))
    }

    fn add(&mut self, address: u64, kind: RelocKind, symbol: Option<u32>, addend: i64) {
        if let (Some((section, offset)), Some(symbol)) = (self.place(address), symbol) {
            let section = &mut self.object.sections[section as usize];
            if offset + kind.size() as u64 <= section.bytes.len() as u64 {
                section.relocs.push(Reloc { offset, kind, symbol, addend });
            }
        }
    }

    fn descriptor(&mut self, index: usize, by_name: &FxHashMap<String, u32>) -> Option<()> {
        let symbol = &self.object.symbols[index];
        let (name, Place::Section { section, offset }) = (symbol.name.strip_suffix(".kd")?, symbol.place) else {
            return None;
        };
        let bytes = self.object.sections[section as usize].bytes.get(usize::try_from(offset).ok()?..)?;
        let address = self.object.address(symbol)?;
        let entry = address.wrapping_add_signed(Descriptor(*bytes.first_chunk()?).entry_offset());
        let named = by_name
            .get(name)
            .copied()
            .filter(|&code| self.object.address(&self.object.symbols[code as usize]) == Some(entry));
        let code = named.or_else(|| self.symbol_at(entry));
        self.add(address + Descriptor::ENTRY_FIELD, RelocKind::Rel64, code, Descriptor::ENTRY_FIELD as i64);
        Some(())
    }

    fn code(&mut self, target: &Target, index: usize) -> Option<()> {
        let section = Some(&self.object.sections[index]).filter(|section| section.kind == SectionKind::Code)?;
        // `s_getpc_b64` is found by its bits, whatever its def, so that the section need not be decoded twice.
        let getpc = try_encode(target, &Inst::new(Op::S_GETPC_B64, &[Reg::sgpr(0, 2).into()], &[])).ok()?.as_slice()[0];
        let words = section.bytes.as_chunks().0.iter().enumerate();
        let starts = words.filter(|(_, word)| u32::from_le_bytes(**word) & !(0x7f << 16) == getpc);
        let found: Vec<_> = starts
            .filter_map(|(word, _)| relative_address(target, &section.bytes[4 * word..]).map(|sum| (word, sum)))
            .collect();
        let base = section.address;
        for (word, (distance, literals)) in found {
            let start = base + 4 * word as u64;
            let address = (start + 4).wrapping_add(distance);
            if self.place(address).is_some_and(|(section, _)| section as usize != index) {
                let symbol = self.symbol_at(address);
                for (kind, literal) in [RelocKind::Rel32Lo, RelocKind::Rel32Hi].into_iter().zip(literals) {
                    self.add(start + literal, kind, symbol, literal as i64 - 4);
                }
            }
        }
        Some(())
    }
}

/// For code that starts with `s_getpc_b64`: what is added to it, and where the two literals are.
fn relative_address(target: &Target, bytes: &[u8]) -> Option<(u64, [u64; 2])> {
    let pc = decode(target, bytes)?.inst.defs[0].reg()?;
    let (mut offset, mut low) = (4, None);
    for _ in 0..WINDOW {
        let decoded = decode(target, &bytes[offset..])?;
        let inst = decoded.inst;
        offset += decoded.size;
        let added = |half| {
            (inst.srcs[0] == Operand::Reg(pc.part(half, 1)) && inst.is_literal(target, 1))
                .then_some(inst.srcs[1].constant()?)
        };
        match (inst.op, low) {
            (Op::S_ADD_CO_U32, None) => low = Some((added(0)?, offset as u64 - 4)),
            (Op::S_ADD_CO_CI_U32, Some((low, place))) => {
                return Some((added(1)? << 32 | low, [place, offset as u64 - 4]));
            }
            _ => {}
        }
    }
    None
}
