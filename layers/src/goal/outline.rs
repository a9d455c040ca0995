//! The shape of a selector or a planner, and one agent's place in it, for drawing.

use serde::{Deserialize, Serialize};

/// Boxes and arrows. A node's index is its id, and is the same for every agent of a profession.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outline {
    /// The boxes.
    pub nodes: Vec<OutlineNode>,
    /// The arrows.
    pub edges: Vec<OutlineEdge>,
}

/// One box of an [`Outline`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OutlineNode {
    /// What it is.
    pub role: Role,
    /// Its title.
    pub label: String,
    /// Further lines.
    pub details: Vec<String>,
}

/// One arrow of an [`Outline`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OutlineEdge {
    /// A node's index.
    pub from: usize,
    /// A node's index.
    pub to: usize,
    /// Empty for none.
    pub label: String,
    /// True for a change of state; false when `from` holds or needs `to`.
    pub transition: bool,
}

/// What a box of an [`Outline`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// It chooses among, or wraps, other nodes.
    Control,
    /// A test of keys.
    Condition,
    /// A goal, or a node that requests goals.
    Goal,
    /// An action of a planner.
    Action,
    /// A node that belongs to another program.
    Foreign,
}

/// How one node of an [`Outline`] stands for one agent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mark {
    /// Whether it is on the active path.
    pub active: bool,
    /// Whether its condition holds now, if it has one.
    pub met: Option<bool>,
    /// Its score or cost, if it has one.
    pub score: Option<f32>,
}

impl Outline {
    /// Adds a node and returns its index.
    pub fn add(&mut self, role: Role, label: impl Into<String>, details: Vec<String>) -> usize {
        self.nodes.push(OutlineNode { role, label: label.into(), details });
        self.nodes.len() - 1
    }

    /// Adds an arrow from a node to one that it holds or needs.
    pub fn link(&mut self, from: usize, to: usize, label: impl Into<String>) {
        self.edges.push(OutlineEdge { from, to, label: label.into(), transition: false });
    }
}

impl std::fmt::Display for OutlineNode {
    /// The label, then the details in brackets.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.details.is_empty() {
            true => write!(f, "{}", self.label),
            false => write!(f, "{} ({})", self.label, self.details.join("; ")),
        }
    }
}
