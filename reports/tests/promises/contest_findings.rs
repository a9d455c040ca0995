//! The contest gives the cost of an evaluation or a search beside the cost of its layer.

use throng_reports::results::{Combination, Measurement, Status};

use crate::report_is_honest::Written;
use crate::synthetic::Lab;

/// The report on these stacks, once `plant` has changed each run.
fn report(stacks: &[&str], plant: impl Fn(&Combination, &mut Measurement)) -> Written {
    let mut lab = Lab::new(1, 0.0);
    for trial in &mut lab.sweep(&[1000], stacks).results.trials {
        if let Status::Ok(run) = &mut trial.status {
            plant(&trial.combination, run);
        }
    }
    Written::new(&lab.results)
}

/// `backward` searches once a step. `astar` searches once, and gives up past 8 steps.
fn plant_searches(what: &Combination, run: &mut Measurement) {
    let depth: u64 = what.parameters.get("recipe.depth").map_or(4, |it| it.parse().unwrap());
    let astar = what.planner == "astar";
    let (ns, plans) = if astar { (100 * depth * depth, 10) } else { (50 * depth, 10 * depth) };
    let given_up = if astar && depth > 8 { plans } else { 0 };
    run.contest.as_mut().unwrap().search_ns = Some(ns as f64);
    run.outcome.goals_completed = 10 - given_up;
    let work = [("plans", plans), ("plan_cache_hits", 0), ("plans_given_up", given_up)];
    run.work.extend(work.map(|(name, count)| (name.to_owned(), count)));
}

#[test]
fn a_selector_is_quoted_in_full_and_in_play_and_one_with_no_figure_in_play_alone() {
    let written = report(&["", "selector=utility", "selector=mine"], |what, run| {
        let ns = [("bt", 80.0), ("utility", 20.0)].into_iter().find(|it| it.0 == what.selector);
        run.contest.as_mut().unwrap().evaluation_ns = ns.map(|it| it.1);
        run.work.insert("evaluations".into(), run.work["decisions"] / ns.map_or(1, |_| 50));
    });
    let finding = written.finding("Selector");
    for words in [
        "A full evaluation takes 80.0 ns with bt and 20.0 ns with utility.",
        "In play, 2.0% of decisions",
        "15.0 ns with utility and 5.00 ns with mine",
    ] {
        assert!(finding.contains(words), "{finding}");
    }
    assert!(written.file("plots/selectors-town-evaluation.svg").contains("80.0 ns"));
}

#[test]
fn a_planner_is_quoted_by_the_search_and_by_the_goal() {
    let finding = report(&["", "planner=astar"], plant_searches).finding("Planner");
    let words = "One search takes 200 ns with backward and 1.60 µs with astar. For each goal \
                 reached, that comes to 800 ns with backward and 1.60 µs with astar.";
    assert!(finding.contains(words), "{finding}");
}

#[test]
fn a_cache_hit_is_told_from_a_search_and_is_not_free() {
    let written = report(&["", "planner=astar"], |what, run| {
        plant_searches(what, run);
        run.contest.as_mut().unwrap().cache_hit_ns = Some(30.0);
        run.work.insert("plan_cache_hits".into(), run.work["plans"] / 2);
    });
    let finding = written.finding("Planner");
    for words in ["answers 50% of plans, in 30.0 ns", "520 ns with backward and 830 ns with astar"]
    {
        assert!(finding.contains(words), "{finding}");
    }
}

#[test]
fn the_time_that_it_takes_to_give_up_is_not_quoted_as_a_plan() {
    let stacks = [2, 8, 32].map(|depth| {
        ["backward", "astar"].map(|planner| format!("planner={planner} recipe.depth={depth}"))
    });
    let stacks: Vec<&str> = stacks.iter().flatten().map(String::as_str).collect();
    let written = report(&stacks, plant_searches);
    let finding = written.finding("Plan depth");
    let words = "from 200 ns to 51.2 µs with backward and from 400 ns to 6.40 µs (at 8) with astar. \
                 At 32 steps, astar gives up on 100% of its plans";
    assert!(finding.contains(words), "{finding}");
    assert!(written.file("plots/plan-depth-per-goal.svg").contains("Steps in the plan"));
    assert_eq!(written.finding("Number of actions"), "");
}
