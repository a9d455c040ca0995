//! Smart objects: who holds each slot of each place, and who waits for one.
//!
//! A place's slots are called seats here, since a *slot* is where an agent is stored.

use super::exits::ExitField;
use super::lines::Line;
use super::nearby::Nearby;
use super::sites::{Service, Site};
use crate::behaviour::logic::{LONGEST_QUEUE, Logic, Target, TargetKind};
use crate::map::{Map, Place};
use crate::{Random, Tick};
use glam::Vec2;
use std::collections::BTreeMap;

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
    /// For each target, the open places of its kind.
    pub(crate) by_target: Vec<Nearby<u32>>,
    /// For each target that finds an exit, the way to the nearest.
    pub(crate) exits: Vec<ExitField>,
    /// The places that have a line. Their waiters are there, and not in a queue.
    pub(crate) lines: BTreeMap<u32, Line>,
    /// The places that are not as the map has them.
    pub(crate) sites: BTreeMap<u32, Site>,
    /// Metres: the farthest that any seat is from its place's first.
    spread: f32,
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

        let lines = (0..)
            .zip(map.places())
            .filter_map(|(index, place)| Some((index, Line::of(map, place)?)));
        let mut places = Self {
            venues,
            seats: vec![Seat { holder: NOBODY, ready: 0 }; total as usize],
            by_target: vec![Nearby::default(); logic.targets.len()],
            exits: vec![ExitField::default(); logic.targets.len()],
            lines: lines.collect(),
            sites: BTreeMap::new(),
            spread: map.places().iter().map(spread).fold(0.0, f32::max),
            waiters: vec![],
            unused: NOBODY,
        };
        places.index(map, logic, None);
        places
    }

    /// Lists the open places for each target, or for those that look for one kind.
    fn index(&mut self, map: &Map, logic: &Logic, only: Option<&str>) {
        for (number, target) in logic.targets.iter().enumerate() {
            let (TargetKind::Place { kind, .. } | TargetKind::Exit(kind)) = &target.finds else {
                continue;
            };
            if only.is_some_and(|only| only != kind) {
                continue;
            }
            let all = (0..self.len()).map(|index| (index, self.site(map, index)));
            let open: Vec<_> = all
                .filter(|(index, place)| {
                    place.kind == *kind && self.service(*index) == Service::Open
                })
                .map(|(index, place)| (index, place.slots[0], place.level))
                .collect();
            self.by_target[number].fill(open.iter().map(|&(index, point, _)| (point, index)));
            if let TargetKind::Exit(_) = target.finds {
                self.exits[number] = ExitField::new(map, open.into_iter());
            }
        }
    }

    /// A place as it is now.
    #[inline]
    pub(crate) fn site<'a>(&'a self, map: &'a Map, place: u32) -> &'a Place {
        self.sites.get(&place).map_or_else(|| &map.places()[place as usize], |site| &site.place)
    }

    #[inline]
    pub(crate) fn service(&self, place: u32) -> Service {
        self.sites.get(&place).map_or(Service::Open, |site| site.service)
    }

    /// Adds a place, or changes one that nobody has a claim on.
    pub(crate) fn set_site(&mut self, map: &Map, logic: &Logic, site: Site) {
        let (index, kind, seats) = (site.index, site.place.kind.clone(), site.place.slots.len());
        if index == self.len() {
            self.venues.push(Venue {
                first_seat: self.seats.len() as u32,
                head: NOBODY,
                seats: seats as u16,
                spots: 0,
            });
            self.seats.resize(self.seats.len() + seats, Seat { holder: NOBODY, ready: 0 });
        }
        self.lines.remove(&index);
        self.lines.extend(
            Line::of(map, &site.place)
                .filter(|_| site.service != Service::Removed)
                .map(|line| (index, line)),
        );
        self.spread = self.spread.max(spread(&site.place));
        self.sites.insert(index, site);
        self.index(map, logic, Some(&kind));
    }

    /// The open places that may have a seat in a box, some perhaps twice.
    pub(crate) fn near(&self, [low, high]: [Vec2; 2]) -> impl Iterator<Item = u32> {
        let reach = self.spread + 1.0;
        self.by_target.iter().flat_map(move |grid| grid.within([low - reach, high + reach]))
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

    /// The seats that a party takes at a place: one each, or all that can be used if those are fewer.
    #[inline]
    fn seats_for(&self, place: u32, people: u32) -> usize {
        let usable = || {
            self.seats[self.seats_of(place)].iter().filter(|seat| seat.ready != Tick::NEVER).count()
        };
        if people == 1 { 1 } else { usable().clamp(1, people as usize) }
    }

    /// Whether a party could take its seats now.
    pub(crate) fn can_seat(&self, place: u32, people: u32, now: u32) -> bool {
        self.free(place, now).nth(self.seats_for(place, people) - 1).is_some()
    }

    /// Metres of walking that the wait of so many newcomers is worth; `None` if they may not join.
    #[inline]
    pub(crate) fn crowding(
        &self,
        place: u32,
        target: &Target,
        people: u32,
        now: u32,
    ) -> Option<f32> {
        let TargetKind::Place { queue, .. } = target.finds else { return Some(0.0) };
        if let Some(line) = self.lines.get(&place) {
            let rounds = line.people() as f32 / self.seats_of(place).len() as f32;
            let is_usable =
                self.seats[self.seats_of(place)].iter().any(|seat| seat.ready != Tick::NEVER);
            return (is_usable && line.has_room(people, target.longest_line))
                .then_some(DETOUR_PER_WAITER * rounds);
        }
        let waiting = self.venues[place as usize].spots.count_ones();
        if self.free(place, now).nth(waiting as usize + self.seats_for(place, people) - 1).is_some()
        {
            return Some(0.0);
        }
        (waiting < u32::from(queue)
            && self.seats[self.seats_of(place)].iter().any(|seat| seat.ready != Tick::NEVER))
        .then(|| DETOUR_PER_WAITER * (waiting + 1) as f32)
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
        let line = self.lines.get(&place).into_iter().flat_map(|line| &line.waiters);
        self.links(place).map(|link| self.waiters[link].slot).chain(line.map(|waiter| waiter.slot))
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

    /// Takes free seats for a party, unless those who came first need them, and returns the first.
    pub(crate) fn claim(&mut self, place: u32, slot: u32, people: u32, now: u32) -> Option<u16> {
        let ahead = self.queue(place).take_while(|&other| other != slot).count();
        let mut seat = 0;
        for more in (0..self.seats_for(place, people)).rev() {
            seat = self.free(place, now).nth(ahead + more)?;
            self.seat(place, seat).holder = slot;
        }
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

fn spread(place: &Place) -> f32 {
    place.slots.iter().map(|slot| slot.distance(place.slots[0])).fold(0.0, f32::max)
}

/// Where the waiter with spot number `spot` stands: clear of the seats and of every lower spot,
/// and in sight of the place. `None` when there is no room.
pub(crate) fn waiting_point(map: &Map, (place, venue): (u32, &Place), spot: u16) -> Option<Vec2> {
    const TRIES: u32 = 96;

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
