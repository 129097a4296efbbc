//! Follows `llvm.amdgcn.sched.group.barrier`.
//!
//! Each hint asks for so many instructions of some kinds, and the hints with one id ask for their groups in that order.
//! Groups take the earliest instructions that are left. They are placed as asked wherever dependences allow, and later
//! steps keep their order.

use wavec_mach::{Block, Function, Inst, Opcode};

use crate::graph::{Context, Graph};
use crate::pressure::Orderer;
use crate::progress::Progress;
use crate::traits::{Channels, hint_operand};

pub fn arrange_groups(function: &mut Function, block: Block, context: &mut Context, graph: &mut Graph) {
    graph.build(context, function, block);
    let insts = &function.blocks[block].insts;
    let mut progress = Progress::default();
    let mut orderer = Orderer::new(graph, &mut progress, [i32::MAX; 3]);
    // The nodes of each kind that no group has, earliest first. A full barrier ends the region that hints apply to.
    let mut free: [std::collections::VecDeque<u32>; Channels::COUNT] = Default::default();
    let mut hints: Vec<&Inst> = Vec::new();
    for node in 0..graph.len() {
        let traits = graph.node(node).traits;
        hints.extend(insts[graph.insts(node)].iter().filter(|inst| inst.opcode == Opcode::SchedGroupBarrier));
        if let Some(kind) = traits.reads.indices().last() {
            free[kind].push_back(node);
        }
        if node + 1 < graph.len() && !traits.writes.has(Channels::of_hint_mask(u64::MAX)) {
            continue;
        }
        hints.sort_by_key(|hint| hint_operand(function, hint, 2));
        for hint in hints.drain(..) {
            let kinds = Channels::of_hint_mask(hint_operand(function, hint, 0));
            for _ in 0..hint_operand(function, hint, 1) {
                let earliest = kinds.indices().filter_map(|kind| Some((*free[kind].front()?, kind))).min();
                let Some((member, kind)) = earliest else { break };
                free[kind].pop_front();
                orderer.demand(member);
                context.grouped.insert(insts[graph.insts(member).start].def_range().start);
            }
        }
        free.iter_mut().for_each(|nodes| nodes.clear());
    }
    (0..graph.len()).for_each(|node| orderer.demand(node));
    function.blocks[block].insts = graph.arrange(insts, &progress.order);
}
