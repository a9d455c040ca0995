//! The minds of a whole crowd, and agents coming into it.

use super::boards::Boards;
use super::items::Items;
use super::journal::Journal;
use super::knowledge::{Found, Knowledge, Scene};
use super::places::Places;
use super::state::{Mind, NONE, Request};
use crate::batch::usual_room;
use crate::behaviour::extend::Extensions;
use crate::behaviour::logic::{Logic, SensorKind, TargetKind};
use crate::behaviour::spec::{Behaviour, Scope};
use crate::keys::{Facts, KeyNames, Thresholds};
use crate::map::Map;
use crate::{AgentId, Problem, Random, Tick};
use std::collections::BTreeMap;

/// What a crowd knows and intends.
pub struct Minds {
    pub(crate) known: Knowledge,
    /// The first tick of sensing that each agent has not had; 0 for one that never has sensed.
    pub(crate) sense_at: Vec<u32>,
    /// A row for each agent of what its sensors read, on its way to the blackboard.
    pub(crate) readings: Vec<i32>,
    /// A row for each agent of the targets that it remembers.
    pub(crate) memories: Vec<Option<Found>>,
    pub(crate) requests: Vec<Request>,
    /// Ids and slots of those whom `plan` or `act` is about to serve.
    pub(crate) callers: Vec<(AgentId, u32)>,
    /// Slots of those to whom something has happened between their visits.
    pub(crate) stirred: Vec<u32>,
    /// Slots of those whose action was broken off from outside, and who still walk.
    pub(crate) halted: Vec<u32>,
    /// By slot: whether an action that the game has ended was completed.
    pub(crate) finishing: BTreeMap<u32, bool>,
    pub(crate) journal: Journal,
}

pub(crate) fn draw(random: &mut Random, [low, high]: [i32; 2]) -> i32 {
    low.wrapping_add_unsigned(random.below(high.abs_diff(low).saturating_add(1)))
}

impl Minds {
    /// Compiles `behaviour` for a map, with nobody in it yet.
    pub fn new(
        behaviour: &Behaviour,
        map: &Map,
        tick: &Tick,
        extensions: &Extensions,
    ) -> Result<Self, Problem> {
        let logic = Logic::new(behaviour, tick.dt, Some(extensions))?;
        let mut random = Random::keyed(tick.seed, "world keys", &[]);
        let shared = behaviour.keys.iter().filter(|key| key.scope == Scope::World);
        let world = shared.map(|key| draw(&mut random, key.start)).collect();
        let mut boards = Boards { stride: logic.stride(), world, ..Boards::default() };
        boards.settle_world(&logic);
        let (places, landmarks) = (Places::new(map, &logic), vec![None; logic.targets.len()]);
        let (minds, professions, neighbours) = Default::default();
        let items = Items::new(logic.item_kinds.len());
        let (halted, finishing, journal) = Default::default();
        let known =
            Knowledge { logic, boards, minds, professions, places, items, neighbours, landmarks };
        let (sense_at, readings, memories, requests, callers, stirred) = Default::default();
        Ok(Self {
            known,
            sense_at,
            readings,
            memories,
            requests,
            callers,
            stirred,
            halted,
            finishing,
            journal,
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

    /// For the selector to add its own to.
    pub fn thresholds(&mut self) -> &mut Thresholds {
        &mut self.known.logic.thresholds
    }

    /// Stops looking for the targets that neither a sensor nor one of these goals needs.
    pub fn pursue_only(&mut self, goals: &[u8]) {
        let logic = &mut self.known.logic;
        let repertoires = logic.professions.iter().map(|it| &it.repertoire);
        let aims = repertoires.flat_map(|it| goals.iter().flat_map(|&goal| it.ways_to(goal)));
        let mut needed = aims.fold(0, |targets, (_, aim)| targets | aim.targets);
        for sensor in logic.sensors.iter().flatten() {
            if let SensorKind::Distance(target) = sensor.reads {
                needed |= 1 << target;
            }
        }
        for (number, target) in logic.targets.iter().enumerate() {
            if let TargetKind::AwayFrom(other) = target.finds {
                needed |= (needed >> number & 1) << other;
            }
        }
        for (number, target) in logic.targets.iter_mut().enumerate() {
            target.used &= needed >> number & 1 == 1;
        }
    }

    /// Every key as of its agent's last visit. A need has drifted since, but over no threshold.
    pub fn facts(&self) -> Facts<'_> {
        let Boards { agents, stride, world, .. } = &self.known.boards;
        Facts { agents, stride: *stride, world }
    }

    /// Each slot's profession; 255 for none.
    pub fn professions(&self) -> &[u8] {
        &self.known.professions
    }

    /// Makes room for `slots` agents in all.
    pub fn grow(&mut self, slots: usize) {
        let Knowledge { logic, boards, minds, professions, places, .. } = &mut self.known;
        if slots > minds.len() {
            minds.resize(slots, Mind::VACANT);
            professions.resize(slots, NONE);
            boards.agents.resize(slots * logic.stride(), 0);
            places.reserve(usual_room(slots));
            self.sense_at.resize(slots, Tick::NEVER);
            self.readings.resize(slots * logic.sensors[0].len(), 0);
            self.memories.resize(slots * logic.memories, None);
            self.requests.resize(slots, Request::NONE);
            self.callers.reserve(usual_room(slots));
            self.stirred.reserve(usual_room(slots));
            self.journal.entries.reserve(slots.min(slots / 512 + 256));
        }
    }

    /// Takes in the agent in `slot`, whose home is where it stands. One with no profession is
    /// passed over by every layer here.
    pub fn spawn(&mut self, scene: &Scene<'_>, slot: usize, profession: Option<u8>) {
        self.grow(slot + 1);
        let Some(profession) = profession else { return };
        let Knowledge { logic, boards, minds, professions, .. } = &mut self.known;
        let (home, home_level) = (scene.position(slot), scene.levels[slot]);
        minds[slot] = Mind { home, home_level, clock: scene.tick.index, ..Mind::VACANT };
        let mut random = Random::keyed(scene.tick.seed, "first keys", &[scene.ids[slot].0]);
        let row = &mut boards.agents[slot * logic.stride()..];
        for (value, &start) in row.iter_mut().zip(&logic.professions[usize::from(profession)].start)
        {
            *value = draw(&mut random, start);
        }
        boards.settle(logic, slot);
        (professions[slot], self.sense_at[slot]) = (profession, 0);
    }

    /// Empties a slot whose agent holds no claim.
    pub(crate) fn forget(&mut self, slot: usize) {
        (self.known.minds[slot], self.known.professions[slot]) = (Mind::VACANT, NONE);
        (self.sense_at[slot], self.requests[slot]) = (Tick::NEVER, Request::NONE);
        let memories = self.known.logic.memories;
        self.memories[slot * memories..][..memories].fill(None);
    }

    /// The slots of those who must be visited soon, because of what others or the game did.
    pub fn take_stirred(&mut self) -> impl Iterator<Item = u32> {
        self.stirred.drain(..)
    }
}
