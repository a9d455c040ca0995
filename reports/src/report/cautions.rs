//! Reasons to doubt the results, each with its remedy.

use std::collections::BTreeMap;

use crate::analysis::{Point, Study};
use crate::numbers::{change, count, counted};
use crate::statistics::median;

const MOST_RUN_WARNINGS: usize = 4;

pub(super) fn all(study: &Study) -> Vec<String> {
    let results = study.results;
    let mut cautions = results.gaps();
    cautions.extend(results.notes.iter().cloned());
    if results.trials.is_empty() {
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
    if study.setups.len() > 1 {
        cautions.push(format!(
            "The results come from {} unlike machines, builds or inputs. They are shown apart and never pooled.",
            study.setups.len()
        ));
    }
    if study.points.iter().any(|point| point.is_sound() && point.trials.len() == 1) {
        cautions.push(
            "A combination that ran once has no interval and cannot be ranked. Use three or more repeats."
                .to_owned(),
        );
    }
    cautions.extend(drift(study));
    cautions.extend(from_runs(study));
    cautions
}

/// One run may drift because the machine did. Most repeats drifting one way is the scenario's doing.
fn drift(study: &Study) -> Option<String> {
    let steady_drift = |drifts: &[f64], runs: usize| {
        let rising = drifts.iter().filter(|&&drift| drift > 0.0).count();
        2 * rising.max(drifts.len() - rising) > runs
    };
    let drifts: Vec<(f64, &Point)> = (study.points.iter())
        .map(|point| (point.values(|run| run.drift), point))
        .filter(|(drifts, point)| steady_drift(drifts, point.runs().count()))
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
