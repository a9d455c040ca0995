//! Open ground: where ways enter it, and which squares run into each other.

use super::network::Network;
use crate::map::Outline;
use crate::map::outline::coord;
use geo::indexed::IntervalTreeMultiPolygon;
use geo::orient::Direction;
use geo::{BoundingRect, Contains, InteriorPoint, MultiPolygon, Orient, unary_union};
use glam::{DVec2, Vec2};
use rstar::primitives::{GeomWithData, Line, Rectangle};
use rstar::{AABB, PointDistance, RTree};
use std::collections::BTreeSet;
use throng_layers::map::Groups;

/// Metres from a square's edge at which a node still joins it.
const AT_EDGE: f32 = 0.1;

pub(super) struct Square {
    pub(super) outline: Outline,
    /// The extract's nodes on its rings.
    pub(super) nodes: Vec<u32>,
    pub(super) level: i8,
    pub(super) tags: u32,
    sides: RTree<Line<[f32; 2]>>,
    inside: IntervalTreeMultiPolygon<f64>,
}

impl Square {
    pub(super) fn new(outline: Outline, nodes: Vec<u32>, level: i8, tags: u32) -> Self {
        let side =
            |(a, b): (&DVec2, &DVec2)| Line::new(a.as_vec2().to_array(), b.as_vec2().to_array());
        let rings = outline.rings.iter();
        let sides = rings.flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)).map(side));
        let sides = RTree::bulk_load(sides.collect());
        let inside = IntervalTreeMultiPolygon::new(&MultiPolygon(vec![outline.polygon()]));
        Self { outline, nodes, level, tags, sides, inside }
    }

    pub(super) fn sides(&self) -> impl Iterator<Item = &Line<[f32; 2]>> {
        self.sides.iter()
    }

    /// Metres from `point` to the nearest side: negative outside.
    pub(super) fn depth(&self, point: Vec2) -> f32 {
        let side = self.sides.nearest_neighbor(&point.to_array());
        let metres = side.map_or(0.0, |side| side.distance_2(&point.to_array()).sqrt());
        if self.inside.contains(&coord(point.as_dvec2())) { metres } else { -metres }
    }

    /// Whether a street on its level that ends at `point` joins it.
    pub(super) fn reaches(&self, point: Vec2) -> bool {
        self.depth(point) >= -AT_EDGE
    }
}

/// Each node that lies on a square of its own level, with that square.
pub(super) fn entrances(network: &Network, squares: &[Square]) -> Vec<(u32, u32)> {
    if squares.is_empty() {
        return Vec::new();
    }
    let mut ends: Vec<_> =
        network.edges.iter().flat_map(|edge| edge.ends.map(|node| (node, edge.level))).collect();
    ends.sort_unstable();
    ends.dedup();
    let ends = ends.into_iter().map(|end| GeomWithData::new(network.at(end.0).to_array(), end));
    let ends = RTree::bulk_load(ends.collect());

    let mut entrances = Vec::new();
    for (square, index) in squares.iter().zip(0..) {
        let bounds = square.sides.root().envelope();
        let [low, high] =
            [Vec2::from(bounds.lower()) - AT_EDGE, Vec2::from(bounds.upper()) + AT_EDGE];
        let around = AABB::from_corners(low.to_array(), high.to_array());
        let on_it = ends
            .locate_in_envelope(&around)
            .filter(|end| end.data.1 == square.level && square.reaches(Vec2::from(*end.geom())));
        entrances.extend(on_it.map(|end| (end.data.0, index)));
    }
    entrances
}

/// The squares that make one floor, since they overlap or share a side on one level.
pub(super) fn merged(squares: &[Square]) -> Groups {
    let mut merged = Groups::new(squares.len());
    for level in squares.iter().map(|square| square.level).collect::<BTreeSet<_>>() {
        let on_level = (0..).zip(squares).filter(|(_, square)| square.level == level);
        let (members, polygons): (Vec<u32>, Vec<_>) = on_level
            .map(|(index, square)| (index, square.outline.polygon().orient(Direction::Default)))
            .unzip();
        let floors = unary_union(&polygons).0;
        let boxes = floors.iter().enumerate().filter_map(|(index, floor)| {
            let bounds = floor.bounding_rect()?;
            let [low, high]: [[f64; 2]; 2] = [bounds.min().into(), bounds.max().into()];
            Some(GeomWithData::new(Rectangle::from_corners(low, high), index))
        });
        let boxes = RTree::bulk_load(boxes.collect());
        let mut firsts = vec![None; floors.len()];
        for (member, polygon) in members.into_iter().zip(&polygons) {
            let Some(point) = polygon.interior_point() else { continue };
            let mut around = boxes.locate_all_at_point(&point.into());
            if let Some(floor) = around.find(|floor| floors[floor.data].contains(&point)) {
                merged.join([*firsts[floor.data].get_or_insert(member), member]);
            }
        }
    }
    merged
}
