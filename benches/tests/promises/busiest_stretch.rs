//! A budget covers a scenario's busiest stretch, and a sweep waits for those who come late.

use crate::planted::{harness, measure};
use throng_benches::{Axis, BudgetQuestion, Harness, Sweep, Window};
use throng_reports::results::BudgetAnswer;

const HALL: &str = "format = 1\nmap = { walkable = \"POLYGON ((0 0, 40 0, 40 30, 0 30, 0 0))\" }\n";
const LATE: &str = "seconds = 150\n\
                    group = [{ count = 2, roam = 20 }, { count = 28, roam = 20, enters_at = 120 }]";

/// Calls `ask` with the path of a scenario in the hall.
fn in_the_hall<T>(rest: &str, ask: impl FnOnce(&str) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hall.toml");
    std::fs::write(&path, format!("{HALL}{rest}")).unwrap();
    ask(path.to_str().unwrap())
}

/// The crowd that fits 2 ms.
fn budget(harness: &Harness, scenario: &str, window: Window) -> BudgetAnswer {
    let mut question = BudgetQuestion::new(scenario, 2.0);
    (question.window, question.replays) = (window, Some(2));
    harness.budget(&question, &mut |_, _| ()).unwrap()
}

#[test]
fn a_crowd_that_comes_late_is_counted_and_its_time_is_given() {
    let answer = in_the_hall(LATE, |hall| budget(&harness(|_, _| 5e4), hall, Window::default()));
    assert!((39..=40).contains(&answer.agents), "{answer:?}");
    assert_eq!(answer.agents_present, Some(answer.agents));
    assert!(answer.stretch.unwrap().from_s >= 120.0);
}

#[test]
fn a_window_that_is_asked_for_says_whom_it_left_out() {
    let window = Window::new(Some(5.0), Some(1.0));
    let answer = in_the_hall(LATE, |hall| budget(&harness(|_, _| 5e5), hall, window));
    assert!(answer.agents > 40 && answer.agents_present <= Some(4), "{answer:?}");
    assert!(answer.warnings.iter().any(|warning| warning.contains("at 120 s")), "{answer:?}");
}

#[test]
fn a_crowd_that_has_left_before_the_rest_settle_is_counted() {
    let groups = "group = [{ count = 2, roam = 20 }, { count = 28, \
                  start = \"POLYGON ((1 1, 20 1, 20 29, 1 29, 1 1))\", \
                  exit = \"POLYGON ((39 0, 40 0, 40 30, 39 30, 39 0))\" }]";
    let answer = in_the_hall(groups, |hall| budget(&harness(|_, _| 5e4), hall, Window::default()));
    assert!((39..=40).contains(&answer.agents), "{answer:?}");
}

#[test]
fn an_event_whose_cost_no_count_shows_is_found_by_timing() {
    let teleports = "group = [{ count = 30, roam = 20 }]\nviewer = [{ position = [1, 1] }]\n\
                     event = [{ at = 20, move_viewer = { to = [9, 9] } }, \
                              { at = 100, move_viewer = { to = [5, 5] } }]";
    let planted = harness(|it, _| if (100.0..101.0).contains(&it.time()) { 1e5 } else { 5e4 });
    let answer = in_the_hall(teleports, |hall| budget(&planted, hall, Window::default()));
    let stretch = answer.stretch.unwrap();
    assert!((19..=20).contains(&answer.agents), "{}", answer.agents);
    assert!(stretch.from_s == 100.0 && stretch.reason.contains("viewer teleports"), "{stretch:?}");
}

#[test]
fn a_sweep_times_a_late_crowd_once_it_is_there() {
    let run = in_the_hall(LATE, |hall| {
        let mut sweep = Sweep::new("late");
        (sweep.seeds, sweep.replays) = (1, Some(1));
        sweep.set_axis(Axis::Scenario, [hall]);
        let out = tempfile::tempdir().unwrap();
        let (swept, _) = measure(&harness(|_, _| 100.0), &sweep, out.path()).unwrap();
        swept.results.trials[0].measurement().unwrap().clone()
    });
    assert_eq!((run.agents, run.agent_ticks), (30, 30 * run.ticks));
}
