//! Throng's results format, statistics, plots and pages.
//!
//! This crate knows nothing of the simulation and draws only what a results file holds, so a phone
//! can measure and a laptop can draw.

pub mod diagram;
pub mod replay;
pub mod results;
pub mod statistics;
pub mod validation;

mod analysis;
mod compare;
mod numbers;
mod plots;
mod report;

pub use compare::{Comparison, compare};
pub use report::{Report, write_report};
