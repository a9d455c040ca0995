//! `force`: steering, prediction, separation and walls. docs/movement.md describes the model.
//!
//! People do not rethink thirty times a second, and neither do agents. Each one *looks* 7.5 times
//! a second by default, a quarter of the crowd on each tick, and keeps what it decided until its next
//! look. Only contact and walls, which must never lag, run on every tick.

mod decision;
mod look;
mod lookers;
mod pairs;
mod parameters;
mod step;

pub use parameters::ForceParameters;

use super::batch::{AvoidBatch, Avoidance};
use super::contact;
use super::grid::Grid;
use super::instructions::instruction_set;
use super::looks::{AvoidanceSettings, LookSettings, Turns};
use super::memory::Memory;
use crate::map::{Map, Walls};
use crate::sets::Shuffle;
use crate::{Archive, Problem, Simd, Tick};
use fearless_simd::{Level, dispatch};
use std::sync::Arc;
use step::Step;

/// Metres of gap between two bodies that the watched disc spans from its centre.
const RANGE: f32 = 1.5;

pub(super) struct Force {
    model: ForceParameters,
    instructions: Level,
    walls: Arc<Walls>,
    grid: Grid,
    looks: LookSettings,
    memory: Memory,
}

impl ForceParameters {
    /// The `force` avoidance with these numbers, for a factory of your own.
    pub fn avoidance(self, map: &Map, simd: Simd) -> Box<dyn Avoidance> {
        Box::new(Force {
            model: self,
            instructions: instruction_set(simd),
            walls: Arc::clone(&map.walls),
            grid: Grid::new(map),
            looks: LookSettings::default(),
            memory: Memory::default(),
        })
    }
}

impl Avoidance for Force {
    fn configure(&mut self, settings: &AvoidanceSettings) {
        self.looks = settings.force;
    }

    fn reset(&mut self, slot: usize) {
        self.memory.reset(slot);
    }

    fn can_rearrange(&self) -> bool {
        true
    }

    fn rearrange(&mut self, shuffle: &Shuffle) {
        self.memory.rearrange(shuffle);
    }

    fn avoid(&mut self, tick: &Tick, mut batch: AvoidBatch<'_>) -> u64 {
        let motions = std::mem::take(&mut batch.motions);
        self.grid.make_room(&batch, self.memory.room());
        self.grid.build(tick, self.instructions, &batch, (RANGE, self.model.intent), true);
        let turns = Turns::new(self.looks, tick);
        let step = Step::new(tick, &batch, &self.model, &self.grid, &self.walls, turns);
        let looked = tick.sum(
            batch.awake,
            self.memory.columns(motions),
            |chunk, columns| dispatch!(self.instructions, simd => step.accelerate(simd, chunk, columns)),
        );
        looked
            + self.memory.collide(
                tick,
                self.instructions,
                &batch,
                &self.walls,
                contact::resolve,
                motions,
            )
    }

    fn save(&self, archive: &mut Archive) {
        self.memory.save("force", archive);
    }

    fn load(&mut self, archive: &Archive) -> Result<(), Problem> {
        self.memory.load("force", archive)
    }
}
