//! Evaluations and searches are timed apart from their layers, and a planner that gives up is told of.

use crate::planted::measure;
use std::sync::atomic::{AtomicU64, Ordering};
use throng_benches::{Harness, Sweep};
use throng_datasets::{LoadOptions, TextFile, load};
use throng_layers::goap::{Answer, Planner, Query, Repertoire};
use throng_reports::results::{Results, Trial};
use throng_sim::{Config, Registry, Simulation};

fn trials(grid: &str) -> Vec<Trial> {
    let text = format!("format = 1\nagents = 50\nseeds = 1\nwarm_up = 1\nseconds = 1\n{grid}");
    let sweep = Sweep::read(&TextFile::new("test.toml", text)).unwrap();
    let out = tempfile::tempdir().unwrap();
    measure(&Harness::default(), &sweep, out.path()).unwrap();
    Results::read(&out.path().join("results.jsonl")).unwrap().trials
}

#[test]
fn every_selector_and_planner_has_its_work_timed_and_a_cache_only_if_it_is_on() {
    let grid = "scenario = 'recipe'\n[[grid]]\nselector = 'all'\n\
                [[grid]]\nplanner = 'all'\nparameters.behaviour.planning.cache = true";
    let trials = trials(grid);
    assert_eq!(trials.len(), 7);
    for trial in trials {
        let (run, cached) = (trial.measurement().unwrap(), trial.combination.parameters.len() == 1);
        let contest = run.contest.unwrap();
        assert!(contest.evaluation_ns.is_some() && contest.search_ns.is_some(), "{trial:?}");
        assert_eq!(contest.cache_hit_ns.is_some(), cached);
        assert!(run.work["evaluations"] < run.work["decisions"] / 10);
        assert!(!trial.warnings.concat().contains("search_limit"));
    }
}

#[test]
fn a_planner_that_gives_up_is_warned_of_and_its_mean_wait_is_within_the_longest() {
    let trials = trials("scenario = 'recipe'\nplanner = 'astar'\nparameters.recipe.depth = 40");
    assert!(trials[0].warnings.concat().contains("`search_limit`"), "{:?}", trials[0].warnings);
    let wait = trials[0].measurement().unwrap().waits["plan"];
    assert!(wait.mean_s > 0.0 && Some(wait.mean_s) <= wait.max_s, "{wait:?}");
}

#[test]
fn a_tick_searches_for_no_request_that_its_budget_does_not_reach() {
    static ASKED: AtomicU64 = AtomicU64::new(0);
    struct Laborious;
    impl Planner for Laborious {
        fn plan(&mut self, _: &[Repertoire], queries: &[Query], answers: &mut [Answer]) {
            ASKED.fetch_add(queries.len() as u64, Ordering::Relaxed);
            answers.iter_mut().for_each(|answer| answer.expansions = 999);
        }
    }
    let (mut registry, mut config) = (Registry::default(), Config::default());
    registry.planners.add("laborious", "finds nothing, slowly", |_| Ok(Box::new(Laborious)));
    config.planner = "laborious".into();
    let scenario = load("recipe", &LoadOptions::default()).unwrap();
    let mut simulation = Simulation::with_registry(&scenario, &config, &registry).unwrap();
    (0..10).for_each(|_| simulation.tick());
    let plans = simulation.work().plans;
    assert_eq!(ASKED.load(Ordering::Relaxed), plans);
    assert!((16..=18).contains(&plans), "{plans} searches of 1,000 in a budget of 16,000");
}
