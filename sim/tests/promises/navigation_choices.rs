//! `navmesh` and `flowfield` get everyone with a route there, on any kind of map and by their own
//! search, and say so when there is none.

use crate::floor_plans::random_plan;
use crate::scenes::{config, floor, grid, length, point, rectangle, run, scenario, street};
use crate::scenes::{track, walker};
use crate::streets::{block, went_round_the_top};
use throng_layers::Random;
use throng_sim::{Errand, Floor, Group, Happening, MapPlan, MoveStatus, Registry, Scenario};
use throng_sim::{Simulation, Start, TimedEvent, Vec2};

const CHOICES: [&str; 2] = ["navmesh", "flowfield"];

fn start(scenario: &Scenario, navigation: &str) -> Simulation {
    Simulation::new(scenario, &config(|c| c.navigation = navigation.into())).unwrap()
}

fn status(simulation: &Simulation) -> MoveStatus {
    simulation.agents().next().unwrap().status
}

fn closure(at: f32, near: Vec2, closed: bool) -> TimedEvent {
    TimedEvent::new(at, Happening::SetLanes { tag: None, near: Some((near, 0.3)), closed })
}

/// Two rooms 10 m square, parted by a wall 0.2 m thick with doors of this width at these heights.
fn two_rooms(width: f32, doors: &[f32]) -> Scenario {
    let rooms = [rectangle(0.0, 0.0, 10.0, 10.0), rectangle(10.2, 0.0, 20.2, 10.0)];
    let doors = doors.iter().map(|y| rectangle(9.0, y - width / 2.0, 11.0, y + width / 2.0));
    let floor = |ring| Floor { rings: vec![ring], ..Floor::default() };
    let floors = rooms.into_iter().chain(doors).map(floor).collect();
    scenario(MapPlan { floors, ..MapPlan::default() })
}

/// Sends `count` people between random points, and checks each step and that only the cut off stay.
fn everyone_arrives(mut scenario: Scenario, count: usize, seed: u64, choices: [&str; 3]) {
    let mut random = Random::keyed(seed, "targets", &[]);
    let points = std::iter::repeat_with(|| scenario.map.random_point(&mut random));
    let targets = points.filter(|at| at.1 == 0).take(count).map(|at| at.0).collect();
    let errand = Errand::Walk { targets, range: 0.5, leave: true };
    scenario.groups.push(Group::new(Start::Anywhere { count }, errand));
    scenario.lod.distances = [0.01; 3];
    let config = config(|c| [c.navigation, c.avoidance, c.lod] = choices.map(String::from));
    let mut simulation = Simulation::new(&scenario, &config).unwrap();
    let mut last: Vec<Vec2> = simulation.agents().map(|agent| agent.position).collect();
    run(&mut simulation, 240.0, |now| {
        for agent in now.agents() {
            let before = std::mem::replace(&mut last[agent.id.0 as usize], agent.position);
            let legal = now.map().contains(agent.position, agent.level)
                && (!agent.awake || now.map().in_sight(before, agent.position, agent.level));
            assert!(legal, "{choices:?}, seed {seed}: {agent:?} left the ground from {before}");
        }
    });
    for agent in simulation.agents() {
        let ends = [(agent.position, agent.level), (agent.destination.unwrap(), 0)];
        let [from, to] = ends.map(|(point, level)| scenario.map.island(point, level));
        let cut_off = agent.status == MoveStatus::NoRoute && from != to;
        assert!(cut_off, "{choices:?}, seed {seed}: {agent:?} never arrived");
    }
    assert_eq!(simulation.work().route_fallbacks, 0, "{choices:?}, seed {seed}");
}

#[test]
fn everyone_arrives_through_random_rooms_with_doors_and_pillars() {
    for navigation in CHOICES {
        for seed in 0..12 {
            let lod = if seed % 4 == 3 { "distance" } else { "off" };
            everyone_arrives(random_plan(seed), 20, seed, [navigation, "force", lod]);
        }
    }
}

/// Three blocks a side, where the four streets from one junction are a bridge or a tunnel.
fn streets_on_three_levels() -> Scenario {
    let mut plan = grid(4).map.plan().clone();
    for (node, level) in [(5, 1), (10, -1)] {
        let streets = plan.streets.iter_mut().filter(|street| street.ends.contains(&node));
        streets.for_each(|street| street.level = level);
    }
    scenario(plan)
}

#[test]
fn everyone_arrives_over_streets_signals_bridges_and_tunnels_near_or_far() {
    for navigation in CHOICES {
        for [avoidance, lod] in [["force", "off"], ["orca", "off"], ["force", "distance"]] {
            everyone_arrives(streets_on_three_levels(), 60, 1, [navigation, avoidance, lod]);
        }
    }
}

#[test]
fn a_bridge_is_taken_when_it_is_shorter_and_is_not_left_where_it_passes_over_a_street() {
    let mut plan = block();
    plan.nodes.extend([point(20.0, 0.0), point(20.0, 20.0), point(0.0, 10.0), point(30.0, 10.0)]);
    plan.streets = [[0, 4], [4, 1], [2, 5], [5, 3], [3, 6], [6, 0], [6, 7], [4, 5]]
        .map(|[from, to]| street(from, to, 3.0))
        .to_vec();
    plan.streets[7].level = 1;
    for navigation in CHOICES {
        for (goal, shortest) in [(point(22.0, 20.0), 21.0), (point(22.0, 10.0), 47.0)] {
            let mut scenario = scenario(plan.clone());
            scenario.groups.push(walker(point(22.0, 0.0), goal));
            let mut simulation = start(&scenario, navigation);
            let walked = length(&track(&mut simulation, 50.0));
            assert_eq!(status(&simulation), MoveStatus::Arrived, "{navigation}");
            assert!((0.95..1.15).contains(&(walked / shortest)), "{navigation}: {walked} m");
            assert_eq!(simulation.work().route_fallbacks, 0);
        }
    }
}

#[test]
fn a_walker_rounds_an_obstacle_at_any_angle_and_without_braking() {
    let mut scenario =
        floor(vec![rectangle(0.0, 0.0, 30.0, 20.0), rectangle(13.0, 4.0, 17.0, 18.0)]);
    scenario.groups.push(walker(point(3.0, 8.0), point(27.0, 8.0)));
    // Eight directions would make it 7% longer.
    let taut = 2.0 * point(10.0, 4.0).length() + 4.0;
    for navigation in CHOICES {
        let track = track(&mut start(&scenario, navigation), 25.0);
        assert!(
            (0.98..1.04).contains(&(length(&track) / taut)),
            "{navigation}: {}",
            length(&track)
        );
        let slowest = track[60..480].windows(2).map(length).fold(f32::MAX, f32::min) * 30.0;
        assert!(slowest > 1.2, "{navigation} slowed to {slowest} m/s");
    }
}

#[test]
fn people_who_come_to_a_door_from_one_side_spread_across_it() {
    for navigation in CHOICES {
        // With no avoidance, only navigation can part them.
        let mut scenario = two_rooms(2.0, &[8.0]);
        let crowd = Start::Positions(vec![point(8.0, 1.0); 40]);
        scenario.groups.push(Group::new(crowd, Errand::walk_to(point(12.0, 1.0))));
        let choices = config(|c| (c.navigation, c.avoidance) = (navigation.into(), "none".into()));
        let mut highest = [0.0_f32; 40];
        run(&mut Simulation::new(&scenario, &choices).unwrap(), 20.0, |now| {
            for agent in now.agents().filter(|agent| (10.0..10.2).contains(&agent.position.x)) {
                highest[agent.id.0 as usize] = agent.position.y;
            }
        });
        highest.sort_by(f32::total_cmp);
        assert!(highest[0] > 7.0 && highest[39] - highest[0] > 0.3, "{navigation}: {highest:?}");
    }
}

#[test]
fn another_island_or_a_door_narrower_than_the_body_is_no_route() {
    for navigation in CHOICES {
        let outcome = |doors: &[f32], radius| {
            let mut scenario = two_rooms(0.7, doors);
            scenario.groups.push(walker(point(8.0, 2.0), point(12.0, 2.0)));
            scenario.groups[0].radius = radius;
            let mut simulation = start(&scenario, navigation);
            run(&mut simulation, 15.0, |_| {});
            assert_eq!(simulation.work().route_fallbacks, 0);
            (status(&simulation), simulation.work().route_expansions)
        };
        assert_eq!(outcome(&[5.0], 0.2).0, MoveStatus::Arrived, "{navigation}");
        for (status, expansions) in [outcome(&[5.0], 0.5), outcome(&[], 0.2)] {
            assert!(status == MoveStatus::NoRoute && expansions < 50, "{navigation}: {expansions}");
        }
    }
}

#[test]
fn an_avoided_street_or_floor_is_gone_round() {
    let (from, to) = (point(40.0, 3.0), point(0.0, 3.0));
    let mut steps = MapPlan { tags: vec!["rough".into()], ..block() };
    steps.streets[0].tags = 1;
    let floors = [(rectangle(-2.0, 0.0, 42.0, 22.0), 0), (rectangle(10.0, 0.0, 30.0, 18.0), 1)]
        .map(|(ring, tags)| Floor { rings: vec![ring], tags, ..Floor::default() });
    let lawn = MapPlan { tags: steps.tags.clone(), floors: floors.to_vec(), ..MapPlan::default() };
    for navigation in CHOICES {
        for (plan, avoids) in [(&steps, false), (&steps, true), (&lawn, false), (&lawn, true)] {
            let mut scenario = scenario(plan.clone());
            scenario.groups.push(walker(from, to));
            scenario.groups[0].avoid.extend(avoids.then(|| "rough".into()));
            let track = track(&mut start(&scenario, navigation), 70.0);
            assert_eq!(went_round_the_top(&track, to), avoids, "{navigation}");
        }
    }
}

#[test]
fn a_closed_street_reroutes_and_strands_until_it_opens() {
    let (bottom, top, to) = (point(20.0, 0.0), point(20.0, 20.0), point(0.0, 3.0));
    let mut scenario = scenario(block());
    scenario.groups.push(walker(point(40.0, 9.0), to));
    scenario.events =
        vec![closure(1.0, bottom, true), closure(4.0, top, true), closure(10.0, top, false)];
    for navigation in CHOICES {
        let mut simulation = start(&scenario, navigation);
        run(&mut simulation, 9.0, |_| {});
        assert_eq!(status(&simulation), MoveStatus::NoRoute, "{navigation}");
        assert!(went_round_the_top(&track(&mut simulation, 70.0), to), "{navigation}");
        assert_eq!(simulation.work().route_fallbacks, 0);
    }
}

#[test]
fn someone_on_a_street_as_it_closes_walks_off_it() {
    let mut scenario = scenario(block());
    scenario.groups.push(walker(point(30.0, 0.0), point(0.0, 9.0)));
    scenario.events = vec![closure(1.0, point(20.0, 0.0), true)];
    for navigation in CHOICES {
        let mut simulation = start(&scenario, navigation);
        run(&mut simulation, 40.0, |_| {});
        assert_eq!(status(&simulation), MoveStatus::Arrived, "{navigation}");
    }
}

#[test]
fn a_closed_door_sends_people_through_the_other() {
    let mut scenario = two_rooms(1.0, &[2.0, 8.0]);
    scenario.groups.push(walker(point(2.0, 2.0), point(18.0, 2.0)));
    scenario.events = vec![closure(1.0, point(10.1, 2.0), true)];
    for navigation in CHOICES {
        let mut simulation = start(&scenario, navigation);
        let track = track(&mut simulation, 30.0);
        assert_eq!(status(&simulation), MoveStatus::Arrived, "{navigation}");
        assert!(track.iter().any(|at| at.y > 7.5), "{navigation}");
        assert_eq!(simulation.work().route_fallbacks, 0);
    }
}

#[test]
fn a_field_is_paid_for_once_and_only_as_far_as_it_is_asked() {
    let charge = |starts: Vec<Vec2>| {
        let mut scenario = grid(8);
        scenario
            .groups
            .push(Group::new(Start::Positions(starts), Errand::walk_to(point(0.0, 15.0))));
        let mut simulation = start(&scenario, "flowfield");
        simulation.tick();
        (simulation.work().route_expansions, simulation.work().route_cache_hits)
    };
    let (near, far) = (point(15.0, 0.0), point(210.0, 200.0));
    let [near, alone, together] = [vec![near], vec![far], vec![far; 5]].map(charge);
    assert!(10 * near.0 < alone.0 && together.0 < 2 * alone.0, "{near:?} {alone:?} {together:?}");
    assert_eq!([alone.1, together.1], [0, 4]);
}

#[test]
fn threads_and_a_snapshot_change_neither_the_hash_nor_the_charges() {
    let mut scenario = streets_on_three_levels();
    let targets = vec![point(0.0, 45.0), point(90.0, 10.0), point(45.0, 90.0)];
    scenario.groups.push(Group::new(Start::Anywhere { count: 200 }, Errand::Roam(25.0)));
    for enters_at in [3.0, 7.0] {
        let errand = Errand::Walk { targets: targets.clone(), range: 1.0, leave: true };
        scenario.groups.push(Group::new(Start::Anywhere { count: 40 }, errand));
        scenario.groups.last_mut().unwrap().enters_at = enters_at;
    }
    scenario.events = vec![closure(2.0, point(15.0, 0.0), true)];
    for navigation in CHOICES {
        let mut straight = start(&scenario, navigation);
        run(&mut straight, 5.0, |_| {});
        let mut snapshot = straight.snapshot();
        snapshot.run_on(3, straight.config().simd);
        let mut resumed = snapshot.resume(&Registry::default()).unwrap();
        for simulation in [&mut straight, &mut resumed] {
            run(simulation, 10.0, |_| {});
        }
        assert_eq!(straight.state_hash(), resumed.state_hash(), "{navigation}");
        assert_eq!(straight.work(), resumed.work(), "{navigation}");
    }
}
