//! At a place with a line: making for its tail, moving up, taking seats, and starting a batch.

use super::actor::Actor;
use crate::mind::journal::News;
use crate::mind::knowledge::Scene;
use crate::mind::lines::{Line, SPACING, Waiter};
use crate::mind::minds::Minds;
use crate::mind::places::NOBODY;
use crate::mind::state::{Claim, Phase, Setback};
use glam::Vec2;

/// Metres from the tail at which someone is in the line. One who has come to where the tail just was is
/// in it from the second.
const JOINING: [f32; 2] = [2.0, 6.0];
/// Metres from the tail at which someone can see that the line is too long.
const IN_VIEW: f32 = 12.0;
/// Metres from its place within which someone in a line stands.
const IN_PLACE: f32 = 0.35;
/// Seconds before the first in a line moves up, and what each further party adds.
const RIPPLE: [f32; 2] = [0.4, 0.12];
/// Seconds between looks at whether a batch can start.
const GLANCE: f32 = 0.5;
/// Seconds for which a batch with empty seats waits for more, and for someone to reach a seat.
const DWELL: f32 = 5.0;
const BOARDING: f32 = 20.0;
/// Metres from its seat within which a follower has reached it.
const SEATED: f32 = 1.0;
/// Metres from its leader's seat within which a follower makes for its own.
const NEARING: f32 = 5.0;

impl Minds {
    /// Has an agent's action looked at by a tick.
    pub(crate) fn stir(&mut self, slot: usize, tick: u32) {
        let wake = &mut self.known.minds[slot].wake;
        *wake = tick.min(*wake);
        self.stirred.push(slot as u32);
    }

    /// It may be someone's turn at a place now. Those behind in a line move up one after another.
    pub(crate) fn stir_queue(&mut self, scene: &Scene<'_>, place: u32) {
        let (places, tick) = (&self.known.places, scene.tick);
        let has_line = places.lines.contains_key(&place);
        for (waiter, ahead) in places.queue(place).zip(0_u32..) {
            let delay = if has_line && ahead > 0 {
                tick.steps(RIPPLE[0] + RIPPLE[1] * ahead as f32)
            } else {
                0
            };
            let wake = &mut self.known.minds[waiter as usize].wake;
            *wake = if delay == 0 { tick.index } else { (tick.index + delay).min(*wake) };
            self.stirred.push(waiter);
        }
    }

    /// The seat, or the place in a line, of the follower of this `rank` behind the leader in `slot`.
    pub fn station(&self, scene: &Scene<'_>, slot: usize, rank: usize) -> Option<Vec2> {
        let places = &self.known.places;
        match self.mind(slot)?.claim {
            Claim::InLine { place } => {
                let line = places.lines.get(&place)?;
                Some(line.point(line.waiters[line.find(slot)?.0].at + SPACING * rank as f32))
            }
            Claim::Seat { place, seat } => {
                let site = places.site(scene.map, place);
                let seats = places.seats[places.seats_of(place)].iter().zip(&site.slots);
                let is_near = scene.levels[slot] == site.level
                    && scene.position(slot).distance(site.slots[usize::from(seat)]) < NEARING;
                is_near.then(|| {
                    seats.filter(|it| it.0.holder as usize == slot).nth(rank).map(|it| *it.1)
                })?
            }
            _ => None,
        }
    }
}

impl Actor<'_, '_> {
    fn line(&self, place: u32) -> &Line {
        &self.minds.known.places.lines[&place]
    }

    fn line_mut(&mut self, place: u32) -> &mut Line {
        self.minds
            .known
            .places
            .lines
            .get_mut(&place)
            .expect("a claim on a line is on a place that has one")
    }

    /// Makes for the tail, and joins there. Returns whether it has.
    pub(super) fn approach_line(&mut self, place: u32) -> bool {
        let (scene, slot, line) = (self.scene, self.slot, self.line(place));
        let (people, at) = (scene.parties.people(slot), line.people() as f32 * SPACING);
        let (tail, level) = (line.point(at), self.minds.known.places.site(scene.map, place).level);
        let (position, order) = (scene.position(slot), self.orders.destinations[slot]);
        let (metres, has_set_out) = (position.distance(tail), self.mind().walking);
        let sees = metres <= IN_VIEW
            && scene.map.same_ground(position, [scene.levels[slot], level])
            && scene.map.in_sight(position, tail, level);
        let longest =
            self.minds.known.target_of(self.mind()).map_or(u32::MAX, |target| target.longest_line);
        if sees && !line.has_room(people, longest) {
            let news = News::QueueLeft { place, people: people as u8, ticks: 0, served: false };
            self.minds.journal.entries.push((scene.ids[slot], news));
            self.fail(Setback::LineTooLong);
            return false;
        } else if sees && metres <= JOINING[usize::from(has_set_out && self.has_arrived())] {
            let (since, clock) = (self.now, self.now + self.action().patience);
            self.line_mut(place).waiters.push_back(Waiter { slot: slot as u32, people, since, at });
            let mind = self.mind_mut();
            (mind.claim, mind.phase, mind.clock) =
                (Claim::InLine { place }, Phase::Queueing, clock);
            self.walk(tail, level, IN_PLACE);
            return true;
        } else if !has_set_out
            || self.has_arrived()
            || tail.distance(order.point) > (metres / 3.0).max(1.5)
        {
            self.walk(
                tail,
                level,
                if metres > JOINING[0] { 0.75 * JOINING[0] } else { metres / 2.0 },
            );
        }
        self.mind_mut().wake =
            self.mind().clock.min(self.now + scene.tick.steps((metres / 4.0).max(1.0)));
        false
    }

    /// Takes seats if it is this party's turn, or else moves up. Returns whether it has seats.
    pub(super) fn move_up(&mut self, place: u32, range: f32) -> bool {
        let (scene, slot, now) = (self.scene, self.slot, self.now);
        let Some((index, ahead)) = self.line(place).find(slot) else { return false };
        let (waiter, places) = (self.line(place).waiters[index], &mut self.minds.known.places);
        let is_empty =
            places.seats[places.seats_of(place)].iter().all(|seat| seat.holder == NOBODY);
        let is_its_turn = index == 0 && (is_empty || !places.lines[&place].is_running);
        if let Some(seat) =
            is_its_turn.then(|| places.claim(place, slot as u32, waiter.people, now)).flatten()
        {
            let line = self.line_mut(place);
            (line.is_running, line.last_admitted) = (false, now);
            line.waiters.pop_front();
            self.minds.stir_queue(scene, place);
            self.take_seat(place, seat, waiter.since, range);
            return true;
        }
        let (wanted, has_arrived) = (ahead as f32 * SPACING, self.has_arrived());
        self.mind_mut().walking &= !has_arrived;
        let level = self.minds.known.places.site(scene.map, place).level;
        // A corner is walked up to, and not cut.
        while self.line(place).waiters[index].at > wanted
            && (self.has_arrived()
                || !self.line(place).is_corner(self.line(place).waiters[index].at))
        {
            let line = self.line_mut(place);
            line.waiters[index].at = line.next_stop(line.waiters[index].at, wanted);
            let point = line.point(line.waiters[index].at);
            self.walk(point, level, IN_PLACE);
        }
        self.sleep();
        false
    }

    /// Whether the seat that it holds is one of a batch.
    pub(super) fn batch(&self) -> Option<u32> {
        let Claim::Seat { place, .. } = self.mind().claim else { return None };
        self.minds.known.places.lines.get(&place).filter(|line| line.is_batch).map(|_| place)
    }

    /// Starts everyone who has a seat, if it is time. Returns whether it was.
    pub(super) fn start_batch(&mut self, place: u32) -> bool {
        let (scene, line, places) = (self.scene, self.line(place), &self.minds.known.places);
        let (seats, site) = (places.seats_of(place), places.site(scene.map, place));
        let holder = |at: usize| {
            Some(places.seats[at].holder as usize).filter(|&slot| slot != NOBODY as usize)
        };
        let has_waited =
            |seconds: f32| self.now >= line.last_admitted.saturating_add(scene.tick.steps(seconds));
        let is_full = match line.waiters.front() {
            Some(next) => !places.can_seat(place, next.people, self.now),
            None => !places.can_seat(place, 1, self.now) || has_waited(DWELL),
        };
        let is_seated = |(at, seat): (usize, &Vec2)| {
            let Some(leader) = holder(at) else { return true };
            let rank = (seats.start..at).filter(|&other| holder(other) == Some(leader)).count();
            let follower =
                rank.checked_sub(1).and_then(|rank| scene.parties.followers(leader).get(rank));
            follower.map_or(!self.minds.known.minds[leader].walking, |&it| {
                scene.position(it as usize).distance(*seat) <= SEATED
            })
        };
        if !(is_full && (seats.clone().zip(&site.slots).all(is_seated) || has_waited(BOARDING))) {
            self.mind_mut().wake = self.mind().clock.min(self.now + scene.tick.steps(GLANCE));
            return false;
        }
        self.line_mut(place).is_running = true;
        let (ticks, mut people) = (self.duration(), 0);
        for at in seats {
            let slot = self.minds.known.places.seats[at].holder;
            people += u32::from(slot != NOBODY);
            if slot != NOBODY && self.minds.known.minds[slot as usize].phase != Phase::Performing {
                self.minds.begin_performing(scene, slot as usize, ticks);
                self.minds.stirred.push(slot);
            }
        }
        self.minds
            .journal
            .entries
            .push((scene.ids[self.slot], News::BatchStarted { place, people }));
        true
    }
}
