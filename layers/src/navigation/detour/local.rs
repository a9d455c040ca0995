//! The shortest way round a few obstacles: A* over the corners that see each other.

use super::{Scene, TAKEN};
use crate::map::{bounds, brushes};
use crate::navigation::lanes::taste;
use crate::navigation::paths::Waypoint;
use crate::navigation::router::Trip;
use glam::Vec2;

/// Metres between two obstacles within which they are gone round together.
const TOGETHER: f32 = 2.5;
/// What one search may take in. A longer way round is left to the lane graph.
const MOST_OBSTACLES: usize = 32;
const MOST_CORNERS: usize = 192;
const MOST_WALLS: usize = 96;
/// Metres beyond its body that an agent gives a corner: from the first to the second where there is
/// room, which spreads a crowd, or else the third.
const BERTHS: [f32; 3] = [0.15, 0.6, 0.02];
/// What trying a corner or a line between two is charged as, in expansions of about the same cost.
const TEST: u64 = 2;

#[derive(Clone, Copy)]
struct Node {
    point: Vec2,
    cost: f32,
    via: usize,
    is_done: bool,
}

#[derive(Default)]
pub(super) struct Local {
    met: Vec<usize>,
    walls: Vec<[Vec2; 2]>,
    /// The start, the end, then the corners.
    nodes: Vec<Node>,
}

impl Local {
    /// Adds to `way` the waypoints from `to` back to the first after `from`, if it finds any.
    pub(super) fn search(
        &mut self,
        scene: Scene<'_>,
        trip: &Trip,
        [from, to]: [Vec2; 2],
        level: i8,
        way: &mut Vec<Waypoint>,
        expansions: &mut u64,
    ) -> bool {
        let radius = TAKEN * trip.radius;
        *expansions += TEST;
        if scene.obstacles.clear([from, to], level, radius) && scene.map.in_sight(from, to, level) {
            way.push(Waypoint { point: to, level });
            return true;
        }
        self.gather(scene, [from, to], level, radius);
        *expansions += TEST * self.place_corners(scene, trip, [from, to], level);
        let Self { walls, nodes, .. } = self;
        loop {
            let total = |node: &Node| node.cost + node.point.distance(to);
            let open =
                nodes.iter().enumerate().filter(|(_, it)| !it.is_done && it.cost.is_finite());
            let Some((mut at, &here)) = open.min_by(|a, b| total(a.1).total_cmp(&total(b.1)))
            else {
                return false;
            };
            if at == 1 {
                while at != 0 {
                    way.push(Waypoint { point: nodes[at].point, level });
                    at = nodes[at].via;
                }
                return true;
            }
            nodes[at].is_done = true;
            for next in 1..nodes.len() {
                let (line, best) = ([here.point, nodes[next].point], nodes[1].cost);
                let (node, cost) = (&mut nodes[next], here.cost + line[0].distance(line[1]));
                if cost < node.cost && (next == 1 || cost + line[1].distance(to) < best) {
                    *expansions += TEST;
                    if scene.obstacles.clear(line, level, radius)
                        && scene.map.in_sight(line[0], line[1], level)
                        && !walls.iter().any(|&wall| brushes(wall, line, 0.9 * radius))
                    {
                        (node.cost, node.via) = (cost, at);
                    }
                }
            }
        }
    }

    /// Lists the obstacles in the way, those beside them, and the walls round them all.
    fn gather(
        &mut self,
        Scene { map, obstacles }: Scene<'_>,
        ends: [Vec2; 2],
        level: i8,
        radius: f32,
    ) {
        let Self { met, walls, .. } = self;
        let meet = |met: &mut Vec<usize>, at: usize| {
            met.extend((met.len() < MOST_OBSTACLES && !met.contains(&at)).then_some(at))
        };
        met.clear();
        obstacles.in_the_way(ends, level, radius).for_each(|at| meet(met, at));
        if met.is_empty() {
            obstacles.around(bounds(ends), level, TOGETHER).for_each(|at| meet(met, at));
        }
        let mut next = 0;
        while let Some(&at) = met.get(next) {
            obstacles
                .around(obstacles.solids[at].bounds, level, TOGETHER)
                .for_each(|at| meet(met, at));
            next += 1;
        }
        let [low, high] =
            bounds(met.iter().flat_map(|&at| obstacles.solids[at].bounds).chain([ends[1]]));
        walls.clear();
        for wall in map.walls.near(low.midpoint(high), level, low.distance(high) / 2.0 + TOGETHER) {
            let wall = [wall.from, wall.to];
            walls.extend((walls.len() < MOST_WALLS && !walls.contains(&wall)).then_some(wall));
        }
    }

    /// Puts a node outside each corner that juts out, and returns the points tried.
    fn place_corners(
        &mut self,
        Scene { map, obstacles }: Scene<'_>,
        trip: &Trip,
        ends: [Vec2; 2],
        level: i8,
    ) -> u64 {
        let Self { met, walls, nodes } = self;
        let node = |point, cost| Node { point, cost, via: 0, is_done: false };
        nodes.clear();
        nodes.extend([node(ends[0], 0.0), node(ends[1], f32::INFINITY)]);
        let rings = met.iter().map(|&at| &obstacles.solids[at].obstacle.outline);
        let own = rings.flat_map(|ring| {
            (0..ring.len()).map(move |at| [2, 1, 0].map(|step| ring[(at + step) % ring.len()]))
        });
        let joined =
            |&[from, to]: &[Vec2; 2]| Some([from, to, walls.iter().find(|next| next[0] == to)?[1]]);
        let (berths, mut tried) =
            ([BERTHS[0] + (BERTHS[1] - BERTHS[0]) * taste(trip), BERTHS[2]], 0);
        // The ground is on the left of both kinds, so a corner that juts out turns right.
        for [before, corner, after] in own.chain(walls.iter().filter_map(joined)) {
            let [arriving, leaving] =
                [corner - before, after - corner].map(Vec2::normalize_or_zero);
            let mitre = (arriving.perp() + leaving.perp()) / (1.0 + arriving.dot(leaving));
            let outwards = match arriving.dot(leaving) > -0.3 {
                _ if arriving.perp_dot(leaving) > -0.05 => continue,
                true => [Some(mitre), None],
                false => [Some(arriving.perp() + arriving), Some(leaving.perp() - leaving)],
            };
            for outward in outwards.into_iter().flatten() {
                let fits = |&point: &Vec2| {
                    tried += 2;
                    obstacles.has_room(point, level, TAKEN * trip.radius)
                        && map.has_room(point, level, 0.9 * trip.radius)
                };
                let point = berths
                    .into_iter()
                    .map(|berth| corner + outward * (trip.radius + berth))
                    .find(fits);
                nodes.extend(
                    point.filter(|_| nodes.len() < MOST_CORNERS).map(|it| node(it, f32::INFINITY)),
                );
            }
        }
        tried
    }
}
