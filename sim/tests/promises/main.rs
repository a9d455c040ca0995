//! What the simulation promises, one module for each promise.

mod arrivals;
mod embedding;
mod far_crowds;
mod floor_plans;
mod level_of_detail;
mod moved_bodies;
mod navigation_choices;
mod never_locked;
mod obstacles;
mod parties;
mod scenes;
mod snapshots;
mod storage;
mod streets;
