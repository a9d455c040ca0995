//! Decisions: our behaviour tree and our planner against the crates that do the same.

mod domains;
mod heap;
mod planners;
mod tree;

use crate::contest::Contest;

pub(crate) fn contests() -> Vec<Contest> {
    vec![
        tree::both_skip(),
        tree::neither_skips(),
        tree::as_shipped(),
        // Both of the apple's actions bear on its goal, so there is nothing to prune.
        planners::pruned(domains::apple(), Some(10.0)),
        planners::pruned(domains::crafting(), None),
        planners::unpruned(domains::crafting(), 100.0),
    ]
}
