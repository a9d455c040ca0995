//! Running a layer over the agents that are due, on one thread or many, with one result.

use serde::{Deserialize, Serialize};
use std::ops::Add;
use std::sync::{Mutex, PoisonError};

/// Which vector instructions the kernels may use. Every setting gives the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Simd {
    /// The widest that this processor has.
    #[default]
    Auto,
    /// 128 bits at most, as on a phone.
    Narrow,
    /// Scalar code.
    Off,
}

/// Whether work may be split over the rayon pool that the caller is running in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Workers {
    /// Everything runs on the calling thread.
    #[default]
    One,
    /// Large batches are split.
    Pool,
}

/// What every layer knows about the current step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tick {
    /// Steps completed before this one.
    pub index: u32,
    /// Seconds in a step.
    pub dt: f32,
    /// The run's seed.
    pub seed: u64,
    /// Whether to split batches.
    #[doc(hidden)]
    pub workers: Workers,
}

/// A run of due slots, handed over with the matching part of each mutable column.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Chunk<'a> {
    /// Ascending. Index shared slices with these.
    pub slots: &'a [u32],
    /// The slot of the first element of the chunk's columns.
    pub base: usize,
}

impl<'a> Chunk<'a> {
    /// Each due agent as `(slot, index into the chunk's columns)`.
    #[inline]
    pub fn indices(self) -> impl Iterator<Item = (usize, usize)> + 'a {
        self.slots.iter().map(move |&slot| (slot as usize, slot as usize - self.base))
    }
}

/// Agents that go through the stages of a pass together, while they are in the cache.
pub(crate) const BLOCK: usize = 256;

/// The slots of a block that pass a test, listed without a branch.
#[inline(always)]
pub(crate) fn those<'a>(
    slots: &[u32],
    base: usize,
    listed: &'a mut [u32; BLOCK],
    test: impl Fn(usize) -> bool,
) -> Chunk<'a> {
    let mut count = 0;
    for &slot in slots {
        listed[count % BLOCK] = slot;
        count += usize::from(test(slot as usize));
    }
    Chunk { slots: &listed[..count], base }
}

/// Mutable per-slot data that can be cut in two at a slot: slices, and tuples of them.
pub trait Columns: Send + Sized {
    /// The first `slots` slots, and the rest.
    fn split(self, slots: usize) -> (Self, Self);
}

impl<T: Send> Columns for &mut [T] {
    fn split(self, slots: usize) -> (Self, Self) {
        self.split_at_mut(slots)
    }
}

macro_rules! tuple_columns {
    ($($column:ident $index:tt),*) => {
        impl<$($column: Columns),*> Columns for ($($column,)*) {
            fn split(self, slots: usize) -> (Self, Self) {
                let halves = ($(self.$index.split(slots),)*);
                (($(halves.$index.0,)*), ($(halves.$index.1,)*))
            }
        }
    };
}
tuple_columns!(A 0, B 1);
tuple_columns!(A 0, B 1, C 2);
tuple_columns!(A 0, B 1, C 2, D 3);
tuple_columns!(A 0, B 1, C 2, D 3, E 4);
tuple_columns!(A 0, B 1, C 2, D 3, E 4, F 5);

/// Below this many agents a chunk costs less than waking another thread for half of it.
const SMALLEST_SPLIT: usize = 2048;

impl Tick {
    /// Seconds since the start.
    pub fn time(&self) -> f64 {
        f64::from(self.index) * f64::from(self.dt)
    }

    /// The whole number of steps nearest to `seconds`, and at least one.
    pub fn steps(&self, seconds: f32) -> u32 {
        ((seconds / self.dt).round() as u32).max(1)
    }

    /// Calls `work` on chunks that cover `due` (ascending slots), and adds up what it returns.
    ///
    /// Where the cuts fall depends on the thread count, so return integer counts, and never let one
    /// agent's result depend on another's in the same pass.
    pub fn sum<C: Columns, R: Add<Output = R> + Send>(
        &self,
        due: &[u32],
        columns: C,
        work: impl Fn(Chunk<'_>, C) -> R + Sync,
    ) -> R {
        let all = Chunk { slots: due, base: 0 };
        match self.workers {
            Workers::One => work(all, columns),
            Workers::Pool => {
                let grain = (due.len() / (8 * rayon::current_num_threads())).max(SMALLEST_SPLIT);
                halve(all, columns, grain, &work)
            }
        }
    }

    /// [`Self::sum`] for work that returns nothing.
    pub fn each<C: Columns>(&self, due: &[u32], columns: C, work: impl Fn(Chunk<'_>, C) + Sync) {
        self.sum(due, columns, |chunk, columns| {
            work(chunk, columns);
            0_u8
        });
    }
}

fn halve<C: Columns, R: Add<Output = R> + Send>(
    chunk: Chunk<'_>,
    columns: C,
    grain: usize,
    work: &(impl Fn(Chunk<'_>, C) -> R + Sync),
) -> R {
    if chunk.slots.len() <= grain {
        return work(chunk, columns);
    }
    let (first, second) = chunk.slots.split_at(chunk.slots.len() / 2);
    let middle = second[0] as usize;
    let (low, high) = columns.split(middle - chunk.base);
    let (a, b) = rayon::join(
        || halve(Chunk { slots: first, base: chunk.base }, low, grain, work),
        || halve(Chunk { slots: second, base: middle }, high, grain, work),
    );
    a + b
}

/// Rare requests raised inside a parallel pass, to be served afterwards in a fixed order.
#[derive(Debug)]
pub struct Outbox<T>(Mutex<Vec<T>>);

impl<T> Default for Outbox<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Ord> Outbox<T> {
    /// Adds a request, from any thread.
    pub fn push(&self, request: T) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(request);
    }

    /// Makes room for `requests` in all, so that a tick need not allocate.
    pub fn reserve(&mut self, requests: usize) {
        let list = self.list();
        list.reserve(requests.saturating_sub(list.len()));
    }

    /// Takes the requests, smallest first.
    pub fn drain(&mut self) -> std::vec::Drain<'_, T> {
        let list = self.list();
        list.sort_unstable();
        list.drain(..)
    }

    fn list(&mut self) -> &mut Vec<T> {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}
