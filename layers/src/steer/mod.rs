//! The `steer` layer: the velocity that an agent would take with nobody in the way.

mod footing;
mod yielding;

pub(crate) use footing::Meeting;
pub use footing::tread;
pub use yielding::Yielding;

use crate::batch::BLOCK;
use crate::{Arrival, MoveTarget, Tick};
use glam::Vec2;

/// Seconds over which an agent that will stand closes the last of the distance.
const ARRIVAL_TIME: f32 = 0.5;
/// Metres per second. Steering falls below this only at a goal.
pub(crate) const STANDING_SPEED: f32 = 0.05;

/// Whether an agent with this steering stands. Every layer and view goes by this.
#[inline(always)]
pub fn stands(steering: Vec2) -> bool {
    steering.length_squared() < STANDING_SPEED * STANDING_SPEED
}

/// One agent's steering.
#[inline(always)]
pub fn towards(target: &MoveTarget, position: Vec2, dt: f32) -> Vec2 {
    let offset = target.point - position;
    offset * share(offset.length_squared(), target.speed, most_share(target, dt))
}

/// Moving on, a step past the target would be followed by one back, for ever.
#[inline(always)]
fn most_share(target: &MoveTarget, dt: f32) -> f32 {
    [1.0 / dt, 1.0 / ARRIVAL_TIME][usize::from(target.arrival == Arrival::Stand)]
}

/// The share of the way to the target that is covered in a second.
#[inline(always)]
fn share(squared_metres: f32, speed: f32, most: f32) -> f32 {
    let share = speed / (squared_metres + 1e-12).sqrt();
    if share < most { share } else { most }
}

/// Steers the agents in `rows`.
pub fn steer(
    tick: &Tick,
    rows: &[u32],
    positions: &[Vec2],
    targets: &[MoveTarget],
    steering: &mut [Vec2],
) {
    let dt = tick.dt;
    tick.each(rows, steering, |chunk, steering| {
        let mut columns = [[0.0; BLOCK]; 3];
        for (run, local) in chunk.runs() {
            let blocks = positions[run.clone()].chunks(BLOCK).zip(targets[run].chunks(BLOCK));
            for (steering, (positions, targets)) in steering[local].chunks_mut(BLOCK).zip(blocks) {
                // Apart, the roots and divisions are done a vector at a time.
                let [shares, speeds, mosts] = &mut columns;
                let agents = steering.iter_mut().zip(positions.iter().zip(targets));
                for (at, (offset, (&position, target))) in (0..BLOCK).zip(agents) {
                    *offset = target.point - position;
                    (shares[at], speeds[at]) = (offset.length_squared(), target.speed);
                    mosts[at] = most_share(target, dt);
                }
                for at in 0..steering.len().min(BLOCK) {
                    shares[at] = share(shares[at], speeds[at], mosts[at]);
                }
                steering.iter_mut().zip(&*shares).for_each(|(offset, share)| *offset *= *share);
            }
        }
    });
}
