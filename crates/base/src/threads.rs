//! Shares work out among threads that last for one call, so that the library keeps no pool.

use std::sync::Mutex;

/// The most threads to use, or 0 for one on each core.
#[derive(Clone, Copy, Debug)]
pub struct Threads(pub usize);

impl Threads {
    pub const ONE: Threads = Threads(1);

    /// How many to use where `useful` would have enough to do.
    pub fn count(self, useful: usize) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        if useful < 2 { 1 } else { useful.min(if self.0 == 0 { cores() } else { self.0 }) }
    }

    /// Maps in order. The heaviest items start first, so that no thread is left alone with one at the end.
    pub fn map<T: Send, U: Send>(
        self,
        items: impl IntoIterator<Item = T>,
        weight: impl Fn(&T) -> usize,
        weight_per_thread: usize,
        map: impl Fn(T) -> U + Sync,
    ) -> Vec<U> {
        let mut items: Vec<_> = items.into_iter().enumerate().collect();
        let (total, heaviest) =
            items.iter().map(|item| weight(&item.1)).fold((0, 0), |(sum, most), it| (sum + it, it.max(most)));
        let count = self
            .count((total / weight_per_thread).min((total - heaviest) * 4 / weight_per_thread + 1).min(items.len()));
        if count == 1 {
            return items.into_iter().map(|item| map(item.1)).collect();
        }
        items.sort_by_cached_key(|item| std::cmp::Reverse(weight(&item.1)));
        let queue = Mutex::new(items.into_iter());
        let next = || queue.lock().expect("nothing panics under the lock").next();
        let work = || std::iter::from_fn(next).map(|(index, item)| (index, map(item))).collect::<Vec<_>>();
        let (mut results, others) = beside(1..count, work, |_| work());
        results.extend(others.into_iter().flatten());
        results.sort_by_cached_key(|result| result.0);
        results.into_iter().map(|result| result.1).collect()
    }
}

/// Runs `own` on this thread, and `other` on one more for each of `starts`, or on as many as the system grants.
pub fn beside<S: Send, A, B: Send>(
    starts: impl IntoIterator<Item = S>,
    own: impl FnOnce() -> A,
    other: impl Fn(S) -> B + Sync,
) -> (A, Vec<B>) {
    std::thread::scope(|scope| {
        let spawn = |start| std::thread::Builder::new().spawn_scoped(scope, || other(start)).ok();
        let threads: Vec<_> = starts.into_iter().filter_map(spawn).collect();
        let own = own();
        let joined =
            threads.into_iter().map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        (own, joined.collect())
    })
}
