//! Sweeps: a definition becomes a plan of trials, which are measured into a folder.

mod batch;
mod built_in;
mod definition;
mod estimate;
mod file;
mod measure;
mod plan;
mod schedule;

pub use built_in::{BUILT_IN_SWEEPS, write_editable_copies};
pub use definition::{Axis, Sweep};
pub use estimate::Estimated;
pub use measure::{SweepEvent, SweepOptions, Swept};
pub use plan::Plan;
