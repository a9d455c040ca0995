//! From straight pieces of road to roads that run from one junction to the next.

use glam::Vec2;
use std::collections::BTreeMap;
use throng_layers::map::Road;

/// A straight piece, and a road with no points that says what it is like.
pub(crate) struct Piece {
    pub(crate) ends: [u32; 2],
    pub(crate) like: Road,
}

impl Piece {
    /// What it is like for someone who comes onto it at `node`.
    fn from(&self, node: u32) -> Road {
        let [forward, backward] = self.like.lanes;
        let mut road = self.like.clone();
        road.lanes = if self.ends[0] == node { [forward, backward] } else { [backward, forward] };
        road
    }

    fn beyond(&self, node: u32) -> u32 {
        self.ends[usize::from(self.ends[0] == node)]
    }
}

/// The roads, whose ends are indices into `nodes`, and the road that each piece became part of.
pub(crate) fn assemble(nodes: &[Vec2], pieces: &[Piece]) -> (Vec<Road>, Vec<u32>) {
    let mut meeting = BTreeMap::<u32, Vec<usize>>::new();
    for (at, piece) in pieces.iter().enumerate() {
        piece.ends.into_iter().for_each(|node| meeting.entry(node).or_default().push(at));
    }
    let onward = |at: usize, node: u32| {
        let &[a, b] = &meeting[&node][..] else { return None };
        let next = if a == at { b } else { a };
        (pieces[next].from(node) == pieces[at].from(pieces[at].beyond(node))).then_some(next)
    };
    let (mut roads, mut road_of) = (Vec::new(), vec![u32::MAX; pieces.len()]);
    let starts =
        pieces.iter().enumerate().flat_map(|(at, piece)| piece.ends.map(|node| (at, node)));
    // What is left after those that start at a junction are rings.
    for (first, start) in
        starts.clone().filter(|&(at, node)| onward(at, node).is_none()).chain(starts)
    {
        let (mut road, mut next, mut node) = (pieces[first].from(start), Some(first), start);
        while let Some(at) = next.filter(|&at| road_of[at] == u32::MAX) {
            road.points.push(nodes[node as usize]);
            (road_of[at], node) = (roads.len() as u32, pieces[at].beyond(node));
            next = onward(at, node);
        }
        if !road.points.is_empty() {
            road.points.push(nodes[node as usize]);
            road.ends = [start, node];
            roads.push(road);
        }
    }
    (roads, road_of)
}
