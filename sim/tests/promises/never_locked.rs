//! Whoever has a route arrives, however narrow the way and whoever comes the other way.

use crate::scenes::{config, floor, length, point, rectangle, run, scenario, start, track, walker};
use throng_layers::Random;
use throng_layers::map::Storey;
use throng_sim::{Errand, Group, MapPlan, Scenario, Simulation, Start, Vec2};

const ROOM: f32 = 6.0;
const PITCH: f32 = 10.0;

fn storey(ring: Vec<Vec2>, height: impl Fn(Vec2) -> f32) -> Storey {
    Storey {
        rings: vec![ring.into_iter().map(|it| it.extend(height(it))).collect()],
        level: None,
        tags: 0,
    }
}

/// Two rows of three rooms, with passages of 1.1 to 3 bodies between them. On odd seeds each column
/// is 2 m higher than the last. Everyone goes to another room.
fn rooms(seed: u64) -> Scenario {
    let mut random = Random::keyed(seed, "rooms", &[]);
    let (radius, rise) = (random.between(0.2, 0.3), 2.0 * (seed % 2) as f32);
    let height = |at: Vec2| {
        rise * ((at.x / PITCH).floor() + ((at.x % PITCH - ROOM) / (PITCH - ROOM)).max(0.0))
    };
    let corner = |room: u32| point((room % 3) as f32, (room / 3) as f32) * PITCH;
    let mut rings: Vec<_> =
        (0..6).map(corner).map(|it| rectangle(it.x, it.y, it.x + ROOM, it.y + ROOM)).collect();
    for (room, is_upward) in [0, 1, 3, 4]
        .map(|it| (it, false))
        .into_iter()
        .chain([(random.below(3), true), (random.below(3), true)])
    {
        let (width, Vec2 { x, y }) = (2.0 * radius * random.between(1.1, 3.0), corner(room));
        let at = random.between(0.0, ROOM - width);
        rings.push(match is_upward {
            true => rectangle(x + at, y + ROOM, x + at + width, y + PITCH),
            false => rectangle(x + ROOM, y + at, x + PITCH, y + at + width),
        });
    }
    let mut plan = MapPlan::default();
    plan.add_storeys(&rings.into_iter().map(|ring| storey(ring, height)).collect::<Vec<_>>())
        .unwrap();
    let mut rooms = scenario(plan);
    for room in 0..6 {
        let [from, to] = [room, (room + 1 + random.below(5)) % 6].map(corner);
        let level =
            |corner: Vec2| rooms.map.ground_near(corner + ROOM / 2.0, height(corner)).unwrap().1;
        let start = Start::Area {
            rings: vec![rectangle(from.x, from.y, from.x + ROOM, from.y + ROOM)],
            count: 1 + random.below(5) as usize,
        };
        let mut group = Group::new(
            start,
            Errand::Walk { targets: vec![to + ROOM / 2.0], range: 1.0, leave: true },
        );
        (group.radius, group.level, group.goal_levels) = (radius, level(from), vec![level(to)]);
        rooms.groups.push(group);
    }
    rooms
}

fn everyone_arrives(seeds: std::ops::Range<u64>) {
    let locked = seeds.filter_map(|seed| {
        let navigation = ["lanes", "navmesh", "flowfield"][seed as usize % 3];
        let mut simulation =
            Simulation::new(&rooms(seed), &config(|it| it.navigation = navigation.into())).unwrap();
        run(&mut simulation, 400.0, |_| {});
        let left: Vec<_> =
            simulation.agents().map(|it| (it.position.to_array(), it.level, it.status)).collect();
        (!left.is_empty()).then(|| format!("seed {seed}, {navigation}: {left:.2?}"))
    });
    let locked: Vec<String> = locked.collect();
    assert!(locked.is_empty(), "{}", locked.join("\n"));
}

#[test]
fn everyone_arrives_on_random_plans_and_storeys_with_narrow_passages() {
    everyone_arrives(0..48);
}

#[test]
#[ignore = "slow"]
fn slow_everyone_arrives_on_many_more_random_plans() {
    everyone_arrives(48..1000);
}

/// Two rooms, and a passage for one that is 6 m long.
fn passage() -> Scenario {
    let corners = [
        [0, 0],
        [60, 0],
        [60, 27],
        [120, 27],
        [120, 0],
        [180, 0],
        [180, 60],
        [120, 60],
        [120, 33],
        [60, 33],
        [60, 60],
        [0, 60],
    ];
    floor(vec![corners.map(|[x, y]: [i16; 2]| point(x.into(), y.into()) / 10.0).into()])
}

#[test]
fn the_lower_priority_backs_out_of_a_passage() {
    for first in [0, 1] {
        let mut rooms = passage();
        rooms.groups = vec![
            walker(point(4.0, 3.0), point(16.0, 3.0)),
            walker(point(14.0, 3.0), point(2.0, 3.0)),
        ];
        rooms.groups[first].priority = 1;
        let (mut simulation, mut arrived) = (start(&rooms), Vec::new());
        run(&mut simulation, 40.0, |now| {
            let there = now
                .agents()
                .filter(|it| it.destination.is_some_and(|goal| goal.distance(it.position) < 0.5));
            arrived.extend(
                there
                    .map(|it| it.id.0 as usize)
                    .filter(|id| !arrived.contains(id))
                    .collect::<Vec<_>>(),
            );
        });
        assert_eq!(arrived, [first, 1 - first]);
    }
}

#[test]
fn two_crowds_take_turns_at_a_passage_for_one() {
    for seed in 1..=24 {
        let mut rooms = passage();
        let crowd = |x: f32, goal: f32| {
            Group::new(
                Start::Area { rings: vec![rectangle(x, 0.5, x + 5.0, 5.5)], count: 10 },
                Errand::Walk { targets: vec![point(goal, 3.0)], range: 1.0, leave: true },
            )
        };
        rooms.groups = vec![crowd(0.5, 17.0), crowd(12.5, 1.0)];
        let mut simulation = Simulation::new(&rooms, &config(|it| it.seed = seed)).unwrap();
        run(&mut simulation, 150.0, |_| {});
        assert_eq!(simulation.len(), 0, "seed {seed}");
    }
}

#[test]
fn a_large_body_is_not_shoved_and_does_not_widen_everyones_search() {
    let tests = |giant: f32| {
        let mut hall = floor(vec![rectangle(0.0, 0.0, 40.0, 20.0)]);
        let mut statue = Group::new(Start::Positions(vec![point(20.0, 10.0)]), Errand::Stand);
        statue.radius = giant;
        let start_area = Start::Area { rings: vec![rectangle(1.0, 4.0, 15.0, 16.0)], count: 150 };
        hall.groups = vec![
            statue,
            Group::new(
                start_area,
                Errand::Walk { targets: vec![point(38.0, 10.0)], range: 6.0, leave: true },
            ),
        ];
        let mut simulation = start(&hall);
        run(&mut simulation, 45.0, |_| {});
        assert_eq!(simulation.len(), 1);
        (
            simulation.work().neighbour_tests as f32,
            simulation.agents().next().unwrap().position.distance(point(20.0, 10.0)),
        )
    };
    let ((usual, _), (with_giant, moved)) = (tests(0.2), tests(2.0));
    assert!(
        with_giant < 1.4 * usual && moved < 0.3,
        "{with_giant} against {usual} tests, moved {moved} m"
    );
}

#[test]
fn lanes_find_about_the_way_that_a_navmesh_does_on_random_floors() {
    let ratios = (0..60).map(|seed| {
        let mut random = Random::keyed(seed, "pillars", &[]);
        let pillars = (0..25)
            .map(|at| point((at % 5) as f32, (at / 5) as f32) * 10.0 + 1.0)
            .filter_map(|corner| {
                let low = corner + point(random.between(0.0, 3.0), random.between(0.0, 3.0));
                let high = low + point(random.between(0.5, 5.5), random.between(0.5, 5.5));
                (random.unit() < 0.6).then(|| rectangle(low.x, low.y, high.x, high.y))
            });
        let mut hall =
            floor([rectangle(0.0, 0.0, 52.0, 52.0)].into_iter().chain(pillars).collect());
        let mut roomy = std::iter::repeat_with(|| hall.map.random_point(&mut random).0)
            .filter(|&it| hall.map.has_room(it, 0, 0.4));
        hall.groups = vec![walker(roomy.next().unwrap(), roomy.next().unwrap())];
        let walked = |navigation: &str| {
            length(&track(
                &mut Simulation::new(&hall, &config(|it| it.navigation = navigation.into()))
                    .unwrap(),
                60.0,
            ))
        };
        walked("lanes") / walked("navmesh")
    });
    let ratios: Vec<f32> = ratios.collect();
    let (mean, worst) =
        (ratios.iter().sum::<f32>() / 60.0, ratios.iter().copied().fold(0.0, f32::max));
    println!("lanes over navmesh: {mean:.3} on average, {worst:.3} at worst");
    assert!((0.97..1.03).contains(&mean) && worst < 1.2);
}
