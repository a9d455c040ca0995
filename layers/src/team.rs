//! Threads that help the calling one through a tick.
//!
//! A phone-sized crowd's tick is shorter than the time to put a thread to sleep and wake it. So the
//! caller never hands the tick over: it does its share, and the helpers stay alert between passes.

use crate::Problem;
use rayon::{ThreadPool, ThreadPoolBuilder, Yield};
use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// How long a helper with nothing to do stays alert within a tick.
const PATIENCE: Duration = Duration::from_micros(300);
/// Times that the caller looks for the helpers to finish before it sleeps.
const MOST_SPINS: usize = 1000;

thread_local!(static HELPERS: RefCell<Option<Arc<ThreadPool>>> = const { RefCell::new(None) });

/// The threads of one simulation, apart from its caller's.
#[derive(Debug)]
pub struct Team {
    helpers: Arc<ThreadPool>,
    /// Jobs that [`Self::run`] has finished.
    finished: Arc<AtomicUsize>,
}

/// Dismisses the helpers, even if the job panics.
struct Shift<'a>(&'a Team, Option<Arc<ThreadPool>>);

impl Drop for Shift<'_> {
    fn drop(&mut self) {
        self.0.finished.fetch_add(1, Relaxed);
        HELPERS.set(self.1.take());
    }
}

impl Team {
    /// `threads` counts the caller's. There is no team of one, and no thread is started for it.
    pub fn new(threads: usize) -> Result<Option<Self>, Problem> {
        let helpers =
            (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads - 1).build());
        let helpers = helpers
            .transpose()
            .map_err(|error| Problem::new(format!("cannot start {threads} threads: {error}")))?;
        Ok(helpers.map(|helpers| Self { helpers: Arc::new(helpers), finished: Arc::default() }))
    }

    /// Runs `job` on this thread. Its batches are shared with the team, of whom `wanted` are woken now.
    pub fn run<R>(&self, wanted: usize, job: impl FnOnce() -> R) -> R {
        let _shift = Shift(self, HELPERS.replace(Some(Arc::clone(&self.helpers))));
        for _ in 0..wanted.min(self.helpers.current_num_threads()) {
            let (finished, before) = (Arc::clone(&self.finished), self.finished.load(Relaxed));
            self.helpers.spawn(move || {
                let mut last_job = Instant::now();
                while finished.load(Relaxed) == before && last_job.elapsed() < PATIENCE {
                    if rayon::yield_now() == Some(Yield::Executed) {
                        last_job = Instant::now();
                    }
                }
            });
        }
        job()
    }
}

/// The threads that are running the tick, this one included.
pub(crate) fn size() -> usize {
    HELPERS.with_borrow(|helpers| helpers.as_ref().map_or(0, |pool| pool.current_num_threads())) + 1
}

/// Runs `job` on this thread and on up to `most` helpers. It is told whether it is on this one.
pub(crate) fn together(most: usize, job: &(dyn Fn(bool) + Sync)) {
    let Some(pool) = HELPERS.with_borrow(Clone::clone) else { return job(true) };
    let helpers = most.min(pool.current_num_threads());
    let working = AtomicUsize::new(helpers);
    pool.in_place_scope(|scope| {
        for _ in 0..helpers {
            scope.spawn(|_| {
                job(false);
                working.fetch_sub(1, Relaxed);
            });
        }
        job(true);
        // The scope would sleep. One more turn after the last helper lets that leave it first.
        let _ = (0..MOST_SPINS).find(|_| {
            let done = working.load(Relaxed) == 0;
            (0..8).for_each(|_| std::hint::spin_loop());
            done
        });
    });
}
