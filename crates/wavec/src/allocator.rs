//! The command's memory allocator. The library leaves that choice to its host.
//!
//! A compilation lasts milliseconds, so its cost in `malloc` and in first touches of 4 KiB pages shows. Small blocks come
//! from per-thread lists of a few sizes, cut from huge pages, and are never given back to the system.

#![allow(unsafe_code, reason = "an allocator, measured on the corpus")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::null_mut;

const CHUNK: usize = 2 << 20;
const LARGEST: usize = CHUNK / 4;
const GRAIN: usize = 16;
/// Two for each power of two.
const CLASSES: usize = 2 * (LARGEST.ilog2() as usize + 1);

pub struct Allocator;

struct Heap {
    /// Each free block starts with the address of the next.
    free: [Cell<*mut u8>; CLASSES],
    next: Cell<*mut u8>,
    left: Cell<usize>,
}

thread_local! {
    static HEAP: Heap = const {
        Heap { free: [const { Cell::new(null_mut()) }; CLASSES], next: Cell::new(null_mut()), left: Cell::new(0) }
    };
}

/// The number and the size of the smallest class that fits: 32, 48, 64, 96, 128 and so on. All are multiples of `GRAIN`.
#[inline]
fn class_of(layout: Layout) -> Option<(usize, usize)> {
    let power = layout.size().max(2 * GRAIN).next_power_of_two();
    let smaller = power > 2 * GRAIN && layout.size() <= power / 4 * 3;
    let class = (2 * power.ilog2() as usize - usize::from(smaller), if smaller { power / 4 * 3 } else { power });
    (power <= LARGEST && layout.align() <= GRAIN).then_some(class)
}

impl Heap {
    #[cold]
    fn refill(&self) -> bool {
        // SAFETY: the layout is not empty.
        let chunk = unsafe { System.alloc(Layout::from_size_align_unchecked(CHUNK, CHUNK)) };
        if chunk.is_null() {
            return false;
        }
        #[cfg(target_os = "linux")]
        {
            const MADV_HUGEPAGE: i32 = 14;
            unsafe extern "C" {
                fn madvise(address: *mut u8, length: usize, advice: i32) -> i32;
            }
            // SAFETY: the chunk is ours, and the advice does not change its contents.
            unsafe { madvise(chunk, CHUNK, MADV_HUGEPAGE) };
        }
        self.next.set(chunk);
        self.left.set(CHUNK);
        true
    }
}

// SAFETY: a block is in one free list or is handed out, never both. Its layout always gives the same class, so it returns
// to a list of its own size, on whichever thread frees it. Chunks outlive every thread.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some((class, size)) = class_of(layout) else { return unsafe { System.alloc(layout) } };
        HEAP.with(|heap| {
            let block = heap.free[class].get();
            if !block.is_null() {
                heap.free[class].set(unsafe { block.cast::<*mut u8>().read() });
                return block;
            }
            if heap.left.get() < size && !heap.refill() {
                return null_mut();
            }
            heap.left.set(heap.left.get() - size);
            heap.next.replace(unsafe { heap.next.get().add(size) })
        })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match class_of(layout) {
            Some((class, _)) => {
                HEAP.with(|heap| unsafe { block.cast::<*mut u8>().write(heap.free[class].replace(block)) })
            }
            None => unsafe { System.dealloc(block, layout) },
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if class_of(layout).is_none() {
            return unsafe { System.alloc_zeroed(layout) };
        }
        let block = unsafe { self.alloc(layout) };
        if !block.is_null() {
            unsafe { block.write_bytes(0, layout.size()) };
        }
        block
    }

    unsafe fn realloc(&self, block: *mut u8, old: Layout, size: usize) -> *mut u8 {
        let new = unsafe { Layout::from_size_align_unchecked(size, old.align()) };
        match (class_of(old), class_of(new)) {
            (None, None) => unsafe { System.realloc(block, old, size) },
            (from, to) if from == to => block,
            _ => unsafe {
                let moved = self.alloc(new);
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, size.min(old.size()));
                    self.dealloc(block, old);
                }
                moved
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_size_gets_an_aligned_class_that_holds_it() {
        let mut sizes = [0; CLASSES];
        for wanted in 1..=LARGEST {
            let (class, size) = class_of(Layout::from_size_align(wanted, 8).unwrap()).unwrap();
            assert!(
                size >= wanted && size % GRAIN == 0 && [0, size].contains(&std::mem::replace(&mut sizes[class], size))
            );
        }
        assert_eq!(class_of(Layout::from_size_align(LARGEST + 1, 8).unwrap()), None);
        assert_eq!(class_of(Layout::from_size_align(64, 64).unwrap()), None);
    }
}
