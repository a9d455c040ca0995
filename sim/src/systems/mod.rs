//! The systems for level of detail and movement. Each hands slices to a layer's chosen algorithm.

pub(crate) mod errands;
mod lod;
mod movement;

pub(crate) use lod::{AssignTiers, Tiers, Turn};
pub(crate) use movement::{Avoid, Avoiding, Integrate, Navigate, Navigating, Steer, travellers};
