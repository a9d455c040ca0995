//! What a rule for tiers is given, and what it must do.

use super::roster::Roster;
use super::settings::LodSettings;
use crate::sets::Whereabouts;
use crate::{AgentId, Tick, Tier};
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
    /// Metres, by slot. For a far agent that is not due, as of its last review.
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
    pub ids: &'a [AgentId],
    #[doc(hidden)]
    pub whereabouts: Whereabouts<'a>,
    #[doc(hidden)]
    pub __non_exhaustive: (),
}

impl LodBatch<'_> {
    /// Metres to the nearest viewer, counting further for one who faces away.
    #[inline]
    pub fn distance(&self, slot: u32) -> f32 {
        let position = self.whereabouts.position(slot as usize);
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

    /// Whether it reads positions only through [`LodBatch::distance`], and leaves in the off tier
    /// everyone beyond the last of the settings' distances. Then they need no review until they may be near.
    #[doc(hidden)]
    fn goes_by_distance(&self) -> bool {
        false
    }
}

/// Makes a rule.
pub type LodFactory = fn() -> Box<dyn Lod>;
