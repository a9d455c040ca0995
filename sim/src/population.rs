//! Bringing agents in and taking them out, so that every layer hears of it.

use crate::census::{self, Census};
use crate::charges::{self, Charges, Drive};
use crate::components::{
    self, Avoided, Body, Destination, Id, Level, Membership, Priority, Status, get, set,
};
use crate::decide::{self, Deciding};
use crate::event::Event;
use crate::movers::Navigating;
use crate::parties;
use crate::placement::Spot;
use crate::scenario::{Errand, Group, Scenario};
use crate::sets::{Pose, Sets};
use crate::systems::Leavers;
use crate::tiers::Tiers;
use crate::wakes::{AT_ONCE, Wakes};
use specs::{World, WorldExt};
use std::sync::Arc;
use throng_layers::act::Errands;
use throng_layers::goap::Fate;
use throng_layers::map::Map;
use throng_layers::navigation::Rides;
use throng_layers::party::Parties;
use throng_layers::{AgentId, MoveStatus, Problem, Random, Tick, Tier, Vec2, Work};

/// An agent to bring in with [`Simulation::spawn`](crate::Simulation::spawn).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Newcomer {
    /// Metres.
    pub position: Vec2,
    /// The level that `position` is on.
    pub level: i8,
    /// Metres.
    pub radius: f32,
    /// Metres, while standing. `None` is the same as `radius`.
    pub standing_radius: Option<f32>,
    /// Metres per second, unless its profession says otherwise.
    pub speed: f32,
    /// With none, it stands until it is given a destination.
    pub profession: Option<String>,
    /// Where two cannot pass, the higher goes first.
    pub priority: i8,
}

impl Newcomer {
    /// Someone of the usual size and speed, on the ground, with no profession.
    pub fn at(position: Vec2) -> Self {
        Self {
            position,
            level: 0,
            radius: 0.2,
            standing_radius: None,
            speed: 1.4,
            profession: None,
            priority: 0,
        }
    }

    pub(crate) fn body(&self) -> throng_layers::Body {
        let standing_radius = self.standing_radius.unwrap_or(self.radius);
        throng_layers::Body { radius: self.radius, standing_radius, speed: self.speed }
    }
}

/// Brings in the `member`th agent of a scenario's group, who has this `rank` in its party.
pub(crate) fn enter(
    world: &mut World,
    scenario: &Scenario,
    group: usize,
    (member, rank): (usize, usize),
    (position, level): Spot,
) -> Result<AgentId, Problem> {
    let (spec, seed) = (&scenario.groups[group], world.fetch::<Tick>().seed);
    let deviation = Random::keyed(seed, "speed", &[world.fetch::<Census>().next_id]).normal();
    let (speeds, radius) =
        (spec.companion(rank).and_then(|it| it.speed).unwrap_or(spec.speed), spec.radius_of(rank));
    let speed = (speeds.mean + speeds.sd * deviation.clamp(-2.5, 2.5)).max(speeds.mean / 4.0);
    let standing_radius =
        spec.standing_radius.map_or(radius, |it| (it + (radius - spec.radius)).clamp(0.05, 2.0));
    let body = throng_layers::Body { radius, standing_radius, speed };
    let profession = profession_of(world, spec, rank)?;
    let avoided = scenario.map.tag_mask(&spec.avoid);
    let (agent, slot) = spawn(world, (position, level), (body, spec.priority), avoided, profession);
    set::<Membership>(world, slot, group as u16 + 1);
    let mut order = throng_layers::Destination::default();
    world.fetch_mut::<Errands>().begin(
        (group, member),
        (slot, position, level),
        (&scenario.map, body.radius, avoided),
        &mut order,
    );
    if order.arrival.is_some() {
        set::<Destination>(world, slot, order);
        set::<Status>(world, slot, MoveStatus::Routing);
    }
    if let Some(path) = spec.script() {
        let now = world.fetch::<Tick>().index;
        charges::take(world, slot, Drive::Scripted(path, now));
    }
    Ok(agent)
}

pub(crate) fn spawn(
    world: &mut World,
    (position, level): Spot,
    (mut body, priority): (throng_layers::Body, i8),
    avoided: u32,
    profession: Option<u8>,
) -> (AgentId, usize) {
    let slot = open_slot(world);
    let agent = {
        let mut census = world.fetch_mut::<Census>();
        let agent = AgentId(census.next_id);
        census.next_id += 1;
        census.note(agent, slot);
        let refilled = census.vacant.pop();
        debug_assert!(refilled.is_none_or(|refilled| refilled as usize == slot));
        agent
    };
    if let Some(profession) = profession {
        let deciding = world.fetch::<Deciding>();
        let profession = &deciding.minds.behaviour().professions[usize::from(profession)];
        body.speed = profession.speed.unwrap_or(body.speed);
    }
    set::<Id>(world, slot, agent);
    set::<Level>(world, slot, level);
    set::<Body>(world, slot, body);
    set::<Priority>(world, slot, priority);
    set::<Avoided>(world, slot, avoided | avoided_by(world, profession));
    admit(world, slot, position);
    decide::spawn(world, slot, profession);
    (agent, slot)
}

fn avoided_by(world: &World, profession: Option<u8>) -> u32 {
    profession.map_or(0, |profession| {
        let (deciding, map) = (world.fetch::<Deciding>(), world.fetch::<Arc<Map>>());
        map.tag_mask(&deciding.minds.behaviour().professions[usize::from(profession)].avoid)
    })
}

/// Has navigation get ready for one kind of walker, so that no tick has to.
pub(crate) fn prepare(
    world: &World,
    radius: f32,
    avoided: u32,
    profession: Option<u8>,
) -> Result<(), Problem> {
    world
        .fetch_mut::<Navigating>()
        .navigator
        .prepare(radius, avoided | avoided_by(world, profession))
}

/// The same for every group of a scenario.
pub(crate) fn prepare_groups(world: &World, scenario: &Scenario) -> Result<(), Problem> {
    scenario.groups.iter().try_for_each(|group| {
        let avoided = scenario.map.tag_mask(&group.avoid);
        let kinds = (0..=group.companions.len()).try_for_each(|rank| {
            prepare(world, group.radius_of(rank), avoided, profession_of(world, group, rank)?)
        });
        kinds.map_err(|it| it.at(&group.origin))
    })
}

fn profession_of(world: &World, group: &Group, rank: usize) -> Result<Option<u8>, Problem> {
    match &group.errand {
        Errand::Profession(name) => {
            let own = group.companion(rank).and_then(|it| it.profession.as_ref());
            decide::profession(world, own.unwrap_or(name)).map(Some)
        }
        _ => Ok(None),
    }
}

/// A newcomer waits in the last tier for its review, which comes before anything else runs.
fn admit(world: &World, slot: usize, position: Vec2) {
    let (mut tiers, mut sets) = (world.fetch_mut::<Tiers>(), world.system_data::<Sets<'_>>());
    let tier = if tiers.rule.is_active() { Tier::Off } else { Tier::High };
    tiers.roster.set(slot, Some(tier));
    sets.enter(slot, tiers.is_awake(tier), Pose { position, velocity: Vec2::ZERO });
    sets.wakes.queues().into_iter().for_each(|queue| queue.wake(slot, AT_ONCE));
}

/// Sizes every layer once for a crowd about to enter an empty world. Growing agent by agent would
/// leave about as much memory again in abandoned blocks.
pub(crate) fn make_room(world: &World, agents: usize) {
    if let Some(last) = agents.checked_sub(1) {
        make_room_for(world, last);
        decide::make_room(world, agents);
    }
}

fn make_room_for(world: &World, slot: usize) {
    world.fetch_mut::<Navigating>().navigator.reset(&world.fetch(), slot);
    world.fetch_mut::<Rides>().forget(slot);
    world.fetch_mut::<Wakes>().queues().into_iter().for_each(|queue| queue.grow(slot + 1));
}

/// Makes an entity, and room for it in navigation and the wake queue.
pub(crate) fn open_slot(world: &mut World) -> usize {
    let slot = components::create(world).id() as usize;
    make_room_for(world, slot);
    slot
}

pub(crate) fn despawn(world: &mut World, slot: usize) {
    decide::despawn(world, slot);
    parties::leave(world, slot);
    world.fetch_mut::<Charges>().0.remove(&(slot as u32));
    world.system_data::<Sets<'_>>().leave(slot);
    world.fetch_mut::<Navigating>().navigator.reset(&world.fetch(), slot);
    world.fetch_mut::<Rides>().forget(slot);
    world.fetch_mut::<Wakes>().cancel(slot);
    world.fetch_mut::<Tiers>().roster.set(slot, None);
    world.fetch_mut::<Census>().forget(get::<Id>(world, slot));
    close_slot(world, slot);
}

pub(crate) fn close_slot(world: &mut World, slot: usize) {
    world.fetch_mut::<Census>().vacant.push(slot as u32);
    let entity = world.entities().entity(slot as u32);
    world.delete_entity(entity).expect("a live slot holds a live entity");
}

/// Takes out those whose errand or action was their last, in the order of their ids, and brings in
/// those who replace them.
pub(crate) fn see_off(world: &mut World, events: &mut Vec<Event>) {
    let mut leavers = std::mem::take(&mut world.fetch_mut::<Leavers>().0);
    leavers.sort_unstable_by_key(|&(agent, _)| agent);
    let together = parties_that_go(world, &leavers);
    let mut heirs = std::collections::BTreeMap::new();
    for (agent, fate) in leavers.drain(..) {
        let slot = census::slot_of(world, agent).expect("a leaver is here until now");
        let doing =
            world.try_fetch::<Deciding>().map(|it| it.minds.doing(slot)).unwrap_or_default();
        let (body, avoided, group) =
            (get::<Body>(world, slot), get::<Avoided>(world, slot), get::<Membership>(world, slot));
        events.push(if doing.profession.is_some() {
            Event::Despawned { agent }
        } else {
            Event::Exited { agent }
        });
        let (body, gone) = ((body, get::<Priority>(world, slot)), agent);
        despawn(world, slot);
        if fate == Fate::Respawn {
            let (agent, slot) = spawn(world, doing.home, body, avoided, doing.profession);
            set::<Membership>(world, slot, group);
            heirs.extend((!together.is_empty()).then_some((gone, slot as u32)));
            world.fetch_mut::<Work>().spawns += 1;
            events.push(Event::Entered { agent });
        }
    }
    for members in together {
        parties::form(world, members.iter().filter_map(|gone| heirs.get(gone).copied()).collect());
    }
    world.fetch_mut::<Leavers>().0 = leavers;
}

/// Breaks up the parties that an action takes out whole, and returns their members.
fn parties_that_go(world: &World, leavers: &[(AgentId, Fate)]) -> Vec<Vec<AgentId>> {
    if world.fetch::<Parties>().is_empty() {
        return Vec::new();
    }
    let slots = leavers.iter().filter_map(|it| census::slot_of(world, it.0).ok());
    let parties = slots
        .filter(|&slot| decide::has_mind(world, slot))
        .map(|slot| parties::disband(world, slot));
    parties
        .filter(|it| !it.is_empty())
        .map(|it| it.iter().map(|&slot| get::<Id>(world, slot as usize)).collect())
        .collect()
}
