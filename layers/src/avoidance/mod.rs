//! Local movement: steering at a move target, avoiding neighbours and walls, and integration.

mod contact;
mod force;
mod ghosts;
mod grid;
mod looks;
mod memory;
mod orca;
mod walls;

pub use force::ForceParameters;
#[doc(hidden)]
pub use force::simd_in_use;
pub use looks::{AvoidanceSettings, LookSettings};

use crate::map::Map;
use crate::{AgentId, Archive, Arrival, Body, Motion, MoveTarget, Problem, Random, Simd, Tick};
use glam::Vec2;
use std::sync::Arc;

/// One run of the `avoid` layer. Slices are indexed by slot.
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
    /// Sizes and speeds.
    pub bodies: &'a [Body],
    /// The velocity that `steer` asks for; zero for one who stands.
    pub steering: &'a [Vec2],
    /// The result.
    pub motions: &'a mut [Motion],
    #[doc(hidden)]
    pub __non_exhaustive: (),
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

    /// Writes whatever lasts from one tick to the next.
    fn save(&self, _archive: &mut Archive) {}

    /// Reads back what `save` wrote, after every slot was [`reset`](Self::reset).
    fn load(&mut self, _archive: &Archive) -> Result<(), Problem> {
        Ok(())
    }
}

/// Makes an avoidance for a map.
pub type AvoidanceFactory = fn(&Arc<Map>, Simd) -> Box<dyn Avoidance>;

/// The built-in avoidances as name, summary and factory. The first is the default.
#[doc(hidden)]
pub const AVOIDANCES: &[(&str, &str, AvoidanceFactory)] = &[
    (
        "force",
        "prediction, separation and a time gap, fitted to measured pedestrians",
        |map, simd| ForceParameters::default().avoidance(map, simd),
    ),
    ("orca", "optimal reciprocal collision avoidance, as in RVO2", |map, _| {
        Box::new(orca::Orca::new(map))
    }),
    ("none", "agents pass through each other, but not through walls", |map, _| {
        Box::new(ghosts::Ghosts::new(map))
    }),
];

/// The way that `own` leaves `other` when both are on one point: opposite for the two, and the same
/// on every run.
#[cold]
fn parting_direction(own: AgentId, other: AgentId) -> Vec2 {
    let pair = [own.min(other).0, own.max(other).0];
    let direction = Random::keyed(0, "parting", &pair).in_disc().normalize_or(Vec2::X);
    if own < other { direction } else { -direction }
}

/// Seconds over which an agent that will stand closes the last of the distance.
const ARRIVAL_TIME: f32 = 0.5;

/// The `steer` layer: the velocity that each due agent would take with nobody in the way.
#[doc(hidden)]
pub fn steer(
    tick: &Tick,
    due: &[u32],
    positions: &[Vec2],
    targets: &[MoveTarget],
    steering: &mut [Vec2],
) {
    tick.each(due, steering, |chunk, steering| {
        for (slot, local) in chunk.indices() {
            let target = targets[slot];
            let offset = target.point - positions[slot];
            let distance = offset.length().max(1e-6);
            let speed = match target.arrival {
                Arrival::Stand => target.speed.min(distance / ARRIVAL_TIME),
                // A step past the target would be followed by one back, for ever.
                Arrival::MoveOn => target.speed.min(distance / tick.dt),
            };
            steering[local] = offset * (speed / distance);
        }
    });
}

/// The `integrate` layer: applies each due agent's motion for one step.
#[doc(hidden)]
pub fn integrate(
    tick: &Tick,
    due: &[u32],
    motions: &[Motion],
    positions: &mut [Vec2],
    velocities: &mut [Vec2],
) {
    tick.each(due, (positions, velocities), |chunk, (positions, velocities)| {
        for (slot, local) in chunk.indices() {
            let motion = motions[slot];
            velocities[local] = motion.velocity;
            positions[local] += motion.velocity * tick.dt + motion.shift;
        }
    });
}
