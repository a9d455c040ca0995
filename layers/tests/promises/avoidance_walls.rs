//! No avoidance lets a centre through a wall, whatever the crush, the corner or the step.

use crate::crowd::{Crowd, floor, map_of};
use throng_layers::avoidance::AVOIDANCES;
use throng_layers::{Arrival, Random, Simd, Vec2};

/// A star with needle-sharp corners, both ways, round a pillar as thin as a sheet of glass.
fn spiky(random: &mut Random, centre: Vec2) -> Vec<Vec<Vec2>> {
    let corner = |index: u32| {
        let reach = if index.is_multiple_of(2) {
            random.between(5.0, 9.0)
        } else {
            random.between(1.5, 3.0)
        };
        centre + Vec2::from_angle(index as f32 * std::f32::consts::TAU / 24.0) * reach
    };
    let pane = [[-1.0, 0.0], [1.0, 0.0], [1.0, 0.03], [-1.0, 0.03]];
    vec![(0..24).map(corner).collect(), pane.map(|point| centre + Vec2::from(point)).to_vec()]
}

#[test]
fn a_crowd_driven_at_the_walls_stays_inside() {
    for case in 0..12 {
        let mut random = Random::keyed(1, "walls", &[case]);
        let centre = Vec2::splat([0.0, 5000.0][case as usize % 2]);
        let map = map_of(vec![floor(spiky(&mut random, centre), 0)]);
        for (choice, ..) in AVOIDANCES {
            let mut crowd = Crowd::new(choice, &map, Simd::Auto);
            crowd.tick.dt = [1.0 / 30.0, 0.1, 1.0][case as usize % 3];
            while crowd.positions.len() < 40 {
                let position = centre + random.in_disc() * 3.0;
                if map.has_room(position, 0, 0.02) {
                    let slot = crowd.add(position, centre);
                    crowd.bodies[slot].radius = random.between(0.05, 0.4);
                    crowd.targets[slot].speed = random.between(1.0, 6.0);
                    crowd.targets[slot].arrival = Arrival::MoveOn;
                }
            }
            for tick in 0..120 {
                if tick % 40 == 0 {
                    let beyond = centre + random.in_disc().normalize() * 30.0;
                    crowd.targets.iter_mut().for_each(|target| target.point = beyond);
                }
                let before = crowd.positions.clone();
                crowd.run(1);
                for (&from, &to) in before.iter().zip(&crowd.positions) {
                    let inside = map.contains(to, 0) && map.in_sight(from, to, 0);
                    assert!(inside, "{choice}, case {case}, tick {tick}: {from} to {to}");
                }
            }
        }
    }
}

#[test]
fn a_walker_slides_along_a_wall_and_through_a_gap_barely_wider_than_itself() {
    let outline = [
        [0.0, 0.0],
        [12.0, 0.0],
        [12.0, 3.0],
        [6.0, 3.0],
        [6.0, 0.55],
        [5.0, 0.55],
        [3.0, 3.0],
        [0.0, 3.0],
    ];
    let map = map_of(vec![floor(vec![outline.map(Vec2::from).to_vec()], 0)]);
    for (choice, ..) in AVOIDANCES {
        let mut crowd = Crowd::new(choice, &map, Simd::Auto);
        crowd.add(Vec2::new(1.0, 1.5), Vec2::new(11.0, 0.3));
        crowd.run(450);
        assert!(crowd.distance_left(0) < 0.15, "{choice} ended at {}", crowd.positions[0]);
    }
}
