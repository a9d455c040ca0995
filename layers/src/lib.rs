//! The algorithms of Throng, with no ECS and no I/O.
//!
//! From the top of the stack down: [`lod`] decides who is due, [`goal`] selects goals, [`goap`]
//! turns goals into actions, [`navigation`] turns a destination into a move target, and
//! [`avoidance`] turns that into motion. Each layer takes a whole batch of agents as slices indexed
//! by *slot*, and touches only the slots that are due.

pub mod avoidance;
pub mod goal;
pub mod goap;
pub mod keys;
pub mod lod;
pub mod map;
pub mod navigation;

mod agent;
mod archive;
mod batch;
mod list;
mod prefetch;
mod problem;
mod random;
mod work;

pub use agent::{AgentId, Arrival, Body, Destination, Motion, MoveStatus, MoveTarget, Tier};
pub use archive::{Archive, Scalar};
pub use batch::{Chunk, Columns, Outbox, Simd, Tick};
pub use glam::Vec2;
pub use problem::{Origin, Problem};
pub use random::Random;
pub use work::Work;

#[doc(hidden)]
pub use {archive::Column, batch::Workers, list::exact_list};
