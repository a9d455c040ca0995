//! Selectors, and planners, side by side.

use super::marks::{look, rival_bars};
use super::standings::Standings;
use super::{decisions, growth};
use crate::analysis::{Axis, Metric, Point, Study, Subject, label, metrics};
use crate::numbers::{bytes, figure, percent, tally};
use crate::plots::{Bar, Bars, Heading, Plot};
use crate::report::document::{Cell, Section, TableOf};

/// The figures that belong to one of the two decision layers.
struct Layer {
    axis: Axis,
    name: &'static str,
    cost: Metric,
    /// The work itself, timed apart from the layer: its plot's file and title, and its time.
    work: (&'static str, &'static str, Metric),
    on_work: fn(&[&Point]) -> Option<String>,
    bytes: Metric,
    definition: Metric,
}

const SELECT: Layer = Layer {
    axis: Axis::Selector,
    name: "the select layer",
    cost: |run| Some(run.layers.select),
    work: ("evaluation", "Time of a full evaluation", decisions::evaluation_ns),
    on_work: decisions::on_evaluations,
    bytes: |run| run.contest?.selector_bytes_per_agent,
    definition: |run| Some(run.contest?.selector_definition_size? as f64),
};

const PLAN: Layer = Layer {
    axis: Axis::Planner,
    name: "the plan layer",
    cost: |run| Some(run.layers.plan),
    work: ("search", "Time of one search", decisions::search_ns),
    on_work: decisions::on_searches,
    bytes: |run| run.contest?.planner_bytes_per_agent,
    definition: |run| Some(run.contest?.planner_definition_size? as f64),
};

pub(super) fn section(study: &Study, subjects: &[Subject]) -> Section {
    let mut section = Section::new("contest", "Selectors and planners");
    let (growing, fixed): (Vec<&Subject>, Vec<&Subject>) =
        subjects.iter().partition(|s| policy_grows(s));
    for layer in [&SELECT, &PLAN] {
        for subject in &fixed {
            side_by_side(&mut section, study, subject, layer);
        }
    }
    for subject in growing {
        if growth::goals_grow(subject) {
            growth::of_policy(&mut section, study, subject);
        }
        growth::of_plans(&mut section, study, subject);
    }
    section.note(
        "The built-in selectors all skip a decision that would change nothing. A decision in play is the \
         layer's time over all decisions, skipped or not; a full evaluation is what one costs with no \
         skipping. The plan layer also runs target sensors; a search is the planner \
         alone, on requests that agents made. Evaluations, searches and cache hits are timed after the \
         window, on one thread with warm caches, so in a game's frame they cost more.",
    );
    section.note(
        "A definition is counted in the parts that its author writes: nodes, states and \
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
    let work = (layer.on_work)(&rivals).unwrap_or_default();
    let verdict = work + &standings.verdict(layer.cost, layer.name);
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
    let (part, title, time) = layer.work;
    if rivals.iter().any(|point| point.mean(time).is_some()) {
        let heading = Heading::new(&format!("{file} {part}"), title, setting.clone());
        section.plot(rival_bars(study, heading, &rivals, axis, time));
    }
    if rivals.iter().any(|point| point.mean(metrics::goal_rate).is_some()) {
        let heading = Heading::new(
            &format!("{file} goals"),
            "Goals completed per agent-minute",
            setting.clone(),
        );
        section.plot(goal_bars(study, heading, &rivals, axis));
    }
    let table = TableOf::new(format!("Cost beside outcome: {setting}"), &rivals)
        .named(&axis.title(), std::slice::from_ref(axis));
    let table = match axis {
        Axis::Selector => table
            .timed("Decision in play|ns", metrics::ns_per_decision)
            .timed("Full evaluation|ns", decisions::evaluation_ns)
            .averaged("Evaluated|of decisions", decisions::evaluated, percent),
        _ => table
            .timed("One search|ns", decisions::search_ns)
            .averaged("Searches|per goal", decisions::searches_per_goal, figure)
            .timed("Cache hit|ns", decisions::cache_hit_ns)
            .timed("Whole layer|ns/agent", |run| Some(run.layers.plan))
            .timed("Whole layer|ns per plan", metrics::ns_per_plan)
            .column("Searching|of the layer", |p| {
                Cell::number(decisions::searching_share(p), percent)
            }),
    };
    let mut table = table
        .timed("Whole tick|ns/agent", metrics::cost)
        .averaged("State|per agent", layer.bytes, bytes)
        .averaged("Definition|parts", layer.definition, tally)
        .column("Awake|of agents", |point| super::columns::awake_cell(point))
        .averaged("Goals|per agent-min", metrics::goal_rate, figure)
        .averaged("Unmet need|of the time", |run| run.contest?.unmet_need_share, percent)
        .averaged("Switches|per agent-min", metrics::switch_rate, figure)
        .averaged("Reaction|ticks", |run| run.contest?.reaction_ticks, figure);
    if *axis == Axis::Planner {
        table = table
            .averaged("Cache hits|of plans", metrics::plan_cache_hits, percent)
            .averaged("Given up|of plans", decisions::given_up, percent)
            .averaged("Wait|mean s", |run| Some(run.waits.get("plan")?.mean_s), figure);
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

/// Whether the sweep grows this scenario's behaviour: its goals, or its plans.
pub(super) fn policy_grows(subject: &Subject) -> bool {
    growth::goals_grow(subject) || growth::plans_grow(subject)
}
