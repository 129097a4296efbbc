//! Loops over the distinct values of an operand that the hardware takes as a scalar, but that differs between lanes.
//!
//! ```text
//! x = load(resource)       head:  first = readfirstlane(resource); same = first == resource; same -> body, latch
//!                          body:  loaded = load(first)
//!                          latch: x = phi(loaded, undef); same -> rest, head
//! ```
//!
//! The loop is ordinary IR, so later passes need know nothing of it. The instruction stays inside the loop, because
//! after an exit the lanes would meet again first.

use smallvec::SmallVec;
use wavec_base::Block;
use wavec_ir::{Builder, Function, IntPredicate, Intrinsic, Op, Terminator, Type, Value};

use crate::{Shape, Uniformity};

type Operands = SmallVec<[usize; 3]>;

fn scalar_operands(op: Op) -> &'static [usize] {
    match op {
        Op::BufferLoad | Op::BufferStore | Op::BufferAtomic | Op::BufferCmpXchg => &[0, 2],
        Op::TexelLoad | Op::TexelStore | Op::TexelAtomic => &[0, 2],
        Op::BufferLoadToLds => &[0, 2, 3],
        Op::LoadToLds => &[1],
        Op::Call => &[0],
        _ => &[],
    }
}

/// Returns whether it added any, in which case both analyses are out of date.
pub fn insert_waterfalls(function: &mut Function, shape: &Shape, uniformity: &Uniformity) -> bool {
    let mut found = Vec::new();
    for (block, data) in function.blocks.iter() {
        for (index, &value) in data.insts.iter().enumerate() {
            let differs = |&at: &usize| uniformity.is_divergent_at(function, shape, function.arg(value, at), block);
            let operands = scalar_operands(function[value].op);
            if operands.iter().any(differs) {
                found.push((block, index, operands.iter().copied().filter(differs).collect::<Operands>()));
            }
        }
    }
    // Last first, so that the indices hold and each instruction moves once.
    for (block, index, operands) in found.iter().rev() {
        wrap(function, *block, *index, operands);
    }
    !found.is_empty()
}

fn wrap(function: &mut Function, block: Block, index: usize, operands: &[usize]) {
    let insts = &function.blocks[block].insts;
    let original = insts[index];
    let is_result = |value: &&Value| function[**value].op == Op::Result && function.arg(**value, 0) == original;
    let later = if function[original].op == Op::Call { &insts[index..] } else { &[] };
    let results: Vec<Value> = later.iter().filter(is_result).copied().collect();
    let rest = function.split_block(block, index + 1);
    function.blocks[block].insts.pop();
    let [head, body, latch] = [(); 3].map(|()| function.add_block());
    function.blocks[block].terminator = Terminator::Jump(head);

    let inst = function[original];
    let mut args: SmallVec<[Value; 8]> = function.args(original).collect();
    let mut builder = Builder { function, block: head, loc: inst.loc };
    let mut same = None;
    for &at in operands {
        args[at] = read_first_lane(&mut builder, args[at], &mut same);
    }
    let condition = same.expect("an operand differs");
    builder.terminate(Terminator::Branch { condition, if_true: body, if_false: latch });

    builder.block = body;
    let inner = builder.build(inst.op, inst.ty, &args, inst.imm, inst.flags);
    let mut outputs = vec![(original, inner)];
    for result in results {
        outputs.push((result, builder.result(builder.ty(result), inner, builder.function[result].imm)));
    }
    builder.terminate(Terminator::Jump(latch));

    builder.block = latch;
    builder.terminate(Terminator::Branch { condition, if_true: rest, if_false: head });
    for (old, new) in outputs {
        let ty = function[old].ty;
        if ty == Type::VOID {
            function.remove(old);
        } else {
            let undef = function.undef(ty);
            let phi = function.add_phi(latch, ty, &[(head, undef), (body, new)]);
            function.replace(old, phi);
        }
    }
}

/// The first lane's `value`. Narrows `same` to the lanes that share it.
fn read_first_lane(builder: &mut Builder, value: Value, same: &mut Option<Value>) -> Value {
    let ty = builder.ty(value);
    let mut firsts = SmallVec::<[Value; 4]>::new();
    for word in 0..ty.dwords() {
        let own = match ty.dwords() {
            1 => builder.cast(Op::Bitcast, Type::I32, value),
            _ => builder.unmerge(Type::I32, value, 32 * word),
        };
        let first = builder.intrinsic(Intrinsic::ReadFirstLane, Type::I32, &[own]);
        firsts.push(first);
        // Words are compared in pairs.
        let [first, own] = match word % 2 {
            0 if word + 1 < ty.dwords() => continue,
            0 => [first, own],
            _ => [
                builder.merge(Type::I64, &firsts[word as usize - 1..]),
                builder.unmerge(Type::I64, value, 32 * (word - 1)),
            ],
        };
        let equal = builder.icmp(IntPredicate::Eq, first, own);
        *same = Some(same.map_or(equal, |same| builder.op(Op::And, &[same, equal])));
    }
    match firsts[..] {
        [only] => builder.cast(Op::Bitcast, ty, only),
        _ => builder.merge(ty, &firsts),
    }
}
