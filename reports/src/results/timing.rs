//! How a run's times were taken, and how far they can be trusted.

use serde::{Deserialize, Serialize};

use super::TickMs;

/// How ticks were timed. Times taken by different methods are never pooled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Method {
    /// Each tick ran once, so its time includes whatever else the machine did.
    #[default]
    SinglePass,
    /// The window was replayed, and each tick's best time was kept.
    BestOfReplays,
}

/// The state of the processor's caches when a tick begins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cache {
    /// As the last tick left them.
    #[default]
    Warm,
    /// Cleared, as the rest of a game's frame leaves them.
    Cold,
}

impl Cache {
    /// The name used in files and flags.
    pub fn name(self) -> &'static str {
        match self {
            Self::Warm => "warm",
            Self::Cold => "cold",
        }
    }
}

/// What lies behind times that are each tick's best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Replays {
    /// Times that the window was run.
    pub count: u32,
    /// Whether more replays had stopped changing the median and the p99.
    pub settled: bool,
    /// The share by which the median tick would be higher without each tick's best time.
    pub p50_doubt: f64,
    /// The same for the p99 tick.
    pub p99_doubt: f64,
    /// The ticks of a typical single replay, interruptions included.
    pub as_seen_ms: TickMs,
    /// Nanoseconds for some fixed work, timed between the ticks in the same way. Where it differs
    /// between two runs on one machine, the machine's speed did. It is 0 if it was not timed.
    #[serde(default)]
    pub yardstick_ns: f64,
}
