//! Metadata. Definitions are only located at first; a node is parsed when something asks for its items.

use rustc_hash::FxHashMap;
use wavec_ir::Type;

use super::cursor::{Cursor, line_end};
use crate::Result;
use crate::build::{Item, Metadata, Node};

/// Set in a [`Node`] that is a number yet to be looked up. Any other is the offset of its text.
const NUMBERED: u32 = 1 << 31;
/// How far to look for the end of a definition's line.
const LONG_LINE: usize = 1024;

#[derive(Clone)]
pub struct Nodes<'a> {
    text: &'a [u8],
    /// The offset of each definition, by number, or 0.
    dense: Vec<u32>,
    sparse: FxHashMap<u32, u32>,
}

impl<'a> Nodes<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Nodes { text, dense: Vec::new(), sparse: FxHashMap::default() }
    }

    /// Notes and skips what follows `!number =`.
    pub fn define(&mut self, number: u32, cursor: &mut Cursor) -> Result<()> {
        let offset = cursor.at as u32;
        if number as usize <= self.dense.len() + 64 {
            self.dense.resize(self.dense.len().max(number as usize + 1), 0);
            self.dense[number as usize] = offset;
        } else {
            self.sparse.insert(number, offset);
        }
        // As LLVM prints them, each ends its line and the next one follows.
        let end = line_end(&self.text[..self.text.len().min(cursor.at + LONG_LINE)], cursor.at);
        if let [b')' | b'}', b'\n', b'!', b'0'..=b'9', ..] = self.text[end - 1..] {
            cursor.at = end + 1;
            return Ok(());
        }
        cursor.eat_word(b"distinct");
        cursor.node().map(drop)
    }

    fn offset(&self, node: Node) -> Result<u32> {
        if node.0 & NUMBERED == 0 {
            return Ok(node.0);
        }
        let number = node.0 & !NUMBERED;
        match self.dense.get(number as usize).filter(|&&offset| offset != 0).or(self.sparse.get(&number)) {
            Some(&offset) => Ok(offset),
            None => refuse!("the metadata `!{number}` is not defined"),
        }
    }
}

impl Metadata for Nodes<'_> {
    fn items(&self, node: Node) -> Result<Vec<Item>> {
        let mut cursor = Cursor::new(self.text, self.offset(node)? as usize);
        let mut items = Vec::new();
        cursor.eat_word(b"distinct");
        if cursor.looks_at(b"!\"") {
            items.push(cursor.item()?);
        } else if cursor.eat(b'!') && cursor.eat(b'{') {
            cursor.list(b'}', |cursor| cursor.item().map(|item| items.push(item)))?;
        }
        Ok(items)
    }
}

impl Cursor<'_> {
    /// Consumes a reference to a node, or a node that is written in place.
    #[inline]
    pub fn node(&mut self) -> Result<Node> {
        let start = Node(self.at as u32);
        if self.peek() != b'!' {
            return Err(self.expected("metadata"));
        }
        if let (number, length @ 1..=9) = self.digits(1) {
            self.advance(1 + length);
            return Ok(Node(number as u32 | NUMBERED));
        }
        self.advance(1);
        match self.peek() {
            b'{' => self.skip_brackets(b'{', b'}')?,
            b'"' => drop(self.string()?),
            _ => {
                self.word();
                self.skip_brackets(b'(', b')')?;
            }
        }
        Ok(start)
    }

    fn item(&mut self) -> Result<Item> {
        if self.looks_at(b"!\"") {
            self.at += 1;
            return self.text_string().map(Item::String);
        }
        if self.peek() == b'!' {
            return self.node().map(Item::Node);
        }
        if self.eat_word(b"float") {
            return self.float(Type::F32).map(|bits| Item::Float(f32::from_bits(bits as u32)));
        }
        if let [b'i', b'1'..=b'9', ..] = self.word()
            && let Some(number) = self.small_integer()
        {
            return Ok(Item::Int(number));
        }
        loop {
            match self.peek() {
                b',' | b'}' | 0 => return Ok(Item::Other),
                b'(' => self.skip_brackets(b'(', b')')?,
                b'[' => self.skip_brackets(b'[', b']')?,
                b'{' => self.skip_brackets(b'{', b'}')?,
                b'<' => self.skip_brackets(b'<', b'>')?,
                b'"' => drop(self.string()?),
                _ => self.advance(1),
            }
        }
    }
}
