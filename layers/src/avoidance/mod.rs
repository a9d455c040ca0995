//! Avoidance: keeping the awake off each other and off walls.

mod batch;
mod contact;
mod force;
mod ghosts;
mod grid;
mod instructions;
mod looks;
mod memory;
mod moved;
mod obstacles;
mod orca;
mod walls;

pub use batch::{AvoidBatch, Avoidance, AvoidanceFactory};
pub use force::ForceParameters;
#[doc(hidden)]
pub use instructions::simd_in_use;
pub use looks::{AvoidanceSettings, LookSettings};
#[doc(hidden)]
pub use {moved::MovedBodies, obstacles::keep_off_obstacles};

/// The built-in avoidances as name, summary and factory. The first is the default.
#[doc(hidden)]
pub const AVOIDANCES: &[(&str, &str, AvoidanceFactory)] = &[
    (
        "force",
        "prediction, separation and a time gap, fitted to measured pedestrians",
        |map, simd| ForceParameters::default().avoidance(map, simd),
    ),
    ("orca", "optimal reciprocal collision avoidance, as in RVO2", |map, simd| {
        Box::new(orca::Orca::new(map, instructions::instruction_set(simd)))
    }),
    ("none", "agents pass through each other, but not through walls", |map, _| {
        Box::new(ghosts::Ghosts::new(map))
    }),
];
