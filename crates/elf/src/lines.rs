//! DWARF line tables, through which profilers, debuggers and the emulator name source lines.
//!
//! A program gets one unit of DWARF 4: a line table, and an entry for each function. Any version is read.

use gimli::{AttributeValue, DebugLine, DebugLineOffset, EndianSlice, LittleEndian, constants::*};
use wavec_base::{Position, SourceMap};

use crate::{Blob, Function, Object, Place, Reloc, RelocKind, SectionKind, Symbol, SymbolKind};

const DWARF_VERSION: u16 = 4;
/// The operand counts of the standard opcodes, which a line table's header must list.
const OPERAND_COUNTS: [u8; 12] = [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];

/// A function and its offset in `.text`.
pub(crate) struct Placed<'a> {
    pub name: &'a str,
    pub function: &'a Function,
    pub start: u64,
}

/// Where the position changes: the index of each such origin, and the new position.
pub(crate) fn rows(function: &Function, map: &SourceMap) -> impl Iterator<Item = (usize, Position)> {
    let mut last = None;
    let positions =
        function.origins.iter().enumerate().filter_map(|(index, origin)| Some((index, map.position(origin.loc)?)));
    positions.filter(move |&(_, position)| last.replace(position) != Some(position))
}

impl Blob {
    fn put(&mut self, bytes: impl AsRef<[u8]>) -> &mut Blob {
        self.bytes.extend_from_slice(bytes.as_ref());
        self
    }

    fn string(&mut self, text: &str) -> &mut Blob {
        self.put(text.replace('\0', "?")).put([0])
    }

    /// Signed LEB128. For a value that is not negative it is also a valid unsigned one.
    fn number(&mut self, mut value: i64) -> &mut Blob {
        while !(-64..64).contains(&value) {
            self.bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.put([value as u8 & 0x7f])
    }

    fn reference(&mut self, kind: RelocKind, symbol: u32, addend: u64) -> &mut Blob {
        self.relocs.push(Reloc { offset: self.bytes.len() as u64, kind, symbol, addend: addend as i64 });
        self.put(&[0; 8][..kind.size()])
    }

    /// Writes a 32-bit length, and then the contents that it measures.
    fn measured(&mut self, contents: impl FnOnce(&mut Blob)) {
        let start = self.put([0; 4]).bytes.len();
        contents(self);
        let length = (self.bytes.len() - start) as u32;
        self.bytes[start - 4..start].copy_from_slice(&length.to_le_bytes());
    }
}

/// Adds `.debug_line`, `.debug_abbrev` and `.debug_info`. `text` is the index of `.text`.
pub(crate) fn add_sections(object: &mut Object, text: u32, functions: &[Placed], map: &SourceMap) {
    let [line, abbrev, info] =
        [".debug_line", ".debug_abbrev", ".debug_info"].map(|name| object.section(name, SectionKind::Unloaded));
    let [text_start, line_start, abbrev_start] = [text, line, abbrev].map(|section| {
        object
            .add_symbol(Symbol { kind: SymbolKind::Section, ..Symbol::new("", Place::Section { section, offset: 0 }) })
    });

    let (mut abbreviations, mut entries) = (Blob::default(), Blob::default());
    let range = [(DW_AT_name, DW_FORM_string), (DW_AT_low_pc, DW_FORM_addr), (DW_AT_high_pc, DW_FORM_data8)];
    let unit = [(DW_AT_producer, DW_FORM_string), (DW_AT_stmt_list, DW_FORM_sec_offset)];
    for (code, tag, more) in [(1, DW_TAG_compile_unit, &unit[..]), (2, DW_TAG_subprogram, &[])] {
        abbreviations.put([code, tag.0 as u8, u8::from(tag == DW_TAG_compile_unit)]);
        range.iter().chain(more).for_each(|(name, form)| _ = abbreviations.put([name.0 as u8, form.0 as u8]));
        abbreviations.put([0, 0]);
    }
    abbreviations.put([0]);
    entries.measured(|out| {
        out.put(DWARF_VERSION.to_le_bytes()).reference(RelocKind::Abs32, abbrev_start, 0).put([8]);
        let size = object.sections[text as usize].size();
        out.put([1]).string(&map.files[0]).reference(RelocKind::Abs64, text_start, 0).put(size.to_le_bytes());
        out.string("wavec").reference(RelocKind::Abs32, line_start, 0);
        for Placed { name, function, start } in functions {
            let size = function.code.bytes.len() as u64;
            out.put([2]).string(name).reference(RelocKind::Abs64, text_start, *start).put(size.to_le_bytes());
        }
        out.put([0]);
    });
    for (index, Blob { bytes, relocs }) in
        [(line, line_table(text_start, functions, map)), (abbrev, abbreviations), (info, entries)]
    {
        let section = &mut object.sections[index as usize];
        (section.bytes, section.relocs) = (bytes, relocs);
    }
}

fn line_table(text_start: u32, functions: &[Placed], map: &SourceMap) -> Blob {
    let mut table = Blob::default();
    table.measured(|out| {
        out.put(DWARF_VERSION.to_le_bytes()).measured(|header| {
            // Addresses count bytes, every row is a statement, and no special opcode is used.
            header.put([1, 1, 1, 0, 1, OPERAND_COUNTS.len() as u8 + 1]).put(OPERAND_COUNTS).put([0]);
            // An empty name would end the list.
            map.files.iter().for_each(|file| _ = header.string(if file.is_empty() { "?" } else { file }).put([0; 3]));
            header.put([0]);
        });
        for Placed { function, start, .. } in functions {
            out.put([0, 9, DW_LNE_set_address.0]).reference(RelocKind::Abs64, text_start, *start);
            let (mut offset, mut last) = (0, Position { file: 0, line: 1, column: 0 });
            for (index, position) in rows(function, map) {
                if position.file != last.file {
                    out.put([DW_LNS_set_file.0]).number(i64::from(position.file) + 1);
                }
                out.put([DW_LNS_advance_pc.0]).number((function.origins[index].offset - offset).into());
                out.put([DW_LNS_advance_line.0]).number(i64::from(position.line) - i64::from(last.line));
                out.put([DW_LNS_set_column.0]).number(position.column.into()).put([DW_LNS_copy.0]);
                (offset, last) = (function.origins[index].offset, position);
            }
            out.put([DW_LNS_advance_pc.0]).number(function.code.bytes.len() as i64 - i64::from(offset));
            out.put([0, 1, DW_LNE_end_sequence.0]);
        }
    });
    table
}

/// The line tables of a linked code object.
#[derive(Clone, Debug, Default)]
pub struct LineTable {
    files: Vec<String>,
    /// By rising address. Each holds up to the next.
    rows: Vec<(u64, Option<Position>)>,
}

impl LineTable {
    /// Lines only add to a report, so a damaged table gives those that precede the damage.
    pub fn of(object: &Object) -> LineTable {
        let mut table = LineTable::default();
        let mut offset = 0;
        while let Some(length) = table.read_unit(object, offset) {
            offset += length;
        }
        // Where one function ends and the next starts, the start counts.
        table.rows.sort_by_key(|&(address, position)| (address, position.is_some()));
        table
    }

    /// Returns the unit's length.
    fn read_unit(&mut self, object: &Object, offset: usize) -> Option<usize> {
        let section =
            |name| object.sections.iter().find(|section| section.name == name).map(|section| &section.bytes[..]);
        let text = |value: AttributeValue<EndianSlice<LittleEndian>>| {
            let bytes = match value {
                AttributeValue::String(text) => text.slice(),
                AttributeValue::DebugLineStrRef(at) => section(".debug_line_str")?.get(at.0..)?,
                AttributeValue::DebugStrRef(at) => section(".debug_str")?.get(at.0..)?,
                _ => return None,
            };
            Some(String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next()?).into_owned())
        };
        let program = DebugLine::new(section(".debug_line")?, LittleEndian)
            .program(DebugLineOffset(offset), 8, None, None)
            .ok()?;
        let length = program.header().unit_length() + usize::from(program.header().format().initial_length_size());
        let (mut rows, mut files, mut map) = (program.rows(), rustc_hash::FxHashMap::default(), SourceMap::default());
        while let Some((header, row)) = rows.next_row().ok()? {
            let file = *files.entry(row.file_index()).or_insert_with(|| {
                let file = row.file(header)?;
                map.add_file(&file.directory(header).and_then(text).unwrap_or_default(), &text(file.path_name())?);
                self.files.append(&mut map.files);
                Some(self.files.len() as u32 - 1)
            });
            let column = if let gimli::ColumnType::Column(column) = row.column() { column.get() as u32 } else { 0 };
            let place = file.zip(row.line()).filter(|_| !row.end_sequence());
            // Of several rows at one address, the last counts.
            self.rows.pop_if(|last| last.0 == row.address());
            self.rows
                .push((row.address(), place.map(|(file, line)| Position { file, line: line.get() as u32, column })));
        }
        Some(length)
    }

    /// The source of the instruction at `address`, as in `kernels.py:38:23`.
    pub fn describe(&self, address: u64) -> Option<String> {
        let Position { file, line, column } =
            self.rows[..self.rows.partition_point(|row| row.0 <= address)].last()?.1?;
        let column = if column > 0 { format!(":{column}") } else { String::new() };
        Some(format!("{}:{line}{column}", self.files[file as usize].replace(char::is_control, "?")))
    }
}
