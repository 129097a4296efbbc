//! The address spaces, and checked access to the bytes in them.

use wavec_launch::Memory;

use super::local::Lds;
use super::targets::Window;
use super::watch::{Space, Watch};
use crate::fault::{Step, memory_fault};
use crate::hardware::Hardware;
use crate::wave::{Junk, Wave};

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
    pub fn run(self, at: usize) -> (u64, usize) {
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

    #[inline(always)]
    pub fn space(self) -> Space {
        match self {
            Place::Lds(_) => Space::Lds,
            Place::Swizzled { base, .. } if SCRATCH_WINDOW.contains(&base) => Space::Private,
            _ => Space::Global,
        }
    }

    pub fn is_aligned(self, alignment: usize) -> bool {
        self.run(0).0.is_multiple_of(alignment as u64)
    }
}

/// A wave's scratch memory.
pub struct Scratch<'a> {
    pub bytes: &'a mut Vec<u8>,
    pub limit: u32,
    pub wave: u32,
    pub lanes: u32,
}

/// All the memory that a wave can reach.
pub struct Spaces<'a> {
    pub memory: &'a mut Memory,
    pub lds: &'a mut Lds,
    pub scratch: Scratch<'a>,
    pub hardware: &'a Hardware,
    pub junk: Junk,
    pub watch: Option<&'a mut Watch>,
    /// The lane whose access this is.
    pub lane: usize,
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
    /// The bytes of a window, if reading them needs no further check.
    #[inline(always)]
    pub fn readable(&mut self, window: &Window) -> Option<&[u8]> {
        match window.space {
            Space::Global => {
                Some(self.memory.read_up_to(window.start, window.length)).filter(|it| it.len() == window.length)
            }
            _ => self.writable(window, std::iter::empty(), 0).map(|bytes| &*bytes),
        }
    }

    /// The same for writing `size` bytes at each of the `offsets`.
    #[inline(always)]
    pub fn writable(
        &mut self,
        window: &Window,
        offsets: impl Iterator<Item = usize>,
        size: usize,
    ) -> Option<&mut [u8]> {
        let &Window { start, length, .. } = window;
        match window.space {
            Space::Global => self.memory.write_pieces(start, length, offsets, size).ok(),
            Space::Lds => self.lds.settled()?.get_mut(start as usize..)?.get_mut(..length),
            Space::Private => self.scratch.run(start, length, self.junk).ok(),
        }
    }

    /// An aligned load cannot cross a page, so compilers let it run past the end of an object. What lies there is junk.
    #[inline(always)]
    pub fn read(&mut self, place: Place, data: &mut [u8]) -> Step {
        let available = match place {
            Place::Global(address) => self.memory.read_up_to(address, data.len()),
            Place::Lds(address) => self.lds.rest(address, data.len())?,
            Place::Swizzled { .. } => {
                return self
                    .each_run(place, data.len(), false, |at, bytes| copy(&mut data[at..][..bytes.len()], bytes));
            }
        };
        let size = available.len().min(data.len());
        if size == data.len() {
            copy(data, &available[..size]);
        } else if size > 0 && place.is_aligned(data.len().next_power_of_two()) {
            let junk = self.junk.word(0).to_le_bytes();
            data.iter_mut().enumerate().for_each(|(at, byte)| *byte = junk[at % 4]);
            data[..size].copy_from_slice(&available[..size]);
        } else if let Place::Lds(address) = place {
            return Err(self.lds.out_of_bounds(address, data.len()));
        } else {
            self.memory.read(place.run(0).0, data.len()).map_err(memory_fault)?;
        }
        if let Some(watch) = &mut self.watch {
            watch.read(self.memory, place.space(), place.run(0).0, self.lane, &mut data[..size]);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn write(&mut self, place: Place, data: &[u8]) -> Step {
        let bytes = match place {
            Place::Global(address) => self.memory.write(address, data.len()).map_err(memory_fault)?,
            Place::Lds(address) => match self.lds.rest(address, data.len())?.get_mut(..data.len()) {
                Some(bytes) => bytes,
                None => return Err(self.lds.out_of_bounds(address, data.len())),
            },
            Place::Swizzled { .. } => {
                return self.each_run(place, data.len(), true, |at, bytes| copy(bytes, &data[at..][..bytes.len()]));
            }
        };
        let Some(watch) = &mut self.watch else {
            copy(bytes, data);
            return Ok(());
        };
        watch.record(place.space(), place.run(0).0, self.lane, data, Some(bytes));
        match (&mut watch.weak, place) {
            (Some(weak), Place::Global(address)) => weak.write(self.memory, address, data, watch.is_update),
            _ => copy(bytes, data),
        }
        Ok(())
    }

    /// Writes what a load into LDS brings.
    pub fn fill_lds(&mut self, wave: &Wave, address: u32, data: &[u8]) -> Step {
        if let Some(watch) = &mut self.watch {
            let old = self.lds.bytes.get(address as usize..).and_then(|rest| rest.get(..data.len()));
            watch.record(Space::Lds, address.into(), self.lane, data, old);
        }
        self.lds.fill(wave, address, data)
    }

    /// Visits the pieces of a swizzled access, each with its position in the access.
    #[inline(always)]
    fn each_run(&mut self, place: Place, size: usize, writes: bool, mut visit: impl FnMut(usize, &mut [u8])) -> Step {
        let mut at = 0;
        while at < size {
            let (address, length) = place.run(at);
            let bytes = match place.space() {
                Space::Private => self.scratch.run(address, length.min(size - at), self.junk)?,
                _ => self.memory.write(address, length.min(size - at)).map_err(memory_fault)?,
            };
            visit(at, bytes);
            if let Some(watch) = &mut self.watch {
                watch.record(place.space(), address, self.lane, bytes, writes.then_some(&[]));
            }
            at += bytes.len();
        }
        Ok(())
    }
}

impl Scratch<'_> {
    #[inline(always)]
    fn run(&mut self, address: u64, size: usize, junk: Junk) -> Step<&mut [u8]> {
        let start = address.wrapping_sub(SCRATCH_BASE + u64::from(wave_scratch_offset(self.wave, self.limit)));
        if start.saturating_add(size as u64) > self.limit.into() {
            let (offset, limit) = ((start as i64).div_euclid(i64::from(self.lanes) * 4) * 4, self.limit / self.lanes);
            return Err(memory_fault(format!(
                "private address {offset:#x} is outside the work-item's {limit} bytes of scratch"
            )));
        }
        let end = start as usize + size;
        if self.bytes.len() < end {
            junk.extend(self.bytes, end.next_multiple_of(1024));
        }
        Ok(&mut self.bytes[start as usize..end])
    }
}
