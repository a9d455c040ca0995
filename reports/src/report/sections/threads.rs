//! What more threads give.

use crate::analysis::{Axis, Point, Study, Subject, groups, label, metrics};
use crate::numbers::{count, percent, times, with_interval};
use crate::plots::palette::{GREY, ramp};
use crate::plots::{Chart, Heading, Look, Plot, Ruler, Series};
use crate::report::document::{Cell, Section, TableOf};
use crate::statistics::Estimate;

pub(super) fn section(study: &Study, subjects: &[Subject]) -> Section {
    let mut section = Section::new("threads", "Thread scaling");
    for subject in subjects {
        let mut sizes = groups(&subject.slice(&[Axis::Threads]), &[Axis::Threads]);
        sizes.retain(|rivals| rivals.len() > 1 && rivals[0].combination.threads == 1);
        let points = sizes.concat();
        let Some(first) = points.first() else { continue };
        let setting = subject.setting(&points);
        if let Some(text) = sentence(study, &sizes) {
            section.answer("Threads", &text, &setting);
        }
        let cores = study.setups[first.setup].machine.cores;
        let heading = Heading::new(
            &format!("threads {}", subject.name),
            "Speed-up over one thread",
            format!("{setting}; logical cores: {cores}"),
        );
        section.plot(plot(heading, &sizes));
        let gain = |point: &Point| {
            speed_up(sizes.iter().find(|rivals| rivals[0].agents() == point.agents())?[0], point)
        };
        let table = TableOf::new(format!("Against one thread: {setting}"), &points)
            .named("Run", &[Axis::Agents, Axis::Threads])
            .p99()
            .column("Speed-up|of the mean tick", |point| Cell::estimate(gain(point), times))
            .column("Efficiency", |p| {
                Cell::number(gain(p).map(|g| g.value / f64::from(p.combination.threads)), percent)
            })
            .column("Awake|of agents", |point| super::columns::awake_cell(point));
        section.table(table.done());
    }
    section
}

fn speed_up(single: &Point, point: &Point) -> Option<Estimate> {
    match point.combination.threads {
        1 => point.is_sound().then_some(Estimate::exact(1.0)),
        _ => single.over(point, metrics::cost),
    }
}

fn sentence(study: &Study, sizes: &[Vec<&Point>]) -> Option<String> {
    let most = sizes.last()?.last()?;
    let gain = |rivals: &Vec<&Point>| {
        let point =
            rivals.iter().find(|point| point.combination.threads == most.combination.threads)?;
        Some((speed_up(rivals[0], point)?, count(point.present())))
    };
    let mut gains = sizes.iter().filter_map(gain);
    let ends = std::iter::once(gains.next_back()?).chain(gains.next());
    let say = |((gain, agents), who): ((Estimate, String), String)| {
        let ratio = with_interval(gain, times);
        match gain.interval.is_some() && !gain.excludes(1.0) {
            true => format!("At {agents} agents, {who} make no measurable difference: {ratio}."),
            false => format!("At {agents} agents, {who} run {ratio} as fast as one."),
        }
    };
    let who = [label(most, &[Axis::Threads]), "they".to_owned()];
    let mut text = ends.zip(who).map(say).collect::<Vec<_>>().join(" ");
    if most.combination.threads > study.setups[most.setup].machine.cores {
        text += " That is more threads than this machine has cores.";
    }
    let diverge =
        |rivals: &Vec<&Point>| rivals.iter().any(|point| point.ends_as(rivals[0]) == Some(false));
    if sizes.iter().any(diverge) {
        text += " The state hash changes with the thread count, which is a bug.";
    }
    Some(text)
}

/// Crowd sizes are ordered, so they take shades rather than the choices' colours.
fn plot(heading: Heading, sizes: &[Vec<&Point>]) -> Plot {
    let threads = |point: &Point| f64::from(point.combination.threads);
    let one = |(index, rivals): (usize, &Vec<&Point>)| Series {
        name: label(rivals[0], &[Axis::Agents]),
        look: Look {
            colour: ramp(0.35 + 0.65 * (index + 1) as f64 / sizes.len() as f64),
            shape: index,
            dashes: 0,
        },
        points: rivals.iter().map(|point| (threads(point), speed_up(rivals[0], point))).collect(),
    };
    let most = sizes.iter().flatten().map(|point| threads(point)).fold(1.0, f64::max);
    let ideal = Series {
        name: "ideal".to_owned(),
        look: Look { colour: GREY, shape: 3, dashes: 1 },
        points: [1.0, most].map(|threads| (threads, Some(Estimate::exact(threads)))).to_vec(),
    };
    let series = sizes.iter().enumerate().map(one).chain([ideal]).collect();
    Chart::new(
        heading,
        Ruler::log("Threads").ticked_at_values(),
        Ruler::log("Speed-up (×)"),
        series,
    )
    .draw()
}
