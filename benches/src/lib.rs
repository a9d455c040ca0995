//! Throng's measuring harness: single runs, sweeps, the budget search, and validation.
//!
//! Everything starts from a [`Harness`]. Give it a registry that holds a choice of your own, and
//! that choice can enter any sweep beside the built-in ones.

mod advise;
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
mod inquiry;
mod merge;
mod meter;
mod outcome;
mod panics;
mod picture;
mod replay;
mod run;
mod stand_ins;
mod stored;
mod stretch;
mod sweep;
mod timing;
mod trajectory;
mod trial;
#[doc(hidden)]
pub mod validate;
mod window;

pub use harness::Harness;
pub use host::CountingAllocator;
pub use sweep::{Axis, Plan, Sweep, SweepEvent, SweepOptions, Swept};
pub use throng_reports::Report;
pub use window::Window;

// The other commands of `throng`. Their promise is the command line, not these names.
#[doc(hidden)]
pub use {
    advise::AdviceQuestion,
    choices::{parse_agents, parse_cache, parse_replays, parse_simd, parse_threads},
    clock::{Clock, WallClock},
    device::{Calibrated, DeviceProfile, DeviceQuestion},
    diagrams::Drawing,
    host::pin_to_core,
    inquiry::BudgetQuestion,
    merge::{compare_folders, merge_folders},
    replay::Feed,
    run::{Run, RunOptions, RunSetup, RunSummary},
    sweep::{BUILT_IN_SWEEPS, Estimated, write_editable_copies},
};
