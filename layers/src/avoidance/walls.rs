//! The guarantee that no step crosses a wall.

use crate::Motion;
use crate::map::{WALL_MARGIN, Wall, Walls};
use glam::Vec2;

/// Metres that a centre stays off a wall however it is squeezed. It is also the allowance for
/// rounding, which is 2 mm at 20 km from the origin.
const SKIN: f32 = 0.005;

impl Wall {
    /// Whether `point` is on the walkable side. A wall does not hold back anyone behind it.
    #[inline(always)]
    pub(super) fn faces(&self, point: Vec2) -> bool {
        self.along.perp_dot(point - self.from) >= -SKIN
    }

    /// Whether a step from `point` goes through the wall, or into its skin.
    fn blocks(&self, point: Vec2, step: Vec2) -> bool {
        let offset = point - self.from;
        let (height, descent) = (self.along.perp_dot(offset), -self.along.perp_dot(step));
        if height < -SKIN || descent <= 0.0 || height - descent >= SKIN {
            return false;
        }
        let meets = offset + step * (height / descent).clamp(0.0, 1.0);
        (-SKIN..=self.length + SKIN).contains(&meets.dot(self.along))
    }
}

/// The walls round a point, cut down to what proves in a few operations that a step is free.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clearance {
    /// Where it was measured.
    pub(super) centre: Vec2,
    /// The unit vector away from the nearest wall; zero if there is none near.
    pub(super) normal: Vec2,
    /// Metres to that wall.
    pub(super) nearest: f32,
    /// Metres within which there is no other.
    pub(super) others: f32,
    /// Whether one of them is thin, with ground behind it.
    pub(super) is_screened: bool,
}

impl Clearance {
    /// Metres from `point` to the nearest wall, or less.
    #[inline(always)]
    pub(super) fn depth(&self, point: Vec2) -> f32 {
        self.nearest + self.normal.dot(point - self.centre)
    }

    /// Whether a disc at `point` is sure to touch no wall. Distance from a segment is convex, so
    /// its tangent plane at `centre` never overstates it.
    #[inline(always)]
    pub(super) fn holds(&self, point: Vec2, radius: f32) -> bool {
        let (moved, room) = (point - self.centre, self.others - radius);
        (self.depth(point) >= radius) & (room > 0.0) & (moved.length_squared() < room * room)
    }
}

impl Walls {
    /// The walls round a body, as far as it can walk between two looks.
    #[inline(always)]
    pub(super) fn clearance(&self, centre: Vec2, level: i8, radius: f32) -> Clearance {
        let range = WALL_MARGIN.max(radius + 0.5);
        // Squared distance above the index: integers find the two least without a branch.
        let none = u64::from((range * range).to_bits()) << 32;
        let (mut first, mut second, mut is_screened) = (none, none, false);
        self.visit_near(centre, level, range, |index, wall| {
            let squared = wall.offset(centre).length_squared();
            is_screened |= wall.is_screen;
            let key = u64::from(squared.to_bits()) << 32 | u64::from(index);
            (first, second) =
                (first.min(key), second.min(if key == first { none } else { first.max(key) }));
        });
        if first == none {
            return Clearance {
                centre,
                normal: Vec2::ZERO,
                nearest: range,
                others: range,
                is_screened: false,
            };
        }
        let [nearest, others] =
            [first, second].map(|key| f32::from_bits((key >> 32) as u32).sqrt());
        let wall = &self.all()[first as u32 as usize];
        Clearance {
            centre,
            normal: wall.offset(centre) / (nearest + 1e-9),
            nearest,
            others,
            is_screened,
        }
    }

    /// `motion`, changed as little as keeps a body off the walls. Its centre never crosses one.
    pub(super) fn confine(
        &self,
        from: Vec2,
        level: i8,
        radius: f32,
        motion: Motion,
        dt: f32,
    ) -> Motion {
        let wanted = motion.velocity * dt + motion.shift;
        let mut step = wanted;
        let radius = radius.max(4.0 * SKIN);
        let mut touched = false;
        self.visit_near(from, level, wanted.length() + radius, |_, wall| {
            if wall.faces(from) {
                let push = push_out(wall, from, step, radius);
                touched |= push != Vec2::ZERO;
                step += push;
            }
        });
        if !touched {
            return motion;
        }
        // In a gap narrower than the body, one wall can push it through another.
        let step = [step, wanted]
            .into_iter()
            .find(|&step| self.is_free(from, level, step))
            .unwrap_or(Vec2::ZERO);
        let normal = (step - wanted).normalize_or_zero();
        let velocity = motion.velocity - normal * motion.velocity.dot(normal).min(0.0) + 0.0;
        Motion { velocity, shift: step - velocity * dt }
    }

    fn is_free(&self, from: Vec2, level: i8, step: Vec2) -> bool {
        let mut free = true;
        self.visit_near(from, level, step.length() + SKIN, |_, wall| {
            free &= !wall.blocks(from, step)
        });
        free
    }
}

/// What to add to a step so that it ends `radius` from a wall, on the side where it began.
#[inline]
fn push_out(wall: &Wall, from: Vec2, step: Vec2, radius: f32) -> Vec2 {
    let end = from - wall.from + step;
    if wall.blocks(from, step) {
        return wall.along.perp() * (radius - wall.along.perp_dot(end));
    }
    let away = wall.away(end);
    let squared = away.length_squared();
    if squared >= radius * radius {
        return Vec2::ZERO;
    }
    let distance = squared.sqrt();
    if distance < SKIN { wall.along.perp() * radius } else { away * (radius / distance - 1.0) }
}
