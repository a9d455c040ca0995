//! What agents know and intend: the state that `sense`, `plan` and `act` share.

pub(crate) mod boards;
mod exits;
pub(crate) mod items;
pub(crate) mod journal;
pub(crate) mod knowledge;
pub(crate) mod lines;
pub(crate) mod minds;
pub(crate) mod nearby;
pub(crate) mod observe;
pub(crate) mod places;
mod saved;
pub(crate) mod sites;
pub(crate) mod state;
