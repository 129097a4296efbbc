//! Removes the empty blocks and needless jumps that the wave transform and the allocator leave behind.
//!
//! ```text
//! b0: ...; if exec == 0 goto b2        b0: ...; if exec == 0 goto b1'
//! b1: store; goto b2              =>       store
//! b2: s_or exec, ...; goto b3          b1': s_endpgm
//! b3: s_endpgm
//! ```
//!
//! Needs: blocks in wave order, the entry first. Guarantees: the same order, with every block reachable. Linear time.

use wavec_base::PrimaryMap;
use wavec_isa::{Feature, Flags, Inst, Op, Reg, Target, Unit};
use wavec_mach::code::{Code, CodeBlock, Item};
use wavec_mach::{Block, Condition, Memory, Terminator};

use crate::effects::{Effects, M0};

/// How many empty blocks that branch are looked through from one edge.
const MAX_THREADING: usize = 8;

pub fn lay_out(code: &mut Code, target: &Target) {
    // Backwards, so that a forward edge leads to a block that is already simplified.
    for block in code.blocks.keys().rev() {
        simplify_terminator(code, block);
        let CodeBlock { items, terminator, .. } = &mut code.blocks[block];
        if *terminator == Terminator::End && code.kernel {
            while items.pop_if(|item| is_pure(item)).is_some() {}
        }
    }
    // Back edges could not see through the blocks that were simplified after them.
    code.blocks.keys().for_each(|block| simplify_terminator(code, block));
    compact(code);
    for block in code.blocks.values_mut() {
        drop_overwritten_masks(&mut block.items, target);
        fuse_branch_masks(&mut block.items, target);
    }
    if target.has(Feature::LdsBoundInM0) {
        set_lds_bound_once(code, target);
    }
}

/// Selection sets M0 in every block that uses LDS. If nothing else writes it, once is enough.
fn set_lds_bound_once(code: &mut Code, target: &Target) {
    let sets_bound = |item: &Item| {
        item.inst.op == Op::S_MOV_B32
            && item.inst.defs[0] == Reg::M0.into()
            && item.inst.srcs[0].constant().is_some_and(|bits| bits as u32 == u32::MAX)
    };
    let changes_m0 = |item: &Item| {
        let may_write = !item.inst.op.info().unit.is_valu() || item.inst.defs[0] == Reg::M0.into();
        may_write && !sets_bound(item) && {
            let effects = Effects::of(&item.inst, target);
            effects.scalar_writes & M0 != 0 || effects.leaves_function() && effects.op != Op::S_SETPC_B64
        }
    };
    let items = || code.blocks.values().flat_map(|block| &block.items);
    let Some(&first) = items().find(|item| sets_bound(item)) else { return };
    if !items().any(changes_m0) {
        code.blocks.values_mut().for_each(|block| block.items.retain(|item| !sets_bound(item)));
        // After the scalar loads, which it can overlap with.
        let entry = &mut code.blocks[Block(0)].items;
        let position = entry.iter().take_while(|item| item.inst.op.info().unit == Unit::Smem).count();
        entry.insert(position, first);
    }
}

/// Whether it does nothing but write registers.
pub fn is_pure(item: &Item) -> bool {
    let info = item.inst.op.info();
    matches!(info.unit, Unit::Salu | Unit::Valu | Unit::Trans)
        && !info.has(Flags::SIDE_EFFECT)
        && item.memory == Memory::NONE
}

/// Where an edge to `block` really leads, given that `known` holds on it.
fn destination(code: &Code, mut block: Block, known: Option<Condition>) -> Block {
    for _ in 0..MAX_THREADING {
        block = match code.blocks[block].terminator {
            _ if !code.blocks[block].items.is_empty() => break,
            Terminator::Jump(next) => next,
            Terminator::Branch { condition, taken, .. } if known == Some(condition) => taken,
            Terminator::Branch { condition, otherwise, .. } if known == Some(condition.inverse()) => otherwise,
            _ => break,
        };
    }
    block
}

fn simplify_terminator(code: &mut Code, block: Block) {
    let ends = |block: Block| code.blocks[block].items.is_empty() && code.blocks[block].terminator == Terminator::End;
    let jump = |target| if ends(target) && code.kernel { Terminator::End } else { Terminator::Jump(target) };
    code.blocks[block].terminator = match code.blocks[block].terminator {
        Terminator::Jump(target) => jump(destination(code, target, None)),
        Terminator::Branch { condition, taken, otherwise } => {
            let taken = destination(code, taken, Some(condition));
            let otherwise = destination(code, otherwise, Some(condition.inverse()));
            if taken == otherwise || ends(taken) && ends(otherwise) {
                jump(taken)
            } else {
                Terminator::Branch { condition, taken, otherwise }
            }
        }
        other => other,
    };
}

/// Drops unreachable blocks, and joins each block to a predecessor that is its only one and jumps to it.
fn compact(code: &mut Code) {
    let mut edges_in = vec![0u32; code.blocks.len()];
    edges_in[0] = 1;
    let mut work = vec![Block(0)];
    while let Some(block) = work.pop() {
        for next in code.blocks[block].terminator.successors() {
            edges_in[next.index()] += 1;
            work.extend((edges_in[next.index()] == 1).then_some(next));
        }
    }

    let mut old = std::mem::take(&mut code.blocks);
    let mut new = PrimaryMap::with_capacity(old.len());
    let (mut numbers, mut followers) = (vec![Block(0); old.len()], Vec::new());
    for block in old.keys() {
        if edges_in[block.index()] == 0 {
            continue;
        }
        let mut joined = std::mem::take(&mut old[block]);
        while let Terminator::Jump(next) = joined.terminator
            && next > block
            && edges_in[next.index()] == 1
        {
            edges_in[next.index()] = 0;
            followers.push(next);
            joined.terminator = old[next].terminator;
        }
        let room: usize = followers.iter().map(|&next| old[next].items.capacity()).sum();
        joined.items.reserve_exact(room);
        followers.drain(..).for_each(|next| joined.items.extend(std::mem::take(&mut old[next].items)));
        numbers[block.index()] = new.push(joined);
    }
    new.values_mut().for_each(|block: &mut CodeBlock| block.terminator.map_successors(|next| numbers[next.index()]));
    code.blocks = new;

    // Two `s_endpgm` in a row become one.
    let count = code.blocks.len() as u32;
    for block in code.blocks.keys() {
        let is_end =
            |next: Block| code.blocks[next].items.is_empty() && code.blocks[next].terminator == Terminator::End;
        let next = Block(block.0 + 1);
        if code.kernel && next.0 < count && code.blocks[block].terminator == Terminator::End && is_end(next) {
            code.blocks[block].terminator = Terminator::Jump(next);
        }
    }
}

/// Lets the logic that makes a branch's mask write EXEC itself, or be part of the instruction that saves EXEC.
fn fuse_branch_masks(items: &mut Vec<Item>, target: &Target) {
    use Op::*;
    let exec = target.exec().into();
    let mut from = 0;
    while let Some(at) = items[from..].iter().position(|item| item.memory == Memory::BRANCH_MASK).map(|at| at + from) {
        (items[at].memory, from) = (Memory::NONE, at + 1);
        let logic = items[at].inst;
        let is_copy = |item: &&mut Item| matches!(item.inst.op, V_MOV_B32 | V_MOV_B64 | V_PK_MOV_B32);
        let Some(Item { inst, .. }) = items[from..].iter_mut().find(|item| !is_copy(item)) else { break };
        let saving = match logic.op {
            _ if inst.srcs[0] != logic.defs[0] => continue,
            S_AND_NOT1_B32 => S_AND_NOT0_SAVEEXEC_B32,
            S_AND_NOT1_B64 => S_AND_NOT0_SAVEEXEC_B64,
            S_AND_B32 | S_AND_B64 => inst.op,
            _ => S_NOP,
        };
        match inst.op {
            S_MOV_B32 | S_MOV_B64 if inst.defs[0] == exec => *inst = Inst::new(logic.op, &[exec], &logic.srcs[..2]),
            S_AND_SAVEEXEC_B32 | S_AND_SAVEEXEC_B64
                if logic.srcs[0] == exec && saving != S_NOP && target.supports(saving) =>
            {
                (inst.op, inst.srcs[0]) = (saving, logic.srcs[1]);
            }
            _ => continue,
        }
        items.remove(at);
        from = at;
    }
}

/// Drops a write of EXEC that the next instruction replaces unread, as where two joins meet.
fn drop_overwritten_masks(items: &mut Vec<Item>, target: &Target) {
    let sets_exec = |item: &Item| {
        matches!(item.inst.op, Op::S_MOV_B32 | Op::S_MOV_B64) && item.inst.defs[0] == target.exec().into()
    };
    items.dedup_by(|later, earlier| {
        let dead = sets_exec(earlier)
            && sets_exec(later)
            && Effects::of(&later.inst, target).scalar_reads & crate::effects::EXEC == 0;
        if dead {
            *earlier = *later;
        }
        dead
    });
}
