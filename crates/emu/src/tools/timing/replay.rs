//! Issues recorded instructions on a modelled compute unit.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::cost::{Cost, Pipe};
use crate::hardware::Hardware;
use crate::program::Program;
use crate::rules::{AluWait, Footprint, Kind, Role, Unit};

const MEMORY_LATENCY: u64 = 300;
const SCALAR_MEMORY_LATENCY: u64 = 40;
const LDS_LATENCY: u64 = 48;
const BRANCH_LATENCY: u64 = 12;
pub const SIMDS: usize = 4;

/// An inpub struction that ran, and the cycles for which its addresses occupy LDS and the vector cache.
#[derive(Clone, Copy)]
pub struct Executed {
    pub index: u32,
    pub lds: u16,
    pub cache: u16,
}

#[derive(Default)]
struct ReplayedWave<'a> {
    rest: &'a [Executed],
    /// When each register's value is there.
    ready: Vec<u64>,
    /// When the outstanding loads, stores, LDS accesses and scalar loads complete.
    outstanding: [VecDeque<u64>; 4],
    /// When its last vector result is there.
    vector_done: u64,
    /// How many times it has signalled the barrier.
    signals: usize,
    /// When its previous instruction let it go on.
    since: u64,
}

#[derive(Default)]
struct ReplayedBarrier {
    /// For each phase, how many waves have signalled.
    phases: Vec<usize>,
    live: usize,
    waiting: Vec<usize>,
}

#[derive(Default)]
pub struct Replay {
    /// When each SIMD's pipes, and the LDS and the vector cache of each half of the unit, are next free.
    pub free: [[u64; 5]; SIMDS],
    pub memory_free: [[u64; 2]; 2],
    pub busy: [u64; 4],
    pub end: u64,
    /// For each instruction, its runs and their cycles.
    pub spent: Vec<(u64, u64)>,
}

impl Replay {
    /// `size` is the number of waves in a workgroup.
    pub fn run<'a>(
        size: usize,
        program: &Program,
        costs: &[Cost],
        workgroups: impl Iterator<Item = &'a [Vec<Executed>]>,
    ) -> Replay {
        let mut replay = Replay { spent: vec![(0, 0); costs.len()], ..Replay::default() };
        let start = |trace: &'a Vec<Executed>| ReplayedWave { rest: trace, ready: vec![0; 768], ..Default::default() };
        let mut waves: Vec<ReplayedWave> = workgroups.flatten().map(start).collect();
        let mut barriers: Vec<_> =
            (0..waves.len() / size).map(|_| ReplayedBarrier { live: size, ..ReplayedBarrier::default() }).collect();
        let mut queue: BinaryHeap<_> = (0..waves.len()).map(|number| Reverse((0, number))).collect();
        while let Some(Reverse((now, number))) = queue.pop() {
            let (wave, barrier) = (&mut waves[number], &mut barriers[number / size]);
            let Some((executed, rest)) = wave.rest.split_first() else { continue };
            let (footprint, cost) = (&program.footprints[executed.index as usize], &costs[executed.index as usize]);
            let ready = wave.ready_for(footprint);
            if ready > now {
                queue.push(Reverse((ready, number)));
                continue;
            }
            // These take their issue cycles from the vector pipe. It stays open while they queue for their own.
            if matches!(cost.pipe, Pipe::Matrix | Pipe::Transcendental) {
                let vector = &mut replay.free[number % SIMDS][Pipe::Vector as usize];
                *vector = now.max(*vector) + cost.issue;
            }
            let now =
                if cost.pipe == Pipe::None { now } else { now.max(replay.free[number % SIMDS][cost.pipe as usize]) };
            let mut next = now + cost.issue;
            replay.issue(program.hardware, wave, number % SIMDS, (footprint, cost, executed), now);
            let decoded = |executed: &Executed| &program.decoded[executed.index as usize];
            if rest.first().is_some_and(|following| {
                decoded(following).address != decoded(executed).address + u64::from(decoded(executed).size)
            }) {
                next += BRANCH_LATENCY;
            }
            let (runs, cycles) = &mut replay.spent[executed.index as usize];
            (*runs, *cycles) = (*runs + 1, *cycles + next - wave.since);
            (wave.rest, wave.since, replay.end) = (rest, next, replay.end.max(next));
            barrier.live -= usize::from(rest.is_empty());
            if footprint.signals_barrier() {
                wave.signals += 1;
                barrier.phases.resize(barrier.phases.len().max(wave.signals), 0);
                barrier.phases[wave.signals - 1] += 1;
            }
            // A loop's body may start with the wait for a signal that came before it.
            if matches!(footprint.name, "s_barrier" | "s_barrier_wait") && wave.signals > 0 {
                barrier.waiting.push(number);
            } else {
                queue.push(Reverse((next, number)));
            }
            let is_open = |waiting: &mut usize| barrier.phases[waves[*waiting].signals - 1] >= barrier.live;
            queue.extend(barrier.waiting.extract_if(.., is_open).map(|waiting| Reverse((next, waiting))));
        }
        replay
    }

    pub fn percent_busy(&self, hardware: &Hardware) -> [u64; 4] {
        let capacity = [SIMDS, SIMDS, hardware.rates.memory_pipes, hardware.rates.memory_pipes];
        std::array::from_fn(|pipe| self.busy[pipe] * 100 / (self.end.max(1) * capacity[pipe] as u64))
    }

    fn issue(
        &mut self,
        hardware: &Hardware,
        wave: &mut ReplayedWave,
        simd: usize,
        (footprint, cost, executed): (&Footprint, &Cost, &Executed),
        now: u64,
    ) {
        let free = &mut self.free[simd];
        free[cost.pipe as usize] = now + cost.occupancy;
        if matches!(cost.pipe, Pipe::Vector | Pipe::Matrix) {
            self.busy[usize::from(footprint.matrix.is_some() || footprint.is(Kind::WMMA))] += cost.occupancy;
        }
        if footprint.unit == Unit::Valu {
            wave.vector_done = wave.vector_done.max(now + cost.latency);
        }
        let results = footprint.writes.iter().flat_map(|span| span.registers());
        results.for_each(|register| wave.ready[usize::from(register)] = now + cost.latency);
        let mut occupy = |pipe: usize, cycles: u16| {
            let free = &mut self.memory_free[simd % hardware.rates.memory_pipes][pipe];
            *free = now.max(*free) + u64::from(cycles);
            self.busy[2 + pipe] += u64::from(cycles);
            *free
        };
        let (queue, done) = match footprint.unit {
            Unit::Smem => (3, now + SCALAR_MEMORY_LATENCY),
            // A permute has no addresses, and crosses the banks once.
            Unit::Lds => (2, occupy(0, executed.lds.max(1)) + LDS_LATENCY),
            Unit::Vmem => {
                let is_store =
                    hardware.store_counter && footprint.operand(Role::Data).count > 0 && footprint.writes.is_empty();
                // Addresses go in at 16 lanes a cycle. An access without a lane never leaves the unit.
                let cached = match executed.cache {
                    0 => occupy(1, 1) + LDS_LATENCY,
                    lines => occupy(1, lines.max(4)) + MEMORY_LATENCY,
                };
                let in_lds = if executed.lds > 0 { occupy(0, executed.lds) + LDS_LATENCY } else { 0 };
                (usize::from(is_store), cached.max(in_lds))
            }
            _ => return,
        };
        let outstanding = &mut wave.outstanding[queue];
        outstanding.push_back(done.max(outstanding.back().copied().unwrap_or(0)));
        if outstanding.len() > 64 {
            outstanding.pop_front();
        }
    }
}

impl ReplayedWave<'_> {
    fn ready_for(&self, footprint: &Footprint) -> u64 {
        let operands =
            footprint.read_spans().flat_map(|span| span.registers()).map(|register| self.ready[usize::from(register)]);
        let counts = [footprint.wait.load, footprint.wait.store, footprint.wait.lds, footprint.wait.scalar];
        let awaited = |(queue, count): (&VecDeque<u64>, Option<u8>)| queue.iter().nth_back(count?.into()).copied();
        let vector = footprint.waits_for(AluWait::VALU_VGPRS).then_some(self.vector_done);
        operands.chain(self.outstanding.iter().zip(counts).filter_map(awaited)).chain(vector).max().unwrap_or(0)
    }
}
