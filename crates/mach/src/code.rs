//! A function after register allocation: physical instructions on the wave CFG.

use std::fmt::Write;

use wavec_base::{Block, Loc, PrimaryMap, Result};
use wavec_isa::{Inst, Target};

use crate::{Memory, Terminator};

/// The most targets of far branches that can be relayed past one place. Beyond that, jumps take two SGPRs.
pub const MOST_RELAYS: usize = 4 << 10;

/// A symbol whose address the code takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    pub name: String,
    /// The address is that of the symbol's entry in the global offset table.
    pub through_got: bool,
}

/// A literal that the linker fills. `s_getpc_b64`, the low add and the high add are adjacent, and must stay in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fixup {
    /// The low half of the distance from the end of the preceding `s_getpc_b64` to `Code::symbols[n]`.
    Low(u32),
    High(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub inst: Inst,
    pub memory: Memory,
    pub fixup: Option<Fixup>,
    pub loc: Loc,
    /// It moves a value to or from a spill slot.
    pub is_spill: bool,
}

impl From<Inst> for Item {
    fn from(inst: Inst) -> Item {
        Item { inst, memory: Memory::NONE, fixup: None, loc: Loc::UNKNOWN, is_spill: false }
    }
}

#[derive(Clone, Debug, Default)]
pub struct CodeBlock {
    pub items: Vec<Item>,
    pub terminator: Terminator,
}

/// One more than the highest register of each file, and what was spilled.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// Without VCC.
    pub sgprs: u32,
    pub vgprs: u32,
    pub agprs: u32,
    pub vcc: bool,
    pub spilled_sgprs: u32,
    pub spilled_vgprs: u32,
    /// Private memory of each lane, spill slots included.
    pub frame_bytes: u32,
    /// It makes a call, or reads or moves the stack pointer.
    pub uses_stack: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Code {
    pub name: String,
    /// A callee's `Terminator::End` follows its own return instruction; a kernel's ends the wave.
    pub kernel: bool,
    pub blocks: PrimaryMap<Block, CodeBlock>,
    pub usage: Usage,
    pub symbols: Vec<Reference>,
    /// In order. The first pass after allocation turns them into items.
    pub assembly: Vec<crate::assembly::PlacedStatement>,
}

impl Code {
    /// Checks that every instruction can be encoded.
    pub fn verify(&self, target: &Target) -> Result<()> {
        let mut bytes = Vec::new();
        self.blocks.values().try_for_each(|block| {
            let insts: Vec<Inst> = block.items.iter().map(|item| item.inst).collect();
            wavec_isa::encode_all(target, &insts, &mut bytes)
        })
    }

    /// The text for dumps.
    pub fn print(&self, target: &Target, out: &mut String) {
        _ = writeln!(out, "function {}", self.name);
        for (block, data) in &self.blocks {
            _ = writeln!(out, "{block}:");
            for item in &data.items {
                out.push_str("    ");
                wavec_isa::print(target, &item.inst, out);
                out.push('\n');
            }
            _ = writeln!(out, "    {:?}", data.terminator);
        }
    }
}
