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
use super::looks::Turns;
use super::looks::{AvoidanceSettings, LookSettings};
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
    level: Level,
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
            level: instruction_set(simd),
            walls: Arc::clone(&map.walls),
            grid: Grid::new(map),
            looks: LookSettings::default(),
            memory: Memory::default(),
        })
    }
}

/// The name of the instructions that `simd` selects on this processor, and their width in bits.
pub fn simd_in_use(simd: Simd) -> (&'static str, u32) {
    match instruction_set(simd) {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx512(_) => ("avx512", 512),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx2(_) => ("avx2", 256),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Sse4_2(_) => ("sse4.2", 128),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Sse2(_) => ("sse2", 128),
        #[cfg(target_arch = "aarch64")]
        Level::Neon(_) => ("neon", 128),
        Level::Fallback(_) => ("scalar", 0),
        _ => ("simd128", 128),
    }
}

pub(super) fn instruction_set(simd: Simd) -> Level {
    match simd {
        // An agent has too few neighbours to fill a wider vector.
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Simd::Auto => Level::new().as_avx2().map_or_else(Level::new, Level::Avx2),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Simd::Narrow => Level::new().as_sse4_2().map_or(Level::baseline(), Level::Sse4_2),
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        Simd::Auto | Simd::Narrow => Level::new(),
        Simd::Off => Level::fallback(),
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
        self.grid.build((tick, self.level), &batch, (RANGE, self.model.intent), true);
        let turns = Turns::new(self.looks, tick);
        let step = Step::new(tick, &batch, &self.model, &self.grid, &self.walls, turns);
        let looked = tick.sum(
            batch.awake,
            self.memory.columns(motions),
            |chunk, columns| dispatch!(self.level, simd => step.accelerate(simd, chunk, columns)),
        );
        looked
            + self.memory.collide(
                (tick, self.level),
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
