//! Gives phis the width at which their values are used.
//!
//! Scalar phis that are merged into a matrix accumulator, or packed into one register, become one vector phi:
//!
//! ```text
//! a = phi a0, a1                  v = phi (merge a0, b0), (merge a1, b1)
//! b = phi b0, b1            =>    a = unmerge v, 0
//! v = merge a, b                  b = unmerge v, 32
//! ```
//!
//! A vector phi that is built from pieces and only read in pieces, or by other such phis, becomes a phi for each lane. `simplify` then cancels
//! the new merges and unmerges. Each phi is joined or split at most once.

use smallvec::SmallVec;
use wavec_ir::{Block, Builder, Function, Op, Value};

pub fn reshape_phis(function: &mut Function) {
    if function.blocks.values().all(|data| data.phis.is_empty()) {
        return;
    }
    let mut used_whole = vec![false; function.value_count()];
    let (mut merges, mut choices) = (Vec::new(), Vec::new());
    for data in function.blocks.values() {
        for &value in data.phis.iter().chain(&data.insts).filter(|&&value| function[value].op > Op::Removed) {
            match function[value].op {
                Op::Unmerge => continue,
                _ if is_choice(function, value) => {
                    choices.push(value);
                    continue;
                }
                Op::Matrix => merges.extend(function.args(value)),
                Op::Merge if function[function.arg(value, 0)].ty.bits() < 32 => merges.push(value),
                _ => {}
            }
            function.args(value).for_each(|arg| used_whole[arg.index()] = true);
        }
    }
    // A phi or a select uses its operands as it is used itself.
    choices.retain(|choice| used_whole[choice.index()]);
    while let Some(choice) = choices.pop() {
        let is_new = |arg: &Value| !std::mem::replace(&mut used_whole[arg.index()], true);
        choices.extend(function.args(choice).filter(is_new).filter(|&arg| is_choice(function, arg)));
    }
    // What reads the new phis goes at the top of their blocks.
    let mut tops: Vec<(Block, Value)> = Vec::new();
    for block in function.blocks.keys() {
        for index in 0..function.blocks[block].phis.len() {
            let phi = function.blocks[block].phis[index];
            if !used_whole[phi.index()] {
                split(function, phi, &mut tops);
            }
        }
    }
    while let Some(merge) = merges.pop() {
        join(function, merge, &mut merges, &mut tops);
    }
    tops.sort_unstable();
    for group in tops.chunk_by(|a, b| a.0 == b.0) {
        let mut data = std::mem::take(&mut function.blocks[group[0].0]);
        data.phis.retain(|&phi| function[phi].op == Op::Phi);
        data.insts.splice(0..0, group.iter().map(|top| top.1));
        function.blocks[group[0].0] = data;
    }
}

fn is_choice(function: &Function, value: Value) -> bool {
    matches!(function[value].op, Op::Phi | Op::Select) && function[value].ty.is_vector()
}

fn split(function: &mut Function, phi: Value, tops: &mut Vec<(Block, Value)>) {
    let inst = function[phi];
    let is_in_pieces = |arg: Value| matches!(function[arg].op, Op::Merge | Op::Const | Op::Undef);
    if inst.op != Op::Phi
        || !inst.ty.is_vector()
        || inst.ty.element_bits() < 32
        || !function.args(phi).all(|arg| is_in_pieces(arg) || is_choice(function, arg))
        || function.args(phi).any(|arg| is_choice(function, arg))
            && function.args(phi).all(|arg| function[arg].op != Op::Merge)
    {
        return;
    }
    let (whole, element): (SmallVec<[_; 4]>, _) = (function.incoming(phi).collect(), inst.ty.element());
    let mut lanes = SmallVec::<[Value; 8]>::new();
    for lane in 0..inst.ty.lanes() {
        let piece =
            |&(pred, value)| (pred, Builder::new(function, pred).unmerge(element, value, lane * element.bits()));
        let incoming: SmallVec<[_; 4]> = whole.iter().map(piece).collect();
        lanes.push(function.add_phi(inst.block, element, &incoming));
    }
    function.rewrite(phi, Op::Merge, &lanes, 0);
    tops.push((inst.block, phi));
}

fn join(function: &mut Function, merge: Value, merges: &mut Vec<Value>, tops: &mut Vec<(Block, Value)>) {
    if function[merge].op != Op::Merge {
        return;
    }
    let (ty, first) = (function[merge].ty, function.arg(merge, 0));
    let block = function[first].block;
    let is_joinable = |piece: Value| {
        function[piece].op == Op::Phi && function[piece].block == block && function[piece].ty.element_bits() > 1
    };
    if !function.args(merge).all(is_joinable) {
        return;
    }
    let pieces: SmallVec<[Value; 16]> = function.args(merge).collect();
    let mut distinct = pieces.clone();
    distinct.sort_unstable();
    if distinct.windows(2).any(|pair| pair[0] == pair[1]) {
        return;
    }
    let mut incoming: SmallVec<[_; 4]> = function.incoming(first).collect();
    for (pred, value) in &mut incoming {
        let entries: SmallVec<[Value; 16]> =
            pieces.iter().map(|&piece| function.incoming_from(piece, *pred).expect("an entry for each edge")).collect();
        *value = Builder::new(function, *pred).merge(ty, &entries);
        merges.push(*value);
    }
    let (whole, mut offset) = (function.add_phi(block, ty, &incoming), 0);
    for piece in pieces {
        function.rewrite(piece, Op::Unmerge, &[whole], offset);
        offset += function[piece].ty.bits();
        tops.push((block, piece));
    }
}
