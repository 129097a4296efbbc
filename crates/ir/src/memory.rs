//! What a memory operation promises and requires.

use crate::{AddressSpace, Function, Op};

wavec_base::id!(
    /// An entry of `Function::accesses`. Each instruction has its own, so a pass may change it in place.
    AccessId,
    "access"
);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Ordering {
    #[default]
    NotAtomic,
    Unordered,
    Monotonic,
    Acquire,
    Release,
    AcquireRelease,
    SeqCst,
}

impl Ordering {
    pub fn acquires(self) -> bool {
        matches!(self, Self::Acquire | Self::AcquireRelease | Self::SeqCst)
    }

    pub fn releases(self) -> bool {
        matches!(self, Self::Release | Self::AcquireRelease | Self::SeqCst)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scope {
    SingleThread,
    Wavefront,
    Workgroup,
    Agent,
    #[default]
    System,
}

/// The operation of an atomic read-modify-write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rmw {
    #[default]
    Xchg,
    Add,
    Sub,
    And,
    Nand,
    Or,
    Xor,
    SMax,
    SMin,
    UMax,
    UMin,
    FAdd,
    FSub,
    FMax,
    FMin,
    FMaximum,
    FMinimum,
    UIncWrap,
    UDecWrap,
    USubCond,
    USubSat,
}

wavec_base::flags! {
    AccessFlags: u16 {
        VOLATILE = 1,
        NONTEMPORAL = 1 << 1,
        /// The memory does not change while the kernel runs.
        INVARIANT = 1 << 2,
        /// Nothing in this kernel can have written the memory before this load, so the scalar cache is not stale.
        UNCLOBBERED = 1 << 3,
        LAST_USE = 1 << 4,
        /// A `one-as` scope: only the operation's own address space is ordered.
        ONE_SPACE = 1 << 5,
        NO_FINE_GRAINED = 1 << 6,
        NO_REMOTE = 1 << 7,
        IGNORE_DENORMAL_MODE = 1 << 8,
        /// A flat access that `!noalias.addrspace` keeps out of private memory.
        NOT_PRIVATE = 1 << 9,
        /// A fence that `amdgpu-synchronize-as` excuses from ordering LDS.
        SKIPS_LOCAL = 1 << 10,
        /// A fence that `amdgpu-synchronize-as` excuses from ordering global memory.
        SKIPS_GLOBAL = 1 << 11,
        /// A structured buffer access, whose last operand is the index.
        INDEXED = 1 << 12,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Access {
    pub align_log2: u8,
    pub ordering: Ordering,
    /// Of a compare-exchange that fails.
    pub failure_ordering: Ordering,
    pub scope: Scope,
    pub rmw: Rmw,
    pub flags: AccessFlags,
    /// The cache policy operand of buffer intrinsics and loads into LDS, or a copy's source alignment.
    pub aux: u32,
    /// `!alias.scope`, a bit for each scope of the function; 0 if there is none or one of them has no bit.
    pub alias_scopes: u32,
    /// `!noalias`, in the same bits.
    pub noalias_scopes: u32,
}

impl Access {
    pub fn aligned(bytes: u32) -> Access {
        Access { align_log2: bytes.trailing_zeros() as u8, ..Access::default() }
    }

    #[inline]
    pub fn align(&self) -> u32 {
        1 << self.align_log2.min(31)
    }

    /// The same access, `offset` bytes further on.
    pub fn at_offset(self, offset: u32) -> Access {
        Access { align_log2: self.align_log2.min(offset.trailing_zeros() as u8), ..self }
    }

    /// Neither volatile nor atomic, so that it may be merged, split, moved or dropped.
    #[inline]
    pub fn is_simple(&self) -> bool {
        self.ordering == Ordering::NotAtomic && !self.flags.has(AccessFlags::VOLATILE)
    }

    /// Not volatile, and at most monotonic, so that it keeps its order only with accesses to the same memory.
    pub fn is_relaxed(&self) -> bool {
        let orders = |ordering: Ordering| ordering.acquires() || ordering.releases();
        !orders(self.ordering) && !orders(self.failure_ordering) && !self.flags.has(AccessFlags::VOLATILE)
    }

    /// Whether alias scopes prove the two apart.
    pub fn is_scoped_apart_from(&self, other: &Access) -> bool {
        let excludes = |a: &Access, b: &Access| a.alias_scopes != 0 && a.alias_scopes & !b.noalias_scopes == 0;
        excludes(self, other) || excludes(other, self)
    }
}

impl Function {
    /// The alias scopes of all loads into LDS, if there are some and each has scopes.
    pub fn scopes_of_loads_into_lds(&self) -> Option<u32> {
        let values = self.blocks.values().flat_map(|data| &data.insts);
        let loads = values.filter(|&&value| matches!(self[value].op, Op::LoadToLds | Op::BufferLoadToLds));
        let mut scopes = loads.map(|&load| self.access(load).alias_scopes);
        scopes.try_fold(0, |all, own| (own != 0).then_some(all | own)).filter(|&all| all != 0)
    }
}

impl AddressSpace {
    /// Whether one byte can have an address in both spaces.
    pub fn may_overlap(self, other: AddressSpace) -> bool {
        use AddressSpace::*;
        match (self, other) {
            (Region, _) | (_, Region) => self == other,
            (Flat, _) | (_, Flat) => true,
            (Local | Private, _) | (_, Local | Private) => self == other,
            _ => true,
        }
    }

    pub fn is_constant(self) -> bool {
        matches!(self, AddressSpace::Constant | AddressSpace::Constant32)
    }
}
