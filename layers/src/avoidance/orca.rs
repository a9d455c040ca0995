//! `orca`: optimal reciprocal collision avoidance (van den Berg et al. 2011), by `dodgy_2d`.

use super::grid::{Grid, SLOT_BITS, SLOT_MASK, stands, tag};
use super::walls::Walls;
use super::{AvoidBatch, Avoidance, parting_direction};
use crate::map::Map;
use crate::{Motion, Random, Tick};
use dodgy_2d::{Agent, AvoidanceOptions, Obstacle};
use glam::Vec2;
use std::borrow::Cow;

/// Metres between bodies within which a neighbour counts: 3 m between centres at a radius of 0.25.
const RANGE: f32 = 2.5;
const MOST_NEIGHBOURS: usize = 10;
/// Seconds.
const AGENT_HORIZON: f32 = 2.0;
/// Seconds. A longer one has people creep through doors and round corners.
const WALL_HORIZON: f32 = 0.4;
/// One who stands takes this much of the avoiding, against a walker's 1.
const STANDING_RESPONSIBILITY: f32 = 0.25;
/// Metres per second. RVO2's examples perturb the preferred velocity too, or a symmetric meeting
/// never resolves.
const PERTURBATION: f32 = 0.02;

pub(super) struct Orca {
    grid: Grid,
    walls: Walls,
}

/// Lists that one chunk reuses from agent to agent.
#[derive(Default)]
struct Lists {
    /// Squared distance as bits, above the index in the grid.
    nearest: Vec<u64>,
    neighbours: Vec<Cow<'static, Agent>>,
    walls: Vec<(u32, u32, [Vec2; 2])>,
    obstacles: Vec<Cow<'static, Obstacle>>,
}

/// `dodgy_2d` has its own version of `glam`.
fn theirs(vector: Vec2) -> dodgy_2d::Vec2 {
    vector.to_array().into()
}

fn responsibility(standing: bool) -> f32 {
    if standing { STANDING_RESPONSIBILITY } else { 1.0 }
}

impl Orca {
    pub(super) fn new(map: &Map) -> Self {
        Self { grid: Grid::new(map), walls: Walls::new(map) }
    }

    /// Lists the nearest agents, nearest first, and returns how many it examined.
    fn find_nearest(&self, position: Vec2, level: i8, own: u32, nearest: &mut Vec<u64>) -> u64 {
        let grid = &self.grid;
        let mut tests = 0;
        nearest.clear();
        for index in grid.runs(position, level).into_iter().flatten().map(|index| index as usize) {
            let squared = Vec2::new(grid.x[index], grid.y[index]).distance_squared(position);
            let difference = grid.tags[index] ^ own;
            if squared < grid.reach() * grid.reach()
                && difference != 0
                && difference >> SLOT_BITS == 0
            {
                nearest.push(u64::from(squared.to_bits()) << 32 | index as u64);
            }
            tests += 1;
        }
        if nearest.len() > MOST_NEIGHBOURS {
            nearest.select_nth_unstable(MOST_NEIGHBOURS);
            nearest.truncate(MOST_NEIGHBOURS);
        }
        nearest.sort_unstable();
        tests
    }

    /// A neighbour, placed relative to the agent in `slot`.
    fn neighbour(&self, batch: &AvoidBatch<'_>, slot: usize, index: usize, dt: f32) -> Agent {
        let grid = &self.grid;
        let mut offset = Vec2::new(grid.x[index], grid.y[index]) - batch.positions[slot];
        let velocity = Vec2::new(grid.vx[index], grid.vy[index]);
        // dodgy_2d draws an unseeded random number when this is zero.
        if (batch.velocities[slot] - velocity - offset / dt).length_squared() < 1e-12 {
            let other = batch.ids[(grid.tags[index] & SLOT_MASK) as usize];
            offset -= parting_direction(batch.ids[slot], other) * 1e-3;
        }
        Agent {
            position: theirs(offset),
            velocity: theirs(velocity),
            radius: grid.radii[index].abs(),
            avoidance_responsibility: responsibility(grid.radii[index] < 0.0),
        }
    }

    /// Lists the walls in range, nearest first, so that they hide the ones behind them.
    fn find_obstacles(&self, position: Vec2, level: i8, range: f32, lists: &mut Lists) {
        lists.walls.clear();
        self.walls.near(position, level, range, |index, wall| {
            let distance = wall.distance(position);
            if distance < range {
                let from = wall.from - position;
                lists.walls.push((
                    distance.to_bits(),
                    index,
                    [from + wall.along * wall.length, from],
                ));
            }
        });
        lists.walls.sort_unstable_by_key(|&(distance, index, _)| (distance, index));
        lists.walls.dedup_by_key(|&mut (_, index, _)| index);
        lists.obstacles.clear();
        lists.obstacles.extend((lists.walls.iter()).map(|(_, _, ends)| {
            Cow::Owned(Obstacle::Open { vertices: ends.map(theirs).to_vec() })
        }));
    }

    fn decide(
        &self,
        tick: &Tick,
        batch: &AvoidBatch<'_>,
        slot: usize,
        lists: &mut Lists,
    ) -> Motion {
        let (position, level, body) =
            (batch.positions[slot], batch.levels[slot], batch.bodies[slot]);
        let (mut preferred, standing) = (batch.steering[slot], stands(batch.steering[slot]));
        if !standing && !lists.nearest.is_empty() {
            let keys = [batch.ids[slot].0, tick.index];
            preferred += Random::keyed(tick.seed, "orca", &keys).in_disc() * PERTURBATION;
        }
        lists.neighbours.clear();
        lists.neighbours.extend(
            (lists.nearest.iter())
                .map(|&key| Cow::Owned(self.neighbour(batch, slot, key as u32 as usize, tick.dt))),
        );
        let top_speed = body.speed.max(batch.steering[slot].length());
        self.find_obstacles(position, level, body.radius + top_speed * WALL_HORIZON, lists);
        let agent = Agent {
            position: dodgy_2d::Vec2::ZERO,
            velocity: theirs(batch.velocities[slot]),
            radius: if standing { body.standing_radius } else { body.radius },
            avoidance_responsibility: responsibility(standing),
        };
        let options = AvoidanceOptions {
            obstacle_margin: body.radius,
            time_horizon: AGENT_HORIZON,
            obstacle_time_horizon: WALL_HORIZON,
        };
        let Lists { neighbours, obstacles, .. } = lists;
        let preferred = theirs(preferred);
        let velocity = agent.compute_avoiding_velocity(
            neighbours, obstacles, preferred, top_speed, tick.dt, &options,
        );
        let velocity = Some(Vec2::from(velocity.to_array()) + 0.0).filter(|v| v.is_finite());
        let motion = Motion { velocity: velocity.unwrap_or(Vec2::ZERO), shift: Vec2::ZERO };
        self.walls.confine(position, level, body.radius, motion, tick.dt)
    }
}

impl Avoidance for Orca {
    fn reset(&mut self, _slot: usize) {}

    fn avoid(&mut self, tick: &Tick, mut batch: AvoidBatch<'_>) -> u64 {
        let motions = std::mem::take(&mut batch.motions);
        self.grid.build(tick, &batch, RANGE, 0.0);
        tick.sum(batch.awake, motions, |chunk, motions| {
            let (mut lists, mut tests) = (Lists::default(), 0);
            for (slot, local) in chunk.indices() {
                let (position, level) = (batch.positions[slot], batch.levels[slot]);
                tests += self.find_nearest(position, level, tag(slot, level), &mut lists.nearest);
                motions[local] = self.decide(tick, &batch, slot, &mut lists);
            }
            tests
        })
    }
}
