//! Which of some places is nearest by walking, from anywhere: one search back from them all, in which a
//! way is pulled straight wherever it is in sight (Theta*, Nash et al. 2007).

use crate::map::{Lane, Map};
use glam::Vec2;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The way out from one point.
#[derive(Clone, Copy, Debug)]
struct Way {
    place: u32,
    metres: f32,
    /// The first point at which it turns, the level there, and the metres from there on.
    turn: (Vec2, i8, f32),
}

impl Way {
    /// The way from `from`, which joins this one at its start `at`.
    fn extended(self, map: &Map, (from, level): (Vec2, i8), at: Vec2) -> Self {
        let (turn, turn_level, rest) = self.turn;
        match turn_level == level && map.in_sight(from, turn, level) {
            true => Self { metres: rest + from.distance(turn), ..self },
            false => Self {
                metres: self.metres + from.distance(at),
                turn: (at, level, self.metres),
                ..self
            },
        }
    }
}

/// By node of the lane graph.
#[derive(Clone, Debug, Default)]
pub(crate) struct ExitField(Vec<Option<Way>>);

impl ExitField {
    /// From each exit's index, point and level.
    pub(crate) fn new(map: &Map, exits: impl Iterator<Item = (u32, Vec2, i8)>) -> Self {
        let (graph, mut open) = (&map.graph, BinaryHeap::new());
        let mut ways: Vec<Option<Way>> = vec![None; graph.nodes()];
        let offer = |ways: &mut [Option<Way>], open: &mut BinaryHeap<_>, node: u32, way: Way| {
            if ways[node as usize].is_none_or(|known| way.metres < known.metres - 1e-3) {
                ways[node as usize] = Some(way);
                open.push(Reverse((way.metres.to_bits(), node)));
            }
        };
        for (place, point, level) in exits {
            for node in
                map.locate(point, level, |_| true).into_iter().flat_map(|lane| graph.ports(lane))
            {
                let way = Way {
                    place,
                    metres: graph.position(node).distance(point),
                    turn: (point, level, 0.0),
                };
                offer(&mut ways, &mut open, node, way);
            }
        }
        let both_ways = |lane: &Lane| [0, 1].into_iter().take(if lane.one_way { 1 } else { 2 });
        let lanes = graph.lanes.iter().flat_map(|lane| {
            both_ways(lane).map(move |side| (lane.ends[1 - side], lane.ends[side], lane))
        });
        let mut entering: Vec<(u32, u32, &Lane)> = lanes.collect();
        entering.sort_by_key(|it| it.0);
        while let Some(Reverse((bits, node))) = open.pop() {
            let Some(way) = ways[node as usize].filter(|way| way.metres.to_bits() == bits) else {
                continue;
            };
            let first = entering.partition_point(|it| it.0 < node);
            for &(_, from, lane) in entering[first..].iter().take_while(|it| it.0 == node) {
                let (point, metres) = (graph.position(from), way.metres + lane.length);
                let way = match lane.is_open() {
                    true => way.extended(map, (point, lane.level), graph.position(node)),
                    false => Way { metres, turn: (point, lane.level, metres), ..way },
                };
                offer(&mut ways, &mut open, from, way);
            }
        }
        Self(ways)
    }

    /// The nearest exit's index.
    pub(crate) fn nearest(&self, map: &Map, point: Vec2, level: i8) -> Option<u32> {
        let ports = map.graph.ports(map.locate(point, level, |_| true)?);
        let ways = ports.filter_map(|node| {
            Some((*self.0.get(node as usize)?)?.extended(
                map,
                (point, level),
                map.graph.position(node),
            ))
        });
        ways.min_by(|a, b| a.metres.total_cmp(&b.metres)).map(|way| way.place)
    }
}
