//! Who wanted to move and did not.

use super::landmark::{Landmark, Visit};
use super::person::{Person, entry, make_room};
use glam::Vec2;
use std::collections::BTreeMap;
use throng_layers::MoveStatus;

/// Metres along the route that count as getting somewhere.
const GAIN: f32 = 1.0;
/// Seconds without that gain, signals and queues apart, after which an agent is stuck.
pub(crate) const STUCK_AFTER: f64 = 60.0;
/// Seconds without it, signals and queues included, that make a long wait.
const LONG_WAIT: f64 = 120.0;
/// Seconds between looks at one agent's route.
const TURN: f64 = 2.9;

/// A stretch of time in which an agent has not yet gained a metre.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Stall {
    since: f64,
    from: Vec2,
    gained: f32,
    rerouted: bool,
}

impl Stall {
    fn beginning(since: f64, from: Vec2) -> Self {
        Self { since, from, gained: 0.0, rerouted: false }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Track {
    /// When the next three were seen, as a number of the samples.
    sample: u32,
    position: Vec2,
    landmark: Landmark,
    /// False while it has no route yet. An `Option` would take four bytes more.
    has_landmark: bool,
    order: u16,
    /// Whether it has wanted to move since then; and whether it has that, or been held.
    blocked: bool,
    waiting: bool,
    was_stuck: bool,
    waited_long: bool,
    had_no_route: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Progress {
    tracks: Vec<Track>,
    /// The seconds of each sample.
    times: Vec<f64>,
    /// By id: the stalls of being blocked and of waiting, for the few whose stalls are older than
    /// their last look.
    stalls: [BTreeMap<u32, Stall>; 2],
    /// Metres gained and seconds spent by those who wanted to move.
    walked: [f64; 2],
}

impl Progress {
    /// Looks at everyone's status, and at the route of each whose turn it is: `route` visits its
    /// points, and costs more than a tick of simulating the agent.
    pub(crate) fn sample(
        &mut self,
        people: &[Person],
        time: f64,
        route: impl Fn(&Person, &mut Visit<'_>),
    ) {
        let sample = self.times.len() as u32;
        self.times.push(time);
        make_room(&mut self.tracks, people);
        for person in people {
            let track = entry(&mut self.tracks, person.id);
            let moving = matches!(person.status, MoveStatus::Routing | MoveStatus::UnderWay);
            let held =
                person.queued || matches!(person.status, MoveStatus::AtSignal | MoveStatus::AtLink);
            track.had_no_route |= person.status == MoveStatus::NoRoute;
            track.blocked &= moving && !held;
            track.waiting &= moving || held;
            let new = !track.waiting || (!track.blocked && !held);
            let last_look = self.times[track.sample as usize];
            let elapsed = time - last_look;
            if !(moving || held) || !(new || elapsed >= TURN) {
                continue;
            }

            let since_last_look = Stall::beginning(last_look, track.position);
            let [blocked, waiting] =
                self.stalls.each_mut().map(|it| it.remove(&person.id).unwrap_or(since_last_look));
            let gain = track.look(person, |visit| route(person, visit));
            // Over a long gap only the slowest are still on the same route.
            if let Some(gain) = gain.filter(|_| track.blocked && elapsed <= 2.0 * TURN) {
                self.walked = [self.walked[0] + f64::from(gain), self.walked[1] + elapsed];
            }
            let mut stalls = [(track.blocked, blocked), (track.waiting, waiting)]
                .map(|(goes_on, it)| extend(goes_on.then_some(it), person.position, gain, time));
            // Moving up in a line does not end the wait.
            if person.queued && track.waiting && !track.blocked {
                stalls[1] = waiting;
            }
            for (kept, stall) in self.stalls.iter_mut().zip(stalls) {
                if stall != Stall::beginning(time, person.position) {
                    kept.insert(person.id, stall);
                }
            }
            track.was_stuck |= time - stalls[0].since >= STUCK_AFTER;
            track.waited_long |= time - stalls[1].since > LONG_WAIT;
            (track.blocked, track.waiting, track.sample) = (!held, true, sample);
        }
    }

    /// The ids of the agents that were ever stuck.
    pub(crate) fn stuck(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.tracks).filter(|(_, track)| track.was_stuck).map(|(id, _)| id)
    }

    /// Each agent that was stuck at its last look, and the seconds from and to which it got nowhere.
    pub(crate) fn jams(&self) -> impl Iterator<Item = (u32, [f64; 2])> {
        let last_look = |id: u32| self.times[self.tracks[id as usize].sample as usize];
        let spans = self.stalls[0].iter().map(move |(&id, it)| (id, [it.since, last_look(id)]));
        spans.filter(|(_, [from, to])| to - from >= STUCK_AFTER)
    }

    /// Metres per second along the route, among those who wanted to move.
    pub(crate) fn speed(&self) -> Option<f64> {
        let [metres, seconds] = self.walked;
        (seconds > 0.0).then(|| (metres / seconds).max(0.0))
    }

    pub(crate) fn long_waits(&self) -> u64 {
        self.tracks.iter().filter(|track| track.waited_long).count() as u64
    }

    pub(crate) fn without_route(&self) -> u64 {
        self.tracks.iter().filter(|track| track.had_no_route).count() as u64
    }
}

impl Track {
    /// Metres gained since the last look; `None` if the route changed, which is not walking.
    fn look(&mut self, person: &Person, route: impl FnOnce(&mut Visit<'_>)) -> Option<f32> {
        let same_order = std::mem::replace(&mut self.order, person.order) == person.order;
        let moved =
            std::mem::replace(&mut self.position, person.position).distance(person.position);
        let old = (std::mem::take(&mut self.has_landmark) && same_order).then_some(self.landmark);
        if person.status == MoveStatus::Routing {
            return (same_order && old.is_none()).then_some(0.0);
        }
        let (gain, landmark) = Landmark::renew(old, moved, person, route);
        (self.landmark, self.has_landmark) = (landmark, true);
        match old {
            Some(_) => gain,
            // It stood waiting for its route, and has set off along it since.
            None => same_order.then_some(moved),
        }
    }
}

/// Continues a stall, or begins another if the agent got somewhere. Across a change of route only
/// the distance covered can tell, so that giving orders again and again cannot hide a jam.
fn extend(stall: Option<Stall>, position: Vec2, gain: Option<f32>, time: f64) -> Stall {
    stall
        .map(|stall| Stall {
            gained: stall.gained + gain.unwrap_or(0.0),
            rerouted: stall.rerouted || gain.is_none(),
            ..stall
        })
        .filter(|stall| stall.gained < GAIN)
        .filter(|stall| !stall.rerouted || stall.from.distance(position) < GAIN)
        .unwrap_or(Stall::beginning(time, position))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stuck agents and long waits after `seconds` of one agent as `at` describes it.
    fn watch(seconds: u16, at: impl Fn(u16) -> Person) -> (usize, u64) {
        let mut progress = Progress::default();
        for second in 0..=seconds {
            progress.sample(&[at(second)], f64::from(second), |_, visit| {
                let _ = visit(Vec2::X * 500.0);
            });
        }
        (progress.stuck().count(), progress.long_waits())
    }

    fn walker(x: f32) -> Person {
        Person { status: MoveStatus::UnderWay, ..Person::at(3, x, 0.0) }
    }

    #[test]
    fn under_a_metre_in_a_minute_is_stuck_and_more_is_not() {
        assert_eq!(watch(59, |_| walker(0.0)), (0, 0));
        assert_eq!(watch(61, |second| walker(f32::from(second) * 0.015)), (1, 0));
        assert_eq!(watch(300, |second| walker(f32::from(second) * 0.02)), (0, 0));
    }

    #[test]
    fn dithering_and_being_carried_sideways_are_stuck() {
        assert_eq!(watch(61, |second| walker(f32::from(second % 2) * 0.8)), (1, 0));
        let sideways = |second| Person { position: Vec2::Y * f32::from(second), ..walker(0.0) };
        assert_eq!(watch(61, sideways), (1, 0));
    }

    #[test]
    fn new_orders_neither_hide_a_jam_nor_make_one() {
        assert_eq!(watch(61, |order| Person { order, ..walker(0.0) }), (1, 0));
        let chasing = |order| Person { order, ..walker(f32::from(order)) };
        assert_eq!(watch(200, chasing), (0, 0));
    }

    #[test]
    fn a_wait_for_a_route_counts_as_time_and_the_route_itself_as_no_loss() {
        let mut progress = Progress::default();
        for (time, x, status) in [
            (0.0, 0.0, MoveStatus::Routing),
            (3.0, 0.0, MoveStatus::Routing),
            (6.0, 3.0, MoveStatus::UnderWay),
            (9.0, 6.0, MoveStatus::UnderWay),
        ] {
            progress.sample(&[Person { status, ..walker(x) }], time, |_, visit| {
                let turn = (status == MoveStatus::UnderWay).then_some(Vec2::X * 40.0);
                let _ = turn.into_iter().chain([Vec2::new(40.0, 5.0)]).try_for_each(visit);
            });
        }
        assert_eq!(progress.speed(), Some(6.0 / 9.0));
    }

    #[test]
    fn signals_and_queues_are_long_waits_but_not_jams() {
        assert_eq!(watch(125, |_| Person { status: MoveStatus::AtSignal, ..walker(0.0) }), (0, 1));
        assert_eq!(watch(125, |_| Person { queued: true, ..walker(0.0) }), (0, 1));
        assert_eq!(watch(300, |_| Person::at(0, 0.0, 0.0)), (0, 0));
    }
}
