//! Starts the reloads of spilled values early.
//!
//! The allocator puts a reload directly before its use, where the wave would wait a whole memory latency for it. Here it
//! rises until its register is in use or a store may touch its slot.
//!
//! ```text
//! v_mul_f32 v1, v2, v3             scratch_load v0, slot
//! scratch_load v0, slot       =>   v_mul_f32 v1, v2, v3
//! v_add_f32 v1, v0, v1             v_add_f32 v1, v0, v1
//! ```
//!
//! Reloads keep their order, since loads complete in order. Cost: linear, plus [`MAX_RISE`] for each reload.

use wavec_isa::{Flags, Target};
use wavec_mach::Memory;
use wavec_mach::code::{Code, Item};

use crate::effects::Effects;
use crate::window::is_fence;

/// About as many instructions as cover a memory latency.
const MAX_RISE: usize = 96;

pub fn hoist_reloads(code: &mut Code, target: &Target) {
    if code.usage.spilled_vgprs == 0 {
        return;
    }
    for items in code.blocks.values_mut().map(|block| &mut block.items) {
        for position in 0..items.len() {
            if !is_reload(&items[position]) {
                continue;
            }
            let (reload, effects) = (&items[position], Effects::of(&items[position].inst, target));
            let may_cross = |item: &&Item| {
                !is_reload(item)
                    && !is_fence(item)
                    && !may_overwrite(item, reload)
                    && !Effects::of(&item.inst, target).conflicts_with(&effects)
            };
            let rise = items[..position].iter().rev().take(MAX_RISE).take_while(may_cross).count();
            items[position - rise..=position].rotate_right(1);
        }
    }
}

fn is_reload(item: &Item) -> bool {
    item.is_spill && item.inst.op.info().has(Flags::LOAD)
}

fn may_overwrite(item: &Item, reload: &Item) -> bool {
    if !item.is_spill {
        return item.memory.has(Memory::WRITES_PRIVATE);
    }
    // Slots are told apart by their offsets when both have the same base. Rising stops where that changes.
    let (store, load) = (&item.inst, &reload.inst);
    let bytes = |inst: &wavec_isa::Inst| inst.mods.offset..inst.mods.offset + i32::from(inst.op.info().bytes);
    let base = if load.op.info().unit == wavec_isa::Unit::Buffer { 3 } else { 2 };
    let apart = store.srcs[..base] == load.srcs[..base]
        && (bytes(store).end <= bytes(load).start || bytes(load).end <= bytes(store).start);
    store.op.info().has(Flags::STORE) && !apart
}
