//! The assembler and the disassembler, for LLVM's syntax.
//!
//! The assembler reads its input once. No instruction's size depends on a later label, so whatever is not yet known
//! becomes a fixup, which is settled or turned into a relocation at the end.
//!
//! ```
//! let target = wavec_isa::Target::parse("gfx1100")?;
//! let object = wavec_asm::assemble("top: s_branch top", &target)?;
//! assert_eq!(object.sections[0].bytes, [0xff, 0xff, 0xa0, 0xbf]);
//! assert!(wavec_asm::disassemble(&object.to_bytes()?)?.contains("s_branch top"));
//! # Ok::<(), wavec_base::Diagnostic>(())
//! ```

mod assembler;
mod cursor;
mod data;
mod directive;
mod disasm;
mod expr;
mod fixup;
mod inline;
mod instruction;
mod kernel;
mod lines;
mod macros;
mod metadata;
mod symbols;

pub use assembler::{ReadFile, assemble, assemble_with, source_text};
pub use disasm::disassemble;
pub use inline::InlineAssembler;
pub use kernel::declared_target;
