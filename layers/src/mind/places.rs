//! Smart objects: who holds each slot of each place, and who waits for one.
//!
//! A place's slots are called seats here, since a *slot* is where an agent is stored.

use super::nearby::Nearby;
use crate::Random;
use crate::behaviour::logic::{LONGEST_QUEUE, Logic, Target, TargetKind};
use crate::map::Map;
use glam::Vec2;

pub(crate) const NOBODY: u32 = u32::MAX;
/// Metres that someone would rather walk than have one more person ahead of them.
const DETOUR_PER_WAITER: f32 = 20.0;
/// Metres between the spots where people wait, and from any seat.
const SPACING: f32 = 0.9;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Seat {
    /// An agent's slot.
    pub(crate) holder: u32,
    /// The tick at which what it offers has grown back.
    pub(crate) ready: u32,
}

#[derive(Clone, Copy, Debug)]
struct Venue {
    first_seat: u32,
    /// The slot of the agent who has waited longest.
    head: u32,
    seats: u16,
    /// A bit for each waiting spot that is taken.
    spots: u16,
}

#[derive(Debug)]
pub(crate) struct Places {
    venues: Vec<Venue>,
    pub(crate) seats: Vec<Seat>,
    /// For each target, the places of its kind.
    pub(crate) by_target: Vec<Nearby<u32>>,
    /// The links of every queue, and the first of those that are not in use.
    waiters: Vec<Waiter>,
    unused: u32,
}

impl Places {
    pub(crate) fn new(map: &Map, logic: &Logic) -> Self {
        let mut total = 0;
        let venue = |place: &crate::map::Place| {
            let seats = u16::try_from(place.slots.len()).unwrap_or(u16::MAX);
            total += u32::from(seats);
            Venue { first_seat: total - u32::from(seats), head: NOBODY, seats, spots: 0 }
        };
        let venues = map.places().iter().map(venue).collect();
        let grid = |target: &Target| {
            let mut grid = Nearby::default();
            if let TargetKind::Place { kind, .. } = &target.finds {
                let places = map.places().iter().zip(0..).filter(|(place, _)| place.kind == *kind);
                grid.fill(places.map(|(place, index)| (place.slots[0], index)));
            }
            grid
        };
        let seats = vec![Seat { holder: NOBODY, ready: 0 }; total as usize];
        Self {
            venues,
            seats,
            by_target: logic.targets.iter().map(grid).collect(),
            waiters: vec![],
            unused: NOBODY,
        }
    }

    pub(crate) fn len(&self) -> u32 {
        self.venues.len() as u32
    }

    pub(crate) fn seats_of(&self, place: u32) -> std::ops::Range<usize> {
        let venue = &self.venues[place as usize];
        venue.first_seat as usize..venue.first_seat as usize + usize::from(venue.seats)
    }

    fn free(&self, place: u32, now: u32) -> impl Iterator<Item = u16> {
        let seats = self.seats[self.seats_of(place)].iter().zip(0..=u16::MAX);
        seats.filter(move |(seat, _)| seat.holder == NOBODY && seat.ready <= now).map(|it| it.1)
    }

    /// Metres of walking that a newcomer's wait is worth; `None` if the queue is full.
    pub(crate) fn crowding(&self, place: u32, queue: u8, now: u32) -> Option<f32> {
        let waiting = self.venues[place as usize].spots.count_ones();
        if self.free(place, now).nth(waiting as usize).is_some() {
            return Some(0.0);
        }
        (waiting < u32::from(queue)).then(|| DETOUR_PER_WAITER * (waiting + 1) as f32)
    }

    /// The first tick after `now` at which a depleted seat has grown back.
    pub(crate) fn next_ready(&self, place: u32, now: u32) -> Option<u32> {
        self.seats[self.seats_of(place)]
            .iter()
            .map(|seat| seat.ready)
            .filter(|&ready| ready > now)
            .min()
    }

    /// The slots of those who wait, longest first.
    pub(crate) fn queue(&self, place: u32) -> impl Iterator<Item = u32> {
        self.links(place).map(|link| self.waiters[link].slot)
    }

    fn links(&self, place: u32) -> impl Iterator<Item = usize> {
        let some = |link: u32| (link != NOBODY).then_some(link as usize);
        let head = some(self.venues[place as usize].head);
        std::iter::successors(head, move |&link| some(self.waiters[link].behind))
    }

    /// Makes room for so many to queue at once.
    pub(crate) fn reserve(&mut self, waiters: usize) {
        self.waiters.reserve(waiters.saturating_sub(self.waiters.len()));
    }

    /// Takes a free seat, unless those who came first need it.
    pub(crate) fn claim(&mut self, place: u32, slot: u32, now: u32) -> Option<u16> {
        let ahead = self.queue(place).take_while(|&other| other != slot).count();
        let seat = self.free(place, now).nth(ahead)?;
        self.seat(place, seat).holder = slot;
        Some(seat)
    }

    pub(crate) fn seat(&mut self, place: u32, seat: u16) -> &mut Seat {
        let first = self.seats_of(place).start;
        &mut self.seats[first + usize::from(seat)]
    }

    /// The nearest waiting spot that nobody has.
    pub(crate) fn free_spot(&self, place: u32) -> Option<u16> {
        let spot = self.venues[place as usize].spots.trailing_ones();
        (spot < u32::from(LONGEST_QUEUE)).then_some(spot as u16)
    }

    pub(crate) fn join(&mut self, place: u32, slot: u32, spot: u16) {
        if self.unused == NOBODY {
            self.unused = self.waiters.len() as u32;
            self.waiters.push(Waiter { slot, behind: NOBODY });
        }
        let (link, waiter) = (self.unused, Waiter { slot, behind: NOBODY });
        self.unused = std::mem::replace(&mut self.waiters[link as usize], waiter).behind;
        match self.links(place).last() {
            Some(last) => self.waiters[last].behind = link,
            None => self.venues[place as usize].head = link,
        }
        self.venues[place as usize].spots |= 1 << spot;
    }

    pub(crate) fn leave(&mut self, place: u32, slot: u32, spot: u16) {
        let ahead = self.links(place).take_while(|&link| self.waiters[link].slot != slot).last();
        let link = ahead.map_or(self.venues[place as usize].head, |it| self.waiters[it].behind);
        let unused = std::mem::replace(&mut self.unused, link);
        let next = std::mem::replace(&mut self.waiters[link as usize].behind, unused);
        match ahead {
            Some(ahead) => self.waiters[ahead].behind = next,
            None => self.venues[place as usize].head = next,
        }
        self.venues[place as usize].spots &= !(1 << spot);
    }
}

/// Where the waiter with spot number `spot` stands: clear of the seats and of every lower spot,
/// and in sight of the place. `None` when there is no room.
pub(crate) fn waiting_point(map: &Map, place: u32, spot: u16) -> Option<Vec2> {
    const TRIES: u32 = 96;
    let venue = &map.places()[place as usize];
    let mut random = Random::keyed(0, "queue", &[place]);
    let mut spots = [Vec2::ZERO; LONGEST_QUEUE as usize];
    let mut found = 0;
    for attempt in 0..TRIES {
        let (centre, reach) = (venue.slots[0], 2.0 + attempt as f32 / 8.0);
        let Some(point) = map.random_point_near(centre, venue.level, reach, &mut random) else {
            continue;
        };
        let mut taken = venue.slots.iter().chain(&spots[..found]);
        if taken.all(|other| other.distance(point) >= SPACING)
            && map.in_sight(centre, point, venue.level)
        {
            if found == usize::from(spot) {
                return Some(point);
            }
            (spots[found], found) = (point, found + 1);
        }
    }
    None
}

/// One link of a queue.
#[derive(Clone, Copy, Debug)]
struct Waiter {
    slot: u32,
    behind: u32,
}
