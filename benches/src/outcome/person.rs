//! What the checks see of one agent.

use glam::Vec2;
use throng_layers::{MoveStatus, Tier};
use throng_sim::Simulation;

/// Slower than this, in metres per second, is shuffling on the spot.
const WALKING_SPEED: f32 = 0.3;
/// Decimetres between two people's feet within which they are in each other's way.
const MEETING: u16 = 12;

/// A copy of one agent's visible state.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Person {
    pub(crate) id: u32,
    /// Metres.
    pub(crate) position: Vec2,
    pub(crate) is_walking: bool,
    /// Metres.
    pub(crate) radius: f32,
    /// Its free walking speed, in centimetres per second.
    pub(crate) speed: u16,
    pub(crate) level: i8,
    /// Decimetres. Bridges and tunnels on a map with no heights are given one.
    pub(crate) height: i16,
    pub(crate) tier: Tier,
    pub(crate) status: MoveStatus,
    /// Waiting for its turn at a place.
    pub(crate) queued: bool,
    /// Changes with each new destination.
    pub(crate) order: u16,
}

impl Person {
    pub(crate) fn everyone(simulation: &Simulation) -> impl Iterator<Item = Self> {
        let map = simulation.map();
        simulation.agents().map(move |agent| Self {
            id: agent.id.0,
            position: agent.position,
            is_walking: agent.velocity.length_squared() > WALKING_SPEED * WALKING_SPEED,
            // The body, and not the wider berth that others may give someone who stands.
            radius: agent.body_radius,
            speed: (100.0 * agent.speed).ceil() as u16,
            level: agent.level,
            height: (10.0 * map.meeting_height(agent.position, agent.level)).round() as i16,
            tier: agent.tier,
            status: agent.status,
            queued: false,
            order: agent.order,
        })
    }

    /// Whether it is on a link, and so neither on the ground nor in anyone's way.
    pub(crate) fn is_riding(&self) -> bool {
        self.status == MoveStatus::OnLink
    }

    /// Whether the two are at heights at which they would touch.
    pub(crate) fn meets(&self, other: &Self) -> bool {
        (self.level == other.level || self.height.abs_diff(other.height) <= MEETING)
            && !self.is_riding()
            && !other.is_riding()
    }

    #[cfg(test)]
    pub(crate) fn at(id: u32, x: f32, y: f32) -> Self {
        Self { id, position: Vec2::new(x, y), radius: 0.2, speed: 140, ..Self::default() }
    }
}

/// The entry for `id` in a table indexed by agent id, which grows to hold it.
pub(crate) fn entry<T: Default + Clone>(table: &mut Vec<T>, id: u32) -> &mut T {
    if table.len() <= id as usize {
        table.resize(id as usize + 1, T::default());
    }
    &mut table[id as usize]
}

/// Gives a table its size in one step. The allocator would keep each size that it doubled through.
pub(crate) fn make_room<T>(table: &mut Vec<T>, people: &[Person]) {
    table.reserve(people.len().saturating_sub(table.len()));
}
