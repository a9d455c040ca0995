//! One combination on one setup, with all its repeats.

use std::collections::{BTreeMap, BTreeSet};

use super::{Axis, PARTS, metrics, part_cost, part_name};
use crate::numbers::{count, percent, tally};
use crate::results::{Cache, Combination, Measurement, Method, Status, Trial};
use crate::statistics::{BySeed, Estimate, average, paired_ratio, typical};

/// One figure of a run, if the run has it.
pub(crate) type Metric = fn(&Measurement) -> Option<f64>;

/// Past these a crowd no longer works, whatever it costs. `throng validate` holds the same overlap.
const MOST_STUCK_SHARE: f64 = 0.005;
const MOST_STUCK_VEHICLES: f64 = 0.01;
const MOST_NO_PLAN_SHARE: f64 = 0.005;
const MOST_OVERLAP_SHARE: f64 = 0.001;
/// Under this share of the crowd asked for, the window has missed some of it.
const NEARLY_ALL: f64 = 0.9;

pub(crate) struct Point<'a> {
    /// Its index in [`Study::setups`](super::Study::setups).
    pub(crate) setup: usize,
    pub(crate) combination: &'a Combination,
    /// In the order of their repeats.
    pub(crate) trials: Vec<&'a Trial>,
}

impl<'a> Point<'a> {
    pub(super) fn new(setup: usize, mut trials: Vec<&'a Trial>) -> Self {
        // The time orders two measurements of one run, whichever was read first.
        let time = |trial: &Trial| trial.measurement().map(|run| run.tick_ms.p50.to_bits());
        trials.sort_by_key(|trial| (trial.repeat, trial.seed, time(trial)));
        Self { setup, combination: &trials[0].combination, trials }
    }

    pub(super) fn order(&self) -> impl Ord + use<> {
        let parameters = self.combination.parameters.keys().cloned().map(Axis::Parameter);
        let axes = Axis::STACK.into_iter().chain(parameters);
        let stack: Vec<_> = axes.map(|axis| (axis.order(self.combination), axis)).collect();
        let Combination { scenario, role, agents, .. } = self.combination;
        (self.setup, role.clone(), scenario.clone(), stack, *agents)
    }

    pub(crate) fn runs(&self) -> impl Iterator<Item = &'a Measurement> {
        self.trials.iter().filter_map(|trial| trial.measurement())
    }

    /// Whether every repeat ran to the end. The survivors of a time limit are the fast ones, so
    /// a point with any failure enters no ranking and no curve.
    pub(crate) fn is_sound(&self) -> bool {
        self.runs().count() == self.trials.len()
    }

    /// Whether a run stopped with an error, as against passing its time limit.
    pub(crate) fn failed(&self) -> bool {
        self.trials.iter().any(|trial| matches!(trial.status, Status::Failed { .. }))
    }

    /// Seeds, which are fewer than the runs where a sweep was measured twice.
    pub(crate) fn seeds(&self) -> usize {
        self.trials.iter().map(|trial| trial.seed).collect::<BTreeSet<_>>().len()
    }

    pub(crate) fn method(&self) -> Method {
        self.trials[0].provenance.method
    }

    /// Such as "failed" or "1 of 3 timed out".
    pub(crate) fn trouble(&self) -> Option<String> {
        let broken = self.trials.len() - self.runs().count();
        let ending = if self.failed() { "failed" } else { "timed out" };
        match broken {
            0 => None,
            _ if broken == self.trials.len() => Some(ending.to_owned()),
            _ => Some(format!("{broken} of {} {ending}", self.trials.len())),
        }
    }

    /// The crowd asked for, or the scenario's own if none was.
    pub(crate) fn agents(&self) -> u64 {
        match self.combination.agents {
            0 => self.runs().map(|run| run.agents).max().unwrap_or(0),
            asked => asked,
        }
    }

    /// The most agents that were there at once in the timed window, on every seed. Curves and
    /// capacities rest on this, since late arrivals and early leavers cost nothing.
    pub(crate) fn present(&self) -> u64 {
        self.runs().map(|run| run.agents).min().unwrap_or(self.combination.agents)
    }

    /// "1,100 present", if that is well short of the crowd asked for.
    pub(crate) fn shortfall(&self) -> Option<String> {
        ((self.present() as f64) < NEARLY_ALL * self.agents() as f64)
            .then(|| format!("{} present", count(self.present())))
    }

    pub(crate) fn is_cold(&self) -> bool {
        self.combination.cache == Cache::Cold
    }

    /// Whether any run's replays ended while its times were still falling.
    pub(crate) fn is_unsettled(&self) -> bool {
        self.runs().any(|run| run.replays.is_some_and(|replays| !replays.settled))
    }

    /// Its value on an axis in words, with the agents present where they fall short.
    pub(crate) fn label(&self, axis: &Axis) -> String {
        match self.shortfall().filter(|_| *axis == Axis::Agents) {
            Some(present) => format!("{} ({present})", axis.label(self.combination)),
            None => axis.label(self.combination),
        }
    }

    /// A seed is one observation, so a seed that was measured again gives the mean of its runs.
    pub(crate) fn by_seed(&self, metric: impl Fn(&Measurement) -> Option<f64>) -> BySeed {
        let mut seeds = BTreeMap::<u64, Vec<f64>>::new();
        for trial in &self.trials {
            let value = trial.measurement().and_then(&metric).filter(|value| value.is_finite());
            seeds.entry(trial.seed).or_default().extend(value);
        }
        seeds.into_iter().filter_map(|(seed, runs)| Some((seed, average(runs)?))).collect()
    }

    /// One for each seed.
    pub(crate) fn values(&self, metric: impl Fn(&Measurement) -> Option<f64>) -> Vec<f64> {
        self.by_seed(metric).into_values().collect()
    }

    /// How many times as large a figure is here as at `other`, if both ran to the end.
    pub(crate) fn over(&self, other: &Point, metric: Metric) -> Option<Estimate> {
        paired_ratio(&self.by_seed(metric), &other.by_seed(metric))
            .filter(|_| self.is_sound() && other.is_sound())
    }

    /// Whether both ended in the same state on every seed that they share, if they share any.
    pub(crate) fn ends_as(&self, other: &Point) -> Option<bool> {
        let both = self.trials.iter().flat_map(|ours| {
            other.trials.iter().filter(|theirs| theirs.seed == ours.seed).filter_map(|theirs| {
                Some(ours.measurement()?.state_hash == theirs.measurement()?.state_hash)
            })
        });
        both.min()
    }

    /// For times.
    pub(crate) fn typical(&self, metric: impl Fn(&Measurement) -> Option<f64>) -> Option<Estimate> {
        let values = self.values(metric);
        (!values.is_empty()).then(|| typical(&values))
    }

    /// For counts and shares.
    pub(crate) fn mean(&self, metric: impl Fn(&Measurement) -> Option<f64>) -> Option<f64> {
        average(self.values(metric))
    }

    /// The typical nanoseconds per agent-tick.
    pub(crate) fn cost(&self) -> Option<f64> {
        Some(self.typical(metrics::cost)?.value)
    }

    /// [`Self::cost`], shared among the layers as their means are, so that parts and whole agree.
    pub(crate) fn layers(&self) -> [f64; PARTS] {
        let mean = |layer: usize| self.mean(|run| part_cost(run, layer)).unwrap_or(0.0);
        let means: [f64; PARTS] = std::array::from_fn(mean);
        let scale = self.cost().unwrap_or(0.0) / means.iter().sum::<f64>();
        means.map(|mean| if scale.is_finite() { mean * scale } else { 0.0 })
    }

    /// The length of the run in simulated seconds, if it was so short that only the quicker trips
    /// could end in it. Trip times are then too low.
    pub(crate) fn too_short_for_trips(&self) -> Option<f64> {
        let length = self.mean(|run| Some(run.warm_up_s + run.seconds))?;
        (self.mean(|run| run.town?.trip_p95_s)? > 0.7 * length).then_some(length)
    }

    /// The costliest layers first, each with its share of the layers' time.
    pub(crate) fn limiting_layers(&self) -> Vec<(&'static str, f64)> {
        let costs = self.layers();
        let total: f64 = costs.iter().sum();
        let mut shares: Vec<_> =
            (0..PARTS).map(part_name).zip(costs.map(|cost| cost / total)).collect();
        shares.retain(|&(_, share)| share > 0.0);
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        shares
    }

    /// "12% awake", wherever LOD is on.
    pub(crate) fn awake(&self) -> Option<String> {
        let share = self.mean(metrics::awake).map(percent);
        let words =
            share.map_or("share awake unknown".to_owned(), |share| format!("{share} awake"));
        (!Axis::Lod.is_default(self.combination) && self.runs().next().is_some()).then_some(words)
    }

    /// The ways in which this crowd did not work, a clause each.
    pub(crate) fn faults(&self) -> Vec<String> {
        let over = |metric: Metric, limit: f64| self.mean(metric).filter(|&mean| mean > limit);
        // Far agents skip avoidance by design, so with LOD on, the agents in view are judged.
        let (overlap, whose): (Metric, _) = match self.mean(metrics::overlap_in_view) {
            Some(_) if self.awake().is_some() => (metrics::overlap_in_view, "high-tier agents"),
            _ => (metrics::overlap, "agents"),
        };
        let shares = [
            (over(overlap, MOST_OVERLAP_SHARE), whose, "overlapped"),
            (over(metrics::stuck_share, MOST_STUCK_SHARE), "agents", "got stuck"),
            (over(metrics::no_plan_share, MOST_NO_PLAN_SHARE), "agents", "had no plan for 30 s"),
            (over(metrics::stuck_vehicle_share, MOST_STUCK_VEHICLES), "vehicles", "got stuck"),
        ];
        let shares =
            shares.map(|(share, whose, did)| Some(format!("{} of {whose} {did}", percent(share?))));
        let counts: [(Metric, &str, &str); 7] = [
            (metrics::outside, "agent", "left the walkable area"),
            (metrics::red_lights, "crossing", "began on red"),
            (metrics::leaked_claims, "claim", "leaked"),
            (metrics::collisions, "pair", "of vehicles collided"),
            (metrics::people_hit, "agent", "touched a moving vehicle"),
            (metrics::vehicle_red_lights, "vehicle", "ran a red light"),
            (metrics::vehicles_removed, "jammed vehicle", "had to be taken off the map"),
        ];
        let counts = counts.map(|(metric, noun, did)| {
            let mean = over(metric, 0.0)?;
            Some(format!("{} {noun}{} {did}", tally(mean), if mean == 1.0 { "" } else { "s" }))
        });
        shares.into_iter().chain(counts).flatten().collect()
    }
}
