//! Inlines direct calls.
//!
//! A call saves and restores registers for 32 or 64 lanes and hides address spaces, so a copy of the body is cheaper
//! unless that body is large and has several callers. Calls also stay where the callee is `noinline`, weak, recursive
//! or allocates stack dynamically. The cost is linear in the code that results.

use smallvec::SmallVec;
use wavec_ir::{Access, Block, Builder, Function, FunctionId, Linkage, Module, Op, ParamFlags, Slot, Terminator};
use wavec_ir::{Type, Value};

use crate::{copy::Copier, cost};

/// The instructions of a function that is copied to each of several callers. Optimizing producers stop near this size,
/// so their decisions stand.
const MAX_SIZE: usize = 400;
/// About three in four instructions of such a function only serve its stack slots.
const MAX_UNOPTIMIZED_SIZE: usize = 4 * MAX_SIZE;
/// Stops a tree of `alwaysinline` calls that doubles at each level.
const MAX_VALUES: usize = 1 << 21;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    Open,
    Inlined,
    Kept,
}

pub fn inline_calls(module: &mut Module) {
    if module.functions.values().all(|function| function.signature.is_kernel || function.is_declaration()) {
        return;
    }
    let callees_of =
        |function: &Function| function.listed().filter_map(|value| function.direct_callee(value)).collect();
    let callees: Vec<Vec<FunctionId>> = module.functions.values().map(callees_of).collect();
    let mut call_counts = vec![0; callees.len()];
    callees.iter().flatten().for_each(|callee| call_counts[callee.index()] += 1);
    let mut states = vec![State::Unseen; callees.len()];
    let mut recursive = vec![false; callees.len()];
    let mut stack: Vec<(FunctionId, bool)> = module.functions.keys().map(|id| (id, false)).collect();
    while let Some((id, callees_done)) = stack.pop() {
        if callees_done {
            let mut caller = std::mem::take(&mut module.functions[id]);
            inline_into(&mut caller, |id| (states[id.index()] == State::Inlined).then(|| &module.functions[id]));
            let calls = call_counts[id.index()];
            let is_inlined = calls > 0 && !recursive[id.index()] && can_be_inlined(&caller) && pays(&caller, calls);
            states[id.index()] = if is_inlined { State::Inlined } else { State::Kept };
            module.functions[id] = caller;
        } else if states[id.index()] == State::Unseen {
            states[id.index()] = State::Open;
            stack.push((id, true));
            for &callee in &callees[id.index()] {
                recursive[callee.index()] |= states[callee.index()] == State::Open;
                stack.push((callee, false));
            }
        }
    }
}

fn pays(callee: &Function, calls: usize) -> bool {
    let (attributes, linkage) = (&callee.attributes, callee.symbol.linkage);
    let size = callee.listed().filter(|&value| !cost::is_free(callee, value)).count() + callee.blocks.len();
    let fits = size <= if attributes.unoptimized { MAX_UNOPTIMIZED_SIZE } else { MAX_SIZE };
    let is_forbidden = attributes.no_inline && !attributes.unoptimized || linkage == Linkage::Weak;
    attributes.always_inline || !is_forbidden && (fits || calls == 1 && linkage != Linkage::External)
}

fn can_be_inlined(function: &Function) -> bool {
    !(function.is_declaration() || function.signature.is_kernel)
        && function.listed().all(|value| function[value].op != Op::DynamicAlloca)
}

fn matches_signature(caller: &Function, call: Value, callee: &Function) -> bool {
    let pieces = callee.signature.params.iter().flat_map(|param| &param.pieces);
    caller[call].ty == callee.signature.results.first().copied().unwrap_or(Type::VOID)
        && caller.args(call).skip(1).map(|arg| caller[arg].ty).eq(pieces.map(|piece| callee[piece.value].ty))
}

fn inline_into<'m>(caller: &mut Function, body_of: impl Fn(FunctionId) -> Option<&'m Function>) {
    let mut changed = false;
    for block in caller.blocks.keys() {
        if caller.blocks[block].insts.iter().all(|&value| caller[value].op != Op::Call) {
            continue;
        }
        let data = &mut caller.blocks[block];
        let (insts, terminator, loc) =
            (std::mem::take(&mut data.insts), std::mem::take(&mut data.terminator), data.loc);
        let mut builder = Builder::new(caller, block);
        for (index, &value) in insts.iter().enumerate() {
            let function = &*builder.function;
            let callee = function.direct_callee(value).and_then(&body_of).filter(|callee| {
                function.value_count() + callee.value_count() < MAX_VALUES && matches_signature(function, value, callee)
            });
            match callee {
                Some(callee) => {
                    let results = copy_body(&mut builder, value, callee);
                    replace_results(builder.function, value, &insts[index + 1..], &results);
                    changed = true;
                }
                None => builder.keep(value),
            }
        }
        let last = builder.block;
        terminator.successors().for_each(|succ| caller.rename_predecessor(succ, block, last));
        (caller.blocks[last].terminator, caller.blocks[last].loc) = (terminator, loc);
    }
    if changed {
        caller.sweep();
    }
}

fn replace_results(function: &mut Function, call: Value, following: &[Value], results: &[Value]) {
    if results.len() > 1 {
        for &value in following {
            if function[value].op == Op::Result && function.arg(value, 0) == call {
                function.replace(value, results[function[value].imm as usize]);
            }
        }
    }
    match results.first() {
        Some(&first) => function.replace(call, first),
        None => function.remove(call),
    }
}

/// Leaves the builder in the block after the call, and returns the results.
fn copy_body(builder: &mut Builder, call: Value, callee: &Function) -> SmallVec<[Value; 2]> {
    let mut copier = Copier::default();
    builder.loc = builder.function[call].loc;
    pass_arguments(builder, call, callee, &mut copier);
    let caller = &mut *builder.function;
    for value in callee.values().filter(|&value| callee[value].op.is_floating() && callee[value].op != Op::Param) {
        copier.map_value(value, copy_floating(caller, callee, value));
    }
    let blocks: Vec<Block> = callee.blocks.keys().collect();
    copier.copy_blocks(caller, Some(callee), &blocks);
    let rest = caller.add_block();
    let mut returns = Vec::new();
    for block in blocks.iter().map(|&block| copier.block(block)) {
        if let Terminator::Return(values) = &mut caller.blocks[block].terminator {
            returns.push((block, std::mem::take(values)));
            caller.blocks[block].terminator = Terminator::Jump(rest);
        }
    }
    builder.terminate(Terminator::Jump(copier.block(Block::ENTRY)));
    builder.block = rest;
    let result = |(index, &ty): (usize, &Type)| match &returns[..] {
        [] => builder.function.undef(ty),
        [(_, values)] => values[index],
        _ => {
            let incoming: Vec<_> = returns.iter().map(|(block, values)| (*block, values[index])).collect();
            builder.function.add_phi(rest, ty, &incoming)
        }
    };
    callee.signature.results.iter().enumerate().map(result).collect()
}

fn pass_arguments(builder: &mut Builder, call: Value, callee: &Function, copier: &mut Copier) {
    let pieces = callee.signature.params.iter().flat_map(|param| param.pieces.iter().map(move |piece| (param, piece)));
    for (index, (param, piece)) in pieces.enumerate() {
        let mut arg = builder.function.arg(call, index + 1);
        if param.flags.has(ParamFlags::BYVAL) {
            let source_align = param.pointee_align.max(1);
            let align = param.align.max(source_align);
            let copy = builder.function.add_slot(param.size, align);
            let size = builder.function.constant(Type::I32, param.size.into());
            let access = Access { aux: source_align, ..Access::aligned(align) };
            builder.access(Op::MemCpy, Type::VOID, &[copy, arg, size], access);
            arg = builder.cast(Op::AddrSpaceCast, builder.ty(arg), copy);
        }
        copier.map_value(piece.value, arg);
    }
}

fn copy_floating(caller: &mut Function, callee: &Function, value: Value) -> Value {
    let inst = callee[value];
    match inst.op {
        Op::Const => {
            let word = |index| callee.constant_bits(value, index * 64, 64);
            let words: SmallVec<[u64; 4]> = (0..inst.ty.bits().div_ceil(64)).map(word).collect();
            caller.wide_constant(inst.ty, &words)
        }
        Op::SlotAddress => {
            let slot = callee.slots[Slot(inst.imm)];
            caller.add_slot(slot.size, slot.align)
        }
        op => caller.floating(op, inst.ty, inst.imm),
    }
}
