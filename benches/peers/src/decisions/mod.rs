//! Decisions: our behaviour tree and our planner against the crates that do the same.

mod domains;
mod heap;
mod planners;
mod tree;

use crate::contest::Contest;

pub(crate) fn contests() -> Vec<Contest> {
    vec![
        tree::contest(),
        planners::contest(domains::apple(), 10.0),
        planners::contest(domains::crafting(), 100.0),
    ]
}
