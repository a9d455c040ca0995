//! The eight ways in which crowd libraries fail their users do not happen in a whole simulation.

use throng_benches::validate::Overlaps;
use throng_datasets::LoadOptions;
use throng_sim::{
    AgentView, Config, Errand, Floor, Group, Map, MapPlan, MoveStatus, Scenario, Simulation, Speed,
    Start, Vec2,
};

const ROOM: &[[f32; 2]] = &[[-10.0, -10.0], [10.0, -10.0], [10.0, 10.0], [-10.0, 10.0]];
const SPEED: f32 = 1.4;

fn points(corners: &[[f32; 2]]) -> Vec<Vec2> {
    corners.iter().copied().map(Vec2::from).collect()
}

fn start(outline: &[[f32; 2]], groups: Vec<Group>) -> Simulation {
    let floors = vec![Floor { rings: vec![points(outline)], ..Floor::default() }];
    let mut scenario =
        Scenario::new("test", Map::new(MapPlan { floors, ..MapPlan::default() }).unwrap());
    scenario.groups = groups;
    Simulation::new(&scenario, &Config::default()).unwrap()
}

fn walker(from: [f32; 2], to: [f32; 2]) -> Group {
    let mut group = Group::new(Start::Positions(vec![from.into()]), Errand::walk_to(to.into()));
    group.speed = Speed { mean: SPEED, sd: 0.0 };
    group
}

fn standing(positions: Vec<Vec2>) -> Group {
    Group::new(Start::Positions(positions), Errand::Stand)
}

fn crossing(agents: u32, density: &str) -> Simulation {
    let mut options = LoadOptions::default();
    (options.agents, options.overrides) = (Some(agents), vec![("density".into(), density.into())]);
    Simulation::new(&throng_datasets::load("crossing", &options).unwrap(), &Config::default())
        .unwrap()
}

/// Runs for some seconds, and returns the overlaps on the way.
fn run(simulation: &mut Simulation, seconds: f64, mut watch: impl FnMut(&Simulation)) -> Overlaps {
    let (mut overlaps, end) = (Overlaps::default(), simulation.time() + seconds);
    while simulation.time() < end {
        simulation.tick();
        let radius = simulation.scenario().groups[0].radius;
        overlaps.sample(simulation.agents().map(|agent| agent.position), radius);
        watch(simulation);
    }
    overlaps
}

fn first(simulation: &Simulation) -> AgentView {
    simulation.agents().next().unwrap()
}

#[test]
fn two_who_meet_exactly_head_on_pass_even_in_a_narrow_corridor() {
    let narrow: &[[f32; 2]] = &[[-10.0, -0.5], [10.0, -0.5], [10.0, 0.5], [-10.0, 0.5]];
    for outline in [ROOM, narrow] {
        let pair = vec![walker([-5.0, 0.0], [5.0, 0.0]), walker([5.0, 0.0], [-5.0, 0.0])];
        let mut simulation = start(outline, pair);
        assert_eq!(run(&mut simulation, 10.0, |_| {}).share(), 0.0);
        assert!(simulation.agents().all(|agent| agent.status == MoveStatus::Arrived));
    }
}

#[test]
fn agents_on_one_point_part_the_same_way_on_every_run() {
    let hashes = [(); 2].map(|()| {
        let mut simulation = start(ROOM, vec![standing(vec![Vec2::ZERO; 50])]);
        run(&mut simulation, 10.0, |_| {});
        assert!(run(&mut simulation, 0.1, |_| {}).deepest() < 0.01);
        simulation.state_hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn avoidance_holds_with_dozens_of_neighbours_in_range() {
    let overlaps = run(&mut crossing(400, "3"), 8.0, |_| {});
    assert!(overlaps.share() < 0.001 && overlaps.deepest() < 0.07, "{}", overlaps.deepest());
}

#[test]
fn a_jam_at_a_sharp_corner_pushes_nobody_through_the_wall() {
    // A hairpin round a wall that tapers to a point.
    let hairpin =
        [[0.0, 0.0], [12.0, 0.0], [12.0, 8.0], [0.0, 8.0], [0.0, 4.1], [11.0, 4.0], [0.0, 3.9]];
    let area = Start::Area {
        rings: vec![points(&[[0.0, 0.0], [9.0, 0.0], [9.0, 3.8], [0.0, 3.8]])],
        count: 110,
    };
    let exit = Errand::Exit(vec![points(&[[0.0, 4.2], [1.0, 4.2], [1.0, 8.0], [0.0, 8.0]])]);
    let mut simulation = start(&hairpin, vec![Group::new(area, exit)]);
    let mut last: Vec<Vec2> = simulation.agents().map(|agent| agent.position).collect();
    run(&mut simulation, 120.0, |simulation| {
        for agent in simulation.agents() {
            let from = std::mem::replace(&mut last[agent.id.0 as usize], agent.position);
            assert!(
                simulation.map().in_sight(from, agent.position, 0),
                "{from} to {}",
                agent.position
            );
        }
    });
    assert!(simulation.finished(), "{} are left", simulation.len());
}

#[test]
fn a_walker_keeps_its_pace_through_waypoints_and_settles_on_its_goal() {
    let lower = [[0.0, 0.0], [8.0, 0.0], [14.0, 4.0], [20.0, 0.0], [26.0, 4.0], [34.0, 4.0]];
    let upper = lower.iter().rev().map(|&[x, y]| [x, y + 2.5]);
    let zigzag: Vec<[f32; 2]> = lower.iter().copied().chain(upper).collect();
    let mut simulation = start(&zigzag, vec![walker([1.0, 1.0], [32.0, 5.0])]);
    let (mut slowest, mut backwards) = (f32::MAX, 0.0);
    run(&mut simulation, 35.0, |simulation| {
        let agent = first(simulation);
        if (3.0..30.0).contains(&agent.position.x) {
            slowest = slowest.min(agent.velocity.length());
        }
        backwards = f32::max(backwards, -agent.velocity.x);
    });
    assert!(slowest > 0.8 * SPEED && backwards < 0.02, "{slowest} and {backwards} m/s");
    let agent = first(&simulation);
    assert!(agent.position.distance(Vec2::new(32.0, 5.0)) < 0.3 && agent.velocity == Vec2::ZERO);
}

#[test]
fn people_standing_do_not_stop_a_walker_who_has_room_to_pass() {
    let pavement = [[-10.0, -1.5], [10.0, -1.5], [10.0, 1.5], [-10.0, 1.5]];
    let one = vec![[0.0, 0.0]];
    let gap_ahead = vec![[0.0, -1.0], [0.0, -0.5], [0.0, 0.5], [0.0, 1.0]];
    let gap_at_the_side = vec![[0.0, -1.2], [0.0, -0.7], [0.0, -0.2], [0.0, 0.3]];
    let knot = vec![[0.0, 0.0], [0.5, 0.3], [0.5, -0.3], [1.0, 0.0], [0.0, 0.5], [0.0, -0.5]];
    for people in [one, gap_ahead, gap_at_the_side, knot] {
        let mut simulation =
            start(&pavement, vec![walker([-5.0, 0.0], [5.0, 0.0]), standing(points(&people))]);
        assert_eq!(run(&mut simulation, 12.0, |_| {}).share(), 0.0);
        assert_eq!(first(&simulation).status, MoveStatus::Arrived, "{people:?}");
        let moved = simulation
            .agents()
            .skip(1)
            .zip(&people)
            .map(|(agent, &was)| agent.position.distance(was.into()));
        assert!(moved.fold(0.0, f32::max) < 0.6, "{people:?}");
    }
}

#[test]
fn one_very_long_frame_does_not_scatter_the_crowd() {
    let mut simulation = crossing(300, "2");
    run(&mut simulation, 2.0, |_| {});
    let before: Vec<Vec2> = simulation.agents().map(|agent| agent.position).collect();
    assert!(simulation.advance(60.0) > 0);
    assert!(simulation.agents().zip(before).all(|(agent, was)| agent.position.distance(was) < 0.3));
    assert!(run(&mut simulation, 0.5, |_| {}).share() < 0.001);
}

#[test]
fn agents_past_any_16_bit_index_walk_and_avoid_each_other() {
    let mut simulation = crossing(70_000, "1");
    (0..25).for_each(|_| simulation.tick());
    let last: Vec<AgentView> = simulation.agents().skip(66_000).collect();
    let mut overlaps = Overlaps::default();
    overlaps.sample(last.iter().map(|agent| agent.position), last[0].radius);
    let walking = last.iter().filter(|agent| agent.velocity.length() > 0.1).count();
    assert!(overlaps.share() < 0.001 && walking > 3600, "{} and {walking}", overlaps.share());
}
