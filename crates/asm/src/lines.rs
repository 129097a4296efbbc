//! `.file` and `.loc`, which become a line table.

use crate::assembler::Assembler;
use crate::cursor::Cursor;
use wavec_base::{Position, Result, SourceMap};
use wavec_elf::{LineRow, Object, SectionKind};

const MAX_FILE_NUMBER: i64 = u16::MAX as i64;

#[derive(Default)]
pub struct Lines {
    /// By the number that the source gives. DWARF 5 has a file 0, and earlier versions count from 1.
    files: Vec<String>,
    /// Their files are such numbers too.
    rows: Vec<LineRow>,
}

impl Lines {
    fn file(&mut self, number: i64) -> &mut String {
        self.files.resize(self.files.len().max(number as usize + 1), String::new());
        &mut self.files[number as usize]
    }

    /// The table counts from 1. File 0 goes last, so that the others keep the numbers that the source's DWARF uses.
    pub fn add_table(mut self, object: &mut Object) {
        if self.rows.is_empty() {
            return;
        }
        let first = self.files.remove(0);
        let last = self.files.len() as u32;
        self.files.extend(self.rows.iter().any(|row| row.position.file == 0).then_some(first));
        self.rows.iter_mut().for_each(|row| row.position.file = row.position.file.checked_sub(1).unwrap_or(last));
        self.rows.sort_by_key(|row| row.section);
        object.add_line_table(&self.files, &self.rows);
    }
}

impl Assembler<'_> {
    /// `.file number ["directory"] "name" [md5 ...]`. Without a number, it names no file of the table.
    pub fn file_directive(&mut self, cursor: &mut Cursor) -> Result<()> {
        if cursor.at_number() {
            let number = self.symbols.bounded(cursor, 0, MAX_FILE_NUMBER, "the file's number")?;
            let first = cursor.string()?;
            let (directory, name) = if cursor.peek() == b'"' { (first, cursor.string()?) } else { (Vec::new(), first) };
            *self.lines.file(number) =
                SourceMap::path(&String::from_utf8_lossy(&directory), &String::from_utf8_lossy(&name));
        }
        cursor.skip_statement().map(drop)
    }

    /// `.loc file line [column] [options]`. The options only guide a debugger's steps.
    pub fn loc_directive(&mut self, cursor: &mut Cursor) -> Result<()> {
        let file = self.symbols.bounded(cursor, 0, MAX_FILE_NUMBER, "the file's number")?;
        let line = self.symbols.bounded(cursor, 0, u32::MAX.into(), "the line")? as u32;
        let column =
            if cursor.at_number() { self.symbols.bounded(cursor, 0, u32::MAX.into(), "the column")? } else { 0 };
        cursor.skip_statement()?;
        self.lines.file(file);
        if self.current().kind == SectionKind::Code {
            let position = Position { file: file as u32, line, column: column as u32 };
            self.lines.rows.push(LineRow { section: self.section, offset: self.spot().offset, position });
        }
        Ok(())
    }
}
