//! The optimizer for the generic IR.
//!
//! Each pass is a function, and the driver's table gives their order. [`clean_up`], [`simplify_branches`] and
//! [`move_code`] keep legal IR legal. No pass repeats to a fixed point.

mod alias;
mod atomics;
mod branches;
mod copy;
mod cost;
mod hoist;
mod induction;
mod inline;
mod late_reads;
mod motion;
mod numbering;
mod overlap;
mod phis;
mod rotate;
mod simplify;
mod slots;
mod slow_paths;
mod spaces;
mod ssa;
mod unchanged;
mod unroll;
mod unused;
mod updates;
mod vectorize;

use std::ops::Range;

use wavec_base::PrimaryMap;
use wavec_ir::{AddressSpace, Function, Global, GlobalId};
use wavec_isa::{Feature, Target};

pub use atomics::combine_atomics;
pub use branches::simplify_branches;
pub use inline::inline_calls;
pub use late_reads::delay_lds_reads;
pub use motion::move_code;
pub use phis::reshape_phis;
pub use rotate::rotate_loops;
pub use simplify::{clean_up, simplify};
pub use slots::promote_slots;
pub use slow_paths::branch_around_slow_paths;
pub use spaces::infer_address_spaces;
pub use unchanged::mark_unchanged_loads;
pub use unused::drop_unused_symbols;
pub use vectorize::{align_lds, vectorize};

/// Each round of unrolling takes the innermost loops.
const MAX_UNROLLED_DEPTH: usize = 3;

/// What a function's passes know of the world outside it.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub target: &'a Target,
    pub globals: &'a PrimaryMap<GlobalId, Global>,
}

/// A producer that optimizes leaves no slot to promote, and has done to its loops what it wanted to.
fn came_unoptimized(function: &Function) -> bool {
    function.slots.values().any(|slot| slot.size == 0)
}

/// Keeps in registers the memory that a loop updates on every trip.
pub fn promote_updates(function: &mut Function, context: &Context) {
    if came_unoptimized(function) && updates::move_updates_to_slots(function, context) {
        promote_slots(function);
        simplify(function, context);
    }
}

/// Unrolls small constant loops, and folds what that has made constant.
pub fn unroll_loops(function: &mut Function, context: &Context) {
    for round in 0..MAX_UNROLLED_DEPTH {
        let effort = match round {
            _ if !came_unoptimized(function) => unroll::Effort::Light,
            0 => unroll::Effort::Repeating,
            _ => unroll::Effort::Full,
        };
        if !unroll::unroll_innermost_loops(function, effort) {
            break;
        }
        simplify(function, context);
        simplify_branches(function);
    }
}

/// Promotes the slots that folding has freed, and small arrays with variable indices.
pub fn promote_arrays(function: &mut Function, context: &Context) {
    if slots::promote_with_indices(function) {
        simplify(function, context);
    }
}

impl Context<'_> {
    fn wave_size(&self) -> u32 {
        self.target.wave_size()
    }

    /// Whether a global access can add a lane's offset to a base in scalar registers.
    fn has_scalar_base(&self) -> bool {
        self.target.has(Feature::GlobalInsts) || !self.target.has(Feature::FlatAddressSpace)
    }

    /// Whether one instruction can access more than a dword of private memory.
    fn has_wide_scratch(&self) -> bool {
        self.target.has(Feature::ArchitectedFlatScratch) || self.target.has(Feature::EnableFlatScratch)
    }

    fn has_unaligned_global(&self) -> bool {
        self.target.has(Feature::UnalignedBufferAccess) && self.target.has(Feature::UnalignedAccessMode)
    }

    /// The constant offsets that an access by each lane can hold, if they are worth sharing a base for.
    fn offset_range(&self, space: AddressSpace) -> Option<Range<i64>> {
        let op = match space {
            AddressSpace::Local => wavec_isa::Op::DS_LOAD_B32,
            AddressSpace::Private => return None,
            _ if self.target.has(Feature::GlobalInsts) => wavec_isa::Op::GLOBAL_LOAD_B32,
            _ => return None,
        };
        let range = self.target.offset_range(op);
        Some(i64::from(*range.start())..i64::from(*range.end()) + 1)
    }
}
