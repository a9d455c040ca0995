//! Trees, from left to right. A general layout would reorder children, and their order is priority.

use super::Diagram;
use super::geometry::{Layout, Route, Text};

const ROW_GAP: f64 = 14.0;
const COLUMN_GAP: f64 = 44.0;

/// `None` unless the diagram is one tree, in which every parent comes before its children.
pub(super) fn lay_out(diagram: &Diagram, texts: &[Text], labels: &[Text]) -> Option<Layout> {
    let count = diagram.nodes.len();
    let mut children = vec![Vec::new(); count];
    let mut has_parent = vec![false; count];
    let mut gaps = vec![COLUMN_GAP; count];
    for (edge, label) in diagram.edges.iter().zip(labels) {
        if edge.from >= edge.to || std::mem::replace(&mut has_parent[edge.to], true) {
            return None;
        }
        children[edge.from].push(edge.to);
        if !label.lines.is_empty() {
            gaps[edge.from] = gaps[edge.from].max(COLUMN_GAP + label.size[0]);
        }
    }
    if diagram.edges.len() + 1 < count || diagram.is_machine() {
        return None;
    }

    // Each subtree has a band of its own, with its root in the middle.
    let mut bands = vec![0.0; count];
    let stacked =
        |bands: &[f64], node: usize| children[node].iter().map(|&c| bands[c]).sum::<f64>();
    for node in (0..count).rev() {
        bands[node] = stacked(&bands, node).max(texts[node].size[1] + ROW_GAP);
    }
    let mut centres = vec![[0.0; 2]; count];
    for node in 0..count {
        let left = centres[node][0] + texts[node].size[0] / 2.0 + gaps[node];
        let mut top = centres[node][1] - stacked(&bands, node) / 2.0;
        for &child in &children[node] {
            centres[child] = [left + texts[child].size[0] / 2.0, top + bands[child] / 2.0];
            top += bands[child];
        }
    }

    let routes = diagram.edges.iter().zip(labels).map(|(edge, label)| {
        let ([x0, y0], [x1, y1]) = (centres[edge.from], centres[edge.to]);
        let (x0, x1) = (x0 + texts[edge.from].size[0] / 2.0, x1 - texts[edge.to].size[0] / 2.0);
        let (bend, level) = (x0 + COLUMN_GAP * 0.4, x0 + COLUMN_GAP * 0.8);
        let points =
            vec![[x0, y0], [bend, y0], [bend, y1], [level, y1], [level, y1], [level, y1], [x1, y1]];
        let label = [x1 - COLUMN_GAP * 0.25 - label.size[0] / 2.0, y1];
        Route { points, label, signpost: None }
    });
    Some(Layout { routes: routes.collect(), centres, ..Layout::of(texts, 0) })
}
