//! A* from the middle of one lane to the middle of another.

use crate::map::{CLEARANCE, Lane, LaneGraph, Link, Map};
use crate::navigation::router::Trip;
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
    pub(in crate::navigation) width: u32,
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
        let width = ((2.0 * trip.radius - 0.02).max(2.0 * CLEARANCE) * 20.0).ceil() as u32;
        (map.graph.island(from) == map.graph.island(to) && (from == to || suits(to)))
            .then_some(Self { from, to, avoided: trip.avoided, width })
    }
}

#[derive(Clone, Copy, Default)]
struct Visit {
    /// The search that last wrote this, so that nothing needs clearing.
    search: u32,
    cost: f32,
    via: u32,
}

pub(in crate::navigation) struct Search {
    visits: Vec<Visit>,
    /// The estimate's bits above the node. Positive floats order as their bits do.
    open: BinaryHeap<Reverse<u64>>,
    searches: u32,
    links: Vec<u32>,
}

fn cost(lane: &Lane) -> f32 {
    if lane.last_resort { lane.length * LAST_RESORT } else { lane.length }
}

impl Search {
    pub(in crate::navigation) fn new(graph: &LaneGraph) -> Self {
        Self {
            visits: vec![Visit::default(); graph.nodes()],
            open: BinaryHeap::with_capacity(2 * graph.lanes.len()),
            searches: 0,
            links: Vec::with_capacity(graph.nodes() + 2),
        }
    }

    /// The links of the shortest route (none if there is no route), and the nodes expanded.
    pub(in crate::navigation) fn run(
        &mut self,
        graph: &LaneGraph,
        closed: &[bool],
        query: &Query,
    ) -> (&[u32], u32) {
        self.begin();
        let goal = &graph.lanes[query.to as usize];
        let middle = graph.position(goal.ends[0]).midpoint(graph.position(goal.ends[1]));
        let estimate = |node: u32| graph.position(node).distance(middle);
        let start = &graph.lanes[query.from as usize];
        for backward in [false, true].into_iter().take(if start.one_way { 1 } else { 2 }) {
            let link = Link::new(query.from, backward);
            let node = graph.ends(link)[1];
            self.reach(node, link, cost(start) / 2.0, estimate(node));
        }
        let narrowest = query.width as f32 / 20.0 - 0.025;
        let mut expansions = 0;
        while let Some(Reverse(entry)) = self.open.pop() {
            let node = entry as u32;
            let so_far = self.visits[node as usize].cost;
            if (so_far + estimate(node)).to_bits() < (entry >> 32) as u32 {
                continue;
            }
            expansions += 1;
            if node == goal.ends[0] || (node == goal.ends[1] && !goal.one_way) {
                self.unwind(graph, query, Link::new(query.to, node != goal.ends[0]));
                break;
            }
            for &link in graph.leaving(node) {
                let lane = graph.lane(link);
                let allowed = lane.tags & query.avoided == 0 && lane.width >= narrowest;
                if allowed && link.lane() != query.from && !closed[link.lane() as usize] {
                    let next = graph.ends(link)[1];
                    self.reach(next, link, so_far + cost(lane), estimate(next));
                }
            }
        }
        (&self.links, expansions)
    }

    fn begin(&mut self) {
        self.open.clear();
        self.links.clear();
        self.searches = self.searches.checked_add(1).unwrap_or_else(|| {
            self.visits.fill(Visit::default());
            1
        });
    }

    #[inline]
    fn reach(&mut self, node: u32, via: Link, cost: f32, estimate: f32) {
        let visit = &mut self.visits[node as usize];
        if visit.search != self.searches || cost < visit.cost {
            *visit = Visit { search: self.searches, cost, via: via.0 };
            self.open.push(Reverse(u64::from((cost + estimate).to_bits()) << 32 | u64::from(node)));
        }
    }

    fn unwind(&mut self, graph: &LaneGraph, query: &Query, mut link: Link) {
        self.links.push(link.0);
        loop {
            link = Link(self.visits[graph.ends(link)[0] as usize].via);
            self.links.push(link.0);
            if link.lane() == query.from {
                return self.links.reverse();
            }
        }
    }
}
