//! Changes in tick time, judged so that a sweep of any size raises few false alarms.

use super::Pair;
use super::verdict::{Doubt, Verdict};
use crate::analysis::{Metric, metrics};
use crate::statistics::{Estimate, FALSE_ALARMS, Mean};

/// The median tick, the p99 tick and the overall change are each tested. A regression is one tail of
/// an interval, so halving the rate leaves the three together under it.
const FALSE_ALARMS_EACH: f64 = FALSE_ALARMS / 2.0;
/// Degrees of freedom lent by the other combinations to each one's variance. Three repeats say
/// little about noise, but a sweep's combinations ran interleaved and so share it.
const BORROWED_FREEDOM: f64 = 8.0;

#[derive(Clone, Debug)]
pub(super) struct TimeChange {
    /// Old and new, in milliseconds.
    pub(super) ms: [f64; 2],
    /// New over old, less one.
    pub(super) change: Estimate,
    pub(super) verdict: Verdict,
}

impl TimeChange {
    fn judge(sides: [Mean; 2], gap: Mean, false_alarms: f64, threshold: f64) -> Self {
        let change = gap.estimate(false_alarms).map(f64::exp_m1);
        let past = change.value > threshold;
        let verdict = match change.interval {
            Some([low, _]) if low > 0.0 && past => Verdict::Regressed,
            Some([low, _]) if low > 0.0 => Verdict::Worse,
            Some([_, high]) if high < 0.0 => Verdict::Better,
            _ if change.value.abs() <= threshold => Verdict::Same,
            Some(_) => Verdict::Inconclusive(Doubt::NOISE),
            None => Verdict::Inconclusive(Doubt::ONE_SEED),
        };
        Self { ms: sides.map(|side| side.value.exp()), change, verdict }
    }

    /// Two times that were not taken alike, shown with no interval and never judged.
    fn unjudged([old, new]: [Mean; 2], doubt: Doubt) -> Self {
        Self {
            ms: [old.value.exp(), new.value.exp()],
            change: Estimate::exact((new.value - old.value).exp_m1()),
            verdict: Verdict::Inconclusive(doubt),
        }
    }

    /// The verdict, if it bears on whether there is a regression. A gain that may be noise does not.
    pub(super) fn concern(&self) -> Option<Verdict> {
        let unlike = matches!(self.verdict.doubt(), Some(Doubt::METHODS | Doubt::CACHES));
        (self.change.value > 0.0 || unlike).then_some(self.verdict)
    }
}

/// Why a pair's times cannot be set against each other, if they cannot.
fn unlike([old, new]: &Pair) -> Option<Doubt> {
    if old.method() != new.method() {
        return Some(Doubt::METHODS);
    }
    (old.combination.cache != new.combination.cache).then_some(Doubt::CACHES)
}

fn sides(pair: &Pair, metric: Metric) -> Option<[Mean; 2]> {
    let side = |index: usize| {
        Mean::of_logs(&pair[index].values(metric)).filter(|_| pair[index].is_sound())
    };
    Some([side(0)?, side(1)?])
}

/// One change for each pair that ran on both sides. The intervals hold for all pairs at once.
pub(super) fn changes(pairs: &[Pair], metric: Metric, threshold: f64) -> Vec<Option<TimeChange>> {
    let sides: Vec<_> = pairs.iter().map(|pair| (sides(pair, metric), unlike(pair))).collect();
    let alike = sides.iter().filter_map(|(sides, doubt)| sides.filter(|_| doubt.is_none()));
    let gaps: Vec<Mean> = alike.map(|[old, new]| new.minus(old)).collect();
    let known = gaps.iter().filter(|gap| gap.freedom > 0.0);
    let all_freedom: f64 = known.clone().map(|gap| gap.freedom).sum();
    let shared_variance = known.clone().map(|gap| gap.variance).sum::<f64>() / known.count() as f64;
    let judge = |[old, new]: [Mean; 2]| {
        let mut gap = new.minus(old);
        if gap.freedom > 0.0 {
            let lent = (all_freedom - gap.freedom).clamp(0.0, BORROWED_FREEDOM);
            gap.variance =
                (lent * shared_variance + gap.freedom * gap.variance) / (lent + gap.freedom);
            gap.freedom += lent;
        }
        TimeChange::judge([old, new], gap, FALSE_ALARMS_EACH / gaps.len() as f64, threshold)
    };
    let change = |(sides, doubt): (Option<[Mean; 2]>, _)| match doubt {
        Some(doubt) => Some(TimeChange::unjudged(sides?, doubt)),
        None => sides.map(judge),
    };
    sides.into_iter().map(change).collect()
}

/// The change in median tick over all pairs, which finds a slowdown too small to see in any one.
pub(super) fn overall(pairs: &[Pair], threshold: f64) -> Option<TimeChange> {
    let alike = pairs.iter().filter(|pair| unlike(pair).is_none());
    let sides: Vec<_> = alike.filter_map(|pair| sides(pair, metrics::p50)).collect();
    (sides.len() > 1).then(|| {
        let [old, new] =
            [0, 1].map(|i| Mean::pooled(&sides.iter().map(|s| s[i]).collect::<Vec<_>>()));
        TimeChange::judge([old, new], new.minus(old), FALSE_ALARMS_EACH, threshold)
    })
}
