//! Branches, barriers, modes and messages.

use crate::executor::Device;
use crate::fault::{FaultKind, Step, Trap, unsupported};
use crate::instruction::{Instruction, scalar};
use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE};
use crate::wave::{Junk, Mode, Status, Wave};

/// A workgroup's barrier. Waves that have ended do not count.
#[derive(Debug, Default)]
pub struct Barrier {
    pub live_waves: u32,
    arrived: u32,
    /// How many times it has opened.
    phase: u64,
}

impl Barrier {
    pub fn new(live_waves: u32) -> Barrier {
        Barrier { live_waves, ..Barrier::default() }
    }

    /// Returns whether the wave is the first to arrive.
    fn signal(&mut self, wave: &mut Wave) -> Step<bool> {
        if wave.barrier_phase.is_some_and(|phase| phase > self.phase) {
            return Err(Trap::new(FaultKind::Barrier, "the wave signals the barrier twice before it opens"));
        }
        let first = self.arrived == 0;
        wave.barrier_phase = Some(self.phase + 1);
        self.arrived += 1;
        self.open_if_complete();
        Ok(first)
    }

    fn leave(&mut self, wave: &Wave) {
        self.live_waves -= 1;
        self.arrived -= u32::from(wave.barrier_phase.is_some_and(|phase| phase > self.phase));
        self.open_if_complete();
    }

    fn open_if_complete(&mut self) {
        if self.arrived == self.live_waves {
            (self.arrived, self.phase) = (0, self.phase + 1);
        }
    }

    /// Lets a waiting wave go on, if the barrier that it signalled has opened.
    pub fn release(&self, wave: &mut Wave) -> bool {
        let passes = wave.status == Status::AtBarrier && wave.barrier_phase.is_some_and(|phase| phase <= self.phase);
        if passes {
            (wave.status, wave.barrier_phase) = (Status::Running, None);
        }
        passes
    }

    pub fn phase(&self) -> u64 {
        self.phase
    }
}

pub struct Context<'a> {
    pub barrier: &'a mut Barrier,
    pub device: &'a mut Device,
    pub steps: u64,
}

impl Context<'_> {
    fn require_one_thread(&self) -> Step {
        if self.device.is_fork { unsupported("the host or a clock on several threads") } else { Ok(()) }
    }

    /// The instructions executed so far stand in for every clock.
    fn clock(&self) -> Step<u64> {
        self.require_one_thread().map(|()| self.steps)
    }

    fn sleep(&mut self) -> Step {
        self.require_one_thread()?;
        self.device.host.serve(&mut self.device.memory)
    }
}

/// Runs with the wave's program counter already at the next instruction.
pub type Control = fn(&mut Wave, &Instruction, &mut Context) -> Step;

fn branch(wave: &mut Wave, instruction: &Instruction, taken: bool) -> Step {
    if taken {
        wave.pc = instruction.branch_target(wave.pc);
    }
    Ok(())
}

fn give(wave: &mut Wave, instruction: &Instruction, value: u64) -> Step {
    wave.write_scalar(instruction.results[0], value);
    Ok(())
}

fn set_bits(register: &mut u32, at: u32, width: u32, value: u32) -> Step {
    let mask = (((1u64 << width) - 1) << at) as u32;
    *register = *register & !mask | value << at & mask;
    Ok(())
}

/// Instructions that only order, delay or hint. The rules take care of their meaning.
pub fn has_no_effect(name: &str) -> bool {
    const STARTS: &str = "s_nop s_wait s_delay_alu s_clause s_wakeup s_setprio s_version s_ttracedata s_incperflevel \
        s_decperflevel s_set_inst_prefetch s_icache_inv s_dcache s_gl1_inv s_prefetch s_buffer_prefetch s_atc_probe \
        s_cbranch_cdbg ds_nop buffer_gl buffer_inv buffer_wb global_inv global_wb";
    STARTS.split(' ').any(|start| name.starts_with(start))
}

pub fn of(name: &str) -> Option<Control> {
    Some(match name {
        "s_branch" => |wave, instruction, _| branch(wave, instruction, true),
        "s_cbranch_scc0" => |wave, instruction, _| branch(wave, instruction, !wave.scc),
        "s_cbranch_scc1" => |wave, instruction, _| branch(wave, instruction, wave.scc),
        "s_cbranch_vccz" => |wave, instruction, _| branch(wave, instruction, wave.vcc() == 0),
        "s_cbranch_vccnz" => |wave, instruction, _| branch(wave, instruction, wave.vcc() != 0),
        "s_cbranch_execz" => |wave, instruction, _| branch(wave, instruction, wave.exec() == 0),
        "s_cbranch_execnz" => |wave, instruction, _| branch(wave, instruction, wave.exec() != 0),
        "s_getpc_b64" => |wave, instruction, _| give(wave, instruction, wave.pc),
        "s_call_b64" => |wave, instruction, _| give(wave, instruction, wave.pc).and(branch(wave, instruction, true)),
        "s_setpc_b64" | "s_swappc_b64" => |wave, instruction, _| {
            let target = wave.uniform(instruction.sources[0]);
            let link = std::mem::replace(&mut wave.pc, target);
            give(wave, instruction, link)
        },
        "s_endpgm" | "s_endpgm_saved" | "s_endpgm_ordered_ps_done" => |wave, _, context| {
            wave.status = Status::Ended;
            context.barrier.leave(wave);
            Ok(())
        },
        "s_trap" => |_, instruction, _| match instruction.immediate() & 0xff {
            DEBUG_TRAP => Ok(()),
            _ => Err(Trap::new(FaultKind::Trap, "the kernel traps")),
        },
        "s_code_end" | "v_illegal" | "s_sethalt" | "s_sendmsghalt" => {
            |_, _, _| Err(Trap::new(FaultKind::Trap, "the wave halts here"))
        }
        "s_barrier" => |wave, _, context| {
            wave.status = Status::AtBarrier;
            context.barrier.signal(wave).map(drop)
        },
        "s_barrier_signal" | "s_barrier_signal_isfirst" | "s_barrier_wait" => split_barrier,
        "s_sleep" | "s_sleep_var" => |_, _, context| context.sleep(),
        _ => return on_registers(name),
    })
}

const DEBUG_TRAP: i32 = 3;
const WORKGROUP_BARRIER: i16 = -1;

fn split_barrier(wave: &mut Wave, instruction: &Instruction, context: &mut Context) -> Step {
    let id = wave.word(instruction.sources[0]) as i16;
    match instruction.name {
        _ if id != WORKGROUP_BARRIER => return unsupported(format!("barrier {id}")),
        "s_barrier_wait" => wave.status = Status::AtBarrier,
        "s_barrier_signal" => _ = context.barrier.signal(wave)?,
        _ => wave.scc = context.barrier.signal(wave)?,
    }
    Ok(())
}

/// Instructions that read or write modes, hardware registers and clocks.
fn on_registers(name: &str) -> Option<Control> {
    const DEALLOCATE_VGPRS: i32 = 3;
    const GET_REALTIME: i32 = 131;
    Some(match name {
        "s_round_mode" => |wave, instruction, _| set_bits(&mut wave.mode.0, 0, 4, instruction.immediate() as u32),
        "s_denorm_mode" => |wave, instruction, _| set_bits(&mut wave.mode.0, 4, 4, instruction.immediate() as u32),
        "s_getreg_b32" => get_register,
        "s_setreg_b32" | "s_setreg_imm32_b32" => set_register,
        "s_memtime" | "s_memrealtime" => |wave, instruction, context| give(wave, instruction, context.clock()?),
        "s_get_waveid_in_workgroup" => |wave, instruction, _| give(wave, instruction, wave.id.into()),
        "s_sendmsg" => |wave, instruction, _| {
            // Only the end of the program may follow, so nothing needs the values any more.
            if instruction.immediate() == DEALLOCATE_VGPRS {
                wave.vectors.fill([Junk::Usual.word(0); 64]);
            }
            Ok(())
        },
        "s_sendmsg_rtn_b32" | "s_sendmsg_rtn_b64" => |wave, instruction, context| match instruction.immediate() {
            GET_REALTIME => give(wave, instruction, context.clock()?),
            message => unsupported(format!("message {message}")),
        },
        "s_set_gpr_idx_on" | "s_set_gpr_idx_idx" | "s_set_gpr_idx_mode" | "s_set_gpr_idx_off" => set_indexing,
        _ => return None,
    })
}

fn set_indexing(wave: &mut Wave, instruction: &Instruction, _: &mut Context) -> Step {
    let [first, second] = [0, 1].map(|index| wave.word(instruction.sources[index]));
    let m0 = &mut wave.scalars[usize::from(scalar::M0)];
    match instruction.name {
        "s_set_gpr_idx_idx" => set_bits(m0, 0, 8, first),
        "s_set_gpr_idx_mode" => set_bits(m0, 12, 4, first),
        "s_set_gpr_idx_on" => {
            wave.mode.0 |= Mode::GPR_INDEXING;
            set_bits(m0, 0, 8, first).and(set_bits(m0, 12, 4, second))
        }
        _ => set_bits(&mut wave.mode.0, Mode::GPR_INDEXING.ilog2(), 1, 0),
    }
}

const MODE: u32 = 1;
const MEMORY_BASES: u32 = 15;
const FLAT_SCRATCH_LO: u32 = 20;
const FLAT_SCRATCH_HI: u32 = 21;
const SHADER_CYCLES: u32 = 29;
/// Exception flags, and where the wave runs. They read as zero.
const STATUS_REGISTERS: [u32; 8] = [2, 3, 4, 17, 18, 23, 24, 30];

/// The register, the first bit and the width that a `hwreg` operand names.
fn register_field(instruction: &Instruction) -> (u32, u32, u32) {
    let bits = instruction.immediate() as u32;
    (bits & 63, bits >> 6 & 31, (bits >> 11 & 31) + 1)
}

fn get_register(wave: &mut Wave, instruction: &Instruction, context: &mut Context) -> Step {
    let (id, at, width) = register_field(instruction);
    let value = match id {
        MODE => wave.mode.0,
        MEMORY_BASES => (SHARED_APERTURE >> 32 | PRIVATE_APERTURE >> 48) as u32,
        FLAT_SCRATCH_LO | FLAT_SCRATCH_HI => wave.scalars[usize::from(scalar::FLAT_SCRATCH) + (id & 1) as usize],
        SHADER_CYCLES => context.clock()? as u32,
        _ if STATUS_REGISTERS.contains(&id) => 0,
        _ => return unsupported(format!("hardware register {id}")),
    };
    give(wave, instruction, u64::from(value >> at) & ((1 << width) - 1))
}

fn set_register(wave: &mut Wave, instruction: &Instruction, _: &mut Context) -> Step {
    let ((id, at, width), value) = (register_field(instruction), wave.word(instruction.sources[1]));
    match id {
        MODE => set_bits(&mut wave.mode.0, at, width, value),
        FLAT_SCRATCH_LO | FLAT_SCRATCH_HI => {
            set_bits(&mut wave.scalars[usize::from(scalar::FLAT_SCRATCH) + (id & 1) as usize], at, width, value)
        }
        _ if STATUS_REGISTERS.contains(&id) => Ok(()),
        _ => unsupported(format!("writes of hardware register {id}")),
    }
}
