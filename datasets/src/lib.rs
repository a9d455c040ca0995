//! Throng's built-in scenarios and behaviours, and the readers for users' own.

mod built_in;
mod file;
mod map;

pub use file::TextFile;
pub use map::{read_map, town_map};
