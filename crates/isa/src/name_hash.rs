//! The hash of the mnemonic table, shared with the build script that fills it.

pub const SLOTS: usize = 8192;

/// Where the search for `name` starts. Collisions move on to the next slot.
pub fn first_slot(name: &[u8]) -> usize {
    let hash = name.iter().fold(0u32, |hash, &byte| hash.wrapping_mul(31).wrapping_add(u32::from(byte)));
    (hash.wrapping_mul(0x9e37_79b1) >> (32 - SLOTS.ilog2())) as usize
}
