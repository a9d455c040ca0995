//! `throng validate` passes with the default parameters and fails a model that deserves it, and its
//! measuring code agrees with PedPy, on filmed people and on our own trajectory files.

use crate::throng::{Desk, test_data};
use serde_json::Value;
use std::process::Command;
use throng_benches::validate::{Tracks, Traffic};
use throng_sim::Vec2;

/// Reads rows of id, frame, x and y, in which `unit` metres are 1.
fn tracks(text: &str, frames_per_second: f64, unit: f32) -> Tracks {
    let mut tracks = Tracks::new(frames_per_second);
    for row in text.lines().filter(|row| !row.starts_with('#') && !row.trim().is_empty()) {
        let fields: Vec<f32> = row.split_whitespace().map(|field| field.parse().unwrap()).collect();
        tracks.record(
            fields[0] as usize,
            fields[1] as usize,
            Vec2::new(fields[2], fields[3]) * unit,
        );
    }
    tracks
}

#[test]
fn a_part_that_passes_exits_0_and_draws_its_plot() {
    let desk = Desk::new();
    let ran = desk.done("validate --only Doors --seeds 1 --out plots");
    assert!(ran.out.contains("held out") && ran.out.contains("Seyfried"), "{ran:?}");
    assert!(desk.read("plots/doors.svg").contains("Simulated, held out"));
    let stored: Value = serde_json::from_str(&desk.read("plots/validation.json")).unwrap();
    assert_eq!(stored["checks"][1]["role"], "held_out");
    let error = |check: usize| {
        (stored["checks"][check]["value"].as_f64().unwrap()
            - stored["checks"][check]["measured"].as_f64().unwrap())
        .abs()
    };
    let (held_out, fitted) = (&stored["realism"][0], &stored["realism"][1]);
    assert!(held_out["role"] == "held_out" && fitted["role"] == "fitted", "{stored}");
    assert!((held_out["mean_error"].as_f64().unwrap() - error(1).midpoint(error(4))).abs() < 1e-9);
}

#[test]
fn people_who_walk_through_each_other_exit_1() {
    let ran = Desk::new().run("validate --avoidance none --only counterflow --seeds 1");
    let missed =
        |name: &str| ran.out.lines().any(|line| line.contains("MISS") && line.contains(name));
    assert!(ran.status == Some(1) && missed("overlap share") && !missed("never arrive"), "{ran:?}");
}

#[test]
fn bad_options_are_refused_by_name() {
    let desk = Desk::new();
    desk.refuses("validate --avoidance forse", &["`forse`", "`force`"]);
    desk.refuses("validate --only door", &["`door`", "`doors`"]);
    desk.refuses("validate --seeds 0", &["`seeds`"]);
    desk.refuses("validate --out door.toml", &["door.toml", "cannot write"]);
    desk.refuses("run crossing --set density=NaN", &["`density`", "NaN"]);
    desk.refuses("run crossing --agents 9 --set densty=1", &["`densty`", "`density`"]);
}

#[test]
#[ignore = "simulates hours of walking"]
fn the_default_parameters_pass_every_check() {
    Desk::new().done("validate");
}

#[test]
#[ignore = "needs THRONG_TEST_DATA"]
fn filmed_runs_have_the_density_and_speed_that_pedpy_gives() {
    let read =
        |name: &str| std::fs::read_to_string(test_data(&format!("trajectories/{name}"))).unwrap();
    let geometry: Value = serde_json::from_str(&read("geometry.json")).unwrap();
    let one_way = [Vec2::new(0.0, -2.0), Vec2::new(1.8, 0.0)];
    let runs = [
        ("uo-100-180-180.txt", one_way, 1.14, 1.21),
        ("uo-180-180-095.txt", one_way, 2.44, 0.44),
        ("bi_corr_400_b_03.txt", [Vec2::new(-1.0, 0.0), Vec2::new(1.0, 4.1)], 0.97, 1.04),
    ];
    for (name, area, density, speed) in runs {
        let [first, last] =
            [0, 1].map(|end| geometry[name]["frames"][end].as_u64().unwrap() as usize);
        let ours = tracks(&read(name), geometry[name]["fps"].as_f64().unwrap(), 0.01)
            .traffic(area, first..=last);
        // The published figures are Voronoi ones, which differ a little from a head count.
        assert!(
            (ours.density - density).abs() < 0.03 && (ours.speed - speed).abs() < 0.03,
            "{name}: {ours:?}"
        );
    }
}

#[test]
#[ignore = "needs PedPy in THRONG_TEST_PYTHON"]
fn pedpy_loads_our_trajectory_file_and_measures_what_we_do() {
    let desk = Desk::new();
    desk.done("run counterflow --seconds 20 --trajectory walk.txt");
    let area = [Vec2::new(-3.0, 0.0), Vec2::new(3.0, 4.0)];
    let Traffic { density, speed, .. } =
        tracks(&desk.read("walk.txt"), 30.0, 1.0).traffic(area, 60..=500);

    let python = std::env::var_os("THRONG_TEST_PYTHON").expect("THRONG_TEST_PYTHON names a Python");
    let mut pedpy = Command::new(python);
    pedpy
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pedpy_traffic.py"))
        .arg(desk.path("walk.txt"));
    let output = pedpy.args("-3 0 3 4 60 500".split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let theirs: [f64; 2] = serde_json::from_slice(&output.stdout).unwrap();
    assert!(density > 0.5 && speed > 0.3, "the area must be busy: {density} and {speed}");
    assert!(
        (theirs[0] - density).abs() < 1e-3 && (theirs[1] - speed).abs() < 1e-3,
        "{theirs:?} against {density} and {speed}"
    );
}
