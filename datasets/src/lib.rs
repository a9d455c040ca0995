//! Throng's built-in scenarios and behaviours, and the readers for users' own.

mod built_in;
mod file;

pub use file::TextFile;
