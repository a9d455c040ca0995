//! The `act` layer: running the actions of a plan, and the errands of those who have no profession.

mod actor;
mod claims;
mod control;
mod errands;
mod life;
mod pass;
mod queueing;

pub use actor::{Orders, Outcome};
pub use errands::{Errands, Task};
pub use pass::NextVisit;
