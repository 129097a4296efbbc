//! Joins independent vector instructions into dual-issue (VOPD) pairs.
//!
//! ```text
//! v_mul_f32 v0, v4, v5
//! s_add_u32 s0, s0, 4       =>   s_add_u32 s0, s0, 4
//! v_add_f32 v1, v6, v7           v_dual_mul_f32 v0, v4, v5 :: v_dual_add_f32 v1, v6, v7
//! ```
//!
//! Each candidate takes the nearest partner that it can meet: it sinks as far as the first instruction that depends on
//! it, and the partner rises to there. Sources are exchanged where that avoids a bank conflict.
//!
//! Needs: short encodings. Runs before waits and hazards. Cost: linear, times [`WINDOW`].

use wavec_isa::{Feature, Form, Inst, Op, Operand, Target, can_pair};
use wavec_mach::code::{Code, Item};

use crate::effects::Effects;
use crate::window::{WINDOW, can_move, is_fence, reorder};

#[derive(Clone, Copy)]
struct Slot {
    index: u32,
    /// While it is a candidate, whether its result's number is odd. The halves of a pair must differ in that.
    odd: Option<bool>,
    fence: bool,
}

pub fn pair(code: &mut Code, target: &Target) {
    if !target.has(Feature::Vopd) || !target.is_wave32() {
        return;
    }
    let (mut slots, mut effects, mut order) = (Vec::new(), Vec::new(), Vec::new());
    for items in code.blocks.values_mut().map(|block| &mut block.items) {
        slots.clear();
        slots.extend((0..).zip(&*items).map(|(index, item)| Slot { index, odd: parity(item), fence: is_fence(item) }));
        let leads = |slot: &Slot| slot.odd.is_some() && !is_second_only(items[slot.index as usize].inst.op);
        if ![false, true].iter().all(|&odd| slots.iter().any(|slot| slot.odd == Some(odd))) || !slots.iter().any(leads)
        {
            continue;
        }
        effects.clear();
        effects.extend(items.iter().map(|item| Effects::of(&item.inst, target)));
        let mut head = 0;
        while head < slots.len() {
            let end = slots.len().min(head + WINDOW);
            head += usize::from(!pair_head(&mut slots[head..end], items, &mut effects, target));
        }
        order.clear();
        order.extend(slots.iter().map(|slot| slot.index));
        reorder(items, &mut order);
    }
}

fn parity(item: &Item) -> Option<bool> {
    use Op::*;
    let has_dual_form = matches!(
        item.inst.op,
        V_FMAC_F32
            | V_FMAAK_F32
            | V_FMAMK_F32
            | V_MUL_F32
            | V_ADD_F32
            | V_SUB_F32
            | V_SUBREV_F32
            | V_MUL_DX9_ZERO_F32
            | V_MOV_B32
            | V_CNDMASK_B32
            | V_MAX_F32
            | V_MIN_F32
            | V_DOT2ACC_F32_F16
            | V_ADD_NC_U32
            | V_LSHLREV_B32
            | V_AND_B32
    );
    let result =
        item.inst.defs[0].reg().filter(|_| has_dual_form && item.inst.form == Form::Short && can_move(item))?;
    Some(result.index % 2 == 1)
}

/// Looks for a partner for the window's first instruction, and brings the two together.
fn pair_head(window: &mut [Slot], items: &mut [Item], effects: &mut [Effects], target: &Target) -> bool {
    let Some(odd) = window[0].odd else { return false };
    let first = window[0].index as usize;
    // Nothing past the last possible partner matters.
    let Some(last) = window.iter().rposition(|slot| slot.odd == Some(!odd)) else { return false };
    // The head cannot sink past this slot.
    let mut limit = None;
    for position in 1..=last {
        let (slot, second) = (window[position], window[position].index as usize);
        let (head, other) = (&effects[first], &effects[second]);
        // A partner that rose above a load might wait for an earlier one, and so delay it.
        if slot.fence || limit.is_some() && other.unit.is_vmem() {
            return false;
        }
        let meeting = limit.unwrap_or(position);
        if slot.odd == Some(!odd)
            && !other.reads_result_of(head)
            && !window[meeting..position].iter().any(|crossed| effects[crossed.index as usize].conflicts_with(other))
            && let Some((x, y, head_is_x)) =
                arrange(&items[first].inst, &items[second].inst, head.reads_result_of(other), target)
        {
            let (x_index, y_index) = if head_is_x { (first, second) } else { (second, first) };
            (items[x_index].inst, items[y_index].inst) = (x, y);
            // Whatever must stay on one side of either half now stays on that side of both.
            let both = effects[first].joined(&effects[second]);
            (effects[first], effects[second]) = (both, both);
            window[meeting..=position].rotate_right(1);
            window[..meeting].rotate_left(1);
            for (slot, index) in window[meeting - 1..].iter_mut().zip([x_index, y_index]) {
                *slot = Slot { index: index as u32, odd: None, fence: false };
            }
            return true;
        }
        if limit.is_none() && head.conflicts_with(other) {
            limit = Some(position);
        }
    }
    false
}

fn is_second_only(op: Op) -> bool {
    matches!(op, Op::V_ADD_NC_U32 | Op::V_LSHLREV_B32 | Op::V_AND_B32)
}

fn shares_a_bank(a: &Inst, b: &Inst) -> bool {
    let bank = |operand: Operand| operand.reg().filter(|reg| reg.is_vector()).map(|reg| reg.index % 4);
    (0..2).any(|index| bank(a.srcs[index]).is_some_and(|first| bank(b.srcs[index]) == Some(first)))
}

/// The same computation with its VGPRs in other source positions.
fn through_other_ports(inst: &Inst, target: &Target) -> Option<Inst> {
    inst.srcs[0].reg().filter(|reg| reg.is_vector())?;
    if inst.op == Op::V_MOV_B32 {
        return Some(Inst::new(Op::V_ADD_NC_U32, &inst.defs[..1], &[Operand::Const(0), inst.srcs[0]]));
    }
    inst.commuted(target)
}

/// The two as halves X and Y, and whether `first` is X. X may not overwrite a source of Y.
fn arrange(first: &Inst, second: &Inst, second_overwrites: bool, target: &Target) -> Option<(Inst, Inst, bool)> {
    let variants = |inst: &Inst| [Some(*inst), through_other_ports(inst, target)];
    let (firsts, seconds) = (variants(first), variants(second));
    for (a, b) in firsts.iter().flatten().flat_map(|a| seconds.iter().flatten().map(move |b| (a, b))) {
        // Most attempts fail here, which is far cheaper than asking the encoder.
        if shares_a_bank(a, b) && !(a.op == Op::V_MOV_B32 && b.op == Op::V_MOV_B32) {
            continue;
        }
        for (x, y, first_is_x) in [(a, b, true), (b, a, false)].into_iter().filter(|(x, ..)| !is_second_only(x.op)) {
            let (x, y) = (x.with_form(Form::DualX), y.with_form(Form::DualY));
            if (first_is_x || !second_overwrites) && can_pair(target, &x, &y) {
                return Some((x, y, first_is_x));
            }
        }
    }
    None
}
