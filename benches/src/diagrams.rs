//! The selectors and action graphs of a behaviour, as diagrams that the reports crate can draw.

use throng_layers::goal::{self, Outline};
use throng_reports::diagram::{Diagram, Edge, Node, Role};

/// An outline as a diagram, with the same node numbers.
pub(crate) fn diagram(title: impl Into<String>, outline: &Outline) -> Diagram {
    let nodes = outline.nodes.iter().map(|node| Node {
        role: match node.role {
            goal::Role::Condition => Role::Condition,
            goal::Role::Goal => Role::Goal,
            goal::Role::Action => Role::Action,
            goal::Role::Foreign => Role::Foreign,
            _ => Role::Control,
        },
        label: node.label.clone(),
        details: node.details.clone(),
    });
    let edges = outline.edges.iter().map(|edge| Edge {
        from: edge.from,
        to: edge.to,
        label: edge.label.clone(),
        transition: edge.transition,
    });
    Diagram { title: title.into(), nodes: nodes.collect(), edges: edges.collect() }
}
