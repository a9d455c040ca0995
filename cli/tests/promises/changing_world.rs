//! `run` reports on lines and on a crowd that comes and goes.

use crate::throng::Desk;

const RIDE: &str = r#"format = 1
key = [{ name = "rode" }]
target = [{ name = "ride", place = "ride" }]
goal = [{ name = "ride", conditions = ["rode"] }]
action = [{ name = "take", target = "ride", effects = ["rode"], seconds = 30, fate = "despawn", ended_by_game = true }]
profession = [{ name = "guest" }]
policy.guest.fsm = { state = [{ name = "riding", goal = "ride" }] }"#;

const FAIR: &str = r#"format = 1
seconds = 400
behaviour = "ride.toml"
map = { walkable = "POLYGON ((0 0, 70 0, 70 20, 0 20, 0 0))" }
place = [{ kind = "ride", position = [10, 10], capacity = 12, batch = true, line = [[12, 10], [60, 10]] }]
group = [{ count = 48, rate = 4, start = "POLYGON ((20 15, 24 15, 24 19, 20 19, 20 15))", profession = "guest" }]"#;

#[test]
fn waits_and_loads_are_reported_for_each_kind_of_place() {
    let desk = Desk::new();
    desk.write("ride.toml", RIDE);
    desk.write("fair.toml", FAIR);
    let run = desk.json("run fair.toml --selector fsm");
    let ride = &run["outcome"]["places"]["ride"];
    assert_eq!(
        [&ride["served"], &ride["waited"], &ride["batches"], &ride["gave_up"]],
        [48, 48, 4, 0],
        "{ride}"
    );
    // The last load waits for three others.
    assert!(
        (90.0..150.0).contains(&ride["longest_wait_s"].as_f64().unwrap())
            && ride["mean_load"] == 12.0,
        "{ride}"
    );
    assert!(
        run["stand_ins"].to_string().contains("`take` is ended by the game")
            && run["outcome"]["stuck"] == 0
    );
    assert!(desk.done("run fair.toml --selector fsm").out.contains("ride: 48 served"));
    assert_eq!(
        desk.json("run fair.toml --selector fsm --seconds 5")["agents"],
        20,
        "those who were present"
    );
}

#[test]
#[ignore = "half an hour of 1,500 agents"]
fn slow_the_mall_has_no_fault_in_half_an_hour() {
    let run = Desk::new().json("run mall");
    let outcome = &run["outcome"];
    let faults =
        ["stuck", "leaked_claims", "outside_walkable", "no_plan"].map(|fault| &outcome[fault]);
    assert!(faults == [0; 4] && outcome["despawned"] == 1509, "{outcome}");
}
