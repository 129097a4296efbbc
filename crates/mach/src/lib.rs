//! The machine IR: hardware instructions on SSA temporaries, from selection to register allocation, and the physical
//! [`code::Code`] that allocation leaves.
//!
//! # Two graphs
//!
//! The *lane CFG* is the source program's: the edges that a lane follows. Vector temporaries live on it, so two sides of
//! a divergent branch may use one register for different values. The *wave CFG* is what the program counter follows,
//! and scalar temporaries live on it. Blocks are numbered so that both graphs' edges point forward, back edges aside,
//! and each loop is a range of blocks that starts with its header.
//!
//! Selection makes *lane blocks*, and its terminators are the lane edges. The wave transform adds *flow blocks*, which
//! have no lane edges and no vector code, and hold every write to EXEC; from then on terminators are the wave edges.
//! So EXEC is constant within a lane block, and vector copies and spills may go anywhere in one.
//!
//! After the transform no wave edge is critical. A lane edge may be, but only if its source has a
//! [`BlockData::lane_split`]: code for that edge goes at the source's end, under the edge's share of EXEC.
//!
//! # Registers that are not allocated
//!
//! SCC, M0 and EXEC are physical throughout. SCC and M0 are never live from one block into another; SCC may be read by
//! the block's terminator. Passes keep their order through the instructions' implicit reads and writes, and code that a
//! pass inserts must preserve them where they are live. VCC is an ordinary pair of scalar registers.

pub mod assembly;
pub mod code;
pub mod convention;
mod function;
mod inst;
mod print;
mod verify;

pub use function::{BlockData, Condition, Function, Limits, Scratch, Terminator};
pub use inst::{Bank, Class, Inst, Memory, Opcode, Operand, Part, Temp};
pub use verify::verify;
pub use wavec_base::Block;
