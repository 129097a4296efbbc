//! Everything after register allocation. The passes run in this order:
//!
//! | Pass | Job | Optional |
//! |---|---|---|
//! | [`expand_assembly`] | turns inline assembly into instructions | no |
//! | [`lay_out`] | drops empty blocks and needless jumps | yes |
//! | [`shrink`] | picks the shortest encodings | yes |
//! | [`avoid_errata`] | rewrites instructions that some processors get wrong | no |
//! | [`delay_half_loads`] | lets loads of register halves overlap | yes |
//! | [`hoist_reloads`] | starts the reloads of spilled values early | yes |
//! | [`pair`] | forms dual-issue pairs | yes |
//! | [`fill_hazard_slots`] | moves real work to where `s_nop` would go | yes |
//! | [`insert_waits`] | waits for memory results | no |
//! | [`resolve_hazards`] | pads the dependencies that hardware does not check | no |
//! | [`add_hints`] | adds `s_clause` and `s_delay_alu` | yes |
//! | [`emit`] | relays far branches, then encodes and prints | no |

mod assembly;
mod branches;
mod dataflow;
mod effects;
mod emit;
mod errata;
mod fill;
mod half_loads;
mod hazards;
mod hints;
mod layout;
mod long_jumps;
mod pair;
mod relay;
mod reloads;
mod waits;
mod window;

pub use assembly::expand_assembly;
pub use emit::emit;
pub use errata::avoid_errata;
pub use fill::fill_hazard_slots;
pub use half_loads::delay_half_loads;
pub use hazards::resolve_hazards;
pub use hints::add_hints;
pub use layout::lay_out;
pub use pair::pair;
pub use reloads::hoist_reloads;
pub use waits::insert_waits;

/// Gives each instruction its shortest encoding.
pub fn shrink(code: &mut wavec_mach::code::Code, target: &wavec_isa::Target) {
    for item in code.blocks.values_mut().flat_map(|block| &mut block.items).filter(|item| item.fixup.is_none()) {
        wavec_isa::shrink(target, &mut item.inst);
    }
}
