//! `--replay` changes nothing about a run, and never destroys a file. What the page shows is tested
//! in a browser, by `reports/browser/replay.test.js`.

use crate::throng::{BINARY, DOOR, Desk};
use std::process::Command;

#[test]
#[ignore = "needs chromium, node, and `npm ci` in reports/"]
fn the_page_passes_the_browser_checks() {
    let status = Command::new("node")
        .args(["--test", "browser/replay.test.js"])
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../reports"))
        .env("THRONG_TEST_BINARY", BINARY)
        .status()
        .expect("node is on the PATH");
    assert!(status.success());
}

#[test]
fn recording_leaves_the_result_as_it_was() {
    let desk = Desk::new();
    let run = "run town --agents 100 --seconds 5";
    let recorded = desk.json(&format!("{run} --replay town.html"));
    assert_eq!(recorded["state_hash"], desk.json(run)["state_hash"]);
    assert!(recorded.get("replay_thinned").is_none());
}

#[test]
fn one_seed_gives_one_page_which_replaces_the_last() {
    let desk = Desk::new();
    let page = |seed: u32| {
        desk.done(&format!("run door.toml --seconds 3 --seed {seed} --replay door.html"));
        desk.read("door.html")
    };
    let first = page(1);
    assert!(page(2) != first && page(1) == first);
}

#[test]
fn a_file_that_is_not_a_replay_is_left_alone() {
    let desk = Desk::new();
    let report = "<!doctype html><title>A report</title>";
    desk.write("report.html", report);
    desk.refuses("run door.toml --replay report.html", &["report.html", "not a replay"]);
    desk.refuses("run door.toml --replay door.toml", &["already uses"]);
    desk.refuses("run door.toml --replay a.html --trajectory a.html", &["already uses"]);
    desk.refuses("run door.toml --replay nowhere/a.html", &["folder does not exist"]);
    assert_eq!([desk.read("report.html"), desk.read("door.toml")], [report, DOOR]);
}

#[test]
fn a_long_run_is_thinned_and_both_the_command_and_the_page_say_how() {
    let desk = Desk::new();
    let one_who_stands = "format = 1\ndt = 0.1\n[map]\nwalkable = \"POLYGON ((0 0, 4 0, 4 4, 0 0))\"\n\
                          [[group]]\npositions = [[3, 1]]\n";
    desk.write("long.toml", one_who_stands);
    let ran = desk.done("run long.toml --seconds 2100 --replay long.html");
    let words = "a frame every 0.2 s instead of 0.1 s";
    assert!(ran.err.contains(words) && desk.read("long.html").contains(words), "{ran:?}");
}
