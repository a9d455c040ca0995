//! What advice is asked for.

use crate::Axis;
use crate::inquiry::BudgetQuestion;
use std::path::PathBuf;

/// A crowd, a budget, and what may be given up to meet it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AdviceQuestion {
    /// The scenario, the time and the device. Its layers, with LOD off, are the full stack.
    pub budget: BudgetQuestion,
    /// The crowd; by default the scenario's own.
    pub agents: Option<u64>,
    /// Layers that must stay as `budget` has them. So must any parameter that it sets.
    pub pinned: Vec<Axis>,
    /// The share by which a crowd may achieve more or less than the full stack's.
    pub most_drift: f64,
    /// Agents that may get stuck.
    pub most_stuck: u64,
    /// The folder for the plot; by default a new one under `throng-results`.
    pub out: Option<PathBuf>,
}

impl AdviceQuestion {
    /// Any layers, a drift of at most 5%, and nobody stuck.
    pub fn new(budget: BudgetQuestion) -> Self {
        Self {
            budget,
            agents: None,
            pinned: Vec::new(),
            most_drift: 0.05,
            most_stuck: 0,
            out: None,
        }
    }
}
