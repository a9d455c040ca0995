//! Running a layer over the agents that are due, on one thread or many, with one result.

use crate::team;
use serde::{Deserialize, Serialize};
use std::ops::{Add, Range};
use std::sync::{Mutex, PoisonError};

/// Which vector instructions the kernels may use. Every setting gives the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Simd {
    /// The widest that this processor has, up to 256 bits.
    #[default]
    Auto,
    /// 128 bits at most, as on a phone.
    Narrow,
    /// Scalar code.
    Off,
}

/// Whether work may be split over the [`Team`](crate::Team) that is running the tick.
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

    /// Each stretch of due slots with no gap, and the same in the chunk's columns. A loop over slices
    /// cut to these has no bounds checks.
    #[inline]
    pub(crate) fn runs(self) -> impl Iterator<Item = (Range<usize>, Range<usize>)> + 'a {
        let mut rest = self.slots;
        std::iter::from_fn(move || {
            let first = *rest.first()? as usize;
            let follows = |at: &usize| rest[*at] as usize == first + at;
            let len = if follows(&(rest.len() - 1)) {
                rest.len()
            } else {
                (0..rest.len()).take_while(follows).count()
            };
            rest = &rest[len..];
            Some((first..first + len, first - self.base..first - self.base + len))
        })
    }
}

/// Agents that go through the stages of a pass together, while they are in the cache.
pub(crate) const BLOCK: usize = 256;

/// Room for a list of those of `agents` to whom something happens in one tick, so that a steady tick
/// allocates nothing and a large crowd does not pay for its worst one.
pub fn usual_room(agents: usize) -> usize {
    agents.min(agents / 128 + 4096)
}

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

/// Rows of equal length, one for each slot.
pub(crate) struct Rows<'a, T> {
    pub(crate) values: &'a mut [T],
    pub(crate) stride: usize,
}

impl<T> Rows<'_, T> {
    pub(crate) fn row(&mut self, index: usize) -> &mut [T] {
        &mut self.values[index * self.stride..][..self.stride]
    }
}

impl<T: Send> Columns for Rows<'_, T> {
    fn split(self, slots: usize) -> (Self, Self) {
        let (low, high) = self.values.split_at_mut(slots * self.stride);
        (Self { values: low, stride: self.stride }, Self { values: high, stride: self.stride })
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

/// The fewest agents that a thread takes at a time.
const SMALLEST_SHARE: usize = 128;
/// Below this many agents a pass costs less than sharing it out.
const SMALLEST_SPLIT: usize = 768;

impl Tick {
    /// A tick that never comes, or an interval that never ends.
    #[doc(hidden)]
    pub const NEVER: u32 = u32::MAX;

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
        if self.workers == Workers::One || due.len() < SMALLEST_SPLIT {
            return work(Chunk { slots: due, base: 0 }, columns);
        }
        let chunk =
            |part: Range<usize>, base, columns| work(Chunk { slots: &due[part], base }, columns);
        share(due.len(), SMALLEST_SHARE, columns, |item| due[item] as usize, chunk)
    }

    /// [`Self::sum`] for work that returns nothing.
    pub fn each<C: Columns>(&self, due: &[u32], columns: C, work: impl Fn(Chunk<'_>, C) + Sync) {
        self.sum(due, columns, |chunk, columns| {
            work(chunk, columns);
            0_u8
        });
    }

    /// Calls `work` on parts that cover the first `len` elements of `columns`, and adds up what it returns.
    pub(crate) fn sum_over<C: Columns, R: Add<Output = R> + Send>(
        &self,
        len: usize,
        columns: C,
        work: impl Fn(usize, C) -> R + Sync,
    ) -> R {
        match self.workers == Workers::One || len < SMALLEST_SPLIT {
            true => work(len, columns),
            false => {
                share(len, SMALLEST_SHARE, columns, |item| item, |part, _, it| work(part.len(), it))
            }
        }
    }

    /// Calls `work` on each of a few large jobs.
    pub(crate) fn each_of<T: Send>(&self, jobs: &mut [T], work: impl Fn(&mut T) + Sync) {
        if self.workers == Workers::One || jobs.len() < 2 {
            return jobs.iter_mut().for_each(work);
        }
        share(jobs.len(), 1, jobs, |job| job, |_, _, jobs| jobs.iter_mut().map(&work).count());
    }
}

/// Shares `items` out in ever smaller parts, each with its columns and the offset that those start at.
/// The caller takes from the front and the helpers from the back, so on two threads each keeps to
/// much the same agents, and to its own cache, from pass to pass.
fn share<C: Columns, R: Add<Output = R> + Send>(
    items: usize,
    fewest: usize,
    columns: C,
    offset_of: impl Fn(usize) -> usize + Sync,
    work: impl Fn(Range<usize>, usize, C) -> R + Sync,
) -> R {
    let (left, total, threads) =
        (Mutex::new(Some((0..items, 0, columns))), Mutex::new(None), team::size());
    let take = |from_front: bool| {
        let left = &mut *left.lock().unwrap_or_else(PoisonError::into_inner);
        let (part, base, columns) = left.take()?;
        let size = (part.len() / (threads + 1)).max(fewest);
        if part.len() < size + fewest {
            return Some((part, base, columns));
        }
        let cut = if from_front { part.start + size } else { part.end - size };
        let (low, high) = columns.split(offset_of(cut) - base);
        let (low, high) = ((part.start..cut, base, low), (cut..part.end, offset_of(cut), high));
        let (taken, kept) = if from_front { (low, high) } else { (high, low) };
        *left = Some(kept);
        Some(taken)
    };
    team::together(items / fewest - 1, &|is_caller| {
        let parts = std::iter::from_fn(|| take(is_caller));
        let sum = parts.map(|(part, base, columns)| work(part, base, columns)).reduce(R::add);
        let total = &mut *total.lock().unwrap_or_else(PoisonError::into_inner);
        *total = total.take().into_iter().chain(sum).reduce(R::add);
    });
    total.into_inner().unwrap_or_else(PoisonError::into_inner).expect("someone took the first part")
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

    /// Gives back the room beyond `requests`.
    pub(crate) fn shrink_to(&mut self, requests: usize) {
        self.list().shrink_to(requests);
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
