//! The spread of tick times, and the worst frame.

use std::collections::BTreeSet;

use super::columns::{awake_cell, name_cell};
use super::marks::{look, name_with_awake, stack_axes};
use crate::analysis::{
    Axis, PARTS, Point, Study, Subject, label, metrics, part_name, parts_along, varying,
};
use crate::numbers::{count, figure, listed, times};
use crate::plots::{Chart, Heading, Plot, Ruler, Series, draw_timeline};
use crate::report::document::{Cell, Section, TableOf};
use crate::results::{Measurement, Timeline};
use crate::statistics::{Estimate, median};

const MOST_TIMELINES: usize = 12;
/// The multiple of the median tick that the work budgets aim to keep a spike under.
const SPIKE: f64 = 3.0;

fn timed_run<'a>(point: &Point<'a>) -> Option<(&'a Measurement, &'a Timeline)> {
    point
        .runs()
        .find_map(|run| Some((run, run.timeline.as_ref().filter(|t| !t.layers_us.is_empty())?)))
}

/// The names of the events within a point's timed window.
fn events<'a>(point: &Point<'a>) -> Vec<&'a str> {
    let Some((run, timeline)) = timed_run(point) else { return Vec::new() };
    let window = timeline.start_s..=timeline.start_s + run.seconds;
    let within = timeline.marks.iter().filter(|mark| window.contains(&mark.time_s));
    let names: BTreeSet<_> = within.map(|mark| mark.name.as_str()).collect();
    names.into_iter().take(3).collect()
}

pub(super) fn has_events(point: &Point) -> bool {
    !events(point).is_empty()
}

pub(super) fn spread(study: &Study, subjects: &[Subject]) -> Section {
    let mut section = Section::new("ticks", "Tick distribution and timeline");
    for subject in
        subjects.iter().filter(|s| !s.points.iter().any(|point| has_events(point))).take(1)
    {
        let Some(&largest) = subject.curve.iter().rfind(|point| point.is_sound()) else { continue };
        let near = |point: &&Point| {
            point.is_sound()
                && point.agents() == largest.agents()
                && stack_axes(&[point, largest]).len() <= 1
        };
        let near: Vec<&Point> = subject.points.iter().copied().filter(near).collect();
        let axis = stack_axes(&near).into_iter().max_by_key(|axis| *axis == Axis::Lod);
        let rivals: Vec<&Point> = near
            .into_iter()
            .filter(|p| stack_axes(&[p, largest]).iter().all(|a| Some(a) == axis.as_ref()))
            .collect();
        if largest.runs().any(|run| !run.distribution.is_empty()) {
            section.plot(distribution(study, subject, &rivals));
        }
        timeline(subject, largest, 0.0).into_iter().for_each(|plot| section.plot(plot));
    }
    section
}

fn distribution(study: &Study, subject: &Subject, points: &[&Point]) -> Plot {
    let axes = stack_axes(points);
    let series = |point: &&Point| {
        let percentiles =
            point.runs().next().map(|run| run.distribution.clone()).unwrap_or_default();
        let at = |percentile: f64| {
            point.values(|run| Some(run.distribution.iter().find(|pair| pair[0] == percentile)?[1]))
        };
        let points = percentiles
            .iter()
            .map(|pair| (pair[0], Some(Estimate::exact(median(&at(pair[0]))))))
            .collect();
        Series { name: name_with_awake(point, &axes), look: look(study, &axes, point), points }
    };
    let subtitle = format!("{}; the median of the seeds", subject.setting(points));
    let heading = Heading::new(
        &format!("distribution {}", subject.name),
        "Distribution of tick times",
        subtitle,
    );
    let series = points.iter().map(series).collect();
    Chart::new(heading, Ruler::linear("Percentile"), Ruler::log("Tick (ms)"), series).draw()
}

fn timeline(subject: &Subject, point: &Point, ceiling_ms: f64) -> Option<Plot> {
    let (run, timeline) = timed_run(point)?;
    let awake = point.awake().map_or(String::new(), |awake| format!(", {awake}"));
    let subtitle = format!("{}{awake}; one run", subject.setting(&[point]));
    let heading =
        Heading::new(&format!("timeline {}", subject.name), "Tick timeline by layer", subtitle);
    let levels =
        [(SPIKE * run.tick_ms.p50, format!("{SPIKE}× p50")), (run.tick_ms.p50, "p50".to_owned())];
    Some(draw_timeline(&heading, timeline, &levels, ceiling_ms))
}

pub(super) fn worst_frame<'a>(subjects: &[Subject<'a>]) -> Section {
    let mut section = Section::new("worst-frame", "The worst frame");
    let mut rows: Vec<(&Subject, &Point)> = Vec::new();
    for subject in subjects.iter().filter(|s| s.points.iter().any(|point| has_events(point))) {
        rows.extend(subject.points.iter().map(|&point| (subject, point)));
    }
    for &(subject, point) in rows.iter().take(MOST_TIMELINES) {
        let alike = subject.points.iter().filter(|other| other.agents() == point.agents());
        let ceiling =
            alike.filter_map(|other| Some(timed_run(other)?.0.tick_ms.max)).fold(0.0, f64::max);
        timeline(subject, point, ceiling).into_iter().for_each(|plot| section.plot(plot));
    }
    let spikes = |rows: &[(&Subject, &Point)]| {
        let subject = rows[0].0;
        let spike = |(_, point): &(&Subject, &Point)| {
            let axes = varying(&subject.points);
            let with = if axes.is_empty() {
                String::new()
            } else {
                format!(" with {}", label(point, &axes))
            };
            Some(format!("{} the median{with}", times(worst(point)?)))
        };
        let spikes = listed(rows.iter().filter_map(spike).take(3));
        (!spikes.is_empty())
            .then(|| format!("On {}, the slowest tick takes {spikes}.", subject.name))
    };
    let spikes: Vec<String> =
        rows.chunk_by(|a, b| a.0.name == b.0.name).filter_map(spikes).take(4).collect();
    if !spikes.is_empty() {
        let text = spikes.join(" ");
        let crowds: BTreeSet<u64> = rows.iter().map(|(_, point)| point.present()).collect();
        section.finding(
            "Worst frame",
            &text,
            &format!("{} agents", listed(crowds.into_iter().map(count))),
        );
    }
    wait_table(&mut section, &rows);
    section.note(
        "Each seed has its slowest tick, and the table gives the median of those, so that one interruption \
         does not pass for the event's cost. A wait is the delay that a work budget causes, in simulated seconds.",
    );
    section
}

fn worst(point: &Point) -> Option<f64> {
    Some(median(&point.values(metrics::worst_over_median)))
        .filter(|worst| worst.is_finite() && point.is_sound())
}

/// The layer that took longest in the recorded run's slowest tick.
fn culprit(point: &Point) -> Option<&'static str> {
    let ticks = parts_along(timed_run(point)?.1);
    let slowest = ticks.iter().max_by(|a, b| a.iter().sum::<f32>().total_cmp(&b.iter().sum()))?;
    let usual =
        |layer: usize| median(&ticks.iter().map(|tick| f64::from(tick[layer])).collect::<Vec<_>>());
    let excess = |layer: usize| f64::from(slowest[layer]) - usual(layer);
    (0..PARTS).max_by(|&a, &b| excess(a).total_cmp(&excess(b))).map(part_name)
}

fn wait_table(section: &mut Section, rows: &[(&Subject, &Point)]) {
    let mut table = TableOf::new("Spikes, and the delay that spreads them", rows)
        .column("Run", |(subject, point)| name_cell(point, subject.setting(&[point])))
        .column("Event", |(_, point)| Cell::text(events(point).join(", ")))
        .column("p50 tick|ms", |(_, point)| Cell::estimate(point.typical(metrics::p50), figure))
        .column("Slowest|over p50", |(_, p)| {
            Cell::number(worst(p), times).alarm_if(worst(p) > Some(SPIKE))
        })
        .column("Spike in|layer", |(_, point)| Cell::text(culprit(point).unwrap_or_default()))
        .column("Awake|of agents", |(_, point)| awake_cell(point));
    for (head, queue) in [
        ("Spawn wait|mean s", "spawn"),
        ("Plan wait|mean s", "plan"),
        ("Route wait|mean s", "route"),
    ] {
        table = table.column(head, |(_, point)| {
            let longest =
                point.values(|run| run.waits.get(queue)?.max_s).into_iter().reduce(f64::max);
            Cell::number(point.mean(|run| Some(run.waits.get(queue)?.mean_s)), figure).noted(
                longest
                    .filter(|&seconds| seconds > 0.0)
                    .map(|seconds| format!("up to {}", figure(seconds))),
            )
        });
    }
    section.table(table.in_summary(true).done());
}
