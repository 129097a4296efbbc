//! The table that finds an earlier instruction with the same operation and operands.
//!
//! It is never scoped: in dominator preorder, an entry that does not dominate the current block never will again, so
//! the caller overwrites it.
//!
//! An instruction is first sought among a few entries that belong to its newest operand. Those were touched a moment
//! ago, while a place in a large hash table is a cache miss. The hash table takes what overflows.

use wavec_ir::{Function, Value};

#[derive(Clone, Copy, Default)]
struct Entry {
    /// Zero for an empty entry.
    hash: u32,
    /// What else must be equal: the block of a convergent operation, or the state of memory at a load.
    salt: u32,
    value: Value,
}

/// The entries that belong to each value.
const NEAR: usize = 2;
/// Marks an index into `Table::far`.
const FAR: usize = 1 << (usize::BITS - 1);

pub(crate) struct Table {
    near: Vec<Entry>,
    far: Vec<Entry>,
    far_count: usize,
}

impl Table {
    /// For about `count` instructions, whose operands are mostly among the first `values`.
    pub fn with_capacity(count: usize, values: usize) -> Table {
        let far = vec![Entry::default(); (count / 2).next_power_of_two().max(64)];
        Table { near: vec![Entry::default(); values * NEAR], far, far_count: 0 }
    }

    pub fn value_mut(&mut self, entry: usize) -> &mut Value {
        if entry & FAR == 0 { &mut self.near[entry].value } else { &mut self.far[entry & !FAR].value }
    }

    /// The entry of an equal instruction, or `None` after adding this one.
    #[inline]
    pub fn find_or_insert(&mut self, function: &Function, value: Value, salt: u32) -> Option<usize> {
        let (hash, newest) = hash(function, value, salt);
        let is_equal =
            |entry: &Entry| entry.hash == hash && entry.salt == salt && are_equal(function, entry.value, value);
        for index in newest * NEAR..(newest * NEAR + NEAR).min(self.near.len()) {
            if self.near[index].hash == 0 {
                self.near[index] = Entry { hash, salt, value };
                return None;
            } else if is_equal(&self.near[index]) {
                return Some(index);
            }
        }
        if self.far_count * 4 >= self.far.len() * 3 {
            self.grow();
        }
        let mut index = hash as usize;
        loop {
            index &= self.far.len() - 1;
            if self.far[index].hash == 0 {
                self.far[index] = Entry { hash, salt, value };
                self.far_count += 1;
                return None;
            } else if is_equal(&self.far[index]) {
                return Some(index | FAR);
            }
            index += 1;
        }
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![Entry::default(); self.far.len() * 4];
        let mask = larger.len() - 1;
        for entry in std::mem::replace(&mut self.far, larger).into_iter().filter(|entry| entry.hash != 0) {
            let mut index = entry.hash as usize & mask;
            while self.far[index].hash != 0 {
                index = (index + 1) & mask;
            }
            self.far[index] = entry;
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

/// Also returns the number of the newest operand.
#[inline]
fn hash(function: &Function, value: Value, salt: u32) -> (u32, usize) {
    let mix = |hash: u64, word: u64| (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let inst = &function[value];
    let mut hash =
        mix(inst.op as u64 | u64::from(inst.ty.bits()) << 8 | u64::from(salt) << 32, detail(function, value));
    let (mut args, mut newest) = (function.args(value).map(|arg| u64::from(arg.0)), 0);
    if inst.op.is_commutative()
        && let (Some(a), Some(b)) = (args.next(), args.next())
    {
        (hash, newest) = (mix(hash, a.min(b) << 32 | a.max(b)), a.max(b));
    }
    for arg in args {
        (hash, newest) = (mix(hash, arg), newest.max(arg));
    }
    ((hash >> 32) as u32 | 1 << 31, newest as usize)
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
