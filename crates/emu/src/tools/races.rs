//! Finds data races between waves, in LDS and in global memory, with vector clocks.
//!
//! Two accesses race if they share a byte, one changes it, and neither happens before the other. Order comes from
//! barriers, and from reading with an atomic or a cache-bypassing load what another wave wrote. In machine code an
//! atomic store looks like any other, so every write counts as a release; whether its fences suffice is the business
//! of the weak-memory mode. A write of the value that is already there races with nothing.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::memory::{Event, Space};

/// For each wave, the last of its steps that happens before.
type Clock = BTreeMap<u64, u64>;

/// An instruction as one wave executes it.
#[derive(Clone, Copy, Debug)]
pub struct Accessor {
    /// The wave's number in the dispatch.
    pub wave: u64,
    pub step: u64,
    pub instruction: u32,
}

#[derive(Clone)]
struct Record {
    by: Accessor,
    /// A bit for each byte of the word.
    bytes: u8,
    is_atomic: bool,
    is_compare_swap: bool,
    /// For a write, what happens before it.
    released: Option<Rc<Clock>>,
}

/// The latest writes to a word, and a few reads since.
type History = SmallVec<[Record; 2]>;
const MAX_READS: usize = 4;

#[derive(Default)]
pub struct WorkgroupClocks {
    waves: Vec<Rc<Clock>>,
    lds: FxHashMap<u64, History>,
    arrivals: Clock,
    /// The barrier's phase, and what happens before its opening.
    opened: (u64, Rc<Clock>),
}

fn merge(into: &mut Clock, from: &Clock, accessor: Option<Accessor>) {
    for (wave, step) in from.iter().map(|(&wave, &step)| (wave, step)).chain(accessor.map(|by| (by.wave, by.step))) {
        into.entry(wave).and_modify(|known| *known = step.max(*known)).or_insert(step);
    }
}

impl WorkgroupClocks {
    pub fn new(waves: u32) -> WorkgroupClocks {
        WorkgroupClocks { waves: vec![Rc::default(); waves as usize], ..WorkgroupClocks::default() }
    }

    /// Follows the barrier after an instruction, which may have signalled it.
    pub fn follow_barrier(&mut self, wave: u32, by: Accessor, signals: bool, phase: u64) {
        if signals {
            merge(&mut self.arrivals, &self.waves[wave as usize], Some(by));
        }
        if phase != self.opened.0 {
            self.opened = (phase, Rc::new(self.arrivals.clone()));
        }
    }

    pub fn pass_barrier(&mut self, wave: u32) {
        merge(Rc::make_mut(&mut self.waves[wave as usize]), &self.opened.1, None);
    }
}

#[derive(Default)]
pub struct Races {
    global: FxHashMap<u64, History>,
}

impl Races {
    /// Records an access of the `wave`th wave of a workgroup, or returns the earlier one that it races with.
    pub fn access(
        &mut self,
        clocks: &mut WorkgroupClocks,
        wave: u32,
        by: Accessor,
        event: &Event,
    ) -> Result<(), Accessor> {
        let histories = match event.space {
            Space::Global => &mut self.global,
            Space::Lds => &mut clocks.lds,
            Space::Private => return Ok(()),
        };
        let (clock, end) = (&mut clocks.waves[wave as usize], event.address + u64::from(event.size));
        for word in (event.address & !3..end).step_by(4) {
            let covered = |at: &u64| (event.address..end).contains(at);
            let bytes = (word..word + 4).filter(covered).fold(0, |bytes, at| bytes | 1 << (at % 4));
            let history = histories.entry(word).or_default();
            let mut is_silent = event.writes && !event.changes;
            for record in history.iter().filter(|record| record.bytes & bytes != 0 && record.by.wave != by.wave) {
                if clock.get(&record.by.wave).is_some_and(|&step| step >= record.by.step) {
                    continue;
                }
                match &record.released {
                    Some(released) if event.is_atomic => merge(Rc::make_mut(clock), released, Some(record.by)),
                    // A compare-swap loop starts from a plain load, and tries again if that was stale.
                    Some(_) if record.is_compare_swap && !event.writes => {}
                    None if event.is_compare_swap => {}
                    Some(_) if !(is_silent || (event.writes && record.is_atomic)) => return Err(record.by),
                    None if event.writes && !is_silent && !record.is_atomic => return Err(record.by),
                    _ => {}
                }
            }
            // A silent atomic still passes on what its wave has seen.
            is_silent &= !event.is_atomic;
            let record = Record {
                by,
                bytes,
                is_atomic: event.is_atomic,
                is_compare_swap: event.is_compare_swap,
                released: event.writes.then(|| clock.clone()),
            };
            if !is_silent {
                remember(history, record);
            }
        }
        Ok(())
    }
}

fn remember(history: &mut History, new: Record) {
    let is_read = |record: &Record| record.released.is_none();
    for record in
        history.iter_mut().filter(|record| !is_read(&new) || (is_read(record) && record.by.wave == new.by.wave))
    {
        record.bytes &= !new.bytes;
    }
    history.retain(|record| record.bytes != 0);
    if history.iter().filter(|record| is_read(record)).count() == MAX_READS
        && let Some(oldest) = history.iter().position(is_read)
    {
        history.remove(oldest);
    }
    history.push(new);
}
