//! How each selector grows with its policy, and each planner with its plans.

use std::collections::BTreeSet;

use super::decisions::{self, duration};
use super::marks::look;
use crate::analysis::{Axis, Point, Study, Subject, groups, label, metrics, varying};
use crate::numbers::{figure, listed, percent, tally, times};
use crate::plots::{Chart, Heading, Ruler, Series};
use crate::report::document::{Section, TableOf};
use crate::results::Measurement;
use crate::statistics::Estimate;

/// A parameter of the generated recipe.
struct Dimension {
    parameter: &'static str,
    topic: &'static str,
    /// What it counts.
    unit: &'static str,
    ruler: &'static str,
}

const DIMENSIONS: [Dimension; 2] = [
    Dimension {
        parameter: "recipe.depth",
        topic: "Plan depth",
        unit: "steps",
        ruler: "Steps in the plan",
    },
    Dimension {
        parameter: "recipe.ways",
        topic: "Number of actions",
        unit: "actions for each step",
        ruler: "Actions for each step",
    },
];

impl Dimension {
    fn axis(&self) -> Axis {
        Axis::Parameter(self.parameter.to_owned())
    }
}

fn goals(run: &Measurement) -> Option<f64> {
    Some(run.contest?.goals as f64).filter(|&goals| goals > 0.0)
}

/// Whether the sweep changes the number of goals in this scenario's behaviour.
pub(super) fn goals_grow(subject: &Subject) -> bool {
    let sizes: BTreeSet<_> =
        subject.points.iter().filter_map(|p| p.mean(goals).map(f64::to_bits)).collect();
    sizes.len() > 1
}

/// Whether it changes the size of the generated recipe.
pub(super) fn plans_grow(subject: &Subject) -> bool {
    DIMENSIONS.iter().any(|dimension| subject.axes.contains(&dimension.axis()))
}

/// The choices on one axis, over the sizes that some parameters give.
struct Curves<'a> {
    study: &'a Study<'a>,
    rivals: Axis,
    parameters: Vec<Axis>,
    points: Vec<&'a Point<'a>>,
}

impl<'a> Curves<'a> {
    fn new(
        study: &'a Study<'a>,
        subject: &Subject<'a>,
        rivals: Axis,
        parameters: Vec<Axis>,
    ) -> Option<Self> {
        let free = [parameters.as_slice(), std::slice::from_ref(&rivals)].concat();
        let points = groups(&subject.slice(&free), &free).into_iter().max_by_key(Vec::len)?;
        Some(Self { study, rivals, parameters, points })
    }

    /// One for each choice that has the figure. A point that is not `sound` shows as a failure.
    fn series(
        &self,
        size: impl Fn(&Point) -> Option<f64>,
        sound: impl Fn(&Point) -> bool,
        value: impl Fn(&Point) -> Option<Estimate>,
    ) -> Vec<Series> {
        let axes = std::slice::from_ref(&self.rivals);
        let one = |curve: Vec<&Point>| {
            let mut points: Vec<_> = (curve.iter())
                .filter_map(|p| Some((size(p)?, if sound(p) { Some(value(p)?) } else { None })))
                .collect();
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            Series { name: label(curve[0], axes), look: look(self.study, axes, curve[0]), points }
        };
        let all = groups(&self.points, &self.parameters).into_iter().map(one);
        all.filter(|series| !series.points.is_empty()).collect()
    }
}

fn plot(section: &mut Section, heading: Heading, [x, y]: [&str; 2], series: Vec<Series>) {
    if !series.is_empty() {
        let chart = Chart::new(heading, Ruler::log(x).ticked_at_values(), Ruler::log(y), series);
        section.plot(chart.draw());
    }
}

pub(super) fn of_policy(section: &mut Section, study: &Study, subject: &Subject) {
    let parameters = subject.axes.iter().filter(|a| matches!(a, Axis::Parameter(_)));
    let Some(curves) = Curves::new(study, subject, Axis::Selector, parameters.cloned().collect())
    else {
        return;
    };
    // A run that failed has no count of goals, but its rivals at the same parameters do.
    let size = |point: &Point| {
        let alike = (curves.points.iter())
            .filter(|other| varying(&[point, other]).iter().all(|a| *a == Axis::Selector));
        alike.filter_map(|other| other.mean(goals)).next()
    };
    let series =
        |value: &dyn Fn(&Point) -> Option<Estimate>| curves.series(size, |p| p.is_sound(), value);
    let costs = series(&|point| point.typical(metrics::ns_per_decision));
    let evaluations = series(&|point| point.typical(decisions::evaluation_ns));
    let definition = |run: &Measurement| Some(run.contest?.selector_definition_size? as f64);
    let sizes = series(&|point| point.mean(definition).map(Estimate::exact));
    let setting = subject.setting(&curves.points);
    section.heading(format!("As the policy grows: {}", subject.name));
    if let Some(text) = policy_sentence(&costs, &evaluations, &sizes) {
        section.answer("Policy size", &text, &setting);
    }
    for (file, title, unit, series) in [
        ("policy cost", "Time per decision in play", "ns", costs),
        ("policy evaluation", "Time of a full evaluation", "ns", evaluations),
        ("policy size", "Size of the definition", "Parts", sizes),
    ] {
        let heading = Heading::new(file, format!("{title} against goals"), setting.clone());
        plot(section, heading, ["Goals", unit], series);
    }
}

fn policy_sentence(costs: &[Series], evaluations: &[Series], sizes: &[Series]) -> Option<String> {
    let [from, to] = [costs.first()?.points.first()?.0, costs.first()?.points.last()?.0];
    let factors = |all: &[Series]| {
        let factor = |series: &Series| {
            let at = |goals: f64| series.points.iter().find(|point| point.0 == goals)?.1;
            Some(format!("{} for {}", times(at(to)?.value / at(from)?.value), series.name))
        };
        Some(listed(all.iter().filter_map(factor))).filter(|text| !text.is_empty())
    };
    let mut text = format!(
        "From {} to {} goals, time per decision grows {}.",
        tally(from),
        tally(to),
        factors(costs)?
    );
    for (what, series) in [("A full evaluation", evaluations), ("The definition", sizes)] {
        text.extend(factors(series).map(|factors| format!(" {what} grows {factors}.")));
    }
    Some(text)
}

pub(super) fn of_plans(section: &mut Section, study: &Study, subject: &Subject) {
    for dimension in &DIMENSIONS {
        let curves = Curves::new(study, subject, Axis::Planner, vec![dimension.axis()]);
        if let Some(curves) = curves.filter(|it| varying(&it.points).contains(&dimension.axis())) {
            along(section, subject, dimension, &curves);
        }
    }
}

fn along(section: &mut Section, subject: &Subject, dimension: &Dimension, curves: &Curves) {
    let size = |point: &Point| dimension.axis().value(point.combination).parse::<f64>().ok();
    // The time that it takes to give up is no time for a plan.
    let sound = |point: &Point| point.is_sound() && point.mean(decisions::given_up).is_none();
    let per_search = curves.series(size, sound, |p| p.typical(decisions::search_ns));
    let per_goal = curves.series(size, sound, |p| p.typical(decisions::search_ns_per_goal));
    let Dimension { topic, unit, ruler, .. } = dimension;
    let setting = subject.setting(&curves.points);
    section.heading(format!("{topic}: {}", subject.name));

    let mut sentences = Vec::from_iter(plans_sentence(&per_goal, unit));
    for curve in groups(&curves.points, &curves.parameters) {
        let giving_up = curve.iter().find_map(|p| Some((size(p)?, p.mean(decisions::given_up)?)));
        sentences.extend(giving_up.map(|(size, share)| {
            let name = Axis::Planner.label(curve[0].combination);
            let (size, share) = (tally(size), percent(share));
            format!("At {size} {unit}, {name} gives up on {share} of its plans at search_limit.")
        }));
    }
    if !sentences.is_empty() {
        section.answer(topic, &sentences.join(" "), &setting);
    }
    for (file, title, series) in [
        ("per goal", "Time spent searching, for each goal reached", per_goal),
        ("per search", "Time of one search", per_search),
    ] {
        let heading = Heading::new(&format!("{topic} {file}"), title, setting.clone());
        plot(section, heading, [ruler, "ns"], series);
    }
    let table = TableOf::new(format!("Searches beside outcome: {setting}"), &curves.points)
        .named("Planner", &[Axis::Planner, dimension.axis()])
        .timed("One search|ns", decisions::search_ns)
        .averaged("Searches|per goal", decisions::searches_per_goal, figure)
        .timed("Searching|ns per goal", decisions::search_ns_per_goal)
        .timed("Plan layer|ns/agent", |run| Some(run.layers.plan))
        .averaged("Goals|per agent-min", metrics::goal_rate, figure)
        .averaged("Given up|of plans", decisions::given_up, percent)
        .averaged("Wait|mean s", |run| Some(run.waits.get("plan")?.mean_s), figure);
    section.table(table.done());
}

/// A planner that did not last the whole way is quoted where it did, and that is said.
fn plans_sentence(per_goal: &[Series], unit: &str) -> Option<String> {
    let sizes = || per_goal.iter().flat_map(|series| &series.points).map(|point| point.0);
    let [from, to] = [sizes().reduce(f64::min)?, sizes().reduce(f64::max)?];
    let course = |series: &Series| {
        let mut timed = series.points.iter().filter_map(|&(size, time)| Some((size, time?.value)));
        let ends = [(timed.next()?, from), (timed.next_back()?, to)];
        let [first, last] = ends.map(|((size, ns), end)| match size == end {
            true => duration(ns),
            false => format!("{} (at {})", duration(ns), tally(size)),
        });
        Some(format!("from {first} to {last} with {}", series.name))
    };
    let courses = Some(listed(per_goal.iter().filter_map(course))).filter(|it| !it.is_empty())?;
    let [from, to] = [from, to].map(tally);
    Some(format!(
        "From {from} to {to} {unit}, the search time for each goal reached goes {courses}."
    ))
}
