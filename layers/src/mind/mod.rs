//! What agents know and intend: the state that `sense`, `plan` and `act` share.

pub(crate) mod boards;
pub(crate) mod knowledge;
pub(crate) mod minds;
pub(crate) mod nearby;
pub(crate) mod observe;
pub(crate) mod places;
mod saved;
pub(crate) mod state;
