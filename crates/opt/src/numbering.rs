//! The table that finds an earlier instruction with the same operation and operands.
//!
//! It is never scoped: in dominator preorder, an entry that does not dominate the current block never will again, so
//! the caller overwrites it.

use wavec_ir::{Function, Value};

#[derive(Clone, Copy, Default)]
struct Entry {
    /// Zero for an empty entry.
    hash: u32,
    /// What else must be equal: the block of a convergent operation, or the state of memory at a load.
    salt: u32,
    value: Value,
}

pub(crate) struct Table {
    entries: Vec<Entry>,
    count: usize,
}

impl Table {
    pub fn with_capacity(count: usize) -> Table {
        Table { entries: vec![Entry::default(); (count * 2).next_power_of_two().max(64)], count: 0 }
    }

    pub fn value(&self, entry: usize) -> Value {
        self.entries[entry].value
    }

    pub fn set_value(&mut self, entry: usize, value: Value) {
        self.entries[entry].value = value;
    }

    /// The entry of an equal instruction, or `None` after adding this one.
    #[inline]
    pub fn find_or_insert(&mut self, function: &Function, value: Value, salt: u32) -> Option<usize> {
        if self.count * 4 >= self.entries.len() * 3 {
            self.grow();
        }
        let hash = hash(function, value, salt);
        let mut index = hash as usize;
        loop {
            index &= self.entries.len() - 1;
            let entry = &mut self.entries[index];
            if entry.hash == 0 {
                *entry = Entry { hash, salt, value };
                self.count += 1;
                return None;
            }
            if entry.hash == hash && entry.salt == salt && are_equal(function, entry.value, value) {
                return Some(index);
            }
            index += 1;
        }
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![Entry::default(); self.entries.len() * 2];
        let mask = larger.len() - 1;
        for entry in std::mem::replace(&mut self.entries, larger).into_iter().filter(|entry| entry.hash != 0) {
            let mut index = entry.hash as usize & mask;
            while self.entries[index].hash != 0 {
                index = (index + 1) & mask;
            }
            self.entries[index] = entry;
        }
    }
}

/// What tells instructions apart besides operation, type and operands.
#[inline]
fn detail(function: &Function, value: Value) -> u64 {
    if function[value].op.is_access() {
        let access = function.access(value);
        u64::from(access.aux) << 16 | u64::from(access.flags.0)
    } else {
        function[value].imm.into()
    }
}

#[inline]
fn hash(function: &Function, value: Value, salt: u32) -> u32 {
    let mix = |hash: u64, word: u64| (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let inst = &function[value];
    let mut hash =
        mix(inst.op as u64 | u64::from(inst.ty.bits()) << 8 | u64::from(salt) << 32, detail(function, value));
    let mut args = function.args(value).map(|arg| u64::from(arg.0));
    if inst.op.is_commutative()
        && let (Some(a), Some(b)) = (args.next(), args.next())
    {
        hash = mix(hash, a.min(b) << 32 | a.max(b));
    }
    for arg in args {
        hash = mix(hash, arg);
    }
    (hash >> 32) as u32 | 1 << 31
}

fn are_equal(function: &Function, a: Value, b: Value) -> bool {
    let (op, ty) = (function[a].op, function[a].ty);
    if op != function[b].op || ty != function[b].ty || detail(function, a) != detail(function, b) {
        return false;
    }
    function.args(a).eq(function.args(b))
        || op.is_commutative()
            && function.operands(a) == [function.arg(b, 1), function.arg(b, 0)]
            && function.args(a).skip(2).eq(function.args(b).skip(2))
}
