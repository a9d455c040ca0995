//! A system for each layer. Each lists who is due, and hands slices to the layer's chosen algorithm.

mod act;
mod avoid;
mod integrate;
mod lod;
mod navigate;
mod parties;
mod plan;
mod rides;
mod select;
mod sense;
mod steer;

pub(crate) use act::{Act, Leavers};
pub(crate) use avoid::Avoid;
pub(crate) use integrate::{Integrate, Restraint};
pub(crate) use lod::{AssignTiers, Retiering, Review};
pub(crate) use navigate::{Navigate, Wayfaring};
pub(crate) use plan::Plan;
pub(crate) use select::Select;
pub(crate) use sense::Sense;
pub(crate) use steer::Steer;
