//! Lists of numbers, one for each key, in two allocations.

#[derive(Clone, Debug, Default)]
pub(crate) struct Buckets {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Buckets {
    /// Groups (key, item) pairs, keeping their order.
    pub fn new(keys: usize, pairs: &[(u32, u32)]) -> Buckets {
        let mut starts = vec![0u32; keys + 1];
        for &(key, _) in pairs {
            starts[key as usize] += 1;
        }
        for key in 1..=keys {
            starts[key] += starts[key - 1];
        }
        let mut items = vec![0; pairs.len()];
        for &(key, item) in pairs.iter().rev() {
            starts[key as usize] -= 1;
            items[starts[key as usize] as usize] = item;
        }
        Buckets { starts, items }
    }

    #[inline]
    pub fn get(&self, key: usize) -> &[u32] {
        &self.items[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}
