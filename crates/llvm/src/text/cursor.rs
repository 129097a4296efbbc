//! Scans bytes. There are no tokens: the cursor always rests on the first byte of the next one.

use memchr::{memchr, memchr2, memchr3, memrchr3};
use wavec_base::{Diagnostic, Loc};

use crate::{Result, lossy};

const SPACE: u8 = 1;
const WORD: u8 = 2;
const NAME: u8 = 4;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b' ' | b'\t' | b'\n' | b'\r' | b';' | b'/' => SPACE,
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' => WORD | NAME,
            b'-' | b'$' => NAME,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// A name without its sigil and quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ident<'a> {
    Number(u32),
    Text(&'a [u8]),
}

impl std::fmt::Display for Ident<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Ident::Number(number) => write!(f, "{number}"),
            Ident::Text(text) => f.write_str(&lossy(&unescape(text))),
        }
    }
}

pub fn line_end(text: &[u8], at: usize) -> usize {
    memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |length| at + length)
}

/// Decodes `\\` and `\XX`.
pub fn unescape(raw: &[u8]) -> std::borrow::Cow<'_, [u8]> {
    if !raw.contains(&b'\\') {
        return raw.into();
    }
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let (mut bytes, mut rest) = (Vec::with_capacity(raw.len()), raw);
    while let [first, after @ ..] = rest {
        let (byte, skipped) = match (first, after.first().and_then(digit), after.get(1).and_then(digit)) {
            (b'\\', Some(high), Some(low)) => ((high * 16 + low) as u8, 2),
            (b'\\', ..) if after.first() == Some(&b'\\') => (b'\\', 1),
            _ => (*first, 0),
        };
        bytes.push(byte);
        rest = &after[skipped..];
    }
    bytes.into()
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a [u8],
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8], at: usize) -> Self {
        let mut cursor = Cursor { text, at };
        cursor.advance(0);
        cursor
    }

    #[inline(always)]
    pub fn loc(&self) -> Loc {
        Loc(self.at as u32)
    }

    /// Zero past the end.
    #[inline(always)]
    fn byte(&self, at: usize) -> u8 {
        self.text.get(at).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.byte(self.at)
    }

    #[inline(always)]
    pub fn peek_at(&self, ahead: usize) -> u8 {
        self.byte(self.at + ahead)
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    #[inline(always)]
    pub fn looks_at<const N: usize>(&self, prefix: &[u8; N]) -> bool {
        self.text.get(self.at..self.at + N).is_some_and(|bytes| bytes == prefix)
    }

    /// Moves past a token of `length` bytes, and the blanks and comments after it.
    #[inline(always)]
    pub fn advance(&mut self, length: usize) {
        let mut at = self.at + length;
        let mut next = self.byte(at);
        if next == b' ' {
            at += 1;
            next = self.byte(at);
        }
        self.at = if CLASSES[usize::from(next)] & SPACE != 0 { Self::skip_space(self.text, at) } else { at };
    }

    fn skip_space(text: &[u8], mut at: usize) -> usize {
        if text.get(at..at + 3) == Some(b"\n  ") {
            at += 3;
        }
        loop {
            at = match text[at..] {
                [b' ' | b'\n' | b'\t' | b'\r', ..] => at + 1,
                [b';', ..] => line_end(text, at),
                [b'/', b'*', ..] => memchr::memmem::find(&text[at + 2..], b"*/").map_or(text.len(), |it| at + it + 4),
                _ => return at,
            };
        }
    }

    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    #[inline(always)]
    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected_byte(byte)) }
    }

    #[cold]
    fn expected_byte(&self, byte: u8) -> Box<Diagnostic> {
        self.expected(&format!("`{}`", char::from(byte)))
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Box<Diagnostic> {
        let length = self.run(self.at + 1, NAME).min(self.at + 40).min(self.text.len()) - self.at;
        let message = match &self.rest()[..length] {
            [] => format!("expected {what}, found the end of the input"),
            found => format!("expected {what}, found `{}`", found.escape_ascii().to_string().replace("\\\"", "\"")),
        };
        Box::new(Diagnostic::at(self.loc(), message))
    }

    /// The end of the bytes of one class from `at` on.
    #[inline(always)]
    fn run(&self, mut at: usize, class: u8) -> usize {
        while CLASSES[usize::from(self.byte(at))] & class != 0 {
            at += 1;
        }
        at
    }

    /// Empty if no keyword is next.
    #[inline(always)]
    pub fn peek_word(&self) -> &'a [u8] {
        &self.text[self.at..self.run(self.at, WORD)]
    }

    #[inline(always)]
    pub fn word(&mut self) -> &'a [u8] {
        let word = self.peek_word();
        self.advance(word.len());
        word
    }

    #[inline(always)]
    pub fn eat_word<const N: usize>(&mut self, word: &[u8; N]) -> bool {
        let found = self.looks_at(word) && CLASSES[usize::from(self.peek_at(N))] & WORD == 0;
        if found {
            self.advance(N);
        }
        found
    }

    #[inline(always)]
    pub fn expect_word<const N: usize>(&mut self, word: &[u8; N]) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("`{}`", lossy(word)))) }
    }

    /// Consumes the next word if `meaning` gives it one.
    #[inline(always)]
    pub fn keyword<T>(&mut self, meaning: impl FnOnce(&'a [u8]) -> Option<T>) -> Option<T> {
        let word = self.peek_word();
        meaning(word).inspect(|_| self.advance(word.len()))
    }

    /// The number that starts `skipped` bytes ahead, wrapped to 64 bits, and the count of its digits.
    #[inline(always)]
    pub fn digits(&self, skipped: usize) -> (u64, usize) {
        let start = self.at + skipped;
        let (mut number, mut at) = (0u64, start);
        loop {
            let digit = self.byte(at).wrapping_sub(b'0');
            if digit > 9 {
                return (number, at - start);
            }
            number = number.wrapping_mul(10).wrapping_add(digit.into());
            at += 1;
        }
    }

    #[inline(always)]
    pub fn is_word_byte(&self, ahead: usize) -> bool {
        CLASSES[usize::from(self.peek_at(ahead))] & WORD != 0
    }

    #[inline(always)]
    pub fn number(&mut self) -> Result<u64> {
        let (number, length) = self.digits(0);
        if !(1..=19).contains(&length) {
            return Err(self.expected("a number of at most 19 digits"));
        }
        self.advance(length);
        Ok(number)
    }

    /// The bytes between quotes, with their escapes.
    pub fn string(&mut self) -> Result<&'a [u8]> {
        if self.peek() != b'"' {
            return Err(self.expected("a string"));
        }
        let inside = &self.rest()[1..];
        let Some(length) = memchr(b'"', inside) else {
            return Err(Box::new(Diagnostic::at(self.loc(), "this string has no end")));
        };
        self.advance(length + 2);
        Ok(&inside[..length])
    }

    pub fn text_string(&mut self) -> Result<String> {
        Ok(lossy(&unescape(self.string()?)).into_owned())
    }

    /// A name after `sigil` bytes of prefix.
    #[inline(always)]
    pub fn ident(&mut self, sigil: usize) -> Result<Ident<'a>> {
        let (number, length) = self.digits(sigil);
        if (1..=9).contains(&length) && CLASSES[usize::from(self.peek_at(sigil + length))] & NAME == 0 {
            self.advance(sigil + length);
            return Ok(Ident::Number(number as u32));
        }
        self.name(sigil).map(Ident::Text)
    }

    #[inline]
    pub fn name(&mut self, sigil: usize) -> Result<&'a [u8]> {
        self.at += sigil;
        let name = &self.text[self.at..self.run(self.at, NAME)];
        if name.is_empty() {
            return if self.peek() == b'"' { self.string() } else { Err(self.expected("a name")) };
        }
        self.advance(name.len());
        Ok(name)
    }

    /// Consumes a block's label, if one is next.
    pub fn label(&mut self) -> Result<Option<Ident<'a>>> {
        if self.peek() != b'"' && self.byte(self.run(self.at, NAME)) != b':' {
            return Ok(None);
        }
        let label = self.ident(0)?;
        self.expect(b':')?;
        Ok(Some(label))
    }

    /// Consumes a comma that is followed by an operand, rather than by metadata.
    #[inline(always)]
    pub fn more(&mut self) -> bool {
        let start = self.at;
        let more = self.eat(b',') && self.peek() != b'!';
        if !more {
            self.at = start;
        }
        more
    }

    /// Calls `item` for each of a list of items with commas between, up to and including `close`.
    pub fn list(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let mut first = true;
        while self.next_item(close, &mut first)? {
            item(self)?;
        }
        Ok(())
    }

    /// Consumes the comma before a list's next item, or else its closing byte.
    #[inline(always)]
    pub fn next_item(&mut self, close: u8, first: &mut bool) -> Result<bool> {
        if self.eat(close) {
            return Ok(false);
        }
        if !std::mem::take(first) && !self.eat(b',') {
            return Err(self.expected(&format!("`,` or `{}`", char::from(close))));
        }
        Ok(true)
    }

    /// Moves from an opening bracket past its partner, without looking at what lies between.
    pub fn skip_brackets(&mut self, open: u8, close: u8) -> Result<()> {
        if self.peek() != open {
            return Err(self.expected_byte(open));
        }
        let (mut depth, mut at) = (0, self.at);
        while let Some(length) = memchr3(open, close, b'"', &self.text[at..]) {
            // Comments are many and seldom hold any of these, so they are sought only from there.
            let passed = &self.text[at..at + length];
            let is_in_comment = memrchr3(b';', b'\n', b'\r', passed).is_some_and(|last| passed[last] == b';');
            at += length + 1;
            match self.text[at - 1] {
                _ if is_in_comment => at = line_end(self.text, at),
                b'"' => at = memchr(b'"', &self.text[at..]).map_or(self.text.len(), |length| at + length + 1),
                byte if byte == open => depth += 1,
                _ if depth == 1 => {
                    self.advance(at - self.at);
                    return Ok(());
                }
                _ => depth -= 1,
            }
        }
        Err(Box::new(Diagnostic::at(self.loc(), format!("this `{}` is never closed", char::from(open)))))
    }
}
