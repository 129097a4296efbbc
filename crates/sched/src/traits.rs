//! What the scheduler needs to know of one instruction: what it must stay in order with, and how long it takes.

use wavec_isa::{Feature, Flags, Kind, Op, Reg, Target, Unit, Waitcnt};
use wavec_mach::{Function, Inst, Memory, Opcode, Operand};

use crate::hoist::holds_loads_back;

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

/// What must be free, or done, before an instruction can start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Needs {
    #[default]
    Nothing,
    VectorUnit,
    MatrixUnit,
    /// The vector unit, for the whole of its `busy` time: a WMMA.
    WholeVectorUnit,
    LdsQueue,
    LdsDrained,
    AllDrained,
}

impl Needs {
    pub const COUNT: usize = 7;
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Traits {
    pub role: Role,
    pub needs: Needs,
    pub reads: Channels,
    pub writes: Channels,
    /// Its results cannot share registers with the sources that it frees.
    pub early_clobber: bool,
    /// A load of memory that nothing before has written may pass it.
    pub is_passable: bool,
    pub reads_scc: bool,
    pub writes_scc: bool,
    /// In issue slots: until the next instruction, until its unit is free, and from then until its results are ready.
    pub issue: u16,
    pub busy: u16,
    pub latency: u16,
}

/// Latencies in issue slots: one cycle where a SIMD issues every cycle, and four elsewhere. Those of memory are rough
/// figures for a cache hit; those of arithmetic are the distances that spare a stall or an `s_nop`. A scalar load counts as
/// far shorter than it is: arithmetic that filled its wait would hold up the vector loads that depend on it.
struct Latencies {
    salu: u16,
    valu: u16,
    valu_to_scalar: u16,
    trans: u16,
    smem: u16,
    lds: u16,
    vmem: u16,
}

const EVERY_CYCLE: Latencies = Latencies { salu: 2, valu: 5, valu_to_scalar: 5, trans: 9, smem: 6, lds: 56, vmem: 320 };
const EVERY_FOURTH: Latencies =
    Latencies { salu: 1, valu: 1, valu_to_scalar: 3, trans: 2, smem: 3, lds: 16, vmem: 128 };

/// The slots until a vector load's result is there.
pub fn load_latency(target: &Target) -> u32 {
    latencies(target).vmem.into()
}

#[inline]
fn latencies(target: &Target) -> &'static Latencies {
    if target.has(Feature::Wave32Support) { &EVERY_CYCLE } else { &EVERY_FOURTH }
}

/// A 16x16x16 WMMA of 16-bit floats, before gfx12 and from it on.
const WMMA_SLOTS: [u16; 2] = [32, 16];
/// LDS moves 128 bytes a cycle for all the SIMDs that share it, which leaves each a dword per lane in two slots.
const LDS_SLOTS_PER_DWORD: u16 = 2;

impl Traits {
    #[inline]
    pub fn of(function: &Function, target: &Target, inst: &Inst) -> Traits {
        let mut traits = match inst.opcode {
            Opcode::Real(op) => Traits::of_real(function, target, inst, op),
            Opcode::Collect => return Traits::of_copy(function, inst),
            Opcode::SchedBarrier => {
                let writes = Channels::KINDS.without(Channels::of_hint_mask(hint_operand(function, inst, 0)));
                Traits { writes, ..Traits::default() }
            }
            opcode => {
                let writes_scc = matches!(opcode, Opcode::Address(_) | Opcode::Assembly(_));
                Traits { reads: Channels::OTHER, writes_scc, ..Traits::default() }
            }
        };
        if inst.memory != Memory::NONE {
            traits.reads |= Channels((inst.memory & Memory::READS).0);
            traits.writes |= Channels((inst.memory & Memory::WRITES).0 >> 3);
            if inst.memory.has(Memory::BOUNDARY) {
                traits.writes |= Channels::KINDS;
            }
            // A load that a wait sits out is better started after it, unless the program has it before.
            let invalidates = matches!(inst.op(), Some(Op::BUFFER_GL0_INV | Op::GLOBAL_INV));
            traits.is_passable = !holds_loads_back(inst) && traits.needs != Needs::AllDrained && !invalidates;
        }
        for source in function.sources(inst) {
            match *source {
                Operand::Reg(Reg::M0) => traits.reads |= Channels::M0,
                Operand::Reg(Reg::SCC) => traits.reads_scc = true,
                _ => {}
            }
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
    fn of_copy(function: &Function, inst: &Inst) -> Traits {
        let reads_m0 = function.sources(inst).iter().any(|source| matches!(*source, Operand::Reg(Reg::M0)));
        Traits { role: Role::Copy, reads: if reads_m0 { Channels::M0 } else { Channels::NONE }, ..Traits::default() }
    }

    #[inline]
    fn of_real(function: &Function, target: &Target, inst: &Inst, op: Op) -> Traits {
        use Channels as C;
        let info = op.info();
        let times = latencies(target);
        let loads = info.has(Flags::LOAD) && !info.has(Flags::STORE);
        let (role, needs, reads, latency) = match info.unit {
            Unit::Salu => (Role::Plain, Needs::Nothing, C::SALU, times.salu),
            Unit::Valu if info.defs().last().is_some_and(|def| def.kind == Kind::LaneMask) => {
                (Role::Plain, Needs::VectorUnit, C::VALU, times.valu_to_scalar)
            }
            Unit::Valu if info.has_any(Flags::PACKED | Flags::MIX) => {
                (Role::Plain, Needs::VectorUnit, C::VALU, times.valu.max(2))
            }
            Unit::Valu => (Role::Plain, Needs::VectorUnit, C::VALU, times.valu),
            Unit::Trans => (Role::Plain, Needs::VectorUnit, C::TRANS, times.trans),
            Unit::Matrix => (Role::Matrix, Needs::MatrixUnit, C::MATRIX, 4),
            Unit::Smem if loads => (Role::FarLoad, Needs::Nothing, C::OTHER, times.smem),
            Unit::Lds if inst.def_range().is_empty() => {
                (Role::Plain, Needs::LdsQueue, C::LDS_WRITE | C::COUNTERS, times.lds)
            }
            Unit::Lds => (Role::LdsLoad, Needs::LdsQueue, C::LDS_READ | C::COUNTERS, times.lds),
            unit if unit.is_vmem() && loads => (Role::FarLoad, Needs::Nothing, C::VMEM_READ | C::COUNTERS, times.vmem),
            unit if unit.is_vmem() => (Role::Plain, Needs::Nothing, C::VMEM_WRITE | C::COUNTERS, times.vmem),
            _ => (Role::Plain, drains(function, target, inst, op), C::OTHER, 1),
        };
        let mut traits = Traits {
            role,
            needs,
            reads,
            writes: C::NONE,
            early_clobber: info.has(Flags::EARLY_CLOBBER) && role != Role::Matrix,
            is_passable: false,
            reads_scc: info.has(Flags::READS_SCC),
            writes_scc: info.has(Flags::WRITES_SCC),
            issue: 1,
            busy: 0,
            latency,
        };
        match info.unit {
            Unit::Salu | Unit::Valu
                if !info.has_any(Flags::READS_M0 | Flags::WRITES_M0 | Flags::WRITES_EXEC | Flags::SIDE_EFFECT) =>
            {
                return traits;
            }
            Unit::Trans if !target.has(Feature::Wave32Support) => (traits.issue, traits.latency) = (4, 5),
            Unit::Matrix => match target.matrix_passes(op, &inst.mods) as u16 {
                0 => {
                    traits.needs = Needs::WholeVectorUnit;
                    traits.busy = WMMA_SLOTS[usize::from(target.has(Feature::Gfx12Insts))];
                }
                passes => traits.busy = passes,
            },
            Unit::Lds => {
                let addresses = 1 + u16::from(info.has(Flags::TWO_ADDRESSES));
                traits.busy = u16::from(info.bytes).div_ceil(4).max(1) * addresses * LDS_SLOTS_PER_DWORD;
            }
            _ => {}
        }
        if wavec_isa::Inst::new(op, &[], &[]).with_mods(inst.mods).reads_m0(target) {
            traits.reads |= C::M0;
        }
        if info.has(Flags::WRITES_M0) {
            traits.writes |= C::M0;
        }
        if info.has(Flags::WRITES_EXEC) || info.unit == Unit::Branch || op == Op::S_SETPRIO {
            traits.writes |= C::KINDS | C::MEMORY;
        } else if info.unit == Unit::Wait && !inst.memory.has_any(Memory::SOFT_WAIT | Memory::MARK) {
            traits.writes |= C::COUNTERS | C::MEMORY;
        } else if info.has(Flags::SIDE_EFFECT) && inst.memory == Memory::NONE {
            traits.writes |= C::MEMORY;
        }
        traits
    }
}

/// The bytes that a plain access to global memory or LDS touches.
pub struct Place<'a> {
    base: &'a [Operand],
    offsets: [i32; 2],
    bytes: i32,
}

impl<'a> Place<'a> {
    pub fn of(function: &'a Function, inst: &Inst) -> Option<Self> {
        let (op, mods) = (inst.op()?, &inst.mods);
        let info = op.info();
        let count = match (inst.memory.without(Memory::UNTRACKED | Memory::UNWRITTEN), info.unit) {
            (Memory::READS_LOCAL | Memory::WRITES_LOCAL, Unit::Lds) => 1,
            (Memory::READS_GLOBAL | Memory::WRITES_GLOBAL, Unit::Global) => 2,
            _ => return None,
        };
        let bytes = Some(i32::from(info.bytes)).filter(|&bytes| bytes > 0)?;
        let offsets = if info.has(Flags::TWO_ADDRESSES) {
            use Op::*;
            let is_dense =
                matches!(op, DS_LOAD_2ADDR_B32 | DS_LOAD_2ADDR_B64 | DS_STORE_2ADDR_B32 | DS_STORE_2ADDR_B64);
            [mods.offset, mods.offset1.into()].map(|offset| offset * bytes * if is_dense { 1 } else { 64 })
        } else {
            [mods.offset; 2]
        };
        Some(Place { base: function.sources(inst).get(..count)?, offsets, bytes })
    }

    pub fn is_apart(&self, other: &Place) -> bool {
        let misses = |own: &i32| other.offsets.iter().all(|at| own + self.bytes <= *at || at + other.bytes <= *own);
        self.base == other.base && self.offsets.iter().all(misses)
    }
}

/// Which earlier accesses a wait or a barrier sits out.
fn drains(function: &Function, target: &Target, inst: &Inst, op: Op) -> Needs {
    let (loads, lds) = match (op, function.sources(inst).first()) {
        _ if inst.memory.has(Memory::MARK) => (false, false),
        (Op::S_BARRIER, _) => (!target.has(Feature::BackOffBarrier), true),
        (Op::S_WAITCNT, Some(&Operand::Const(bits))) => {
            let counts = Waitcnt::unpack(target, bits as u16);
            (counts.vm == 0, counts.lgkm == 0)
        }
        _ => (matches!(op, Op::S_WAIT_LOADCNT | Op::S_WAIT_LOADCNT_DSCNT), op == Op::S_WAIT_DSCNT),
    };
    match (loads, lds) {
        (true, _) => Needs::AllDrained,
        (false, true) => Needs::LdsDrained,
        (false, false) => Needs::Nothing,
    }
}

pub fn hint_operand(function: &Function, hint: &Inst, index: usize) -> u64 {
    match function.sources(hint)[index] {
        Operand::Const(bits) => bits,
        other => unreachable!("a hint's operand is {other:?}"),
    }
}
