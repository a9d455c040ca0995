//! Reasons why two sets of results may not be comparable.

use std::collections::BTreeSet;

use super::{By, Pair, same_seed, work};
use crate::analysis::{Study, method_name};
use crate::numbers::{counted, listed};

const SIDES: [&str; 2] = ["old", "new"];
const MOST_RUN_WARNINGS: usize = 3;

pub(super) fn all(studies: &[Study; 2], pairs: &[Pair], by: By) -> Vec<String> {
    let mut warnings = match by {
        By::Time => about_timing(pairs),
        By::Work => about_counters(pairs),
    };
    let inputs_differ = |pair: Pair| {
        same_seed(pair).any(|[old, new]| old.provenance.inputs_hash != new.provenance.inputs_hash)
    };
    warnings.extend(how_many(pairs, inputs_differ).map(|which| {
        format!(
            "The inputs differ in {which}: a scenario, one of its files or the timed window changed."
        )
    }));
    warnings.extend(how_many(pairs, |pair| ran(pair) && same_seed(pair).next().is_none()).map(
        |which| format!("The seeds differ in {which}, so counts and outcomes cannot be matched."),
    ));
    for (index, side) in SIDES.into_iter().enumerate() {
        let paired: BTreeSet<_> =
            pairs.iter().map(|p| (p[index].setup, p[index].combination)).collect();
        let alone = studies[index].points.len() - paired.len();
        if alone > 0 {
            let alone = counted(alone, "combination");
            warnings.push(format!("Not compared: {alone} only in the {side} results."));
        }
        let results = studies[index].results;
        // A run's own warnings are about its clock and its machine.
        let timed = results.trials.iter().filter(|_| by == By::Time);
        let own: BTreeSet<_> = timed.flat_map(|trial| trial.warnings.iter().cloned()).collect();
        let notes = (results.gaps().into_iter().chain(results.notes.clone()))
            .chain(own.into_iter().take(MOST_RUN_WARNINGS));
        warnings.extend(notes.map(|note| format!("In the {side} results: {note}")));
    }
    warnings
}

fn ran(pair: Pair) -> bool {
    pair.iter().all(|point| point.is_sound())
}

/// "3 combinations", unless none passes the test.
fn how_many(pairs: &[Pair], test: impl Fn(Pair) -> bool) -> Option<String> {
    let hits = pairs.iter().filter(|&&pair| test(pair)).count();
    (hits > 0).then(|| counted(hits, "combination"))
}

fn about_timing(pairs: &[Pair]) -> Vec<String> {
    let mut unlike = BTreeSet::new();
    for &pair in pairs {
        let [old, new] = pair.map(|point| &point.trials[0].provenance);
        let mut differ = |what: &str, old: &dyn ToString, new: &dyn ToString| {
            let (old, new) = (old.to_string(), new.to_string());
            if old != new {
                unlike.insert(format!(
                    "The {what} differ: {old} before, {new} now. That alone can change the times, \
                     so measure both sides alike, or use `--by work`."
                ));
            }
        };
        differ("machines", &old.machine, &new.machine);
        differ("build profiles", &old.profile, &new.profile);
        differ("timing methods", &method_name(old.method), &method_name(new.method));
        differ("caches", &pair[0].combination.cache.name(), &pair[1].combination.cache.name());
        if ran(pair) {
            differ("SIMD levels", &old.simd, &new.simd);
        }
    }
    let once = how_many(pairs, |pair| ran(pair) && pair.iter().any(|point| point.seeds() < 2)).map(
        |which| {
            format!("One seed cannot show the noise in {which}. Use three or more, or `--by work`.")
        },
    );
    unlike.into_iter().chain(once).collect()
}

fn about_counters(pairs: &[Pair]) -> Vec<String> {
    let sides = SIDES.into_iter().zip(work::unmatched(pairs));
    let say = |(side, names): (&str, BTreeSet<&String>)| {
        let names = listed(names.into_iter().map(|name| format!("`{name}`")));
        format!("Not compared: only the {side} results count {names}.")
    };
    sides.filter(|(_, names)| !names.is_empty()).map(say).collect()
}
