//! One lap's replays, and the time that they give: a statistic of each step's best.

use std::time::Instant;
use throng_reports::statistics::quantile;

/// One timed run of one side on one seed.
#[derive(Clone)]
pub(crate) struct Lap {
    /// Each tick's or batch's nanoseconds for a unit of the contest's work, in the order they ran.
    /// Keep a step to a few milliseconds where the work allows, so that some replay of it is undisturbed.
    pub(crate) steps: Vec<f64>,
    /// What the run achieved, as label and value. It is shown beside the time, as a mean of seeds.
    pub(crate) figures: Vec<(&'static str, f64)>,
}

/// Runs one step of a lap, and gives the nanoseconds for each of its `units` of work.
pub(crate) fn time_step(units: usize, step: impl FnOnce()) -> f64 {
    let began = Instant::now();
    step();
    began.elapsed().as_nanos() as f64 / units as f64
}

/// Sums up a lap's steps, which it gets least first.
pub(crate) type Statistic = fn(&[f64]) -> f64;

pub(crate) fn mean(steps: &[f64]) -> f64 {
    steps.iter().sum::<f64>() / steps.len() as f64
}

pub(crate) fn median(steps: &[f64]) -> f64 {
    quantile(steps, 0.5)
}

pub(crate) fn p99(steps: &[f64]) -> f64 {
    quantile(steps, 0.99)
}

/// The runs of one lap, oldest first.
pub(crate) struct Replays {
    statistic: Statistic,
    laps: Vec<Lap>,
}

impl Replays {
    pub(crate) fn new(statistic: Statistic) -> Self {
        Self { statistic, laps: Vec::new() }
    }

    pub(crate) fn add(&mut self, lap: Lap) {
        let steps = self.laps.first().unwrap_or(&lap).steps.len();
        assert_eq!(lap.steps.len(), steps, "a replay takes the same steps");
        self.laps.push(lap);
    }

    pub(crate) fn count(&self) -> usize {
        self.laps.len()
    }

    pub(crate) fn figures(&self) -> &[(&'static str, f64)] {
        &self.laps[0].figures
    }

    /// The statistic of each step's best time.
    pub(crate) fn best(&self) -> f64 {
        self.best_of(&self.laps)
    }

    /// The same from the earlier half of the replays alone, and from the later.
    pub(crate) fn halves(&self) -> [f64; 2] {
        <[_; 2]>::from(self.laps.split_at(self.count() / 2)).map(|half| self.best_of(half))
    }

    /// The statistic of the middling replay, interruptions and all.
    pub(crate) fn seen(&self) -> f64 {
        median(&sorted(self.laps.chunks(1).map(|lap| self.best_of(lap))))
    }

    fn best_of(&self, laps: &[Lap]) -> f64 {
        let best =
            |step: usize| laps.iter().map(|lap| lap.steps[step]).fold(f64::INFINITY, f64::min);
        (self.statistic)(&sorted((0..laps[0].steps.len()).map(best)))
    }
}

fn sorted(times: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut times: Vec<f64> = times.collect();
    times.sort_by(f64::total_cmp);
    times
}
