//! When to stop replaying.

use super::cold::sample_size;
use super::series::Series;
use throng_reports::results::Cache;

/// The most replays that may be asked for.
pub(crate) const MOST_REPLAYS: u32 = 400;
/// With fewer than this, two replays may agree by chance.
const FEWEST_REPLAYS: usize = 3;

/// How hard to try. Each figure holds for the warm replays, and again for the cold ones.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    /// Seconds over which a batch's replays are spread, even if they agree sooner.
    pub(crate) spread_s: f64,
    /// After that, a batch has as long for its replays and their waiting as this many undisturbed
    /// replays of every trial would take.
    pub(crate) passes: f64,
    /// Seconds of its own replays after which a trial is left as it is, spread or not.
    pub(crate) trial_s: f64,
    /// Replays that are never exceeded.
    pub(crate) most: u32,
}

impl Effort {
    /// For a figure that will be reported.
    pub(crate) const FULL: Self =
        Self { spread_s: 12.0, passes: 22.0, trial_s: 30.0, most: MOST_REPLAYS };
    /// For a figure that only steers a search.
    pub(crate) const ROUGH: Self = Self { spread_s: 2.5, passes: 12.0, trial_s: 6.0, most: 100 };

    /// This, with at most `replays` if that is given.
    pub(crate) fn at_most(self, replays: Option<u32>) -> Self {
        Self { most: replays.map_or(self.most, |replays| replays.min(self.most)), ..self }
    }

    /// For the warm replays of a cold trial, which rank its ticks and give the figure beside its own.
    pub(super) fn for_ranking(self) -> Self {
        Self { spread_s: self.spread_s / 3.0, ..self }
    }

    /// Seconds for each trial of a batch. A short replay sees fewer of the machine's moods than a
    /// long one, and more of them are cheap, so time is shared out by the root of a replay's length.
    pub(super) fn allowances<'a>(&self, batch: impl Iterator<Item = &'a Series>) -> Vec<f64> {
        let lengths: Vec<f64> = batch.map(|series| series.replay_s.max(1e-6)).collect();
        let known = || lengths.iter().filter(|seconds| seconds.is_finite());
        let rate = self.passes * known().sum::<f64>() / known().map(|it| it.sqrt()).sum::<f64>();
        lengths.iter().map(|&it| if it.is_finite() { rate * it.sqrt() } else { it }).collect()
    }

    /// `is_owed` says that the trial has not settled, and has some of its allowance left.
    pub(super) fn wants_more(&self, series: &Series, is_owed: bool, elapsed_s: f64) -> bool {
        match series.seen.len() {
            count if count >= self.most as usize => false,
            ..FEWEST_REPLAYS => true,
            _ if series.spent_s >= self.trial_s => false,
            _ => is_owed || elapsed_s < self.spread_s,
        }
    }

    /// Seconds that a trial's replays are likely to take, if one pass over its window of `ticks`
    /// takes `window_s`.
    pub(crate) fn likely_s(&self, window_s: f64, ticks: u32, cache: Cache) -> f64 {
        /// About what clearing the caches takes.
        const CLEARING_S: f64 = 0.008;
        /// The share of its allowance that a trial usually needs.
        const USUAL_SHARE: f64 = 0.6;
        let series_s = |effort: Self, replay_s: f64| {
            let passes = (USUAL_SHARE * effort.passes).min(effort.trial_s / replay_s);
            replay_s * passes.max(FEWEST_REPLAYS as f64).min(effort.most.into())
        };
        let clearing_s = CLEARING_S * sample_size(ticks as usize) as f64;
        match cache {
            Cache::Cold => {
                series_s(self.for_ranking(), window_s) + series_s(*self, window_s + clearing_s)
            }
            _ => series_s(*self, window_s),
        }
    }
}
