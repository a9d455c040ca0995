//! Changes in operation counts, which one seed makes the same on every machine.

use std::collections::{BTreeMap, BTreeSet};

use super::verdict::{Doubt, Verdict};
use super::{BEYOND_CHANCE, Pair, same_seed};
use crate::results::Measurement;
use crate::statistics::{FALSE_ALARMS, Mean};

/// For each counter. A regression is one tail of an interval, and must also pass the threshold and
/// the count's own scatter, so all the counters together stay under the usual rate.
const FALSE_ALARMS_EACH: f64 = FALSE_ALARMS / 2.0;
/// A rise of fewer operations than this in a run costs nothing, whatever its percentage.
const FEWEST_OPERATIONS: f64 = 30.0;
/// A rise of this share on every seed needs no interval.
const PLAIN_RISE: f64 = 1.0 / 3.0;

/// A counter whose operations take time.
struct Cost {
    name: &'static str,
    /// The counter of the events that its operations come in. One long search is thousands of
    /// expansions, so their sum is only as steady as the number of searches.
    events: &'static str,
}

/// Any other counter is shown and not judged: cache hits, goals, spawns and waits are no work, and
/// a cache that hits less shows in the expansions.
const COSTS: [Cost; 9] = [
    Cost { name: "decisions", events: "decisions" },
    Cost { name: "evaluations", events: "evaluations" },
    Cost { name: "plan_requests", events: "plan_requests" },
    Cost { name: "plans", events: "plans" },
    Cost { name: "plan_expansions", events: "plans" },
    Cost { name: "route_searches", events: "route_searches" },
    Cost { name: "route_fallbacks", events: "route_fallbacks" },
    Cost { name: "route_expansions", events: "route_searches" },
    Cost { name: "neighbour_tests", events: "neighbour_tests" },
];

#[derive(Clone, Debug)]
pub(super) struct WorkChange {
    pub(super) name: String,
    /// Old and new, in operations a run.
    pub(super) counts: [f64; 2],
    /// New over old per agent-tick, less one. Infinite where there were none.
    pub(super) change: f64,
    /// None for a counter that is no cost.
    pub(super) verdict: Option<Verdict>,
}

/// One counter on one seed and one side, summed over the combinations compared.
#[derive(Clone, Copy, Default)]
struct Tally {
    operations: f64,
    events: f64,
    agent_ticks: f64,
    runs: f64,
}

impl Tally {
    fn plus(self, other: Self) -> Self {
        Self {
            operations: self.operations + other.operations,
            events: self.events + other.events,
            agent_ticks: self.agent_ticks + other.agent_ticks,
            runs: self.runs + other.runs,
        }
    }

    fn rate(&self) -> f64 {
        self.operations / self.agent_ticks.max(1.0)
    }
}

fn runs<'a>(pairs: &[Pair<'a>]) -> Vec<(u64, [&'a Measurement; 2])> {
    let trials = pairs.iter().flat_map(|&pair| same_seed(pair));
    trials
        .filter_map(|[old, new]| Some((old.seed, [old.measurement()?, new.measurement()?])))
        .collect()
}

/// The counters that changed over `pairs` together, one of `judged` such sets. A seed is one
/// observation, since many combinations of a sweep move the very same crowd.
pub(super) fn changes(pairs: &[Pair], threshold: f64, judged: usize) -> Vec<WorkChange> {
    let runs = runs(pairs);
    let same_crowd = runs.iter().all(|(_, [old, new])| old.state_hash == new.state_hash);
    let names: BTreeSet<&String> = runs.iter().flat_map(|(_, [old, _])| old.work.keys()).collect();
    let change = |name: &String| {
        let cost = COSTS.iter().find(|cost| cost.name == name);
        let seeds = tallies(&runs, name, cost.map_or(name, |cost| cost.events));
        let [old, new] = totals(&seeds);
        let verdict = |_| match same_crowd {
            true => exact([old, new], threshold),
            false => reshuffled(&seeds, threshold, FALSE_ALARMS_EACH / judged as f64),
        };
        (old.rate() != new.rate()).then(|| WorkChange {
            name: name.clone(),
            counts: [old, new].map(|side| side.operations / side.runs),
            change: new.rate() / old.rate() - 1.0,
            verdict: cost.map(verdict),
        })
    };
    names.into_iter().filter_map(change).collect()
}

/// The counters that only the old side has, and only the new: a missing count is not a zero.
pub(super) fn unmatched<'a>(pairs: &[Pair<'a>]) -> [BTreeSet<&'a String>; 2] {
    let runs = runs(pairs);
    let only = |ours: &'a Measurement, theirs: &'a Measurement| {
        ours.work.keys().filter(|name| !theirs.work.contains_key(*name))
    };
    [0, 1].map(|side| runs.iter().flat_map(|(_, run)| only(run[side], run[1 - side])).collect())
}

fn tallies(runs: &[(u64, [&Measurement; 2])], name: &str, events: &str) -> Vec<[Tally; 2]> {
    let tally = |run: &Measurement| {
        let operations = *run.work.get(name)? as f64;
        let events = run.work.get(events).map_or(operations, |&events| events as f64);
        Some(Tally { operations, events, agent_ticks: run.agent_ticks as f64, runs: 1.0 })
    };
    let mut seeds = BTreeMap::<u64, [Tally; 2]>::new();
    for (seed, sides) in runs {
        if let [Some(old), Some(new)] = sides.map(tally) {
            let sums = seeds.entry(*seed).or_default();
            *sums = [sums[0].plus(old), sums[1].plus(new)];
        }
    }
    seeds.into_values().collect()
}

fn totals(seeds: &[[Tally; 2]]) -> [Tally; 2] {
    [0, 1].map(|side| seeds.iter().map(|seed| seed[side]).fold(Tally::default(), Tally::plus))
}

/// The crowd did just the same on both sides, so all of a change is the code's doing.
fn exact([old, new]: [Tally; 2], threshold: f64) -> Verdict {
    if new.rate() < old.rate() {
        Verdict::Better
    } else if new.rate() <= (1.0 + threshold) * old.rate() {
        Verdict::Worse
    } else if (new.rate() - old.rate()) * new.agent_ticks < FEWEST_OPERATIONS * new.runs {
        Verdict::Inconclusive(Doubt::FEW)
    } else {
        Verdict::Regressed
    }
}

/// The crowd went another way, which moves every count as a new seed would.
fn reshuffled(seeds: &[[Tally; 2]], threshold: f64, false_alarms: f64) -> Verdict {
    let [old, new] = totals(seeds);
    // One is added so that a count of none has a logarithm.
    let log = |side: &Tally| ((side.operations + 1.0) / side.agent_ticks.max(1.0)).ln();
    let gaps: Vec<f64> = seeds.iter().map(|[old, new]| log(new) - log(old)).collect();
    let chance = (1.0 / old.events.max(1.0) + 1.0 / new.events.max(1.0)).sqrt();
    let plain = |sign: f64| gaps.iter().all(|gap| sign * gap > PLAIN_RISE.ln_1p());
    let certain = (log(&new) - log(&old)).abs() > BEYOND_CHANCE * chance
        && (Mean::of(&gaps).estimate(false_alarms).excludes(0.0) || plain(1.0) || plain(-1.0));
    match exact([old, new], threshold) {
        verdict if certain => verdict,
        Verdict::Regressed => Verdict::Inconclusive(Doubt::RESHUFFLED),
        few @ Verdict::Inconclusive(_) => few,
        _ => Verdict::Same,
    }
}
