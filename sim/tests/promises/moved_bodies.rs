//! The crowd parts round a body that the game moves, and never pushes it.

use crate::scenes::*;
use throng_sim::{AgentId, Errand, Group, MoveStatus, Newcomer, Simulation, Start, Tier, Vec2};

/// The deepest overlap with a player who crosses 400 people on 400 m² at 1.5 m/s.
fn deepest_overlap(avoidance: &str, errand: Errand, seed: u64) -> f32 {
    let mut scenario = floor(vec![rectangle(0.0, 0.0, 26.0, 20.0)]);
    scenario.groups.push(Group::new(
        Start::Area { rings: vec![rectangle(3.0, 0.0, 23.0, 20.0)], count: 400 },
        errand,
    ));
    let mut simulation = Simulation::new(
        &scenario,
        &config(|it| (it.avoidance, it.seed) = (avoidance.into(), seed)),
    )
    .unwrap();
    let (from, velocity, mut deepest) = (point(0.5, 10.0), point(1.5, 0.0), 0.0_f32);
    let player = simulation.spawn(&Newcomer::at(from)).unwrap();
    while simulation.time() < 16.0 {
        simulation
            .move_body(player, from + velocity * simulation.time() as f32, velocity, 0)
            .unwrap();
        simulation.tick();
        let at = simulation.agent(player).unwrap().position;
        assert!(
            at.distance(from + velocity * simulation.time() as f32) < 1e-3,
            "it was pushed to {at}"
        );
        deepest = simulation
            .agents()
            .filter(|it| it.id != player)
            .map(|it| 0.4 - it.position.distance(at))
            .fold(deepest, f32::max);
    }
    deepest
}

#[test]
fn a_player_crosses_a_crowd_with_hardly_a_touch() {
    for avoidance in ["force", "orca", "none"] {
        for errand in [Errand::Stand, Errand::Roam(10.0)] {
            let deepest = (1..=3)
                .map(|seed| deepest_overlap(avoidance, errand.clone(), seed))
                .fold(0.0, f32::max);
            println!("{avoidance}, {errand:?}: {deepest:.3} m");
            assert!(deepest <= 0.06, "{avoidance}, {errand:?}: {deepest}");
        }
    }
}

#[test]
fn someone_in_the_way_steps_aside_before_it_comes() {
    let mut scenario = floor(vec![rectangle(0.0, 0.0, 20.0, 10.0)]);
    scenario.groups.push(Group::new(Start::Positions(vec![point(10.0, 5.0)]), Errand::Stand));
    let mut player = Group::new(Start::Positions(vec![point(1.0, 5.0)]), Errand::Stand);
    player.path = vec![point(1.0, 5.0), point(19.0, 5.0)];
    scenario.groups.push(player);
    let mut simulation = start(&scenario);
    run(&mut simulation, 4.0, |_| {});
    assert_resumes(&mut simulation, 1.7);
    let [stander, player] = [0, 1].map(|id| simulation.agent(AgentId(id)).unwrap());
    assert!(player.is_moved && player.position.distance(point(9.0, 5.0)) < 0.1, "{player:?}");
    assert!((stander.position.y - 5.0).abs() > 0.4, "{stander:?}");
}

#[test]
fn a_body_stays_awake_coasts_to_a_stop_and_takes_up_its_errand_when_handed_back() {
    let mut scenario = floor(vec![rectangle(0.0, 0.0, 40.0, 20.0)]);
    scenario.groups.push(walker(point(2.0, 2.0), point(20.0, 2.0)));
    for (stack, mut simulation) in navigations(&scenario) {
        let agent = AgentId(0);
        run(&mut simulation, 1.0, |_| {});
        simulation.move_body(agent, point(10.0, 10.0), point(2.0, 0.0), 0).unwrap();
        assert_resumes(&mut simulation, 5.0);
        let body = simulation.agent(agent).unwrap();
        assert!(
            body.tier == Tier::High && body.position.distance(point(11.0, 10.0)) < 0.01,
            "{stack}: {body:?}"
        );
        assert!(simulation.move_body(agent, Vec2::NAN, Vec2::ZERO, 0).is_err());
        assert!(simulation.move_body(agent, Vec2::ONE, Vec2::NAN, 0).is_err());
        simulation.hand_back(agent).unwrap();
        run(&mut simulation, 12.0, |_| {});
        let walker = simulation.agent(agent).unwrap();
        assert!(
            walker.status == MoveStatus::Arrived
                && walker.position.distance(point(20.0, 2.0)) < 0.4,
            "{stack}: {walker:?}"
        );
    }
}

#[test]
fn speed_and_size_change_on_the_way() {
    let mut scenario =
        floor(vec![rectangle(0.0, 0.0, 60.0, 10.0), rectangle(40.0, 0.7, 41.0, 9.3)]);
    scenario.groups.push(walker(point(2.0, 5.0), point(58.0, 5.0)));
    for (stack, mut simulation) in navigations(&scenario) {
        run(&mut simulation, 2.0, |_| {});
        simulation.set_speed(AgentId(0), 2.5).unwrap();
        run(&mut simulation, 1.0, |_| {});
        let metres = length(&track(&mut simulation, 4.0));
        assert!((9.0..10.1).contains(&metres), "{stack}: {metres}");
        simulation.set_radius(AgentId(0), 0.6).unwrap();
        run(&mut simulation, 2.0, |_| {});
        let agent = simulation.agent(AgentId(0)).unwrap();
        assert_eq!((agent.radius, agent.status), (0.6, MoveStatus::NoRoute), "{stack}");
    }
}
