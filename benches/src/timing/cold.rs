//! Which ticks of a window are timed cold, and what they say of the rest.
//!
//! Clearing the caches takes several milliseconds, far longer than most ticks. So it is spent on
//! the ticks that decide the p99, and on an even sample of the others.

use super::best::quantiles;

/// The share of the slowest ticks that are all timed: twice what a p99 leaves out, and two more,
/// since cold ticks do not rank quite as warm ones do.
const SLOWEST_SHARE: f64 = 0.02;
const SLOWEST_EXTRA: usize = 2;
/// Ticks timed from among the others.
const OTHERS: usize = 8;
/// A tick that is not timed slows as the median of this many timed ones does.
const PEERS: usize = 5;

fn slowest(ticks: usize) -> usize {
    (SLOWEST_SHARE * ticks as f64).ceil() as usize + SLOWEST_EXTRA
}

/// How many of a window's `ticks` are timed cold.
pub(super) fn sample_size(ticks: usize) -> usize {
    ticks.min(slowest(ticks) + OTHERS)
}

/// The ticks to time cold.
#[derive(Clone, Debug)]
pub(super) struct ColdSample {
    /// Indices into the window, from the fastest when warm to the slowest.
    ticks: Vec<usize>,
}

impl ColdSample {
    pub(super) fn choose(warm_ns: &[f64]) -> Self {
        let mut ranked: Vec<usize> = (0..warm_ns.len()).collect();
        ranked.sort_by(|&a, &b| warm_ns[a].total_cmp(&warm_ns[b]));
        let (rest, slowest) = ranked.split_at(ranked.len().saturating_sub(slowest(ranked.len())));
        let others = OTHERS.min(rest.len());
        let middles = (0..others).map(|part| rest[(2 * part + 1) * rest.len() / (2 * others)]);
        Self { ticks: middles.chain(slowest.iter().copied()).collect() }
    }

    /// Where `tick` comes in the sample, if it is in it.
    pub(super) fn place_of(&self, tick: usize) -> Option<usize> {
        self.ticks.iter().position(|&sampled| sampled == tick)
    }

    /// The places of the timed ticks that are most like one that takes `ns` when warm.
    fn peers(&self, warm_ns: &[f64], ns: f64) -> std::ops::Range<usize> {
        let faster = self.ticks.partition_point(|&tick| warm_ns[tick] < ns);
        let first = faster.saturating_sub(PEERS / 2).min(self.ticks.len().saturating_sub(PEERS));
        first..self.ticks.len().min(first + PEERS)
    }

    /// A cold time for every tick, from the sample's `cold_ns`. `part_ns` is the warm time of the
    /// part that `cold_ns` measures, which may be a layer or the whole tick.
    pub(super) fn extend(&self, warm_ns: &[f64], part_ns: &[f64], cold_ns: &[f64]) -> Vec<f64> {
        let slowing = |place: usize| cold_ns[place] / part_ns[self.ticks[place]].max(1.0);
        let slowings: Vec<f64> = (0..self.ticks.len()).map(slowing).collect();
        let estimate = |(&whole, &part): (&f64, &f64)| {
            part * quantiles(&slowings[self.peers(warm_ns, whole)], [0.5])[0]
        };
        let mut all: Vec<f64> = warm_ns.iter().zip(part_ns).map(estimate).collect();
        self.ticks.iter().zip(cold_ns).for_each(|(&tick, &ns)| all[tick] = ns);
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_window_is_timed_whole() {
        for length in 1..=11 {
            let mut ticks = ColdSample::choose(&vec![1.0; length]).ticks;
            ticks.sort_unstable();
            assert_eq!(ticks, (0..length).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_fixed_price_for_cold_caches_is_carried_to_small_ticks_and_large() {
        // A scene that empties: its ticks shrink tenfold, and each pays 100 more when cold.
        let warm: Vec<f64> = (0..600).map(|tick| 1000.0 - 1.5 * f64::from(tick)).collect();
        let sample = ColdSample::choose(&warm);
        let cold: Vec<f64> = sample.ticks.iter().map(|&tick| warm[tick] + 100.0).collect();
        let [p50, p99] = quantiles(&sample.extend(&warm, &warm, &cold), [0.5, 0.99]);
        let [warm_p50, warm_p99] = quantiles(&warm, [0.5, 0.99]);
        assert!(sample.ticks.len() < 25 && (p99 - warm_p99 - 100.0).abs() < 1.0, "{p99}");
        assert!((p50 / (warm_p50 + 100.0) - 1.0).abs() < 0.03, "{p50}");
    }
}
