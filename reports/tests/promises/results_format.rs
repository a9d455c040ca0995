//! A results file of format 1 stays readable for good, and a bad one is refused by line and cause.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use throng_reports::results::*;
use throng_reports::{compare, write_report};

use crate::synthetic::{everything, streets};

const SAMPLE: &str = include_str!("../samples/results-1.jsonl");

fn parse(text: &str) -> Result<Results, ResultsError> {
    Results::parse(text.as_bytes())
}

/// Whether `new` holds everything that `old` does.
fn keeps(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), _) => old.iter().all(|(key, value)| keeps(value, &new[key])),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(a, b)| keeps(a, b))
        }
        _ => old == new || old.is_number() && old.as_f64() == new.as_f64(),
    }
}

#[test]
fn every_value_of_the_frozen_sample_is_read_and_written_back() {
    let results = parse(SAMPLE).unwrap();
    assert_eq!(results.trials[0].measurement().unwrap().tick_ms.p99, 0.25);
    assert_eq!(results.trials[0].seed, u64::MAX);
    let written = results.to_jsonl().unwrap();
    assert_eq!(written.lines().count(), SAMPLE.lines().count());
    for (old, new) in SAMPLE.lines().zip(written.lines()) {
        assert!(
            keeps(&serde_json::from_str(old).unwrap(), &serde_json::from_str(new).unwrap()),
            "{new}"
        );
    }
}

#[test]
fn results_survive_a_round_trip_exactly() {
    let results = everything();
    assert!(parse(&results.to_jsonl().unwrap()).unwrap() == results);
}

#[test]
fn a_run_has_the_keys_that_scripts_rely_on() {
    let run = serde_json::to_value(Measurement::default()).unwrap();
    let keys =
        |value: &Value| value.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ");
    assert_eq!(keys(&run["tick_ms"]), "max p50 p99");
    assert_eq!(keys(&run["layers"]), "act avoid integrate lod navigate plan select sense steer");
    assert_eq!(keys(&run["tiers"]), "high low medium off");
    let outcome = "exited goals_completed overlap_share max_penetration_m outside_walkable stuck red_light_entries leaked_claims";
    assert!(outcome.split(' ').all(|key| run["outcome"][key].is_number()));
    assert!(
        ["agents", "ticks", "ns_per_agent_tick"].iter().all(|key| run[key].is_number())
            && run["state_hash"].is_string()
    );
}

#[test]
fn a_file_saved_by_another_tool_reads_the_same() {
    let variants = [
        SAMPLE.replace('\n', "\r\n"),
        SAMPLE.replace('\n', "\n\n  "),
        format!("\u{feff}{SAMPLE}"),
        SAMPLE.trim_end().to_owned(),
        SAMPLE.replace('\n', "\r"),
        SAMPLE.replace("\"agents\":1000,", "\"agents\":1000.0,").replace(":60.0,", ":60,"),
    ];
    variants.iter().for_each(|text| assert_eq!(parse(text), parse(SAMPLE)));
}

#[test]
fn a_file_cut_at_any_byte_keeps_its_whole_lines() {
    for cut in (0..SAMPLE.len())
        .filter(|cut| *cut < 900 || cut % 31 == 0)
        .chain(SAMPLE.find('한').map(|at| at + 1))
    {
        let bytes = &SAMPLE.as_bytes()[..cut];
        let read = Results::parse(bytes).unwrap();
        if SAMPLE.as_bytes()[cut] != b'\n' {
            let whole = Results::parse(&bytes[..intact_length(bytes)]).unwrap();
            assert_eq!(read.to_jsonl(), whole.to_jsonl());
            assert_eq!(read.notes.len(), usize::from(intact_length(bytes) < cut));
        }
    }
}

#[test]
fn a_fault_is_refused_with_its_line_and_cause() {
    let faults = [
        (
            "{\"format\":1,\"kind\":\"device\"",
            "{\"format\":2,\"kind\":\"device\"",
            3,
            "newer Throng",
        ),
        ("\"p99\":0.25", "\"p99\":-0.25", 5, "`p99` is -0.25"),
        ("\"p99\":0.25", "\"p99\":null", 5, "`p99`"),
        ("\"p99\":0.25", "\"p99\":NaN", 5, "not a results record"),
        ("\"p99\":0.25", "\"p99\":0.01", 5, "must rise"),
        ("\"overlap_share\":0.0004", "\"overlap_share\":4", 5, "`overlap_share` is 4"),
        ("\"selector\"", "\"selecter\"", 5, "missing field `selector`; is `selecter`"),
        ("\"threads\":1", "\"threads\":0", 5, "`threads` is 0"),
        ("\"index\":1", "\"index\":3", 1, "no `shard` 3/2"),
        (
            "}\n{\"format\":1,\"kind\":\"calibration\"",
            "\n{\"format\":1,\"kind\":\"calibration\"",
            1,
            "not a results record",
        ),
    ];
    for (good, bad, line, words) in faults {
        let error = parse(&SAMPLE.replacen(good, bad, 1)).unwrap_err();
        assert!(error.line == Some(line) && error.message.contains(words), "{bad}: {error}");
    }
    // Neither is a torn line, though neither ends in a newline.
    assert_eq!(parse(&SAMPLE.replace('\n', " ")).unwrap_err().line, Some(1));
    assert_eq!(parse("scenario,agents").unwrap_err().line, Some(1));
}

#[test]
fn an_error_names_the_file() {
    let folder = tempfile::tempdir().unwrap();
    assert!(
        Results::read(folder.path())
            .unwrap_err()
            .to_string()
            .contains("results.jsonl: cannot be read")
    );
    std::fs::write(folder.path().join(FILE_NAME), "\n{}\n").unwrap();
    assert!(
        Results::read(folder.path())
            .unwrap_err()
            .to_string()
            .contains("results.jsonl:2: not a results")
    );
}

#[test]
fn a_record_that_could_not_be_read_back_is_never_written() {
    let calibration = Calibration { workload_ms: f64::NAN, ..Default::default() };
    assert!(
        Record::Calibration(calibration).to_line().unwrap_err().message.contains("workload_ms")
    );
}

#[test]
fn thinning_keeps_the_slowest_tick_and_a_picture_stays_small() {
    let tick = |ns: f64| TickSample {
        total_ns: 9.0 * ns,
        layer_ns: [ns; 9],
        traffic_ns: None,
        agents: 10,
    };
    let mut ticks = vec![tick(1000.0); 10_001];
    ticks[7777] = tick(50_000.0);
    let timeline = Timeline::from_ticks(&ticks, 0.0, 0.1, vec![]);
    assert!(timeline.layers_us.len() <= 150);
    assert_eq!(timeline.layers_us[(777.7 / timeline.step_s) as usize], [50.0; 9]);
    assert_eq!(
        Measurement::from_ticks(&ticks, 0.1).tick_ms,
        TickMs { p50: 0.009, p99: 0.009, max: 0.45 }
    );
    assert!(
        Record::Picture(Picture::new(&streets("big", 200_000))).to_line().unwrap().len() < 100_000
    );
}

/// Replaces the `nth` number in a record.
fn replace_number(value: &mut Value, nth: &mut usize, with: &Value) {
    match value {
        Value::Object(map) => map
            .iter_mut()
            .filter(|(key, _)| *key != "format")
            .for_each(|(_, v)| replace_number(v, nth, with)),
        Value::Array(items) => items.iter_mut().for_each(|item| replace_number(item, nth, with)),
        Value::Number(_) => {
            *nth = nth.wrapping_sub(1);
            if *nth == 0 {
                *value = with.clone();
            }
        }
        _ => {}
    }
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_bytes_are_read_or_refused(edits in prop::collection::vec((0..SAMPLE.len(), any::<u8>()), 1..4)) {
        let mut bytes = SAMPLE.as_bytes().to_vec();
        edits.into_iter().for_each(|(at, byte)| bytes[at] = byte);
        match Results::parse(&bytes) {
            Ok(results) => prop_assert!(results.to_jsonl().is_ok()),
            Err(error) => prop_assert!(error.line.is_some()),
        }
    }

    #[test]
    fn whatever_is_read_can_be_drawn_and_compared(
        edits in prop::collection::vec((1..260_usize, prop::sample::select(vec![0.0, 1e-300, 1.0, 32_000.0, 4e9, 1e18])), 1..4),
    ) {
        let mut lines = Value::Array(SAMPLE.lines().map(|line| serde_json::from_str(line).unwrap()).collect());
        edits.into_iter().for_each(|(mut nth, number)| replace_number(&mut lines, &mut nth, &number.into()));
        let text: String = lines.as_array().unwrap().iter().map(|line| format!("{line}\n")).collect();
        if let Ok(results) = parse(&text) {
            let folder = tempfile::tempdir().unwrap();
            let report = write_report(&results, folder.path()).unwrap();
            prop_assert!(!std::fs::read_to_string(report.page).unwrap().contains("NaN"));
            prop_assert!(!compare(&results, &results, 0.0).unwrap().regressed());
        }
    }
}
