//! The selectors and action graphs of a behaviour, as diagrams that the reports crate can draw.

use crate::Harness;
use std::path::Path;
use throng_datasets::{TextFile, read_tree};
use throng_layers::Problem;
use throng_layers::goal::{self, Outline};
use throng_reports::diagram::{Diagram, Edge, Node, Role};

/// One diagram of a behaviour or of a tree file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Drawing {
    /// The profession, or a tree file's main tree.
    pub subject: String,
    /// A selector's name, or `actions` for the GOAP graph.
    pub part: String,
    /// What to draw.
    pub diagram: Diagram,
}

impl Drawing {
    fn new(subject: &str, part: &str, outline: &Outline) -> Self {
        let diagram = diagram(format!("{subject}: {part}"), outline);
        Self { subject: subject.into(), part: part.into(), diagram }
    }
}

impl Harness {
    /// Every diagram of a tree file, a behaviour file or a scenario's behaviour.
    pub fn drawings(&self, source: &str) -> Result<Vec<Drawing>, Problem> {
        let ending = Path::new(source).extension().unwrap_or_default();
        if ["xml", "btproj"].iter().any(|tree| ending.eq_ignore_ascii_case(tree)) {
            let tree = read_tree(&TextFile::read(source)?, None)?;
            return Ok(vec![Drawing::new(&tree.main, "bt", &tree.survey()?.outline)]);
        }
        Ok(Vec::new())
    }
}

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
