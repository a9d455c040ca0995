//! Shortest paths all touch the same corners. Giving each agent its own berth spreads a crowd over
//! a door, and keeping right parts the two directions on a street.

use super::Waypoint;
use crate::map::{Ground, Map};
use crate::navigation::lanes::taste;
use crate::navigation::router::Trip;
use glam::Vec2;

/// Metres of room looked for beside a corner, in turn. A floor is only tried from the third.
const ROOMS: [f32; 6] = [3.6, 2.6, 1.8, 1.1, 0.6, 0.2];
/// Metres. A path is first lifted off its corners by this, so that lines of sight along it are clear.
const LIFT: f32 = 0.01;
/// What one corner is charged as, in expansions of about the same cost.
const CORNER: u64 = 4;

/// A corner's outward direction, and whether the path turns left there.
fn outward(path: &[Waypoint], at: usize) -> Option<(Vec2, bool)> {
    let [before, here, after] = [path[at - 1], path[at], path[at + 1]];
    let arriving = (here.point - before.point).try_normalize()?;
    let leaving = (after.point - here.point).try_normalize()?;
    let left = arriving.perp_dot(leaving) > 0.0;
    let normal = (arriving + leaving).try_normalize()?.perp();
    // A change of level stays on its node.
    (here.level == after.level).then_some((if left { -normal } else { normal }, left))
}

/// Moves the corners of `path` outwards as far as its legs stay on the ground. Returns the charge.
pub(super) fn widen(map: &Map, ground: &Ground, trip: &Trip, path: &mut Vec<Waypoint>) -> u64 {
    drop_straight(path);
    let corners = 1..path.len() - 1;
    for at in corners.clone() {
        let lift = outward(path, at).map_or(Vec2::ZERO, |(out, _)| out * LIFT);
        path[at].point += lift;
    }
    for at in corners.clone() {
        let Some((out, left)) = outward(path, at) else { continue };
        let Waypoint { point, level } = path[at];
        let clear = |from, to| ground.rim.clear(from, to, level);
        let on_street = map.streets_near(point, level, 0.3).any(|(_, gap)| gap < 0.3);
        let mut rooms = ROOMS.into_iter().skip(if on_street { 0 } else { 2 });
        let Some(room) = rooms.find(|&room| clear(point, point + out * room)) else { continue };
        let least = if on_street && left { 0.4 } else { 0.05 };
        let wanted = room * (least + 0.45 * taste(trip));
        let mut tries = [1.0, 0.5, 0.2].into_iter().map(|share| point + out * (wanted * share));
        let fits = |&to: &Vec2| clear(path[at - 1].point, to) && clear(to, path[at + 1].point);
        path[at].point = tries.find(fits).unwrap_or(point);
    }
    CORNER * corners.len() as u64
}

/// Removes the waypoints at which the path does not turn, as they have no outside.
fn drop_straight(path: &mut Vec<Waypoint>) {
    let mut kept = 1;
    for at in 1..path.len() {
        let (before, here) = (path[kept - 1].point, path[at]);
        let straight = path.get(at + 1).is_some_and(|after| {
            let foot = crate::map::nearest_on_segment(before, after.point, here.point);
            after.level == here.level && foot.distance(here.point) < LIFT / 5.0
        });
        if !straight {
            path[kept] = here;
            kept += 1;
        }
    }
    path.truncate(kept);
}
