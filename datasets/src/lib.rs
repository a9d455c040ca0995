//! Throng's built-in scenarios and behaviours, and the readers for users' own.

mod behaviour;
mod built_in;
mod check;
mod file;
mod init;
mod kind;
mod load;
mod map;
mod scenario;
mod scenes;
mod selector;
mod tree_xml;

pub use behaviour::read as read_behaviour;
pub use built_in::built_ins;
pub use file::TextFile;
pub use load::{LoadOptions, load};
pub use map::read_map;

#[doc(hidden)]
pub use {
    check::check, file::MemoryFiles, init::init, kind::Kind, load::load_with_digest, map::town_map,
    scenario::read_scenario, scenario::written_crowd, selector::read_policies,
    tree_xml::read as read_tree, tree_xml::survey as survey_trees,
    tree_xml::warnings as tree_warnings,
};
