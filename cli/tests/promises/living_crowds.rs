//! On the generated town and on real cities, people get things done, and nobody jams, overlaps,
//! leaves the pavement or crosses on red.

use crate::throng::{Desk, test_data};
use serde_json::Value;

fn number(run: &Value, pointer: &str) -> f64 {
    run.pointer(pointer).and_then(Value::as_f64).unwrap_or_else(|| panic!("no {pointer} in {run}"))
}

/// A desk with a real map on it, under the name `map`.
fn desk_with(map: &str) -> Desk {
    let desk = Desk::new();
    desk.write(map, std::fs::read(test_data(&format!("osm/{map}"))).unwrap());
    desk
}

#[track_caller]
fn assert_sound(run: &Value, most_stuck: f64) {
    let outcome = &run["outcome"];
    for fault in ["outside_walkable", "red_light_entries", "leaked_claims"] {
        assert_eq!(outcome[fault], 0, "{outcome}");
    }
    assert!(number(outcome, "/stuck") <= most_stuck * number(run, "/agents"), "{outcome}");
    assert!(number(outcome, "/overlap_share") < 0.001, "{outcome}");
}

#[track_caller]
fn assert_lively(run: &Value) {
    let town = &run["town"];
    assert!(number(town, "/walking_share") >= 0.6, "{town}");
    assert!((0.3..=0.5).contains(&number(town, "/density_seen")), "{town}");
    assert!(number(town, "/trip_p95_s") <= 240.0, "{town}");
}

#[test]
fn a_small_town_is_lively_and_sound() {
    let run = Desk::new().json("run town --agents 500 --seconds 180");
    assert_lively(&run);
    assert_sound(&run, 0.005);
}

#[test]
#[ignore = "takes some seconds"]
fn a_large_town_is_as_lively_as_a_small_one() {
    assert_lively(&Desk::new().json("run town --agents 8000 --seconds 300"));
}

#[test]
#[ignore = "takes some seconds"]
fn lod_moves_goals_and_trip_times_in_town_by_a_twentieth_at_most() {
    let run = |lod| Desk::new().json(&format!("run town --agents 8000 --seconds 300 --lod {lod}"));
    let (off, distance) = (run("off"), run("distance"));
    assert!(number(&distance, "/lod/awake_share") < 0.7);
    for figure in ["/outcome/goals_completed", "/town/trip_mean_s"] {
        let drift = number(&distance, figure) / number(&off, figure) - 1.0;
        assert!(drift.abs() <= 0.05, "{figure} drifted by {drift}");
    }
}

#[test]
#[ignore = "needs THRONG_TEST_DATA"]
fn four_thousand_people_live_five_minutes_in_helsinki() {
    let run =
        desk_with("helsinki.osm.pbf").json("run helsinki.osm.pbf --agents 4000 --seconds 300");
    assert!(number(&run, "/outcome/goals_completed") >= 4000.0, "{}", run["outcome"]);
    assert_sound(&run, 0.005);
}

#[test]
#[ignore = "needs THRONG_TEST_DATA"]
fn people_live_on_the_other_real_maps() {
    for map in ["london-moorgate.osm.pbf", "berlin-neukoelln.osm", "tokyo-shibuya.osm"] {
        let run = desk_with(map).json(&format!("run {map} --agents 500 --seconds 120"));
        assert!(number(&run, "/outcome/goals_completed") > 0.0, "{map}");
        assert_sound(&run, 0.005);
    }
}

/// Twenty minutes, within one working day: the pace in the last five is that of the second five.
fn twenty_minutes(desk: &Desk, crowd: &str) {
    let run = |seconds| desk.json(&format!("run {crowd} --seconds {seconds} --check-every 7"));
    let runs = [300, 600, 900, 1200].map(run);
    assert_sound(&runs[3], 0.001);
    let goals = runs.map(|run| number(&run, "/outcome/goals_completed"));
    let pace = (goals[3] - goals[2]) / (goals[1] - goals[0]);
    assert!((0.9..=1.1).contains(&pace), "goals so far at each five minutes: {goals:?}");
}

#[test]
#[ignore = "needs THRONG_TEST_DATA, and takes minutes"]
fn slow_helsinki_keeps_its_pace_for_twenty_minutes() {
    twenty_minutes(&desk_with("helsinki.osm.pbf"), "helsinki.osm.pbf --agents 4000");
}

#[test]
#[ignore = "takes minutes"]
fn slow_town_keeps_its_pace_for_twenty_minutes() {
    twenty_minutes(&Desk::new(), "town --agents 10000");
}
