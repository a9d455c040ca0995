//! Selectors, and planners, side by side; and how each selector grows with its policy.

use std::collections::BTreeSet;

use super::marks::{look, rival_bars};
use super::standings::Standings;
use crate::analysis::{Axis, Metric, Point, Study, Subject, groups, label, metrics, varying};
use crate::numbers::{bytes, figure, listed, percent, tally, times};
use crate::plots::{Bar, Bars, Chart, Heading, Plot, Ruler, Series};
use crate::report::document::{Section, TableOf};
use crate::results::Measurement;
use crate::statistics::Estimate;

/// The figures that belong to one of the two decision layers.
struct Layer {
    axis: Axis,
    name: &'static str,
    cost: Metric,
    each: (&'static str, Metric),
    bytes: Metric,
    definition: Metric,
}

const SELECT: Layer = Layer {
    axis: Axis::Selector,
    name: "the select layer",
    cost: |run| Some(run.layers.select),
    each: ("Per decision|ns", metrics::ns_per_decision),
    bytes: |run| run.contest?.selector_bytes_per_agent,
    definition: |run| Some(run.contest?.selector_definition_size? as f64),
};

const PLAN: Layer = Layer {
    axis: Axis::Planner,
    name: "the plan layer",
    cost: |run| Some(run.layers.plan),
    each: ("Per plan|ns", metrics::ns_per_plan),
    bytes: |run| run.contest?.planner_bytes_per_agent,
    definition: |run| Some(run.contest?.planner_definition_size? as f64),
};

pub(super) fn section(study: &Study, subjects: &[Subject]) -> Section {
    let mut section = Section::new("contest", "The contest");
    let (growing, fixed): (Vec<&Subject>, Vec<&Subject>) =
        subjects.iter().partition(|s| policy_grows(s));
    for layer in [&SELECT, &PLAN] {
        for subject in &fixed {
            side_by_side(&mut section, study, subject, layer);
        }
    }
    for subject in growing {
        growth(&mut section, study, subject);
    }
    section.note(
        "Time per decision or plan is the layer's whole time over the number made, so it includes finding \
         who needs one. A definition is counted in the parts that its author writes: nodes, states and \
         transitions, curves, or conditions and effects. Unmet need is the share of agent-ticks spent with \
         one. Reaction is the ticks from an event to a change of goal.",
    );
    section
}

fn side_by_side(section: &mut Section, study: &Study, subject: &Subject, layer: &Layer) {
    let (axis, rivals) = (&layer.axis, subject.rivals(&layer.axis));
    if rivals.is_empty() {
        return;
    }
    let standings = Standings::new(subject, axis);
    let share = |point: &&Point| point.mean(|run| Some((layer.cost)(run)? / run.ns_per_agent_tick));
    let most = rivals.iter().filter_map(share).reduce(f64::max);
    let weight = most.map_or(String::new(), |most| {
        format!(" That layer is at most {} of the tick.", percent(most))
    });
    let verdict = standings.verdict(layer.cost, layer.name);
    section.heading(format!("{}s: {}", axis.title(), subject.name));
    section.answer(
        &axis.title(),
        &(verdict + &weight + &standings.outcomes()),
        &standings.setting(subject),
    );

    let (file, setting) = (format!("{}s {}", axis.name(), subject.name), subject.setting(&rivals));
    let heading = Heading::new(
        &file,
        format!("Cost of {}, in ns per agent-tick", layer.name),
        setting.clone(),
    );
    section.plot(rival_bars(study, heading, &rivals, axis, layer.cost));
    if rivals.iter().any(|point| point.mean(metrics::goal_rate).is_some()) {
        let heading = Heading::new(
            &format!("{file} goals"),
            "Goals completed per agent-minute",
            setting.clone(),
        );
        section.plot(goal_bars(study, heading, &rivals, axis));
    }
    let mut table = TableOf::new(format!("Cost beside outcome: {setting}"), &rivals)
        .named(&axis.title(), std::slice::from_ref(axis))
        .timed(layer.each.0, layer.each.1)
        .timed("Whole tick|ns/agent", metrics::cost)
        .averaged("State|per agent", layer.bytes, bytes)
        .averaged("Definition|parts", layer.definition, tally)
        .column("Awake|of agents", |point| super::columns::awake_cell(point))
        .averaged("Goals|per agent-min", metrics::goal_rate, figure)
        .averaged("Unmet need|of the time", |run| run.contest?.unmet_need_share, percent)
        .averaged("Switches|per agent-min", metrics::switch_rate, figure)
        .averaged("Reaction|ticks", |run| run.contest?.reaction_ticks, figure);
    if *axis == Axis::Planner {
        table = table.averaged("Cache hits|of plans", metrics::plan_cache_hits, percent).averaged(
            "Wait|mean s",
            |run| Some(run.waits.get("plan")?.mean_s),
            figure,
        );
    }
    section.table(table.in_summary(true).done());
}

fn goal_bars(study: &Study, heading: Heading, rivals: &[&Point], axis: &Axis) -> Plot {
    let axes = std::slice::from_ref(axis);
    let bar = |point: &&Point| {
        super::marks::failed_bar(label(point, axes), point).or_else(|| {
            let rate = point.mean(metrics::goal_rate)?;
            Some(Bar {
                name: label(point, axes),
                parts: vec![(rate, look(study, axes, point).colour)],
                interval: point.typical(metrics::goal_rate)?.interval,
                figure: figure(rate),
            })
        })
    };
    let bars = rivals.iter().filter_map(bar).collect();
    Bars { heading, legend: Vec::new(), bars }.draw()
}

fn goals(run: &Measurement) -> Option<f64> {
    Some(run.contest?.goals as f64).filter(|&goals| goals > 0.0)
}

/// Whether the sweep changes the number of goals in this scenario's behaviour.
pub(super) fn policy_grows(subject: &Subject) -> bool {
    let sizes: BTreeSet<_> =
        subject.points.iter().filter_map(|p| p.mean(goals).map(f64::to_bits)).collect();
    sizes.len() > 1
}

fn growth(section: &mut Section, study: &Study, subject: &Subject) {
    let parameters: Vec<Axis> =
        subject.axes.iter().filter(|a| matches!(a, Axis::Parameter(_))).cloned().collect();
    let free = [parameters.as_slice(), &[Axis::Selector]].concat();
    let Some(points) = groups(&subject.slice(&free), &free).into_iter().max_by_key(Vec::len) else {
        return;
    };
    // A run that failed has no count of goals, but its rivals at the same parameters do.
    let size = |point: &Point| {
        let alike = points
            .iter()
            .filter(|other| varying(&[point, other]).iter().all(|a| *a == Axis::Selector));
        alike.filter_map(|other| other.mean(goals)).next()
    };
    let series = |value: &dyn Fn(&Point) -> Option<Estimate>| -> Vec<Series> {
        let one = |curve: Vec<&Point>| {
            let mut points: Vec<_> = (curve.iter())
                .filter_map(|p| Some((size(p)?, if p.is_sound() { Some(value(p)?) } else { None })))
                .collect();
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            Series {
                name: label(curve[0], &[Axis::Selector]),
                look: look(study, &[Axis::Selector], curve[0]),
                points,
            }
        };
        groups(&points, &parameters).into_iter().map(one).collect()
    };
    let costs = series(&|point| point.typical(metrics::ns_per_decision));
    let sizes = series(&|point| point.mean(SELECT.definition).map(Estimate::exact));
    section.heading(format!("As the policy grows: {}", subject.name));
    if let Some(text) = growth_sentence(&costs, &sizes) {
        section.answer("Policy size", &text, &subject.setting(&points));
    }
    let plots = [
        ("policy cost", "Time per decision", "ns", costs),
        ("policy size", "Size of the definition", "Parts", sizes),
    ];
    for (file, title, unit, series) in plots {
        let heading =
            Heading::new(file, format!("{title} against goals"), subject.setting(&points));
        section.plot(
            Chart::new(heading, Ruler::log("Goals").ticked_at_values(), Ruler::log(unit), series)
                .draw(),
        );
    }
}

fn growth_sentence(costs: &[Series], sizes: &[Series]) -> Option<String> {
    let [from, to] = [costs.first()?.points.first()?.0, costs.first()?.points.last()?.0];
    let factors = |all: &[Series]| {
        let factor = |series: &Series| {
            let at = |goals: f64| series.points.iter().find(|point| point.0 == goals)?.1;
            Some(format!("{} for {}", times(at(to)?.value / at(from)?.value), series.name))
        };
        Some(listed(all.iter().filter_map(factor))).filter(|text| !text.is_empty())
    };
    let mut text = format!(
        "From {} to {} goals, time per decision grows {}",
        tally(from),
        tally(to),
        factors(costs)?
    );
    if let Some(sizes) = factors(sizes) {
        text += &format!("; the definition grows {sizes}");
    }
    Some(text + ".")
}
