//! A model of how long a kernel takes on one compute unit. Its cycles are modelled, never measured.
//!
//! The first workgroups' instructions are recorded as they run, and then replayed: once for a workgroup alone, and
//! once with as many as fit on the unit. Waves issue in order. An instruction waits for its operands, for its pipe,
//! and for what its wait or barrier names. The wave that is ready first goes first.
//!
//! Issue rates and matrix passes are those of AMD's manuals and white papers. Memory latencies are round figures for
//! an access that hits L2: AMD publishes none. Caches, and bandwidth beyond the unit, are not modelled.

mod cost;
mod replay;

use std::fmt;

use wavec_elf::CodeObject;
use wavec_isa::{Flags, Target};

use crate::hardware::Hardware;
use crate::loader::Dispatch;
use crate::memory::{Event, Space};
use crate::program::{Allocation, Decoded, Program};
use cost::Cost;
pub use cost::Rates;
use replay::{Executed, Replay, SIMDS};

/// The vector cache delivers one line in a cycle.
const LINE_BYTES: u64 = 64;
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
        let Timing { cycles_per_workgroup, resident_workgroups, .. } = self;
        writeln!(f, "{cycles_per_workgroup:>12} modelled cycles per workgroup, with {resident_workgroups} on a unit")?;
        writeln!(f, "{:>12} modelled cycles of those in loops", self.cycles_in_loops)?;
        writeln!(f, "{:>12} modelled cycles for a workgroup alone", self.latency)?;
        writeln!(f, "{:>12} modelled cycles of LDS bank conflicts per workgroup", self.bank_conflicts)?;
        self.busy.iter().zip(Timing::PIPES).try_for_each(|(busy, pipe)| writeln!(f, "{busy:>11}% busy: {pipe}"))
    }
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
        let replay = |count: usize| Replay::run(size, program, &costs, recorded.iter().cycle().take(count).copied());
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
            Replay::run(1, &program, &costs, std::iter::repeat_n(&workgroup[..], count))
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
