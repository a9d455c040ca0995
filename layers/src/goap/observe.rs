//! Read-only views of the crowd's minds, for those who measure it.

use super::mind::{Mind, NONE, Phase, Pulse, Request};
use super::minds::Minds;
use super::places::NOBODY;
use super::sense::Found;
use glam::Vec2;

/// What one agent is up to. Numbers index the behaviour's lists.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Doing {
    /// `None` for an agent with no behaviour.
    pub profession: Option<u8>,
    /// The goal that its plan is for.
    pub goal: Option<u8>,
    /// The running action.
    pub action: Option<u8>,
    /// How far that has got.
    pub phase: Phase,
    /// The index in the map of the place that it holds a slot at, or waits for.
    pub place: Option<u32>,
    /// Whether some need is urgent.
    pub need_unmet: bool,
    /// Where it was spawned, and the level.
    pub home: (Vec2, i8),
}

impl Minds {
    /// What the agent in `slot` is up to.
    pub fn doing(&self, slot: usize) -> Doing {
        let (known, some) = (&self.known, |number: u8| (number != NONE).then_some(number));
        let Some(mind) = known.minds.get(slot).filter(|mind| mind.profession != NONE) else {
            return Doing::default();
        };
        let mut urgencies = known.logic.needs.iter().filter_map(|need| need.urgent);
        Doing {
            profession: some(mind.profession),
            goal: some(mind.plan.goal),
            action: some(mind.action),
            phase: mind.phase,
            place: known.place_of(mind),
            need_unmet: urgencies.any(|urgent| known.boards.hold(slot, &[urgent])),
            home: (mind.home, mind.home_level),
        }
    }

    /// Every claim as the places record it: a place's index and the slot of an agent that holds
    /// one of its slots or is in its queue.
    pub fn claims(&self) -> impl Iterator<Item = (u32, u32)> {
        let places = &self.known.places;
        (0..places.len()).flat_map(move |place| {
            let holders = places.seats[places.seats_of(place)].iter().map(|seat| seat.holder);
            let all = holders.filter(|&holder| holder != NOBODY).chain(places.queue(place));
            all.map(move |slot| (place, slot))
        })
    }

    /// Bytes that `sense`, `plan` and `act` hold for each agent, its blackboard included.
    pub fn bytes_per_agent(&self) -> usize {
        let logic = &self.known.logic;
        // Its profession, next sensing, and room in a place's queue, the planner's and the outbox.
        let loose = size_of::<u8>() + 3 * size_of::<u32>() + size_of::<(u32, u32, u16)>();
        let rows = (logic.stride() + logic.sensors[0].len()) * size_of::<i32>()
            + logic.memories * size_of::<Option<Found>>();
        size_of::<Mind>() + size_of::<Request>() + size_of::<Pulse>() + loose + rows
    }

    /// The goals, actions, conditions and effects that were written, and what only this planner needs.
    pub fn definition_size(&self) -> usize {
        let behaviour = self.behaviour();
        let goals = behaviour.goals.iter().map(|goal| 1 + goal.conditions.len() + goal.then.len());
        let actions = behaviour.actions.iter().map(|it| 1 + it.conditions.len() + it.effects.len());
        goals.chain(actions).sum::<usize>() + self.desk.clerks[0].planner.extra_definition_size()
    }

    /// Feeds `word` what the agent in `slot` knows and intends.
    pub fn hash(&self, slot: usize, word: &mut impl FnMut(u64)) {
        let mind = &self.known.minds[slot];
        if mind.profession != NONE {
            self.known.boards.row(slot).iter().for_each(|&value| word(value as u64));
            mind.plan.actions().for_each(|action| word(action.into()));
            let small = [mind.profession, mind.plan.goal, mind.action, mind.phase as u8];
            word(u32::from_le_bytes(small).into());
            word(u64::from(mind.clock) << 32 | u64::from(self.requests[slot].at));
            word(self.known.place_of(mind).map_or(u64::MAX, u64::from));
        }
    }
}
