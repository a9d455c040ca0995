//! From combinations to the series and bars of a plot, each choice always in its own colour.

use std::collections::BTreeSet;

use crate::analysis::{Axis, Metric, PARTS, Point, Study, groups, label, part_name, varying};
use crate::numbers::{figure, plain};
use crate::plots::palette::{LAYER_COLOURS, choice};
use crate::plots::{Bar, Bars, Heading, Look, Plot, Ruler, Series};

/// A choice's place on its axis, the same throughout a report.
fn place(study: &Study, axis: &Axis, point: &Point) -> usize {
    let (familiar, value) = (axis.familiar(), axis.value(point.combination));
    familiar.iter().position(|&name| name == value).unwrap_or_else(|| {
        let others =
            study.points.iter().filter(|p| !familiar.contains(&axis.value(p.combination).as_str()));
        let others: BTreeSet<_> = others.map(|other| axis.order(other.combination)).collect();
        familiar.len() + others.range(..axis.order(point.combination)).count()
    })
}

/// The first axis sets colour and shape, and the second the dashes.
pub(super) fn look(study: &Study, axes: &[Axis], point: &Point) -> Look {
    let [first, second] =
        [0, 1].map(|index| axes.get(index).map_or(0, |axis| place(study, axis, point)));
    Look { colour: choice(first), shape: first, dashes: second }
}

/// The axes other than the crowd on which the points differ.
pub(super) fn stack_axes(points: &[&Point]) -> Vec<Axis> {
    varying(points).into_iter().filter(|axis| *axis != Axis::Agents).collect()
}

/// A point's name on `axes`, with the share awake wherever LOD is on.
pub(super) fn name_with_awake(point: &Point, axes: &[Axis]) -> String {
    let name = label(point, axes);
    point.awake().map_or(name.clone(), |awake| format!("{name} ({awake})"))
}

pub(super) fn crowd_ruler() -> Ruler {
    Ruler::log("Agents present").ticked_at_values()
}

/// One series for each stack among the points, against the crowd.
pub(super) fn by_crowd<'a>(study: &Study, points: &[&'a Point<'a>], metric: Metric) -> Vec<Series> {
    let axes = stack_axes(points);
    let series = |curve: Vec<&Point>| Series {
        name: label(curve[0], &axes) + &awake_along(&curve),
        look: look(study, &axes, curve[0]),
        points: (curve.iter())
            .map(|point| {
                (point.present() as f64, point.typical(metric).filter(|_| point.is_sound()))
            })
            .collect(),
    };
    groups(points, &[Axis::Agents]).into_iter().map(series).collect()
}

/// " (40% to 6% awake)" for a curve with LOD on.
pub(super) fn awake_along(curve: &[&Point]) -> String {
    let shares: Vec<String> = curve.iter().filter_map(|point| point.awake()).collect();
    match (shares.first(), shares.last()) {
        (Some(first), Some(last)) if first != last => {
            format!(" ({} to {last})", first.trim_end_matches(" awake"))
        }
        (Some(first), _) => format!(" ({first})"),
        _ => String::new(),
    }
}

/// The tick budgets, then whole frames at 60 and 30 frames a second.
pub(super) fn budget_levels(study: &Study) -> Vec<(f64, String)> {
    let budgets = study.budgets_ms().iter().map(|&ms| (ms, format!("{} ms", plain(ms))));
    budgets.chain([60.0, 30.0].map(|fps| (1000.0 / fps, format!("{fps} fps")))).collect()
}

pub(super) fn failed_bar(name: String, point: &Point) -> Option<Bar> {
    Some(Bar { name, figure: point.trouble()?, ..Bar::default() })
}

/// One bar for each rival on an axis, in nanoseconds, with its interval.
pub(super) fn rival_bars(
    study: &Study,
    heading: Heading,
    rivals: &[&Point],
    axis: &Axis,
    metric: Metric,
) -> Plot {
    let axes = std::slice::from_ref(axis);
    let bar = |point: &&Point| {
        let name = name_with_awake(point, axes);
        failed_bar(name.clone(), point).or_else(|| {
            let cost = point.typical(metric)?;
            let parts = vec![(cost.value, look(study, axes, point).colour)];
            Some(Bar {
                name,
                parts,
                interval: cost.interval,
                figure: format!("{} ns", figure(cost.value)),
            })
        })
    };
    Bars { heading, legend: Vec::new(), bars: rivals.iter().filter_map(bar).collect() }.draw()
}

/// One bar for each named point, split by layer.
pub(super) fn layer_bars(heading: Heading, points: &[(String, &Point)]) -> Plot {
    let bar = |(name, point): &(String, &Point)| {
        failed_bar(name.clone(), point).unwrap_or_else(|| Bar {
            name: name.clone(),
            parts: point.layers().into_iter().zip(LAYER_COLOURS).collect(),
            interval: None,
            figure: format!("{} ns", figure(point.layers().iter().sum())),
        })
    };
    let used =
        (0..PARTS).filter(|&part| points.iter().any(|(_, point)| point.layers()[part] > 0.0));
    let legend = used.map(|part| (LAYER_COLOURS[part], part_name(part).to_owned())).collect();
    Bars { heading, legend, bars: points.iter().map(bar).collect() }.draw()
}
