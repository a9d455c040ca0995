//! `force`: steering, prediction, separation and walls. docs/movement.md describes the model.
//!
//! People do not rethink thirty times a second, and neither do agents. Each one *looks* about 7.5
//! times a second, a quarter of the crowd on each tick, and keeps what it decided until its next
//! look. Only contact and walls, which must never lag, run on every tick.

mod contact;
mod decision;
mod look;
mod pairs;
mod parameters;
mod saved;
mod step;

pub use parameters::ForceParameters;

use super::grid::Grid;
use super::walls::{Clearance, Walls};
use super::{AvoidBatch, Avoidance};
use crate::map::Map;
use crate::{Archive, Problem, Simd, Tick};
use contact::{Contacts, Disc};
use decision::Decision;
use fearless_simd::{Level, dispatch};
use step::Step;

/// Metres of gap between two bodies that the watched disc spans from its centre.
const RANGE: f32 = 1.5;

/// What an agent may touch before its next look.
#[derive(Clone, Copy, Debug, Default)]
struct Surroundings {
    contacts: Contacts,
    clearance: Clearance,
    /// The level that they were seen on.
    level: i8,
}

pub(super) struct Force {
    model: ForceParameters,
    level: Level,
    walls: Walls,
    grid: Grid,
    decisions: Vec<Decision>,
    surroundings: Vec<Surroundings>,
    discs: Vec<Disc>,
}

impl ForceParameters {
    /// The `force` avoidance with these numbers, for a factory of your own.
    pub fn avoidance(self, map: &Map, simd: Simd) -> Box<dyn Avoidance> {
        Box::new(Force {
            model: self,
            level: instruction_set(simd),
            walls: Walls::new(map),
            grid: Grid::new(map),
            decisions: Vec::new(),
            surroundings: Vec::new(),
            discs: Vec::new(),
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

fn instruction_set(simd: Simd) -> Level {
    match simd {
        Simd::Auto => Level::new(),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Simd::Narrow => Level::new().as_sse4_2().map_or(Level::baseline(), Level::Sse4_2),
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        Simd::Narrow => Level::new(),
        Simd::Off => Level::fallback(),
    }
}

impl Avoidance for Force {
    fn reset(&mut self, slot: usize) {
        if slot >= self.decisions.len() {
            self.decisions.resize(slot + 1, Decision::NONE);
            self.surroundings.resize(slot + 1, Surroundings::default());
            self.discs.resize(slot + 1, Disc::default());
        }
        self.decisions[slot] = Decision::NONE;
    }

    fn avoid(&mut self, tick: &Tick, mut batch: AvoidBatch<'_>) -> u64 {
        let motions = std::mem::take(&mut batch.motions);
        self.grid.build(tick, &batch, RANGE, self.model.intent);
        let step = Step::new(tick, &batch, &self.model, &self.grid, &self.walls);
        let columns = (
            &mut self.decisions[..],
            &mut self.surroundings[..],
            &mut self.discs[..],
            &mut *motions,
        );
        let looked = tick.sum(
            batch.awake,
            columns,
            |chunk, columns| dispatch!(self.level, simd => step.accelerate(simd, chunk, columns)),
        );
        let touched = tick.sum(batch.awake, motions, |chunk, motions| {
            step.collide(chunk, &self.surroundings, &self.discs, motions)
        });
        looked + touched
    }

    fn save(&self, archive: &mut Archive) {
        saved::write(self, archive);
    }

    fn load(&mut self, archive: &Archive) -> Result<(), Problem> {
        saved::read(self, archive)
    }
}
