//! Joins folders and shards, counting nothing twice, and says what is still missing.

use std::collections::{BTreeMap, BTreeSet};

use super::{Combination, Machine, Method, Picture, Results, Sweep, Trial};
use crate::numbers::{count, counted, listed};

const MOST_SHARDS_NAMED: usize = 20;

type Identity<'a> = (&'a str, &'a Machine, [&'a str; 2], Method, &'a Combination, u64, u32);

/// What every attempt at one run of a sweep shares. The sweep's id stands for the inputs, whose
/// hash a failed attempt lacks.
fn identity(trial: &Trial) -> Identity<'_> {
    let from = &trial.provenance;
    let build = [&from.version, &from.profile].map(String::as_str);
    (&trial.sweep, &from.machine, build, from.method, &trial.combination, trial.seed, trial.repeat)
}

/// Every trial but copies, and failed attempts at a run that also ended well.
fn distinct(trials: &[Trial]) -> Vec<Trial> {
    let mut attempts = BTreeMap::<Identity, Vec<(usize, &Trial)>>::new();
    for (place, trial) in trials.iter().enumerate() {
        let held = attempts.entry(identity(trial)).or_default();
        let ended_well = held.first().map(|(_, first)| first.measurement().is_some());
        match (ended_well, trial.measurement().is_some()) {
            (Some(false), true) => *held = vec![(held[0].0, trial)],
            (Some(true), false) => {}
            _ if held.iter().any(|(_, other)| *other == trial) => {}
            _ => held.push((place, trial)),
        }
    }
    let kept: BTreeMap<usize, &Trial> = attempts.into_values().flatten().collect();
    kept.into_values().cloned().collect()
}

/// Keeps the first of the items that have the same key.
fn keep_first<T, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    let mut seen = BTreeSet::new();
    items.retain(|item| seen.insert(key(item)));
}

impl Results {
    /// Joins results. A run that several parts hold is kept once, and one that ended well replaces
    /// a failed attempt at it. A run that was measured again is kept again. Runs from unlike
    /// machines or builds are all kept, and stay apart in every statistic.
    pub fn merge(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self::default();
        let mut trials = Vec::new();
        for part in parts {
            all.sweeps.extend(part.sweeps);
            all.pictures.extend(part.pictures);
            all.calibrations.extend(part.calibrations);
            all.devices.extend(part.devices);
            all.budgets.extend(part.budgets);
            all.notes.extend(part.notes);
            trials.extend(part.trials);
        }
        all.trials = distinct(&trials);
        let repeated = trials.len() - all.trials.len();
        if repeated > 0 {
            let runs = counted(repeated, "run");
            all.notes.push(format!("Left out {runs} that the results already held."));
        }
        all.drop_repeated_descriptions();
        all
    }

    fn drop_repeated_descriptions(&mut self) {
        keep_first(&mut self.sweeps, |sweep| (sweep.id.clone(), sweep.shard));
        self.pictures.sort_by_key(|picture| picture.agents.abs_diff(Picture::BEST_CROWD));
        for picture in std::mem::take(&mut self.pictures) {
            // Two scenarios of one name may have two maps.
            let is_alike = |held: &Picture| {
                held.scenario == picture.scenario && held.whole.areas == picture.whole.areas
            };
            if !self.pictures.iter().any(is_alike) {
                self.pictures.push(picture);
            }
        }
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
