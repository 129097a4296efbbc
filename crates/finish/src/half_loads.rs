//! Moves loads of a register's second half behind the loads around them.
//!
//! Such a load must wait for the first half to arrive. Taken register by register, that is one full latency each.
//!
//! ```text
//! ds_load_u16        v0        ds_load_u16        v0
//! ds_load_u16_d16_hi v0   =>   ds_load_u16        v1
//! ds_load_u16        v1        ds_load_u16_d16_hi v0
//! ds_load_u16_d16_hi v1        ds_load_u16_d16_hi v1
//! ```
//!
//! Only neighbouring plain loads change places. Cost: linear, times [`MAX_RUN`] where there are such loads.

use wavec_isa::{Flags, Target};
use wavec_mach::code::{Code, Item};

use crate::effects::Effects;

/// A counter tracks no more loads than this.
const MAX_RUN: usize = 64;

pub fn delay_half_loads(code: &mut Code, target: &Target) {
    let (mut earlier, mut delayed): (Vec<(Effects, bool)>, Vec<Item>) = Default::default();
    let runs = code.blocks.values_mut().flat_map(|block| block.items.chunk_by_mut(|a, b| is_load(a) && is_load(b)));
    for run in runs.filter(|run| run.len() > 2 && run.iter().any(is_half)).flat_map(|run| run.chunks_mut(MAX_RUN)) {
        earlier.clear();
        let mut kept = 0;
        for position in 0..run.len() {
            let (item, effects) = (run[position], Effects::of(&run[position].inst, target));
            // What depends on a delayed load must stay behind it.
            let delay =
                earlier.iter().any(|(other, delayed)| (*delayed || is_half(&item)) && other.conflicts_with(&effects));
            earlier.push((effects, delay));
            if delay {
                delayed.push(item);
            } else {
                run[kept] = item;
                kept += 1;
            }
        }
        run[kept..].copy_from_slice(&delayed);
        delayed.clear();
    }
}

fn is_load(item: &Item) -> bool {
    let info = item.inst.op.info();
    info.has(Flags::LOAD) && !info.has(Flags::STORE) && !item.inst.mods.lds && item.memory.is_passive()
}

fn is_half(item: &Item) -> bool {
    item.inst.op.info().has_any(Flags::D16 | Flags::D16_HI)
}
