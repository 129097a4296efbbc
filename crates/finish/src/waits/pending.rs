//! The memory operations that may be outstanding at one point of the program.

use wavec_isa::{Counter, Target};

use super::counts::{COUNTERS, Wait};
use crate::dataflow::State;
use crate::effects::{Scalars, Span};

/// Something that an outstanding operation still has to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    Write(Span),
    Read(Span),
    /// A load from memory into LDS.
    FillLds,
    /// An ordinary LDS access, which such a load could overtake.
    UseLds,
    /// A load into LDS that only marks wait for, with the number of marks since. The last number stands for more too.
    Marked(u8),
}

const MAX_MARKS: u8 = 32;

#[derive(Clone, Copy, Debug)]
struct Entry {
    claim: Claim,
    counter: Counter,
    /// The counter's `issued` just after this operation.
    stamp: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Queue {
    /// Counts the operations that complete in order. It is zero between blocks.
    issued: i32,
    /// At least the counter's value.
    outstanding: u8,
    /// An operation that completes out of order may be among them, so that only a count of zero proves anything.
    disordered: bool,
    /// An operation that completes in order may be among them.
    accesses: bool,
    /// One that other threads could observe may be among them.
    shared: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Pending {
    entries: Vec<Entry>,
    queues: [Queue; COUNTERS.len()],
    /// The digests of all claimed registers.
    pub digest: u64,
    /// Results of scalar memory instructions, which arrive in any order.
    pub scalars: Scalars,
    /// A store may be going to scratch memory.
    pub scratch_store: bool,
}

impl Claim {
    fn digest(self) -> u64 {
        if let Claim::Write(span) | Claim::Read(span) = self { span.digest() } else { 0 }
    }
}

impl Pending {
    #[inline]
    pub fn claims_registers(&self) -> bool {
        self.digest != 0 || self.scalars != 0
    }

    pub fn outstanding(&self, counter: Counter) -> u8 {
        self.queues[counter as usize].outstanding
    }

    /// Whether a vector memory access may be outstanding, as opposed to only cache operations.
    pub fn loads_memory(&self) -> bool {
        self.queues[Counter::Load as usize].accesses
    }

    /// An operation that completes in order with the others on its counter.
    pub fn issue(&mut self, counter: Counter) {
        self.queues[counter as usize].issued += 1;
        self.queues[counter as usize].accesses = true;
        self.issue_uncounted(counter);
    }

    /// An operation that raises the counter but says nothing about when others complete, such as a cache write-back.
    pub fn issue_uncounted(&mut self, counter: Counter) {
        let queue = &mut self.queues[counter as usize];
        (queue.outstanding, queue.shared) = (queue.outstanding.saturating_add(1), true);
    }

    /// Like [`Pending::issue`], for an access to private memory, which no fence orders.
    pub fn issue_private(&mut self, counter: Counter) {
        let shared = self.queues[counter as usize].shared;
        self.issue(counter);
        self.queues[counter as usize].shared = shared;
    }

    /// Whether the memory model may need a wait for `count`.
    pub fn needs_ordering(&self, counter: Counter, count: u8) -> bool {
        self.outstanding(counter) > count && self.queues[counter as usize].shared
    }

    pub fn disorder(&mut self, counter: Counter) {
        self.queues[counter as usize].disordered = true;
    }

    pub fn is_disordered(&self, counter: Counter) -> bool {
        self.queues[counter as usize].disordered
    }

    /// Any number of operations may be outstanding.
    pub fn saturate(&mut self, counter: Counter) {
        let queue = &mut self.queues[counter as usize];
        (queue.outstanding, queue.shared) = (u8::MAX, true);
    }

    /// Gives the latest operation on `counter` a claim.
    pub fn claim(&mut self, counter: Counter, claim: Claim) {
        if !matches!(claim, Claim::Write(_)) {
            self.entries.retain(|entry| (entry.claim, entry.counter) != (claim, counter));
        }
        self.digest |= claim.digest();
        self.entries.push(Entry { claim, counter, stamp: self.queues[counter as usize].issued });
    }

    /// `asyncmark`: every load before it has one more mark after it.
    pub fn mark(&mut self) {
        for entry in &mut self.entries {
            if let Claim::Marked(marks) = &mut entry.claim {
                *marks = (*marks + 1).min(MAX_MARKS);
            }
        }
    }

    /// `wait.asyncmark`: the loads before all but the latest `open` marks.
    pub fn await_marks(&self, wait: &mut Wait, target: &Target, open: u64) {
        let open = open.min(u64::from(MAX_MARKS) - 1) as u8;
        self.await_claims(wait, target, |claim| matches!(claim, Claim::Marked(marks) if marks > open));
    }

    /// Adds to `wait` what it takes for the claims that `blocks` picks to be over.
    pub fn await_claims(&self, wait: &mut Wait, target: &Target, blocks: impl Fn(Claim) -> bool) {
        for entry in self.entries.iter().filter(|entry| blocks(entry.claim)) {
            let queue = self.queues[entry.counter as usize];
            let later = if queue.disordered { 0 } else { queue.issued - entry.stamp };
            // The counter's maximum would mean no wait.
            wait.require(entry.counter, later.min(i32::from(target.counter_max(entry.counter)) - 1) as u8);
        }
    }

    /// Adds to `wait` what it takes for these counters to be at zero.
    pub fn await_counters(&self, wait: &mut Wait, counters: impl IntoIterator<Item = Counter>) {
        counters
            .into_iter()
            .filter(|&counter| self.outstanding(counter) > 0)
            .for_each(|counter| wait.require(counter, 0));
    }

    /// Forgets what is over after `wait`. `scalar` is the counter of scalar memory.
    pub fn retire(&mut self, wait: Wait, scalar: Counter) {
        // Entries up to these stamps are over.
        let mut over = [i32::MIN; COUNTERS.len()];
        for counter in COUNTERS {
            let (queue, Some(count)) = (&mut self.queues[counter as usize], wait.get(counter)) else { continue };
            queue.outstanding = queue.outstanding.min(count);
            queue.disordered &= count > 0;
            queue.accesses &= count > 0;
            queue.shared &= count > 0;
            if !queue.disordered {
                over[counter as usize] = queue.issued - i32::from(count);
            }
        }
        if wait.get(scalar) == Some(0) {
            self.scalars = 0;
        }
        self.scratch_store &= wait.get(Counter::Store) != Some(0);
        self.entries.retain(|entry| entry.stamp > over[entry.counter as usize]);
        self.digest = self.entries.iter().fold(0, |digest, entry| digest | entry.claim.digest());
    }

    /// Makes stamps relative to the end of the block, so that states from different paths can be compared.
    pub fn leave_block(&mut self) {
        for entry in &mut self.entries {
            entry.stamp = (entry.stamp - self.queues[entry.counter as usize].issued).max(-i32::from(u8::MAX));
        }
        self.queues.iter_mut().for_each(|queue| queue.issued = 0);
    }
}

impl State for Pending {
    fn join(&mut self, other: &Pending) -> bool {
        let before = (self.queues, self.scalars, self.scratch_store);
        for (queue, other) in self.queues.iter_mut().zip(other.queues) {
            // Jumping to the top keeps a loop from being simulated once for each possible count.
            if other.outstanding > queue.outstanding {
                queue.outstanding = u8::MAX;
            }
            queue.disordered |= other.disordered;
            queue.accesses |= other.accesses;
            queue.shared |= other.shared;
        }
        self.scalars |= other.scalars;
        self.scratch_store |= other.scratch_store;
        self.digest |= other.digest;
        let mut changed = before != (self.queues, self.scalars, self.scratch_store);
        for entry in &other.entries {
            match self.entries.iter_mut().find(|known| (known.claim, known.counter) == (entry.claim, entry.counter)) {
                Some(known) if known.stamp >= entry.stamp => continue,
                Some(known) => known.stamp = entry.stamp,
                None => self.entries.push(*entry),
            }
            changed = true;
        }
        changed
    }
}
