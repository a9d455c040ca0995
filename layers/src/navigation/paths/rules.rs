//! What a shortest path knows nothing of: one-way streets, and ground that costs more.

use super::Waypoint;
use crate::map::{Map, nearest_on_segment};

/// Metres between the points at which a path's ground is looked at.
const STEP: f32 = 1.0;

/// Whether a path goes the wrong way past the middle of a one-way street, with no other ground there.
pub(super) fn goes_against(map: &Map, path: &[Waypoint]) -> bool {
    path.windows(2).any(|leg| {
        let (from, Waypoint { point: to, level }) = (leg[0].point, leg[1]);
        map.any_street_along(from, to, |street| {
            let [start, end] = map.lane_ends(street);
            let passed = nearest_on_segment(from, to, start.midpoint(end));
            let is_other =
                |(lane, gap): (u32, f32)| gap < 0.0 && !map.lanes()[lane as usize].one_way;
            street.one_way
                && street.level == level
                && (end - start).normalize_or_zero().dot((to - from).normalize_or_zero()) < -0.5
                && passed.distance(start.midpoint(end)) < street.width / 2.0
                && map.mesh.cell_at(passed, level, 1e-3).is_none()
                && !map.streets_near(passed, level, 0.0).any(is_other)
        })
    })
}

/// A path's metres, weighted by the cost of its ground.
pub(super) fn cost(map: &Map, path: &[Waypoint]) -> f32 {
    let of_leg = |leg: &[Waypoint]| {
        let metres = leg[0].point.distance(leg[1].point);
        let steps = (metres / STEP).ceil().max(1.0);
        let points = (0..steps as u32)
            .map(|step| leg[0].point.lerp(leg[1].point, (step as f32 + 0.5) / steps));
        points.map(|point| map.terrain_at(point, leg[1].level)[0]).sum::<f32>() * metres / steps
    };
    path.windows(2).map(of_leg).sum()
}
