//! Crowds projected onto devices, answers measured on them, and throttling.

use super::caveats::{cache_state, caveat};
use super::columns::awake_cell;
use super::marks::stack_axes;
use super::scaling::{capacity_cell, rising_budgets, warm_cell};
use super::searches;
use crate::analysis::{Capacity, Crossing, Point, Study, Subject, label, metrics};
use crate::numbers::{figure, listed, plain, tally, times, with_interval};
use crate::plots::palette::{GREY, choice};
use crate::plots::{Bar, Bars, Chart, Heading, Look, Plot, Ruler, Series};
use crate::report::document::{Cell, Section, TableOf};
use crate::results::{Calibration, Device};
use crate::statistics::Estimate;

const MOST_DEVICES: usize = 12;

/// The devices onto which a point can be projected, fastest first: none unless it ran as one core of
/// a phone would.
pub(super) fn devices_for<'a>(study: &Study<'a>, point: &Point) -> Vec<&'a Device> {
    let measured = point.trials.iter().filter(|trial| trial.measurement().is_some());
    let widest = measured.map(|trial| trial.provenance.simd_bits).max().unwrap_or(0);
    let is_projected = point.combination.runs_as_on_a_phone(widest);
    let host = study.setups[point.setup].machine;
    let ours = study.results.devices.iter().filter(|device| device.host == *host);
    let mut devices: Vec<_> = ours.filter(|_| is_projected).collect();
    devices.sort_by(|a, b| a.slowdown.total_cmp(&b.slowdown));
    devices.truncate(MOST_DEVICES);
    devices
}

/// A time on the host as one on `device`. The range covers the noise and the scaling.
pub(super) fn projected(time: Estimate, device: &Device) -> Estimate {
    let [low, high] = time.ends();
    let interval = Some([low * device.slowdown_low, high * device.slowdown_high]);
    Estimate { value: time.value * device.slowdown, interval }
}

fn slowdown(device: &Device) -> Estimate {
    Estimate { value: device.slowdown, interval: Some([device.slowdown_low, device.slowdown_high]) }
}

pub(super) fn section(study: &Study, subjects: &[Subject]) -> Section {
    let mut section = Section::new("devices", "Devices");
    for subject in subjects {
        let projectable = |c: &Vec<&Point>| {
            c.len() > 1 && c[0].is_sound() && !devices_for(study, c[0]).is_empty()
        };
        let mut curves: Vec<_> = subject.curves().into_iter().filter(projectable).collect();
        if curves.iter().any(|curve| curve[0].is_cold()) {
            curves.retain(|curve| curve[0].is_cold());
        }
        // Scalar code stands in only where 128-bit vectors were not measured.
        let bits = |curve: &Vec<&Point>| curve[0].trials[0].provenance.simd_bits;
        let widest = curves.iter().map(bits).max();
        curves.retain(|curve| Some(bits(curve)) == widest);
        curves.truncate(4);
        projections(&mut section, study, subject, &curves);
        if curves.is_empty() {
            single_crowd(&mut section, study, subject);
        }
    }
    if !section.blocks.is_empty()
        || study.points.iter().any(|point| !devices_for(study, point).is_empty())
    {
        basis(&mut section, study);
    }
    searches::add(&mut section, &study.results.budgets);
    for calibration in study.results.calibrations.iter().filter(|c| c.soak.len() > 1).take(4) {
        section.plot(soak_plot(calibration));
    }
    section
}

fn projections<'a>(
    section: &mut Section,
    study: &Study,
    subject: &Subject,
    curves: &[Vec<&'a Point<'a>>],
) {
    let Some(first) = curves.first() else { return };
    let (devices, budget, all) =
        (devices_for(study, first[0]), study.budgets_ms()[0], curves.concat());
    let fit = |device: &Device| Capacity::scaled(first, budget, slowdown(device));
    let on = |device: &Device| Some(format!("{} on {}", fit(device)?.words(), device.name));
    let mut ends = vec![devices[0], devices[devices.len() - 1]];
    ends.dedup();
    let warm = |device: &&Device| Capacity::if_warm(first, budget, slowdown(device));
    let warm = listed(ends.iter().filter_map(warm).map(|capacity| capacity.crowd.words()));
    let text = format!(
        "Projected, not measured: {} ms holds {}, {}{}.{}",
        plain(budget),
        listed(ends.iter().filter_map(|device| on(device))),
        cache_state(first[0]),
        if warm.is_empty() { warm } else { format!("; {warm} with warm ones") },
        fit(devices[0]).map(|capacity| caveat(capacity.nearest)).unwrap_or_default(),
    );
    section.answer("Devices", &text, &subject.setting(first));
    for curve in curves.iter().filter(|curve| {
        Capacity::scaled(curve, budget, slowdown(devices[0]))
            .is_some_and(|c| !matches!(c.crowd, Crossing::Under(_)))
    }) {
        section.plot(device_bars(study, subject, curve, &devices));
    }
    let axes = stack_axes(&all);
    let rows: Vec<_> = curves
        .iter()
        .flat_map(|curve| devices.iter().map(move |&device| (device, curve)))
        .collect();
    let mut table = TableOf::new(
        format!("Projected largest crowds: {}", setting_with_caches(subject, &all)),
        &rows,
    )
    .column("Device", |(device, _)| Cell::text(&device.name).noted(device.class.clone()))
    .column("Stack", |(_, curve)| {
        Cell::text(if axes.is_empty() { String::new() } else { label(curve[0], &axes) })
    });
    for ms in rising_budgets(study) {
        let head = format!("In {} ms|agents, projected", plain(ms));
        table = table.column(&head, |(device, curve)| {
            capacity_cell(Capacity::scaled(curve, ms, slowdown(device)))
        });
    }
    let head = format!("If warm|agents in {} ms", plain(budget));
    let table = table.column(&head, |(device, curve)| warm_cell(curve, budget, slowdown(device)));
    let table = table.column("Awake|of agents", |(device, curve)| {
        Capacity::scaled(curve, budget, slowdown(device))
            .map_or_else(Cell::default, |c| awake_cell(c.nearest))
    });
    section.table(table.in_summary(true).done());
}

/// A plot or a table may be pasted far from the sentence that says its times are warm.
fn setting_with_caches(subject: &Subject, points: &[&Point]) -> String {
    subject.setting(points) + if points[0].is_cold() { "" } else { ", warm caches" }
}

/// With one crowd size there is no largest crowd to find, but its tick can be projected.
fn single_crowd(section: &mut Section, study: &Study, subject: &Subject) {
    let points = subject.curves().into_iter().flatten();
    let like_a_phone = points.filter(|it| it.is_sound() && !devices_for(study, it).is_empty());
    let Some(point) = like_a_phone.min_by_key(|point| !point.is_cold()) else { return };
    let Some(tick) = point.typical(metrics::p99) else { return };
    let on = |device: &Device| {
        format!("{} ms on {}", with_interval(projected(tick, device), figure), device.name)
    };
    let warm = (point.typical(metrics::warm_p99))
        .map(|warm| format!("; warm, it takes {} as long", times(warm.value / tick.value)));
    let text = format!(
        "Projected, not measured: the p99 tick is {}, {}{}. Sweep two or more sizes to find the largest crowd.{}",
        listed(devices_for(study, point).into_iter().map(on)),
        cache_state(point),
        warm.unwrap_or_default(),
        caveat(point),
    );
    section.answer("Devices", &text, &subject.setting(&[point]));
}

fn device_bars<'a>(
    study: &Study,
    subject: &Subject,
    curve: &[&'a Point<'a>],
    devices: &[&Device],
) -> Plot {
    let budget = study.budgets_ms()[0];
    let bar = |device: &&Device| {
        let capacity = Capacity::scaled(curve, budget, slowdown(device))?;
        let awake = capacity.nearest.awake().map_or(String::new(), |awake| format!(" ({awake})"));
        // A crowd smaller than any measured has no length to draw.
        let length = |crowd| {
            if matches!(crowd, Crossing::Under(_)) { 0.0 } else { Crossing::agents(crowd) }
        };
        Some(Bar {
            name: format!("{}{awake}", device.name),
            parts: vec![(length(capacity.crowd), GREY)],
            interval: capacity.range.map(|ends| ends.map(length)).filter(|[low, high]| low < high),
            figure: format!("{} agents", capacity.crowd.short()),
        })
    };
    let title = format!("Projected: the largest crowd in {} ms", plain(budget));
    let heading = Heading::new(
        &format!("devices {}", subject.name),
        title,
        setting_with_caches(subject, curve),
    );
    Bars { heading, legend: Vec::new(), bars: devices.iter().filter_map(bar).collect() }.draw()
}

fn basis(section: &mut Section, study: &Study) {
    let table = TableOf::new("The basis of the projections", &study.results.devices)
        .column("Device", |device| Cell::text(&device.name).noted(device.class.clone()))
        .column("Score|single core", |device| Cell::number(Some(device.score.round()), tally))
        .column("Tick time|against the host", |device| {
            Cell::estimate(Some(slowdown(device)), times)
        })
        .column("Host", |device| Cell::text(&device.host.cpu))
        .column("Source", |device| Cell::text(&device.source));
    section.table(table.done());
    section.note(
        "A projection scales the host's times, on one thread with SIMD of 128 bits at most, by a ratio of \
         single-core scores. Its range covers that ratio and the noise. A little core or a hot phone can be \
         slower still, so measure on the device before you commit to a figure.",
    );
}

fn soak_plot(calibration: &Calibration) -> Plot {
    let points = calibration
        .soak
        .iter()
        .map(|&[seconds, ms]| (seconds, Some(Estimate::exact(ms))))
        .collect();
    let series = Series {
        name: String::new(),
        look: Look { colour: choice(0), shape: 0, dashes: 0 },
        points,
    };
    let heading = Heading::new(
        "soak",
        "Measured: the calibration workload under sustained load",
        calibration.machine.to_string(),
    );
    let [x, y] =
        ["Time since the start (s)", "Workload (ms); a rise is throttling"].map(Ruler::linear);
    Chart::new(heading, x, y, vec![series]).without_markers().draw()
}
