//! Time spent on a processor. A browser does not tell it, so there it is the time on the wall.

#[cfg(not(target_family = "wasm"))]
pub(crate) use cpu_time::{ProcessTime, ThreadTime};

#[cfg(target_family = "wasm")]
pub(crate) use throng_layers::{Instant as ProcessTime, Instant as ThreadTime};
