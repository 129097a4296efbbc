//! Global memory that is as weak as the memory model allows.
//!
//! Source: "Memory Model" in LLVM's "User Guide for AMDGPU Backend". Each compute unit has a first cache. Some units
//! share a second: RDNA's L1, or on CDNA 3 and 4 the L2 of one die, which also holds back writes.
//!
//! A cache may fetch any line at any time, so only its stale words need be kept: when a word changes, each cache
//! that the write does not pass through may keep the old value. Stores wait in a queue until a wait, or chance, sends
//! them on. Loads and atomics happen at once, so a missing wait after an acquiring load does not show here.

use rustc_hash::FxHashMap;
use wavec_base::Random;
use wavec_launch::Memory;

use super::little_endian;
use crate::hardware::{CacheDesign, Hardware};

/// Two for each workgroup that runs at a time.
pub const UNITS: usize = 8;
const SHARED_CACHES: usize = 3;
const MAX_QUEUED: usize = 32;
const MAX_STALE_WORDS: usize = 1 << 16;

/// Who makes an access.
#[derive(Clone, Copy, Debug, Default)]
pub struct Client {
    pub unit: usize,
    /// Its number in the dispatch.
    pub wave: u64,
}

/// Some bytes of an aligned word.
#[derive(Clone, Copy, Debug, Default)]
struct Patch {
    value: u32,
    mask: u32,
}

impl Patch {
    fn over(self, word: u32) -> u32 {
        word & !self.mask | self.value
    }

    fn add(&mut self, newer: Patch) {
        *self = Patch { value: newer.over(self.value), mask: self.mask | newer.mask };
    }
}

/// One instruction's stores, or a request to write the shared cache back.
struct Queued {
    client: Client,
    words: FxHashMap<u64, Patch>,
    /// It does not stop in a cache that holds back writes.
    writes_through: bool,
    is_write_back: bool,
}

pub struct WeakMemory {
    design: CacheDesign,
    /// The waves of a workgroup are spread over two units.
    pub splits_workgroups: bool,
    random: Random,
    /// On average, a queued store moves on once in this many instructions.
    patience: usize,
    shared_cache_of: [usize; UNITS],
    /// The stale words of each unit's cache, and of each shared one.
    first: [FxHashMap<u64, u32>; UNITS],
    shared: [FxHashMap<u64, u32>; SHARED_CACHES],
    dirty: [FxHashMap<u64, Patch>; SHARED_CACHES],
    queue: Vec<Queued>,
    /// The instruction that is executing.
    client: Client,
    bypassed: u8,
    stores: FxHashMap<u64, Patch>,
}

fn stored_word(memory: &Memory, address: u64) -> u32 {
    little_endian(memory.read_up_to(address, 4)) as u32
}

impl WeakMemory {
    pub fn new(hardware: &Hardware, splits_workgroups: bool, seed: u64) -> WeakMemory {
        let mut random = Random::new(seed);
        let of_pair: [usize; UNITS / 2] = std::array::from_fn(|_| random.below(SHARED_CACHES));
        WeakMemory {
            design: hardware.cache_design,
            splits_workgroups,
            patience: 4 << random.below(8),
            random,
            shared_cache_of: std::array::from_fn(|unit| of_pair[unit / 2]),
            first: Default::default(),
            shared: Default::default(),
            dirty: Default::default(),
            queue: Vec::new(),
            client: Client::default(),
            bypassed: 0,
            stores: FxHashMap::default(),
        }
    }

    /// How many levels of cache an instruction's cache bits reach past, or invalidate.
    fn levels(&self, bits: u8) -> u8 {
        let (glc, dlc, sc1, scope) = (bits & 1, bits >> 2 & 1, bits >> 3 & 1, bits >> 3 & 3);
        match self.design {
            CacheDesign::Gcn | CacheDesign::Rdna3 => glc * 2,
            CacheDesign::Cdna3 => (sc1 * 2).max(glc * u8::from(self.splits_workgroups)),
            CacheDesign::Rdna1 => glc + (glc & dlc),
            CacheDesign::Rdna4 => scope.min(2),
        }
    }

    /// Starts a memory instruction. Scalar loads do not use the vector caches.
    pub fn begin(&mut self, client: Client, cache_bits: u8, is_scalar: bool) {
        (self.client, self.bypassed) = (client, if is_scalar { 2 } else { self.levels(cache_bits) });
    }

    /// Ends any instruction: queues its stores, and does what it asks of the caches.
    pub fn end(&mut self, memory: &mut Memory, client: Client, name: &str, cache_bits: u8, waits_for_stores: bool) {
        let is_write_back = name == "buffer_wbl2" && self.design == CacheDesign::Cdna3;
        if !self.stores.is_empty() || is_write_back {
            let writes_through = self.design != CacheDesign::Cdna3 || self.bypassed == 2;
            self.queue.push(Queued { client, words: std::mem::take(&mut self.stores), writes_through, is_write_back });
        }
        let (first, shared) = match name {
            "buffer_wbinvl1" | "buffer_wbinvl1_vol" | "buffer_gl0_inv" => (true, false),
            "buffer_gl1_inv" => (false, true),
            "buffer_inv" | "global_inv" | "global_wbinv" => (self.levels(cache_bits) > 0, self.levels(cache_bits) > 1),
            _ => (false, false),
        };
        if first {
            self.first[client.unit].clear();
        }
        if shared {
            self.shared[self.shared_cache_of[client.unit]].clear();
        }
        while waits_for_stores
            && let Some(index) = self.queue.iter().position(|queued| queued.client.wave == client.wave)
        {
            self.send(memory, index);
        }
        self.let_time_pass(memory);
    }

    fn let_time_pass(&mut self, memory: &mut Memory) {
        if self.queue.len() > MAX_QUEUED || (!self.queue.is_empty() && self.random.one_in(self.patience)) {
            let index = self.random.below(self.queue.len());
            self.send(memory, index);
        }
        // Lines are evicted in the end, so that a loop which polls without cache bits ends.
        if self.random.one_in(4096) {
            let unit = self.random.below(UNITS);
            self.first[unit].clear();
            self.shared[self.shared_cache_of[unit]].clear();
            self.write_back(memory, unit);
        }
    }

    /// The end of the kernel makes every store visible.
    pub fn finish(&mut self, memory: &mut Memory) {
        while !self.queue.is_empty() {
            self.send(memory, 0);
        }
        (0..UNITS).for_each(|unit| self.write_back(memory, unit));
    }

    /// Replaces `data`, as memory holds it at `address`, by what the instruction sees.
    pub fn read(&mut self, memory: &mut Memory, address: u64, data: &mut [u8], is_atomic: bool) {
        let unit = self.client.unit;
        for word_address in (address & !3..address + data.len() as u64).step_by(4) {
            if is_atomic {
                self.settle(memory, word_address);
            }
            if is_atomic || self.bypassed > 0 {
                self.first[unit].remove(&word_address);
            }
            if is_atomic || self.bypassed > 1 {
                self.shared[self.shared_cache_of[unit]].remove(&word_address);
            }
            let patches = self
                .queue
                .iter()
                .filter(|queued| queued.client.unit == unit)
                .filter_map(|queued| queued.words.get(&word_address));
            let word = patches.fold(self.cached(memory, unit, word_address), |word, patch| patch.over(word));
            for (at, byte) in (word_address..).zip(word.to_le_bytes()) {
                data.get_mut(at.wrapping_sub(address) as usize).into_iter().for_each(|seen| *seen = byte);
            }
        }
    }

    pub fn write(&mut self, memory: &mut Memory, address: u64, data: &[u8], is_atomic: bool) {
        for (at, &byte) in (address..).zip(data) {
            let patch = Patch { value: u32::from(byte) << (at % 4 * 8), mask: 0xff << (at % 4 * 8) };
            self.stores.entry(at & !3).or_default().add(patch);
        }
        if is_atomic {
            for (word_address, patch) in std::mem::take(&mut self.stores) {
                self.change(memory, self.client.unit, word_address, patch, true);
            }
        }
    }

    /// Before an atomic: sends on what it must follow.
    fn settle(&mut self, memory: &mut Memory, address: u64) {
        let words = FxHashMap::from_iter([(address, Patch::default())]);
        self.queue.push(Queued { client: self.client, words, writes_through: true, is_write_back: false });
        self.send(memory, self.queue.len() - 1);
    }

    /// What a unit's caches give for a word.
    fn cached(&self, memory: &Memory, unit: usize, address: u64) -> u32 {
        let shared = self.shared_cache_of[unit];
        self.first[unit].get(&address).copied().unwrap_or_else(|| {
            let clean = self.shared[shared].get(&address).copied().unwrap_or_else(|| stored_word(memory, address));
            self.dirty[shared].get(&address).map_or(clean, |patch| patch.over(clean))
        })
    }

    /// Takes an entry from the queue, after those that it may not overtake.
    fn send(&mut self, memory: &mut Memory, index: usize) {
        let entry = self.queue.remove(index);
        // GCN and CDNA keep the order between the waves of a unit, which their workgroup releases rely on.
        let orders_waves = matches!(self.design, CacheDesign::Gcn | CacheDesign::Cdna3);
        let precedes = |earlier: &Queued| {
            let overlaps = || earlier.words.keys().any(|address| entry.words.contains_key(address));
            let is_ordered = entry.is_write_back || (orders_waves && earlier.client.wave != entry.client.wave);
            earlier.client.unit == entry.client.unit && (is_ordered || overlaps())
        };
        let later = self.queue.len() - index;
        while let Some(earlier) = self.queue[..self.queue.len() - later].iter().position(precedes) {
            self.send(memory, earlier);
        }
        for (&address, &patch) in &entry.words {
            self.change(memory, entry.client.unit, address, patch, entry.writes_through);
        }
        if entry.is_write_back {
            self.write_back(memory, entry.client.unit);
        }
    }

    fn write_back(&mut self, memory: &mut Memory, unit: usize) {
        let addresses: Vec<u64> = self.dirty[self.shared_cache_of[unit]].keys().copied().collect();
        addresses.into_iter().for_each(|address| self.change(memory, unit, address, Patch::default(), true));
    }

    /// Applies a write from `unit` to its shared cache or to memory. The other caches may keep the old value.
    fn change(&mut self, memory: &mut Memory, unit: usize, address: u64, patch: Patch, reaches_memory: bool) {
        let own = self.shared_cache_of[unit];
        for other in 0..UNITS {
            if other != unit && !self.random.one_in(4) && self.first[other].len() < MAX_STALE_WORDS {
                let old = self.cached(memory, other, address);
                self.first[other].insert(address, old);
            }
        }
        self.first[unit].remove(&address);
        let mut held = self.dirty[own].remove(&address).unwrap_or_default();
        held.add(patch);
        if !reaches_memory {
            self.dirty[own].insert(address, held);
            return;
        }
        for other in (0..SHARED_CACHES).filter(|_| self.design != CacheDesign::Gcn) {
            if !self.random.one_in(4) && self.shared[other].len() < MAX_STALE_WORDS {
                self.shared[other].entry(address).or_insert(stored_word(memory, address));
            }
        }
        self.shared[own].remove(&address);
        for at in (0..4).filter(|at| held.mask >> (at * 8) & 1 != 0) {
            // The store was checked when it was issued.
            if let Ok([byte]) = memory.write(address + at, 1) {
                *byte = (held.value >> (at * 8)) as u8;
            }
        }
    }
}
