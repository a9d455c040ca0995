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
    /// A unit vector from `from` to `to`, and the metres between them.
    pub(crate) along: Vec2,
    pub(crate) length: f32,
    /// Whether there is more ground close behind it.
    pub(crate) is_screen: bool,
}

/// Metres. A square of the index lists every wall this near it, so most queries read one square.
pub(crate) const WALL_MARGIN: f32 = 0.8;
/// Metres from the end of a thin wall within which people see round it.
const SCREEN_END: f32 = 1.0;
/// More squares shorten the lists. On a large map they would not stay in the cache.
const SQUARES_FOR_A_WALL: [usize; 2] = [5, 16];
const ENOUGH_SQUARES: usize = 300_000;
/// Walls that stay in the cache from tick to tick, beside the crowd of a map that has so many.
const MOST_CACHED: usize = 2500;

impl Wall {
    /// A point exactly on a line counts as right of it, so a segment through a shared corner
    /// crosses exactly one of the two walls there, or both, as it should.
    #[inline]
    fn crosses(&self, from: Vec2, to: Vec2) -> bool {
        let left = |a: Vec2, b: Vec2, point: Vec2| (b - a).perp_dot(point - a) > 0.0;
        left(from, to, self.from) != left(from, to, self.to)
            && left(self.from, self.to, from) != left(self.from, self.to, to)
    }

    /// From its nearest point to the point `offset` from its start.
    #[inline(always)]
    pub(crate) fn away(&self, offset: Vec2) -> Vec2 {
        let along = offset.dot(self.along);
        let along = if along > 0.0 { along } else { 0.0 };
        offset - self.along * if along < self.length { along } else { self.length }
    }

    /// From its nearest point to `point`.
    #[inline(always)]
    pub(crate) fn offset(&self, point: Vec2) -> Vec2 {
        self.away(point - self.from)
    }

    pub(super) fn distance(&self, point: Vec2) -> f32 {
        self.offset(point).length()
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
            walls.extend(edges.map(|[from, to]| {
                let (along, length) = ((to - from).normalize_or_zero(), from.distance(to));
                Wall { from, to, level: area.level, along, length, is_screen: false }
            }));
        }
        let extent = |wall: usize| {
            let [low, high] = bounds([walls[wall].from, walls[wall].to]);
            [low - WALL_MARGIN, high + WALL_MARGIN]
        };
        let distance = |wall: usize, point| walls[wall].distance(point) - WALL_MARGIN;
        let [fewest, most] = SQUARES_FOR_A_WALL;
        let squares = (ENOUGH_SQUARES / walls.len().max(1)).clamp(fewest, most);
        let index = Buckets::with_squares(walls.len(), squares, extent, distance);
        Self { walls, index }
    }

    /// Finds the walls that are thin enough to be sensed through.
    pub(crate) fn with_screens(mut self) -> Self {
        const THICKEST: f32 = 1.2;
        for at in 0..self.walls.len() {
            let Wall { from, to, level, along, length, .. } = self.walls[at];
            let mut points = [0.5, 0.25, 0.75].map(|share| from.lerp(to, share)).into_iter();
            let is_thin = |point| {
                !self.clear(point - along.perp() * 0.004, point - along.perp() * THICKEST, level)
            };
            self.walls[at].is_screen = length > 2.0 * SCREEN_END && points.any(is_thin);
        }
        self
    }

    /// Whether a wall lies between two points, so far from its ends that they will not soon meet round it.
    pub(crate) fn screens(&self, from: Vec2, to: Vec2, level: i8) -> bool {
        let mut screens = false;
        self.visit_near(from, level, 0.0, |_, wall| {
            let is_inner = |point: Vec2| {
                (SCREEN_END..wall.length - SCREEN_END).contains(&wall.along.dot(point - wall.from))
            };
            screens |= wall.is_screen && wall.crosses(from, to) && (is_inner(from) || is_inner(to));
        });
        screens
    }

    pub(crate) fn all(&self) -> &[Wall] {
        &self.walls
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, point: Vec2, stage: u8) {
        self.index.prefetch(point, stage, &self.walls);
    }

    /// Asks for the walls round some points, if the map has too many to stay in the cache.
    #[inline(always)]
    pub(crate) fn prefetch_all(&self, points: impl Iterator<Item = Vec2> + Clone) {
        if self.walls.len() > MOST_CACHED {
            points.clone().for_each(|point| self.prefetch(point, 0));
            points.clone().for_each(|point| self.prefetch(point, 1));
            points.for_each(|point| self.prefetch(point, 2));
        }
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

    /// Visits every wall within `reach` of `point`, with its index. Some farther ones come too, and
    /// some come twice.
    #[inline(always)]
    pub(crate) fn visit_near(
        &self,
        point: Vec2,
        level: i8,
        reach: f32,
        mut visit: impl FnMut(u32, &Wall),
    ) {
        self.index.visit_near(point, reach - WALL_MARGIN, |index| {
            if self.walls[index].level == level {
                visit(index as u32, &self.walls[index]);
            }
        });
    }

    /// The walls under `reach` metres from `point`, some perhaps twice.
    pub(crate) fn near(&self, point: Vec2, level: i8, reach: f32) -> impl Iterator<Item = &Wall> {
        let near =
            self.index.near(point, (reach - WALL_MARGIN).max(0.0)).map(|wall| &self.walls[wall]);
        near.filter(move |wall| wall.level == level && wall.distance(point) < reach)
    }
}
