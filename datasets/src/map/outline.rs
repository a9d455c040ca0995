//! A polygon with holes in a source's coordinates, checked to be one that can be walked on.

use super::Frame;
use geo::indexed::IntervalTreeMultiPolygon;
use geo::line_intersection::{LineIntersection, line_intersection};
use geo::{Area, Contains, Coord, Line, LineString, MultiPolygon, Polygon};
use glam::{DVec2, DVec3, Vec2};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{RTree, RTreeObject};
use throng_layers::Problem;
use throng_layers::map::{Floor, Storey};

/// Pairs of sides whose boxes overlap. A real plan has a few for each side.
const MOST_PAIRS: usize = 30_000_000;

/// The outer ring, then the holes. No ring repeats its first point.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Outline {
    pub(crate) rings: Vec<Vec<DVec2>>,
    /// Of each point in turn, if they have any.
    pub(crate) heights: Vec<f64>,
}

impl Outline {
    /// Refuses rings that have no area or that cross, and holes outside the outer ring.
    pub(crate) fn new(mut rings: Vec<Vec<DVec2>>) -> Result<Self, Problem> {
        for ring in &mut rings {
            ring.dedup();
            if ring.len() > 1 && ring.first() == ring.last() {
                ring.pop();
            }
        }
        if rings.is_empty() || rings.iter().any(|ring| ring.len() < 3) {
            return Err(Problem::new("an outline needs at least three different points"));
        }
        let outline = Self { rings, heights: Vec::new() };
        Frame::around(outline.points())?;
        outline.refuse_crossings()?;
        outline.refuse_stray_holes()?;
        if outline.polygon().unsigned_area() < 1e-6 {
            return Err(Problem::new("the outline encloses no area"));
        }
        Ok(outline)
    }

    /// The same for points that have heights.
    pub(crate) fn with_heights(rings: Vec<Vec<DVec3>>) -> Result<Self, Problem> {
        if rings.iter().flatten().any(|point| point.z.abs() > 1e5) {
            return Err(Problem::new("a height is not within 100,000 m of 0"));
        }
        let mut outline = Self::new(
            rings.iter().map(|ring| ring.iter().map(|it| it.truncate()).collect()).collect(),
        )?;
        for (mut ring, kept) in rings.into_iter().zip(&outline.rings) {
            ring.dedup_by_key(|point| point.truncate());
            outline.heights.extend(ring[..kept.len()].iter().map(|point| point.z));
        }
        Ok(outline)
    }

    /// It is at the height `usual` if it has none of its own.
    pub(crate) fn storey(&self, frame: Frame, usual: f64, level: Option<i8>, tags: u32) -> Storey {
        let mut heights = self.heights.iter().copied();
        let mut raised = |point: Vec2| point.extend(heights.next().unwrap_or(usual) as f32);
        let rings =
            self.local(frame).into_iter().map(|ring| ring.into_iter().map(&mut raised).collect());
        Storey { rings: rings.collect(), level, tags }
    }

    pub(crate) fn points(&self) -> impl Iterator<Item = DVec2> {
        self.rings.iter().flatten().copied()
    }

    pub(crate) fn local(&self, frame: Frame) -> Vec<Vec<Vec2>> {
        self.rings.iter().map(|ring| frame.ring(ring)).collect()
    }

    pub(super) fn polygon(&self) -> Polygon {
        let holes = self.rings[1..].iter().map(|ring| line_string(ring)).collect();
        Polygon::new(line_string(&self.rings[0]), holes)
    }

    fn side(&self, (ring, index): (usize, usize)) -> Line {
        let ring = &self.rings[ring];
        Line::new(coord(ring[index]), coord(ring[(index + 1) % ring.len()]))
    }

    fn refuse_crossings(&self) -> Result<(), Problem> {
        let ids = self.rings.iter().enumerate();
        let ids = ids.flat_map(|(ring, points)| (0..points.len()).map(move |index| (ring, index)));
        let boxes: Vec<_> = ids
            .map(|id| {
                let Line { start, end } = self.side(id);
                GeomWithData::new(Rectangle::<[f64; 2]>::from_corners(start.into(), end.into()), id)
            })
            .collect();
        let tree = RTree::bulk_load(boxes.clone());
        let pairs = boxes.iter().flat_map(|a| {
            tree.locate_in_envelope_intersecting(&a.envelope()).map(|b| (a.data, b.data))
        });
        for (count, (a, b)) in pairs.enumerate() {
            if count > MOST_PAIRS {
                return Err(Problem::new(format!(
                    "more than the limit of {MOST_PAIRS} pairs of sides lie close together; \
                     simplify the outline"
                )));
            }
            if let Some(Coord { x, y }) = (a < b).then(|| self.crossing(a, b)).flatten() {
                let what = if a.0 == b.0 { "itself" } else { "a hole, or two holes cross," };
                let [x, y] = [x, y].map(|value| (value * 1e3).round() / 1e3);
                return Err(Problem::new(format!("the outline crosses {what} at ({x}, {y})")));
            }
        }
        Ok(())
    }

    /// Rings may touch each other, as a pillar against a wall does. A ring may not touch itself.
    fn crossing(&self, a: (usize, usize), b: (usize, usize)) -> Option<Coord> {
        let same_ring = a.0 == b.0;
        let neighbours = b.1 == a.1 + 1 || (a.1 == 0 && b.1 + 1 == self.rings[b.0].len());
        match line_intersection(self.side(a), self.side(b))? {
            LineIntersection::SinglePoint { intersection, is_proper } => {
                (is_proper || (same_ring && !neighbours)).then_some(intersection)
            }
            LineIntersection::Collinear { intersection } => same_ring.then_some(intersection.start),
        }
    }

    fn refuse_stray_holes(&self) -> Result<(), Problem> {
        if self.rings.len() == 1 {
            return Ok(());
        }
        let outer = Polygon::new(line_string(&self.rings[0]), Vec::new());
        let outer = IntervalTreeMultiPolygon::new(&MultiPolygon(vec![outer]));
        let inside = |hole: &[DVec2]| {
            let between = (hole[0] + hole[1] + hole[2]) / 3.0;
            hole.iter().chain([&between]).any(|&point| outer.contains(&coord(point)))
        };
        match self.rings[1..].iter().find(|hole| !inside(hole)) {
            Some(hole) => Err(Problem::new(format!(
                "the hole at ({}, {}) lies outside its outline; the outline comes first, \
                 and separate areas need a MULTIPOLYGON",
                hole[0].x, hole[0].y
            ))),
            None => Ok(()),
        }
    }
}

pub(super) fn coord(point: DVec2) -> Coord {
    Coord { x: point.x, y: point.y }
}

pub(super) fn line_string(points: &[DVec2]) -> LineString {
    points.iter().copied().map(coord).collect()
}

/// Positive for an anticlockwise ring.
pub(super) fn signed_area(ring: &[Vec2]) -> f32 {
    ring.windows(2).map(|side| (side[0] - ring[0]).perp_dot(side[1] - ring[0]) / 2.0).sum()
}

pub(crate) fn floor_area(floor: &Floor) -> f32 {
    let mut areas = floor.rings.iter().map(|ring| signed_area(ring).abs());
    areas.next().unwrap_or(0.0) - areas.sum::<f32>()
}
