//! Dispatches workgroups, and gives their waves turns.

use std::io::Write;
use std::ops::Range;

use wavec_base::{Diagnostic, Random};

use crate::executor::{Device, Executor, Workgroup};
use crate::fault::{FaultKind, Step, Trap};
use crate::lanes::lanes_of;
use crate::loader::Dispatch;
use crate::memory::{Client, Space, UNITS, Watch, WeakMemory};
use crate::simd::vectorized;
use crate::threads::{self, Guess};
use crate::tools::races::{Accessor, Races, WorkgroupClocks};
use crate::tools::timing::Recorder;
use crate::tools::trace;
use crate::tools::twin::Twin;
use crate::wave::{Junk, Status, Wave};
use crate::{Error, Fault, Options, Statistics};

/// A wave's turn is long, so that it runs far ahead of the others and a missing barrier shows. It does end, so that
/// a wave may spin until another sets a flag.
const TURN: u64 = 4096;

struct Sanitizer {
    twins: Vec<Twin>,
    races: Races,
    clocks: Vec<WorkgroupClocks>,
}

pub struct Machine<'a> {
    pub executor: Executor<'a>,
    device: &'a mut Device,
    options: &'a Options,
    output: &'a mut dyn Write,
    sanitizer: Option<Sanitizer>,
    recorder: Option<Recorder>,
    /// Shuffles the turns in the weak-memory mode.
    random: Option<Random>,
    /// How many workgroups run at a time.
    slots: usize,
    ended_waves: Vec<Wave>,
}

pub fn run(
    dispatch: &Dispatch,
    device: &mut Device,
    options: &Options,
    output: &mut dyn Write,
) -> Result<Statistics, Error> {
    let mut machine = Machine::new(dispatch, device, options, output);
    let threads = machine.run_all()?;
    if let Some(weak) = machine.device.watch.as_mut().and_then(|watch| watch.weak.as_mut()) {
        weak.finish(&mut machine.device.memory);
    }
    machine.device.host.finish(&machine.device.memory);
    machine.print_host_output()?;
    let mut statistics =
        Statistics { threads, ..Statistics::new(&machine.executor, dispatch.launch.workgroup_count()) };
    statistics.timing = machine.recorder.and_then(|recorder| recorder.model(dispatch, &machine.executor.program));
    Ok(statistics)
}

fn output_error(error: std::io::Error) -> Error {
    Diagnostic::new(format!("cannot write the output: {error}")).into()
}

impl<'a> Machine<'a> {
    pub fn new(
        dispatch: &'a Dispatch,
        device: &'a mut Device,
        options: &'a Options,
        output: &'a mut dyn Write,
    ) -> Self {
        let slots = if options.weak_memory.is_some() { UNITS / 2 } else { 1 };
        let twin = |junk| {
            let (memory, host) = (device.memory.clone(), device.host.clone());
            let device = Device { memory, host, junk, watch: Some(Box::default()), ..*device };
            Twin { device, workgroups: (0..slots).map(|_| None).collect() }
        };
        let sanitizer = options.sanitize.then(|| Sanitizer {
            twins: vec![twin(Junk::Inverted), twin(Junk::Zero)],
            races: Races::default(),
            clocks: (0..slots).map(|_| WorkgroupClocks::default()).collect(),
        });
        if options.sanitize || options.model_time || options.trace || options.weak_memory.is_some() {
            let weak =
                options.weak_memory.map(|seed| WeakMemory::new(&dispatch.hardware, dispatch.splits_workgroups(), seed));
            device.watch = Some(Box::new(Watch { weak, ..Watch::default() }));
        }
        let (recorder, random) =
            (options.model_time.then(Recorder::default), options.weak_memory.map(|seed| Random::new(!seed)));
        let (executor, ended_waves) = (Executor::new(dispatch), Vec::new());
        Machine { executor, device, options, output, sanitizer, recorder, random, slots, ended_waves }
    }

    /// Runs every workgroup, and returns on how many threads.
    fn run_all(&mut self) -> Result<usize, Error> {
        let (mut left, mut threads) = (0..self.executor.dispatch.launch.workgroup_count(), 1);
        if self.options.threads != 1 && self.device.watch.is_none() {
            while self.executor.steps < threads::STEPS_PER_THREAD
                && let Some(number) = left.next()
            {
                self.run_grid(number..number + 1, None)?;
            }
            if let useful @ 2.. = threads::useful(&self.executor, &self.device.memory, &left, self.options.threads) {
                threads = threads::run(&mut self.executor, self.device, &mut left, useful).max(1);
            }
        }
        self.run_grid(left, None).map(|()| threads)
    }

    /// Runs the workgroups with these numbers. It gives up once the `guess` proves wrong.
    pub fn run_grid(&mut self, mut numbers: Range<u64>, guess: Option<Guess>) -> Result<(), Error> {
        let (dispatch, slots) = (self.executor.dispatch, self.slots);
        let mut resident: Vec<Option<Workgroup>> = (0..slots).map(|_| None).collect();
        let mut turns: Vec<(usize, u32)> =
            (0..slots).flat_map(|slot| (0..dispatch.waves_in_workgroup()).map(move |wave| (slot, wave))).collect();
        loop {
            if guess.is_some_and(|guess| guess.is_wrong(&self.device.memory)) {
                return Err(Diagnostic::new("these workgroups depend on earlier ones").into());
            }
            let ended = resident.iter_mut().filter_map(|slot| slot.take_if(|it| it.shared.barrier.live_waves == 0));
            self.ended_waves.extend(ended.flat_map(|workgroup| workgroup.waves));
            if resident.iter().all(Option::is_none) {
                self.executor.hazards.trim();
            }
            for (slot, workgroup) in resident.iter_mut().enumerate().filter(|(_, workgroup)| workgroup.is_none()) {
                *workgroup = numbers.next().map(|number| self.start(slot, number));
            }
            if let Some(random) = &mut self.random {
                (1..turns.len()).for_each(|index| turns.swap(index, random.below(index + 1)));
            }
            let before = self.executor.steps;
            for &(slot, wave) in &turns {
                if let Some(workgroup) = &mut resident[slot] {
                    self.take_turn(workgroup, slot, wave)?;
                }
            }
            if self.executor.steps == before {
                let mut waves = resident.iter().flatten().flat_map(|it| it.waves.iter().map(|wave| (it.id, wave)));
                let Some((id, wave)) = waves.find(|(_, wave)| wave.status == Status::AtBarrier) else { return Ok(()) };
                let message = "the barrier can never complete: every wave is waiting, and not all have signalled it";
                return Err(self.fault(*Trap::new(FaultKind::Barrier, message), id, wave, wave.pc - 4));
            }
        }
    }

    fn start(&mut self, slot: usize, number: u64) -> Workgroup {
        let dispatch = self.executor.dispatch;
        let id = dispatch.launch.workgroup(number);
        if let Some(sanitizer) = &mut self.sanitizer {
            sanitizer.clocks[slot] = WorkgroupClocks::new(dispatch.waves_in_workgroup());
            for twin in &mut sanitizer.twins {
                twin.workgroups[slot] = Some(Workgroup::new(dispatch, id, number, twin.device.junk, &mut Vec::new()));
            }
        }
        Workgroup::new(dispatch, id, number, self.device.junk, &mut self.ended_waves)
    }

    fn take_turn(&mut self, workgroup: &mut Workgroup, slot: usize, id: u32) -> Result<(), Error> {
        let (dispatch, wave) = (self.executor.dispatch, &mut workgroup.waves[id as usize]);
        if workgroup.shared.barrier.release(wave)
            && let Some(sanitizer) = &mut self.sanitizer
        {
            sanitizer.clocks[slot].pass_barrier(id);
        }
        let length = self.random.as_mut().map_or(TURN, |random| 1 << random.below(7));
        let end = dispatch.launch.step_limit.min(self.executor.steps + length);
        if let Some(watch) = &mut self.device.watch {
            let second_unit =
                watch.weak.as_ref().is_some_and(|weak| weak.splits_workgroups) && id.count_ones() % 2 == 1;
            let wave = workgroup.number * u64::from(dispatch.waves_in_workgroup()) + u64::from(id);
            watch.client = Client { unit: slot * 2 + usize::from(second_unit), wave };
        }
        let outcome = match self.device.watch {
            Some(_) => self.run_observed(workgroup, slot, id, end),
            None => {
                let (executor, shared) = (&mut self.executor, &mut workgroup.shared);
                vectorized!(dispatch.hardware.simd, executor.run(wave, shared, self.device, end))
                    .map_err(|(trap, pc)| self.fault(*trap, workgroup.id, wave, pc))
            }
        };
        let wave = &workgroup.waves[id as usize];
        self.print_host_output()?;
        if wave.status == Status::Running && self.executor.steps == dispatch.launch.step_limit {
            let message = format!("the kernel has not ended after {} wave instructions", self.executor.steps);
            return Err(self.fault(*Trap::new(FaultKind::StepLimit, message), workgroup.id, wave, wave.pc));
        }
        outcome
    }

    /// [`Executor::run`], with the tools that are on.
    fn run_observed(&mut self, workgroup: &mut Workgroup, slot: usize, id: u32, end: u64) -> Result<(), Error> {
        let wave = &mut workgroup.waves[id as usize];
        while wave.status == Status::Running && self.executor.steps < end {
            let pc = wave.pc;
            let step = self.executor.step(wave, &mut workgroup.shared, self.device);
            let index = step.map_err(|trap| self.fault(*trap, workgroup.id, wave, pc))?;
            if self.options.trace {
                let line = trace::line(&self.executor.program, workgroup.id, wave, index);
                writeln!(self.output, "{line}").map_err(output_error)?;
            }
            let observed = self.observe(wave, slot, workgroup.shared.barrier.phase(), index);
            observed.map_err(|trap| self.fault(*trap, workgroup.id, wave, pc))?;
            self.executor.retire(index);
        }
        Ok(())
    }

    /// Shows the instruction that has just run to the tools that are on.
    fn observe(&mut self, wave: &Wave, slot: usize, barrier_phase: u64, index: u32) -> Step {
        let (Device { memory, watch: Some(watch), .. }, executor) = (&mut *self.device, &mut self.executor) else {
            return Ok(());
        };
        let (dispatch, footprint) = (executor.dispatch, &executor.program.footprints[index as usize]);
        if let Some(weak) = &mut watch.weak {
            let stores = if dispatch.hardware.store_counter { footprint.wait.store } else { footprint.wait.load };
            let cache_bits = executor.program.decoded[index as usize].instruction.modifiers.cache;
            weak.end(memory, watch.client, footprint.name, cache_bits, stores == Some(0));
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.record(dispatch, watch.client.wave, index, &watch.events);
        }
        if let Some(Sanitizer { twins, races, clocks }) = &mut self.sanitizer {
            let by = Accessor { wave: watch.client.wave, step: executor.steps, instruction: index };
            clocks[slot].follow_barrier(wave.id, by, footprint.signals_barrier(), barrier_phase);
            twins.iter_mut().try_for_each(|twin| twin.follow(executor, slot, wave, &watch.events))?;
            for event in &watch.events {
                races.access(&mut clocks[slot], wave.id, by, event).map_err(|earlier| {
                    let (waves, address) = (u64::from(dispatch.waves_in_workgroup()), event.address);
                    let place = if event.space == Space::Lds {
                        format!("LDS address {address:#x}")
                    } else {
                        memory.describe(address)
                    };
                    let [x, y, z] = dispatch.launch.workgroup(earlier.wave / waves);
                    let (other, wave) = (executor.program.describe(earlier.instruction), earlier.wave % waves);
                    let message = format!(
                        "data race at {place}: nothing orders this after {other} in workgroup {x},{y},{z}, wave {wave}"
                    );
                    Trap::new(FaultKind::Race, message).in_lane(event.lane.into())
                })?;
            }
        }
        watch.events.clear();
        Ok(())
    }

    fn print_host_output(&mut self) -> Result<(), Error> {
        let text = std::mem::take(&mut self.device.host.output);
        if text.is_empty() { Ok(()) } else { self.output.write_all(&text).map_err(output_error) }
    }

    #[cold]
    fn fault(&self, trap: Trap, workgroup: [u32; 3], wave: &Wave, pc: u64) -> Error {
        let Executor { dispatch, program, .. } = &self.executor;
        let address = pc.wrapping_sub(dispatch.load_address);
        Error::Fault(Box::new(Fault {
            kind: trap.kind,
            message: trap.message,
            kernel: dispatch.kernel.name.clone(),
            address,
            instruction: program.text(address),
            source: wavec_elf::LineTable::of(&dispatch.code_object.object).describe(address),
            workgroup,
            wave: wave.id,
            lane: trap.lane.or_else(|| lanes_of(wave.exec()).next()).map(|lane| lane as u32),
        }))
    }
}
