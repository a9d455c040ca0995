//! Pulls a staircase of cells taut, so that people walk at any angle and not only at eight.

use crate::map::Walls;
use crate::navigation::paths::Waypoint;
use glam::Vec2;

/// Adds to `path` the few of `points` at which it must turn, and the last. Each of `points` is in
/// sight of the one before.
pub(super) fn pull(rim: &Walls, level: i8, points: &[Vec2], path: &mut Vec<Waypoint>) {
    let sees = |from: usize, to: usize| rim.clear(points[from], points[to], level);
    let last = points.len() - 1;
    let farthest = |from: usize| from + stride(last - from, |steps| sees(from, from + steps));
    let (mut before, mut here) = (0, farthest(0));
    while here < last {
        // The last point in sight lies beyond the corner. The best place to turn is between it
        // and the first point that sees the next turn.
        let after = farthest(here);
        let first = here + 1 - stride(here - before, |steps| sees(here + 1 - steps, after));
        let length =
            |at: usize| points[at].distance(points[before]) + points[at].distance(points[after]);
        let best = (first..=here).min_by(|&a, &b| length(a).total_cmp(&length(b)));
        before = best.filter(|&at| sees(before, at) && sees(at, after)).unwrap_or(here);
        path.push(Waypoint { point: points[before], level });
        here = after;
    }
    path.push(Waypoint { point: points[last], level });
}

/// A large number of steps, from 1 to `most`, that `works`: by doubling, then halving. One step
/// always works.
fn stride(most: usize, works: impl Fn(usize) -> bool) -> usize {
    let (mut good, mut bad) = (1, most + 1);
    while good + 1 < bad {
        let steps = if bad > most { (4 * good).min(most) } else { good.midpoint(bad) };
        *(if works(steps) { &mut good } else { &mut bad }) = steps;
    }
    good
}
