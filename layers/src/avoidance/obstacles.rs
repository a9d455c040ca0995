//! Keeping the awake out of obstacles, after whichever avoidance has moved them.

use crate::map::{Map, Obstacles};
use crate::sets::AwakeSet;
use crate::{Motion, Tick};
use glam::Vec2;

/// Metres per second at which someone caught under an obstacle steps out.
const STEPPING_OUT: f32 = 1.2;
/// The share of its radius that a body keeps from an obstacle however it is squeezed.
const SQUEEZED: f32 = 0.7;

/// Changes each motion as little as keeps its body off the obstacles.
pub fn keep_off_obstacles(tick: &Tick, map: &Map, obstacles: &Obstacles, awake: &mut AwakeSet) {
    let AwakeSet { rows, positions, levels, bodies, motions, .. } = awake;
    tick.each(rows, &mut motions[..], |chunk, motions| {
        for (row, at) in chunk.indices() {
            let (from, level, radius) = (positions[row], levels[row], bodies[row].radius);
            let step = motions[at].velocity * tick.dt + motions[at].shift;
            if obstacles.near(from, level, radius + step.length()).next().is_some() {
                motions[at] = confine(map, obstacles, (from, level, radius), motions[at], tick.dt);
            }
        }
    });
}

fn confine(
    map: &Map,
    obstacles: &Obstacles,
    (from, level, radius): (Vec2, i8, f32),
    motion: Motion,
    dt: f32,
) -> Motion {
    let wanted = motion.velocity * dt + motion.shift;
    let near = || obstacles.near(from, level, radius + wanted.length());
    if near().any(|it| it.covers(from)) {
        // With no way out in reach it walks on, as if nothing were there.
        let Some(out) = obstacles.way_out(map, from, level, radius) else { return motion };
        let velocity = (out - from).normalize_or_zero() * STEPPING_OUT + 0.0;
        return map.walls.confine(from, level, radius, Motion { velocity, shift: Vec2::ZERO }, dt);
    }
    let mut step = wanted;
    for obstacle in near() {
        let (end, before) = (from + step, from.distance(obstacle.nearest(from)));
        let foot = obstacle.nearest(end);
        let outward =
            (end - foot).normalize_or_zero() * if obstacle.covers(end) { -1.0 } else { 1.0 };
        let depth = radius.min(before + STEPPING_OUT * dt) - outward.dot(end - foot);
        step += outward * depth.max(0.0);
    }
    if step == wanted && obstacles.clear([from, from + step], level, 0.0) {
        return motion;
    }
    let normal = (step - wanted).normalize_or_zero();
    let velocity = motion.velocity - normal * motion.velocity.dot(normal).min(0.0) + 0.0;
    let motion = map.walls.confine(
        from,
        level,
        radius,
        Motion { velocity, shift: step - velocity * dt },
        dt,
    );
    // A wall may have pushed it back, in a gap narrower than its body.
    let end = from + motion.velocity * dt + motion.shift;
    let squeezes = near().any(|it| {
        end.distance(it.nearest(end)) < (SQUEEZED * radius).min(from.distance(it.nearest(from)))
    });
    if squeezes || !obstacles.clear([from, end], level, 0.0) { Motion::default() } else { motion }
}
