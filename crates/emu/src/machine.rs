//! Runs the workgroups one after another, and the waves of each in turns.

use std::fmt::Write as _;
use std::io::Write;

use wavec_base::Diagnostic;
use wavec_launch::Memory;

use crate::control::{Barrier, Context};
use crate::hardware::Hardware;
use crate::instruction::{Instruction, Operand};
use crate::loader::Dispatch;
use crate::matrix::MatrixBuffers;
use crate::memory::{Lds, Spaces};
use crate::program::{Action, Program};
use crate::rules::{Footprint, HazardCache, Reach, Span, Unit};
use crate::valu::Buffers;
use crate::wave::{Mode, Status, Step, Trap, Wave, lanes_of};
use crate::{Error, Fault, FaultKind, Statistics};

/// A wave's turn is long, so that it runs far ahead of the others and a missing barrier shows. It does end, so that
/// a wave may spin until another sets a flag.
const TURN: u64 = 4096;

struct Machine<'a> {
    dispatch: &'a Dispatch<'a>,
    hardware: &'a Hardware,
    memory: &'a mut Memory,
    program: Program<'a>,
    hazards: HazardCache,
    workgroup: [u32; 3],
    lds: Lds,
    barrier: Barrier,
    buffers: Box<[Buffers; 2]>,
    matrix_buffers: MatrixBuffers,
    steps: u64,
}

pub fn run(dispatch: &Dispatch, memory: &mut Memory, mut trace: Option<&mut dyn Write>) -> Result<Statistics, Error> {
    let Dispatch { code_object, kernel, target, hardware, allocation, .. } = dispatch;
    let mut machine = Machine {
        dispatch,
        hardware,
        memory,
        program: Program::new(code_object, *target, hardware, *allocation, kernel.entry),
        hazards: HazardCache::new(hardware),
        workgroup: [0; 3],
        lds: Lds::default(),
        barrier: Barrier::default(),
        buffers: Box::default(),
        matrix_buffers: MatrixBuffers::default(),
        steps: 0,
    };
    let mut workgroups = 0;
    for workgroup in dispatch.launch.workgroups() {
        machine.run_workgroup(workgroup, &mut trace)?;
        workgroups += 1;
    }
    Ok(machine.statistics(workgroups))
}

impl Machine<'_> {
    fn run_workgroup(&mut self, workgroup: [u32; 3], trace: &mut Option<&mut dyn Write>) -> Result<(), Error> {
        let count = self.dispatch.waves_in_workgroup();
        let mut waves: Vec<Wave> = (0..count).map(|id| self.dispatch.wave(workgroup, id)).collect();
        self.workgroup = workgroup;
        self.lds = Lds::new(self.dispatch.lds_bytes, waves.len());
        self.barrier = Barrier::new(count);
        self.hazards.trim();
        while self.barrier.live_waves > 0 {
            let before = self.steps;
            for wave in &mut waves {
                self.barrier.release(wave);
                self.take_turn(wave, trace)?;
            }
            if let Some(wave) = waves.iter().find(|wave| self.steps == before && wave.status == Status::AtBarrier) {
                let trap = Trap::new(
                    FaultKind::Barrier,
                    "the barrier can never complete: every wave is waiting, and not all have signalled it",
                );
                return Err(self.fault(*trap, wave, wave.pc - 4));
            }
        }
        Ok(())
    }

    fn take_turn(&mut self, wave: &mut Wave, trace: &mut Option<&mut dyn Write>) -> Result<(), Error> {
        let limit = self.dispatch.launch.step_limit;
        let end = limit.min(self.steps + TURN);
        while wave.status == Status::Running && self.steps < end {
            let pc = wave.pc;
            let index = self.step(wave).map_err(|trap| self.fault(*trap, wave, pc))?;
            if let Some(trace) = trace {
                let line = self.trace_line(wave, index);
                writeln!(trace, "{line}")
                    .map_err(|error| Diagnostic::new(format!("cannot write the trace: {error}")))?;
            }
        }
        if wave.status == Status::Running && self.steps == limit {
            let trap =
                Trap::new(FaultKind::StepLimit, format!("the kernel has not ended after {limit} wave instructions"));
            return Err(self.fault(*trap, wave, wave.pc));
        }
        Ok(())
    }

    /// Checks and executes one instruction, and returns its index.
    #[inline(always)]
    fn step(&mut self, wave: &mut Wave) -> Step<u32> {
        let hardware = self.hardware;
        let index = self.program.index_at(wave.pc.wrapping_sub(self.dispatch.load_address))?;
        let decoded = &mut self.program.decoded[index as usize];
        decoded.executed += 1;
        self.steps += 1;
        wave.pc += u64::from(decoded.size);
        let is_indexed = decoded.is_relative || wave.mode.has(Mode::GPR_INDEXING);
        let indexed = if is_indexed { self.index_registers(wave, index)? } else { None };

        let (decoded, footprints) = (&self.program.decoded[index as usize], &self.program.footprints);
        let footprint = &footprints[index as usize];
        let instruction = indexed.as_deref().unwrap_or(&decoded.instruction);
        wave.counters.check(hardware, footprint).map_err(|wait| self.program.missing_wait(wait))?;
        wave.hazards =
            self.hazards.step(wave.hazards, footprints, index).map_err(|rule| self.program.broken_rule(rule))?;

        let ([buffers, partner_buffers], mut reach) = (&mut *self.buffers, Reach::default());
        match &decoded.action {
            Action::Salu(salu) => salu.execute(wave, instruction),
            Action::Valu(valu) => valu.execute(wave, instruction, hardware, buffers),
            Action::Dual(first, partner) => {
                partner.0.compute(wave, &partner.1, hardware, partner_buffers);
                first.execute(wave, instruction, hardware, buffers);
                partner.0.commit(wave, &partner.1, hardware, partner_buffers);
            }
            Action::Matrix(matrix) => matrix.execute(wave, instruction, &mut self.matrix_buffers),
            Action::Control(control) => {
                control(wave, instruction, &mut Context { barrier: &mut self.barrier, clock: self.steps })?;
            }
            Action::Memory(access) => {
                let (memory, lds, scratch_bytes) = (&mut *self.memory, &mut self.lds, self.dispatch.scratch_bytes);
                reach = access.execute(wave, instruction, &mut Spaces { memory, lds, hardware, scratch_bytes })?;
            }
            Action::Unsupported => {
                return Err(Trap::new(
                    FaultKind::Unsupported,
                    format!("the emulator cannot execute {}", decoded.mnemonic),
                ));
            }
        }
        if footprint.is_counted {
            wave.counters.issue(hardware, footprint, index, reach);
            self.lds.complete_fills(wave.id, wave.counters.completed_loads());
        }
        Ok(index)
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
        self.program.registers.add(&instruction, self.hardware)?;
        let footprint = Footprint::new(&instruction, unit, None, self.hardware);
        wave.counters.check(self.hardware, &footprint).map_err(|wait| self.program.missing_wait(wait))?;
        Ok(Some(Box::new(instruction)))
    }

    #[cold]
    fn fault(&self, trap: Trap, wave: &Wave, pc: u64) -> Error {
        let address = pc.wrapping_sub(self.dispatch.load_address);
        Error::Fault(Box::new(Fault {
            kind: trap.kind,
            message: trap.message,
            kernel: self.dispatch.kernel.name.clone(),
            address,
            instruction: self.program.text(address),
            workgroup: self.workgroup,
            wave: wave.id,
            lane: trap.lane.or_else(|| lanes_of(wave.exec()).next()).map(|lane| lane as u32),
        }))
    }

    /// The instruction that has just run, and what it wrote. A run of equal lanes is shown once, with its length.
    fn trace_line(&self, wave: &Wave, index: u32) -> String {
        let (address, [x, y, z]) = (self.program.decoded[index as usize].address, self.workgroup);
        let text = self.program.text(address).unwrap_or_default();
        let mut line = format!(
            "{x},{y},{z}:{} {address:#x} {text:<56} ; exec={:x} scc={}",
            wave.id,
            wave.exec(),
            u8::from(wave.scc)
        );
        for first in self.program.footprints[index as usize].writes.iter().flat_map(|span| span.registers()) {
            _ = write!(line, " {}=", Span { first, count: 1 });
            let values = match first.checked_sub(Span::FIRST_VGPR) {
                Some(vector) => &wave.vectors[usize::from(vector)][..wave.lanes],
                None => &wave.scalars[first.into()..=first.into()],
            };
            let show = |run: &[u32]| {
                if run.len() > 1 { format!("{:x}*{}", run[0], run.len()) } else { format!("{:x}", run[0]) }
            };
            line += &values.chunk_by(|a, b| a == b).map(show).collect::<Vec<_>>().join(",");
        }
        line
    }

    fn statistics(&self, workgroups: u64) -> Statistics {
        let waves = workgroups * u64::from(self.dispatch.waves_in_workgroup());
        let mut statistics = Statistics { workgroups, waves, instructions: self.steps, ..Statistics::default() };
        for (decoded, footprint) in self.program.decoded.iter().zip(&self.program.footprints) {
            let kind = match footprint.unit {
                _ if matches!(decoded.action, Action::Matrix(_)) => "matrix",
                Unit::Salu => "scalar ALU",
                Unit::Control => "branch, wait and other control",
                Unit::Smem => "scalar memory",
                Unit::Valu => "vector ALU",
                Unit::Lds => "LDS",
                Unit::Vmem => "vector memory",
            };
            *statistics.by_kind.entry(kind).or_default() += decoded.executed;
            *statistics.by_mnemonic.entry(decoded.mnemonic).or_default() += decoded.executed;
        }
        statistics
    }
}
