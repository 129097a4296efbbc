//! AMD GPU targets and instructions, from gfx6 to gfx12.
//!
//! A [`Target`] is a processor with its modes. An [`Op`] is an instruction by its meaning; the text tables in
//! `tables/` give its operands and, for each generation, its opcode and spelling. An [`Inst`] is an op with physical
//! operands, and is what the encoder, decoder and printer work on.

mod check;
mod codec;
mod constant;
mod feature;
mod image;
mod inst;
mod mods;
mod name_hash;
mod op;
mod processor;
mod reg;
mod resources;
mod shrink;
mod support;
pub mod syntax;
mod target;
mod waitcnt;

pub use check::{Illegal, Source};
pub use codec::{
    Decoded, Refusal, Slot, Words, can_pair, decode, dual_size, encode, encode_all, encode_dual, lds_load_opcode, size,
    try_encode, try_encode_dual,
};
pub use constant::{literal_for, literal_value};
pub use feature::Feature;
pub use inst::{Extra, Form, Inst, Operand};
pub use mods::{Cache, Dpp, Export, Image, Interp, Matrix, Mods, Omod, Sdwa, Sel, Unused};
pub use op::{Caps, Encoding, Field, Files, Flags, Kind, MatrixShape, Op, OpInfo, OperandType, Unit};
pub use processor::{Generation, Limits, Processor};
pub use reg::{File, Reg};
pub use resources::SGPRS_WITH_INIT_BUG;
pub use shrink::shrink;
pub use syntax::{print, print_dual, print_with};
pub use target::{Setting, Target};
pub use waitcnt::{Counter, Waitcnt};
