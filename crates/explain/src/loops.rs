//! Loops, as ranges of instructions that end in a branch back to their start.

use std::collections::BTreeMap;
use std::ops::Range;

use wavec_elf::CodeObject;
use wavec_emu::PathTiming;
use wavec_isa::Target;

use crate::{Class, Instruction};

#[derive(Clone, Debug)]
pub struct Loop {
    /// Indexes the function's instructions.
    pub range: Range<usize>,
    /// 1 for an outermost loop.
    pub depth: u32,
    /// The least and the greatest source line in it.
    pub lines: Option<(u32, u32)>,
    /// How many instructions of each class it has, those of inner loops included.
    pub mix: BTreeMap<Class, u32>,
    pub spill_instructions: u32,
    /// For an iteration that runs each instruction once. `None` if the model lacks one of them.
    pub timing: Option<PathTiming>,
}

/// Also sets each instruction's loop depth. `waves` share a SIMD.
pub fn find(
    instructions: &mut [Instruction],
    object: &CodeObject,
    address: u64,
    target: &Target,
    waves: u32,
) -> Vec<Loop> {
    let back_edges = instructions
        .iter()
        .enumerate()
        .filter_map(|(index, each)| Some((each.branch.filter(|&to| to <= index)?, index + 1)));
    // Of several branches to one start, the last stays.
    let ranges: Vec<_> = BTreeMap::from_iter(back_edges).into_iter().map(|(start, end)| start..end).collect();
    let mut loops = Vec::new();
    for range in ranges {
        let body = &mut instructions[range.clone()];
        body.iter_mut().for_each(|instruction| instruction.loop_depth += 1);
        let mut mix = BTreeMap::new();
        body.iter().for_each(|instruction| *mix.entry(instruction.class).or_insert(0) += 1);
        let lines = || body.iter().filter_map(|instruction| instruction.line);
        let path: Vec<_> = body.iter().map(|instruction| address + u64::from(instruction.offset)).collect();
        loops.push(Loop {
            range,
            depth: body[0].loop_depth,
            lines: lines().min().zip(lines().max()),
            mix,
            spill_instructions: body.iter().filter(|instruction| instruction.is_spill).count() as u32,
            timing: wavec_emu::time_path(object, target, &path, waves),
        });
    }
    loops
}
