//! Reads tokens straight from the text. A statement ends at the end of its line; `;` and `//` start a comment.

use std::borrow::Cow;
use wavec_base::{Diagnostic, Loc, Result};

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub position: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Int(i64),
    Float(f64),
    /// `1b` or `1f`: a numbered label, and whether it lies ahead.
    Label(u32, bool),
}

/// What [`Cursor::peek`] gives at the end of a statement.
pub const END: u8 = b'\n';

#[inline]
pub fn starts_word(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || matches!(byte, b'_' | b'.' | b'$' | 0x80..)
}

#[inline]
pub fn continues_word(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([true; 256], 0u8);
        while byte < 0x80 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

#[inline]
pub fn lower_case(word: &str) -> Cow<'_, str> {
    // No early exit, so that the loop is vectorized.
    let has_upper = word.bytes().fold(false, |found, byte| found | byte.is_ascii_uppercase());
    if has_upper { word.to_ascii_lowercase().into() } else { word.into() }
}

/// `text` without `prefix`, which may be in any letter case.
pub fn without_prefix<'t>(text: &'t str, prefix: &str) -> Option<&'t str> {
    text.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

#[cold]
pub fn error_at(position: usize, message: impl Into<String>) -> Diagnostic {
    Diagnostic::at(Loc(position as u32), message)
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Cursor { text, position: text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len() }
    }

    /// The byte this far ahead, with no skipping.
    #[inline]
    pub fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.position + ahead).copied().unwrap_or(END)
    }

    #[inline]
    pub fn at_end_of_text(&self) -> bool {
        self.position >= self.text.len()
    }

    /// Skips spaces and comments, and gives the next byte.
    #[inline]
    pub fn peek(&mut self) -> u8 {
        loop {
            match self.byte(0) {
                b' ' | b'\t' | b'\r' => self.position += 1,
                b';' => self.position = self.line_end(),
                b'/' if self.skip_comment() => {}
                byte => return byte,
            }
        }
    }

    /// A block comment that is never closed is left, to be refused as an operand.
    fn skip_comment(&mut self) -> bool {
        let end = match self.byte(1) {
            b'/' => Some(self.line_end()),
            b'*' => self.text[self.position + 2..].find("*/").map(|length| self.position + length + 4),
            _ => None,
        };
        self.position = end.unwrap_or(self.position);
        end.is_some()
    }

    #[inline]
    pub fn line_end(&self) -> usize {
        let rest = &self.text.as_bytes()[self.position..];
        self.position + memchr::memchr(b'\n', rest).unwrap_or(rest.len())
    }

    /// Where the next token starts.
    #[inline]
    pub fn here(&mut self) -> usize {
        self.peek();
        self.position
    }

    #[inline]
    pub fn at_end(&mut self) -> bool {
        self.peek() == END
    }

    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        // Not `position += usize::from(found)`: once that is inlined, rustc 1.95 drops the comparison in optimized builds.
        if self.peek() != byte {
            return false;
        }
        self.position += 1;
        true
    }

    #[inline]
    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected(&format!("`{}`", char::from(byte)))) }
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Diagnostic {
        let mut ahead = *self;
        let position = ahead.here();
        let found = match ahead.run() {
            "" if ahead.at_end() => "the end of the line".to_owned(),
            "" => format!("`{}`", self.text[position..].chars().next().unwrap_or_default().escape_debug()),
            word => format!("`{word}`"),
        };
        error_at(position, format!("expected {what}, found {found}"))
    }

    /// Steps over the end of the statement, which must come next.
    #[inline]
    pub fn end_statement(&mut self) -> Result<()> {
        if !self.at_end() {
            return Err(self.expected("the end of the line"));
        }
        self.position = self.text.len().min(self.position + 1);
        Ok(())
    }

    /// Moves to the end of the statement, whatever it holds. Returns where its last token ends.
    pub fn skip_statement(&mut self) -> Result<usize> {
        let mut end = self.position;
        while !self.at_end() {
            if self.byte(0) == b'"' {
                _ = self.string();
            } else {
                self.step()?;
            }
            end = self.position;
        }
        Ok(end)
    }

    /// Takes the byte that [`Cursor::peek`] gave. Passing over an open comment would search for its end again and again.
    pub fn step(&mut self) -> Result<()> {
        if [self.byte(0), self.byte(1)] == *b"/*" {
            return Err(error_at(self.position, "this comment has no end"));
        }
        self.position += 1;
        Ok(())
    }

    /// The letters, digits, `_`, `.` and `$` that come next; possibly none.
    #[inline]
    pub fn run(&mut self) -> &'a str {
        let start = self.here();
        let rest = &self.text.as_bytes()[start..];
        self.position += rest.iter().position(|&byte| !continues_word(byte)).unwrap_or(rest.len());
        &self.text[start..self.position]
    }

    #[inline]
    pub fn at_number(&mut self) -> bool {
        self.peek().is_ascii_digit() || self.byte(0) == b'.' && self.byte(1).is_ascii_digit()
    }

    #[inline]
    pub fn word(&mut self) -> Option<&'a str> {
        (starts_word(self.peek()) && !self.at_number()).then(|| self.run())
    }

    /// Takes `word`, in any letter case, if it comes next.
    pub fn eat_word(&mut self, word: &str) -> bool {
        self.attempt(|ahead| ahead.run().eq_ignore_ascii_case(word))
    }

    /// Takes `name(` if it comes next.
    pub fn eat_call(&mut self, name: &str) -> bool {
        self.attempt(|ahead| ahead.eat_word(name) && ahead.eat(b'('))
    }

    /// Moves only if `read` succeeds.
    #[inline]
    fn attempt(&mut self, read: impl FnOnce(&mut Self) -> bool) -> bool {
        let mut ahead = *self;
        let found = read(&mut ahead);
        if found {
            *self = ahead;
        }
        found
    }

    /// Takes one of `names`, in any letter case, and gives its index.
    pub fn one_of(&mut self, prefix: &str, names: &[&str], what: &str) -> Result<usize> {
        let mut ahead = *self;
        let word = ahead.run();
        let word = without_prefix(word, prefix).unwrap_or(word);
        let index = names.iter().position(|name| !name.is_empty() && name.eq_ignore_ascii_case(word));
        let index = index.ok_or_else(|| self.expected(what))?;
        *self = ahead;
        Ok(index)
    }

    /// A symbol's name, plain or in quotes.
    pub fn name(&mut self) -> Result<Cow<'a, str>> {
        if self.peek() == b'"' {
            return Ok(String::from_utf8_lossy(&self.string()?).into_owned().into());
        }
        self.word().map(Cow::from).ok_or_else(|| self.expected("a name"))
    }

    pub fn string(&mut self) -> Result<Vec<u8>> {
        let start = self.here();
        self.expect(b'"')?;
        let mut bytes = Vec::new();
        while self.byte(0) != b'"' {
            bytes.push(self.character().ok_or_else(|| error_at(start, "the string has a bad escape or no end"))?);
        }
        self.position += 1;
        Ok(bytes)
    }

    /// One byte of a string or character constant.
    pub fn character(&mut self) -> Option<u8> {
        // A bad escape does not leave the cursor inside a character.
        let mut next =
            |most| Some(self.byte(0)).filter(|&byte| byte != END && byte <= most).inspect(|_| self.position += 1);
        let escaped = match next(u8::MAX)? {
            b'\\' => next(0x7f)?,
            byte => return Some(byte),
        };
        let (radix, most) = match escaped {
            b'x' | b'X' => (16, usize::MAX),
            b'0'..=b'7' => (8, 3),
            _ => return memchr::memchr(escaped, b"bfnrt\"'\\").map(|index| b"\x08\x0c\n\r\t\"'\\"[index]),
        };
        self.position -= usize::from(radix == 8);
        let mut value = None;
        for _ in 0..most {
            let Some(digit) = char::from(self.byte(0)).to_digit(radix) else { break };
            value = Some(value.unwrap_or(0u8).wrapping_mul(radix as u8).wrapping_add(digit as u8));
            self.position += 1;
        }
        value
    }

    /// Call it only [`Cursor::at_number`].
    #[inline]
    pub fn number(&mut self) -> Result<Number> {
        let start = self.position;
        let word = self.run();
        if let &[digit] = word.as_bytes() {
            return Ok(Number::Int((digit - b'0').into()));
        }
        let hex = without_prefix(word, "0x");
        let exponent = if hex.is_some() { ['p', 'P'] } else { ['e', 'E'] };
        if word.ends_with(exponent) && matches!(self.byte(0), b'+' | b'-') && self.byte(1).is_ascii_digit() {
            self.position += 1;
            self.run();
        }
        let word = &self.text[start..self.position];
        parse_number(word).ok_or_else(|| error_at(start, format!("`{word}` is not a number that fits in 64 bits")))
    }
}

#[inline]
fn parse_number(word: &str) -> Option<Number> {
    let int = |digits: &str, radix| u64::from_str_radix(digits, radix).ok().map(|value| Number::Int(value as i64));
    if let Some(digits) = without_prefix(word, "0x") {
        return int(digits, 16).or_else(|| hex_float(digits).map(Number::Float));
    }
    if word.bytes().all(|byte| byte.is_ascii_digit()) {
        return int(word, if word.starts_with('0') { 8 } else { 10 });
    }
    let label = |suffix, ahead| Some(Number::Label(word.strip_suffix(suffix)?.parse().ok()?, ahead));
    label('b', false)
        .or_else(|| label('f', true))
        .or_else(|| int(word.strip_suffix(['h', 'H'])?, 16))
        .or_else(|| int(without_prefix(word, "0b")?, 2))
        .or_else(|| word.parse().ok().map(Number::Float))
}

/// `1.8p3`, after the `0x`.
fn hex_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u128::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
    let exponent = i32::from(exponent.parse::<i16>().ok()?) - 4 * fraction.len().min(1 << 16) as i32;
    // In two steps, because the factor for a denormal is itself too small.
    Some(mantissa as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2))
}
