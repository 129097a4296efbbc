//! The command's memory allocator. The library leaves that choice to its host.
//!
//! A compilation lasts milliseconds, so its cost in `malloc` and in first touches of pages shows. Small blocks come from
//! per-thread lists of a few sizes. Larger ones come from `malloc`, which joins free neighbours and so touches few pages.
//! None of it is inlined: most call sites run once, and fetching their code costs more than a call.

#![allow(unsafe_code, reason = "an allocator, measured on the corpus")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::null_mut;

const CHUNK: usize = 32 << 10;
const LARGEST: usize = 1024;
const GRAIN: usize = 16;

pub struct Allocator;

struct Heap {
    /// By size in grains. Each free block starts with the address of the next.
    free: [Cell<*mut u8>; LARGEST / GRAIN + 1],
    next: Cell<*mut u8>,
    left: Cell<usize>,
}

thread_local! {
    static HEAP: Heap = const {
        Heap { free: [const { Cell::new(null_mut()) }; _], next: Cell::new(null_mut()), left: Cell::new(0) }
    };
}

/// Keeps `malloc` from giving pages back between passes, only to fault them in again.
pub fn keep_freed_pages() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        const M_TRIM_THRESHOLD: i32 = -1;
        const M_TOP_PAD: i32 = -2;
        const M_MMAP_MAX: i32 = -4;
        unsafe extern "C" {
            safe fn mallopt(parameter: i32, value: i32) -> i32;
        }
        mallopt(M_TRIM_THRESHOLD, i32::MAX);
        mallopt(M_TOP_PAD, 8 << 20);
        mallopt(M_MMAP_MAX, 0);
    }
}

/// The size in grains of a block that comes from the lists.
#[inline]
fn grains(layout: Layout) -> Option<usize> {
    (layout.size() <= LARGEST && layout.align() <= GRAIN).then_some(layout.size().div_ceil(GRAIN))
}

impl Heap {
    #[cold]
    fn refill(&self) -> bool {
        // SAFETY: the layout is not empty.
        self.next.set(unsafe { System.alloc(Layout::from_size_align_unchecked(CHUNK, GRAIN)) });
        self.left.set(if self.next.get().is_null() { 0 } else { CHUNK });
        self.left.get() > 0
    }
}

// SAFETY: a block is in one free list or is handed out, never both. Its layout always gives the same number of grains, so
// it returns to a list of its own size, on whichever thread frees it. Chunks outlive every thread.
unsafe impl GlobalAlloc for Allocator {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(grains) = grains(layout) else { return unsafe { System.alloc(layout) } };
        HEAP.with(|heap| {
            let (block, size) = (heap.free[grains].get(), grains * GRAIN);
            if !block.is_null() {
                heap.free[grains].set(unsafe { block.cast::<*mut u8>().read() });
                return block;
            }
            if heap.left.get() < size && !heap.refill() {
                return null_mut();
            }
            heap.left.set(heap.left.get() - size);
            heap.next.replace(unsafe { heap.next.get().add(size) })
        })
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match grains(layout) {
            Some(grains) => {
                HEAP.with(|heap| unsafe { block.cast::<*mut u8>().write(heap.free[grains].replace(block)) })
            }
            None => unsafe { System.dealloc(block, layout) },
        }
    }

    #[inline(never)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if grains(layout).is_none() {
            return unsafe { System.alloc_zeroed(layout) };
        }
        let block = unsafe { self.alloc(layout) };
        if !block.is_null() {
            unsafe { block.write_bytes(0, layout.size()) };
        }
        block
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, old: Layout, size: usize) -> *mut u8 {
        let new = unsafe { Layout::from_size_align_unchecked(size, old.align()) };
        match (grains(old), grains(new)) {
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
