//! Every combination of a scenario at a glance.

use std::collections::BTreeMap;

use super::marks::awake_along;
use crate::analysis::{Axis, Point, Subject, groups, label, metrics, varying};
use crate::numbers::count;
use crate::plots::{Heading, HeatMap, Tile};
use crate::report::document::Section;

const MOST_COLUMNS: usize = 8;
const ROWS_A_SHEET: usize = 36;
const MOST_SHEETS: usize = 6;

pub(super) fn section(subjects: &[Subject]) -> Section {
    let mut section = Section::new("heat-map", "Heat map");
    for subject in subjects {
        let axes = varying(&subject.points);
        if axes.len() > 1 && subject.points.len() > 5 {
            sheets(&mut section, subject, &axes);
        }
    }
    section
}

/// The columns' keys in order, each with a point that has it.
fn values<'a>(subject: &Subject<'a>, axis: &Axis) -> BTreeMap<(usize, i64, String), &'a Point<'a>> {
    subject.points.iter().map(|&point| (axis.order(point.combination), point)).collect()
}

fn sheets(section: &mut Section, subject: &Subject, axes: &[Axis]) {
    let fitting = axes.iter().filter(|axis| values(subject, axis).len() <= MOST_COLUMNS);
    let Some(across) =
        fitting.max_by_key(|&axis| (*axis == Axis::Agents, values(subject, axis).len()))
    else {
        return;
    };
    let (keys, down) = (
        values(subject, across),
        axes.iter().filter(|&a| a != across).cloned().collect::<Vec<_>>(),
    );
    let head = |point: &&Point| {
        if *across == Axis::Agents {
            count(point.agents())
        } else {
            across.label(point.combination)
        }
    };
    let columns: Vec<String> = keys.values().map(head).collect();
    let row = |points: Vec<&Point>| {
        let at = |key| points.iter().find(|point| &across.order(point.combination) == key);
        (
            label(points[0], &down) + &awake_along(&points),
            keys.keys().map(|key| at(key).map_or(Tile::NotRun, |p| tile(p))).collect(),
        )
    };
    let rows: Vec<(String, Vec<Tile>)> =
        groups(&subject.points, std::slice::from_ref(across)).into_iter().map(row).collect();
    let ticks = subject.points.iter().filter_map(|point| match tile(point) {
        Tile::Value(ms, _) if ms > 0.0 => Some(ms),
        _ => None,
    });
    let range =
        ticks.fold([f64::MAX, f64::MIN_POSITIVE], |[low, high], ms| [low.min(ms), high.max(ms)]);
    let sheets = rows.len().div_ceil(ROWS_A_SHEET);
    for (index, rows) in rows.chunks(rows.len().div_ceil(sheets)).take(MOST_SHEETS).enumerate() {
        let part = if sheets > 1 { format!(" ({} of {sheets})", index + 1) } else { String::new() };
        let title = format!("p99 tick in ms, by stack and {}{part}", across.name());
        let heading = Heading::new(
            &format!("heat map {}", subject.name),
            title,
            subject.setting(&subject.points),
        );
        section.plot(HeatMap { heading, columns: &columns, rows, range }.draw());
    }
    if sheets > MOST_SHEETS {
        section.note(
            "The other sheets are left out; the table of every combination has their figures.",
        );
    }
}

fn tile(point: &Point) -> Tile {
    match point.typical(metrics::p99) {
        Some(tick) if point.is_sound() => Tile::Value(tick.value, !point.faults().is_empty()),
        _ => Tile::Failed,
    }
}
