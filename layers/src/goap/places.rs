//! Smart objects: who holds each slot of each place, and who waits for one.
//!
//! A place's slots are called seats here, since a *slot* is where an agent is stored.

use super::compile::{Logic, Quest};
use super::nearby::Nearby;
use crate::Random;
use crate::map::Map;
use glam::Vec2;

pub(super) const NOBODY: u32 = u32::MAX;
pub(super) const LONGEST_QUEUE: u8 = 16;
/// Metres that someone would rather walk than have one more person ahead of them.
const DETOUR_PER_WAITER: f32 = 20.0;
/// Metres between the spots where people wait, and from any seat.
const SPACING: f32 = 0.9;

#[derive(Clone, Copy, Debug)]
pub(super) struct Seat {
    /// An agent's slot.
    pub(super) holder: u32,
    /// The tick at which what it offers has grown back.
    pub(super) ready: u32,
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
pub(super) struct Places {
    venues: Vec<Venue>,
    pub(super) seats: Vec<Seat>,
    /// For each target, the places of its kind.
    pub(super) by_target: Vec<Nearby>,
    /// For each waiting agent's slot, the one behind it.
    pub(super) behind: Vec<u32>,
}

impl Places {
    pub(super) fn new(map: &Map, logic: &Logic) -> Self {
        let mut total = 0;
        let venue = |place: &crate::map::Place| {
            let seats = u16::try_from(place.slots.len()).unwrap_or(u16::MAX);
            total += u32::from(seats);
            Venue { first_seat: total - u32::from(seats), head: NOBODY, seats, spots: 0 }
        };
        let venues = map.places().iter().map(venue).collect();
        let grid = |target: &super::compile::Target| {
            let mut grid = Nearby::default();
            if let Quest::Place { kind, .. } = &target.finds {
                let places = map.places().iter().zip(0..).filter(|(place, _)| place.kind == *kind);
                grid.fill(places.map(|(place, index)| (place.slots[0], index)));
            }
            grid
        };
        let seats = vec![Seat { holder: NOBODY, ready: 0 }; total as usize];
        Self { venues, seats, by_target: logic.targets.iter().map(grid).collect(), behind: vec![] }
    }

    pub(super) fn len(&self) -> u32 {
        self.venues.len() as u32
    }

    pub(super) fn seats_of(&self, place: u32) -> std::ops::Range<usize> {
        let venue = &self.venues[place as usize];
        venue.first_seat as usize..venue.first_seat as usize + usize::from(venue.seats)
    }

    fn free(&self, place: u32, now: u32) -> impl Iterator<Item = u16> {
        let seats = self.seats[self.seats_of(place)].iter().zip(0..=u16::MAX);
        seats.filter(move |(seat, _)| seat.holder == NOBODY && seat.ready <= now).map(|it| it.1)
    }

    /// Metres of walking that a newcomer's wait is worth; `None` if the queue is full.
    pub(super) fn crowding(&self, place: u32, queue: u8, now: u32) -> Option<f32> {
        let waiting = self.venues[place as usize].spots.count_ones();
        if self.free(place, now).nth(waiting as usize).is_some() {
            return Some(0.0);
        }
        (waiting < u32::from(queue)).then(|| DETOUR_PER_WAITER * (waiting + 1) as f32)
    }

    /// The slots of those who wait, longest first.
    pub(super) fn queue(&self, place: u32) -> impl Iterator<Item = u32> {
        let somebody = |slot: u32| (slot != NOBODY).then_some(slot);
        let head = somebody(self.venues[place as usize].head);
        std::iter::successors(head, move |&slot| somebody(self.behind[slot as usize]))
    }

    /// Takes a free seat, unless those who came first need it.
    pub(super) fn claim(&mut self, place: u32, slot: u32, now: u32) -> Option<u16> {
        let ahead = self.queue(place).take_while(|&other| other != slot).count();
        let seat = self.free(place, now).nth(ahead)?;
        self.seat(place, seat).holder = slot;
        Some(seat)
    }

    pub(super) fn seat(&mut self, place: u32, seat: u16) -> &mut Seat {
        let first = self.seats_of(place).start;
        &mut self.seats[first + usize::from(seat)]
    }

    /// The nearest waiting spot that nobody has.
    pub(super) fn free_spot(&self, place: u32) -> Option<u16> {
        let spot = self.venues[place as usize].spots.trailing_ones();
        (spot < u32::from(LONGEST_QUEUE)).then_some(spot as u16)
    }

    pub(super) fn join(&mut self, place: u32, slot: u32, spot: u16) {
        match self.queue(place).last() {
            Some(last) => self.behind[last as usize] = slot,
            None => self.venues[place as usize].head = slot,
        }
        self.behind[slot as usize] = NOBODY;
        self.venues[place as usize].spots |= 1 << spot;
    }

    pub(super) fn leave(&mut self, place: u32, slot: u32, spot: u16) {
        let next = self.behind[slot as usize];
        match self.queue(place).take_while(|&other| other != slot).last() {
            Some(ahead) => self.behind[ahead as usize] = next,
            None => self.venues[place as usize].head = next,
        }
        self.venues[place as usize].spots &= !(1 << spot);
    }
}

/// Where the waiter with spot number `spot` stands: clear of the seats and of every lower spot,
/// and in sight of the place. `None` when there is no room.
pub(super) fn waiting_point(map: &Map, place: u32, spot: u16) -> Option<Vec2> {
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
