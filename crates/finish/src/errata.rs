//! Rewrites instructions that some processors get wrong whatever their distance from others.
//!
//! Needs: final register counts. Runs before waits and hazards. Linear time.

use wavec_isa::{Feature, Inst, Op, Operand, Reg, Target};
use wavec_mach::Terminator;
use wavec_mach::code::{Code, CodeBlock, Item};

use crate::dataflow::Edits;

const FATAL_TRAP: i64 = 2;
const MESSAGE_INTERRUPT: i64 = 1;
const MESSAGE_GET_DOORBELL: i64 = 0x80;
const DOORBELL_ID_BITS: i64 = 10;
/// Halts the wave, and marks the halt as fatal.
const FATAL_HALT: i64 = 5;

pub fn avoid_errata(code: &mut Code, target: &Target) {
    if target.has(Feature::Shift64HighRegisterBug) {
        move_shift_counts(code);
    }
    if target.has(Feature::TrapIgnoredBug) {
        back_up_traps(code);
    }
}

/// Where `s_trap` may be ignored, the wave does the trap handler's work itself: it interrupts the host with its queue's
/// doorbell and the bit that aborts the queue, and then halts for good.
fn back_up_traps(code: &mut Code) {
    let (halt, mut needed) = (code.blocks.next_key(), false);
    let is_trap = |item: &Item| item.inst.op == Op::S_TRAP && item.inst.srcs[0] == Operand::int(FATAL_TRAP);
    for block in code.blocks.values_mut() {
        let Some(position) = block.items.iter().position(is_trap) else { continue };
        // Nothing runs after this, so any register will do.
        let (doorbell, int) = (Reg::sgpr(0, 1).into(), Operand::int);
        let report = [
            Inst::new(Op::S_SENDMSG_RTN_B32, &[doorbell], &[int(MESSAGE_GET_DOORBELL)]),
            Inst::new(Op::S_AND_B32, &[doorbell], &[doorbell, int((1 << DOORBELL_ID_BITS) - 1)]),
            Inst::new(Op::S_OR_B32, &[Reg::M0.into()], &[doorbell, int(1 << DOORBELL_ID_BITS)]),
            Inst::with_imm(Op::S_SENDMSG, MESSAGE_INTERRUPT),
        ];
        block.items.splice(position + 1.., report.map(Item::from));
        (block.terminator, needed) = (Terminator::Jump(halt), true);
    }
    if needed {
        let items = vec![Inst::with_imm(Op::S_SETHALT, FATAL_HALT).into()];
        code.blocks.push(CodeBlock { items, terminator: Terminator::Jump(halt) });
        code.usage.sgprs = code.usage.sgprs.max(1);
    }
}

/// CDNA 2 and later misread the count of a 64-bit shift if it lies in the last VGPR that the wave was given. LLVM calls
/// this `Shift64HighRegBug`: 22 avoids it on gfx90a, and pull request 183839 on the others. The pair that holds the count
/// changes places with another for a moment:
///
/// ```text
/// v_lshlrev_b64 v[0:1], v7, v[0:1]   =>   v_swap_b32 v2, v6;  v_swap_b32 v3, v7
///                                         v_lshlrev_b64 v[0:1], v3, v[0:1]
///                                         v_swap_b32 v2, v6;  v_swap_b32 v3, v7
/// ```
fn move_shift_counts(code: &mut Code) {
    let vgprs = code.usage.vgprs as u16;
    if vgprs == 0 || !vgprs.is_multiple_of(8) {
        return;
    }
    let last_pair = Reg::vgpr(vgprs - 2, 2);
    let mut edits = Edits::default();
    for block in code.blocks.values_mut() {
        for (position, item) in block.items.iter_mut().enumerate() {
            let inst = &mut item.inst;
            let is_shift = matches!(inst.op, Op::V_LSHLREV_B64 | Op::V_LSHRREV_B64 | Op::V_ASHRREV_I64);
            if !is_shift || inst.srcs[0] != last_pair.part(1, 1).into() {
                continue;
            }
            // The result and the value take at most two of the first three pairs.
            let is_free = |pair: &Reg| !inst.def_regs().chain(inst.src_regs()).any(|reg| reg.overlaps(*pair));
            let other = [0, 2].map(|index| Reg::vgpr(index, 2)).into_iter().find(is_free).unwrap_or(Reg::vgpr(4, 2));
            for operand in inst.defs.iter_mut().chain(&mut inst.srcs) {
                if let Operand::Reg(reg) = operand
                    && reg.overlaps(last_pair)
                {
                    reg.index -= last_pair.index - other.index;
                }
            }
            for (position, half) in [(position, 0), (position, 1), (position + 1, 0), (position + 1, 1)] {
                let (a, b) = (other.part(half, 1).into(), last_pair.part(half, 1).into());
                edits.insert_before(position, Inst::new(Op::V_SWAP_B32, &[a, b], &[b, a]));
            }
        }
        edits.apply(&mut block.items);
    }
}
