//! Where the lanes of one access point.

use super::spaces::Place;
use super::watch::Space;
use crate::fault::{Step, memory_fault};
use crate::lanes::{Lanes, Row, any_of, lanes_of, mask_where, per_lane, set_where, whole_halves};
use crate::wave::Wave;

/// Memory that interleaves lanes. See [`Place::Swizzled`].
pub struct Swizzle {
    /// The lanes that point into it.
    pub lanes: u64,
    pub offsets: Row,
    pub element: u32,
    pub pitch: u32,
}

pub struct Targets<'a> {
    /// An address in global memory or LDS, or the base of a swizzled one.
    pub addresses: &'a [u64; 64],
    /// The lanes that point into LDS.
    pub in_lds: u64,
    pub swizzle: Option<&'a Swizzle>,
    /// How many of each lane's bytes are within range, if not all. The others read as zero and are not written.
    pub valid: Option<&'a Lanes>,
}

/// A lane's place, and how many of its bytes are within range.
pub type Target = (Place, usize);

/// How far a window extends on either side of its first lane's address.
const REACH: u32 = 1 << 30;

/// Accesses that lie near each other in one address space, so that one check of bounds serves them all.
pub struct Window {
    pub space: Space,
    pub start: u64,
    pub length: usize,
    /// The lanes that are within range. Each of the others has the offset of one of these.
    pub lanes: u64,
    /// A lane's access is `pieces` runs of bytes, each `pitch` bytes from the last.
    pub pieces: usize,
    pub pitch: usize,
}

/// Faults in the first of the `active` lanes that `is_wrong`, if there is one.
#[inline(always)]
pub fn forbid<T: ToString>(active: u64, is_wrong: impl Fn(usize) -> bool, complaint: impl FnOnce(usize) -> T) -> Step {
    let wrong = lanes_of(if any_of(active, &is_wrong) { active } else { 0 }).find(|&lane| is_wrong(lane));
    wrong.map_or(Ok(()), |lane| Err(memory_fault(complaint(lane)).in_lane(lane)))
}

impl<'a> Targets<'a> {
    pub fn global(addresses: &'a [u64; 64]) -> Self {
        Targets { addresses, in_lds: 0, swizzle: None, valid: None }
    }

    /// For an access of `bytes` bytes.
    pub fn of_lane(&self, lane: usize, bytes: usize) -> Target {
        let address = self.addresses[lane];
        let place = match self.swizzle {
            Some(&Swizzle { lanes, ref offsets, element, pitch }) if lanes >> lane & 1 != 0 => {
                Place::Swizzled { base: address, offset: offsets[lane], element, pitch }
            }
            _ if self.in_lds >> lane & 1 != 0 => Place::Lds(address as u32),
            _ => Place::Global(address),
        };
        (place, self.valid.map_or(bytes, |valid| valid[lane] as usize))
    }

    /// The window of an access of `bytes` bytes by the active lanes, if it has one. Sets each lane's offset in it.
    #[inline(always)]
    pub fn window(&self, wave: &Wave, bytes: usize, offsets: &mut Lanes) -> Option<Window> {
        let active = wave.exec();
        let lanes = match self.valid {
            Some(valid) if any_of(active, |lane| (valid[lane] != 0) & (valid[lane] != bytes as u32)) => {
                return None;
            }
            Some(valid) => active & mask_where(|lane| valid[lane] != 0),
            None => active,
        };
        let Some(first) = lanes_of(lanes).next() else {
            return Some(Window { space: Space::Lds, start: 0, length: 0, lanes, pieces: 1, pitch: 0 });
        };
        let (space, unswizzled);
        let (starts, pieces, pitch) = match self.swizzle.filter(|swizzle| swizzle.lanes & lanes != 0) {
            Some(&Swizzle { lanes: swizzled, ref offsets, element, pitch }) => {
                let straddles = any_of(lanes, |lane| offsets[lane] % 4 + bytes.min(4) as u32 > 4);
                space = self.of_lane(first, bytes).0.space();
                if element != 4 || space != Space::Private || straddles || lanes & !swizzled != 0 {
                    return None;
                }
                let distance = |offset: u32| u64::from(offset / 4) * u64::from(pitch) + u64::from(offset % 4);
                unswizzled = per_lane(|lane| self.addresses[lane].wrapping_add(distance(offsets[lane])));
                (&*unswizzled, bytes.div_ceil(4), pitch as usize)
            }
            None if lanes & self.in_lds != 0 && lanes & !self.in_lds != 0 => return None,
            None => {
                space = if lanes & self.in_lds != 0 { Space::Lds } else { Space::Global };
                (self.addresses, 1, 0)
            }
        };
        let origin = starts[first % 64].wrapping_sub(REACH.into());
        set_where(offsets, wave.all_lanes, |lane, _| {
            let distance = starts[lane].wrapping_sub(origin);
            distance as u32 | u32::from((distance >> 32) as u32 != 0).wrapping_neg()
        });
        let length = (pieces - 1) * pitch + if pieces > 1 { 4 } else { bytes };
        Window { space, start: origin, length, lanes, pieces, pitch }.spread(wave, offsets)
    }
}

impl Window {
    /// [`Targets::window`] for addresses in LDS.
    #[inline(always)]
    pub fn of_lds(wave: &Wave, addresses: &Lanes, bytes: usize, offsets: &mut Lanes) -> Option<Window> {
        let lanes = wave.exec();
        let first = addresses[lanes_of(lanes).next()? % 64];
        set_where(offsets, wave.all_lanes, |lane, _| addresses[lane].wrapping_sub(first).wrapping_add(REACH));
        let start = u64::from(first).wrapping_sub(REACH.into());
        Window { space: Space::Lds, start, length: bytes, lanes, pieces: 1, pitch: 0 }.spread(wave, offsets)
    }

    /// The rows of scratch that hold `bytes` bytes at `offset` for every lane, if they are whole words.
    #[inline(always)]
    pub fn of_spill(wave: &Wave, base: u64, offset: u32, bytes: usize) -> Option<Window> {
        let (pieces, pitch) = (bytes / 4, wave.lanes * 4);
        let first = Place::Swizzled { base, offset, element: 4, pitch: pitch as u32 };
        let (space, start) = (first.space(), first.run(0).0);
        (space == Space::Private && pieces > 0 && offset.is_multiple_of(4)).then_some(Window {
            space,
            start,
            length: pieces * pitch,
            lanes: wave.exec(),
            pieces,
            pitch,
        })
    }

    /// From one access at `start`, to those of all lanes. `offsets` come as distances from `start`, and the first is
    /// [`REACH`].
    #[inline(always)]
    fn spread(self, wave: &Wave, offsets: &mut Lanes) -> Option<Window> {
        set_where(offsets, wave.all_lanes & !self.lanes, |_, _| REACH);
        let (mut least, mut most) = (REACH, REACH);
        for &distance in &offsets[..whole_halves(wave.lanes)] {
            (least, most) = (least.min(distance), most.max(distance));
        }
        set_where(offsets, wave.all_lanes, |_, distance| distance - least);
        let (start, length) = (self.start.wrapping_add(least.into()), self.length + (most - least) as usize);
        (most < 2 * REACH).then_some(Window { start, length, ..self })
    }
}
