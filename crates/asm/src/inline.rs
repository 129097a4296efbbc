//! Assembles pieces of text to instructions, for a compiler's inline assembly.

use crate::assembler::{Assembler, no_files};
use crate::cursor::Cursor;
use wavec_base::{Diagnostic, Result};
use wavec_isa::{Inst, Target, decode};

/// Of all pieces together. Each word becomes an instruction, which every later pass must handle.
const MAX_PADDING_BYTES: u64 = 1 << 20;

/// Symbols and macros that one piece defines hold in the later ones.
pub struct InlineAssembler(Assembler<'static>);

impl InlineAssembler {
    pub fn new(target: &Target) -> InlineAssembler {
        InlineAssembler(Assembler { max_padding_bytes: MAX_PADDING_BYTES, ..Assembler::new(target, &no_files) })
    }

    /// Appends the instructions of `text`. An error's place is an offset in `text`.
    pub fn assemble(&mut self, text: &str, insts: &mut Vec<Inst>) -> Result<()> {
        let assembler = &mut self.0;
        let start = assembler.object.sections[0].bytes.len();
        assembler.run(Cursor::new(text))?;
        assembler.settle_fixups()?;
        let [section] = &assembler.object.sections[..] else {
            return Err(Diagnostic::new("it cannot write to other sections"));
        };
        if !section.relocs.is_empty() {
            return Err(Diagnostic::new("it cannot take the address of a symbol"));
        }
        let mut bytes = &section.bytes[start..];
        while !bytes.is_empty() {
            let decoded = decode(&assembler.symbols.target, bytes).filter(|decoded| decoded.exact);
            let decoded = decoded.ok_or_else(|| Diagnostic::new("it holds data that is no instruction"))?;
            insts.extend([decoded.inst].into_iter().chain(decoded.second));
            bytes = &bytes[decoded.size..];
        }
        Ok(())
    }
}
