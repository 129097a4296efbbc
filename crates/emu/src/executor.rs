//! Checks and executes the instructions of one wave.

use wavec_launch::Memory;

use crate::control::{Barrier, Context};
use crate::fault::{FaultKind, Step, Trap};
use crate::hardware::Hardware;
use crate::host::Host;
use crate::instruction::{Instruction, Operand};
use crate::loader::Dispatch;
use crate::matrix::MatrixBuffers;
use crate::memory::{Lds, Scratch, Spaces, Watch};
use crate::program::{Action, Program};
use crate::rules::{Footprint, HazardCache, Reach, Unit};
use crate::stretch::Stretch;
use crate::valu::{Buffers, Room};
use crate::wave::{Junk, Mode, Status, Wave};

/// What all workgroups share.
#[derive(Default)]
pub struct Device {
    /// Where the code object is, once a dispatch has loaded it.
    pub image: Option<u64>,
    pub memory: Memory,
    pub host: Host,
    pub junk: Junk,
    pub watch: Option<Box<Watch>>,
    /// It belongs to one of several threads, so it has no host and no clock.
    pub is_fork: bool,
}

impl Device {
    pub fn fork(&mut self) -> Device {
        Device { memory: self.memory.fork(), host: Host::default(), watch: None, is_fork: true, ..*self }
    }
}

/// What the waves of a workgroup share.
pub struct Shared {
    pub lds: Lds,
    pub barrier: Barrier,
    /// The part of each wave's private memory that has been touched, as hardware lays it out.
    scratch: Vec<Vec<u8>>,
}

pub struct Workgroup {
    pub id: [u32; 3],
    /// Its place in the order of dispatch.
    pub number: u64,
    pub waves: Vec<Wave>,
    pub shared: Shared,
}

impl Workgroup {
    /// It takes the room of waves that have `ended`.
    pub fn new(dispatch: &Dispatch, id: [u32; 3], number: u64, junk: Junk, ended: &mut Vec<Wave>) -> Workgroup {
        let count = dispatch.waves_in_workgroup();
        let waves: Vec<Wave> = (0..count).map(|wave| dispatch.wave(id, wave, junk, ended.pop())).collect();
        let lds = Lds::new(dispatch.lds_bytes, waves.len(), junk);
        let shared = Shared { lds, barrier: Barrier::new(count), scratch: vec![Vec::new(); waves.len()] };
        Workgroup { id, number, waves, shared }
    }
}

pub struct Executor<'a> {
    pub dispatch: &'a Dispatch<'a>,
    pub program: Program<'a>,
    pub hazards: HazardCache,
    /// The instructions executed so far.
    pub steps: u64,
    arithmetic: Box<Arithmetic>,
}

/// Space for the operands of arithmetic.
#[derive(Default)]
struct Arithmetic {
    /// For the two halves of a dual-issue instruction.
    buffers: [Buffers; 2],
    matrix_buffers: MatrixBuffers,
    room: Room,
}

impl Arithmetic {
    /// Does nothing unless the action [is arithmetic](Action::is_arithmetic).
    #[inline(always)]
    fn execute(&mut self, action: &Action, wave: &mut Wave, instruction: &Instruction, hardware: &Hardware) {
        let [buffers, partner_buffers] = &mut self.buffers;
        match action {
            Action::Valu(valu) => valu.execute(wave, instruction, hardware, buffers),
            Action::Salu(salu) => salu.execute(wave, instruction),
            Action::Dual(first, partner) => {
                partner.0.compute(wave, &partner.1, hardware, partner_buffers);
                first.execute(wave, instruction, hardware, buffers);
                partner.0.commit(wave, &partner.1, hardware, partner_buffers);
            }
            Action::Matrix(matrix) => matrix.execute(wave, instruction, &mut self.matrix_buffers),
            Action::Nothing | Action::Control(_) | Action::Memory(_) | Action::Unsupported => {}
        }
    }
}

impl<'a> Executor<'a> {
    pub fn new(dispatch: &'a Dispatch) -> Self {
        let Dispatch { code_object, kernel, target, hardware, allocation, .. } = dispatch;
        Executor {
            dispatch,
            program: Program::new(code_object, *target, hardware, *allocation, kernel.entry),
            hazards: HazardCache::new(hardware),
            steps: 0,
            arithmetic: Box::default(),
        }
    }

    /// Runs the wave until it stops or the count of steps reaches `end`. A trap comes with its program counter.
    #[inline(always)]
    pub fn run(
        &mut self,
        wave: &mut Wave,
        shared: &mut Shared,
        device: &mut Device,
        end: u64,
    ) -> Result<(), (Box<Trap>, u64)> {
        while wave.status == Status::Running && self.steps < end {
            let pc = wave.pc;
            let index = self.fetch(wave).map_err(|trap| (trap, pc))?;
            if end - self.steps < Stretch::MAX_LENGTH as u64 || self.run_stretch(wave, index).is_none() {
                self.execute(wave, index, shared, device).map_err(|trap| (trap, pc))?;
                self.retire(index);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn fetch(&mut self, wave: &Wave) -> Step<u32> {
        self.program.index_at(wave.pc.wrapping_sub(self.dispatch.load_address))
    }

    /// Runs the whole stretch that starts at `index`, if there is one and it surely breaks no rule.
    #[inline(always)]
    fn run_stretch(&mut self, wave: &mut Wave, index: u32) -> Option<()> {
        let number = self.program.stretch(index)?;
        let Program { hardware, decoded, footprints, stretches, .. } = &mut self.program;
        let stretch = &mut stretches[number as usize];
        if wave.counters.may_be_busy(&stretch.touched) || wave.mode.has(Mode::GPR_INDEXING) {
            return None;
        }
        wave.hazards = self.hazards.step_over(wave.hazards, footprints, stretch.indices.clone())?;
        for (index, shortcut) in &stretch.work {
            if let Some(shortcut) = shortcut
                && shortcut.take(wave, &mut self.arithmetic.room).is_some()
            {
                continue;
            }
            let decoded = &decoded[*index as usize];
            self.arithmetic.execute(&decoded.action, wave, &decoded.instruction, hardware);
        }
        stretch.executed += 1;
        wave.pc += stretch.bytes;
        self.steps += stretch.indices.len() as u64;
        Some(())
    }

    #[inline(always)]
    pub fn retire(&mut self, index: u32) {
        self.program.decoded[index as usize].executed += 1;
        self.steps += 1;
    }

    /// Checks and executes the wave's next instruction, and returns its index.
    pub fn step(&mut self, wave: &mut Wave, shared: &mut Shared, device: &mut Device) -> Step<u32> {
        let index = self.fetch(wave)?;
        self.execute(wave, index, shared, device).map(|()| index)
    }

    #[inline(always)]
    fn execute(&mut self, wave: &mut Wave, index: u32, shared: &mut Shared, device: &mut Device) -> Step {
        let (hardware, decoded) = (self.program.hardware, &self.program.decoded[index as usize]);
        wave.pc += u64::from(decoded.size);
        let is_indexed = decoded.is_relative || wave.mode.has(Mode::GPR_INDEXING);
        let indexed = if is_indexed { self.index_registers(wave, index)? } else { None };

        let (decoded, footprints) = (&self.program.decoded[index as usize], &self.program.footprints);
        let footprint = &footprints[index as usize];
        let instruction = indexed.as_deref().unwrap_or(&decoded.instruction);
        wave.counters.check(hardware, footprint).map_err(|wait| self.program.missing_wait(wait))?;
        wave.hazards =
            self.hazards.step(wave.hazards, footprints, index).map_err(|rule| self.program.broken_rule(rule))?;

        let mut reach = Reach::default();
        match &decoded.action {
            Action::Control(control) => {
                control(wave, instruction, &mut Context { barrier: &mut shared.barrier, device, steps: self.steps })?;
            }
            Action::Memory(access) => {
                let (bytes, limit) = (&mut shared.scratch[wave.id as usize], self.dispatch.scratch_bytes);
                let scratch = Scratch { bytes, limit, wave: wave.id, lanes: wave.lanes as u32 };
                let Device { memory, junk, watch, .. } = device;
                if let Some(watch) = watch {
                    watch.begin(instruction, footprint.unit == Unit::Smem);
                }
                let (lds, watch) = (&mut shared.lds, watch.as_deref_mut());
                let spaces = &mut Spaces { memory, lds, scratch, hardware, junk: *junk, watch, lane: 0 };
                reach = access.execute(wave, instruction, spaces)?;
            }
            Action::Unsupported => {
                let message = format!("the emulator cannot execute {}", decoded.mnemonic);
                return Err(Trap::new(FaultKind::Unsupported, message));
            }
            action => self.arithmetic.execute(action, wave, instruction, hardware),
        }
        if footprint.is_counted {
            wave.counters.issue(hardware, footprint, index, reach);
            shared.lds.complete_fills(wave.id, wave.counters.completed_loads());
        }
        Ok(())
    }

    /// Adds the instructions that another thread has executed, by address and count, unless together they would fault.
    pub fn count(&mut self, executed: &[(u64, u64)]) -> bool {
        let steps = self.steps + executed.iter().map(|&(_, count)| count).sum::<u64>();
        let indices: Step<Vec<u32>> = executed.iter().map(|&(address, _)| self.program.index_at(address)).collect();
        let (Ok(indices), true) = (indices, steps <= self.dispatch.launch.step_limit) else { return false };
        for (index, (_, count)) in indices.into_iter().zip(executed) {
            self.program.decoded[index as usize].executed += count;
        }
        self.steps = steps;
        true
    }

    /// The instruction with the registers that M0 selects, if it differs.
    #[cold]
    fn index_registers(&mut self, wave: &Wave, index: u32) -> Step<Option<Box<Instruction>>> {
        let (unit, m0) = (self.program.footprints[index as usize].unit, wave.m0());
        let mut instruction = self.program.decoded[index as usize].instruction.clone();
        let by_mode = |bit: u32| if m0 >> (12 + bit) & 1 != 0 { m0 & 0xff } else { 0 };
        let (sources, result) = match &instruction.name[2..] {
            "movrelsd_2_b32" | "swaprel_b32" => ([m0 & 0x3ff, 0, 0], m0 >> 16 & 0x3ff),
            "movrelsd_b32" => ([m0, 0, 0], m0),
            "movrels_b32" | "movrels_b64" => ([m0, 0, 0], 0),
            "movreld_b32" | "movreld_b64" => ([0; 3], m0),
            _ if unit == Unit::Valu => ([0, 1, 2].map(by_mode), by_mode(3)),
            _ => return Ok(None),
        };
        let operands = instruction.sources.iter_mut().zip(sources).chain([(&mut instruction.results[0], result)]);
        for (operand, distance) in
            operands.filter(|(operand, _)| matches!(operand, Operand::Vector { .. }) == (unit == Unit::Valu))
        {
            let beyond =
                || Trap::new(FaultKind::Register, format!("the index {distance} in M0 leads beyond the register file"));
            *operand = operand.moved(distance).ok_or_else(beyond)?;
        }
        self.program.registers.add(&instruction, self.program.hardware)?;
        let footprint = Footprint::new(&instruction, unit, None, self.program.hardware);
        wave.counters.check(self.program.hardware, &footprint).map_err(|wait| self.program.missing_wait(wait))?;
        Ok(Some(Box::new(instruction)))
    }
}
