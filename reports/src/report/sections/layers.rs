//! Where the time goes, and how each layer's share grows with the crowd.

use super::marks::{crowd_ruler, layer_bars, name_with_awake};
use crate::analysis::{Axis, PARTS, Point, Subject, metrics, part_cost, part_name, varying};
use crate::numbers::{count, figure, listed, percent, times, with_interval};
use crate::plots::palette::LAYER_COLOURS;
use crate::plots::{Chart, Heading, Look, Plot, Ruler, Series};
use crate::report::document::{Cell, Section, TableOf};
use crate::statistics::{Estimate, growth};

/// A layer under this share of the tick is mostly the clock's own noise.
const SMALLEST_SHARE: f64 = 0.005;
/// The crowd present must grow by this factor along a curve for an exponent to mean anything.
const LEAST_GROWTH: f64 = 1.05;

pub(super) fn section(subjects: &[Subject]) -> Section {
    let mut section = Section::new("layers", "Cost by layer");
    for (index, subject) in subjects.iter().enumerate() {
        let curve: Vec<&Point> =
            subject.curve.iter().copied().filter(|point| point.is_sound()).collect();
        let Some(&largest) = curve.last().filter(|_| index == 0 || curve.len() > 1) else {
            continue;
        };
        if index == 0
            && let Some(text) = limits(&curve)
        {
            section.finding("What limits it", &text, &subject.setting(&[largest]));
        }
        section.plot(bars(subject, largest));
        if curve.len() > 1 {
            section.plot(growth_plot(subject, &curve));
            growth_table(&mut section, subject, &curve);
        }
        if index == 0 {
            work_table(&mut section, subject, &curve);
        }
    }
    if subjects.iter().any(|subject| subject.curve.len() > 1) {
        section.note(
        "An exponent of 1 means that a layer's time grows linearly with the crowd, and 2 that it is \
         quadratic. The fit holds only between the sizes measured.",
    );
    }
    section
}

fn limits(curve: &[&Point]) -> Option<String> {
    let largest = curve.last()?;
    let layers = largest.limiting_layers();
    let (&(first, share), rest) = layers.split_first()?;
    let rest = rest.iter().take(2).map(|(name, share)| format!("{name} ({})", percent(*share)));
    let mut text = format!("The {first} layer takes {} of the tick", percent(share));
    text += &if layers.len() > 1 { format!(", then {}.", listed(rest)) } else { ".".to_owned() };
    if let Some(exponent) = exponent(curve, metrics::cost).filter(|e| e.interval.is_some()) {
        text += &growth_sentence(exponent);
    }
    Some(text)
}

/// What the exponent means to someone about to double their crowd.
fn growth_sentence(exponent: Estimate) -> String {
    let doubled = with_interval(exponent.map(f64::exp2), times);
    let pace = match exponent.excludes(1.0) {
        _ if exponent.ends().iter().all(|end| (end - 1.0).abs() < 0.1) => "The tick grows linearly",
        false => "The tick may grow linearly, but it would take more seeds to be sure",
        true if exponent.value > 1.0 => "The tick grows faster than the crowd",
        true => "The tick grows more slowly than the crowd",
    };
    format!(" {pace}: twice the agents take {doubled} as long.")
}

fn two_places(value: f64) -> String {
    format!("{value:.2}").replace('-', "−")
}

/// The exponent of time per tick against the crowd, from a cost per agent.
fn exponent(
    curve: &[&Point],
    cost: impl Fn(&crate::results::Measurement) -> Option<f64> + Copy,
) -> Option<Estimate> {
    let size = |point: &&Point| Some((point.mean(metrics::mean_crowd)?, point.values(cost)));
    let costs: Vec<(f64, _)> = curve.iter().map(size).collect::<Option<_>>()?;
    if costs.last()?.0 < LEAST_GROWTH * costs[0].0 {
        return None;
    }
    Some(growth(&costs)?.map(|per_agent| per_agent + 1.0))
}

/// The reference stack at each size, and each LOD at its largest.
fn bars(subject: &Subject, largest: &Point) -> Plot {
    let is_lod_twin = |point: &&Point| {
        let axes = varying(&[point, largest]);
        !axes.is_empty() && axes.iter().all(Axis::is_lod)
    };
    let twins = subject.points.iter().copied().filter(is_lod_twin);
    let points: Vec<&Point> = subject.curve.iter().copied().chain(twins).collect();
    let axes = varying(&points);
    let named: Vec<_> =
        points.iter().map(|&point| (name_with_awake(point, &axes), point)).collect();
    let title = "Cost by layer, in mean ns per agent-tick";
    layer_bars(
        Heading::new(&format!("layers {}", subject.name), title, subject.setting(&points)),
        &named,
    )
}

fn notable_layers(curve: &[&Point]) -> Vec<usize> {
    let matters = |layer: usize, costs: [f64; PARTS]| {
        costs[layer] > SMALLEST_SHARE * costs.iter().sum::<f64>()
    };
    (0..PARTS).filter(|&layer| curve.iter().any(|point| matters(layer, point.layers()))).collect()
}

/// A layer's part of [`Point::layers`], which the bars and tables show, with its own interval.
fn layer_cost(point: &Point, layer: usize) -> Option<Estimate> {
    let own = point.typical(|run| part_cost(run, layer))?;
    let scale = point.layers()[layer] / own.value;
    Some(if scale.is_finite() { own.map(|ns| ns * scale) } else { own })
}

fn growth_plot(subject: &Subject, curve: &[&Point]) -> Plot {
    let series = |layer: usize| Series {
        name: part_name(layer).to_owned(),
        look: Look { colour: LAYER_COLOURS[layer], shape: layer, dashes: 0 },
        points: (curve.iter())
            .map(|point| (point.present() as f64, layer_cost(point, layer)))
            .collect(),
    };
    let title = "Each layer's cost per agent as the crowd grows";
    let heading =
        Heading::new(&format!("layer growth {}", subject.name), title, subject.setting(curve));
    let series = notable_layers(curve).into_iter().map(series).collect();
    Chart::new(heading, crowd_ruler(), Ruler::log("Mean ns per agent-tick"), series).draw()
}

fn growth_table(section: &mut Section, subject: &Subject, curve: &[&Point]) {
    let (layers, ends) = (notable_layers(curve), [curve[0], curve[curve.len() - 1]]);
    let fit = |layer: usize| exponent(curve, move |run| part_cost(run, layer));
    let mut table =
        TableOf::new(format!("Growth of each layer: {}", subject.setting(curve)), &layers)
            .column("Layer", |&layer| Cell::text(part_name(layer)));
    for end in ends {
        let head = format!("At {}|ns/agent-tick", count(end.present()));
        table = table.column(&head, |&layer| Cell::estimate(layer_cost(end, layer), figure));
    }
    section.table(
        table
            .column("Exponent|of the crowd", |&layer| Cell::estimate(fit(layer), two_places))
            .done(),
    );
}

fn work_table<'a>(section: &mut Section, subject: &Subject, curve: &[&'a Point<'a>]) {
    let counts = [
        ("Neighbour tests", "neighbour_tests"),
        ("Decisions", "decisions"),
        ("Plan expansions", "plan_expansions"),
        ("Route searches", "route_searches"),
        ("Route expansions", "route_expansions"),
    ];
    let caption = format!(
        "Work per agent-tick, which is the same on any machine: {}",
        subject.setting(curve)
    );
    let mut table = TableOf::new(caption, curve).named("Crowd", &[Axis::Agents]);
    for (head, name) in counts {
        let mean = |point: &&Point| point.mean(|run| metrics::work_per_agent_tick(run, name));
        table = table.column(head, |point| Cell::number(mean(point), figure));
    }
    let table = table
        .averaged("Allocations|per tick", |run| run.memory?.allocations_per_tick, figure)
        .done();
    if table.columns.len() > 1 {
        section.table(table);
    }
}
