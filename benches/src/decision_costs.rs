//! What deciding costs when it really happens.
//!
//! The `select` and `plan` layers spend most of their time finding that there is nothing to do, so
//! their times say little of a selector or a planner. These are timed apart from any tick, on one
//! thread and with warm caches.

use std::hint::black_box;
use std::ops::Range;
use throng_layers::Instant;
use throng_layers::goap::PlanQueue;
use throng_reports::results::Measurement;
use throng_sim::Simulation;

/// Evaluations in one timing. A smaller crowd is gone through several times.
const EVALUATIONS: usize = 2048;
/// Requests in one timing, at most.
const REQUESTS: usize = 256;
/// The crowd is run on for its requests until it has made that many, or for one of these: a few
/// milliseconds each. They count work, so every replay of a window gives the same requests.
const MOST_AGENT_TICKS: usize = 1 << 15;
const MOST_TICKS: usize = 300;
const MOST_EXPANSIONS: u64 = 1 << 13;
/// Timings of each job, of which the best counts.
const PASSES: usize = 3;
/// Searches are timed in parts of about this many nanoseconds: too short to be interrupted on every
/// pass, and long enough to hide the reading of the clock.
const PART_NS: f64 = 50_000.0;

/// Nanoseconds for one of each. There is none of what a scenario does not do.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DecisionCosts {
    evaluation_ns: Option<f64>,
    search_ns: Option<f64>,
    cache_hit_ns: Option<f64>,
}

impl DecisionCosts {
    /// Times the crowd as it stands, and keeps the best so far. The simulation is no use afterwards.
    pub(crate) fn measure(&mut self, simulation: &mut Simulation) {
        let [search_ns, cache_hit_ns] = time_plans(simulation).unwrap_or_default();
        let evaluation_ns = simulation.rehearse_selection(EVALUATIONS, |evaluate, agents| {
            let rounds = EVALUATIONS / agents;
            best_ns(rounds * agents, || (0..rounds).for_each(|_| evaluate()))
        });
        for (best, new) in [
            (&mut self.evaluation_ns, evaluation_ns),
            (&mut self.search_ns, search_ns),
            (&mut self.cache_hit_ns, cache_hit_ns),
        ] {
            *best = best.iter().copied().chain(new).reduce(f64::min);
        }
    }

    pub(crate) fn report(self, figures: &mut Measurement) {
        if let Some(contest) = &mut figures.contest {
            contest.evaluation_ns = self.evaluation_ns;
            contest.search_ns = self.search_ns;
            contest.cache_hit_ns = self.cache_hit_ns;
        }
    }
}

/// A search, and an answer from the cache, for the next requests that the crowd makes. Asking for
/// every agent now would not do: most are halfway through a plan, and would get a short one.
fn time_plans(simulation: &mut Simulation) -> Option<[Option<f64>; 2]> {
    simulation.rehearse_planning(PlanQueue::begin_plan_sample)?;
    let before = simulation.work();
    for _ in 0..MOST_AGENT_TICKS.div_ceil(simulation.len().max(1)).min(MOST_TICKS) {
        simulation.tick();
        let done = simulation.work().since(&before);
        if done.plans >= REQUESTS as u64 || done.plan_expansions >= MOST_EXPANSIONS {
            break;
        }
    }
    simulation.rehearse_planning(|queue| {
        let mut sample = queue.end_plan_sample(REQUESTS);
        let requests = Some(sample.requests()).filter(|&count| count > 0)?;
        let search_ns = best_ns_in_parts(requests, |part| queue.search(&mut sample, part));
        let cache_hit_ns = queue.look_up(&sample).map(|_| {
            best_ns(requests, || {
                black_box(queue.look_up(black_box(&sample)));
            })
        });
        Some([Some(search_ns), cache_hit_ns])
    })?
}

/// Nanoseconds for each of the `count` things that `job` does.
fn best_ns(count: usize, mut job: impl FnMut()) -> f64 {
    (0..PASSES).map(|_| elapsed_ns(&mut job)).fold(f64::INFINITY, f64::min) / count as f64
}

/// The same for a job that may be long, from the best time of each part.
fn best_ns_in_parts(count: usize, mut job: impl FnMut(Range<usize>)) -> f64 {
    let parts = (elapsed_ns(|| job(0..count)) / PART_NS) as usize;
    let size = count.div_ceil(parts.max(1));
    let mut bests = vec![f64::INFINITY; count.div_ceil(size)];
    for _ in 0..PASSES {
        for (best, start) in bests.iter_mut().zip((0..count).step_by(size)) {
            *best = best.min(elapsed_ns(|| job(start..count.min(start + size))));
        }
    }
    bests.iter().sum::<f64>() / count as f64
}

fn elapsed_ns(job: impl FnOnce()) -> f64 {
    let began = Instant::now();
    job();
    began.elapsed().as_nanos() as f64
}
