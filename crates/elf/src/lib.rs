//! AMD GPU code objects for the HSA runtime, as LLVM's "User Guide for AMDGPU Backend" defines them.
//!
//! ```text
//! Program ──to_relocatable──▶ relocatable ELF ──parse──▶ Object ──to_bytes──▶ relocatable ELF
//!    ├──────to_code_object──▶ loadable ELF ◀────link───────┘
//!    ▼ write_listing             ▼ parse
//! assembly                    CodeObject
//! ```

mod abi;
mod code_object;
mod descriptor;
mod file;
mod kernel;
mod lines;
mod link;
mod listing;
mod metadata;
mod program;
mod read;
mod relocatable;

pub use code_object::{CodeObject, DynamicReloc, LoadedKernel, Segment};
pub use descriptor::{Descriptor, Directive, Directives};
pub use kernel::{
    Access, AddressSpace, Argument, FloatMode, HIDDEN_ARGUMENTS_SIZE, Hidden, HiddenSet, Inputs, Kernel, Resources,
    SystemSgpr, UserSgpr, ValueKind,
};
pub use lines::{LineRow, LineTable};
pub use link::link;
pub use listing::SymbolName;
pub use metadata::{Map, Value};
pub use program::{Blob, Data, Definition, Function, Global, Origin, Program};
pub use relocatable::{
    Binding, Object, Place, Reloc, RelocKind, Section, SectionKind, Symbol, SymbolKind, Version, Visibility,
};
