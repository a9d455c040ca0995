//! Distances, caps and periods of the tiers. The defaults start from Unreal Mass's.

use crate::{Problem, exact_list};
use serde::{Deserialize, Serialize};

/// Seconds between an agent's turns in each layer, for the high, medium, low and off tiers. Zero is
/// every tick. What has to be asked again and again waits for a turn. What is known to be due, such as
/// an arrival or an action's end, does not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TierPeriods {
    /// Reviewing the tier.
    #[serde(deserialize_with = "exact_list")]
    pub lod: [f32; 4],
    /// Sensors.
    #[serde(deserialize_with = "exact_list")]
    pub sense: [f32; 4],
    /// Hearing that a world key has changed, and a selector that cannot say when it is due.
    #[serde(deserialize_with = "exact_list")]
    pub select: [f32; 4],
    /// Planning again while an action runs.
    #[serde(deserialize_with = "exact_list")]
    pub plan: [f32; 4],
    /// Custom actions, and looking for an exit.
    #[serde(deserialize_with = "exact_list")]
    pub act: [f32; 4],
    /// Looking at the route, for tiers that are awake.
    #[serde(deserialize_with = "exact_list")]
    pub navigate: [f32; 4],
    /// Moving. A tier that moves on every tick is *awake*: it steers and avoids. Any other goes
    /// along its route in straight legs, as fast as the crowd round it and the doors allow.
    #[serde(deserialize_with = "exact_list")]
    pub movement: [f32; 4],
}

impl Default for TierPeriods {
    fn default() -> Self {
        let thinking = [0.0, 0.5, 1.0, 1.5];
        Self {
            lod: [0.5, 0.5, 1.0, 1.5],
            sense: thinking,
            select: thinking,
            plan: thinking,
            act: thinking,
            navigate: [0.0; 4],
            movement: [0.0, 0.0, 1.0, 1.5],
        }
    }
}

impl TierPeriods {
    /// Each layer's name and periods.
    #[doc(hidden)]
    pub fn named(&self) -> [(&'static str, [f32; 4]); 7] {
        [
            ("lod", self.lod),
            ("sense", self.sense),
            ("select", self.select),
            ("plan", self.plan),
            ("act", self.act),
            ("navigate", self.navigate),
            ("movement", self.movement),
        ]
    }
}

/// What `distance` and `budget` work from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LodSettings {
    /// Metres from a viewer at which the medium, low and off tiers start.
    #[serde(deserialize_with = "exact_list")]
    pub distances: [f32; 3],
    /// The most agents in the high, medium and low tiers, for `budget`.
    #[serde(deserialize_with = "exact_list")]
    pub caps: [u32; 3],
    /// An agent keeps its tier until it is this share beyond the tier's edge.
    pub hysteresis: f32,
    /// An agent outside a viewer's field of view counts as this many times as far from it.
    pub unseen_factor: f32,
    /// The share of its free speed at which an agent that is not awake walks where there is room. It
    /// stands for the time that awake agents lose to starting and to passing each other.
    pub far_pace: f32,
    /// How often each layer runs.
    pub periods: TierPeriods,
}

impl Default for LodSettings {
    fn default() -> Self {
        Self {
            distances: [50.0, 100.0, 300.0],
            caps: [100, 200, 300],
            hysteresis: 0.1,
            unseen_factor: 2.0,
            far_pace: 0.94,
            periods: TierPeriods::default(),
        }
    }
}

impl LodSettings {
    /// Refuses values that make no sense, by name.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Problem> {
        let [a, b, c] = self.distances;
        let mut rules = vec![
            (
                "distances".to_owned(),
                0.0 < a && a <= b && b <= c && c.is_finite(),
                "over 0 and rising",
            ),
            ("hysteresis".to_owned(), (0.0..=1.0).contains(&self.hysteresis), "from 0 to 1"),
            (
                "unseen_factor".to_owned(),
                (1.0..=1e3).contains(&self.unseen_factor),
                "from 1 to 1000",
            ),
            ("far_pace".to_owned(), self.far_pace > 0.0 && self.far_pace <= 2.0, "over 0, up to 2"),
        ];
        rules.extend(self.periods.named().map(|(layer, seconds)| {
            let valid = seconds.iter().all(|period| (0.0..=10.0).contains(period));
            (format!("periods.{layer}"), valid, "from 0 to 10 seconds")
        }));
        match rules.into_iter().find(|(_, valid, _)| !valid) {
            Some((name, _, range)) => Err(Problem::new(format!("`lod.{name}` must be {range}"))),
            None => Ok(()),
        }
    }
}
