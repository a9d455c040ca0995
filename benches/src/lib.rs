//! Throng's measuring harness: single runs, sweeps, the budget search, and validation.
//!
//! Everything starts from a [`Harness`]. Give it a registry that holds a choice of your own, and
//! that choice can enter any sweep beside the built-in ones.

mod budget;
mod choices;
mod clock;
mod describe;
mod device;
mod diagrams;
mod folder;
mod harness;
mod host;
mod inputs;
mod merge;
mod meter;
mod outcome;
mod picture;
mod replay;
mod run;
mod stored;
mod sweep;
mod trajectory;
mod trial;
pub mod validate;

pub use budget::BudgetQuestion;
pub use choices::{parse_agents, parse_simd, parse_threads};
pub use clock::{Clock, WallClock};
pub use device::{Calibrated, DeviceProfile};
pub use diagrams::Drawing;
pub use harness::Harness;
pub use host::{CountingAllocator, pin_to_core};
pub use merge::{compare_folders, merge_folders};
pub use run::{Run, RunOptions, RunSetup, RunSummary};
pub use sweep::{
    Axis, BUILT_IN_SWEEPS, Estimated, Plan, Sweep, SweepEvent, SweepOptions, Swept,
    write_editable_copies,
};
pub use trial::Window;
