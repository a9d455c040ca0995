//! How cost changes along a timed window, and with the crowd.

use super::{Estimate, FALSE_ALARMS, Mean, average, median};

const BLOCKS: usize = 8;
/// Mann and Kendall's S for 8 values reaches 22 of 28, either way, by chance 0.6% of the time.
const CLEAR_TREND: i32 = 22;
/// A smaller change would not alter a conclusion.
const SMALLEST_DRIFT: f64 = 0.10;

/// The share by which a series of costs changes from its start to its end, if the change is both
/// steady and over 10%. It tests the medians of eight blocks, so spikes and cycles are not drift.
pub(crate) fn drift(costs: &[f64]) -> Option<f64> {
    let length = costs.len() / BLOCKS;
    if length < 4 {
        return None;
    }
    let blocks: Vec<f64> = costs.chunks_exact(length).take(BLOCKS).map(median).collect();
    let slopes: Vec<f64> = (0..BLOCKS)
        .flat_map(|a| (a + 1..BLOCKS).map(move |b| (a, b)))
        .map(|(a, b)| (blocks[b] - blocks[a]) / (b - a) as f64)
        .collect();
    let trend: i32 =
        slopes.iter().map(|&slope| i32::from(slope > 0.0) - i32::from(slope < 0.0)).sum();
    let change = median(&slopes) * BLOCKS as f64 / median(&blocks);
    (trend.abs() >= CLEAR_TREND && change.is_finite() && change.abs() > SMALLEST_DRIFT)
        .then_some(change)
}

/// The exponent k in cost = a × size^k, by least squares through `(size, repeats of the cost)`.
pub(crate) fn growth(costs: &[(f64, Vec<f64>)]) -> Option<Estimate> {
    let centre = average(costs.iter().map(|(size, _)| size.ln()))?;
    let spread: f64 = costs.iter().map(|(size, _)| (size.ln() - centre).powi(2)).sum();
    let terms: Option<Vec<_>> = (costs.iter())
        .map(|(size, repeats)| Some(((size.ln() - centre) / spread, Mean::of_logs(repeats)?)))
        .collect();
    (spread > 1e-9).then_some(Mean::weighted(terms?).estimate(FALSE_ALARMS))
}
