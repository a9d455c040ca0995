//! What must be equal before two runs' times may be pooled, and how to name what is not.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::results::{Machine, Method, Trial};

/// A machine, a build and a timing method. Timings from two of these are never pooled.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Setup<'a> {
    pub(crate) machine: &'a Machine,
    pub(crate) version: &'a str,
    pub(crate) profile: &'a str,
    pub(crate) method: Method,
    /// Set only for a scenario whose name other sweeps gave to other inputs: the first sweep to
    /// have these.
    pub(crate) sweep: Option<&'a str>,
}

impl<'a> Setup<'a> {
    /// The trials of each setup: the newest method first, and then the setup with most runs.
    pub(super) fn split(trials: &'a [Trial]) -> Vec<(Self, Vec<&'a Trial>)> {
        let mut scenarios = BTreeMap::<_, Vec<&Trial>>::new();
        for trial in trials {
            let from = &trial.provenance;
            let setup = Self {
                machine: &from.machine,
                version: &from.version,
                profile: &from.profile,
                method: from.method,
                sweep: None,
            };
            scenarios.entry((setup, &trial.combination.scenario)).or_default().push(trial);
        }
        let mut setups = BTreeMap::<Self, Vec<&Trial>>::new();
        for ((setup, _), trials) in scenarios {
            let namesakes = namesakes(trials);
            let shares_its_name = namesakes.len() > 1;
            for trials in namesakes {
                let sweep = shares_its_name.then_some(trials[0].sweep.as_str());
                setups.entry(Self { sweep, ..setup.clone() }).or_default().extend(trials);
            }
        }
        let mut setups: Vec<_> = setups.into_iter().collect();
        setups.sort_by_key(|(setup, trials)| Reverse((setup.method, trials.len())));
        setups
    }

    /// As little as tells its machine, build and method from those of `all`.
    pub(super) fn name(&self, all: &[Self]) -> String {
        let differs = |same: &dyn Fn(&Self) -> bool| {
            all.iter().any(|other| other.machine.cpu == self.machine.cpu && !same(other))
        };
        let mut name = match differs(&|other| other.machine == self.machine) {
            true => self.machine.to_string(),
            false => self.machine.cpu.clone(),
        };
        if differs(&|other| (other.version, other.profile) == (self.version, self.profile)) {
            name += &format!(", {} {}", self.version, self.profile);
        }
        if all.iter().any(|other| other.method != self.method) {
            name += &format!(", {}", method_name(self.method));
        }
        name
    }
}

pub(crate) fn method_name(method: Method) -> &'static str {
    match method {
        Method::SinglePass => "single pass",
        Method::BestOfReplays => "best of replays",
    }
}

/// Splits the trials of one scenario's name into those of each scenario that bore it.
fn namesakes(trials: Vec<&Trial>) -> Vec<Vec<&Trial>> {
    let mut sweeps = BTreeMap::<&str, Vec<&Trial>>::new();
    trials.into_iter().for_each(|trial| sweeps.entry(&trial.sweep).or_default().push(trial));
    let mut scenarios: Vec<Vec<&Trial>> = Vec::new();
    for sweep in sweeps.into_values() {
        match scenarios.iter_mut().find(|held| !disagree(held, &sweep)) {
            Some(held) => held.extend(sweep),
            None => scenarios.push(sweep),
        }
    }
    scenarios
}

/// The hash of the inputs covers the parameters and not the crowd or the stack, so any two runs
/// with the same parameters can be checked against each other. Others have only their names.
fn disagree<'a>(ours: &[&'a Trial], theirs: &[&'a Trial]) -> bool {
    let describe = |trials: &[&'a Trial]| {
        let (mut hashes, mut names) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeSet::new());
        for trial in trials.iter().filter(|trial| trial.measurement().is_some()) {
            let from = &trial.provenance;
            hashes.entry(&trial.combination.parameters).or_default().insert(&from.inputs_hash);
            names.extend(Some(&from.scenario_name).filter(|name| !name.is_empty()));
        }
        (hashes, names)
    };
    let [(ours, our_names), (theirs, their_names)] = [ours, theirs].map(describe);
    let both_named = !our_names.is_empty() && !their_names.is_empty();
    both_named && our_names.is_disjoint(&their_names)
        || ours.iter().any(|(key, hashes)| theirs.get(key).is_some_and(|it| it.is_disjoint(hashes)))
}
