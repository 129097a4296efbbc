//! How targets differ in their descriptors and code sections.

use wavec_isa::{Feature, Target};

pub(crate) const S_NOP: u32 = 0xbf80_0000;
const S_CODE_END: u32 = 0xbf9f_0000;

/// What follows the last function, so that instruction prefetch stays inside the section.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CodePadding {
    pub word: u32,
    pub align: u64,
    pub words: u64,
}

pub(crate) fn code_padding(target: &Target) -> Option<CodePadding> {
    let (word, line, lines) = match () {
        _ if target.has(Feature::Gfx11Insts) => (S_CODE_END, 128, 3),
        _ if target.has(Feature::Gfx10Insts) => (S_CODE_END, 64, 3),
        _ if target.has(Feature::Cdna2Insts) => (S_NOP, 64, 16),
        _ => return None,
    };
    Some(CodePadding { word, align: line, words: lines * line / 4 })
}

/// The most 128-byte lines of code that a descriptor can ask to have prefetched.
pub(crate) fn max_prefetch(target: &Target) -> u32 {
    match () {
        _ if target.has(Feature::Gfx12Insts) => 255,
        _ if target.has(Feature::Gfx11Insts) => 63,
        _ => 0,
    }
}

pub(crate) fn target_triple(target: &Target) -> String {
    format!("amdgcn-amd-amdhsa--{target}")
}
