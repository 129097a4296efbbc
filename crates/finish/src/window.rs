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

/// Moves the item at `order[n]` to position `n`, touching only those that move. `order` is used up.
pub fn reorder(items: &mut [Item], order: &mut [u32]) {
    for start in 0..order.len() {
        if order[start] as usize == start {
            continue;
        }
        let (first, mut hole) = (items[start], start);
        loop {
            let next = std::mem::replace(&mut order[hole], hole as u32) as usize;
            if next == start {
                break;
            }
            (items[hole], hole) = (items[next], next);
        }
        items[hole] = first;
    }
}
