//! Changes in what the crowd achieved, because a layer that does less always looks faster.

use super::{Pair, same_seed};
use crate::analysis::{Metric, metrics};
use crate::numbers::{figure, percent, tally};
use crate::statistics::{FALSE_ALARMS, Mean, average};

#[derive(Clone, Debug)]
pub(super) struct OutcomeChange {
    pub(super) text: String,
    pub(super) regressed: bool,
}

/// How a figure gets worse.
enum Worse {
    Lower,
    /// Higher, once it is over this level.
    Above(f64),
    /// It should be zero, so chance is no excuse.
    Any,
}

type Watched = (&'static str, Metric, fn(f64) -> String, Worse);

const WATCHED: [Watched; 8] = [
    ("goals per agent-minute", metrics::goal_rate, figure, Worse::Lower),
    ("exited", metrics::exited, tally, Worse::Lower),
    ("progress in m/s", metrics::progress, figure, Worse::Lower),
    ("overlap", metrics::overlap, percent, Worse::Above(0.001)),
    ("stuck", metrics::stuck_share, percent, Worse::Above(0.001)),
    ("outside the walkable area", metrics::outside, tally, Worse::Any),
    ("entries on red", metrics::red_lights, tally, Worse::Any),
    ("leaked claims", metrics::leaked_claims, tally, Worse::Any),
];

/// The figures that changed on the seeds that both sides ran.
///
/// Any change to a crowd's code reshuffles its outcomes as a new seed would, so a small loss is a
/// regression only if it stands out among the `combinations` compared. A large one, of over a
/// quarter on every seed, always is.
pub(super) fn changes(pair: Pair, threshold: f64, combinations: usize) -> Vec<OutcomeChange> {
    let change = |(name, metric, show, worse): &Watched| {
        let seeds: Vec<[f64; 2]> = same_seed(pair)
            .filter_map(|[old, new]| {
                Some([metric(old.measurement()?)?, metric(new.measurement()?)?])
            })
            .collect();
        let [old, new] = [0, 1].map(|side| average(seeds.iter().map(|seed| seed[side])));
        let (old, new) = (old?, new?);
        let sign = if matches!(worse, Worse::Lower) { -1.0 } else { 1.0 };
        let losses: Vec<f64> = seeds.iter().map(|[old, new]| sign * (new - old)).collect();
        let loss = Mean::of(&losses).estimate(FALSE_ALARMS / combinations as f64);
        let plain = losses.iter().all(|&loss| loss > 0.25 * old.max(new));
        let certain = loss.interval.is_none() || loss.excludes(0.0) || plain;
        let regressed = loss.value > threshold * old
            && match worse {
                Worse::Lower => certain,
                Worse::Above(level) => certain && new > *level,
                Worse::Any => certain || old == 0.0,
            };
        let text = format!("{name} {} → {}", show(old), show(new));
        (regressed || show(old) != show(new)).then_some(OutcomeChange { text, regressed })
    };
    WATCHED.iter().filter_map(change).collect()
}
