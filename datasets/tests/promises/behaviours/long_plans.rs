//! A plan of any length is carried out, and a search that gives up keeps to the budget.

use super::{PLANNERS, config, key, run, single_minded, square, start};
use crate::samples::options;
use throng_datasets::load;
use throng_sim::{Registry, Scenario, Simulation};

fn recipe(agents: u32, depth: &str, ways: &str) -> Scenario {
    load("recipe", &options(Some(agents), &[("recipe.depth", depth), ("recipe.ways", ways)]))
        .unwrap()
}

#[test]
fn every_planner_crafts_at_one_pace_however_long_the_chain() {
    for (depth, steps) in [("1", 1), ("11", 11), ("12", 12), ("24", 24)] {
        let scenario = recipe(5, depth, "2");
        assert_eq!(scenario.behaviour.as_ref().unwrap().check(), []);
        for planner in PLANNERS {
            // A step takes 0.4 s on average, so five agents do 750 in a minute.
            let done = steps * run(&mut start(&scenario, planner), 60).len();
            assert!((550..800).contains(&done), "{planner} did {done} steps at depth {depth}");
        }
    }
    let refusal = load("recipe", &options(None, &[("recipe.ways", "32")])).unwrap_err();
    assert!(refusal.message.contains("from 1 to 255, not 8 times 32"), "{refusal}");
}

#[test]
fn a_long_script_runs_each_step_once_though_no_key_shows_its_place() {
    for cache in [false, true] {
        let behaviour = single_minded(&format!(
            "planning = {{ cache = {cache} }}
             key = [{{ name = 'bows', range = [0, 100] }}, {{ name = 'done' }}]
             goal = [{{ name = 'aim', conditions = ['done'], script = [{}'leave'] }}]
             action = [
               {{ name = 'bow', effects = ['bows += 1'], seconds = 0.2 }},
               {{ name = 'leave', effects = ['done'], seconds = 0.2 }},
             ]",
            "'bow', ".repeat(30)
        ));
        let mut simulation = start(&square(&behaviour, 1, &[]), "scripted");
        run(&mut simulation, 3);
        let mut resumed = simulation.snapshot().resume(&Registry::default()).unwrap();
        assert_eq!((run(&mut resumed, 10).len(), key(&resumed, "bows")), (1, 30));
    }
}

#[test]
fn searches_that_give_up_are_counted_and_later_ticks_pay_for_them() {
    let scenario = recipe(100, "40", "3");
    let mut simulation = Simulation::new(&scenario, &config("bt", "astar")).unwrap();
    (0..7).for_each(|_| simulation.tick());
    let mut resumed = simulation.snapshot().resume(&Registry::default()).unwrap();
    for crowd in [&mut simulation, &mut resumed] {
        (7..30).for_each(|_| crowd.tick());
    }
    let work = simulation.work();
    assert_eq!((work.plans_given_up, work.goals_completed), (work.plans, 0));
    // A tick is allowed 1,600, and a request costs 2,049.
    assert!((30 * 1600..30 * 1600 + 2049).contains(&work.plan_expansions), "{work:?}");
    assert_eq!(resumed.work().plans, work.plans);
}
