//! Inlines direct calls.
//!
//! A call saves and restores registers for 32 or 64 lanes and hides address spaces, so a copy of the body is cheaper
//! unless that body is large and has several callers. Calls also stay where the callee is `noinline`, weak, recursive
//! or allocates stack dynamically. The cost is linear in the code that results.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavec_ir::{Access, Block, Builder, Function, FunctionId, Linkage, Module, Op, ParamFlags, Slot, Terminator};
use wavec_ir::{Type, Value};

use crate::{copy::Copier, cost};

/// The instructions of a function that is copied to each of several callers, if an optimizer has seen those calls and
/// left them. A call and its callee's frame take about as many.
const MAX_SIZE: usize = 64;
/// The same for a library's function, which meets its callers only here.
const MAX_LIBRARY_SIZE: usize = 400;
/// The same before optimization, when about three in four instructions only serve stack slots.
const MAX_UNOPTIMIZED_SIZE: usize = 4 * MAX_LIBRARY_SIZE;
/// Stops a tree of `alwaysinline` calls that doubles at each level.
const MAX_VALUES: usize = 1 << 21;

#[derive(Clone, Copy, Default)]
struct Plan {
    calls: usize,
    is_seen: bool,
    is_open: bool,
    is_recursive: bool,
    is_inlined: bool,
    /// The instructions and the values that it has with its own callees inlined.
    size: usize,
    values: usize,
}

pub fn inline_calls(module: &mut Module) {
    if module.functions.values().all(|function| function.signature.is_kernel || function.is_declaration()) {
        return;
    }
    let plans = plan(module);
    // Bodies are copied only into functions that stay, so that a long chain of calls is copied once.
    for id in module.functions.keys() {
        let stays = !plans[id.index()].is_inlined || !is_droppable(&module.functions[id]);
        if stays && module.functions[id].makes_calls() {
            let mut caller = std::mem::take(&mut module.functions[id]);
            let body_of = |callee: FunctionId| {
                (plans[callee.index()].is_inlined && callee != id).then(|| &module.functions[callee])
            };
            // Passing a function's address makes more calls direct, perhaps without end.
            inline_into(&mut caller, body_of, (4 * plans[id.index()].values).min(MAX_VALUES));
            module.functions[id] = caller;
        }
    }
}

/// Decides for callees first.
fn plan(module: &Module) -> Vec<Plan> {
    let callees_of = |function: &Function| match function.makes_calls() {
        true => function.listed().filter_map(|value| function.direct_callee(value)).collect(),
        false => Vec::new(),
    };
    let callees: Vec<Vec<FunctionId>> = module.functions.values().map(callees_of).collect();
    let mut plans = vec![Plan::default(); callees.len()];
    callees.iter().flatten().for_each(|callee| plans[callee.index()].calls += 1);
    let mut stack: Vec<(FunctionId, bool)> = module.functions.keys().map(|id| (id, false)).collect();
    stack.retain(|&(id, _)| !module.functions[id].is_leaf_kernel());
    while let Some((id, callees_done)) = stack.pop() {
        let (function, mut plan) = (&module.functions[id], plans[id.index()]);
        if callees_done {
            plan.size =
                function.listed().filter(|&value| !cost::is_free(function, value)).count() + function.blocks.len();
            plan.values = function.value_count();
            for callee in callees[id.index()].iter().map(|callee| plans[callee.index()]).filter(|plan| plan.is_inlined)
            {
                plan.size = (plan.size + callee.size).min(MAX_VALUES);
                plan.values = (plan.values + callee.values).min(MAX_VALUES);
            }
            plan.is_inlined = !plan.is_recursive && can_be_inlined(function) && pays(function, &plan);
            plans[id.index()] = Plan { is_open: false, ..plan };
        } else if !plan.is_seen {
            plans[id.index()] = Plan { is_seen: true, is_open: true, ..plan };
            stack.push((id, true));
            for &callee in &callees[id.index()] {
                plans[callee.index()].is_recursive |= plans[callee.index()].is_open;
                stack.push((callee, false));
            }
        }
    }
    plans
}

fn is_droppable(function: &Function) -> bool {
    matches!(function.symbol.linkage, Linkage::Internal | Linkage::LinkOnce)
}

/// As front ends do before any optimization.
fn spills_a_parameter(function: &Function) -> bool {
    function.blocks[Block::ENTRY].insts.iter().filter(|&&value| function[value].op == Op::Store).any(|&store| {
        let [pointer, stored] = function.operands(store);
        let slot = if function[pointer].op == Op::AddrSpaceCast { function.arg(pointer, 0) } else { pointer };
        function[slot].op == Op::SlotAddress && function[stored].op == Op::Param
    })
}

fn pays(callee: &Function, plan: &Plan) -> bool {
    let attributes = &callee.attributes;
    let limit = match callee.symbol.linkage {
        _ if attributes.unoptimized || spills_a_parameter(callee) => MAX_UNOPTIMIZED_SIZE,
        Linkage::Internal => MAX_SIZE,
        _ => MAX_LIBRARY_SIZE,
    };
    let is_forbidden = attributes.no_inline && !attributes.unoptimized || callee.symbol.linkage == Linkage::Weak;
    attributes.always_inline || !is_forbidden && (plan.size <= limit || plan.calls == 1 && is_droppable(callee))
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

fn inline_into<'m>(caller: &mut Function, body_of: impl Fn(FunctionId) -> Option<&'m Function>, max_values: usize) {
    let body_for = |caller: &Function, call: Value| {
        let callee = caller.direct_callee(call).and_then(&body_of)?;
        (caller.value_count() + callee.value_count() < max_values && matches_signature(caller, call, callee))
            .then_some(callee)
    };
    let mut results = FxHashMap::default();
    // The copied blocks are appended, and have their turn too.
    for block in (0..).map(Block) {
        let Some(data) = caller.blocks.get(block) else { break };
        if data.insts.iter().all(|&value| body_for(caller, value).is_none()) {
            continue;
        }
        let data = &mut caller.blocks[block];
        let (insts, terminator, loc) =
            (std::mem::take(&mut data.insts), std::mem::take(&mut data.terminator), data.loc);
        let mut builder = Builder::new(caller, block);
        for value in insts {
            let inst = builder.function[value];
            if let Some(callee) = body_for(builder.function, value) {
                results.insert(value, copy_body(&mut builder, value, callee));
            } else if let Some(all) =
                (inst.op == Op::Result).then(|| results.get(&builder.function.arg(value, 0))).flatten()
            {
                builder.function.replace(value, all[inst.imm as usize]);
            } else {
                builder.keep(value);
            }
        }
        let last = builder.block;
        terminator.successors().for_each(|succ| caller.rename_predecessor(succ, block, last));
        (caller.blocks[last].terminator, caller.blocks[last].loc) = (terminator, loc);
    }
    for (&call, all) in &results {
        match all.first() {
            Some(&first) => caller.replace(call, first),
            None => caller.remove(call),
        }
    }
    if !results.is_empty() {
        caller.sweep();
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
