//! The contest's scenarios are fair: one policy gives one crowd, and every idiom gets its work done.

use crate::samples::options;
use std::collections::BTreeSet;
use throng_datasets::load;
use throng_sim::{Config, Event, Scenario, Simulation};

const SELECTORS: [&str; 4] = ["bt", "fsm", "utility", "goap"];

/// The simulation after so many seconds, the goals that were completed, and how many agents entered.
fn play(
    scenario: &Scenario,
    selector: &str,
    seconds: u32,
) -> (Simulation, BTreeSet<String>, usize) {
    let mut config = Config::default();
    config.selector = selector.into();
    let mut simulation = Simulation::new(scenario, &config).unwrap();
    let names = scenario.behaviour.as_ref().unwrap().goal_names();
    let (mut completed, mut entered) = (BTreeSet::new(), 0);
    for _ in 0..seconds * 30 {
        simulation.tick();
        for event in simulation.events() {
            match event {
                Event::GoalCompleted { goal, .. } => {
                    completed.insert(names[usize::from(*goal)].clone());
                }
                Event::Entered { .. } if simulation.ticks() > 30 => entered += 1,
                _ => {}
            }
        }
    }
    (simulation, completed, entered)
}

#[test]
fn the_generated_policy_gives_one_crowd_under_every_selector_and_grows_in_step_with_its_goals() {
    for (goals, sizes) in [("4", [11, 19, 7, 19]), ("64", [191, 379, 127, 319])] {
        let scenario = load("policy", &options(Some(30), &[("goals", goals)])).unwrap();
        let runs = SELECTORS.map(|selector| play(&scenario, selector, 20));
        for ((simulation, completed, _), size) in runs.iter().zip(sizes) {
            assert_eq!(simulation.state_hash(), runs[0].0.state_hash());
            assert!(completed.len() >= 4, "{completed:?}");
            assert_eq!(simulation.decision_sizes().unwrap().selector_definition_size, Some(size));
        }
    }
    let refusal = load("policy", &options(None, &[("goals", "65")])).unwrap_err();
    assert!(refusal.message.contains("from 2 to 64"), "{refusal}");
}

#[test]
fn on_one_policy_every_selector_skips_the_same_decisions() {
    for name in ["town", "policy"] {
        let scenario = load(name, &options(Some(30), &[])).unwrap();
        let work = SELECTORS.map(|selector| play(&scenario, selector, 20).0.work());
        assert_eq!(work.map(|work| work.evaluations), [work[0].evaluations; 4], "{name}");
        assert!((30..work[0].decisions / 20).contains(&work[0].evaluations), "{:?}", work[0]);
    }
}

#[test]
fn workers_work_eat_and_rest_under_every_selector() {
    let scenario = load("workshop", &options(Some(40), &[])).unwrap();
    for selector in SELECTORS {
        let (_, completed, _) = play(&scenario, selector, 120);
        assert!(
            ["work", "eat", "rest"].iter().all(|goal| completed.contains(*goal)),
            "{selector}: {completed:?}"
        );
    }
}

#[test]
fn fighters_find_chase_strike_heal_and_respawn_under_every_selector() {
    let scenario = load("skirmish", &options(Some(60), &[])).unwrap();
    for selector in SELECTORS {
        let (simulation, completed, respawned) = play(&scenario, selector, 60);
        let expected = ["find", "attack", "heal", "die"];
        assert!(expected.iter().all(|goal| completed.contains(*goal)), "{selector}: {completed:?}");
        // A chase gives way to an attack before it completes, so look for someone in one.
        let goals = scenario.behaviour.as_ref().unwrap().goal_names();
        let mut pursued = simulation.minds().filter_map(|mind| mind.goal);
        assert!(pursued.any(|goal| goals[usize::from(goal)] == "chase"), "{selector}");
        assert!(respawned > 0 && simulation.agents().count() >= 58, "{selector}");
    }
}
