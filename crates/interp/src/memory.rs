//! The address spaces.

use wavec_ir::AddressSpace;
use wavec_launch::Memory;

use crate::{Fallible, GARBAGE};

/// The high halves of flat pointers.
pub const SHARED_APERTURE: u64 = 0x1_0000;
pub const PRIVATE_APERTURE: u64 = 0x2_0000;
/// Of LDS and private pointers.
const SEGMENT_NULL: u64 = 0xffff_ffff;
const MAX_STACK_BYTES: u64 = 1 << 18;
/// Keeps the address 0 unused.
const STACK_BOTTOM: usize = 16;

/// The private memory of a wave. Its lanes allocate in step, as they do on hardware.
pub struct Stacks(Vec<Vec<u8>>);

impl Stacks {
    pub fn new(lanes: u32) -> Stacks {
        Stacks(vec![vec![GARBAGE; STACK_BOTTOM]; lanes as usize])
    }

    pub fn top(&self) -> usize {
        self.0[0].len()
    }

    pub fn set_top(&mut self, top: usize) {
        self.0.iter_mut().for_each(|stack| stack.resize(top, GARBAGE));
    }

    pub fn release(&mut self, saved_top: u64) -> Fallible {
        if saved_top > self.top() as u64 {
            return Err(format!("{saved_top:#x} is above the top of the stack"));
        }
        self.set_top(saved_top as usize);
        Ok(())
    }

    pub fn allocate(&mut self, size: u64, align: u64) -> Fallible<u64> {
        let start = (self.top() as u64).next_multiple_of(align.max(1));
        if start.saturating_add(size) > MAX_STACK_BYTES {
            return Err(format!("a work-item needs more than {MAX_STACK_BYTES} bytes of private memory"));
        }
        self.set_top((start + size) as usize);
        Ok(start)
    }
}

/// All that one wave can address.
pub struct Spaces<'a> {
    pub global: &'a mut Memory,
    pub lds: &'a mut [u8],
    pub stacks: &'a mut Stacks,
}

#[derive(Clone, Copy)]
pub struct Pointer {
    pub space: AddressSpace,
    pub address: u64,
}

impl Pointer {
    /// Replaces a flat pointer by one into its own space.
    fn resolved(self) -> Pointer {
        let space = match (self.space, self.address >> 32) {
            (AddressSpace::Flat, SHARED_APERTURE) => AddressSpace::Local,
            (AddressSpace::Flat, PRIVATE_APERTURE) => AddressSpace::Private,
            _ => return self,
        };
        Pointer { space, address: self.address & 0xffff_ffff }
    }

    pub fn cast(self, to: AddressSpace) -> u64 {
        use AddressSpace::*;
        match (self.space, to) {
            (Local | Private, _) if self.address == SEGMENT_NULL => 0,
            (Local, _) => SHARED_APERTURE << 32 | self.address,
            (Private, _) => PRIVATE_APERTURE << 32 | self.address,
            (_, Local | Private) if self.address == 0 => SEGMENT_NULL,
            _ => self.address,
        }
    }
}

impl Spaces<'_> {
    /// `None` for global memory.
    fn segment(&mut self, pointer: Pointer, lane: u32, size: usize) -> Fallible<Option<&mut [u8]>> {
        let Pointer { space, address } = pointer.resolved();
        let (name, bytes) = match space {
            AddressSpace::Local => ("LDS", &mut *self.lds),
            AddressSpace::Private => ("private memory", &mut self.stacks.0[lane as usize][..]),
            AddressSpace::Flat | AddressSpace::Global | AddressSpace::Constant => return Ok(None),
            _ => return Err(format!("the interpreter has no address space {}", space as u32)),
        };
        let length = bytes.len();
        let found = bytes.get_mut(address as usize..).and_then(|rest| rest.get_mut(..size));
        let outside = || format!("an access of {size} bytes at {address:#x} is outside the {length} bytes of {name}");
        found.map(Some).ok_or_else(outside)
    }

    pub fn read(&mut self, pointer: Pointer, lane: u32, into: &mut [u8]) -> Fallible {
        match self.segment(pointer, lane, into.len())? {
            Some(bytes) => into.copy_from_slice(bytes),
            None => into.copy_from_slice(self.global.read(pointer.address, into.len()).map_err(|it| it.to_string())?),
        }
        Ok(())
    }

    pub fn write(&mut self, pointer: Pointer, lane: u32, from: &[u8]) -> Fallible {
        match self.segment(pointer, lane, from.len())? {
            Some(bytes) => bytes.copy_from_slice(from),
            None => self.global.write(pointer.address, from.len()).map_err(|it| it.to_string())?.copy_from_slice(from),
        }
        Ok(())
    }
}
