//! Device memory in which every access is checked against the bounds of one region.
//!
//! Each region has a 16 GiB slot of the address space to itself, so a stray address never lands in a neighbour, and
//! a lookup is one shift. A region lies across a multiple of 4 GiB, so a carry lost in address arithmetic faults.

mod fork;

use std::fmt;

use wavec_base::{Diagnostic, Result};

use crate::Argument;
use fork::{Bytes, Usage};

const SLOT_BITS: u32 = 34;
/// Low slots stay empty, so that null pointers and truncated addresses fault.
const FIRST_SLOT: u64 = 5;
/// Addresses stay below 2^47, like the runtime's.
const MAX_REGIONS: usize = (1 << (47 - SLOT_BITS)) - FIRST_SLOT as usize;
const MAX_REGION_SIZE: u64 = 1 << 33;
/// What the runtime's allocator guarantees.
const BUFFER_ALIGNMENT: u64 = 256;
const PAGE_SIZE: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    ReadOnly,
    ReadWrite,
}

#[derive(Clone, Debug)]
struct Region {
    name: String,
    base: u64,
    bytes: Bytes,
    /// How many of the first bytes cannot be written.
    protected: usize,
    /// The index of the argument that these bytes came from.
    argument: Option<usize>,
    /// Only in a fork.
    usage: Option<Usage>,
}

/// A refused access, described for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemoryFault(Box<str>);

impl fmt::Display for MemoryFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for MemoryFault {}

/// The global address space.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    regions: Vec<Region>,
}

impl Memory {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a page-aligned region and returns its address. Faults call it `name`.
    pub fn allocate(&mut self, name: impl Into<String>, bytes: Vec<u8>, access: Access) -> Result<u64> {
        let base = self.next_base(bytes.len(), PAGE_SIZE)?;
        let protected = if access == Access::ReadOnly { bytes.len() } else { 0 };
        self.regions.push(Region {
            name: name.into(),
            base,
            bytes: Bytes::Own(bytes),
            protected,
            argument: None,
            usage: None,
        });
        Ok(base)
    }

    /// Moves the buffers into device memory. Returns each argument as the kernel gets it: a buffer as its address.
    pub fn bind(&mut self, arguments: &mut [Argument]) -> Result<Vec<Vec<u8>>> {
        let bind_one = |(index, argument): (usize, &mut Argument)| match argument {
            Argument::Bytes(bytes) => Ok(bytes.clone()),
            Argument::Buffer(bytes) => {
                let base = self.next_base(bytes.len(), BUFFER_ALIGNMENT)?;
                let (name, bytes) = (format!("the buffer of argument {index}"), Bytes::Own(std::mem::take(bytes)));
                self.regions.push(Region { name, base, bytes, protected: 0, argument: Some(index), usage: None });
                Ok(base.to_le_bytes().to_vec())
            }
        };
        arguments.iter_mut().enumerate().map(bind_one).collect()
    }

    /// Moves the buffers back into the arguments that `bind` took them from.
    pub fn unbind(self, arguments: &mut [Argument]) {
        for mut region in self.regions {
            if let Some(index) = region.argument {
                arguments[index] = Argument::Buffer(region.bytes.take());
            }
        }
    }

    #[inline]
    pub fn read(&self, address: u64, size: usize) -> Result<&[u8], MemoryFault> {
        let bytes = self.read_up_to(address, size);
        if bytes.len() == size { Ok(bytes) } else { Err(self.fault("read", address, size)) }
    }

    /// Like [`Memory::read`], but it stops at the end of the region. Outside every region there are no bytes.
    #[inline]
    pub fn read_up_to(&self, address: u64, size: usize) -> &[u8] {
        let Some((region, offset)) = self.locate(address) else { return &[] };
        let range = offset..offset.saturating_add(size).min(region.bytes.len());
        region.usage.iter().for_each(|usage| usage.read(&range));
        &region.bytes[range]
    }

    /// The bytes at `address`, to be overwritten.
    #[inline]
    pub fn write(&mut self, address: u64, size: usize) -> Result<&mut [u8], MemoryFault> {
        self.write_pieces(address, size, std::iter::once(0), size)
    }

    /// The bytes at `address`, of which `piece_size` are to be overwritten at each of the offsets in `pieces`.
    #[inline]
    pub fn write_pieces(
        &mut self,
        address: u64,
        size: usize,
        pieces: impl Iterator<Item = usize>,
        piece_size: usize,
    ) -> Result<&mut [u8], MemoryFault> {
        let is_allowed =
            |(region, offset): &(&Region, usize)| *offset >= region.protected && size <= region.bytes.len() - offset;
        let Some((_, offset)) = self.locate(address).filter(is_allowed) else {
            return Err(self.fault("write", address, size));
        };
        let Region { bytes, usage, .. } = &mut self.regions[Self::slot(address)];
        if let Some(usage) = usage {
            pieces.for_each(|at| usage.write(offset + at..offset + at + piece_size, bytes.len()));
        }
        Ok(&mut bytes.for_writing()[offset..offset + size])
    }

    /// Makes the first `size` bytes of the region at `address` read-only, once they have been filled.
    pub fn protect(&mut self, address: u64, size: usize) {
        self.regions[Self::slot(address)].protected = size;
    }

    /// An address in the user's terms.
    pub fn describe(&self, address: u64) -> String {
        self.region(address).map_or(format!("{address:#x}"), |region| {
            format!("offset {} of {}", address.wrapping_sub(region.base) as i64, region.name)
        })
    }

    fn next_base(&self, size: usize, alignment: u64) -> Result<u64> {
        if self.regions.len() == MAX_REGIONS || size as u64 > MAX_REGION_SIZE {
            return Err(Diagnostic::new(format!("device memory holds at most {MAX_REGIONS} buffers of 8 GiB each")));
        }
        let boundary = ((FIRST_SLOT + self.regions.len() as u64) << SLOT_BITS) + (1 << (SLOT_BITS - 1));
        Ok(boundary - (size as u64 / 2).next_multiple_of(alignment))
    }

    #[inline]
    fn slot(address: u64) -> usize {
        (address >> SLOT_BITS).wrapping_sub(FIRST_SLOT) as usize
    }

    #[inline]
    fn region(&self, address: u64) -> Option<&Region> {
        self.regions.get(Self::slot(address))
    }

    /// The region that holds the byte at `address`, and its offset there.
    #[inline]
    fn locate(&self, address: u64) -> Option<(&Region, usize)> {
        let region = self.region(address)?;
        let offset = address.wrapping_sub(region.base);
        (offset < region.bytes.len() as u64).then_some((region, offset as usize))
    }

    #[cold]
    fn fault(&self, verb: &str, address: u64, size: usize) -> MemoryFault {
        let reason = match self.region(address) {
            None => "is outside every buffer".to_owned(),
            Some(region) if self.read_up_to(address, size.max(1)).len() >= size.max(1) => {
                format!("is in {}, which is read-only", region.name)
            }
            Some(Region { name, base, bytes, .. }) => {
                let offset = address.wrapping_sub(*base) as i64;
                format!("is outside every buffer: at offset {offset} from {name}, which has {} bytes", bytes.len())
            }
        };
        MemoryFault(format!("a {verb} of {size} bytes at {address:#x} {reason}").into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buffers_are_bounded_and_cross_a_carry() {
        let mut arguments = [Argument::Bytes(vec![7]), Argument::Buffer(vec![0; 1000])];
        let mut memory = Memory::new();
        let values = memory.bind(&mut arguments).unwrap();
        let base = u64::from_le_bytes(values[1][..].try_into().unwrap());
        assert_eq!(base % 256, 0);
        assert_ne!(base >> 32, (base + 999) >> 32);
        memory.write(base + 999, 1).unwrap()[0] = 5;
        assert!(
            memory.read(base + 997, 4).unwrap_err().to_string().contains("offset 997 from the buffer of argument 1")
        );
        assert!(memory.read(base - 1, 1).is_err() && memory.write(0, 4).is_err());
        memory.unbind(&mut arguments);
        assert!(matches!(&arguments[1], Argument::Buffer(bytes) if bytes[999] == 5));
    }

    #[test]
    fn constants_cannot_be_written() {
        let mut memory = Memory::new();
        let base = memory.allocate("a table", vec![1; 8], Access::ReadOnly).unwrap();
        assert_eq!(memory.read(base + 4, 4).unwrap(), [1; 4]);
        assert!(memory.write(base, 4).unwrap_err().to_string().contains("read-only"));
    }
}
