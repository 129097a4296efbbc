//! Buffer instructions: resources, swizzling and range checks.
//!
//! Sources: "Buffer Addressing" in section 8.1.5 of the Vega manual, 9.1.5 of CDNA 3's and 9.4 of RDNA 3's.

use super::spaces::{SCRATCH_BASE, Spaces};
use super::targets::{Swizzle, Targets, forbid};
use super::transfer::{Registers, Transfer};
use crate::fault::Step;
use crate::hardware::{Hardware, Layout};
use crate::instruction::{Instruction, Operand};
use crate::lanes::per_lane;
use crate::wave::Wave;

#[derive(Clone, Copy, PartialEq, Eq)]
enum RangeCheck {
    None,
    /// The offset against the size in bytes.
    Bytes,
    Index,
    /// The index, and the offset against the stride.
    IndexAndOffset,
    /// Only that the buffer is not empty.
    NotEmpty,
}

pub struct Resource {
    pub base: u64,
    pub stride: u32,
    pub records: u32,
    /// The bytes that stay together in a swizzled buffer.
    element: Option<u32>,
    index_stride: u32,
    adds_lane: bool,
    /// On RDNA, the range check that the resource selects.
    selected_check: Option<RangeCheck>,
    /// A resource without a format is unbound: it reads as zero and takes no writes.
    unbound: bool,
}

const SWIZZLE_ENABLE: u32 = 1 << 31;
const ADD_LANE: u32 = 1 << 23;

impl Resource {
    pub fn read(wave: &Wave, operand: Operand, hardware: &Hardware) -> Resource {
        let [low, high, records, flags] = wave.words(operand).first_chunk().copied().unwrap_or_default();
        let layout = hardware.resource_layout;
        let element = match layout {
            Layout::Gfx11 => [None, Some(4), Some(8), Some(16)][(high >> 30) as usize],
            _ if high & SWIZZLE_ENABLE == 0 => None,
            Layout::Gfx6 => Some(2 << (flags >> 19 & 3)),
            _ => Some(4),
        };
        let (stride, adds_lane) = (high >> 16 & 0x3fff, flags & ADD_LANE != 0);
        let is_rdna = layout >= Layout::Gfx10;
        let selected_check = is_rdna.then_some(match flags >> 28 & 3 {
            0 => RangeCheck::IndexAndOffset,
            1 => RangeCheck::Index,
            2 => RangeCheck::NotEmpty,
            _ if element.is_some() && stride != 0 => RangeCheck::IndexAndOffset,
            _ => RangeCheck::Bytes,
        });
        let format = if is_rdna { flags >> 12 & 0x7f } else { flags >> 15 & 15 };
        let (base, index_stride) = (u64::from(low) | u64::from(high & 0xffff) << 32, 8 << (flags >> 21 & 3));
        let unbound = format == 0 && !adds_lane;
        Resource { base, stride, records, element, index_stride, adds_lane, selected_check, unbound }
    }

    fn check(&self, instruction: &Instruction) -> RangeCheck {
        let modifiers = &instruction.modifiers;
        self.selected_check.unwrap_or(match () {
            _ if modifiers.addr64 || (self.adds_lane && !modifiers.idxen) => RangeCheck::None,
            _ if modifiers.idxen && self.stride != 0 => RangeCheck::Index,
            _ => RangeCheck::Bytes,
        })
    }
}

/// The resource through which the runtime gives a dispatch its scratch memory.
pub fn scratch_resource(hardware: &Hardware, lanes: usize) -> [u32; 4] {
    let flags = ADD_LANE | (lanes.ilog2() - 3) << 21;
    let flags = match hardware.resource_layout {
        Layout::Gfx6 => flags | 1 << 19,
        Layout::Gfx9 => flags,
        Layout::Gfx10 | Layout::Gfx11 => flags | 2 << 28,
    };
    [SCRATCH_BASE as u32, (SCRATCH_BASE >> 32) as u32 | SWIZZLE_ENABLE, u32::MAX, flags]
}

#[inline(always)]
pub fn execute(transfer: Transfer, wave: &mut Wave, instruction: &Instruction, spaces: &mut Spaces) -> Step {
    let ([address, resource, scalar_offset, data, _], modifiers) = (instruction.sources, &instruction.modifiers);
    let (resource, scalar_offset) = (Resource::read(wave, resource, spaces.hardware), wave.word(scalar_offset));
    let (check, layout) = (resource.check(instruction), spaces.hardware.resource_layout);
    let byte_limit = resource.records.saturating_sub(if layout == Layout::Gfx9 { 0 } else { scalar_offset });
    let lds_address = modifiers.to_lds.then(|| super::lds::fill_address(wave, instruction));
    let registers = &Registers { result: instruction.results[0], data, lds_address, ..Registers::default() };
    let (offset_limit, index_limit) = match check {
        _ if resource.unbound && !modifiers.addr64 => (Some(0), None),
        RangeCheck::Bytes => (Some(byte_limit), None),
        RangeCheck::Index => (None, Some(resource.records)),
        RangeCheck::IndexAndOffset => (Some(resource.stride), Some(resource.records)),
        RangeCheck::NotEmpty if resource.records == 0 => (Some(0), None),
        RangeCheck::NotEmpty | RangeCheck::None => (None, None),
    };
    let (start, stride) = (resource.base.wrapping_add(scalar_offset.into()), u64::from(resource.stride));
    if address == Operand::None
        && (offset_limit, index_limit) == (None, None)
        && (resource.adds_lane, resource.element, resource.index_stride) == (true, Some(4), wave.lanes as u32)
        && transfer.run_spill(wave, spaces, registers, start, modifiers.offset as u32).is_some()
    {
        return Ok(());
    }
    let (first, second) = match wave.registers(address) {
        [] => (&[0; 64], &[0; 64]),
        [first, rest @ ..] => (first, rest.first().unwrap_or(first)),
    };
    // All ones or zero. Masks vectorize where conditions might not.
    let [has_index, has_offset, has_pointer, adds_lane] =
        [modifiers.idxen, modifiers.offen, modifiers.addr64, resource.adds_lane].map(|it| u32::from(it).wrapping_neg());
    let indices = per_lane(|lane| (first[lane] & has_index).wrapping_add(lane as u32 & adds_lane));
    let offsets = per_lane(|lane| (second[lane] & has_offset).wrapping_add(modifiers.offset as u32));
    let (bytes, unit) = (transfer.bytes as u32, transfer.bytes.min(4) as u32);
    let valid = per_lane(|lane| {
        let room = offset_limit.map_or(bytes, |limit| limit.saturating_sub(offsets[lane]).min(bytes));
        if index_limit.is_some_and(|limit| indices[lane] >= limit) { 0 } else { room & !(unit - 1) }
    });
    let base = |lane: usize| {
        start.wrapping_add(u64::from(first[lane] & has_pointer) | u64::from(second[lane] & has_pointer) << 32)
    };
    let Some(element) = resource.element else {
        let addresses =
            per_lane(|lane| base(lane).wrapping_add(u64::from(indices[lane]) * stride + u64::from(offsets[lane])));
        return transfer.run(wave, spaces, registers, &Targets { valid: Some(&valid), ..Targets::global(&addresses) });
    };
    if layout == Layout::Gfx6 {
        let is_negative = |lane: usize| ((second[lane] & has_offset) as i32) < 0;
        let complaint = "a negative offset register fails the range check before the offset is added";
        forbid(wave.exec(), is_negative, |_| complaint)?;
    }
    let addresses = per_lane(|lane| {
        let column = indices[lane] & (resource.index_stride - 1);
        base(lane).wrapping_add(u64::from(indices[lane] - column) * stride + u64::from(column * element))
    });
    let swizzle = Swizzle { lanes: u64::MAX, offsets, element, pitch: element * resource.index_stride };
    let targets = Targets { addresses: &addresses, in_lds: 0, swizzle: Some(&swizzle), valid: Some(&valid) };
    transfer.run(wave, spaces, registers, &targets)
}
