//! The state of the `sense`, `plan` and `act` layers for a whole crowd.

use super::behaviour::{Behaviour, Scope};
use super::boards::Boards;
use super::compile::{Logic, NEVER};
use super::extend::Extensions;
use super::mind::{Mind, NONE, Pulse, Request};
use super::nearby::Nearby;
use super::places::{NOBODY, Places};
use super::plan::Desk;
use super::planner::PlannerFactory;
use super::rule::{Effect, Operation};
use super::sense::Found;
use crate::keys::{Facts, Key, KeyNames};
use crate::map::Map;
use crate::{AgentId, Outbox, Problem, Random, Tick};
use glam::Vec2;

/// The game, as sensors see it. Slices are indexed by slot.
#[derive(Clone, Copy, Debug)]
pub struct Scene<'a> {
    /// The step.
    pub tick: &'a Tick,
    /// The map.
    pub map: &'a Map,
    /// Who is in each slot.
    pub ids: &'a [AgentId],
    /// Metres.
    pub positions: &'a [Vec2],
    /// The level that each is on.
    pub levels: &'a [i8],
}

/// Everything that a sensor may read, so that one borrow can be shared between threads.
pub(super) struct Knowledge {
    pub(super) logic: Logic,
    pub(super) boards: Boards,
    pub(super) minds: Vec<Mind>,
    pub(super) places: Places,
    /// Where agents lately were, if any target is an agent.
    pub(super) neighbours: Nearby,
    /// By target: what a global sensor last found.
    pub(super) landmarks: Vec<Option<Found>>,
}

/// What a crowd knows and intends.
pub struct Minds {
    pub(super) known: Knowledge,
    pub(super) professions: Vec<u8>,
    /// The tick at which each agent next senses; 0 for one that never has.
    pub(super) sense_at: Vec<u32>,
    /// A row for each agent of what its sensors read, on its way to the blackboard.
    pub(super) readings: Vec<i32>,
    /// A row for each agent of the targets that it remembers.
    pub(super) memories: Vec<Option<Found>>,
    pub(super) requests: Vec<Request>,
    pub(super) pulses: Vec<Pulse>,
    pub(super) desk: Desk,
    /// Agents that need attention, as id, slot and ticks since they were last due.
    pub(super) callers: Outbox<(AgentId, u32, u16)>,
}

pub(super) fn draw(random: &mut Random, [low, high]: [i32; 2]) -> i32 {
    low.wrapping_add_unsigned(random.below(high.abs_diff(low).saturating_add(1)))
}

impl Minds {
    /// Compiles `behaviour` for a map, with nobody in it yet. It plans on up to `threads` threads.
    pub fn new(
        behaviour: &Behaviour,
        map: &Map,
        tick: &Tick,
        planner: PlannerFactory,
        extensions: &Extensions,
        threads: usize,
    ) -> Result<Self, Problem> {
        let logic = Logic::new(behaviour, tick.dt, Some(extensions))?;
        let mut random = Random::keyed(tick.seed, "world keys", &[]);
        let shared = behaviour.keys.iter().filter(|key| key.scope == Scope::World);
        let world = shared.map(|key| draw(&mut random, key.start)).collect();
        let mut boards = Boards { stride: logic.stride(), world, ..Boards::default() };
        boards.settle_world(&logic);
        let desk = Desk::new(&logic, planner, threads)?;
        let (places, landmarks) = (Places::new(map, &logic), vec![None; logic.targets.len()]);
        let neighbours = Nearby::default();
        Ok(Self {
            known: Knowledge { logic, boards, minds: Vec::new(), places, neighbours, landmarks },
            professions: Vec::new(),
            sense_at: Vec::new(),
            readings: Vec::new(),
            memories: Vec::new(),
            requests: Vec::new(),
            pulses: Vec::new(),
            desk,
            callers: Outbox::default(),
        })
    }

    /// What it was compiled from.
    pub fn behaviour(&self) -> &Behaviour {
        &self.known.logic.behaviour
    }

    /// The keys' names.
    pub fn keys(&self) -> &KeyNames {
        &self.known.logic.keys
    }

    /// Every key's value.
    pub fn facts(&self) -> Facts<'_> {
        let Boards { agents, stride, world, .. } = &self.known.boards;
        Facts { agents, stride: *stride, world }
    }

    /// Each slot's profession; 255 for none.
    pub fn professions(&self) -> &[u8] {
        &self.professions
    }

    /// Makes room for `slots` agents in all.
    pub fn grow(&mut self, slots: usize) {
        let Knowledge { logic, boards, minds, places, .. } = &mut self.known;
        if slots > minds.len() {
            minds.resize(slots, Mind::VACANT);
            boards.agents.resize(slots * logic.stride(), 0);
            places.behind.resize(slots, NOBODY);
            self.professions.resize(slots, NONE);
            self.sense_at.resize(slots, NEVER);
            self.readings.resize(slots * logic.sensors[0].len(), 0);
            self.memories.resize(slots * logic.memories, None);
            self.requests.resize(slots, Request::NONE);
            self.pulses.resize(slots, Pulse::ASLEEP);
            self.callers.reserve(slots);
            self.desk.queue.reserve(slots - self.desk.queue.len());
        }
    }

    /// Takes in the agent in `slot`, whose home is where it stands. One with no profession is
    /// passed over by every layer here.
    pub fn spawn(&mut self, scene: &Scene<'_>, slot: usize, profession: Option<u8>) {
        self.grow(slot + 1);
        let Some(profession) = profession else { return };
        let Knowledge { logic, boards, minds, .. } = &mut self.known;
        let (home, home_level, now) = (scene.positions[slot], scene.levels[slot], scene.tick.index);
        minds[slot] = Mind { home, home_level, profession, clock: now, ..Mind::VACANT };
        let mut random = Random::keyed(scene.tick.seed, "first keys", &[scene.ids[slot].0]);
        let row = &mut boards.agents[slot * logic.stride()..];
        for (value, &start) in row.iter_mut().zip(&logic.trades[usize::from(profession)].start) {
            *value = draw(&mut random, start);
        }
        boards.settle(logic, slot);
        (self.professions[slot], self.sense_at[slot]) = (profession, 0);
        self.pulses[slot].visited = now as u16;
    }

    /// Ends the agent's action, releases what it claimed, and forgets it.
    pub fn despawn(&mut self, scene: &Scene<'_>, slot: usize) {
        self.known.release(scene, slot, false);
        if self.requests[slot].at == Request::QUEUED {
            self.desk.queue.retain(|&queued| queued as usize != slot);
        }
        self.known.minds[slot] = Mind::VACANT;
        (self.professions[slot], self.sense_at[slot]) = (NONE, NEVER);
        (self.requests[slot], self.pulses[slot]) = (Request::NONE, Pulse::ASLEEP);
        let memories = self.known.logic.memories;
        self.memories[slot * memories..][..memories].fill(None);
    }

    /// The key called `name`: one of the agent in `slot`, or with `None` one of the world's.
    fn key_of(&self, slot: Option<usize>, name: &str) -> Result<Key, Problem> {
        match (self.keys().find(name)?, slot) {
            (Key::Agent(_), None) => {
                Err(Problem::new(format!("`{name}` is each agent's own key, not the world's")))
            }
            (Key::Agent(_), Some(slot)) if self.professions[slot] == NONE => {
                Err(Problem::new(format!("that agent has no profession, and so no `{name}`")))
            }
            (key, _) => Ok(key),
        }
    }

    /// The value of a key of the agent in `slot`, or of the world.
    pub fn key(&self, slot: Option<usize>, name: &str) -> Result<i32, Problem> {
        Ok(self.facts().get(slot.unwrap_or_default(), self.key_of(slot, name)?))
    }

    /// Sets a key of the agent in `slot`, or of the world. The value is held to the key's range.
    pub fn set_key(&mut self, slot: Option<usize>, name: &str, value: i32) -> Result<(), Problem> {
        let (key, slot) = (self.key_of(slot, name)?, slot.unwrap_or_default());
        let Knowledge { logic, boards, .. } = &mut self.known;
        match key {
            Key::World(index) => boards.set_world(logic, logic.stride() as u16 + index, value),
            Key::Agent(key) => {
                boards.apply(logic, slot, &[Effect { key, operation: Operation::Set(value) }]);
                self.pulses[slot].recheck = true;
            }
        }
        Ok(())
    }
}
