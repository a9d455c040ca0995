//! What an evaluation and a search cost, apart from the skipping and polling that fill their layers.

use crate::analysis::metrics::per;
use crate::analysis::{Axis, Metric, Point, metrics};
use crate::numbers::{figure, listed, percent};
use crate::results::Measurement;

pub(super) fn evaluation_ns(run: &Measurement) -> Option<f64> {
    run.contest?.evaluation_ns
}

/// The share of decisions that were not skipped, if the selector says what it skips.
pub(super) fn evaluated(run: &Measurement) -> Option<f64> {
    evaluation_ns(run)?;
    per(metrics::work(run, "evaluations")?, metrics::work(run, "decisions")?)
}

pub(super) fn search_ns(run: &Measurement) -> Option<f64> {
    run.contest?.search_ns
}

pub(super) fn cache_hit_ns(run: &Measurement) -> Option<f64> {
    run.contest?.cache_hit_ns
}

/// Plans that no cache answered.
fn searches(run: &Measurement) -> Option<f64> {
    Some(metrics::work(run, "plans")? - metrics::work(run, "plan_cache_hits")?)
}

pub(super) fn searches_per_goal(run: &Measurement) -> Option<f64> {
    per(searches(run)?, run.outcome.goals_completed as f64)
}

/// The figure to choose a planner by: one that finds only the next action searches more often.
/// Looking in the cache, if there is one, is part of it.
pub(super) fn search_ns_per_goal(run: &Measurement) -> Option<f64> {
    let looking = cache_hit_ns(run).unwrap_or(0.0) * metrics::work(run, "plans")?;
    let all = search_ns(run)? * searches(run)? + looking;
    per(all, run.outcome.goals_completed as f64).filter(|&ns| ns > 0.0)
}

/// The share of plans for which the search gave up, if any did.
pub(super) fn given_up(run: &Measurement) -> Option<f64> {
    let count = metrics::work(run, "plans_given_up").filter(|&count| count > 0.0)?;
    per(count, metrics::work(run, "plans")?)
}

/// "350 ns" or "1.20 µs".
pub(super) fn duration(ns: f64) -> String {
    match ns {
        ..1e3 => format!("{} ns", figure(ns)),
        ..1e6 => format!("{} µs", figure(ns / 1e3)),
        _ => format!("{} ms", figure(ns / 1e6)),
    }
}

/// "5 ns with bt and 6 ns with fsm", for the rivals that have the figure.
fn each(rivals: &[&Point], axis: &Axis, metric: Metric) -> Option<String> {
    let one = |point: &&Point| {
        let time = point.typical(metric).filter(|_| point.is_sound())?;
        Some(format!("{} with {}", duration(time.value), axis.label(point.combination)))
    };
    Some(listed(rivals.iter().filter_map(one))).filter(|text| !text.is_empty())
}

/// "2% to 5%" over the rivals, or one figure if they agree.
fn span(shares: impl Iterator<Item = f64> + Clone) -> Option<String> {
    let [least, most] = [shares.clone().reduce(f64::min)?, shares.reduce(f64::max)?].map(percent);
    Some(if least == most { least } else { format!("{least} to {most}") })
}

/// Sentences on the selectors' evaluations, each ending in a space.
pub(super) fn on_evaluations(rivals: &[&Point]) -> Option<String> {
    let in_full = each(rivals, &Axis::Selector, evaluation_ns)?;
    let in_play = each(rivals, &Axis::Selector, metrics::ns_per_decision)?;
    let share = span(rivals.iter().filter_map(|point| point.mean(evaluated)))?;
    Some(format!(
        "A full evaluation takes {in_full}. In play, {share} of decisions get one and the rest are \
         skipped; the average decision takes {in_play}. "
    ))
}

/// Sentences on the planners' searches, each ending in a space.
pub(super) fn on_searches(rivals: &[&Point]) -> Option<String> {
    let mut text = format!("One search takes {}. ", each(rivals, &Axis::Planner, search_ns)?);
    let hits = span(rivals.iter().filter_map(|point| point.mean(metrics::plan_cache_hits)));
    if let Some((hits, times)) = hits.zip(each(rivals, &Axis::Planner, cache_hit_ns)) {
        text += &format!("The cache answers {hits} of plans, in {times}. ");
    }
    if let Some(per_goal) = each(rivals, &Axis::Planner, search_ns_per_goal) {
        text += &format!("For each goal reached, that comes to {per_goal}. ");
    }
    for point in rivals {
        if let Some(share) = point.mean(given_up).map(percent) {
            let name = Axis::Planner.label(point.combination);
            text += &format!("On {share} of its plans, {name} gives up at search_limit. ");
        }
    }
    Some(text)
}

/// The share of the plan layer that its searches account for. They are timed on one thread, so
/// with more there is no such figure.
pub(super) fn searching_share(point: &Point) -> Option<f64> {
    let share = |run: &Measurement| {
        per(search_ns(run)? * searches(run)?, run.layers.plan * run.agent_ticks as f64)
    };
    let comparable = point.is_sound() && point.combination.threads == 1;
    Some(point.mean(share).filter(|_| comparable)?.min(1.0))
}
