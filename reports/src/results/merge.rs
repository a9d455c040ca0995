//! Joins folders and shards, counting nothing twice, and says what is still missing.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use super::{Combination, Machine, Results, Sweep, Trial};
use crate::numbers::{count, counted, listed};

const MOST_SHARDS_NAMED: usize = 20;

type Identity = (String, Machine, [String; 3], Combination, u64, u32);

fn identity(trial: &Trial) -> Identity {
    let from = &trial.provenance;
    let build = [&from.version, &from.profile, &from.inputs_hash].map(String::clone);
    let combination = trial.combination.clone();
    (trial.sweep.clone(), from.machine.clone(), build, combination, trial.seed, trial.repeat)
}

/// Keeps the first of the items that have the same key.
fn keep_first<T, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    let mut seen = BTreeSet::new();
    items.retain(|item| seen.insert(key(item)));
}

impl Results {
    /// Joins results. A run that several parts hold is kept once, and one that ended well replaces
    /// a failed attempt at it. Runs from unlike machines or builds are all kept, and stay apart in
    /// every statistic.
    pub fn merge(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self::default();
        let mut places = BTreeMap::new();
        let mut repeated = 0;
        for part in parts {
            all.sweeps.extend(part.sweeps);
            all.pictures.extend(part.pictures);
            all.calibrations.extend(part.calibrations);
            all.devices.extend(part.devices);
            all.budgets.extend(part.budgets);
            all.notes.extend(part.notes);
            for trial in part.trials {
                match places.entry(identity(&trial)) {
                    Entry::Vacant(place) => {
                        place.insert(all.trials.len());
                        all.trials.push(trial);
                    }
                    Entry::Occupied(place) => {
                        repeated += 1;
                        if all.trials[*place.get()].measurement().is_none() {
                            all.trials[*place.get()] = trial;
                        }
                    }
                }
            }
        }
        if repeated > 0 {
            let runs = counted(repeated, "run");
            all.notes.push(format!("Left out {runs} that the results already held."));
        }
        all.drop_repeated_descriptions();
        all
    }

    fn drop_repeated_descriptions(&mut self) {
        keep_first(&mut self.sweeps, |sweep| (sweep.id.clone(), sweep.shard));
        keep_first(&mut self.pictures, |picture| picture.scenario.clone());
        // Of a machine's calibrations, the longest soak says most.
        self.calibrations.sort_by_key(|calibration| std::cmp::Reverse(calibration.soak.len()));
        keep_first(&mut self.calibrations, |calibration| calibration.machine.clone());
        keep_first(&mut self.devices, |device| (device.host.clone(), device.name.clone()));
        keep_first(&mut self.budgets, |answer| {
            let asked = (answer.budget_ms.to_bits(), answer.device.clone());
            (answer.machine.clone(), answer.combination.clone(), asked)
        });
        keep_first(&mut self.notes, String::clone);
    }

    /// What the sweeps planned and these results lack, a sentence each: shards by number, and runs.
    pub fn gaps(&self) -> Vec<String> {
        let mut sweeps = BTreeMap::<&str, Vec<&Sweep>>::new();
        for sweep in &self.sweeps {
            sweeps.entry(&sweep.id).or_default().push(sweep);
        }
        let gaps = sweeps.values().map(|parts| [missing_shards(parts), self.missing_runs(parts)]);
        gaps.flatten().flatten().collect()
    }

    fn missing_runs(&self, parts: &[&Sweep]) -> Option<String> {
        let mut by_split = BTreeMap::<_, BTreeMap<_, u64>>::new();
        for part in parts {
            let shards = by_split.entry(part.shard.map(|shard| shard.count)).or_default();
            shards.insert(part.shard, part.planned_trials);
        }
        let total =
            |shards: &BTreeMap<_, u64>| shards.values().fold(0, |a: u64, &b| a.saturating_add(b));
        let planned = by_split.values().map(total).max()?;
        let ours = self.trials.iter().filter(|trial| trial.sweep == parts[0].id);
        let done: BTreeSet<_> = ours.map(|t| (&t.combination, t.seed, t.repeat)).collect();
        ((done.len() as u64) < planned).then(|| {
            format!(
                "The sweep `{}` is unfinished: {} of {} runs are here. Run the same command again to resume it.",
                parts[0].name,
                count(done.len()),
                count(planned)
            )
        })
    }
}

/// Names the gaps in the split that is nearest to complete.
fn missing_shards(parts: &[&Sweep]) -> Option<String> {
    let mut splits = BTreeMap::<u32, BTreeSet<u32>>::new();
    for part in parts {
        let shard = part.shard?;
        splits.entry(shard.count).or_default().insert(shard.index);
    }
    let lacking =
        |(total, present): &(u32, BTreeSet<u32>)| (*total as usize).saturating_sub(present.len());
    let split = splits.into_iter().min_by_key(lacking)?;
    let (missing, (total, present)) = (lacking(&split), split);
    let absent = (1..=total).filter(|index| !present.contains(index));
    let mut names: Vec<String> =
        absent.take(MOST_SHARDS_NAMED).map(|index| format!("{index}/{total}")).collect();
    if missing > names.len() {
        names.push(format!("{} more", count(missing - names.len())));
    }
    let noun = if missing == 1 { "shard" } else { "shards" };
    (missing > 0).then(|| {
        let (name, names) = (&parts[0].name, listed(names));
        format!("The sweep `{name}` is missing {noun} {names}. Give `throng report` every shard's folder.")
    })
}
