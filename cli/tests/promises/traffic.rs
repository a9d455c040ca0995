//! Vehicles and people share a city, and nobody is hurt or locked in.

use crate::throng::{Desk, test_data};
use serde_json::Value;

fn assert_is_safe(run: &Value) {
    let count = |key: &str| run["traffic"][key].as_u64().unwrap();
    let faults = ["collisions", "people_hit", "red_light_entries"].map(count);
    assert!(faults == [0; 3] && count("trips") > 0, "{}", run["traffic"]);
}

fn assert_few_are_stuck(run: &Value) {
    let [stuck, all] = ["stuck", "vehicles"].map(|key| run["traffic"][key].as_u64().unwrap());
    assert!(100 * stuck <= all, "{}", run["traffic"]);
}

/// Twenty minutes of each. All are seen to be safe before any is held to flow.
fn assert_keep_flowing(sources: &[String]) {
    let desk = Desk::new();
    let run = |arguments: &str| desk.json(&format!("run {arguments}"));
    let trips = |run: &Value| run["traffic"]["trips"].as_f64().unwrap();
    // In one piece, since a resumed run forgets how long each vehicle has stood.
    let wholes: Vec<_> = sources.iter().map(|it| run(&format!("{it} --seconds 1200"))).collect();
    wholes.iter().for_each(assert_is_safe);
    for (source, whole) in sources.iter().zip(&wholes) {
        println!("{source}: {}", whole["traffic"]);
        assert_few_are_stuck(whole);
        let [first, second, third] = [
            format!("{source} --seconds 300 --save 0.snap"),
            "--resume 0.snap --seconds 300 --save 1.snap".into(),
            "--resume 1.snap --seconds 300".into(),
        ]
        .map(|quarter| trips(&run(&quarter)));
        let last = trips(whole) - first - second - third;
        assert!((last / second - 1.0).abs() <= 0.15, "{source}: {second} trips, then {last}");
    }
}

#[test]
fn the_city_is_safe_with_and_without_lod_and_traffic_is_a_layer_of_its_own() {
    let desk = Desk::new();
    for lod in ["off", "distance"] {
        let run = desk.json(&format!("run city --agents 1200 --seconds 150 --lod {lod}"));
        assert_is_safe(&run);
        assert_few_are_stuck(&run);
        assert!(
            run["layers"]["traffic"].as_f64().unwrap() > 0.0 && run["outcome"]["stuck"] == 0,
            "{run}"
        );
    }
    let run = desk.json("run city --vehicles 0 --seconds 1");
    assert!(run["traffic"].is_null() && run["layers"].as_object().unwrap().len() == 9);
}

#[test]
fn cars_and_people_take_turns_on_a_shared_street() {
    let desk = Desk::new();
    desk.write(
        "s.toml",
        "format = 1\nmap.walkable = 'POLYGON ((-30 -8, 30 -8, 30 8, -30 8, -30 -8))'
road = [{ points = [[-120, 0], [120, 0]], speed_kmh = 30 }]\ngroup = [{ count = 60, roam = 15 }]",
    );
    for (avoidance, seed) in [("force", 1), ("force", 2), ("force", 6), ("orca", 1), ("orca", 10)] {
        let run = desk.json(&format!(
            "run s.toml --vehicles 6 --seconds 240 --avoidance {avoidance} --seed {seed}"
        ));
        assert_is_safe(&run);
        assert_few_are_stuck(&run);
        assert!(
            run["traffic"]["trips"].as_u64().unwrap() > 12 && run["outcome"]["stuck"] == 0,
            "{run}"
        );
    }
}

#[test]
fn the_trajectory_of_vehicles_has_each_on_every_tick() {
    let desk = Desk::new();
    desk.done("run town --agents 100 --vehicles 20 --seconds 1 --vehicle-trajectory cars.txt");
    let text = desk.read("cars.txt");
    assert_eq!(text.lines().filter(|line| !line.starts_with('#')).count(), 20 * 31);
    desk.refuses("run door.toml --vehicles 5", &["vehicles need roads"]);
}

#[test]
#[ignore = "slow"]
fn slow_the_city_flows_for_twenty_minutes() {
    assert_keep_flowing(&["city --agents 10000".into()]);
}

#[test]
#[ignore = "slow, and needs the test data"]
fn slow_every_real_city_flows_for_twenty_minutes() {
    let cities = [
        "berlin-neukoelln.osm",
        "helsinki.osm.pbf",
        "london-moorgate.osm.pbf",
        "tokyo-shibuya.osm",
    ];
    assert_keep_flowing(&cities.map(|city| {
        format!("{} --set traffic.per_km=10", test_data(&format!("osm/{city}")).display())
    }));
}
