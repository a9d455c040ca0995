//! On streets people keep to their lanes' rules: width, direction, tags, levels, signals and closures.

use crate::scenes::{
    assert_resumes, config, grid, length, point, rectangle, roamers, run, scenario,
    square_with_alleys, start, street, track, walker,
};
use throng_layers::Random;
use throng_layers::map::Crossing;
use throng_sim::{AgentId, Signal, Street, TimedEvent, Vec2};
use throng_sim::{Errand, Floor, Group, Happening, MapPlan, MoveStatus, Simulation, Start};

/// A loop 40 m by 20 m. Street 0 runs along the bottom.
pub(crate) fn block() -> MapPlan {
    let streets = (0..4).map(|node| street(node, (node + 1) % 4, 3.0)).collect();
    MapPlan { nodes: rectangle(0.0, 0.0, 40.0, 20.0), streets, ..MapPlan::default() }
}

pub(crate) fn went_round_the_top(track: &[Vec2], goal: Vec2) -> bool {
    assert!(track.last().unwrap().distance(goal) < 0.4, "stopped at {:?}", track.last());
    track.iter().any(|at| at.y > 18.0)
}

#[test]
fn people_use_the_whole_width_of_a_lane() {
    let nodes = vec![point(0.0, 0.0), point(100.0, 0.0)];
    let mut scenario =
        scenario(MapPlan { nodes, streets: vec![street(0, 1, 4.0)], ..MapPlan::default() });
    scenario.groups.push(Group::new(Start::Anywhere { count: 100 }, Errand::Roam(60.0)));
    let mut strips = [0_u32; 4];
    for seed in 1..=6 {
        let mut config = throng_sim::Config::default();
        config.seed = seed;
        run(&mut Simulation::new(&scenario, &config).unwrap(), 60.0, |now| {
            now.agents().for_each(|agent| strips[(agent.position.y + 2.0) as usize] += 1)
        });
    }
    let all: u32 = strips.iter().sum();
    assert!(strips.iter().all(|&strip| strip > all / 8), "{strips:?}");
}

#[test]
fn one_way_streets_and_avoided_tags_send_people_round() {
    let (from, to) = (point(40.0, 3.0), point(0.0, 3.0));
    let walk = |one_way, avoid: &[&str]| {
        let mut plan = block();
        (plan.tags, plan.streets[0].tags, plan.streets[0].one_way) =
            (vec!["steps".into()], 1, one_way);
        let mut scenario = scenario(plan);
        scenario.groups.push(walker(from, to));
        scenario.groups[0].avoid = avoid.iter().map(|&tag| tag.into()).collect();
        went_round_the_top(&track(&mut start(&scenario), 70.0), to)
    };
    assert_eq!([walk(false, &[]), walk(true, &[]), walk(false, &["steps"])], [false, true, true]);
}

#[test]
fn a_closure_reroutes_those_bound_for_it_and_strands_those_it_cuts_off_until_it_lifts() {
    let close = |at, y, closed| {
        TimedEvent::new(
            at,
            Happening::SetLanes { tag: None, near: Some((point(20.0, y), 1.0)), closed },
        )
    };
    let to = point(0.0, 3.0);
    let mut scenario = scenario(block());
    scenario.groups.push(walker(point(40.0, 9.0), to));
    scenario.events = vec![close(1.0, 0.0, true), close(4.0, 20.0, true), close(10.0, 20.0, false)];
    let mut simulation = start(&scenario);
    run(&mut simulation, 9.0, |_| {});
    let agent = simulation.agents().next().unwrap();
    assert!(agent.status == MoveStatus::NoRoute && agent.velocity.length() < 0.01);
    assert!(went_round_the_top(&track(&mut simulation, 70.0), to));
}

#[test]
fn a_route_goes_round_a_street_on_which_people_are_held_up() {
    let (from, to) = (point(40.0, 3.0), point(0.0, 3.0));
    let goes_round = |parked: Vec2| {
        let mut scenario = scenario(block());
        let lorry = Group::new(Start::Positions(vec![parked]), Errand::Stand);
        let late = Group::new(Start::Positions(vec![from]), Errand::Stand);
        scenario.groups = vec![late, lorry];
        scenario.groups[1].radius = 1.4;
        scenario.groups.extend((0..8_u8).map(|x| walker(point(26.0 + f32::from(x), 0.0), to)));
        let mut simulation = start(&scenario);
        for _ in 0..30 * 20 {
            simulation.move_body(AgentId(1), parked, Vec2::ZERO, 0).unwrap();
            simulation.tick();
        }
        simulation.set_destination(AgentId(0), to + Vec2::Y * 3.0, 0).unwrap();
        assert_resumes(&mut simulation, 6.0);
        simulation.agent(AgentId(0)).unwrap().position.y > 8.0
    };
    assert_eq!([point(20.0, 0.0), point(20.0, 20.0)].map(goes_round), [true, false]);
}

#[test]
fn a_bridge_crosses_a_street_without_joining_it() {
    let nodes = [[0.0, 0.0], [40.0, 0.0], [20.0, -10.0], [20.0, 10.0], [40.0, 10.0]]
        .map(Vec2::from)
        .to_vec();
    let mut streets =
        vec![street(0, 1, 3.0), street(1, 4, 3.0), street(4, 3, 3.0), street(3, 2, 3.0)];
    streets[3].level = 1;
    let mut scenario = scenario(MapPlan { nodes, streets, ..MapPlan::default() });
    scenario.groups.push(walker(point(20.0, 0.0), point(21.0, 0.0)));
    let mut simulation = start(&scenario);
    let id = simulation.agents().next().unwrap().id;
    simulation.set_destination(id, point(20.0, 0.0), 1).unwrap();
    assert!(length(&track(&mut simulation, 60.0)) > 50.0);
    let agent = simulation.agent(id).unwrap();
    assert_eq!((agent.status, agent.level), (MoveStatus::Arrived, 1));
}

#[test]
fn a_square_is_crossed_straight_from_street_to_street() {
    let nodes = [[-20.0, 2.0], [0.0, 2.0], [30.0, 28.0], [50.0, 28.0]].map(Vec2::from).to_vec();
    let floors = vec![Floor { rings: vec![rectangle(0.0, 0.0, 30.0, 30.0)], ..Floor::default() }];
    let streets = vec![street(0, 1, 3.0), street(2, 3, 3.0)];
    let mut scenario = scenario(MapPlan { nodes, streets, floors, ..MapPlan::default() });
    scenario.groups.push(walker(point(-19.0, 2.0), point(49.0, 28.0)));
    let track = track(&mut start(&scenario), 70.0);
    assert!(track.last().unwrap().distance(point(49.0, 28.0)) < 0.4);
    assert!(length(&track) < 1.03 * (38.0 + point(30.0, 26.0).length()));
}

fn is_on(crossing: &Crossing, at: Vec2) -> bool {
    let (span, offset) = (crossing.to - crossing.from, at - crossing.from);
    (0.0..span.length_squared()).contains(&offset.dot(span))
        && offset.perp_dot(span.normalize()).abs() < crossing.width / 2.0
}

#[test]
fn near_and_far_people_wait_at_a_closed_crossing_and_finish_one_they_have_begun() {
    for lod in ["off", "distance"] {
        let mut scenario = roamers(4, 600);
        scenario.lod.distances = [10.0, 20.0, 40.0];
        let mut simulation = Simulation::new(&scenario, &config(|c| c.lod = lod.into())).unwrap();
        let mut last: Vec<Vec2> = simulation.agents().map(|agent| agent.position).collect();
        let (mut entries, mut waits, mut finishing) = (0, 0, 0);
        run(&mut simulation, 90.0, |now| {
            for agent in now.agents() {
                let before = std::mem::replace(&mut last[agent.id.0 as usize], agent.position);
                waits += u32::from(agent.status == MoveStatus::AtSignal);
                for crossing in now.map().crossings().iter().filter(|at| is_on(at, agent.position))
                {
                    let closed = crossing.signal.open_for(now.time()) <= 0.0;
                    assert!(is_on(crossing, before) || !closed, "{lod}: {agent:?} entered on red");
                    entries += u32::from(!is_on(crossing, before));
                    finishing += u32::from(closed && agent.velocity.length() > 0.5);
                }
            }
        });
        assert!(entries > 100 && waits > 1000 && finishing > 1000, "{entries} {waits} {finishing}");
    }
}

#[test]
fn the_route_budget_spreads_a_rush_of_orders_over_ticks_in_turn() {
    let mut scenario = grid(12);
    scenario.groups.push(Group::new(Start::Anywhere { count: 1000 }, Errand::Stand));
    let mut simulation = start(&scenario);
    simulation.tick();
    for id in simulation.agents().map(|agent| agent.id).collect::<Vec<_>>() {
        simulation.set_destination(id, point(330.0, 330.0), 0).unwrap();
    }
    simulation.tick();
    let routing: Vec<bool> =
        simulation.agents().map(|agent| agent.status == MoveStatus::Routing).collect();
    assert!(!routing[0] && routing[500], "the first in the queue are served first");
    assert!(simulation.work().route_expansions < 2400 + 200);
    run(&mut simulation, 3.0, |_| {});
    assert!(simulation.agents().all(|agent| agent.status != MoveStatus::Routing));
    assert!(simulation.work().route_wait_ticks > 1000 && simulation.work().route_cache_hits > 500);
}

#[test]
fn any_point_by_an_alleys_mouth_is_reached_from_any_other() {
    let (mut scenario, mut random) = (square_with_alleys(), Random::keyed(1, "mouths", &[]));
    let near_the_edge = || point(random.between(0.0, 60.0), random.between(9.5, 11.5));
    let points = std::iter::repeat_with(near_the_edge);
    let starts: Vec<_> =
        points.filter(|&at| scenario.map.has_room(at, 0, 0.02)).take(1500).collect();
    let targets = starts.iter().rev().copied().collect();
    let errand = Errand::Walk { targets, range: 0.3, leave: true };
    scenario.groups.push(Group::new(Start::Positions(starts), errand));
    let mut simulation =
        Simulation::new(&scenario, &config(|c| c.avoidance = "none".into())).unwrap();
    run(&mut simulation, 80.0, |_| {});
    assert_eq!(simulation.agents().next(), None, "{} are left", simulation.len());
}

#[test]
fn a_tunnel_that_ends_at_a_crossing_brings_nobody_up_in_the_road() {
    let nodes = vec![point(0.0, 0.0), point(-20.0, -10.0), point(0.0, -10.0), point(4.0, -14.0)];
    let road = Street { signal: Some(0), ..street(0, 2, 3.0) };
    let streets = vec![street(2, 1, 3.0), road, Street { level: -1, ..street(3, 0, 3.0) }];
    let signals = vec![Signal { cycle: 60.0, open: 20.0, offset: 30.0, ..Signal::default() }];
    let mut scenario = scenario(MapPlan { nodes, streets, signals, ..MapPlan::default() });
    scenario.groups.push(walker(point(4.0, -14.0), point(4.0, -14.0)));
    scenario.groups[0].level = -1;
    let mut simulation = start(&scenario);
    simulation.tick();
    simulation.set_destination(AgentId(0), point(0.0, -10.0), 0).unwrap();
    let kerb = scenario.map.crossings()[0].from.y.max(scenario.map.crossings()[0].to.y);
    run(&mut simulation, 29.0, |now| {
        assert!(now.agents().all(|it| it.level == -1 || it.position.y >= kerb), "{}", now.time());
    });
    run(&mut simulation, 15.0, |_| {});
    assert_eq!(simulation.agent(AgentId(0)).unwrap().status, MoveStatus::Arrived);
}
