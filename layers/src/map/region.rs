//! The walkable part of a polygon that a user drew: a start area or an exit.

use super::buckets::bounds;
use super::outline::{self, edges, encloses};
use super::{Area, CLEARANCE, Map, nearest_on_segment};
use geo::{BooleanOps, MultiPolygon};
use glam::Vec2;

/// A part of the walkable area.
#[derive(Clone, Debug)]
pub struct Region {
    rings: Vec<Vec<Vec2>>,
    /// The part well inside it, to aim at.
    core: Vec<Area>,
    bounds: [Vec2; 2],
    size: f64,
}

impl Region {
    /// What is walkable on `level` and inside an odd number of `rings`; `None` if nothing is.
    pub fn new(map: &Map, rings: &[Vec<Vec2>], level: i8) -> Option<Self> {
        let sane = |point: &Vec2| point.abs().max_element() <= 1e6 && point.is_finite();
        if !rings.iter().all(|ring| ring.len() >= 3 && ring.iter().all(sane)) {
            return None;
        }
        let drawn = rings.iter().map(|ring| outline::polygon(std::slice::from_ref(ring)));
        let ground = map.areas().iter().filter(|area| area.level == level);
        let ground = MultiPolygon(ground.map(|area| outline::polygon(&area.rings)).collect());
        let parts = outline::areas(&MultiPolygon(drawn.collect()).intersection(&ground), level);
        let core = [CLEARANCE + 0.06, 0.02]
            .into_iter()
            .map(|margin| parts.iter().flat_map(|part| part.shrunk(margin)).collect::<Vec<_>>())
            .find(|core| !core.is_empty())?;
        let flat = |areas: Vec<Area>| areas.into_iter().flat_map(|area| area.rings).collect();
        Some(Self {
            size: parts.iter().map(Area::size).sum(),
            bounds: bounds(parts.iter().flat_map(|part| part.rings[0].iter().copied())),
            rings: flat(parts),
            core,
        })
    }

    /// Square metres.
    pub fn size(&self) -> f64 {
        self.size
    }

    /// Its lowest and highest corner.
    pub fn bounds(&self) -> [Vec2; 2] {
        self.bounds
    }

    /// Whether `point` is in it.
    #[inline]
    pub fn contains(&self, point: Vec2) -> bool {
        let [low, high] = self.bounds;
        point.cmpge(low).all() && point.cmple(high).all() && encloses(&self.rings, point)
    }

    /// The point to walk at from `from` to get into it.
    pub fn entrance(&self, from: Vec2) -> Vec2 {
        let nearer =
            |a: &Vec2, b: &Vec2| a.distance_squared(from).total_cmp(&b.distance_squared(from));
        self.entrances(from).min_by(nearer).unwrap_or(from)
    }

    /// The same for each of its separate parts.
    pub(crate) fn entrances(&self, from: Vec2) -> impl Iterator<Item = Vec2> {
        self.core.iter().filter_map(move |part| {
            let points = part
                .rings
                .iter()
                .flat_map(|ring| edges(ring))
                .map(|[a, b]| nearest_on_segment(a, b, from));
            points.min_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)))
        })
    }
}
