//! Crowds that others have published, and the share of a frame that Throng needs for each.

use super::caveats::caveat;
use super::devices::{devices_for, projected};
use super::marks::failed_bar;
use crate::analysis::{Axis, Point, Study, label, metrics};
use crate::numbers::{count, figure, percent, with_interval};
use crate::plots::palette::choice;
use crate::plots::{Bar, Bars, Heading};
use crate::report::document::{Cell, Section, TableOf};
use crate::results::Role;
use crate::statistics::Estimate;

pub(super) fn section(study: &Study) -> Section {
    let mut section = Section::new("published", "Published crowds");
    let mut crowds: Vec<&Point> = study
        .points
        .iter()
        .filter(|p| matches!(p.combination.role, Role::Published { .. }))
        .collect();
    if crowds.is_empty() {
        return section;
    }
    crowds.sort_by_key(|point| (point.setup, point.agents()));
    section.text(
        "These sizes come from whole frames of a game engine, drawing included, with no stated time budget. \
         Throng times the AI alone. It can say what share of a frame such a crowd needs, never that it beats those engines.",
    );
    for setup in crowds.chunk_by(|a, b| a.setup == b.setup) {
        if let Some(text) = sentence(study, setup) {
            section.finding("Published crowds", &text, &study.setup_name(setup[0].setup));
        }
        let heading = Heading::new(
            "published",
            "Measured: p99 tick of each published crowd",
            study.setup_name(setup[0].setup),
        );
        section.plot(
            Bars { heading, legend: Vec::new(), bars: setup.iter().map(|p| bar(p)).collect() }
                .draw(),
        );
    }
    for point in crowds.iter().take(40) {
        crowd(&mut section, study, point);
    }
    section
}

fn sentence(study: &Study, crowds: &[&Point]) -> Option<String> {
    let ran = crowds.iter().filter(|point| point.is_sound());
    let ticks = ran.filter_map(|point| Some((*point, point.typical(metrics::p99)?)));
    let (point, tick) = ticks.max_by(|a, b| a.1.value.total_cmp(&b.1.value))?;
    let Role::Published { name, .. } = &point.combination.role else { return None };
    let frame = |ms: f64| percent(ms * 30.0 / 1000.0);
    let mut text = format!(
        "The costliest published crowd that ran ({name}) needs {} of a 30 fps frame, for its AI alone",
        frame(tick.value)
    );
    if let Some(device) = devices_for(study, point).first() {
        let share = with_interval(projected(tick, device), frame);
        text += &format!(", and a projected {share} on {}", device.name);
    }
    let caches = match point.typical(metrics::warm_p99) {
        Some(warm) => format!("cold caches; warm, it needs {} here", frame(warm.value)),
        None if point.is_cold() => "cold caches".to_owned(),
        None => "warm caches, so a game will need more".to_owned(),
    };
    Some(format!("{text}. That is with {caches}.{}", caveat(point)))
}

fn bar(point: &Point) -> Bar {
    let Role::Published { name, .. } = &point.combination.role else { return Bar::default() };
    let awake = point.awake().map_or(String::new(), |awake| format!(", {awake}"));
    let name = format!("{name} (ours: {}{awake})", count(point.present()));
    let tick = point.typical(metrics::p99).unwrap_or(Estimate::exact(0.0));
    let figure = format!("{} ms", figure(tick.value));
    failed_bar(name.clone(), point).unwrap_or(Bar {
        name,
        parts: vec![(tick.value, choice(0))],
        interval: tick.interval,
        figure,
    })
}

fn crowd(section: &mut Section, study: &Study, point: &Point) {
    let Role::Published { name, source, note } = &point.combination.role else { return };
    section.heading(name.clone());
    let ours = format!("{} agents on {}", count(point.present()), study.place(point));
    section.text(format!(
        "Theirs: {source}. Ours: {ours}, with {}. {note}{}",
        label(point, &[]),
        caveat(point)
    ));
    let Some(tick) = point.typical(metrics::p99).filter(|_| point.is_sound()) else {
        return section
            .text(format!("✕ It did not run ({}).", point.trouble().unwrap_or_default()));
    };
    let devices = devices_for(study, point).into_iter();
    let on_devices = devices.map(|it| (it.name.clone(), "projected", projected(tick, it)));
    let rows: Vec<_> = std::iter::once((study.setup_name(point.setup), "measured", tick))
        .chain(on_devices)
        .collect();
    let share = |tick: &Estimate, fps: f64| {
        let share = tick.map(|ms| ms * fps / 1000.0);
        Cell::estimate(Some(share), percent).alarm_if(share.value > 1.0)
    };
    let table =
        TableOf::new(format!("One tick a frame: {ours}, {}", point.label(&Axis::Cache)), &rows)
            .column("Device", |row| Cell::text(&row.0))
            .column("Basis", |row| Cell::text(row.1))
            .column("p99 tick|ms", |row| Cell::estimate(Some(row.2), figure))
            .column("At 30 fps|of a frame", |row| share(&row.2, 30.0))
            .column("At 60 fps|of a frame", |row| share(&row.2, 60.0));
    section.table(table.done());
}
