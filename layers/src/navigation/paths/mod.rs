//! What `navmesh` and `flowfield` share. Each is a [`Finder`] of lines of waypoints over the
//! [`Ground`]; storing those, spreading them out and following them is the same for both.

mod berth;
mod follow;
mod grounds;
mod guide;
mod rules;

pub(super) use grounds::Kind;
pub(super) use guide::Guide;

use super::navigator::Visit;
use super::router::{Aim, Astray, Router, Trip};
use super::store::{Handle, Store};
use crate::map::{Ground, Map, Walls, closed_edges};
use crate::{Archive, Problem, Work};
use glam::Vec2;
use grounds::Grounds;
use std::ops::ControlFlow;
use std::sync::Arc;

/// What looking up the two ends of a trip is charged as, in expansions of about the same cost.
const LOCATING: u64 = 16;

/// A point, and the level of the leg that leads to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Waypoint {
    pub(super) point: Vec2,
    pub(super) level: i8,
}

impl Waypoint {
    const WORDS: usize = 3;

    fn words(self) -> [u32; Self::WORDS] {
        [self.point.x.to_bits(), self.point.y.to_bits(), u32::from(self.level as u8)]
    }

    #[inline]
    fn read(words: &[u32], index: usize) -> Option<Self> {
        let &[x, y, level] = words.as_chunks().0.get(index)?;
        Some(Self { point: Vec2::new(f32::from_bits(x), f32::from_bits(y)), level: level as i8 })
    }
}

/// One search, and what it may use.
pub(super) struct Inquiry<'a> {
    pub(super) map: &'a Map,
    pub(super) kind: Kind,
    pub(super) ground: &'a Ground,
    /// The trip's ends, moved off the walls.
    pub(super) ends: [Waypoint; 2],
    pub(super) trip: &'a Trip,
    pub(super) guide: &'a mut Guide,
    pub(super) work: &'a mut Work,
}

/// A clone holds its caches.
pub(super) trait Finder: Clone + Send + Sync + 'static {
    /// What it searches.
    type Baked: Send + Sync;

    fn bake(map: &Map, ground: &Ground) -> Result<Self::Baked, Problem>;

    /// Adds the waypoints after the first end, up to and with the second; `None` if there is no way.
    fn find(
        &mut self,
        baked: &Self::Baked,
        inquiry: &mut Inquiry<'_>,
        path: &mut Vec<Waypoint>,
    ) -> Option<()>;

    /// The ground has changed.
    fn forget(&mut self) {}

    /// Writes whatever its charges depend on.
    fn save(&self, _: &mut Archive) {}

    fn load(&mut self, _: &Archive) -> Result<(), Problem> {
        Ok(())
    }
}

/// A path runs from where the agent set off to the last corner before its goal.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Trail {
    path: Handle,
    /// The index of the waypoint last passed.
    passed: u32,
    /// The value of [`Paths::closures`] when the rest of the path was last known to be open.
    checked: u32,
}

pub(super) struct Paths<F: Finder> {
    map: Arc<Map>,
    finder: F,
    grounds: Grounds<F>,
    guide: Guide,
    paths: Store,
    /// Counts changes to the closed lanes, from 1.
    closures: u32,
    closed_edges: Walls,
    has_one_ways: bool,
    found: Vec<Waypoint>,
    other: Vec<Waypoint>,
    words: Vec<u32>,
}

impl<F: Finder> Paths<F> {
    pub(super) fn new(map: &Arc<Map>, finder: F) -> Result<Self, Problem> {
        let guide = Guide::new(map);
        Ok(Self {
            map: Arc::clone(map),
            finder,
            grounds: Grounds::new(map, &guide.closed)?,
            guide,
            paths: Store::default(),
            closures: 1,
            closed_edges: Walls::default(),
            has_one_ways: map.plan().streets.iter().any(|street| street.one_way),
            found: Vec::new(),
            other: Vec::new(),
            words: Vec::new(),
        })
    }

    /// Fills `found` from the finder.
    fn search(&mut self, trip: &Trip, work: &mut Work) -> Option<()> {
        let (map, kind) = (&*self.map, self.grounds.kind(trip.radius, trip.avoided));
        let (ground, baked) = self.grounds.get(map, &self.guide.closed, kind).ok()?;
        let end = |at: Vec2, level| {
            let point = ground.snap(at, level);
            (point == at || map.in_sight(at, point, level)).then_some(Waypoint { point, level })
        };
        let ends = [end(trip.position, trip.level)?, end(trip.goal, trip.goal_level)?];
        self.found.clear();
        self.found.push(ends[0]);
        let mut inquiry = Inquiry { map, kind, ground, ends, trip, guide: &mut self.guide, work };
        self.finder.find(baked, &mut inquiry, &mut self.found)?;
        if self.has_one_ways && rules::goes_against(map, &self.found) {
            return None;
        }
        if !map.plan().terrains.is_empty()
            && self.guide.route(map, trip, work, &mut self.other).is_some()
            && rules::cost(map, &self.other) < rules::cost(map, &self.found)
        {
            return None;
        }
        work.route_expansions += berth::widen(map, ground, trip, &mut self.found);
        Some(())
    }
}

impl<F: Finder> Router for Paths<F> {
    type Trail = Trail;
    type Caches = (F, Grounds<F>);

    fn reserve(&mut self, agents: usize) {
        self.paths.reserve(32 * agents + (1 << 16));
    }

    fn prepare(&mut self, radius: f32, avoided: u32) -> Result<(), Problem> {
        let kind = self.grounds.kind(radius, avoided);
        self.grounds.get(&self.map, &self.guide.closed, kind).map(drop).map_err(Problem::clone)
    }

    fn route(&mut self, trip: &Trip, work: &mut Work) -> Option<Trail> {
        work.route_expansions += LOCATING;
        if self.search(trip, work).is_none() {
            // It may be on a closed lane, or behind a gap that the finder is too coarse for. Or the
            // shortest way may be against a one-way street, or over dear ground.
            self.guide.route(&self.map, trip, work, &mut self.found)?;
            work.route_fallbacks += 1;
        }
        // The last waypoint stands in for the goal, and is only worth a visit if it is a detour.
        if let [.., before, last] = self.found[..]
            && last.level == trip.goal_level
            && (last.point == trip.goal || self.map.in_sight(before.point, trip.goal, last.level))
        {
            self.found.pop();
        }
        self.words.clear();
        self.words.extend(self.found.iter().flat_map(|waypoint| waypoint.words()));
        Some(Trail { path: self.paths.add(&self.words), passed: 0, checked: self.closures })
    }

    fn release(&mut self, trail: Trail) {
        self.paths.release(trail.path);
    }

    fn aim(&self, trail: &mut Trail, trip: &Trip) -> Result<Aim, Astray> {
        let words = self.paths.get(trail.path);
        if trail.checked != self.closures {
            if follow::meets(&self.closed_edges, words, trail.passed, trip) {
                return Err(Astray::Blocked);
            }
            trail.checked = self.closures;
        }
        follow::aim(&self.map, words, &mut trail.passed, trip).ok_or(Astray::Lost)
    }

    fn set_closed(&mut self, closed: &[bool]) {
        if closed != self.guide.closed {
            self.guide.closed.copy_from_slice(closed);
            self.closures += 1;
            self.closed_edges = closed_edges(&self.map, closed);
            self.grounds.clear();
            self.finder.forget();
        }
    }

    fn trace(&self, mut trail: Trail, trip: &Trip, visit: &mut Visit<'_>) -> ControlFlow<()> {
        let words = self.paths.get(trail.path);
        // It has walked on since it last looked at its way.
        follow::catch_up(&self.map, words, &mut trail.passed, trip);
        let mut ahead = (trail.passed as usize + 1..).map_while(|at| Waypoint::read(words, at));
        ahead.try_for_each(|waypoint| visit(waypoint.point))
    }

    fn caches(&self) -> Self::Caches {
        (self.finder.clone(), self.grounds.clone())
    }

    fn restore_caches(&mut self, caches: &Self::Caches) {
        (self.finder, self.grounds) = caches.clone();
    }

    fn save(&self, trails: &[Trail], archive: &mut Archive) {
        let paths = trails.iter().map(|trail| self.paths.get(trail.path));
        let counts = paths.clone().map(|words| (words.len() / Waypoint::WORDS) as u32);
        let all = paths.flat_map(|words| (0..).map_while(move |at| Waypoint::read(words, at)));
        archive.put("paths.waypoints", counts);
        archive.put_points("paths.points", all.clone().map(|waypoint| waypoint.point));
        archive.put("paths.levels", all.map(|waypoint| waypoint.level as u8));
        archive.put("paths.passed", trails.iter().map(|trail| trail.passed));
        archive.put("paths.checked", trails.iter().map(|t| u8::from(t.checked == self.closures)));
        self.finder.save(archive);
    }

    fn load(&mut self, trails: &mut [Trail], archive: &Archive) -> Result<(), Problem> {
        let counts = archive.get::<u32>("paths.waypoints", trails.len())?;
        let total = counts.iter().map(|&count| count as usize).sum();
        let levels = archive.get::<u8>("paths.levels", total)?;
        let mut all = archive.points("paths.points", total)?.into_iter().zip(levels);
        let passed = archive.get::<u32>("paths.passed", trails.len())?;
        let checked = archive.get::<u8>("paths.checked", trails.len())?;
        for (slot, trail) in trails.iter_mut().enumerate() {
            if passed[slot] >= counts[slot].max(1) {
                return Err(Archive::damaged("paths.passed"));
            }
            self.words.clear();
            for (point, &level) in all.by_ref().take(counts[slot] as usize) {
                self.words.extend(Waypoint { point, level: level as i8 }.words());
            }
            let checked = self.closures * u32::from(checked[slot] == 1);
            *trail = Trail { path: self.paths.add(&self.words), passed: passed[slot], checked };
        }
        self.finder.load(archive)
    }
}
