//! Intervals that keep their stated coverage with as few as two repeats.
//!
//! A percentile bootstrap cannot reach past the values it was given, so with three repeats its
//! "95%" interval misses a quarter of the time. Here the bootstrap gives the standard error and
//! Student's t gives the width. Resamples have n - 1 values, which removes the bootstrap's
//! downward bias in variance.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::average;

/// The chance that an interval misses the truth, or that a ranking finds a difference that is not there.
pub(crate) const FALSE_ALARMS: f64 = 0.05;
const RESAMPLES: usize = 1000;

/// A figure and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The best guess.
    pub value: f64,
    /// The low and high ends; none when there was only one repeat.
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    /// Whether the repeats rule `value` out. A ratio that excludes 1 is a measurable difference.
    pub(crate) fn excludes(&self, value: f64) -> bool {
        self.interval.is_some_and(|[low, high]| value < low || value > high)
    }

    pub(crate) fn exact(value: f64) -> Self {
        Self { value, interval: None }
    }

    /// Passes the value and both ends through a monotonic function.
    pub(crate) fn map(self, change: impl Fn(f64) -> f64) -> Self {
        let ends = self.interval.map(|ends| ends.map(&change));
        Self { value: change(self.value), interval: ends.map(|[a, b]| [a.min(b), a.max(b)]) }
    }

    pub(crate) fn ends(&self) -> [f64; 2] {
        self.interval.unwrap_or([self.value; 2])
    }
}

/// The typical value of some repeats of a time or another quantity that cannot be negative: their
/// geometric mean, since noise multiplies times, or their plain mean if any is zero.
pub fn typical(repeats: &[f64]) -> Estimate {
    match Mean::of_logs(repeats) {
        Some(mean) => mean.estimate(FALSE_ALARMS).map(f64::exp),
        None => Mean::of(repeats).estimate(FALSE_ALARMS).map(|end| end.max(0.0)),
    }
}

/// How many times as large the typical `numerator` is as the typical `denominator`. NaN with no
/// interval, unless every repeat is above zero.
pub fn ratio(numerator: &[f64], denominator: &[f64]) -> Estimate {
    match (Mean::of_logs(numerator), Mean::of_logs(denominator)) {
        (Some(above), Some(below)) => above.minus(below).estimate(FALSE_ALARMS).map(f64::exp),
        _ => Estimate::exact(f64::NAN),
    }
}

/// A mean over repeats, or a weighted sum of independent ones.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mean {
    pub(crate) value: f64,
    /// The squared standard error.
    pub(crate) variance: f64,
    /// Degrees of freedom behind the variance; 0 when it is unknown.
    pub(crate) freedom: f64,
}

impl Mean {
    pub(crate) fn of(repeats: &[f64]) -> Self {
        let value = average(repeats.iter().copied()).unwrap_or(f64::NAN);
        let drawn = repeats.len().saturating_sub(1);
        if drawn == 0 {
            return Self { value, variance: 0.0, freedom: 0.0 };
        }
        // Sorted and seeded, so the same repeats give the same interval in whatever order they ran.
        let mut errors: Vec<f64> = repeats.iter().map(|repeat| repeat - value).collect();
        errors.sort_by(f64::total_cmp);
        let mut random = Pcg32::new(0x7468_726f_6e67, 1);
        let mut draw =
            || errors[((u64::from(random.next_u32()) * errors.len() as u64) >> 32) as usize];
        let squares: f64 = (0..RESAMPLES)
            .map(|_| ((0..drawn).map(|_| draw()).sum::<f64>() / drawn as f64).powi(2))
            .sum();
        Self { value, variance: squares / RESAMPLES as f64, freedom: drawn as f64 }
    }

    /// The mean of the logarithms, if every repeat has one.
    pub(crate) fn of_logs(repeats: &[f64]) -> Option<Self> {
        let logs: Vec<f64> = repeats.iter().map(|repeat| repeat.ln()).collect();
        (!logs.is_empty() && logs.iter().all(|log| log.is_finite())).then(|| Self::of(&logs))
    }

    /// A weighted sum, with Welch and Satterthwaite's degrees of freedom.
    pub(crate) fn weighted(terms: impl IntoIterator<Item = (f64, Self)>) -> Self {
        let (mut value, mut variance, mut spread, mut least) = (0.0, 0.0, 0.0, f64::INFINITY);
        for (weight, term) in terms {
            let share = weight * weight * term.variance;
            value += weight * term.value;
            variance += share;
            spread += share * share / term.freedom;
            least = least.min(term.freedom);
        }
        let freedom =
            if least > 0.0 && spread > 0.0 { variance * variance / spread } else { least };
        Self { value, variance, freedom }
    }

    pub(crate) fn pooled(means: &[Self]) -> Self {
        Self::weighted(means.iter().map(|&mean| (1.0 / means.len() as f64, mean)))
    }

    pub(crate) fn minus(self, other: Self) -> Self {
        Self::weighted([(1.0, self), (-1.0, other)])
    }

    /// The interval that misses with chance `false_alarms`.
    pub(crate) fn estimate(self, false_alarms: f64) -> Estimate {
        let student = StudentsT::new(0.0, 1.0, self.freedom.min(1000.0)).ok();
        // The floor keeps rounding error from passing for a difference between equal repeats.
        let reach = student.map(|student| {
            student.inverse_cdf(1.0 - false_alarms / 2.0) * self.variance.sqrt() + 1e-12
        });
        Estimate { value: self.value, interval: reach.map(|r| [self.value - r, self.value + r]) }
    }
}
