//! A program that measures its own device gets a results file with true answers, even on a clock
//! that steps by a whole tick.

use crate::planted::{ROOM, harness};
use std::cell::Cell;
use throng_benches::{Clock, DeviceQuestion, Harness};
use throng_reports::results::{Cache, Results, TickSample};
use throng_sim::Simulation;

const STEP_NS: f64 = 1e6;

/// Ticks cost 10 µs an agent, and are read on a clock of whole milliseconds.
#[derive(Default)]
struct Coarse {
    now_ns: Cell<f64>,
}

impl Clock for Coarse {
    fn tick(&self, simulation: &mut Simulation) -> TickSample {
        let (agents, began_ns) = (simulation.len() as u64, self.now_ns.get());
        simulation.tick();
        self.now_ns.set(began_ns + 1e4 * agents as f64);
        let read = |ns: f64| (ns / STEP_NS).floor() * STEP_NS;
        let total_ns = read(self.now_ns.get()) - read(began_ns);
        TickSample { total_ns, layer_ns: [total_ns / 9.0; 9], traffic_ns: None, agents }
    }

    fn workload_ms(&self) -> f64 {
        10.0
    }

    fn yardstick_ns(&self) -> f64 {
        0.0
    }

    fn clear_caches(&self) {
        unreachable!("a cold tick cannot be timed on this clock");
    }

    fn seconds(&self) -> f64 {
        self.now_ns.replace(self.now_ns.get() + 250.37e6) / 1e9
    }

    fn resolution_ns(&self) -> f64 {
        STEP_NS
    }
}

fn results(harness: &Harness, question: &DeviceQuestion) -> Results {
    let lines =
        harness.measure_device(question, &mut |_, share| assert!((0.0..=1.0).contains(&share)));
    Results::parse(lines.unwrap().as_bytes()).unwrap()
}

#[test]
fn each_budget_and_the_soak_are_recorded_under_the_devices_name() {
    let mut question = DeviceQuestion::new(ROOM);
    (question.soak_s, question.name) = (3.0, Some("시험 phone".into()));
    let Results { budgets, calibrations, .. } = results(&harness(|_, _| 2e4), &question);
    assert_eq!(budgets.len(), 3);
    for (answer, truth) in budgets.iter().zip([50, 100, 200]) {
        assert!((truth - 1..=truth).contains(&answer.agents), "{answer:?}");
        assert_eq!((&*answer.machine.cpu, answer.combination.cache), ("시험 phone", Cache::Cold));
    }
    assert_eq!((&calibrations[0].machine, calibrations[0].soak.len()), (&budgets[0].machine, 30));
}

/// Each tick's best reading would be 1 ms for anything under 2, and let 199 agents into 1.5 ms.
#[test]
fn a_coarse_clock_does_not_flatter_the_crowd() {
    let mut question = DeviceQuestion::new(ROOM);
    question.budgets_ms = vec![1.5];
    question.crowd.parameters.insert("seconds".into(), "5".into());
    question.crowd.window = throng_benches::Window::new(Some(1.0), Some(4.0));
    let answer =
        results(&Harness::default().with_clock(Coarse::default()), &question).budgets.remove(0);
    let timed = answer.timed.unwrap();
    let median_over_truth = timed.tick_ms.p50 / (0.01 * timed.agents as f64);
    assert!((0.93..1.05).contains(&median_over_truth), "{answer:?}");
    assert!((100..=153).contains(&answer.agents), "{answer:?}");
    assert!(
        answer.combination.cache == Cache::Warm && answer.warnings.concat().contains("in runs")
    );
}
