//! Taking and giving back an action's target, and walking to it.

use super::life::Actor;
use crate::goap::compile::{Quest, Target};
use crate::goap::mind::{Mind, NONE, Phase};
use crate::goap::minds::{Knowledge, Scene};
use crate::goap::places::{NOBODY, Seat, waiting_point};
use crate::goap::sense::Seeker;
use crate::{Arrival, MoveStatus};
use glam::Vec2;

/// Metres from its spot within which an agent is in the queue.
const QUEUE_RANGE: f32 = 0.5;

impl Knowledge {
    pub(in crate::goap) fn target_of(&self, mind: &Mind) -> Option<&Target> {
        Some(&self.logic.targets[usize::from(self.deed(mind)?.target?)])
    }

    /// The place at which `mind` holds a seat or waits for one.
    pub(in crate::goap) fn place_of(&self, mind: &Mind) -> Option<u32> {
        matches!(self.target_of(mind)?.finds, Quest::Place { .. }).then_some(mind.subject)
    }

    /// Ends the agent's action, if it has one. Every way for an action to end comes through here.
    pub(in crate::goap) fn release(&mut self, scene: &Scene<'_>, slot: usize, completed: bool) {
        let (mind, now) = (self.minds[slot], scene.tick.index);
        let Some(deed) = self.deed(&mind) else { return };
        if let Some(code) = &deed.code {
            code.end(&Seeker::agent(self, scene, slot, &[]).view(), completed);
        }
        let ready = if completed { now + deed.depletes } else { now };
        match (self.place_of(&mind), mind.phase) {
            (Some(place), Phase::Queueing) => self.places.leave(place, slot as u32, mind.holding),
            (Some(place), _) => {
                *self.places.seat(place, mind.holding) = Seat { holder: NOBODY, ready };
            }
            (None, _) => {}
        }
        self.minds[slot] = Mind {
            action: NONE,
            phase: Phase::Idle,
            subject: NOBODY,
            holding: 0,
            clock: now,
            ..mind
        };
    }
}

impl Actor<'_, '_> {
    /// Finds a target, claims it or joins its queue, and sets out. `None` if there is none to have.
    pub(super) fn engage(&mut self, target: u8, range: f32) -> Option<Phase> {
        let found = self.seeker().target(target)?;
        let (slot, subject) = (self.slot as u32, found.subject);
        let places = &mut self.known.places;
        let (phase, holding, point) = match self.known.logic.targets[usize::from(target)].finds {
            Quest::Place { .. } => match places.claim(subject, slot, self.now) {
                Some(seat) => {
                    let point = self.scene.map.places()[subject as usize].slots[usize::from(seat)];
                    (Phase::Walking, seat, point)
                }
                None => {
                    self.known.minds[self.slot].shunned = subject;
                    let spot = places.free_spot(subject)?;
                    let point = waiting_point(self.scene.map, subject, spot)?;
                    self.known.minds[self.slot].shunned = NOBODY;
                    places.join(subject, slot, spot);
                    (Phase::Queueing, spot, point)
                }
            },
            Quest::Agent { .. } => {
                (Phase::Walking, self.scene.ids[subject as usize].0 as u16, found.point)
            }
            _ => (Phase::Walking, 0, found.point),
        };
        (self.mind().subject, self.mind().holding) = (subject, holding);
        self.walk(point, found.level, if phase == Phase::Queueing { QUEUE_RANGE } else { range });
        Some(phase)
    }

    /// Leaves the queue for a seat, if it is this agent's turn.
    pub(super) fn step_up(&mut self, range: f32) -> Option<()> {
        let (Mind { subject, holding, .. }, slot) = (*self.mind(), self.slot as u32);
        let seat = self.known.places.claim(subject, slot, self.now)?;
        self.known.places.leave(subject, slot, holding);
        self.mind().holding = seat;
        let place = &self.scene.map.places()[subject as usize];
        self.walk(place.slots[usize::from(seat)], place.level, range);
        Some(())
    }

    /// Whether the action's target is an agent.
    pub(super) fn is_hunting(&self) -> bool {
        let target = self.known.target_of(&self.known.minds[self.slot]);
        target.is_some_and(|target| matches!(target.finds, Quest::Agent { .. }))
    }

    /// The slot of the agent that is the target, while it lives and still fits.
    pub(super) fn quarry(&self) -> Option<usize> {
        let mind = &self.known.minds[self.slot];
        let other = mind.subject as usize;
        let fits = self.seeker().fits(self.known.target_of(mind)?, mind.subject);
        (fits && self.scene.ids[other].0 as u16 == mind.holding).then_some(other)
    }

    /// Aims again at a quarry that is in range, or has moved enough to matter from here.
    pub(super) fn follow(&mut self, other: usize, range: f32) {
        let (point, aimed) = (self.scene.positions[other], self.orders.destinations[self.slot]);
        let distance = point.distance(self.scene.positions[self.slot]);
        let under_way = aimed.arrival.is_some() && !self.has_arrived();
        if !under_way || distance <= range || point.distance(aimed.point) > distance / 4.0 {
            self.walk(point, self.scene.levels[other], range);
        }
    }

    /// An agent that is in range already gets no order.
    fn walk(&mut self, point: Vec2, level: i8, range: f32) {
        let slot = self.slot;
        if self.scene.levels[slot] == level && self.scene.positions[slot].distance(point) <= range {
            return self.halt();
        }
        self.orders.destinations[slot].go(point, level, range, Arrival::Stand);
        self.orders.moves[slot] = MoveStatus::Routing;
        self.pulses[slot].walking = true;
    }

    pub(super) fn halt(&mut self) {
        if self.orders.destinations[self.slot].arrival.is_some() {
            self.orders.destinations[self.slot].stop();
            self.orders.moves[self.slot] = MoveStatus::Idle;
        }
        self.pulses[self.slot].walking = false;
    }

    pub(super) fn has_arrived(&self) -> bool {
        self.orders.destinations[self.slot].arrival.is_none()
            || self.orders.moves[self.slot] == MoveStatus::Arrived
    }
}
