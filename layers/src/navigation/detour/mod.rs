//! Mending a route that meets an obstacle, whichever router found it.
//!
//! The map and the routers know nothing of obstacles. A walker whose next stretch is blocked gets a
//! *detour*: the shortest way round the corners of what is there, back to its route a little further
//! on. If there is none, the way is cut, and it gets a *bypass* over the lane graph to its goal.

mod bypass;
mod local;

use super::paths::Waypoint;
use super::router::{Aim, Trip};
use crate::map::{Map, Obstacles};
use crate::{Archive, Problem};
use bypass::Bypass;
use glam::Vec2;
use local::Local;

/// Metres ahead within which an obstacle is noticed: the longest leg of a far agent.
const NOTICE: f32 = 40.0;
/// Metres of clear route past an obstacle after which a detour joins it again.
const REJOIN: f32 = 5.0;
/// Metres between the points of a route that are looked at.
const STEP: f32 = 1.0;
/// The share of its radius by which a way must clear things to be taken, and to be kept to. Between the
/// two, a walker who is jostled does not ask again.
const TAKEN: f32 = 0.95;
const KEPT: f32 = 0.4;
/// Metres from a waypoint at which the level may change, and at which it is passed whatever is in sight.
const LANDING: f32 = 2.5;
const REACHED: f32 = 0.08;

/// What a search sees.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub(super) map: &'a Map,
    pub(super) obstacles: &'a Obstacles,
}

impl Scene<'_> {
    /// Whether the agent has to go round something on its way to `point`.
    #[inline]
    pub(super) fn is_blocked(&self, trip: &Trip, point: Vec2) -> bool {
        let way = [trip.position, trip.position.move_towards(point, NOTICE)];
        !self.obstacles.clear(way, trip.level, KEPT * trip.radius)
    }

    /// Whether both its shoulders have a clear way to `point`.
    fn is_open(&self, trip: &Trip, point: Vec2) -> bool {
        let shoulder = (point - trip.position).normalize_or_zero().perp() * (0.6 * trip.radius);
        self.obstacles.clear([trip.position, point], trip.level, 0.8 * trip.radius)
            && [shoulder, -shoulder]
                .into_iter()
                .all(|side| self.map.in_sight(trip.position + side, point, trip.level))
    }

    /// Where someone on a detour heads now, and the waypoints that are then left. `None` if it has
    /// lost the way.
    pub(super) fn follow(&self, mut way: &[Waypoint], trip: &Trip) -> Option<(Aim, usize)> {
        let mut trip = *trip;
        while let [rest @ .., next, here] = way {
            let metres = trip.position.distance(here.point);
            let is_past = match next.level == trip.level {
                true => metres <= REACHED || (metres <= NOTICE && self.is_open(&trip, next.point)),
                false => {
                    let sees = |level| self.map.in_sight(trip.position, here.point, level);
                    metres <= 0.3
                        || (metres <= LANDING
                            && sees(trip.level)
                            && sees(next.level)
                            && self.map.has_room(trip.position, next.level, 0.9 * trip.radius))
                }
            };
            if !is_past {
                break;
            }
            (trip.level, way) = (next.level, &way[..=rest.len()]);
        }
        let point = way.last()?.point;
        let is_clear =
            self.map.in_sight(trip.position, point, trip.level) && !self.is_blocked(&trip, point);
        is_clear.then_some((
            Aim { point, level: trip.level, within: 0.4, lasts: 0.4, grazes: false },
            way.len(),
        ))
    }

    /// The point at which a detour joins `route` again. `None` if nothing is in the way on this level.
    fn rejoin(&self, trip: &Trip, route: &[Vec2]) -> Option<Vec2> {
        let (mut from, mut clear, mut free) = (trip.position, None, None);
        for &corner in route {
            if !self.map.in_sight(from, corner, trip.level) {
                break;
            }
            while from != corner && clear.is_none_or(|metres| metres < REJOIN) {
                let to = from.move_towards(corner, STEP);
                let is_clear = self.obstacles.clear([from, to], trip.level, TAKEN * trip.radius);
                clear = if is_clear {
                    clear.map(|metres| metres + from.distance(to))
                } else {
                    Some(0.0)
                };
                free = if is_clear { clear.map(|_| to) } else { None };
                from = to;
            }
        }
        clear?;
        free.or_else(|| self.obstacles.way_out(self.map, from, trip.level, trip.radius))
    }
}

/// What came of mending a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mended {
    Detour,
    /// With the index of the obstacle that cuts the route, if it is known.
    Bypass(Option<usize>),
    NoWay,
}

/// Everyone's detours. Until there is an obstacle, it holds nothing.
#[derive(Default)]
pub(super) struct Detours {
    /// By slot: the waypoints that are left, the next one last.
    ways: Vec<Vec<Waypoint>>,
    /// The points of the route that is being mended.
    pub(super) route: Vec<Vec2>,
    local: Local,
    bypass: Bypass,
}

impl Detours {
    #[inline]
    pub(super) fn of(&self, slot: usize) -> &[Waypoint] {
        self.ways.get(slot).map_or(&[], Vec::as_slice)
    }

    /// Drops all but the last `left` waypoints.
    #[inline]
    pub(super) fn cut(&mut self, slot: usize, left: usize) {
        self.ways.get_mut(slot).into_iter().for_each(|way| way.truncate(left));
    }

    /// Lanes have closed or opened, which a bypass may cross. Everyone looks at their route again.
    pub(super) fn forget_long_ways(&mut self) {
        self.ways.iter_mut().for_each(Vec::clear);
    }

    /// Whether an obstacle on [`Self::route`] is known to cut it.
    pub(super) fn meets_barrier(&self, scene: Scene<'_>, trip: &Trip) -> bool {
        let starts = std::iter::once(&trip.position).chain(&self.route);
        let legs = starts
            .zip(&self.route)
            .take_while(|(from, to)| scene.map.in_sight(**from, **to, trip.level));
        let mut met = legs.flat_map(|(&from, &to)| {
            scene.obstacles.in_the_way([from, to], trip.level, KEPT * trip.radius)
        });
        met.any(|at| scene.obstacles.solids[at].is_barrier)
    }

    /// Finds the agent in `slot` a way past the first obstacle on [`Self::route`], to end within `range`
    /// of its goal, and adds the charge to `expansions`.
    pub(super) fn mend(
        &mut self,
        (scene, closed): (Scene<'_>, &[bool]),
        (slot, trip, range): (usize, &Trip, f32),
        may_detour: bool,
        expansions: &mut u64,
    ) -> Mended {
        self.ways.resize_with(self.ways.len().max(slot + 1), Vec::new);
        let (way, level) = (&mut self.ways[slot], trip.level);
        way.clear();
        let way_out =
            |point, level| scene.obstacles.way_out(scene.map, point, level, TAKEN * trip.radius);
        let goal = way_out(trip.goal, trip.goal_level).filter(|it| it.distance(trip.goal) < range);
        let Some(goal) = goal else { return Mended::NoWay };
        let trip = &Trip {
            goal,
            position: way_out(trip.position, level).unwrap_or(trip.position),
            ..*trip
        };
        self.route.last_mut().into_iter().for_each(|last| *last = goal);
        let end = || scene.rejoin(trip, &self.route).or_else(|| self.route.first().copied());
        if may_detour
            && end().is_some_and(|end| {
                self.local.search(scene, trip, [trip.position, end], level, way, expansions)
            })
        {
            return Mended::Detour;
        }
        let starts = std::iter::once(&trip.position).chain(&self.route);
        let mut legs = starts.zip(&self.route);
        let cut = legs.find_map(|(&from, &to)| {
            scene.obstacles.in_the_way([from, to], level, KEPT * trip.radius).next()
        });
        match self.bypass.search((scene, closed), trip, &mut self.local, way, expansions) {
            true => Mended::Bypass(cut),
            false => Mended::NoWay,
        }
    }

    pub(super) fn save(&self, archive: &mut Archive) {
        let all = || {
            self.ways
                .iter()
                .zip(0_u32..)
                .flat_map(|(way, slot)| way.iter().map(move |it| (slot, it)))
        };
        archive.put("detours.slots", all().map(|it| it.0));
        archive.put("detours.levels", all().map(|it| it.1.level as u8));
        archive.put_points("detours.points", all().map(|it| it.1.point));
    }

    pub(super) fn load(&mut self, archive: &Archive, slots: usize) -> Result<(), Problem> {
        let Ok(owners) = archive.list::<u32>("detours.slots") else { return Ok(()) };
        archive.checked("detours.slots", owners.len(), |slot: u32| (slot as usize) < slots)?;
        let levels = archive.get::<u8>("detours.levels", owners.len())?;
        for ((&slot, &level), point) in
            owners.iter().zip(levels).zip(archive.points("detours.points", owners.len())?)
        {
            self.ways.resize_with(self.ways.len().max(slot as usize + 1), Vec::new);
            self.ways[slot as usize].push(Waypoint { point, level: level as i8 });
        }
        Ok(())
    }
}
