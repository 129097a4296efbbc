//! The instructions of a MIR body before they are numbered, so that those whose results go unused can be left out.

use std::fmt::Write;

use wavec_ir::Block;

use crate::llt::Llt;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Register {
    id: usize,
    pub ty: Llt,
}

/// A piece of an instruction's text.
#[derive(Clone)]
pub enum Part {
    Text(String),
    /// LLVM shows an operand's type only if no earlier one has implied it.
    Plain(Register),
    Typed(Register),
}

pub fn text(text: impl ToString) -> Part {
    Part::Text(text.to_string())
}

struct Line {
    results: Vec<Register>,
    parts: Vec<Part>,
    has_effect: bool,
}

#[derive(Default)]
pub struct Listing {
    lines: Vec<Line>,
    /// The lines of each block.
    blocks: Vec<Vec<usize>>,
    /// The line that defines each register.
    definitions: Vec<usize>,
}

impl Listing {
    pub fn new(blocks: usize) -> Listing {
        Listing { blocks: vec![Vec::new(); blocks], ..Listing::default() }
    }

    pub fn push(&mut self, block: Block, results: &[Llt], parts: Vec<Part>, has_effect: bool) -> Vec<Register> {
        let first = self.definitions.len();
        let results: Vec<Register> = results.iter().zip(first..).map(|(&ty, id)| Register { id, ty }).collect();
        self.definitions.resize(first + results.len(), self.lines.len());
        self.blocks[block.index()].push(self.lines.len());
        self.lines.push(Line { results: results.clone(), parts, has_effect });
        results
    }

    /// Adds to the line that defines a register.
    pub fn extend(&mut self, register: Register, parts: impl IntoIterator<Item = Part>) {
        self.lines[self.definitions[register.id]].parts.extend(parts);
    }

    fn live_lines(&self) -> Vec<bool> {
        let mut live = vec![false; self.lines.len()];
        let mut work: Vec<usize> = (0..self.lines.len()).filter(|&line| self.lines[line].has_effect).collect();
        while let Some(line) = work.pop() {
            if !std::mem::replace(&mut live[line], true) {
                work.extend(self.lines[line].parts.iter().filter_map(|part| match part {
                    Part::Plain(register) | Part::Typed(register) => Some(self.definitions[register.id]),
                    Part::Text(_) => None,
                }));
            }
        }
        live
    }

    /// Prints each of the blocks after its heading.
    pub fn print(&self, out: &mut String, headings: impl Iterator<Item = (Block, String)>) -> std::fmt::Result {
        let live = self.live_lines();
        let (mut numbers, mut count) = (vec![0; self.definitions.len()], 0);
        for &line in self.blocks.iter().flatten().filter(|&&line| live[line]) {
            for register in &self.lines[line].results {
                (numbers[register.id], count) = (count, count + 1);
            }
        }
        for (block, heading) in headings {
            out.push_str(&heading);
            for line in self.blocks[block.index()].iter().filter(|&&line| live[line]).map(|&line| &self.lines[line]) {
                out.push_str("    ");
                for (index, register) in line.results.iter().enumerate() {
                    let separator = if index + 1 == line.results.len() { " = " } else { ", " };
                    write!(out, "%{}:_({}){separator}", numbers[register.id], register.ty)?;
                }
                for part in &line.parts {
                    match part {
                        Part::Text(text) => out.push_str(text),
                        Part::Plain(register) => write!(out, "%{}", numbers[register.id])?,
                        Part::Typed(register) => write!(out, "%{}({})", numbers[register.id], register.ty)?,
                    }
                }
                out.push('\n');
            }
        }
        Ok(())
    }
}
