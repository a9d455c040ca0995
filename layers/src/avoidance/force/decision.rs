//! From what a look found to what the agent does until its next one.

use super::super::memory::Decision;
use super::super::walls::Clearance;
use super::ForceParameters;
use super::look::{Looker, Sight};
use crate::Body;
use glam::Vec2;

/// Nobody is pushed to more than this many times their own pace.
const HURRY: f32 = 1.15;

impl Decision {
    /// `whim`, from -1 to 1, is the side that the agent tries if it is held up.
    #[inline(always)]
    pub(super) fn new(
        model: &ForceParameters,
        body: Body,
        looker: &Looker,
        sight: &Sight,
        clearance: &Clearance,
        whim: f32,
    ) -> Self {
        if looker.standing {
            return Self {
                push: capped(sight.push, model.strongest_push * model.give_way),
                pace: 1.0,
            };
        }
        let free_speed = larger(looker.speed, body.speed);
        let per_free_speed = 1.0 / free_speed;
        let crowding = sight.crowding * (1.0 / model.crowding_half);
        let (steep, slow) = (1.0 + (crowding * crowding) * (crowding * crowding), 1.0 + crowding);
        let ease =
            ((1.0 - model.crowding_tail) * slow + model.crowding_tail * steep) / (steep * slow);
        let allowed = smaller(larger(sight.speed_limit, model.creep), free_speed * ease);
        let speed = smaller(allowed, looker.speed);

        let held_up = 1.0 - larger(smaller(sight.speed_limit, free_speed), 0.0) * per_free_speed;
        let sidestep = whim * model.fidget * held_up;
        let squeeze = larger(body.radius + model.wall_gap - clearance.nearest, 0.0);
        let from_wall = clearance.normal * (smaller(squeeze, model.wall_gap) * model.wall);
        // A wall turns people aside but never back, or nobody would enter a narrow door.
        let push = sight.push + Vec2::new(0.0, sidestep + looker.heading.perp_dot(from_wall));
        // Pushes fade as the agent slows to its goal, so that it settles there.
        let push = capped(push, model.strongest_push) * (looker.speed * per_free_speed);
        let drive = Vec2::new(speed, 0.0);
        let push = capped(drive + push, free_speed * HURRY) - drive;
        Self { push: looker.heading.rotate(push), pace: speed / looker.speed }
    }
}

#[inline(always)]
fn capped(vector: Vec2, most: f32) -> Vec2 {
    let squared = vector.length_squared();
    if squared > most * most { vector * (most / squared.sqrt()) } else { vector }
}

/// `f32::min` in one instruction, and the same on every processor for zeros of either sign.
#[inline(always)]
fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(super) fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
