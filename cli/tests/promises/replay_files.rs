//! `--replay` changes nothing about a run, and never destroys a file. What the page shows is tested
//! in a browser, by `reports/browser/replay*.test.js`.

use crate::throng::{BINARY, DOOR, Desk};
use serde_json::json;
use std::process::Command;
use throng_benches::{Feed, Harness, RunSetup};
use throng_reports::replay::live_script;
use throng_sim::AgentId;

/// A page that shows a crowd live: its first frame, and a later one with the mind of agent 0.
fn live_page() -> String {
    let mut setup = RunSetup::default();
    (setup.scenario, setup.agents) = ("town".to_owned(), Some(50));
    let mut run = Harness::default().start(&setup).unwrap();
    let mut feed = Feed::new(run.simulation());
    let (stage, first) = (feed.stage(run.simulation()), feed.frame(run.simulation(), None));
    (0..90).for_each(|_| run.tick());
    let mind = run.simulation().explain(AgentId(0)).unwrap().mind.unwrap();
    let later = json!({ "cells": feed.frame(run.simulation(), Some(0)), "goal": mind.goal });
    format!(
        "<!doctype html><meta charset='utf-8'><div style='height: 600px'></div><script>{}
        const [heard, later] = [{{}}, {later}];
        const on = {{ pick: (id) => (heard.pick = id), tap: (...at) => (heard.tap = at) }};
        const view = new LiveView(document.querySelector('div'), on);
        const start = () => (view.open({}), view.show(Int32Array.from({first:?})));
        start();</script>",
        live_script(),
        json!(stage),
    )
}

fn passes_the_checks_in(browser: &str) {
    let desk = Desk::new();
    desk.write("live.html", live_page());
    let files = ["", "-finding", "-minds", "-world", "-live"];
    let status = Command::new("node")
        .args(["--test", "--test-concurrency=1"])
        .args(files.map(|topic| format!("browser/replay{topic}.test.js")))
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../reports"))
        .env("THRONG_TEST_BROWSER", browser)
        .env("THRONG_TEST_BINARY", BINARY)
        .env("THRONG_TEST_LIVE_PAGE", desk.path("live.html"))
        .status()
        .expect("node is on the PATH");
    assert!(status.success());
}

#[test]
#[ignore = "needs chromium, node, and `npm ci` in reports/"]
fn the_page_passes_the_browser_checks() {
    passes_the_checks_in("chromium");
}

#[test]
#[ignore = "needs firefox, node, and `npm ci` in reports/"]
fn slow_the_page_passes_the_browser_checks_in_firefox() {
    passes_the_checks_in("firefox");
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
