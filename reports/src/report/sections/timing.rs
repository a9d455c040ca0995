//! How the times were taken, and how much noise is left in them.

use std::collections::BTreeSet;

use crate::analysis::{Axis, Metric, Point, Study, metrics};
use crate::numbers::{change, plain, times, with_interval};
use crate::report::document::Section;
use crate::results::{Measurement, Method, Role, Trial};
use crate::statistics::median;

/// "10" or "10 to 60".
fn span(values: impl Iterator<Item = f64> + Clone) -> Option<String> {
    let [low, high] = [values.clone().reduce(f64::min)?, values.reduce(f64::max)?].map(plain);
    Some(if low == high { low } else { format!("{low} to {high}") })
}

pub(super) fn describe(section: &mut Section, study: &Study) {
    let runs = study.results.trials.iter().filter_map(Trial::measurement);
    let over_runs = |pick: fn(&Measurement) -> f64| span(runs.clone().map(pick));
    let (Some(seeds), Some(warm_up), Some(seconds), Some(ticks)) = (
        span(study.points.iter().map(|point| point.seeds() as f64)),
        over_runs(|run| run.warm_up_s),
        over_runs(|run| run.seconds),
        over_runs(|run| run.ticks as f64),
    ) else {
        return;
    };
    let again = match study.points.iter().any(|point| point.trials.len() > point.seeds()) {
        true => " A seed that was measured more than once counts once, as the mean of its runs.",
        false => "",
    };
    section.text(format!(
        "Each combination ran on {seeds} seed{}.{again} A run was timed for {seconds} simulated \
         seconds ({ticks} ticks), after {warm_up} of warm-up. The clock sees only the tick: no \
         drawing, animation or physics, and none of the checks on the crowd.",
        if seeds == "1" { "" } else { "s" },
    ));
    let methods: BTreeSet<Method> = study.setups.iter().map(|setup| setup.method).collect();
    for method in methods.into_iter().rev() {
        section.text(match method {
            Method::BestOfReplays => best_of_replays(study),
            Method::SinglePass => "Single pass: each tick ran once, so its time includes whatever \
                else the machine was doing. That raises p99 most."
                .to_owned(),
        });
    }
    section.text(caches(study));
    section.text(
        "A time is the geometric mean over the seeds. Its 95% interval comes from a bootstrap over \
         seeds, not ticks, widened by Student's t so that it holds with as few as three. Two choices \
         are compared seed by seed, and a ranking shares its 5% chance of a false alarm among all its \
         pairs. The largest crowd is interpolated between the two measured sizes around it, and never \
         extrapolated.",
    );
    if runs.clone().any(|run| run.ticks < 100) {
        section.text(
            "Some runs timed fewer than 100 ticks, so their p99 is close to their slowest tick.",
        );
    }
}

fn best_of_replays(study: &Study) -> String {
    let runs = study.results.trials.iter().filter_map(Trial::measurement);
    let replays = span(runs.filter_map(|run| Some(f64::from(run.replays?.count))));
    format!(
        "Best of replays: each window was replayed {} times, and each tick keeps its best time. A \
         replayed tick does exactly the same work, so a real spike survives and an interruption does \
         not. “As seen” is a typical single replay, interruptions included.",
        replays.unwrap_or("several".to_owned())
    )
}

fn caches(study: &Study) -> &'static str {
    let any = |cold: bool| study.points.iter().any(|point| point.is_cold() == cold);
    match (any(true), any(false)) {
        (true, true) => {
            "Runs marked cold had their caches cleared before each tick, as a game's frame would. \
             All others are warm: one tick followed another."
        }
        (true, false) => "The caches were cleared before each tick, as a game's frame would.",
        (false, _) => {
            "The caches were warm: one tick followed another. A game's frame clears them, so sweep \
             with --cache cold before you set a budget."
        }
    }
}

/// What taking each tick's best left out, on the main setup.
pub(super) fn as_seen(section: &mut Section, study: &Study) {
    let ours = || study.points.iter().filter(|point| point.setup == 0);
    let excess = |[seen, best]: [Metric; 2]| {
        let of = |point: &Point| point.values(|run| Some(seen(run)? / best(run)?));
        median(&ours().flat_map(of).collect::<Vec<_>>())
    };
    let [p50, p99] =
        [[metrics::p50_as_seen, metrics::p50], [metrics::p99_as_seen, metrics::p99]].map(excess);
    if p50.is_finite() && p99.is_finite() {
        let text = format!(
            "Times are each tick's best over several replays. As seen in a single replay, with the \
             machine's interruptions, the median tick was typically {} as long and p99 {}.",
            times(p50),
            times(p99),
        );
        section.answer("Times as seen", &text, &study.setup_name(0));
    }
}

/// Each control against the combination that it copies.
pub(super) fn noise(section: &mut Section, study: &Study) {
    let controls = study.points.iter().filter(|point| point.combination.role == Role::Control);
    for control in controls.take(4) {
        let gap = |metric| Some(control.over(study.twin(control)?, metric)?.map(|r| r - 1.0));
        let (Some(median), Some(tail)) = (gap(metrics::p50), gap(metrics::p99)) else { continue };
        let verdict = match median.excludes(0.0) {
            true => "That is more than the intervals allow for, so trust no gap that small.",
            false => "Treat any gap that small as noise.",
        };
        let text = format!(
            "The same combination, measured twice, differs by {} in median tick and {} in p99. {verdict}",
            with_interval(median, change),
            with_interval(tail, change),
        );
        let setting = format!("{}, {}", study.place(control), control.label(&Axis::Agents));
        section.answer("Noise", &text, &setting);
    }
}
