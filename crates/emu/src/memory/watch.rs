//! The record of an instruction's accesses, for the tools that look on, and the way into weak memory.

use wavec_launch::Memory;

use super::weak::{Client, WeakMemory};
use crate::instruction::Instruction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Global,
    Lds,
    Private,
}

/// One lane's access.
#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub space: Space,
    pub address: u64,
    pub size: u8,
    pub lane: u8,
    pub writes: bool,
    /// It writes something other than what was there.
    pub changes: bool,
    /// It is part of an atomic operation, or a load with a cache bit that only atomic and volatile loads have.
    pub is_atomic: bool,
    pub is_compare_swap: bool,
    /// The first bytes.
    pub data: [u8; 16],
}

#[derive(Default)]
pub struct Watch {
    pub events: Vec<Event>,
    pub weak: Option<WeakMemory>,
    pub client: Client,
    /// The accesses are the two halves of an atomic operation.
    pub is_update: bool,
    pub is_coherent: bool,
    pub is_compare_swap: bool,
}

impl Watch {
    pub fn begin(&mut self, instruction: &Instruction, is_scalar: bool) {
        // GLC or SC0, and SC1 or the scope.
        const COHERENCE_BITS: u8 = 0b11001;
        (self.is_update, self.is_coherent) = (false, instruction.modifiers.cache & COHERENCE_BITS != 0);
        self.is_compare_swap = instruction.name.contains("_cmps");
        if let Some(weak) = &mut self.weak {
            weak.begin(self.client, instruction.modifiers.cache, is_scalar);
        }
    }

    #[inline(never)]
    pub fn read(&mut self, memory: &mut Memory, space: Space, address: u64, lane: usize, data: &mut [u8]) {
        if let (Some(weak), Space::Global) = (&mut self.weak, space) {
            weak.read(memory, address, data, self.is_update);
        }
        self.record(space, address, lane, data, None);
    }

    /// A write comes with the bytes that it `replaces`.
    #[inline(never)]
    pub fn record(&mut self, space: Space, address: u64, lane: usize, bytes: &[u8], replaces: Option<&[u8]>) {
        let mut data = [0; 16];
        data.iter_mut().zip(bytes).for_each(|(kept, &byte)| *kept = byte);
        let (writes, changes) = (replaces.is_some(), replaces.is_some_and(|old| old != bytes));
        let is_atomic = self.is_update || (self.is_coherent && !writes);
        self.events.push(Event {
            space,
            address,
            size: bytes.len() as u8,
            lane: lane as u8,
            writes,
            changes,
            is_atomic,
            is_compare_swap: self.is_compare_swap,
            data,
        });
    }
}
