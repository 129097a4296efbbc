//! Sets of registers of one file.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

pub const FILE_SIZE: u32 = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegSet([u64; 4]);

impl RegSet {
    pub const EMPTY: RegSet = RegSet([0; 4]);

    #[inline]
    pub fn window(first: u32, count: u32) -> RegSet {
        RegSet::below(first + count) - RegSet::below(first)
    }

    #[inline]
    pub fn below(limit: u32) -> RegSet {
        static BELOW: [RegSet; FILE_SIZE as usize + 1] = {
            let (mut sets, mut reg) = ([RegSet::EMPTY; FILE_SIZE as usize + 1], 0);
            while reg < FILE_SIZE as usize {
                sets[reg + 1] = sets[reg];
                sets[reg + 1].0[reg / 64] |= 1 << (reg % 64);
                reg += 1;
            }
            sets
        };
        BELOW[limit.min(FILE_SIZE) as usize]
    }

    /// The registers that leave the remainder `phase` when divided by `align`, which is 1, 2 or 4.
    #[inline]
    pub fn aligned(align: u32, phase: u32) -> RegSet {
        let pattern = match align {
            1 => u64::MAX,
            2 => 0x5555_5555_5555_5555,
            _ => 0x1111_1111_1111_1111,
        };
        RegSet([pattern << phase; 4])
    }

    #[inline]
    pub fn contains(&self, reg: u32) -> bool {
        self.0[reg as usize / 64 % 4] >> (reg % 64) & 1 != 0
    }

    #[inline]
    pub fn insert(&mut self, reg: u32) {
        self.0[reg as usize / 64 % 4] |= 1 << (reg % 64);
    }

    #[inline]
    pub fn remove(&mut self, reg: u32) {
        self.0[reg as usize / 64 % 4] &= !(1 << (reg % 64));
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }

    #[inline]
    pub fn meets(self, other: RegSet) -> bool {
        !(self & other).is_empty()
    }

    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline]
    pub fn first(self) -> Option<u32> {
        (0..4).find(|&word| self.0[word] != 0).map(|word| word as u32 * 64 + self.0[word].trailing_zeros())
    }

    /// One more than the highest register.
    pub fn end(self) -> u32 {
        (0..4).rfind(|&word| self.0[word] != 0).map_or(0, |word| word as u32 * 64 + 64 - self.0[word].leading_zeros())
    }

    /// Subtracts `count`, which is less than 64, from every register.
    #[inline]
    pub fn shifted_down(self, count: u32) -> RegSet {
        let join = |low: u64, high: u64| ((u128::from(high) << 64 | u128::from(low)) >> (count % 64)) as u64;
        let [a, b, c, d] = self.0;
        RegSet([join(a, b), join(b, c), join(c, d), join(d, 0)])
    }

    /// The registers at which `count` consecutive members begin.
    #[inline]
    pub fn runs(mut self, count: u32) -> RegSet {
        let mut length = 1;
        while length < count {
            let step = length.min(count - length);
            self = self & self.shifted_down(step);
            length += step;
        }
        self
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = u32> {
        let (mut word, mut bits) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while bits == 0 {
                bits = *self.0.get(word + 1)?;
                word += 1;
            }
            let reg = word as u32 * 64 + bits.trailing_zeros();
            bits &= bits - 1;
            Some(reg)
        })
    }
}

impl FromIterator<u32> for RegSet {
    fn from_iter<I: IntoIterator<Item = u32>>(regs: I) -> RegSet {
        let mut set = RegSet::EMPTY;
        regs.into_iter().for_each(|reg| set.insert(reg));
        set
    }
}

impl BitOr for RegSet {
    type Output = RegSet;
    #[inline]
    fn bitor(self, other: RegSet) -> RegSet {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        RegSet([a | e, b | f, c | g, d | h])
    }
}

impl BitOrAssign for RegSet {
    #[inline]
    fn bitor_assign(&mut self, other: RegSet) {
        *self = *self | other;
    }
}

impl BitAnd for RegSet {
    type Output = RegSet;
    #[inline]
    fn bitand(self, other: RegSet) -> RegSet {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        RegSet([a & e, b & f, c & g, d & h])
    }
}

impl Sub for RegSet {
    type Output = RegSet;
    #[inline]
    fn sub(self, other: RegSet) -> RegSet {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        RegSet([a & !e, b & !f, c & !g, d & !h])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_cross_words() {
        let set = RegSet::window(60, 9) | RegSet::window(250, 6);
        assert_eq!(set.runs(6).iter().collect::<Vec<_>>(), [60, 61, 62, 63, 250]);
        assert_eq!((set.runs(3) & RegSet::aligned(4, 2)).iter().collect::<Vec<_>>(), [62, 66, 250]);
        assert_eq!((set.len(), set.end(), (set & RegSet::below(65)).end()), (15, 256, 65));
    }
}
