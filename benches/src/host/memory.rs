//! Counting heap bytes. Resident size cannot do this: a sweep's trials share one process, and the
//! allocator keeps what an earlier trial freed.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicI64, AtomicUsize, Ordering::Relaxed};

/// Each thread counts on a cache line of its own, or a choice that allocates in parallel would be
/// slowed by the act of measuring it.
#[repr(align(128))]
struct Counter {
    bytes: AtomicI64,
    allocations: AtomicI64,
}

const SHARED: usize = 16;
/// The counter past those is for threads whose memory is not the simulation's.
const IGNORED: usize = SHARED;
const UNASSIGNED: usize = usize::MAX;

static COUNTERS: [Counter; SHARED + 1] =
    [const { Counter { bytes: AtomicI64::new(0), allocations: AtomicI64::new(0) } }; SHARED + 1];
static THREADS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static COUNTER: Cell<usize> = const { Cell::new(UNASSIGNED) };
}

/// The system allocator, with counts. Make it the `#[global_allocator]` and results report memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct CountingAllocator;

impl CountingAllocator {
    /// Bytes now held by the whole program; 0 unless this is the global allocator.
    #[doc(hidden)]
    pub fn bytes_held() -> u64 {
        Heap::now().bytes.max(0) as u64
    }

    /// Allocations made so far by the whole program; 0 unless this is the global allocator.
    #[doc(hidden)]
    pub fn allocations() -> u64 {
        Heap::now().allocations as u64
    }
}

/// Hands freed memory back to the system. glibc would keep what loading used, about 50 bytes an agent.
pub(crate) fn release_freed() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        #[expect(unsafe_code, reason = "the standard library has no such call")]
        // SAFETY: this is glibc's signature, and the call takes no pointer and locks the heap itself.
        unsafe extern "C" {
            safe fn malloc_trim(pad: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}

fn count(bytes: i64, allocations: i64) {
    if COUNTER.get() == UNASSIGNED {
        COUNTER.set(THREADS.fetch_add(1, Relaxed) % SHARED);
    }
    let counter = &COUNTERS[COUNTER.get()];
    counter.bytes.fetch_add(bytes, Relaxed);
    if allocations != 0 {
        counter.allocations.fetch_add(allocations, Relaxed);
    }
}

#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: every call goes to `System` unchanged, and counting neither allocates nor unwinds.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as i64, 1);
        // SAFETY: the caller keeps `GlobalAlloc::alloc`'s contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as i64, 1);
        // SAFETY: the caller keeps `GlobalAlloc::alloc_zeroed`'s contract.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as i64 - layout.size() as i64, 1);
        // SAFETY: the caller keeps `GlobalAlloc::realloc`'s contract, and `System` made `pointer`.
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as i64), 0);
        // SAFETY: the caller keeps `GlobalAlloc::dealloc`'s contract, and `System` made `pointer`.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Counts, or a change in them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Heap {
    pub(crate) bytes: i64,
    pub(crate) allocations: i64,
}

impl Heap {
    fn now() -> Self {
        COUNTERS[..SHARED].iter().fold(Self::default(), |sum, counter| Self {
            bytes: sum.bytes + counter.bytes.load(Relaxed),
            allocations: sum.allocations + counter.allocations.load(Relaxed),
        })
    }

    /// What `work` returns, and what it did to the heap.
    pub(crate) fn change<T>(work: impl FnOnce() -> T) -> (T, Self) {
        let before = Self::now();
        let (value, after) = (work(), Self::now());
        let allocations = after.allocations - before.allocations;
        (value, Self { bytes: after.bytes - before.bytes, allocations })
    }
}

pub(crate) fn is_counted() -> bool {
    Heap::now().allocations > 0
}

/// Leaves this thread out of the counts, because it works while ticks are being measured.
pub(crate) fn ignore_this_thread() {
    COUNTER.set(IGNORED);
}
