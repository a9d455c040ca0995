//! Traffic's share of a snapshot, and of the state hash.

use super::junctions::Bid;
use super::vehicle::{NONE, Vehicle, VehicleKind};
use super::{Traffic, TrafficCounts};
use crate::{Archive, Problem};

impl Vehicle {
    fn numbers(&self) -> [f32; 8] {
        [
            self.front,
            self.speed,
            self.acceleration,
            self.shift,
            self.changed_at,
            self.free,
            self.keenness,
            self.impatience,
        ]
    }

    fn words(&self) -> [u32; 9] {
        [
            self.stamp,
            self.lanes[0],
            self.lanes[1],
            self.turn,
            self.moved,
            self.asked,
            self.reserved,
            self.id,
            self.kind as u32,
        ]
    }
}

impl Traffic {
    /// Gives `word` each vehicle's place and speed.
    pub fn feed_hash(&self, word: &mut impl FnMut(u64)) {
        for vehicle in &self.vehicles {
            word(u64::from(vehicle.id) << 32 | u64::from(vehicle.lanes[0]));
            word(
                u64::from((vehicle.front + 0.0).to_bits()) << 32
                    | u64::from((vehicle.speed + 0.0).to_bits()),
            );
        }
    }

    /// Writes what lasts.
    pub fn save(&self, archive: &mut Archive) {
        archive.put("traffic.numbers", self.vehicles.iter().flat_map(Vehicle::numbers));
        archive.put("traffic.words", self.vehicles.iter().flat_map(Vehicle::words));
        archive.put("traffic.near", self.is_near.iter().map(|&it| u8::from(it)));
        archive.put("traffic.routes", self.trips.routes.iter().flatten().copied());
        archive.put(
            "traffic.queues",
            self.queues.iter().flat_map(|queue| queue.members.iter().copied().chain([NONE])),
        );
        archive.put(
            "traffic.bids",
            self.junctions.bids.iter().flat_map(|it| [it.until, it.order, it.lacks_room.into()]),
        );
        archive.put("traffic.forgotten", self.queues.iter().map(|queue| queue.forgotten));
        let TrafficCounts { trips, removed, lane_changes, updates } = self.counts;
        archive.put("traffic.counts", [self.next_id.into(), trips, removed, lane_changes, updates]);
    }

    /// Reads back what `save` wrote at the tick `now`.
    pub fn load(&mut self, archive: &Archive, now: u32) -> Result<(), Problem> {
        let (map, count) = (std::sync::Arc::clone(&self.map), self.vehicles.len());
        let (network, damaged) = (&map.network, || Archive::damaged("traffic.words"));
        let numbers = archive.checked("traffic.numbers", 8 * count, f32::is_finite)?.as_chunks().0;
        let words = archive.get::<u32>("traffic.words", 9 * count)?.as_chunks().0;
        self.junctions.holders.fill(0);
        for (vehicle, (numbers, words)) in self.vehicles.iter_mut().zip(numbers.iter().zip(words)) {
            let [front, speed, acceleration, shift, changed_at, free, keenness, impatience] =
                *numbers;
            let [stamp, first, second, turn, moved, asked, reserved, id, kind] = *words;
            let (kind, lanes, leaders) = (
                *VehicleKind::ALL.get(kind as usize).ok_or_else(damaged)?,
                [first, second],
                [NONE; 2],
            );
            *vehicle = Vehicle {
                front,
                speed,
                stamp,
                acceleration,
                lanes,
                leaders,
                shift,
                turn,
                changed_at,
                free,
                keenness,
                moved,
                asked,
                reserved,
                impatience,
                id,
                kind,
            };
            let stretch = |lane: u32| network.lanes.get(lane as usize).map(|it| it.stretch);
            let way =
                network.turns.get(turn as usize).filter(|it| stretch(it.from) == stretch(first));
            let is_placed = match (stretch(first), vehicle.holds_turn()) {
                (None, _) => lanes == [NONE; 2] && shift == 0.0,
                (Some(_), true) => way.is_some_and(|it| [it.from, it.to] == lanes),
                (own, false) => {
                    (turn == NONE || way.is_some())
                        && (second == NONE
                            || (stretch(second) == own && second != first && shift == 0.0))
                }
            };
            let is_sane = (0.0..=100.0).contains(&speed)
                && (0.0..=1e6).contains(&front)
                && stamp.max(moved) <= now
                && (asked <= now || asked == NONE);
            (is_placed && is_sane).then_some(()).ok_or_else(damaged)?;
            if vehicle.holds_turn() {
                self.junctions.holders[turn as usize] =
                    self.junctions.holders[turn as usize].checked_add(1).ok_or_else(damaged)?;
            }
        }
        self.absent = self.vehicles.iter().filter(|it| it.lanes[0] == NONE).count();
        let mut unlisted: Vec<[u32; 2]> =
            self.vehicles.iter().map(|vehicle| vehicle.lanes).collect();
        let mut queues = archive.list::<u32>("traffic.queues")?.split(|&it| it == NONE);
        for lane in 0..self.queues.len() as u32 {
            self.queues[lane as usize].members.clear();
            for (at, &member) in queues.next().ok_or_else(damaged)?.iter().enumerate() {
                *unlisted
                    .get_mut(member as usize)
                    .and_then(|it| it.iter_mut().find(|it| **it == lane))
                    .ok_or_else(damaged)? = NONE;
                self.join(lane, at, member as usize);
            }
        }
        unlisted.iter().all(|&it| it == [NONE; 2]).then_some(()).ok_or_else(damaged)?;

        if archive.has("traffic.forgotten") {
            let ticks = archive.get::<u32>("traffic.forgotten", self.queues.len())?;
            self.queues.iter_mut().zip(ticks).for_each(|(queue, &tick)| queue.forgotten = tick);
        }
        self.is_near =
            archive.get::<u8>("traffic.near", count)?.iter().map(|&it| it != 0).collect();
        let routes = self.trips.routes.as_flattened_mut();
        routes.copy_from_slice(archive.checked("traffic.routes", routes.len(), |it: u32| {
            it == NONE || (it as usize) < network.stretches.len()
        })?);
        let bids = archive.get::<u32>("traffic.bids", 3 * network.turns.len())?.as_chunks().0;
        self.junctions.bids = bids
            .iter()
            .map(|&[until, order, lacks_room]| Bid { until, order, lacks_room: lacks_room != 0 })
            .collect();
        let counts = archive.checked("traffic.counts", 5, |it: u64| it < u64::MAX / 2)?;
        self.next_id = counts[0].min(u64::from(u32::MAX / 2)) as u32;
        self.counts = TrafficCounts {
            trips: counts[1],
            removed: counts[2],
            lane_changes: counts[3],
            updates: counts[4],
        };
        Ok(())
    }
}
