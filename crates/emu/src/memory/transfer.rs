//! Moves each lane's data between registers and the place that its address selects.

use super::atomic::{self, Atomic, Operands};
use super::spaces::{Place, Spaces, memory_fault};
use crate::float::Format;
use crate::instruction::Operand;
use crate::wave::{Lanes, Step, Wave, lanes_of};

#[derive(Clone, Copy)]
pub enum Direction {
    Load,
    Store,
    Atomic(Atomic),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Half {
    Both,
    Low,
    High,
}

#[derive(Clone, Copy)]
pub struct Transfer {
    pub direction: Direction,
    pub bytes: usize,
    signed: bool,
    half: Half,
    /// The width of the elements that a transposing load exchanges between lanes.
    pub transposed_bits: Option<u32>,
    /// The address is a scalar base plus four times the lane's number.
    pub by_lane: bool,
}

/// A lane's place, and how many of its bytes are within range. The others read as zero and are not written.
pub type Target = (Place, usize);

/// The registers of a vector access.
#[derive(Clone, Copy, Default)]
pub struct Registers {
    pub result: Operand,
    pub data: Operand,
    /// An atomic's second operand, if it does not follow the first.
    pub second: Operand,
    /// For a load into LDS, the address for lane 0.
    pub lds_address: Option<u32>,
}

fn pair(registers: &[Lanes], lane: usize, words: usize) -> u64 {
    registers.iter().take(words).rev().fold(0, |value, register| value << 32 | u64::from(register[lane]))
}

/// The usual case in a tight loop: `N` whole words that lie together, within bounds. It stops at the first lane that
/// needs more care, and returns the lanes that are left.
#[inline(always)]
fn move_words<const N: usize, const LOADS: bool>(
    wave: &mut Wave,
    spaces: &mut Spaces,
    operand: Operand,
    target: &impl Fn(usize) -> Step<Target>,
) -> u64 {
    let mut remaining = wave.exec();
    let Some(registers) = wave.registers_mut(operand).first_chunk_mut::<N>() else { return remaining };
    while remaining != 0 {
        let lane = remaining.trailing_zeros() as usize % 64;
        let Ok((place, valid)) = target(lane) else { break };
        if valid == 0 && LOADS {
            registers.iter_mut().for_each(|register| register[lane] = 0);
        } else if valid == N * 4
            && LOADS
            && let Some(bytes) = spaces.readable(place, N * 4)
        {
            registers
                .iter_mut()
                .zip(bytes.as_chunks().0)
                .for_each(|(register, &word)| register[lane] = u32::from_le_bytes(word));
        } else if valid == N * 4
            && !LOADS
            && let Some(bytes) = spaces.writable(place, N * 4)
        {
            registers
                .iter()
                .zip(bytes.as_chunks_mut().0)
                .for_each(|(register, word)| *word = register[lane].to_le_bytes());
        } else if valid != 0 {
            break;
        }
        remaining &= remaining - 1;
    }
    remaining
}

impl Transfer {
    /// `stem` is a mnemonic without its family, such as `load_d16_hi_u8` or `atomic_add_f32`.
    pub fn parse(stem: &str) -> Option<Transfer> {
        let (verb, rest) = stem.split_once('_')?;
        let mut transfer = Transfer {
            direction: Direction::Load,
            bytes: 0,
            signed: false,
            half: Half::Both,
            transposed_bits: None,
            by_lane: false,
        };
        match verb {
            "load" => {}
            "store" => transfer.direction = Direction::Store,
            "atomic" => {
                let (name, ty) = rest.rsplit_once('_')?;
                let (direction, bytes) =
                    (Direction::Atomic(atomic::of(name, ty)?), if ty.ends_with("64") { 8 } else { 4 });
                return Some(Transfer { direction, bytes, ..transfer });
            }
            _ => return None,
        }
        for word in rest.split('_') {
            match word {
                "d16" => transfer.half = Half::Low,
                "hi" => transfer.half = Half::High,
                "addtid" => transfer.by_lane = true,
                "tr" => transfer.transposed_bits = Some(0),
                _ => {
                    let bits: u32 = word.strip_prefix(['b', 'i', 'u'])?.parse().ok()?;
                    if transfer.bytes == 0 {
                        (transfer.bytes, transfer.signed) = (bits as usize / 8, word.starts_with('i'));
                        // A global load has eight elements to a lane. An LDS load names their width next.
                        transfer.transposed_bits = transfer.transposed_bits.map(|_| bits / 8);
                    } else {
                        transfer.transposed_bits = Some(bits);
                    }
                }
            }
        }
        Some(transfer)
    }

    /// A loaded word, extended from the access's size.
    #[inline]
    pub fn extended(&self, word: u32) -> u32 {
        match (self.signed, self.bytes) {
            (true, 1) => word as i8 as u32,
            (true, 2) => word as i16 as u32,
            _ => word,
        }
    }

    /// Runs the access in the active lanes, from the first to the last.
    #[inline(always)]
    pub fn run(
        &self,
        wave: &mut Wave,
        spaces: &mut Spaces,
        registers: Registers,
        target: impl Fn(usize) -> Step<Target>,
    ) -> Step {
        let mut remaining = wave.exec();
        if spaces.watch.is_none() && registers.lds_address.is_none() {
            remaining = match (self.direction, self.bytes) {
                (Direction::Load, 4) => move_words::<1, true>(wave, spaces, registers.result, &target),
                (Direction::Load, 8) => move_words::<2, true>(wave, spaces, registers.result, &target),
                (Direction::Load, 16) => move_words::<4, true>(wave, spaces, registers.result, &target),
                (Direction::Store, 4) => move_words::<1, false>(wave, spaces, registers.data, &target),
                (Direction::Store, 8) => move_words::<2, false>(wave, spaces, registers.data, &target),
                (Direction::Store, 16) => move_words::<4, false>(wave, spaces, registers.data, &target),
                _ => remaining,
            };
        }
        for lane in lanes_of(remaining) {
            spaces.lane = lane;
            let outcome = target(lane).and_then(|target| match self.direction {
                Direction::Load => self.load(wave, spaces, &registers, lane, target),
                Direction::Store => self.store(wave, spaces, &registers, lane, target),
                Direction::Atomic(operation) => self.atomic(operation, wave, spaces, &registers, target),
            });
            outcome.map_err(|trap| trap.in_lane(lane))?;
        }
        Ok(())
    }

    fn atomic(
        &self,
        operation: Atomic,
        wave: &mut Wave,
        spaces: &mut Spaces,
        registers: &Registers,
        target: Target,
    ) -> Step {
        let (data, words, lane) = (wave.registers(registers.data), self.bytes / 4, spaces.lane);
        let second = if registers.second == Operand::None { &data[words..] } else { wave.registers(registers.second) };
        let operands = [pair(data, lane, words), pair(second, lane, words)];
        let old = self.update(operation, spaces, target, operands, wave.mode.flushes_inputs(Format::F32))?;
        for (register, shift) in wave.registers_mut(registers.result).iter_mut().zip([0, 32]) {
            register[lane] = (old >> shift) as u32;
        }
        Ok(())
    }

    #[inline(always)]
    fn load(
        &self,
        wave: &mut Wave,
        spaces: &mut Spaces,

        registers: &Registers,
        lane: usize,
        (place, valid): Target,
    ) -> Step {
        let mut data = [[0; 4]; 4];
        if valid > 0 {
            spaces.read(place, &mut data.as_flattened_mut()[..valid])?;
        }
        if self.bytes < 4 {
            let value = self.extended(u32::from_le_bytes(data[0]));
            let old = match wave.registers(registers.result) {
                [register] if !spaces.hardware.d16_loads_clobber => register[lane],
                _ => 0,
            };
            data[0] = u32::to_le_bytes(match self.half {
                Half::Both => value,
                Half::Low => old & !0xffff | value & 0xffff,
                Half::High => old & 0xffff | value << 16,
            });
        }
        if let Some(base) = registers.lds_address {
            let size = self.bytes.max(4);
            let address = base.wrapping_add((lane * size.next_power_of_two()) as u32);
            return spaces.fill_lds(wave.counters.latest_load() + 1, address, &data.as_flattened()[..size]);
        }
        for (register, word) in wave.registers_mut(registers.result).iter_mut().zip(data) {
            register[lane] = u32::from_le_bytes(word);
        }
        Ok(())
    }

    #[inline(always)]
    fn store(
        &self,
        wave: &Wave,
        spaces: &mut Spaces,

        registers: &Registers,
        lane: usize,
        (place, valid): Target,
    ) -> Step {
        let (mut data, shift) = ([[0; 4]; 4], if self.half == Half::High { 16 } else { 0 });
        for (word, register) in data.iter_mut().zip(wave.registers(registers.data)) {
            *word = (register[lane] >> shift).to_le_bytes();
        }
        if valid > 0 { spaces.write(place, &data.as_flattened()[..valid]) } else { Ok(()) }
    }

    /// Applies an atomic operation, and returns the old value. `mode_flushes` is the wave's denormal mode.
    pub fn update(
        &self,
        operation: Atomic,
        spaces: &mut Spaces,

        (place, valid): Target,
        [data, second]: [u64; 2],
        mode_flushes: bool,
    ) -> Step<u64> {
        if valid < self.bytes {
            return Ok(0);
        }
        if !place.is_aligned(self.bytes) {
            return Err(memory_fault(format!("an atomic access of {} bytes is not aligned", self.bytes)));
        }
        if let Some(watch) = &mut spaces.watch {
            watch.is_update = true;
        }
        let mut old = [0; 8];
        spaces.read(place, &mut old[..self.bytes])?;
        let flush = if matches!(place, Place::Lds(_)) { mode_flushes } else { spaces.hardware.memory_atomics_flush };
        let old = u64::from_le_bytes(old);
        spaces.write(place, &operation(Operands { old, data, second, flush }).to_le_bytes()[..self.bytes])?;
        Ok(old)
    }

    /// Finishes a transposing load. Each `group` lanes have loaded a matrix with rows of `group` elements, and each
    /// of them gets one column.
    pub fn transpose(&self, wave: &mut Wave, result: Operand, group: usize) -> Step {
        let Some(bits) = self.transposed_bits.filter(|_| wave.exec() != 0) else { return Ok(()) };
        if wave.exec() != wave.all_lanes() {
            return Err(memory_fault("a transposing load needs every lane to be active"));
        }
        let (lanes, bits) = (wave.lanes, bits as usize);
        let (registers, count) = (wave.registers_mut(result), self.bytes * 8 / bits);
        let loaded: [u128; 64] = std::array::from_fn(|lane| {
            registers.iter().rev().fold(0, |value, register| value << 32 | u128::from(register[lane]))
        });
        for lane in 0..lanes {
            let column = (0..count).fold(0, |column, row| {
                let at = row * group + lane % group;
                let element = loaded[lane / group * group + at / count] >> (at % count * bits) & ((1 << bits) - 1);
                column | element << (row * bits)
            });
            registers
                .iter_mut()
                .enumerate()
                .for_each(|(index, register)| register[lane] = (column >> (index * 32)) as u32);
        }
        Ok(())
    }
}
