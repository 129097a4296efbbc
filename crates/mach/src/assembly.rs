//! Inline assembly. It is one instruction until registers are assigned, and is then assembled like any other text.

use std::sync::Arc;

use wavec_base::{Block, Loc};
use wavec_isa::Reg;

use crate::{Bank, Memory};

/// What `$N` stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placeholder {
    Def(u8),
    Source(u8),
    Fixed(Reg),
    Number(i64),
}

/// The facts about an [`Opcode::Assembly`](crate::Opcode). The registers that it destroys are its last results, pinned.
#[derive(Clone, Debug)]
pub struct Statement {
    pub text: Arc<str>,
    pub placeholders: Vec<Placeholder>,
    /// The first so many sources are in the registers of the first so many results.
    pub tied: u8,
    /// For each result, whether it may not share a register with a source.
    pub early: Vec<bool>,
    /// The bank that each source must stay in.
    pub banks: Vec<Bank>,
}

/// A statement after register allocation, which goes before item `position` of its block.
#[derive(Clone, Debug)]
pub struct PlacedStatement {
    pub block: Block,
    pub position: usize,
    pub text: Arc<str>,
    /// Only `Fixed` and `Number`.
    pub placeholders: Vec<Placeholder>,
    pub memory: Memory,
    pub loc: Loc,
}
