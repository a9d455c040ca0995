//! Any graph that is not a tree. A state machine is drawn as a statechart: a state that holds others is a
//! frame around them, and an arrow that would cross a frame ends at a signpost with its head's name.

use super::geometry::{Layout, Point, Route, Text};
use super::layered::{self, Arrow, Flow};
use super::{Diagram, DiagramError, Edge};

const MOST_NODES: usize = 400;
const MOST_EDGES: usize = 600;
/// Time grows with the square of the layers that all the edges pass through.
const MOST_SPANNED: usize = 2500;
/// Past this many, one arrangement is made and not the best of four.
const MOST_REARRANGED: usize = 200;
/// Pixels inside a frame.
const PADDING: f64 = 12.0;
/// The width over the height of the space that a diagram is usually shown in.
const ASPECT: f64 = 1.7;

struct Chart<'a> {
    diagram: &'a Diagram,
    texts: &'a [Text],
    labels: &'a [Text],
    /// The state around each.
    parents: Vec<Option<usize>>,
    /// The edges that are drawn as lines, and not by nesting.
    lines: Vec<usize>,
}

/// What has been placed so far inside one frame.
#[derive(Default)]
struct Contents {
    nodes: Vec<usize>,
    edges: Vec<usize>,
    size: Point,
}

pub(super) fn lay_out(
    diagram: &Diagram,
    texts: &[Text],
    labels: &[Text],
) -> Result<Layout, DiagramError> {
    let (nodes, edges) = (diagram.nodes.len(), diagram.edges.len());
    if nodes > MOST_NODES || edges > MOST_EDGES {
        return Err(DiagramError(format!(
            "{nodes} boxes and {edges} arrows are over the limit of {MOST_NODES} and {MOST_EDGES} \
             for a picture; give the DOT file to Graphviz"
        )));
    }
    let chart = Chart::new(diagram, texts, labels);
    let spanned = chart.layers_spanned();
    if spanned > MOST_SPANNED {
        return Err(DiagramError(format!(
            "its arrows pass through {spanned} rows of boxes in all, over the limit of \
             {MOST_SPANNED} for a picture; give the DOT file to Graphviz"
        )));
    }
    // Chains of needs read across. States may go whichever way leaves them largest.
    use Flow::{Across, Down};
    let flows: &[[Flow; 2]] = match diagram.is_machine() {
        false => &[[Across; 2]],
        true if spanned > MOST_REARRANGED => &[[Down; 2]],
        true => &[[Down, Across], [Across, Down], [Down; 2], [Across; 2]],
    };
    let arrange = |&flows: &[Flow; 2]| {
        let mut layout = Layout::of(texts, edges);
        let [width, height] = chart.fill(None, flows, &mut layout).size;
        (height.max(width / ASPECT), layout)
    };
    let best = flows.iter().map(arrange).min_by(|a, b| a.0.total_cmp(&b.0));
    Ok(best.expect("there is an arrangement").1)
}

impl<'a> Chart<'a> {
    fn new(diagram: &'a Diagram, texts: &'a [Text], labels: &'a [Text]) -> Self {
        let (mut parents, mut lines) = (vec![None; texts.len()], Vec::new());
        let machine = diagram.is_machine();
        for (index, edge @ &Edge { from, to, .. }) in diagram.edges.iter().enumerate() {
            let holds = machine && !edge.transition && (edge.label.is_empty() || edge.is_initial());
            let ring = std::iter::successors(Some(from), |&at| parents[at]).any(|at| at == to);
            if !holds || ring || parents[to].is_some() {
                lines.push(index);
            } else if from != 0 {
                // The first node is the machine itself, which needs no frame.
                parents[to] = Some(from);
            }
        }
        Self { diagram, texts, labels, parents, lines }
    }

    fn needs_signpost(&self, &Edge { from, to, .. }: &Edge) -> bool {
        from == to || self.parents[from] != self.parents[to]
    }

    /// Lays out all that lies in `frame`, from the origin. `flows` are its own, and its frames'.
    fn fill(&self, frame: Option<usize>, flows: [Flow; 2], layout: &mut Layout) -> Contents {
        let members: Vec<_> =
            (0..self.texts.len()).filter(|&node| self.parents[node] == frame).collect();
        if members.is_empty() {
            return Contents::default();
        }
        let insides: Vec<_> =
            members.iter().map(|&node| self.fill(Some(node), [flows[1]; 2], layout)).collect();
        for (&node, inside) in members.iter().zip(&insides).filter(|it| !it.1.nodes.is_empty()) {
            let ([width, height], title) = (inside.size, self.texts[node].size);
            layout.sizes[node] = [title[0].max(width + 2.0 * PADDING), title[1] + height + PADDING];
        }

        let mut boxes: Vec<_> = members.iter().map(|&node| layout.sizes[node]).collect();
        let (mut edges, mut arrows, mut signposts) = (Vec::new(), Vec::new(), Vec::new());
        for &index in &self.lines {
            let edge = &self.diagram.edges[index];
            let Ok(tail) = members.binary_search(&edge.from) else { continue };
            let signpost = self.needs_signpost(edge).then(|| Text::of_signpost(self.diagram, edge));
            let head = signpost
                .as_ref()
                .map_or_else(|| members.partition_point(|&node| node < edge.to), |_| boxes.len());
            boxes.extend(signpost.iter().map(|text| text.size));
            let label = &self.labels[index];
            let label = if label.lines.is_empty() { [0.0; 2] } else { label.size };
            edges.push(index);
            arrows.push(Arrow { ends: [tail, head], label });
            signposts.push(signpost.map(|text| (head, text)));
        }
        let layers = layered::lay_out(&boxes, &arrows, flows[0]);
        for ((&index, route), signpost) in edges.iter().zip(layers.routes).zip(signposts) {
            let signpost = signpost.map(|(head, text)| (layers.centres[head], text));
            layout.routes[index] = Route { signpost, ..route };
        }

        let mut all = Contents { nodes: members.clone(), edges, size: layers.size };
        for ((node, inside), [x, y]) in members.into_iter().zip(insides).zip(layers.centres) {
            layout.centres[node] = [x, y];
            let top = y - layout.sizes[node][1] / 2.0 + self.texts[node].size[1];
            let left = x - inside.size[0] / 2.0;
            for &inner in &inside.nodes {
                let [x, y] = layout.centres[inner];
                layout.centres[inner] = [left + x, top + y];
            }
            inside.edges.iter().for_each(|&edge| layout.routes[edge].shift([left, top]));
            all.nodes.extend(inside.nodes);
            all.edges.extend(inside.edges);
        }
        all
    }

    /// About the sum of the arrows' lengths in layers, with each that would close a ring turned round.
    fn layers_spanned(&self) -> usize {
        let nodes = self.texts.len();
        let mut below = vec![Vec::new(); nodes];
        let lines = self.lines.iter().map(|&index| &self.diagram.edges[index]);
        for edge in lines.filter(|edge| !self.needs_signpost(edge)) {
            let (mut reached, mut open) = (vec![false; nodes], vec![edge.to]);
            while let Some(node) = open.pop() {
                if !std::mem::replace(&mut reached[node], true) {
                    open.extend(&below[node]);
                }
            }
            let (from, to) =
                if reached[edge.from] { (edge.to, edge.from) } else { (edge.from, edge.to) };
            below[from].push(to);
        }
        let edges = || {
            below.iter().enumerate().flat_map(|(from, all)| all.iter().map(move |&to| (from, to)))
        };
        let mut layers = vec![0; nodes];
        for _ in 0..nodes {
            edges().for_each(|(from, to)| layers[to] = layers[to].max(layers[from] + 1));
        }
        edges().map(|(from, to)| layers[to] - layers[from]).sum()
    }
}
