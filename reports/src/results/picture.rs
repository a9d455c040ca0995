//! A small picture of a map with its crowd: the whole of it, and a busy corner.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Grid steps along a view's longer side.
pub(crate) const VIEW_STEPS: f32 = 1600.0;
const CLOSE_UP_M: f32 = 45.0;
const MOST_PEOPLE: usize = 4000;
const MOST_PLACES: usize = 500;
const MOST_CORNERS: usize = 24_000;

/// One agent in a [`Scene`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Person {
    /// Metres.
    pub position: [f32; 2],
    /// Metres.
    pub radius: f32,
    /// Under way, not standing.
    pub walking: bool,
}

/// A moment of a run at full size, in metres, with y to the north.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// The [`Combination::scenario`](super::Combination::scenario).
    pub scenario: String,
    /// Simulated seconds since time zero.
    pub time_s: f64,
    /// The credit that the map's licence asks for.
    pub credit: Option<String>,
    /// Walkable areas, each an outline followed by its holes.
    pub areas: Vec<Vec<Vec<[f32; 2]>>>,
    /// Cafés, benches and so on.
    pub places: Vec<[f32; 2]>,
    /// Everyone.
    pub crowd: Vec<Person>,
}

/// A [`Scene`] reduced to at most a few hundred kilobytes. A results file keeps one per scenario.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub(crate) scenario: String,
    pub(crate) agents: u64,
    pub(crate) time_s: f64,
    pub(crate) credit: Option<String>,
    pub(crate) whole: View,
    pub(crate) close_up: Option<View>,
}

/// A rectangle of the map on a grid whose origin is its south-west corner.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct View {
    pub(crate) origin_m: [f32; 2],
    pub(crate) size_m: [f32; 2],
    pub(crate) radius_m: f32,
    /// Agents inside the rectangle, drawn or not.
    pub(crate) agents: u64,
    pub(crate) areas: Vec<Vec<Vec<[i16; 2]>>>,
    pub(crate) places: Vec<[i16; 2]>,
    pub(crate) walking: Vec<[i16; 2]>,
    pub(crate) standing: Vec<[i16; 2]>,
}

impl Picture {
    /// The crowd that shows best. Of several pictures of one map, a report draws the nearest.
    pub const BEST_CROWD: u64 = 3000;

    /// Reduces a scene.
    pub fn new(scene: &Scene) -> Self {
        let (origin, size) = bounds(scene);
        let close_up = (size[0].max(size[1]) > 3.0 * CLOSE_UP_M)
            .then(|| busy_corner(&scene.crowd))
            .flatten()
            .map(|origin| View::new(scene, origin, [CLOSE_UP_M; 2]));
        Self {
            scenario: scene.scenario.clone(),
            agents: scene.crowd.len() as u64,
            time_s: scene.time_s,
            credit: scene.credit.clone(),
            whole: View::new(scene, origin, size),
            close_up,
        }
    }

    /// The scenario that it shows.
    pub fn scenario(&self) -> &str {
        &self.scenario
    }
}

fn bounds(scene: &Scene) -> ([f32; 2], [f32; 2]) {
    let people = scene.crowd.iter().map(|person| &person.position);
    let (mut low, mut high) = ([f32::MAX; 2], [f32::MIN; 2]);
    for point in scene.areas.iter().flatten().flatten().chain(people) {
        low = [low[0].min(point[0]), low[1].min(point[1])];
        high = [high[0].max(point[0]), high[1].max(point[1])];
    }
    if low[0] > high[0] {
        return ([0.0; 2], [1.0; 2]);
    }
    let margin = 0.02 * (high[0] - low[0]).max(high[1] - low[1]).max(1.0);
    (low.map(|v| v - margin), [0, 1].map(|axis| high[axis] - low[axis] + 2.0 * margin))
}

/// The origin of the close-up. It is centred on the small square that holds most agents, which is
/// usually a junction or a queue.
fn busy_corner(crowd: &[Person]) -> Option<[f32; 2]> {
    let side = CLOSE_UP_M / 3.0;
    let mut squares = BTreeMap::<[i32; 2], u32>::new();
    for person in crowd {
        *squares.entry(person.position.map(|v| (v / side).floor() as i32)).or_default() += 1;
    }
    let (square, _) = squares.into_iter().max_by_key(|&(_, count)| count)?;
    Some(square.map(|index| (index as f32 - 1.0) * side))
}

impl View {
    fn new(scene: &Scene, origin_m: [f32; 2], size_m: [f32; 2]) -> Self {
        let scale = VIEW_STEPS / size_m[0].max(size_m[1]);
        let to_grid = |point: [f32; 2]| [0, 1].map(|axis| (point[axis] - origin_m[axis]) * scale);
        let limit = size_m.map(|side| side * scale);
        let inside = |point: &[f32; 2]| (0..2).all(|a| (0.0..=limit[a]).contains(&point[a]));
        let seen: Vec<&Person> =
            scene.crowd.iter().filter(|person| inside(&to_grid(person.position))).collect();
        let people = |walking: bool| {
            let kept = seen.iter().step_by(seen.len().div_ceil(MOST_PEOPLE).max(1));
            kept.filter(|p| p.walking == walking).map(|p| snap(to_grid(p.position))).collect()
        };
        let places: Vec<_> = scene.places.iter().map(|&p| to_grid(p)).filter(inside).collect();
        let every = places.len().div_ceil(MOST_PLACES).max(1);
        let clipped =
            |ring: &Vec<[f32; 2]>| clip(ring.iter().map(|&p| to_grid(p)).collect(), limit);
        let areas = scene.areas.iter().map(|area| area.iter().map(clipped).collect()).collect();
        Self {
            origin_m,
            size_m,
            radius_m: seen.iter().map(|p| p.radius).sum::<f32>() / seen.len().max(1) as f32,
            agents: seen.len() as u64,
            areas: reduce(areas),
            places: places.into_iter().step_by(every).map(snap).collect(),
            walking: people(true),
            standing: people(false),
        }
    }
}

fn snap(point: [f32; 2]) -> [i16; 2] {
    point.map(|v| v.round() as i16)
}

/// Sutherland and Hodgman's clipping of a ring to the rectangle from the origin to `limit`.
fn clip(mut ring: Vec<[f32; 2]>, limit: [f32; 2]) -> Vec<[f32; 2]> {
    for (axis, edge, sign) in
        [(0, 0.0, 1.0), (0, limit[0], -1.0), (1, 0.0, 1.0), (1, limit[1], -1.0)]
    {
        let depth = |point: [f32; 2]| (point[axis] - edge) * sign;
        let mut kept = Vec::new();
        for (index, &from) in ring.iter().enumerate() {
            let to = ring[(index + 1) % ring.len()];
            if depth(from) >= 0.0 {
                kept.push(from);
            }
            if (depth(from) >= 0.0) != (depth(to) >= 0.0) {
                let along = depth(from) / (depth(from) - depth(to));
                kept.push([0, 1].map(|a| from[a] + along * (to[a] - from[a])));
            }
        }
        ring = kept;
    }
    ring
}

/// Simplifies rings ever more coarsely until their corners fit the allowance.
fn reduce(areas: Vec<Vec<Vec<[f32; 2]>>>) -> Vec<Vec<Vec<[i16; 2]>>> {
    let mut tolerance = 0.6;
    loop {
        let rings = |area: &Vec<Vec<[f32; 2]>>| -> Vec<Vec<[i16; 2]>> {
            let simplified = area.iter().map(|ring| simplify(ring, tolerance));
            simplified.filter(|ring| ring.len() >= 3).collect()
        };
        let reduced: Vec<_> = areas.iter().map(rings).filter(|area| !area.is_empty()).collect();
        let corners: usize = reduced.iter().flatten().map(Vec::len).sum();
        if corners <= MOST_CORNERS || tolerance > VIEW_STEPS {
            return reduced;
        }
        tolerance *= 1.5;
    }
}

/// Douglas and Peucker's simplification, with the first corner fixed.
fn simplify(ring: &[[f32; 2]], tolerance: f32) -> Vec<[i16; 2]> {
    let mut kept = Vec::new();
    let mut spans = if ring.is_empty() { vec![] } else { vec![(0, ring.len())] };
    while let Some((first, last)) = spans.pop() {
        let gap =
            |index: usize| distance_to_edge(ring[index], ring[first], ring[last % ring.len()]);
        match (first + 1..last).max_by(|&a, &b| gap(a).total_cmp(&gap(b))) {
            Some(far) if gap(far) > tolerance => spans.extend([(far, last), (first, far)]),
            _ => kept.push(snap(ring[first])),
        }
    }
    kept
}

fn distance_to_edge(point: [f32; 2], from: [f32; 2], to: [f32; 2]) -> f32 {
    let ([x, y], [dx, dy]) = ([0, 1].map(|a| point[a] - from[a]), [0, 1].map(|a| to[a] - from[a]));
    let along = ((x * dx + y * dy) / (dx * dx + dy * dy).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    (x - along * dx).hypot(y - along * dy)
}
