//! Arranges trials into the things that can fairly be compared.

mod axis;
mod capacity;
pub(crate) mod metrics;
mod point;
mod subject;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use axis::Axis;
pub(crate) use capacity::{Capacity, Crossing};
pub(crate) use point::{Metric, Point};
pub(crate) use subject::{Subject, groups, label, varying};

use crate::results::{Machine, Method, Results, Role, Trial};

const DEFAULT_BUDGETS_MS: [f64; 3] = [2.0, 1.0, 4.0];

/// A machine, a build and a timing method. Timings from two of these are never pooled.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Setup<'a> {
    pub(crate) machine: &'a Machine,
    pub(crate) version: &'a str,
    pub(crate) profile: &'a str,
    pub(crate) method: Method,
    /// Set only when sweeps gave different inputs the same name.
    pub(crate) sweep: Option<&'a str>,
}

/// Results grouped by combination.
pub(crate) struct Study<'a> {
    pub(crate) results: &'a Results,
    /// The one with most runs first.
    pub(crate) setups: Vec<Setup<'a>>,
    pub(crate) points: Vec<Point<'a>>,
}

impl<'a> Study<'a> {
    pub(crate) fn new(results: &'a Results) -> Self {
        let apart = sweeps_disagree(&results.trials);
        let mut by_setup = BTreeMap::<Setup, Vec<&Trial>>::new();
        for trial in &results.trials {
            let from = &trial.provenance;
            let sweep = apart.then_some(trial.sweep.as_str());
            let setup = Setup {
                machine: &from.machine,
                version: &from.version,
                profile: &from.profile,
                method: from.method,
                sweep,
            };
            by_setup.entry(setup).or_default().push(trial);
        }
        let mut by_setup: Vec<_> = by_setup.into_iter().collect();
        by_setup.sort_by_key(|(_, trials)| std::cmp::Reverse(trials.len()));
        let mut points = Vec::new();
        for (setup, (_, trials)) in by_setup.iter().enumerate() {
            let mut by_combination = BTreeMap::<_, Vec<&Trial>>::new();
            for trial in trials {
                by_combination.entry(&trial.combination).or_default().push(trial);
            }
            points.extend(by_combination.into_values().map(|trials| Point::new(setup, trials)));
        }
        points.sort_by_cached_key(Point::order);
        Self { results, setups: by_setup.into_iter().map(|(setup, _)| setup).collect(), points }
    }

    /// The tick budgets to answer for, in milliseconds; the first leads.
    pub(crate) fn budgets_ms(&self) -> &[f64] {
        let mut asked = self.results.sweeps.iter().map(|sweep| sweep.budgets_ms.as_slice());
        let budgets = asked.find(|budgets| !budgets.is_empty()).unwrap_or(&DEFAULT_BUDGETS_MS);
        &budgets[..budgets.len().min(6)]
    }

    /// Each scenario on each setup, the most thoroughly swept first.
    pub(crate) fn subjects(&self) -> Vec<Subject<'_>> {
        let mut grids = BTreeMap::<_, Vec<&Point>>::new();
        for point in self.points.iter().filter(|point| point.combination.role == Role::Grid) {
            grids.entry((point.setup, &point.combination.scenario)).or_default().push(point);
        }
        let mut subjects: Vec<_> =
            grids.into_values().map(|points| Subject::new(self.place(points[0]), points)).collect();
        subjects.sort_by_key(|subject| {
            let sizes = subject.curve.iter().filter(|point| point.is_sound()).count();
            let breadth =
                (sizes, subject.points.len(), subject.curve[0].combination.scenario == "town");
            (sizes == 0, subject.curve[0].setup, std::cmp::Reverse(breadth))
        });
        subjects
    }

    /// A point's scenario, and its setup if there are several.
    pub(crate) fn place(&self, point: &Point) -> String {
        let scenario = &point.combination.scenario;
        match self.setups.len() {
            1 => scenario.clone(),
            _ => format!("{scenario} on {}", self.setup_name(point.setup)),
        }
    }

    /// As little as tells a setup from the others.
    pub(crate) fn setup_name(&self, index: usize) -> String {
        let setup = &self.setups[index];
        let differs = |same: &dyn Fn(&Setup) -> bool| {
            self.setups.iter().any(|other| other.machine.cpu == setup.machine.cpu && !same(other))
        };
        let mut name = match differs(&|other| other.machine == setup.machine) {
            true => setup.machine.to_string(),
            false => setup.machine.cpu.clone(),
        };
        if differs(&|other| (other.version, other.profile) == (setup.version, setup.profile)) {
            name += &format!(", {} {}", setup.version, setup.profile);
        }
        if self.setups.iter().any(|other| other.method != setup.method) {
            name += &format!(", {}", method_name(setup.method));
        }
        if let Some(sweep) = setup.sweep {
            name += &format!(", sweep {}", sweep.chars().take(8).collect::<String>());
        }
        name
    }

    /// The one grid point that a control is a copy of.
    pub(crate) fn twin(&self, control: &Point) -> Option<&Point<'a>> {
        let copy = crate::results::Combination { role: Role::Grid, ..control.combination.clone() };
        self.points.iter().find(|point| point.setup == control.setup && *point.combination == copy)
    }
}

pub(crate) fn method_name(method: Method) -> &'static str {
    match method {
        Method::SinglePass => "single pass",
        Method::BestOfReplays => "best of replays",
    }
}

/// Whether two sweeps ran one combination on what were not the same inputs.
fn sweeps_disagree(trials: &[Trial]) -> bool {
    let mut inputs = BTreeMap::<_, BTreeMap<&str, BTreeSet<&str>>>::new();
    for trial in trials.iter().filter(|trial| trial.measurement().is_some()) {
        let sweeps = inputs.entry((&trial.provenance.machine, &trial.combination)).or_default();
        sweeps.entry(&trial.sweep).or_default().insert(&trial.provenance.inputs_hash);
    }
    inputs.values().any(|sweeps| {
        sweeps.values().zip(sweeps.values().skip(1)).any(|(one, other)| one.is_disjoint(other))
    })
}
