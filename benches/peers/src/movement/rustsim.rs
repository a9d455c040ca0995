//! rustsim-crowd's social force, with its own grid, scratch space and default parameters.
//!
//! Its step functions move everyone on every step. To look less often, we put the same step together
//! from its public grid and forces, and an agent keeps its neighbours' push between looks. Its SIMD
//! kernel is not public, so that loop is scalar.

use super::crowd::{Crowd, DT, Saved, Walker};
use rustsim_crowd::broadphase::{NeighborGrid, Scratch, recommended_cell_size};
use rustsim_crowd::common::Pedestrian;
use rustsim_crowd::social_force::{
    Params, cap_accel, driving_force, neighbor_cutoff, ped_repulsion, step_scratch,
    step_scratch_simd,
};
use throng_layers::Vec2;

/// All that lasts from one step to the next.
#[derive(Clone)]
struct State {
    people: Vec<Pedestrian>,
    /// Newtons from each one's neighbours, as of its last look.
    pushes: Vec<[f64; 2]>,
    /// Steps between an agent's looks, and steps taken.
    period: usize,
    steps: usize,
    simd: bool,
}

pub(super) struct Rustsim {
    state: State,
    parameters: Params,
    scratch: Scratch,
    grid: NeighborGrid,
}

impl Rustsim {
    pub(super) fn new(walkers: &[Walker], period: usize, simd: bool) -> Self {
        let person = |walker: &Walker| {
            let [position, goal] =
                [walker.position, walker.goal].map(|point| point.as_dvec2().to_array());
            Pedestrian::new(position, [0.0; 2], walker.radius.into(), walker.speed.into(), goal)
        };
        let (people, pushes) =
            (walkers.iter().map(person).collect(), vec![[0.0; 2]; walkers.len()]);
        Self::resume(State { people, pushes, period, steps: 0, simd })
    }

    fn resume(state: State) -> Self {
        let parameters = Params::default();
        let cell = recommended_cell_size(neighbor_cutoff(&parameters));
        let scratch = Scratch::with_capacity(state.people.len(), cell);
        Self { state, parameters, scratch, grid: NeighborGrid::new(cell) }
    }

    fn step_in_turns(&mut self) {
        let (State { people, pushes, period, steps, .. }, parameters) =
            (&mut self.state, &self.parameters);
        self.grid.rebuild(people);
        for own in (*steps % *period..people.len()).step_by(*period) {
            let mut push = [0.0; 2];
            self.grid.for_each_neighbor(own, neighbor_cutoff(parameters), people, |_, other| {
                let [x, y] = ped_repulsion(&people[own], other, parameters);
                push = [push[0] + x, push[1] + y];
            });
            pushes[own] = push;
        }
        let (dt, per_mass) = (f64::from(DT), 1.0 / parameters.mass);
        for (person, push) in people.iter_mut().zip(pushes) {
            let drive = driving_force(person, parameters);
            let change =
                cap_accel([0, 1].map(|i| (drive[i] + push[i]) * per_mass), parameters.max_accel);
            // It caps the length of any vector; the crate's own cap on speed is private.
            person.vel =
                cap_accel([0, 1].map(|i| person.vel[i] + change[i] * dt), parameters.max_speed);
            person.pos = [0, 1].map(|i| person.pos[i] + person.vel[i] * dt);
        }
        *steps += 1;
    }
}

impl Crowd for Rustsim {
    fn step(&mut self) {
        if self.state.period > 1 {
            return self.step_in_turns();
        }
        let step = if self.state.simd { step_scratch_simd } else { step_scratch };
        step(&mut self.state.people, &[], &self.parameters, DT.into(), &mut self.scratch);
    }

    fn positions(&self) -> Vec<Vec2> {
        let people = self.state.people.iter();
        people.map(|person| person.pos.map(|metres| metres as f32).into()).collect()
    }

    fn save(&self) -> Saved {
        let state = self.state.clone();
        Box::new(move || Box::new(Self::resume(state.clone())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_loop_with_everyone_looking_is_the_crates_own_step() {
        let walkers = (0..64).map(|index| {
            let position = Vec2::new((index % 8) as f32, (index / 8) as f32) * 0.7;
            Walker { position, goal: Vec2::new(9.0, 2.0) - position, radius: 0.25, speed: 1.34 }
        });
        let walkers: Vec<Walker> = walkers.collect();
        let [mut ours, mut theirs] = [(); 2].map(|()| Rustsim::new(&walkers, 1, false));
        for _ in 0..30 {
            ours.step_in_turns();
            theirs.step();
        }
        let mut pairs = ours.positions().into_iter().zip(theirs.positions());
        assert!(pairs.all(|(ours, theirs)| ours.distance(theirs) < 1e-4));
    }
}
