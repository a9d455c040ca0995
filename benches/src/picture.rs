//! A moment of a run, for the report's picture of the map.

use crate::outcome::Person;
use throng_reports::results::{self, Picture, Scene};
use throng_sim::Simulation;

/// The tick to picture, out of `ticks`: early in a scene that plays out, while everyone is there.
pub(crate) fn moment(ticks: u32, plays_out: bool) -> u32 {
    const EARLY: u32 = 150;
    if plays_out { ticks.min(EARLY) } else { (ticks - ticks / 10).max(1) }
}

pub(crate) fn take(simulation: &Simulation, scenario: &str) -> Picture {
    let map = simulation.map();
    let points = |ring: &Vec<glam::Vec2>| ring.iter().map(|point| point.to_array()).collect();
    let slots = map.places().iter().filter_map(|place| place.slots.first());
    let crowd = Person::everyone(simulation).map(|person| results::Person {
        position: person.position.to_array(),
        radius: person.radius,
        walking: person.is_walking,
    });
    Picture::new(&Scene {
        scenario: scenario.to_owned(),
        time_s: simulation.time(),
        credit: map.plan().credit.clone(),
        areas: map.areas().iter().map(|area| area.rings.iter().map(points).collect()).collect(),
        places: slots.map(|slot| slot.to_array()).collect(),
        crowd: crowd.collect(),
    })
}
