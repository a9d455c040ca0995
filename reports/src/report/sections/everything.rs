//! Every combination in one table.

use super::columns::{agents_cell, faults_cell};
use crate::analysis::{Axis, Point, Study, metrics, varying};
use crate::numbers::{bytes, counted};
use crate::report::document::{Cell, Section, TableOf};
use crate::results::Role;

pub(super) fn section(study: &Study, scenarios_left_out: usize) -> Section {
    let mut section = Section::new("table", "Every combination");
    let points: Vec<&Point> = study.points.iter().collect();
    let axes: Vec<Axis> =
        varying(&points).into_iter().filter(|axis| *axis != Axis::Agents).collect();
    let role = |point: &Point| match &point.combination.role {
        Role::Grid => None,
        Role::Control => Some("control".to_owned()),
        Role::Step { name, .. } | Role::Published { name, .. } => Some(name.clone()),
    };
    let table = TableOf::new(counted(points.len(), "combination"), &points)
        .named("Stack", &axes)
        .column("Scenario", |point| Cell {
            obvious: role(point).is_none() && study.place(point) == study.place(points[0]),
            ..Cell::text(study.place(point)).noted(role(point))
        })
        .column("Agents", |point| agents_cell(point))
        .timed("p50 tick|ms", metrics::p50)
        .p99()
        .timed("Cost|ns/agent-tick", metrics::cost)
        .outcomes()
        .averaged("Memory|peak", metrics::peak_bytes, bytes)
        .column("Faults", |point| faults_cell(point));
    if scenarios_left_out > 0 {
        let scenarios = counted(scenarios_left_out, "more scenario");
        section
            .text(format!("This table also holds {scenarios} that the sections above leave out."));
    }
    section.table(table.done());
    section.note("Click a column's head to sort by it. results.csv has every figure of every run.");
    section
}
