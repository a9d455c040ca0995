//! What a scenario does to a running simulation: timed events, and groups coming in.

use crate::arrivals::Arrivals;
use crate::changes::{self, Closure};
use crate::tiers::Tiers;
use crate::{Errand, Happening, Scenario, charges, decide, placement, population};
use specs::World;
use throng_layers::goap::Service;
use throng_layers::map::Map;
use throng_layers::{Archive, Problem, Tick, Work};

pub(crate) struct Director {
    /// The scenario's events as tick and index, latest first.
    agenda: Vec<(u32, usize)>,
    /// Groups not yet wholly in, latest first.
    wings: Vec<Arrivals>,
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

        let mut agenda: Vec<_> =
            scenario.events.iter().map(|event| scenario.tick_at(event.at)).zip(0..).collect();
        agenda.sort_unstable_by(|a, b| b.cmp(a));
        let seed = world.fetch::<Tick>().seed;
        let spots = placement::place(scenario, seed)?.into_iter().enumerate();
        let mut wings: Vec<_> =
            spots.map(|(group, spots)| Arrivals::new(scenario, seed, group, spots)).collect();
        wings.sort_by_key(|waiting| std::cmp::Reverse((waiting.tick, waiting.group)));
        Ok(Self { agenda, wings })
    }

    /// Whether anyone is still to come in.
    pub(crate) fn expects_more(&self) -> bool {
        self.wings.iter().any(|waiting| !waiting.is_over())
    }

    /// Brings in those who are there from the start.
    pub(crate) fn open(&mut self, scenario: &Scenario, world: &mut World) -> Result<(), Problem> {
        let first = self.wings.iter().filter(|waiting| waiting.tick == 0);
        population::make_room(world, first.map(|waiting| waiting.spots.len()).sum());
        while let Some(mut waiting) = self.wings.pop_if(|waiting| waiting.tick == 0) {
            waiting.bring_in(world, scenario, usize::MAX)?;
        }
        Ok(())
    }

    /// Does what is due at the start of this tick. [`Self::new`] has checked that it can be done.
    pub(crate) fn cue(&mut self, scenario: &Scenario, world: &mut World) -> Result<(), Problem> {
        let now = world.fetch::<Tick>().index;
        while let Some((_, event)) = self.agenda.pop_if(|(tick, _)| *tick <= now) {
            // The game may have taken away what it names, or used the name itself. Then it does nothing.
            let _ = happen(world, &scenario.map, &scenario.events[event].what);
        }
        let crowd = world.fetch::<Tiers>().agents();
        let mut allowed = scenario.budgets.allowance(scenario.budgets.spawns, crowd) as usize;
        for waiting in self.wings.iter_mut().rev().take_while(|waiting| waiting.tick <= now) {
            let (came, left) = waiting.bring_in(world, scenario, allowed)?;
            allowed = allowed.saturating_sub(came);
            let mut work = world.fetch_mut::<Work>();
            work.spawns += came as u64;
            work.spawn_wait_ticks += left as u64;
        }
        while self.wings.pop_if(|waiting| waiting.is_over()).is_some() {}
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
            waiting.skip(entered as usize);
        }
        Ok(())
    }
}

pub(crate) fn happen(world: &World, map: &Map, what: &Happening) -> Result<(), Problem> {
    use Happening::*;
    let place = |name: &str| changes::find_place(world, map, name);
    match what {
        SetKey { key, value } => decide::set_key(world, None, key, *value),
        SetLanes { tag, near, closed } => {
            Closure { tag: tag.as_deref(), near: *near, level: None }.apply(world, map, *closed)
        }
        SetLanesOn { level, tag, near, closed } => {
            Closure { tag: tag.as_deref(), near: *near, level: Some(*level) }
                .apply(world, map, *closed)
        }
        MoveViewer { viewer, to } => {
            if let Some(viewer) = world.fetch_mut::<Tiers>().viewers.get_mut(*viewer) {
                viewer.path.clear();
                viewer.path.push(*to);
            }
            Ok(())
        }
        AddObstacle(obstacle) => changes::add_obstacle(world, map, obstacle),
        MoveObstacle { name, by } => changes::move_obstacle(world, map, name, *by),
        RemoveObstacle { name } => changes::remove_obstacle(world, name),
        AddPlace(place) => changes::add_place(world, map, place.clone()).map(drop),
        MovePlace { name, to, level } => changes::move_place(world, map, place(name)?, *to, *level),
        SetPlace { name, open: true } => {
            changes::set_service(world, map, place(name)?, Service::Open)
        }
        SetPlace { name, open: false } => {
            changes::set_service(world, map, place(name)?, Service::Shut)
        }
        RemovePlace { name } => changes::set_service(world, map, place(name)?, Service::Removed),
        HoldSignal { signal, open } => changes::hold_signal(world, map, *signal, *open),
        DropItem { kind, position, level } => {
            changes::drop_item(world, map, kind, *position, *level).map(drop)
        }
        HandBack { group } => {
            charges::hand_back_group(world, *group);
            Ok(())
        }
    }
}
