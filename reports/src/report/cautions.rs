//! Reasons to doubt the results, each with its remedy.

use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::{Point, Setup, Study, method_name};
use crate::numbers::{change, count, counted, listed, percent};
use crate::results::Trial;
use crate::statistics::median;

const MOST_RUN_WARNINGS: usize = 4;

pub(super) fn all(study: &Study) -> Vec<String> {
    let results = study.results;
    let mut cautions = results.gaps();
    cautions.extend(results.notes.iter().cloned());
    if results.trials.is_empty() && results.budgets.is_empty() && results.calibrations.is_empty() {
        cautions.push("These results hold no runs yet.".to_owned());
    }
    let broken = study.points.iter().filter(|point| !point.is_sound()).count();
    if broken > 0 {
        cautions.push(format!(
            "{} of {} failed or timed out. The report marks each with ✕ and gives the reason.",
            count(broken),
            counted(study.points.len(), "combination")
        ));
    }
    cautions.extend(unlike_setups(study));
    cautions.extend(namesakes(study));
    if study.points.iter().any(|point| point.is_sound() && point.seeds() == 1) {
        cautions.push(
            "A combination that ran on one seed has no interval and cannot be ranked. Use three or more seeds."
                .to_owned(),
        );
    }
    cautions.extend(absent_agents(study));
    cautions.extend(unsettled(study));
    cautions.extend(drift(study));
    cautions.extend(from_runs(study));
    cautions
}

fn unlike_setups(study: &Study) -> Option<String> {
    let distinct = |noun: &str, name: &dyn Fn(&Setup) -> String| {
        let names: BTreeSet<String> = study.setups.iter().map(name).collect();
        (names.len() > 1).then(|| (counted(names.len(), noun), listed(names)))
    };
    let kinds = [
        distinct("machine", &|setup| setup.machine.to_string()).map(|kind| kind.0),
        distinct("build", &|setup| format!("{} {}", setup.version, setup.profile)).map(|it| it.0),
        distinct("timing method", &|setup| method_name(setup.method).to_owned())
            .map(|(methods, names)| format!("{methods} ({names})")),
    ];
    let kinds = listed(kinds.into_iter().flatten());
    (!kinds.is_empty())
        .then(|| format!("The results come from {kinds}. They are shown apart and never pooled."))
}

fn namesakes(study: &Study) -> Option<String> {
    let apart = study.points.iter().filter(|point| study.setups[point.setup].sweep.is_some());
    let names: BTreeSet<String> = apart.map(|p| format!("`{}`", p.combination.scenario)).collect();
    (!names.is_empty()).then(|| {
        format!(
            "The sweeps do not agree on {}: the files or the timed windows differ. Each is shown as \
             a scenario of its own, and they are never pooled.",
            listed(names)
        )
    })
}

fn absent_agents(study: &Study) -> Option<String> {
    let short: Vec<&Point> = study.points.iter().filter(|p| p.shortfall().is_some()).collect();
    let share = |point: &Point| point.present() as f64 / point.agents() as f64;
    let worst = short.iter().min_by(|a, b| share(a).total_cmp(&share(b)))?;
    Some(format!(
        "Part of the crowd was missing from the timed window in {}: as few as {} of {} agents were \
         present at once ({}). Curves and capacities count only those. If the rest arrive later, \
         lengthen the warm-up.",
        counted(short.len(), "combination"),
        count(worst.present()),
        count(worst.agents()),
        study.place(worst),
    ))
}

fn unsettled(study: &Study) -> Option<String> {
    let runs = study.results.trials.iter().filter_map(Trial::measurement);
    let doubtful: Vec<_> = runs.filter_map(|run| run.replays).filter(|it| !it.settled).collect();
    let p50 = doubtful.iter().map(|replays| replays.p50_doubt).reduce(f64::max)?;
    let p99 = doubtful.iter().map(|replays| replays.p99_doubt).reduce(f64::max)?;
    Some(format!(
        "The times of {} of {} had not settled when their replays ended, and may be too high. Without \
         each tick's best replay, they are up to {} higher in median tick and {} in p99. Measure again \
         on a quieter machine.",
        count(doubtful.len()),
        counted(study.results.trials.len(), "run"),
        percent(p50),
        percent(p99),
    ))
}

/// One run may drift because the machine did. Most repeats drifting one way is the scenario's doing.
fn drift(study: &Study) -> Option<String> {
    let steady_drift = |drifts: &[f64], runs: usize| {
        let rising = drifts.iter().filter(|&&drift| drift > 0.0).count();
        2 * rising.max(drifts.len() - rising) > runs
    };
    let drifts: Vec<(f64, &Point)> = (study.points.iter())
        .map(|point| (point.values(|run| run.drift), point))
        .filter(|(drifts, point)| steady_drift(drifts, point.seeds()))
        .map(|(drifts, point)| (median(&drifts), point))
        .collect();
    let &(largest, worst) = drifts.iter().max_by(|a, b| a.0.abs().total_cmp(&b.0.abs()))?;
    Some(format!(
        "Cost was still drifting within the timed window in {}, by up to {} ({}, {} agents). Unless \
         the scene empties or has timed events, lengthen the warm-up.",
        counted(drifts.len(), "combination"),
        change(largest),
        study.place(worst),
        count(worst.agents())
    ))
}

/// The runs' own warnings, commonest first. Those that differ only in their numbers count as one.
fn from_runs(study: &Study) -> Vec<String> {
    let mut kinds = BTreeMap::<String, (&str, usize)>::new();
    for warning in study.results.trials.iter().flat_map(|trial| &trial.warnings) {
        kinds.entry(warning.replace(|c: char| c.is_ascii_digit(), "")).or_insert((warning, 0)).1 +=
            1;
    }
    let mut kinds: Vec<_> = kinds.into_values().collect();
    kinds.sort_by_key(|&(_, runs)| std::cmp::Reverse(runs));
    let all = counted(study.results.trials.len(), "run");
    let say = |&(text, runs): &(&str, usize)| format!("In {} of {all}: {text}", count(runs));
    let mut cautions: Vec<String> = kinds.iter().take(MOST_RUN_WARNINGS).map(say).collect();
    if kinds.len() > MOST_RUN_WARNINGS {
        let more = counted(kinds.len() - MOST_RUN_WARNINGS, "more warning");
        cautions.push(format!("The messages column of results.csv holds {more}."));
    }
    cautions
}
