//! Finds values that were never written.
//!
//! A twin of the whole machine runs in step with it, with other junk in its registers, LDS and scratch. Whatever
//! differs between the two depends on junk. That is exact to the bit, needs no rule for any instruction, and raises
//! no alarm when junk is masked off, or only spilled and copied. A dependence that neither of the twins' patterns
//! exposes goes unseen.

use crate::executor::{Device, Executor, Workgroup};
use crate::fault::{FaultKind, Step, Trap};
use crate::memory::{Event, Space};
use crate::wave::Wave;

pub struct Twin {
    pub device: Device,
    pub workgroups: Vec<Option<Workgroup>>,
}

fn unwritten(what: &str) -> Box<Trap> {
    Trap::new(FaultKind::NeverWritten, format!("{what} depends on a value that was never written"))
}

impl Twin {
    /// Repeats the instruction that `original` has just executed, with the accesses `events`.
    pub fn follow(&mut self, executor: &mut Executor, slot: usize, original: &Wave, events: &[Event]) -> Step {
        let Some(Workgroup { waves, shared, .. }) = &mut self.workgroups[slot] else { return Ok(()) };
        let wave = &mut waves[original.id as usize];
        shared.barrier.release(wave);
        executor
            .step(wave, shared, &mut self.device)
            .map_err(|trap| Trap { lane: trap.lane, ..*unwritten("an address") })?;
        if wave.pc != original.pc {
            return Err(unwritten("a branch"));
        }
        let Some(watch) = &mut self.device.watch else { return Ok(()) };
        let mut own = watch.events.drain(..);
        for event in events {
            // Junk may pass through LDS and scratch. It is reported when it comes out.
            let is_visible = event.space == Space::Global && event.writes;
            let difference = match own.next() {
                Some(twin) if (twin.lane, twin.size) == (event.lane, event.size) => match () {
                    _ if (twin.space, twin.address) != (event.space, event.address) => "an address",
                    _ if is_visible && twin.data != event.data => "the data of a store",
                    _ => continue,
                },
                _ => "whether a lane accesses memory",
            };
            return Err(unwritten(difference).in_lane(event.lane.into()));
        }
        own.next().map_or(Ok(()), |extra| Err(unwritten("whether a lane accesses memory").in_lane(extra.lane.into())))
    }
}
