//! Vehicles: their two parts of a tick, and reading them. A scenario with none has no such resource.

use crate::Simulation;
use crate::tiers::Tiers;
use specs::World;
use std::sync::Arc;
use std::time::Duration;
use throng_layers::avoidance::MovedBodies;
use throng_layers::map::{Map, Overlay};
use throng_layers::sets::AwakeSet;
use throng_layers::traffic::{Traffic, TrafficCounts, VehicleView};
use throng_layers::{Tick, Vec2};

/// Metres beyond the last awake agent within which vehicles take a step on every tick.
const MARGIN: f32 = 60.0;

/// Vehicles and people see each other, and then the vehicles choose their speeds.
pub(crate) fn drive(world: &World) {
    let (mut traffic, tiers, tick) =
        (world.fetch_mut::<Traffic>(), world.fetch::<Tiers>(), world.fetch::<Tick>());
    let (mut awake, moved) = (world.fetch_mut::<AwakeSet>(), world.fetch::<MovedBodies>());
    traffic.meet(&tick, &mut awake, &moved.bodies);
    let last_awake = tiers.awake().iter().rposition(|&it| it).unwrap_or(0);
    let farthest = tiers.settings.distances.get(last_awake);
    let reach = farthest.map_or(f32::MAX, |it| it * (1.0 + tiers.settings.hysteresis) + MARGIN);
    let is_watched = |point: Vec2, metres: f32| {
        tiers.viewpoints.iter().any(|it| it.position.distance(point) - metres <= reach)
            || moved
                .bodies
                .iter()
                .any(|it| awake.positions[it.0].distance(point) - metres <= MARGIN)
    };
    let (map, overlay) = (world.fetch::<Arc<Map>>(), world.fetch::<Overlay>());
    traffic.drive(&tick, overlay.crossings(&map), &awake, is_watched);
}

pub(crate) fn hash(world: &World, word: &mut impl FnMut(u64)) {
    if let Some(traffic) = world.try_fetch::<Traffic>() {
        traffic.feed_hash(word);
    }
}

pub(crate) fn restrain(world: &World) {
    world.fetch::<Traffic>().restrain(&world.fetch(), &mut world.fetch_mut::<AwakeSet>());
}

impl Simulation {
    /// Every vehicle on the map.
    pub fn vehicles(&self) -> impl Iterator<Item = VehicleView> {
        let (traffic, tick) = (self.world.try_fetch::<Traffic>(), *self.world.fetch::<Tick>());
        (0..self.scenario.traffic.count)
            .filter_map(move |slot| traffic.as_ref()?.vehicle(&tick, slot))
    }

    /// What the vehicles have done since the start.
    pub fn traffic_counts(&self) -> TrafficCounts {
        self.world.try_fetch::<Traffic>().map(|traffic| traffic.counts()).unwrap_or_default()
    }

    /// The wall time that vehicles took in the last tick, which is in none of [`Self::layer_times`].
    pub fn traffic_time(&self) -> Duration {
        self.stopwatch.traffic
    }
}
