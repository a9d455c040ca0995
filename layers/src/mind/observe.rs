//! Read-only views of the crowd's minds, for those who measure it.

use super::knowledge::{Found, Scene};
use super::minds::Minds;
use super::places::NOBODY;
use super::state::{Claim, Mind, NONE, Phase, Request, Setback};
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
    /// `None` for an agent with no profession.
    pub(crate) fn mind(&self, slot: usize) -> Option<&Mind> {
        self.known.minds.get(slot).filter(|_| self.known.professions[slot] != NONE)
    }

    /// The tick since which the agent in `slot` has had no action. `None` if it has one, or needs
    /// none because its goals are met.
    pub fn idle_since(&self, slot: usize) -> Option<u32> {
        let mind = self.mind(slot)?;
        (mind.action == NONE && mind.setback != Setback::AlreadyMet).then_some(mind.clock)
    }

    /// What the agent in `slot` is up to.
    pub fn doing(&self, slot: usize) -> Doing {
        let (known, some) = (&self.known, |number: u8| (number != NONE).then_some(number));
        let Some(mind) = self.mind(slot) else {
            return Doing::default();
        };
        let mut urgencies = known.logic.needs.iter().filter_map(|need| need.urgent);
        Doing {
            profession: some(known.professions[slot]),
            goal: some(mind.plan.goal),
            action: some(mind.action),
            phase: mind.phase,
            place: mind.claim.place(),
            need_unmet: urgencies.any(|urgent| urgent.holds(|key| known.boards.get(slot, key))),
            home: (mind.home, mind.home_level),
        }
    }

    /// Whether the agent in `slot` stands in a line, where moving up is no trip.
    #[inline]
    pub fn is_in_line(&self, slot: usize) -> bool {
        !self.known.places.lines.is_empty()
            && matches!(self.known.minds[slot].claim, Claim::InLine { .. })
    }

    /// Every claim as the places record it: a place's index and the slot of an agent that holds
    /// one of its slots or is in its queue.
    pub fn claims(&self) -> impl Iterator<Item = (u32, u32)> {
        let places = &self.known.places;
        (0..places.len()).flat_map(move |place| {
            let seats = &places.seats[places.seats_of(place)];
// A party's further seats go with its first.
let is_further = move |seat: usize, holder: u32| {
    matches!(self.known.minds[holder as usize].claim, Claim::Seat { place: held, seat: first } if held == place && seat > first.into())
};
let holders = seats.iter().enumerate().filter(move |&(seat, it)| it.holder != NOBODY && !is_further(seat, it.holder));
let all = holders.map(|it| it.1.holder).chain(places.queue(place));
            all.map(move |slot| (place, slot))
        })
    }

    /// Panics unless the places record exactly the claims that the minds hold.
    pub fn check_invariants(&self) {
        let (places, mut held) = (&self.known.places, 0);
        for (mind, slot) in self.known.minds.iter().zip(0..) {
            let recorded = match mind.claim {
                Claim::Seat { place, seat } => {
                    places.seats[places.seats_of(place)][usize::from(seat)].holder == slot
                }
                Claim::Spot { place, .. } | Claim::InLine { place } => {
                    places.queue(place).any(|waiter| waiter == slot)
                }
                Claim::Item { id } => {
                    self.known.items.get(id).is_none_or(|item| item.holder == slot)
                }
                _ => true,
            };
            assert!(
                recorded,
                "slot {slot} holds {:?}, which its place does not record",
                mind.claim
            );
            assert!(
                mind.action != NONE || mind.claim == Claim::Nothing,
                "slot {slot} is idle with a claim"
            );
            held += usize::from(
                mind.claim.place().is_some() && !matches!(mind.claim, Claim::Bound { .. }),
            );
        }
        assert_eq!(self.claims().count(), held, "a place records a claim that nobody holds");
    }

    /// Bytes that `sense`, `plan` and `act` hold for each agent, its blackboard included.
    pub fn bytes_per_agent(&self) -> usize {
        let logic = &self.known.logic;
        // Its profession, next sensing and next visit, and its link in a place's queue.
        let loose = size_of::<u8>() + 3 * size_of::<u32>();
        let rows = (logic.stride() + logic.sensors[0].len()) * size_of::<i32>()
            + logic.memories * size_of::<Option<Found>>();
        size_of::<Mind>() + size_of::<Request>() + loose + rows
    }

    /// The goals, actions, conditions and effects that were written.
    pub fn definition_size(&self) -> usize {
        let behaviour = self.behaviour();
        let goals = behaviour.goals.iter().map(|goal| 1 + goal.conditions.len() + goal.then.len());
        let actions = behaviour.actions.iter().map(|it| 1 + it.conditions.len() + it.effects.len());
        goals.chain(actions).sum()
    }

    /// Feeds `word` what the agent in `slot` knows and intends.
    pub fn hash(&self, scene: &Scene<'_>, slot: usize, word: &mut impl FnMut(u64)) {
        let Some(mind) = self.mind(slot) else { return };
        self.own_keys(scene, slot).for_each(|value| word(value as u64));
        mind.plan.actions().for_each(|action| word(action.into()));
        let small = [self.known.professions[slot], mind.plan.goal, mind.action, mind.phase as u8];
        word(u32::from_le_bytes(small).into());
        word(u64::from(mind.clock) << 32 | u64::from(self.requests[slot].at));
        word(mind.claim.place().map_or(u64::MAX, u64::from));
    }
}
