//! Devices, and the largest crowds that fit on them.

use serde::{Deserialize, Serialize};

use super::{Combination, Machine, Method, Replays, TickMs};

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
    /// The median time of those runs, in milliseconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub as_seen_ms: Option<f64>,
    /// Whether other runs came close to the best, if that was looked at.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settled: Option<bool>,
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
    /// Mean share (0 to 1) of agents that steered and avoided in a tick.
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
    /// How ticks were timed.
    #[serde(default)]
    pub method: Method,
    /// The simulated seconds that were timed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stretch: Option<Stretch>,
    /// The most of that crowd who are present at once in those seconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agents_present: Option<u64>,
    /// The crowd that fits with warm caches, on one seed, if the answer is for cold ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agents_warm: Option<u64>,
    /// The run that the answer rests on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timed: Option<TimedCrowd>,
}

/// Some simulated seconds of a scenario.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stretch {
    /// When it begins.
    pub from_s: f64,
    /// When it ends.
    pub to_s: f64,
    /// Why it was timed, such as "as asked" or "the busiest, after: alarm = 1".
    pub reason: String,
}

/// A crowd near a budget's answer, and its times on the machine that ran it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TimedCrowd {
    /// Its size.
    pub agents: u64,
    /// Each tick at its best.
    pub tick_ms: TickMs,
    /// The same with warm caches, if those are cold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warm_tick_ms: Option<TickMs>,
    /// What lies behind them.
    pub replays: Replays,
}
