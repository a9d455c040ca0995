//! Obstacles that come and go while the crowd walks. They lie over the map, which never changes.

use super::outline::{edges, encloses};
use super::{Map, bounds, nearest_on_segment};
use crate::{Problem, Vec2};
use serde::{Deserialize, Serialize};

const MOST_OBSTACLES: usize = 100_000;
const MOST_CORNERS: usize = 64;
/// Metres. A square of the index lists every obstacle this near it: the widest body, and its step.
const MARGIN: f32 = 3.6;
/// Metres along a square's side at least, and squares along the map's longer side at most.
const SMALLEST_SQUARE: f32 = 6.0;
const MOST_SQUARES: f32 = 96.0;

/// Something solid on the ground, such as a stall or a parked van.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Obstacle {
    /// No two have the same.
    pub name: String,
    /// Its corners, in metres. The first is not repeated.
    pub outline: Vec<Vec2>,
    /// The level that it stands on.
    pub level: i8,
}

impl Obstacle {
    /// An outline may wind either way, and may end on its first corner.
    pub fn new(name: impl Into<String>, outline: &[Vec2], level: i8) -> Self {
        let mut outline = outline.to_vec();
        outline.dedup();
        if outline.len() > 1 && outline.first() == outline.last() {
            outline.pop();
        }
        let mut obstacle = Self { name: name.into(), outline, level };
        if obstacle.area() < 0.0 {
            obstacle.outline.reverse();
        }
        obstacle
    }

    /// Square metres; below zero if it winds clockwise.
    fn area(&self) -> f32 {
        let first = self.outline.first().copied().unwrap_or_default();
        edges(&self.outline).map(|[a, b]| (a - first).perp_dot(b - first) / 2.0).sum()
    }

    /// Refuses one that is no polygon, or is nowhere near the map's ground.
    #[doc(hidden)]
    pub fn check(&self, map: &Map) -> Result<(), Problem> {
        let ([low, high], [least, most]) = (map.bounds(), bounds(self.outline.iter().copied()));
        let sides = || edges(&self.outline);
        let fault = if !(3..=MOST_CORNERS).contains(&self.outline.len()) {
            format!("needs from 3 to {MOST_CORNERS} corners")
        } else if !self.outline.iter().all(|it| it.abs().cmple(Vec2::splat(1e5)).all()) {
            "has a corner that is not a finite point near the map".to_owned()
        } else if sides().any(|one| sides().any(|other| cross(one, other))) {
            "has an outline that crosses itself".to_owned()
        } else if self.area() < 1e-3 {
            "has no area".to_owned()
        } else if !map.areas().iter().any(|area| area.level == self.level) {
            format!("is on level {}, which the map does not have", self.level)
        } else if least.cmpgt(high).any() || most.cmplt(low).any() {
            "is off the map".to_owned()
        } else {
            return Ok(());
        };
        Err(Problem::new(format!("the obstacle `{}` {fault}", self.name)))
    }

    /// Whether `point` is under it.
    pub fn covers(&self, point: Vec2) -> bool {
        encloses(std::slice::from_ref(&self.outline), point)
    }

    /// The point of its outline that is nearest to `point`.
    pub(crate) fn nearest(&self, point: Vec2) -> Vec2 {
        let nearer =
            |a: &Vec2, b: &Vec2| a.distance_squared(point).total_cmp(&b.distance_squared(point));
        edges(&self.outline)
            .map(|[a, b]| nearest_on_segment(a, b, point))
            .min_by(nearer)
            .unwrap_or(point)
    }

    /// Whether a body would touch it anywhere on a straight way, its ends included.
    #[doc(hidden)]
    pub fn is_near(&self, way: [Vec2; 2], radius: f32) -> bool {
        self.covers(way[0]) || edges(&self.outline).any(|edge| gap(edge, way) < radius)
    }
}

fn cross([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    let divides = |a: Vec2, b: Vec2, c: Vec2, d: Vec2| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
    };
    divides(a, b, c, d) && divides(c, d, a, b)
}

fn distance([from, to]: [Vec2; 2], point: Vec2) -> f32 {
    nearest_on_segment(from, to, point).distance(point)
}

/// Metres between two segments.
fn gap(one: [Vec2; 2], other: [Vec2; 2]) -> f32 {
    let ends = |a: [Vec2; 2], b: [Vec2; 2]| distance(a, b[0]).min(distance(a, b[1]));
    if cross(one, other) { 0.0 } else { ends(one, other).min(ends(other, one)) }
}

/// Whether a body on a way comes nearer to an edge than `radius`, and nearer than it is at either end.
pub(crate) fn brushes(edge: [Vec2; 2], way: [Vec2; 2], radius: f32) -> bool {
    let between = distance(way, edge[0]).min(distance(way, edge[1]));
    cross(edge, way)
        || between < radius && between < distance(edge, way[0]).min(distance(edge, way[1])) - 1e-3
}

/// An obstacle in place.
#[derive(Debug)]
pub(crate) struct Solid {
    pub(crate) obstacle: Obstacle,
    pub(crate) bounds: [Vec2; 2],
    /// Someone has found no way round it, so routes that meet it are mended before they are walked.
    pub(crate) is_barrier: bool,
}

impl Solid {
    /// Whether its box is within `reach` of another.
    #[inline]
    pub(crate) fn reaches(&self, [low, high]: [Vec2; 2], level: i8, reach: f32) -> bool {
        self.obstacle.level == level
            && (self.bounds[0] - reach).cmple(high).all()
            && (self.bounds[1] + reach).cmpge(low).all()
    }

    /// Nothing blocks the way out from under it.
    pub(crate) fn blocks(&self, way: [Vec2; 2], level: i8, radius: f32) -> bool {
        self.reaches(bounds(way), level, radius)
            && (self.obstacle.covers(way[1])
                || edges(&self.obstacle.outline).any(|edge| brushes(edge, way, radius))
                    && !self.obstacle.covers(way[0]))
    }
}

/// Every obstacle, oldest first. With none, it holds nothing.
#[derive(Debug, Default)]
pub struct Obstacles {
    pub(crate) solids: Vec<Solid>,
    /// How many of them are barriers.
    barriers: usize,
    low: Vec2,
    per_metre: f32,
    size: glam::IVec2,
    /// Ascending indices into `solids`.
    squares: Vec<Vec<u32>>,
}

impl Obstacles {
    /// Whether there is none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.solids.is_empty()
    }

    /// Each, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &Obstacle> {
        self.solids.iter().map(|solid| &solid.obstacle)
    }

    /// Puts one in place, whose name no other has.
    pub fn add(&mut self, map: &Map, obstacle: Obstacle) -> Result<(), Problem> {
        obstacle.check(map)?;
        if self.solids.len() == MOST_OBSTACLES {
            return Err(Problem::new(format!(
                "there are {MOST_OBSTACLES} obstacles, which is the limit"
            )));
        }
        if self.squares.is_empty() {
            let [low, high] = map.bounds();
            (self.low, self.per_metre) =
                (low, ((high - low).max_element() / MOST_SQUARES).max(SMALLEST_SQUARE).recip());
            self.size = ((high - low) * self.per_metre).as_ivec2() + 1;
            self.squares.resize(self.size.element_product() as usize, Vec::new());
        }
        let [low, high] = bounds(obstacle.outline.iter().copied());
        for square in self.squares_of([low - MARGIN, high + MARGIN]) {
            self.squares[square].push(self.solids.len() as u32);
        }
        self.solids.push(Solid { obstacle, bounds: [low, high], is_barrier: false });
        Ok(())
    }

    /// Takes one away.
    pub fn remove(&mut self, name: &str) -> Option<Obstacle> {
        let gone = self.iter().position(|it| it.name == name)? as u32;
        for list in &mut self.squares {
            list.retain(|&at| at != gone);
            list.iter_mut().for_each(|at| *at -= u32::from(*at > gone));
        }
        let solid = self.solids.remove(gone as usize);
        self.barriers -= usize::from(solid.is_barrier);
        Some(solid.obstacle)
    }

    pub(crate) fn has_barriers(&self) -> bool {
        self.barriers > 0
    }

    pub(crate) fn mark_barrier(&mut self, at: usize) {
        self.barriers += usize::from(!std::mem::replace(&mut self.solids[at].is_barrier, true));
    }

    #[inline]
    fn square(&self, point: Vec2) -> glam::IVec2 {
        ((point - self.low) * self.per_metre).as_ivec2().min(self.size - 1).max(glam::IVec2::ZERO)
    }

    fn squares_of(&self, corners: [Vec2; 2]) -> impl Iterator<Item = usize> + use<> {
        let ([low, high], columns) = (corners.map(|corner| self.square(corner)), self.size.x);
        (low.y..=high.y)
            .flat_map(move |y| (low.x..=high.x).map(move |x| (y * columns + x) as usize))
    }

    /// The indices of those on a level within `reach` of a box, some perhaps twice. `reach` is at most
    /// [`MARGIN`].
    pub(crate) fn around(
        &self,
        corners: [Vec2; 2],
        level: i8,
        reach: f32,
    ) -> impl Iterator<Item = usize> {
        let listed =
            self.squares_of(corners).filter_map(|square| self.squares.get(square)).flatten();
        listed
            .map(|&at| at as usize)
            .filter(move |&at| self.solids[at].reaches(corners, level, reach))
    }

    /// The same for a point.
    #[inline]
    pub(crate) fn near(
        &self,
        point: Vec2,
        level: i8,
        reach: f32,
    ) -> impl Iterator<Item = &Obstacle> {
        let square = self.square(point);
        let listed =
            self.squares.get((square.y * self.size.x + square.x) as usize).into_iter().flatten();
        let solids = listed.map(|&at| &self.solids[at as usize]);
        solids.filter(move |it| it.reaches([point; 2], level, reach)).map(|it| &it.obstacle)
    }

    /// Those in the way of a body that walks straight from one point to another.
    pub(crate) fn in_the_way(
        &self,
        way: [Vec2; 2],
        level: i8,
        radius: f32,
    ) -> impl Iterator<Item = usize> {
        self.around(bounds(way), level, radius)
            .filter(move |&at| self.solids[at].blocks(way, level, radius))
    }

    /// Whether none is.
    #[inline]
    pub fn clear(&self, way: [Vec2; 2], level: i8, radius: f32) -> bool {
        self.is_empty() || self.in_the_way(way, level, radius).next().is_none()
    }

    /// Whether a body at `point` touches none.
    #[inline]
    pub fn has_room(&self, point: Vec2, level: i8, radius: f32) -> bool {
        let touches =
            |it: &Obstacle| it.covers(point) || it.nearest(point).distance(point) < radius;
        self.is_empty() || !self.near(point, level, radius).any(touches)
    }

    /// `point`, or if a body there would touch an obstacle the nearest point in sight at which it would not.
    pub fn way_out(&self, map: &Map, point: Vec2, level: i8, radius: f32) -> Option<Vec2> {
        /// Metres between the points that are tried along each side, and beyond the body.
        const APART: f32 = 0.5;
        const SPARE: f32 = 0.05;
        if self.has_room(point, level, radius) {
            return Some(point);
        }
        let mut best = (f32::INFINITY, None);
        for [from, to] in self.near(point, level, MARGIN).flat_map(|it| edges(&it.outline)) {
            let out = (from - to).normalize_or_zero().perp() * (radius + SPARE);
            let foot = nearest_on_segment(from, to, point);
            let steps = (1..=8)
                .flat_map(|step| [from, to].map(|end| foot.move_towards(end, step as f32 * APART)));
            for spot in [foot].into_iter().chain(steps).map(|it| it + out) {
                if spot.distance(point) < best.0
                    && self.has_room(spot, level, radius)
                    && map.in_sight(point, spot, level)
                    && !map.walls.within(spot, level, 0.9 * radius)
                {
                    best = (spot.distance(point), Some(spot));
                }
            }
        }
        best.1
    }
}
