//! The directives that lay down data and padding.

use crate::assembler::{Assembler, MAX_BYTES};
use crate::cursor::{Cursor, Number, error_at};
use crate::expr::Expr;
use crate::fixup::{Use, fits};
use wavec_base::Result;
use wavec_elf::SectionKind;

const MAX_ALIGNMENT_LOG2: i64 = 20;

impl Assembler<'_> {
    /// Returns whether `name` is such a directive.
    pub fn data_directive(&mut self, cursor: &mut Cursor, name: &str, start: usize) -> Result<bool> {
        match name {
            ".byte" => self.list(cursor, |this, cursor| this.integer(cursor, 1)),
            ".short" | ".hword" | ".2byte" | ".value" => self.list(cursor, |this, cursor| this.integer(cursor, 2)),
            ".long" | ".int" | ".4byte" => self.list(cursor, |this, cursor| this.integer(cursor, 4)),
            ".quad" | ".8byte" => self.list(cursor, |this, cursor| this.integer(cursor, 8)),
            ".float" | ".single" => {
                self.list(cursor, |this, cursor| this.put(&(float(cursor)? as f32).to_le_bytes(), start))
            }
            ".double" => self.list(cursor, |this, cursor| this.put(&float(cursor)?.to_le_bytes(), start)),
            ".ascii" => self.list(cursor, |this, cursor| this.put(&text(cursor)?, start)),
            ".asciz" | ".string" => {
                self.list(cursor, |this, cursor| this.put(&[text(cursor)?, vec![0]].concat(), start))
            }
            ".uleb128" | ".sleb128" => self.list(cursor, |this, cursor| this.leb128(cursor, name == ".sleb128")),
            ".zero" | ".space" | ".skip" | ".org" => {
                let size = self.size(cursor)?;
                let count = if name == ".org" { size.checked_sub(self.spot().offset) } else { Some(size) };
                let count = count.ok_or_else(|| error_at(start, "`.org` cannot move backwards"))?;
                let value = if cursor.eat(b',') { self.symbols.bounded(cursor, -128, 255, "the filler")? } else { 0 };
                self.fill(count, &[value as u8], start)
            }
            ".fill" => {
                let count = self.size(cursor)?;
                let size = if cursor.eat(b',') { self.symbols.bounded(cursor, 1, 8, "the size")? } else { 1 };
                // As in other assemblers, the value has at most four bytes.
                let value = if cursor.eat(b',') { self.symbols.absolute(cursor)? as u32 } else { 0 };
                self.fill(count, &u64::from(value).to_le_bytes()[..size as usize], start)
            }
            ".p2align" | ".balign" | ".align" => self.align(cursor, name == ".p2align", 1, start),
            ".p2alignw" | ".balignw" => self.align(cursor, name == ".p2alignw", 2, start),
            ".p2alignl" | ".balignl" => self.align(cursor, name == ".p2alignl", 4, start),
            ".incbin" => self.read_named_file(cursor).and_then(|(_, bytes)| self.fill(1, &bytes, start)),
            _ => return Ok(false),
        }
        .map(|()| true)
    }

    fn list(&mut self, cursor: &mut Cursor, item: impl Fn(&mut Self, &mut Cursor) -> Result<()>) -> Result<()> {
        let mut more = !cursor.at_end();
        while more {
            self.symbols.dot = self.spot();
            item(self, cursor)?;
            more = cursor.eat(b',');
        }
        Ok(())
    }

    fn put(&mut self, bytes: &[u8], start: usize) -> Result<()> {
        if self.current().kind == SectionKind::Zeroed && bytes.iter().all(|&byte| byte == 0) {
            self.current().zeros += bytes.len() as u64;
        } else {
            self.bytes(start)?.extend_from_slice(bytes);
        }
        Ok(())
    }

    fn integer(&mut self, cursor: &mut Cursor, size: u8) -> Result<()> {
        let start = cursor.here();
        let value = match self.symbols.expression(cursor)? {
            Expr::Const(value) if fits(value, size) => value,
            Expr::Const(value) => return Err(error_at(start, format!("{value} does not fit in {} bits", 8 * size))),
            expr => {
                self.bytes(start)?;
                self.add_fixup(expr, Use::Data(size), 0);
                0
            }
        };
        self.put(&value.to_le_bytes()[..size.into()], start)
    }

    fn leb128(&mut self, cursor: &mut Cursor, signed: bool) -> Result<()> {
        let (start, value) = (cursor.here(), self.symbols.absolute(cursor)?);
        let mut rest = if signed { i128::from(value) } else { i128::from(value as u64) };
        loop {
            let is_last = if signed { (-64..64).contains(&rest) } else { rest < 128 };
            self.put(&[rest as u8 & 127 | u8::from(!is_last) << 7], start)?;
            rest >>= 7;
            if is_last {
                return Ok(());
            }
        }
    }

    pub fn size(&mut self, cursor: &mut Cursor) -> Result<u64> {
        Ok(self.symbols.bounded(cursor, 0, MAX_BYTES as i64, "the size")? as u64)
    }

    fn charge(&mut self, bytes: u64, start: usize) -> Result<()> {
        self.padding_bytes += bytes;
        if self.padding_bytes > self.max_padding_bytes {
            return Err(error_at(
                start,
                format!("padding and fills take more than {} MiB", self.max_padding_bytes >> 20),
            ));
        }
        Ok(())
    }

    pub fn fill(&mut self, count: u64, pattern: &[u8], start: usize) -> Result<()> {
        self.charge(count * pattern.len() as u64, start)?;
        if self.current().kind == SectionKind::Zeroed && pattern.iter().all(|&byte| byte == 0) {
            self.current().zeros += count * pattern.len() as u64;
            return Ok(());
        }
        let bytes = self.bytes(start)?;
        match *pattern {
            [byte] => bytes.resize(bytes.len() + count as usize, byte),
            _ => bytes.extend(pattern.repeat(count as usize)),
        }
        Ok(())
    }

    pub fn alignment(&mut self, cursor: &mut Cursor, is_log2: bool) -> Result<u64> {
        let start = cursor.here();
        if is_log2 {
            return Ok(1 << self.symbols.bounded(cursor, 0, MAX_ALIGNMENT_LOG2, "the alignment's logarithm")?);
        }
        let align = self.symbols.bounded(cursor, 0, 1 << MAX_ALIGNMENT_LOG2, "the alignment")?.max(1) as u64;
        if align.is_power_of_two() { Ok(align) } else { Err(error_at(start, "an alignment must be a power of two")) }
    }

    /// `alignment[, [filler][, most bytes to add]]`. Without a filler, code is padded with `s_nop`.
    fn align(&mut self, cursor: &mut Cursor, is_log2: bool, size: usize, start: usize) -> Result<()> {
        let align = self.alignment(cursor, is_log2)?;
        let filler =
            if cursor.eat(b',') && cursor.peek() != b',' { Some(self.symbols.absolute(cursor)?) } else { None };
        let most = if cursor.eat(b',') { self.size(cursor)? } else { u64::MAX };
        let gap = self.spot().offset.next_multiple_of(align) - self.spot().offset;
        let section = self.current();
        section.align = section.align.max(align);
        match filler {
            _ if gap > most => Ok(()),
            Some(_) if !gap.is_multiple_of(size as u64) => Err(error_at(start, "the filler does not divide the gap")),
            Some(filler) => self.fill(gap / size as u64, &filler.to_le_bytes()[..size], start),
            None => self.charge(gap, start).map(|()| _ = self.current().align_to(align)),
        }
    }
}

/// Decoding the source has put U+FFFD for each byte that was not UTF-8, which would change the data.
fn text(cursor: &mut Cursor) -> Result<Vec<u8>> {
    let (start, bytes) = (cursor.here(), cursor.string()?);
    if cursor.text[start..cursor.position].contains(char::REPLACEMENT_CHARACTER) {
        return Err(error_at(start, "this string is not UTF-8; write other bytes as escapes, such as `\\xe9`"));
    }
    Ok(bytes)
}

fn float(cursor: &mut Cursor) -> Result<f64> {
    let negative = !cursor.eat(b'+') && cursor.eat(b'-');
    let before = *cursor;
    let size = match cursor.at_number().then(|| cursor.number()).transpose()? {
        Some(Number::Int(value)) => value as u64 as f64,
        Some(Number::Float(value)) => value,
        None if cursor.eat_word("inf") || cursor.eat_word("infinity") => f64::INFINITY,
        None if cursor.eat_word("nan") => f64::NAN,
        _ => return Err(before.expected("a floating-point number")),
    };
    Ok(if negative { -size } else { size })
}
