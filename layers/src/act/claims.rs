//! Taking and giving back an action's target, and walking to it.

use super::actor::{Actor, Outcome};
use crate::behaviour::logic::TargetKind;
use crate::mind::journal::{Failure, News};
use crate::mind::knowledge::{Knowledge, Scene};
use crate::mind::minds::Minds;
use crate::mind::places::{NOBODY, Seat, waiting_point};
use crate::mind::state::{Claim, Mind, NONE, Phase};
use crate::sense::seeker::Seeker;
use crate::{Arrival, MoveStatus};
use glam::Vec2;

/// Metres from its spot within which an agent is in the queue.
const QUEUE_RANGE: f32 = 0.5;

impl Minds {
    /// Ends the agent's action, if it has one. Every way for an action to end comes through here.
    pub(super) fn release(&mut self, scene: &Scene<'_>, slot: usize, failure: Option<Failure>) {
        let completed = failure.is_none();
        let (mind, now) = (self.known.minds[slot], scene.tick.index);
        let Some(action) = self.known.action(&mind) else { return };
        if let Some(code) = &action.code {
            code.end(&Seeker::agent(&self.known, scene, slot, &[]).view(), completed);
        }
        let ready = if completed { now + action.depletes } else { now };
        let (people, patience) = (scene.parties.people(slot) as u8, action.patience);
        let gave_up = |place, since: u32| News::QueueLeft {
            place,
            people,
            ticks: now.saturating_sub(since),
            served: false,
        };
        let Knowledge { places, minds, items, .. } = &mut self.known;
        let mut news = None;
        match mind.claim {
            Claim::Spot { place, spot } => {
                places.leave(place, slot as u32, spot);
                news = Some(gave_up(place, mind.clock.saturating_sub(patience)));
            }
            Claim::InLine { place } => {
                let line = places.lines.get_mut(&place);
                news = line
                    .and_then(|line| line.waiters.remove(line.find(slot)?.0))
                    .map(|it| gave_up(place, it.since));
            }
            Claim::Seat { place, .. } => {
                let seats = places.seats_of(place);
                let held =
                    places.seats[seats].iter_mut().filter(|seat| seat.holder as usize == slot);
                held.for_each(|seat| *seat = Seat { holder: NOBODY, ready });
                news = completed.then_some(News::PlaceUsed { place, people });
            }
            Claim::Item { id } if completed => drop(items.remove(id)),
            Claim::Item { id } => items.set_holder(id, NOBODY),
            Claim::Nothing | Claim::Quarry { .. } | Claim::Bound { .. } => {}
        }
        minds[slot] =
            Mind { action: NONE, phase: Phase::Idle, claim: Claim::Nothing, clock: now, ..mind };
        self.journal.entries.extend(news.map(|news| (scene.ids[slot], news)));
        self.finishing.remove(&(slot as u32));
        self.tell(
            scene,
            slot,
            failure.map_or(News::ActionCompleted(mind.action), |it| {
                News::ActionFailed(mind.action, it)
            }),
        );
        if let Claim::Seat { place, .. } | Claim::Spot { place, .. } | Claim::InLine { place } =
            mind.claim
        {
            self.stir_queue(scene, place);
        }
    }
}

impl Actor<'_, '_> {
    /// Finds a target, claims it or joins its queue, and sets out. `None` if there is none to have.
    pub(super) fn engage(&mut self, target: u8, range: f32) -> Option<Phase> {
        let found = self.seeker().target(target)?;
        let (slot, place) = (self.slot as u32, found.subject);
        let (map, people) = (self.scene.map, self.scene.parties.people(self.slot));
        let Knowledge { logic, places, minds, items, .. } = &mut self.minds.known;
        let mind = &mut minds[self.slot];
        let point;
        (mind.claim, point) = match logic.targets[usize::from(target)].finds {
            TargetKind::Place { .. } if places.lines.contains_key(&place) => {
                (mind.claim, mind.walking) = (Claim::Bound { place }, false);
                return Some(Phase::Walking);
            }
            TargetKind::Exit(_) => (Claim::Bound { place }, found.point),
            TargetKind::Item(_) => {
                items.set_holder(found.subject, slot);
                (Claim::Item { id: found.subject }, found.point)
            }
            TargetKind::Place { .. } => match places.claim(place, slot, people, self.now) {
                Some(seat) => {
                    (Claim::Seat { place, seat }, places.site(map, place).slots[usize::from(seat)])
                }
                None => {
                    mind.shunned = place;
                    let spot = places.free_spot(place)?;
                    let point = waiting_point(map, (place, places.site(map, place)), spot)?;
                    mind.shunned = NOBODY;
                    places.join(place, slot, spot);
                    (Claim::Spot { place, spot }, point)
                }
            },
            TargetKind::Agent { .. } => {
                (Claim::Quarry { slot: found.subject, id: found.agent.0 as u16 }, found.point)
            }
            _ => (Claim::Nothing, found.point),
        };
        let queues = matches!(mind.claim, Claim::Spot { .. });
        let level = self
            .mind()
            .claim
            .place()
            .map_or(found.level, |place| self.minds.known.places.site(map, place).level);
        self.walk(point, level, if queues { QUEUE_RANGE } else { range });
        Some(if queues { Phase::Queueing } else { Phase::Walking })
    }

    /// Leaves the queue for a seat, if it is this agent's turn.
    pub(super) fn step_up(&mut self, range: f32) -> Option<()> {
        let Claim::Spot { place, spot } = self.mind().claim else { return None };
        let (places, slot) = (&mut self.minds.known.places, self.slot as u32);
        let seat = places.claim(place, slot, self.scene.parties.people(self.slot), self.now)?;
        places.leave(place, slot, spot);
        self.take_seat(
            place,
            seat,
            self.mind().clock.saturating_sub(self.action().patience),
            range,
        );
        Some(())
    }

    /// Goes to a seat that it has claimed, having waited from the tick `since`.
    pub(super) fn take_seat(&mut self, place: u32, seat: u16, since: u32, range: f32) {
        let (people, ticks) =
            (self.scene.parties.people(self.slot) as u8, self.now.saturating_sub(since));
        self.minds.journal.entries.push((
            self.scene.ids[self.slot],
            News::QueueLeft { place, people, ticks, served: true },
        ));
        let clock = self.now + self.action().patience;
        let mind = self.mind_mut();
        (mind.claim, mind.phase, mind.clock) = (Claim::Seat { place, seat }, Phase::Walking, clock);
        let place = self.minds.known.places.site(self.scene.map, place);
        self.walk(place.slots[usize::from(seat)], place.level, range);
    }

    /// Whether the action's target is an agent.
    pub(super) fn is_hunting(&self) -> bool {
        matches!(self.mind().claim, Claim::Quarry { .. })
    }

    /// The slot of the agent that is the target, while it lives and still fits.
    pub(super) fn quarry(&self) -> Option<usize> {
        let Claim::Quarry { slot, id } = self.mind().claim else { return None };
        let fits = self.seeker().fits(self.minds.known.target_of(self.mind())?, slot);
        (fits && self.scene.ids[slot as usize].0 as u16 == id).then_some(slot as usize)
    }

    /// Aims again at a quarry that is in range, or has moved enough to matter from here.
    pub(super) fn follow(&mut self, other: usize, range: f32) {
        let (point, aimed) = (self.scene.position(other), self.orders.destinations[self.slot]);
        let distance = point.distance(self.scene.position(self.slot));
        let under_way = aimed.arrival.is_some() && !self.has_arrived();
        if !under_way || distance <= range || point.distance(aimed.point) > distance / 4.0 {
            self.walk(point, self.scene.levels[other], range);
        }
    }

    /// An agent that is in range already gets no order.
    pub(super) fn walk(&mut self, point: Vec2, level: i8, range: f32) {
        let slot = self.slot;
        if self.scene.levels[slot] == level && self.scene.position(slot).distance(point) <= range {
            return self.halt();
        }
        self.orders.destinations[slot].go(point, level, range, Arrival::Stand);
        self.orders.moves[slot] = MoveStatus::Routing;
        self.mind_mut().walking = true;
        (self.report)(slot, Outcome::Ordered);
    }

    pub(super) fn halt(&mut self) {
        if self.orders.destinations[self.slot].arrival.is_some() {
            self.orders.destinations[self.slot].stop();
            self.orders.moves[self.slot] = MoveStatus::Idle;
            (self.report)(self.slot, Outcome::Ordered);
        }
        self.mind_mut().walking = false;
    }

    pub(super) fn has_arrived(&self) -> bool {
        self.orders.destinations[self.slot].arrival.is_none()
            || self.orders.moves[self.slot] == MoveStatus::Arrived
    }
}
