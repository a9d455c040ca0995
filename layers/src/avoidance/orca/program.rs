//! The linear program that picks a velocity from half-planes, solved one half-plane at a time.

use super::half_plane::HalfPlane;
use super::{MOST_NEIGHBOURS, MOST_WALLS};
use glam::Vec2;

/// The sine of the angle within which two edges count as parallel, and the metres per second
/// within which they are then one.
const TOLERANCE: f32 = 1e-5;

/// What makes one velocity better than another.
#[derive(Clone, Copy)]
enum Aim {
    NearestTo(Vec2),
    /// A unit vector.
    FarthestAlong(Vec2),
}

/// The half-planes of one look: the walls', then the neighbours'.
#[derive(Default)]
pub(super) struct Program {
    planes: [HalfPlane; MOST_WALLS + MOST_NEIGHBOURS],
    len: usize,
    walls: usize,
}

impl Program {
    /// Begins afresh with half-planes that are never given up.
    pub(super) fn start(&mut self, walls: impl IntoIterator<Item = HalfPlane>) {
        self.len = 0;
        walls.into_iter().for_each(|wall| self.add(wall));
        self.walls = self.len;
    }

    #[inline(always)]
    pub(super) fn add(&mut self, plane: HalfPlane) {
        self.planes[self.len] = plane;
        self.len += 1;
    }

    /// The allowed velocity nearest to `preferred`. In a crush that allows none, the one whose worst
    /// violation of a neighbour's half-plane is least.
    pub(super) fn solve(&self, preferred: Vec2, top_speed: f32) -> Vec2 {
        self.optimise(Aim::NearestTo(preferred), top_speed)
            .unwrap_or_else(|(failed, best)| self.least_violation(failed, best, top_speed))
    }

    /// Fails with the first half-plane that cannot be met, and the best velocity before it.
    fn optimise(&self, aim: Aim, top_speed: f32) -> Result<Vec2, (usize, Vec2)> {
        let mut best = match aim {
            Aim::NearestTo(preferred) => preferred.clamp_length_max(top_speed),
            Aim::FarthestAlong(direction) => direction * top_speed,
        };
        for (index, plane) in self.planes[..self.len].iter().enumerate() {
            if plane.violation(best) > 0.0 {
                best =
                    on_edge(plane, &self.planes[..index], aim, top_speed).ok_or((index, best))?;
            }
        }
        Ok(best)
    }

    fn least_violation(&self, failed: usize, mut best: Vec2, top_speed: f32) -> Vec2 {
        let (walls, neighbours) = self.planes[..self.len].split_at(self.walls);
        let (mut worst, mut others) = (0.0, Self::default());
        for (index, plane) in neighbours.iter().enumerate().skip(failed.saturating_sub(self.walls))
        {
            if plane.violation(best) <= worst {
                continue;
            }
            // Go as far into this half-plane as leaves no earlier one more violated than it.
            others.start(walls.iter().copied());
            for earlier in &neighbours[..index] {
                let (normal, least) = (earlier.normal - plane.normal, earlier.least - plane.least);
                let length = normal.length();
                if length > TOLERANCE {
                    others.add(HalfPlane { normal: normal / length, least: least / length });
                }
            }
            // `best` meets them all, so only rounding can fail.
            best = others.optimise(Aim::FarthestAlong(plane.normal), top_speed).unwrap_or(best);
            worst = plane.violation(best);
        }
        best
    }
}

/// The best velocity on the edge of `plane` that the `others` allow.
fn on_edge(plane: &HalfPlane, others: &[HalfPlane], aim: Aim, top_speed: f32) -> Option<Vec2> {
    let (foot, along) = (plane.normal * plane.least, plane.normal.perp());
    let room = top_speed * top_speed - plane.least * plane.least;
    if room < 0.0 {
        return None;
    }
    let (mut low, mut high) = (-room.sqrt(), room.sqrt());
    for other in others {
        let (slope, shortfall) = (other.normal.dot(along), other.violation(foot));
        if slope.abs() <= TOLERANCE {
            if shortfall > TOLERANCE {
                return None;
            }
            continue;
        }
        let crossing = shortfall / slope;
        low = if (slope > 0.0) & (crossing > low) { crossing } else { low };
        high = if (slope < 0.0) & (crossing < high) { crossing } else { high };
    }
    (low <= high).then(|| match aim {
        Aim::NearestTo(preferred) => foot + along * preferred.dot(along).clamp(low, high),
        Aim::FarthestAlong(way) => foot + along * if way.dot(along) > 0.0 { high } else { low },
    })
}

#[cfg(test)]
mod tests {
    use super::super::half_plane::Encounter;
    use super::*;
    use crate::Random;
    use dodgy_2d::{Agent, AvoidanceOptions};
    use std::borrow::Cow;

    const TOP_SPEED: f32 = 1.5;
    const TIMES: [f32; 2] = [2.0, 0.133];

    /// `dodgy_2d` has its own version of `glam`.
    fn agent(position: Vec2, velocity: Vec2, avoidance_responsibility: f32) -> Agent {
        let [position, velocity] = [position, velocity].map(|it| it.to_array().into());
        Agent { position, velocity, radius: 0.25, avoidance_responsibility }
    }

    #[test]
    fn among_neighbours_it_picks_the_velocity_that_dodgy_2d_picks() {
        let (mut random, mut program) = (Random::keyed(1, "orca", &[]), Program::default());
        let (mut turned, mut crushed) = (0, 0);
        for case in 0..4000 {
            let [velocity, preferred] = [(); 2].map(|()| random.in_disc() * TOP_SPEED);
            let (spread, mut neighbours) = (random.between(0.7, 4.0), Vec::new());
            program.start([]);
            for _ in 0..=case % MOST_NEIGHBOURS {
                let (offset, theirs) = (random.in_disc() * spread, random.in_disc() * TOP_SPEED);
                let weight = random.between(0.25, 4.0);
                let (closing, share) = (velocity - theirs, 1.0 / (1.0 + weight));
                let encounter = Encounter { offset, closing, radii: 0.5, share };
                program.add(HalfPlane::of_neighbour(velocity, encounter, TIMES, || Vec2::X));
                neighbours.push(Cow::Owned(agent(offset, theirs, weight)));
            }
            let options = AvoidanceOptions {
                obstacle_margin: 0.0,
                time_horizon: TIMES[0],
                obstacle_time_horizon: 1.0,
            };
            let expected = agent(Vec2::ZERO, velocity, 1.0).compute_avoiding_velocity(
                &neighbours,
                &[],
                preferred.to_array().into(),
                TOP_SPEED,
                TIMES[1],
                &options,
            );
            let found = program.solve(preferred, TOP_SPEED);
            let error = found.distance(expected.to_array().into());
            assert!(error < 2e-3, "case {case}: {found} against {expected}");
            let crush = program.optimise(Aim::NearestTo(preferred), TOP_SPEED).is_err();
            crushed += u32::from(crush);
            turned += u32::from(!crush && found != preferred);
        }
        assert!(turned > 500 && crushed > 500, "{turned} turned and {crushed} crushed");
    }

    #[test]
    fn no_crush_overrides_a_wall() {
        let mut program = Program::default();
        // 0.2 m of room to the south, for 0.4 s; two neighbours ask for 1 m/s and more that way.
        program.start(HalfPlane::of_wall(Vec2::Y * 0.45, 0.25, 0.4));
        for normal in [Vec2::new(0.6, -0.8), Vec2::new(-0.6, -0.8)] {
            program.add(HalfPlane { normal, least: 1.0 });
        }
        assert!(program.solve(Vec2::X, TOP_SPEED).abs_diff_eq(Vec2::new(0.0, -0.5), 1e-5));
    }
}
