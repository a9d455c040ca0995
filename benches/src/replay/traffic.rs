//! Roads, lights and vehicles.

use super::stage::points;
use super::storeys::Storeys;
use throng_layers::map::Map;
use throng_reports::replay::{Aspect, Road, StopLine, Vehicle};
use throng_sim::{Simulation, VehicleView};

/// Metres from the middle of a lane to the end of its stop line.
const STOP_LINE_REACH: f32 = 1.4;

pub(super) fn roads(map: &Map) -> Vec<Road> {
    map.road_lines().map(|(line, level)| Road { points: points(&line), level }).collect()
}

pub(super) fn stop_lines(map: &Map) -> Vec<StopLine> {
    let lines = map.stop_lines().map(|(point, heading, ..)| {
        StopLine([-1.0, 1.0].map(|side| (point + heading.perp() * side * STOP_LINE_REACH).into()))
    });
    lines.collect()
}

pub(super) fn lights(simulation: &Simulation) -> Vec<Aspect> {
    if simulation.scenario().traffic.count == 0 {
        return Vec::new();
    }
    let (crossings, time) = (simulation.crossings(), simulation.time());
    let aspects = simulation.map().stop_lines().map(|(.., light)| match light {
        _ if light.is_red(&crossings, time) => Aspect::Red,
        _ if light.green_for(&crossings, time) > 0.0 => Aspect::Green,
        _ => Aspect::Yellow,
    });
    aspects.collect()
}

pub(super) fn vehicle(map: &Map, storeys: &Storeys, vehicle: &VehicleView) -> Vehicle {
    Vehicle {
        id: vehicle.id,
        position: vehicle.position.into(),
        heading: vehicle.heading.to_angle().to_degrees(),
        speed: vehicle.speed,
        size: [vehicle.length, vehicle.width],
        storey: storeys.at(map, vehicle.position, vehicle.level),
    }
}
