//! The `integrate` layer: the awake take their step, unless it is over a closed stop line.

use crate::map::Crossing;
use crate::navigation::signals::hold;
use crate::{Motion, Tick};
use glam::Vec2;

/// Applies the motions of the agents in `rows`. `near` says which of `crossings` each is close to, if any.
pub fn integrate(
    tick: &Tick,
    rows: &[u32],
    (motions, near, crossings): (&[Motion], &[u32], &[Crossing]),
    positions: &mut [Vec2],
    velocities: &mut [Vec2],
) {
    let dt = tick.dt;
    tick.each(rows, (positions, velocities), |chunk, (positions, velocities)| {
        for (run, local) in chunk.runs() {
            let agents = positions[local.clone()].iter_mut().zip(&mut velocities[local]);
            for ((position, velocity), (&motion, &near)) in
                agents.zip(motions[run.clone()].iter().zip(&near[run]))
            {
                let crossing = crossings.get(near as usize);
                let motion =
                    crossing.map_or(motion, |crossing| hold(crossing, tick, *position, motion));
                *velocity = motion.velocity;
                *position += motion.velocity * dt + motion.shift;
            }
        }
    });
}
