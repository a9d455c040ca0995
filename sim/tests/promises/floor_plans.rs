//! On any floor plan, everyone with a route arrives by a short way, and nobody crosses a wall.

use crate::scenes::{config, floor, length, point, rectangle, run, start, track, walker};
use throng_layers::Random;
use throng_sim::{Errand, Floor, Group, MapPlan, MoveStatus, Scenario, Simulation, Start, Vec2};

/// Rooms and tilted corridors that overlap at random, some with pillars.
pub(crate) fn random_plan(seed: u64) -> Scenario {
    let mut random = Random::keyed(seed, "plan", &[]);
    let mut floors = Vec::new();
    let mut centre = Vec2::ZERO;
    for _ in 0..3 + random.below(5) {
        let half = point(random.between(2.0, 6.0), random.between(2.0, 6.0));
        let mut rings = vec![rectangle(-half.x, -half.y, half.x, half.y)];
        rings.extend((random.below(2) == 0).then(|| rectangle(-0.7, -0.4, 0.6, 0.8)));
        let turn = random.in_disc().normalize();
        rings.iter_mut().flatten().for_each(|corner| *corner = centre + turn.rotate(*corner));
        floors.push(Floor { rings, ..Floor::default() });

        let (heading, reach) = (random.in_disc().normalize(), random.between(8.0, 16.0));
        let half_width = random.between(0.6, 1.2);
        let corridor = rectangle(1.5, -half_width, reach - 1.5, half_width);
        let corridor = corridor.into_iter().map(|corner| centre + heading.rotate(corner)).collect();
        floors.push(Floor { rings: vec![corridor], ..Floor::default() });
        centre += heading * reach;
    }
    crate::scenes::scenario(MapPlan { floors, ..MapPlan::default() })
}

#[test]
fn on_random_floor_plans_everyone_with_a_route_arrives_and_nobody_crosses_a_wall() {
    for seed in 0..24 {
        let mut scenario = random_plan(seed);
        let mut random = Random::keyed(seed, "targets", &[]);
        let targets = (0..20).map(|_| scenario.map.random_point(&mut random).0).collect();
        let errand = Errand::Walk { targets, range: 0.5, leave: true };
        scenario.groups.push(Group::new(Start::Anywhere { count: 20 }, errand));
        // Every fourth plan is walked in the coarse steps of the last tier.
        scenario.lod.distances = [0.01; 3];
        let lod = if seed % 4 == 3 { "distance" } else { "off" };
        let mut simulation = Simulation::new(&scenario, &config(|c| c.lod = lod.into())).unwrap();

        let mut last: Vec<Vec2> = simulation.agents().map(|agent| agent.position).collect();
        run(&mut simulation, 200.0, |now| {
            for agent in now.agents() {
                let before = std::mem::replace(&mut last[agent.id.0 as usize], agent.position);
                let legal = match agent.awake {
                    true => now.map().in_sight(before, agent.position, 0),
                    false => now.map().contains(agent.position, 0),
                };
                assert!(legal, "plan {seed}: {agent:?} went through a wall from {before}");
            }
        });
        for agent in simulation.agents() {
            let island = |point| scenario.map.island(point, 0);
            assert_eq!(agent.status, MoveStatus::NoRoute, "plan {seed}: {agent:?} never arrived");
            assert_ne!(island(agent.position), island(agent.destination.unwrap()), "plan {seed}");
        }
    }
}

#[test]
fn a_walker_goes_straight_at_what_it_sees() {
    let mut scenario =
        floor(vec![rectangle(0.0, 0.0, 30.0, 30.0), rectangle(20.0, 2.0, 24.0, 6.0)]);
    scenario.groups.push(walker(point(1.0, 3.0), point(28.0, 21.0)));
    let track = track(&mut start(&scenario), 30.0);
    assert!(length(&track) < point(27.0, 18.0).length() + 0.1);
    assert!(track.last().unwrap().distance(point(28.0, 21.0)) < 0.3);
}

#[test]
fn a_walker_rounds_an_obstacle_by_the_shorter_side_without_braking() {
    let mut scenario =
        floor(vec![rectangle(0.0, 0.0, 30.0, 20.0), rectangle(13.0, 4.0, 17.0, 18.0)]);
    scenario.groups.push(walker(point(3.0, 8.0), point(27.0, 8.0)));
    let track = track(&mut start(&scenario), 25.0);
    let taut = 2.0 * point(10.0, 4.0).length() + 4.0;
    assert!(length(&track) < 1.04 * taut, "{} against {taut}", length(&track));
    let slowest =
        track[60..480].windows(2).map(|step| length(step) * 30.0).fold(f32::MAX, f32::min);
    assert!(slowest > 1.2, "slowed to {slowest} m/s");
}

#[test]
fn a_gap_narrower_than_the_body_is_no_route() {
    let gap = |radius| {
        let rooms = [
            rectangle(0.0, 0.0, 5.0, 5.0),
            rectangle(4.0, 2.0, 8.0, 2.7),
            rectangle(7.0, 0.0, 12.0, 5.0),
        ];
        let floors = rooms.map(|room| Floor { rings: vec![room], ..Floor::default() }).to_vec();
        let mut scenario = crate::scenes::scenario(MapPlan { floors, ..MapPlan::default() });
        scenario.groups.push(walker(point(2.0, 2.35), point(10.0, 2.35)));
        scenario.groups[0].radius = radius;
        let mut simulation = start(&scenario);
        run(&mut simulation, 15.0, |_| {});
        simulation.agents().next().unwrap().status
    };
    assert_eq!([gap(0.2), gap(0.5)], [MoveStatus::Arrived, MoveStatus::NoRoute]);
}

#[test]
fn a_crowd_that_cannot_fit_is_refused_and_a_tight_one_is_placed_apart() {
    let place = |count| {
        let mut scenario = floor(vec![rectangle(0.0, 0.0, 10.0, 10.0)]);
        let start = Start::Area { rings: vec![rectangle(0.0, 0.0, 10.0, 5.0)], count };
        scenario.groups.push(Group::new(start, Errand::Stand));
        Simulation::new(&scenario, &config(|_| {}))
    };
    assert!(
        place(400)
            .err()
            .unwrap()
            .message
            .contains("400 agents of radius 0.2 m cannot fit in 50 m²")
    );
    let crowd: Vec<Vec2> = place(280).unwrap().agents().map(|agent| agent.position).collect();
    assert_eq!(crowd.len(), 280);
    for (index, a) in crowd.iter().enumerate() {
        assert!(a.y < 5.0 && crowd[..index].iter().all(|b| a.distance(*b) >= 0.4));
    }
}
