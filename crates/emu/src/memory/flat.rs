//! Flat, global and scratch instructions.

use super::spaces::{PRIVATE_APERTURE, SCRATCH_BASE, SHARED_APERTURE, Spaces};
use super::targets::{Swizzle, Targets, forbid};
use super::transfer::{Registers, Transfer};
use crate::fault::{FaultKind, Step, Trap, unsupported};
use crate::hardware::{FlatScratch, Hardware};
use crate::instruction::{Instruction, Operand, scalar};
use crate::lanes::{Lanes, mask_where, per_lane};
use crate::rules::Reach;
use crate::wave::Wave;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Segment {
    Flat,
    Global,
    Scratch,
}

#[inline(always)]
pub fn execute(
    transfer: Transfer,
    segment: Segment,
    wave: &mut Wave,
    instruction: &Instruction,
    spaces: &mut Spaces,
) -> Step<Reach> {
    let ([address, scalar_base, data, ..], modifiers) = (instruction.sources, &instruction.modifiers);
    let (hardware, offset, exec) = (spaces.hardware, modifiers.offset, wave.exec());
    let lds_address = modifiers.to_lds.then(|| super::lds::fill_address(wave, instruction));
    let registers = &Registers { result: instruction.results[0], data, lds_address, ..Registers::default() };
    let scratch_base = match hardware.flat_scratch {
        FlatScratch::Offset => SCRATCH_BASE + (wave.pair(scalar::FLAT_SCRATCH) >> 32) * 256,
        _ => wave.pair(scalar::FLAT_SCRATCH),
    };
    if segment == Segment::Scratch
        && address == Operand::None
        && let base @ 0.. = wave.word(scalar_base) as i32
        && transfer.run_spill(wave, spaces, registers, scratch_base, base.wrapping_add(offset) as u32).is_some()
    {
        return Ok(Reach::default());
    }
    let low = if transfer.by_lane { per_lane(|lane| lane as u32 * 4) } else { wave.register(address, 0) };
    let (high, base) = (wave.registers(address).get(1).unwrap_or(&[0; 64]), wave.uniform(scalar_base));
    let pointers = per_lane(|lane| base.wrapping_add(u64::from(low[lane]) | u64::from(high[lane]) << 32));
    let global = |lane: usize| pointers[lane].wrapping_add_signed(offset.into());
    if segment == Segment::Global {
        if transfer.transposed_bits.is_some() && wave.lanes == 64 {
            return unsupported("this instruction with 64 lanes");
        }
        transfer.run(wave, spaces, registers, &Targets::global(&per_lane(global)))?;
        return transfer.transpose(wave, registers.result, 8).map(|()| Reach::default());
    }
    let private = |lane: usize| scratch_base.wrapping_add(lane as u64 * 4);
    let offsets = per_lane(|lane| (pointers[lane] as u32).wrapping_add_signed(offset));
    let mut swizzle = Swizzle { lanes: u64::MAX, offsets, element: 4, pitch: wave.lanes as u32 * 4 };
    if segment == Segment::Scratch {
        check_scratch_address(hardware, instruction, &low, base as u32, exec)?;
        let addresses = per_lane(private);
        transfer.run(wave, spaces, registers, &Targets { swizzle: Some(&swizzle), ..Targets::global(&addresses) })?;
        return Ok(Reach::default());
    }
    if hardware.flat_offset_bug && offset != 0 {
        let message = "this processor ignores the offset of a flat access (FlatSegmentOffsetBug)";
        return Err(Trap::new(FaultKind::Hazard, message));
    }
    // The register alone picks the aperture, before the offset is added.
    let aperture = |lane: usize| pointers[lane] & !0xffff_ffff;
    let in_lds = mask_where(|lane| aperture(lane) == SHARED_APERTURE);
    swizzle.lanes = mask_where(|lane| aperture(lane) == PRIVATE_APERTURE);
    let addresses = per_lane(|lane| match aperture(lane) {
        SHARED_APERTURE => swizzle.offsets[lane].into(),
        PRIVATE_APERTURE => private(lane),
        _ => global(lane),
    });
    let targets = Targets { addresses: &addresses, in_lds, swizzle: Some(&swizzle), valid: None };
    transfer.run(wave, spaces, registers, &targets)?;
    Ok(Reach { lds: exec & in_lds != 0, memory: exec & !in_lds != 0 })
}

#[inline(always)]
fn check_scratch_address(
    hardware: &Hardware,
    instruction: &Instruction,
    vector: &Lanes,
    scalar: u32,
    exec: u64,
) -> Step {
    if !hardware.signed_scratch_base {
        let is_negative = |lane: usize| ((vector[lane] | scalar) as i32) < 0;
        forbid(exec, is_negative, |_| "a scratch address register is negative, which this processor does not allow")?;
    }
    if hardware.scratch_swizzle_carry_bug && !instruction.sources[..2].contains(&Operand::None) {
        let uniform = scalar.wrapping_add_signed(instruction.modifiers.offset);
        let carries = |lane: usize| (vector[lane] & 3) + (uniform & 3) > 3;
        let complaint = "the two parts of a scratch address carry out of bit 1, which this processor swizzles wrongly";
        forbid(exec, carries, |_| complaint)?;
    }
    Ok(())
}
