//! `force` and `orca` look as often as the scenario says, evenly over the ticks.

use crate::one_seed_one_result::hash_after;
use throng_benches::validate::Overlaps;
use throng_datasets::{LoadOptions, TextFile, load, read_scenario};
use throng_sim::{Config, Registry, Simulation, Snapshot};

const AVOIDERS: [&str; 2] = ["force", "orca"];

fn crossing(avoidance: &str, overrides: &[(&str, &str)]) -> Simulation {
    let (mut options, mut config) = (LoadOptions::default(), Config::default());
    (options.agents, config.avoidance) = (Some(900), avoidance.into());
    options.overrides = overrides.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    Simulation::new(&load("crossing", &options).unwrap(), &config).unwrap()
}

fn looking(avoidance: &str, seconds: &str) -> Simulation {
    crossing(avoidance, &[(&format!("{avoidance}.look_interval"), seconds)])
}

#[test]
fn each_tick_does_its_share_of_the_looking() {
    for avoidance in AVOIDERS {
        for (seconds, period) in [("0", 1.0), ("0.067", 2.0), ("0.2", 6.0), ("0.27", 8.0)] {
            let mut crowd = looking(avoidance, seconds);
            let mut pairs = || {
                let before = crowd.work();
                crowd.tick();
                crowd.work().since(&before).neighbour_tests as f64
            };
            // On its first tick, everyone looks.
            let everyone = pairs();
            for _ in 0..8 {
                let share = pairs() / everyone * period;
                assert!((0.8..1.25).contains(&share), "{avoidance} at {seconds}: {share}");
            }
        }
    }
}

#[test]
fn the_default_is_a_look_in_four_ticks_and_each_table_is_for_its_own_avoidance() {
    for [avoidance, other] in [["force", "orca"], ["orca", "force"]] {
        let [unset, usual, others, slow] = [
            crossing(avoidance, &[]),
            looking(avoidance, "0.133"),
            crossing(avoidance, &[(&format!("{other}.look_interval"), "0")]),
            looking(avoidance, "0.2"),
        ]
        .map(|mut crowd| hash_after(&mut crowd, 20));
        assert!(unset == usual && unset == others && unset != slow, "{avoidance}");
    }
}

#[test]
fn a_snapshot_keeps_the_rate_and_what_was_last_seen() {
    for avoidance in AVOIDERS {
        let mut straight = looking(avoidance, "0.2");
        hash_after(&mut straight, 21);
        let saved = Snapshot::from_bytes(&straight.snapshot().to_bytes()).unwrap();
        let mut resumed = saved.resume(&Registry::default()).unwrap();
        assert_eq!(hash_after(&mut resumed, 20), hash_after(&mut straight, 20), "{avoidance}");
    }
}

#[test]
fn a_dense_crowd_keeps_apart_at_the_default_rate() {
    for avoidance in AVOIDERS {
        let (mut crowd, mut overlaps) =
            (crossing(avoidance, &[("density", "2")]), Overlaps::default());
        for _ in 0..150 {
            crowd.tick();
            overlaps.sample(crowd.agents().map(|agent| agent.position), 0.25);
        }
        assert!(overlaps.share() < 0.001, "{avoidance}: {}", overlaps.share());
    }
}

#[test]
fn a_file_sets_the_interval_and_one_out_of_range_is_refused_with_its_line() {
    let read = |table: &str| {
        let rest = "[map]\nwalkable = 'POLYGON ((0 0, 9 0, 9 9, 0 0))'\n[[group]]\ncount = 1";
        let file = TextFile::new("looks.toml", format!("format = 1\n{table}\n{rest}"));
        read_scenario(&file, &LoadOptions::default())
    };
    let settings = read("[orca]\nlook_interval = 0").unwrap().avoidance;
    assert_eq!([settings.force.look_interval, settings.orca.look_interval], [None, Some(0.0)]);
    for avoidance in AVOIDERS {
        for seconds in ["-0.1", "1.5", "nan"] {
            let problem = read(&format!("{avoidance}.look_interval = {seconds}")).unwrap_err();
            assert!(
                problem.message.contains("look_interval") && problem.origin.line == 2,
                "{problem}"
            );
        }
    }
}
