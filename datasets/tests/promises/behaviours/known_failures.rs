//! None of the eleven ways in which GOAP and tree libraries are known to fail their users.

use super::{FIRST, MARKET, PLANNERS, SEARCHING, key, run, single_minded, square, start};
use throng_sim::{AgentId, Registry, Simulation};

const DRINK: &str = "
    key = [{ name = 'fed' }, { name = 'open', scope = 'world', start = true }]
    target = [{ name = 'well', place = 'well', queue = 0 }]
    goal = [{ name = 'aim', conditions = ['fed'] }]
    action = [{ name = 'drink', target = 'well', conditions = ['open'], effects = ['fed'], seconds = 2 }]";

fn alone(tables: &str, planner: &str) -> Simulation {
    start(&square(&single_minded(tables), 1, &[[8.0, 20.0]]), planner)
}

#[test]
fn with_no_possible_action_an_agent_backs_off_and_recovers_with_the_world() {
    for planner in PLANNERS {
        let mut simulation = alone(DRINK, planner);
        simulation.set_key(None, "open", 0).unwrap();
        assert!(run(&mut simulation, 30).is_empty());
        assert!((5..15).contains(&simulation.work().plans), "{}", simulation.work().plans);
        simulation.set_key(None, "open", 1).unwrap();
        assert_eq!(run(&mut simulation, 15), [FIRST], "{planner}");
    }
}

#[test]
fn an_action_that_depends_on_its_own_effect_ends_the_search() {
    let tables = "
        key = [{ name = 'lit' }]
        goal = [{ name = 'aim', conditions = ['lit'] }]
        action = [{ name = 'light', conditions = ['lit'], effects = ['lit'] }]";
    for planner in PLANNERS {
        let mut simulation = alone(tables, planner);
        assert!(run(&mut simulation, 1).is_empty());
        assert!(simulation.explain(FIRST).unwrap().to_string().contains("but depends on it"));
    }
}

#[test]
fn money_spent_on_food_is_earned_back() {
    let tables = "
        key = [{ name = 'food' }, { name = 'money', range = [0, 99], start = 10 }]
        goal = [{ name = 'aim', conditions = ['food', 'money >= 10'] }]
        action = [
          { name = 'buy', conditions = ['money >= 10'], effects = ['food', 'money -= 10'] },
          { name = 'earn', effects = ['money += 5'] },
        ]";
    for planner in PLANNERS {
        let mut simulation = alone(tables, planner);
        assert_eq!(run(&mut simulation, 1), [FIRST]);
        assert_eq!((key(&simulation, "food"), key(&simulation, "money")), (1, 10), "{planner}");
    }
}

#[test]
fn of_two_actions_with_one_effect_the_cheaper_wins() {
    let tables = "
        key = [{ name = 'fed' }, { name = 'robbed' }]
        goal = [{ name = 'aim', conditions = ['fed'] }]
        action = [
          { name = 'dear', effects = ['fed', 'robbed'], cost = 9 },
          { name = 'cheap', effects = ['fed'], cost = 2 },
        ]";
    for planner in SEARCHING {
        let mut simulation = alone(tables, planner);
        assert_eq!(run(&mut simulation, 1), [FIRST]);
        assert_eq!(key(&simulation, "robbed"), 0, "{planner}");
    }
}

#[test]
fn a_numeric_goal_is_reached_by_the_cheap_plan_and_not_the_one_that_looks_close() {
    let tables = "
        key = [{ name = 'gold', range = [0, 100] }, { name = 'map' }]
        goal = [{ name = 'aim', conditions = ['gold >= 100'] }]
        action = [
          { name = 'toil', effects = ['gold += 50'], cost = 10 },
          { name = 'buy_map', effects = ['map'] },
          { name = 'dig', conditions = ['map'], effects = ['gold += 100'] },
        ]";
    for planner in SEARCHING {
        let mut simulation = alone(tables, planner);
        assert_eq!(run(&mut simulation, 1), [FIRST]);
        assert_eq!(key(&simulation, "map"), 1, "{planner}");
    }
}

#[test]
fn an_unreachable_goal_with_a_repeatable_action_costs_a_bounded_search() {
    let tables = "
        key = [{ name = 'n', range = [0, 2000000000] }, { name = 'won' }, { name = 'never' }]
        goal = [{ name = 'aim', conditions = ['won'] }]
        action = [
          { name = 'count', effects = ['n += 1'] },
          { name = 'win', conditions = ['n >= 5', 'never'], effects = ['won'] },
        ]";
    for planner in SEARCHING {
        let mut simulation = alone(tables, planner);
        simulation.tick();
        assert_eq!(simulation.work().plans, 1);
        assert!(simulation.work().plan_expansions <= 2049);
        assert!(run(&mut simulation, 2).is_empty());
        assert_eq!(key(&simulation, "n"), 0, "{planner} began what it cannot finish");
    }
}

#[test]
fn only_one_agent_walks_to_what_only_one_can_have() {
    for planner in PLANNERS {
        let mut simulation = start(&square(&single_minded(DRINK), 8, &[[30.0, 20.0]]), planner);
        run(&mut simulation, 3);
        let walkers = simulation.agents().filter(|agent| agent.destination.is_some());
        assert_eq!(walkers.map(|agent| agent.id).collect::<Vec<_>>(), [FIRST], "{planner}");
    }
}

#[test]
fn a_claim_ends_with_a_cancelled_action_and_with_its_agent() {
    let holders = |simulation: &Simulation| -> Vec<AgentId> {
        simulation.minds().filter(|mind| mind.place.is_some()).map(|mind| mind.id).collect()
    };
    let mut simulation = start(&square(&single_minded(DRINK), 2, &[[30.0, 20.0]]), "backward");
    run(&mut simulation, 1);
    simulation.set_key(None, "open", 0).unwrap();
    simulation.tick();
    assert_eq!((holders(&simulation), simulation.leaked_claims()), (vec![], 0));
    simulation.set_key(None, "open", 1).unwrap();
    run(&mut simulation, 5);
    let [holder] = holders(&simulation)[..] else { panic!("one agent holds the well") };
    simulation.despawn(holder).unwrap();
    run(&mut simulation, 5);
    assert_eq!(holders(&simulation), [AgentId(1 - holder.0)]);
}

#[test]
fn a_need_that_hovers_at_its_threshold_does_not_flip_the_goal() {
    let mut simulation = start(&square(MARKET, 1, &[[38.0, 20.0]]), "backward");
    simulation.set_key(Some(FIRST), "thirst", 60).unwrap();
    for tick in 0..90 {
        simulation.tick();
        simulation.set_key(Some(FIRST), "thirst", 58 + tick % 2 * 2).unwrap();
        assert_eq!(simulation.minds().next().unwrap().goal, Some(0));
    }
    assert_eq!(simulation.work().goal_switches, 0);
}

#[test]
fn plans_claims_and_queues_resume_from_a_snapshot() {
    for planner in PLANNERS {
        let mut straight = start(&square(MARKET, 20, &[[9.0, 24.0], [15.0, 16.0]]), planner);
        let mut queued = 0;
        for _ in 0..4 {
            (0..7).for_each(|_| straight.tick());
            queued += straight.minds().filter(|mind| mind.queued).count();
            let mut resumed = straight.snapshot().resume(&Registry::default()).unwrap();
            assert_eq!(run(&mut resumed, 12), run(&mut straight, 12));
            assert_eq!(resumed.state_hash(), straight.state_hash(), "{planner}");
        }
        assert!(queued > 0, "no snapshot held a queue");
    }
}

#[test]
fn a_stalled_agent_says_why() {
    let why = |wells: &[[f32; 2]], open| {
        let mut simulation = start(&square(&single_minded(DRINK), 1, wells), "backward");
        simulation.set_key(None, "open", open).unwrap();
        run(&mut simulation, 6);
        simulation.explain(FIRST).unwrap().to_string()
    };
    let cases = [
        (why(&[[8.0, 20.0]], 0), "nothing can meet `open`: no action"),
        (why(&[], 1), "`drink` would bring it about, but finds no `well`"),
        (why(&[[-4.0, 20.0]], 1), "no route leads to its target"),
    ];
    for (explanation, expected) in cases {
        assert!(explanation.contains(expected), "{explanation}");
    }
}
