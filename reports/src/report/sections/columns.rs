//! The columns that keep a cost honest, for any table whose rows are combinations.

use crate::analysis::{Axis, Metric, Point, label, metrics};
use crate::numbers::{figure, percent, tally};
use crate::report::document::{Cell, TableOf};

impl<'a> TableOf<'_, &'a Point<'a>> {
    /// Names each row by its values on `axes`, and marks those that did not run.
    pub(super) fn named(self, head: &str, axes: &[Axis]) -> Self {
        self.column(head, |point| name_cell(point, label(point, axes)))
    }

    /// A time with its interval.
    pub(super) fn timed(self, head: &str, metric: Metric) -> Self {
        self.column(head, |p| Cell::estimate(p.typical(metric).filter(|_| p.is_sound()), figure))
    }

    /// A mean over the repeats.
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
            .column("Overlap|of agent-ticks", |point| overlap_cell(point))
            .averaged("Stuck|of agents", metrics::stuck_share, percent)
    }
}

pub(super) fn name_cell(point: &Point, name: String) -> Cell {
    let trouble = point.trouble().map(|trouble| format!("✕ {trouble}"));
    Cell::text(name).alarm_if(trouble.is_some()).noted(trouble)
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
