//! Throng's results format, statistics, plots and pages.
//!
//! This crate knows nothing of the simulation and draws only what a results file holds, so a phone
//! can measure and a laptop can draw. What it promises is the results file and [`Report`]; the rest
//! serves `throng-benches` and the command line.

#[doc(hidden)]
pub mod advice;
#[doc(hidden)]
pub mod diagram;
#[doc(hidden)]
pub mod numbers;
#[doc(hidden)]
pub mod replay;
#[doc(hidden)]
pub mod results;
#[doc(hidden)]
pub mod statistics;
#[doc(hidden)]
pub mod validation;

mod analysis;
mod compare;
mod plots;
mod report;

pub use report::Report;

#[doc(hidden)]
pub use {
    compare::{By, Comparison, compare, compare_by},
    report::write_report,
};
