//! The wait counters of one wave, and the registers that memory has yet to fill.
//!
//! Source: "Data Dependency Resolution" in section 4.4 of the GCN and CDNA manuals and section 5.7 of RDNA 4's.
//!
//! An operation is complete only when the waits prove it. Operations of one queue return in order, so while one is
//! outstanding all later ones are too: a counter of at most `n` proves complete all but the last `n` of each ordered
//! queue. Only a zero proves anything of an unordered queue. Hardware stalls rather than let a counter overflow,
//! which proves as much as a wait for the largest value.

use super::footprint::{CounterWait, Footprint, Kind, Role, Unit};
use super::span::{RegisterSet, Span};
use crate::hardware::{Hardware, Layout};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Queue {
    /// Vector memory loads; stores too, where they have no counter of their own.
    Load,
    Lds,
    /// Scalar memory and messages.
    Scalar,
    /// The two parts of a flat access, where they keep no order. One that stays in memory is an ordinary load.
    FlatLoad,
    FlatLds,
    /// A store reading its data from VGPRs.
    StoreData,
    /// Image samples, where they have a counter of their own.
    Sample,
}

const QUEUES: [Queue; 7] =
    [Queue::Load, Queue::Lds, Queue::Scalar, Queue::FlatLoad, Queue::FlatLds, Queue::StoreData, Queue::Sample];

impl Queue {
    fn is_ordered(self) -> bool {
        matches!(self, Queue::Load | Queue::Lds | Queue::StoreData | Queue::Sample)
    }

    fn limit(self, wait: &CounterWait) -> Option<u8> {
        match self {
            Queue::Load | Queue::FlatLoad => wait.load,
            Queue::Lds | Queue::FlatLds => wait.lds,
            Queue::Scalar => wait.scalar,
            Queue::Sample => wait.sample,
            Queue::StoreData if wait.load == Some(0) => Some(0),
            Queue::StoreData => wait.export,
        }
    }

    fn capacity(self, hardware: &Hardware) -> u64 {
        match (self, hardware.wait_layout) {
            (Queue::StoreData, _) => 7,
            (Queue::Load, Layout::Gfx6) | (Queue::Lds, Layout::Gfx6 | Layout::Gfx9) => 15,
            _ => 63,
        }
    }

    fn instruction(self, hardware: &Hardware, count: u64) -> String {
        match (self, hardware.split_counters) {
            (Queue::StoreData, _) => format!("s_waitcnt expcnt({count})"),
            (Queue::Sample, _) => format!("s_wait_samplecnt {count}"),
            (Queue::Load | Queue::FlatLoad, false) => format!("s_waitcnt vmcnt({count})"),
            (_, false) => format!("s_waitcnt lgkmcnt({count})"),
            (Queue::Load | Queue::FlatLoad, true) => format!("s_wait_loadcnt {count}"),
            (Queue::Lds | Queue::FlatLds, true) => format!("s_wait_dscnt {count}"),
            (Queue::Scalar, true) => format!("s_wait_kmcnt {count}"),
        }
    }
}

/// Where the lanes of a flat access went. A static check takes both.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reach {
    pub memory: bool,
    pub lds: bool,
}

#[derive(Clone, Copy, Debug)]
struct Pending {
    queue: Queue,
    /// Its place in the queue, from 1.
    position: u64,
    registers: Span,
    issuer: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MissingWait {
    pub register: Span,
    /// The register is written too early, not read.
    pub overwritten: bool,
    /// The index of the instruction that is still using it.
    pub issuer: u32,
    pub cure: String,
}

#[derive(Clone, Debug, Default)]
pub struct Counters {
    issued: [u64; QUEUES.len()],
    complete: [u64; QUEUES.len()],
    pending: Vec<Pending>,
    /// At least the registers of `pending`.
    busy: RegisterSet,
    /// Two of `pending` may share a register.
    shares: bool,
}

impl Counters {
    #[inline(always)]
    pub fn may_be_busy(&self, registers: &RegisterSet) -> bool {
        !self.pending.is_empty() && self.busy.intersects(registers)
    }

    /// Whether `next` may issue.
    #[inline(always)]
    pub fn check(&self, hardware: &Hardware, next: &Footprint) -> Result<(), MissingWait> {
        if !self.may_be_busy(&next.touched) {
            return Ok(());
        }
        self.find_conflict(hardware, next).map_or(Ok(()), Err)
    }

    #[inline(never)]
    fn find_conflict(&self, hardware: &Hardware, next: &Footprint) -> Option<MissingWait> {
        self.pending.iter().rev().filter(|pending| !self.is_complete(pending)).find_map(|pending| {
            let follows_in_order = match pending.queue {
                Queue::Load => {
                    next.unit == Unit::Vmem
                        && (!next.is(Kind::FLAT) || hardware.flat_is_global)
                        && hardware.loads_write_in_order
                }
                Queue::Lds => next.unit == Unit::Lds,
                _ => false,
            };
            let mut reads = next.reads.iter().filter(|read| read.role != Role::Kept);
            let read = pending.queue != Queue::StoreData && reads.any(|read| read.span.overlaps(pending.registers));
            let overwritten = !read && !follows_in_order && next.writes_to(pending.registers);
            (read || overwritten).then(|| {
                let later = self.issued[pending.queue as usize] - pending.position;
                let cure = pending.queue.instruction(hardware, if pending.queue.is_ordered() { later } else { 0 });
                MissingWait { register: pending.registers, overwritten, issuer: pending.issuer, cure }
            })
        })
    }

    /// Counts the instruction with the index `issuer`, or applies it if it is a wait.
    pub fn issue(&mut self, hardware: &Hardware, instruction: &Footprint, issuer: u32, reach: Reach) {
        let result = instruction.writes.first().copied().unwrap_or_default();
        let only_if = |reached: bool| if reached { result } else { Span::default() };
        let mut push = |queue, registers| self.push(hardware, queue, registers, issuer);
        match instruction.unit {
            Unit::Smem => push(Queue::Scalar, result),
            Unit::Lds => push(Queue::Lds, result),
            Unit::Vmem if hardware.split_counters && instruction.is(Kind::SAMPLE) => push(Queue::Sample, result),
            Unit::Vmem => {
                let is_load = result.count > 0 || instruction.is(Kind::TO_LDS) || instruction.name == "global_inv";
                let counts_as_load = is_load || !hardware.store_counter;
                if instruction.is(Kind::FLAT) {
                    let (load, lds) = match (hardware.flat_in_order, reach.lds) {
                        (true, _) => (Queue::Load, Queue::Lds),
                        (false, false) => (Queue::Load, Queue::FlatLds),
                        (false, true) => (Queue::FlatLoad, Queue::FlatLds),
                    };
                    push(lds, only_if(reach.lds));
                    if counts_as_load {
                        push(load, only_if(reach.memory));
                    }
                } else if counts_as_load {
                    push(Queue::Load, result);
                }
                if hardware.stores_hold_data && instruction.operand(Role::Data).count > 0 {
                    push(Queue::StoreData, instruction.operand(Role::Data));
                }
            }
            _ if instruction.name.starts_with("s_sendmsg") => push(Queue::Scalar, result),
            _ => self.wait(&instruction.wait),
        }
    }

    /// Adds what is pending on another path, and says whether that tightened anything. `self` must come from
    /// joins alone.
    pub fn join(&mut self, other: &Counters) -> bool {
        // Only the distance from the end of a queue matters, so the end is put at a fixed place beyond any capacity.
        const END: u64 = 256;
        self.issued = [END; QUEUES.len()];
        let mut changed = false;
        for &(mut pending) in other.pending.iter().filter(|pending| !other.is_complete(pending)) {
            let later = other.issued[pending.queue as usize] - pending.position;
            pending.position = if pending.queue.is_ordered() { END - later } else { END };
            let is_same = |known: &&mut Pending| (known.queue, known.registers) == (pending.queue, pending.registers);
            match self.pending.iter_mut().find(is_same) {
                Some(known) if known.position >= pending.position => continue,
                Some(known) => *known = pending,
                None => self.pending.push(pending),
            }
            self.shares |= self.busy.insert(pending.registers);
            changed = true;
        }
        changed
    }

    /// The place of the latest load in its queue.
    pub fn latest_load(&self) -> u64 {
        self.issued[Queue::Load as usize]
    }

    /// The place of the latest load that is known to be complete.
    pub fn completed_loads(&self) -> u64 {
        self.complete[Queue::Load as usize]
    }

    /// The places of the LDS instructions that are not known to be complete. The next one gets the range's end.
    #[inline]
    pub fn unfinished_lds(&self) -> std::ops::Range<u64> {
        self.complete[Queue::Lds as usize] + 1..self.issued[Queue::Lds as usize] + 1
    }

    fn push(&mut self, hardware: &Hardware, queue: Queue, registers: Span, issuer: u32) {
        self.issued[queue as usize] += 1;
        let position = self.issued[queue as usize];
        if queue.is_ordered() {
            self.complete_all_but(queue, queue.capacity(hardware));
        }
        if registers.count > 0 {
            if self.pending.len() == self.pending.capacity() {
                self.forget_complete();
            }
            if self.busy.insert(registers) {
                // This one stands for an earlier one like it, such as the load of a register's other half.
                match self.pending.iter().rposition(|earlier| (earlier.queue, earlier.registers) == (queue, registers))
                {
                    Some(earlier) => _ = self.pending.remove(earlier),
                    None => self.shares = true,
                }
            }
            self.pending.push(Pending { queue, position, registers, issuer });
        }
    }

    fn wait(&mut self, wait: &CounterWait) {
        for queue in QUEUES {
            if let Some(limit) = queue.limit(wait).filter(|&limit| limit == 0 || queue.is_ordered()) {
                self.complete_all_but(queue, limit.into());
            }
        }
        self.forget_complete();
    }

    fn complete_all_but(&mut self, queue: Queue, count: u64) {
        let complete = &mut self.complete[queue as usize];
        *complete = self.issued[queue as usize].saturating_sub(count).max(*complete);
    }

    fn is_complete(&self, pending: &Pending) -> bool {
        pending.position <= self.complete[pending.queue as usize]
    }

    fn forget_complete(&mut self) {
        self.pending.retain(|pending| {
            let is_complete = pending.position <= self.complete[pending.queue as usize];
            if is_complete {
                self.busy.remove(pending.registers);
            }
            !is_complete
        });
        if self.shares {
            self.busy = RegisterSet::default();
            self.shares =
                self.pending.iter().fold(false, |shares, pending| self.busy.insert(pending.registers) | shares);
        }
    }
}
