//! LLVM 22's calling convention, which lets our objects link with its.
//!
//! The stack grows upward. A caller puts stack arguments at the stack pointer, where the callee's frame then starts.
//! With [`Scratch::Buffer`](crate::Scratch) the two pointers count bytes for the whole wave and serve as a buffer's
//! scalar offset; with flat scratch they count bytes for one lane. A callee preserves every VGPR in inactive lanes.

use wavec_isa::{Feature, File, Reg, Target};

pub const RETURN_ADDRESS: Reg = Reg::sgpr(30, 2);
/// Past the end of the frame, and always a multiple of [`STACK_ALIGN`] bytes for each lane.
pub const STACK_POINTER: Reg = Reg::sgpr(32, 1);
/// The start of a callee's frame. A kernel's frame starts at 0.
pub const FRAME_POINTER: Reg = Reg::sgpr(33, 1);
pub const STACK_ALIGN: u32 = 16;

/// Whether a callee must restore this one register. VCC, M0 and SCC are never preserved, and AGPRs only where they share
/// the VGPRs' file.
pub fn is_preserved(reg: Reg, target: &Target) -> bool {
    match reg.file {
        File::Sgpr => matches!(reg.index, 32..=39 | 48..=55 | 64..=71 | 80..=87 | 96..=105),
        File::Vgpr => is_preserved_vgpr(reg.index),
        File::Agpr => reg.index >= 32 && target.has(Feature::UnifiedVgprFile),
    }
}

pub fn is_preserved_vgpr(index: u16) -> bool {
    index >= 40 && index % 16 >= 8
}
