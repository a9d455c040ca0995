//! Joining a square to whatever shares a node with it.
//!
//! In OpenStreetMap a shared node joins two things whatever their levels. Here a floor joins only
//! the streets that end on it, on its own level. A landing is a short street that does.

use super::meaning::USUAL_WIDTH;
use super::network::{Edge, Network};
use super::squares::Square;
use geo::{Intersects, Line};
use glam::Vec2;
use rstar::primitives::{self, GeomWithData};
use rstar::{AABB, RTree};
use std::collections::BTreeMap;
use throng_layers::map::Groups;

/// Metres that a landing runs into its square.
const LENGTH: f32 = 1.0;
/// Squares joined at one node, which bounds the work where a file piles up thousands.
const MOST_SQUARES: usize = 8;

/// `merged` says which squares are one floor already.
pub(super) fn add(network: &mut Network, squares: &[Square], merged: &mut Groups) {
    let mut at_node: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
    for (square, index) in squares.iter().zip(0..) {
        square.nodes.iter().for_each(|&node| at_node.entry(node).or_default().push(index));
    }
    at_node.values_mut().for_each(|meeting| meeting.truncate(MOST_SQUARES));
    level_bridges(network, squares, &at_node);
    join_ways(network, squares, &at_node);
    join_squares(network, squares, &at_node, merged);
}

/// A bridge or a tunnel straight from one square to another needs no level of its own, unless it
/// passes something on theirs.
fn level_bridges(network: &mut Network, squares: &[Square], at_node: &BTreeMap<u32, Vec<u32>>) {
    let between_squares = |edge: &Edge| {
        let [from, to] = edge.ends.map(|node| at_node.get(&node).map(|meeting| meeting[0]));
        let [a, b] = [from?, to?].map(|square| squares[square as usize].level);
        (from != to && a == b && a != edge.level).then_some(a)
    };
    if network.edges.iter().all(|edge| between_squares(edge).is_none()) {
        return;
    }
    let ways = network.edges.iter().map(|edge| {
        let [from, to] = edge.ends.map(|node| network.at(node).to_array());
        GeomWithData::new(primitives::Line::new(from, to), edge.level)
    });
    let sides =
        squares.iter().flat_map(|s| s.sides().map(|&side| GeomWithData::new(side, s.level)));
    let lines = RTree::bulk_load(ways.chain(sides).collect());
    for edge in &mut network.edges {
        let Some(level) = between_squares(edge) else { continue };
        let [from, to] = edge.ends.map(|node| network.nodes[node as usize]);
        let [from, to] = [from.lerp(to, 0.01), from.lerp(to, 0.99)];
        let over_square = |node| squares[at_node[node][0] as usize].depth(from.midpoint(to)) > 0.0;
        let [from, to] = [from.to_array(), to.to_array()];
        let mut near = lines.locate_in_envelope_intersecting(&AABB::from_corners(from, to));
        let crosses = near.any(|other| {
            let primitives::Line { from: start, to: end } = *other.geom();
            other.data == level && Line::new(start, end).intersects(&Line::new(from, to))
        });
        if !crosses && !edge.ends.iter().any(over_square) {
            edge.level = level;
        }
    }
}

fn join_ways(network: &mut Network, squares: &[Square], at_node: &BTreeMap<u32, Vec<u32>>) {
    let meetings = network.meetings();
    let mut stand_ins = std::mem::take(&mut network.stand_ins);
    stand_ins.retain(|(mapped, _)| at_node.contains_key(mapped));
    stand_ins.sort_unstable();
    stand_ins.dedup();
    for stand_ins in stand_ins.chunk_by(|a, b| a.0 == b.0) {
        let mapped = stand_ins[0].0;
        let edges = |node| meetings.at(node).iter().map(move |&edge| (node, edge as usize));
        let ends = stand_ins.iter().flat_map(|&(_, node)| edges(node));
        let ends: Vec<(u32, Edge)> = ends.map(|(node, edge)| (node, network.edges[edge])).collect();
        for square in at_node[&mapped].iter().map(|&square| &squares[square as usize]) {
            let depth = |node: u32| square.depth(network.at(node));
            let enters = |(node, edge): &(u32, Edge)| {
                edge.level == square.level && square.reaches(network.at(*node))
            };
            let nearest = ends.iter().max_by(|a, b| depth(a.0).total_cmp(&depth(b.0)));
            let Some(&(node, edge)) = nearest.filter(|_| !ends.iter().any(enters)) else {
                continue;
            };
            // From a pavement, a landing would run over the road to its middle.
            let on_it = square.reaches(network.at(node));
            let landing = Edge { width: edge.width, spare: !on_it, ..landing(square) };
            let inner = within(square, network.at(if on_it { node } else { mapped }));
            let ends = [node, network.add_node(inner)];
            network.edges.push(Edge { ends, ..landing });
        }
    }
}

/// Joins, once, each two squares that meet at a corner, or side by side on different levels.
fn join_squares(
    network: &mut Network,
    squares: &[Square],
    at_node: &BTreeMap<u32, Vec<u32>>,
    merged: &mut Groups,
) {
    let mut shared: BTreeMap<[u32; 2], Vec<u32>> = BTreeMap::new();
    for (&node, meeting) in at_node {
        for (index, &a) in meeting.iter().enumerate() {
            for &b in meeting[..index].iter().filter(|&&b| merged.of(a) != merged.of(b)) {
                shared.entry([a, b]).or_default().push(node);
            }
        }
    }
    for (pair, nodes) in shared {
        let (pair, node) = (pair.map(|square| &squares[square as usize]), nodes[nodes.len() / 2]);
        let inner = pair.map(|square| within(square, network.at(node)));
        // Storeys drawn with the same nodes lie one above the other, and do not meet.
        if pair[0].depth(inner[1]) > 0.0 || pair[1].depth(inner[0]) > 0.0 {
            continue;
        }
        for (square, inner) in pair.into_iter().zip(inner) {
            let ends = [node, network.add_node(inner)];
            network.edges.push(Edge { ends, ..landing(square) });
        }
    }
}

/// A landing that has no ends yet.
fn landing(square: &Square) -> Edge {
    let Square { level, tags, .. } = *square;
    Edge { ends: [0; 2], width: USUAL_WIDTH, level, tags, signalled: false, spare: false }
}

/// A point a landing's length from `from`, as deep in the square as any.
fn within(square: &Square, from: Vec2) -> Vec2 {
    let ring = (-2..=2_i8).flat_map(|x| (-2..=2_i8).map(move |y| Vec2::new(x.into(), y.into())));
    let points = ring.filter_map(|step| Some(from + step.try_normalize()? * LENGTH));
    points.max_by(|&a, &b| square.depth(a).total_cmp(&square.depth(b))).unwrap_or(from)
}
