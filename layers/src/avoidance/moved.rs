//! Bodies that the game moves. They are among the awake, so every avoidance sees them. But they do
//! none of the avoiding, so the crowd makes way in good time and takes the whole of any contact.

use crate::map::Map;
use crate::sets::AwakeSet;
use crate::{Motion, Tick};
use glam::Vec2;

/// Seconds ahead for which people make way, and the most metres.
const HORIZON: f32 = 2.0;
const FARTHEST: f32 = 12.0;
/// Metres that they like between themselves and it as it passes, and the least that they keep.
const BERTH: f32 = 0.25;
const SKIN: f32 = 0.01;
/// Metres per second: the fastest step aside.
const DODGE: f32 = 1.5;
/// Metres along the side of the squares in which people are looked for, and their number.
const SQUARE: f32 = 4.0;
const SQUARES: usize = 4096;

/// The moved bodies of one tick, and the people near each.
#[derive(Debug, Default)]
pub struct MovedBodies {
    /// The row and velocity of each.
    pub bodies: Vec<(usize, Vec2)>,
    /// A square, and the index of a body that is near it.
    watched: Vec<(u32, u32)>,
    /// The row of someone, and the index of a body that is near it.
    pairs: Vec<(usize, usize)>,
}

#[inline]
fn square(at: glam::UVec2) -> u32 {
    at.y.wrapping_mul(181).wrapping_add(at.x) % SQUARES as u32
}

#[inline]
fn place(point: Vec2) -> glam::UVec2 {
    (point / SQUARE + 32_768.0).as_uvec2()
}

impl MovedBodies {
    /// Gives each body its velocity, and has those in its way step aside.
    pub fn steer(&mut self, map: &Map, awake: &mut AwakeSet) {
        self.bodies.sort_unstable_by_key(|it| awake.ids[it.0]);
        self.find_pairs(map, awake);
        for &(row, velocity) in &self.bodies {
            (awake.steering[row], awake.velocities[row]) = (velocity, velocity);
        }
        for &(row, body) in &self.pairs {
            let (other, velocity) = self.bodies[body];
            let (offset, closing) =
                (awake.positions[row] - awake.positions[other], velocity - awake.steering[row]);
            let seconds = offset.dot(closing) / closing.length_squared();
            let span = awake.bodies[row].radius + awake.bodies[other].radius + BERTH;
            let miss = offset - closing * seconds;
            if (0.0..HORIZON).contains(&seconds) && miss.length() < span {
                let mut side = miss.normalize_or(closing.perp().normalize_or_zero());
                // Someone with a wall on the near side goes to the other.
                let passed =
                    awake.positions[row] - miss + side * (span - BERTH + awake.bodies[row].radius);
                if !map.in_sight(awake.positions[row], passed, awake.levels[row]) {
                    side = -side;
                }
                awake.steering[row] +=
                    side * ((span - side.dot(miss)) / (0.5 * seconds).max(0.2)).min(DODGE);
            }
        }
    }

    fn find_pairs(&mut self, map: &Map, awake: &AwakeSet) {
        let mut is_watched = [false; SQUARES];
        self.watched.clear();
        for (&(row, velocity), body) in self.bodies.iter().zip(0..) {
            let (from, reach) = (awake.positions[row], awake.bodies[row].radius + 3.0);
            let to = from + (velocity * HORIZON).clamp_length_max(FARTHEST);
            let (low, high) = (place(from.min(to) - reach), place(from.max(to) + reach));
            for at in (low.y..=high.y)
                .flat_map(|y| (low.x..=high.x).map(move |x| square(glam::UVec2::new(x, y))))
            {
                is_watched[at as usize] = true;
                self.watched.push((at, body));
            }
        }
        self.watched.sort_unstable();
        self.watched.dedup();
        self.pairs.clear();
        for row in awake.rows.iter().map(|&row| row as usize) {
            let at = square(place(awake.positions[row]));
            if is_watched[at as usize] {
                let there = &self.watched[self.watched.partition_point(|it| it.0 < at)..];
                let near = || there.iter().take_while(|it| it.0 == at).map(|it| it.1 as usize);
                if near().all(|body| self.bodies[body].0 != row) {
                    let met = near().filter(|&body| awake.meet(map, row, self.bodies[body].0));
                    self.pairs.extend(met.map(|body| (row, body)));
                }
            }
        }
    }

    /// After avoidance: puts everyone clear of where each body will be.
    pub fn part(&self, tick: &Tick, map: &Map, awake: &mut AwakeSet) {
        for &(row, body) in &self.pairs {
            let ((other, velocity), motion) = (self.bodies[body], awake.motions[row]);
            let (from, level, radius) =
                (awake.positions[row], awake.levels[row], awake.bodies[row].radius);
            let offset = from + motion.velocity * tick.dt + motion.shift
                - awake.positions[other]
                - velocity * tick.dt;
            let depth = radius + awake.bodies[other].radius + SKIN - offset.length();
            if depth > 0.0 && map.in_sight(from, awake.positions[other], level) {
                let outward = offset.normalize_or(Vec2::X);
                let braking = (-motion.velocity.dot(outward)).clamp(0.0, depth / tick.dt);
                // A body that is put down on someone does not fling them.
                let shift = (depth - braking * tick.dt).min((velocity.length() + DODGE) * tick.dt);
                let motion = Motion {
                    velocity: motion.velocity + outward * braking + 0.0,
                    shift: motion.shift + outward * shift,
                };
                awake.motions[row] = map.walls.confine(from, level, radius, motion, tick.dt);
            }
        }
    }

    /// Last of all: nothing pushes or stops a body.
    pub fn carry_on(&self, awake: &mut AwakeSet) {
        for &(row, velocity) in &self.bodies {
            awake.motions[row] = Motion { velocity, shift: Vec2::ZERO };
            awake.crossings[row] = crate::navigation::NO_CROSSING;
        }
    }
}
