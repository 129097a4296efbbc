//! The command's memory allocator. The library leaves that choice to its host.
//!
//! A compilation lasts milliseconds, so its cost in `malloc` and in first touches of pages shows. Small blocks come from
//! per-thread lists of a few sizes. Larger ones come from `malloc`, which joins free neighbours and so touches few pages.
//! Those are mapped in runs, just before their use.
//! None of it is inlined: most call sites run once, and fetching their code costs more than a call.

#![allow(unsafe_code, reason = "an allocator, measured on the corpus")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::null_mut;

const CHUNK: usize = 32 << 10;
const LARGEST: usize = 1024;
const GRAIN: usize = 16;
const MAPPED_AHEAD: usize = 64 << 10;
/// A larger block may stay mostly unused, and is left to page faults.
const LARGEST_MAPPED: usize = 512 << 10;

pub struct Allocator;

struct Heap {
    /// By size in grains. Each free block starts with the address of the next.
    free: [Cell<*mut u8>; LARGEST / GRAIN + 1],
    next: Cell<*mut u8>,
    left: Cell<usize>,
    /// The end of the pages last mapped.
    mapped: Cell<usize>,
}

thread_local! {
    static HEAP: Heap = const {
        Heap { free: [const { Cell::new(null_mut()) }; _], next: Cell::new(null_mut()), left: Cell::new(0), mapped: Cell::new(0) }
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

/// Passes on a block from `malloc`. If it takes the heap to new pages, one call maps a run of them, which costs little
/// more than half of what their faults would.
#[inline]
fn mapped_ahead(block: *mut u8, size: usize) -> *mut u8 {
    const PAGE: usize = 4096;
    let (mapped, end) = (HEAP.with(|heap| heap.mapped.get()), block.addr() + size);
    if end > mapped && size <= LARGEST_MAPPED {
        let (start, end) = (block.addr().max(mapped) / PAGE * PAGE, (end + MAPPED_AHEAD) / PAGE * PAGE);
        HEAP.with(|heap| heap.mapped.set(end));
        map_pages(start, end - start);
    }
    block
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn map_pages(start: usize, length: usize) {
    const MADV_POPULATE_WRITE: i32 = 23;
    unsafe extern "C" {
        fn madvise(start: usize, length: usize, advice: i32) -> i32;
    }
    // SAFETY: this advice changes no byte. Where it fails, the pages fault as usual.
    unsafe { madvise(start, length, MADV_POPULATE_WRITE) };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn map_pages(_start: usize, _length: usize) {}

/// The size in grains of a block that comes from the lists.
#[inline]
fn grains(layout: Layout) -> Option<usize> {
    (layout.size() <= LARGEST && layout.align() <= GRAIN).then_some(layout.size().div_ceil(GRAIN))
}

impl Heap {
    #[cold]
    fn refill(&self) -> bool {
        // SAFETY: the layout is not empty.
        self.next.set(mapped_ahead(unsafe { System.alloc(Layout::from_size_align_unchecked(CHUNK, GRAIN)) }, CHUNK));
        self.left.set(if self.next.get().is_null() { 0 } else { CHUNK });
        self.left.get() > 0
    }
}

// SAFETY: a block is in one free list or is handed out, never both. Its layout always gives the same number of grains, so
// it returns to a list of its own size, on whichever thread frees it. Chunks outlive every thread.
unsafe impl GlobalAlloc for Allocator {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(grains) = grains(layout) else { return mapped_ahead(unsafe { System.alloc(layout) }, layout.size()) };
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
            return mapped_ahead(unsafe { System.alloc_zeroed(layout) }, layout.size());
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
            (None, None) => mapped_ahead(unsafe { System.realloc(block, old, size) }, size),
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
