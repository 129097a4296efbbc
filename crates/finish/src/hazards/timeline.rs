//! The recent instructions that may still hold up another.

use wavec_isa::{Feature, Flags, Unit};

use super::rules::{Actor, Is, Rules};
use crate::dataflow::State;
use crate::effects::Footprint;

#[derive(Clone, Copy, Debug)]
struct Recent {
    actor: Actor,
    /// The time at which the next instruction could issue.
    done: i32,
}

#[derive(Clone, Debug, Default)]
pub struct Timeline {
    /// In wait states. It is zero between blocks.
    now: i32,
    recent: Vec<Recent>,
    /// The run of scalar, and of vector, memory instructions that ends here. After a page fault the hardware replays
    /// a whole run, so none of its instructions may overwrite a source of any.
    runs: [Option<Footprint>; 2],
}

fn run_of(actor: &Actor) -> Option<usize> {
    let unit = actor.effects.unit;
    (unit == Unit::Smem || unit.is_vmem()).then_some(usize::from(unit != Unit::Smem))
}

impl Timeline {
    /// The wait states that must pass before `actor` may issue.
    #[inline]
    pub fn stall(&self, actor: &Actor, rules: &Rules) -> u32 {
        let mut ready = self.now + i32::from(self.must_break_run(actor));
        let leaves = actor.effects.leaves_function();
        let consumes = if leaves { u64::MAX } else { actor.consumes };
        for Recent { actor: producer, done } in &self.recent {
            if producer.produces & consumes != 0 && done + i32::from(producer.reach) > ready {
                let distance = if leaves { producer.reach.into() } else { rules.distance(producer, actor) };
                ready = ready.max(done + distance as i32);
            }
        }
        if actor.is.has_any(Is::VMEM | Is::LDS) {
            ready = ready.max(self.ready_despite_interloper(actor, rules));
        }
        (ready - self.now) as u32
    }

    #[inline]
    fn must_break_run(&self, actor: &Actor) -> bool {
        let Some(run) = run_of(actor).and_then(|kind| self.runs[kind].as_ref()) else { return false };
        if run.scalar_writes == 0 && run.writes == Default::default() && actor.effects.write_digest == 0 {
            return false;
        }
        let mut run = *run;
        run.add(&actor.effects);
        // A store could change what a replayed load reads.
        run.overwrites_a_source() || actor.effects.op.info().has(Flags::STORE)
    }

    /// Memory instructions normally wait for a VALU result by themselves, but some instructions in between defeat that.
    fn ready_despite_interloper(&self, actor: &Actor, rules: &Rules) -> i32 {
        let interloper = match () {
            _ if rules.target.has(Feature::DgemmStoreHazard) => Is::DGEMM,
            _ if rules.target.has(Feature::Mai) && !rules.target.has(Feature::UnifiedVgprFile) => {
                Is::ACC_READ | Is::ACC_WRITE
            }
            _ => return self.now,
        };
        let interposed =
            self.recent.iter().any(|recent| recent.actor.is.has_any(interloper) && recent.done + 2 > self.now);
        let feeds = |recent: &&Recent| {
            recent.actor.is.has(Is::VGPR_WRITER) && actor.effects.reads_result_of(&recent.actor.effects)
        };
        self.recent.iter().filter(|_| interposed).filter(feeds).map(|recent| recent.done + 2).fold(self.now, i32::max)
    }

    /// Lets wait states pass in which nothing else happens.
    #[inline]
    pub fn pass(&mut self, states: u32) {
        if states > 0 {
            self.now += states as i32;
            self.end_runs();
        }
    }

    #[inline]
    fn end_runs(&mut self) {
        (self.runs[0], self.runs[1]) = (None, None);
    }

    #[inline]
    pub fn issue(&mut self, actor: &Actor, rules: &Rules) {
        self.now += i32::from(actor.states);
        match run_of(actor).filter(|_| rules.target.xnack().may_be_on()) {
            Some(kind) => {
                self.runs[1 - kind] = None;
                self.runs[kind].get_or_insert_default().add(&actor.effects);
            }
            None => self.end_runs(),
        }
        if actor.reach > 0 {
            let recent = Recent { actor: *actor, done: self.now };
            match self.recent.iter_mut().find(|old| old.done + i32::from(old.actor.reach) <= self.now) {
                Some(expired) => *expired = recent,
                None => self.recent.push(recent),
            }
        }
    }

    /// Makes times relative to the end of the block, so that states from different paths can be compared.
    pub fn leave_block(&mut self) {
        let now = std::mem::take(&mut self.now);
        self.recent.retain_mut(|recent| {
            recent.done -= now;
            recent.done + i32::from(recent.actor.reach) > 0
        });
    }
}

impl State for Timeline {
    fn join(&mut self, other: &Timeline) -> bool {
        let mut changed = false;
        for (run, other) in self.runs.iter_mut().zip(&other.runs) {
            if let Some(other) = other {
                let before = *run;
                run.get_or_insert_default().union(other);
                changed |= before != *run;
            }
        }
        for recent in &other.recent {
            match self.recent.iter_mut().find(|known| known.actor == recent.actor) {
                Some(known) if known.done >= recent.done => continue,
                Some(known) => known.done = recent.done,
                None => self.recent.push(*recent),
            }
            changed = true;
        }
        changed
    }
}
