//! The names, formats and exit statuses that scripts rely on.

use crate::throng::{DOOR, Desk};
use std::process::Stdio;

#[test]
fn run_json_has_every_promised_field_and_ends_when_everyone_has_left() {
    let run = Desk::new().json("run door.toml");
    for (table, keys) in [
        ("/tick_ms", "p50 p99 max"),
        ("/layers", "lod sense select plan act navigate steer avoid integrate"),
        ("/tiers", "high medium low off"),
        ("/outcome", "exited goals_completed overlap_share max_penetration_m outside_walkable"),
        ("/outcome", "stuck red_light_entries leaked_claims long_waits overlap_share_walkers"),
        ("", "agents ticks ns_per_agent_tick"),
    ] {
        for key in keys.split(' ') {
            assert!(run.pointer(&format!("{table}/{key}")).unwrap().is_number(), "{key}");
        }
    }
    assert_eq!((&run["agents"], &run["outcome"]["exited"]), (&12.into(), &12.into()));
    assert!((100..900).contains(&run["ticks"].as_u64().unwrap()));
    assert_eq!(run["state_hash"].as_str().unwrap().len(), 16);
    assert!(run["memory"]["peak_bytes"].as_u64().unwrap() > 1000);
}

#[test]
fn a_trajectory_has_every_agent_on_every_frame_in_the_maps_own_metres() {
    let desk = Desk::new();
    let square = "500000 6600000, 500020 6600000, 500020 6600020, 500000 6600020, 500000 6600000";
    let group = "positions = [[500001.5, 6600002.25], [500010, 6600010]]";
    desk.write(
        "utm.toml",
        format!("format = 1\n[map]\nwalkable = 'POLYGON (({square}))'\n[[group]]\n{group}"),
    );
    desk.done("run utm.toml --seconds 1 --trajectory out.txt");
    let text = desk.read("out.txt");
    let start = "# framerate: 30 fps\n# id frame x/m y/m z/m\n0 0 500001.500 6600002.250 0\n";
    assert!(
        text.starts_with(start) && text.ends_with("\n1 30 500010.000 6600010.000 0\n"),
        "{text}"
    );
    assert_eq!(text.lines().count(), 2 + 2 * 31);
}

#[test]
fn saving_and_resuming_gives_the_hash_of_running_straight_on() {
    let desk = Desk::new();
    let straight = desk.json("run town --agents 200 --lod distance --seconds 5");
    desk.done("run town --agents 200 --lod distance --seconds 2 --save town.snapshot");
    let resumed = desk.json("run --resume town.snapshot --seconds 3 --threads 2 --simd off");
    assert_eq!((&resumed["state_hash"], &resumed["ticks"]), (&straight["state_hash"], &90.into()));
    assert!(desk.done("check town.snapshot").out.contains("at 2.00 s: 200 agents"));
    desk.refuses("run --resume town.snapshot --selector fsm", &["--selector"]);
}

#[test]
fn the_checks_see_a_crowd_that_fails() {
    let desk = Desk::new();
    let outcome = |words: &str, key: &str| desk.json(words)["outcome"][key].as_f64().unwrap();
    assert!(outcome("run door.toml --agents 60 --avoidance none", "overlap_share") > 0.05);
    assert!(outcome("run door.toml --agents 60", "overlap_share") < 0.001);

    // Two who are each as wide as a corridor, and must pass in it.
    let walker = |from, to| {
        format!("[[group]]\npositions = [[{from}, 0.5]]\ntarget = [{to}, 0.5]\nradius = 0.45\n")
    };
    let corridor = "format = 1\n[map]\nwalkable = 'POLYGON ((0 0, 8 0, 8 1, 0 1, 0 0))'\n";
    desk.write("jam.toml", corridor.to_owned() + &walker(1, 7) + &walker(7, 1));
    assert_eq!(outcome("run jam.toml --seconds 150", "stuck"), 2.0);
    assert_eq!(outcome("run jam.toml --seconds 150 --avoidance none", "stuck"), 0.0);
}

#[test]
fn a_parameter_set_by_flag_is_the_same_as_one_set_in_the_file() {
    let desk = Desk::new();
    desk.write("slow.toml", format!("{DOOR}speed = 0.5\n"));
    let hash = |words: &str| desk.json(&format!("run {words} --seconds 2"))["state_hash"].clone();
    assert_eq!(hash("door.toml --set group.speed=0.5"), hash("slow.toml"));
    assert_ne!(hash("door.toml"), hash("slow.toml"));
}

#[test]
fn budget_json_says_its_basis_and_a_miss_exits_1() {
    let desk = Desk::new();
    let quick = "budget door.toml --replays 2 --set seconds=0.2 --set group.radius=0.5";
    let answer = desk.json(&format!("{quick} --ms 1000 --device helio-p22"));
    let [low, agents, high] =
        ["agents_low", "agents", "agents_high"].map(|key| answer[key].as_u64().unwrap());
    assert!(low <= agents && agents <= high && answer["limiting_layer"].is_string());
    assert_eq!(answer["basis"], "projected");
    assert_eq!(desk.run(&format!("{quick} --at-least 9000")).status, Some(1));
}

#[test]
fn advice_gives_flags_that_run_takes_and_exits_1_when_nothing_fits() {
    let desk = Desk::new();
    let quick = "advise door.toml --agents 6 --replays 1 --cache warm --seconds 1";
    let advice = desk.json(&format!("{quick} --ms 1000"));
    assert!(advice["fits"] == true && advice["front"].is_array(), "{advice}");
    let flags: Vec<_> =
        advice["flags"].as_array().unwrap().iter().flat_map(|it| it.as_str()).collect();
    let run = desk.json(&format!("run door.toml --agents 6 {}", flags.join(" ")));
    assert_eq!(run["combination"], advice["pick"]["combination"]);
    assert!(desk.read(advice["plot"].as_str().unwrap()).starts_with("<svg"));

    let missed = desk.run(&format!("{quick} --ms 0.000001"));
    assert!(missed.status == Some(1) && missed.out.contains("What would fit"), "{missed:?}");
}

#[test]
fn an_alarm_is_answered_within_a_few_ticks_and_explain_shows_it() {
    let (desk, alarm) = (Desk::new(), "town-alarm --agents 100 --set event.0.at=2");
    let ticks =
        desk.json(&format!("run {alarm} --seconds 8"))["contest"]["reaction_ticks"].as_f64();
    assert!((1.0..30.0).contains(&ticks.unwrap()), "{ticks:?}");
    let explained = |at| desk.done(&format!("explain {alarm} --agent 7 --at {at}")).out;
    assert!(explained(1).contains("hunger") && explained(1) != explained(4));
}

#[test]
fn every_file_that_init_writes_passes_check() {
    let desk = Desk::new();
    let written = desk.done("init mine").out;
    assert!(written.lines().count() > 12);
    for file in written.lines() {
        desk.done(&format!("check {file}"));
    }
}

#[test]
fn every_command_has_examples_and_completions() {
    let desk = Desk::new();
    let (help, script) = (desk.done("--help").out, desk.done("completions bash").out);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let rows = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let commands: Vec<&str> = rows.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.len() > 10);
    for command in commands.into_iter().filter(|command| *command != "help") {
        assert!(desk.done(&format!("{command} --help")).out.contains(&format!("throng {command}")));
        assert!(desk.done(&format!("{command} --help")).out.contains("Examples:"), "{command}");
        assert!(script.contains(command));
    }
}

#[test]
fn off_a_terminal_there_is_no_colour_and_no_progress_bar() {
    let desk = Desk::new();
    for words in ["run door.toml", "run twon", "sweep --scenario door.toml --seeds 1 --replays 2"] {
        let ran = desk.run(words);
        assert!(!(ran.out + &ran.err).contains(['\u{1b}', '\r']), "{words}");
    }
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    for words in ["list", "completions zsh", "run door.toml --json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Desk::new().command(words).stdout(Stdio::from(writer)).output().unwrap();
        let err = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success() && !err.contains("pipe"), "{words}: {err}");
    }
}
