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
        Self::Scenario.unless_outnumbered(file)
    }

    /// Where to take a file that failed to read as this kind, if it is of another.
    pub fn mistaken(self, file: &TextFile) -> Option<Problem> {
        let cause = match self.unless_outnumbered(file).ok().filter(|&kind| kind != self)? {
            Self::Scenario => {
                "this is a scenario; give it to `throng run FILE` or `throng sweep --scenario FILE`"
            }
            Self::Behaviour => {
                "this is a behaviour; run a scenario that has `behaviour = \"FILE\"`"
            }
            Self::Sweep => "this is a sweep; measure it with `throng sweep FILE`",
            Self::Devices => "this holds device profiles; give it to `--device`",
        };
        Some(Problem::new(cause).at(&file.whole()))
    }

    fn unless_outnumbered(self, file: &TextFile) -> Result<Self, Problem> {
        let keys: BTreeMap<String, IgnoredAny> = file.toml()?;
        let singular = |word: &str| word.to_lowercase().trim_end_matches('s').to_owned();
        let keys: BTreeSet<String> = keys.keys().map(|key| singular(key)).collect();
        let has = |sign: &&str| keys.contains(&singular(sign));
        let counts = SIGNS.map(|(kind, signs)| (kind, signs.split(' ').filter(has).count()));
        let best = counts.into_iter().rev().max_by_key(|&(kind, count)| (count, kind == self));
        Ok(best.map_or(self, |(kind, _)| kind))
    }
}
