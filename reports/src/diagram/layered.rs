//! Boxes and arrows in layers, placed by dagre. It sees only sizes, and never a user's text.
//!
//! Dagre gives each label a place in a layer, and each arrow a place in every layer that it passes.
//! Arrows run straight through layers and bend only between them, so none crosses a box or a label.

use super::geometry::{Point, Route};
use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::LabelPos;
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir};
use std::collections::BTreeMap;

/// Pixels between the arrows that meet one side of a box, at most.
const PORT_GAP: f64 = 14.0;

/// Which way the layers follow each other. Its number is that axis.
#[derive(Clone, Copy)]
pub(super) enum Flow {
    Across = 0,
    Down = 1,
}

/// An arrow between two different boxes.
pub(super) struct Arrow {
    pub(super) ends: [usize; 2],
    /// The size of its label, or zero.
    pub(super) label: Point,
}

/// Everything lies between the origin and `size`.
pub(super) struct Layers {
    pub(super) centres: Vec<Point>,
    pub(super) routes: Vec<Route>,
    pub(super) size: Point,
}

pub(super) fn lay_out(boxes: &[Point], arrows: &[Arrow], flow: Flow) -> Layers {
    let (centres, mut routes) = place(boxes, arrows, flow);
    let labels = || routes.iter().zip(arrows).map(|(route, arrow)| (route.label, arrow.label));
    let things: Vec<_> = centres.iter().copied().zip(boxes.to_vec()).chain(labels()).collect();

    let along = flow as usize;
    let mut thickness = BTreeMap::new();
    for (centre, size) in &things {
        let layer = thickness.entry(centre[along].round() as i64).or_insert(0.0);
        *layer = size[along].max(*layer);
    }
    spread_ends(&mut routes, arrows, boxes, along);
    for (route, arrow) in routes.iter_mut().zip(arrows) {
        let half = |at: Point| thickness.get(&(at[along].round() as i64)).map_or(0.0, |t| t / 2.0);
        let reach = arrow.ends.map(|end| boxes[end][along] / 2.0);
        route.points = curve(&route.points, along, reach, half);
    }

    let corners = things.iter().flat_map(|([x, y], [width, height])| {
        [-0.5, 0.5].map(|side| [x + side * width, y + side * height])
    });
    let points: Vec<_> = corners.chain(routes.iter().flat_map(|it| it.points.clone())).collect();
    let extreme = |pick: fn(f64, f64) -> f64| {
        [0, 1].map(|axis| points.iter().map(|at| at[axis]).reduce(pick).unwrap_or(0.0))
    };
    let ([left, top], [right, bottom]) = (extreme(f64::min), extreme(f64::max));
    routes.iter_mut().for_each(|route| route.shift([-left, -top]));
    let centres = centres.iter().map(|[x, y]| [x - left, y - top]).collect();
    Layers { centres, routes, size: [right - left, bottom - top] }
}

/// The boxes' centres, and each arrow as its point in every layer from its tail's to its head's.
fn place(boxes: &[Point], arrows: &[Arrow], flow: Flow) -> (Vec<Point>, Vec<Route>) {
    let mut graph =
        Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
    for (index, &[width, height]) in boxes.iter().enumerate() {
        graph.set_node(name(index), Some(NodeLabel { width, height, ..NodeLabel::default() }));
    }
    for (index, &Arrow { ends: [from, to], label: [width, height] }) in arrows.iter().enumerate() {
        let label = EdgeLabel { width, height, labelpos: LabelPos::Center, ..EdgeLabel::default() };
        graph.set_edge(name(from), name(to), Some(label), Some(&name(index)));
    }
    let (rankdir, nodesep, ranksep) = match flow {
        Flow::Across => (RankDir::LR, 18.0, 44.0),
        Flow::Down => (RankDir::TB, 18.0, 40.0),
    };
    let options = LayoutOptions { rankdir, nodesep, ranksep, edgesep: 8.0, ..Default::default() };
    // On a tie, the order that the author wrote stands.
    dagre::layout(&mut graph, Some(LayoutOptions { tie_keep_first: true, ..options }));

    let centre = |index| {
        let node = graph.node(&name(index)).expect("every box was added");
        [node.x, node.y].map(Option::unwrap_or_default)
    };
    let centres: Vec<Point> = (0..boxes.len()).map(centre).collect();
    let route = |(index, &Arrow { ends: [from, to], .. }): (usize, &Arrow)| {
        let edge = graph.edge(&name(from), &name(to), Some(&name(index)));
        let edge = edge.expect("every arrow was added");
        let mut points: Vec<Point> = edge.points.iter().map(|at| [at.x, at.y]).collect();
        let last = points.len() - 1;
        (points[0], points[last]) = (centres[from], centres[to]);
        let label = edge.x.zip(edge.y).map_or(points[1], Point::from);
        Route { points, label, signpost: None }
    };
    let routes = arrows.iter().enumerate().map(route).collect();
    (centres, routes)
}

fn name(index: usize) -> String {
    format!("n{index}")
}

/// Moves the ends that meet one side of a box apart, in the order in which they leave it.
fn spread_ends(routes: &mut [Route], arrows: &[Arrow], boxes: &[Point], along: usize) {
    let aside = 1 - along;
    let mut sides: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (index, (Route { points, .. }, arrow)) in routes.iter().zip(arrows).enumerate() {
        let last = points.len() - 1;
        for (node, (end, next)) in arrow.ends.into_iter().zip([(0, 1), (last, last - 1)]) {
            let side = (node, points[next][along] > points[end][along]);
            sides.entry(side).or_default().push((points[next][aside], index, end));
        }
    }
    for ((node, _), mut ends) in sides {
        ends.sort_by(|a, b| a.0.total_cmp(&b.0));
        let count = ends.len() as f64;
        let gap = (boxes[node][aside] / (count + 1.0)).min(PORT_GAP);
        let play = (boxes[node][aside] - gap * (count + 1.0)) / 2.0;
        for (rank, (next, index, end)) in ends.into_iter().enumerate() {
            let at = &mut routes[index].points[end][aside];
            let port = *at + gap * (rank as f64 - (count - 1.0) / 2.0);
            // On a long side, an end slides towards where its arrow comes from.
            *at = next.clamp(port - play, port + play);
        }
    }
}

/// Curves through `stops`, which begin and end `reach` from the first and the last. `half` gives half
/// the thickness of the layer that a stop is in.
fn curve(
    stops: &[Point],
    along: usize,
    reach: [f64; 2],
    half: impl Fn(Point) -> f64,
) -> Vec<Point> {
    let (first, last) = (stops[0], stops[stops.len() - 1]);
    let way = (last[along] - first[along]).signum();
    let on = |mut at: Point, distance: f64| {
        at[along] += way * distance;
        at
    };
    let mut points = vec![on(first, reach[0])];
    for pair in stops.windows(2) {
        let (from, to) = (on(pair[0], half(pair[0])), on(pair[1], -half(pair[1])));
        let bend = (to[along] - from[along]).abs() / 2.0;
        points.extend([points[points.len() - 1], from, from, on(from, bend), on(to, -bend), to]);
    }
    let tip = on(last, -reach[1]);
    points.extend([points[points.len() - 1], on(tip, -1.0), tip]);
    points
}
