//! Telling the kinds of TOML file apart.

use crate::TextFile;
use serde::de::IgnoredAny;
use std::collections::{BTreeMap, BTreeSet};
use throng_layers::Problem;

/// What a TOML file is meant to be, going by its top-level keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A map and a crowd; also a file that shows no sign of any kind.
    Scenario,
    /// Keys, goals, actions and policies.
    Behaviour,
    /// Combinations to measure.
    Sweep,
    /// Device profiles.
    Devices,
}

/// The keys that only one kind has.
const SIGNS: [(Kind, &str); 4] = [
    (
        Kind::Scenario,
        "map floor link terrain road traffic group lane behaviour behavior place viewer event",
    ),
    (Kind::Behaviour, "goal action policy profession need key sensor target planning"),
    (Kind::Devices, "device"),
    (
        Kind::Sweep,
        "scenario agents grid seeds selector planner navigation avoidance threads simd warm_up \
         parameters time_limit control devices budgets_ms description first_seed",
    ),
];

impl Kind {
    /// The kind with the most keys in the file, so that one stray or misspelt key does not change it.
    pub fn of(file: &TextFile) -> Result<Self, Problem> {
        let keys: BTreeMap<String, IgnoredAny> = file.toml()?;
        let singular = |word: &str| word.to_lowercase().trim_end_matches('s').to_owned();
        let keys: BTreeSet<String> = keys.keys().map(|key| singular(key)).collect();
        let has = |sign: &&str| keys.contains(&singular(sign));
        let counts = SIGNS.map(|(kind, signs)| (kind, signs.split(' ').filter(has).count()));
        let best = counts.into_iter().rev().max_by_key(|&(_, count)| count);
        Ok(best.map_or(Self::Scenario, |(kind, _)| kind))
    }
}
