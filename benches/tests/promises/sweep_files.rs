//! Sweep and device files are read as they were written, or refused with the line and the cause.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use throng_benches::{BUILT_IN_SWEEPS, DeviceProfile, Harness, Sweep};
use throng_datasets::TextFile;
use throng_layers::Problem;
use throng_reports::results::{Calibration, Role};

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/sweep-1.toml");

fn combinations(text: &str) -> Result<usize, Problem> {
    let sweep = Sweep::read(&TextFile::new("s.toml", text))?;
    Ok(Harness::default().plan(&sweep)?.combinations().len())
}

#[test]
fn the_frozen_samples_of_format_1_still_mean_the_same() {
    let sweep = Sweep::find(SAMPLE).unwrap();
    assert_eq!(
        (&*sweep.name, sweep.seeds, sweep.first_seed, sweep.time_limit_s),
        ("Doors", 2, 7, 60.0)
    );
    assert_eq!(sweep.budgets_ms, [1.0, 0.5]);
    let plan = Harness::default().plan(&sweep).unwrap();
    let all: Vec<_> = plan.combinations().collect();
    assert_eq!(all.len(), 8 + 1 + 1);
    assert_eq!((&*all[7].scenario, all[7].agents, &*all[7].avoidance), ("room", 8, "none"));
    assert_eq!(all[7].parameters["group.radius"], "0.25");
    assert_eq!(
        (&all[8].role, &*all[8].simd),
        (&Role::Step { order: 1, name: "scalar".into() }, "off")
    );
    assert_eq!(all[9].role, Role::Control);

    let phone =
        sweep.devices[1].projected_from(&Calibration { score: 1000.0, ..Calibration::default() });
    assert_eq!((&*phone.name, phone.slowdown, phone.slowdown_high), ("개발 폰 7", 2.0, 5.2));
    assert_eq!(sweep.devices[0].score, 156.0);
}

#[test]
fn every_built_in_sweep_names_only_what_exists() {
    for name in BUILT_IN_SWEEPS {
        let mut sweep = Sweep::find(name).unwrap();
        sweep.set_axis(throng_benches::Axis::Agents, [50]);
        let plan = Harness::default().plan(&sweep).unwrap_or_else(|problem| panic!("{problem}"));
        assert!(plan.combinations().len() > 1 && !sweep.description.is_empty(), "{name}");
    }
    assert_eq!(DeviceProfile::built_in().len(), 5);
}

#[test]
fn letter_case_line_ends_and_repeats_do_not_matter() {
    let text = "\u{feff}FORMAT = 1\r\nScenario = 'TOWN'\r\nagents = [50, 50.0, '50']\r\nlod = ['OFF', 'all']\r\n";
    assert_eq!(combinations(text), Ok(3));
}

#[test]
fn each_fault_is_named_on_its_line() {
    let huge = format!("agents = {:?}\nthreads = {0:?}", (1..=200).collect::<Vec<_>>());
    for (line, text, cause) in [
        (2, "selecter = 'bt'", "did you mean `selector`"),
        (2, "selector = ['bt', 'fms']", "did you mean `fsm`"),
        (2, "scenario = 'twon'", "did you mean `town`"),
        (2, "agents = [100, 0]", "`agents` must be"),
        (2, "agents = []", "`agents` has no values"),
        (2, "threads = -1", "`threads` must be"),
        (2, "seeds = 0", "`seeds` must be"),
        (2, "seconds = nan", "`seconds` must be"),
        (2, "warm_up = -1", "`warm_up` must be"),
        (2, "time_limit = 0", "`time_limit` must be"),
        (2, "budgets_ms = [0]", "`budgets_ms` must be"),
        (2, "devices = 'snapdragon 885'", "did you mean `snapdragon-855`"),
        (3, "[[grid]]\nseeds = 3", "unknown key `seeds`"),
        (3, &huge, "limit of 10000 combinations"),
        (2, "scenario = 'town'\nagents = 9\n[[grid]]\n[[grid]]\nseconds = 1", "different windows"),
    ] {
        let problem = combinations(&format!("format = 1\n{text}\n")).unwrap_err();
        assert!(problem.message.contains(cause), "{text}: {problem}");
        assert_eq!((&*problem.origin.file, problem.origin.line), ("s.toml", line), "{problem}");
    }
    assert!(combinations("format = 2\nnew_key = 1").unwrap_err().message.contains("newer"));
}

#[test]
fn a_device_with_no_usable_score_or_name_is_refused() {
    for (table, cause) in [
        ("name = 'a'\nscore = 0", "`score` must be"),
        ("name = 'a'\nscore = 9\nsustained_score = -1", "`sustained_score` must be"),
        ("name = 'a'\nscor = 9", "did you mean `score`"),
        ("name = ''\nscore = 9", "`name`"),
        ("name = 'a'\nscore = 9\n[[device]]\nname = 'A'\nscore = 8", "two devices"),
    ] {
        let file = TextFile::new("d.toml", format!("format = 1\n[[device]]\n{table}"));
        let problem = DeviceProfile::read(&file).unwrap_err();
        assert!(problem.message.contains(cause) && problem.origin.line > 1, "{problem}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_file_is_read_or_refused_by_name(at in 0..400_usize, cut in 0..9_usize, put in "[ -~\n]{0,4}") {
        let mut text = include_str!("../../data/sweeps/reference.toml").to_owned();
        text.replace_range(at..at + cut, &put);
        if let Err(problem) = Sweep::read(&TextFile::new("s.toml", text)) {
            prop_assert_eq!(problem.origin.file, "s.toml");
        }
    }

    #[test]
    fn a_damaged_device_file_is_read_or_refused_by_name(at in 0..600_usize, cut in 0..9_usize, put in "[ -~\n]{0,4}") {
        let mut text = include_str!("../../data/devices.toml").to_owned();
        text.replace_range(at..at + cut, &put);
        match DeviceProfile::read(&TextFile::new("d.toml", text)) {
            Ok(devices) => prop_assert!(devices.iter().all(|device| device.score > 0.0)),
            Err(problem) => prop_assert_eq!(problem.origin.file, "d.toml"),
        }
    }
}
