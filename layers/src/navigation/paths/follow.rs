//! Walking a line of waypoints in a crowd that pushes.

use super::Waypoint;
use crate::map::{Map, Walls, nearest_on_segment};
use crate::navigation::router::{Aim, Trip};
use glam::Vec2;

/// The least and most metres from a corner at which an agent turns to the next, if it has a clear
/// way there.
const ROUNDING: [f32; 2] = [0.3, 0.7];
/// Metres from a waypoint at which it counts as reached whatever is in sight.
const REACHED: f32 = 0.05;
/// Metres from a node between two levels within which an agent may change level.
const LANDING: f32 = 1.5;
/// Metres along its leg that an agent who has lost sight of its waypoint looks, in turn.
const REJOIN: [f32; 4] = [4.0, 1.5, 0.5, 0.0];

fn waypoint(words: &[u32], index: u32, trip: &Trip) -> Waypoint {
    let goal = Waypoint { point: trip.goal, level: trip.goal_level };
    Waypoint::read(words, index as usize).unwrap_or(goal)
}

/// Turning early into a short leg would cut away the berth that the agent gives a door post.
fn rounding(corner: Vec2, next: Vec2) -> f32 {
    (corner.distance(next) / 8.0).clamp(ROUNDING[0], ROUNDING[1])
}

/// Whether the rest of the path crosses one of `edges`.
pub(super) fn meets(edges: &Walls, words: &[u32], passed: u32, trip: &Trip) -> bool {
    let mut from = trip.position;
    (passed + 1..=(words.len() / Waypoint::WORDS) as u32).any(|index| {
        let to = waypoint(words, index, trip);
        !edges.clear(std::mem::replace(&mut from, to.point), to.point, to.level)
    })
}

/// The waypoint last passed, the one ahead, and the one after that.
fn leg(words: &[u32], passed: u32, trip: &Trip) -> [Waypoint; 3] {
    [0, 1, 2].map(|ahead| waypoint(words, passed + ahead, trip))
}

/// Moves `passed` up to where the agent is.
#[inline]
pub(super) fn catch_up(map: &Map, words: &[u32], passed: &mut u32, trip: &Trip) {
    let count = (words.len() / Waypoint::WORDS) as u32;
    while *passed + 1 < count && is_past(map, leg(words, *passed, trip), trip) {
        *passed += 1;
    }
}

/// Catches up, and says where to head. `None` if the agent cannot see its path.
pub(super) fn aim(map: &Map, words: &[u32], passed: &mut u32, trip: &Trip) -> Option<Aim> {
    catch_up(map, words, passed, trip);
    let [before, Waypoint { point, level }, after] = leg(words, *passed, trip);
    let position = trip.position;
    if map.in_sight(position, point, level) {
        let within = if after.level == level { rounding(point, after.point) } else { LANDING };
        let lasts = if position.distance(point) < 4.0 { 0.4 } else { 1.0 };
        return Some(Aim { point, level, within, lasts, grazes: false });
    }
    let foot = nearest_on_segment(before.point, point, position);
    let mut rejoins = REJOIN.into_iter().map(|metres| foot.move_towards(point, metres));
    rejoins
        .find(|&point| position.distance(point) > REACHED && map.in_sight(position, point, level))
        .map(|point| Aim { point, level, within: 0.2, lasts: 0.3, grazes: false })
}

/// Whether the agent is done with `here`, and can head for `after`.
fn is_past(map: &Map, [before, here, after]: [Waypoint; 3], trip: &Trip) -> bool {
    let (position, level) = (trip.position, after.level);
    let distance = position.distance(here.point);
    if distance <= REACHED {
        return true;
    } else if level != here.level {
        return distance <= 2.0 * LANDING
            && map.in_sight(position, here.point, here.level)
            && map.in_sight(position, here.point, level)
            && map.has_room(position, level, 0.9 * trip.radius);
    }
    let towards = |from: Vec2, to: Vec2| (to - from).normalize_or_zero();
    let onward = towards(before.point, here.point) + towards(here.point, after.point);
    if distance > rounding(here.point, after.point) && (position - here.point).dot(onward) <= 0.0 {
        return false;
    }
    // Both shoulders must clear the corner.
    let shoulder = towards(position, after.point).perp() * (0.7 * trip.radius);
    [shoulder, -shoulder].into_iter().all(|side| map.in_sight(position + side, after.point, level))
}
