//! Where on each road a vehicle may stop.

use super::line::{extended, resample, sag};
use super::{LANE_WIDTH, LONGEST, Road};
use crate::Problem;
use crate::map::buckets::{Buckets, bounds};
use crate::map::{Map, nearest_on_segment};
use glam::Vec2;
use std::ops::Range;

/// Points, and so about metres, in the shortest stretch: the longest vehicle and a gap.
const SHORTEST: usize = LONGEST as usize + 4;
/// Metres between a stop line and the edge of a road that joins, which leaves room to turn in.
const SET_BACK: f32 = 2.0;
/// Metres from a junction beyond which its roads are no longer held to that.
const AT_A_JUNCTION: f32 = 30.0;
/// Metres between a stop line and a crossing.
const FROM_CROSSING: f32 = 1.0;
/// Metres by which the longest vehicle may cut a bend, and still keep clear of the next lane.
const MOST_SAG: f32 = 0.5;
/// Passes that round a road's corners, over about a vehicle's length.
const SMOOTHING: usize = 12;
/// Pieces of road that are compared with one point of another, on average.
const MOST_COMPARED: usize = 200;

/// One direction of a road.
pub(super) struct Arc {
    pub(super) road: u32,
    /// The junctions that it leaves and reaches.
    pub(super) ends: [u32; 2],
    pub(super) lanes: u8,
    /// The road's middle line, about a metre apart.
    pub(super) points: Vec<(Vec2, i8)>,
    /// The parts of `points` on which a vehicle may stop.
    pub(super) free: Vec<Range<usize>>,
    /// Metres left of that line of the lane at the kerb, and from each lane to the next.
    offsets: [f32; 2],
}

impl Arc {
    pub(super) fn heading(&self, at: usize) -> Vec2 {
        let point = extended(&self.points);
        (point(at as isize + 1) - point(at as isize - 1)).normalize_or_zero()
    }

    /// The middle of a lane, or of the last one if it has fewer.
    pub(super) fn on_lane(&self, lane: u8, at: usize) -> (Vec2, i8) {
        let left = self.offsets[0] + self.offsets[1] * f32::from(lane.min(self.lanes - 1));
        (self.points[at].0 + self.heading(at).perp() * left, self.points[at].1)
    }
}

pub(super) fn arcs(map: &Map) -> Result<Vec<Arc>, Problem> {
    let (roads, side) = (&map.plan.roads.all, if map.plan.roads.keep_left { -1.0 } else { 1.0 });
    let pieces = (0..)
        .zip(roads)
        .flat_map(|(road, it)| it.points.windows(2).map(move |piece| (road, [piece[0], piece[1]])));
    let pieces: Vec<(u32, [Vec2; 2])> = pieces.collect();
    let half_width = |piece: usize| roads[pieces[piece].0 as usize].half_width();
    let distance = |piece: usize, point: Vec2| {
        nearest_on_segment(pieces[piece].1[0], pieces[piece].1[1], point).distance(point)
            - half_width(piece)
    };
    let extent = |piece: usize| {
        let [low, high] = bounds(pieces[piece].1);
        [low - half_width(piece), high + half_width(piece)]
    };
    let index = Buckets::new(pieces.len(), extent, distance);

    let (mut arcs, mut allowed) =
        (Vec::new(), MOST_COMPARED * (map.plan.roads.lane_metres() as usize + 10_000));
    for (at, road) in (0..).zip(roads) {
        let points = smoothed(road);
        let mut is_blocked = |place: usize| {
            let point = points[place].0;
            let is_too_near = |piece: usize| {
                allowed = allowed.saturating_sub(1);
                pieces[piece].0 != at
                    && distance(piece, point)
                        < clearance(road, &roads[pieces[piece].0 as usize], point)
            };
            index.near(point, road.half_width() + SET_BACK).any(is_too_near)
                || sag(extended(&points), place).length() > MOST_SAG
                || is_crossed(map, road, point, extended(&points)(place as isize + 1) - point)
        };
        let blocked: Vec<bool> = (0..points.len()).map(&mut is_blocked).collect();
        if allowed == 0 {
            return Err(Problem::new("too many roads lie on top of each other"));
        }
        for direction in (0..2).filter(|&it| road.lanes[it] > 0) {
            let (mut points, mut blocked, mut ends) = (points.clone(), blocked.clone(), road.ends);
            if direction == 1 {
                points.reverse();
                blocked.reverse();
                ends.reverse();
            }
            let offsets = [(LANE_WIDTH / 2.0 - road.half_width()) * side, LANE_WIDTH * side];
            arcs.push(Arc {
                road: at,
                ends,
                lanes: road.lanes[direction],
                free: free_runs(&blocked, ends[0] == ends[1]),
                points,
                offsets,
            });
        }
    }
    Ok(arcs)
}

fn smoothed(road: &Road) -> Vec<(Vec2, i8)> {
    let mut points =
        resample(&road.points.iter().map(|&point| (point, road.level)).collect::<Vec<_>>()).0;
    if road.points.len() == 2 {
        return points;
    }
    for _ in 0..SMOOTHING {
        let before = points.clone();
        for (point, around) in points[1..].iter_mut().zip(before.windows(3)) {
            point.0 = around[1].0.midpoint(around[0].0.midpoint(around[2].0));
        }
    }
    resample(&points).0
}

/// Metres that a point of a road's middle line must be from the edge of another.
fn clearance(road: &Road, other: &Road, point: Vec2) -> f32 {
    let tips = [road.points[0], road.points[road.points.len() - 1]];
    let joins = (0..2).any(|end| {
        other.ends.contains(&road.ends[end]) && tips[end].distance(point) < AT_A_JUNCTION
    });
    match (joins, road.level == other.level) {
        (true, _) => road.half_width() + SET_BACK,
        (false, true) => road.half_width() - 0.3,
        (false, false) => f32::MIN,
    }
}

/// Whether people cross a road at a point of its middle line.
fn is_crossed(map: &Map, road: &Road, point: Vec2, heading: Vec2) -> bool {
    let heading = heading.normalize_or_zero();
    let crosses = |(street, gap): (u32, f32)| {
        let [from, to] = map.lane_ends(&map.lanes()[street as usize]);
        gap < FROM_CROSSING && (to - from).normalize_or_zero().dot(heading).abs() < 0.85
    };
    let has_signal = |aside: f32| {
        map.crossings.within(point + heading.perp() * aside, road.level, FROM_CROSSING)
    };
    let edge = road.half_width() - LANE_WIDTH / 2.0;
    map.streets_near(point, road.level, FROM_CROSSING).any(crosses)
        || [0.0, edge, -edge].into_iter().any(has_signal)
}

/// A turn never leads back onto the stretch that it leaves, so a loop is cut in two.
fn free_runs(blocked: &[bool], is_loop: bool) -> Vec<Range<usize>> {
    let (mut runs, mut start) = (Vec::new(), 0);
    for run in blocked.chunk_by(|a, b| a == b) {
        runs.extend((!run[0] && run.len() > SHORTEST).then_some(start..start + run.len()));
        start += run.len();
    }
    match &runs[..] {
        [only] if is_loop && only.len() > 2 * SHORTEST + 4 => {
            let middle = only.start + only.len() / 2;
            vec![only.start + 1..middle, middle + 1..only.end - 1]
        }
        _ => runs,
    }
}
