//! Where vehicles come from, where they go, and by which way.

use super::driving::STANDING_GAP;
use super::vehicle::{NONE, Vehicle, VehicleKind};
use super::{Now, Queue, Traffic};
use crate::map::Network;
use crate::sets::AwakeSet;
use crate::{Problem, Random, Tick};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Metres that a vehicle wanders, in thought, to find a destination: the least and the most.
const TRIP: [f32; 2] = [300.0, 1200.0];
/// Stretches of a route that are kept. A longer one is searched again when they run out.
const KEPT: usize = 15;
const MOST_EXPANSIONS: usize = 2000;
/// Seconds that a route counts for a junction, and for one with lights.
const DELAYS: [f32; 2] = [3.0, 12.0];
/// Metres of road before a light that double its delay, since few get through a short one in a green.
const SHORT: f32 = 60.0;
/// Seconds that a route counts for each vehicle that is in a lane already.
const BEHIND: f32 = 4.0;
/// Seconds of such waiting that halve a road's appeal to a new trip, and on any of the next three roads
/// that have a route searched again.
const SHUNNED: f32 = 5.0;
const JAMMED: f32 = 12.0;
/// Seconds of waiting on one road at which a driver looks for another destination, and at which none
/// comes onto the map that way.
const TOO_LONG: [f32; 2] = [45.0, 50.0];
/// Roads beyond the first whose waits count in choosing a destination, and in coming onto the map.
const FORESEEN: [u32; 2] = [2, 5];
/// A wait is remembered, fading, for this many times as long as it lasted.
const MEMORY: f32 = 12.0;
/// Standing vehicles in a lane at which no more come in by it.
const QUEUE: usize = 3;
/// The most by which a driver likes to be over or under the limit, as a share of it.
const KEENNESS: f32 = 0.08;
/// Metres that must be free at the start of a lane for a vehicle to come in.
const ENTRY: f32 = 12.0;

/// The destination, then the next stretches on the way there, in order, then [`NONE`].
pub(super) type Route = [u32; KEPT + 1];

#[derive(Debug)]
pub(super) struct Trips {
    /// By vehicle.
    pub(super) routes: Vec<Route>,
    /// By stretch: the search that reached it, its seconds and the stretch before.
    visits: Vec<(u32, f32, u32)>,
    searches: u32,
    open: BinaryHeap<Reverse<(u32, u32)>>,
    /// Metres per second.
    fastest: f32,
}

impl Trips {
    pub(super) fn new(network: &Network, count: usize) -> Self {
        let fastest = network.stretches.iter().map(|it| it.speed).fold(1.0, f32::max);
        let (visits, open) = (
            vec![(0, 0.0, NONE); network.stretches.len()],
            BinaryHeap::with_capacity(4 * MOST_EXPANSIONS),
        );
        Self { routes: vec![[NONE; KEPT + 1]; count], visits, searches: 0, open, fastest }
    }

    /// A* for the quickest way, with the queues as they are now.
    fn search(
        &mut self,
        network: &Network,
        wait: impl Fn(u32) -> f32,
        from: u32,
        goal: u32,
    ) -> Option<Route> {
        self.searches += 1;
        self.open.clear();
        self.open.push(Reverse((0, from)));
        self.visits[from as usize] = (self.searches, 0.0, NONE);
        let end = network.stretches[goal as usize].ends[1];
        let left =
            |stretch: u32| network.stretches[stretch as usize].ends[1].distance(end) / self.fastest;
        for _ in 0..MOST_EXPANSIONS {
            let Reverse((_, stretch)) = self.open.pop()?;
            if stretch == goal {
                let back = std::iter::successors(Some(goal), |&it| {
                    Some(self.visits[it as usize].2).filter(|&it| it != from)
                });
                let (steps, mut route) = (back.clone().count(), [NONE; KEPT + 1]);
                back.zip((1..=steps).rev())
                    .filter(|it| it.1 <= KEPT)
                    .for_each(|(stretch, step)| route[step] = stretch);
                route[0] = goal;
                return Some(route);
            }
            let before = &network.stretches[stretch as usize];
            let delay =
                before.light.map_or(DELAYS[0], |_| DELAYS[1] * (1.0 + SHORT / before.length));
            for (_, turn, next) in network.turns_from(stretch) {
                let road = &network.stretches[next as usize];
                let seconds = self.visits[stretch as usize].1
                    + delay
                    + wait(turn.to)
                    + (turn.line.length + road.length) / road.speed;
                let visit = &mut self.visits[next as usize];
                if visit.0 != self.searches || seconds < visit.1 {
                    *visit = (self.searches, seconds, stretch);
                    self.open.push(Reverse(((seconds + left(next)).to_bits(), next)));
                }
            }
        }
        None
    }
}

/// The longest wait in a lane, or in the next so many by the freest way on.
fn wait_from(network: &Network, wait: &impl Fn(u32) -> f32, lane: u32, further: u32) -> f32 {
    let turns = network.turns_from(network.lanes[lane as usize].stretch).filter(|_| further > 0);
    let beyond = turns.map(|it| wait_from(network, wait, it.1.to, further - 1)).reduce(f32::min);
    wait(lane).max(beyond.unwrap_or(0.0))
}

/// Somewhere that can be reached, by a random drive that prefers main and empty roads. `leaving` weighs a way out.
fn wander(
    network: &Network,
    wait: impl Fn(u32) -> f32,
    from: u32,
    leaving: f32,
    random: &mut Random,
) -> u32 {
    let (mut at, mut left) = (from, random.between(TRIP[0], TRIP[1]));
    while left > 0.0 {
        let weight = |next: u32| match &network.stretches[next as usize] {
            _ if next == from => 0.0,
            it if it.turns.is_empty() => leaving,
            it => {
                (1.0 + f32::from(it.priority) / 2.0)
                    / (1.0
                        + (wait_from(network, &wait, it.lanes.start, FORESEEN[0]) / SHUNNED)
                            .powi(2))
            }
        };
        let options = network.turns_from(at).map(|it| it.2).filter(|&it| weight(it) > 0.0);
        let mut drawn = random.unit() * options.clone().map(weight).sum::<f32>();
        let is_drawn = |&next: &u32| {
            drawn -= weight(next);
            drawn <= 1e-4
        };
        let Some(next) = options.into_iter().find(is_drawn) else { break };
        (at, left) = (next, left - network.stretches[next as usize].length - 15.0);
    }
    at
}

impl Queue {
    /// About the seconds that one who joins will wait.
    fn wait(&self, tick: &Tick) -> f32 {
        let lately = self.forgotten.saturating_sub(tick.index) as f32 * tick.dt / MEMORY;
        self.members.len() as f32 * BEHIND + lately
    }

    /// Notes that a vehicle has been waiting in it since a tick.
    pub(super) fn remember(&mut self, since: u32, tick: &Tick) {
        let ticks = ((tick.index - since) as f32 * MEMORY) as u32;
        self.forgotten = self.forgotten.max(tick.index.saturating_add(ticks));
    }
}

impl Traffic {
    fn newcomer(&self, now: Now<'_>, id: u32) -> Vehicle {
        let (mut random, [vans, lorries]) =
            (Random::keyed(now.tick.seed, "vehicle", &[id]), self.settings.large_shares);
        let drawn = random.unit();
        let kind =
            VehicleKind::ALL[usize::from(drawn < vans + lorries) + usize::from(drawn < lorries)];
        let (keenness, stamp) = (1.0 + random.between(-KEENNESS, KEENNESS), now.tick.index);
        Vehicle { id, kind, keenness, stamp, moved: stamp, ..Vehicle::ABSENT }
    }

    /// Puts a vehicle at the back of a lane.
    fn put(&mut self, now: Now<'_>, index: usize, vehicle: Vehicle) {
        (self.vehicles[index], self.trips.routes[index][0], self.next_id) =
            (vehicle, NONE, self.next_id + 1);
        self.join(vehicle.lanes[0], self.queues[vehicle.lanes[0] as usize].members.len(), index);
        self.absent -= 1;
        self.choose_turn(now, index);
    }

    /// Gives each lane its share of the vehicles by length, as far as they fit, evenly spaced.
    pub(super) fn spread(&mut self, now: Now<'_>) -> Result<(), Problem> {
        let (lanes, count) = (&now.network.lanes, self.vehicles.len());
        let mut metres_left: f64 = lanes.iter().map(|lane| f64::from(lane.line.length)).sum();
        let (all, mut random) = (metres_left, Random::keyed(now.tick.seed, "vehicles", &[]));
        for (lane, length) in (0..).zip(lanes.iter().map(|lane| lane.line.length)) {
            let first = self.next_id;
            let share =
                (count as u32 - first) as f32 * (f64::from(length) / metres_left).min(1.0) as f32;
            let mut ids = first..first + ((share + random.unit()) as u32).min(count as u32 - first);
            let taken = |ids: std::ops::Range<u32>| {
                ids.map(|id| self.newcomer(now, id).kind.length() + STANDING_GAP).sum::<f32>()
            };
            while taken(ids.clone()) > length + STANDING_GAP - 1.0 {
                ids.end -= 1;
            }
            let slack =
                (length + STANDING_GAP - 1.0 - taken(ids.clone())) / ids.len().max(1) as f32;
            let mut front = length - 1.0 - slack * random.unit();
            for vehicle in ids.map(|id| self.newcomer(now, id)).collect::<Vec<_>>() {
                self.put(
                    now,
                    vehicle.id as usize,
                    Vehicle { front, lanes: [lane, NONE], ..vehicle },
                );
                front -= vehicle.kind.length() + STANDING_GAP + slack;
            }
            metres_left -= f64::from(length);
        }
        // The last few come in as there is room.
        if self.next_id as usize + count / 50 + 2 < count {
            return Err(Problem::new(format!(
                "{count} vehicles do not fit on the {:.2} km of lane that are clear of junctions; at most about {} do",
                all / 1000.0,
                self.next_id
            )));
        }
        Ok(())
    }

    /// Tries one lane that comes onto the map, or with none, any lane.
    pub(super) fn come_in(&mut self, now: Now<'_>, index: usize, awake: &AwakeSet) {
        let (network, mut random) =
            (now.network, Random::keyed(now.tick.seed, "entry", &[index as u32, now.tick.index]));
        let source =
            network.sources.get(random.below(network.sources.len() as u32) as usize).copied();
        let lane = source.unwrap_or_else(|| random.below(network.lanes.len() as u32));
        let (vehicle, line) = (self.newcomer(now, self.next_id), network.lanes[lane as usize].line);
        let last = self.queues[lane as usize].members.last().map(|&it| &self.vehicles[it as usize]);
        let is_clear = last.is_none_or(|last| last.rear_in(lane, now.tick) > ENTRY)
            && self.fullness(lane) + ENTRY <= line.length;
        let middle = network.lines.at(line, ENTRY / 3.0).point;
        let is_near = |&row: &u32| awake.positions[row as usize].distance(middle) < ENTRY / 2.0;
        let is_walked = || line.is_walked && awake.rows.iter().any(is_near);
        let members = self.queues[lane as usize].members.iter();
        let standing = members.filter(|&&it| self.vehicles[it as usize].speed < 1.0).count();
        let is_only_way = network.sources.len() == 1;
        let wait = |lane: u32| self.queues[lane as usize].wait(now.tick);
        let is_open = || wait_from(network, &wait, lane, FORESEEN[1]) < TOO_LONG[1];
        if is_clear
            && (standing < QUEUE && is_open() || is_only_way || random.below(512) == 0)
            && !is_walked()
        {
            self.put(
                now,
                index,
                Vehicle { front: vehicle.kind.length(), lanes: [lane, NONE], ..vehicle },
            );
        }
    }

    pub(super) fn take_out(&mut self, index: usize) {
        if self.vehicles[index].holds_turn() {
            self.give_up_turn(index);
        }
        self.vehicles[index]
            .lanes
            .into_iter()
            .filter(|&lane| lane != NONE)
            .for_each(|lane| self.quit(lane, index));
        (self.vehicles[index], self.absent) = (Vehicle::ABSENT, self.absent + 1);
    }

    /// The vehicle has come onto a stretch. At its destination it takes another.
    pub(super) fn choose_turn(&mut self, now: Now<'_>, index: usize) {
        let (vehicle, network) = (&self.vehicles[index], now.network);
        let (here, mut route) =
            (network.lanes[vehicle.lanes[0] as usize].stretch, self.trips.routes[index]);
        if network.stretches[here as usize].turns.is_empty() {
            self.vehicles[index].turn = NONE;
            return;
        }
        let is_on_route = route[0] != NONE && route[1] == here;
        route.copy_within(2.., 1);
        route[KEPT] = NONE;
        self.counts.trips += u64::from(route[0] == here);
        let queues = &self.queues;
        let wait = |lane: u32| queues[lane as usize].wait(now.tick);
        let is_jammed = |&it: &u32| {
            network.stretches.get(it as usize).is_some_and(|it| wait(it.lanes.start) > JAMMED)
        };
        if !is_on_route || route[1] == NONE || route[1..4].iter().any(is_jammed) {
            let mut random = Random::keyed(now.tick.seed, "trip", &[vehicle.id, now.tick.index]);
            // Where more ways lead out than in, the map would empty.
            let leaving = if self.absent > 1 + self.vehicles.len() / 50 && now.tick.index > 0 {
                0.0
            } else {
                0.25
            };
            let goals = std::iter::once(route[0]).chain(
                std::iter::repeat_with(|| wander(network, wait, here, leaving, &mut random))
                    .take(2),
            );
            let mut best = (f32::MAX, [NONE; KEPT + 1]);
            for goal in goals.filter(|&goal| goal != NONE && goal != here) {
                let Some(found) = self.trips.search(network, wait, here, goal) else { continue };
                let roads = found[1..].iter().filter_map(|&it| network.stretches.get(it as usize));
                let worst = roads.map(|it| wait(it.lanes.start)).fold(0.0, f32::max);
                if worst < best.0 {
                    best = (worst, found);
                }
                if worst < TOO_LONG[0] {
                    break;
                }
            }
            route = best.1;
        }
        self.trips.routes[index] = route;
        self.aim_for_turn(now, index);
    }

    /// Of the turns onto the next stretch of its route, the one from the nearest lane.
    pub(super) fn aim_for_turn(&mut self, now: Now<'_>, index: usize) {
        let (lane, next) = (self.vehicles[index].lanes[0], self.trips.routes[index][1]);
        let turns = now.network.turns_from(now.network.lanes[lane as usize].stretch);
        self.vehicles[index].turn = turns
            .min_by_key(|&(_, turn, to)| (to != next, turn.from.abs_diff(lane)))
            .map_or(NONE, |it| it.0);
    }

    /// Of the other turns from its lane that have room, takes the one that meets the fewest.
    pub(super) fn take_easiest_turn(&mut self, now: Now<'_>, index: usize) {
        let (Vehicle { lanes: [lane, _], turn: own, .. }, network) =
            (self.vehicles[index], now.network);
        let turns = network.turns_from(network.lanes[lane as usize].stretch);
        let others = turns.filter(|&(at, turn, _)| {
            turn.from == lane && at != own && self.has_room(network, turn, index)
        });
        if let Some((turn, ..)) = others.min_by_key(|it| it.1.conflicts.len()) {
            self.vehicles[index].turn = turn;
        }
    }

    /// Takes a turn from the lane that it is in, if there is one with room or it `needs_room` not.
    pub(super) fn take_other_turn(&mut self, now: Now<'_>, index: usize, needs_room: bool) {
        let (lane, network) = (self.vehicles[index].lanes[0], now.network);
        let turns =
            network.turns_from(network.lanes[lane as usize].stretch).filter(|it| it.1.from == lane);
        let ranked = turns.map(|(at, turn, to)| {
            (
                !self.has_room(network, turn, index),
                network.stretches[to as usize].turns.is_empty(),
                at,
            )
        });
        if let Some((.., turn)) = ranked.min().filter(|it| !(needs_room && it.0)) {
            self.vehicles[index].turn = turn;
        }
    }
}
