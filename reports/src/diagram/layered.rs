//! Any graph, in layers, placed by layout-rs. It sees only sizes, and never a user's text.

use super::geometry::{Layout, Route, Text};
use super::{Diagram, DiagramError};
use layout::core::base::Orientation;
use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::{Point, Position};
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, LineEndKind, ShapeKind};
use layout::topo::layout::VisualGraph;

const MOST_NODES: usize = 400;
const MOST_EDGES: usize = 600;
/// Time grows with the square of the layers that all the edges pass through.
const MOST_SPANNED: usize = 2500;
/// Past this many, untangling crossings takes seconds.
const MOST_UNTANGLED: usize = 400;
/// layout-rs takes text to be a grid of squares of the font's size.
const CELL: usize = 2;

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
    // An edge that would close a ring is turned round, so those that set the ranks go in first.
    let mut order: Vec<usize> = (0..edges).collect();
    order.sort_by_key(|&index| diagram.edges[index].transition);
    let spanned = layers_spanned(diagram, &order);
    if spanned > MOST_SPANNED {
        return Err(DiagramError(format!(
            "its arrows pass through {spanned} rows of boxes in all, over the limit of \
             {MOST_SPANNED} for a picture; give the DOT file to Graphviz"
        )));
    }
    // States read best downwards, with room for labels between them; chains of needs, across.
    let machine = diagram.edges.iter().any(|edge| edge.transition);
    let (orientation, spacing) = match machine {
        true => (Orientation::TopToBottom, Point::new(44.0, 44.0)),
        false => (Orientation::LeftToRight, Point::new(64.0, 18.0)),
    };
    let mut graph = VisualGraph::new(orientation);
    graph.dag.set_validate(false);
    let handles = texts.iter().map(|text| {
        let size = Point::new(text.size[0], text.size[1]);
        let mut element =
            Element::create(ShapeKind::new_box(""), StyleAttr::simple(), orientation.flip(), size);
        element.pos = Position::new(Point::zero(), size, Point::zero(), spacing);
        graph.add_node(element)
    });
    let handles: Vec<_> = handles.collect();
    for index in order {
        let mut arrow =
            Arrow::simple_with_properties(&stand_in(index, &labels[index]), index.to_string());
        (arrow.look.font_size, arrow.end) = (CELL, LineEndKind::Arrow);
        graph.add_edge(arrow, handles[diagram.edges[index].from], handles[diagram.edges[index].to]);
    }
    let mut routes = Routes(vec![Route::default(); edges]);
    graph.do_it(false, spanned > MOST_UNTANGLED, false, &mut routes);
    let centres = handles.iter().map(|&handle| pair(graph.pos(handle).center())).collect();
    routes.0.iter_mut().zip(labels).for_each(|(route, label)| attach(route, label));
    Ok(Layout { centres, routes: routes.0 })
}

/// The sum of the edges' lengths in layers, when they are added in `order` as layout-rs adds them.
fn layers_spanned(diagram: &Diagram, order: &[usize]) -> usize {
    let nodes = diagram.nodes.len();
    let mut below = vec![Vec::new(); nodes];
    for edge in order.iter().map(|&index| &diagram.edges[index]).filter(|it| it.from != it.to) {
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
    let edges =
        || below.iter().enumerate().flat_map(|(from, all)| all.iter().map(move |&to| (from, to)));
    let mut layers = vec![0; nodes];
    for _ in 0..nodes {
        edges().for_each(|(from, to)| layers[to] = layers[to].max(layers[from] + 1));
    }
    edges().map(|(from, to)| layers[to] - layers[from]).sum()
}

/// layout-rs straightens a long edge without moving its label, so such a label is put back on it.
fn attach(route: &mut Route, label: &Text) {
    const SAMPLES: u8 = 16;
    let curves = route.points.windows(4).step_by(3);
    let points = curves.flat_map(|curve| {
        (0..=SAMPLES).map(move |sample| {
            let t = f64::from(sample) / f64::from(SAMPLES);
            let s = 1.0 - t;
            let weights = [s * s * s, 3.0 * s * s * t, 3.0 * s * t * t, t * t * t];
            [0, 1].map(|axis| curve.iter().zip(weights).map(|(at, w)| at[axis] * w).sum::<f64>())
        })
    });
    // Labels keep to their own row, which is clear of boxes.
    let [x, y] = route.label;
    let distance = |at: &[f64; 2]| (at[0] - x).abs() + 8.0 * (at[1] - y).abs();
    let nearest = points.min_by(|a, b| distance(a).total_cmp(&distance(b)));
    if let Some(nearest) = nearest.filter(|at| (at[0] - x).abs() > label.size[0] / 2.0 + 16.0) {
        route.label = nearest;
    }
}

/// Text as large as the label, which starts with the edge's index.
fn stand_in(index: usize, label: &Text) -> String {
    let [columns, rows] = label.size.map(|length| length as usize / CELL);
    if label.lines.is_empty() {
        String::new()
    } else {
        format!("{index:<columns$}{}", "\n ".repeat(rows - 1))
    }
}

fn pair(point: Point) -> [f64; 2] {
    [point.x, point.y]
}

/// A canvas that only notes where edges and their labels go.
struct Routes(Vec<Route>);

impl Routes {
    fn named(&mut self, index: &str) -> Option<&mut Route> {
        self.0.get_mut(index.trim().parse::<usize>().ok()?)
    }
}

impl RenderBackend for Routes {
    fn draw_text(&mut self, centre: Point, text: &str, _: &StyleAttr) {
        if let Some(route) = self.named(text) {
            route.label = pair(centre);
        }
    }

    /// `path` is the start and its control point, then each further control point and point.
    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        _: bool,
        (reversed, _): (bool, bool),
        _: &StyleAttr,
        index: Option<String>,
        _: &str,
    ) {
        let (Some(route), [(start, control), rest @ ..]) =
            (self.named(&index.unwrap_or_default()), path)
        else {
            return;
        };
        let mut leaving = *control;
        route.points = vec![pair(*start)];
        for &(arriving, point) in rest {
            route.points.extend([leaving, arriving, point].map(pair));
            leaving = point.scale(2.0).sub(arriving);
        }
        if reversed {
            route.points.reverse();
        }
    }

    fn draw_rect(
        &mut self,
        _: Point,
        _: Point,
        _: &StyleAttr,
        _: Option<String>,
        _: Option<ClipHandle>,
    ) {
    }

    fn draw_line(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_circle(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}
