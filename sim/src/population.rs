//! Bringing agents in and taking them out, so that every layer hears of it.

use crate::components::{self, Avoided, Body, Id, Level, Membership, Position, set};
use crate::placement::Spot;
use crate::systems::{Avoiding, Navigating, Tiers, errands};
use crate::{Errand, Scenario, decide};
use specs::{World, WorldExt};
use std::collections::HashMap;
use throng_layers::{AgentId, Problem, Random, Tick, Vec2};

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
        }
    }

    pub(crate) fn body(&self) -> throng_layers::Body {
        let standing_radius = self.standing_radius.unwrap_or(self.radius);
        throng_layers::Body { radius: self.radius, standing_radius, speed: self.speed }
    }
}

/// Who is in which slot.
#[derive(Default)]
pub(crate) struct Census {
    pub(crate) slots: HashMap<AgentId, u32>,
    pub(crate) next_id: u32,
    /// Empty slots in the order that they were emptied. specs refills the last first, and a
    /// snapshot must bring that order back.
    pub(crate) vacant: Vec<u32>,
}

impl Census {
    pub(crate) fn slot(&self, agent: AgentId) -> Result<usize, Problem> {
        let slot = self.slots.get(&agent).map(|&slot| slot as usize);
        slot.ok_or_else(|| Problem::new(format!("there is no agent {} now", agent.0)))
    }
}

/// Brings in the `member`th agent of a scenario's group.
pub(crate) fn enter(
    world: &mut World,
    scenario: &Scenario,
    group: usize,
    member: usize,
    (position, level): Spot,
) -> Result<AgentId, Problem> {
    let (spec, seed) = (&scenario.groups[group], world.fetch::<Tick>().seed);
    let deviation = Random::keyed(seed, "speed", &[world.fetch::<Census>().next_id]).normal();
    let speed =
        (spec.speed.mean + spec.speed.sd * deviation.clamp(-2.5, 2.5)).max(spec.speed.mean / 4.0);
    let standing_radius = spec.standing_radius.unwrap_or(spec.radius);
    let body = throng_layers::Body { radius: spec.radius, standing_radius, speed };
    let profession = match &spec.errand {
        Errand::Profession(name) => Some(decide::profession(world, name)?),
        _ => None,
    };
    let avoided = scenario.map.tag_mask(&spec.avoid);
    let (agent, slot) = spawn(world, (position, level), body, avoided, profession);
    set::<Membership>(world, slot, group as u16 + 1);
    errands::begin(world, slot, group, member);
    Ok(agent)
}

pub(crate) fn spawn(
    world: &mut World,
    (position, level): Spot,
    body: throng_layers::Body,
    avoided: u32,
    profession: Option<u8>,
) -> (AgentId, usize) {
    let slot = open_slot(world);
    let agent = {
        let mut census = world.fetch_mut::<Census>();
        let agent = AgentId(census.next_id);
        census.next_id += 1;
        census.slots.insert(agent, slot as u32);
        let refilled = census.vacant.pop();
        debug_assert!(refilled.is_none_or(|refilled| refilled as usize == slot));
        agent
    };
    set::<Id>(world, slot, agent);
    set::<Position>(world, slot, position);
    set::<Level>(world, slot, level);
    set::<Body>(world, slot, body);
    set::<Avoided>(world, slot, avoided);
    world.fetch_mut::<Tiers>().admit(slot);
    decide::spawn(world, slot, profession);
    (agent, slot)
}

/// Sizes every layer once for a crowd about to enter an empty world. Growing agent by agent would
/// leave about as much memory again in abandoned blocks.
pub(crate) fn make_room(world: &World, agents: usize) {
    if let Some(last) = agents.checked_sub(1) {
        world.fetch_mut::<Census>().slots.reserve(agents);
        forget_movement(world, last);
        decide::make_room(world, agents);
    }
}

/// Makes an entity, and room for it in the movement layers.
pub(crate) fn open_slot(world: &mut World) -> usize {
    let slot = components::create(world).id() as usize;
    forget_movement(world, slot);
    slot
}

pub(crate) fn forget_movement(world: &World, slot: usize) {
    world.fetch_mut::<Navigating>().navigator.reset(&world.fetch(), slot);
    world.fetch_mut::<Avoiding>().0.reset(slot);
}

pub(crate) fn despawn(world: &mut World, slot: usize) {
    decide::despawn(world, slot);
    forget_movement(world, slot);
    world.fetch_mut::<Tiers>().dismiss(slot);
    let agent = components::get::<Id>(world, slot);
    world.fetch_mut::<Census>().slots.remove(&agent);
    close_slot(world, slot);
}

pub(crate) fn close_slot(world: &mut World, slot: usize) {
    world.fetch_mut::<Census>().vacant.push(slot as u32);
    let entity = world.entities().entity(slot as u32);
    world.delete_entity(entity).expect("a live slot holds a live entity");
}
