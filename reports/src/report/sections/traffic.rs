//! What vehicles cost, beside how they flow.

use std::collections::BTreeMap;

use super::caveats::caveat;
use super::columns::faults_cell;
use super::marks::look;
use crate::analysis::{Axis, Metric, Point, Study, Subject, groups, label, metrics, varying};
use crate::numbers::{figure, percent, tally, with_interval};
use crate::plots::{Chart, Heading, Plot, Ruler, Series};
use crate::report::document::{Cell, Section, TableOf};

const KM_AN_HOUR: f64 = 3.6;

pub(super) fn section(study: &Study, subjects: &[Subject]) -> Section {
    let mut section = Section::new("traffic", "Traffic");
    for subject in subjects {
        let is_driven =
            |point: &&Point| point.is_sound() && point.mean(metrics::vehicles).is_some();
        let points: Vec<&Point> = subject.points.iter().copied().filter(is_driven).collect();
        // Of equals the last is taken, and the defaults come first.
        let Some(&busiest) = points.iter().rev().max_by_key(|it| (vehicles(it), it.agents()))
        else {
            continue;
        };
        if let Some(text) = sentences(busiest) {
            section.answer("Traffic", &text, &subject.setting(&[busiest]));
        }
        let alike: Vec<_> =
            points.iter().copied().filter(|point| point.agents() == busiest.agents()).collect();
        if alike.iter().any(|point| vehicles(point) != vehicles(busiest)) {
            let speed: Metric = |run| Some(metrics::vehicle_speed(run)? * KM_AN_HOUR);
            let plots = [
                ("cost", Ruler::log("Mean ms a tick"), metrics::traffic_ms as Metric),
                ("speed", Ruler::linear("Mean km/h, standing included"), speed),
            ];
            for (name, ruler, metric) in plots {
                section.plot(plot(study, subject, &alike, name, ruler, metric));
            }
        }
        table(&mut section, subject, &points);
    }
    section.note(
        "Vehicles and people come out of one tick. Elsewhere in this report, traffic is a layer whose \
         time is divided among the people, so that the layers add up to the whole.",
    );
    section
}

fn vehicles(point: &Point) -> u64 {
    point.mean(metrics::vehicles).unwrap_or_default().round() as u64
}

fn sentences(point: &Point) -> Option<String> {
    let share = point.limiting_layers().into_iter().find(|layer| layer.0 == "traffic")?.1;
    Some(format!(
        "{} vehicles take {} ms of the mean tick, or {} of it, and average {} km/h.{}",
        tally(vehicles(point) as f64),
        with_interval(point.typical(metrics::traffic_ms)?, figure),
        percent(share),
        figure(point.mean(metrics::vehicle_speed)? * KM_AN_HOUR),
        caveat(point),
    ))
}

fn plot<'a>(
    study: &Study,
    subject: &Subject,
    points: &[&'a Point<'a>],
    name: &str,
    ruler: Ruler,
    metric: Metric,
) -> Plot {
    let sets_count = |axis: &Axis| ["traffic.count", "traffic.per_km"].contains(&axis.name());
    let (counts, axes): (Vec<_>, Vec<_>) = varying(points).into_iter().partition(sets_count);
    let series = groups(points, &counts).into_iter().map(|curve| {
        let by_count: BTreeMap<_, _> =
            curve.iter().map(|it| (vehicles(it), it.typical(metric))).collect();
        Series {
            name: if axes.is_empty() { String::new() } else { label(curve[0], &axes) },
            look: look(study, &axes, curve[0]),
            points: by_count.into_iter().map(|(count, value)| (count as f64, value)).collect(),
        }
    });
    let file = format!("traffic {name} {}", subject.name);
    let heading = Heading::new(&file, format!("The {name} of traffic"), subject.setting(points));
    Chart::new(heading, Ruler::log("Vehicles").ticked_at_values(), ruler, series.collect()).draw()
}

fn table<'a>(section: &mut Section, subject: &Subject, points: &[&'a Point<'a>]) {
    let table = TableOf::new(format!("Cost beside flow: {}", subject.setting(points)), points)
        .named("Stack", &varying(points))
        .averaged("Vehicles|most at once", metrics::vehicles, |count| tally(count.round()))
        .averaged(
            "Density|per km of lane",
            |run| metrics::per(metrics::vehicles(run)?, run.traffic?.lane_km),
            figure,
        )
        .timed("Traffic|mean ms", metrics::traffic_ms)
        .timed("Cost|ns/vehicle-tick", metrics::vehicle_cost)
        .timed("Whole tick|p99, ms", metrics::p99)
        .averaged("Speed|km/h", |run| Some(metrics::vehicle_speed(run)? * KM_AN_HOUR), figure)
        .averaged(
            "Trips|per minute",
            |run| metrics::per(60.0 * run.traffic?.trips as f64, run.seconds),
            figure,
        )
        .column("Stuck|of vehicles", |point| {
            Cell::number(point.mean(metrics::stuck_vehicle_share), percent)
        })
        .column("Faults", |point| faults_cell(point));
    section.table(table.in_summary(true).done());
}
