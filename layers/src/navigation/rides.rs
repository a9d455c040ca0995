//! Lifts, escalators, ladders and jumps: who is bound for one, who waits, and who is on it.
//!
//! The lane graph says which link a trip takes first, whatever the navigation. The router then leads
//! only to that link, and the agent is routed again from its other end.

use super::lanes::search::{Query, Search};
use super::router::Trip;
use crate::map::{Link, LinkKind, Map};
use crate::{Archive, Problem, Tick, Work};
use glam::Vec2;
use std::collections::VecDeque;

/// Metres from a link's end within which someone can step on.
const BOARDING: f32 = 2.5;
/// Metres from it at which the first in line stands, and square metres for each behind.
const HEAD: f32 = 0.8;
const ROOM_EACH: f32 = 0.45;
/// Seconds for which a lift holds its doors for more.
const DWELL: f32 = 2.0;

/// A link, and which way it is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Passage(u32);

impl Passage {
    /// An index into the map's links.
    pub fn link(self) -> usize {
        (self.0 >> 1) as usize
    }

    /// The index of the end that it starts from.
    pub fn side(self) -> usize {
        (self.0 & 1) as usize
    }

    /// The point and level at which it starts, and those at which it ends.
    pub fn ends(self, map: &Map) -> [(Vec2, i8); 2] {
        let link = &map.plan().links[self.link()];
        [self.side(), 1 - self.side()].map(|end| (link.ends[end], link.levels[end]))
    }
}

/// Where an agent stands with links.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Stage {
    #[default]
    Walking,
    Bound(Passage),
    /// With the number that were ahead of it, when it was last told.
    Waiting(Passage, u32),
    Riding(Passage),
    /// It needs a route from where it got off.
    Landed,
}

/// Someone on a link.
#[derive(Clone, Copy, Debug)]
pub struct Rider {
    /// Who.
    pub slot: u32,
    /// On what.
    pub passage: Passage,
    /// The tick on which it got on.
    pub began: u32,
    /// The tick from which it may get off.
    pub ends: u32,
}

#[derive(Clone, Debug, Default)]
struct Traffic {
    /// At each end: slots, with the tick on which each came.
    queues: [VecDeque<(u32, u32)>; 2],
    riders: Vec<Rider>,
    /// The tick from which the next may start.
    free_at: u32,
    /// The end that a lift is at, or bound for.
    car: usize,
}

/// Every link's queues and riders. On a map with no link it holds nothing.
#[derive(Default)]
pub struct Rides {
    stages: Vec<Stage>,
    traffic: Vec<Traffic>,
    search: Option<Search>,
    closed: Vec<bool>,
}

impl std::fmt::Debug for Rides {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.traffic.fmt(f)
    }
}

/// Metres from a link's end at which someone with so many ahead stands.
pub(super) fn place_in_line(ahead: u32) -> f32 {
    (HEAD * HEAD + ahead as f32 * ROOM_EACH * std::f32::consts::FRAC_2_PI).sqrt()
}

impl Rides {
    /// With nobody on the map yet.
    pub fn new(map: &Map) -> Self {
        let traffic = vec![Traffic::default(); map.plan().links.len()];
        let search = (!traffic.is_empty()).then(|| Search::new(map));
        let closed = vec![false; search.as_ref().map_or(0, |_| map.lanes().len())];
        Self { stages: Vec::new(), traffic, search, closed }
    }

    /// Whether the map has no link.
    pub fn is_empty(&self) -> bool {
        self.traffic.is_empty()
    }

    #[inline]
    pub(super) fn stage(&self, slot: usize) -> Stage {
        self.stages.get(slot).copied().unwrap_or_default()
    }

    /// The ride that the agent in `slot` is on.
    #[inline]
    pub fn rider(&self, slot: usize) -> Option<&Rider> {
        let Stage::Riding(passage) = self.stage(slot) else { return None };
        self.traffic[passage.link()].riders.iter().find(|rider| rider.slot as usize == slot)
    }

    /// Everyone who is on a link.
    pub fn riders(&self) -> impl Iterator<Item = &Rider> {
        self.traffic.iter().flat_map(|traffic| &traffic.riders)
    }

    pub(super) fn waiting_for(&self, passage: Passage) -> u32 {
        self.traffic[passage.link()].queues[passage.side()].len() as u32
    }

    /// Takes the set of closed lanes. Those who wait for a link that has closed are routed again.
    pub fn set_closed(&mut self, map: &Map, closed: &[bool]) {
        if self.is_empty() {
            return;
        }
        self.closed.copy_from_slice(closed);
        for slot in 0..self.stages.len() {
            if let Stage::Bound(passage) | Stage::Waiting(passage, _) = self.stages[slot]
                && closed[map.plan().streets.len() + passage.link()]
            {
                self.land(slot);
            }
        }
    }

    /// Takes the agent in `slot` out of any queue or link, and makes room for it if it is new.
    pub fn forget(&mut self, slot: usize) {
        if self.is_empty() {
            return;
        }
        self.stages.resize(self.stages.len().max(slot + 1), Stage::Walking);
        match std::mem::take(&mut self.stages[slot]) {
            Stage::Waiting(it, _) => {
                self.traffic[it.link()].queues[it.side()].retain(|it| it.0 as usize != slot)
            }
            Stage::Riding(it) => {
                self.traffic[it.link()].riders.retain(|it| it.slot as usize != slot)
            }
            _ => {}
        }
    }

    /// The agent in `slot` has got off.
    pub fn land(&mut self, slot: usize) {
        self.forget(slot);
        self.stages[slot] = Stage::Landed;
    }

    /// Lets the agent in `slot` off from `tick`. Returns whether it is on a link.
    pub fn finish(&mut self, slot: usize, tick: u32) -> bool {
        let Stage::Riding(passage) = self.stage(slot) else { return false };
        let riders = self.traffic[passage.link()].riders.iter_mut();
        riders.filter(|rider| rider.slot as usize == slot).for_each(|rider| rider.ends = tick);
        true
    }

    /// Finds the first link on the best way for a trip, if it has one.
    pub(super) fn choose(&mut self, map: &Map, slot: usize, trip: &Trip, work: &mut Work) {
        self.forget(slot);
        let Some(search) = &mut self.search else { return };
        let query = Query::new(map, &self.closed, trip).filter(|query| !query.is_local(map));
        let Some(query) = query else { return };
        let (links, expansions) = search.run(map, &self.closed, &Query { rides: true, ..query });
        work.route_expansions += u64::from(expansions);
        if let Some(link) = links.iter().find(|&&link| map.graph.lane(Link(link)).is_ride) {
            self.stages[slot] = Stage::Bound(Passage(link - 2 * map.plan().streets.len() as u32));
        }
    }

    pub(super) fn join(&mut self, slot: usize, now: u32) {
        if let Stage::Bound(passage) = self.stage(slot) {
            self.stages[slot] = Stage::Waiting(passage, self.waiting_for(passage));
            self.traffic[passage.link()].queues[passage.side()].push_back((slot as u32, now));
        }
    }

    /// Starts everyone whose turn it is and who is close enough, and lists them in `started`. A party gets
    /// on together: `companions` gives those whom someone leads.
    pub fn board<I: Iterator<Item = u32> + Clone>(
        &mut self,
        map: &Map,
        tick: &Tick,
        position: impl Fn(usize) -> Vec2,
        companions: impl Fn(usize) -> I,
        started: &mut Vec<Rider>,
    ) {
        let now = tick.index;
        for (at, (traffic, link)) in (0..).zip(self.traffic.iter_mut().zip(&map.plan().links)) {
            if now < traffic.free_at || traffic.queues.iter().all(VecDeque::is_empty) {
                continue;
            }
            let (ticks, is_lift) = (tick.steps(link.seconds), link.kind == LinkKind::Lift);
            let is_ready = |side: usize, slot: u32| {
                position(slot as usize).distance(link.ends[side]) <= BOARDING
            };
            let ready =
                |side: usize| traffic.queues[side].iter().filter(move |it| is_ready(side, it.0));
            let since = [0, 1].map(|side| ready(side).next().map_or(Tick::NEVER, |it| it.1));
            let (side, seats) = match is_lift {
                true if !traffic.riders.is_empty() => continue,
                true => (traffic.car, link.capacity as usize),
                false => (usize::from(since[1] < since[0]), 1),
            };
            let is_blocked = traffic.riders.len() >= link.capacity as usize
                || traffic.riders.iter().any(|rider| rider.passage.side() != side);
            let dwells = is_lift
                && since[side] != Tick::NEVER
                && now < since[side] + tick.steps(DWELL)
                && ready(side).map(|it| 1 + companions(it.0 as usize).count()).sum::<usize>()
                    < seats;
            if is_blocked || dwells || since == [Tick::NEVER; 2] {
                continue;
            }
            let (passage, first) = (Passage(2 * at + side as u32), traffic.riders.len());
            let ends = if link.ended_by_game { Tick::NEVER } else { now + ticks };
            traffic.queues[side].retain(|&(slot, _)| {
                let (party, aboard) = (
                    std::iter::once(slot).chain(companions(slot as usize)),
                    traffic.riders.len() - first,
                );
                let starts = (aboard == 0 || aboard + party.clone().count() <= seats)
                    && is_ready(side, slot);
                traffic.riders.extend(party.filter(|_| starts).map(|slot| Rider {
                    slot,
                    passage,
                    began: now,
                    ends,
                }));
                !starts
            });
            started.extend(&traffic.riders[first..]);
            traffic.riders[first..]
                .iter()
                .for_each(|it| self.stages[it.slot as usize] = Stage::Riding(passage));
            for (ahead, &(slot, _)) in (0..).zip(&traffic.queues[side]) {
                self.stages[slot as usize] = Stage::Waiting(passage, ahead);
            }
            let headway = ticks / link.capacity * (traffic.riders.len() - first) as u32;
            (traffic.car, traffic.free_at) =
                (1 - side, now + if is_lift { ticks } else { headway });
        }
    }

    /// Writes each agent's stage, and each link's queues and riders in order.
    pub fn save(&self, archive: &mut Archive) {
        let words = self.stages.iter().flat_map(|stage| match *stage {
            Stage::Walking => [0, 0, 0],
            Stage::Bound(passage) => [1, passage.0, 0],
            Stage::Waiting(passage, ahead) => [2, passage.0, ahead],
            Stage::Riding(passage) => [3, passage.0, 0],
            Stage::Landed => [4, 0, 0],
        });
        archive.put("rides.stages", words);
        let waiting =
            self.traffic.iter().flat_map(|it| it.queues.iter().flatten()).map(|it| [it.0, it.1, 0]);
        archive.put(
            "rides.people",
            waiting.chain(self.riders().map(|it| [it.slot, it.began, it.ends])).flatten(),
        );
        archive.put("rides.links", self.traffic.iter().flat_map(|it| [it.free_at, it.car as u32]));
    }

    /// Reads back what `save` wrote, once every slot has been made room for.
    pub fn load(
        &mut self,
        archive: &Archive,
        is_live: impl Fn(usize) -> bool,
    ) -> Result<(), Problem> {
        if self.is_empty() {
            return Ok(());
        }
        let (links, damaged) = (self.traffic.len(), || Archive::damaged("rides.stages"));
        let words = archive.get::<u32>("rides.stages", 3 * self.stages.len())?.as_chunks().0;
        for (slot, &[kind, passage, ahead]) in words.iter().enumerate() {
            let passage = Passage(passage);
            let stages = [
                Stage::Walking,
                Stage::Bound(passage),
                Stage::Waiting(passage, ahead),
                Stage::Riding(passage),
                Stage::Landed,
            ];
            let is_sound = passage.link() < links && (kind == 0 || is_live(slot));
            self.stages[slot] =
                *stages.get(kind as usize).filter(|_| is_sound).ok_or_else(damaged)?;
        }
        let mut unlisted = self.stages.clone();
        for &[slot, began, ends] in archive.list::<u32>("rides.people")?.as_chunks().0 {
            let began = began.min(u32::MAX / 2);
            match unlisted.get_mut(slot as usize).map(std::mem::take) {
                Some(Stage::Waiting(it, _)) => {
                    self.traffic[it.link()].queues[it.side()].push_back((slot, began))
                }
                Some(Stage::Riding(passage)) => {
                    self.traffic[passage.link()].riders.push(Rider { slot, passage, began, ends })
                }
                _ => return Err(damaged()),
            }
        }
        let states = archive.get::<u32>("rides.links", 2 * links)?.as_chunks().0;
        for (traffic, &[free_at, car]) in self.traffic.iter_mut().zip(states) {
            (traffic.free_at, traffic.car) = (free_at, car as usize % 2);
        }
        let is_lost = |stage: &Stage| matches!(stage, Stage::Waiting(..) | Stage::Riding(_));
        if unlisted.iter().any(is_lost) { Err(damaged()) } else { Ok(()) }
    }
}
