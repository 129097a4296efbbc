//! Turns a finished function into bytes with relocations and, on request, into assembly text.
//!
//! Both come from one walk over the code, so the text assembles to the same bytes. Linear time.

use std::fmt::Write;

use wavec_base::{Diagnostic, Result};
use wavec_elf::{Function, Inputs, Kernel, Origin, Reloc, RelocKind, SymbolName, UserSgpr};
use wavec_isa::{Feature, File, Form, Inst, Op, Operand, Reg, Target, Waitcnt};
use wavec_mach::code::{Code, Fixup, Item};
use wavec_mach::{Block, Terminator};

use crate::branches::branches;
use crate::long_jumps::LongJumps;
use crate::relay::{check_relays, relay_far_branches};

/// Firmware that preloads arguments skips this much at the start of a kernel.
const PRELOAD_HEADER_BYTES: usize = 256;
/// About as many instructions as a branch can span.
const MOST_ITEMS_IN_REACH: usize = 22_000;
/// The offset that [`Feature::Offset3fBug`] forbids.
const BAD_OFFSET: i64 = 0x3f;

/// With `text`, the function also gets its assembly and its instructions' origins.
/// `globals` gives the index in the program of each of `code.symbols`.
pub fn emit(
    code: &mut Code,
    target: &Target,
    mut kernel: Option<Kernel>,
    globals: &[u32],
    text: bool,
) -> Result<Function> {
    let (mut lengthened, mut long_jumps, mut starts) = (false, None, Vec::new());
    // Code that may need relays is measured until its branches have settled, and only then encoded.
    let mut is_dry = longest_branch(code) > MOST_ITEMS_IN_REACH;
    loop {
        let (out, long, text) = (Function::default(), long_jumps.as_ref(), text && !is_dry);
        let mut emitter =
            Emitter { code, target, globals, text, is_dry, out, program_counter: 0, long, starts: &starts };
        if let Some(kernel) = kernel.as_ref().filter(|kernel| kernel.inputs.preloaded_words > 0) {
            emitter.preload_header(&kernel.inputs)?;
        }
        let Placement { starts: new_starts, offsets } = emitter.body()?;
        let out = emitter.out;
        let moved = std::mem::replace(&mut starts, new_starts) != starts;
        if offsets.iter().any(|&(_, _, offset)| i16::try_from(offset).is_err()) {
            assert!(!std::mem::replace(&mut lengthened, true), "a branch of {} is still out of range", code.name);
            match check_relays(code, &starts) {
                Ok(()) => {
                    relay_far_branches(code, target);
                    is_dry = false;
                }
                Err(refusal) => {
                    let planned = kernel.as_mut().and_then(|kernel| LongJumps::plan(code, kernel, &offsets, target));
                    long_jumps = Some(planned.ok_or(refusal)?);
                }
            }
            continue;
        }
        // Padding only lengthens branches, so each can have the bad offset just once.
        let is_bad = |&&(_, _, offset): &&(Block, Block, i64)| offset == BAD_OFFSET && target.has(Feature::Offset3fBug);
        let mut bad = offsets.iter().filter(is_bad).peekable();
        if bad.peek().is_none() && !std::mem::take(&mut is_dry) && !(moved && long_jumps.is_some()) {
            return Ok(Function { kernel: kernel.map(Box::new), ..out });
        }
        bad.for_each(|(block, ..)| {
            code.blocks[Block(block.0 + 1)].items.insert(0, Inst::with_imm(Op::S_NOP, 0).into())
        });
    }
}

/// In items.
fn longest_branch(code: &Code) -> usize {
    let mut starts = vec![0; code.blocks.len() + 1];
    code.blocks.iter().for_each(|(block, it)| starts[block.index() + 1] = starts[block.index()] + it.items.len());
    let length = |block: Block, next: Block| starts[block.index() + 1].abs_diff(starts[next.index()]);
    let branches = code.blocks.iter().flat_map(|(block, it)| it.terminator.successors().map(move |next| (block, next)));
    branches.map(|(block, next)| length(block, next)).max().unwrap_or(0)
}

struct Placement {
    /// Of each block, in bytes.
    starts: Vec<usize>,
    /// Of each branch: its block, its target and the dwords between.
    offsets: Vec<(Block, Block, i64)>,
}

struct Emitter<'a> {
    code: &'a Code,
    target: &'a Target,
    globals: &'a [u32],
    text: bool,
    /// Ordinary instructions only take up their room.
    is_dry: bool,
    out: Function,
    /// What the last `s_getpc_b64` gave, as an offset into the function.
    program_counter: usize,
    long: Option<&'a LongJumps>,
    /// Where the blocks started in the previous attempt. Long jumps aim there, until that stops changing.
    starts: &'a [usize],
}

impl Emitter<'_> {
    /// Loads what newer firmware would have preloaded, for older firmware, which starts here.
    fn preload_header(&mut self, inputs: &Inputs) -> Result<()> {
        let base = inputs.user_sgpr(UserSgpr::KernargSegmentPtr).expect("preloading needs the arguments' address");
        let mut word = 0;
        while word < inputs.preloaded_words {
            let first = (inputs.first_preloaded_sgpr() + word) as u16;
            let fits = |&(dwords, _): &(u8, Op)| {
                word + u32::from(dwords) <= inputs.preloaded_words
                    && first.is_multiple_of(self.target.alignment(File::Sgpr, dwords))
            };
            let wide = [(8, Op::S_LOAD_B256), (4, Op::S_LOAD_B128), (2, Op::S_LOAD_B64)];
            let (dwords, op) = wide.into_iter().find(fits).unwrap_or((1, Op::S_LOAD_B32));
            let mut load = Inst::new(op, &[Reg::sgpr(first, dwords).into()], &[Reg::sgpr(base as u16, 2).into()]);
            load.mods.offset = 4 * word as i32;
            self.inst(&load)?;
            word += u32::from(dwords);
        }
        self.inst(&Inst::with_imm(Op::S_WAITCNT, Waitcnt { lgkm: 0, ..Waitcnt::NONE }.pack(self.target).into()))?;
        let padding = (PRELOAD_HEADER_BYTES - self.out.code.bytes.len()) / 4 - 1;
        self.inst(&Inst::with_imm(Op::S_BRANCH, padding as i64))?;
        for _ in 0..padding {
            wavec_isa::encode(self.target, &Inst::with_imm(Op::S_NOP, 0), &mut self.out.code.bytes)?;
        }
        if self.text {
            self.out.text.push_str("\t.p2align 8\n");
        }
        Ok(())
    }

    fn body(&mut self) -> Result<Placement> {
        let code = self.code;
        self.out.code.bytes.reserve(code.blocks.values().map(|block| 8 * block.items.len() + 8).sum());
        let mut labelled = vec![false; if self.text { code.blocks.len() } else { 0 }];
        for (block, contents) in code.blocks.iter().filter(|_| self.text) {
            branches(block, contents.terminator).for_each(|(_, next)| labelled[next.index()] = true);
        }
        let (mut starts, mut sites) = (Vec::with_capacity(code.blocks.len()), Vec::new());
        for (block, contents) in code.blocks.iter() {
            starts.push(self.out.code.bytes.len());
            if self.text && labelled[block.index()] {
                self.label("", block, ":\n");
            }
            self.items(&contents.items)?;
            for (op, next) in branches(block, contents.terminator) {
                if let Some(long) = self.long.filter(|long| long.covers(block, next)) {
                    let distance = self.starts[next.index()] as i64 - self.out.code.bytes.len() as i64;
                    long.sequence(op, distance, next <= block, self.target).try_for_each(|inst| self.inst(&inst))?;
                    continue;
                }
                sites.push((block, self.out.code.bytes.len(), next));
                wavec_isa::encode(self.target, &Inst::with_imm(op, 0), &mut self.out.code.bytes)?;
                if self.text {
                    self.label(&format!("\t{} ", self.target.mnemonic(op)), next, "\n");
                }
            }
            if contents.terminator == Terminator::End && code.kernel {
                self.inst(&Inst::new(Op::S_ENDPGM, &[], &[Operand::int(0)]))?;
            }
        }
        let patch = |(block, site, next): (Block, usize, Block)| {
            let offset = (starts[next.index()] as i64 - site as i64) / 4 - 1;
            self.out.code.bytes[site..site + 2].copy_from_slice(&(offset as i16).to_le_bytes());
            (block, next, offset)
        };
        let offsets = sites.into_iter().map(patch).collect();
        Ok(Placement { starts, offsets })
    }

    fn label(&mut self, before: &str, block: Block, after: &str) {
        let name = format!(".L{}.{}", self.code.name, block.0);
        _ = write!(self.out.text, "{before}{}{after}", SymbolName(&name));
    }

    fn items(&mut self, items: &[Item]) -> Result<()> {
        for (position, item) in items.iter().enumerate() {
            if self.text && item.inst.form != Form::DualY {
                let (offset, text_offset) = (self.out.code.bytes.len() as u32, self.out.text.len() as u32);
                self.out.origins.push(Origin { offset, text_offset, loc: item.loc, is_spill: item.is_spill });
            }
            let result = match (item.inst.form, item.fixup) {
                (Form::DualY, _) => Ok(()),
                (Form::DualX, _) => self.dual(&item.inst, &items[position + 1].inst),
                (_, Some(fixup)) => self.relocated(&item.inst, fixup),
                (_, None) => self.inst(&item.inst),
            };
            result.map_err(|error| Diagnostic::at(item.loc, format!("in function {}: {error}", self.code.name)))?;
            if item.inst.op == Op::S_GETPC_B64 {
                self.program_counter = self.out.code.bytes.len();
            }
        }
        Ok(())
    }

    fn line(&mut self, print: impl FnOnce(&Target, &mut String)) {
        if self.text {
            self.out.text.push('\t');
            print(self.target, &mut self.out.text);
            self.out.text.push('\n');
        }
    }

    #[inline]
    fn inst(&mut self, inst: &Inst) -> Result<()> {
        if self.is_dry {
            let bytes = &mut self.out.code.bytes;
            bytes.resize(bytes.len() + wavec_isa::size(self.target, inst) as usize, 0);
            return Ok(());
        }
        wavec_isa::encode(self.target, inst, &mut self.out.code.bytes)?;
        self.line(|target, out| wavec_isa::print(target, inst, out));
        Ok(())
    }

    fn dual(&mut self, x: &Inst, y: &Inst) -> Result<()> {
        wavec_isa::encode_dual(self.target, x, y, &mut self.out.code.bytes)?;
        self.line(|target, out| wavec_isa::print_dual(target, x, y, out));
        Ok(())
    }

    /// An addition whose second source is the distance from the program counter to a symbol.
    fn relocated(&mut self, inst: &Inst, fixup: Fixup) -> Result<()> {
        let mut inst = *inst;
        assert!(inst.srcs[1].constant().is_some(), "a fixup belongs to the second source");
        (inst.srcs[1], inst.mods.literal) = (Operand::Const(0), 2);
        wavec_isa::encode(self.target, &inst, &mut self.out.code.bytes)?;
        let (Fixup::Low(number) | Fixup::High(number)) = fixup;
        let reference = &self.code.symbols[number as usize];
        let kind = match (fixup, reference.through_got) {
            (Fixup::Low(_), false) => RelocKind::Rel32Lo,
            (Fixup::High(_), false) => RelocKind::Rel32Hi,
            (Fixup::Low(_), true) => RelocKind::GotPcRel32Lo,
            (Fixup::High(_), true) => RelocKind::GotPcRel32Hi,
        };
        // The linker measures from the literal itself.
        let offset = self.out.code.bytes.len() - 4;
        let addend = (offset - self.program_counter) as i64;
        self.out.code.relocs.push(Reloc { offset: offset as u64, kind, symbol: self.globals[number as usize], addend });
        self.line(|target, out| {
            wavec_isa::print(target, &inst, out);
            out.truncate(out.rfind(' ').map_or(0, |space| space + 1));
            _ = write!(out, "{}{}+{addend}", SymbolName(&reference.name), kind.suffix());
        });
        Ok(())
    }
}
