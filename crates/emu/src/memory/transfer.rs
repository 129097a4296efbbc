//! Moves each lane's data between registers and the place that its address selects.

use super::atomic::{self, Atomic, Operands};
use super::layout::Layout;
use super::spaces::{Place, Spaces};
use super::targets::{Target, Targets, Window};
use crate::fault::{Step, memory_fault};
use crate::float::Format;
use crate::instruction::Operand;
use crate::lanes::{Lanes, Row, any_of, lane_bits, lanes_of};
use crate::simd::vectorized;
use crate::wave::Wave;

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

    /// Gives what a load leaves in a register, from the loaded word and the register's old value.
    #[inline(always)]
    pub fn placement(&self, keeps_other_half: bool) -> impl Fn(u32, u32) -> u32 + use<> {
        let (spare, shift) = (if self.signed { 32 - 8 * self.bytes.min(4) as u32 } else { 0 }, self.data_shift());
        let field = if self.half == Half::Both { u32::MAX } else { 0xffff << shift };
        let kept = if keeps_other_half { !field } else { 0 };
        move |loaded, old| old & kept | (((loaded as i32) << spare >> spare) as u32) << shift & field
    }

    /// How far up in its register the data lies.
    #[inline(always)]
    fn data_shift(&self) -> u32 {
        if self.half == Half::High { 16 } else { 0 }
    }

    /// Runs the access in the active lanes, from the first to the last.
    pub fn run(&self, wave: &mut Wave, spaces: &mut Spaces, registers: &Registers, targets: &Targets) -> Step {
        let at_once = vectorized!(spaces.hardware.simd, {
            let offsets = &mut Row([0; 64]);
            match targets.window(wave, self.bytes, offsets) {
                Some(window) => self.run_in_window(wave, spaces, registers, &window, Some(offsets)),
                None => None,
            }
        });
        if at_once.is_some() {
            return Ok(());
        }
        for lane in lanes_of(wave.exec()) {
            spaces.lane = lane;
            let target = targets.of_lane(lane, self.bytes);
            let outcome = match self.direction {
                Direction::Load => self.load(wave, spaces, registers, lane, target),
                Direction::Store => self.store(wave, spaces, registers, lane, target),
                Direction::Atomic(operation) => self.atomic(operation, wave, spaces, registers, target),
            };
            outcome.map_err(|trap| trap.in_lane(lane))?;
        }
        Ok(())
    }

    /// [`Transfer::run_in_window`] for one private `offset` in all lanes. `base` is lane 0's address for offset 0.
    #[inline(always)]
    pub fn run_spill(
        &self,
        wave: &mut Wave,
        spaces: &mut Spaces,
        registers: &Registers,
        base: u64,
        offset: u32,
    ) -> Option<()> {
        self.run_in_window(wave, spaces, registers, &Window::of_spill(wave, base, offset, self.bytes)?, None)
    }

    /// The usual load or store, for all lanes at once. It does nothing if any lane needs more care.
    #[inline(always)]
    pub fn run_in_window(
        &self,
        wave: &mut Wave,
        spaces: &mut Spaces,
        registers: &Registers,
        window: &Window,
        offsets: Option<&Lanes>,
    ) -> Option<()> {
        let (exec, lanes) = (wave.exec(), wave.lanes);
        let (size, is_full) = (if window.pieces > 1 { 4 } else { self.bytes }, window.lanes == wave.all_lanes);
        let offsets = offsets.filter(|offsets| {
            size != 4 || !is_full || offsets[1] != 4 || any_of(exec, |lane| offsets[lane] != lane as u32 * 4)
        });
        let layout = Layout { window, offsets, size, lanes };
        match self.direction {
            _ if spaces.watch.is_some() || registers.lds_address.is_some() => return None,
            Direction::Load if registers.result.count() == self.bytes.div_ceil(4) => {
                let placed = self.placement(!spaces.hardware.d16_loads_clobber);
                let (bytes, results) = (spaces.readable(window)?, wave.registers_mut(registers.result));
                match results.len() {
                    _ if is_full && self.bytes >= 4 || offsets.is_none() => layout.read(bytes, results),
                    1 => layout.merge::<1>(bytes, results, exec, placed),
                    2 => layout.merge::<2>(bytes, results, exec, placed),
                    _ => layout.merge::<4>(bytes, results, exec, placed),
                }
            }
            Direction::Store if registers.data.count() == self.bytes.div_ceil(4) => {
                let offset = |lane: usize| offsets.map_or(lane * 4, |offsets| offsets[lane] as usize);
                let bytes = spaces.writable(window, lanes_of(window.lanes).map(offset), size)?;
                layout.write(bytes, wave.registers(registers.data), self.data_shift());
            }
            _ => return None,
        }
        Some(())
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
        let operands = [data, second].map(|registers| lane_bits(registers, lane, 0, 32 * words as u32));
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
            let old = wave.registers(registers.result).first().map_or(0, |register| register[lane]);
            data[0] =
                self.placement(!spaces.hardware.d16_loads_clobber)(u32::from_le_bytes(data[0]), old).to_le_bytes();
        }
        if let Some(base) = registers.lds_address {
            let size = self.bytes.max(4);
            let address = base.wrapping_add((lane * size.next_power_of_two()) as u32);
            return spaces.fill_lds(wave, address, &data.as_flattened()[..size]);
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
        let (mut data, shift) = ([[0; 4]; 4], self.data_shift());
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
        if wave.exec() != wave.all_lanes {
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
