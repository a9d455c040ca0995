//! Real cities load whole, in one connected piece, and people live in them.

use crate::samples::{assert_slots_are_usable, options, run};
use throng_datasets::load;
use throng_layers::Random;
use throng_sim::{MoveStatus, Scenario};

fn real(file: &str) -> Scenario {
    let folder = std::env::var("THRONG_TEST_DATA").expect("THRONG_TEST_DATA names the data folder");
    load(&format!("{folder}/{file}"), &options(Some(300), &[])).unwrap()
}

#[test]
#[ignore = "needs THRONG_TEST_DATA"]
fn every_real_map_is_connected_furnished_and_lived_in() {
    // Kilometres of ways that can be walked, as pyosmium counts them. Pavements can double a road,
    // and squares have none.
    for (file, mapped_km, least_crossings) in [
        ("osm/helsinki.osm.pbf", 95.5, 100),
        ("osm/london-moorgate.osm.pbf", 18.3, 15),
        ("osm/berlin-neukoelln.osm", 5.3, 3),
        ("osm/tokyo-shibuya.osm", 87.0, 100),
        ("grids/Berlin_0_256.map", 0.0, 0),
    ] {
        let scenario = real(file);
        let map = &scenario.map;
        let streets = &map.lanes()[..map.plan().streets.len()];
        let km = streets.iter().map(|lane| lane.length).sum::<f32>() / 1000.0;
        assert!((0.7 * mapped_km..=2.0 * mapped_km).contains(&km), "{file}: {km} km");
        assert!(map.crossings().len() >= least_crossings, "{file}");
        assert_slots_are_usable(map);
        for kind in ["shop", "cafe", "bench", "home", "work"] {
            assert!(map.places().iter().any(|place| place.kind == kind), "{file}: {kind}");
        }
        let mut random = Random::keyed(1, "test", &[]);
        let points = (0..2_000).map(|_| map.random_point(&mut random));
        let cut_off = points.filter(|&(point, level)| map.island(point, level) != Some(0)).count();
        assert!(cut_off <= 4, "{file}: {cut_off} of 2000 points are cut off");
        let simulation = run(&scenario, 20.0);
        let under_way = simulation.agents().filter(|agent| agent.status == MoveStatus::UnderWay);
        assert!(under_way.count() > 150, "{file}");
    }
}
