//! Actions start, walk, queue, perform and end as written, and planning keeps to its budget.

use super::{FIRST, MARKET, PLANNERS, config, key, run, single_minded, square, start};
use std::sync::Mutex;
use throng_layers::goap::{Action, Phase, Progress, View};
use throng_sim::{AgentId, Registry, Simulation, Vec2};

fn drinking(action: &str) -> String {
    single_minded(&format!(
        "key = [{{ name = 'fed' }}]
         target = [{{ name = 'well', place = 'well', queue = 8 }}]
         goal = [{{ name = 'aim', conditions = ['fed'] }}]
         action = [{{ name = 'drink', target = 'well', effects = ['fed'], {action} }}]"
    ))
}

#[test]
fn a_queue_is_spread_out_and_served_in_order() {
    let mut simulation = start(&square(&drinking("seconds = 10"), 5, &[[5.0, 24.0]]), "backward");
    run(&mut simulation, 12);
    let waiters = simulation.agents().zip(simulation.minds()).filter(|(_, mind)| mind.queued);
    let spots: Vec<Vec2> = waiters.map(|(agent, _)| agent.destination.unwrap()).collect();
    assert_eq!(spots.len(), 4);
    for (index, spot) in spots.iter().enumerate() {
        assert!(spots[..index].iter().all(|other| other.distance(*spot) >= 0.9));
    }
    assert_eq!(run(&mut simulation, 70), [0, 1, 2, 3, 4].map(AgentId));
}

#[test]
fn an_action_performs_after_its_walk_or_during_it() {
    for (moves, done) in [("before_performing", 0), ("while_performing", 1)] {
        let behaviour = drinking(&format!("seconds = 2, moves = '{moves}'"));
        let mut simulation = start(&square(&behaviour, 1, &[[30.0, 20.0]]), "backward");
        assert_eq!(run(&mut simulation, 3).len(), done, "{moves}");
        assert!(simulation.agent(FIRST).unwrap().position.x > 3.0);
    }
}

#[test]
fn replanning_to_the_running_action_does_not_restart_it() {
    let behaviour = drinking("seconds = 5") + "\n[planning]\nreplan_every = 0.5";
    for planner in PLANNERS {
        let mut simulation = start(&square(&behaviour, 1, &[[2.0, 20.0]]), planner);
        assert_eq!(run(&mut simulation, 6), [FIRST], "{planner}");
        assert!(simulation.work().plans >= 9);
    }
}

#[test]
fn places_that_cannot_be_reached_give_way_to_one_that_can() {
    let wells = [[-3.0, 20.0], [14.0, 20.0]];
    let mut simulation = start(&square(&drinking("seconds = 1"), 1, &wells), "backward");
    assert_eq!(run(&mut simulation, 20), [FIRST]);
}

#[test]
fn what_is_used_up_grows_back_in_its_time() {
    let behaviour = drinking("seconds = 0, depletes = 20");
    let mut simulation = start(&square(&behaviour, 2, &[[2.0, 20.0]]), "backward");
    assert_eq!(run(&mut simulation, 19), [FIRST]);
    assert_eq!(run(&mut simulation, 8), [AgentId(1)]);
}

#[test]
fn a_small_budget_delays_plans_in_the_order_of_asking() {
    let mut scenario = square(&drinking("seconds = 9"), 6, &[[20.0, 30.0]]);
    scenario.budgets.plan_expansions = 1;
    let mut simulation = start(&scenario, "backward");
    for served in 1..=6 {
        simulation.tick();
        let busy = simulation.minds().filter(|mind| mind.phase != Phase::Idle).map(|it| it.id.0);
        assert!(busy.eq(0..served));
    }
    assert_eq!(simulation.work().plan_wait_ticks, 5 + 4 + 3 + 2 + 1);
}

#[test]
fn the_plan_cache_changes_no_result_and_no_charge() {
    for planner in PLANNERS {
        let [on, off] = ["cache = true", "cache = false"].map(|cache| {
            let behaviour = MARKET.replace("cache = true", cache);
            let mut simulation = start(&square(&behaviour, 20, &[[9.0, 24.0]]), planner);
            run(&mut simulation, 30);
            (simulation.state_hash(), simulation.work())
        });
        assert_eq!((on.0, on.1.plan_expansions), (off.0, off.1.plan_expansions), "{planner}");
        assert!(on.1.plan_cache_hits > 0 && off.1.plan_cache_hits == 0);
    }
}

#[test]
fn needs_and_sensors_keep_time_and_professions_set_their_own_rates() {
    let behaviour = MARKET.replace("thirst = [0, 70]", "thirst = 0");
    let mut simulation = start(&square(&behaviour, 1, &[]), "backward");
    run(&mut simulation, 15);
    assert!((44..=46).contains(&key(&simulation, "thirst")), "{}", key(&simulation, "thirst"));
    assert_eq!((key(&simulation, "hour"), key(&simulation, "gap")), (7, 99));
}

#[test]
fn a_respawn_replaces_an_agent_with_a_new_one() {
    let behaviour = drinking("seconds = 1, fate = 'respawn'");
    let mut simulation = start(&square(&behaviour, 1, &[[5.0, 20.0]]), "backward");
    assert_eq!(run(&mut simulation, 12)[..2], [0, 1].map(AgentId));
    assert_eq!(simulation.len(), 1);
}

#[test]
fn a_custom_action_ends_once_for_each_start_and_before_the_next() {
    static CALLS: Mutex<Vec<&str>> = Mutex::new(Vec::new());
    struct Noted;
    impl Action for Noted {
        fn start(&self, _: &View<'_>) {
            CALLS.lock().unwrap().push("start");
        }
        fn perform(&self, view: &View<'_>, seconds: f32) -> Progress {
            CALLS.lock().unwrap().push("perform");
            match (seconds < 1.0, view.tick.time() < 2.0) {
                (true, _) => Progress::Wait(1.5),
                (false, true) => Progress::Stop,
                (false, false) => Progress::Complete,
            }
        }
        fn end(&self, _: &View<'_>, completed: bool) {
            CALLS.lock().unwrap().push(if completed { "complete" } else { "stop" });
        }
    }
    let scenario = square(&drinking("custom = 'noted'"), 1, &[[2.0, 20.0]]);
    let (mut registry, config) = (Registry::default(), config("fsm", "backward"));
    let unknown = Simulation::with_registry(&scenario, &config, &registry).err().unwrap();
    assert!(unknown.to_string().contains("unknown custom kind `noted`"));
    registry.extensions.actions.insert("noted".into(), |_, _| Ok(Box::new(Noted)));
    let mut simulation = Simulation::with_registry(&scenario, &config, &registry).unwrap();
    assert_eq!(run(&mut simulation, 5), [FIRST]);
    let calls = CALLS.lock().unwrap().join(" ");
    assert_eq!(calls, "start perform perform stop start perform perform complete");
}
