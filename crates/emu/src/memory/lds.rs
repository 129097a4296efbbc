//! The instructions of the local data share.

use super::spaces::{Place, Spaces};
use super::targets::{Targets, Window, forbid};
use super::transfer::{Direction, Registers, Transfer};
use crate::fault::Step;
use crate::instruction::{Instruction, Operand, scalar};
use crate::lanes::{Row, lanes_of, per_lane, shuffle};
use crate::wave::{Junk, Wave};

#[derive(Clone, Copy)]
pub enum Operation {
    Single(Transfer),
    /// Two accesses, whose offsets count units of `scale` bytes.
    Double {
        transfer: Transfer,
        scale: u32,
    },
    /// Adds `sign` times the number of active lanes to a counter.
    Count {
        transfer: Transfer,
        sign: i64,
    },
    Swizzle,
    Scatter,
    Gather {
        fetch_inactive: bool,
    },
}

/// Where lane 0 of a load into LDS writes.
pub fn fill_address(wave: &Wave, instruction: &Instruction) -> u32 {
    (wave.m0() & 0x3ffff).wrapping_add_signed(instruction.modifiers.offset)
}

impl Operation {
    /// `stem` is the mnemonic without `ds_`.
    pub fn parse(stem: &str) -> Option<Operation> {
        let count = |sign| Transfer::parse("atomic_add_u32").map(|transfer| Operation::Count { transfer, sign });
        match stem {
            "swizzle_b32" => return Some(Operation::Swizzle),
            "permute_b32" => return Some(Operation::Scatter),
            "bpermute_b32" | "bpermute_fi_b32" => {
                return Some(Operation::Gather { fetch_inactive: stem.contains("fi") });
            }
            "append" => return count(1),
            "consume" => return count(-1),
            _ => {}
        }
        let plain = stem.replace("_2addr", "").replace("_stride64", "").replace("_rtn", "");
        let transfer = Transfer::parse(&plain).or_else(|| Transfer::parse(&format!("atomic_{plain}")))?;
        let scale = transfer.bytes as u32 * if stem.contains("stride64") { 64 } else { 1 };
        Some(if stem.contains("2addr") { Operation::Double { transfer, scale } } else { Operation::Single(transfer) })
    }

    #[inline(always)]
    pub fn execute(&self, wave: &mut Wave, instruction: &Instruction, spaces: &mut Spaces) -> Step {
        let ([address, data, second, ..], result) = (instruction.sources, instruction.results[0]);
        let (offset, exec) = (instruction.modifiers.offset as u32, wave.exec());
        let addresses = &mut wave.register(address, 0);
        let reach = if spaces.hardware.bpermute_within_halves { 31 } else { wave.lanes as u32 - 1 };
        let named_lane = |lane: usize, address: u32| lane as u32 & !reach | (address.wrapping_add(offset) / 4) & reach;
        match *self {
            Operation::Single(ref transfer) => {
                if transfer.by_lane {
                    *addresses = per_lane(|lane| (wave.m0() & 0xffff) + lane as u32 * 4);
                }
                let registers = &Registers { result, data, second, lds_address: None };
                access(transfer, wave, spaces, registers, addresses, offset)?;
                transfer.transpose(wave, result, 16)?;
            }
            Operation::Double { ref transfer, scale } => {
                let words = (transfer.bytes / 4) as u8;
                for (index, data) in [(0, data), (1, second)] {
                    let result = match result {
                        Operand::Vector { first, .. } => {
                            Operand::Vector { first: first + u16::from(index * words), count: words }
                        }
                        none => none,
                    };
                    let registers = &Registers { result, data, ..Registers::default() };
                    access(transfer, wave, spaces, registers, addresses, (offset >> (index * 8) & 0xff) * scale)?;
                }
            }
            Operation::Count { transfer, sign } => {
                if let (Direction::Atomic(add), true) = (transfer.direction, exec != 0) {
                    let target = (Place::Lds((wave.m0() & 0xffff) + offset), 4);
                    let change = sign * i64::from(exec.count_ones());
                    let old = transfer.update(add, spaces, target, [change as u64, 0], false)?;
                    wave.write_lanes(result, 0, &[old as u32; 64], exec);
                }
            }
            Operation::Swizzle => gather(wave, result, address, exec, |lane| swizzled(lane as u32, offset)),
            Operation::Gather { fetch_inactive } => {
                gather(wave, result, data, if fetch_inactive { u64::MAX } else { exec }, |lane| {
                    named_lane(lane, addresses[lane])
                });
            }
            Operation::Scatter => {
                let (values, mut received) = (wave.register(data, 0), [0; 64]);
                lanes_of(exec).for_each(|lane| received[named_lane(lane, addresses[lane]) as usize] = values[lane]);
                wave.write_lanes(result, 0, &received, exec);
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn access(
    transfer: &Transfer,
    wave: &mut Wave,
    spaces: &mut Spaces,
    registers: &Registers,
    bases: &Row,
    offset: u32,
) -> Step {
    let addresses = per_lane(|lane| bases[lane].wrapping_add(offset));
    let (hardware, bytes) = (spaces.hardware, transfer.bytes);
    let message = |lane: usize, complaint| {
        format!("an access of {bytes} bytes at LDS address {:#x} {complaint}", addresses[lane])
    };
    if hardware.lds_needs_alignment || transfer.transposed_bits.is_some_and(|_| bytes == 8) {
        let low_bits = bytes.next_power_of_two() as u32 - 1;
        forbid(wave.exec(), |lane| addresses[lane] & low_bits != 0, |lane| message(lane, "is not aligned"))?;
    }
    if hardware.m0_limits_lds {
        // The junk in an unset M0 is large, and would pass for a limit.
        let limit = if wave.m0() == Junk::Usual.scalar(scalar::M0) { 0 } else { wave.m0() };
        forbid(wave.exec(), |lane| addresses[lane] >= limit, |lane| message(lane, "is beyond the limit in M0"))?;
    }
    if hardware.lds_base_checked {
        let complaint = "has a negative base, which fails the bounds check";
        forbid(wave.exec(), |lane| (bases[lane] as i32) < 0, |lane| message(lane, complaint))?;
    }
    if hardware.loads_to_lds {
        spaces.lds.note_use(wave, &addresses, bytes as u32);
    }
    let offsets = &mut Row([0; 64]);
    if let Some(window) = Window::of_lds(wave, &addresses, bytes, offsets)
        && transfer.run_in_window(wave, spaces, registers, &window, Some(offsets)).is_some()
    {
        return Ok(());
    }
    let addresses = per_lane(|lane| addresses[lane].into());
    transfer.run(wave, spaces, registers, &Targets { in_lds: u64::MAX, ..Targets::global(&addresses) })
}

/// Each active lane reads the lane that `source` names, or zero if that one is not `readable`.
#[inline(always)]
fn gather(wave: &mut Wave, result: Operand, data: Operand, readable: u64, source: impl Fn(usize) -> u32) {
    let mut values = wave.register(data, 0);
    shuffle(&mut values, wave.lanes, readable, &per_lane(|lane| source(lane) as u8 % 64));
    wave.write_lanes(result, 0, &values, wave.exec());
}

/// The lane that `lane` reads under a pattern of `ds_swizzle_b32`.
fn swizzled(lane: u32, pattern: u32) -> u32 {
    let (mask, middle) = (pattern & 31, pattern >> 5 & 31);
    let within_half = match pattern & 0xffff {
        0xe000.. => (lane.reverse_bits() >> 27 >> mask.count_ones()) | lane & mask,
        0xc000.. => lane & mask | (if pattern & 0x400 == 0 { lane + middle } else { lane + 32 - middle }) & !mask,
        0x8000.. => lane & !3 | pattern >> (lane % 4 * 2) & 3,
        _ => (lane & mask | middle) ^ pattern >> 10,
    };
    lane & 32 | within_half & 31
}
