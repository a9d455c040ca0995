//! Simulation level of detail: each agent's tier, and so whether it is awake and how often it is asked.

mod budget;
mod periods;
mod roster;
mod rule;
mod settings;
mod shifts;

#[doc(hidden)]
pub use periods::Periods;
pub use roster::Roster;
pub use rule::{Lod, LodBatch, LodFactory, Viewpoint};
pub use settings::{LodSettings, TierPeriods};
#[doc(hidden)]
pub use shifts::Shifts;

use crate::{Tick, Tier};

/// The built-in rules as name, summary and factory. The first is the default.
#[doc(hidden)]
pub const LODS: &[(&str, &str, LodFactory)] = &[
    ("off", "every agent steers and avoids on every tick", || Box::new(Off)),
    ("distance", "four tiers by distance from the viewers", || Box::new(Distance)),
    ("budget", "distance, and a cap on each tier, nearest first", || {
        Box::new(budget::Budget::default())
    }),
];

struct Off;

impl Lod for Off {
    fn assign(&mut self, _: &Tick, _: LodBatch<'_>) {}

    fn is_active(&self) -> bool {
        false
    }
}

struct Distance;

impl Lod for Distance {
    fn goes_by_distance(&self) -> bool {
        true
    }

    fn assign(&mut self, _: &Tick, batch: LodBatch<'_>) {
        for &slot in batch.due {
            let distance = batch.distance(slot);
            let mut rings = Tier::ALL.into_iter().zip(batch.settings.distances);
            let within = rings.find(|&(tier, edge)| batch.claim(slot, distance, tier) < edge);
            let tier = within.map_or(Tier::Off, |(tier, _)| tier);
            if tier != batch.roster.tier(slot as usize) {
                batch.changes.push((slot, tier));
            }
        }
    }
}
