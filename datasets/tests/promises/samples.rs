//! The small files that the other modules read and alter.

use std::path::{Path, PathBuf};
use throng_datasets::{LoadOptions, TextFile, read_map, read_scenario};
use throng_sim::{Config, Map, MapPlan, Problem, Scenario, Simulation};

pub(crate) const VILLAGE: &str = include_str!("../samples/village.osm");
pub(crate) const VILLAGE_PBF: &[u8] = include_bytes!("../samples/village.osm.pbf");
pub(crate) const HALL: &str = include_str!("../samples/hall.wkt");
pub(crate) const YARD: &str = include_str!("../samples/yard.map");
pub(crate) const STATION: &str = include_str!("../samples/station-format-1.toml");

pub(crate) const DOOR: &str = r#"format = 1
name = "Door"
seconds = 120

[map]
walkable = "POLYGON ((0 0, 10 0, 10 4.5, 12 4.5, 12 0, 16 0, 16 10, 12 10, 12 5.5, 10 5.5, 10 10, 0 10, 0 0))"

[[group]]
count = 12
start = "POLYGON ((1 1, 8 1, 8 9, 1 9, 1 1))"
exit = "POLYGON ((15 0, 16 0, 16 10, 15 10, 15 0))"
radius = 0.2
speed = { mean = 1.4, sd = 0.17 }
"#;

pub(crate) fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(name)
}

pub(crate) fn plan(name: &str, text: impl AsRef<[u8]>) -> MapPlan {
    read_map(name, text.as_ref().to_vec()).unwrap()
}

pub(crate) fn map(name: &str, text: impl AsRef<[u8]>) -> Map {
    Map::new(plan(name, text)).unwrap()
}

pub(crate) fn map_refusal(name: &str, text: impl AsRef<[u8]>) -> String {
    read_map(name, text.as_ref().to_vec()).map(drop).unwrap_err().to_string()
}

pub(crate) fn options(agents: Option<u32>, overrides: &[(&str, &str)]) -> LoadOptions {
    let mut options = LoadOptions::default();
    options.agents = agents;
    options.overrides = overrides.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    options
}

pub(crate) fn read(text: &str, options: &LoadOptions) -> Result<Scenario, Problem> {
    read_scenario(&TextFile::new("s.toml", text), options)
}

pub(crate) fn scenario(text: &str) -> Scenario {
    read(text, &LoadOptions::default()).unwrap()
}

pub(crate) fn refusal(text: &str) -> String {
    read(text, &LoadOptions::default()).map(drop).unwrap_err().to_string()
}

/// Runs for `seconds`, or until everyone has left.
pub(crate) fn run(scenario: &Scenario, seconds: f64) -> Simulation {
    let mut simulation = Simulation::new(scenario, &Config::default()).unwrap();
    while simulation.time() < seconds && !simulation.finished() {
        simulation.tick();
    }
    simulation
}

/// Every slot has room to stand in, and none is within 0.7 m of another.
pub(crate) fn assert_slots_are_usable(map: &Map) {
    let slots = map.places().iter().flat_map(|p| p.slots.iter().map(|&slot| (slot, p.level)));
    let mut slots: Vec<_> = slots.collect();
    slots.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    for (index, &(slot, level)) in slots.iter().enumerate() {
        assert!(map.has_room(slot, level, 0.25), "{slot} is against a wall");
        let mut near = slots[index + 1..].iter().take_while(|other| other.0.x < slot.x + 0.7);
        assert!(near.all(|other| other.1 != level || other.0.distance(slot) > 0.699), "{slot}");
    }
}

#[track_caller]
pub(crate) fn assert_says(message: &str, expected: &str) {
    assert!(message.contains(expected), "`{message}` does not say `{expected}`");
}
