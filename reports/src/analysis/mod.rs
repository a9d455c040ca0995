//! Arranges trials into the things that can fairly be compared.

mod axis;
mod capacity;
mod costs;
pub(crate) mod metrics;
mod point;
mod setup;
mod subject;

use std::collections::BTreeMap;

pub(crate) use axis::Axis;
pub(crate) use capacity::{Capacity, Crossing};
pub(crate) use costs::{PARTS, part_cost, part_name, parts_along};
pub(crate) use point::{Metric, Point};
pub(crate) use setup::{Setup, method_name};
pub(crate) use subject::{Subject, groups, label, varying, whole_stack};

use crate::results::{Results, Role, Trial};

const DEFAULT_BUDGETS_MS: [f64; 3] = [2.0, 1.0, 4.0];

/// Results grouped by combination.
pub(crate) struct Study<'a> {
    pub(crate) results: &'a Results,
    /// The main one first.
    pub(crate) setups: Vec<Setup<'a>>,
    pub(crate) points: Vec<Point<'a>>,
}

impl<'a> Study<'a> {
    pub(crate) fn new(results: &'a Results) -> Self {
        let by_setup = Setup::split(&results.trials);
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

    /// A point's scenario, and whatever tells its setup from the others.
    pub(crate) fn place(&self, point: &Point) -> String {
        let mut place = point.combination.scenario.clone();
        if let Some(sweep) = self.setups[point.setup].sweep {
            place += &format!(" of sweep {}", sweep.chars().take(8).collect::<String>());
        }
        if (1..self.setups.len()).any(|other| self.setup_name(other) != self.setup_name(0)) {
            place += &format!(" on {}", self.setup_name(point.setup));
        }
        place
    }

    /// As little as tells a setup's machine, build and method from the others'.
    pub(crate) fn setup_name(&self, index: usize) -> String {
        self.setups[index].name(&self.setups)
    }

    /// The one grid point that a control is a copy of.
    pub(crate) fn twin(&self, control: &Point) -> Option<&Point<'a>> {
        let copy = crate::results::Combination { role: Role::Grid, ..control.combination.clone() };
        self.points.iter().find(|point| point.setup == control.setup && *point.combination == copy)
    }
}
