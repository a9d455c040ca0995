//! Wherever a sweep is cut off it resumes, with nothing lost or counted twice. A failing trial is
//! recorded and passed over, and a folder that is not the sweep's own is left alone.

use crate::planted::{harness, measure, small_sweep};
use std::fs;
use throng_benches::{Axis, Harness, SweepOptions};
use throng_reports::results::{FILE_NAME, Results, Status};
use throng_sim::Registry;

fn keys(results: &Results) -> Vec<String> {
    let trials = results.trials.iter();
    let hash =
        |trial: &throng_reports::results::Trial| trial.measurement().unwrap().state_hash.clone();
    trials.map(|trial| format!("{:?} {} {}", trial.combination, trial.seed, hash(trial))).collect()
}

#[test]
fn a_file_cut_at_any_byte_resumes_to_the_same_results() {
    let (harness, sweep) = (harness(|_, _| 100.0), small_sweep());
    let out = tempfile::tempdir().unwrap();
    let file = out.path().join(FILE_NAME);
    let whole = measure(&harness, &sweep, out.path()).unwrap().0.results;
    let bytes = fs::read(&file).unwrap();
    let line_ends = (0..bytes.len()).filter(|&at| bytes[at] == b'\n').step_by(5);
    for cut in line_ends.flat_map(|at| [at - 9, at, at + 1, at + 4]).chain([0, 3]) {
        let kept = &bytes[..cut.min(bytes.len())];
        fs::write(&file, kept).unwrap();
        let held = Results::parse(kept).unwrap().trials.len() as u32;
        let (_, run) = measure(&harness, &sweep, out.path()).unwrap();
        let resumed = Results::read(out.path()).unwrap();
        assert_eq!((held + run, keys(&resumed)), (12, keys(&whole)), "cut at {cut}");
        assert_eq!((resumed.sweeps.len(), resumed.pictures.len(), resumed.notes.len()), (1, 1, 0));
    }
}

#[test]
fn a_folder_that_holds_other_work_is_refused_untouched() {
    let (harness, out) = (harness(|_, _| 100.0), tempfile::tempdir().unwrap());
    measure(&harness, &small_sweep(), out.path()).unwrap();
    let before = fs::read(out.path().join(FILE_NAME)).unwrap();
    let mut other = small_sweep();
    other.first_seed = 9;
    assert!(measure(&harness, &other, out.path()).unwrap_err().message.contains("another sweep"));
    assert_eq!(fs::read(out.path().join(FILE_NAME)).unwrap(), before);

    let theirs = tempfile::tempdir().unwrap();
    fs::write(theirs.path().join("results.csv"), "mine").unwrap();
    assert!(measure(&harness, &other, theirs.path()).unwrap_err().message.contains("overwritten"));
}

#[test]
fn an_edited_scenario_is_another_sweep() {
    let (harness, folder) = (harness(|_, _| 100.0), tempfile::tempdir().unwrap());
    let (scenario, out) = (folder.path().join("room.toml"), folder.path().join("out"));
    let text = fs::read_to_string(crate::planted::ROOM).unwrap();
    let mut sweep = small_sweep();
    sweep.set_axis(Axis::Scenario, [scenario.display()]);
    fs::write(&scenario, &text).unwrap();
    measure(&harness, &sweep, &out).unwrap();
    fs::write(&scenario, text + "radius = 0.3\n").unwrap();
    assert!(measure(&harness, &sweep, &out).unwrap_err().message.contains("other inputs"));
}

#[test]
fn a_folder_in_use_is_refused() {
    let (harness, out) = (harness(|_, _| 100.0), tempfile::tempdir().unwrap());
    let mut options = SweepOptions::default();
    options.out = Some(out.path().to_owned());
    let mut refusals = Vec::new();
    let plan = harness.plan(&small_sweep()).unwrap();
    let mut intrude = |_: throng_benches::SweepEvent<'_>| {
        refusals.push(measure(&harness, &small_sweep(), out.path()).unwrap_err().message);
    };
    harness.sweep(&plan, &options, &mut intrude).unwrap();
    assert!(refusals.len() > 12 && refusals.iter().all(|refusal| refusal.contains("in use")));
}

#[test]
fn an_outside_choice_enters_a_sweep_and_its_panic_stops_only_its_own_trials() {
    let mut registry = Registry::default();
    registry.lods.add("faulty", "a rule from outside", || panic!("out of order"));
    let mut sweep = small_sweep();
    sweep.seeds = 1;
    sweep.set_axis(Axis::Avoidance, ["force"]);
    sweep.set_axis(Axis::Agents, [4, 100_000]);
    sweep.set_axis(Axis::Lod, ["all"]);
    let out = tempfile::tempdir().unwrap();
    let trials = measure(&Harness::new(registry), &sweep, out.path()).unwrap().0.results.trials;
    assert_eq!(trials.len(), 8);
    for trial in trials {
        match (&*trial.combination.lod, trial.combination.agents, &trial.status) {
            ("faulty", 4, Status::Failed { reason }) => {
                assert_eq!(reason, "panicked: out of order")
            }
            (_, 100_000, Status::Failed { .. }) => {}
            ("off" | "distance" | "budget", 4, Status::Ok(_)) => {}
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn a_crowd_is_pictured_though_the_size_that_shows_best_cannot_run() {
    let mut sweep = small_sweep();
    sweep.seeds = 1;
    sweep.set_axis(Axis::Agents, [4, 3000]);
    sweep.set_parameter("group.radius", [1]);
    let out = tempfile::tempdir().unwrap();
    let results = measure(&harness(|_, _| 100.0), &sweep, out.path()).unwrap().0.results;
    assert_eq!(
        (
            results.trials.iter().filter(|it| it.measurement().is_none()).count(),
            results.pictures.len()
        ),
        (2, 1)
    );
}

#[test]
fn a_trial_past_its_time_limit_is_recorded_as_such() {
    let mut sweep = small_sweep();
    sweep.time_limit_s = 1e-12;
    let out = tempfile::tempdir().unwrap();
    let trials = measure(&Harness::default(), &sweep, out.path()).unwrap().0.results.trials;
    assert!(
        trials.len() == 12
            && trials.iter().all(|t| t.status == Status::TimedOut { limit_s: 1e-12 })
    );
}
