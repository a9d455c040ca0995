//! The algorithms of Throng, with no ECS and no I/O.
//!
//! From the top of the stack down: [`lod`] gives each agent its level of detail, `sense` keeps its
//! keys, [`goal`] selects its goals, [`goap`] plans actions for them, `act` runs those,
//! [`navigation`] turns a destination into a move target, and `steer`, [`avoidance`] and `integrate`
//! turn that into motion. Each layer takes a whole batch of agents as slices indexed by *slot*, and
//! touches only the slots that are due.

#[doc(hidden)]
pub mod act;
pub mod avoidance;
pub mod goal;
pub mod goap;
#[doc(hidden)]
pub mod integrate;
pub mod keys;
pub mod lod;
pub mod map;
pub mod navigation;
#[doc(hidden)]
pub mod party;
#[doc(hidden)]
pub mod sets;
#[doc(hidden)]
pub mod steer;
#[doc(hidden)]
pub mod traffic;

mod agent;
mod archive;
mod batch;
mod behaviour;
mod condition;
mod instant;
mod list;
mod mind;
mod prefetch;
mod problem;
mod random;
mod sense;
mod team;
mod work;

pub use agent::{AgentId, Arrival, Body, Destination, Motion, MoveStatus, MoveTarget, Tier};
pub use archive::{Archive, Scalar};
pub use batch::{Chunk, Columns, Outbox, Simd, Tick};
pub use glam::Vec2;
pub use problem::{Origin, Problem};
pub use random::Random;
pub use work::Work;

#[doc(hidden)]
pub use {
    archive::Column, batch::Workers, batch::usual_room, behaviour::Shared, instant::Instant,
    list::exact_list, mind::knowledge::Scene, mind::minds::Minds, mind::observe::Doing,
    prefetch::prefetch, team::Team,
};
