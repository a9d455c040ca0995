//! The `traffic` layer: vehicles on a map's roads. docs/traffic.md describes the model.
//!
//! A vehicle is a distance along a lane. It follows the one ahead (`driving`), reserves its way through
//! each junction (`junctions`), changes lane for a turn (`changing`), and shares the ground with people
//! (`people`). `trips` brings vehicles in, routes them and takes them out.

mod changing;
mod driving;
mod junctions;
mod pedestrian;
mod people;
mod saved;
mod trips;
mod vehicle;
mod zones;

pub use vehicle::{VehicleKind, VehicleView};

use crate::map::{Crossing, Map, Network};
use crate::sets::AwakeSet;
use crate::{Problem, Tick};
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use vehicle::{NONE, Vehicle};

/// The most vehicles.
pub const MOST_VEHICLES: usize = 200_000;
/// Seconds between the steps of a vehicle that is far from every viewer.
const FAR_STEP: f32 = 0.27;

fn far_period(tick: &Tick) -> u32 {
    1 << tick.steps(FAR_STEP).ilog2()
}

/// A scenario's vehicles. Its map needs [`Roads`](crate::map::Roads) that are driven.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct TrafficSettings {
    /// Vehicles on the map. One that leaves it is replaced where a road comes in.
    pub count: usize,
    /// The share of them that are vans, and lorries. The rest are cars.
    pub large_shares: [f32; 2],
}

impl Default for TrafficSettings {
    fn default() -> Self {
        Self { count: 0, large_shares: [0.12, 0.04] }
    }
}

/// What traffic has done since the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TrafficCounts {
    /// Times that a vehicle reached its destination.
    pub trips: u64,
    /// Vehicles taken off the map as a last resort, having stood for three minutes.
    pub removed: u64,
    /// Changes of lane.
    pub lane_changes: u64,
    /// Times that a vehicle chose its speed. A far one does so less often.
    pub updates: u64,
}

/// Who is in a lane, or has reserved a turn into it.
#[derive(Clone, Debug, Default)]
struct Queue {
    /// From the front.
    members: Vec<u32>,
    /// The tick by which drivers will have forgotten the longest wait in it.
    forgotten: u32,
}

/// What one tick sees.
#[derive(Clone, Copy)]
struct Now<'a> {
    tick: &'a Tick,
    network: &'a Network,
    crossings: &'a [Crossing],
}

/// Every vehicle.
#[derive(Debug)]
pub struct Traffic {
    map: Arc<Map>,
    settings: TrafficSettings,
    vehicles: Vec<Vehicle>,
    /// By vehicle: whether it takes a step on every tick.
    is_near: Vec<bool>,
    /// By lane.
    queues: Vec<Queue>,
    junctions: junctions::Junctions,
    trips: trips::Trips,
    zones: zones::Zones,
    next_id: u32,
    /// Vehicles that wait to come onto the map.
    absent: usize,
    counts: TrafficCounts,
}

impl Traffic {
    /// Spreads the vehicles over the roads, standing.
    pub fn new(map: &Arc<Map>, settings: &TrafficSettings, tick: &Tick) -> Result<Self, Problem> {
        let (network, count, [vans, lorries]) =
            (&map.network, settings.count, settings.large_shares);
        if count > MOST_VEHICLES {
            return Err(Problem::new(format!("{count} vehicles; the limit is {MOST_VEHICLES}")));
        } else if !(vans >= 0.0 && lorries >= 0.0 && vans + lorries <= 1.0) {
            return Err(Problem::new("the shares of vans and lorries must add up to at most 1"));
        } else if network.lanes.is_empty() {
            return Err(Problem::new(
                "there are vehicles, and the map has no road with 13 m clear of junctions and crossings",
            ));
        }
        let room = |lane: &crate::map::RoadLane| Queue {
            members: Vec::with_capacity(lane.line.length as usize / 4 + 8),
            forgotten: 0,
        };
        let mut traffic = Self {
            map: Arc::clone(map),
            settings: settings.clone(),
            vehicles: vec![Vehicle::ABSENT; count],
            is_near: vec![true; count],
            queues: network.lanes.iter().map(room).collect(),
            junctions: junctions::Junctions::new(network),
            trips: trips::Trips::new(network, count),
            zones: zones::Zones::new(count),
            next_id: 0,
            absent: count,
            counts: TrafficCounts::default(),
        };
        traffic.spread(Now { tick, network, crossings: map.crossings() })?;
        Ok(traffic)
    }

    /// Moves the vehicles that are due, and has them choose their next speed. `is_watched` says whether
    /// anything within some metres of a point is near a viewer.
    pub fn drive(
        &mut self,
        tick: &Tick,
        crossings: &[Crossing],
        awake: &AwakeSet,
        is_watched: impl Fn(Vec2, f32) -> bool,
    ) {
        let map = Arc::clone(&self.map);
        let now = Now { tick, network: &map.network, crossings };
        let period = far_period(tick);
        for index in 0..self.vehicles.len() {
            // Runs of eight share a turn, and so their cache lines.
            let has_turn = (index as u32 / 8).wrapping_add(tick.index) & (period - 1) == 0;
            if !(has_turn || self.is_near[index]) {
                continue;
            }
            if has_turn {
                match self.vehicles[index].lanes[0] {
                    NONE => self.come_in(now, index, awake),
                    lane => {
                        let stretch = now.network.stretch_of(lane);
                        self.is_near[index] = is_watched(
                            stretch.ends[1],
                            stretch.length.max(self.vehicles[index].front),
                        );
                    }
                }
            }
            if self.vehicles[index].lanes[0] != NONE {
                self.step(now, index, if self.is_near[index] { 1 } else { period });
            }
        }
    }

    /// Ticks between a vehicle's steps.
    fn period(&self, tick: &Tick, index: usize) -> u32 {
        if self.is_near[index] { 1 } else { far_period(tick) }
    }

    /// Every vehicle on the map, as it is at the start of a tick.
    pub fn vehicles(&self, tick: Tick) -> impl Iterator<Item = VehicleView> {
        (0..self.vehicles.len()).filter_map(move |index| self.vehicle(&tick, index))
    }

    /// The vehicle in a slot, of as many as the scenario has, if it is on the map.
    pub fn vehicle(&self, tick: &Tick, slot: usize) -> Option<VehicleView> {
        let vehicle = self.vehicles.get(slot).filter(|vehicle| vehicle.lanes[0] != NONE)?;
        Some(vehicle.view(&self.map.network, tick, self.is_near[slot]))
    }

    /// What it has done since the start.
    pub fn counts(&self) -> TrafficCounts {
        self.counts
    }

    /// Adds a vehicle to a lane's queue, at an index.
    fn join(&mut self, lane: u32, at: usize, index: usize) {
        self.queues[lane as usize].members.insert(at, index as u32);
        self.relink(lane, at);
    }

    fn quit(&mut self, lane: u32, index: usize) {
        let members = &mut self.queues[lane as usize].members;
        if let Some(at) = members.iter().position(|&it| it as usize == index) {
            members.remove(at);
            self.relink(lane, at);
        }
    }

    /// Tells the two members from `at` whom they follow.
    fn relink(&mut self, lane: u32, at: usize) {
        let members = &self.queues[lane as usize].members;
        for (place, &member) in members.iter().enumerate().skip(at).take(2) {
            let vehicle = &mut self.vehicles[member as usize];
            vehicle.leaders[usize::from(vehicle.lanes[0] != lane)] =
                place.checked_sub(1).map_or(NONE, |it| members[it]);
        }
    }
}
