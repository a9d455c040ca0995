//! Boxes and arrows as SVG or DOT: trees, state machines, scores and action graphs.
//!
//! In the SVG, node `i` is `<g class="node ROLE" data-node="i">`, holding a `rect`, its text, and an
//! empty `<text class="score">` at its top right. Edge `i` is
//! `<g class="edge" data-edge="i" data-from="…" data-to="…">`, with the class `transition` too if it
//! is one; a machine shows what holds what by nesting, with no such element. There are no ids, scripts or style
//! sheets, so any number of diagrams can share a page, and the page's CSS overrides their colours.

mod chart;
mod dot;
mod geometry;
mod layered;
mod svg;
mod tidy;

use serde::{Deserialize, Serialize};
use std::fmt;

/// A directed graph to draw.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Diagram {
    /// Read out by screen readers, and the name of the DOT graph.
    pub title: String,
    /// The boxes.
    pub nodes: Vec<Node>,
    /// The arrows. In a tree, children are drawn from top to bottom in this order.
    pub edges: Vec<Edge>,
}

/// One box.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// Sets its colour and its corners.
    pub role: Role,
    /// Its title.
    pub label: String,
    /// Further lines.
    pub details: Vec<String>,
}

/// One arrow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edge {
    /// A node's index.
    pub from: usize,
    /// A node's index.
    pub to: usize,
    /// Empty for none.
    pub label: String,
    /// True for a change of state; false when `from` holds or needs `to`.
    pub transition: bool,
}

impl Edge {
    /// Whether it says that entering `from` enters `to`.
    fn is_initial(&self) -> bool {
        !self.transition && self.label == "initial"
    }
}

/// What a box stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// It chooses among, or wraps, other nodes.
    Control,
    /// A test.
    Condition,
    /// A goal.
    Goal,
    /// An action.
    Action,
    /// A node that belongs to another program.
    Foreign,
}

struct Look {
    class: &'static str,
    fill: &'static str,
    stroke: &'static str,
    /// Pixels.
    corner: f64,
}

impl Role {
    /// Tints of Okabe and Ito's palette. Corners differ too, for print.
    fn look(self) -> Look {
        let (class, fill, stroke, corner) = match self {
            Self::Control => ("control", "#f1f3f5", "#6b7480", 2.0),
            Self::Condition => ("condition", "#fdf3dc", "#b67c00", 14.0),
            Self::Goal => ("goal", "#dfeef8", "#0072b2", 6.0),
            Self::Action => ("action", "#def3ec", "#00805d", 2.0),
            Self::Foreign => ("foreign", "#ffffff", "#b25c8c", 6.0),
        };
        Look { class, fill, stroke, corner }
    }
}

/// Why a diagram cannot be laid out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DiagramError(String);

impl fmt::Display for DiagramError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for DiagramError {}

impl Diagram {
    /// A standalone SVG picture, which can also be pasted into a page.
    ///
    /// A tree of any size is drawn. Another graph is refused when its layout would take too long.
    pub fn to_svg(&self) -> Result<String, DiagramError> {
        if self.edges.iter().any(|edge| edge.from.max(edge.to) >= self.nodes.len()) {
            return Err(DiagramError("an edge names a node that is not there".to_owned()));
        }
        let texts: Vec<_> = self.nodes.iter().map(geometry::Text::of_node).collect();
        let labels: Vec<_> = self.edges.iter().map(geometry::Text::of_edge).collect();
        let layout = match tidy::lay_out(self, &texts, &labels) {
            Some(layout) => layout,
            None => chart::lay_out(self, &texts, &labels)?,
        };
        Ok(svg::Picture { diagram: self, texts: &texts, labels: &labels, layout }.to_string())
    }

    fn is_machine(&self) -> bool {
        self.edges.iter().any(|edge| edge.transition)
    }

    /// Whether a file that starts with these bytes came from [`Self::to_svg`] or [`Self::to_dot`].
    pub fn wrote(start: &[u8]) -> bool {
        [svg::OPENING, dot::OPENING].iter().any(|opening| start.starts_with(opening.as_bytes()))
    }

    /// The graph in Graphviz's language.
    pub fn to_dot(&self) -> String {
        dot::Dot(self).to_string()
    }
}
