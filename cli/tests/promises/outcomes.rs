//! A run tells what its crowd did and failed to do, and what stood in for the game's own code.

use crate::throng::{DOOR, Desk};
use serde_json::{Value, json};

/// A gate with `slots`, 100 m from 40 people, so that whoever claims a slot holds it for a minute.
fn gate(slots: u32, policy: &str) -> Desk {
    let desk = Desk::new();
    desk.write(
        "gate.toml",
        format!(
            r#"format = 1
name = "Last train"
seconds = 45
behaviour = "leave.toml"
map.walkable = "POLYGON ((0 0, 120 0, 120 20, 0 20, 0 0))"
place = [{{ kind = "gate", position = [110, 10], capacity = {slots} }}]
group = [{{ count = 40, profession = "p", start = "POLYGON ((0 0, 9 0, 9 20, 0 20, 0 0))" }}]"#
        ),
    );
    desk.write(
        "leave.toml",
        format!(
            r#"format = 1
key = [{{ name = "gone" }}, {{ name = "here", start = 1 }}, {{ name = "blinked" }}]
target = [{{ name = "gate", place = "gate", within = 500, queue = 4 }}]
goal = [
  {{ name = "evacuate", conditions = ["gone"] }},
  {{ name = "stay", conditions = ["here"] }},
  {{ name = "blink", conditions = ["blinked"], then = ["not blinked"] }},
]
action = [
  {{ name = "leave", target = "gate", range = 2, effects = ["gone"], fate = "despawn" }},
  {{ name = "blink", effects = ["blinked"] }},
  {{ name = "return", effects = ["here"] }},
]
profession = [{{ name = "p" }}]
[policy.p]
{policy}"#
        ),
    );
    desk
}

fn machine(goal: &str) -> String {
    format!("fsm.state = [{{ name = 's', goal = '{goal}' }}]")
}

fn warns(figures: &Value, of: &str) -> bool {
    figures["warnings"].as_array().unwrap().iter().any(|it| it.as_str().unwrap().contains(of))
}

#[test]
fn those_left_before_a_full_gate_are_counted_warned_of_and_explained() {
    let tree = |node: &str| {
        format!(
            "bt.xml = '<root BTCPP_format=\"4\"><BehaviorTree ID=\"m\">{node}</BehaviorTree></root>'"
        )
    };
    for (selector, policy) in [
        ("fsm", machine("evacuate")),
        ("fsm --lod distance --planner astar", machine("evacuate")),
        ("bt", tree(r#"<Pursue goal="evacuate"/>"#)),
        ("bt", tree(r#"<Achieve goal="evacuate"/>"#)),
    ] {
        let figures = gate(2, &policy).json(&format!("run gate.toml --selector {selector}"));
        assert_eq!(figures["outcome"]["no_plan"], 34, "{policy}");
        assert!(warns(&figures, "34 agents had a goal and no plan for 30 s"));
    }
    let desk = gate(2, &machine("evacuate"));
    let summary = desk.done("run gate.toml --selector fsm").out;
    assert!(summary.starts_with("Last train\n"), "{summary}");
    assert!(summary.contains("34 (such as agent 6, 7, 8, 9, 10) had a goal"), "{summary}");
    let why = desk.done("explain gate.toml --selector fsm --agent 20 --at 9").out;
    assert!(why.contains("the gate is full, with 2 of 2 slots taken and 4 in its queue"), "{why}");
}

#[test]
fn a_short_wait_a_met_goal_and_instant_actions_are_no_lack_of_a_plan() {
    for (goal, seconds) in [("evacuate", 25), ("stay", 45), ("blink", 45)] {
        let words = format!("run gate.toml --selector fsm --seconds {seconds}");
        let figures = gate(2, &machine(goal)).json(&words);
        assert_eq!(figures["outcome"]["no_plan"], 0, "{goal}");
        assert!(!warns(&figures, "no plan"));
    }
}

#[test]
fn despawns_and_each_kind_of_goal_are_counted() {
    let (desk, words) =
        (gate(40, &machine("evacuate")), "run gate.toml --selector fsm --seconds 200");
    let figures = desk.json(words);
    let outcome = &figures["outcome"];
    assert_eq!([&outcome["despawned"], &outcome["exited"], &outcome["no_plan"]], [40, 0, 0]);
    assert_eq!(outcome["goals_by_kind"], json!({ "evacuate": 40, "stay": 0, "blink": 0 }));
    assert!(warns(&figures, "until 0 of 40 were left"));
    let summary = desk.done(words).out;
    assert!(summary.contains("40 despawned") && summary.contains("evacuate 40,"), "{summary}");

    let respawning = desk.json("run skirmish --agents 100 --seconds 40");
    assert!(respawning["outcome"]["despawned"].as_u64() > Some(10), "{respawning}");
    assert!(!warns(&respawning, "despawned"));
}

fn game() -> Desk {
    let desk = Desk::new();
    desk.write(
        "game.toml",
        r#"format = 1
seconds = 21
behaviour = "mind.toml"
map.walkable = "POLYGON ((0 0, 60 0, 60 60, 0 60, 0 0))"
group = [{ count = 10, profession = "p" }]"#,
    );
    desk.write(
        "mind.toml",
        r#"format = 1
key = [
  { name = "waved" },
  { name = "noise", range = [0, 9], start = 4 },
  { name = "weather", range = [0, 9], start = 7, scope = "world" },
]
sensor = [{ key = "noise", custom = "ears" }, { key = "weather", custom = "sky" }]
target = [{ name = "cover", custom = "cover", within = 5 }]
goal = [{ name = "wave", conditions = ["waved"], then = ["not waved"] }]
profession = [{ name = "p", start = { noise = 5 } }]
policy.p.bt.xml = '<root BTCPP_format="4"><BehaviorTree ID="m"><Pursue goal="wave"/></BehaviorTree></root>'
[[action]]
name = "wave"
target = "cover"
range = 6
conditions = ["noise == 5", "weather == 7"]
effects = ["waved"]
seconds = 4
custom = "animated""#,
    );
    desk
}

#[test]
fn stand_ins_do_what_the_file_says_and_every_command_notes_them() {
    let desk = game();
    let figures = desk.json("run game.toml");
    assert_eq!(figures["outcome"]["goals_completed"], 50);
    assert_eq!(figures["stand_ins"].as_array().unwrap().len(), 4);
    for words in [
        "run game.toml --seconds 10 --save half",
        "run --resume half --seconds 11",
        "explain game.toml --agent 0",
        "budget game.toml --ms 0.00001 --replays 1 --warm-up 1 --seconds 1",
        "sweep --scenario game.toml --agents 10 --seeds 1 --replays 1 --out swept",
    ] {
        let told = desk.run(words).err;
        let kinds = ["action `animated`", "sensor `ears`", "sensor `sky`", "target `cover`"];
        let noted = |kind| told.contains(&format!("{kind} is timed with a stand-in"));
        assert!(kinds.into_iter().all(noted), "{words}: {told}");
    }
    assert!(desk.read("swept/results.jsonl").contains("stand-in"));
    assert_eq!(desk.json("run --resume half --seconds 11")["state_hash"], figures["state_hash"]);
    desk.done("check half");
}

#[test]
fn a_game_that_embeds_the_simulation_gets_no_stand_in() {
    let desk = game();
    let scenario =
        throng_datasets::load(&desk.path("game.toml").to_string_lossy(), &Default::default());
    let refusal = throng_sim::Simulation::new(&scenario.unwrap(), &Default::default()).err();
    assert!(refusal.unwrap().message.contains("unknown custom kind"));
}

#[test]
fn far_fighters_land_as_many_blows_as_awake_ones() {
    let [awake, far] = ["off", "distance --set lod.distances=[10,20,40]"].map(|lod| {
        let run = Desk::new().json(&format!("run skirmish --agents 400 --seconds 100 --lod {lod}"));
        run["outcome"]["goals_by_kind"]["attack"].as_f64().unwrap()
    });
    assert!((far / awake - 1.0).abs() < 0.12, "{far} against {awake}");
}

#[test]
fn settings_that_no_chosen_layer_reads_are_warned_of() {
    let desk = Desk::new();
    for (setting, without, with) in [
        ("lod.hysteresis=0.2", "", "--lod distance"),
        ("orca.look_interval=0", "", "--avoidance orca"),
        ("force.look_interval=0", "--avoidance none", "--avoidance force"),
    ] {
        let said =
            |flags| desk.done(&format!("run door.toml --seconds 1 --set {setting} {flags}")).err;
        assert!(said(without).contains(&format!("Give `{with}`")), "{setting}");
        assert!(!said(with).contains("no effect"), "{setting}");
    }
    let quick = "--replays 1 --seconds 1 --cache warm --set lod.hysteresis=0.2";
    assert!(desk.done(&format!("budget door.toml --ms 50 {quick}")).err.contains("no effect"));
}

#[test]
fn a_viewer_that_wakes_nobody_is_warned_of() {
    let desk = Desk::new();
    for (x, is_warned) in [(5, false), (500, true)] {
        desk.write("seen.toml", format!("{DOOR}[[viewer]]\nposition = [{x}, 4]"));
        let ran = desk.done("run seen.toml --seconds 2 --lod distance");
        assert_eq!(ran.err.contains("Nobody came near"), is_warned, "{ran:?}");
    }
}

#[test]
fn a_device_that_no_run_can_be_projected_onto_is_noted() {
    let desk = Desk::new();
    desk.write("s.toml", "format = 1\nscenario = 'door.toml'\nsimd = 'narrow'");
    for (threads, is_noted) in [(1, false), (2, true)] {
        let ran =
            desk.done(&format!("sweep s.toml --device helio-g96 --threads {threads} --dry-run"));
        assert_eq!(ran.err.contains("--simd narrow"), is_noted, "{ran:?}");
    }
}

#[test]
fn under_every_selector_a_picker_who_finds_no_apple_does_something_else() {
    for selector in ["bt", "fsm", "utility", "goap"] {
        let run = format!("run orchard --agents 200 --seconds 120 --selector {selector}");
        assert_eq!(Desk::new().json(&run)["outcome"]["no_plan"], 0, "{selector}");
    }
}
