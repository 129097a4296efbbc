//! A model of how long a kernel takes on one compute unit. Its cycles are modelled, never measured.
//!
//! The first workgroups' instructions are recorded as they run, and then replayed: once for a workgroup alone, and
//! once with as many as fit on the unit. Waves issue in order. An instruction waits for its operands, for its pipe,
//! and for what its wait or barrier names. The wave that is ready first goes first.
//!
//! Issue rates and matrix passes are those of AMD's manuals and white papers. Memory latencies are round figures for
//! an access that hits L2: AMD publishes none. Caches, and bandwidth beyond the unit, are not modelled.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::fmt;

use wavec_elf::CodeObject;
use wavec_isa::{Flags, Target};

use crate::hardware::{Hardware, MatrixCore};
use crate::loader::Dispatch;
use crate::memory::{Event, Space};
use crate::program::{Allocation, Decoded, Program};
use crate::rules::{AluWait, Footprint, Kind, MatrixPipe, Role, Unit};

const MEMORY_LATENCY: u64 = 300;
const SCALAR_MEMORY_LATENCY: u64 = 40;
const LDS_LATENCY: u64 = 48;
const BRANCH_LATENCY: u64 = 12;
/// The vector cache delivers one line in a cycle.
const LINE_BYTES: u64 = 64;
const SIMDS: usize = 4;
const MAX_RECORDED_WORKGROUPS: u64 = 8;
const MAX_RECORDED_INSTRUCTIONS: usize = 1 << 24;

/// Modelled cycles on one compute unit, which on RDNA is a workgroup processor.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Timing {
    /// From the start of the first workgroup to its end, with the unit to itself.
    pub latency: u64,
    /// How many workgroups registers and LDS let the unit hold.
    pub resident_workgroups: u64,
    /// For each workgroup, with the unit full.
    pub cycles_per_workgroup: u64,
    /// Of the full unit's cycles, the percentage in which each of [`Timing::PIPES`] is busy.
    pub busy: [u64; 4],
    /// The cycles that bank conflicts add to LDS, for each workgroup.
    pub bank_conflicts: u64,
    /// The part of `cycles_per_workgroup` that goes to instructions which some wave runs more than once.
    pub cycles_in_loops: u64,
    /// The instructions that ran with the unit full, by address.
    pub profile: Vec<Sample>,
}

/// The time that one instruction takes, summed over the waves of a full unit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    pub address: u64,
    pub text: String,
    pub runs: u64,
    /// From the end of the instruction before it, so a wait at a barrier counts for the next instruction.
    pub cycles: u64,
}

impl Timing {
    pub const PIPES: [&str; 4] = ["vector ALU", "matrix core", "LDS", "vector memory"];

    /// The profile as a table.
    pub fn listing(&self) -> String {
        let total = self.profile.iter().map(|sample| sample.cycles).sum::<u64>().max(1) as f64;
        let row = |Sample { address, text, runs, cycles }: &Sample| {
            let (share, each) = (100.0 * *cycles as f64 / total, *cycles as f64 / *runs as f64);
            format!("{share:6.2}% {runs:>7} {each:>11.1} {address:>#8x}  {text}\n")
        };
        let heading = "   time    runs cycles each  address  (modelled, with the unit full)\n".to_owned();
        std::iter::once(heading).chain(self.profile.iter().map(row)).collect()
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{:>12} modelled cycles per workgroup, with {} on a unit",
            self.cycles_per_workgroup, self.resident_workgroups
        )?;
        writeln!(f, "{:>12} modelled cycles of those in loops", self.cycles_in_loops)?;
        writeln!(f, "{:>12} modelled cycles for a workgroup alone", self.latency)?;
        writeln!(f, "{:>12} modelled cycles of LDS bank conflicts per workgroup", self.bank_conflicts)?;
        self.busy.iter().zip(Timing::PIPES).try_for_each(|(busy, pipe)| writeln!(f, "{busy:>11}% busy: {pipe}"))
    }
}

/// An instruction that ran, and the cycles for which its addresses occupy LDS and the vector cache.
#[derive(Clone, Copy)]
struct Executed {
    index: u32,
    lds: u16,
    cache: u16,
}

#[derive(Default)]
pub struct Recorder {
    waves: Vec<Vec<Executed>>,
    count: usize,
    bank_conflicts: u64,
}

impl Recorder {
    pub fn record(&mut self, dispatch: &Dispatch, wave: u64, index: u32, events: &[Event]) {
        if wave >= MAX_RECORDED_WORKGROUPS * u64::from(dispatch.waves_in_workgroup())
            || self.count > MAX_RECORDED_INSTRUCTIONS
        {
            return;
        }
        let banks = dispatch.hardware.rates.lds_banks;
        let lds: Vec<&Event> = events.iter().filter(|event| event.space == Space::Lds).collect();
        // Each cycle serves as many lanes as would fill the banks, unless they need different words of one bank.
        let lanes_at_once =
            lds.first().map_or(1, |event| banks / usize::from(event.size.div_ceil(4).next_power_of_two()));
        let lds_cycles: usize = lds.chunks(lanes_at_once).map(|lanes| deepest_bank(lanes, banks)).sum();
        self.bank_conflicts += (lds_cycles - lds.len().div_ceil(lanes_at_once)) as u64;
        let cached = events.iter().filter(|event| event.space != Space::Lds);
        let lines = distinct(
            cached.flat_map(|event| [0, u64::from(event.size) - 1].map(|at| (event.address + at) / LINE_BYTES)),
        );
        self.waves.resize(self.waves.len().max(wave as usize + 1), Vec::new());
        self.waves[wave as usize].push(Executed { index, lds: lds_cycles as u16, cache: lines.len() as u16 });
        self.count += 1;
    }

    /// `None` if the workgroups ran too long to be recorded.
    pub fn model(self, dispatch: &Dispatch, program: &Program) -> Option<Timing> {
        let size = dispatch.waves_in_workgroup() as usize;
        let recorded: Vec<_> =
            self.waves.chunks_exact(size).filter(|_| self.count <= MAX_RECORDED_INSTRUCTIONS).collect();
        let lanes = dispatch.target.wave_size();
        let costs: Vec<Cost> =
            program.footprints.iter().map(|footprint| Cost::of(footprint, &dispatch.hardware, lanes)).collect();
        let replay = |count: usize| {
            Replay::run(&dispatch.hardware, size, program, &costs, recorded.iter().cycle().take(count).copied())
        };
        recorded.first()?;
        let resident = resident_workgroups(dispatch);
        let (alone, full) = (replay(1), replay(resident));
        let repeats = repeated_instructions(&self.waves, costs.len());
        let spent = || full.spent.iter().zip(&repeats);
        let in_loops: u64 = spent().filter(|(_, repeats)| **repeats).map(|((_, cycles), _)| cycles).sum();
        let sample = |(&(runs, cycles), decoded): (&(u64, u64), &Decoded)| {
            let address = decoded.address;
            (runs > 0).then(|| Sample { address, text: program.text(address).unwrap_or_default(), runs, cycles })
        };
        let mut profile: Vec<Sample> = full.spent.iter().zip(&program.decoded).filter_map(sample).collect();
        profile.sort_unstable_by_key(|sample| sample.address);
        Some(Timing {
            latency: alone.end,
            resident_workgroups: resident as u64,
            cycles_per_workgroup: full.end.div_ceil(resident as u64),
            busy: full.percent_busy(&dispatch.hardware),
            bank_conflicts: self.bank_conflicts / recorded.len() as u64,
            cycles_in_loops: in_loops / (size * resident * resident) as u64,
            profile,
        })
    }
}

/// Modelled cycles for one trip along a path that repeats, such as a loop's body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PathTiming {
    /// For a wave that has the unit to itself.
    pub alone: u64,
    /// A SIMD's cycles for each wave, with `waves` on every SIMD.
    pub shared: u64,
    pub waves: u32,
    /// As in [`Timing`], with the SIMDs shared.
    pub busy: [u64; 4],
}

/// Times the instructions at the addresses in `path` without running them. So it takes every access to be contiguous
/// and free of bank conflicts, and no wave to wait at a barrier. `None` if the emulator lacks one of the instructions.
pub fn time_path(object: &CodeObject, target: &Target, path: &[u64], waves: u32) -> Option<PathTiming> {
    /// The first trip starts with empty pipes, so only the later ones count.
    const TRIPS: usize = 3;
    let hardware = Hardware::of(target);
    let mut program = Program::new(object, *target, &hardware, Allocation::EVERYTHING, *path.first()?);
    let executed = |&address: &u64| {
        let (index, info) =
            (program.index_at(address).ok()?, wavec_isa::decode(target, object.bytes_at(address)?)?.inst.op.info());
        let addresses = 1 + u64::from(info.has(Flags::TWO_ADDRESSES));
        let bytes = u64::from(target.wave_size()) * u64::from(info.bytes) * addresses;
        let (lds, cache) =
            (bytes.div_ceil(4 * hardware.rates.lds_banks as u64) as u16, bytes.div_ceil(LINE_BYTES) as u16);
        Some(if info.unit == wavec_isa::Unit::Lds {
            Executed { index, lds, cache: 0 }
        } else {
            Executed { index, lds: 0, cache }
        })
    };
    let trip: Vec<Executed> = path.iter().map(executed).collect::<Option<_>>()?;
    let costs: Vec<_> =
        program.footprints.iter().map(|footprint| Cost::of(footprint, &hardware, target.wave_size())).collect();
    let steady = |count: usize| {
        let [short, long] = [1, 1 + TRIPS].map(|trips| {
            let workgroup = [trip.repeat(trips)];
            Replay::run(&hardware, 1, &program, &costs, std::iter::repeat_n(&workgroup[..], count))
        });
        let busy = std::array::from_fn(|pipe| long.busy[pipe] - short.busy[pipe]);
        Replay { end: long.end.saturating_sub(short.end), busy, ..long }
    };
    let (alone, full) = (steady(1), steady(SIMDS * waves as usize));
    Some(PathTiming {
        alone: alone.end.div_ceil(TRIPS as u64),
        shared: full.end.div_ceil(TRIPS as u64 * u64::from(waves.max(1))),
        waves,
        busy: full.percent_busy(&hardware).map(|percent| percent.min(100)),
    })
}

/// For each instruction, whether some wave runs it more than once.
fn repeated_instructions(waves: &[Vec<Executed>], count: usize) -> Vec<bool> {
    let (mut repeats, mut last_wave) = (vec![false; count], vec![usize::MAX; count]);
    for (wave, trace) in waves.iter().enumerate() {
        for index in trace.iter().map(|executed| executed.index as usize) {
            repeats[index] |= std::mem::replace(&mut last_wave[index], wave) == wave;
        }
    }
    repeats
}

fn distinct(values: impl Iterator<Item = u64>) -> Vec<u64> {
    let mut values: Vec<u64> = values.collect();
    values.sort_unstable();
    values.dedup();
    values
}

fn deepest_bank(lanes: &[&Event], banks: usize) -> usize {
    let words = lanes.iter().flat_map(|event| event.address / 4..(event.address + u64::from(event.size)).div_ceil(4));
    let mut depths = [0; 64];
    distinct(words).into_iter().for_each(|word| depths[word as usize % banks] += 1);
    depths.into_iter().max().unwrap_or(0)
}

fn resident_workgroups(dispatch: &Dispatch) -> usize {
    let (rates, allocation) = (&dispatch.hardware.rates, dispatch.allocation);
    let vectors = allocation.vgprs + if dispatch.hardware.unified_vgprs { allocation.agprs } else { 0 };
    let by_vgprs = rates.vgpr_file / usize::from(vectors).next_multiple_of(rates.vgpr_block);
    let by_sgprs = if dispatch.hardware.counted_sgprs { 800 / usize::from(allocation.sgprs) } else { usize::MAX };
    let waves = rates.max_waves.min(by_vgprs).min(by_sgprs) * SIMDS;
    let by_lds =
        dispatch.hardware.lds_size.max(64 << 10) as usize * rates.memory_pipes / dispatch.lds_bytes.max(1) as usize;
    (waves / dispatch.waves_in_workgroup() as usize).min(by_lds).max(1)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pipe {
    Vector,
    Matrix,
    Transcendental,
    Scalar,
    None,
}

/// The cycles for which an instruction holds its wave and its pipe, and those until its result is ready.
struct Cost {
    pipe: Pipe,
    issue: u64,
    occupancy: u64,
    latency: u64,
}

impl Cost {
    fn of(footprint: &Footprint, hardware: &Hardware, lanes: u32) -> Cost {
        let (name, rates) = (footprint.name, &hardware.rates);
        // A GCN wave issues every fourth cycle. An RDNA wave issues every cycle, and takes two for 64 lanes.
        let (slot, pass) = (rates.issue_interval, u64::from(lanes) / rates.simd_width);
        let vector = |pipe, rate: u64| {
            let occupancy = pass * rate;
            Cost {
                pipe,
                issue: if pipe == Pipe::Vector { occupancy } else { pass },
                occupancy,
                latency: occupancy + rates.vector_latency,
            }
        };
        let is_wide_product = name.starts_with("v_mul_lo_u32")
            || name.contains("mul_hi") && !name.ends_with("24")
            || name.starts_with("v_mad_co");
        match footprint.unit {
            Unit::Valu => match footprint.matrix {
                // AMD's Matrix Instruction Calculator lists which of them let vector instructions run beside them.
                Some(timing) if timing.pipe == MatrixPipe::Xdl => vector(Pipe::Matrix, timing.passes.into()),
                Some(timing) => Cost { issue: pass, ..vector(Pipe::Vector, timing.passes.into()) },
                None if footprint.is(Kind::WMMA) => {
                    Cost { latency: rates.wmma_cycles, occupancy: rates.wmma_cycles, issue: pass, pipe: Pipe::Vector }
                }
                None if name.contains("f64") => {
                    vector(Pipe::Vector, rates.double_rate * if footprint.is(Kind::TRANSCENDENTAL) { 2 } else { 1 })
                }
                None if footprint.is(Kind::TRANSCENDENTAL) && slot == 1 => vector(Pipe::Transcendental, 4),
                None if footprint.is(Kind::TRANSCENDENTAL) => vector(Pipe::Vector, 4),
                None if is_wide_product && matches!(hardware.matrix_core, MatrixCore::None | MatrixCore::Cdna1) => {
                    vector(Pipe::Vector, 4)
                }
                None => vector(Pipe::Vector, 1),
            },
            Unit::Salu => Cost { pipe: Pipe::Scalar, issue: slot, occupancy: slot, latency: slot.max(2) },
            Unit::Control if matches!(name, "s_delay_alu" | "s_clause" | "s_wait_alu") => {
                Cost { pipe: Pipe::None, issue: 0, occupancy: 0, latency: 0 }
            }
            _ => Cost { pipe: Pipe::None, issue: slot * u64::from(footprint.wait_states), occupancy: 0, latency: 0 },
        }
    }
}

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
    /// For each phase, how many waves have signalled, and when the last did.
    phases: Vec<(usize, u64)>,
    live: usize,
    waiting: Vec<usize>,
}

#[derive(Default)]
struct Replay {
    /// When each SIMD's pipes, and the LDS and the vector cache of each half of the unit, are next free.
    free: [[u64; 5]; SIMDS],
    memory_free: [[u64; 2]; 2],
    busy: [u64; 4],
    end: u64,
    /// For each instruction, its runs and their cycles.
    spent: Vec<(u64, u64)>,
}

impl Replay {
    /// `size` is the number of waves in a workgroup.
    fn run<'a>(
        hardware: &Hardware,
        size: usize,
        program: &Program,
        costs: &[Cost],
        workgroups: impl Iterator<Item = &'a [Vec<Executed>]>,
    ) -> Replay {
        let mut replay = Replay { spent: vec![(0, 0); costs.len()], ..Replay::default() };
        let start = |trace: &'a Vec<Executed>| ReplayedWave {
            rest: trace,
            ready: vec![0; 768],
            outstanding: Default::default(),
            vector_done: 0,
            signals: 0,
            since: 0,
        };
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
            replay.issue(hardware, wave, number % SIMDS, (footprint, cost, executed), now);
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
                barrier.phases.resize(barrier.phases.len().max(wave.signals), (0, 0));
                barrier.phases[wave.signals - 1] = (barrier.phases[wave.signals - 1].0 + 1, next);
            }
            if matches!(footprint.name, "s_barrier" | "s_barrier_wait") {
                barrier.waiting.push(number);
            } else {
                queue.push(Reverse((next, number)));
            }
            let is_open = |waiting: &mut usize| barrier.phases[waves[*waiting].signals - 1].0 >= barrier.live;
            queue.extend(barrier.waiting.extract_if(.., is_open).map(|waiting| Reverse((next, waiting))));
        }
        replay
    }

    fn percent_busy(&self, hardware: &Hardware) -> [u64; 4] {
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
        footprint
            .writes
            .iter()
            .flat_map(|span| span.registers())
            .for_each(|register| wave.ready[usize::from(register)] = now + cost.latency);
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
                (
                    usize::from(is_store),
                    cached.max(if executed.lds > 0 { occupy(0, executed.lds) + LDS_LATENCY } else { 0 }),
                )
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
        let waits = self
            .outstanding
            .iter()
            .zip(counts)
            .filter_map(|(queue, count)| queue.iter().nth_back(count?.into()).copied());
        operands
            .chain(waits)
            .chain(footprint.waits_for(AluWait::VALU_VGPRS).then_some(self.vector_done))
            .max()
            .unwrap_or(0)
    }
}
