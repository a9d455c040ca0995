//! Another way altogether, when an obstacle cuts a route: A* over the lane graph, in which a lane that
//! meets an obstacle counts only if there is a way round it there.

use super::local::Local;
use super::{Scene, TAKEN};
use crate::map::Lane;
use crate::navigation::paths::Waypoint;
use crate::navigation::router::Trip;
use glam::Vec2;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// In place of a node: where the trip starts.
const START: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Visit {
    /// The node itself, or the nearest clear point if it is under an obstacle.
    at: Waypoint,
    cost: f32,
    via: u32,
    is_done: bool,
}

#[derive(Default)]
pub(super) struct Bypass {
    visits: Vec<Option<Visit>>,
    touched: Vec<u32>,
    /// The bits of an estimate, and a node.
    open: BinaryHeap<Reverse<(u32, u32)>>,
    scratch: Vec<Waypoint>,
}

impl Bypass {
    /// Adds to `way` the waypoints from the trip's goal back to the first after its start, if it finds any.
    pub(super) fn search(
        &mut self,
        (scene, closed): (Scene<'_>, &[bool]),
        trip: &Trip,
        local: &mut Local,
        way: &mut Vec<Waypoint>,
        expansions: &mut u64,
    ) -> bool {
        let (map, graph) = (scene.map, &scene.map.graph);
        let allows = |index: u32| {
            let Lane { tags, width, is_ride, .. } = graph.lanes[index as usize];
            tags & trip.avoided == 0
                && width >= 2.0 * TAKEN * trip.radius
                && !is_ride
                && closed.get(index as usize) != Some(&true)
        };
        let ends = [(trip.position, trip.level), (trip.goal, trip.goal_level)];
        let [Some(first), Some(last)] = ends.map(|(point, level)| map.locate(point, level, allows))
        else {
            return false;
        };
        self.touched.drain(..).for_each(|node| self.visits[node as usize] = None);
        self.visits.resize(graph.nodes(), None);
        self.open.clear();
        let start = Visit {
            at: Waypoint { point: trip.position, level: trip.level },
            cost: 0.0,
            via: START,
            is_done: true,
        };
        let mut search = Search { scene, trip, local, expansions };
        graph
            .ports(first)
            .for_each(|node| self.reach(&mut search, (START, start), node, (trip.level, 1.0)));
        while let Some(Reverse((_, node))) = self.open.pop() {
            let Some(visit) = self.visits[node as usize].as_mut().filter(|it| !it.is_done) else {
                continue;
            };
            visit.is_done = true;
            let visit = *visit;
            if graph.ports(last).any(|port| port == node)
                && search.join([visit.at.point, trip.goal], trip.goal_level, way)
            {
                let mut visit = visit;
                loop {
                    let before =
                        self.visits.get(visit.via as usize).copied().flatten().unwrap_or(start);
                    search.join([before.at.point, visit.at.point], visit.at.level, way);
                    if visit.via == START {
                        return true;
                    }
                    visit = before;
                }
            }
            for &link in graph.leaving(node).iter().filter(|link| allows(link.lane())) {
                let lane = graph.lane(link);
                self.reach(
                    &mut search,
                    (node, visit),
                    graph.ends(link)[1],
                    (lane.level, map.terrain(lane.tags)[0]),
                );
            }
        }
        false
    }

    fn reach(
        &mut self,
        search: &mut Search<'_, '_>,
        (via, from): (u32, Visit),
        node: u32,
        (level, rate): (i8, f32),
    ) {
        let (Scene { map, obstacles }, trip, known) =
            (search.scene, search.trip, self.visits[node as usize]);
        let point = known.map(|it| it.at.point);
        let Some(point) =
            point.or_else(|| obstacles.way_out(map, map.graph.position(node), level, trip.radius))
        else {
            return;
        };
        let is_better = |cost: f32| known.is_none_or(|it| !it.is_done && cost < it.cost);
        self.scratch.clear();
        if is_better(from.cost + rate * from.at.point.distance(point))
            && search.join([from.at.point, point], level, &mut self.scratch)
        {
            let corners = self.scratch.iter().map(|it| it.point).chain([from.at.point]);
            let metres: f32 =
                corners.clone().zip(corners.skip(1)).map(|(a, b)| a.distance(b)).sum();
            let cost = from.cost + rate * metres;
            if is_better(cost) {
                self.touched.push(node);
                self.visits[node as usize] =
                    Some(Visit { at: Waypoint { point, level }, cost, via, is_done: false });
                self.open.push(Reverse(((cost + point.distance(trip.goal)).to_bits(), node)));
            }
        }
    }
}

struct Search<'a, 'b> {
    scene: Scene<'a>,
    trip: &'a Trip,
    local: &'b mut Local,
    expansions: &'b mut u64,
}

impl Search<'_, '_> {
    fn join(&mut self, ends: [Vec2; 2], level: i8, way: &mut Vec<Waypoint>) -> bool {
        self.local.search(self.scene, self.trip, ends, level, way, self.expansions)
    }
}
