//! wavec compiles LLVM IR for AMD GPUs, from gfx6 to gfx12, to code objects that the HSA runtime loads as they are.
//!
//! ```
//! let ir = "define amdgpu_kernel void @k(ptr addrspace(1) %out) {
//!             store i32 42, ptr addrspace(1) %out
//!             ret void
//!           }";
//! let options = wavec::Options { target: Some("gfx942".into()), ..wavec::Options::default() };
//! let code_object = wavec::compile(ir.as_bytes(), &options)?;
//! assert!(code_object.starts_with(b"\x7fELF"));
//! # Ok::<(), wavec::Error>(())
//! ```

// The command is written against the public interface alone.
extern crate self as wavec;

pub mod builder;
#[doc(hidden)]
pub mod cli;
mod controls;
mod driver;
mod error;
mod objects;
mod options;
mod passes;
mod program;

pub use driver::{Report, compile, compile_linked, compile_with_report, explain, read_after};
pub use error::{Error, ErrorKind, Location};
pub use objects::{assemble, disassemble, link, load};
pub use options::{Emit, Options};
pub use passes::pass_names;
pub use wavec_elf::CodeObject;
pub use wavec_emu as emulator;
pub use wavec_explain as explanation;
