//! What the two passes that reorder a few neighbouring instructions share.

use wavec_isa::{Flags, Op, Unit};
use wavec_mach::Memory;
use wavec_mach::code::Item;

use crate::layout::is_pure;

/// How far ahead a partner or a filler is looked for.
pub const WINDOW: usize = 32;

/// Only arithmetic moves, so memory accesses keep the order that the scheduler chose.
pub fn can_move(item: &Item) -> bool {
    is_pure(item) && !is_fence(item)
}

/// Whether no instruction may cross it, whatever their registers.
pub fn is_fence(item: &Item) -> bool {
    let info = item.inst.op.info();
    let only_orders_memory = info.unit == Unit::Wait
        || info.unit.is_vmem()
        || matches!(item.inst.op, Op::S_BARRIER | Op::S_BARRIER_SIGNAL | Op::S_BARRIER_WAIT);
    info.has(Flags::SIDE_EFFECT) && !only_orders_memory
        || item.memory.has(Memory::BOUNDARY)
        || item.fixup.is_some()
        || item.inst.op == Op::S_GETPC_B64
}

/// Puts `items` in the given order. `spare` is a buffer to reuse.
pub fn reorder(items: &mut Vec<Item>, order: impl Iterator<Item = u32>, spare: &mut Vec<Item>) {
    spare.clear();
    spare.extend(order.map(|index| items[index as usize]));
    std::mem::swap(items, spare);
}
