//! Which simulated seconds are timed.

use crate::stored::positive;
use serde::Serialize;
use throng_layers::Problem;

/// Simulated seconds by which queues have formed at places and signals.
pub(crate) const WARM_UP_S: f64 = 60.0;
/// Simulated seconds timed by default: 600 ticks at the usual step, so that a p99 rests on six.
pub(crate) const TIMED_S: f64 = 20.0;
/// The longest warm-up, window or run, in simulated seconds: a week.
const MOST_S: f64 = 604_800.0;

/// The stretch of simulated time that is timed. What is left out, the scenario decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Window {
    /// Simulated seconds run before timing begins.
    pub warm_up_s: Option<f64>,
    /// Simulated seconds timed.
    pub seconds: Option<f64>,
}

impl Window {
    /// A window from its two parts.
    pub fn new(warm_up_s: Option<f64>, seconds: Option<f64>) -> Self {
        Self { warm_up_s, seconds }
    }

    pub(crate) fn or(self, other: Self) -> Self {
        Self::new(self.warm_up_s.or(other.warm_up_s), self.seconds.or(other.seconds))
    }

    pub(crate) fn check(self) -> Result<(), Problem> {
        self.warm_up_s.map(Self::checked_warm_up).transpose()?;
        self.seconds.map(Self::checked_seconds).transpose().map(drop)
    }

    pub(crate) fn checked_warm_up(seconds: f64) -> Result<f64, Problem> {
        if seconds == 0.0 { Ok(0.0) } else { positive("warm_up", seconds, MOST_S) }
    }

    pub(crate) fn checked_seconds(seconds: f64) -> Result<f64, Problem> {
        positive("seconds", seconds, MOST_S)
    }

    /// Ticks of warm-up, and ticks timed.
    pub(crate) fn ticks(self, dt: f32) -> [u32; 2] {
        let ticks = |seconds: Option<f64>| (seconds.unwrap_or(0.0) / f64::from(dt)).round() as u32;
        [ticks(self.warm_up_s), ticks(self.seconds).max(1)]
    }
}
