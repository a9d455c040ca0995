//! What the reports crate promises, one module each.

mod report_in_a_browser;
mod synthetic;
