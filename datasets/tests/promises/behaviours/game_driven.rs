//! A game hears of actions, ends them, orders agents about, and brings its own state in closures.

use super::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use throng_layers::goap::Progress;
use throng_sim::{Failure, Registry, Viewer};

const DRAW: &str = "key = [{ name = 'drawn' }, { name = 'pails', range = [0, 99] }]
target = [{ name = 'well', place = 'well' }]
goal = [{ name = 'aim', conditions = ['drawn'], then = ['not drawn'] }]
action = [{ name = 'draw', target = 'well', effects = ['drawn', 'pails += 1'], seconds = 2, ended_by_game = true }]";

/// The kinds of the events of actions and goals.
fn heard(simulation: &mut Simulation, ticks: u32) -> Vec<&'static str> {
    let kind = |event: &Event| match event {
        Event::GoalChanged { goal: Some(0), .. } => Some("goal"),
        Event::ActionStarted { action: 0, .. } => Some("start"),
        Event::ActionPerforming { .. } => Some("perform"),
        Event::ActionCompleted { .. } => Some("complete"),
        Event::ActionFailed { cause: Failure::Stopped, .. } => Some("stopped"),
        Event::ActionFailed { cause: Failure::Interrupted, .. } => Some("interrupted"),
        _ => None,
    };
    let ticks = (0..ticks).flat_map(|_| {
        simulation.tick();
        simulation.events().iter().filter_map(kind).collect::<Vec<_>>()
    });
    ticks.collect()
}

fn at_the_well(lod: &str) -> Simulation {
    let (mut scenario, mut config) =
        (square(&single_minded(DRAW), 1, &[[10.0, 20.0]]), config("fsm", "backward"));
    (scenario.viewers, config.lod) = (vec![Viewer::at(Vec2::splat(900.0))], lod.into());
    let mut simulation = Simulation::new(&scenario, &config).unwrap();
    simulation.set_action_events(true);
    assert!(simulation.finish_action(FIRST, true).is_err());
    assert_eq!(heard(&mut simulation, 900), ["goal", "start", "perform"], "{lod}");
    simulation
}

#[test]
fn an_action_ends_on_the_tick_after_the_game_says_in_any_tier() {
    for lod in ["off", "distance"] {
        let mut simulation = at_the_well(lod);
        simulation.finish_action(FIRST, true).unwrap();
        let mut copy = simulation.snapshot().resume(&Registry::default()).unwrap();
        copy.tick();
        assert_eq!(heard(&mut simulation, 1), ["complete"], "{lod}");
        assert_eq!((key(&simulation, "pails"), copy.state_hash()), (1, simulation.state_hash()));
        assert_eq!(heard(&mut simulation, 90), ["start", "perform"], "{lod}");
        simulation.finish_action(FIRST, false).unwrap();
        assert_eq!(heard(&mut simulation, 90), ["stopped", "start", "perform"], "{lod}");
        simulation.interrupt(FIRST).unwrap();
        assert_eq!(heard(&mut simulation, 90), ["interrupted", "start", "perform"], "{lod}");
        assert_eq!(key(&simulation, "pails"), 1);
    }
}

#[test]
fn an_ordered_agent_drops_its_claim_does_nothing_there_and_goes_back_when_handed_back() {
    for lod in ["off", "distance"] {
        let (mut simulation, far) = (at_the_well(lod), Vec2::new(35.0, 35.0));
        simulation.order(FIRST, far, 0).unwrap();
        assert_eq!(simulation.place(0).unwrap().users, 0);
        assert_eq!(heard(&mut simulation, 300), ["interrupted"], "{lod}");
        let mut simulation = simulation.snapshot().resume(&Registry::default()).unwrap();
        simulation.set_action_events(true);
        assert!(heard(&mut simulation, 900).is_empty(), "{lod}");
        let agent = simulation.agent(FIRST).unwrap();
        assert!(agent.is_ordered && agent.position.distance(far) < 0.4, "{lod}: {agent:?}");
        simulation.hand_back(FIRST).unwrap();
        assert_eq!(heard(&mut simulation, 900), ["goal", "start", "perform"], "{lod}");
        assert!(simulation.agent(FIRST).unwrap().position.distance(Vec2::new(10.0, 20.0)) < 0.7);
    }
}

#[test]
fn a_body_that_the_game_moves_is_a_target_like_any_other() {
    let tables = "key = [{ name = 'met' }, { name = 'greeted' }]\ntarget = [{ name = 'other', agent = ['p'] }]
        goal = [{ name = 'aim', conditions = ['met'] }]
        action = [{ name = 'greet', target = 'other', range = 1, effects = ['met'], target_effects = ['greeted'] }]";
    let mut simulation = start(&square(&single_minded(tables), 2, &[]), "backward");
    for tick in 0..900 {
        let (at, velocity) = (Vec2::new(15.0, 5.0 + tick as f32 / 60.0), Vec2::new(0.0, 0.5));
        simulation.move_body(FIRST, at, velocity, 0).unwrap();
        simulation.tick();
    }
    assert_eq!([key(&simulation, "greeted"), key(&simulation, "met")], [1, 0]);
}

#[test]
fn a_followers_need_moves_its_party_and_all_share_the_meal() {
    let file = "format = 1\nneed = [{ name = 'hunger', rate = 0.01, start = 0 }]
        target = [{ name = 'well', place = 'well' }]
        goal = [{ name = 'eat', conditions = ['hunger < 50'] }]
        action = [{ name = 'eat', target = 'well', effects = ['hunger = 0'], seconds = 1 }]
        profession = [{ name = 'adult', policy = 'p' }, { name = 'child', policy = 'p', rates = { hunger = 2 } }]
        policy.p.fsm = { state = [{ name = 's', goal = 'eat' }] }";
    let (mut scenario, mut child) =
        (square(file, 2, &[[15.0, 20.0]]), throng_sim::Companion::default());
    child.profession = Some("child".into());
    (scenario.groups[0].party, scenario.groups[0].companions) = (Some([2, 2]), vec![child]);
    let mut simulation = start(&scenario, "backward");
    assert_eq!(run(&mut simulation, 24), []);
    assert_eq!(run(&mut simulation, 22), [FIRST]);
    assert!(simulation.key(Some(AgentId(1)), "hunger").unwrap() < 25);
    assert!(simulation.agents().all(|it| it.position.distance(Vec2::new(15.0, 20.0)) < 2.0));
}

#[test]
fn closures_carry_each_simulations_own_state() {
    let tables = "key = [{ name = 'done' }, { name = 'price', range = [0, 99] }]
        sensor = [{ key = 'price', custom = 'price' }]\ntarget = [{ name = 'spot', custom = 'spot' }]
        goal = [{ name = 'aim', conditions = ['done'] }]
        action = [{ name = 'pay', target = 'spot', custom = 'pay', effects = ['done'] }]";
    for price in [7, 40] {
        let (till, made, mut registry) =
            (Arc::new(AtomicI32::new(0)), Arc::new(AtomicI32::new(0)), Registry::default());
        let (takings, makings, none) = (
            Arc::clone(&till),
            Arc::clone(&made),
            registry.avoidances.find("none").unwrap().clone(),
        );
        registry.extensions.sense_with("price", move |_| price);
        registry.extensions.find_with("spot", move |_| Some((Vec2::new(5.0, 25.0), 0)));
        registry.extensions.perform_with("pay", move |view, _| {
            takings.fetch_add(view.key(throng_layers::keys::Key::Agent(1)), Relaxed);
            Progress::Complete
        });
        registry.avoidances.add_closure("counted", "", move |map, simd| {
            makings.fetch_add(1, Relaxed);
            none.make(map, simd)
        });
        let mut config = config("fsm", "backward");
        config.avoidance = "counted".into();
        let mut simulation = Simulation::with_registry(
            &square(&single_minded(tables), 3, &[]),
            &config,
            &registry.clone(),
        )
        .unwrap();
        run(&mut simulation, 10);
        assert_eq!([till.load(Relaxed), made.load(Relaxed)], [3 * price, 1]);
    }
}
