//! How the map has changed since the scenario was written.

use super::stage::{place, points};
use super::storeys::Storeys;
use glam::Vec2;
use std::collections::BTreeMap;
use throng_reports::replay::{Changes, Obstacle, Place};
use throng_sim::Simulation;

pub(super) fn of(simulation: &Simulation, storeys: &Storeys) -> Changes {
    let map = simulation.map();
    let obstacles = simulation.obstacles().into_iter().map(|obstacle| {
        let middle = obstacle.outline.iter().sum::<Vec2>() / obstacle.outline.len() as f32;
        let storey = storeys.at(map, middle, obstacle.level);
        Obstacle { outline: points(&obstacle.outline), name: obstacle.name, storey }
    });

    // Each of the map's own is taken to be gone until it is seen.
    let mut places: BTreeMap<_, _> =
        (0..map.places().len() as u32).map(|index| (index, Place::default())).collect();
    for view in simulation.places() {
        if view.is_open && map.places().get(view.index as usize) == Some(&view.place) {
            places.remove(&view.index);
        } else {
            let shut = !view.is_open;
            places.insert(view.index, Place { shut, ..place(map, storeys, &view.place) });
        }
    }

    let crossings = (0..).zip(simulation.crossings()).zip(map.crossings());
    let held = crossings.filter(|((_, now), written)| now.signal != written.signal);
    Changes {
        obstacles: obstacles.collect(),
        places: places.into_iter().collect(),
        held_signals: held.map(|((index, now), _)| (index, now.signal.open > 0.0)).collect(),
    }
}
