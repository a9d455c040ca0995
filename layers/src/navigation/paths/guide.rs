//! A route over the lane graph as waypoints, for what a finder cannot answer alone.

use super::Waypoint;
use crate::Work;
use crate::map::{Link, Map};
use crate::navigation::lanes::search::{Query, Search};
use crate::navigation::router::Trip;

pub(in crate::navigation) struct Guide {
    search: Search,
    /// A flag for each lane.
    pub(super) closed: Vec<bool>,
}

impl Guide {
    pub(super) fn new(map: &Map) -> Self {
        Self { search: Search::new(map), closed: vec![false; map.lanes().len()] }
    }

    /// Replaces `path` with the trip's start, the nodes on its way, and its goal.
    pub(in crate::navigation) fn route(
        &mut self,
        map: &Map,
        trip: &Trip,
        work: &mut Work,
        path: &mut Vec<Waypoint>,
    ) -> Option<()> {
        let (graph, closed) = (&map.graph, &self.closed);
        let query = Query::new(map, closed, trip)?;
        path.clear();
        path.push(Waypoint { point: trip.position, level: trip.level });
        let lane = &map.lanes()[query.from as usize];
        let [start, end] = map.lane_ends(lane);
        if !query.is_local(map)
            || (lane.one_way && (trip.goal - trip.position).dot(end - start) < 0.0)
        {
            let (links, expansions) = self.search.run(map, closed, &query);
            work.route_expansions += u64::from(expansions);
            path.extend(links.split_last()?.1.iter().map(|&link| Waypoint {
                point: graph.position(graph.ends(Link(link))[1]),
                level: graph.lane(Link(link)).level,
            }));
        }
        path.push(Waypoint { point: trip.goal, level: trip.goal_level });
        Some(())
    }
}
