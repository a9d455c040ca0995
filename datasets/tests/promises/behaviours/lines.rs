//! A line is served in order, a ride leaves full, and claims follow the places as they change.

use super::*;
use throng_sim::{Failure, Viewer};

const RIDE: &str = "key = [{ name = 'rode' }]
target = [{ name = 'ride', place = 'ride' }]
goal = [{ name = 'aim', conditions = ['rode'] }]
action = [{ name = 'take', target = 'ride', effects = ['rode'], seconds = [10, 14], fate = 'despawn', patience = 900 }]";

/// Six seats, and a line of 49 m with two corners.
fn ride(batch: bool) -> Place {
    let mut place =
        Place::new("ride", (0..6).map(|seat| Vec2::new(3.0, 1.0 + seat as f32)).collect(), 0);
    place.line = [[6.0, 3.0], [30.0, 3.0], [30.0, 5.0], [7.0, 5.0]].map(Vec2::from).to_vec();
    (place.batch, place.name) = (batch, Some("coaster".into()));
    place
}

fn fair(behaviour: &str, count: usize) -> Scenario {
    let mut scenario = square(&single_minded(behaviour), 1, &[]);
    let rings =
        vec![[[0.0, 10.0], [40.0, 10.0], [40.0, 40.0], [0.0, 40.0]].map(Vec2::from).to_vec()];
    scenario.groups[0].start = Start::Area { rings, count };
    scenario
}

fn events(simulation: &mut Simulation, seconds: u32) -> Vec<Event> {
    let ticks = (0..30 * seconds).flat_map(|_| {
        simulation.tick();
        assert_eq!(simulation.leaked_claims(), 0);
        simulation.events().to_vec()
    });
    ticks.collect()
}

#[test]
fn nobody_jumps_the_line_and_rides_leave_full_near_and_far() {
    for (lod, party, loads) in [
        ("off", None, 10),
        ("distance", None, 10),
        ("off", Some([3, 3]), 10),
        ("distance", Some([2, 2]), 10),
    ] {
        let (mut scenario, mut config) = (fair(RIDE, 60), config("fsm", "backward"));
        (config.lod, scenario.groups[0].party, scenario.viewers) =
            (lod.into(), party, vec![Viewer::at(Vec2::splat(900.0))]);
        let mut simulation = Simulation::new(&scenario, &config).unwrap();
        simulation.add_place(ride(true)).unwrap();
        let (mut joined, mut served, mut batches, mut longest) =
            (Vec::new(), Vec::new(), Vec::new(), 0);
        let mut copy: Option<Simulation> = None;
        while !simulation.finished() && simulation.time() < 400.0 {
            simulation.tick();
            for mind in simulation.minds().filter(|it| it.queued) {
                let leads = simulation.party(mind.id).unwrap()[0] == mind.id;
                joined.extend((leads && !joined.contains(&mind.id)).then_some(mind.id));
            }
            for event in simulation.events() {
                match *event {
                    Event::QueueLeft { agent, served: true, seconds, .. } if seconds > 0.0 => {
                        served.push(agent)
                    }
                    Event::BatchStarted { people, .. } => {
                        let riders = simulation
                            .agents()
                            .zip(simulation.minds())
                            .filter(|it| it.1.phase == throng_layers::goap::Phase::Performing);
                        assert_eq!(
                            riders.filter(|it| it.0.position.x < 4.1).count(),
                            people as usize,
                            "{lod} {party:?}"
                        );
                        batches.push(people);
                    }
                    _ => {}
                }
            }
            longest = longest.max(simulation.place(0).unwrap().waiting);
            if let Some(copy) = &mut copy {
                copy.tick();
                assert_eq!(
                    copy.state_hash(),
                    simulation.state_hash(),
                    "{lod} {party:?} at {}",
                    copy.time()
                );
            } else if simulation.ticks() == 1800 {
                let mut waiting = simulation
                    .agents()
                    .zip(simulation.minds())
                    .filter(|it| it.1.queued)
                    .map(|it| it.0.position);
                assert!(
                    waiting.all(|at| (2.0..6.0).contains(&at.y) && at.x < 31.0),
                    "{lod} {party:?}"
                );
                copy = Some(simulation.snapshot().resume(&Default::default()).unwrap());
            }
        }
        println!(
            "{lod} {party:?}: loads {batches:?}, longest line {longest}, {:.0} s",
            simulation.time()
        );
        assert!(simulation.finished() && longest > 30, "{lod} {party:?}: {longest}");
        assert_eq!((batches, served), (vec![6; loads], joined), "{lod} {party:?}");
    }
}

#[test]
fn seats_go_to_those_who_are_there_and_people_give_up_on_a_long_line() {
    let mut simulation = start(
        &fair(&RIDE.replace("place = 'ride'", "place = 'ride', longest_line = 8"), 40),
        "backward",
    );
    simulation.add_place(ride(false)).unwrap();
    simulation.set_action_events(true);
    events(&mut simulation, 2);
    assert_eq!(simulation.place(0).unwrap().users, 0, "all are still on their way");
    let mut gave_up = 0;
    for _ in 0..40 {
        gave_up += events(&mut simulation, 1)
            .iter()
            .filter(|it| matches!(it, Event::ActionFailed { cause: Failure::LineTooLong, .. }))
            .count();
        assert!(simulation.place(0).unwrap().waiting <= 9);
    }
    events(&mut simulation, 240);
    assert!(
        gave_up > 5 && simulation.finished(),
        "{gave_up} gave up, and {} are left",
        simulation.len()
    );
}

#[test]
fn claims_follow_a_place_that_is_shut_moved_built_over_and_removed() {
    let mut simulation = start(&fair(&RIDE.replace("[10, 14]", "500"), 20), "astar");
    let occupancy = |simulation: &mut Simulation, seconds| {
        events(simulation, seconds);
        simulation.place(0).map(|it| [it.users, it.waiting]).unwrap()
    };
    let place = simulation.add_place(ride(false)).unwrap();
    assert_eq!(occupancy(&mut simulation, 60), [6, 14]);

    let corner = [[2.0, 0.5], [4.0, 0.5], [4.0, 2.5], [2.0, 2.5]].map(Vec2::from);
    simulation.add_obstacle("crate", &corner, 0).unwrap();
    assert_eq!(occupancy(&mut simulation, 30), [4, 16]);
    simulation.remove_obstacle("crate").unwrap();
    assert_eq!(occupancy(&mut simulation, 10), [6, 14]);

    simulation.set_place_open(place, false).unwrap();
    assert_eq!(occupancy(&mut simulation, 5), [0, 0]);
    assert!(simulation.agents().all(|it| it.destination.is_none()));
    assert!(
        simulation
            .move_place(place, Vec2::new(30.0, 30.0), 0)
            .unwrap_err()
            .message
            .contains("outside")
    );
    simulation.move_place(place, Vec2::new(5.0, 30.0), 0).unwrap();
    simulation.set_place_open(simulation.find_place("coaster").unwrap(), true).unwrap();
    assert_eq!(occupancy(&mut simulation, 60), [6, 14]);
    assert!(simulation.agents().all(|it| it.position.y > 26.0));
    assert_eq!(
        simulation.snapshot().resume(&Default::default()).unwrap().places(),
        simulation.places()
    );

    simulation.remove_place(place).unwrap();
    events(&mut simulation, 1);
    assert!(simulation.places().is_empty() && simulation.minds().all(|it| it.place.is_none()));
    assert_eq!(simulation.add_place(ride(true)), Ok(1));
}
