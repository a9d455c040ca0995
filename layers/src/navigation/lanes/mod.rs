//! `lanes`: routes over the lane graph. Agents between the same two lanes share one route.

mod cache;
mod floor;
mod funnel;
mod jams;
pub(super) mod search;
mod street;
mod trace;

use super::navigator::Visit;
use super::router::{Aim, Astray, Router, Trip};
use super::store::{Handle, Store};
use crate::map::{Link, Map};
use crate::{Archive, Problem, Work};
use cache::Cache;
use jams::Jams;
use search::{Query, Search};
use std::ops::ControlFlow;
use std::sync::Arc;

/// What looking up the two ends of a trip is charged as, in expansions of about the same cost.
const LOCATING: u64 = 8;

/// A route runs from the lane that the agent set off on to the lane of its goal. With none, the
/// goal was in plain sight across a floor.
#[derive(Clone, Copy, Debug, Default)]
#[repr(Rust, packed(2))]
pub(super) struct Trail {
    route: Handle,
    /// The index of the link being walked.
    at: u32,
    /// The value of [`Lanes::closures`] when the rest of the route was last known to be open.
    checked: u16,
}

pub(super) struct Lanes {
    map: Arc<Map>,
    routes: Store,
    cache: Cache,
    search: Search,
    closed: Vec<bool>,
    jams: Jams,
    /// Counts changes to `closed`, and jams that have grown.
    closures: u16,
    /// Every tag on any floor.
    floor_tags: u32,
    /// Whether a line of sight across a floor is as good as a route.
    floors_are_free: bool,
}

impl Lanes {
    pub(super) fn new(map: &Arc<Map>) -> Self {
        let mut lanes = Self {
            map: Arc::clone(map),
            routes: Store::default(),
            cache: Cache::default(),
            search: Search::new(map),
            closed: Vec::new(),
            jams: Jams::new(map.lanes().len()),
            closures: 0,
            floor_tags: map.mesh.cells.iter().fold(0, |tags, cell| tags | cell.tags),
            floors_are_free: true,
        };
        lanes.set_closed(&vec![false; map.lanes().len()]);
        lanes
    }

    /// Whether the goal is further along the lane that the agent is on, or in the same cell.
    fn is_local(&self, query: &Query, trip: &Trip) -> bool {
        let from = &self.map.lanes()[query.from as usize];
        let [start, end] = self.map.lane_ends(from);
        let against = from.one_way && (trip.goal - trip.position).dot(end - start) < 0.0;
        query.is_local(&self.map) && !against
    }
}

impl Router for Lanes {
    type Trail = Trail;
    type Caches = cache::Contents;

    fn reserve(&mut self, agents: usize) {
        let cached = self.cache.fit(agents, &mut self.routes);
        self.routes.reserve(20 * crate::usual_room(agents) + 8 * cached);
    }

    fn route(&mut self, trip: &Trip, work: &mut Work) -> Option<Trail> {
        let trail = Trail { checked: self.closures, ..Trail::default() };
        work.route_expansions += LOCATING;
        if self.sees_goal(trip) {
            return Some(trail);
        }
        let query = Query::new(&self.map, &self.closed, trip)?;
        if self.is_local(&query, trip) {
            return Some(Trail {
                route: self.routes.add(&[Link::new(query.to, false).0]),
                ..trail
            });
        }
        let found = match self.cache.get(&query) {
            Some(found) => {
                work.route_cache_hits += 1;
                found
            }
            None => {
                let (links, expansions) = self.search.run(&self.map, &self.closed, &query);
                let found = (self.routes.add(links), expansions);
                self.cache.put(query, found, &mut self.routes);
                found
            }
        };
        work.route_expansions += u64::from(found.1);
        // The cache holds routes over empty streets, so that no jam outdates it.
        if self.jams.are_on(lanes_of(self.routes.get(found.0))) {
            let (links, expansions) =
                self.search.run_round_jams(&self.map, &self.closed, &self.jams, &query);
            work.route_expansions += u64::from(expansions);
            return Some(Trail { route: self.routes.add(links), ..trail });
        }
        (found.0 != Handle::default()).then(|| Trail { route: self.routes.share(found.0), ..trail })
    }

    fn release(&mut self, trail: Trail) {
        self.routes.release(trail.route);
    }

    #[inline]
    fn aim(&self, trail: &mut Trail, trip: &Trip) -> Result<Aim, Astray> {
        let links = self.routes.get(trail.route);
        if links.is_empty() {
            return self.sees_goal(trip).then(|| floor::straight(trip)).ok_or(Astray::Lost);
        }
        if trail.checked != self.closures {
            let ahead = || lanes_of(&links[trail.at as usize + 1..]);
            if ahead().any(|lane| self.closed[lane as usize]) || self.jams.have_grown_on(ahead()) {
                return Err(Astray::Blocked);
            }
            trail.checked = self.closures;
        }
        let mut at = trail.at as usize;
        let aim = match self.map.graph.lane(Link(links[at])).is_open() {
            true => self.cross_floor(links, &mut at, trip),
            false => self.walk_street(links, &mut at, trip),
        };
        trail.at = at as u32;
        aim.ok_or(Astray::Lost)
    }

    #[inline]
    fn prefetch(&self, trail: &Trail, stage: u8) {
        if stage == 0 {
            return self.routes.prefetch(trail.route, trail.at as usize);
        }
        let graph = &self.map.graph;
        for &link in self.routes.get(trail.route).iter().skip(trail.at as usize).take(2) {
            match stage {
                1 => crate::prefetch::prefetch(&graph.lanes, Link(link).lane() as usize),
                _ => graph.prefetch_end(Link(link)),
            }
        }
    }

    fn set_closed(&mut self, closed: &[bool]) {
        self.closed = closed.to_vec();
        self.closures = self.closures.wrapping_add(1);
        self.cache.clear(&mut self.routes);
        let mut lanes = self.map.lanes().iter().zip(closed);
        self.floors_are_free = !lanes.any(|(lane, &shut)| {
            lane.is_open() && (shut || lane.last_resort || self.map.terrain(lane.tags)[0] != 1.0)
        });
    }

    fn note_held_up(&mut self, trails: impl Iterator<Item = Trail>) {
        let links = trails.filter_map(|it| self.routes.get(it.route).get(it.at as usize));
        let streets = links.filter(|&&link| !self.map.graph.lane(Link(link)).is_open());
        if self.jams.count(streets.map(|&link| Link(link).lane())) {
            self.closures = self.closures.wrapping_add(1);
        }
    }

    fn trace(&self, trail: Trail, trip: &Trip, visit: &mut Visit<'_>) -> ControlFlow<()> {
        self.trace_turns(trail, trip, visit)
    }

    fn caches(&self) -> cache::Contents {
        self.cache.contents(&self.routes)
    }

    fn restore_caches(&mut self, contents: &cache::Contents) {
        self.cache.fill(contents, &mut self.routes);
    }

    fn save(&self, trails: &[Trail], archive: &mut Archive) {
        let routes = trails.iter().map(|trail| self.routes.get(trail.route));
        archive.put("lanes.route_length", routes.clone().map(|links| links.len() as u32));
        archive.put("lanes.route_links", routes.flatten().copied());
        archive.put("lanes.at", trails.iter().map(|trail| trail.at));
        archive.put("lanes.checked", trails.iter().map(|t| u8::from(t.checked == self.closures)));
        self.jams.save(archive);
    }

    fn load(&mut self, trails: &mut [Trail], archive: &Archive) -> Result<(), Problem> {
        let lengths = archive.get::<u32>("lanes.route_length", trails.len())?;
        let total = lengths.iter().map(|&length| length as usize).sum();
        let lanes = self.closed.len() as u32;
        let mut links =
            archive.checked("lanes.route_links", total, |l: u32| Link(l).lane() < lanes)?;
        let at = archive.get::<u32>("lanes.at", trails.len())?;
        let checked = archive.get::<u8>("lanes.checked", trails.len())?;
        for (slot, trail) in trails.iter_mut().enumerate() {
            if at[slot] >= lengths[slot].max(1) {
                return Err(Archive::damaged("lanes.at"));
            }
            let route;
            (route, links) = links.split_at(lengths[slot] as usize);
            let checked = self.closures.wrapping_sub(u16::from(checked[slot] != 1));
            *trail = Trail { route: self.routes.add(route), at: at[slot], checked };
        }
        self.jams.load(archive)
    }
}

fn lanes_of(links: &[u32]) -> impl Iterator<Item = u32> {
    links.iter().map(|&link| Link(link).lane())
}

/// A number in `[0, 1)` that an agent keeps for life. Neighbouring ids get numbers far apart.
#[inline]
pub(super) fn taste(trip: &Trip) -> f32 {
    (trip.id.0.wrapping_mul(0xc13f_a9a9) >> 8) as f32 / (1 << 24) as f32
}
