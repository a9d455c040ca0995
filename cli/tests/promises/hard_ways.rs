//! Narrow ways, corners, runners and real places, as the command reports them.

use crate::throng::{Desk, test_data};
use serde_json::Value;

/// Two groups of `count` that change places, with these keys.
fn swap(walkable: &str, count: u32, keys: &str) -> String {
    let group = |[from, to]: [u32; 2]| {
        let area = |x: u32| format!("'POLYGON (({x} 2, {0} 2, {0} 8, {x} 8, {x} 2))'", x + 5);
        format!("[[group]]\ncount = {count}\nstart = {}\nexit = {}\n{keys}\n", area(from), area(to))
    };
    format!("format = 1\nseconds = 200\n{walkable}\n{}{}", group([1, 24]), group([24, 1]))
}

fn door(width: f32) -> String {
    let [low, high] = [5.0 - width / 2.0, 5.0 + width / 2.0];
    format!(
        "map.walkable = 'POLYGON ((0 0, 14 0, 14 {low}, 16 {low}, 16 0, 30 0, 30 10, 16 10, 16 {high}, 14 {high}, 14 10, 0 10, 0 0))'"
    )
}

fn outcome(text: &str, flags: &str) -> (Value, f64) {
    let desk = Desk::new();
    desk.write("s.toml", text);
    let run = desk.json(&format!("run s.toml --check-every 1 {flags}"));
    (run["outcome"].clone(), run["ticks"].as_f64().unwrap() / 30.0)
}

fn deepest(outcome: &Value) -> f64 {
    outcome["max_penetration_m"].as_f64().unwrap()
}

#[test]
fn two_crowds_take_turns_at_a_door_for_one_and_do_not_wedge_in_it() {
    for seed in 1..=4 {
        let (outcome, seconds) =
            outcome(&swap(&door(0.9), 10, "radius = 0.25"), &format!("--seed {seed}"));
        assert!(
            outcome["exited"] == 20 && seconds < 90.0 && deepest(&outcome) <= 0.06,
            "{seconds} {outcome}"
        );
    }
}

#[test]
fn people_meet_where_a_bridge_joins_a_street() {
    let lanes = "lane = [{ points = [[0, 5], [12, 5]] }, { points = [[12, 5], [18, 5]], level = 1 }, { points = [[18, 5], [30, 5]] }]";
    let (outcome, _) = outcome(&swap(lanes, 20, ""), "");
    assert!(outcome["exited"] == 40 && deepest(&outcome) <= 0.06, "{outcome}");
}

#[test]
fn runners_keep_apart_and_do_not_step_over_their_target() {
    let crowd = "[[group]]\ncount = 120\nspeed = 8\nstart = 'POLYGON ((1 1, 9 1, 9 9, 1 9, 1 1))'\ntarget = [28, 5]\nrange = 0.05\nleave = true";
    let text = format!("format = 1\nseconds = 200\n{}\n{crowd}", door(1.0));
    let (all, _) = outcome(&text.replace("0.05", "2"), "");
    assert!(all["exited"] == 120 && deepest(&all) <= 0.1, "{all}");
    assert_eq!(outcome(&text, "--agents 1 --avoidance orca").0["exited"], 1);
}

#[test]
fn people_leave_by_the_exit_that_is_nearest_by_walking() {
    let text = "format = 1\nmap.walkable = 'MULTIPOLYGON (((0 0, 20 0, 20 9, 0 9, 0 0)), ((21 0, 30 0, 30 9, 21 9, 21 0)))'
[[group]]\ncount = 20\nstart = 'POLYGON ((9 1, 19 1, 19 8, 9 8, 9 1))'
exit = 'MULTIPOLYGON (((0 0, 1 0, 1 9, 0 9, 0 0)), ((21 0, 22 0, 22 9, 21 9, 21 0)))'";
    assert_eq!(outcome(text, "").0["exited"], 20);
}

#[test]
fn a_crowd_behind_a_thin_wall_does_not_slow_a_walker() {
    let text = "format = 1\nseconds = 20\nmap.walkable = 'MULTIPOLYGON (((0 0, 40 0, 40 0.8, 0 0.8, 0 0)), ((0 0.9, 40 0.9, 40 3, 0 3, 0 0.9)))'
[[group]]\npositions = [[1, 0.4]]\nspeed = 1.3\ntarget = [39, 0.4]
[[group]]\ncount = 200\nstart = 'POLYGON ((3 0.9, 37 0.9, 37 3, 3 3, 3 0.9))'";
    assert!(outcome(text, "").0["progress_m_s"].as_f64().unwrap() > 1.28);
}

#[test]
fn nobody_flips_at_a_corner_of_a_maze() {
    let desk = Desk::new();
    let row = |y: usize| {
        (0..21)
            .map(|x| {
                if x % 2 == 0 && (x % 20 == 0 || y != 1 + 2 * (x / 2 % 2)) || y.is_multiple_of(4) {
                    '@'
                } else {
                    '.'
                }
            })
            .collect::<String>()
            + "\n"
    };
    desk.write(
        "m.map",
        format!("type octile\nheight 5\nwidth 21\nmap\n{}", (0..5).map(row).collect::<String>()),
    );
    let group = |x: u32| {
        format!(
            "[[group]]\ncount = 25\nexit = 'POLYGON (({x} 1, {0} 1, {0} 4, {x} 4, {x} 1))'\n",
            x + 1
        )
    };
    desk.write(
        "s.toml",
        format!("format = 1\nseconds = 90\nmap.file = 'm.map'\n{}{}", group(1), group(19)),
    );
    for seed in 1..=8 {
        assert_eq!(
            desk.json(&format!("run s.toml --avoidance none --seed {seed}"))["outcome"]["exited"],
            50
        );
    }
}

#[test]
fn a_trajectory_has_the_height_of_each_storey() {
    let desk = Desk::new();
    desk.done("run storeys --agents 60 --seconds 1 --trajectory t.txt");
    let heights = desk
        .read("t.txt")
        .lines()
        .skip(2)
        .map(|row| row.rsplit(' ').next().unwrap().to_owned())
        .collect::<Vec<_>>();
    assert!(["0", "4", "8"].iter().all(|it| heights.iter().any(|height| height == it)));
}

fn lives_well(file: &str, flags: &str) {
    let run = Desk::new().json(&format!("run {} {flags}", test_data(file).display()));
    let outcome = &run["outcome"];
    let faults = ["stuck", "outside_walkable", "red_light_entries"]
        .map(|key| outcome[key].as_u64().unwrap());
    println!(
        "{file}: {} agents, {} goals, {faults:?}, overlap {:.3} m",
        run["agents"],
        outcome["goals_completed"],
        deepest(outcome)
    );
    assert!(
        faults == [0; 3] && deepest(outcome) <= 0.06 && outcome["goals_completed"] != 0,
        "{file}"
    );
}

/// Each with 200 agents, or with one for every 4 m².
#[test]
#[ignore = "needs THRONG_TEST_DATA"]
fn every_real_level_is_lived_in_for_ten_minutes() {
    let large = [
        "nav_test.obj",
        "dungeon.obj",
        "undulating.obj",
        "dungeon-32bit.bin",
        "dungeon-64bit.bin",
        "zdm2.glb",
    ];
    let small =
        [("level.glb", 16), ("level.nav.glb", 15), ("level.nav.obj", 15), ("tower-big.glb", 3)];
    for (file, agents) in large.map(|file| (file, 200)).into_iter().chain(small) {
        lives_well(&format!("levels/{file}"), &format!("--agents {agents} --seconds 600"));
    }
}

#[test]
#[ignore = "slow, and needs THRONG_TEST_DATA"]
fn slow_every_real_city_is_lived_in_for_fifteen_minutes() {
    for file in
        ["helsinki.osm.pbf", "london-moorgate.osm.pbf", "berlin-neukoelln.osm", "tokyo-shibuya.osm"]
    {
        lives_well(&format!("osm/{file}"), "--seconds 900");
    }
}

/// Five times its usual crowd, which jams, and presses on two crossings that are a metre apart.
#[test]
#[ignore = "slow, and needs THRONG_TEST_DATA"]
fn slow_a_crush_pushes_nobody_over_on_red() {
    let map = test_data("osm/berlin-neukoelln.osm");
    let run = Desk::new().json(&format!("run {} --agents 4000 --seconds 600", map.display()));
    assert_eq!(run["outcome"]["red_light_entries"], 0);
}
