//! Keeps a location in a register while a loop updates it, as in `for (..) c[i] += ..`.
//!
//! The loop's accesses go to a new slot, which is filled before the loop and written back at each exit. Promoting that
//! slot is left to the caller. The cost is a walk over each loop, and a bounded comparison of its accesses.

use wavec_base::Loop;
use wavec_flow::{Shape, canonicalize_loops};
use wavec_ir::{Access, Block, Builder, Effect, Function, Op, Type, Value};

use crate::alias::{Location, Memories};
use crate::{Context, motion::drop_moved};

const MAX_ACCESSES: usize = 64;
/// How many instructions of the loop an invariant address may take.
const MAX_ADDRESS_SIZE: usize = 24;

/// Returns whether anything changed.
pub(crate) fn move_updates_to_slots(function: &mut Function, context: &Context) -> bool {
    let (shape, slots) = (canonicalize_loops(function), function.slots.len());
    for each in shape.loops.iter() {
        let insts = shape.loops.blocks(each).iter().flat_map(|&block| &function.blocks[block].insts).copied();
        let accesses: Vec<Value> = insts.filter(|&value| function.effect(value) >= Effect::Reads).collect();
        if accesses.len() <= MAX_ACCESSES {
            accesses.iter().for_each(|&store| _ = move_to_slot(function, context, &shape, each, store, &accesses));
        }
    }
    function.slots.len() > slots
}

fn move_to_slot(
    function: &mut Function,
    context: &Context,
    shape: &Shape,
    of: Loop,
    store: Value,
    accesses: &[Value],
) -> Option<()> {
    let location = Location::of(function, context, store).filter(|_| function[store].op == Op::Store)?;
    let [pointer, stored] = function.operands(store);
    let ty = function[stored].ty;
    // The store runs before any exit, so the loop is free to read and write the location.
    if location.memories == Memories::PRIVATE
        || !shape.exits(of).all(|(from, _)| shape.dominators.dominates(function[store].block, from))
    {
        return None;
    }
    let mut members = Vec::new();
    for &access in accesses {
        let other = Location::of(function, context, access)?;
        let data = if function[access].op == Op::Load { access } else { function.arg(access, 1) };
        if function.arg(access, 0) == pointer && function[data].ty == ty {
            members.push(access);
        } else if other.may_overlap(&Location { access: Access::default(), ..location }) {
            return None;
        }
    }
    let mut exits: Vec<Block> = shape.exits(of).map(|(_, exit)| exit).collect();
    exits.sort_unstable();
    exits.dedup();
    if exits.is_empty()
        || exits.iter().any(|&exit| shape.cfg.preds(exit).iter().any(|&pred| !shape.loops.contains(of, pred)))
    {
        return None;
    }
    let (mut address, preheader) = (Vec::new(), shape.preheader(of));
    collect_invariant(function, shape, of, pointer, &mut address, &mut 0)?;
    for value in address {
        let home = std::mem::replace(&mut function[value].block, preheader);
        function.blocks[preheader].insts.push(value);
        drop_moved(function, home);
    }
    let slot = function.add_slot(ty.bytes(), location.access.align());
    members.into_iter().for_each(|access| function.set_arg(access, 0, slot));
    copy(function, preheader, ty, [pointer, slot], location.access);
    for exit in exits {
        copy(function, exit, ty, [slot, pointer], location.access);
        function.blocks[exit].insts.rotate_right(2);
    }
    Some(())
}

/// Lists, operands first, the loop's instructions that a value needs. `None` unless they are all invariant.
fn collect_invariant(
    function: &Function,
    shape: &Shape,
    of: Loop,
    value: Value,
    list: &mut Vec<Value>,
    steps: &mut usize,
) -> Option<()> {
    if shape.loops.contains(of, function[value].block) && !list.contains(&value) {
        *steps += 1;
        if *steps > MAX_ADDRESS_SIZE || !crate::cost::is_integer_arithmetic(function[value].op) {
            return None;
        }
        function.args(value).try_for_each(|arg| collect_invariant(function, shape, of, arg, list, steps))?;
        list.push(value);
    }
    Some(())
}

fn copy(function: &mut Function, block: Block, ty: Type, [from, to]: [Value; 2], access: Access) {
    let (mut builder, access) = (Builder::new(function, block), Access::aligned(access.align()));
    let value = builder.access(Op::Load, ty, &[from], access);
    builder.access(Op::Store, Type::VOID, &[to, value], access);
}
