//! The shortest legal form of an instruction.
//!
//! ```text
//! v_fma_f32 v0, v1, s2, v0   =>   v_fmac_f32_e32 v0, s2, v1
//! s_mov_b32 s0, 0x1234       =>   s_movk_i32 s0, 0x1234
//! ```
//!
//! The result has the same effects, SCC included, and is never longer.

use crate::Op::*;
use crate::{Feature, Form, Inst, Kind, Mods, Op, Operand, OperandType, Target, Unit, size, try_encode};

/// Leaves `inst` as it is if nothing shorter is legal. It may have a literal that only a short form has room for.
#[inline]
pub fn shrink(target: &Target, inst: &mut Inst) {
    let shorter = match inst.op.info().unit {
        Unit::Salu if inst.mods.literal == 0 => shrink_scalar(target, inst),
        Unit::Valu if let Some(cheaper) = move_without_literal(target, inst) => Some(cheaper),
        Unit::Valu | Unit::Trans if is_short_as_it_stands(target, inst) => return inst.form = Form::Short,
        Unit::Valu | Unit::Trans => shrink_vector(target, inst),
        _ => None,
    };
    if let Some(shorter) = shorter {
        *inst = shorter;
    }
}

/// The common case, which needs no trial encoding: whole registers, no modifier, and no lane mask outside VCC.
#[inline]
fn is_short_as_it_stands(target: &Target, inst: &Inst) -> bool {
    let info = inst.op.info();
    let suits = |(ty, operand): (&OperandType, &Operand)| {
        !ty.half && (ty.kind != Kind::LaneMask || operand.reg() == Some(target.vcc()))
    };
    matches!(inst.form, Form::Short | Form::Vop3)
        && target.has_form(inst.op, Form::Short)
        && target.are_ordinary(inst.op, Form::Short, &inst.mods, inst.sources(target), &mut None)
        && info.defs().iter().zip(&inst.defs).all(suits)
        && info.srcs().iter().zip(&inst.srcs).all(suits)
        && inst.mods == Mods::default()
}

/// A three-source multiply-add as an accumulation, with a literal addend, and with a literal factor.
fn two_source_ops(target: &Target, op: Op) -> [Option<Op>; 3] {
    // From gfx9 the 16-bit short forms clear the high half that the long ones keep, until true16.
    let same_high_half = target.has(Feature::Gfx10Insts) || !target.has(Feature::Gfx9Insts);
    match op {
        V_FMA_F32 => [Some(V_FMAC_F32), Some(V_FMAAK_F32), Some(V_FMAMK_F32)],
        V_MAD_F32 => [Some(V_MAC_F32), Some(V_MADAK_F32), Some(V_MADMK_F32)],
        V_FMA_F16 if same_high_half => [Some(V_FMAC_F16), Some(V_FMAAK_F16), Some(V_FMAMK_F16)],
        V_MAD_F16 if same_high_half => [Some(V_MAC_F16), Some(V_MADAK_F16), Some(V_MADMK_F16)],
        V_FMA_F64 => [Some(V_FMAC_F64), None, None],
        V_FMA_DX9_ZERO_F32 => [Some(V_FMAC_DX9_ZERO_F32), None, None],
        V_MAD_LEGACY_F32 => [Some(V_MAC_LEGACY_F32), None, None],
        _ => [None; 3],
    }
}

fn shrink_vector(target: &Target, inst: &Inst) -> Option<Inst> {
    let form = match inst.form {
        Form::Short | Form::Vop3 => Form::Short,
        Form::Vop3Dpp16 => Form::Dpp16,
        Form::Vop3Dpp8 => Form::Dpp8,
        _ => return None,
    };
    let mods = &inst.mods;
    if mods.clamp || mods.omod != crate::Omod::None || form != Form::Dpp16 && mods.neg | mods.abs != 0 {
        return None;
    }
    let is_vgpr = |operand: Operand| operand.reg().is_some_and(|reg| reg.is_vector());
    let legal = |inst: Inst| {
        let is_ordinary = form == Form::Short && is_short_as_it_stands(target, &inst);
        (is_ordinary || target.has_form(inst.op, form) && try_encode(target, &inst).is_ok()).then_some(inst)
    };
    let [accumulating, literal_addend, literal_factor] = two_source_ops(target, inst.op);
    if accumulating.is_none() && !target.has_form(inst.op, form) {
        return None;
    }
    let names_other_mask = |types: &[OperandType], operands: &[Operand]| {
        let masks = types.iter().zip(operands).filter(|(ty, _)| ty.kind == Kind::LaneMask);
        masks.filter_map(|(_, mask)| mask.reg()).any(|mask| mask != target.vcc())
    };
    if names_other_mask(inst.op.info().defs(), &inst.defs) || names_other_mask(inst.op.info().srcs(), &inst.srcs) {
        return None;
    }
    let mut short = inst.with_form(form);
    if !short.srcs[1].is_none() && !is_vgpr(short.srcs[1]) {
        short = short.commuted(target)?;
    }
    let Some(accumulating) = accumulating else { return legal(short) };
    let same_half = mods.op_sel >> 2 == 0 || mods.op_sel >> 2 == 3;
    if inst.defs[0] == inst.srcs[2]
        && same_half
        && let Some(found) = legal(Inst { op: accumulating, ..short })
    {
        return Some(found);
    }
    if short.is_literal(target, 2) {
        return legal(Inst { op: literal_addend?, ..short });
    }
    // The literal factor goes second, wherever the other factor lives.
    let ordered = if inst.is_literal(target, 0) { inst.commuted(target)? } else { *inst };
    legal(Inst { op: literal_factor.filter(|_| ordered.is_literal(target, 1))?, form, ..ordered })
}

/// A move of a literal whose reversal or complement is inline.
#[inline]
fn move_without_literal(target: &Target, inst: &Inst) -> Option<Inst> {
    let reverse = match inst.op {
        V_MOV_B32 if matches!(inst.form, Form::Short | Form::Vop3) => V_BFREV_B32,
        S_MOV_B32 => S_BREV_B32,
        _ => return None,
    };
    let bits = inst.srcs[0].constant().filter(|_| inst.is_literal(target, 0) && inst.mods == Mods::default())? as u32;
    // `s_not_b32` would write SCC.
    let candidates = [Some((reverse, bits.reverse_bits())), (inst.op == V_MOV_B32).then_some((V_NOT_B32, !bits))];
    let (op, bits) =
        candidates.into_iter().flatten().find(|&(_, bits)| target.is_inline_constant(bits.into(), OperandType::B32))?;
    Some(Inst::new(op, &inst.defs[..1], &[Operand::Const(bits.into())]))
}

/// The SOPK comparisons that do the work of `op` with a signed and with an unsigned constant.
fn immediate_comparisons(op: Op) -> [Option<Op>; 2] {
    match op {
        S_CMP_EQ_I32 | S_CMP_EQ_U32 => [Some(S_CMPK_EQ_I32), Some(S_CMPK_EQ_U32)],
        S_CMP_LG_I32 | S_CMP_LG_U32 => [Some(S_CMPK_LG_I32), Some(S_CMPK_LG_U32)],
        S_CMP_GT_I32 => [Some(S_CMPK_GT_I32), None],
        S_CMP_GE_I32 => [Some(S_CMPK_GE_I32), None],
        S_CMP_LT_I32 => [Some(S_CMPK_LT_I32), None],
        S_CMP_LE_I32 => [Some(S_CMPK_LE_I32), None],
        S_CMP_GT_U32 => [None, Some(S_CMPK_GT_U32)],
        S_CMP_GE_U32 => [None, Some(S_CMPK_GE_U32)],
        S_CMP_LT_U32 => [None, Some(S_CMPK_LT_U32)],
        S_CMP_LE_U32 => [None, Some(S_CMPK_LE_U32)],
        _ => [None; 2],
    }
}

fn shrink_scalar(target: &Target, inst: &Inst) -> Option<Inst> {
    let index = (0..2).find(|&index| inst.is_literal(target, index))?;
    let bits = inst.srcs[index].constant()? as u32;
    let (constant, signed) = (Operand::Const(bits.into()), i16::try_from(bits as i32).is_ok());
    let (def, other) = (inst.defs[0], inst.srcs[1 - index]);
    let shorter = match inst.op {
        S_MOV_B32 if signed => Inst::new(S_MOVK_I32, &[def], &[constant]),
        S_MOV_B32 => move_without_literal(target, inst)?,
        S_ADD_CO_I32 if signed && other == def => Inst::new(S_ADDK_CO_I32, &[def], &[constant, def]),
        S_MUL_I32 if signed && other == def => Inst::new(S_MULK_I32, &[def], &[constant, def]),
        S_CSELECT_B32 if signed && other == def && index == 0 => Inst::new(S_CMOVK_I32, &[def], &[constant, def]),
        op => {
            let [with_signed, with_unsigned] = immediate_comparisons(if index == 0 { op.info().swapped? } else { op });
            let op = with_signed.filter(|_| signed).or(with_unsigned.filter(|_| bits <= 0xffff))?;
            Inst::new(op, &[], &[other, constant])
        }
    };
    (try_encode(target, &shorter).is_ok() && size(target, &shorter) < size(target, inst)).then_some(shorter)
}
