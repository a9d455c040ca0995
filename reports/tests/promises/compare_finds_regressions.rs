//! `compare` fails a build for a real regression in time or outcome, and seldom for noise.

use throng_reports::compare;
use throng_reports::results::{Cache, Measurement, Method, Results, Status};

use crate::synthetic::Lab;

fn sweep(seed: u64, spread: f64, slowdown: f64) -> Results {
    let mut lab = Lab::new(seed, spread);
    lab.slowdown = slowdown;
    lab.sweep(&[1000, 4000], &["", "lod=distance", "selector=fsm"]);
    lab.results
}

/// The same results with the first combination's runs changed.
fn altered(results: &Results, change: impl Fn(&mut Measurement)) -> Results {
    let mut results = results.clone();
    for trial in &mut results.trials[..3] {
        if let Status::Ok(run) = &mut trial.status {
            change(run);
        }
    }
    results
}

fn regressions(tries: u64, pair: impl Fn(u64) -> [Results; 2], threshold: f64) -> usize {
    (0..tries)
        .map(pair)
        .filter(|[old, new]| compare(old, new, threshold).unwrap().regressed())
        .count()
}

#[test]
fn noise_alone_seldom_fails_a_build_even_with_no_threshold() {
    let alarms =
        regressions(150, |seed| [sweep(seed, 0.1, 1.0), sweep(seed + 1000, 0.1, 1.0)], 0.0);
    assert!(alarms <= 11, "{alarms} in 150");
}

#[test]
fn a_slowdown_of_ten_percent_is_found_everywhere_or_in_one_combination() {
    assert!(
        regressions(40, |seed| [sweep(seed, 0.04, 1.0), sweep(seed + 1000, 0.04, 1.1)], 0.05) >= 39
    );
    let slow_down = |run: &mut Measurement| run.tick_ms.p50 *= 1.1;
    let pair = |seed| [sweep(seed, 0.02, 1.0), altered(&sweep(seed + 1000, 0.02, 1.0), slow_down)];
    assert!(regressions(40, pair, 0.05) >= 36);
}

#[test]
fn a_slowdown_within_the_threshold_is_shown_and_passes() {
    let comparison = compare(&sweep(1, 0.005, 1.0), &sweep(2, 0.005, 1.1), 0.2).unwrap();
    let text = comparison.to_string();
    assert!(!comparison.regressed() && comparison.warnings.is_empty());
    assert!(
        text.contains("slower, within the threshold") && text.contains("avoid changed most"),
        "{text}"
    );
    assert!(text.ends_with("No regression past 20% in 6 combinations.\n"), "{text}");
}

#[test]
fn results_equal_themselves() {
    let results = sweep(1, 0.1, 1.0);
    let text = compare(&results, &results, 0.0).unwrap().to_string();
    assert_eq!(text.matches("identical (same state hash)").count(), 6);
    assert!(text.contains("No regression"));
}

#[test]
fn a_faster_crowd_that_achieves_less_is_a_regression() {
    let (old, faster) = (sweep(1, 0.01, 1.0), sweep(2, 0.01, 0.5));
    assert!(!compare(&old, &faster, 0.05).unwrap().regressed());
    let check = |words: &str, fault: fn(&mut Measurement)| {
        let comparison = compare(&old, &altered(&faster, fault), 0.05).unwrap();
        let text = comparison.to_string();
        assert!(
            comparison.regressed()
                && text.lines().any(|l| l.contains(words) && l.ends_with("REGRESSION")),
            "{text}"
        );
    };
    check("goals per agent-minute", |run| run.outcome.goals_completed /= 2);
    check("overlap 0.020% → 5.0%", |run| run.outcome.overlap_share = 0.05);
    check("outside the walkable area 0 → 1", |run| run.outcome.outside_walkable = 1);
    check("with no plan 0% → 2.0%", |run| run.outcome.no_plan = 20);
}

#[test]
fn a_combination_that_now_fails_is_a_regression() {
    let old = sweep(1, 0.01, 1.0);
    let mut new = old.clone();
    new.trials[0].status = Status::TimedOut { limit_s: 1.0 };
    assert!(
        compare(&old, &new, 0.05)
            .unwrap()
            .to_string()
            .contains("ran → 1 of 3 timed out  REGRESSION")
    );
    assert!(!compare(&new, &old, 0.05).unwrap().regressed());
}

#[test]
fn unlike_machines_inputs_and_coverage_are_warned_of() {
    let old = sweep(1, 0.01, 1.0);
    let mut new = old.clone();
    new.trials.truncate(15);
    for trial in &mut new.trials {
        trial.provenance.machine.cpu = "Other CPU".into();
        trial.provenance.inputs_hash = "other".into();
    }
    let warnings = compare(&old, &new, 0.05).unwrap().warnings.join("\n");
    for words in [
        "machines differ: Test CPU",
        "inputs differ in 5 combinations",
        "1 combination only in the old",
    ] {
        assert!(warnings.contains(words), "{warnings}");
    }
}

fn is_inconclusive(old: &Results, new: &Results, why: &str) {
    let comparison = compare(old, new, 0.05).unwrap();
    let text = comparison.to_string();
    assert!(!comparison.regressed(), "{text}");
    let verdict = text.lines().last().unwrap();
    assert!(verdict.contains("inconclusive") && verdict.contains(why), "{text}");
}

#[test]
fn a_slowdown_that_noise_could_explain_is_inconclusive() {
    is_inconclusive(&sweep(1, 0.4, 1.0), &sweep(2, 0.4, 1.1), "noise could explain it");
    let [old, new] = [1.0, 2.0].map(|slowdown| {
        let mut results = sweep(1, 0.01, slowdown);
        results.trials.retain(|trial| trial.repeat == 0);
        results
    });
    is_inconclusive(&old, &new, "one seed");
}

#[test]
fn a_slowdown_that_the_yardstick_shares_is_put_down_to_the_machine() {
    let measured = |seed, slowdown, yardstick_ns| {
        let mut results = sweep(seed, 0.005, slowdown);
        for trial in &mut results.trials {
            if let Status::Ok(run) = &mut trial.status {
                run.replays.as_mut().unwrap().yardstick_ns = yardstick_ns;
            }
        }
        results
    };
    let old = measured(1, 1.0, 5000.0);
    is_inconclusive(&old, &measured(2, 1.3, 6500.0), "the machine itself was slower");
    assert!(compare(&old, &measured(2, 1.3, 5000.0), 0.05).unwrap().regressed());
}

#[test]
fn a_p99_that_did_not_settle_proves_nothing_unless_it_doubled() {
    let old = sweep(1, 0.005, 1.0);
    let with_p99 = |times: f64, settled| {
        altered(&old, |run| {
            run.tick_ms.p99 *= times;
            run.replays.as_mut().unwrap().settled = settled;
        })
    };
    is_inconclusive(&old, &with_p99(1.4, false), "the times did not settle");
    for new in [with_p99(1.4, true), with_p99(2.5, false)] {
        assert!(compare(&old, &new, 0.05).unwrap().regressed());
    }
}

#[test]
fn times_taken_in_different_ways_are_never_judged() {
    let old = sweep(1, 0.01, 1.0);
    for slowdown in [0.5, 1.0, 2.0] {
        let [mut older, mut cold] = [(); 2].map(|()| sweep(2, 0.01, slowdown));
        older.trials.iter_mut().for_each(|t| t.provenance.method = Method::SinglePass);
        is_inconclusive(&old, &older, "different methods");
        cold.trials.iter_mut().for_each(|trial| trial.combination.cache = Cache::Cold);
        is_inconclusive(&old, &cold, "cold on the other");

        let both = compare(&old, &Results::merge([old.clone(), cold]), 0.05).unwrap();
        assert!(!both.regressed() && !both.to_string().contains("inconclusive"), "{both}");
        assert_eq!(both.warnings, ["Not compared: 6 combinations only in the new results."]);
    }
}

#[test]
fn nothing_in_common_and_a_bad_threshold_are_refused() {
    let results = sweep(1, 0.01, 1.0);
    assert!(
        compare(&results, &Results::default(), 0.05)
            .unwrap_err()
            .message
            .contains("none in common")
    );
    for threshold in [f64::NAN, -0.1, f64::INFINITY] {
        assert!(compare(&results, &results, threshold).unwrap_err().message.contains("threshold"));
    }
}
