//! From what a look found to what the agent does until its next one.

use super::look::Sights;
use super::lookers::{Column, GROUP, Lookers, load, store};
use super::parameters::ForceParameters;
use fearless_simd::{Simd, prelude::*};

/// Nobody is pushed to more than this many times their own pace.
const HURRY: f32 = 1.15;

/// The push in x and y, and the pace, of the first `count` lookers.
#[inline(always)]
pub(super) fn decide<S: Simd>(
    simd: S,
    model: &ForceParameters,
    lookers: &Lookers,
    sights: &Sights,
    count: usize,
) -> [Column; 3] {
    let (one, mut decided) = (S::f32s::splat(simd, 1.0), [[0.0; GROUP]; 3]);
    for at in (0..count.min(GROUP)).step_by(S::f32s::LEN) {
        let (wanted, limit) = (load(simd, &lookers.speed, at), load(simd, &sights.speed_limit, at));
        let free_speed = wanted.max(load(simd, &lookers.free_speed, at));
        let per_free_speed = one / free_speed;
        let crowding = load(simd, &sights.crowding, at) * (1.0 / model.crowding_half);
        let (steep, slow) = ((crowding * crowding) * (crowding * crowding) + 1.0, crowding + 1.0);
        let ease =
            (slow * (1.0 - model.crowding_tail) + steep * model.crowding_tail) / (steep * slow);
        let speed = limit.max(model.creep).min(free_speed * ease).min(wanted);

        let held_up = one - limit.min(free_speed).max(0.0) * per_free_speed;
        let sidestep = load(simd, &lookers.whim, at) * model.fidget * held_up;
        let (heading_x, heading_y) =
            (load(simd, &lookers.heading[0], at), load(simd, &lookers.heading[1], at));
        // A wall turns people aside but never back, or nobody would enter a narrow door.
        let from_wall = heading_x * load(simd, &lookers.squeeze[1], at)
            - heading_y * load(simd, &lookers.squeeze[0], at);
        let walks = load(simd, &lookers.walks, at);
        let x = load(simd, &sights.push[0], at);
        let y = load(simd, &sights.push[1], at) + (sidestep + from_wall * model.wall) * walks;
        let walks = walks.simd_gt(0.0);
        let strongest = walks.select(one, one * model.give_way) * model.strongest_push;
        // Pushes fade as the agent slows to its goal, so that it settles there.
        let share = cap::<S>(x, y, strongest) * walks.select(wanted * per_free_speed, one);
        let (x, y) = (x * share, y * share);
        let share = cap::<S>(x + speed, y, free_speed * HURRY);
        let (ahead, left) = ((x + speed) * share - speed, y * share);
        // Adding zero turns -0 into 0: instruction sets differ on which `min` and `max` return.
        store::<S>(
            &mut decided[0],
            at,
            walks.select(heading_x * ahead - heading_y * left, x) + 0.0,
        );
        store::<S>(
            &mut decided[1],
            at,
            walks.select(heading_y * ahead + heading_x * left, y) + 0.0,
        );
        store::<S>(&mut decided[2], at, walks.select(speed / wanted, one) + 0.0);
    }
    decided
}

/// The factor that shortens a vector to `most`, if it is longer.
#[inline(always)]
fn cap<S: Simd>(x: S::f32s, y: S::f32s, most: S::f32s) -> S::f32s {
    (most / (x * x + y * y + 1e-12).sqrt()).min(1.0)
}
