//! Inline assembly: a statement's text and what its constraints ask for.

use crate::Type;

/// Where an operand must be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Constraint {
    Vector,
    Scalar,
    Accumulator,
    /// An input in whichever registers hold it.
    Register,
    Immediate,
    /// In the registers that the assembler knows by this name, such as `v[2:3]` or `m0`.
    Named(String),
    /// An input in the registers of this output.
    Tied(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssemblyOperand {
    pub constraint: Constraint,
    pub ty: Type,
    /// An output that is written before the inputs have all been read.
    pub is_early: bool,
}

impl AssemblyOperand {
    /// Whether it is in SGPRs or other scalar registers.
    pub fn is_scalar(&self) -> bool {
        match &self.constraint {
            Constraint::Named(name) => name.starts_with("vcc") || !name.starts_with(['v', 'a']),
            other => *other == Constraint::Scalar,
        }
    }

    /// A scalar `i1` is a lane mask, and travels as itself. Everything else travels as `i32` words.
    pub fn is_mask(&self) -> bool {
        self.ty == Type::I1 && self.is_scalar()
    }

    /// How many operands or results of the instruction it is.
    pub fn word_count(&self) -> u32 {
        self.ty.bits().div_ceil(32)
    }
}

/// In `text`, `$N` stands for operand `N`, counting the outputs first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Assembly {
    pub text: String,
    pub outputs: Vec<AssemblyOperand>,
    pub inputs: Vec<AssemblyOperand>,
    /// The registers that it destroys, by name.
    pub clobbers: Vec<String>,
    /// It is never dropped, and stays in order with others like it.
    pub has_effects: bool,
    /// It may read or write any memory. Comes with `has_effects`.
    pub touches_memory: bool,
}

impl Assembly {
    /// The output that a result of the instruction is a word of.
    pub fn output_of(&self, mut result: u32) -> Option<&AssemblyOperand> {
        self.outputs.iter().find(|output| result.checked_sub(output.word_count()).map(|rest| result = rest).is_none())
    }
}
