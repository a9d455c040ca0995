//! Every built-in behaviour works under every planner, and `town` is the same under every selector.

use super::{PLANNERS, config, run};
use throng_datasets::{LoadOptions, load};
use throng_sim::{Scenario, Simulation};

fn scenario(name: &str, agents: u32) -> Scenario {
    let mut options = LoadOptions::default();
    options.agents = Some(agents);
    load(name, &options).unwrap()
}

#[test]
fn the_four_selectors_give_one_hash_on_town_through_an_alarm() {
    let town = scenario("town", 150);
    for lod in ["off", "distance"] {
        let hashes = ["bt", "fsm", "utility", "goap"].map(|selector| {
            let mut config = config(selector, "backward");
            config.lod = lod.into();
            let mut simulation = Simulation::new(&town, &config).unwrap();
            for (alarm, seconds) in [(0, 30), (1, 5), (0, 10)] {
                simulation.set_key(None, "alarm", alarm).unwrap();
                run(&mut simulation, seconds);
            }
            assert!(simulation.work().goal_switches > 300);
            simulation.state_hash()
        });
        assert_eq!(hashes, [hashes[0]; 4], "lod {lod}");
    }
}

#[test]
fn every_planner_reaches_goals_in_every_built_in_behaviour() {
    for name in ["town", "orchard", "workshop", "skirmish"] {
        let scenario = scenario(name, 40);
        assert_eq!(scenario.behaviour.as_ref().unwrap().check(), [], "{name}");
        for planner in PLANNERS {
            let mut simulation = Simulation::new(&scenario, &config("bt", planner)).unwrap();
            assert!(run(&mut simulation, 60).len() >= 10, "{name} with {planner}");
        }
    }
}

#[test]
fn planning_on_several_threads_gives_the_same_plans_and_charges() {
    let orchard = scenario("orchard", 4200);
    let [one, three] = [1, 3].map(|threads| {
        let mut config = config("bt", "astar");
        (config.threads, config.avoidance) = (threads, "none".into());
        let mut simulation = Simulation::new(&orchard, &config).unwrap();
        run(&mut simulation, 2);
        let work = simulation.work();
        (simulation.state_hash(), work.plan_expansions, work.plan_wait_ticks, work.plan_cache_hits)
    });
    assert_eq!(one, three);
}
