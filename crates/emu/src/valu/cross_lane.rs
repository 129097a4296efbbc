//! Instructions that move values between lanes or between registers.

use super::Direct;
use super::integer::byte_differences;
use crate::hardware::Hardware;
use crate::instruction::{Dpp, Instruction};
use crate::lanes::{lanes_of, mask_where, per_lane, shuffle};
use crate::simd::vectorized;
use crate::wave::Wave;

pub fn instruction(stem: &str) -> Option<Direct> {
    Some(match stem {
        "nop" | "pipeflush" | "clrexcp" => |_, _, _| {},
        "readfirstlane_b32" => |wave, instruction, _| read_lane(wave, instruction, wave.exec().trailing_zeros()),
        "readlane_b32" => |wave, instruction, _| read_lane(wave, instruction, wave.word(instruction.sources[1])),
        "writelane_b32" => |wave, instruction, _| {
            let lane = wave.word(instruction.sources[1]) as usize % wave.lanes;
            wave.registers_mut(instruction.results[0])[0][lane] = wave.word(instruction.sources[0]);
        },
        "permlane16_b32" | "permlane16_var_b32" => {
            |wave, instruction, hardware| vectorized!(hardware.simd, permute_rows(wave, instruction, 0))
        }
        "permlanex16_b32" | "permlanex16_var_b32" => {
            |wave, instruction, hardware| vectorized!(hardware.simd, permute_rows(wave, instruction, 16))
        }
        "permlane64_b32" => |wave, instruction, _| {
            if wave.lanes == 64 {
                let source = wave.register(instruction.sources[0], 0);
                wave.write_lanes(instruction.results[0], 0, &per_lane(|lane| source[lane ^ 32]), wave.exec());
            }
        },
        "permlane16_swap_b32" => |wave, instruction, _| swap(wave, instruction, 16),
        "permlane32_swap_b32" => |wave, instruction, _| swap(wave, instruction, 32),
        "swap_b32" | "swaprel_b32" => |wave, instruction, _| swap(wave, instruction, 0),
        "swap_b16" => swap_halves,
        "mqsad_u32_u8" => quad_differences,
        _ => return None,
    })
}

fn read_lane(wave: &mut Wave, instruction: &Instruction, lane: u32) {
    let source = instruction.sources[0];
    let value =
        wave.registers(source).first().map_or(wave.word(source), |values| values[lane as usize & (wave.lanes - 1)]);
    wave.write_scalar(instruction.results[0], value.into());
}

/// Each lane reads a lane of its own row of 16, or of the row `flip` away.
#[inline(always)]
fn permute_rows(wave: &mut Wave, instruction: &Instruction, flip: usize) {
    let [data, first, second, ..] = instruction.sources;
    let [fetch_inactive, zero_fill] = [1, 2].map(|bit| instruction.modifiers.op_sel & bit != 0);
    let (mut data, exec) = (wave.register(data, 0), wave.exec());
    let selectors = match wave.registers(first) {
        [_] => wave.register(first, 0),
        _ => {
            let nibbles = u64::from(wave.word(first)) | u64::from(wave.word(second)) << 32;
            per_lane(|lane| (nibbles >> (lane % 16 * 4)) as u32)
        }
    };
    let sources = per_lane(|lane| (lane & !15 ^ flip) as u8 + (selectors[lane] & 15) as u8);
    let readable = if fetch_inactive { u64::MAX } else { exec };
    let has_source = || mask_where(|lane| exec >> sources[lane] & 1 != 0);
    let written = if fetch_inactive || zero_fill || exec == wave.all_lanes { exec } else { exec & has_source() };
    shuffle(&mut data, wave.lanes, readable, &sources);
    wave.write_lanes(instruction.results[0], 0, &data, written);
}

/// Exchanges the source's lanes with the result's lanes that are `distance` further on.
fn swap(wave: &mut Wave, instruction: &Instruction, distance: usize) {
    let (left, right) = (instruction.results[0], instruction.sources[0]);
    let (old_left, old_right, exec) = (wave.register(left, 0), wave.register(right, 0), wave.exec());
    for lane in lanes_of(exec) {
        if lane & distance == distance {
            wave.registers_mut(left)[0][lane] = old_right[lane ^ distance];
        }
        if lane & distance == 0 {
            wave.registers_mut(right)[0][lane] = old_left[lane ^ distance];
        }
    }
}

fn swap_halves(wave: &mut Wave, instruction: &Instruction, _: &Hardware) {
    let shift = |bit: u8| if instruction.modifiers.op_sel & bit != 0 { 16 } else { 0 };
    let halves = [(instruction.results[0], shift(8)), (instruction.sources[0], shift(1))];
    for lane in lanes_of(wave.exec()) {
        let [left, right] = halves.map(|(register, shift)| wave.registers(register)[0][lane] >> shift & 0xffff);
        for (register, shift) in halves {
            wave.registers_mut(register)[0][lane] ^= (left ^ right) << shift;
        }
    }
}

/// `v_pk_mov_b32` takes one word from each source, and `op_sel` alone picks both.
pub fn packed_move(wave: &mut Wave, instruction: &Instruction, _: &Hardware) {
    let words = [0, 1].map(|index| {
        let (source, word) = (instruction.sources[index], usize::from(instruction.modifiers.op_sel >> index & 1));
        let uniform = || [(wave.uniform(source) >> (32 * word)) as u32; 64];
        wave.registers(source).get(word).copied().unwrap_or_else(uniform)
    });
    for (index, values) in words.iter().enumerate() {
        wave.write_lanes(instruction.results[0], index, values, wave.exec());
    }
}

fn quad_differences(wave: &mut Wave, instruction: &Instruction, _: &Hardware) {
    let [data, reference, sums, ..] = instruction.sources;
    let reference = wave.register(reference, 0);
    for lane in lanes_of(wave.exec()) {
        let bytes = wave.lane_bits(data, lane, 0, 64);
        for at in 0..4 {
            let difference = byte_differences((bytes >> (at * 8)) as u32, reference[lane], true);
            let sum = wave.registers(sums)[at][lane].wrapping_add(difference);
            wave.registers_mut(instruction.results[0])[at][lane] = sum;
        }
    }
}

/// The lane that each lane reads under a DPP control, if the control is defined.
pub fn dpp_sources(control: u16) -> Option<[u8; 64]> {
    let amount = i32::from(control & 15);
    let source = |lane: i32| {
        let (row, column) = (lane & !15, lane & 15);
        let in_row = |column: i32| if (0..16).contains(&column) { row + column } else { -1 };
        Some(match control {
            0x000..=0x0ff => lane & !3 | i32::from(control) >> (lane % 4 * 2) & 3,
            0x101..=0x10f => in_row(column + amount),
            0x111..=0x11f => in_row(column - amount),
            0x121..=0x12f => row + ((column - amount) & 15),
            0x130 => lane + 1,
            0x134 => (lane + 1) & 63,
            0x138 => lane - 1,
            0x13c => (lane - 1) & 63,
            0x140 => lane ^ 15,
            0x141 => lane ^ 7,
            0x142 => row - 1,
            0x143 => (lane & 32) - 1,
            0x150..=0x15f => row + amount,
            0x160..=0x16f => lane ^ amount,
            _ => return None,
        })
    };
    source(0)?;
    let existing = |lane: i32| u8::try_from(lane).ok().filter(|&lane| lane < 64);
    Some(std::array::from_fn(|lane| source(lane as i32).and_then(existing).unwrap_or(Dpp::NO_LANE)))
}
