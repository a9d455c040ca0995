//! What the simulation promises, one module for each promise.

mod embedding;
mod far_crowds;
mod floor_plans;
mod level_of_detail;
mod navigation_choices;
mod never_locked;
mod scenes;
mod snapshots;
mod storage;
mod streets;
