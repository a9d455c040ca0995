//! Where agents are kept, and when each is next visited.
//!
//! Every agent has a *slot* for life. The awake also have a row of the [`AwakeSet`], which is dense
//! and in spatial order. A sleeper has only a straight *leg*, from which its position is worked out.

mod awake;
mod shuffle;
mod wake;
mod whereabouts;

pub(crate) use awake::BAND;
pub use awake::{Awake, AwakeSet};
pub use shuffle::Shuffle;
pub use wake::WakeQueue;
pub use whereabouts::{Residence, Whereabouts};
