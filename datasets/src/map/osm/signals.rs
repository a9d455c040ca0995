//! Which crossings have lights, and their timings. The map says where they are, but not when they
//! change.

use super::extract::Extract;
use super::meaning::{self, Path, Use};
use super::network::{Meetings, Network};
use super::segments::Segment;
use crate::map::tags;
use glam::Vec2;
use rstar::RTree;
use rstar::primitives::Line;
use throng_layers::Random;
use throng_layers::map::Groups;
use throng_layers::map::Signal;

/// Seconds. Shorter than at most real lights, to keep queues within a narrow pavement.
const CYCLE: f32 = 40.0;
const OPEN: f32 = 20.0;
/// Metres across a district whose lights run in step.
const DISTRICT: f32 = 150.0;
/// The cosine of the sharpest bend within one crossing.
const STRAIGHT: f32 = 0.9;
/// Metres. A shorter crossing is all kerb.
const SHORTEST: f32 = 4.5;
/// Metres from the middle of a crossing to its end, where nothing says.
const HALF_CROSSING: f32 = 4.5;

/// Lights the paths that cross what nobody walks along, such as a busway, a cycleway or a tram line.
pub(super) fn light_paths(extract: &Extract, segments: &mut Vec<Segment>, nodes: &mut Vec<Vec2>) {
    let meetings = Meetings::new(nodes.len(), segments.iter().map(|segment| segment.ends));
    for node in extract.nodes_that(meaning::has_signals) {
        let &[a, b] = meetings.at(node) else { continue };
        let [a, b] = [a as usize, b as usize];
        let (Use::Path(one), Use::Path(other)) = (segments[a].used, segments[b].used) else {
            continue;
        };
        for (index, path) in [(a, one), (b, other)] {
            let Segment { ends, level, .. } = segments[index];
            let end = usize::from(ends[1] == node);
            let [from, to] = [node, ends[1 - end]].map(|node| nodes[node as usize]);
            let used = Use::Path(Path { tags: tags::CROSSING, signalled: true, ..path });
            if path.tags == tags::CROSSING || from.distance(to) < 1.5 * HALF_CROSSING {
                segments[index].used = used;
            } else {
                let kerb = nodes.len() as u32;
                nodes.push(from.move_towards(to, HALF_CROSSING));
                segments[index].ends[end] = kerb;
                segments.push(Segment { ends: [node, kerb], level, used });
            }
        }
    }
}

/// How many of the crossing nodes with lights have no signalled edge at them.
pub(super) fn count_lost(extract: &Extract, network: &Network) -> usize {
    let lit = network.edges.iter().filter(|edge| edge.signalled).map(|edge| {
        let [from, to] = edge.ends.map(|node| network.at(node).to_array());
        Line::new(from, to)
    });
    let lit = RTree::bulk_load(lit.collect());
    let mapped = extract.nodes_that(meaning::has_signals).map(|node| network.at(node).to_array());
    mapped
        .filter(|&at| lit.locate_within_distance(at, SHORTEST * SHORTEST).next().is_none())
        .count()
}

/// The runs of crossing edges that go straight on with nothing joining them.
fn crossings(network: &Network) -> Groups {
    let meetings = network.meetings();
    let mut crossings = Groups::new(network.edges.len());
    for node in 0..network.nodes.len() as u32 {
        let &[a, b] = meetings.at(node) else { continue };
        let edges = [a, b].map(|edge| &network.edges[edge as usize]);
        let [back, on] = edges.map(|edge| network.at(edge.beyond(node)) - network.at(node));
        if edges.iter().all(|edge| edge.tags == tags::CROSSING)
            && edges[0].level == edges[1].level
            && back.normalize_or_zero().dot(on.normalize_or_zero()) < -STRAIGHT
        {
            crossings.join([a, b]);
        }
    }
    crossings
}

/// Lights on part of a crossing hold for all of it, from one pavement to the other.
pub(super) fn spread(network: &mut Network) {
    let mut crossings = crossings(network);
    let mut lit = vec![false; network.edges.len()];
    let mut lengths = vec![0.0; network.edges.len()];
    for (edge, index) in network.edges.iter().zip(0..) {
        let crossing = crossings.of(index) as usize;
        lit[crossing] |= edge.signalled;
        lengths[crossing] += network.span(edge).length();
    }
    for (edge, index) in network.edges.iter_mut().zip(0..) {
        let crossing = crossings.of(index) as usize;
        edge.signalled = lit[crossing] && lengths[crossing] >= SHORTEST;
    }
}

/// The timings, and the one that each edge obeys.
pub(super) fn time(network: &Network) -> (Vec<Signal>, Vec<Option<u32>>) {
    let mut crossings = crossings(network);
    let mut signals = Vec::new();
    let mut obeyed: Vec<Option<u32>> = Vec::with_capacity(network.edges.len());
    for (edge, index) in network.edges.iter().zip(0..) {
        let earlier = obeyed.get(crossings.of(index) as usize).copied().flatten();
        obeyed.push(edge.signalled.then(|| {
            earlier.unwrap_or_else(|| {
                signals.push(timing(network.at(edge.ends[0]), network.span(edge)));
                signals.len() as u32 - 1
            })
        }));
    }
    (signals, obeyed)
}

/// Crossings that run one way open together, and those across them take the other half.
fn timing(at: Vec2, span: Vec2) -> Signal {
    let district = (at / DISTRICT).floor().as_ivec2().to_array().map(i32::cast_unsigned);
    let start = Random::keyed(0, "signal district", &district).between(0.0, CYCLE);
    let turn = if span.x.abs() > span.y.abs() { 0.0 } else { CYCLE / 2.0 };
    Signal { cycle: CYCLE, open: OPEN, offset: start + turn, __non_exhaustive: () }
}
