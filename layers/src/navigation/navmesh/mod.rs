//! `navmesh`: every trip is its own search for the shortest path over convex polygons, by Polyanya
//! (Cui, Harabor and Grastien, 2017).

mod island;

use super::paths::{Finder, Inquiry, Waypoint};
use crate::Problem;
use crate::map::{Ground, Map};
use island::Island;

/// A path on one level this much longer than the straight line, as a factor and then in metres, is
/// worth comparing with a way over a bridge or through a tunnel.
const DETOUR: [f32; 2] = [1.4, 10.0];

#[derive(Clone)]
pub(super) struct Navmesh;

impl Finder for Navmesh {
    type Baked = Vec<Island>;

    fn bake(_: &Map, ground: &Ground) -> Result<Vec<Island>, Problem> {
        ground.areas.iter().map(Island::new).collect()
    }

    fn find(
        &mut self,
        islands: &Vec<Island>,
        inquiry: &mut Inquiry<'_>,
        path: &mut Vec<Waypoint>,
    ) -> Option<()> {
        let [from, to] = inquiry.ends;
        let flat = on_one_level(islands, inquiry, [from, to], path).map(|()| length(path));
        let [factor, metres] = if inquiry.map.has_heights() { [1.02, 0.0] } else { DETOUR };
        let fair = from.point.distance(to.point) * factor + metres;
        if inquiry.ground.portals.is_empty() || flat.is_some_and(|length| length <= fair) {
            return flat.map(drop);
        }
        match between_levels(islands, inquiry) {
            Some(other) if flat.is_none_or(|flat| length(&other) < flat) => *path = other,
            _ => return flat.map(drop),
        }
        Some(())
    }
}

fn length(path: &[Waypoint]) -> f32 {
    path.windows(2).map(|leg| leg[0].point.distance(leg[1].point)).sum()
}

/// Adds the corners after `from`, and `to`. Ends on different islands cost no search.
fn on_one_level(
    islands: &[Island],
    inquiry: &mut Inquiry<'_>,
    [from, to]: [Waypoint; 2],
    path: &mut Vec<Waypoint>,
) -> Option<()> {
    let level = to.level;
    let island = islands.iter().find(|island| island.holds(to)).filter(|it| it.holds(from))?;
    if inquiry.ground.rim.clear(from.point, to.point, level) {
        path.push(to);
        return Some(());
    }
    let corners = island.search(from.point, to.point, inquiry.work)?;
    // In single precision a very thin wedge of sight can slip through a wall.
    let mut legs = std::iter::once(&from.point).chain(&corners).zip(&corners);
    legs.all(|(&from, &to)| inquiry.map.in_sight(from, to, level))
        .then(|| path.extend(corners.iter().map(|&point| Waypoint { point, level })))
}

/// A mesh is flat, so the lane graph picks where to change level, and the mesh finds each stretch.
fn between_levels(islands: &[Island], inquiry: &mut Inquiry<'_>) -> Option<Vec<Waypoint>> {
    let mut nodes = Vec::new();
    inquiry.guide.route(inquiry.map, inquiry.trip, inquiry.work, &mut nodes)?;
    let changes = nodes.windows(2).filter(|leg| leg[0].level != leg[1].level);
    let [mut from, goal] = inquiry.ends;
    let mut path = vec![from];
    for leg in changes {
        let [before, after] = [leg[0].level, leg[1].level]
            .map(|level| Waypoint { point: inquiry.ground.snap(leg[0].point, level), level });
        on_one_level(islands, inquiry, [from, before], &mut path)?;
        from = after;
    }
    (path.len() > 1).then_some(())?;
    on_one_level(islands, inquiry, [from, goal], &mut path).map(|()| path)
}
