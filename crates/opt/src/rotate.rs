//! Moves a loop's test from its top to its bottom, which saves a branch on every trip.
//!
//! ```text
//! head: i = phi 0, j                 branch 0 < n, body, exit
//!       branch i < n, body, exit     body: i = phi 0, j
//! body: j = add i, 1           =>          j = add i, 1
//!       jump head                          branch j < n, body, exit
//! ```
//!
//! Only loops that leave from a short header alone are rotated. The cost is a walk over each such loop.

use wavec_base::Loop;
use wavec_flow::{Shape, canonicalize_loops};
use wavec_ir::{Block, Effect, Function, Op, Terminator, Value};

use crate::copy::Copier;

const MAX_HEADER_SIZE: usize = 16;

pub fn rotate_loops(function: &mut Function) {
    // Reading the graph is far cheaper than shaping it, and optimized input has no loop that ends in a jump.
    let cfg = function.cfg();
    let jumps_back = |&block: &Block| matches!(function.blocks[block].terminator, Terminator::Jump(to) if cfg.position(to) < cfg.position(block));
    if cfg.order().iter().any(jumps_back) {
        let shape = canonicalize_loops(function);
        shape.loops.iter().for_each(|each| _ = rotate(function, &shape, each));
        function.drop_unreachable_blocks();
    }
}

fn rotate(function: &mut Function, shape: &Shape, of: Loop) -> Option<()> {
    let (header, preheader, latch) = (shape.loops.header(of), shape.preheader(of), shape.latch(of));
    let Terminator::Branch { condition, if_true, if_false } = function.blocks[header].terminator else { return None };
    let (body, exit) = if shape.loops.contains(of, if_true) { (if_true, if_false) } else { (if_false, if_true) };
    let data = &function.blocks[header];
    let can_copy = |&value: &Value| {
        matches!(function.effect(value), Effect::Pure | Effect::Reads) && function[value].op != Op::Result
    };
    let tests_last = body == latch && function.blocks[body].insts.is_empty();
    if tests_last
        || !shape.exits(of).eq([(header, exit)])
        || [body, exit].iter().any(|&block| shape.cfg.preds(block).len() > 1)
        || [preheader, latch].iter().any(|&block| function.blocks[block].terminator != Terminator::Jump(header))
        || data.insts.len() > MAX_HEADER_SIZE
        || !data.insts.iter().all(can_copy)
    {
        return None;
    }
    [body, exit].into_iter().for_each(|block| crate::branches::dissolve_phis(function, block));
    let mut old = std::mem::take(&mut function.blocks[header]);
    old.phis.retain(|&phi| function[phi].op == Op::Phi);
    old.insts.retain(|&value| function[value].op > Op::Removed);
    let (carried, recomputed) = divide(function, &old.insts, function.resolve(condition));
    let carried: Vec<Value> = old.phis.iter().copied().chain(carried).collect();

    let mut inside = Copier::default();
    carried.iter().for_each(|&value| inside.map_value(value, function.add_phi(body, function[value].ty, &[])));
    let rest = std::mem::take(&mut function.blocks[body].insts);
    recomputed.iter().for_each(|&value| inside.append(function, value, body));
    function.blocks[body].insts.extend(rest);
    shape.loops.blocks(of)[1..].iter().for_each(|&block| inside.redirect_uses(function, block));

    let tests = [preheader, latch].map(|block| {
        let mut copier = Copier::default();
        for &phi in &old.phis {
            copier.map_value(phi, inside.value(function.incoming_from(phi, block).expect("an entry for each edge")));
        }
        old.insts.iter().for_each(|&value| copier.append(function, value, block));
        let condition = copier.value(function.resolve(condition));
        function.blocks[block].terminator = Terminator::Branch { condition, if_true, if_false };
        (block, copier)
    });
    let incoming = |value: Value| tests.each_ref().map(|(block, copier)| (*block, copier.value(value)));
    carried.iter().for_each(|&value| function.set_incoming(inside.value(value), &incoming(value)));
    for &value in old.phis.iter().chain(&old.insts) {
        let after = function.add_phi(exit, function[value].ty, &incoming(value));
        function.replace(value, after);
    }
    Some(())
}

/// The loads and whatever the test needs, which phis carry into the body, and the rest, which the body computes.
fn divide(function: &Function, insts: &[Value], condition: Value) -> (Vec<Value>, Vec<Value>) {
    let mut needed = vec![condition];
    for &value in insts.iter().rev() {
        if needed.contains(&value) || function.effect(value) != Effect::Pure {
            needed.push(value);
            needed.extend(function.args(value));
        }
    }
    insts.iter().partition(|value| needed.contains(value))
}
