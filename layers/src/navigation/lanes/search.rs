//! A* over the lane graph: from the middle of a street, or from a point of a floor, to another.

use super::funnel::Funnel;
use super::jams::Jams;
use crate::map::{CLEARANCE, Lane, Link, Map};
use crate::navigation::router::Trip;
use glam::{I16Vec2, Vec2};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// How much longer a floor with streets drawn on it counts, so that people keep to the streets.
const LAST_RESORT: f32 = 4.0;

/// Everything that a route depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::navigation) struct Query {
    pub(in crate::navigation) from: u32,
    pub(in crate::navigation) to: u32,
    pub(in crate::navigation) avoided: u32,
    /// The narrowest lane allowed, in twentieths of a metre.
    pub(in crate::navigation) width: u16,
    /// Whether it may take off-mesh links.
    pub(in crate::navigation) rides: bool,
    /// The ends that are on a floor, to the metre.
    pub(in crate::navigation) ends: [I16Vec2; 2],
}

impl Query {
    /// `None` if the lanes at the trip's ends show already that there is no route.
    pub(in crate::navigation) fn new(map: &Map, closed: &[bool], trip: &Trip) -> Option<Self> {
        let lanes = map.lanes();
        let suits =
            |lane: u32| lanes[lane as usize].tags & trip.avoided == 0 && !closed[lane as usize];
        let from = map.locate(trip.position, trip.level, suits)?;
        let to = map.locate(trip.goal, trip.goal_level, suits)?;
        // Rounded up to 5 cm, so that people of about one size share routes.
        let width = ((2.0 * trip.radius - 0.02).max(2.0 * CLEARANCE) * 20.0).ceil() as u16;
        let ends = [(from, trip.position), (to, trip.goal)].map(|(lane, point)| {
            if lanes[lane as usize].is_open() { point.round().as_i16vec2() } else { I16Vec2::ZERO }
        });
        (map.graph.island(from) == map.graph.island(to) && (from == to || suits(to)))
            .then_some(Self { from, to, avoided: trip.avoided, width, rides: false, ends })
    }

    /// Whether both ends are on one lane, or in one cell.
    pub(in crate::navigation) fn is_local(&self, map: &Map) -> bool {
        let [from, to] = [self.from, self.to].map(|lane| &map.lanes()[lane as usize]);
        self.from == self.to || (from.is_open() && from.cell() == to.cell())
    }

    fn end(&self, map: &Map, end: usize) -> Vec2 {
        let lane = &map.lanes()[[self.from, self.to][end] as usize];
        let [from, to] = map.lane_ends(lane);
        let in_cell = |cell: u32| map.mesh.cells[cell as usize].inside(self.ends[end].as_vec2());
        lane.cell().map_or(from.midpoint(to), in_cell)
    }
}

#[derive(Clone, Copy, Default)]
struct Visit {
    /// The search that last wrote this, so that nothing needs clearing.
    search: u32,
    /// The estimate for the whole route; negative once the node is expanded.
    total: f32,
    /// To the node, unless it is a gate.
    cost: f32,
    via: u32,
    is_first: bool,
}

pub(in crate::navigation) struct Search {
    visits: Vec<Visit>,
    /// By gate.
    funnels: Vec<Funnel>,
    /// The estimate's bits above the node. Positive floats order as their bits do.
    open: BinaryHeap<Reverse<u64>>,
    searches: u32,
    links: Vec<u32>,
    goal: Vec2,
    /// The least that a metre costs anywhere on the map.
    cheapest: f32,
    /// Of the last route found: about its metres, weighted by cost.
    pub(in crate::navigation) cost: f32,
}

fn rate(map: &Map, lane: &Lane) -> f32 {
    map.terrain(lane.tags)[0] * if lane.last_resort { LAST_RESORT } else { 1.0 }
}

impl Search {
    pub(in crate::navigation) fn new(map: &Map) -> Self {
        let graph = &map.graph;
        Self {
            visits: vec![Visit::default(); graph.nodes()],
            funnels: vec![Funnel::default(); map.mesh.gates.len()],
            open: BinaryHeap::with_capacity(2 * graph.lanes.len()),
            searches: 0,
            links: Vec::with_capacity(graph.nodes() + 2),
            goal: Vec2::ZERO,
            cheapest: graph.lanes.iter().map(|lane| rate(map, lane)).fold(1.0, f32::min),
            cost: 0.0,
        }
    }

    /// The links of the shortest route (none if there is no route), and the nodes expanded.
    pub(in crate::navigation) fn run(
        &mut self,
        map: &Map,
        closed: &[bool],
        query: &Query,
    ) -> (&[u32], u32) {
        self.run_round_jams(map, closed, &Jams::default(), query)
    }

    /// The same, going round `jams` where that is the shorter.
    pub(super) fn run_round_jams(
        &mut self,
        map: &Map,
        closed: &[bool],
        jams: &Jams,
        query: &Query,
    ) -> (&[u32], u32) {
        let (graph, goal) = (&map.graph, &map.lanes()[query.to as usize]);
        self.begin(map, closed, query);
        let narrowest = f32::from(query.width) / 20.0 - 0.025;
        let mut expansions = 0;
        while let Some(Reverse(entry)) = self.open.pop() {
            let (node, visit) = (entry as u32, self.visits[entry as u32 as usize]);
            if visit.total.to_bits() != (entry >> 32) as u32 {
                continue;
            }
            (self.visits[node as usize].total, expansions) = (-1.0, expansions + 1);
            let ends_it = |link: &&Link| match goal.cell() {
                Some(cell) => graph.lane(**link).cell() == Some(cell),
                None => link.lane() == query.to,
            };
            if let Some(&last) = graph.leaving(node).iter().find(ends_it) {
                self.cost = visit.total;
                self.unwind(map, last);
                break;
            }
            let gate = graph.gate(node).and_then(|gate| self.funnels.get(gate).copied());
            let funnel = gate.unwrap_or(Funnel::at(graph.position(node), visit.cost));
            let came_by = graph.lane(Link(visit.via)).cell();
            for &link in graph.leaving(node) {
                let lane = graph.lane(link);
                let allowed = lane.tags & query.avoided == 0
                    && lane.width >= narrowest
                    && (query.rides || !lane.is_ride);
                let turns_back =
                    lane.cell().map_or(link.lane() == query.from, |it| came_by == Some(it));
                if allowed && !turns_back && !closed[link.lane() as usize] {
                    let mut funnel = funnel;
                    funnel.cost += jams.toll(link.lane());
                    self.reach(map, link, funnel, false);
                }
            }
        }
        (&self.links, expansions)
    }

    /// Reaches every way out of the first street or cell.
    fn begin(&mut self, map: &Map, closed: &[bool], query: &Query) {
        self.open.clear();
        self.links.clear();
        self.searches = self.searches.checked_add(1).unwrap_or_else(|| {
            self.visits.fill(Visit::default());
            1
        });
        self.goal = query.end(map, 1);
        let (graph, start) = (&map.graph, &map.lanes()[query.from as usize]);
        let Some(cell) = start.cell() else {
            let back = Funnel::at(Vec2::ZERO, -rate(map, start) * start.length / 2.0);
            for backward in [false, true].into_iter().take(if start.one_way { 1 } else { 2 }) {
                self.reach(map, Link::new(query.from, backward), back, true);
            }
            return;
        };
        let funnel = Funnel::at(query.end(map, 0), 0.0);
        let ports = graph.across(cell).flat_map(|lane| graph.lanes[lane as usize].ends);
        for &link in ports.flat_map(|port| graph.leaving(port)) {
            let is_usable = !closed[link.lane() as usize] || link.lane() == query.from;
            if graph.lane(link).cell() == Some(cell) && is_usable {
                self.reach(map, link, funnel, true);
            }
        }
    }

    #[inline]
    fn reach(&mut self, map: &Map, link: Link, mut funnel: Funnel, is_first: bool) {
        let (lane, node) = (map.graph.lane(link), map.graph.ends(link)[1]);
        let (point, visit) = (map.graph.position(node), &mut self.visits[node as usize]);
        let is_seen = visit.search == self.searches;
        if is_seen && visit.total < 0.0 {
            return;
        }
        // The string's own length counts once.
        funnel.cost += lane.length * (rate(map, lane) - f32::from(lane.is_open()));
        let gate = map.graph.gate(node).zip(lane.cell()).and_then(|(gate, cell)| {
            Some((gate, map.mesh.cells[cell as usize].opening(gate as u32)?))
        });
        let (cost, total) = match gate {
            Some((_, ends)) => {
                funnel = funnel.through(ends);
                (0.0, funnel.estimate(ends, self.goal, self.cheapest))
            }
            None => {
                let cost = if lane.is_open() { funnel.to(point) } else { funnel.cost };
                (cost, cost + self.cheapest * point.distance(self.goal))
            }
        };
        let total = total.max(f32::MIN_POSITIVE);
        if !is_seen || total < visit.total {
            *visit = Visit { search: self.searches, total, cost, via: link.0, is_first };
            gate.into_iter().for_each(|(gate, _)| self.funnels[gate] = funnel);
            self.open.push(Reverse(u64::from(total.to_bits()) << 32 | u64::from(node)));
        }
    }

    fn unwind(&mut self, map: &Map, mut link: Link) {
        self.links.push(link.0);
        loop {
            let visit = self.visits[map.graph.ends(link)[0] as usize];
            link = Link(visit.via);
            self.links.push(link.0);
            if visit.is_first {
                return self.links.reverse();
            }
        }
    }
}
