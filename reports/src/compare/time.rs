//! Changes in tick time, judged so that a sweep of any size raises few false alarms.

use super::Pair;
use super::verdict::{Doubt, Verdict};
use crate::analysis::{Metric, metrics};
use crate::statistics::{Estimate, FALSE_ALARMS, Mean, log_gap};

/// The median tick, the p99 tick and the overall change are each tested. A regression is one tail of
/// an interval, so halving the rate leaves the three together under it.
const FALSE_ALARMS_EACH: f64 = FALSE_ALARMS / 2.0;
/// Degrees of freedom lent by the other combinations to each one's variance. Three repeats say
/// little about noise, but a sweep's combinations ran interleaved and so share it.
const BORROWED_FREEDOM: f64 = 8.0;
/// The standard deviation by which two sweeps of the same work differ as wholes, with warm caches
/// and with cold. No number of seeds averages it away: it is memory layout, and the machine's mood.
const SWEEP_TO_SWEEP: [f64; 2] = [0.012, 0.03];
/// A shared core slows a tick by up to this power of what it slows the yardstick by.
const SENSITIVITY: f64 = 1.5;

#[derive(Clone, Debug)]
pub(super) struct TimeChange {
    /// Old and new, in milliseconds.
    pub(super) ms: [f64; 2],
    /// New over old, less one.
    pub(super) change: Estimate,
    pub(super) verdict: Verdict,
}

/// What a pair, or several together, say of a change. All are in logarithms.
#[derive(Clone, Copy)]
struct Evidence {
    sides: [Mean; 2],
    /// New less old, seed by seed where they share seeds.
    gap: Mean,
    /// The deviation of [`SWEEP_TO_SWEEP`] that applies.
    wander: f64,
    /// How much of the gap a change in the machine's speed would explain.
    machine: f64,
}

impl Evidence {
    fn of(pair @ [old, new]: &Pair, metric: Metric) -> Option<Self> {
        let [old_side, new_side] =
            pair.map(|it| Mean::of_logs(&it.values(metric)).filter(|_| it.is_sound()));
        let yardstick: Metric = |run| Some(run.replays?.yardstick_ns);
        let machine = log_gap(&new.by_seed(yardstick), &old.by_seed(yardstick));
        Some(Self {
            sides: [old_side?, new_side?],
            gap: log_gap(&new.by_seed(metric), &old.by_seed(metric))?,
            wander: SWEEP_TO_SWEEP[usize::from(new.is_cold())],
            machine: machine.map_or(0.0, |gap| SENSITIVITY * gap.value),
        })
    }

    fn pooled(all: &[Self]) -> Self {
        let pooled =
            |of: &dyn Fn(&Self) -> Mean| Mean::pooled(&all.iter().map(of).collect::<Vec<_>>());
        let mean = |of: fn(&Self) -> f64| all.iter().map(of).sum::<f64>() / all.len() as f64;
        Self {
            sides: [0, 1].map(|side| pooled(&|it| it.sides[side])),
            gap: pooled(&|it| it.gap),
            wander: mean(|it| it.wander),
            machine: mean(|it| it.machine),
        }
    }
}

impl TimeChange {
    fn judge(evidence: Evidence, false_alarms: f64, threshold: f64) -> Self {
        let Evidence { sides, mut gap, wander, machine } = evidence;
        if gap.freedom > 0.0 {
            gap = gap.minus(Mean { value: 0.0, variance: wander * wander, freedom: f64::INFINITY });
        }
        let change = gap.estimate(false_alarms).map(f64::exp_m1);
        let past = change.value > threshold;
        let is_ours = (gap.value - machine).exp_m1() > threshold;
        let verdict = match change.interval {
            Some([low, _]) if low > 0.0 && past && is_ours => Verdict::Regressed,
            Some([low, _]) if low > 0.0 && past => Verdict::Inconclusive(Doubt::MACHINE),
            Some([low, _]) if low > 0.0 => Verdict::Worse,
            Some([_, high]) if high < 0.0 && gap.value < machine => Verdict::Better,
            _ if change.value.abs() <= threshold => Verdict::Same,
            Some(_) => Verdict::Inconclusive(Doubt::NOISE),
            None => Verdict::Inconclusive(Doubt::ONE_SEED),
        };
        Self { ms: sides.map(|side| side.value.exp()), change, verdict }
    }

    /// A tick that has not had an undisturbed replay counts high, and a few of them make a p99. So
    /// that is no proof of a change where the side that it makes look worse did not settle.
    pub(super) fn unless_unsettled(mut self, [old, new]: Pair) -> Self {
        let doubtful = match self.verdict {
            Verdict::Regressed => new.is_unsettled(),
            Verdict::Better => old.is_unsettled(),
            _ => false,
        };
        // A shared core does not double a tick.
        if doubtful && self.change.value.ln_1p().abs() < std::f64::consts::LN_2 {
            self.verdict = Verdict::Inconclusive(Doubt::UNSETTLED);
        }
        self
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

/// One change for each pair that ran on both sides. The intervals hold for all pairs at once.
pub(super) fn changes(pairs: &[Pair], metric: Metric, threshold: f64) -> Vec<Option<TimeChange>> {
    let all: Vec<_> = pairs.iter().map(|pair| (Evidence::of(pair, metric), unlike(pair))).collect();
    let alike = all.iter().filter_map(|(evidence, doubt)| evidence.filter(|_| doubt.is_none()));
    let gaps: Vec<Mean> = alike.map(|evidence| evidence.gap).collect();
    let known = gaps.iter().filter(|gap| gap.freedom > 0.0);
    let all_freedom: f64 = known.clone().map(|gap| gap.freedom).sum();
    let shared_variance = known.clone().map(|gap| gap.variance).sum::<f64>() / known.count() as f64;
    let judge = |mut evidence: Evidence| {
        let gap = &mut evidence.gap;
        if gap.freedom > 0.0 {
            let lent = (all_freedom - gap.freedom).clamp(0.0, BORROWED_FREEDOM);
            gap.variance =
                (lent * shared_variance + gap.freedom * gap.variance) / (lent + gap.freedom);
            gap.freedom += lent;
        }
        TimeChange::judge(evidence, FALSE_ALARMS_EACH / gaps.len() as f64, threshold)
    };
    let change = |(evidence, doubt): (Option<Evidence>, _)| match doubt {
        Some(doubt) => Some(TimeChange::unjudged(evidence?.sides, doubt)),
        None => evidence.map(judge),
    };
    all.into_iter().map(change).collect()
}

/// The change in median tick over all pairs, which finds a slowdown too small to see in any one.
pub(super) fn overall(pairs: &[Pair], threshold: f64) -> Option<TimeChange> {
    let alike = pairs.iter().filter(|pair| unlike(pair).is_none());
    let all: Vec<_> = alike.filter_map(|pair| Evidence::of(pair, metrics::p50)).collect();
    (all.len() > 1).then(|| TimeChange::judge(Evidence::pooled(&all), FALSE_ALARMS_EACH, threshold))
}
