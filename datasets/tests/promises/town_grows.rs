//! The generated town gives each agent the same surroundings at any size of crowd.

use crate::samples::{assert_slots_are_usable, options, run};
use throng_datasets::{load, town_map};
use throng_layers::Random;
use throng_sim::{Map, MapPlan, Simulation, Vec2};

fn bytes(plan: &MapPlan) -> usize {
    fn of<T>(list: &Vec<T>) -> usize {
        list.capacity() * size_of::<T>()
    }
    let places = plan.places.iter().map(|place| of(&place.slots) + place.kind.capacity());
    let scenery = plan.scenery.iter().map(|building| of(&building.outline));
    let floors = plan.floors.iter().flat_map(|floor| &floor.rings).map(of);
    let lists = [of(&plan.nodes), of(&plan.streets), of(&plan.signals), of(&plan.floors)];
    let lists = lists.into_iter().chain([of(&plan.places), of(&plan.scenery)]);
    places.chain(scenery).chain(floors).chain(lists).sum()
}

#[test]
fn a_seed_gives_one_town_and_another_seed_another() {
    assert_eq!(town_map(3_000, 1), town_map(3_000, 1));
    assert_ne!(town_map(3_000, 1).nodes, town_map(3_000, 2).nodes);
}

#[test]
fn a_million_agents_need_under_80_bytes_of_plan_each() {
    assert!(bytes(&town_map(1_000_000, 1)) < 80 * 1_000_000);
}

#[test]
fn at_every_size_it_is_connected_and_has_every_kind_of_place_and_signals() {
    for agents in [1, 500, 700, 1_000, 1_500, 2_000, 4_000, 16_000] {
        let map = Map::new(town_map(agents, u64::from(agents))).unwrap();
        assert_slots_are_usable(&map);
        for kind in ["shop", "cafe", "bench", "home", "work"] {
            assert!(map.places().iter().any(|place| place.kind == kind), "{agents}: {kind}");
        }
        assert!(!map.crossings().is_empty() && map.crossings().len() == map.plan().signals.len());
        let mut random = Random::keyed(1, "test", &[]);
        let mut points = (0..200).map(|_| map.random_point(&mut random));
        assert!(points.all(|(point, level)| map.island(point, level) == Some(0)));

        let slots: usize = map.places().iter().map(|place| place.slots.len()).sum();
        let each = [map.walkable_area(), slots as f64].map(|total| total / f64::from(agents));
        let steady = (3.0..4.0).contains(&each[0]) && (0.45..0.9).contains(&each[1]);
        assert!(agents < 500 || steady, "{agents}: {each:?}");
    }
}

/// The share who walk, and the people within 3 m of a walker for each square metre of ground there.
fn street_life(simulation: &Simulation) -> (f32, f32) {
    let everyone: Vec<_> = simulation.agents().collect();
    let walkers: Vec<_> = everyone.iter().filter(|agent| agent.velocity.length() > 0.3).collect();
    let squares = (-6..6).flat_map(|x| (-6..6).map(move |y| Vec2::new(x as f32, y as f32)));
    let disc: Vec<_> = squares.map(|at| (at + 0.5) / 2.0).filter(|at| at.length() < 3.0).collect();
    let (mut people, mut squares) = (0, 0);
    for walker in walkers.iter().step_by(walkers.len() / 400 + 1).map(|walker| walker.position) {
        people += everyone.iter().filter(|other| other.position.distance(walker) < 3.0).count() - 1;
        squares += disc.iter().filter(|&&at| simulation.map().contains(walker + at, 0)).count();
    }
    (walkers.len() as f32 / everyone.len() as f32, people as f32 / (squares as f32 / 4.0))
}

fn assert_streets_are_busy(agents: u32, seconds: f64) {
    let town = load("town", &options(Some(agents), &[])).unwrap();
    let (walking, density) = street_life(&run(&town, seconds));
    assert!(walking >= 0.6 && (0.3..=0.5).contains(&density), "{agents}: {walking}, {density}");
}

#[test]
fn most_people_walk_among_0_3_to_0_5_others_a_square_metre() {
    assert_streets_are_busy(500, 90.0);
}

#[test]
#[ignore = "simulates minutes of large crowds"]
fn slow_the_streets_are_as_busy_at_every_size() {
    for agents in [700, 1_000, 2_000, 4_000, 16_000, 50_000] {
        assert_streets_are_busy(agents, 120.0);
    }
}
