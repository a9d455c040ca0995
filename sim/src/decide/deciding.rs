//! The compiled behaviour and its selector and planner, kept in step with the crowd.

use crate::charges;
use crate::components::{Progress, Requested, set};
use crate::config::Config;
use crate::registry::Registry;
use crate::scenario::Scenario;
use crate::sets::Surroundings;
use crate::wakes::{AT_ONCE, Wakes};
use specs::{World, Write};
use throng_layers::goal::{Selector, SelectorSetup};
use throng_layers::goap::PlanQueue;
use throng_layers::{Minds, Problem, Scene, Tick};

pub(crate) struct Deciding {
    pub(crate) minds: Minds,
    pub(crate) selector: Box<dyn Selector>,
    pub(crate) plans: PlanQueue,
    /// Agents with a profession.
    pub(crate) thinkers: usize,
}

pub(crate) type MaybeDeciding<'a> = Option<Write<'a, Deciding, specs::shred::PanicHandler>>;

/// Compiles the scenario's behaviour, and adds the resource that deciding needs.
pub(crate) fn install(
    world: &mut World,
    scenario: &Scenario,
    config: &Config,
    registry: &Registry,
) -> Result<(), Problem> {
    let selector = registry.selectors.find(&config.selector)?;
    let planner = registry.planners.find(&config.planner)?;
    let Some(behaviour) = &scenario.behaviour else { return Ok(()) };
    let (map, tick, professions) = (&scenario.map, *world.fetch::<Tick>(), &behaviour.professions);
    let mut minds = Minds::new(behaviour, map, &tick, &registry.extensions)?;
    let plans = PlanQueue::new(&minds, |setup| planner.make(setup), config.threads)?;
    let policies: Vec<_> = professions.iter().map(|it| (&*it.name, &it.policy)).collect();
    let (keys, goals) = (minds.keys(), &behaviour.goal_names());
    let selector = selector
        .make(&SelectorSetup {
            keys,
            goals,
            professions: &policies,
            dt: tick.dt,
            __non_exhaustive: (),
        })
        .map_err(|problem| problem.at(&behaviour.origin))?;
    selector.mark(minds.thresholds());
    selector.requested().into_iter().for_each(|goals| minds.pursue_only(goals));
    world.insert(Deciding { minds, selector, plans, thinkers: 0 });
    Ok(())
}

pub(crate) fn no_behaviour(what: &str, name: &str) -> Problem {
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

/// Called for every new agent, once it is in one of the sets.
pub(crate) fn spawn(world: &World, slot: usize, profession: Option<u8>) {
    let Some(mut deciding) = world.try_fetch_mut::<Deciding>() else { return };
    deciding.minds.spawn(&world.system_data::<Surroundings<'_>>().scene(), slot, profession);
    deciding.selector.reset(slot, profession.unwrap_or_default());
    deciding.thinkers += usize::from(profession.is_some());
}

/// Called before an agent leaves its set.
pub(crate) fn despawn(world: &World, slot: usize) {
    let Some(mut deciding) = world.try_fetch_mut::<Deciding>() else { return };
    let Deciding { minds, selector, plans, thinkers } = &mut *deciding;
    *thinkers -= usize::from(minds.professions()[slot] != u8::MAX);
    plans.withdraw(minds, slot);
    minds.despawn(&world.system_data::<Surroundings<'_>>().scene(), slot);
    selector.reset(slot, 0);
    wake_stirred(world, minds);
}

pub(crate) fn has_mind(world: &World, slot: usize) -> bool {
    world.try_fetch::<Deciding>().is_some_and(|it| it.minds.professions()[slot] != u8::MAX)
}

/// Ends an agent's action and goals. Its selector starts afresh when it next runs.
pub(crate) fn suspend(world: &World, slot: usize) {
    if has_mind(world, slot) {
        let Deciding { minds, selector, plans, .. } = &mut *world.fetch_mut();
        plans.withdraw(minds, slot);
        selector.reset(slot, minds.professions()[slot]);
        set::<Requested>(world, slot, Default::default());
        set::<Progress>(world, slot, Default::default());
    }
    with_minds(world, |minds, scene| minds.suspend(scene, slot));
}

/// Changes the minds between two ticks, and sees to those whom that concerns. `None` with no behaviour.
pub(crate) fn with_minds<R>(
    world: &World,
    change: impl FnOnce(&mut Minds, &Scene<'_>) -> R,
) -> Option<R> {
    let minds = &mut world.try_fetch_mut::<Deciding>()?.minds;
    let result = change(minds, &world.system_data::<Surroundings<'_>>().scene());
    wake_stirred(world, minds);
    minds.take_halted().for_each(|slot| charges::send(world, slot as usize, Default::default()));
    Some(result)
}

fn wake_stirred(world: &World, minds: &mut Minds) {
    let mut wakes = world.fetch_mut::<Wakes>();
    minds.take_stirred().for_each(|slot| wakes.minds.wake(slot as usize, AT_ONCE));
}

pub(crate) fn check_world_key(world: &World, name: &str) -> Result<(), Problem> {
    world
        .try_fetch::<Deciding>()
        .ok_or_else(|| no_behaviour("key", name))?
        .minds
        .find_key(None, name)
        .map(drop)
}

/// Sets a key of the agent in `slot`, or of the world.
pub(crate) fn set_key(
    world: &World,
    slot: Option<usize>,
    name: &str,
    value: i32,
) -> Result<(), Problem> {
    let minds =
        &mut world.try_fetch_mut::<Deciding>().ok_or_else(|| no_behaviour("key", name))?.minds;
    minds.set_key(&world.system_data::<Surroundings<'_>>().scene(), slot, name, value)?;
    wake_stirred(world, minds);
    Ok(())
}
