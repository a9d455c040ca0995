//! The state of `sense`, `select`, `plan` and `act`, and what can be read of it. A scenario with no
//! behaviour has no [`Deciding`].

mod deciding;
mod explain;
mod rehearsal;
mod state;
mod views;

pub(crate) use deciding::{
    Deciding, MaybeDeciding, check_world_key, despawn, has_mind, install, make_room, no_behaviour,
    profession, set_key, spawn, suspend, with_minds,
};
pub use explain::Explanation;
pub(crate) use state::{hash, load, plan_cache, restore_plan_cache, save};
pub use views::{DecisionSizes, MindView};
