//! Far agents take about as long as awake ones would, through doors and along full corridors.

use crate::scenes::{config, floor, point, rectangle, run};
use throng_sim::{Errand, Event, Group, Scenario, Simulation, Start, Viewer};

/// The share by which far may differ from awake.
const ALLOWED: f64 = 0.15;

fn unwatched(mut scenario: Scenario, start: Start, exit: Errand) -> Scenario {
    scenario.groups.push(Group::new(start, exit));
    scenario.viewers.push(Viewer::at(point(1000.0, 0.0)));
    scenario
}

/// A room 16 m square, with a door of `width` in its east wall.
fn room(width: f32, count: usize) -> Scenario {
    let [low, high] = [8.0 - width / 2.0, 8.0 + width / 2.0];
    let south = [[0.0, 0.0], [16.0, 0.0], [16.0, low], [17.0, low], [17.0, 0.0], [22.0, 0.0]];
    let north = [[22.0, 16.0], [17.0, 16.0], [17.0, high], [16.0, high], [16.0, 16.0], [0.0, 16.0]];
    let outline = south.into_iter().chain(north).map(Into::into).collect();
    let start = Start::Area { rings: vec![rectangle(1.0, 1.0, 15.0, 15.0)], count };
    unwatched(floor(vec![outline]), start, Errand::Exit(vec![rectangle(21.0, 0.0, 22.0, 16.0)]))
}

/// A corridor 4 m wide, whose first 40 m hold `density` people to a square metre.
fn corridor(density: f32) -> Scenario {
    let (rings, count) = (vec![rectangle(0.0, 0.0, 40.0, 4.0)], (160.0 * density) as usize);
    let exit = Errand::Exit(vec![rectangle(49.0, 0.0, 50.0, 4.0)]);
    unwatched(floor(vec![rectangle(0.0, 0.0, 50.0, 4.0)]), Start::Area { rings, count }, exit)
}

fn start(scenario: &Scenario, lod: &str) -> Simulation {
    Simulation::new(scenario, &config(|config| config.lod = lod.into())).unwrap()
}

/// The mean time at which people leave, and the last.
fn leaving_times(scenario: &Scenario, lod: &str) -> [f64; 2] {
    let (mut simulation, mut total) = (start(scenario, lod), 0.0);
    run(&mut simulation, 400.0, |now| {
        let left = now.events().iter().filter(|event| matches!(event, Event::Exited { .. }));
        total += left.count() as f64 * now.time();
    });
    assert!(simulation.finished());
    [total / scenario.agents() as f64, simulation.time()]
}

fn assert_far_is_like_awake(scenario: &Scenario, what: &str) {
    let [awake, far] = ["off", "distance"].map(|lod| leaving_times(scenario, lod));
    let is_like = |at: usize| (far[at] / awake[at] - 1.0).abs() <= ALLOWED;
    assert!(is_like(0) && is_like(1), "{what}: {awake:?} s awake, {far:?} s far");
}

#[test]
fn a_far_room_empties_as_fast_as_its_door_allows() {
    for width in [0.9, 1.5, 2.5] {
        assert_far_is_like_awake(&room(width, 200), &format!("a door of {width} m"));
    }
}

#[test]
fn a_far_corridor_is_slower_the_fuller_it_is() {
    for density in [0.5, 1.5, 2.5] {
        assert_far_is_like_awake(&corridor(density), &format!("{density} to a square metre"));
    }
}

#[test]
fn those_who_wake_in_a_far_queue_appear_in_it_and_go_on_through() {
    let (scenario, door) = (room(1.0, 200), point(16.0, 8.0));
    let mut simulation = start(&scenario, "distance");
    run(&mut simulation, 30.0, |_| {});
    simulation.set_viewers(&[Viewer::at(door)]).unwrap();
    run(&mut simulation, 1.6, |_| {});
    let waiting: Vec<_> = simulation.agents().filter(|agent| agent.position.x < 16.0).collect();
    let mean =
        waiting.iter().map(|it| it.position.distance(door)).sum::<f32>() / waiting.len() as f32;
    assert!(waiting.len() > 100 && waiting.iter().all(|agent| agent.awake));
    assert!((2.0..5.0).contains(&mean), "they stand {mean} m from the door");
    run(&mut simulation, 400.0, |_| {});
    let [_, awake] = leaving_times(&scenario, "off");
    assert!((simulation.time() / awake - 1.0).abs() <= ALLOWED);
}
