//! Polygons: the union of a plan's streets and floors, and shrinking it for an agent's body.

use super::{Floor, MapPlan, Street};
use geo::algorithm::buffer::{BufferStyle, LineJoin};
use geo::orient::Direction;
use geo::{Buffer, Coord, LineString, MultiPolygon, Orient, Polygon, unary_union};
use glam::Vec2;
use std::collections::BTreeMap;

/// A walkable polygon.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Area {
    /// The level that it is on.
    pub level: i8,
    /// The outline, anticlockwise, then the holes, clockwise. First points are not repeated.
    pub rings: Vec<Vec<Vec2>>,
}

impl Area {
    /// Square metres.
    pub fn size(&self) -> f64 {
        let edges = self.rings.iter().flat_map(|ring| edges(ring));
        edges.map(|[a, b]| a.as_dvec2().perp_dot(b.as_dvec2()) / 2.0).sum()
    }

    /// The parts of it that are at least `margin` metres from its edges.
    pub(crate) fn shrunk(&self, margin: f32) -> Vec<Self> {
        shrink(&polygon(&self.rings), self.level, margin)
    }
}

pub(super) fn shrink(shape: &Polygon, level: i8, margin: f32) -> Vec<Area> {
    // A mitre keeps one vertex at a corner. Sharper than this many radians, it is cut short.
    let style = BufferStyle::new(-f64::from(margin)).line_join(LineJoin::Miter(1.2));
    areas(&shape.buffer_with_style(style), level)
}

pub(super) fn edges(ring: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// Whether `point` is inside an odd number of `rings`.
pub(super) fn encloses(rings: &[Vec<Vec2>], point: Vec2) -> bool {
    let passes = |&[a, b]: &[Vec2; 2]| {
        (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
    };
    rings.iter().flat_map(|ring| edges(ring)).filter(passes).count() % 2 == 1
}

/// Everything walkable.
pub(super) fn walkable(plan: &MapPlan) -> Vec<Area> {
    let streets = plan.streets.iter().map(|street| (street.level, strip(plan, street)));
    union(streets.chain(plan.floors.iter().map(floor)))
}

/// The floors alone.
pub(super) fn floors(plan: &MapPlan) -> Vec<Area> {
    union(plan.floors.iter().map(floor))
}

pub(super) fn floor(floor: &Floor) -> (i8, Polygon) {
    (floor.level, polygon(&floor.rings))
}

pub(super) fn union(shapes: impl Iterator<Item = (i8, Polygon)>) -> Vec<Area> {
    /// Shapes come in rough spatial order, and merging them a batch at a time keeps the sweep
    /// line short and the peak memory low.
    const BATCH: usize = 512;
    let mut levels: BTreeMap<i8, (Vec<Polygon>, Vec<Polygon>)> = BTreeMap::new();
    for (level, shape) in shapes {
        let (merged, batch) = levels.entry(level).or_default();
        batch.push(shape);
        if batch.len() == BATCH {
            merged.extend(unary_union(&std::mem::take(batch)).orient(Direction::Default));
        }
    }
    let whole = |(level, (merged, batch)): (i8, (Vec<_>, Vec<_>))| {
        areas(&unary_union(merged.iter().chain(&batch)), level)
    };
    levels.into_iter().flat_map(whole).collect()
}

/// The share of a street's half width that its six-sided end caps are sure to cover.
pub(crate) const CAP_COVER: f32 = 0.96;

/// A street's ground: a rectangle with rounded ends.
pub(super) fn strip(plan: &MapPlan, street: &Street) -> Polygon {
    const COS_30: f32 = 0.866_025_4;
    const CAP: [[f32; 2]; 7] = [
        [0.0, -1.0],
        [0.5, -COS_30],
        [COS_30, -0.5],
        [1.0, 0.0],
        [COS_30, 0.5],
        [0.5, COS_30],
        [0.0, 1.0],
    ];
    let [from, to] = street.ends.map(|node| plan.nodes[node as usize]);
    let forward = (to - from).normalize_or(Vec2::X) * (street.width / 2.0);
    let cap = |end: Vec2, out: Vec2| CAP.map(|point| end + out.rotate(Vec2::from(point)));
    Polygon::new(line(&[cap(to, forward), cap(from, -forward)].concat()), Vec::new())
}

fn line(ring: &[Vec2]) -> LineString {
    ring.iter().map(|point| Coord { x: f64::from(point.x), y: f64::from(point.y) }).collect()
}

pub(super) fn polygon(rings: &[Vec<Vec2>]) -> Polygon {
    let holes = rings[1..].iter().map(|ring| line(ring)).collect();
    Polygon::new(line(&rings[0]), holes).orient(Direction::Default)
}

pub(super) fn areas(shapes: &MultiPolygon, level: i8) -> Vec<Area> {
    let area = |shape: &Polygon| {
        let shape = shape.orient(Direction::Default);
        let outline = ring(shape.exterior())?;
        let holes = shape.interiors().iter().filter_map(ring);
        Some(Area { level, rings: std::iter::once(outline).chain(holes).collect() })
    };
    shapes.iter().filter_map(area).collect()
}

/// A ring without repeats, or `None` for a sliver left by rounding.
fn ring(line: &LineString) -> Option<Vec<Vec2>> {
    // A tenth of a millimetre hides the last bits, in which the buffer's trigonometry can differ
    // between processors, and gives round coordinates back as they were written.
    let snap = |value: f64| ((value * 1e4).round() / 1e4) as f32;
    let mut ring: Vec<Vec2> = line.coords().map(|c| Vec2::new(snap(c.x), snap(c.y))).collect();
    ring.dedup();
    while ring.len() > 1 && ring.first() == ring.last() {
        ring.pop();
    }
    ring.shrink_to_fit();
    let area = Area { level: 0, rings: vec![ring] };
    (area.size().abs() > 1e-4).then(|| area.rings.into_iter().next()).flatten()
}
