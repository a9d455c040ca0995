//! The largest crowd that fits a tick budget, read off the measured sizes and never beyond them.

use super::{Metric, Point, metrics};
use crate::numbers::{count, rounded};
use crate::statistics::Estimate;

/// Where a curve of p99 ticks crosses the budget.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Crossing {
    /// The smallest crowd measured is already over.
    Under(u64),
    /// Between two measured sizes.
    About(f64),
    /// The largest crowd that ran still fits.
    AtLeast(u64),
}

impl Crossing {
    /// `ticks` is `(agents, milliseconds)` by rising crowd. The first size that is over decides,
    /// so noise can only make the answer cautious.
    fn find(ticks: &[(u64, f64)], budget_ms: f64) -> Self {
        match ticks.iter().position(|&(_, ms)| ms > budget_ms) {
            None => Self::AtLeast(ticks[ticks.len() - 1].0),
            Some(0) => Self::Under(ticks[0].0),
            Some(over) => {
                let ((small, fast), (large, slow)) = (ticks[over - 1], ticks[over]);
                let along = (budget_ms / fast).ln() / (slow / fast).ln();
                let along = if along.is_finite() { along } else { 0.0 };
                Self::About(small as f64 * (large as f64 / small as f64).powf(along))
            }
        }
    }

    pub(crate) fn agents(self) -> f64 {
        match self {
            Self::About(agents) => agents,
            Self::Under(agents) | Self::AtLeast(agents) => agents as f64,
        }
    }

    /// For a table: "< 500", "5,200" or "≥ 16,000".
    pub(crate) fn short(self) -> String {
        match self {
            Self::Under(agents) => format!("< {}", count(agents)),
            Self::About(agents) => rounded(agents.round(), if agents < 10.0 { 1 } else { 2 }),
            Self::AtLeast(agents) => format!("≥ {}", count(agents)),
        }
    }

    /// For a sentence: "fewer than 500", "about 5,200" or "at least 16,000".
    pub(crate) fn words(self) -> String {
        match self {
            Self::Under(agents) => format!("fewer than {}", count(agents)),
            Self::About(_) => format!("about {}", self.short()),
            Self::AtLeast(agents) => format!("at least {}", count(agents)),
        }
    }
}

pub(crate) struct Capacity<'a> {
    pub(crate) crowd: Crossing,
    /// The same at the slow and the fast end of the tick's interval.
    pub(crate) range: Option<[Crossing; 2]>,
    /// The measured point nearest the answer, whose outcome and layers stand for it.
    pub(crate) nearest: &'a Point<'a>,
    /// The first size that did not run, if that is what ended the curve.
    pub(crate) stopped_by: Option<&'a Point<'a>>,
}

impl<'a> Capacity<'a> {
    /// On the machine that ran the curve. None if its smallest crowd did not run.
    pub(crate) fn measured(curve: &[&'a Point<'a>], budget_ms: f64) -> Option<Self> {
        Self::scaled(curve, budget_ms, Estimate::exact(1.0))
    }

    /// On a device that takes `slowdown` times as long.
    pub(crate) fn scaled(
        curve: &[&'a Point<'a>],
        budget_ms: f64,
        slowdown: Estimate,
    ) -> Option<Self> {
        Self::by(metrics::p99, curve, budget_ms, slowdown)
    }

    /// By the warm times that a cold curve carries. None for a warm curve.
    pub(crate) fn if_warm(
        curve: &[&'a Point<'a>],
        budget_ms: f64,
        slowdown: Estimate,
    ) -> Option<Self> {
        Self::by(metrics::warm_p99, curve, budget_ms, slowdown)
    }

    fn by(
        tick: Metric,
        curve: &[&'a Point<'a>],
        budget_ms: f64,
        slowdown: Estimate,
    ) -> Option<Self> {
        let mut ran: Vec<(&Point, Estimate)> = (curve.iter().filter(|point| point.present() > 0))
            .map_while(|&point| Some((point, point.typical(tick).filter(|_| point.is_sound())?)))
            .collect();
        ran.sort_by_key(|(point, _)| point.present());
        let has_range = ran.first()?.1.interval.is_some() || slowdown.interval.is_some();
        let cross = |pick: fn(&Estimate) -> f64| {
            let scaled = |(point, tick): &(&Point, Estimate)| {
                (point.present(), pick(tick) * pick(&slowdown))
            };
            Crossing::find(&ran.iter().map(scaled).collect::<Vec<_>>(), budget_ms)
        };
        let crowd = cross(|estimate| estimate.value);
        let gap = |point: &Point| (point.present() as f64 / crowd.agents()).ln().abs();
        Some(Self {
            crowd,
            range: has_range.then(|| [cross(|e| e.ends()[1]), cross(|e| e.ends()[0])]),
            nearest: ran
                .iter()
                .map(|&(point, _)| point)
                .min_by(|a, b| gap(a).total_cmp(&gap(b)))?,
            stopped_by: (curve.iter().copied())
                .find(|point| !point.is_sound() && matches!(crowd, Crossing::AtLeast(_))),
        })
    }

    /// Whether the noise reaches past both ends of the sweep.
    fn is_unbounded(&self) -> bool {
        matches!(self.range, Some([Crossing::Under(_), Crossing::AtLeast(_)]))
    }

    /// "4,100 to 6,600", or nothing if both ends say the same.
    pub(crate) fn range_text(&self) -> String {
        match self.range.map(|ends| ends.map(Crossing::short)) {
            _ if self.is_unbounded() => "a rough figure".to_owned(),
            Some([low, high]) if low != high => format!("{low} to {high}"),
            _ => String::new(),
        }
    }

    /// "about 5,200 agents (4,100 to 6,600)".
    pub(crate) fn words(&self) -> String {
        match self.range_text() {
            range if range.is_empty() => format!("{} agents", self.crowd.words()),
            range if self.is_unbounded() => format!("{} agents ({range})", self.crowd.words()),
            range => format!("{} agents (range {range})", self.crowd.words()),
        }
    }
}
