//! Runs workgroups on several threads, with the results of running them one after another.
//!
//! Each thread takes a run of workgroups and a fork of the memory, on the guess that they need nothing that the
//! earlier runs write. The runs are then merged in order. At the first that has read what an earlier one wrote, that
//! has faulted, or that needs the host or a clock, the rest is thrown away and left to one thread. So atomics and
//! fences between workgroups stay right, and only cost the gain.

use std::ops::Range;
use std::sync::OnceLock;

use wavec_base::Threads;
use wavec_launch::Memory;

use crate::executor::{Device, Executor};
use crate::loader::Dispatch;
use crate::machine::Machine;
use crate::{Error, Options};

/// The wave instructions that are worth a thread: a few milliseconds. As many run first, to gauge the rest.
pub const STEPS_PER_THREAD: u64 = 50_000;
/// Copying and merging this many bytes of a buffer takes less time than one wave instruction.
const BYTES_PER_STEP: u64 = 16;
/// The most memory that all forks may copy.
const MAX_FORKED_BYTES: u64 = 2 << 30;

/// The addresses that a run wrote, once it has ended; `None` if it is of no use.
type Writes = OnceLock<Option<Vec<Range<u64>>>>;

/// That the earlier runs do not matter to this one.
#[derive(Clone, Copy)]
pub struct Guess<'a>(&'a [Writes]);

impl Guess<'_> {
    /// Asked often, so that a workgroup that waits for an earlier one does not wait for ever.
    pub fn is_wrong(self, memory: &Memory) -> bool {
        self.0.iter().filter_map(OnceLock::get).any(|writes| writes.as_ref().is_none_or(|it| memory.has_read(it)))
    }
}

struct Run {
    memory: Memory,
    /// The address of each instruction, and how often it ran.
    executed: Vec<(u64, u64)>,
}

fn attempt(dispatch: &Dispatch, mut device: Device, workgroups: Range<u64>, guess: Guess) -> Result<Run, Error> {
    let (options, mut output) = (Options::default(), std::io::sink());
    let mut machine = Machine::new(dispatch, &mut device, &options, &mut output);
    machine.run_grid(workgroups, Some(guess))?;
    let program = &machine.executor.program;
    let executed = program.decoded.iter().map(|it| it.address).zip(program.executed()).collect();
    Ok(Run { memory: device.memory, executed })
}

/// How many threads the `workgroups` that are left can use. `allowed` is [`Options::threads`].
pub fn useful(executor: &Executor, memory: &Memory, workgroups: &Range<u64>, allowed: usize) -> u64 {
    let left = workgroups.end - workgroups.start;
    let (steps, bytes) = ((executor.steps / workgroups.start.max(1)).saturating_mul(left), memory.writable_bytes());
    let useful = left.min(steps / STEPS_PER_THREAD.max(bytes / BYTES_PER_STEP)).min(MAX_FORKED_BYTES / bytes.max(1));
    Threads(allowed).count(useful as usize) as u64
}

/// Runs the first of `workgroups`, or all, and takes those out. Returns how many threads' work it kept.
pub fn run(executor: &mut Executor, device: &mut Device, workgroups: &mut Range<u64>, threads: u64) -> usize {
    let (dispatch, Range { start, end }) = (executor.dispatch, workgroups.clone());
    let share = (end - start).div_ceil(threads);
    let shares: Vec<Range<u64>> =
        (start..end).step_by(share as usize).map(|first| first..end.min(first.saturating_add(share))).collect();
    let writes: Vec<Writes> = shares.iter().map(|_| OnceLock::new()).collect();
    let runs: Vec<Option<Run>> = std::thread::scope(|scope| {
        let spawn = |(index, share): (usize, &Range<u64>)| {
            let (fork, share, writes) = (device.fork(), share.clone(), &writes);
            let work = move || {
                let run = attempt(dispatch, fork, share, Guess(&writes[..index])).ok();
                _ = writes[index].set(run.as_ref().map(|run| run.memory.written()));
                run
            };
            std::thread::Builder::new().spawn_scoped(scope, work).inspect_err(|_| _ = writes[index].set(None)).ok()
        };
        let workers: Vec<_> = shares.iter().enumerate().map(spawn).collect();
        workers.into_iter().map(|it| it?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    });
    let mut kept = 0;
    for run in runs.into_iter().map_while(|run| run) {
        if Guess(&writes[..kept]).is_wrong(&run.memory) || !executor.count(&run.executed) {
            break;
        }
        device.memory.merge(run.memory);
        workgroups.start = shares[kept].end;
        kept += 1;
    }
    kept
}
