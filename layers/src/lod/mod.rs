//! Simulation level of detail: each agent's tier, and so which layers run for it on this tick.

mod budget;
mod roster;
mod settings;

#[doc(hidden)]
pub use roster::Periods;
pub use roster::Roster;
pub use settings::{LodSettings, TierPeriods};

use crate::{Tick, Tier};
use glam::Vec2;

/// Someone who looks at the crowd.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// Metres.
    pub position: Vec2,
    /// A unit vector.
    pub facing: Vec2,
    /// The cosine of half the field of view: -1 sees all round.
    pub cos_half_view: f32,
    #[doc(hidden)]
    pub __non_exhaustive: (),
}

/// One run of the `lod` layer.
#[derive(Debug)]
pub struct LodBatch<'a> {
    /// The slots whose tier is up for review, ascending.
    pub due: &'a [u32],
    /// Metres, by slot.
    pub positions: &'a [Vec2],
    /// At least one.
    pub viewpoints: &'a [Viewpoint],
    /// Distances, caps and periods.
    pub settings: &'a LodSettings,
    /// The tiers as they stand.
    pub roster: &'a Roster,
    /// Where to put each change of tier.
    pub changes: &'a mut Vec<(u32, Tier)>,
    #[doc(hidden)]
    pub __non_exhaustive: (),
}

impl LodBatch<'_> {
    /// Metres to the nearest viewer, counting further for one who faces away.
    #[inline]
    pub fn distance(&self, slot: u32) -> f32 {
        let position = self.positions[slot as usize];
        let distances = self.viewpoints.iter().map(|viewpoint| {
            let offset = position - viewpoint.position;
            let distance = offset.length();
            let unseen = viewpoint.cos_half_view > -1.0
                && offset.dot(viewpoint.facing) < viewpoint.cos_half_view * distance;
            if unseen { distance * self.settings.unseen_factor } else { distance }
        });
        distances.fold(f32::INFINITY, f32::min)
    }

    /// The distance by which an agent competes for `tier`. One who has it already, or better,
    /// counts as nearer, so that nobody flickers on a boundary.
    #[inline]
    pub fn claim(&self, slot: u32, distance: f32, tier: Tier) -> f32 {
        let holds = self.roster.tier(slot as usize) <= tier;
        if holds { distance / (1.0 + self.settings.hysteresis) } else { distance }
    }
}

/// A rule for giving agents tiers. It keeps no state of its own: the roster holds the tiers.
pub trait Lod: Send + Sync {
    /// Lists the agents whose tier should change.
    fn assign(&mut self, tick: &Tick, batch: LodBatch<'_>);

    /// Whether it ever takes anyone out of the high tier. If not, everyone gets every layer on
    /// every tick, whatever the settings' periods.
    fn is_active(&self) -> bool {
        true
    }
}

/// Makes a rule.
pub type LodFactory = fn() -> Box<dyn Lod>;

/// The built-in rules as name, summary and factory. The first is the default.
#[doc(hidden)]
pub const LODS: &[(&str, &str, LodFactory)] = &[
    ("off", "every agent gets every layer on every tick", || Box::new(Off)),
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
