//! Lists the instructions of a code section.
//!
//! Each is decoded once. Branch targets are known only afterwards, so their labels are put into the text at the end.

use super::{Label, Lister, relocs_within};
use std::fmt::Write;
use wavec_elf::{Reloc, RelocKind, Section, SymbolName};
use wavec_isa::{Decoded, Field, Inst, Kind, decode, print_dual, print_with};

/// Where the comment with the address and the encoding starts.
const COMMENT_COLUMN: usize = 60;

pub struct Listing<'a> {
    number: usize,
    section: &'a Section,
    labels: &'a [Label<'a>],
    /// Each instruction's offset in the section, and its line's in the text.
    lines: Vec<(u64, usize)>,
    targets: Vec<u64>,
}

/// Appends the low `digits` digits, an even number. They go in pairs, since hexadecimal is a third of a listing.
#[inline]
pub fn push_hex(out: &mut String, value: u64, digits: u32) {
    const PAIRS: &str = {
        const BYTES: [u8; 512] = {
            let (mut bytes, mut index) = ([0; 512], 0);
            while index < 512 {
                bytes[index] = b"0123456789abcdef"[if index % 2 == 0 { index / 32 } else { index / 2 % 16 }];
                index += 1;
            }
            bytes
        };
        if let Ok(text) = str::from_utf8(&BYTES) { text } else { "" }
    };
    for byte in (0..digits / 2).rev() {
        let at = 2 * usize::from((value >> (8 * byte)) as u8);
        out.push_str(&PAIRS[at..at + 2]);
    }
}

impl<'a> Listing<'a> {
    pub fn new(number: usize, section: &'a Section, labels: &'a [Label<'a>]) -> Self {
        Listing { number, section, labels, lines: Vec::new(), targets: Vec::new() }
    }

    fn label(&self, offset: u64) -> String {
        format!(".L{}_{:x}", self.number, self.section.address + offset)
    }

    /// The name of a branch's target, if that is within the section.
    fn branch_target(&mut self, inst: &Inst, next: u64) -> Option<(usize, String)> {
        let index = inst.op.info().srcs().iter().position(|ty| ty.kind == Kind::Field(Field::Label))?;
        let target =
            next.checked_add_signed(4 * inst.srcs[index].constant()? as i64).filter(|&to| to <= self.section.size())?;
        if let Ok(found) = self.labels.binary_search_by_key(&target, |(offset, _)| *offset) {
            return Some((index, SymbolName(&self.labels[found].1.name).to_string()));
        }
        self.targets.push(target);
        Some((index, self.label(target)))
    }

    /// `end` is the offset that the text has reached.
    pub fn insert_labels(mut self, out: &mut String, end: u64) {
        if self.targets.is_empty() {
            return;
        }
        self.targets.sort_unstable();
        self.targets.dedup();
        let mut insertions = Vec::new();
        for &target in &self.targets {
            match self.lines.binary_search_by_key(&target, |(offset, _)| *offset) {
                Ok(line) => insertions.push((self.lines[line].1, self.label(target) + ":\n")),
                Err(_) => _ = writeln!(out, "\t.set {}, .-{}", self.label(target), end - target),
            }
        }
        // The text moves in place, from its end, because a second copy of it would cost a fifth of the time.
        let mut text = std::mem::take(out).into_bytes();
        let (mut rest, mut shift) = (text.len(), insertions.iter().map(|(_, label)| label.len()).sum::<usize>());
        text.resize(rest + shift, 0);
        for (position, label) in insertions.into_iter().rev() {
            text.copy_within(position..rest, position + shift);
            (rest, shift) = (position, shift - label.len());
            text[position + shift..][..label.len()].copy_from_slice(label.as_bytes());
        }
        *out = String::from_utf8(text).expect("labels go between lines");
    }
}

impl Lister<'_> {
    pub(super) fn instructions(&mut self, listing: &mut Listing, mut offset: u64, end: u64) -> u64 {
        let section = listing.section;
        self.out.reserve(24 * end.saturating_sub(offset) as usize);
        let mut relocs = relocs_within(section, offset, end);
        while offset + 4 <= end {
            listing.lines.push((offset, self.out.len()));
            let bytes = &section.bytes[offset as usize..end as usize];
            let decoded = decode(&self.target, bytes);
            let size = decoded.as_ref().map_or(4, |decoded| decoded.size);
            relocs = &relocs[relocs.iter().take_while(|reloc| reloc.offset < offset).count()..];
            let own = &relocs[..relocs.iter().take_while(|reloc| reloc.offset < offset + size as u64).count()];
            let line = self.out.len();
            self.out.push('\t');
            let listed = decoded
                .as_ref()
                .is_some_and(|decoded| decoded.exact && self.instruction(listing, decoded, offset, own));
            if !listed && !own.is_empty() {
                self.out.truncate(line);
                offset = self.data(section, offset, offset + size as u64);
                continue;
            }
            let words = bytes[..size].as_chunks().0.iter().map(|word| u64::from(u32::from_le_bytes(*word)));
            if !listed {
                for (index, word) in words.clone().enumerate() {
                    self.out.push_str(if index == 0 { ".long 0x" } else { ", 0x" });
                    push_hex(&mut self.out, word, 8);
                }
            }
            let padding = COMMENT_COLUMN.saturating_sub(self.out.len() - line);
            self.out.push_str(&"                                                             "[..=padding]);
            self.out.push_str("; ");
            let address = section.address + offset;
            push_hex(&mut self.out, address, (address | 0x10_0000).ilog2() / 8 * 2 + 2);
            self.out.push(':');
            for word in words {
                self.out.push(' ');
                push_hex(&mut self.out, word, 8);
            }
            if let Some(decoded) = decoded.filter(|_| !listed) {
                self.out.push_str(" runs as ");
                self.text(&decoded, [None; 4]);
            }
            self.out.push('\n');
            offset += size as u64;
        }
        self.data(section, offset, end)
    }

    #[inline]
    fn text(&mut self, decoded: &Decoded, sources: [Option<&str>; 4]) {
        match &decoded.second {
            Some(second) => print_dual(&self.target, &decoded.inst, second, &mut self.out),
            None => print_with(&self.target, &decoded.inst, sources, &mut self.out),
        }
    }

    /// Prints nothing and returns false if the instruction cannot show its relocations.
    #[inline]
    fn instruction(&mut self, listing: &mut Listing, decoded: &Decoded, offset: u64, relocs: &[Reloc]) -> bool {
        let (inst, next) = (&decoded.inst, offset + decoded.size as u64);
        let named = match relocs {
            [] if inst.op.info().unit == wavec_isa::Unit::Branch => listing.branch_target(inst, next),
            [] => None,
            [reloc] if let Some(index) = self.relocated_source(decoded, reloc, next) => {
                Some((index, self.reference(reloc, true)))
            }
            _ => return false,
        };
        let mut sources = [None; 4];
        if let Some((index, text)) = &named {
            sources[*index] = Some(text.as_str());
        }
        self.text(decoded, sources);
        true
    }

    fn relocated_source(&self, decoded: &Decoded, reloc: &Reloc, next: u64) -> Option<usize> {
        let inst = &decoded.inst;
        if reloc.kind == RelocKind::Rel16 {
            return inst.op.info().srcs().iter().position(|ty| ty.kind == Kind::Field(Field::Label));
        }
        let is_plain = decoded.second.is_none() && inst.mods.neg | inst.mods.abs == 0;
        let fits = is_plain && reloc.offset + 4 == next && reloc.kind.size() == 4 && reloc.kind != RelocKind::Abs32;
        let mut literals = (0..4).filter(|&index| inst.is_literal(&self.target, index));
        literals.next().filter(|_| fits && literals.next().is_none())
    }
}
