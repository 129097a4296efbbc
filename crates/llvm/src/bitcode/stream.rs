//! The bitstream container: nested blocks of records, which abbreviations compress.
//!
//! The format is described in LLVM's "Bitcode File Format".

use std::rc::Rc;

use crate::Result;

const BLOCK_INFO: u64 = 0;
const MAX_FIELDS: u64 = 256;
const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// A position in the input. Bits past the end read as zero, and each record checks that it had none of those.
#[derive(Clone, Copy)]
pub struct Bits<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Bits<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Bits { bytes, at: 0 }
    }

    pub fn left(&self) -> usize {
        (self.bytes.len() * 8).saturating_sub(self.at)
    }

    /// The next 57 bits or more.
    #[inline(always)]
    fn window(&self) -> u64 {
        let rest = self.bytes.get(self.at / 8..).unwrap_or_default();
        let word = match rest.first_chunk() {
            Some(bytes) => u64::from_le_bytes(*bytes),
            None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        word >> (self.at % 8)
    }

    /// `width` is at most 32.
    #[inline(always)]
    fn fixed(&mut self, width: u8) -> u64 {
        let bits = self.window() & ((1 << width) - 1);
        self.at += usize::from(width);
        bits
    }

    /// Chunks of `width` bits, from 2 to 32, whose top bit says that another follows.
    #[inline(always)]
    pub fn variable(&mut self, width: u8) -> u64 {
        let more = 1 << (width - 1);
        let mut chunk = self.fixed(width);
        let (mut number, mut shift) = (chunk & (more - 1), width - 1);
        while chunk & more != 0 && shift < 64 {
            chunk = self.fixed(width);
            number |= (chunk & (more - 1)) << shift;
            shift += width - 1;
        }
        number
    }

    /// A number of things that follow, each of at least one bit.
    #[inline(always)]
    fn count(&mut self) -> Result<usize> {
        match self.variable(6) {
            count if count <= self.left() as u64 => Ok(count as usize),
            _ => refuse!("the bitcode is cut short"),
        }
    }

    /// Takes bytes that start and end on word boundaries.
    fn aligned_bytes(&mut self, count: u64) -> Result<&'a [u8]> {
        let start = self.at.next_multiple_of(32) / 8;
        let Some(bytes) = self.bytes.get(start..).and_then(|rest| rest.get(..count as usize)) else {
            refuse!("the bitcode is cut short");
        };
        self.at = ((start + bytes.len()) * 8).next_multiple_of(32);
        Ok(bytes)
    }

    #[inline(always)]
    fn scalar(&mut self, field: Field) -> u64 {
        match field {
            Field::Literal(value) => value,
            Field::Fixed(width) => self.fixed(width),
            Field::Variable(width) => self.variable(width),
            _ => CHAR6[self.fixed(6) as usize].into(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Literal(u64),
    Fixed(u8),
    Variable(u8),
    Char6,
    /// Of the next field, which is the last.
    Array,
    Blob,
}

type Abbreviation = Rc<[Field]>;

/// The abbreviations that every block of a kind starts with.
#[derive(Default)]
pub struct BlockInfo(Vec<(u64, Abbreviation)>);

/// A block that has not been entered. Passing over it costs nothing.
#[derive(Clone, Copy)]
pub struct Subblock<'a> {
    pub kind: u64,
    id_width: u8,
    bytes: &'a [u8],
}

pub enum Entry<'a> {
    /// Its code. The operands are in [`Block::operands`].
    Record(u64),
    Block(Subblock<'a>),
}

pub struct Block<'a> {
    bits: Bits<'a>,
    id_width: u8,
    abbreviations: Vec<Abbreviation>,
    pub operands: Vec<u64>,
    pub blob: &'a [u8],
}

impl<'a> Subblock<'a> {
    /// All that follows the magic number.
    pub fn top_level(bytes: &'a [u8]) -> Self {
        Subblock { kind: u64::MAX, id_width: 2, bytes }
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    pub fn enter(self, info: &BlockInfo) -> Block<'a> {
        let abbreviations = info.0.iter().filter(|entry| entry.0 == self.kind).map(|entry| entry.1.clone()).collect();
        Block { bits: Bits::new(self.bytes), id_width: self.id_width, abbreviations, operands: Vec::new(), blob: &[] }
    }
}

impl BlockInfo {
    /// Reads the block if it is one of abbreviations, and returns whether it was.
    pub fn read(&mut self, subblock: Subblock) -> Result<bool> {
        if subblock.kind != BLOCK_INFO {
            return Ok(false);
        }
        let (mut block, mut kind) = (subblock.enter(&BlockInfo::default()), u64::MAX);
        loop {
            let entry = block.next()?;
            self.0.extend(block.abbreviations.drain(..).map(|abbreviation| (kind, abbreviation)));
            match (entry, &block.operands[..]) {
                _ if self.0.len() > 1024 => refuse!("the bitcode has more than 1024 shared abbreviations"),
                (None, _) => return Ok(true),
                (Some(Entry::Record(1)), &[next]) => kind = next,
                _ => {}
            }
        }
    }
}

impl<'a> Block<'a> {
    /// `None` at the end of the block.
    #[inline]
    pub fn next(&mut self) -> Result<Option<Entry<'a>>> {
        loop {
            let entry = match self.bits.fixed(self.id_width) {
                0 => None,
                1 => Some(Entry::Block(self.subblock()?)),
                2 => {
                    self.define_abbreviation()?;
                    continue;
                }
                id => Some(Entry::Record(self.record(id as usize)?)),
            };
            if entry.is_some() && self.bits.at > self.bits.bytes.len() * 8 {
                refuse!("the bitcode is cut short");
            }
            return Ok(entry);
        }
    }

    /// The code of the next record, passing over inner blocks.
    pub fn next_record(&mut self) -> Result<Option<u64>> {
        loop {
            match self.next()? {
                Some(Entry::Block(_)) => {}
                Some(Entry::Record(code)) => return Ok(Some(code)),
                None => return Ok(None),
            }
        }
    }

    fn subblock(&mut self) -> Result<Subblock<'a>> {
        let (kind, id_width) = (self.bits.variable(8), self.bits.variable(4));
        let words = Bits::new(self.bits.aligned_bytes(4)?).fixed(32);
        if !(2..=32).contains(&id_width) {
            refuse!("the bitcode has a malformed block");
        }
        Ok(Subblock { kind, id_width: id_width as u8, bytes: self.bits.aligned_bytes(4 * words)? })
    }

    fn define_abbreviation(&mut self) -> Result<()> {
        let bits = &mut self.bits;
        let count = bits.variable(5);
        let mut field = |_| {
            if bits.fixed(1) == 1 {
                return Some(Field::Literal(bits.variable(8)));
            }
            Some(match bits.fixed(3) {
                kind @ (1 | 2) => match bits.variable(5) {
                    0 => Field::Literal(0),
                    width @ 1..=32 if kind == 1 => Field::Fixed(width as u8),
                    width @ 2..=32 => Field::Variable(width as u8),
                    _ => return None,
                },
                3 => Field::Array,
                4 => Field::Char6,
                5 => Field::Blob,
                _ => return None,
            })
        };
        let fields: Option<Abbreviation> = (0..count.min(MAX_FIELDS)).map(&mut field).collect();
        let is_scalar = |field: &Field| !matches!(field, Field::Array | Field::Blob);
        let scalars = fields.as_deref().map(|fields| match fields {
            [head @ .., Field::Array, Field::Fixed(_) | Field::Variable(_) | Field::Char6] => head,
            [head @ .., Field::Blob] => head,
            _ => fields,
        });
        if count > MAX_FIELDS || !scalars.is_some_and(|head| !head.is_empty() && head.iter().all(is_scalar)) {
            refuse!("the bitcode has a malformed abbreviation");
        }
        self.abbreviations.extend(fields);
        Ok(())
    }

    #[inline]
    fn record(&mut self, id: usize) -> Result<u64> {
        let mut bits = self.bits;
        self.operands.clear();
        let code = if id == 3 {
            let (code, count) = (bits.variable(6), bits.count()?);
            self.operands.extend((0..count).map(|_| bits.variable(6)));
            code
        } else {
            let Some(fields) = self.abbreviations.get(id - 4) else { refuse!("the bitcode has a malformed record") };
            let code = bits.scalar(fields[0]);
            for &field in &fields[1..] {
                match field {
                    Field::Array => {
                        let (count, element) = (bits.count()?, fields[fields.len() - 1]);
                        self.operands.extend((0..count).map(|_| bits.scalar(element)));
                        break;
                    }
                    Field::Blob => self.blob = bits.count().and_then(|count| bits.aligned_bytes(count as u64))?,
                    _ => self.operands.push(bits.scalar(field)),
                }
            }
            code
        };
        self.bits = bits;
        Ok(code)
    }
}

/// The operands of a record that have not been taken yet.
pub struct Fields<'r>(pub &'r [u64]);

impl Fields<'_> {
    #[inline(always)]
    pub fn take(&mut self) -> Result<u64> {
        match self.optional() {
            Some(operand) => Ok(operand),
            None => refuse!("a record of the bitcode is too short"),
        }
    }

    #[inline(always)]
    pub fn take_all<const N: usize>(&mut self) -> Result<[u64; N]> {
        let Some((first, rest)) = self.0.split_first_chunk() else { refuse!("a record of the bitcode is too short") };
        self.0 = rest;
        Ok(*first)
    }

    #[inline(always)]
    pub fn optional(&mut self) -> Option<u64> {
        self.0.split_off_first().copied()
    }

    /// Up to a zero, or to the end.
    pub fn string(&mut self) -> String {
        let bytes: Vec<u8> =
            std::iter::from_fn(|| self.optional()).map(|it| it as u8).take_while(|&it| it != 0).collect();
        crate::lossy(&bytes).into_owned()
    }

    /// Passes over a range of integers of `bits` bits.
    pub fn skip_range(&mut self, bits: u64) -> Result<()> {
        let count = if bits > 64 { self.take().map(|words| (words >> 32) + (words & 0xffff_ffff))? } else { 2 };
        (0..count).try_for_each(|_| self.take().map(drop))
    }
}

/// The sign is kept in the lowest bit.
pub fn signed(operand: u64) -> u64 {
    match operand {
        1 => 1 << 63,
        _ if operand & 1 == 1 => (operand >> 1).wrapping_neg(),
        _ => operand >> 1,
    }
}
