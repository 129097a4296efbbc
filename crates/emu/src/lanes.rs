//! Loops over all 64 lanes, in forms that the host's compiler vectorizes.

/// One vector register. A wave of 32 lanes uses the first half.
pub type Lanes = [u32; 64];

/// A value for each lane, placed so that the host's vectors do not cross its cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row<T = u32>(pub [T; 64]);

impl<T> std::ops::Deref for Row<T> {
    type Target = [T; 64];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> std::ops::DerefMut for Row<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// The same for `N` registers.
#[repr(align(64))]
pub struct Rows<const N: usize>(pub [Lanes; N]);

impl<const N: usize> Rows<N> {
    pub const ZERO: Self = Rows([[0; 64]; N]);
}

/// The same for any number of rows.
#[derive(Default)]
pub struct Aligned<T> {
    items: Vec<T>,
    start: usize,
}

impl<T: Copy + Default> Aligned<T> {
    pub fn new(rows: &[[T; 64]]) -> Self {
        let mut items: Vec<T> = Vec::with_capacity((rows.len() + 1) * 64);
        let start = items.as_ptr().align_offset(64).min(64);
        items.resize(start, T::default());
        items.extend_from_slice(rows.as_flattened());
        Aligned { items, start }
    }

    /// `count` rows, which hold anything.
    #[inline(always)]
    pub fn with_room(&mut self, count: usize) -> &mut [[T; 64]] {
        if self.len() < count {
            *self = Aligned::new(&vec![[T::default(); 64]; count]);
        }
        &mut self[..count]
    }
}

impl<T: Copy + Default> Clone for Aligned<T> {
    fn clone(&self) -> Self {
        if self.is_empty() { Aligned::default() } else { Aligned::new(self) }
    }
}

impl<T> std::ops::Deref for Aligned<T> {
    type Target = [[T; 64]];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        self.items[self.start..].as_chunks().0
    }
}

impl<T> std::ops::DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.items[self.start..].as_chunks_mut().0
    }
}

/// The numbers of the set bits of `mask`.
#[inline(always)]
pub fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// `width` bits of a lane's registers, from bit `at`. Those beyond the registers are zero.
#[inline]
pub fn lane_bits(registers: &[Lanes], lane: usize, at: u32, width: u32) -> u64 {
    let word = |index: u32| registers.get(index as usize).map_or(0, |register| u64::from(register[lane]));
    (word(at / 32) | word(at / 32 + 1) << 32) >> (at % 32) & u64::MAX >> (64 - width)
}

/// 32 or 64. In this form the host's compiler sees that a loop over so many needs no bounds checks and no remainder.
#[inline(always)]
pub fn whole_halves(lanes: usize) -> usize {
    lanes.clamp(32, 64) & !31
}

/// `std::array::from_fn`, but sure to be inlined.
#[inline(always)]
pub fn per_lane<T: Copy + Default>(value: impl Fn(usize) -> T) -> Row<T> {
    let mut values = Row([T::default(); 64]);
    for (lane, slot) in values.iter_mut().enumerate() {
        *slot = value(lane);
    }
    values
}

/// Each lane's bit within its half of the wave. Testing against a table vectorizes where shifting does not.
const LANE_BITS: [u32; 32] = {
    let (mut bits, mut lane) = ([0; 32], 0);
    while lane < 32 {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    bits
};

/// Zero in the lanes that are not in `mask`.
#[inline(always)]
pub fn expand_mask(mask: u64) -> Lanes {
    let mut lanes = [0; 64];
    for lane in 0..32 {
        (lanes[lane], lanes[lane + 32]) = (mask as u32 & LANE_BITS[lane], (mask >> 32) as u32 & LANE_BITS[lane]);
    }
    lanes
}

#[inline(always)]
pub fn mask_where(holds: impl Fn(usize) -> bool) -> u64 {
    let (mut low, mut high) = (0, 0);
    for (lane, bit) in LANE_BITS.iter().enumerate() {
        low |= u32::from(holds(lane)).wrapping_neg() & bit;
        high |= u32::from(holds(lane + 32)).wrapping_neg() & bit;
    }
    u64::from(low) | u64::from(high) << 32
}

/// Whether `mask & mask_where(holds)` has any lane, but quicker.
#[inline(always)]
pub fn any_of(mask: u64, holds: impl Fn(usize) -> bool) -> bool {
    let (masks, mut found) = (expand_mask(mask), false);
    for (lane, &bit) in masks.iter().enumerate() {
        found |= (bit != 0) & holds(lane);
    }
    found
}

/// Half a wave's words: `new` in the lanes of `mask`, and `old` in the others.
#[inline(always)]
pub fn blend(mask: u32, mut new: [u32; 32], old: impl Fn(usize) -> u32) -> [u32; 32] {
    if mask != u32::MAX {
        for lane in 0..32 {
            new[lane] ^= (new[lane] ^ old(lane)) & u32::from(mask & LANE_BITS[lane] == 0).wrapping_neg();
        }
    }
    new
}

/// Gives the lanes of `mask` a new `value`, from the lane's number and its old one.
#[inline(always)]
pub fn set_where(register: &mut Lanes, mask: u64, value: impl Fn(usize, u32) -> u32) {
    #[inline(always)]
    fn set_half(words: &mut [u32; 32], mask: u32, value: impl Fn(usize, u32) -> u32) {
        if mask == 0 {
            return;
        }
        // Apart from `words`, so that the host's compiler need not fear that `value` reads them.
        let mut new = [0; 32];
        for lane in 0..32 {
            new[lane] = value(lane, words[lane]);
        }
        *words = blend(mask, new, |lane| words[lane]);
    }
    if let [low, high] = register.as_chunks_mut().0 {
        set_half(low, mask as u32, &value);
        set_half(high, (mask >> 32) as u32, |lane, old| value(lane + 32, old));
    }
}

/// Gives each of the first `lanes` the value of the lane that `sources` names, or zero if there is none or it is not
/// `readable`.
#[inline(always)]
pub fn shuffle(values: &mut Lanes, lanes: usize, readable: u64, sources: &[u8; 64]) {
    /// Apart from its caller, so that it does not use the host's gather instructions, which are slower.
    #[inline(never)]
    fn look_up(table: &[Lanes; 2], sources: &[u8; 64], found: &mut [u32]) {
        for (found, sources) in found.as_chunks_mut::<32>().0.iter_mut().zip(sources.as_chunks::<32>().0) {
            for lane in 0..32 {
                found[lane] = table.as_flattened()[usize::from(sources[lane] % 128)];
            }
        }
    }
    let table = &mut { Rows::ZERO }.0;
    set_where(&mut table[0], readable, |lane, _| values[lane]);
    look_up(table, sources, &mut values[..lanes]);
}
