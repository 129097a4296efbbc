//! Flat, global and scratch instructions.

use std::cell::Cell;

use super::spaces::{PRIVATE_APERTURE, Place, SCRATCH_BASE, SHARED_APERTURE, Spaces, memory_fault};
use super::transfer::{Registers, Transfer};
use crate::FaultKind;
use crate::hardware::FlatScratch;
use crate::instruction::{Instruction, Operand, scalar};
use crate::rules::Reach;
use crate::wave::{Step, Trap, Wave};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Segment {
    Flat,
    Global,
    Scratch,
}

pub fn execute(
    transfer: Transfer,
    segment: Segment,
    wave: &mut Wave,
    instruction: &Instruction,
    spaces: &mut Spaces,
) -> Step<Reach> {
    let ([address, scalar_base, data, ..], modifiers) = (instruction.sources, &instruction.modifiers);
    let (hardware, offset, bytes) = (spaces.hardware, modifiers.offset, transfer.bytes);
    let lds_address = modifiers.to_lds.then(|| super::lds::fill_address(wave, instruction));
    let registers = Registers { result: instruction.results[0], data, lds_address, ..Registers::default() };
    let low = if transfer.by_lane { std::array::from_fn(|lane| lane as u32 * 4) } else { wave.register(address, 0) };
    let high = wave.registers(address).get(1).copied().unwrap_or([0; 64]);
    let base = wave.uniform(scalar_base);
    let pointer = |lane: usize| base.wrapping_add(u64::from(low[lane]) | u64::from(high[lane]) << 32);
    let scratch_base = match hardware.flat_scratch {
        FlatScratch::Offset => SCRATCH_BASE + (wave.pair(scalar::FLAT_SCRATCH) >> 32) * 256,
        _ => wave.pair(scalar::FLAT_SCRATCH),
    };
    let pitch = wave.lanes as u32 * 4;
    let private = |lane: usize, start: u32| {
        let (base, offset) = (scratch_base.wrapping_add(lane as u64 * 4), start.wrapping_add_signed(offset));
        Place::Swizzled { base, offset, element: 4, pitch }
    };
    let reach = Cell::new(Reach::default());
    match segment {
        Segment::Global if transfer.transposed_bits.is_some() && wave.lanes == 64 => {
            return Err(Trap::new(FaultKind::Unsupported, "the emulator models this instruction only with 32 lanes"));
        }
        Segment::Global => {
            let target = |lane| Ok((Place::Global(pointer(lane).wrapping_add_signed(offset.into())), bytes));
            transfer.run(wave, spaces, registers, target)?;
            transfer.transpose(wave, registers.result, 8)?;
        }
        Segment::Scratch => transfer.run(wave, spaces, registers, |lane| {
            if !hardware.signed_scratch_base && ((low[lane] | base as u32) as i32) < 0 {
                return Err(memory_fault(
                    "a scratch address register is negative, which this processor does not allow",
                ));
            }
            let uniform = (base as u32).wrapping_add_signed(offset);
            let has_both = address != Operand::None && scalar_base != Operand::None;
            if hardware.scratch_swizzle_carry_bug && has_both && (low[lane] & 3) + (uniform & 3) > 3 {
                return Err(memory_fault(
                    "the two parts of a scratch address carry out of bit 1, which this processor swizzles wrongly",
                ));
            }
            Ok((private(lane, pointer(lane) as u32), bytes))
        })?,
        Segment::Flat if hardware.flat_offset_bug && offset != 0 => {
            return Err(Trap::new(
                FaultKind::Hazard,
                "this processor ignores the offset of a flat access (FlatSegmentOffsetBug)",
            ));
        }
        Segment::Flat => transfer.run(wave, spaces, registers, |lane| {
            // The register alone picks the aperture, before the offset is added.
            let place = match pointer(lane) & !0xffff_ffff {
                SHARED_APERTURE => Place::Lds(low[lane].wrapping_add_signed(offset)),
                PRIVATE_APERTURE => private(lane, low[lane]),
                _ => Place::Global(pointer(lane).wrapping_add_signed(offset.into())),
            };
            let in_lds = matches!(place, Place::Lds(_));
            reach.update(|reach| Reach { lds: reach.lds || in_lds, memory: reach.memory || !in_lds });
            Ok((place, bytes))
        })?,
    }
    Ok(reach.get())
}
