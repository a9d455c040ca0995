//! The replays of a window with the caches in one state.

use super::best::{BestTimes, quantiles};
use super::yardstick::Yardstick;
use throng_reports::results::{TickMs, TickSample};

/// One timed tick of a replay.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lap {
    /// Which of the series' timed ticks it is.
    pub(super) piece: usize,
    pub(super) sample: TickSample,
    /// The slowest of the yardstick's readings around it.
    pub(super) yardstick_ns: f64,
}

pub(super) struct Series {
    pub(super) times: BestTimes,
    /// The run that gave each best time.
    pub(super) samples: Vec<TickSample>,
    yardsticks: BestTimes,
    /// What each replay saw by itself.
    pub(super) seen: Vec<TickMs>,
    /// Seconds spent on these replays, and on the quickest of them apart from its waiting.
    pub(super) spent_s: f64,
    pub(super) replay_s: f64,
}

impl Default for Series {
    fn default() -> Self {
        let (times, samples, yardsticks, seen) = Default::default();
        Self { times, samples, yardsticks, seen, spent_s: 0.0, replay_s: f64::INFINITY }
    }
}

impl Series {
    pub(super) fn add(&mut self, Lap { piece, sample, yardstick_ns }: Lap) {
        self.samples.resize(self.samples.len().max(piece + 1), sample);
        if self.times.add(piece, sample.total_ns) {
            self.samples[piece] = sample;
        }
        self.yardsticks.add(piece, yardstick_ns);
    }

    /// Whether `piece` has yet to run twice in a quiet moment.
    pub(super) fn wants_quiet(&self, piece: usize, yardstick: &Yardstick<'_>) -> bool {
        self.yardsticks.runners_up().get(piece).is_some_and(|&ns| !yardstick.is_quiet(ns))
    }

    /// Whether the typical piece has run in a quiet moment, and all but one of the `slowest` too.
    /// Any other may be slow for want of one.
    pub(super) fn was_timed_in_quiet(&self, slowest: usize, yardstick: &Yardstick<'_>) -> bool {
        let mut pieces: Vec<_> = self.times.best().iter().zip(self.yardsticks.best()).collect();
        pieces.sort_by(|a, b| b.0.total_cmp(a.0));
        let disturbed = pieces.iter().take(slowest).filter(|(_, ns)| !yardstick.is_quiet(**ns));
        yardstick.is_quiet(self.yardstick_ns()) && disturbed.count() <= 1
    }

    /// The yardstick, taken as the median tick is. There must have been a replay.
    pub(super) fn yardstick_ns(&self) -> f64 {
        quantiles(self.yardsticks.best(), [0.5])[0]
    }
}
