//! The columns that keep a cost honest, for any table whose rows are combinations.

use crate::analysis::{Axis, Metric, Point, label, metrics, whole_stack};
use crate::numbers::{figure, percent, tally};
use crate::report::document::{Cell, TableOf};
use crate::results::Combination;

impl<'a> TableOf<'_, &'a Point<'a>> {
    /// Names each row by its values on `axes`, and marks those that did not run.
    pub(super) fn named(self, head: &str, axes: &[Axis]) -> Self {
        self.column(head, |point| name_cell(point, label(point, axes))).found_by_stack()
    }

    /// Lets the filter find a row by any of its choices, the defaults that its name leaves out too.
    pub(super) fn found_by_stack(self) -> Self {
        self.found_by(|point| {
            let Combination { scenario, agents, .. } = point.combination;
            format!("{scenario}, {}, {agents} agents", whole_stack(point))
        })
    }

    /// A time with its interval.
    pub(super) fn timed(self, head: &str, metric: Metric) -> Self {
        self.column(head, |p| Cell::estimate(p.typical(metric).filter(|_| p.is_sound()), figure))
    }

    /// The p99 tick, and beside it the ticks of a single replay where it is each tick's best.
    pub(super) fn p99(self) -> Self {
        let seen = |point: &Point, metric: Metric| Some(point.typical(metric)?.value);
        self.timed("p99 tick|ms", metrics::p99).column("As seen|p99, ms", |point| {
            let median = seen(point, metrics::p50_as_seen).map(|ms| format!("p50 {}", figure(ms)));
            Cell::number(seen(point, metrics::p99_as_seen).filter(|_| point.is_sound()), figure)
                .noted(median)
        })
    }

    /// A mean over the seeds.
    pub(super) fn averaged(self, head: &str, metric: Metric, show: fn(f64) -> String) -> Self {
        self.column(head, |point| {
            Cell::number(point.mean(metric).filter(|_| point.is_sound()), show)
        })
    }

    /// How much of the crowd was awake, and what it achieved.
    pub(super) fn outcomes(self) -> Self {
        self.column("Awake|of agents", |point| awake_cell(point))
            .averaged("Goals|per agent-min", metrics::goal_rate, figure)
            .averaged("Progress|m/s", metrics::progress, figure)
            .averaged("Exited", |run| metrics::exited(run).filter(|&n| n > 0.0), tally)
            .column("Despawned", |point| unless_zero(point, metrics::despawned, tally))
            .column("Overlap|of agent-ticks", |point| overlap_cell(point))
            .averaged("Stuck|of agents", metrics::stuck_share, percent)
            .column("No plan|of agents", |point| {
                unless_zero(point, metrics::no_plan_share, percent)
            })
    }
}

/// A mean whose column is left out while it is zero in every row.
fn unless_zero(point: &Point, metric: Metric, show: fn(f64) -> String) -> Cell {
    let mean = point.mean(metric).filter(|_| point.is_sound());
    Cell { obvious: mean == Some(0.0), ..Cell::number(mean, show) }
}

/// The crowd asked for, and those present where they fall short.
pub(super) fn agents_cell(point: &Point) -> Cell {
    let present = point.shortfall();
    Cell::number(Some(point.agents() as f64), tally).alarm_if(present.is_some()).noted(present)
}

pub(super) fn name_cell(point: &Point, name: String) -> Cell {
    let trouble = point.trouble().map(|trouble| format!("✕ {trouble}"));
    let unsettled = point.is_unsettled().then(|| "times not settled".to_owned());
    Cell::text(name).alarm_if(trouble.is_some()).noted(trouble.or(unsettled))
}

pub(super) fn awake_cell(point: &Point) -> Cell {
    match point.awake() {
        Some(_) => Cell::number(point.mean(metrics::awake), percent),
        None => Cell { obvious: true, ..Cell::number(point.runs().next().map(|_| 1.0), percent) },
    }
}

fn overlap_cell(point: &Point) -> Cell {
    let in_view = point.awake().and(point.mean(metrics::overlap_in_view));
    Cell::number(point.mean(metrics::overlap).filter(|_| point.is_sound()), percent)
        .noted(in_view.map(|share| format!("high tier {}", percent(share))))
}

/// What is wrong with a crowd, if anything.
pub(super) fn faults_cell(point: &Point) -> Cell {
    let faults = point.faults();
    Cell::text(faults.join("; ")).alarm_if(!faults.is_empty())
}
