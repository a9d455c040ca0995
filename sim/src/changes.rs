//! Changing the world between two ticks, so that walkers, routes and claims follow.

use crate::components::{Id, Slice, Status};
use crate::decide::{self, Deciding};
use crate::movers::Navigating;
use crate::sets::{Pose, Sets, Surroundings};
use crate::tiers::Tiers;
use crate::wakes::{AT_ONCE, Wakes};
use specs::{World, WorldExt};
use throng_layers::goap::{Service, Site};
use throng_layers::map::{Map, Obstacle, Overlay, Place};
use throng_layers::navigation::Rides;
use throng_layers::{MoveStatus, Problem, Tick, Vec2};

/// How the names of the obstacles that stand for closures begin.
const CLOSURE: &str = "closure at ";

/// Counts changes to obstacles, places and held signals.
#[derive(Default)]
pub(crate) struct Version(pub(crate) u64);

pub(crate) fn add_obstacle(world: &World, map: &Map, obstacle: &Obstacle) -> Result<(), Problem> {
    if world.fetch::<Overlay>().obstacles.iter().any(|it| it.name == obstacle.name) {
        return Err(Problem::new(format!(
            "there is an obstacle called `{}` already",
            obstacle.name
        )));
    }
    let obstacle = Obstacle::new(&obstacle.name, &obstacle.outline, obstacle.level);
    world.fetch_mut::<Overlay>().obstacles.add(map, obstacle.clone())?;
    look_again(world, map, &obstacle);
    heed(world, &obstacle);
    Ok(())
}

pub(crate) fn move_obstacle(world: &World, map: &Map, name: &str, by: Vec2) -> Result<(), Problem> {
    let mut moved = find_obstacle(world, name)?;
    moved.outline.iter_mut().for_each(|corner| *corner += by);
    moved.check(map)?;
    remove_obstacle(world, name)?;
    add_obstacle(world, map, &moved)
}

fn find_obstacle(world: &World, name: &str) -> Result<Obstacle, Problem> {
    let obstacles = &world.fetch::<Overlay>().obstacles;
    let found = obstacles.iter().find(|it| it.name == name).cloned();
    found.ok_or_else(|| Problem::unknown("obstacle", name, obstacles.iter().map(|it| &*it.name)))
}

pub(crate) fn remove_obstacle(world: &World, name: &str) -> Result<(), Problem> {
    let obstacle = find_obstacle(world, name)?;
    world.fetch_mut::<Overlay>().obstacles.remove(name);
    heed(world, &obstacle);
    let (status, tiers, tick) =
        (world.read_storage::<Status>(), world.fetch::<Tiers>(), world.fetch::<Tick>());
    let stranded = status.slice().iter().enumerate().filter(|it| *it.1 == MoveStatus::NoRoute);
    for (slot, _) in stranded.filter(|it| tiers.roster.is_live(it.0)) {
        world.fetch_mut::<Navigating>().navigator.reset(&tick, slot);
        world.fetch_mut::<Wakes>().walks.wake(slot, AT_ONCE);
    }
    Ok(())
}

fn heed(world: &World, obstacle: &Obstacle) {
    world.fetch_mut::<Version>().0 += 1;
    decide::with_minds(world, |minds, scene| minds.heed_obstacle(scene, obstacle));
}

/// Has everyone whose next steps cross an area look at their way again. A sleeper is put out from under
/// any obstacle there, where someone awake steps out.
fn look_again(world: &World, map: &Map, area: &Obstacle) {
    let (mut sets, tiers) = (world.system_data::<Sets<'_>>(), world.fetch::<Tiers>());
    let (overlay, rides, mut navigating) =
        (world.fetch::<Overlay>(), world.fetch::<Rides>(), world.fetch_mut::<Navigating>());
    let [low, high] = area
        .outline
        .iter()
        .fold([Vec2::MAX, Vec2::MIN], |[low, high], &it| [low.min(it), high.max(it)]);
    for slot in tiers.live_slots() {
        let (from, target, radius) = (
            sets.whereabouts().position(slot),
            sets.targets.slice()[slot],
            sets.bodies.slice()[slot].radius,
        );
        let to = if target.speed > 0.0 { target.point } else { from };
        let is_close =
            (from.min(to) - radius).cmple(high).all() && (from.max(to) + radius).cmpge(low).all();
        if !is_close
            || sets.levels.slice()[slot] != area.level
            || !area.is_near([from, to], radius)
            || rides.rider(slot).is_some()
        {
            continue;
        }
        let is_asleep = sets.residences.slice()[slot].row().is_none();
        let out =
            is_asleep.then(|| overlay.obstacles.way_out(map, from, area.level, radius)).flatten();
        if let Some(position) = out.filter(|&out| out != from) {
            sets.leave(slot);
            sets.enter(slot, false, Pose { position, velocity: Vec2::ZERO });
        }
        navigating.navigator.rouse(&sets.tick, slot);
        sets.wakes.walks.wake(slot, AT_ONCE);
    }
}

pub(crate) fn hold_signal(
    world: &World,
    map: &Map,
    signal: u32,
    open: Option<bool>,
) -> Result<(), Problem> {
    /// Metres round a crossing in which people wait for it.
    const KERB: f32 = 4.0;
    let crossings = world.fetch_mut::<Overlay>().hold_signal(map, signal, open)?;
    for crossing in crossings {
        let along = (crossing.to - crossing.from).normalize_or(Vec2::X);
        let (from, to) = (crossing.from - along * KERB, crossing.to + along * KERB);
        let side = along.perp() * (crossing.width / 2.0 + KERB);
        look_again(
            world,
            map,
            &Obstacle::new("", &[from - side, to - side, to + side, from + side], crossing.level),
        );
    }
    world.fetch_mut::<Version>().0 += 1;
    Ok(())
}

/// What a closure names.
pub(crate) struct Closure<'a> {
    pub(crate) tag: Option<&'a str>,
    pub(crate) near: Option<(Vec2, f32)>,
    pub(crate) level: Option<i8>,
}

impl Closure<'_> {
    /// Its lanes, and a disc for each level on which it meets a floor. Naming neither is a mistake.
    pub(crate) fn parts(&self, map: &Map) -> Result<(Vec<u32>, Vec<Obstacle>), Problem> {
        let tags = self.tag.map_or(0, |tag| map.tag_mask(&[tag.to_owned()]));
        if let (Some(tag), 0) = (self.tag, tags) {
            return Err(Problem::unknown(
                "lane tag",
                tag,
                map.plan().tags.iter().map(|tag| &**tag),
            ));
        }
        let (point, radius) = self.near.unwrap_or((Vec2::ZERO, f32::INFINITY));
        let is_on = |level: i8| self.level.is_none_or(|named| named == level);
        let lanes: Vec<u32> = map
            .lanes_within(point, radius, tags)
            .filter(|&lane| is_on(map.lanes()[lane as usize].level))
            .collect();
        let [low, high] = map.bounds();
        let radius = radius.min(point.distance(low.midpoint(high)) + low.distance(high));
        let levels = self
            .near
            .filter(|_| tags == 0)
            .map(|_| map.floors_within(point, radius))
            .unwrap_or_default();
        let discs: Vec<_> = levels
            .into_iter()
            .filter(|&level| is_on(level))
            .map(|level| disc(point, radius, level))
            .collect();
        match lanes.is_empty() && discs.is_empty() {
            true => Err(Problem::new("no lane is there to close or open")),
            false => discs.iter().try_for_each(|disc| disc.check(map)).map(|()| (lanes, discs)),
        }
    }

    /// A lane across a floor stands for all the ground round it, so there the disc itself is closed.
    pub(crate) fn apply(&self, world: &World, map: &Map, closed: bool) -> Result<(), Problem> {
        let (mut lanes, discs) = self.parts(map)?;
        for disc in &discs {
            let is_met = |it: &&Obstacle| {
                let is_opened =
                    self.near.is_some_and(|(point, radius)| it.is_near([point; 2], radius));
                it.name.starts_with(CLOSURE)
                    && it.level == disc.level
                    && if closed { it.name == disc.name } else { is_opened }
            };
            let old: Vec<String> = world
                .fetch::<Overlay>()
                .obstacles
                .iter()
                .filter(is_met)
                .map(|it| it.name.clone())
                .collect();
            old.iter().try_for_each(|name| remove_obstacle(world, name))?;
            if closed {
                add_obstacle(world, map, disc)?;
            }
        }
        let Navigating { navigator, closed: flags } = &mut *world.fetch_mut();
        let is_left = |lane: usize| {
            flags[lane] == closed || closed && !discs.is_empty() && map.lanes()[lane].is_open()
        };
        lanes.retain(|&lane| !is_left(lane as usize));
        if lanes.is_empty() {
            return Ok(());
        }
        lanes.into_iter().for_each(|lane| flags[lane as usize] = closed);
        navigator.set_closed(flags);
        world.fetch_mut::<Rides>().set_closed(map, flags);
        let (tiers, ids, now) =
            (world.fetch::<Tiers>(), world.read_storage::<Id>(), world.fetch::<Tick>().index);
        let walks = &mut world.fetch_mut::<Wakes>().walks;
        for slot in tiers.live_slots() {
            walks.wake(
                slot,
                tiers.turns.movement.turn(tiers.roster.tier(slot), ids.slice()[slot], now),
            );
        }
        Ok(())
    }
}

/// A polygon of twelve sides round a disc.
fn disc(centre: Vec2, radius: f32, level: i8) -> Obstacle {
    const TWELFTH: Vec2 = Vec2::new(0.866_025_4, 0.5);
    const COS_15: f32 = 0.965_925_8;
    let spokes = std::iter::successors(Some(Vec2::X * radius.max(0.1) / COS_15), |spoke| {
        Some(spoke.rotate(TWELFTH))
    });
    let corners: Vec<Vec2> = spokes.take(12).map(|spoke| centre + spoke).collect();
    Obstacle::new(format!("{CLOSURE}{centre}, of {radius} m, on level {level}"), &corners, level)
}

fn no_places() -> Problem {
    Problem::new("places can change only in a scenario that has a behaviour")
}

pub(crate) fn find_place(world: &World, map: &Map, name: &str) -> Result<u32, Problem> {
    world.try_fetch::<Deciding>().ok_or_else(no_places)?.minds.find_place(map, name)
}

pub(crate) fn add_place(world: &World, map: &Map, place: Place) -> Result<u32, Problem> {
    let index = world.try_fetch::<Deciding>().ok_or_else(no_places)?.minds.place_count();
    if let Some(name) = place.name.as_deref().filter(|name| find_place(world, map, name).is_ok()) {
        return Err(Problem::new(format!("there is a place called `{name}` already")));
    }
    set_site(world, Site { index, place, service: Service::Open }).map(|()| index)
}

pub(crate) fn set_service(
    world: &World,
    map: &Map,
    index: u32,
    service: Service,
) -> Result<(), Problem> {
    let site = world.try_fetch::<Deciding>().ok_or_else(no_places)?.minds.site(map, index)?;
    set_site(world, Site { service, ..site })
}

pub(crate) fn move_place(
    world: &World,
    map: &Map,
    index: u32,
    to: Vec2,
    level: i8,
) -> Result<(), Problem> {
    let site = world.try_fetch::<Deciding>().ok_or_else(no_places)?.minds.site(map, index)?;
    set_site(world, Site { place: site.place.moved_to(to, level), ..site })
}

fn set_site(world: &World, site: Site) -> Result<(), Problem> {
    world.fetch_mut::<Version>().0 += 1;
    decide::with_minds(world, |minds, scene| minds.set_site(scene, site)).ok_or_else(no_places)?
}

/// Puts back the places of a snapshot, before anyone is there.
pub(crate) fn restore_sites(world: &World, sites: &[Site]) -> Result<(), Problem> {
    sites.iter().try_for_each(|site| {
        let around: Surroundings<'_> = world.system_data();
        world
            .try_fetch_mut::<Deciding>()
            .ok_or_else(no_places)?
            .minds
            .set_site(&around.scene(), site.clone())
    })
}

pub(crate) fn drop_item(
    world: &World,
    map: &Map,
    kind: &str,
    position: Vec2,
    level: i8,
) -> Result<u32, Problem> {
    crate::placement::walkable(map, "item", position, level)?;
    decide::with_minds(world, |minds, _| minds.drop_item(kind, position, level))
        .ok_or_else(|| decide::no_behaviour("kind of item", kind))?
}
