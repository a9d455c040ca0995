//! The ways in which two combinations of one scenario can differ.

use crate::numbers::{count, counted};
use crate::results::Combination;

/// Stands for a scenario parameter that a combination leaves alone.
const UNSET: &str = "default";

/// In the order in which axes claim a plot's colours.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Axis {
    Selector,
    Planner,
    Navigation,
    Avoidance,
    Lod,
    Threads,
    Simd,
    Cache,
    Parameter(String),
    Agents,
}

impl Axis {
    /// Every axis of the stack itself.
    pub(crate) const STACK: [Self; 8] = [
        Self::Selector,
        Self::Planner,
        Self::Navigation,
        Self::Avoidance,
        Self::Lod,
        Self::Threads,
        Self::Simd,
        Self::Cache,
    ];

    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Selector => "selector",
            Self::Planner => "planner",
            Self::Navigation => "navigation",
            Self::Avoidance => "avoidance",
            Self::Lod => "LOD",
            Self::Threads => "threads",
            Self::Simd => "SIMD",
            Self::Cache => "cache",
            Self::Parameter(name) => name,
            Self::Agents => "agents",
        }
    }

    /// The name at the start of a heading. A parameter keeps the user's spelling.
    pub(crate) fn title(&self) -> String {
        match self {
            Self::Parameter(name) => name.clone(),
            _ => self.name()[..1].to_uppercase() + &self.name()[1..],
        }
    }

    pub(crate) fn value(&self, combination: &Combination) -> String {
        match self {
            Self::Selector => combination.selector.clone(),
            Self::Planner => combination.planner.clone(),
            Self::Navigation => combination.navigation.clone(),
            Self::Avoidance => combination.avoidance.clone(),
            Self::Lod => combination.lod.clone(),
            Self::Threads => combination.threads.to_string(),
            Self::Simd => combination.simd.clone(),
            Self::Cache => combination.cache.name().to_owned(),
            Self::Parameter(name) => {
                combination.parameters.get(name).map_or(UNSET, String::as_str).to_owned()
            }
            Self::Agents => combination.agents.to_string(),
        }
    }

    /// The value in words that stand alone, such as "LOD off".
    pub(crate) fn label(&self, combination: &Combination) -> String {
        let value = self.value(combination);
        match self {
            Self::Avoidance if value == "none" => "avoidance off".to_owned(),
            Self::Lod | Self::Simd => format!("{} {value}", self.name()),
            Self::Cache => format!("{value} caches"),
            Self::Threads => counted(combination.threads as usize, "thread"),
            Self::Parameter(name) if value == UNSET => format!("default {name}"),
            Self::Parameter(name) => match value.parse() {
                Ok(vehicles) if name == "traffic.count" => counted(vehicles, "vehicle"),
                _ => format!("{name}={value}"),
            },
            Self::Agents => format!("{} agents", count(combination.agents)),
            _ => value,
        }
    }

    /// The familiar values, the default first. This fixes their order and colour in every report;
    /// any other value follows them.
    pub(crate) fn familiar(&self) -> &'static [&'static str] {
        match self {
            Self::Selector => &["bt", "fsm", "utility", "goap"],
            Self::Planner => &["backward", "astar", "scripted"],
            Self::Navigation => &["lanes", "navmesh", "flowfield"],
            Self::Avoidance => &["force", "orca", "none"],
            Self::Lod => &["off", "distance", "budget"],
            Self::Threads => &["1", "2", "4", "8"],
            Self::Simd => &["auto", "narrow", "off"],
            Self::Cache => &["warm", "cold"],
            Self::Parameter(_) => &[UNSET],
            Self::Agents => &[],
        }
    }

    /// Sorts numbers by size, then familiar values, then the rest by name.
    pub(crate) fn order(&self, combination: &Combination) -> (usize, i64, String) {
        let value = self.value(combination);
        let number = value.parse::<f64>().ok().map(|number| (number * 1e6) as i64);
        let place = self.familiar().iter().position(|&name| name == value);
        let place = if *self == Self::Threads { None } else { place };
        (place.unwrap_or(self.familiar().len()), number.unwrap_or(i64::MAX), value)
    }

    /// Whether it is the LOD choice, or a parameter that means nothing with LOD off.
    pub(crate) fn is_lod(&self) -> bool {
        match self {
            Self::Parameter(name) => name.split('.').next() == Some("lod"),
            _ => *self == Self::Lod,
        }
    }

    /// The value with its axis, such as "bt selector".
    pub(crate) fn full_label(&self, combination: &Combination) -> String {
        let label = self.label(combination);
        match self {
            Self::Selector | Self::Planner | Self::Navigation | Self::Avoidance
                if label == self.value(combination) =>
            {
                format!("{label} {}", self.name())
            }
            _ => label,
        }
    }

    pub(crate) fn is_default(&self, combination: &Combination) -> bool {
        self.familiar().first().is_some_and(|&default| default == self.value(combination))
    }
}
