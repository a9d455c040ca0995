//! The edges of an area, and lines of sight past them.

use super::Area;
use super::buckets::{Buckets, bounds};
use glam::Vec2;
use std::ops::ControlFlow;

/// An edge of the walkable area, which lies to its left.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// Metres.
    pub from: Vec2,
    /// Metres.
    pub to: Vec2,
    /// The level that it bounds.
    pub level: i8,
}

impl Wall {
    /// A point exactly on a line counts as right of it, so a segment through a shared corner
    /// crosses exactly one of the two walls there, or both, as it should.
    #[inline]
    fn crosses(&self, from: Vec2, to: Vec2) -> bool {
        let left = |a: Vec2, b: Vec2, point: Vec2| (b - a).perp_dot(point - a) > 0.0;
        left(from, to, self.from) != left(from, to, self.to)
            && left(self.from, self.to, from) != left(self.from, self.to, to)
    }

    pub(super) fn distance(&self, point: Vec2) -> f32 {
        nearest_on_segment(self.from, self.to, point).distance(point)
    }
}

#[inline]
pub(crate) fn nearest_on_segment(from: Vec2, to: Vec2, point: Vec2) -> Vec2 {
    let span = to - from;
    from + span * ((point - from).dot(span) / span.length_squared().max(1e-12)).clamp(0.0, 1.0)
}

#[derive(Debug, Default)]
pub(crate) struct Walls {
    walls: Vec<Wall>,
    index: Buckets,
}

impl Walls {
    pub(crate) fn of(areas: &[Area]) -> Self {
        let mut walls = Vec::with_capacity(areas.iter().flat_map(|a| &a.rings).map(Vec::len).sum());
        for area in areas {
            let edges = area.rings.iter().flat_map(|ring| super::outline::edges(ring));
            walls.extend(edges.map(|[from, to]| Wall { from, to, level: area.level }));
        }
        let index = Buckets::new(
            walls.len(),
            |wall| bounds([walls[wall].from, walls[wall].to]),
            |wall, point| walls[wall].distance(point),
        );
        Self { walls, index }
    }

    pub(crate) fn all(&self) -> &[Wall] {
        &self.walls
    }

    pub(crate) fn clear(&self, from: Vec2, to: Vec2, level: i8) -> bool {
        let blocked = self.index.along(from, to, |wall| match &self.walls[wall] {
            wall if wall.level == level && wall.crosses(from, to) => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        });
        blocked.is_continue()
    }

    pub(crate) fn within(&self, point: Vec2, level: i8, margin: f32) -> bool {
        self.near(point, level, margin).next().is_some()
    }

    /// The walls under `reach` metres from `point`, some perhaps twice.
    pub(super) fn near(&self, point: Vec2, level: i8, reach: f32) -> impl Iterator<Item = &Wall> {
        let near = self.index.near(point, reach).map(|wall| &self.walls[wall]);
        near.filter(move |wall| wall.level == level && wall.distance(point) < reach)
    }
}
