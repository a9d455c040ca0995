//! The middle lines of lanes and turns, as points about a metre apart.

use super::{LONGEST, WIDEST};
use crate::map::Map;
use glam::Vec2;

/// Metres per second squared: sideways in a bend, and braking for one.
const CORNERING: f32 = 2.5;
const BRAKING: f32 = 1.5;
/// Metres per second in the tightest bend.
const SLOWEST: f32 = 2.5;
/// Metres beyond the widest vehicle within which walkable ground counts as beside a line.
const NEAR_WALKERS: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sample {
    pub(crate) point: Vec2,
    /// To where the middle of the longest vehicle passes, which cuts a bend.
    pub(crate) inward: Vec2,
    /// Metres per second from which the bends ahead can be taken.
    pub(crate) speed: f32,
    pub(crate) level: i8,
    /// Whether people may be in the way here.
    pub(crate) is_walked: bool,
}

/// A part of [`Lines`], whose samples are evenly spread over its length.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Line {
    first: u32,
    /// One less than its samples.
    pieces: u32,
    /// Metres.
    pub(crate) length: f32,
    /// The speed of its first sample, which saves fetching that; and the least of any.
    pub(crate) entry: f32,
    pub(crate) slowest: f32,
    /// Whether any is walked.
    pub(crate) is_walked: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Lines(Vec<Sample>);

/// Points that are evenly spread along a path, about a metre apart, and its length.
pub(super) fn resample(path: &[(Vec2, i8)]) -> (Vec<(Vec2, i8)>, f32) {
    let length: f32 = path.windows(2).map(|piece| piece[0].0.distance(piece[1].0)).sum();
    let pieces = length.round().max(1.0);
    let (mut at, mut passed) = (0, 0.0);
    let point = |piece: u32| {
        let metres = length * piece as f32 / pieces;
        while at + 2 < path.len() && passed + path[at].0.distance(path[at + 1].0) < metres {
            (passed, at) = (passed + path[at].0.distance(path[at + 1].0), at + 1);
        }
        (path[at].0.move_towards(path[at + 1].0, (metres - passed).max(0.0)), path[at + 1].1)
    };
    ((0..=pieces as u32).map(point).collect(), length)
}

/// How far inside a bend the longest vehicle's middle passes the point `at` of a line.
pub(super) fn sag(point: impl Fn(isize) -> Vec2, at: usize) -> Vec2 {
    let (at, half) = (at as isize, (LONGEST / 2.0) as isize);
    let along = (point(at + half) - point(at - half)).normalize_or_zero();
    (point(at - half).midpoint(point(at + half)) - point(at)).reject_from_normalized(along)
}

/// A line's points by index, running straight on past its ends.
pub(super) fn extended(points: &[(Vec2, i8)]) -> impl Fn(isize) -> Vec2 + Copy {
    move |at| {
        let piece = at.clamp(0, points.len() as isize - 2);
        points[piece as usize].0.lerp(points[piece as usize + 1].0, (at - piece) as f32)
    }
}

impl Lines {
    /// Adds a line through `points`, which are about a metre apart, with a speed limit.
    pub(super) fn add(
        &mut self,
        map: &Map,
        points: &[(Vec2, i8)],
        length: f32,
        limit: f32,
    ) -> Line {
        let first = self.0.len();
        self.0.extend(points.iter().enumerate().map(|(at, &(point, level))| {
            let inward = sag(extended(points), at);
            // A chord of length L lies L² / 8R inside an arc of radius R.
            let radius = LONGEST * LONGEST / 8.0 / inward.length().max(1e-4);
            let reach = WIDEST / 2.0 + inward.length() + NEAR_WALKERS;
            let is_walked = map.streets_near(point, level, reach).any(|it| it.1 < reach)
                || map.mesh.cell_at(point, level, reach).is_some();
            Sample {
                point,
                inward,
                speed: (CORNERING * radius).sqrt().max(SLOWEST).min(limit),
                level,
                is_walked,
            }
        }));
        let samples = &mut self.0[first..];
        for at in (1..samples.len()).rev() {
            samples[at - 1].speed = samples[at - 1].speed.min(approach(samples[at].speed, 1.0));
        }
        let (slowest, is_walked) = (
            samples.iter().map(|it| it.speed).fold(limit, f32::min),
            samples.iter().any(|it| it.is_walked),
        );
        let entry = samples[0].speed;
        Line {
            entry,
            first: first as u32,
            pieces: points.len() as u32 - 1,
            length,
            slowest,
            is_walked,
        }
    }

    #[inline]
    pub(crate) fn of(&self, line: Line) -> &[Sample] {
        &self.0[line.first as usize..=(line.first + line.pieces) as usize]
    }

    /// The sample at so many metres along a line, with its point exact. Past an end it runs straight on.
    #[inline]
    pub(crate) fn at(&self, line: Line, metres: f32) -> Sample {
        let place = metres * line.pieces as f32 / line.length;
        let piece = (place as u32).min(line.pieces - 1);
        let at = (line.first + piece) as usize;
        let (sample, next) = (self.0[at], self.0[at + 1]);
        Sample { point: sample.point.lerp(next.point, place - piece as f32), ..sample }
    }
}

/// The speed from which a vehicle slows to `speed` in `metres`, in comfort.
#[inline]
pub(crate) fn approach(speed: f32, metres: f32) -> f32 {
    (speed * speed + 2.0 * BRAKING * metres).sqrt()
}
