//! A sweep's folder can be resumed after a kill, merged with other shards and devices, and compared.

use crate::throng::{BINARY, Desk};
use serde_json::Value;
use std::process::{Command, Stdio};
use throng_reports::results::Results;

const SWEEP: &str =
    "sweep --scenario door.toml --agents 4,8,12 --avoidance force,none --seeds 4 --replays 2";

/// Each trial's combination, seed and state hash, in a fixed order.
fn trials(desk: &Desk, folder: &str) -> Vec<String> {
    let results = Results::read(&desk.path(folder)).unwrap();
    let trials = results.trials.iter();
    let mut keys: Vec<String> = trials
        .map(|t| format!("{:?} {} {}", t.combination, t.seed, t.measurement().unwrap().state_hash))
        .collect();
    keys.sort();
    keys
}

#[test]
fn a_sweep_writes_every_promised_file_and_a_row_for_each_seed() {
    let desk = Desk::new();
    let ran = desk.done(&format!("{SWEEP} --out out"));
    assert!(ran.out.trim_end().ends_with("report.html") && desk.path("out/report.html").is_file());
    assert!(desk.path("out/plots").read_dir().unwrap().count() > 1);
    let table = desk.read("out/results.csv");
    let header: Vec<&str> = table.lines().next().unwrap().split(',').collect();
    let promised = "scenario agents seed selector planner navigation avoidance lod threads tick_p50_ms tick_p99_ms";
    assert!(promised.split(' ').all(|column| header.contains(&column)), "{header:?}");
    assert_eq!(table.lines().count(), 1 + 24);
}

#[test]
fn with_no_folder_named_a_second_sweep_measures_again_beside_the_first() {
    let desk = Desk::new();
    desk.done(&format!("{SWEEP} --dry-run"));
    assert!(!desk.path("throng-results").exists());
    desk.done(SWEEP);
    let first = desk.read("throng-results/sweep/results.jsonl");
    desk.done(SWEEP);
    assert_eq!(desk.read("throng-results/sweep/results.jsonl"), first);
    assert_eq!(trials(&desk, "throng-results/sweep-2"), trials(&desk, "throng-results/sweep"));

    desk.write("throng-results/sweep/results.jsonl", &first[..first.len() / 2]);
    assert!(desk.done(SWEEP).err.contains("Resuming throng-results/sweep:"));
}

#[test]
fn a_killed_sweep_resumes_to_the_results_of_one_that_was_not() {
    let desk = Desk::new();
    desk.done(&format!("{SWEEP} --out straight"));
    let mut command = desk.command(&format!("{SWEEP} --out killed"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let begun =
        || Results::read(&desk.path("killed")).is_ok_and(|results| results.trials.len() > 1);
    while !begun() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    child.kill().unwrap();
    child.wait().unwrap();
    desk.done(&format!("{SWEEP} --out killed"));
    assert_eq!(trials(&desk, "killed"), trials(&desk, "straight"));
}

#[cfg(unix)]
#[test]
fn a_sweep_that_runs_out_of_room_says_so_and_resumes() {
    let desk = Desk::new();
    // With the signal ignored, a limit on file size fails a write part-way, as a full disk does.
    let script = format!("trap '' XFSZ; ulimit -f 20; exec \"$0\" {SWEEP} --out out");
    let full = Command::new("sh")
        .args(["-c", &script, BINARY])
        .current_dir(desk.path(""))
        .output()
        .unwrap();
    let message = String::from_utf8(full.stderr).unwrap();
    assert!(
        full.status.code() == Some(2) && message.contains("the same command resumes"),
        "{message}"
    );
    assert!(desk.done(&format!("{SWEEP} --out out")).err.contains("Resuming"));
    let mut resumed = trials(&desk, "out");
    assert_eq!(resumed.len(), 24);
    resumed.dedup();
    assert_eq!(resumed.len(), 24);
}

#[test]
fn a_missing_shard_is_named_and_merging_never_loses_results() {
    let desk = Desk::new();
    desk.done(&format!("{SWEEP} --shard 1/3 --out one"));
    desk.refuses(&format!("{SWEEP} --shard 3/3 --out one"), &["another shard"]);
    desk.done(&format!("{SWEEP} --shard 3/3 --out three"));
    let merged = desk.done("report one three one --out merged");
    assert!(
        merged.err.lines().any(|line| line.contains("hard") && line.contains('2')),
        "{merged:?}"
    );
    assert_eq!(trials(&desk, "merged").len(), 16);
    desk.refuses("report one --out three", &["would be lost"]);
}

#[test]
#[ignore = "needs GNU parallel"]
fn shards_run_by_gnu_parallel_merge_into_the_whole_sweep() {
    let desk = Desk::new();
    let job = format!("'{BINARY}' {SWEEP} --shard {{}}/4 --out shard-{{}}");
    let mut parallel = Command::new("parallel");
    parallel
        .args(["--halt", "now,fail=1", &job, ":::", "1", "2", "3", "4"])
        .current_dir(desk.path(""));
    assert!(parallel.output().unwrap().status.success());
    desk.done("report shard-1 shard-2 shard-3 shard-4 --out merged");
    desk.done(&format!("{SWEEP} --out whole"));
    assert_eq!(trials(&desk, "merged"), trials(&desk, "whole"));
    assert!(Results::read(&desk.path("merged")).unwrap().gaps().is_empty());
}

/// Copies results with each trial's figures passed through `edit`.
fn edited(desk: &Desk, from: &str, to: &str, edit: impl Fn(&mut Value)) {
    let text = desk.read(&format!("{from}/results.jsonl"));
    let lines = text.lines().map(|line| {
        let mut record: Value = serde_json::from_str(line).unwrap();
        edit(&mut record);
        format!("{record}\n")
    });
    std::fs::create_dir_all(desk.path(to)).unwrap();
    desk.write(&format!("{to}/results.jsonl"), lines.collect::<String>());
}

#[test]
fn compare_exits_1_on_a_slowdown_past_its_threshold() {
    let desk = Desk::new();
    desk.done(&format!("{SWEEP} --out measured"));
    for (folder, ms) in [("old", 1.0), ("new", 1.2)] {
        edited(&desk, "measured", folder, |record| {
            let Some(seed) = record["seed"].as_f64() else { return };
            let ms = ms * (1.0 + seed / 1e3);
            record["tick_ms"] = serde_json::json!({ "p50": ms, "p99": ms, "max": ms });
            record["ns_per_agent_tick"] = ms.into();
        });
    }
    let statuses =
        ["old new", "new old", "old old", "old new --threshold 30%", "old new --by work"]
            .map(|words| desk.run(&format!("compare {words}")).status.unwrap());
    assert_eq!(statuses, [1, 0, 0, 0, 0]);
}

#[test]
fn a_phones_calibration_merges_with_the_hosts_results_as_a_device() {
    let desk = Desk::new();
    desk.done("calibrate --name Pocket --soak 0.002 --out phone");
    edited(&desk, "phone", "phone", |record| record["machine"]["arch"] = "another".into());
    desk.done("sweep --scenario door.toml --seeds 1 --replays 2 --device helio-p22 --out host");
    desk.done("report host phone --out both");
    let devices = Results::read(&desk.path("both")).unwrap().devices;
    let mut names: Vec<&str> = devices.iter().map(|device| &*device.name).collect();
    names.sort_unstable();
    assert_eq!(names, ["Helio P22", "Pocket"]);
    assert!(desk.read("both/report.html").contains("Pocket"));
}
