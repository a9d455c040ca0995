//! Planners: from goals, keys and targets to actions.

mod backward;
mod optimal;
mod query;
mod scripted;

pub use query::{Answer, Planner, PlannerFactory, PlannerSetup, Query};

/// The built-in planners as name, summary and factory. The first is the default.
pub const PLANNERS: &[(&str, &str, PlannerFactory)] = &[
    ("backward", "the next action, from a graph of conditions and effects", backward::compile),
    ("astar", "the cheapest whole plan, with effect amounts", optimal::compile),
    ("scripted", "a fixed list of actions for each goal, with no search", scripted::compile),
];
