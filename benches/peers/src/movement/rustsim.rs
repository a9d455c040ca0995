//! rustsim-crowd's social force, with its own grid, scratch space and default parameters.

use super::{Crowd, DT, Walker};
use rustsim_crowd::broadphase::{Scratch, recommended_cell_size};
use rustsim_crowd::common::{Pedestrian, WallSegment};
use rustsim_crowd::social_force::{Params, neighbor_cutoff};
use throng_layers::Vec2;

/// One of its single-threaded entry points.
pub(super) type Step = fn(&mut [Pedestrian], &[WallSegment], &Params, f64, &mut Scratch);

pub(super) struct Rustsim {
    people: Vec<Pedestrian>,
    parameters: Params,
    scratch: Scratch,
    step: Step,
}

impl Rustsim {
    pub(super) fn new(walkers: &[Walker], step: Step) -> Self {
        let person = |walker: &Walker| {
            let [position, goal] =
                [walker.position, walker.goal].map(|point| point.as_dvec2().to_array());
            Pedestrian::new(position, [0.0; 2], walker.radius.into(), walker.speed.into(), goal)
        };
        let parameters = Params::default();
        let cell = recommended_cell_size(neighbor_cutoff(&parameters));
        let scratch = Scratch::with_capacity(walkers.len(), cell);
        Self { people: walkers.iter().map(person).collect(), parameters, scratch, step }
    }
}

impl Crowd for Rustsim {
    fn step(&mut self) {
        (self.step)(&mut self.people, &[], &self.parameters, DT.into(), &mut self.scratch);
    }

    fn positions(&self) -> Vec<Vec2> {
        self.people.iter().map(|person| person.pos.map(|metres| metres as f32).into()).collect()
    }
}
