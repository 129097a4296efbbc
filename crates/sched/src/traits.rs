//! What the scheduler needs to know of one instruction: what it must stay in order with, and how long it takes.

use wavec_isa::{Feature, Flags, Kind, Op, Reg, Target, Unit};
use wavec_mach::{Function, Inst, Memory, Opcode, Operand};

wavec_base::flags! {
    /// Things that instructions read and write besides temporaries. A writer stays in order with readers and writers.
    Channels: u16 {
        GLOBAL = 1,
        LOCAL = 1 << 1,
        PRIVATE = 1 << 2,
        M0 = 1 << 3,
        /// Read by memory instructions, and written by the program's own waits, which count them.
        COUNTERS = 1 << 4,
        /// Written by the members of scheduling groups.
        GROUPS = 1 << 5,
        /// Written by what makes or reads a mask that must be in VCC, so that no two of them are live at once.
        VCC = 1 << 6,
        /// Each instruction reads one of the rest, and a barrier writes those of the instructions that may not cross it.
        OTHER = 1 << 7,
        VALU = 1 << 8,
        SALU = 1 << 9,
        MATRIX = 1 << 10,
        VMEM_READ = 1 << 11,
        VMEM_WRITE = 1 << 12,
        LDS_READ = 1 << 13,
        LDS_WRITE = 1 << 14,
        TRANS = 1 << 15,
    }
}

impl Channels {
    pub const COUNT: usize = 16;
    const MEMORY: Channels = Channels(7);
    const KINDS: Channels = Channels(0xff80);

    /// The kinds that a mask of `llvm.amdgcn.sched.barrier` or `sched.group.barrier` names.
    pub fn of_hint_mask(mask: u64) -> Channels {
        use Channels as C;
        let bits = [
            C::VALU | C::SALU | C::MATRIX | C::TRANS,
            C::VALU,
            C::SALU,
            C::MATRIX,
            C::VMEM_READ | C::VMEM_WRITE,
            C::VMEM_READ,
            C::VMEM_WRITE,
            C::LDS_READ | C::LDS_WRITE,
            C::LDS_READ,
            C::LDS_WRITE,
            C::TRANS,
        ];
        bits.into_iter()
            .enumerate()
            .filter(|(bit, _)| mask >> bit & 1 != 0)
            .fold(C::NONE, |all, (_, kinds)| all | kinds)
    }

    #[inline]
    pub fn indices(self) -> impl Iterator<Item = usize> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let index = (rest != 0).then(|| rest.trailing_zeros() as usize);
            rest &= rest.wrapping_sub(1);
            index
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Plain,
    /// A `Collect`, which normally costs nothing.
    Copy,
    /// A load from global or constant memory.
    FarLoad,
    LdsLoad,
    Matrix,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Traits {
    pub role: Role,
    pub reads: Channels,
    pub writes: Channels,
    /// Its results cannot share registers with the sources that it frees.
    pub early_clobber: bool,
    /// In issue slots: until the next instruction, until the matrix unit is free, and until its results are ready.
    pub issue: u16,
    pub busy: u16,
    pub latency: u16,
}

/// Latencies in issue slots: one cycle where a SIMD issues every cycle, and four elsewhere. Those of memory are rough
/// figures for a cache hit; those of arithmetic are the distances that spare a stall or an `s_nop`.
struct Latencies {
    salu: u16,
    valu: u16,
    valu_to_scalar: u16,
    trans: u16,
    smem: u16,
    lds: u16,
    vmem: u16,
}

const EVERY_CYCLE: Latencies =
    Latencies { salu: 2, valu: 4, valu_to_scalar: 4, trans: 9, smem: 40, lds: 64, vmem: 320 };
const EVERY_FOURTH: Latencies =
    Latencies { salu: 1, valu: 1, valu_to_scalar: 3, trans: 2, smem: 20, lds: 24, vmem: 128 };
const WMMA_SLOTS: u16 = 16;

impl Traits {
    #[inline]
    pub fn of(function: &Function, target: &Target, inst: &Inst) -> Traits {
        let mut traits = match inst.opcode {
            Opcode::Real(op) => Traits::of_real(function, target, inst, op),
            Opcode::Collect => Traits { role: Role::Copy, ..Traits::default() },
            Opcode::SchedBarrier => {
                let writes = Channels::KINDS.without(Channels::of_hint_mask(hint_operand(function, inst, 0)));
                Traits { writes, ..Traits::default() }
            }
            _ => Traits { reads: Channels::OTHER, ..Traits::default() },
        };
        traits.reads |= Channels(u16::from((inst.memory & Memory::READS).0));
        traits.writes |= Channels(u16::from((inst.memory & Memory::WRITES).0 >> 3));
        if inst.memory.has(Memory::BOUNDARY) {
            traits.writes |= Channels::KINDS;
        }
        if function.sources(inst).contains(&Operand::Reg(Reg::M0)) {
            traits.reads |= Channels::M0;
        }
        for def in function.defs(inst) {
            match *def {
                Operand::Reg(Reg::M0) => traits.writes |= Channels::M0,
                Operand::Reg(reg) if reg != Reg::NULL => traits.writes |= Channels::KINDS,
                _ => {}
            }
        }
        traits
    }

    #[inline]
    fn of_real(function: &Function, target: &Target, inst: &Inst, op: Op) -> Traits {
        use Channels as C;
        let info = op.info();
        let times = if target.has(Feature::Wave32Support) { &EVERY_CYCLE } else { &EVERY_FOURTH };
        let loads = info.has(Flags::LOAD) && !info.has(Flags::STORE);
        let (role, reads, latency) = match info.unit {
            Unit::Salu => (Role::Plain, C::SALU, times.salu),
            Unit::Valu if info.defs().last().is_some_and(|def| def.kind == Kind::LaneMask) => {
                (Role::Plain, C::VALU, times.valu_to_scalar)
            }
            Unit::Valu if info.has(Flags::PACKED | Flags::MIX) => (Role::Plain, C::VALU, times.valu.max(2)),
            Unit::Valu => (Role::Plain, C::VALU, times.valu),
            Unit::Trans => (Role::Plain, C::TRANS, times.trans),
            Unit::Matrix => (Role::Matrix, C::MATRIX, 0),
            Unit::Smem if loads => (Role::FarLoad, C::OTHER, times.smem),
            Unit::Lds if function.defs(inst).is_empty() => (Role::Plain, C::LDS_WRITE | C::COUNTERS, 1),
            Unit::Lds => (Role::LdsLoad, C::LDS_READ | C::COUNTERS, times.lds),
            unit if unit.is_vmem() && loads => (Role::FarLoad, C::VMEM_READ | C::COUNTERS, times.vmem),
            unit if unit.is_vmem() => (Role::Plain, C::VMEM_WRITE | C::COUNTERS, times.vmem),
            _ => (Role::Plain, C::OTHER, 1),
        };
        let early_clobber = info.has(Flags::EARLY_CLOBBER) && role != Role::Matrix;
        let mut traits = Traits { role, reads, writes: C::NONE, early_clobber, issue: 1, busy: 0, latency };
        if role == Role::Matrix {
            let passes = target.matrix_passes(op, &inst.mods) as u16;
            // A WMMA runs on the vector unit, so nothing else of the wave runs beside it.
            (traits.issue, traits.busy) = if passes == 0 { (WMMA_SLOTS, WMMA_SLOTS) } else { (1, passes) };
            traits.latency = traits.busy + 4;
        }
        if wavec_isa::Inst::new(op, &[], &[]).with_mods(inst.mods).reads_m0(target) {
            traits.reads |= C::M0;
        }
        if info.has(Flags::WRITES_M0) {
            traits.writes |= C::M0;
        }
        if info.has(Flags::WRITES_EXEC) || info.unit == Unit::Branch || op == Op::S_SETPRIO {
            traits.writes |= C::KINDS | C::MEMORY;
        } else if info.unit == Unit::Wait && !inst.memory.has(Memory::SOFT_WAIT) {
            traits.writes |= C::COUNTERS | C::MEMORY;
        } else if info.has(Flags::SIDE_EFFECT) && inst.memory == Memory::NONE {
            traits.writes |= C::MEMORY;
        }
        traits
    }
}

/// Whether SCC is live before an instruction, given whether it is after.
#[inline]
pub fn scc_is_live_before(function: &Function, inst: &Inst, after: bool) -> bool {
    let Opcode::Real(op) = inst.opcode else {
        let writes = matches!(inst.opcode, Opcode::Address(_) | Opcode::Assembly(_));
        return after && !writes || writes && function.sources(inst).contains(&Operand::Reg(Reg::SCC));
    };
    let info = op.info();
    after && !info.has(Flags::WRITES_SCC)
        || info.has(Flags::READS_SCC)
        || function.sources(inst).contains(&Operand::Reg(Reg::SCC))
}

pub fn hint_operand(function: &Function, hint: &Inst, index: usize) -> u64 {
    match function.sources(hint)[index] {
        Operand::Const(bits) => bits,
        other => unreachable!("a hint's operand is {other:?}"),
    }
}
