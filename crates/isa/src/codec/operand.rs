//! The numbers by which each generation names scalar registers.

use crate::{Feature, Generation, Reg, Target};

pub const FIRST_VGPR: u32 = 256;
/// Values of source 0 that announce another dword.
pub const DPP8: u32 = 233;
pub const DPP8_FETCH_INACTIVE: u32 = 234;
pub const SDWA: u32 = 249;
pub const DPP16: u32 = 250;

/// The runs of special registers, by their first register here and their length.
const RUNS: [(Reg, u16); 18] = [
    (Reg::VCC, 2),
    (Reg::EXEC, 2),
    (Reg::NULL, 1),
    (Reg::M0, 1),
    (Reg::TTMP0, 12),
    (Reg::ttmp(12, 1), 4),
    (Reg::FLAT_SCRATCH, 2),
    (Reg::XNACK_MASK, 2),
    (Reg::TBA, 2),
    (Reg::TMA, 2),
    (Reg::SHARED_BASE, 1),
    (Reg::SHARED_LIMIT, 1),
    (Reg::PRIVATE_BASE, 1),
    (Reg::PRIVATE_LIMIT, 1),
    (Reg::POPS_EXITING_WAVE_ID, 1),
    (Reg::VCCZ, 2),
    (Reg::SCC, 1),
    (Reg::LDS_DIRECT, 1),
];

/// The code of a run's first register, if the target has the run.
#[inline]
fn run_code(target: &Target, first: Reg) -> Option<u32> {
    let generation = target.generation();
    let (gfx9, gfx11) = (generation >= Generation::Gfx9, generation >= Generation::Gfx11);
    let apertures = target.has(Feature::ApertureRegs);
    let (present, code) = match first {
        Reg::VCC => (true, 106),
        Reg::EXEC => (true, 126),
        Reg::NULL => (target.has(Feature::NullRegister), 125 - u32::from(gfx11)),
        Reg::M0 => (true, 124 + u32::from(gfx11)),
        Reg::TTMP0 => (true, if gfx9 { 108 } else { 112 }),
        Reg::FLAT_SCRATCH => (target.has(Feature::FlatScratchRegister), target.limits().sgprs.into()),
        Reg::XNACK_MASK => (target.has(Feature::XnackSupport) && generation < Generation::Gfx10, 104),
        Reg::TBA => (!gfx9, 108),
        Reg::TMA => (!gfx9, 110),
        Reg::SHARED_BASE => (apertures, 235),
        Reg::SHARED_LIMIT => (apertures, 236),
        Reg::PRIVATE_BASE => (apertures, 237),
        Reg::PRIVATE_LIMIT => (apertures, 238),
        Reg::POPS_EXITING_WAVE_ID => (apertures && !gfx11, 239),
        Reg::VCCZ => (!gfx11, 251),
        Reg::SCC => (true, 253),
        Reg::LDS_DIRECT => (!gfx11 && !target.has(Feature::Cdna2Insts), 254),
        // The last four trap registers.
        _ => (gfx9, 120),
    };
    present.then_some(code)
}

fn special_code(target: &Target, index: u16) -> Option<u32> {
    let &(first, _) = RUNS.iter().find(|(first, count)| (first.index..first.index + count).contains(&index))?;
    Some(run_code(target, first)? + u32::from(index - first.index))
}

/// The code of a scalar register, if the target has all of it.
#[inline]
pub fn scalar_code(target: &Target, reg: Reg) -> Option<u32> {
    let last = reg.index.checked_add(u16::from(reg.dwords).checked_sub(1)?)?;
    if last < target.limits().sgprs {
        return Some(reg.index.into());
    }
    if reg == target.vcc() || reg == target.exec() {
        return run_code(target, Reg { dwords: 2, ..reg });
    }
    let in_traps = reg.index >= Reg::TTMP0.index && last < Reg::M0.index && special_code(target, last).is_some();
    if in_traps || reg.name().is_some() { special_code(target, reg.index) } else { None }
}

/// The register that a code names as an operand of this size.
#[inline]
pub fn scalar_register(target: &Target, code: u32, dwords: u8) -> Option<Reg> {
    if code < target.limits().sgprs.into() {
        return Some(Reg::sgpr(code as u16, dwords));
    }
    let index = RUNS.iter().find_map(|&(first, count)| {
        let offset = code.checked_sub(run_code(target, first)?).filter(|&offset| offset < count.into())?;
        Some(first.index + offset as u16)
    })?;
    let has_one_dword = index == Reg::NULL.index || index >= Reg::POPS_EXITING_WAVE_ID.index;
    Some(Reg::sgpr(index, if has_one_dword { 1 } else { dwords }))
}

/// What a scalar field of a memory instruction holds when it is not used.
#[inline]
pub fn no_scalar(target: &Target) -> u32 {
    run_code(target, Reg::NULL).unwrap_or(0x7f)
}
