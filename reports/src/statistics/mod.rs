//! Statistics over repeats. Ticks within a run are correlated, so a run counts as one observation.

mod estimate;
#[cfg(test)]
mod honesty;
mod ranking;
mod trend;

pub use estimate::{Estimate, ratio, typical};
pub(crate) use estimate::{FALSE_ALARMS, Mean};
pub(crate) use ranking::{BySeed, Ranking, log_gap, paired_ratio};
pub(crate) use trend::{drift, growth};

/// The value at `share` (0 to 1) of the way through `sorted`, interpolated between neighbours;
/// NaN if there are none.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let Some(last) = sorted.len().checked_sub(1) else { return f64::NAN };
    let position = share.clamp(0.0, 1.0) * last as f64;
    let below = position as usize;
    sorted[below] + position.fract() * (sorted[(below + 1).min(last)] - sorted[below])
}

pub(crate) fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    quantile(&sorted, 0.5)
}

/// The arithmetic mean, if there is anything to average.
pub(crate) fn average(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), v| (sum + v, count + 1.0));
    (count > 0.0).then(|| sum / count)
}
