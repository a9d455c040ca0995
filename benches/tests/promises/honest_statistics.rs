//! Through a whole sweep on a noisy, drifting machine, equal choices are seldom told apart, and a
//! slowdown of 10% is found.

use crate::planted::{harness, measure, small_sweep};
use std::collections::BTreeMap;
use throng_benches::{Axis, Window};
use throng_layers::Random;
use throng_reports::statistics::ratio;

const PAIRS: u32 = 60;

/// Of `PAIRS` comparisons in which `none` is planted `slower` times as slow as `force`, how many
/// intervals lie above 1, and how many below.
fn alarms(slower: f64) -> (usize, usize) {
    let harness = harness(move |simulation, machine| {
        // A trial's replays share their luck, and the machine slows by 3% as the sweep goes on.
        let config = simulation.config();
        let trial = [simulation.len() as u32, config.seed as u32, config.avoidance.len() as u32];
        let luck = 1.0 + 0.02 * f64::from(Random::keyed(1, "noise", &trial).normal());
        let heat = 1.0 + 0.03 * f64::from(machine.runs) / f64::from(40 * PAIRS);
        100.0 * luck * heat * if simulation.config().avoidance == "none" { slower } else { 1.0 }
    });
    let mut sweep = small_sweep();
    sweep.seeds = 5;
    sweep.set_axis(Axis::Agents, 1..=PAIRS);
    sweep.set_parameter("seconds", [0.2]);
    let (swept, _) = measure(&harness, &sweep, tempfile::tempdir().unwrap().path()).unwrap();
    let mut times = BTreeMap::<u64, [Vec<f64>; 2]>::new();
    for trial in &swept.results.trials {
        let side = usize::from(trial.combination.avoidance == "force");
        let median = trial.measurement().unwrap().tick_ms.p50;
        times.entry(trial.combination.agents).or_default()[side].push(median);
    }
    let intervals = times.values().map(|[none, force]| ratio(none, force).interval.unwrap());
    let above = intervals.clone().filter(|[low, _]| *low > 1.0).count();
    (above, intervals.filter(|[_, high]| *high < 1.0).count())
}

#[test]
fn false_alarms_stay_near_one_in_twenty() {
    let (above, below) = alarms(1.0);
    // At a true rate of 5%, more than 7 in 60 happens once in a hundred times.
    assert!(above + below <= 7, "{above} and {below} of {PAIRS}");
}

#[test]
fn a_planted_slowdown_of_a_tenth_is_found() {
    let (above, below) = alarms(1.1);
    assert!(above >= 57 && below == 0, "{above} and {below} of {PAIRS}");
}

#[test]
fn each_round_runs_every_combination_once_in_an_order_of_its_own() {
    let out = tempfile::tempdir().unwrap();
    let (swept, _) = measure(&harness(|_, _| 100.0), &small_sweep(), out.path()).unwrap();
    let mut orders = Vec::new();
    for (round, trials) in swept.results.trials.chunks(4).enumerate() {
        assert!(trials.iter().all(|trial| trial.seed == round as u64 + 1));
        orders.push(trials.iter().map(|trial| &trial.combination).collect::<Vec<_>>());
    }
    assert!(orders[0] != orders[1] || orders[1] != orders[2]);
    orders.iter_mut().for_each(|order| order.sort());
    assert!(orders[0] == orders[1] && orders[1] == orders[2]);
}

#[test]
fn only_the_window_is_timed_and_a_cost_that_climbs_in_it_is_flagged() {
    let mut sweep = small_sweep();
    sweep.seeds = 1;
    sweep.set_axis(Axis::Scenario, ["town"]);
    sweep.set_axis(Axis::Agents, [20]);
    sweep.set_window(Window::new(Some(2.0), Some(4.0)));
    let climbing = harness(|simulation, _| 1e3 * f64::from(simulation.ticks()));
    let (swept, _) = measure(&climbing, &sweep, tempfile::tempdir().unwrap().path()).unwrap();
    for run in swept.results.trials.iter().map(|trial| trial.measurement().unwrap()) {
        assert_eq!((run.ticks, run.ns_per_agent_tick), (120, 1e3 * (60.0 + 179.0) / 2.0));
        assert!(run.drift.is_some());
    }
}

#[test]
fn a_scene_that_empties_is_timed_whole_whatever_window_is_asked_for() {
    let mut sweep = small_sweep();
    sweep.seeds = 1;
    sweep.set_parameter("seconds", [100]);
    sweep.set_window(Window::new(Some(5.0), Some(1.0)));
    let out = tempfile::tempdir().unwrap();
    for trial in measure(&harness(|_, _| 100.0), &sweep, out.path()).unwrap().0.results.trials {
        let run = trial.measurement().unwrap();
        assert_eq!((run.warm_up_s, run.outcome.exited), (0.0, trial.combination.agents));
        assert!((6.0..60.0).contains(&run.seconds));
    }
}
