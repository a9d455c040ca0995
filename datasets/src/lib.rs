//! Throng's built-in scenarios and behaviours, and the readers for users' own.

mod behaviour;
mod built_in;
mod check;
mod file;
mod init;
mod load;
mod map;
mod scenario;
mod scenes;
mod selector;
mod tree_xml;

pub use behaviour::read as read_behaviour;
pub use built_in::built_ins;
pub use check::check;
pub use file::TextFile;
pub use init::init;
pub use load::{LoadOptions, load, load_with_digest};
pub use map::{read_map, town_map};
pub use scenario::read_scenario;
pub use selector::read_policies;
pub use tree_xml::read as read_tree;
