//! dodgy_2d over a flat grid, since its own `Simulator` compares every pair.
//!
//! It gets every advantage that leaves its answers alone: agents are copied into cell order so that
//! neighbours are close in memory, they are lent and not cloned, and no list of ours is reallocated.
//! Between its looks an agent keeps its velocity.

use super::crowd::{Crowd, DT, Saved, Walker, copies};
use dodgy_2d::{Agent, AvoidanceOptions, Vec2};
use std::borrow::Cow;

/// Metres.
const RANGE: f32 = 3.0;
const MOST_NEIGHBOURS: usize = 10;
const OPTIONS: AvoidanceOptions =
    AvoidanceOptions { obstacle_margin: 0.0, time_horizon: 2.0, obstacle_time_horizon: 1.0 };

#[derive(Clone)]
pub(super) struct Dodgy {
    /// Steps between an agent's looks, a power of two, and steps taken.
    period: usize,
    steps: usize,
    agents: Vec<Agent>,
    walkers: Vec<Walker>,
    corner: Vec2,
    /// Cells along each side. The outermost ring stays empty, so that no query leaves the grid.
    side: usize,
    starts: Vec<u32>,
    /// The agents in cell order, and which each one is.
    sorted: Vec<Agent>,
    order: Vec<u32>,
    /// Room for one agent's candidates.
    keys: Vec<u64>,
}

fn theirs(vector: throng_layers::Vec2) -> Vec2 {
    vector.to_array().into()
}

impl Dodgy {
    pub(super) fn new(walkers: &[Walker], period: usize) -> Self {
        let agent = |walker: &Walker| Agent {
            position: theirs(walker.position),
            velocity: Vec2::ZERO,
            radius: walker.radius,
            avoidance_responsibility: 1.0,
        };
        let agents: Vec<Agent> = walkers.iter().map(agent).collect();
        let corner = agents.iter().fold(Vec2::MAX, |low, agent| low.min(agent.position)) - RANGE;
        let far = agents.iter().fold(Vec2::MIN, |high, agent| high.max(agent.position));
        let side = ((far - corner).max_element() / RANGE) as usize + 2;
        let (starts, order) = (vec![0; side * side + 1], vec![0; agents.len()]);
        Self {
            period,
            steps: 0,
            keys: vec![0; agents.len()],
            sorted: agents.clone(),
            agents,
            walkers: walkers.to_vec(),
            corner,
            side,
            starts,
            order,
        }
    }

    fn cell(&self, position: Vec2) -> usize {
        let [column, row] = ((position - self.corner) / RANGE)
            .to_array()
            .map(|along| (along as usize).clamp(1, self.side - 2));
        row * self.side + column
    }

    fn sort(&mut self) {
        self.starts.fill(0);
        for agent in &self.agents {
            let cell = self.cell(agent.position);
            self.starts[cell] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        for (index, agent) in self.agents.iter().enumerate() {
            let cell = self.cell(agent.position);
            self.starts[cell] -= 1;
            self.sorted[self.starts[cell] as usize] = agent.clone();
            self.order[self.starts[cell] as usize] = index as u32;
        }
    }

    /// The nearest few in range, nearest first, as squared distance above the index.
    fn nearest<'a>(&self, own: usize, keys: &'a mut [u64]) -> &'a [u64] {
        let position = self.sorted[own].position;
        let (cell, mut len) = (self.cell(position), 0);
        for middle in [cell - self.side, cell, cell + self.side] {
            for other in self.starts[middle - 1] as usize..self.starts[middle + 2] as usize {
                let squared = self.sorted[other].position.distance_squared(position);
                keys[len] = u64::from(squared.to_bits()) << 32 | other as u64;
                len += usize::from((squared < RANGE * RANGE) & (other != own));
            }
        }
        if len > MOST_NEIGHBOURS {
            keys[..len].select_nth_unstable(MOST_NEIGHBOURS);
        }
        let nearest = &mut keys[..len.min(MOST_NEIGHBOURS)];
        nearest.sort_unstable();
        nearest
    }
}

impl Crowd for Dodgy {
    fn step(&mut self) {
        self.sort();
        let mut keys = std::mem::take(&mut self.keys);
        let mut neighbours = Vec::with_capacity(MOST_NEIGHBOURS);
        let interval = self.period as f32 * DT;
        for (own, agent) in self.sorted.iter().enumerate() {
            let index = self.order[own] as usize;
            if (index ^ self.steps) & (self.period - 1) != 0 {
                continue;
            }
            let nearest = self.nearest(own, &mut keys).iter();
            neighbours.clear();
            neighbours.extend(nearest.map(|&key| Cow::Borrowed(&self.sorted[key as u32 as usize])));
            let Walker { goal, speed, .. } = self.walkers[index];
            let preferred = ((theirs(goal) - agent.position) / interval).clamp_length_max(speed);
            self.agents[index].velocity = agent.compute_avoiding_velocity(
                &neighbours,
                &[],
                preferred,
                speed,
                interval,
                &OPTIONS,
            );
        }
        self.agents.iter_mut().for_each(|agent| agent.position += agent.velocity * DT);
        (self.keys, self.steps) = (keys, self.steps + 1);
    }

    fn save(&self) -> Saved {
        copies(self)
    }

    fn positions(&self) -> Vec<throng_layers::Vec2> {
        self.agents.iter().map(|agent| agent.position.to_array().into()).collect()
    }
}
