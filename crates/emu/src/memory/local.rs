//! A workgroup's local data share, and the loads into it that are under way.

use std::collections::VecDeque;

use crate::fault::{FaultKind, Step, Trap, memory_fault};
use crate::lanes::{Row, any_of};
use crate::wave::{Junk, Wave};

/// A load into LDS that its wave has not waited for.
struct Fill {
    /// Its place among the wave's loads.
    position: u64,
    words: Vec<u32>,
}

/// An access by an LDS instruction, which a load into LDS may overtake until the wave has waited for it.
struct Use {
    /// Its place among the wave's LDS instructions.
    position: u64,
    lanes: u64,
    addresses: Row,
    bytes: u32,
}

#[derive(Default)]
pub struct Lds {
    pub bytes: Vec<u8>,
    /// For each word, how many loads are still to write it.
    unfinished: Vec<u32>,
    fills: Vec<VecDeque<Fill>>,
    fill_count: usize,
    uses: Vec<VecDeque<Use>>,
}

impl Lds {
    pub fn new(size: u32, waves: usize, junk: Junk) -> Lds {
        let mut lds = Lds { fills: (0..waves).map(|_| VecDeque::new()).collect(), ..Lds::default() };
        lds.uses.resize_with(waves, VecDeque::new);
        junk.extend(&mut lds.bytes, size as usize);
        lds
    }

    /// Notes that the wave's active lanes each access `bytes` bytes.
    #[inline(always)]
    pub fn note_use(&mut self, wave: &Wave, addresses: &Row, bytes: u32) {
        let (uses, unfinished) = (&mut self.uses[wave.id as usize], wave.counters.unfinished_lds());
        while uses.front().is_some_and(|oldest| oldest.position < unfinished.start) {
            uses.pop_front();
        }
        uses.push_back(Use { position: unfinished.end, lanes: wave.exec(), addresses: *addresses, bytes });
    }

    fn is_in_use(&self, wave: &Wave, address: u32, size: u32) -> bool {
        let (unfinished, last) = (wave.counters.unfinished_lds(), address.wrapping_add(size - 1));
        let mut uses = self.uses[wave.id as usize].iter().filter(|it| unfinished.contains(&it.position));
        uses.any(|it| any_of(it.lanes, |lane| last.wrapping_sub(it.addresses[lane]) < it.bytes + size - 1))
    }

    /// Writes what a load brings, which nothing else may touch until the wave has waited for the load.
    pub fn fill(&mut self, wave: &Wave, address: u32, data: &[u8]) -> Step {
        if self.is_in_use(wave, address, data.len() as u32) {
            let message = format!("a load writes LDS address {address:#x} before the wait for an earlier access to it");
            return Err(Trap::new(FaultKind::MissingWait, message));
        }
        let (size, position) = (self.bytes.len(), wave.counters.latest_load() + 1);
        let range = address as usize..address as usize + data.len();
        let Some(bytes) = self.bytes.get_mut(range.clone()) else {
            return Err(self.out_of_bounds(address, data.len()));
        };
        bytes.copy_from_slice(data);
        self.unfinished.resize(size.div_ceil(4), 0);
        let fills = &mut self.fills[wave.id as usize];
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

    /// All its bytes, unless a load is still to write some.
    #[inline]
    pub fn settled(&mut self) -> Option<&mut [u8]> {
        (self.fill_count == 0).then_some(&mut self.bytes)
    }

    /// The bytes from `address` on, of which `size` are to be used.
    #[inline]
    pub fn rest(&mut self, address: u32, size: usize) -> Step<&mut [u8]> {
        let start = address as usize;
        if self.fill_count > 0 && self.unfinished.iter().skip(start / 4).take(size.div_ceil(4)).any(|&count| count > 0)
        {
            let message = format!("LDS address {address:#x} is used before the wait for a load that writes it");
            return Err(Trap::new(FaultKind::MissingWait, message));
        }
        Ok(self.bytes.get_mut(start..).unwrap_or_default())
    }

    pub fn out_of_bounds(&self, address: u32, size: usize) -> Box<Trap> {
        let access = format!("an access of {size} bytes at LDS address {address:#x}");
        memory_fault(format!("{access} is outside the workgroup's {} bytes", self.bytes.len()))
    }
}
