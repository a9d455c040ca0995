//! How a group comes in: at what rate, and in what parties.

use super::{Group, Speed, Viewer};
use serde::{Deserialize, Serialize};
use throng_layers::Random;

/// How one member of each party differs from the rest of its group.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Companion {
    /// Its profession, in a group that has one.
    pub profession: Option<String>,
    /// Metres.
    pub radius: Option<f32>,
    /// Free walking speed.
    pub speed: Option<Speed>,
}

impl Group {
    /// How many have come by a time, if `rate` alone decides.
    fn arrived_by(&self, seconds: f64) -> f64 {
        let (from, Some(first), Some(last)) =
            (f64::from(self.enters_at), self.rate.first(), self.rate.last())
        else {
            return f64::INFINITY;
        };
        let held = |rate: f32, [start, end]: [f64; 2]| {
            if rate > 0.0 {
                f64::from(rate) * (end.min(seconds) - start.max(from)).max(0.0)
            } else {
                0.0
            }
        };
        let ramp = |pair: &[[f32; 2]]| {
            let [[start, low], [end, high]] = [pair[0], pair[1]].map(|it| it.map(f64::from));
            let (a, b) = (start.max(from), end.min(seconds));
            if a < b {
                (b - a) * (low + (high - low) * (a.midpoint(b) - start) / (end - start))
            } else {
                0.0
            }
        };
        held(first[1], [0.0, first[0].into()])
            + self.rate.windows(2).map(ramp).sum::<f64>()
            + held(last[1], [last[0].into(), f64::INFINITY])
    }

    /// The members who are due by a time from `enters_at` on. Infinity gives all who ever come.
    #[doc(hidden)]
    pub fn due_by(&self, seconds: f64) -> usize {
        // Rounding must not cost the last member of a rate that adds up to the count.
        self.start.count().min((self.arrived_by(seconds) - 1e-4).ceil() as usize)
    }

    /// The time in seconds by which all who ever come are due.
    #[doc(hidden)]
    pub fn last_arrival(&self) -> f64 {
        let (ever, mut low, mut high) =
            (self.due_by(f64::INFINITY), f64::from(self.enters_at), 1e9);
        while !self.rate.is_empty() && high - low > 1e-3 {
            let middle = low.midpoint(high);
            *if self.due_by(middle) < ever { &mut low } else { &mut high } = middle;
        }
        low
    }

    /// The size of each party in turn. They add up to the group's count; none means that all come alone.
    pub(crate) fn party_sizes(&self, seed: u64, index: usize) -> Vec<u8> {
        let Some([least, most]) = self.party.map(|it| it.map(usize::from)) else {
            return Vec::new();
        };
        let (mut random, mut left) =
            (Random::keyed(seed, "parties", &[index as u32]), self.start.count());
        // Whether so many can be shared out with no party too small or too large.
        let divides = |people: usize| people.div_ceil(most) * least <= people;
        let next = || {
            let drawn = least + random.below((most - least + 1) as u32) as usize;
            let size = (drawn..=most)
                .chain(least..drawn)
                .find(|&size| size <= left && divides(left - size))
                .unwrap_or(drawn.min(left));
            left -= size;
            (size > 0).then_some(size as u8)
        };
        std::iter::from_fn(next).collect()
    }

    /// How the member of this rank in its party differs. The leader's is 0.
    pub(crate) fn companion(&self, rank: usize) -> Option<&Companion> {
        self.companions.get(rank.checked_sub(1)?).or(self.companions.last())
    }

    /// Metres.
    pub(crate) fn radius_of(&self, rank: usize) -> f32 {
        self.companion(rank).and_then(|it| it.radius).unwrap_or(self.radius)
    }

    /// Its `path`, as something that goes round it.
    pub(crate) fn script(&self) -> Option<Viewer> {
        (!self.path.is_empty()).then(|| Viewer::along(self.path.clone(), self.speed.mean))
    }
}
