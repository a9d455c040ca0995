//! A group of agents that look together, a column for each quantity, so that what is worked out for
//! one is worked out for a whole vector of them.

use super::super::batch::AvoidBatch;
use super::super::contact::CONTACT_SLACK;
use super::super::grid::tag;
use super::parameters::ForceParameters;
use crate::steer::STANDING_SPEED;
use fearless_simd::{Simd, prelude::*};

/// Agents that look together.
pub(super) const GROUP: usize = 32;
/// Metres by which the disc that a walker watches lies ahead of it.
const FORWARD: f32 = 0.8;

pub(super) type Column = [f32; GROUP];

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, column: &[f32], at: usize) -> S::f32s {
    S::f32s::from_slice(simd, &column[at..at + S::f32s::LEN])
}

#[inline(always)]
pub(super) fn store<S: Simd>(column: &mut [f32], at: usize, values: S::f32s) {
    values.store_slice(&mut column[at..at + S::f32s::LEN]);
}

/// Pairs of columns are x and y.
#[derive(Default)]
pub(super) struct Lookers {
    pub(super) tags: [u32; GROUP],
    pub(super) position: [Column; 2],
    /// The unit vector that it wants to walk along.
    pub(super) heading: [Column; 2],
    /// From its position to the centre of the disc that it watches.
    pub(super) forward: [Column; 2],
    /// The velocity that it shows to others, along its heading and to the left.
    pub(super) velocity: [Column; 2],
    /// The length of its steering, and its free speed.
    pub(super) speed: Column,
    pub(super) free_speed: Column,
    /// The radius that it keeps clear.
    pub(super) radius: Column,
    /// Metres of foreseen gap within which it may come to touch someone.
    pub(super) slack: Column,
    /// 1 for a walker, and 0 for one who stands.
    pub(super) walks: Column,
    /// From -1 to 1: the side that it tries if it is held up.
    pub(super) whim: Column,
    /// Away from the nearest wall, by the metres that it is too close.
    pub(super) squeeze: [Column; 2],
    /// Whether a thin wall is near.
    pub(super) is_screened: [bool; GROUP],
    steering: [Column; 2],
    standing_radius: Column,
}

impl Lookers {
    /// Makes the agent in `slot` a member. [`Self::turn`] must follow.
    #[inline(always)]
    pub(super) fn take(&mut self, member: usize, slot: usize, batch: &AvoidBatch<'_>) {
        let (member, body) = (member % GROUP, batch.bodies[slot]);
        self.tags[member] = tag(slot, batch.storeys.unwrap_or(batch.levels)[slot]);
        (self.position[0][member], self.position[1][member]) = batch.positions[slot].into();
        (self.velocity[0][member], self.velocity[1][member]) = batch.velocities[slot].into();
        (self.steering[0][member], self.steering[1][member]) = batch.steering[slot].into();
        (self.radius[member], self.standing_radius[member]) = (body.radius, body.standing_radius);
        self.free_speed[member] = body.speed;
    }

    /// Turns the first `count` members to their headings.
    #[inline(always)]
    pub(super) fn turn<S: Simd>(&mut self, simd: S, model: &ForceParameters, count: usize) {
        let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
        for at in (0..count.min(GROUP)).step_by(S::f32s::LEN) {
            let (steer_x, steer_y) =
                (load(simd, &self.steering[0], at), load(simd, &self.steering[1], at));
            let (vx, vy) = (load(simd, &self.velocity[0], at), load(simd, &self.velocity[1], at));
            let (radius, standing_radius) =
                (load(simd, &self.radius, at), load(simd, &self.standing_radius, at));
            let squared = steer_x * steer_x + steer_y * steer_y;
            let (stands, speed) =
                (squared.simd_lt(STANDING_SPEED * STANDING_SPEED), squared.sqrt());
            let per_speed = one / speed;
            let (x, y) =
                (stands.select(one, steer_x * per_speed), stands.select(zero, steer_y * per_speed));
            let (shown_x, shown_y) =
                (vx + (steer_x - vx) * model.intent, vy + (steer_y - vy) * model.intent);
            let walks = stands.select(zero, one);
            // Bodies touch at their full radius, which for those who stand may exceed the one on show.
            let hidden = (radius - standing_radius).max(0.0);
            store::<S>(&mut self.heading[0], at, x);
            store::<S>(&mut self.heading[1], at, y);
            store::<S>(&mut self.forward[0], at, x * walks * FORWARD);
            store::<S>(&mut self.forward[1], at, y * walks * FORWARD);
            store::<S>(&mut self.velocity[0], at, x * shown_x + y * shown_y);
            store::<S>(&mut self.velocity[1], at, x * shown_y - y * shown_x);
            store::<S>(&mut self.speed, at, speed);
            store::<S>(&mut self.radius, at, stands.select(standing_radius, radius));
            store::<S>(&mut self.slack, at, stands.select(hidden + hidden, hidden) + CONTACT_SLACK);
            store::<S>(&mut self.walks, at, walks);
        }
    }
}
