//! Timing the work, and not the machine.
//!
//! A tick that is replayed does exactly the same work, so its best time over several replays is
//! its own cost: real spikes survive, and interruptions do not. A shared machine also runs slowly
//! for seconds on end, so the trials of a batch take turns, one replay each, until they settle.

mod best;
mod cold;
mod stopwatch;
mod tape;

pub(crate) use stopwatch::Stopwatch;
pub(crate) use tape::{Ending, LEAD_IN, Tape};

use crate::clock::Clock;
use throng_reports::results::Cache;

/// The most replays that may be asked for.
pub(crate) const MOST_REPLAYS: u32 = 400;
/// With fewer than this, two replays may agree by chance.
const FEWEST_REPLAYS: u32 = 3;

/// How hard to try. Each figure holds for the warm replays, and again for the cold ones.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    /// Wall seconds over which replays are spread, even if they agree sooner.
    pub(crate) spread_s: f64,
    /// Replays after which a trial is left unsettled, once they are spread that far.
    pub(crate) enough: u32,
    /// Wall seconds of its own replays after which a trial is left unsettled.
    pub(crate) trial_s: f64,
    /// Replays that are never exceeded.
    pub(crate) most: u32,
}

impl Effort {
    /// For a figure that will be reported.
    pub(crate) const FULL: Self =
        Self { spread_s: 8.0, enough: 24, trial_s: 30.0, most: MOST_REPLAYS };
    /// For a figure that only steers a search.
    pub(crate) const ROUGH: Self = Self { spread_s: 1.5, enough: 10, trial_s: 4.0, most: 100 };

    /// This, with at most `replays` if that is given.
    pub(crate) fn at_most(self, replays: Option<u32>) -> Self {
        Self { most: replays.map_or(self.most, |replays| replays.min(self.most)), ..self }
    }

    /// Wall seconds that a trial's replays are likely to take, if one pass over its window of `ticks`
    /// takes `window_s`.
    pub(crate) fn likely_s(&self, window_s: f64, ticks: u32, cache: Cache) -> f64 {
        /// About what clearing the caches takes.
        const CLEARING_S: f64 = 0.007;
        const USUAL_REPLAYS: f64 = 14.0;
        let series_s = |replay_s: f64| {
            let affordable = (self.trial_s / replay_s).ceil().max(FEWEST_REPLAYS.into());
            replay_s * affordable.min(USUAL_REPLAYS).min(self.most.into())
        };
        let clearing_s = CLEARING_S * cold::sample_size(ticks as usize) as f64;
        series_s(window_s)
            + if cache == Cache::Cold { series_s(window_s + clearing_s) } else { 0.0 }
    }

    fn wants_more(&self, stopwatch: &Stopwatch, elapsed_s: f64) -> bool {
        match stopwatch.count() {
            count if count >= self.most || stopwatch.has_failed() => false,
            ..FEWEST_REPLAYS => true,
            _ if stopwatch.spent_s >= self.trial_s => false,
            _ if elapsed_s < self.spread_s => true,
            count => count < self.enough && !stopwatch.is_settled(),
        }
    }
}

/// Replays each of `batch` as `effort` says. `between` is called after each round, with the share
/// of the replays that is roughly done.
pub(crate) fn replay_all(
    clock: &dyn Clock,
    batch: &mut Vec<&mut Stopwatch>,
    effort: Effort,
    between: &mut dyn FnMut(f64),
) {
    let warm_share = if batch.iter().any(|it| it.cache() == Cache::Cold) { 0.5 } else { 1.0 };
    rounds(clock, batch, effort, &mut |done| between(done * warm_share));
    batch.retain(|stopwatch| stopwatch.cache() == Cache::Cold);
    batch.iter_mut().for_each(|stopwatch| stopwatch.go_cold());
    rounds(clock, batch, effort, &mut |done| between(0.5 + done / 2.0));
}

fn rounds(
    clock: &dyn Clock,
    batch: &mut [&mut Stopwatch],
    effort: Effort,
    between: &mut dyn FnMut(f64),
) {
    let (began_s, mut fastest_ns) = (clock.seconds(), f64::INFINITY);
    for round in 1.. {
        let mut replayed = false;
        for stopwatch in &mut *batch {
            stopwatch.fastest_yardstick_ns = fastest_ns;
            if effort.wants_more(stopwatch, clock.seconds() - began_s) {
                stopwatch.replay(clock);
                (replayed, fastest_ns) = (true, fastest_ns.min(stopwatch.yardstick_ns()));
            }
        }
        if !replayed {
            break;
        }
        between((f64::from(round) / f64::from(effort.enough.min(effort.most))).min(1.0));
    }
}
