//! What a scenario does to a running simulation: timed events, and late groups coming in.

use crate::components::{Id, Slice};
use crate::movers::Navigating;
use crate::placement::{self, Spot};
use crate::tiers::Tiers;
use crate::wakes::Wakes;
use crate::{Errand, Event, Happening, Scenario, decide, population};
use specs::{World, WorldExt};
use throng_layers::map::Map;
use throng_layers::navigation::Rides;
use throng_layers::{Archive, Problem, Tick, Vec2, Work};

pub(crate) struct Director {
    /// The scenario's events as tick and index, latest first.
    agenda: Vec<(u32, usize)>,
    /// Groups not yet wholly in, latest first.
    wings: Vec<Waiting>,
}

struct Waiting {
    tick: u32,
    group: usize,
    spots: Vec<Spot>,
    entered: usize,
}

/// The lanes that a closure names. Naming none is a mistake.
pub(crate) fn lanes(
    map: &Map,
    tag: Option<&str>,
    near: Option<(Vec2, f32)>,
) -> Result<Vec<u32>, Problem> {
    let tags = tag.map_or(0, |tag| map.tag_mask(&[tag.to_owned()]));
    if let (Some(tag), 0) = (tag, tags) {
        return Err(Problem::unknown("lane tag", tag, map.plan().tags.iter().map(|tag| &**tag)));
    }
    let (point, radius) = near.unwrap_or((Vec2::ZERO, f32::INFINITY));
    let lanes: Vec<u32> = map.lanes_within(point, radius, tags).collect();
    if lanes.is_empty() {
        Err(Problem::new("no lane is there to close or open"))
    } else {
        Ok(lanes)
    }
}

impl Director {
    pub(crate) fn new(scenario: &Scenario, world: &World) -> Result<Self, Problem> {
        for event in &scenario.events {
            if let Happening::SetKey { key, .. } = &event.what {
                decide::check_world_key(world, key).map_err(|problem| problem.at(&event.origin))?;
            }
        }
        for group in &scenario.groups {
            if let Errand::Profession(name) = &group.errand {
                decide::profession(world, name).map_err(|problem| problem.at(&group.origin))?;
            }
        }
        let tick = |seconds: f32| (f64::from(seconds) / f64::from(scenario.dt)).round() as u32;
        let mut agenda: Vec<_> =
            scenario.events.iter().map(|event| tick(event.at)).zip(0..).collect();
        agenda.sort_unstable_by(|a, b| b.cmp(a));
        let spots = placement::place(scenario, world.fetch::<Tick>().seed)?;
        let waiting = |(group, spots): (usize, Vec<Spot>)| Waiting {
            tick: tick(scenario.groups[group].enters_at),
            group,
            spots,
            entered: 0,
        };
        let mut wings: Vec<_> = spots.into_iter().enumerate().map(waiting).collect();
        wings.sort_by_key(|waiting| std::cmp::Reverse((waiting.tick, waiting.group)));
        Ok(Self { agenda, wings })
    }

    /// Whether anyone is still to come in.
    pub(crate) fn expects_more(&self) -> bool {
        !self.wings.is_empty()
    }

    /// Brings in those who are there from the start.
    pub(crate) fn open(&mut self, scenario: &Scenario, world: &mut World) -> Result<(), Problem> {
        let first = self.wings.iter().filter(|waiting| waiting.tick == 0);
        population::make_room(world, first.map(|waiting| waiting.spots.len()).sum());
        while let Some(waiting) = self.wings.pop_if(|waiting| waiting.tick == 0) {
            for (member, &spot) in waiting.spots.iter().enumerate() {
                population::enter(world, scenario, waiting.group, member, spot)?;
            }
        }
        Ok(())
    }

    /// Does what is due at the start of this tick. [`Self::new`] has checked that it can be done.
    pub(crate) fn cue(&mut self, scenario: &Scenario, world: &mut World) -> Result<(), Problem> {
        let now = world.fetch::<Tick>().index;
        while let Some((_, event)) = self.agenda.pop_if(|(tick, _)| *tick <= now) {
            happen(world, &scenario.map, &scenario.events[event].what)?;
        }
        let crowd = world.fetch::<Tiers>().agents();
        let mut allowed = scenario.budgets.allowance(scenario.budgets.spawns, crowd) as usize;
        for waiting in self.wings.iter_mut().rev().take_while(|waiting| waiting.tick <= now) {
            let coming = allowed.min(waiting.spots.len() - waiting.entered);
            for member in waiting.entered..waiting.entered + coming {
                let agent = population::enter(
                    world,
                    scenario,
                    waiting.group,
                    member,
                    waiting.spots[member],
                )?;
                world.fetch_mut::<Vec<Event>>().push(Event::Entered { agent });
            }
            (waiting.entered, allowed) = (waiting.entered + coming, allowed - coming);
            let mut work = world.fetch_mut::<Work>();
            work.spawns += coming as u64;
            work.spawn_wait_ticks += (waiting.spots.len() - waiting.entered) as u64;
        }
        while self.wings.pop_if(|waiting| waiting.entered == waiting.spots.len()).is_some() {}
        Ok(())
    }

    pub(crate) fn save(&self, archive: &mut Archive) {
        archive.put("director.entered", self.wings.iter().map(|waiting| waiting.entered as u32));
    }

    /// Skips to where a saved director was at tick `now`.
    pub(crate) fn load(&mut self, archive: &Archive, now: u32) -> Result<(), Problem> {
        self.agenda.retain(|&(tick, _)| tick >= now);
        let entered = archive.list::<u32>("director.entered")?;
        self.wings.truncate(entered.len());
        for (waiting, &entered) in self.wings.iter_mut().zip(entered) {
            waiting.entered = waiting.spots.len().min(entered as usize);
        }
        Ok(())
    }
}

pub(crate) fn happen(world: &World, map: &Map, what: &Happening) -> Result<(), Problem> {
    match what {
        Happening::SetKey { key, value } => decide::set_key(world, None, key, *value)?,
        Happening::SetLanes { tag, near, closed } => {
            let Navigating { navigator, closed: flags, .. } = &mut *world.fetch_mut();
            lanes(map, tag.as_deref(), *near)?
                .into_iter()
                .for_each(|lane| flags[lane as usize] = *closed);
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
        }
        Happening::MoveViewer { viewer, to } => {
            if let Some(viewer) = world.fetch_mut::<Tiers>().viewers.get_mut(*viewer) {
                viewer.path.clear();
                viewer.path.push(*to);
            }
        }
    }
    Ok(())
}
