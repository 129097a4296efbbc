//! The address spaces, and checked access to the bytes in them.

use std::collections::VecDeque;

use wavec_launch::Memory;

use crate::FaultKind;
use crate::hardware::Hardware;
use crate::wave::{Step, Trap, extend_with_junk, junk};

pub const SHARED_APERTURE: u64 = 1 << 48;
pub const PRIVATE_APERTURE: u64 = 2 << 48;
/// The address of the dispatch's scratch memory: below every buffer, and so close to a multiple of 4 GiB that adding
/// a wave's offset carries.
pub const SCRATCH_BASE: u64 = (2 << 32) - 1024;
const SCRATCH_WINDOW: std::ops::Range<u64> = 1 << 32..4 << 32;

/// Where a wave's scratch starts, from [`SCRATCH_BASE`]. It is never 0, so that code must add it.
#[inline]
pub fn wave_scratch_offset(wave: u32, wave_bytes: u32) -> u32 {
    (wave + 1) * wave_bytes.next_multiple_of(1024).max(1024)
}

/// Where one lane's access goes.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    Global(u64),
    Lds(u32),
    /// In memory that interleaves lanes: each `element` bytes of a lane are `pitch` bytes from the next.
    Swizzled {
        base: u64,
        offset: u32,
        element: u32,
        pitch: u32,
    },
}

impl Place {
    /// The address of the byte at `at`, and how many bytes follow it without a gap.
    #[inline(always)]
    fn run(self, at: usize) -> (u64, usize) {
        match self {
            Place::Global(address) => (address.wrapping_add(at as u64), usize::MAX),
            Place::Lds(address) => (u64::from(address) + at as u64, usize::MAX),
            Place::Swizzled { base, offset, element, pitch } => {
                let offset = offset.wrapping_add(at as u32);
                let within = offset & (element - 1);
                let distance = u64::from(offset >> element.trailing_zeros()) * u64::from(pitch) + u64::from(within);
                (base.wrapping_add(distance), (element - within) as usize)
            }
        }
    }

    pub fn is_aligned(self, alignment: usize) -> bool {
        self.run(0).0.is_multiple_of(alignment as u64)
    }
}

pub fn memory_fault(message: impl ToString) -> Box<Trap> {
    Trap::new(FaultKind::Memory, message)
}

/// A load into LDS that its wave has not waited for.
struct Fill {
    /// Its place among the wave's loads.
    position: u64,
    words: Vec<u32>,
}

/// A workgroup's local data share.
#[derive(Default)]
pub struct Lds {
    bytes: Vec<u8>,
    /// For each word, how many loads are still to write it.
    unfinished: Vec<u32>,
    fills: Vec<VecDeque<Fill>>,
    fill_count: usize,
}

impl Lds {
    pub fn new(size: u32, waves: usize) -> Lds {
        let mut lds = Lds { fills: (0..waves).map(|_| VecDeque::new()).collect(), ..Lds::default() };
        extend_with_junk(&mut lds.bytes, size as usize);
        lds
    }

    /// Writes what a load brings, which nothing else may touch until the wave has waited for the load.
    pub fn fill(&mut self, wave: u32, position: u64, address: u32, data: &[u8]) -> Step {
        let size = self.bytes.len();
        let range = address as usize..address as usize + data.len();
        self.bytes.get_mut(range.clone()).ok_or_else(|| lds_fault(address, data.len(), size))?.copy_from_slice(data);
        self.unfinished.resize(size.div_ceil(4), 0);
        let fills = &mut self.fills[wave as usize];
        if fills.back().is_none_or(|fill| fill.position != position) {
            fills.push_back(Fill { position, words: Vec::new() });
            self.fill_count += 1;
        }
        let words = range.start / 4..range.end.div_ceil(4);
        self.unfinished[words.clone()].iter_mut().for_each(|count| *count += 1);
        fills.back_mut().into_iter().for_each(|fill| fill.words.extend(words.clone().map(|word| word as u32)));
        Ok(())
    }

    /// Notes that a wave's loads up to `position` are complete.
    #[inline]
    pub fn complete_fills(&mut self, wave: u32, position: u64) {
        while self.fill_count > 0
            && let Some(fill) = self.fills[wave as usize].pop_front_if(|fill| fill.position <= position)
        {
            fill.words.iter().for_each(|&word| self.unfinished[word as usize] -= 1);
            self.fill_count -= 1;
        }
    }

    #[inline]
    fn rest(&mut self, address: u32, size: usize) -> Step<&mut [u8]> {
        let start = address as usize;
        if self.fill_count > 0 && self.unfinished.iter().skip(start / 4).take(size.div_ceil(4)).any(|&count| count > 0)
        {
            let message = format!("LDS address {address:#x} is used before the wait for a load that writes it");
            return Err(Trap::new(FaultKind::MissingWait, message));
        }
        Ok(self.bytes.get_mut(start..).unwrap_or_default())
    }
}

fn lds_fault(address: u32, size: usize, limit: usize) -> Box<Trap> {
    memory_fault(format!(
        "an access of {size} bytes at LDS address {address:#x} is outside the workgroup's {limit} bytes"
    ))
}

/// All the memory that a wave can reach, but for its own scratch.
pub struct Spaces<'a> {
    pub memory: &'a mut Memory,
    pub lds: &'a mut Lds,
    pub hardware: &'a Hardware,
    /// The size of a wave's scratch.
    pub scratch_bytes: u32,
}

/// A wave's scratch memory.
pub struct Scratch<'a> {
    pub wave: u32,
    pub lanes: u32,
    pub bytes: &'a mut Vec<u8>,
}

/// Copies a load's bytes. An aligned load cannot cross a page, so compilers let it run past the end of an object:
/// what lies beyond is junk.
#[inline]
fn copy_available(available: &[u8], address: u64, data: &mut [u8]) -> bool {
    match available.get(..data.len()) {
        Some(bytes) => copy(data, bytes),
        None if !available.is_empty() && address.is_multiple_of(data.len().next_power_of_two() as u64) => {
            data.iter_mut().enumerate().for_each(|(at, byte)| *byte = junk(0).to_le_bytes()[at % 4]);
            data[..available.len()].copy_from_slice(available);
        }
        None => return false,
    }
    true
}

/// Spares the usual sizes a call of `memcpy`.
#[inline(always)]
fn copy(to: &mut [u8], from: &[u8]) {
    match to.len() {
        2 => to[..2].copy_from_slice(&from[..2]),
        4 => to[..4].copy_from_slice(&from[..4]),
        8 => to[..8].copy_from_slice(&from[..8]),
        16 => to[..16].copy_from_slice(&from[..16]),
        _ => to.copy_from_slice(from),
    }
}

impl Spaces<'_> {
    #[inline(always)]
    pub fn read(&mut self, scratch: &mut Scratch, place: Place, data: &mut [u8]) -> Step {
        match place {
            Place::Global(address) if copy_available(self.memory.rest(address), address, data) => Ok(()),
            Place::Global(address) => self.memory.read(address, data.len()).map(drop).map_err(memory_fault),
            Place::Lds(address) if copy_available(self.lds.rest(address, data.len())?, address.into(), data) => Ok(()),
            Place::Lds(address) => Err(lds_fault(address, data.len(), self.lds.bytes.len())),
            Place::Swizzled { .. } => {
                self.each_run(scratch, place, data.len(), |at, bytes| copy(&mut data[at..][..bytes.len()], bytes))
            }
        }
    }

    #[inline(always)]
    pub fn write(&mut self, scratch: &mut Scratch, place: Place, data: &[u8]) -> Step {
        let limit = self.lds.bytes.len();
        let bytes = match place {
            Place::Global(address) => self.memory.write(address, data.len()).map_err(memory_fault)?,
            Place::Lds(address) => self
                .lds
                .rest(address, data.len())?
                .get_mut(..data.len())
                .ok_or_else(|| lds_fault(address, data.len(), limit))?,
            Place::Swizzled { .. } => {
                return self.each_run(scratch, place, data.len(), |at, bytes| copy(bytes, &data[at..][..bytes.len()]));
            }
        };
        copy(bytes, data);
        Ok(())
    }

    /// Visits the pieces of a swizzled access, each with its position in the access.
    #[inline(always)]
    fn each_run(
        &mut self,
        scratch: &mut Scratch,
        place: Place,
        size: usize,
        mut visit: impl FnMut(usize, &mut [u8]),
    ) -> Step {
        let mut at = 0;
        while at < size {
            let (address, length) = place.run(at);
            let length = length.min(size - at);
            visit(
                at,
                match place {
                    Place::Swizzled { base, .. } if SCRATCH_WINDOW.contains(&base) => {
                        self.scratch_run(scratch, address, length)?
                    }
                    _ => self.memory.write(address, length).map_err(memory_fault)?,
                },
            );
            at += length;
        }
        Ok(())
    }

    #[inline(always)]
    fn scratch_run<'s>(&self, scratch: &'s mut Scratch, address: u64, size: usize) -> Step<&'s mut [u8]> {
        let start =
            address.wrapping_sub(SCRATCH_BASE + u64::from(wave_scratch_offset(scratch.wave, self.scratch_bytes)));
        if start.saturating_add(size as u64) > self.scratch_bytes.into() {
            let lanes = scratch.lanes;
            let (offset, limit) = ((start as i64).div_euclid(i64::from(lanes) * 4) * 4, self.scratch_bytes / lanes);
            return Err(memory_fault(format!(
                "private address {offset:#x} is outside the work-item's {limit} bytes of scratch"
            )));
        }
        let end = start as usize + size;
        if scratch.bytes.len() < end {
            extend_with_junk(scratch.bytes, end.next_multiple_of(1024));
        }
        Ok(&mut scratch.bytes[start as usize..end])
    }
}
