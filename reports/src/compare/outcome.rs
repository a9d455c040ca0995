//! Changes in what the crowd achieved, because a layer that does less always looks faster.

use super::verdict::{Doubt, Verdict};
use super::{BEYOND_CHANCE, Pair, same_seed};
use crate::analysis::{Metric, metrics};
use crate::numbers::{figure, percent, tally};
use crate::results::Outcome;
use crate::statistics::{FALSE_ALARMS, Mean, average};

/// A reshuffled crowd can gain or lose up to this many events over all seeds, even evenly.
const FEWEST_EVENTS: f64 = BEYOND_CHANCE * BEYOND_CHANCE;

#[derive(Clone, Debug)]
pub(super) struct OutcomeChange {
    pub(super) text: String,
    pub(super) verdict: Verdict,
}

/// How a figure gets worse.
enum Worse {
    Lower,
    /// Higher, once it is over this level.
    Above(f64),
    /// It should be zero, so chance is no excuse.
    Any,
}

struct Watched {
    name: &'static str,
    metric: Metric,
    show: fn(f64) -> String,
    worse: Worse,
    /// The count behind the figure, where that can be small enough to move by chance.
    events: Option<fn(&Outcome) -> u64>,
}

impl Watched {
    const fn new(
        name: &'static str,
        metric: Metric,
        show: fn(f64) -> String,
        worse: Worse,
    ) -> Self {
        Self { name, metric, show, worse, events: None }
    }

    const fn counting(self, events: fn(&Outcome) -> u64) -> Self {
        Self { events: Some(events), ..self }
    }
}

const WATCHED: [Watched; 15] = [
    Watched::new("goals per agent-minute", metrics::goal_rate, figure, Worse::Lower)
        .counting(|outcome| outcome.goals_completed),
    Watched::new("exited", metrics::exited, tally, Worse::Lower).counting(|outcome| outcome.exited),
    Watched::new("progress in m/s", metrics::progress, figure, Worse::Lower),
    Watched::new("overlap", metrics::overlap, percent, Worse::Above(0.001)),
    Watched::new("stuck", metrics::stuck_share, percent, Worse::Above(0.001))
        .counting(|outcome| outcome.stuck),
    Watched::new("with no plan", metrics::no_plan_share, percent, Worse::Above(0.001))
        .counting(|outcome| outcome.no_plan),
    Watched::new("outside the walkable area", metrics::outside, tally, Worse::Any),
    Watched::new("entries on red", metrics::red_lights, tally, Worse::Any),
    Watched::new("leaked claims", metrics::leaked_claims, tally, Worse::Any),
    Watched::new("vehicles' speed in m/s", metrics::vehicle_speed, figure, Worse::Lower),
    Watched::new("vehicles stuck", metrics::stuck_vehicle_share, percent, Worse::Above(0.01)),
    Watched::new("vehicles taken off", metrics::vehicles_removed, tally, Worse::Above(0.0)),
    Watched::new("collisions", metrics::collisions, tally, Worse::Any),
    Watched::new("people hit", metrics::people_hit, tally, Worse::Any),
    Watched::new("vehicles through red", metrics::vehicle_red_lights, tally, Worse::Any),
];

/// The figures that changed on the seeds that both sides ran.
///
/// Any change to a crowd's code reshuffles its outcomes as a new seed would, so a small loss is a
/// regression only if it stands out among the `combinations` compared. A large one needs no
/// interval: over a quarter on every seed, or over a half on the only one.
pub(super) fn changes(pair: Pair, threshold: f64, combinations: usize) -> Vec<OutcomeChange> {
    let runs: Vec<_> = same_seed(pair)
        .filter_map(|[old, new]| Some([old.measurement()?, new.measurement()?]))
        .collect();
    let change = |Watched { name, metric, show, worse, events }: &Watched| {
        let seeds: Vec<[f64; 2]> =
            runs.iter().filter_map(|[old, new]| Some([metric(old)?, metric(new)?])).collect();
        let [old, new] = [0, 1].map(|side| average(seeds.iter().map(|seed| seed[side])));
        let (old, new) = (old?, new?);
        let sign = if matches!(worse, Worse::Lower) { -1.0 } else { 1.0 };
        let losses: Vec<f64> = seeds.iter().map(|[old, new]| sign * (new - old)).collect();
        let loss = Mean::of(&losses).estimate(FALSE_ALARMS / combinations as f64);
        let large = if losses.len() > 1 { 0.25 } else { 0.5 };
        let plain = losses.iter().all(|&loss| loss > large * old.max(new));
        let few = events.is_some_and(|events| {
            let sum = |side: usize| runs.iter().map(|run| events(&run[side].outcome) as f64).sum();
            let [old, new]: [f64; 2] = [sum(0), sum(1)];
            // Without an interval, only the count's own scatter says what chance can do.
            let chance = if loss.excludes(0.0) { 0.0 } else { BEYOND_CHANCE * (old + new).sqrt() };
            (new - old).abs() < chance.max(FEWEST_EVENTS)
        });
        let verdict = match worse {
            _ if loss.value <= threshold * old => Verdict::Same,
            Worse::Above(level) if new <= *level => Verdict::Same,
            Worse::Any if old == 0.0 => Verdict::Regressed,
            _ if !loss.excludes(0.0) && !plain => Verdict::Inconclusive(Doubt::RESHUFFLED),
            _ if few => Verdict::Inconclusive(Doubt::FEW),
            _ => Verdict::Regressed,
        };
        let text = format!("{name} {} → {}", show(old), show(new));
        (verdict != Verdict::Same || show(old) != show(new))
            .then_some(OutcomeChange { text, verdict })
    };
    WATCHED.iter().filter_map(change).collect()
}
