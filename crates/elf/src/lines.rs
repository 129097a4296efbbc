//! DWARF line tables, through which profilers, debuggers and the emulator name source lines.
//!
//! A program gets one unit of DWARF 4: a line table, and an entry for each function. Any version is read.

use gimli::{AttributeValue, DebugLine, DebugLineOffset, EndianSlice, LittleEndian, constants::*};
use wavec_base::{Position, SourceMap};

use crate::{Blob, Function, Object, Place, Reloc, RelocKind, SectionKind, Symbol, SymbolKind};

const DWARF_VERSION: u16 = 4;
/// The operand counts of the standard opcodes, which a line table's header must list.
const OPERAND_COUNTS: [u8; 12] = [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];

/// The position of the code from a place in a section on.
#[derive(Clone, Copy, Debug)]
pub struct LineRow {
    pub section: u32,
    pub offset: u64,
    pub position: Position,
}

/// The code of a function.
struct Extent {
    section: u32,
    start: u64,
    size: u64,
    name: String,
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

impl Object {
    /// Adds a table to `.debug_line`, and a unit that points to it unless there is one. The functions' symbols must be
    /// there, and `rows` by rising section and offset.
    pub fn add_line_table(&mut self, files: &[String], rows: &[LineRow]) {
        let Some(first) = rows.first() else { return };
        let functions = self.function_extents();
        // A row holds up to the end of its function, or else up to the next function.
        let end_of = |object: &Object, row: &LineRow| {
            let next = functions.partition_point(|it| (it.section, it.start) <= (row.section, row.offset));
            let in_section = |it: &&Extent| it.section == row.section;
            let own = functions[..next].last().filter(in_section).map(|it| it.start.saturating_add(it.size));
            let after = functions.get(next).filter(in_section).map(|it| it.start);
            own.filter(|&end| end > row.offset).or(after).unwrap_or(object.sections[row.section as usize].size())
        };
        let mut table = Blob::default();
        table.measured(|out| {
            out.line_header(files);
            let mut rest = rows;
            while let Some(start) = rest.first() {
                let end = end_of(self, start);
                let count =
                    1 + rest[1..].iter().take_while(|row| row.section == start.section && row.offset < end).count();
                out.line_sequence(self.section_symbol(start.section), &rest[..count], end);
                rest = &rest[count..];
            }
        });
        let table = self.append_debug(".debug_line", table);
        if self.sections.iter().all(|section| section.name != ".debug_info") {
            self.add_unit(&files[0], table, first.section, &functions);
        }
    }

    /// By rising place, with one name for each.
    fn function_extents(&self) -> Vec<Extent> {
        let extent = |symbol: &Symbol| match (symbol.kind, symbol.place) {
            (SymbolKind::Function, Place::Section { section, offset }) => {
                Some(Extent { section, start: offset, size: symbol.size, name: symbol.name.clone() })
            }
            _ => None,
        };
        let mut functions: Vec<Extent> = self.symbols.iter().filter_map(extent).collect();
        functions.sort_by_key(|function| (function.section, function.start));
        functions.dedup_by_key(|function| (function.section, function.start));
        functions
    }

    fn section_symbol(&mut self, section: u32) -> u32 {
        let symbol = Symbol { kind: SymbolKind::Section, ..Symbol::new("", Place::Section { section, offset: 0 }) };
        if self.symbols.last() == Some(&symbol) { self.symbols.len() as u32 - 1 } else { self.add_symbol(symbol) }
    }

    /// Returns the symbol and the offset at which the blob lies.
    fn append_debug(&mut self, name: &str, blob: Blob) -> (u32, u64) {
        let index = self.section(name, SectionKind::Unloaded);
        let section = &mut self.sections[index as usize];
        let start = section.size();
        section.bytes.extend(blob.bytes);
        section.relocs.extend(blob.relocs.into_iter().map(|reloc| Reloc { offset: start + reloc.offset, ..reloc }));
        (self.section_symbol(index), start)
    }

    /// The unit covers the section `text`.
    fn add_unit(&mut self, name: &str, table: (u32, u64), text: u32, functions: &[Extent]) {
        let (mut abbreviations, mut entries) = (Blob::default(), Blob::default());
        let range = [(DW_AT_name, DW_FORM_string), (DW_AT_low_pc, DW_FORM_addr), (DW_AT_high_pc, DW_FORM_data8)];
        let unit = [(DW_AT_producer, DW_FORM_string), (DW_AT_stmt_list, DW_FORM_sec_offset)];
        for (code, tag, more) in [(1, DW_TAG_compile_unit, &unit[..]), (2, DW_TAG_subprogram, &[])] {
            abbreviations.put([code, tag.0 as u8, u8::from(tag == DW_TAG_compile_unit)]);
            range.iter().chain(more).for_each(|(name, form)| _ = abbreviations.put([name.0 as u8, form.0 as u8]));
            abbreviations.put([0, 0]);
        }
        abbreviations.put([0]);
        let abbreviations = self.append_debug(".debug_abbrev", abbreviations);
        let (text_start, size) = (self.section_symbol(text), self.sections[text as usize].size());
        entries.measured(|out| {
            out.put(DWARF_VERSION.to_le_bytes()).reference(RelocKind::Abs32, abbreviations.0, abbreviations.1).put([8]);
            out.put([1]).string(name).reference(RelocKind::Abs64, text_start, 0).put(size.to_le_bytes());
            out.string("wavec").reference(RelocKind::Abs32, table.0, table.1);
            for Extent { name, start, size, .. } in functions.iter().filter(|function| function.section == text) {
                out.put([2]).string(name).reference(RelocKind::Abs64, text_start, *start).put(size.to_le_bytes());
            }
            out.put([0]);
        });
        self.append_debug(".debug_info", entries);
    }
}

impl Blob {
    fn line_header(&mut self, files: &[String]) {
        self.put(DWARF_VERSION.to_le_bytes()).measured(|header| {
            // Addresses count bytes, every row is a statement, and no special opcode is used.
            header.put([1, 1, 1, 0, 1, OPERAND_COUNTS.len() as u8 + 1]).put(OPERAND_COUNTS).put([0]);
            // An empty name would end the list.
            files.iter().for_each(|file| _ = header.string(if file.is_empty() { "?" } else { file }).put([0; 3]));
            header.put([0]);
        });
    }

    fn line_sequence(&mut self, section_start: u32, rows: &[LineRow], end: u64) {
        let mut last = LineRow { position: Position { file: 0, line: 1, column: 0 }, ..rows[0] };
        self.put([0, 9, DW_LNE_set_address.0]).reference(RelocKind::Abs64, section_start, last.offset);
        for &row @ LineRow { offset, position, .. } in rows {
            if position.file != last.position.file {
                self.put([DW_LNS_set_file.0]).number(i64::from(position.file) + 1);
            }
            self.put([DW_LNS_advance_pc.0]).number((offset - last.offset) as i64);
            self.put([DW_LNS_advance_line.0]).number(i64::from(position.line) - i64::from(last.position.line));
            self.put([DW_LNS_set_column.0]).number(position.column.into()).put([DW_LNS_copy.0]);
            last = row;
        }
        self.put([DW_LNS_advance_pc.0]).number((end - last.offset) as i64).put([0, 1, DW_LNE_end_sequence.0]);
    }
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
