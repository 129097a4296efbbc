//! Rewrites instructions that some processors get wrong whatever their distance from others.
//!
//! gfx90a misreads the count of a 64-bit shift if it lies in the last VGPR that the wave was given. LLVM avoids the same
//! case, under the name `Shift64HighRegBug`. The pair that holds the count changes places with another for a moment:
//!
//! ```text
//! v_lshlrev_b64 v[0:1], v7, v[0:1]   =>   v_swap_b32 v2, v6;  v_swap_b32 v3, v7
//!                                         v_lshlrev_b64 v[0:1], v3, v[0:1]
//!                                         v_swap_b32 v2, v6;  v_swap_b32 v3, v7
//! ```
//!
//! Needs: final register counts. Runs before waits and hazards. Linear time.

use wavec_isa::{Feature, Inst, Op, Operand, Reg, Target};
use wavec_mach::code::Code;

use crate::dataflow::Edits;

pub fn avoid_errata(code: &mut Code, target: &Target) {
    let vgprs = code.usage.vgprs as u16;
    if !target.has(Feature::Shift64HighRegisterBug) || vgprs == 0 || !vgprs.is_multiple_of(8) {
        return;
    }
    let last_pair = Reg::vgpr(vgprs - 2, 2);
    let (mut edits, mut spare) = (Edits::default(), Vec::new());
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
        edits.apply(&mut block.items, &mut spare);
    }
}
