//! Turns a decoded instruction into the emulator's [`Instruction`].

use wavec_isa as isa;
use wavec_isa::{File, Flags, Form, Inst, Reg, Sel};

use crate::fault::{Step, unsupported};
use crate::instruction::{
    Dpp, FIRST_AGPR, Field, ImageControls, Instruction, Modifiers, Operand, Sdwa, Unused, scalar,
};
use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE};
use crate::rules::Unit;
use crate::valu::{dpp_sources, relation};

pub fn unit(inst: &Inst) -> Unit {
    match inst.op.info().unit {
        isa::Unit::Smem => Unit::Smem,
        isa::Unit::Lds => Unit::Lds,
        unit if unit.is_valu() => Unit::Valu,
        unit if unit.is_vmem() => Unit::Vmem,
        isa::Unit::Salu => Unit::Salu,
        _ if matches!(inst.op.name(), "s_setpc_b64" | "s_swappc_b64" | "s_call_b64") => Unit::Salu,
        _ => Unit::Control,
    }
}

pub fn lower(inst: &Inst, target: &isa::Target) -> Step<Instruction> {
    let info = inst.op.info();
    let mut instruction = Instruction {
        name: inst.op.name(),
        tied: info.tied.map(usize::from),
        modifiers: modifiers(inst, target)?,
        ..Instruction::default()
    };
    let Modifiers { neg, abs, op_sel, .. } = instruction.modifiers;
    instruction.modified_sources =
        neg | abs | op_sel | u8::from(inst.form.is_dpp()) | if inst.form == Form::Sdwa { 3 } else { 0 };
    for (result, def) in instruction.results.iter_mut().zip(inst.defs) {
        *result = operand(def)?;
    }
    for (index, source) in inst.srcs.into_iter().chain([inst.extra.scale()]).enumerate() {
        let ty = info.src_type(index, &inst.mods);
        instruction.sources[index] = match (source, ty.kind) {
            (isa::Operand::Const(bits), isa::Kind::Field(isa::Field::Simm16)) => Operand::Constant(bits as i16 as u64),
            _ => operand(source)?,
        };
        instruction.has_literal |= source.constant().is_some_and(|bits| !target.is_inline_constant(bits, ty));
    }
    Ok(instruction)
}

fn operand(operand: isa::Operand) -> Step<Operand> {
    let register = match operand {
        isa::Operand::None => return Ok(Operand::None),
        isa::Operand::Const(bits) => return Ok(Operand::Constant(bits)),
        isa::Operand::Reg(register) => register,
    };
    let Reg { file, index: first, dwords: count } = register;
    let is = |special: Reg| first == special.index;
    Ok(match file {
        File::Vgpr => Operand::Vector { first, count },
        File::Agpr => Operand::Vector { first: FIRST_AGPR + first, count },
        _ if is(Reg::NULL) => Operand::None,
        _ if usize::from(first) + usize::from(count) <= scalar::COUNT => Operand::Scalar { first, count },
        _ if is(Reg::SHARED_BASE) => Operand::Constant(SHARED_APERTURE),
        _ if is(Reg::SHARED_LIMIT) => Operand::Constant(SHARED_APERTURE | 0xffff_ffff),
        _ if is(Reg::PRIVATE_BASE) => Operand::Constant(PRIVATE_APERTURE),
        _ if is(Reg::PRIVATE_LIMIT) => Operand::Constant(PRIVATE_APERTURE | 0xffff_ffff),
        _ if is(Reg::SCC) => Operand::Scc,
        _ if is(Reg::VCCZ) => Operand::VccZero,
        _ if is(Reg::EXECZ) => Operand::ExecZero,
        _ => return unsupported(register),
    })
}

fn modifiers(inst: &Inst, target: &isa::Target) -> Step<Modifiers> {
    let (mods, info, name) = (&inst.mods, inst.op.info(), inst.op.name());
    if mods.gds || mods.tfe {
        return unsupported(if mods.gds { "the global data share" } else { "tfe" });
    }
    let isa::Matrix { cbsz, abid, blgp } = mods.matrix();
    // Outside VOP3P, an operand of two halves has no modifiers of its own for the upper one.
    let plain_halves = !info.has_any(Flags::PACKED | Flags::MIX) && info.unit != isa::Unit::Matrix;
    let compared = name.split('_').nth(2).and_then(relation).filter(|_| name[1..].starts_with("_cmp"));
    // The accumulator is the half that takes the result. No encoding selects it on its own.
    let op_sel = if name == "v_fmac_f16" { mods.op_sel & !4 | mods.op_sel >> 1 & 4 } else { mods.op_sel };
    Ok(Modifiers {
        propagates_nans: name.contains("imum"),
        neg: mods.neg,
        abs: mods.abs,
        neg_hi: if plain_halves { mods.neg } else { mods.neg_hi },
        op_sel,
        op_sel_hi: if plain_halves { 7 } else { mods.op_sel_hi },
        clamp: mods.clamp,
        omod: mods.omod as u8,
        sdwa: (inst.form == Form::Sdwa).then(|| sdwa(mods.sdwa())),
        dpp: if inst.form.is_dpp() { Some(Box::new(dpp(inst)?)) } else { None },
        image: (info.unit == isa::Unit::Image).then(|| Box::new(image(inst, target))),
        truth_table: compared.unwrap_or(mods.family as u8),
        cbsz,
        abid,
        blgp,
        offset: mods.offset | i32::from(mods.offset1) << 8,
        cache: mods.cache.0,
        offen: mods.offen,
        idxen: mods.idxen,
        addr64: mods.addr64,
        to_lds: mods.lds,
    })
}

fn image(inst: &Inst, target: &isa::Target) -> ImageControls {
    let isa::Image { dmask, dim, unorm, da, a16, d16, .. } = inst.mods.image();
    let registers = inst.srcs[0].reg().into_iter().chain(inst.extra.regs());
    let mut addresses: Vec<u16> =
        registers.flat_map(|register| register.index..register.index + u16::from(register.dwords)).collect();
    // Older instructions do not say how many dimensions they have. The resource does, and it has two.
    let says_dimensions = target.has(isa::Feature::Gfx10Insts);
    if let (&[x], false, false) = (&addresses[..], says_dimensions || a16, inst.op.name() == "image_get_resinfo") {
        addresses.push(x + 1);
    }
    let is_plain = !d16 && !da && (dim == 1 || !says_dimensions);
    let address_dwords = inst.extra.regs().count().div_ceil(4) as u8;
    ImageControls { addresses, address_dwords, packed_addresses: a16, channels: dmask, in_texels: unorm, is_plain }
}

fn sdwa(controls: isa::Sdwa) -> Sdwa {
    let field = |selector: Sel| match selector {
        Sel::Dword => Field::WHOLE,
        Sel::Word0 => Field { shift: 0, bits: 16 },
        Sel::Word1 => Field { shift: 16, bits: 16 },
        byte => Field { shift: byte as u8 * 8, bits: 8 },
    };
    let unused = match controls.dst_unused {
        isa::Unused::Pad => Unused::Zeroed,
        isa::Unused::Sext => Unused::SignExtended,
        isa::Unused::Preserve => Unused::Kept,
    };
    Sdwa { sources: controls.src_sel.map(field), sign_extend: controls.sext, result: field(controls.dst_sel), unused }
}

fn dpp(inst: &Inst) -> Step<Dpp> {
    if matches!(inst.form, Form::Dpp8 | Form::Vop3Dpp8) {
        let selectors = inst.mods.family;
        let sources = std::array::from_fn(|lane| (lane & !7) as u8 | (selectors >> (lane % 8 * 3) & 7) as u8);
        let fetch_inactive = selectors & isa::Mods::DPP8_FETCH_INACTIVE != 0;
        return Ok(Dpp { sources, writable: u64::MAX, zero_fill: true, fetch_inactive });
    }
    let isa::Dpp { ctrl, row_mask, bank_mask, bound_ctrl, fetch_inactive } = inst.mods.dpp();
    let Some(sources) = dpp_sources(ctrl) else { return unsupported(format_args!("the DPP control {ctrl:#x}")) };
    let enabled = |lane: u32| u64::from(row_mask >> (lane / 16) & bank_mask >> (lane / 4 % 4) & 1) << lane;
    Ok(Dpp { sources, writable: (0..64).map(enabled).sum(), zero_fill: bound_ctrl, fetch_inactive })
}
