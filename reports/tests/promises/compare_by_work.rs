//! `compare --by work` judges counts and outcomes alone, and gives one answer on any machine.

use throng_reports::results::{Cache, Measurement, Method, Results, Status};
use throng_reports::{By, Comparison, compare_by};

use crate::synthetic::{Lab, Noise, with_runs};

fn sweep(seeds: u32, slowdown: f64) -> Results {
    let mut lab = Lab::new(1, 0.05);
    (lab.repeats, lab.slowdown) = (seeds, slowdown);
    lab.sweep(&[1000, 4000], &["", "lod=distance", "selector=fsm"]);
    with_runs(&lab.results, |run| {
        let counts = [("plan_cache_hits", 500), ("route_searches", 4), ("route_expansions", 9000)];
        run.work.extend(counts.map(|(name, count)| (name.to_owned(), count)));
    })
}

fn by_work(old: &Results, new: &Results) -> Comparison {
    compare_by(By::Work, old, new, 0.05).unwrap()
}

fn scale(run: &mut Measurement, counter: &str, factor: f64) {
    let count = run.work.get_mut(counter).unwrap();
    *count = (*count as f64 * factor).round() as u64;
}

/// As a harmless change leaves it: another crowd, whose few searches vary most.
fn reshuffled(results: &Results, seed: u64) -> Results {
    let mut noise = Noise::new(seed);
    with_runs(results, |run| {
        run.state_hash += "'";
        let spreads = [("neighbour_tests", 0.02), ("plans", 0.04), ("route_expansions", 0.7)];
        spreads.into_iter().for_each(|(name, spread)| scale(run, name, noise.factor(spread)));
        run.outcome.stuck = (3.0 * noise.uniform()) as u64;
        let goals = run.outcome.goals_completed as f64;
        run.outcome.goals_completed = (goals * noise.factor(1.0 / goals.sqrt())) as u64;
    })
}

fn is_inconclusive(comparison: &Comparison) -> bool {
    !comparison.regressed() && comparison.to_string().contains("the result is inconclusive")
}

#[test]
fn the_machine_its_load_and_the_way_of_timing_change_nothing() {
    let (old, mut elsewhere) = (sweep(3, 1.0), sweep(3, 9.0));
    for trial in &mut elsewhere.trials {
        trial.provenance.machine.cpu = "Other CPU".into();
        trial.provenance.method = Method::SinglePass;
        trial.combination.cache = Cache::Cold;
        trial.warnings.push("The machine was busy.".into());
    }
    let comparison = by_work(&old, &elsewhere);
    assert_eq!(comparison.warnings, [""; 0]);
    assert_eq!(comparison.to_string(), by_work(&old, &old).to_string());
    assert!(comparison.to_string().ends_with("No regression past 5% in 6 combinations.\n"));
}

#[test]
fn more_work_for_the_same_crowd_is_a_regression_on_a_single_seed() {
    let old = sweep(1, 1.0);
    let with = |counter, factor| by_work(&old, &with_runs(&old, |run| scale(run, counter, factor)));
    for counter in ["neighbour_tests", "decisions", "plans", "route_expansions"] {
        let text = with(counter, 1.06).to_string();
        assert!(text.lines().any(|l| l.contains(counter) && l.ends_with("REGRESSION")), "{text}");
        assert!(!with(counter, 1.04).regressed() && !with(counter, 0.5).regressed());
    }
    for no_cost in ["plan_cache_hits", "goal_switches"] {
        let comparison = with(no_cost, 3.0);
        assert!(!comparison.regressed() && comparison.to_string().contains("not judged"));
    }
    assert!(is_inconclusive(&with("route_searches", 2.0)), "4 searches became 8");
}

#[test]
fn a_reshuffled_crowd_seldom_fails_but_cannot_hide_a_real_rise() {
    for (seeds, rise) in [(1, 1.5), (3, 1.1)] {
        let old = sweep(seeds, 1.0);
        let dearer = with_runs(&old, |run| scale(run, "neighbour_tests", rise));
        let failures = |new: &Results| {
            (0..20).filter(|&seed| by_work(&old, &reshuffled(new, seed)).regressed()).count()
        };
        assert!(failures(&old) <= 1, "{} on {seeds} seeds", failures(&old));
        assert!(failures(&dearer) >= 18, "{} on {seeds} seeds", failures(&dearer));
    }
}

#[test]
fn a_counter_that_one_side_lacks_is_named_and_not_judged() {
    let new = sweep(3, 1.0);
    let old = with_runs(&new, |run| run.work.retain(|name, _| name != "neighbour_tests"));
    let comparison = by_work(&old, &new);
    assert!(!comparison.regressed());
    assert_eq!(
        comparison.warnings,
        ["Not compared: only the new results count `neighbour_tests`."]
    );
}

#[test]
fn a_failure_or_a_worse_outcome_is_a_regression_and_a_time_limit_is_not() {
    let old = sweep(3, 1.0);
    let ending = |status: Status| {
        let mut new = old.clone();
        new.trials[0].status = status;
        by_work(&old, &new)
    };
    assert!(ending(Status::Failed { reason: "no".into() }).regressed());
    assert!(is_inconclusive(&ending(Status::TimedOut { limit_s: 1.0 })));
    assert!(by_work(&old, &with_runs(&old, |run| run.outcome.no_plan = 40)).regressed());
}

#[test]
fn sides_that_share_no_seed_do_not_pass_as_equal() {
    let (old, mut new) = (sweep(3, 1.0), sweep(3, 1.0));
    new.trials.iter_mut().for_each(|trial| trial.seed += 10);
    assert!(is_inconclusive(&by_work(&old, &new)));
}
