//! Metadata. Tuples, strings, numbers and the files of scopes are kept; every other node only takes its number.

use std::ops::Range;

use wavec_ir::Type;

use super::Reader;
use super::codes::metadata;
use super::stream::{Bits, Block, Fields};
use crate::build::{Attachment, Constant, Item, Metadata, Node, Ty};
use crate::{Result, lossy};

enum Entry<'a> {
    String(&'a [u8]),
    Number(Item),
    /// A range of `Nodes::operands`.
    Tuple(Range<usize>),
    /// An index into the source map's files.
    File(u32),
    /// A function or a block in it, with the operand that names its file.
    Scope(u64),
    Other,
}

/// A [`Node`] is an index into `entries`.
#[derive(Default)]
pub struct Nodes<'a> {
    entries: Vec<Entry<'a>>,
    /// One more than an index, or 0 for null.
    operands: Vec<u64>,
}

impl Nodes<'_> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    fn operand(&self, operand: u64) -> Option<&Entry<'_>> {
        self.entries.get((operand as usize).wrapping_sub(1))
    }

    pub fn file_of(&self, scope: u64) -> Option<u32> {
        let Entry::Scope(file) = self.operand(scope)? else { return None };
        if let Entry::File(index) = self.operand(*file)? { Some(*index) } else { None }
    }

    /// Forgets a function's nodes.
    pub fn truncate(&mut self, count: usize) {
        self.entries.truncate(count);
    }
}

impl Metadata for Nodes<'_> {
    fn items(&self, node: Node) -> Result<Vec<Item>> {
        let item = |&operand: &u64| match self.operand(operand) {
            Some(Entry::String(text)) => Item::String(lossy(text).into_owned()),
            Some(Entry::Number(item)) => item.clone(),
            Some(_) => Item::Node(Node(operand as u32 - 1)),
            None => Item::Other,
        };
        match self.entries.get(node.0 as usize) {
            Some(Entry::Tuple(range)) => Ok(self.operands[range.clone()].iter().map(item).collect()),
            Some(Entry::String(_)) => Ok(vec![item(&(u64::from(node.0) + 1))]),
            Some(_) => Ok(Vec::new()),
            None => refuse!("the bitcode uses metadata that it does not define"),
        }
    }
}

impl<'a> Reader<'a> {
    pub fn read_metadata(&mut self, mut block: Block<'a>) -> Result<()> {
        let mut name = String::new();
        while let Some(code) = block.next_record()? {
            let mut fields = Fields(&block.operands);
            match code {
                metadata::STRINGS => self.metadata_strings(fields.take_all()?, block.blob)?,
                metadata::NAME => name = fields.string(),
                metadata::NAMED_LIST => {
                    let nodes: Vec<Node> = fields.0.iter().map(|&id| Node(id as u32)).collect();
                    self.context.named_metadata(&self.nodes, name.as_bytes(), &nodes)?;
                }
                metadata::KIND => {
                    let id = fields.take()?;
                    self.kinds.extend(Attachment::from_name(fields.string().as_bytes()).map(|kind| (id, kind)));
                }
                metadata::GLOBAL_ATTACHMENT | metadata::INDEX_OFFSET | metadata::INDEX => {}
                metadata::VALUE => self.nodes.entries.push(Entry::Number(self.number(fields.take_all::<2>()?[1]))),
                metadata::TUPLE | metadata::DISTINCT_TUPLE => {
                    let start = self.nodes.operands.len();
                    self.nodes.operands.extend(fields.0);
                    self.nodes.entries.push(Entry::Tuple(start..self.nodes.operands.len()));
                }
                metadata::FILE => {
                    let [_, name, directory] = fields.take_all()?.map(|operand| match self.nodes.operand(operand) {
                        Some(Entry::String(text)) => lossy(text),
                        _ => "".into(),
                    });
                    self.context.budget.spend_on_bytes(name.len() + directory.len())?;
                    let index = self.context.module.source_map.add_file(&directory, &name);
                    self.nodes.entries.push(Entry::File(index));
                }
                metadata::SUBPROGRAM => self.nodes.entries.push(Entry::Scope(fields.take_all::<5>()?[4])),
                metadata::LEXICAL_BLOCK | metadata::LEXICAL_BLOCK_FILE => {
                    self.nodes.entries.push(Entry::Scope(fields.take_all::<3>()?[2]));
                }
                _ => self.nodes.entries.push(Entry::Other),
            }
        }
        Ok(())
    }

    /// The blob has the strings' lengths, and from `offset` on their bytes.
    fn metadata_strings(&mut self, [count, offset]: [u64; 2], blob: &'a [u8]) -> Result<()> {
        let (lengths, mut text) = blob.split_at_checked(offset as usize).unwrap_or_default();
        let mut lengths = Bits::new(lengths);
        for _ in 0..count {
            match (lengths.left(), text.split_off(..lengths.variable(6) as usize)) {
                (1.., Some(string)) => self.nodes.entries.push(Entry::String(string)),
                _ => refuse!("the bitcode's metadata strings are malformed"),
            }
        }
        Ok(())
    }

    fn number(&self, value: u64) -> Item {
        let (ty, bits) = match self.context.constants.get(value as usize) {
            Some((Ty::Simple(ty), Constant::Zero)) => (*ty, 0),
            Some((Ty::Simple(ty), Constant::Bits(words))) => (*ty, words[0]),
            _ => return Item::Other,
        };
        match ty {
            Type::F32 => Item::Float(f32::from_bits(bits as u32)),
            _ if ty.is_int() => Item::Int(bits),
            _ => Item::Other,
        }
    }
}
