//! Throng's measuring harness: single runs, sweeps, the budget search, and validation.
//!
//! Everything starts from a [`Harness`]. Give it a registry that holds a choice of your own, and
//! that choice can enter any sweep beside the built-in ones.

mod backlog;
mod budget;
mod choices;
mod clock;
mod decision_costs;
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
mod stand_ins;
mod search_limit;
mod stored;
mod sweep;
mod trajectory;
mod trial;
#[doc(hidden)]
pub mod validate;

pub use harness::Harness;
pub use host::CountingAllocator;
pub use sweep::{Axis, Plan, Sweep, SweepEvent, SweepOptions, Swept};
pub use throng_reports::Report;
pub use trial::Window;

// The other commands of `throng`. Their promise is the command line, not these names.
#[doc(hidden)]
pub use {
    budget::BudgetQuestion,
    choices::{parse_agents, parse_simd, parse_threads},
    clock::{Clock, WallClock},
    device::{Calibrated, DeviceProfile},
    diagrams::Drawing,
    host::pin_to_core,
    merge::{compare_folders, merge_folders},
    run::{Run, RunOptions, RunSetup, RunSummary},
    sweep::{BUILT_IN_SWEEPS, Estimated, write_editable_copies},
};
