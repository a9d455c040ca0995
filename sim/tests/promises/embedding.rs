//! A game can drive a simulation frame by frame, and its mistakes come back as errors.

use crate::scenes::{floor, point, rectangle, run, start};
use throng_sim::{Event, MoveStatus, Newcomer, Simulation};

fn room() -> Simulation {
    start(&floor(vec![rectangle(0.0, 0.0, 10.0, 10.0)]))
}

#[test]
fn frames_of_any_length_become_fixed_steps_and_a_long_pause_is_not_caught_up() {
    let mut simulation = room();
    let steps: u32 = (0..144).map(|_| simulation.advance(1.0 / 144.0)).sum();
    assert!((29..=30).contains(&steps) && (0.0..=1.0).contains(&simulation.step_fraction()));
    assert_eq!(simulation.advance(60.0), 4);
    assert_eq!([0.0, -1.0, f32::NAN].map(|seconds| simulation.advance(seconds)), [0; 3]);
    assert_eq!(simulation.ticks(), steps + 4);
}

#[test]
fn a_spawned_agent_walks_where_it_is_sent_and_says_when_it_is_there() {
    let mut simulation = room();
    let agent = simulation.spawn(&Newcomer::at(point(1.0, 1.0))).unwrap();
    simulation.set_destination(agent, point(8.0, 1.0), 0).unwrap();
    let mut events = Vec::new();
    run(&mut simulation, 10.0, |now| events.extend_from_slice(now.events()));
    assert!(
        matches!(events[..], [Event::TripEnded { seconds, .. }] if (4.7..5.7).contains(&seconds)),
        "{events:?}"
    );
    let view = simulation.agent(agent).unwrap();
    assert!(view.status == MoveStatus::Arrived && view.velocity.length() < 0.01);
}

#[test]
fn an_id_is_never_given_twice_and_a_despawned_one_is_an_error() {
    let mut simulation = room();
    let first = simulation.spawn(&Newcomer::at(point(1.0, 1.0))).unwrap();
    simulation.despawn(first).unwrap();
    let second = simulation.spawn(&Newcomer::at(point(2.0, 2.0))).unwrap();
    assert_ne!(first, second);
    assert_eq!(simulation.despawn(first).unwrap_err().message, "there is no agent 0 now");
    assert_eq!(
        simulation.agents().map(|agent| agent.position).collect::<Vec<_>>(),
        [point(2.0, 2.0)]
    );
}

#[test]
fn impossible_newcomers_are_refused_by_name() {
    let mut simulation = room();
    let mut refusal = |change: fn(&mut Newcomer)| {
        let mut newcomer = Newcomer::at(point(1.0, 1.0));
        change(&mut newcomer);
        simulation.spawn(&newcomer).unwrap_err().message
    };
    assert!(refusal(|who| who.position.x = 11.0).contains("outside the walkable area"));
    assert!(refusal(|who| who.position.x = f32::NAN).contains("outside the walkable area"));
    assert!(refusal(|who| who.radius = 0.0).contains("`radius`"));
    assert!(refusal(|who| who.profession = Some("smith".into())).contains("smith"));
}

#[test]
fn a_simulation_can_move_to_another_thread() {
    let mut simulation = room();
    assert_eq!(std::thread::spawn(move || simulation.advance(0.05)).join().unwrap(), 1);
}
