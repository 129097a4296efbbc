//! Packs the spill slots, and drops the stores that nothing reads.
//!
//! Assignment gives every spilled column a slot of its own. Each load is traced back to its stores, which gives the
//! ticks in which a slot matters, and slots that never matter together get one place. Neighbours stay together, for
//! wide loads and stores.

use std::cmp::Reverse;
use std::ops::Range;

use wavec_mach::Block;

use crate::affinity::join_ranges;
use crate::assign::{Assignment, Place};
use crate::calendar::Calendar;
use crate::gaps::SPILL_WIDTH;
use crate::program::{NONE, Program};
use crate::set::{FILE_SIZE, RegSet};

/// A calendar covers a page of `FILE_SIZE` places. Only so many pages are searched, to keep the cost linear.
const OPEN_PAGES: usize = 4;
/// For the same reason, a slot that lasts longer is taken to matter throughout.
const MAX_TRACED_BLOCKS: usize = 256;

/// A load or store. A store on an edge has its target's first tick.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Event {
    slot: u32,
    tick: u32,
    /// The source of the edge that it is on, or else the block that it is in.
    block: Block,
    /// A store's index in `Assignment::moves`; `NONE` for a load.
    store: u32,
}

/// `bounds` has the ticks outside which each slot cannot matter. Slots come in chunks of `SPILL_WIDTH`.
pub fn pack_slots(program: &Program, bounds: &[Range<u32>], assignment: &mut Assignment) {
    let events = find_events(program, assignment);
    let mut tracer = Tracer {
        program,
        needed: vec![false; assignment.moves.len()],
        visitors: vec![NONE; program.spans.len()],
        passed: vec![false; program.spans.len()],
        stretches: Vec::new(),
    };
    let mut lives: Vec<(u32, Range<u32>)> = Vec::new();
    for events in events.chunk_by(|a, b| a.slot == b.slot) {
        let bound = &bounds[events[0].slot as usize];
        let [first, last] =
            [bound.start, bound.end].map(|tick| program.spans.partition_point(|span| span.ticks.start < tick));
        if last - first <= MAX_TRACED_BLOCKS {
            tracer.trace(events);
        } else {
            events
                .iter()
                .filter(|event| event.store != NONE)
                .for_each(|store| tracer.needed[store.store as usize] = true);
            tracer.stretches.push(bound.clone());
        }
        lives.extend(tracer.stretches.drain(..).map(|ticks| (events[0].slot, ticks)));
    }
    let places = find_places(program, &lives, bounds.len());
    for (step, needed) in assignment.moves.iter_mut().zip(tracer.needed) {
        if let Place::Slot(slot) = &mut step.from {
            *slot = places[*slot as usize];
        }
        match &mut step.to {
            Place::Slot(slot) if needed => *slot = places[*slot as usize],
            Place::Slot(_) => step.to = Place::Undef,
            _ => {}
        }
    }
    assignment.slots = lives.iter().map(|life| places[life.0 as usize] + 1).max().unwrap_or(0);
}

fn find_events(program: &Program, assignment: &Assignment) -> Vec<Event> {
    let ticks = |block: Block| &program.spans[block.index()].ticks;
    let shuffles =
        assignment.shuffles.iter().map(|shuffle| (&shuffle.moves, shuffle.block, shuffle.tick, shuffle.tick));
    let edges =
        assignment.edges.iter().map(|edge| (&edge.moves, edge.pred, ticks(edge.pred).end - 1, ticks(edge.succ).start));
    let mut events = Vec::new();
    for (moves, block, load_tick, store_tick) in shuffles.chain(edges) {
        for index in moves.clone() {
            if let Place::Slot(slot) = assignment.moves[index].from {
                events.push(Event { slot, tick: load_tick, block, store: NONE });
            }
            if let Place::Slot(slot) = assignment.moves[index].to {
                events.push(Event { slot, tick: store_tick, block, store: index as u32 });
            }
        }
    }
    events.sort_unstable();
    events
}

struct Tracer<'a> {
    program: &'a Program,
    needed: Vec<bool>,
    /// The last slot that was found to matter at each block's start.
    visitors: Vec<u32>,
    /// The blocks in which the present slot matters throughout. Listing them in order spares a long sort.
    passed: Vec<bool>,
    stretches: Vec<Range<u32>>,
}

impl Tracer<'_> {
    /// Sets `stretches` to the ticks in which a slot matters.
    fn trace(&mut self, events: &[Event]) {
        let (loads, stores): (Vec<Event>, Vec<Event>) = events.iter().partition(|event| event.store == NONE);
        let mut work: Vec<(Block, u32)> = loads.iter().map(|load| (load.block, load.tick)).collect();
        let (mut lowest, mut highest) = (self.passed.len(), 0);
        while let Some((block, tick)) = work.pop() {
            let Range { start, end } = self.program.spans[block.index()].ticks;
            let last = stores[..stores.partition_point(|store| store.tick < tick)].last();
            if let Some(store) = last.filter(|store| store.tick > start) {
                self.needed[store.store as usize] = true;
                self.stretches.push(store.tick..tick + 1);
                continue;
            }
            if tick + 1 == end {
                self.passed[block.index()] = true;
                (lowest, highest) = (lowest.min(block.index()), highest.max(block.index()));
            } else {
                self.stretches.push(start..tick + 1);
            }
            if std::mem::replace(&mut self.visitors[block.index()], events[0].slot) == events[0].slot {
                continue;
            }
            for &pred in self.program.preds(block) {
                match stores.binary_search_by_key(&(start, pred), |store| (store.tick, store.block)) {
                    Ok(index) => self.needed[stores[index].store as usize] = true,
                    Err(_) => work.push((pred, self.program.spans[pred.index()].ticks.end - 1)),
                }
            }
        }
        for block in (lowest..=highest).filter(|&block| std::mem::take(&mut self.passed[block])) {
            let ticks = self.program.spans[block].ticks.clone();
            match self.stretches.last_mut() {
                Some(last) if last.end == ticks.start => last.end = ticks.end,
                _ => self.stretches.push(ticks),
            }
        }
        self.stretches.sort_unstable_by_key(|ticks| ticks.start);
        join_ranges(&mut self.stretches);
    }
}

/// First fit, the longest-lived chunks first.
fn find_places(program: &Program, lives: &[(u32, Range<u32>)], slots: usize) -> Vec<u32> {
    let mut chunks: Vec<_> = lives.chunk_by(|a, b| a.0 / SPILL_WIDTH == b.0 / SPILL_WIDTH).collect();
    chunks.sort_by_cached_key(|chunk| Reverse(chunk.iter().map(|life| life.1.len()).sum::<usize>()));
    let (mut places, mut pages, mut first_page) = (vec![NONE; slots], Vec::<Calendar>::new(), 0);
    for chunk in chunks {
        let offset = |slot: u32| slot - chunk[0].0;
        let fit = |page: &Calendar| {
            let all = RegSet::below(FILE_SIZE);
            chunk
                .iter()
                .fold(all, |fits, (slot, ticks)| fits & (all - page.busy(ticks)).shifted_down(offset(*slot)))
                .first()
        };
        let (page, first) =
            pages.iter().enumerate().find_map(|(index, page)| Some((index, fit(page)?))).unwrap_or_else(|| {
                if pages.len() == OPEN_PAGES {
                    pages.remove(0);
                    first_page += 1;
                }
                pages.push(Calendar::new(program.ticks, lives.iter().map(|life| life.1.start)));
                (pages.len() - 1, 0)
            });
        for (slot, ticks) in chunk {
            pages[page].promise(ticks, RegSet::window(first + offset(*slot), 1));
            places[*slot as usize] = (first_page + page as u32) * FILE_SIZE + first + offset(*slot);
        }
    }
    places
}
