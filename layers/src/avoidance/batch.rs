//! What an avoidance is given, and what it must do.

use super::looks::AvoidanceSettings;
use crate::map::Map;
use crate::prefetch::prefetch_run;
use crate::sets::Shuffle;
use crate::{AgentId, Archive, Body, Motion, Problem, Simd, Tick};
use glam::Vec2;
use std::sync::Arc;

/// One run of the `avoid` layer. Slices are indexed by slot.
///
/// The built-in avoidances alone are given the awake side by side, in rows that move.
#[derive(Debug)]
pub struct AvoidBatch<'a> {
    /// The slots that take part, ascending. All others are despawned or far away: they are neither
    /// moved nor seen, and cost nothing. A slot may join or leave on any tick.
    pub awake: &'a [u32],
    /// Stable ids, for ties.
    pub ids: &'a [AgentId],
    /// Metres.
    pub positions: &'a [Vec2],
    /// Metres per second.
    pub velocities: &'a [Vec2],
    /// Agents and walls on different levels do not meet.
    pub levels: &'a [i8],
    /// On a map whose levels meet, a byte for each agent's height or level, which then says who meets whom.
    #[doc(hidden)]
    pub storeys: Option<&'a [i8]>,
    /// Sizes and speeds.
    pub bodies: &'a [Body],
    /// The velocity that `steer` asks for; zero for one who stands.
    pub steering: &'a [Vec2],
    /// The result.
    pub motions: &'a mut [Motion],
    #[doc(hidden)]
    pub __non_exhaustive: (),
}

impl AvoidBatch<'_> {
    #[inline(always)]
    pub(super) fn prefetch(&self, first: usize, count: usize) {
        prefetch_run(self.ids, first, count);
        prefetch_run(self.positions, first, count);
        prefetch_run(self.velocities, first, count);
        prefetch_run(self.steering, first, count);
        prefetch_run(self.bodies, first, count);
    }
}

/// A way to keep agents off each other and off walls, for a whole crowd.
pub trait Avoidance: Send + Sync {
    /// Hears the scenario's settings, once, before any other call. One that wraps a built-in
    /// avoidance passes them on.
    fn configure(&mut self, _settings: &AvoidanceSettings) {}

    /// Forgets what it knew of `slot`, growing storage if the slot is new. Called on a spawn, on a
    /// teleport, and when an agent wakes.
    fn reset(&mut self, slot: usize);

    /// Decides every awake agent's motion, and returns the number of pairs examined.
    fn avoid(&mut self, tick: &Tick, batch: AvoidBatch<'_>) -> u64;

    /// Whether [`rearrange`](Self::rearrange) may be called, and no result depends on who has which slot.
    #[doc(hidden)]
    fn can_rearrange(&self) -> bool {
        false
    }

    /// Moves what it knows of each slot as the agents have moved.
    #[doc(hidden)]
    fn rearrange(&mut self, _shuffle: &Shuffle) {}

    /// Whether agents get in each other's way, so that far ones should too.
    #[doc(hidden)]
    fn congests(&self) -> bool {
        true
    }

    /// Writes whatever lasts from one tick to the next.
    fn save(&self, _archive: &mut Archive) {}

    /// Reads back what `save` wrote, after every slot was [`reset`](Self::reset).
    fn load(&mut self, _archive: &Archive) -> Result<(), Problem> {
        Ok(())
    }
}

/// Makes an avoidance for a map.
pub type AvoidanceFactory = fn(&Arc<Map>, Simd) -> Box<dyn Avoidance>;
