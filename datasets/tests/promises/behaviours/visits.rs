//! An agent is visited when something that it reads has changed, and not otherwise.

use super::{FIRST, SEARCHING, key, run, single_minded, square, start};
use throng_sim::{AgentId, Layer, Newcomer, Simulation, Vec2};

/// The visits to minds in `seconds`.
fn visits(simulation: &mut Simulation, seconds: u32) -> usize {
    let mut tick = || {
        simulation.tick();
        simulation.layer_agents()[Layer::Sense as usize]
    };
    (0..seconds * 30).map(|_| tick()).sum()
}

/// People who nap for ever, unless `more` gives them a reason not to.
fn napping(more: &str) -> String {
    single_minded(&format!(
        "key = [{{ name = 'rested' }}, {{ name = 'hour', scope = 'world', range = [0, 23] }}]
         sensor = [{{ key = 'hour', clock = {{ start_hour = 0, day_seconds = 24 }}, every = 1 }}]
         goal = [{{ name = 'aim', conditions = ['rested'] }}]
         planning = {{ replan_every = 1000 }}
         {more}"
    ))
}

#[test]
fn the_hour_wakes_people_only_when_it_passes_one_that_they_test() {
    let behaviour = napping(
        "action = [{ name = 'nap', conditions = ['hour < 12'], effects = ['rested'], seconds = 999 }]",
    );
    let mut simulation = start(&square(&behaviour, 10, &[]), "backward");
    visits(&mut simulation, 1);
    assert_eq!(visits(&mut simulation, 10), 0);
    assert!(visits(&mut simulation, 2) >= 10);
    assert!(simulation.minds().all(|mind| mind.idle_since.is_some()));
}

#[test]
fn a_target_that_nobody_uses_is_never_looked_for() {
    let behaviour = napping(
        "target = [{ name = 'other', agent = ['p'], within = 80, every = 0.5 }]
         action = [{ name = 'nap', effects = ['rested'], seconds = 999 }, { name = 'poke', target = 'other', effects = ['hour = 20'] }]",
    )
    .replace("goal = [", "goal = [{ name = 'never', conditions = ['hour == 20'] }, ");
    let mut simulation = start(&square(&behaviour, 10, &[]), "backward");
    visits(&mut simulation, 1);
    assert_eq!(visits(&mut simulation, 10), 0);
}

#[test]
fn a_need_is_right_whenever_it_is_read_and_is_acted_on_when_it_crosses() {
    let behaviour = single_minded(
        "need = [{ name = 'thirst', rate = 2, start = 0 }]
         key = [{ name = 'done' }]
         goal = [{ name = 'aim', conditions = ['done'] }]
         planning = { replan_every = 1000 }
         action = [{ name = 'wait', conditions = ['thirst < 40'], effects = ['done'], seconds = 999 },
                   { name = 'drink', conditions = ['thirst >= 40'], effects = ['done'], cost = 9, seconds = 0 }]",
    );
    let mut simulation = start(&square(&behaviour, 1, &[]), "backward");
    visits(&mut simulation, 1);
    assert_eq!(visits(&mut simulation, 14), 0);
    assert!((29..=31).contains(&key(&simulation, "thirst")));
    assert_eq!([4, 2].map(|seconds| run(&mut simulation, seconds).len()), [0, 1]);
}

#[test]
fn either_side_of_an_or_allows_an_action_or_meets_a_goal() {
    for (starts, done) in [("a = true", 1), ("b = true", 1), ("a = false", 0)] {
        let behaviour = single_minded(
            "key = [{ name = 'a' }, { name = 'b' }, { name = 'in' }, { name = 'flown' }]
             goal = [{ name = 'aim', conditions = ['flown or in'] }]
             action = [{ name = 'enter', conditions = ['a or b'], effects = ['in'], seconds = 1 }]",
        )
        .replace("name = 'p'", &format!("name = 'p'\nstart = {{ {starts} }}"));
        for planner in SEARCHING {
            let mut simulation = start(&square(&behaviour, 1, &[]), planner);
            assert_eq!(run(&mut simulation, 3).len(), done, "{starts} under {planner}");
        }
    }
}

#[test]
fn a_remembered_agent_is_lost_when_it_goes_though_a_newcomer_takes_its_slot() {
    let behaviour = single_minded(
        "key = [{ name = 'rested' }, { name = 'gap', range = [0, 99] }]
         target = [{ name = 'friend', agent = ['p'], within = 5, every = 100 }]
         sensor = [{ key = 'gap', distance_to = 'friend', every = 0.1 }]
         goal = [{ name = 'aim', conditions = ['rested'] }]
         action = [{ name = 'nap', conditions = ['gap >= 0'], effects = ['rested'], seconds = 999 }]",
    );
    let mut simulation = start(&square(&behaviour, 2, &[]), "backward");
    run(&mut simulation, 1);
    assert_eq!(key(&simulation, "gap"), 1);
    simulation.despawn(AgentId(1)).unwrap();
    let mut stranger = Newcomer::at(Vec2::new(30.0, 20.0));
    stranger.profession = Some("p".into());
    simulation.spawn(&stranger).unwrap();
    run(&mut simulation, 1);
    assert_eq!(simulation.key(Some(FIRST), "gap"), Ok(99));
}

#[test]
fn a_random_point_is_found_though_its_reach_dwarfs_the_ground() {
    let behaviour = single_minded(
        "key = [{ name = 'went' }]
         target = [{ name = 'spot', point = 'random', within = 2000 }]
         goal = [{ name = 'aim', conditions = ['went'], then = ['not went'] }]
         action = [{ name = 'stroll', target = 'spot', effects = ['went'], seconds = 0 }]",
    );
    // The mean way across the square takes 15 s.
    let strolls = run(&mut start(&square(&behaviour, 5, &[]), "backward"), 120).len();
    assert!((30..=55).contains(&strolls), "{strolls}");
}
