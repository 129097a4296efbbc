//! Follows one path through the code, and finds where it breaks a hazard rule.
//!
//! An instruction that can cause a hazard opens the rule. Each later instruction then leaves it open, closes it or
//! breaks it. The open rules are the whole state: it depends on the path alone, never on data, and can be hashed.
//! [`HazardCache`] uses that to check each step of a path once, however many waves take it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::footprint::{Footprint, Unit};
use super::span::Span;
use super::{gcn, matrix, rdna, strict};
use crate::hardware::Hardware;

pub struct Rule {
    pub name: &'static str,
    pub applies: fn(&Hardware) -> bool,
    pub opens: fn(&Footprint) -> bool,
    pub check: Check,
}

pub enum Check {
    /// The wait states that must lie between the first instruction and the second: 0 if they do not conflict.
    WaitStates(fn(&Hardware, &Footprint, &Footprint) -> u8),
    /// A hazard that time alone does not cure.
    Until { cure: &'static str, step: fn(&Footprint, &mut Progress, &Footprint) -> Verdict },
}

pub enum Verdict {
    Open,
    Closed,
    Broken,
}

impl Verdict {
    /// Broken before closed, since an instruction cannot be its own cure.
    pub fn of(broken: bool, closed: bool) -> Verdict {
        match () {
            _ if broken => Verdict::Broken,
            _ if closed => Verdict::Closed,
            _ => Verdict::Open,
        }
    }
}

/// What a rule remembers of the instructions since it opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Progress {
    pub count: u8,
    pub stage: u8,
    pub marked: Span,
}

/// No rule asks for more wait states than a 16-pass matrix result does on CDNA 4.
const MAX_WAIT_STATES: u8 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct OpenRule {
    rule: u8,
    opener: u32,
    progress: Progress,
}

/// The hazards that are open at one point of a path.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct HazardState {
    open: Vec<OpenRule>,
    /// A bit for each SGPR pair that a vector instruction has read.
    pairs_read: u64,
}

impl HazardState {
    /// The state on entering a function or returning from one, when any SGPR may have been read.
    pub fn after_unknown_code(hardware: &Hardware) -> HazardState {
        HazardState { open: Vec::new(), pairs_read: if hardware.sgpr_read_hazard { u64::MAX } else { 0 } }
    }

    /// Adds the hazards of another path, and says whether any were new.
    pub fn join(&mut self, other: &HazardState) -> bool {
        let before = (self.open.len(), self.pairs_read);
        self.open.extend(&other.open);
        self.open.sort_unstable();
        self.open.dedup();
        self.pairs_read |= other.pairs_read;
        before != (self.open.len(), self.pairs_read)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BrokenRule {
    pub name: &'static str,
    /// The index of the instruction that caused the hazard.
    pub opener: u32,
    pub cure: String,
}

/// The rules of one processor.
pub struct Hazards {
    hardware: Hardware,
    rules: Vec<&'static Rule>,
}

impl Hazards {
    pub fn new(hardware: &Hardware) -> Hazards {
        let rules = [gcn::RULES, matrix::RULES, rdna::RULES]
            .into_iter()
            .chain(hardware.strict.then_some(strict::RULES))
            .flatten();
        Hazards { hardware: hardware.clone(), rules: rules.filter(|rule| (rule.applies)(hardware)).collect() }
    }

    /// The state after `code[index]` issues in `state`.
    pub fn step(&self, state: &HazardState, code: &[Footprint], index: u32) -> Result<HazardState, BrokenRule> {
        let next = &code[index as usize];
        let mut after = HazardState { open: Vec::new(), pairs_read: state.pairs_read };

        for &(mut open) in &state.open {
            let (rule, first) = (self.rules[usize::from(open.rule)], &code[open.opener as usize]);
            let broken = |cure| Err(BrokenRule { name: rule.name, opener: open.opener, cure });
            let stays_open = match rule.check {
                Check::WaitStates(needs) => {
                    let (needed, passed) = (needs(&self.hardware, first, next), open.progress.count);
                    let is_superseded = open.progress.stage != 0 && next.matrix.is_some();
                    if passed < needed && !is_superseded {
                        return broken(format!("{needed} wait states between them, not {passed}"));
                    }
                    open.progress.count += next.wait_states;
                    open.progress.stage |= u8::from(matrix::takes_over(first, next));
                    open.progress.count < MAX_WAIT_STATES
                }
                Check::Until { cure, step } => match step(first, &mut open.progress, next) {
                    Verdict::Broken => return broken(cure.to_owned()),
                    verdict => matches!(verdict, Verdict::Open),
                },
            };
            // A loop may open a rule again and again.
            if stays_open && (open.progress.count != 0 || !after.open.contains(&open)) {
                after.open.push(open);
            }
        }

        if self.hardware.sgpr_read_hazard && next.unit == Unit::Valu {
            after.pairs_read |= rdna::sgpr_pairs(next.read_spans());
        }
        for (number, _) in self.rules.iter().enumerate().filter(|(_, rule)| (rule.opens)(next)) {
            let progress = Progress { marked: rdna::written_after_read(next, after.pairs_read), ..Progress::default() };
            after.open.push(OpenRule { rule: number as u8, opener: index, progress });
        }
        Ok(after)
    }
}

/// A state in a [`HazardCache`]. The default is that of a new wave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StateId(u32);

/// [`Hazards::step`] as an automaton that is built as the waves run.
pub struct HazardCache {
    hazards: Hazards,
    states: Vec<HazardState>,
    ids: FxHashMap<HazardState, StateId>,
    steps: FxHashMap<(StateId, u32), StateId>,
    /// For each instruction, the steps last taken over it.
    latest: Vec<Latest>,
    /// The same for the stretch that starts with it.
    latest_stretch: Vec<Latest>,
}

/// The states before and after two steps, as the first trip of a loop differs from the others.
#[derive(Clone, Copy)]
struct Latest([(StateId, StateId); 2]);

impl Latest {
    const NONE: Latest = Latest([(StateId(u32::MAX), StateId(u32::MAX)); 2]);

    #[inline(always)]
    fn after(&self, from: StateId) -> Option<StateId> {
        self.0.iter().find(|(before, _)| *before == from).map(|&(_, after)| after)
    }

    fn add(&mut self, from: StateId, to: StateId) {
        self.0 = [(from, to), self.0[0]];
    }
}

impl HazardCache {
    pub fn new(hardware: &Hardware) -> HazardCache {
        let (hazards, states) = (Hazards::new(hardware), vec![HazardState::default()]);
        let (ids, steps, latest, latest_stretch) = Default::default();
        HazardCache { hazards, states, ids, steps, latest, latest_stretch }
    }

    #[inline(always)]
    pub fn step(&mut self, from: StateId, code: &[Footprint], index: u32) -> Result<StateId, BrokenRule> {
        match self.latest.get(index as usize).and_then(|latest| latest.after(from)) {
            Some(after) => Ok(after),
            None => self.look_up(from, code, index),
        }
    }

    /// The steps over a stretch, unless one breaks a rule.
    #[inline(always)]
    pub fn step_over(&mut self, from: StateId, code: &[Footprint], stretch: Range<u32>) -> Option<StateId> {
        let known = self.latest_stretch.get(stretch.start as usize).and_then(|latest| latest.after(from));
        known.or_else(|| self.walk(from, code, stretch))
    }

    #[inline(never)]
    fn walk(&mut self, from: StateId, code: &[Footprint], stretch: Range<u32>) -> Option<StateId> {
        let to = stretch.clone().try_fold(from, |state, index| self.step(state, code, index)).ok()?;
        self.latest_stretch.resize(code.len(), Latest::NONE);
        self.latest_stretch[stretch.start as usize].add(from, to);
        Some(to)
    }

    /// Bounds the memory that very many different paths take. No wave may hold an id.
    pub fn trim(&mut self) {
        if self.states.len() > 1 << 20 {
            *self = HazardCache::new(&self.hazards.hardware);
        }
    }

    #[inline(never)]
    fn look_up(&mut self, from: StateId, code: &[Footprint], index: u32) -> Result<StateId, BrokenRule> {
        let to = match self.steps.get(&(from, index)) {
            Some(&to) => to,
            None => {
                let state = self.hazards.step(&self.states[from.0 as usize], code, index)?;
                let to = *self.ids.entry(state).or_insert_with_key(|state| {
                    self.states.push(state.clone());
                    StateId(self.states.len() as u32 - 1)
                });
                self.steps.insert((from, index), to);
                to
            }
        };
        self.latest.resize(code.len(), Latest::NONE);
        self.latest[index as usize].add(from, to);
        Ok(to)
    }
}
