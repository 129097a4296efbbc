//! Temporaries, operands and instructions.

use wavec_base::Loc;
use wavec_isa::{Form, Mods, Op, Reg};

wavec_base::id!(
    /// An SSA value that takes one to 32 consecutive registers.
    Temp,
    "%"
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bank {
    Scalar,
    Vector,
    /// AGPRs. Selection uses them only where matrix instructions accept nothing else.
    Accumulator,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class {
    pub bank: Bank,
    pub dwords: u8,
}

/// Consecutive dwords of a temporary. A definition always names the whole; a use may name any range whose offset is a
/// multiple of the alignment that a tuple of its size needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    pub temp: Temp,
    pub offset: u8,
    pub dwords: u8,
    /// The registers that it must be in at this instruction.
    pub pin: Option<Reg>,
}

impl Part {
    #[inline]
    pub fn slice(self, offset: u8, dwords: u8) -> Part {
        debug_assert!(offset + dwords <= self.dwords);
        Part { temp: self.temp, offset: self.offset + offset, dwords, pin: None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Operand {
    /// An absent role of a memory instruction.
    #[default]
    None,
    Temp(Part),
    /// As in `wavec_isa::Operand::Const`. In a `Collect` it is one dword; in a phi it is zero-extended to the result.
    Const(u64),
    /// So many dwords of arbitrary bits. Only in a `Collect` or a phi.
    Undef(u8),
    /// A register that is not allocated: EXEC, M0, null, an aperture, a trap temporary, the scratch descriptor.
    Reg(Reg),
}

impl From<Part> for Operand {
    #[inline]
    fn from(part: Part) -> Operand {
        Operand::Temp(part)
    }
}

impl Operand {
    #[inline]
    pub fn part(self) -> Option<Part> {
        if let Operand::Temp(part) = self { Some(part) } else { None }
    }

    #[inline]
    pub fn temp(self) -> Option<Temp> {
        self.part().map(|part| part.temp)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opcode {
    /// Operands as in `wavec_isa::Inst`, less trailing absent ones. A source that the table ties to the result is a
    /// whole range of the result's bank and size, and may stay live afterwards.
    Real(Op),
    /// First in the entry block: defines the inputs, each pinned to the register in which it arrives.
    Start,
    /// Joins its sources, lowest first, into one result; with one source it is a copy. A scalar result has no vector source.
    Collect,
    /// A vector result, with a source for each of `lane_preds`: a part of the same bank, a constant or `Undef`.
    LanePhi,
    /// After the wave transform: a scalar result, with a source for each of `wave_preds`.
    WavePhi,
    /// Before the wave transform: a scalar result, with a source for each of `lane_preds`. All lanes come by one edge.
    UniformPhi,
    /// Before the wave transform: a lane mask whose bits come from the source for each lane's own edge. Constant
    /// sources are 0 or all ones.
    MaskPhi,
    /// The 64-bit address of `Code::symbols[n]`, from the program counter, in a scalar pair. Writes SCC.
    Address(u32),
    /// (callee's address, arguments...): the arguments and the results are pinned. It destroys the return address, SCC,
    /// M0 and all that [`convention::is_preserved`](crate::convention::is_preserved) leaves out.
    Call,
    /// (results...), pinned: last in the block that ends a function other than a kernel.
    Return,
    /// Inline assembly, described by `Function::assembly[n]`. Writes SCC.
    Assembly(u32),
    /// (mask): `llvm.amdgcn.sched.barrier`. Hints stay until scheduling, and emit nothing.
    SchedBarrier,
    /// (mask, size, group)
    SchedGroupBarrier,
    /// (strategy)
    IglpOpt,
    /// Emits nothing, and only orders memory.
    MemoryFence,
    /// Emits nothing, and keeps its source's registers from being reused before this place.
    Hold,
}

wavec_base::flags! {
    /// What an instruction must stay in order with. Two conflict if one writes a space that the other reads or writes.
    /// An invariant load has no bits; fences, barriers, waits, mode changes and the like have `ORDERED`.
    Memory: u16 {
        READS_GLOBAL = 1,
        READS_LOCAL = 1 << 1,
        READS_PRIVATE = 1 << 2,
        WRITES_GLOBAL = 1 << 3,
        WRITES_LOCAL = 1 << 4,
        WRITES_PRIVATE = 1 << 5,
        /// A wait for the memory model, which may be dropped if its counters are known to be at zero.
        SOFT_WAIT = 1 << 6,
        /// No instruction at all may cross it, as it changes the float mode.
        BOUNDARY = 1 << 7,
        /// A load into LDS that the program waits for itself, or an LDS access that no such load touches.
        UNTRACKED = 1 << 8,
        /// An `s_waitcnt` that stands for `wait.asyncmark` with this count, or with [`Memory::NEW_MARK`] for `asyncmark`.
        MARK = 1 << 9,
        /// A load of memory that nothing before it can have written, so that it may start earlier.
        UNWRITTEN = 1 << 10,
        /// Scalar logic that ends its block, and whose result is the block's `lane_split` and has no other use.
        BRANCH_MASK = 1 << 11,
    }
}

impl Memory {
    pub const READS: Memory = Memory(0o07);
    pub const WRITES: Memory = Memory(0o70);
    pub const ORDERED: Memory = Memory(0o77);
    pub const NEW_MARK: u32 = 0xffff;

    /// Whether it at most reads.
    #[inline]
    pub fn is_passive(self) -> bool {
        self.without(Memory::READS | Memory::UNTRACKED | Memory::UNWRITTEN) == Memory::NONE
    }
}

/// Its operands are a range of the function's pool: the results, then the sources.
#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub opcode: Opcode,
    /// Vector arithmetic has its long form where one exists; shrinking comes after allocation.
    pub form: Form,
    pub memory: Memory,
    /// The instruction writes only some lanes or one half of its result. The rest comes from an extra last source,
    /// which is tied to the result and has no place in the encoding.
    pub keeps: bool,
    pub mods: Mods,
    pub loc: Loc,
    pub(crate) first: u32,
    pub(crate) def_count: u8,
    pub(crate) source_count: u32,
}

impl Inst {
    #[inline]
    pub fn op(&self) -> Option<Op> {
        if let Opcode::Real(op) = self.opcode { Some(op) } else { None }
    }

    /// Where its results and sources are in [`Function::operands`](crate::Function), for side tables.
    #[inline]
    pub fn def_range(&self) -> std::ops::Range<usize> {
        self.first as usize..self.first as usize + self.def_count as usize
    }

    #[inline]
    pub fn source_range(&self) -> std::ops::Range<usize> {
        self.def_range().end..self.def_range().end + self.source_count as usize
    }
}
