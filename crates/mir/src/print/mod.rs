//! Prints legal IR as legal generic MIR.

mod listing;
mod operations;
mod pieces;

use std::fmt::Write;

use rustc_hash::FxHashMap;
use wavec_base::{Diagnostic, Loc, Result};
use wavec_ir::{Block, Function, Op, Terminator, Value};
use wavec_isa::Target;

use crate::Body;
use crate::llt::Llt;
use listing::{Listing, Part, Register, text};

/// What a block has already computed, and may use again.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shared {
    Constant(Llt, u64),
    Undefined(Llt),
    Converted(Register, Llt),
    Pieces(Register, Llt),
}

struct Printer<'b> {
    body: &'b Body,
    function: &'b Function,
    target: &'b Target,
    listing: Listing,
    block: Block,
    /// Each value's results. A register may have any type that is at least as wide as its value.
    registers: Vec<Vec<Register>>,
    shared: FxHashMap<(Block, Shared), Vec<Register>>,
    /// The written constants that have no place yet.
    constants: &'b [(Loc, Llt, u64)],
    /// The `liveins:` line of each block.
    live_ins: Vec<Option<&'b str>>,
}

pub fn body(out: &mut String, body: &Body, target: &Target) -> Result<()> {
    let (function, count) = (&body.function, body.function.blocks.len());
    let (listing, registers) = (Listing::new(count), vec![Vec::new(); function.value_count()]);
    let (block, shared, live_ins) = (Block::ENTRY, FxHashMap::default(), vec![None; count]);
    let constants = &body.constants;
    let mut printer = Printer { body, function, target, listing, block, registers, shared, constants, live_ins };
    for &block in function.cfg().order() {
        printer.instructions(block)?;
    }
    function.blocks.values().flat_map(|data| &data.phis).for_each(|&phi| printer.connect(phi));
    function.blocks.keys().try_for_each(|block| printer.terminator(block))?;
    // The reader's own entry block is empty.
    let headings = function.blocks.keys().skip(1).map(|block| (block, printer.heading(block)));
    printer.listing.print(out, headings).expect("writing to a string");
    Ok(())
}

fn block_name(block: Block) -> String {
    format!("%bb.{}", block.0 - 1)
}

impl Printer<'_> {
    fn heading(&self, block: Block) -> String {
        let mut heading = format!("{}  bb.{}:\n", if block.0 > 1 { "  \n" } else { "" }, block.0 - 1);
        let mut successors: Vec<String> = self.function.blocks[block].terminator.successors().map(block_name).collect();
        successors.dedup();
        let successors = (!successors.is_empty()).then(|| format!("successors: {}", successors.join(", ")));
        let lines = [successors.as_deref(), self.live_ins[block.index()]];
        lines.iter().flatten().for_each(|line| writeln!(heading, "    {line}").expect("writing to a string"));
        if lines.iter().any(Option::is_some) {
            heading.push_str("  \n");
        }
        heading
    }

    fn instructions(&mut self, block: Block) -> Result<()> {
        self.block = block;
        let (function, data) = (self.function, &self.function.blocks[block]);
        for &phi in data.phis.iter().filter(|&&phi| function[phi].op == Op::Phi) {
            self.registers[phi.index()] = vec![self.emit(Llt::holding(function[phi].ty), "G_PHI", [])];
        }
        for &value in data.insts.iter().filter(|&&value| function[value].op > Op::Removed) {
            // Constants belong to no block in the IR, but those that were written keep their places.
            while let [(loc, ty, bits), rest @ ..] = self.constants
                && loc.0 < function[value].loc.0
            {
                self.constant(*ty, *bits);
                self.constants = rest;
            }
            self.registers[value.index()] = match function[value].op {
                Op::Call => self.verbatim(value),
                _ => self.operation(value)?,
            };
        }
        Ok(())
    }

    fn verbatim(&mut self, call: Value) -> Vec<Register> {
        let verbatim = &self.body.verbatim[self.function[call].imm as usize];
        if verbatim.text[0].starts_with("liveins:") {
            self.live_ins[self.block.index()] = Some(&verbatim.text[0]);
            return Vec::new();
        }
        let mut parts = vec![text(&verbatim.text[0])];
        for ((arg, &ty), after) in self.function.args(call).zip(&verbatim.operands).zip(&verbatim.text[1..]) {
            parts.extend([Part::Typed(self.value_as(arg, ty)), text(after)]);
        }
        self.listing.push(self.block, verbatim.result.as_slice(), parts, !verbatim.is_pure)
    }

    fn connect(&mut self, phi: Value) {
        let Some(&register) = self.registers[phi.index()].first() else { return };
        for (index, (pred, value)) in self.function.incoming(phi).enumerate() {
            self.block = pred;
            let operand = Part::Typed(self.value_as(value, register.ty));
            let separator = text(if index == 0 { " " } else { ", " });
            self.listing.extend(register, [separator, operand, text(", "), text(block_name(pred))]);
        }
    }

    fn terminator(&mut self, block: Block) -> Result<()> {
        self.block = block;
        let data = &self.function.blocks[block];
        let last = match data.terminator {
            Terminator::Unreachable => return Ok(()),
            Terminator::Jump(target) => target,
            Terminator::Branch { condition, if_true, if_false } => {
                let condition = Part::Typed(self.value(self.function.resolve(condition)));
                self.instruction(&[], "G_BRCOND", [condition, text(block_name(if_true))], Some(""));
                if_false
            }
            _ => return Err(Diagnostic::at(data.loc, "generic MIR has no form for this terminator")),
        };
        self.instruction(&[], "G_BR", [text(block_name(last))], Some(""));
        Ok(())
    }

    /// An instruction with an `effect` is kept even if unused, and ends in that text.
    fn instruction(
        &mut self,
        results: &[Llt],
        opcode: &str,
        operands: impl IntoIterator<Item = Part>,
        effect: Option<&str>,
    ) -> Vec<Register> {
        let mut parts = vec![text(opcode)];
        for (index, operand) in operands.into_iter().enumerate() {
            parts.extend([text(if index == 0 { " " } else { ", " }), operand]);
        }
        parts.extend(effect.map(text));
        self.listing.push(self.block, results, parts, effect.is_some())
    }

    fn emit(&mut self, ty: Llt, opcode: &str, operands: impl IntoIterator<Item = Part>) -> Register {
        self.instruction(&[ty], opcode, operands, None)[0]
    }

    fn once(&mut self, key: Shared, make: impl FnOnce(&mut Self) -> Vec<Register>) -> Vec<Register> {
        if let Some(registers) = self.shared.get(&(self.block, key)) {
            return registers.clone();
        }
        let registers = make(self);
        self.shared.insert((self.block, key), registers.clone());
        registers
    }
}
