//! Copies of the memory that change apart from it, and remember what they read and wrote.

use std::cell::Cell;
use std::ops::{Deref, Range};
use std::sync::Arc;

use super::{Memory, Region};

/// A region's contents. Forks share them until they write.
#[derive(Clone, Debug)]
pub(super) enum Bytes {
    Own(Vec<u8>),
    Shared(Arc<Vec<u8>>),
}

impl Deref for Bytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Bytes::Own(bytes) => bytes,
            Bytes::Shared(bytes) => bytes,
        }
    }
}

impl Bytes {
    pub fn take(&mut self) -> Vec<u8> {
        match std::mem::replace(self, Bytes::Own(Vec::new())) {
            Bytes::Own(bytes) => bytes,
            Bytes::Shared(bytes) => Arc::unwrap_or_clone(bytes),
        }
    }

    #[inline]
    pub fn for_writing(&mut self) -> &mut [u8] {
        if let Bytes::Shared(_) = self {
            *self = Bytes::Own(self.take());
        }
        match self {
            Bytes::Own(bytes) => bytes,
            Bytes::Shared(_) => unreachable!("it has just been copied"),
        }
    }
}

/// The least range of offsets that holds some others.
#[derive(Clone, Copy, Debug)]
struct Hull(usize, usize);

impl Hull {
    const EMPTY: Hull = Hull(usize::MAX, 0);

    #[inline]
    fn with(self, range: &Range<usize>) -> Hull {
        Hull(self.0.min(range.start), self.1.max(range.end))
    }

    fn range(self) -> Range<usize> {
        self.0.min(self.1)..self.1
    }

    fn addresses(self, base: u64) -> Range<u64> {
        base + self.range().start as u64..base + self.1 as u64
    }
}

/// What a fork has done to a region.
#[derive(Clone, Debug)]
pub(super) struct Usage {
    read: Cell<Hull>,
    written: Hull,
    /// For each byte. It is empty until the first write.
    is_written: Vec<bool>,
}

impl Usage {
    #[inline]
    pub fn read(&self, range: &Range<usize>) {
        self.read.set(self.read.get().with(range));
    }

    /// `size` is the region's.
    #[inline]
    pub fn write(&mut self, range: Range<usize>, size: usize) {
        if self.is_written.is_empty() {
            self.is_written = vec![false; size];
        }
        self.written = self.written.with(&range);
        self.is_written[range].fill(true);
    }
}

impl Memory {
    /// The most that a fork may have to copy.
    pub fn writable_bytes(&self) -> u64 {
        self.regions.iter().map(|region| (region.bytes.len() - region.protected) as u64).sum()
    }

    pub fn fork(&mut self) -> Memory {
        let fork = |region: &mut Region| {
            if let Bytes::Own(_) = region.bytes {
                region.bytes = Bytes::Shared(Arc::new(region.bytes.take()));
            }
            let usage = Usage { read: Cell::new(Hull::EMPTY), written: Hull::EMPTY, is_written: Vec::new() };
            Region { usage: Some(usage), ..region.clone() }
        };
        Memory { regions: self.regions.iter_mut().map(fork).collect() }
    }

    fn usages(&self) -> impl Iterator<Item = (&Usage, u64)> {
        self.regions.iter().filter_map(|region| Some((region.usage.as_ref()?, region.base)))
    }

    /// Addresses that include all that this fork has written.
    pub fn written(&self) -> Vec<Range<u64>> {
        self.usages().map(|(usage, base)| usage.written.addresses(base)).filter(|range| !range.is_empty()).collect()
    }

    /// Whether this fork may have read any of the addresses.
    pub fn has_read(&self, addresses: &[Range<u64>]) -> bool {
        let mut reads = self.usages().map(|(usage, base)| usage.read.get().addresses(base));
        reads.any(|read| addresses.iter().any(|range| read.start.max(range.start) < read.end.min(range.end)))
    }

    /// Takes over the bytes that a fork has written.
    pub fn merge(&mut self, fork: Memory) {
        for (region, Region { bytes, usage, .. }) in self.regions.iter_mut().zip(fork.regions) {
            let Some(usage) = usage.filter(|usage| !usage.is_written.is_empty()) else { continue };
            let range = usage.written.range();
            let changes = bytes[range.clone()].iter().zip(&usage.is_written[range.clone()]);
            for (old, (&new, &is_written)) in region.bytes.for_writing()[range].iter_mut().zip(changes) {
                *old = if is_written { new } else { *old };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Access;

    #[test]
    fn forks_merge_byte_by_byte_and_know_what_they_read() {
        let mut memory = Memory::new();
        let base = memory.allocate("a buffer", vec![9; 8], Access::ReadWrite).unwrap();
        let (mut first, mut second) = (memory.fork(), memory.fork());
        first.write(base + 1, 4).unwrap().fill(1);
        // Writing the old value again counts too.
        second.write_pieces(base + 2, 5, [0, 4].into_iter(), 1).unwrap()[4] = 2;
        assert_eq!(second.read(base + 5, 3).unwrap(), [9, 2, 9]);
        assert!(!second.has_read(&first.written()));
        assert_eq!(second.read(base + 4, 1).unwrap(), [9]);
        assert!(second.has_read(&first.written()));
        memory.merge(first);
        memory.merge(second);
        assert_eq!(memory.read(base, 8).unwrap(), [9, 1, 9, 1, 1, 9, 2, 9]);
    }
}
