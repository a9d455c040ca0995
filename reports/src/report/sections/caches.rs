//! What a game's frame costs the tick by clearing the caches.

use super::columns::name_cell;
use crate::analysis::{Axis, Metric, Point, Study, Subject, label, metrics, varying};
use crate::numbers::{count, listed, times, with_interval};
use crate::report::document::{Cell, Section, TableOf};
use crate::statistics::{Estimate, paired_ratio};

pub(super) fn section(study: &Study, subjects: &[Subject]) -> Section {
    let mut section = Section::new("caches", "Cold caches against warm");
    for subject in subjects {
        let timed_twice = |point: &&Point| penalty(point).is_some();
        let points: Vec<&Point> = subject.points.iter().copied().filter(timed_twice).collect();
        if points.is_empty() {
            continue;
        }
        let curve = subject.coldest(&subject.curve);
        if let Some(text) = sentence(&curve) {
            section.answer("Cold caches", &text, &subject.setting(&curve));
        }
        let mut axes = varying(&points);
        if !axes.contains(&Axis::Agents) {
            axes.push(Axis::Agents);
        }
        let caption = format!("The same ticks, cold and warm: {}", study.place(points[0]));
        let mut table = TableOf::new(caption, &points)
            .column("Run", |point| name_cell(point, label(point, &axes)));
        let ticks: [(&str, Metric); 4] = [
            ("Cold p50|ms", metrics::p50),
            ("Warm p50|ms", metrics::warm_p50),
            ("Cold p99|ms", metrics::p99),
            ("Warm p99|ms", metrics::warm_p99),
        ];
        for (head, metric) in ticks {
            table = table.timed(head, metric);
        }
        let table = table.column("Cold over warm|p50", |p| Cell::estimate(penalty(p), times));
        section.table(table.done());
    }
    section.note(
        "Between two ticks a game draws, animates and plays sound, which pushes the crowd out of the \
         caches. A cold run clears them before each tick; a warm run finds them as the last tick left them.",
    );
    section
}

/// The median tick cold over the same tick warm.
fn penalty(point: &Point) -> Option<Estimate> {
    paired_ratio(&point.by_seed(metrics::p50), &point.by_seed(metrics::warm_p50))
        .filter(|_| point.is_sound())
}

fn sentence(curve: &[&Point]) -> Option<String> {
    let at = |point: &&Point| {
        let ratio = with_interval(penalty(point)?, times);
        Some(format!("{ratio} as long at {} agents", count(point.present())))
    };
    let mut sizes = curve.iter().filter_map(at);
    let ends = std::iter::once(sizes.next()?).chain(sizes.next_back());
    Some(format!("Started cold instead of warm, the median tick takes {}.", listed(ends)))
}
