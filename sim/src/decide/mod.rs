//! Deciding: the `sense`, `select`, `plan` and `act` systems, and the hooks that keep their state
//! in step with the crowd. A scenario with no behaviour has no [`Deciding`], and all of it is idle.

mod explain;
mod rehearsal;
mod state;
mod systems;
mod views;

pub use explain::Explanation;
pub(crate) use state::{hash, load, plan_cache, restore_plan_cache, save};
pub(crate) use systems::{Act, Plan, Select, Sense};
pub use views::{DecisionSizes, MindView};

use crate::components::{self, Avoided, Body, Id, Level, Membership, Position, Slice};
use crate::{Config, Event, Registry, Scenario, population};
use specs::{ReadExpect, ReadStorage, World};
use std::sync::Arc;
use throng_layers::goal::{Selector, SelectorSetup};
use throng_layers::goap::{Fate, Minds, Scene};
use throng_layers::map::Map;
use throng_layers::{Problem, Tick};

pub(crate) struct Deciding {
    minds: Minds,
    selector: Box<dyn Selector>,
    /// The mask of the lane tags that each profession keeps off.
    avoided: Vec<u32>,
    /// Whether anyone has had no profession, so that due lists must be sifted for the selector.
    mixed: bool,
    sifted: Vec<u32>,
    /// Slots to empty at the end of the tick.
    leavers: Vec<(usize, Fate)>,
}

type Surroundings<'a> = (
    ReadExpect<'a, Tick>,
    ReadExpect<'a, Arc<Map>>,
    ReadStorage<'a, Id>,
    ReadStorage<'a, Position>,
    ReadStorage<'a, Level>,
);

fn scene<'a>((tick, map, ids, positions, levels): &'a Surroundings<'_>) -> Scene<'a> {
    Scene { tick, map, ids: ids.slice(), positions: positions.slice(), levels: levels.slice() }
}

/// Compiles the scenario's behaviour, and adds the resource that deciding needs.
pub(crate) fn install(
    world: &mut World,
    scenario: &Scenario,
    config: &Config,
    registry: &Registry,
) -> Result<(), Problem> {
    let selector = registry.selectors.find(&config.selector)?.factory;
    let planner = registry.planners.find(&config.planner)?.factory;
    let Some(behaviour) = &scenario.behaviour else { return Ok(()) };
    let (map, tick, professions) = (&scenario.map, *world.fetch::<Tick>(), &behaviour.professions);
    let minds = Minds::new(behaviour, map, &tick, planner, &registry.extensions, config.threads)?;
    let policies: Vec<_> = professions.iter().map(|it| (&*it.name, &it.policy)).collect();
    let (keys, goals) = (minds.keys(), &behaviour.goal_names());
    let selector = selector(&SelectorSetup {
        keys,
        goals,
        professions: &policies,
        dt: tick.dt,
        __non_exhaustive: (),
    })
    .map_err(|problem| problem.at(&behaviour.origin))?;
    let avoided = professions.iter().map(|profession| map.tag_mask(&profession.avoid)).collect();
    let (sifted, leavers) = Default::default();
    world.insert(Deciding { minds, selector, avoided, mixed: false, sifted, leavers });
    Ok(())
}

fn no_behaviour(what: &str, name: &str) -> Problem {
    Problem::new(format!("unknown {what} `{name}`; the scenario has no behaviour"))
}

/// The number of the profession called `name`.
pub(crate) fn profession(world: &World, name: &str) -> Result<u8, Problem> {
    let deciding = world.try_fetch::<Deciding>().ok_or_else(|| no_behaviour("profession", name))?;
    deciding.minds.behaviour().profession(name)
}

pub(crate) fn make_room(world: &World, slots: usize) {
    if let Some(mut deciding) = world.try_fetch_mut::<Deciding>() {
        deciding.minds.grow(slots);
        deciding.selector.reset(slots - 1, 0);
    }
}

/// Called for every new agent, once its id, position, body and avoided tags are set.
pub(crate) fn spawn(world: &World, slot: usize, profession: Option<u8>) {
    let Some(mut deciding) = world.try_fetch_mut::<Deciding>() else { return };
    deciding.minds.spawn(&scene(&world.system_data()), slot, profession);
    deciding.selector.reset(slot, profession.unwrap_or_default());
    deciding.mixed |= profession.is_none();
    let Some(profession) = profession.map(usize::from) else { return };
    let avoided = components::get::<Avoided>(world, slot) | deciding.avoided[profession];
    components::set::<Avoided>(world, slot, avoided);
    if let Some(speed) = deciding.minds.behaviour().professions[profession].speed {
        let body = throng_layers::Body { speed, ..components::get::<Body>(world, slot) };
        components::set::<Body>(world, slot, body);
    }
}

/// Called before an agent's components go.
pub(crate) fn despawn(world: &World, slot: usize) {
    if let Some(mut deciding) = world.try_fetch_mut::<Deciding>() {
        deciding.minds.despawn(&scene(&world.system_data()), slot);
        deciding.selector.reset(slot, 0);
    }
}

/// Takes out those whose action was their last, and brings in those who replace them.
pub(crate) fn see_off(world: &mut World, events: &mut Vec<Event>) {
    let next = |world: &World| {
        let mut deciding = world.try_fetch_mut::<Deciding>()?;
        deciding.leavers.pop().map(|(slot, fate)| (slot, fate, deciding.minds.doing(slot)))
    };
    while let Some((slot, fate, doing)) = next(world) {
        let (body, avoided) =
            (components::get::<Body>(world, slot), components::get::<Avoided>(world, slot));
        let group = components::get::<Membership>(world, slot);
        events.push(Event::Despawned { agent: components::get::<Id>(world, slot) });
        population::despawn(world, slot);
        if fate == Fate::Respawn {
            let (agent, slot) =
                population::spawn(world, doing.home, body, avoided, doing.profession);
            components::set::<Membership>(world, slot, group);
            world.fetch_mut::<throng_layers::Work>().spawns += 1;
            events.push(Event::Entered { agent });
        }
    }
}

/// A key of the agent in `slot`, or of the world.
fn key(world: &World, slot: Option<usize>, name: &str) -> Result<i32, Problem> {
    world.try_fetch::<Deciding>().ok_or_else(|| no_behaviour("key", name))?.minds.key(slot, name)
}

pub(crate) fn check_world_key(world: &World, name: &str) -> Result<(), Problem> {
    key(world, None, name).map(drop)
}

/// Sets a key of the agent in `slot`, or of the world.
pub(crate) fn set_key(
    world: &World,
    slot: Option<usize>,
    name: &str,
    value: i32,
) -> Result<(), Problem> {
    let mut deciding =
        world.try_fetch_mut::<Deciding>().ok_or_else(|| no_behaviour("key", name))?;
    deciding.minds.set_key(slot, name, value)
}
