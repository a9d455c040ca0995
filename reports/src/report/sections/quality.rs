//! Cost against what the crowd achieved.

use std::collections::BTreeMap;

use super::marks::{look, name_with_awake, stack_axes};
use crate::analysis::{Axis, Metric, Point, Study, Subject, groups, label, metrics};
use crate::plots::{Chart, Heading, Ruler, Series};
use crate::report::document::Section;
use crate::statistics::{Estimate, average};

const MEASURES: [(&str, &str, Metric); 3] = [
    ("goals", "Goals per agent-minute (higher is better)", metrics::goal_rate),
    ("progress", "Progress in m/s (higher is better)", metrics::progress),
    ("overlap", "Overlap, % of agent-ticks (lower is better)", |run| {
        Some(100.0 * metrics::overlap(run)?)
    }),
];

pub(super) fn section(study: &Study, subjects: &[Subject]) -> Section {
    let mut section = Section::new("quality", "Cost against quality");
    for subject in subjects.iter().filter(|subject| !super::contest::policy_grows(subject)).take(4)
    {
        // Threads, SIMD and caches change the cost alone, so they are held as the reference has them.
        let alike = |point: &Point| {
            let (ours, reference) = (point.combination, subject.curve[0].combination);
            (ours.threads, &ours.simd, ours.cache)
                == (reference.threads, &reference.simd, reference.cache)
        };
        let sound: Vec<&Point> = subject
            .points
            .iter()
            .copied()
            .filter(|point| point.is_sound() && alike(point))
            .collect();
        let Some(points) = groups(&sound, &subject.axes).into_iter().max_by_key(Vec::len) else {
            continue;
        };
        let differs = |metric: Metric| {
            points.len() > 2 && points.iter().any(|p| p.mean(metric) != points[0].mean(metric))
        };
        let mut measures: Vec<_> =
            MEASURES.into_iter().filter(|measure| differs(measure.2)).collect();
        if measures.len() == 3 {
            measures.remove(1);
        }
        for (name, title, metric) in measures {
            let heading = Heading::new(
                &format!("quality {name} {}", subject.name),
                format!("Cost against {name}"),
                subject.setting(&points),
            );
            let x = Ruler::log("Mean ns per agent-tick");
            section.plot(
                Chart::new(heading, x, Ruler::linear(title), series(study, &points, metric))
                    .scattered(tags(&points, metric))
                    .draw(),
            );
        }
    }
    section.note("Each mark is one combination that ran to the end. A layer that does less always looks faster, so read across for cost and up for what it bought.");
    section
}

/// Coloured by the axis that explains most of the differences in the measure.
fn series<'a>(study: &Study, points: &[&'a Point<'a>], metric: Metric) -> Vec<Series> {
    let by_choice = |axis: &Axis| {
        let mut choices = BTreeMap::<_, Vec<&Point>>::new();
        points.iter().for_each(|&p| choices.entry(axis.order(p.combination)).or_default().push(p));
        choices.into_values().collect::<Vec<_>>()
    };
    let level = |points: &[&Point]| {
        average(points.iter().filter_map(|point| point.mean(metric))).unwrap_or(0.0)
    };
    let explained = |axis: &Axis| -> f64 {
        by_choice(axis)
            .iter()
            .map(|alike| alike.len() as f64 * (level(alike) - level(points)).powi(2))
            .sum()
    };
    let Some(axis) =
        stack_axes(points).into_iter().max_by(|a, b| explained(a).total_cmp(&explained(b)))
    else {
        return Vec::new();
    };
    let axes = std::slice::from_ref(&axis);
    let mark = |point: &&Point| Some((point.cost()?, Some(Estimate::exact(point.mean(metric)?))));
    let one = |alike: &Vec<&Point>| Series {
        name: if axis == Axis::Lod {
            name_with_awake(alike[0], axes)
        } else {
            label(alike[0], axes)
        },
        look: look(study, axes, alike[0]),
        points: alike.iter().filter_map(mark).collect(),
    };
    by_choice(&axis).iter().map(one).collect()
}

/// Names for the simplest stacks first, and among those for the ones furthest from the default.
fn tags(points: &[&Point], metric: Metric) -> Vec<(f64, f64, String)> {
    let axes = stack_axes(points);
    let odd = |point: &Point| -> Vec<Axis> {
        axes.iter().filter(|axis| !axis.is_default(point.combination)).cloned().collect()
    };
    let name = |point: &Point| match odd(point).as_slice() {
        [] => "default stack".to_owned(),
        odd => name_with_awake(point, odd),
    };
    let cost = |point: &Point| point.cost().unwrap_or(0.0);
    let mut order = points.to_vec();
    order.sort_by_key(|point| {
        (odd(point).len(), (-1e3 * (cost(point) / cost(points[0])).ln().abs()) as i64)
    });
    let tag = |point: &&Point| Some((cost(point), point.mean(metric)?, name(point)));
    order.iter().filter_map(tag).collect()
}
