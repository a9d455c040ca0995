//! Storeys, stairs and ramps drawn as polygons with heights. Their outlines stay exact.

use super::buckets::{Buckets, bounds};
use super::mesh::triangles;
use super::outline::{areas, edges, encloses, polygon};
use super::{Area, Floor, Landing, MapPlan, Patch, Surface, nearest_on_segment};
use crate::Problem;
use geo::{BooleanOps, MultiPolygon, unary_union};
use glam::{Vec2, Vec3};

/// Metres between two heights at one point within which they are one ground.
const STEP: f32 = 0.25;
/// Metres under stairs or a floor within which nobody can walk.
const HEADROOM: f32 = 1.8;
/// Metres between the points of an outline at which its neighbours are looked for.
const SAMPLING: f32 = 0.25;
const MOST_SAMPLES: f32 = 2e7;
const MOST_PAIRS: usize = 200_000;
/// Metres by which stairs reach onto a floor that they join, and between landings there.
const APRON: f32 = 2.0;
const APART: f32 = 1.5;
/// Metres along a side of a cell of heights, until a level has more than `USUAL_CELLS`.
const FINEST: f32 = 0.2;
const USUAL_CELLS: f32 = 4e6;

/// A walkable polygon whose corners have heights.
#[derive(Clone, Debug)]
pub struct Storey {
    /// The outline, then the holes, in metres.
    pub rings: Vec<Vec<Vec3>>,
    /// With none, it takes the lowest that is free.
    pub level: Option<i8>,
    /// A mask over the plan's tags.
    pub tags: u32,
}

struct Piece {
    floor: Floor,
    bounds: [Vec2; 2],
    /// Its triangles if it slopes, or else none.
    slopes: Vec<[Vec3; 3]>,
    /// Of its first corner.
    height: f32,
    owned: bool,
}

/// The height of a triangle's plane at a point, and the metres from the triangle to the point.
fn on_plane([a, b, c]: [Vec3; 3], point: Vec2) -> (f32, f32) {
    let normal = (b - a).cross(c - a);
    let sides = [[a, b], [b, c], [c, a]].map(|side| side.map(Vec3::truncate));
    let outside = sides.into_iter().filter(|[from, to]| (to - from).perp_dot(point - from) < 0.0);
    let feet = outside.map(|[from, to]| nearest_on_segment(from, to, point));
    let foot = feet.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point))).unwrap_or(point);
    (a.z - normal.truncate().dot(foot - a.truncate()) / normal.z.max(1e-9), foot.distance(point))
}

impl Piece {
    fn new(storey: &Storey) -> Result<Self, Problem> {
        let rings: Vec<Vec<Vec2>> =
            storey.rings.iter().map(|ring| ring.iter().map(|it| it.truncate()).collect()).collect();
        let corners = || storey.rings.iter().flatten();
        let (height, mut slopes) = (storey.rings[0][0].z, Vec::new());
        if corners().any(|corner| corner.z != height) {
            let key = |point: Vec2| point.to_array().map(|it| (it + 0.0).to_bits());
            let heights: std::collections::BTreeMap<_, _> =
                corners().map(|it| (key(it.truncate()), it.z)).collect();
            let (points, faces) = triangles(&Area { level: 0, rings: rings.clone() })?;
            let corner = |at: u32| {
                points[at as usize]
                    .extend(heights.get(&key(points[at as usize])).copied().unwrap_or(height))
            };
            slopes.extend(faces.into_iter().map(|face| face.map(corner)));
        }
        let floor = Floor {
            rings,
            level: storey.level.unwrap_or(0),
            tags: storey.tags,
            ..Floor::default()
        };
        Ok(Self {
            bounds: bounds(floor.rings[0].iter().copied()),
            floor,
            slopes,
            height,
            owned: true,
        })
    }

    fn height_at(&self, point: Vec2) -> f32 {
        let planes = self.slopes.iter().map(|&slope| on_plane(slope, point));
        planes.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(self.height, |plane| plane.0)
    }

    /// Points just outside each side, each with the metres by which `other` lies higher, if it is there.
    fn rises_to(&self, other: &Self) -> impl Iterator<Item = (Vec2, Vec<(Vec2, Option<f32>)>)> {
        let rings = areas(&MultiPolygon(vec![polygon(&self.floor.rings)]), 0)
            .into_iter()
            .flat_map(|area| area.rings);
        let sides: Vec<[Vec2; 2]> =
            rings.flat_map(|ring| edges(&ring).collect::<Vec<_>>()).collect();
        sides.into_iter().map(move |[from, to]| {
            let (outward, parts) =
                (-(to - from).normalize_or_zero().perp(), (from.distance(to) / SAMPLING).ceil());
            let rise = |point: Vec2| {
                let beyond = point + outward * 0.04;
                let is_there = beyond.clamp(other.bounds[0], other.bounds[1]) == beyond
                    && encloses(&other.floor.rings, beyond);
                (point, is_there.then(|| other.height_at(point) - self.height_at(point)))
            };
            (
                outward,
                (0..parts as u32)
                    .map(|part| rise(from.lerp(to, (part as f32 + 0.5) / parts)))
                    .collect(),
            )
        })
    }

    /// Whether the two touch or overlap at different heights, and so cannot share a level.
    fn clashes(&self, other: &Self) -> bool {
        let is_apart = |a: &Self, b: &Self| {
            a.rises_to(b)
                .flat_map(|side| side.1)
                .any(|(_, rise)| rise.is_some_and(|rise| rise.abs() > STEP))
        };
        let is_over = || {
            let both =
                areas(&polygon(&self.floor.rings).intersection(&polygon(&other.floor.rings)), 0);
            both.iter()
                .flat_map(|area| &area.rings[0])
                .any(|&it| (self.height_at(it) - other.height_at(it)).abs() > STEP)
        };
        let are_alike = self.slopes.is_empty()
            && other.slopes.is_empty()
            && (self.height - other.height).abs() <= STEP;
        !are_alike && (is_over() || is_apart(self, other))
    }

    /// The parts of its slopes that are too near a flat floor at `height` for both to be walked on.
    fn without_headroom(&self, height: f32) -> MultiPolygon {
        let clip = |corners: Vec<Vec3>, (limit, sign): (f32, f32)| -> Vec<Vec3> {
            let depth = |point: Vec3| (point.z - limit) * sign;
            let sides = corners.iter().zip(corners.iter().cycle().skip(1));
            let kept = sides.flat_map(|(&a, &b)| {
                [
                    (depth(a) >= 0.0).then_some(a),
                    (depth(a) * depth(b) < 0.0)
                        .then(|| a.lerp(b, depth(a) / (depth(a) - depth(b)))),
                ]
            });
            kept.flatten().collect()
        };
        let bands = [[height + 0.02, height + HEADROOM], [height - HEADROOM, height - 0.02]];
        let parts = self.slopes.iter().flat_map(|slope| {
            bands.map(|[low, high]| {
                [(low, 1.0), (high, -1.0)].into_iter().fold(slope.to_vec(), clip)
            })
        });
        let parts = parts
            .filter(|part| part.len() >= 3)
            .map(|part| polygon(&[part.into_iter().map(Vec3::truncate).collect()]));
        unary_union(&parts.collect::<Vec<_>>())
    }

    /// Where its sides meet `other` at one height, adds ground of `other` to its own level, and landings.
    fn join(
        &self,
        other: &Self,
        ground: &MultiPolygon,
        aprons: &mut Vec<Self>,
        plan: &mut MapPlan,
    ) {
        let levels = [self.floor.level, other.floor.level];
        for (outward, points) in self.rises_to(other) {
            let joins = |it: &(Vec2, Option<f32>)| it.1.is_some_and(|rise| rise.abs() <= STEP);
            for run in points
                .chunk_by(|a, b| joins(a) == joins(b))
                .filter(|run| run.len() >= 2 && joins(&run[0]))
            {
                let (first, last) = (run[0].0, run[run.len() - 1].0);
                let half = (run[1].0 - first) / 2.0;
                // The sides of a flight are within a step of the floor at its foot, and are no way on.
                if (run[0].1.unwrap_or(0.0) - run[run.len() - 1].1.unwrap_or(0.0)).abs()
                    > STEP / 4.0
                    && run.len() < 6
                {
                    continue;
                }
                let (from, to) = (first - half, last + half);
                let strip = |wing: Vec2, depths: [f32; 2]| {
                    let [near, far] = depths.map(|depth| outward * depth);
                    polygon(&[vec![
                        from - wing + near,
                        to + wing + near,
                        to + wing + far,
                        from - wing + far,
                    ]])
                };
                let wing = half.normalize_or_zero() * (APRON / 2.0);
                let apron = strip(wing, [0.0, APRON])
                    .intersection(ground)
                    .union(&strip(Vec2::ZERO, [-0.05, 0.1]));
                for Area { rings, level } in areas(&apron, levels[0]) {
                    let (bounds, slopes) = (bounds(rings[0].iter().copied()), other.slopes.clone());
                    let floor = Floor { rings, level, tags: other.floor.tags, ..Floor::default() };
                    aprons.push(Self { floor, bounds, slopes, height: other.height, owned: false });
                }
                let count = (from.distance(to) / APART).ceil();
                let points = (0..count as u32).map(|at| from.lerp(to, (at as f32 + 0.5) / count));
                let onto = |point: Vec2| {
                    [0.9, 0.5, 0.25].into_iter().map(move |metres| {
                        (point + outward * metres, point + outward * (metres + 0.25))
                    })
                };
                let points = points
                    .filter_map(|point| onto(point).find(|it| encloses(&other.floor.rings, it.1)));
                plan.landings.extend(points.map(|(point, _)| Landing {
                    point,
                    levels,
                    ..Landing::default()
                }));
            }
        }
    }
}

impl MapPlan {
    /// Adds floors with their heights. Those that meet at one height are joined, and a floor loses what
    /// stairs leave no headroom over or under. An error comes with the index of the storey at fault.
    #[doc(hidden)]
    pub fn add_storeys(&mut self, storeys: &[Storey]) -> Result<(), (usize, Problem)> {
        let pieces = storeys
            .iter()
            .enumerate()
            .map(|(at, it)| Piece::new(it).map_err(|problem| (at, problem)));
        let mut pieces: Vec<Piece> = pieces.collect::<Result<_, _>>()?;
        let neighbours = neighbours(&pieces).map_err(|problem| (0, problem))?;
        take_levels(storeys, &mut pieces, &neighbours)?;

        let grounds: Vec<MultiPolygon> = (pieces.iter().zip(&neighbours))
            .map(|(piece, neighbours)| {
                let others = neighbours
                    .iter()
                    .map(|&it| &pieces[it])
                    .filter(|it| it.floor.level != piece.floor.level);
                let cuts = others.filter(|it| piece.slopes.is_empty() && !it.slopes.is_empty());
                cuts.fold(MultiPolygon(vec![polygon(&piece.floor.rings)]), |ground, it| {
                    ground.difference(&it.without_headroom(piece.height))
                })
            })
            .collect();
        let mut aprons = Vec::new();
        for (at, (piece, neighbours)) in pieces.iter().zip(&neighbours).enumerate() {
            let reaches = |&&other: &&usize| {
                pieces[other].floor.level != piece.floor.level
                    && (pieces[other].slopes.is_empty(), other) > (piece.slopes.is_empty(), at)
            };
            neighbours
                .iter()
                .filter(reaches)
                .for_each(|&it| piece.join(&pieces[it], &grounds[it], &mut aprons, self));
            let parts = areas(&grounds[at], piece.floor.level).into_iter();
            self.floors
                .extend(parts.map(|part| Floor { rings: part.rings, ..piece.floor.clone() }));
        }
        self.floors.extend(aprons.iter().map(|apron| apron.floor.clone()));
        pieces.extend(aprons);
        pieces.sort_by_key(|piece| piece.floor.level);
        self.surfaces.extend(pieces.chunk_by(|a, b| a.floor.level == b.floor.level).map(surface));
        Ok(())
    }
}

/// For each piece, the others whose boxes touch its own, unless both are flat at one height and level.
fn neighbours(pieces: &[Piece]) -> Result<Vec<Vec<usize>>, Problem> {
    let extent = |at: usize| {
        let margin = if pieces[at].slopes.is_empty() { 0.05 } else { APRON };
        [pieces[at].bounds[0] - margin, pieces[at].bounds[1] + margin]
    };
    let (index, mut pairs, mut samples) = (Buckets::new(pieces.len(), extent, |_, _| 0.0), 0, 0.0);
    let of = |(at, piece): (usize, &Piece)| {
        let [low, high] = extent(at);
        let is_alike = |it: &Piece| {
            it.slopes.is_empty()
                && piece.slopes.is_empty()
                && (it.height, it.floor.level) == (piece.height, piece.floor.level)
        };
        let touches = |&other: &usize| {
            extent(other)[0].cmple(high).all() && extent(other)[1].cmpge(low).all()
        };
        let near = index.near(low.midpoint(high), (high - low).max_element() / 2.0);
        let mut near: Vec<usize> =
            near.filter(|&it| it != at && !is_alike(&pieces[it])).filter(touches).collect();
        near.sort_unstable();
        near.dedup();
        let length: f32 =
            piece.floor.rings.iter().flat_map(|ring| edges(ring)).map(|[a, b]| a.distance(b)).sum();
        let corners = |it: &Piece| it.floor.rings.iter().map(Vec::len).sum::<usize>() as f32;
        samples += near
            .iter()
            .map(|&it| length / SAMPLING * (1.0 + (corners(piece) + corners(&pieces[it])) / 200.0))
            .sum::<f32>();
        pairs += near.len();
        (pairs <= MOST_PAIRS && samples <= MOST_SAMPLES).then_some(near)
    };
    let cause =
        "too many floors at different heights lie near each other; give the level as a mesh";
    pieces.iter().enumerate().map(of).collect::<Option<_>>().ok_or_else(|| Problem::new(cause))
}

/// Given levels come first, then the flat from the bottom up, then slopes.
fn take_levels(
    storeys: &[Storey],
    pieces: &mut [Piece],
    neighbours: &[Vec<usize>],
) -> Result<(), (usize, Problem)> {
    let mut order: Vec<usize> = (0..pieces.len()).collect();
    let kind = |at: usize| (storeys[at].level.is_none(), !pieces[at].slopes.is_empty());
    order.sort_by(|&a, &b| {
        kind(a).cmp(&kind(b)).then(pieces[a].height.total_cmp(&pieces[b].height))
    });
    let (mut is_placed, mut has_storey) = (vec![false; pieces.len()], [false; 128]);
    for at in order {
        let placed = neighbours[at].iter().filter(|&&it| is_placed[it]);
        let (clashing, joining): (Vec<usize>, Vec<usize>) =
            placed.partition(|&&it| pieces[at].clashes(&pieces[it]));
        let is_free = |level: &i8| clashing.iter().all(|&it| pieces[it].floor.level != *level);
        // Stairs that reach onto other floors need a level on which they are alone.
        let is_alone = |level: &i8| {
            !has_storey[*level as usize]
                && joining.iter().chain(&clashing).all(|&it| pieces[it].floor.level != *level)
        };
        let first = joining.first().map_or(0, |&it| pieces[it].floor.level);
        let level = match storeys[at].level {
            Some(level) => Some(level).filter(is_free),
            None if pieces[at].slopes.is_empty() => (0..=i8::MAX).find(is_free),
            None if clashing.is_empty()
                && joining.iter().all(|&it| pieces[it].floor.level == first) =>
            {
                Some(first)
            }
            None => (0..=i8::MAX).find(is_alone),
        };
        let cause = "this floor meets another of its `level` at a different height; give it a level of its own";
        let level = level.ok_or_else(|| (at, Problem::new(cause)))?;
        if let Some(has) =
            has_storey.get_mut(level as usize).filter(|_| pieces[at].slopes.is_empty())
        {
            *has = true;
        }
        (pieces[at].floor.level, is_placed[at]) = (level, true);
    }
    Ok(())
}

/// The heights of the pieces of one level. Each reaches a little beyond its outline.
fn surface(pieces: &[Piece]) -> Surface {
    let (level, height) = (pieces[0].floor.level, pieces[0].height);
    if pieces.iter().all(|it| it.owned && it.slopes.is_empty() && it.height == height) {
        return Surface::flat(level, height);
    }
    let [low, high] = bounds(pieces.iter().flat_map(|piece| piece.bounds));
    let side = ((high - low).element_product() / USUAL_CELLS).sqrt().clamp(FINEST, 10.0);
    let (low, size) = (low - side, ((high - low) / side + 3.0).as_uvec2());
    let mut cells = vec![(0.75 * side, None); size.element_product() as usize];
    for piece in pieces {
        let flat = triangles(&Area { level, rings: piece.floor.rings.clone() }).unwrap_or_default();
        for face in flat.1 {
            let corners = face.map(|at| flat.0[at as usize]);
            let slope = corners.map(|it| it.extend(piece.height_at(it)));
            let [first, last] = bounds(corners).map(|it| ((it - low) / side).as_uvec2());
            for (x, y) in (first.y.saturating_sub(1)..=last.y + 1)
                .flat_map(|y| (first.x.saturating_sub(1)..=last.x + 1).map(move |x| (x, y)))
            {
                let (height, metres) =
                    on_plane(slope, low + (Vec2::new(x as f32, y as f32) + 0.5) * side);
                if let Some(cell) =
                    cells.get_mut((y * size.x + x) as usize).filter(|cell| metres < cell.0)
                {
                    *cell = (metres, Some(Patch { height, owned: piece.owned }));
                }
            }
        }
    }
    Surface::raster(
        level,
        low,
        side,
        size.x,
        &cells.into_iter().map(|cell| cell.1).collect::<Vec<_>>(),
    )
}
