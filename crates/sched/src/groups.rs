//! Follows `llvm.amdgcn.sched.group.barrier` and `llvm.amdgcn.iglp.opt`.
//!
//! Each group hint asks for so many instructions of some kinds, and the hints with one id ask for their groups in that
//! order. Groups take the earliest instructions that are left. They are placed as asked wherever dependences allow, and
//! later steps keep their order.
//!
//! `iglp.opt` names a pattern ("LLVM IR Intrinsics" in LLVM's AMDGPU guide). Its strategies 0 and 1 alternate LDS and
//! matrix instructions, and become groups. The others spread transcendentals among the matrix instructions they feed.

use std::collections::VecDeque;

use wavec_mach::{Block, Function, Inst, Opcode};

use crate::context::Context;
use crate::graph::Graph;
use crate::pressure::{Orderer, Strategy};
use crate::progress::Progress;
use crate::traits::{Channels, hint_operand};

const LDS: Channels = Channels(Channels::LDS_READ.0 | Channels::LDS_WRITE.0);
/// The LDS accesses that start before the first matrix instruction, so that none has to wait for its neighbour.
const LDS_LEAD: u64 = 2;

struct Group {
    kinds: Channels,
    size: u64,
    id: u64,
}

/// The nodes of each kind that no group has, earliest first.
type Free = [VecDeque<u32>; Channels::COUNT];

pub fn arrange_groups(function: &mut Function, block: Block, context: &mut Context, graph: &mut Graph) {
    let insts = &function.blocks[block].insts;
    graph.build(context, function, block, insts);
    let mut progress = Progress::default();
    let mut orderer = Orderer::new(graph, &mut progress, [i32::MAX; 3]);
    let (mut free, mut groups) = (Free::default(), Vec::new());
    let pattern = |inst: &Inst| (inst.opcode == Opcode::IglpOpt).then(|| hint_operand(function, inst, 0));
    let mut alternates = false;
    for node in 0..graph.len() {
        let traits = graph.node(node).traits;
        for inst in &insts[graph.insts(node)] {
            alternates |= matches!(pattern(inst), Some(0 | 1));
            if inst.opcode == Opcode::SchedGroupBarrier {
                let [mask, size, id] = [0, 1, 2].map(|index| hint_operand(function, inst, index));
                groups.push(Group { kinds: Channels::of_hint_mask(mask), size, id });
            }
        }
        if let Some(kind) = traits.reads.indices().last() {
            free[kind].push_back(node);
        }
        // A full barrier ends the region that hints apply to.
        if node + 1 < graph.len() && !traits.writes.has(Channels::of_hint_mask(u64::MAX)) {
            continue;
        }
        if std::mem::take(&mut alternates) && groups.is_empty() {
            alternate(&free, &mut groups);
        }
        groups.sort_by_key(|group| group.id);
        for group in groups.drain(..) {
            for _ in 0..group.size {
                let earliest = group.kinds.indices().filter_map(|kind| Some((*free[kind].front()?, kind))).min();
                let Some((member, kind)) = earliest else { break };
                free[kind].pop_front();
                orderer.demand(member);
                context.grouped.insert(insts[graph.insts(member).start].def_range().start);
            }
        }
        free.iter_mut().for_each(VecDeque::clear);
    }
    if insts.iter().any(|inst| matches!(pattern(inst), Some(2..))) {
        orderer.follow(Strategy::ByMatrix);
    }
    (0..graph.len()).for_each(|node| orderer.demand(node));
    let mut arranged = Vec::new();
    graph.arrange(insts, &progress.order, &mut arranged);
    function.blocks[block].insts = arranged;
}

/// Spreads the LDS accesses evenly over the matrix instructions.
fn alternate(free: &Free, groups: &mut Vec<Group>) {
    let count = |kinds: Channels| kinds.indices().map(|kind| free[kind].len() as u64).sum::<u64>();
    let (accesses, products) = (count(LDS), count(Channels::MATRIX));
    groups.push(Group { kinds: LDS, size: LDS_LEAD, id: 0 });
    for product in 0..products {
        let due = |product: u64| (product * accesses).div_ceil(products);
        groups.push(Group { kinds: LDS, size: due(product + 1) - due(product), id: 0 });
        groups.push(Group { kinds: Channels::MATRIX, size: 1, id: 0 });
    }
}
