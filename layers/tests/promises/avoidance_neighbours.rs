//! Agents meet those who are near, awake and on their level, and nobody else.

use crate::crowd::{Crowd, field, floor, map_of, square};
use throng_layers::{Simd, Vec2};

const AVOIDERS: [&str; 2] = ["force", "orca"];

fn head_on(choice: &str, map: &std::sync::Arc<throng_layers::map::Map>, centre: Vec2) -> Crowd {
    let mut crowd = Crowd::new(choice, map, Simd::Auto);
    crowd.add(centre - 4.0 * Vec2::X, centre + 4.0 * Vec2::X);
    crowd.add(centre + 4.0 * Vec2::X, centre - 4.0 * Vec2::X);
    crowd
}

/// The deepest overlap and the farthest sidestep of the first agent.
fn meeting(crowd: &mut Crowd) -> (f32, f32) {
    let line = crowd.positions[0].y;
    (0..360).fold((f32::MIN, 0.0), |(overlap, sidestep): (f32, f32), _| {
        crowd.run(1);
        (overlap.max(crowd.deepest_overlap()), sidestep.max((crowd.positions[0].y - line).abs()))
    })
}

#[test]
fn two_who_meet_exactly_head_on_pass_anywhere_on_a_large_map() {
    let map = field(10_000.0);
    for choice in AVOIDERS {
        for centre in [[0.0, 0.0], [-9990.0, 9990.0], [123.4, -5678.9]] {
            let mut crowd = head_on(choice, &map, centre.into());
            assert!(meeting(&mut crowd).0 < 0.01, "{choice} at {centre:?}");
            assert!(
                crowd.distance_left(0).max(crowd.distance_left(1)) < 0.1,
                "{choice} at {centre:?}"
            );
        }
    }
}

#[test]
fn someone_on_a_bridge_walks_straight_over_someone_below() {
    let map = map_of((-3..=3).map(|level| floor(vec![square(10.0)], level)).collect());
    for choice in AVOIDERS {
        for level in [-3, -1, 1, 2] {
            let mut crowd = head_on(choice, &map, Vec2::ZERO);
            crowd.levels[1] = level;
            assert_eq!(meeting(&mut crowd).1, 0.0, "{choice}");
        }
    }
}

#[test]
fn someone_asleep_is_neither_seen_nor_moved() {
    for choice in AVOIDERS {
        let mut crowd = Crowd::new(choice, &field(10.0), Simd::Auto);
        crowd.add(Vec2::new(-4.0, 0.0), Vec2::new(4.0, 0.0));
        crowd.add(Vec2::ZERO, Vec2::ONE);
        crowd.awake.pop();
        assert_eq!(meeting(&mut crowd).1, 0.0, "{choice}");
        assert_eq!(crowd.positions[1], Vec2::ZERO);
    }
}

#[test]
fn a_giant_is_avoided_from_beyond_the_usual_range() {
    for choice in AVOIDERS {
        let mut crowd = Crowd::new(choice, &field(30.0), Simd::Auto);
        crowd.add(Vec2::new(-8.0, 0.3), Vec2::new(8.0, 0.3));
        let giant = crowd.add(Vec2::ZERO, Vec2::ZERO);
        (crowd.bodies[giant].radius, crowd.bodies[giant].standing_radius) = (3.0, 3.0);
        crowd.run(150);
        assert!(meeting(&mut crowd).0 < 0.02, "{choice}");
        crowd.run(300);
        assert!(crowd.distance_left(0) < 0.1, "{choice}");
    }
}

#[test]
fn work_follows_the_crowd_and_not_the_space_between_its_parts() {
    let map = field(10_000.0);
    let tests = [40.0, 9000.0].map(|apart| {
        let mut crowd = Crowd::new("force", &map, Simd::Auto);
        for corner in square(apart) {
            crowd.scatter(200, corner, 12.0);
        }
        crowd.run(40) as f32 / (40.0 * 800.0)
    });
    assert!(tests[0] < 10.0 && tests[1] < 10.0, "{tests:?} pairs per agent-tick");
}

#[test]
fn agents_on_one_point_part_gently_and_the_same_way_on_every_run() {
    for choice in AVOIDERS {
        let [first, second] = [(); 2].map(|()| {
            let mut crowd = Crowd::new(choice, &field(20.0), Simd::Auto);
            (0..20).for_each(|_| _ = crowd.add(Vec2::ONE, Vec2::ONE));
            for _ in 0..240 {
                let before = crowd.positions.clone();
                crowd.run(1);
                let steps = before.iter().zip(&crowd.positions).map(|(a, b)| a.distance(*b));
                assert!(steps.fold(0.0, f32::max) * 30.0 < 1.5, "{choice} flings them");
            }
            assert!(crowd.deepest_overlap() < 0.02, "{choice}: {}", crowd.deepest_overlap());
            crowd.bits()
        });
        assert_eq!(first, second);
    }
}

#[test]
fn the_nearest_neighbour_counts_however_many_others_come_before_it() {
    for choice in AVOIDERS {
        let mut crowd = Crowd::new(choice, &field(20.0), Simd::Auto);
        let hub = crowd.add(Vec2::ZERO, Vec2::ZERO);
        // Twelve in a ring just clear of the hub, and then one inside it.
        for step in 0..12 {
            let place = Vec2::from_angle(step as f32 * std::f32::consts::TAU / 12.0) * 0.28;
            let slot = crowd.add(place, place);
            (crowd.bodies[slot].radius, crowd.bodies[slot].standing_radius) = (0.02, 0.02);
        }
        let last = crowd.add(Vec2::X * 0.15, Vec2::X * 0.15);
        (crowd.bodies[last].radius, crowd.bodies[last].standing_radius) = (0.02, 0.02);
        crowd.run(1);
        assert!(crowd.positions[hub].x < -1e-3, "{choice}: {}", crowd.positions[hub]);
    }
}

#[test]
fn someone_standing_gives_way_a_little_and_comes_to_rest() {
    let mut crowd = Crowd::new("force", &field(10.0), Simd::Auto);
    crowd.add(Vec2::new(-4.0, 0.0), Vec2::new(4.0, 0.0));
    crowd.add(Vec2::ZERO, Vec2::ZERO);
    let (overlap, sidestep) = meeting(&mut crowd);
    let given = crowd.positions[1].length();
    assert!(overlap < 0.0 && given > 0.02 && given < sidestep, "{overlap} {given} {sidestep}");
    assert_eq!(crowd.velocities[1], Vec2::ZERO);
}

#[test]
fn walkers_keep_farther_from_a_larger_standing_radius() {
    let clearances = [0.2, 0.6].map(|standing_radius| {
        let mut crowd = Crowd::new("force", &field(10.0), Simd::Auto);
        crowd.add(Vec2::new(-4.0, 0.1), Vec2::new(4.0, 0.1));
        crowd.add(Vec2::ZERO, Vec2::ZERO);
        crowd.bodies[1].standing_radius = standing_radius;
        -meeting(&mut crowd).0
    });
    assert!(clearances[1] > clearances[0] + 0.25, "{clearances:?}");
}
