//! Obstacles, closures and held signals change the world under a walking crowd, whatever its navigation.

use crate::scenes::*;
use throng_layers::Random;
use throng_sim::{
    AgentId, Errand, Floor, Group, Happening, MapPlan, MoveStatus, Simulation, Start, Surface,
    TimedEvent, Vec2,
};

const FIRST: AgentId = AgentId(0);

fn assert_nobody_is_under(now: &Simulation, stack: &str) {
    for obstacle in now.obstacles() {
        let under =
            now.agents().find(|it| it.level == obstacle.level && obstacle.covers(it.position));
        assert!(
            under.is_none(),
            "{stack}: {under:?} is under {} at {} s",
            obstacle.name,
            now.time()
        );
    }
}

/// The metres that the first agent walks to arrive, with nobody ever under an obstacle.
fn walk(simulation: &mut Simulation, seconds: f64, stack: &str) -> f32 {
    let mut track = Vec::new();
    run(simulation, seconds, |now| {
        assert_nobody_is_under(now, stack);
        track.push(now.agent(FIRST).unwrap().position);
    });
    let agent = simulation.agent(FIRST).unwrap();
    assert_eq!(agent.status, MoveStatus::Arrived, "{stack}: {agent:?}");
    length(&track)
}

/// Two rooms, with doors 2 m wide at y = 5 and y = 25.
fn two_doors() -> throng_sim::Scenario {
    let rooms = [rectangle(0.0, 0.0, 20.0, 30.0), rectangle(21.0, 0.0, 41.0, 30.0)];
    let doors = [rectangle(19.0, 4.0, 22.0, 6.0), rectangle(19.0, 24.0, 22.0, 26.0)];
    let floors =
        rooms.into_iter().chain(doors).map(|ring| Floor { rings: vec![ring], ..Floor::default() });
    let mut scenario = scenario(MapPlan { floors: floors.collect(), ..MapPlan::default() });
    scenario.groups.push(walker(point(5.0, 5.0), point(36.0, 5.0)));
    scenario
}

#[test]
fn a_walker_goes_the_short_way_round_what_is_put_in_its_way() {
    let mut scenario = floor(vec![rectangle(0.0, 0.0, 40.0, 20.0)]);
    scenario.groups.push(walker(point(2.0, 10.0), point(38.0, 10.0)));
    let cup = [
        [18.0, 5.0],
        [24.0, 5.0],
        [24.0, 12.0],
        [18.0, 12.0],
        [18.0, 11.0],
        [23.0, 11.0],
        [23.0, 6.0],
        [18.0, 6.0],
    ]
    .map(Vec2::from);
    for (stack, mut simulation) in navigations(&scenario) {
        run(&mut simulation, 2.0, |_| {});
        simulation.add_obstacle("cup", &cup, 0).unwrap();
        let metres = walk(&mut simulation, 32.0, &stack);
        assert!((32.0..35.0).contains(&metres), "{stack}: {metres}");
    }
}

#[test]
fn a_blocked_door_sends_people_to_the_other_and_two_leave_no_route_until_one_is_cleared() {
    for (stack, mut simulation) in navigations(&two_doors()) {
        simulation.add_obstacle("near", &rectangle(20.2, 3.0, 20.8, 7.0), 0).unwrap();
        let metres = walk(&mut simulation, 50.0, &stack);
        assert!((48.0..56.0).contains(&metres), "{stack}: {metres}");

        simulation.add_obstacle("far", &rectangle(20.2, 24.3, 20.8, 27.0), 0).unwrap();
        simulation.set_destination(FIRST, point(5.0, 5.0), 0).unwrap();
        run(&mut simulation, 30.0, |now| assert_nobody_is_under(now, &stack));
        assert_eq!(simulation.agent(FIRST).unwrap().status, MoveStatus::NoRoute, "{stack}");

        simulation.move_obstacle("near", point(-10.0, 15.0)).unwrap();
        walk(&mut simulation, 45.0, &stack);
    }
}

#[test]
fn a_street_is_passed_beside_a_van_and_left_if_it_is_cut() {
    let mut scenario = grid(3);
    scenario.groups.push(walker(point(5.0, 30.0), point(55.0, 30.0)));
    for (top, expected) in [(30.5, 49.0..53.0), (33.0, 85.0..120.0)] {
        for (stack, mut simulation) in navigations(&scenario) {
            (0..3).for_each(|signal| simulation.hold_signal(signal, Some(true)).unwrap());
            simulation.add_obstacle("van", &rectangle(40.0, 27.0, 45.0, top), 0).unwrap();
            let metres = walk(&mut simulation, 150.0, &stack);
            assert!(
                metres > expected.start && metres < expected.end + 60.0 * f32::from(top > 31.0),
                "{stack}: {metres}"
            );
        }
    }
}

#[test]
fn someone_caught_under_an_obstacle_steps_out_on_the_open_side() {
    let mut scenario = floor(vec![rectangle(0.0, 0.0, 20.0, 20.0)]);
    scenario.groups.push(Group::new(
        Start::Positions(vec![point(10.0, 0.4), point(11.0, 2.5)]),
        Errand::Stand,
    ));
    for (stack, mut simulation) in navigations(&scenario) {
        simulation.tick();
        simulation.add_obstacle("stall", &rectangle(7.0, 0.1, 13.0, 3.0), 0).unwrap();
        run(&mut simulation, 4.0, |now| assert!(now.agents().all(|it| it.velocity.length() < 2.0)));
        assert_nobody_is_under(&simulation, &stack);
        assert!(simulation.agents().all(|it| simulation.map().contains(it.position, 0)), "{stack}");
    }
}

#[test]
fn a_crowd_keeps_moving_among_obstacles_that_come_and_go_and_resumes_exactly() {
    for (stack, mut simulation) in navigations(&roamers(4, 150)) {
        let mut random = Random::keyed(3, "obstacles", &[]);
        let trips = |now: &Simulation| {
            now.events()
                .iter()
                .filter(|it| matches!(it, throng_sim::Event::TripEnded { .. }))
                .count()
        };
        let mut ended = 0;
        for round in 0..16 {
            let (at, _) = simulation.map().random_point(&mut random);
            simulation
                .add_obstacle(
                    &format!("{round}"),
                    &rectangle(at.x - 1.0, at.y - 1.0, at.x + 1.0, at.y + 1.0),
                    0,
                )
                .unwrap();
            if round % 3 == 2 {
                simulation.remove_obstacle(&format!("{}", round - 2)).unwrap();
            }
            run(&mut simulation, 4.0, |now| ended += trips(now));
            assert_nobody_is_under(&simulation, &stack);
            if round % 5 == 4 {
                assert_resumes(&mut simulation, 3.0);
            }
        }
        assert!(
            ended > 100 && simulation.work().detours > 30,
            "{stack}: {ended} trips, {:?}",
            simulation.work()
        );
        assert!(simulation.agents().all(|it| simulation.map().contains(it.position, 0)), "{stack}");
    }
}

#[test]
fn a_closure_in_a_hall_is_walked_round_and_can_keep_to_one_level() {
    let hall =
        |level| Floor { rings: vec![rectangle(0.0, 0.0, 60.0, 20.0)], level, ..Floor::default() };
    let surfaces = vec![Surface::flat(0, 0.0), Surface::flat(1, 5.0)];
    let mut scenario =
        scenario(MapPlan { floors: vec![hall(0), hall(1)], surfaces, ..MapPlan::default() });
    scenario.groups.extend([0, 1].map(|level| {
        let mut group = walker(point(2.0, 10.0), point(58.0, 10.0));
        group.level = level;
        group
    }));
    let near = Some((point(30.0, 10.0), 2.0));
    scenario.events.push(TimedEvent::new(
        0.0,
        Happening::SetLanesOn { level: 0, tag: None, near, closed: true },
    ));
    for (stack, mut simulation) in navigations(&scenario) {
        let mut nearest = [f32::MAX; 2];
        run(&mut simulation, 48.0, |now| {
            now.agents().zip(&mut nearest).for_each(|(it, least)| {
                *least = least.min(it.position.distance(point(30.0, 10.0)))
            });
        });
        assert!((2.0..3.2).contains(&nearest[0]) && nearest[1] < 0.2, "{stack}: {nearest:?}");
        assert!(simulation.agents().all(|it| it.status == MoveStatus::Arrived), "{stack}");
        simulation.set_lanes_closed(point(30.0, 10.0), 2.0, false).unwrap();
        assert_eq!(simulation.obstacles(), []);
    }
}

#[test]
fn a_held_signal_stays_shut_or_open() {
    let mut scenario = grid(2);
    scenario.groups.push(walker(point(0.0, 0.0), point(30.0, 0.0)));
    for (stack, mut simulation) in navigations(&scenario) {
        simulation.hold_signal(0, Some(false)).unwrap();
        run(&mut simulation, 52.0, |now| {
            assert!(
                now.agent(FIRST).unwrap().position.x
                    < now.crossings()[0].from.x.min(now.crossings()[0].to.x)
            )
        });
        assert_eq!(simulation.agent(FIRST).unwrap().status, MoveStatus::AtSignal, "{stack}");
        assert_resumes(&mut simulation, 0.5);
        // By its own cycle it is shut until 60 s.
        simulation.hold_signal(0, Some(true)).unwrap();
        run(&mut simulation, 6.0, |_| {});
        assert!(simulation.agent(FIRST).unwrap().position.x > 7.0, "{stack}");
        simulation.hold_signal(0, None).unwrap();
        assert_eq!(simulation.crossings(), simulation.map().crossings());
    }
}

#[test]
fn obstacles_that_make_no_sense_are_refused_and_change_nothing() {
    let mut simulation = start(&two_doors());
    let square = rectangle(1.0, 1.0, 2.0, 2.0);
    simulation.add_obstacle("box", &square, 0).unwrap();
    let bow = [square[0], square[2], square[1], square[3]];
    for (result, cause) in [
        (simulation.add_obstacle("box", &square, 0), "already"),
        (simulation.add_obstacle("bow", &bow, 0), "crosses itself"),
        (simulation.add_obstacle("line", &square[..2], 0), "corners"),
        (simulation.add_obstacle("nan", &[square[0], square[1], Vec2::NAN], 0), "finite"),
        (simulation.add_obstacle("attic", &square, 3), "level 3"),
        (simulation.move_obstacle("box", point(900.0, 0.0)), "off the map"),
        (simulation.remove_obstacle("bx"), "did you mean `box`"),
        (simulation.hold_signal(0, None), "no signal 0"),
    ] {
        assert!(result.as_ref().unwrap_err().message.contains(cause), "{result:?}");
    }
    assert_eq!(simulation.obstacles().iter().map(|it| &it.outline).collect::<Vec<_>>(), [&square]);
}
