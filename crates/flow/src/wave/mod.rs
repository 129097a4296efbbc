//! The wave transform: from the edges that lanes follow to the edges that the program counter follows.
//!
//! Needs the machine IR that selection makes of a [prepared](crate::prepare) function. Adds flow blocks, which hold
//! every change to EXEC, so that each lane block runs once per trip of its loops, with exactly the lanes that reach it:
//!
//! ```text
//! a: lanes in m -> b, c        a:    ...
//! b: ... -> c                  flow: saved = s_and_saveexec m; s_cbranch_execz join
//! c: ...                       b:    ...
//!                              join: exec = saved
//!                              c:    ...
//! ```
//!
//! Uniform branches stay scalar. Afterwards no wave edge is critical, uniform and mask phis have become wave phis and
//! scalar code, and every scalar's definition dominates its uses on the wave CFG. The bits of a mask phi's result in
//! inactive lanes are arbitrary. The cost is near linear in the number of blocks; instructions are barely looked at.

mod masks;
mod rejoin;
mod repair;
mod route;
mod stops;
mod variables;

use wavec_base::{Block, PrimaryMap};
use wavec_isa::Target;
use wavec_mach::{BlockData, Function};

use crate::Shape;
use route::Node;
use variables::Variables;

pub fn transform_to_wave(function: &mut Function, target: &Target) {
    if function.blocks.len() == 1 {
        return;
    }
    let lanes = Shape::new(function.lane_cfg());
    let plan = route::plan(function, &lanes);
    install(function, &plan.nodes, &plan.places);
    let wave = Shape::new(function.wave_cfg());
    for (block, data) in function.blocks.iter_mut() {
        data.wave_preds = smallvec::SmallVec::from_slice(wave.cfg.preds(block));
        data.wave_preds.sort_unstable();
        data.loop_depth = wave.loops.depth(block);
    }
    let mut variables = Variables::new(&wave);
    let keeps_dominator = |(block, &place): (usize, &Block)| {
        let parent = lanes.dominators.parent(Block(block as u32));
        parent.is_none_or(|parent| wave.dominators.dominates(plan.places[parent.index()], place))
    };
    if !plan.places.iter().enumerate().all(keeps_dominator) {
        repair::restore_dominance(function, &wave, &mut variables);
    }
    masks::emit(function, target, &plan, &mut variables);
    variables.finish(function);
}

/// Lays the lane blocks out among new flow blocks, with the planned terminators.
fn install(function: &mut Function, nodes: &PrimaryMap<Block, Node>, places: &[Block]) {
    let mut old = std::mem::take(&mut function.blocks);
    let build = |node: &Node| {
        let mut data = match node.lane {
            Some(lane) => std::mem::take(&mut old[lane]),
            None => BlockData { is_flow: true, insts: Vec::with_capacity(node.actions.len()), ..BlockData::default() },
        };
        data.lane_preds.iter_mut().chain(&mut data.lane_succs).for_each(|block| *block = places[block.index()]);
        data.terminator = node.terminator;
        data
    };
    function.blocks = nodes.values().map(build).collect();
}
