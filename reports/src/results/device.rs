//! Devices, and the largest crowds that fit on them.

use serde::{Deserialize, Serialize};

use super::{Combination, Machine};

/// Whether a figure was timed on the device that it describes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Basis {
    /// Timed there.
    Measured,
    /// Timed on another machine, and scaled.
    #[default]
    Projected,
}

/// The calibration workload, timed on one machine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// Where it ran.
    pub machine: Machine,
    /// The best time of many runs, in milliseconds.
    pub workload_ms: f64,
    /// The single-core score that this time stands for, on the scale of [`Device::score`].
    pub score: f64,
    /// `[seconds since the start, workload milliseconds]` along a soak, to show throttling.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub soak: Vec<[f64; 2]>,
}

/// A device profile, and the factor that projects one host's times onto it.
///
/// The factor applies to that host's trials on one thread with SIMD of 128 bits or less.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Device {
    /// Such as "Snapdragon 855".
    pub name: String,
    /// Such as "2019 flagship".
    #[serde(default)]
    pub class: String,
    /// Its single-core score.
    pub score: f64,
    /// Where the score came from: a published benchmark, or a calibration on the device.
    pub source: String,
    /// The machine whose times are scaled.
    pub host: Machine,
    /// Time on the device over time on the host.
    pub slowdown: f64,
    /// The least that it plausibly is.
    pub slowdown_low: f64,
    /// The most that it plausibly is.
    pub slowdown_high: f64,
}

/// The largest crowd whose p99 tick fits a time. `throng budget --json` prints it as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BudgetAnswer {
    /// The crowd that fits.
    pub agents: u64,
    /// The low end of its range.
    pub agents_low: u64,
    /// The high end of its range.
    pub agents_high: u64,
    /// The layer that costs most at that size.
    pub limiting_layer: String,
    /// Measured or projected.
    pub basis: Basis,
    /// The time allowed, in milliseconds.
    pub budget_ms: f64,
    /// The [`Device::name`], unless the answer is for `machine` itself.
    #[serde(default)]
    pub device: Option<String>,
    /// Where the search ran.
    pub machine: Machine,
    /// The scenario and layers. Its `agents` is ignored.
    pub combination: Combination,
    /// Mean share (0 to 1) of agents that were due to move in a tick.
    pub awake_share: f64,
    /// Peak heap bytes at that size.
    #[serde(default)]
    pub memory_bytes: Option<u64>,
    /// The search stopped at a limit other than time, so more agents may fit.
    #[serde(default)]
    pub capped: bool,
    /// Reasons for doubt, such as a crowd that jams at that size.
    #[serde(default)]
    pub warnings: Vec<String>,
}
