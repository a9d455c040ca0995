//! What was asked for, where it ran, and how it ended.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Cache, Measurement, Method};

/// The first record of a results file: the sweep that its trials belong to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sweep {
    /// A hash of the definition. Every shard of one sweep has the same.
    pub id: String,
    /// The built-in's name, or the file's.
    pub name: String,
    /// The question that the sweep answers, in a sentence.
    #[serde(default)]
    pub description: String,
    /// The command that repeats it.
    pub command: String,
    /// The part that this file holds, when the sweep was split.
    #[serde(default)]
    pub shard: Option<Shard>,
    /// Trials that this file holds once it is complete.
    pub planned_trials: u64,
    /// Tick budgets to answer for and draw, in milliseconds; the first leads the report. Empty
    /// means 2, 1 and 4.
    #[serde(default)]
    pub budgets_ms: Vec<f64>,
}

/// One of the parts into which a sweep was split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Shard {
    /// From 1 to `count`.
    pub index: u32,
    /// Parts in all.
    pub count: u32,
}

/// One point of a sweep. Trials that differ only in seed and repeat share it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Combination {
    /// The scenario's short name.
    pub scenario: String,
    /// Scenario parameters that the sweep set.
    #[serde(default)]
    pub parameters: BTreeMap<String, String>,
    /// The crowd asked for.
    pub agents: u64,
    /// The goal-selection choice.
    pub selector: String,
    /// The planning choice.
    pub planner: String,
    /// The navigation choice.
    pub navigation: String,
    /// The avoidance choice.
    pub avoidance: String,
    /// The level-of-detail choice. `off` is the baseline against which the others are priced.
    pub lod: String,
    /// Worker threads.
    pub threads: u32,
    /// The SIMD setting asked for, such as `auto`. [`Provenance::simd`] is what ran.
    pub simd: String,
    /// Whether the caches were cleared before each tick.
    #[serde(default)]
    pub cache: Cache,
    /// Why the sweep holds this point.
    #[serde(default)]
    pub role: Role,
}

impl Combination {
    /// Whether it runs as one core of a phone would, on a machine where its `simd` means vectors of
    /// `simd_bits`. Only such a run is projected onto a device.
    #[doc(hidden)]
    pub fn runs_as_on_a_phone(&self, simd_bits: u32) -> bool {
        const PHONE_SIMD_BITS: u32 = 128;
        self.threads == 1 && simd_bits <= PHONE_SIMD_BITS
    }
}

/// Why a sweep holds a combination, which decides where the report shows it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// A point of the grid of axes.
    #[default]
    Grid,
    /// A second copy of a grid point. Whatever separates the two is noise.
    Control,
    /// A step in adding the layers one at a time.
    Step {
        /// Position, from bare movement upwards.
        order: u32,
        /// What this step adds.
        name: String,
    },
    /// A crowd that someone else published, on the matching scenario and layers.
    Published {
        /// The claim, such as "2,000 GOAP agents, 2D".
        name: String,
        /// Where it ran and who reported it.
        source: String,
        /// Our set-up (radii and so on), and what the comparison leaves out.
        note: String,
    },
}

/// A computer. Timings are pooled only between equal ones.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Machine {
    /// The processor's model name.
    pub cpu: String,
    /// Logical cores.
    pub cores: u32,
    /// Such as `x86_64`.
    pub arch: String,
    /// Such as `linux`.
    pub os: String,
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.cores == 1 { "" } else { "s" };
        write!(f, "{} ({} core{plural}, {} {})", self.cpu, self.cores, self.arch, self.os)
    }
}

/// Where a number came from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    /// Throng's version.
    pub version: String,
    /// `release` or `debug`.
    pub profile: String,
    /// The computer.
    pub machine: Machine,
    /// The SIMD level that ran, such as `avx2`.
    pub simd: String,
    /// Its register width, 0 for scalar code. Phones are projected from 128 or less.
    pub simd_bits: u32,
    /// A hash of the scenario, its files and the timed window.
    pub inputs_hash: String,
    /// How ticks were timed.
    #[serde(default)]
    pub method: Method,
    /// The `name` that the scenario gives itself, if any.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub scenario_name: String,
}

/// How a trial ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "status", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It ran to the end.
    Ok(Box<Measurement>),
    /// It could not start, or it stopped.
    Failed {
        /// The error message.
        reason: String,
    },
    /// It passed its time limit.
    TimedOut {
        /// The limit, in seconds of wall time.
        limit_s: f64,
    },
}

/// One run of one combination.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// The [`Sweep::id`].
    pub sweep: String,
    /// What ran.
    pub combination: Combination,
    /// The seed of the scenario and the simulation.
    pub seed: u64,
    /// Which of the combination's repeats this is, from 0.
    pub repeat: u32,
    /// Where it ran.
    pub provenance: Provenance,
    /// Reasons for doubt, each with its remedy. Equal texts are shown once.
    #[serde(default)]
    pub warnings: Vec<String>,
    /// How it ended.
    #[serde(flatten)]
    pub status: Status,
}

impl Trial {
    /// The figures, if it ran to the end.
    pub fn measurement(&self) -> Option<&Measurement> {
        match &self.status {
            Status::Ok(measurement) => Some(measurement),
            _ => None,
        }
    }
}
