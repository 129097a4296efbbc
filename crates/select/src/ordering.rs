//! The memory model: cache bits, waits, write-backs and invalidations, from "Memory Model" in LLVM's AMDGPU guide.
//!
//! ```text
//! release:  write back; wait for earlier accesses; the access
//! acquire:  the access; wait for it; invalidate
//! ```
//!
//! The waits are soft: the pass that counts outstanding accesses drops those that have nothing to wait for.

use wavec_ir::{Access, AccessFlags, AddressSpace, Op, Ordering, Scope, Value};
use wavec_isa::Op::{self as Hw, *};
use wavec_isa::{Cache, Feature, Reg, Target, Waitcnt};
use wavec_mach::{Memory, Opcode, Operand};

use crate::Selector;
use crate::emit::{ZERO, imm};

/// How far apart two threads can be: on one CU, in a workgroup that spans CUs, on one device, or anywhere.
type ByReach<T> = [T; 4];
type CacheOps = &'static [(Hw, Cache)];

/// One design of the cache hierarchy.
struct Caches {
    atomic_load: ByReach<Cache>,
    atomic_store: ByReach<Cache>,
    read_modify_write: ByReach<Cache>,
    write_back: ByReach<CacheOps>,
    invalidate: ByReach<CacheOps>,
    /// For loads, then stores.
    volatile: [Cache; 2],
    nontemporal: [Cache; 2],
    /// Whether one CU can reorder its vector memory accesses, so that even its own waves must wait for them.
    reorders_within_cu: bool,
}

const NONE: Cache = Cache::NONE;
const GLC_SLC: Cache = Cache(Cache::GLC.0 | Cache::SLC.0);
const GLC_DLC: Cache = Cache(Cache::GLC.0 | Cache::DLC.0);
const SC0_SC1: Cache = Cache(Cache::SC0.0 | Cache::SC1.0);

const GFX6: Caches = Caches {
    atomic_load: [NONE, Cache::GLC, Cache::GLC, Cache::GLC],
    atomic_store: [NONE; 4],
    read_modify_write: [NONE; 4],
    write_back: [&[]; 4],
    invalidate: [&[], &[], &[(BUFFER_WBINVL1, NONE)], &[(BUFFER_WBINVL1, NONE)]],
    volatile: [Cache::GLC, NONE],
    nontemporal: [GLC_SLC; 2],
    reorders_within_cu: false,
};

const VOLATILE_L1: CacheOps = &[(BUFFER_WBINVL1_VOL, NONE)];
const GFX7: Caches = Caches { invalidate: [&[], VOLATILE_L1, VOLATILE_L1, VOLATILE_L1], ..GFX6 };

const GFX90A: Caches = Caches {
    write_back: [&[], &[], &[], &[(BUFFER_WBL2, NONE)]],
    invalidate: [&[], VOLATILE_L1, VOLATILE_L1, &[(BUFFER_INVL2, NONE), (BUFFER_WBINVL1_VOL, NONE)]],
    ..GFX6
};

const GFX942: Caches = Caches {
    atomic_load: [Cache::SC0, Cache::SC0, Cache::SC1, SC0_SC1],
    atomic_store: [Cache::SC0, Cache::SC0, Cache::SC1, SC0_SC1],
    read_modify_write: [NONE, NONE, NONE, Cache::SC1],
    write_back: [&[], &[], &[(BUFFER_WBL2, Cache::SC1)], &[(BUFFER_WBL2, SC0_SC1)]],
    invalidate: [&[], &[(BUFFER_INV, Cache::SC0)], &[(BUFFER_INV, Cache::SC1)], &[(BUFFER_INV, SC0_SC1)]],
    volatile: [SC0_SC1; 2],
    nontemporal: [Cache::NT; 2],
    reorders_within_cu: false,
};

const BOTH_LEVELS: CacheOps = &[(BUFFER_GL1_INV, NONE), (BUFFER_GL0_INV, NONE)];
const GFX10: Caches = Caches {
    atomic_load: [NONE, Cache::GLC, GLC_DLC, GLC_DLC],
    invalidate: [&[], &[(BUFFER_GL0_INV, NONE)], BOTH_LEVELS, BOTH_LEVELS],
    volatile: [GLC_DLC, NONE],
    nontemporal: [Cache::SLC, GLC_SLC],
    reorders_within_cu: true,
    ..GFX6
};

const GFX11: Caches = Caches {
    atomic_load: GFX6.atomic_load,
    volatile: [GLC_DLC, Cache::DLC],
    nontemporal: [Cache(Cache::SLC.0 | Cache::DLC.0), Cache(GLC_SLC.0 | Cache::DLC.0)],
    ..GFX10
};

const SCOPES: ByReach<Cache> = [NONE, Cache::SCOPE_SE, Cache::SCOPE_DEV, Cache::SCOPE_SYS];
const GFX12: Caches = Caches {
    atomic_load: SCOPES,
    atomic_store: SCOPES,
    read_modify_write: SCOPES,
    write_back: [&[], &[], &[], &[(GLOBAL_WB, Cache::SCOPE_SYS)]],
    invalidate: [&[], &[(GLOBAL_INV, SCOPES[1])], &[(GLOBAL_INV, SCOPES[2])], &[(GLOBAL_INV, SCOPES[3])]],
    volatile: [Cache::SCOPE_SYS; 2],
    nontemporal: [Cache::TH_NT; 2],
    reorders_within_cu: true,
};

fn caches(target: &Target) -> &'static Caches {
    match () {
        () if target.has(Feature::CacheScopes) => &GFX12,
        () if target.has(Feature::Gfx11Insts) => &GFX11,
        () if target.has(Feature::CacheDlc) => &GFX10,
        () if target.has(Feature::CacheScBits) => &GFX942,
        () if target.supports(BUFFER_INVL2) => &GFX90A,
        () if target.supports(BUFFER_WBINVL1_VOL) => &GFX7,
        () => &GFX6,
    }
}

#[derive(Clone, Copy, Default)]
struct Waits {
    loads: bool,
    stores: bool,
    lds: bool,
}

/// What an atomic access or a fence synchronizes.
struct Synchronization {
    /// An index into [`ByReach`].
    reach: usize,
    global: bool,
    /// LDS is always in order with itself; it needs waits only to be ordered with global memory.
    lds: bool,
}

impl Selector<'_> {
    /// `None` within a wave, whose accesses are seen in order anyway.
    fn synchronization(&self, value: Value) -> Option<Synchronization> {
        let access = self.ir.access(value);
        let space = (self.ir[value].op != Op::Fence).then(|| self.ir.space_of(value));
        // No one beyond these scopes can see the memory.
        let scope = match space {
            Some(AddressSpace::Local) => access.scope.min(Scope::Workgroup),
            Some(AddressSpace::Region) => access.scope.min(Scope::Agent),
            _ => access.scope,
        };
        let reach = match scope {
            _ if access.ordering == Ordering::NotAtomic || space == Some(AddressSpace::Private) => return None,
            Scope::SingleThread | Scope::Wavefront => return None,
            Scope::Workgroup => usize::from(self.target.tgsplit() || !self.target.cumode()),
            Scope::Agent => 2,
            Scope::System => 3,
        };
        let one_space = access.flags.has(AccessFlags::ONE_SPACE);
        let global = !(access.flags.has(AccessFlags::SKIPS_GLOBAL) || one_space && space.is_some_and(is_data_share));
        // A wave that has its LDS to itself sees it in order, unless loads into LDS can overtake.
        let is_alone = self.out.kernel && self.is_one_wave() && !self.usage.may_fill_lds && space.is_none();
        let lds = !(one_space || access.flags.has(AccessFlags::SKIPS_LOCAL) || is_alone && scope == Scope::Workgroup);
        Some(Synchronization { reach, global, lds })
    }

    /// An atomic access to private memory is a plain one.
    fn is_shared_atomic(&self, value: Value) -> bool {
        self.ir.access(value).ordering != Ordering::NotAtomic && self.ir.space_of(value) != AddressSpace::Private
    }

    pub(crate) fn cache_policy(&self, value: Value) -> Cache {
        let (op, access, caches) = (self.ir[value].op, self.ir.access(value), caches(self.target));
        let is_store = matches!(op, Op::Store | Op::BufferStore | Op::TexelStore);
        let is_atomic =
            matches!(op, Op::AtomicRmw | Op::CmpXchg | Op::BufferAtomic | Op::BufferCmpXchg | Op::TexelAtomic);
        let mut cache = self.requested_policy(access, is_atomic);
        if self.is_shared_atomic(value) || is_atomic {
            let table = if is_atomic {
                caches.read_modify_write
            } else if is_store {
                caches.atomic_store
            } else {
                caches.atomic_load
            };
            let ordered = self.synchronization(value).filter(|_| access.ordering != Ordering::Unordered);
            return cache | ordered.map_or(NONE, |sync| table[sync.reach]);
        }
        let (volatile, has_hints) = (is_volatile(access), self.target.has(Feature::CacheScopes));
        if volatile {
            cache |= caches.volatile[usize::from(is_store)];
        }
        if has_hints && !is_store && access.flags.has(AccessFlags::LAST_USE) {
            cache |= Cache::TH_LU;
        } else if access.flags.has(AccessFlags::NONTEMPORAL) && (has_hints || !volatile) {
            cache |= caches.nontemporal[usize::from(is_store)];
        }
        cache
    }

    /// The bits that an intrinsic's policy operand asks for.
    fn requested_policy(&self, access: &Access, is_atomic: bool) -> Cache {
        // On an atomic, bit 0 says that it returns a result, which follows from the instruction's def.
        let aux = access.aux as u8 & !u8::from(is_atomic);
        if self.target.has(Feature::CacheScopes) {
            return Cache(aux & 0x1f);
        }
        let dlc = if self.target.has(Feature::CacheDlc) { aux & Cache::DLC.0 } else { 0 };
        let sc1 = if self.target.has(Feature::CacheScBits) { aux >> 1 & Cache::SC1.0 } else { 0 };
        Cache(aux & GLC_SLC.0 | dlc | sc1)
    }

    pub(crate) fn order_before(&mut self, value: Value) {
        let access = self.ir.access(value);
        if access.is_simple() && access.aux == 0 && !is_volatile(access) {
            return;
        }
        let op = self.ir[value].op;
        if let Some(sync) = self.synchronization(value) {
            if op == Op::Load && access.ordering == Ordering::SeqCst {
                self.wait_for_earlier(&sync, true);
            } else if op != Op::Load && (access.ordering.releases() || access.failure_ordering == Ordering::SeqCst) {
                self.release(&sync);
            }
        }
        let is_plain_store =
            matches!(op, Op::Store | Op::BufferStore | Op::TexelStore) && !self.is_shared_atomic(value);
        let has_system_scope = || self.cache_policy(value).0 & Cache::SCOPE_SYS.0 == Cache::SCOPE_SYS.0;
        if is_plain_store
            && self.target.has(Feature::CacheScopes)
            && has_system_scope()
            && self.ir.space_of(value) != AddressSpace::Local
        {
            // A store that bypasses the caches could overtake earlier accesses.
            self.wait(Waits { loads: true, stores: true, lds: false });
            self.push_soft(S_WAIT_KMCNT, &[ZERO]);
        }
    }

    pub(crate) fn order_after(&mut self, value: Value) {
        let (access, op) = (self.ir.access(value), self.ir[value].op);
        if access.is_simple() && !is_volatile(access) {
            return;
        }
        let space = self.ir.space_of(value);
        let in_vector_memory = !is_data_share(space);
        let reads_result = matches!(op, Op::Load | Op::BufferLoad) || self.home(value).is_some();
        let (loads, stores) = (in_vector_memory && reads_result, in_vector_memory && !reads_result);
        if is_volatile(access)
            && !self.is_shared_atomic(value)
            && matches!(op, Op::Load | Op::Store | Op::BufferLoad | Op::BufferStore)
        {
            return self.wait(Waits { loads, stores, lds: false });
        }
        let acquires = op != Op::Store && (access.ordering.acquires() || access.failure_ordering.acquires());
        if let Some(sync) = self.synchronization(value).filter(|_| acquires) {
            let far = sync.reach > 0 || caches(self.target).reorders_within_cu;
            let lds = sync.lds && (is_data_share(space) || space == AddressSpace::Flat);
            self.wait(Waits { loads: loads && far, stores: stores && far, lds });
            self.invalidate(&sync);
        }
    }

    pub(crate) fn fence(&mut self, value: Value) {
        self.push(Opcode::MemoryFence, &[], &[]).memory = Memory::ORDERED;
        let ordering = self.ir.access(value).ordering;
        let Some(sync) = self.synchronization(value) else { return };
        if ordering.releases() {
            self.release(&sync)
        } else {
            self.wait_for_earlier(&sync, false)
        }
        if ordering.acquires() {
            self.invalidate(&sync);
        }
    }

    fn release(&mut self, sync: &Synchronization) {
        if sync.global {
            self.push_cache_ops(caches(self.target).write_back[sync.reach]);
        }
        self.wait_for_earlier(sync, true);
    }

    fn invalidate(&mut self, sync: &Synchronization) {
        if sync.global {
            self.push_cache_ops(caches(self.target).invalidate[sync.reach]);
        }
    }

    /// A release waits even within a CU that reorders, so that a later, wider release by another wave covers it.
    fn wait_for_earlier(&mut self, sync: &Synchronization, releases: bool) {
        let global = sync.global && (sync.reach > 0 || releases && caches(self.target).reorders_within_cu);
        // Loads into LDS write it, but count as vector memory.
        let loads = global || releases && self.usage.loads_to_lds;
        self.wait(Waits { loads, stores: global, lds: sync.lds });
    }

    fn push_cache_ops(&mut self, ops: CacheOps) {
        for &(op, cache) in ops {
            self.push_ordered(op, &[]).mods.cache = cache;
        }
    }

    fn push_soft(&mut self, op: Hw, sources: &[Operand]) {
        self.push_ordered(op, sources).memory |= Memory::SOFT_WAIT;
    }

    fn wait(&mut self, waits: Waits) {
        if self.target.has(Feature::SplitCounters) {
            let counters = [S_WAIT_BVHCNT, S_WAIT_SAMPLECNT, S_WAIT_LOADCNT, S_WAIT_STORECNT, S_WAIT_DSCNT];
            let wanted = [waits.loads, waits.loads, waits.loads, waits.stores, waits.lds];
            return counters
                .into_iter()
                .zip(wanted)
                .filter(|pair| pair.1)
                .for_each(|(op, _)| self.push_soft(op, &[ZERO]));
        }
        let own_store_counter = self.target.has(Feature::StoreCounter);
        let count = |wanted: bool| if wanted { 0 } else { u8::MAX };
        let counts = Waitcnt {
            vm: count(waits.loads || waits.stores && !own_store_counter),
            lgkm: count(waits.lds),
            ..Waitcnt::NONE
        };
        if counts != Waitcnt::NONE {
            self.push_soft(S_WAITCNT, &[imm(counts.pack(self.target).into())]);
        }
        if waits.stores && own_store_counter {
            self.push_soft(S_WAITCNT_VSCNT, &[Operand::Reg(Reg::NULL), ZERO]);
        }
    }
}

fn is_data_share(space: AddressSpace) -> bool {
    matches!(space, AddressSpace::Local | AddressSpace::Region)
}

/// A buffer intrinsic says so in the top bit of its policy.
fn is_volatile(access: &Access) -> bool {
    access.flags.has(AccessFlags::VOLATILE) || access.aux >> 31 != 0
}
