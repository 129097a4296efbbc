//! Dispatches workgroups, and gives their waves turns.

use std::io::Write;

use wavec_base::Diagnostic;

use crate::executor::{Device, Executor, Workgroup};
use crate::loader::Dispatch;
use crate::memory::{Client, Space, UNITS, Watch, WeakMemory};
use crate::random::Random;
use crate::tools::races::{Accessor, Races, WorkgroupClocks};
use crate::tools::timing::Recorder;
use crate::tools::trace;
use crate::tools::twin::Twin;
use crate::wave::{Junk, Status, Step, Trap, Wave, lanes_of};
use crate::{Error, Fault, FaultKind, Options, Statistics};

/// A wave's turn is long, so that it runs far ahead of the others and a missing barrier shows. It does end, so that
/// a wave may spin until another sets a flag.
const TURN: u64 = 4096;

struct Sanitizer {
    twins: Vec<Twin>,
    races: Races,
    clocks: Vec<WorkgroupClocks>,
}

struct Machine<'a> {
    executor: Executor<'a>,
    device: &'a mut Device,
    options: &'a Options,
    output: &'a mut dyn Write,
    sanitizer: Option<Sanitizer>,
    recorder: Option<Recorder>,
    /// Shuffles the turns in the weak-memory mode.
    random: Option<Random>,
}

pub fn run(
    dispatch: &Dispatch,
    device: &mut Device,
    options: &Options,
    output: &mut dyn Write,
) -> Result<Statistics, Error> {
    let slots = if options.weak_memory.is_some() { UNITS / 2 } else { 1 };
    let twin = |junk| {
        let device = Device {
            image: device.image,
            memory: device.memory.clone(),
            host: device.host.clone(),
            junk,
            watch: Some(Box::default()),
        };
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
    let mut machine =
        Machine { executor: Executor::new(dispatch), device, options, output, sanitizer, recorder, random };
    let workgroups = machine.run_grid(slots)?;
    if let Some(weak) = machine.device.watch.as_mut().and_then(|watch| watch.weak.as_mut()) {
        weak.finish(&mut machine.device.memory);
    }
    machine.device.host.finish(&machine.device.memory);
    machine.print_host_output()?;
    let mut statistics = Statistics::new(&machine.executor, workgroups);
    statistics.timing = machine.recorder.and_then(|recorder| recorder.model(dispatch, &machine.executor.program));
    Ok(statistics)
}

fn output_error(error: std::io::Error) -> Error {
    Diagnostic::new(format!("cannot write the output: {error}")).into()
}

impl Machine<'_> {
    /// Runs `slots` workgroups at a time, and returns how many there were.
    fn run_grid(&mut self, slots: usize) -> Result<u64, Error> {
        let dispatch = self.executor.dispatch;
        let (mut ids, mut started) = (dispatch.launch.workgroups(), 0);
        let mut resident: Vec<Option<Workgroup>> = (0..slots).map(|_| None).collect();
        let mut turns: Vec<(usize, u32)> =
            (0..slots).flat_map(|slot| (0..dispatch.waves_in_workgroup()).map(move |wave| (slot, wave))).collect();
        loop {
            resident.iter_mut().for_each(|slot| _ = slot.take_if(|workgroup| workgroup.shared.barrier.live_waves == 0));
            if resident.iter().all(Option::is_none) {
                self.executor.hazards.trim();
            }
            for (slot, workgroup) in resident.iter_mut().enumerate().filter(|(_, workgroup)| workgroup.is_none()) {
                *workgroup = ids.next().map(|id| self.start(slot, id, started));
                started += u64::from(workgroup.is_some());
            }
            if let Some(random) = &mut self.random {
                (1..turns.len()).for_each(|index| turns.swap(index, random.below(index as u64 + 1) as usize));
            }
            let before = self.executor.steps;
            for &(slot, wave) in &turns {
                if let Some(workgroup) = &mut resident[slot] {
                    self.take_turn(workgroup, slot, wave)?;
                }
            }
            if self.executor.steps == before {
                let waves = resident
                    .iter()
                    .flatten()
                    .flat_map(|workgroup| workgroup.waves.iter().map(|wave| (workgroup.id, wave)));
                let Some((id, wave)) = waves.into_iter().find(|(_, wave)| wave.status == Status::AtBarrier) else {
                    return Ok(started);
                };
                let message = "the barrier can never complete: every wave is waiting, and not all have signalled it";
                return Err(self.fault(*Trap::new(FaultKind::Barrier, message), id, wave, wave.pc - 4));
            }
        }
    }

    fn start(&mut self, slot: usize, id: [u32; 3], number: u64) -> Workgroup {
        let dispatch = self.executor.dispatch;
        if let Some(sanitizer) = &mut self.sanitizer {
            sanitizer.clocks[slot] = WorkgroupClocks::new(dispatch.waves_in_workgroup());
            for twin in &mut sanitizer.twins {
                twin.workgroups[slot] = Some(Workgroup::new(dispatch, id, number, twin.device.junk));
            }
        }
        Workgroup::new(dispatch, id, number, self.device.junk)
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
        let mut outcome = Ok(());
        while wave.status == Status::Running && self.executor.steps < end {
            let pc = wave.pc;
            let mut step = self.executor.step(wave, &mut workgroup.shared, self.device);
            if let (Ok(index), Some(_)) = (&step, &self.device.watch) {
                if self.options.trace {
                    let line = trace::line(&self.executor.program, workgroup.id, wave, *index);
                    writeln!(self.output, "{line}").map_err(output_error)?;
                }
                step = self.observe(wave, slot, workgroup.shared.barrier.phase(), *index).and(step);
            }
            match step {
                Ok(index) => self.executor.program.decoded[index as usize].executed += 1,
                Err(trap) => {
                    outcome = Err(self.fault(*trap, workgroup.id, wave, pc));
                    break;
                }
            }
            self.executor.steps += 1;
        }
        self.print_host_output()?;
        if wave.status == Status::Running && self.executor.steps == dispatch.launch.step_limit {
            let message = format!("the kernel has not ended after {} wave instructions", self.executor.steps);
            return Err(self.fault(*Trap::new(FaultKind::StepLimit, message), workgroup.id, wave, wave.pc));
        }
        outcome
    }

    /// Shows the instruction that has just run to the tools that are on.
    #[inline(never)]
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
                    let [x, y, z] =
                        dispatch.launch.workgroups().nth((earlier.wave / waves) as usize).unwrap_or_default();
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
