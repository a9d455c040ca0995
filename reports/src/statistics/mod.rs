//! Statistics over repeats. Ticks within a run are correlated, so a run counts as one observation.

mod trend;

pub use trend::drift;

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
