//! Throng's built-in scenarios and behaviours, and the readers for users' own.

mod built_in;
mod file;
mod selector;
mod tree_xml;
mod map;

pub use file::TextFile;
pub use tree_xml::read as read_tree;
pub use map::{read_map, town_map};
