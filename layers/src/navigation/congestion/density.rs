//! How many far agents there are to a square metre, and how much that slows them.
//!
//! A sleeper counts as spread evenly along its leg, which is right on average and needs no visit on
//! the way. Legs are short where the crowd is dense, so there the count is sharp.

use super::leg::Leg;
use crate::Body;
use crate::map::{Map, Wall, bounds};
use crate::prefetch::prefetch;
use glam::Vec2;

/// Metres: the side of a cell, unless the map would then have more than [`MOST_CELLS`].
const CELL: f32 = 2.5;
const MOST_CELLS: f32 = 400_000.0;
/// A cell's word holds its walkable share in this many low bits, and its weight above them.
const GROUND_BITS: u32 = 8;
const ALL_GROUND: u32 = (1 << GROUND_BITS) - 1;
/// One person's weight, which any number of points up to [`MOST_POINTS`] divides.
const PERSON: u32 = 840;
const MOST_POINTS: u32 = 8;
/// Metres ahead at which a walker first judges the crowd.
const AHEAD: f32 = 1.5;
/// Below this share of its free speed an agent judges again after [`SHORT_LEG`] seconds.
const CROWDED: f32 = 0.75;
const SHORT_LEG: f32 = 2.5;
/// The share of the free speed at every half a person to a square metre, from none. Beyond the last,
/// the flow stays as it is there.
const PACES: [f32; 8] = [1.0, 0.97, 0.87, 0.72, 0.56, 0.45, 0.37, 0.31];
/// Metres: the radius that those are for. Others take up room as a body with this much round it does.
const USUAL_RADIUS: f32 = 0.2;
const ELBOW_ROOM: f32 = 0.8;

/// The cells of one level.
#[derive(Clone, Copy, Debug, Default)]
struct Raster {
    low: Vec2,
    /// The last cell that has another to its right and above it.
    last: Vec2,
    columns: usize,
    first: usize,
}

#[derive(Debug)]
pub(in crate::navigation) struct Density {
    per_metre: f32,
    /// By level, as a byte. A level with no ground has the first four cells.
    rasters: Vec<Raster>,
    cells: Vec<u32>,
}

impl Raster {
    #[inline(always)]
    fn index(&self, place: Vec2) -> usize {
        let place = place.max(Vec2::ZERO).min(self.last).as_ivec2();
        self.first + place.y as usize * self.columns + place.x as usize
    }
}

impl Density {
    pub(super) fn new(map: &Map) -> Self {
        let mut walls: Vec<&Wall> = map.walls().iter().collect();
        walls.sort_by_key(|wall| wall.level);
        let levels = || walls.chunk_by(|a, b| a.level == b.level);
        let extent = |walls: &[&Wall]| bounds(walls.iter().map(|wall| wall.from));
        let area: f32 =
            levels().map(extent).map(|[low, high]| (high - low).element_product()).sum();
        let side = CELL.max((area / MOST_CELLS).sqrt());
        let rasters = vec![Raster { columns: 2, ..Raster::default() }; 256];
        let mut density = Self { per_metre: side.recip(), rasters, cells: vec![0; 4] };
        for walls in levels() {
            let [low, high] = extent(walls);
            let (low, last) = (low - side, ((high - low) / side).ceil() + 1.0);
            let raster =
                Raster { low, last, columns: last.x as usize + 2, first: density.cells.len() };
            let ground = density.ground(&raster, walls);
            density.cells.reserve_exact(ground.len());
            density.cells.extend(
                ground
                    .iter()
                    .map(|share| (share.clamp(0.0, 1.0) * ALL_GROUND as f32).round() as u32),
            );
            density.rasters[usize::from(walls[0].level as u8)] = raster;
        }
        density
    }

    /// Each cell's walkable share, as a font is rasterised: a wall adds its height in each row to
    /// everything on its right.
    fn ground(&self, raster: &Raster, walls: &[&Wall]) -> Vec<f32> {
        let mut shares = vec![0.0; raster.columns * (raster.last.y as usize + 2)];
        for wall in walls {
            let [from, to] = [wall.from, wall.to].map(|end| (end - raster.low) * self.per_metre);
            let (top, bottom) = (from.y.max(to.y), from.y.min(to.y));
            let x_at = |y: f32| {
                (from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y))
                    .clamp(from.x.min(to.x), from.x.max(to.x))
            };
            for row in (bottom as usize..=top as usize).filter(|_| top > bottom) {
                let [low, high] = [bottom.max(row as f32), top.min(row as f32 + 1.0)];
                let pieces = 1 + (2.0 * (x_at(high) - x_at(low)).abs()) as usize;
                let step = (high - low) / pieces as f32;
                for x in (0..pieces).map(|piece| x_at(low + step * (piece as f32 + 0.5))) {
                    let (cell, entering) =
                        (row * raster.columns + x as usize, step.copysign(from.y - to.y));
                    shares[cell] += entering * (1.0 - x.fract());
                    shares[cell + 1] += entering * x.fract();
                }
            }
        }
        for row in shares.chunks_mut(raster.columns) {
            (1..row.len()).for_each(|cell| row[cell] += row[cell - 1]);
        }
        shares
    }

    /// Changes the cells along a leg by one person in all.
    #[inline]
    pub(super) fn spread(&mut self, leg: [Vec2; 2], level: i8, change: impl Fn(u32, u32) -> u32) {
        let raster = self.rasters[usize::from(level as u8)];
        let [from, to] = leg.map(|end| (end - raster.low) * self.per_metre);
        let points = points(from.distance(to));
        let (step, weight) = ((to - from) / points as f32, (PERSON / points) << GROUND_BITS);
        for point in 0..points {
            let cell = &mut self.cells[raster.index(from + step * (point as f32 + 0.5))];
            *cell = change(*cell, weight);
        }
    }

    /// Asks for the cells along a leg.
    #[inline]
    pub(in crate::navigation) fn prefetch(&self, leg: [Vec2; 2], level: i8) {
        let raster = &self.rasters[usize::from(level as u8)];
        let [from, to] = leg.map(|end| (end - raster.low) * self.per_metre - 0.5);
        let (first, last) = (raster.index(from), raster.index(to));
        let rows = ((to.y - from.y).abs() as usize + 2).min(2 * MOST_POINTS as usize);
        (0..rows).for_each(|row| prefetch(&self.cells, first.min(last) + row * raster.columns));
        prefetch(&self.cells, first.max(last));
    }

    pub(super) fn people(&self) -> Option<usize> {
        let weight: usize = self.cells.iter().map(|cell| (cell >> GROUND_BITS) as usize).sum();
        weight.is_multiple_of(PERSON as usize).then_some(weight / PERSON as usize)
    }

    /// People to a square metre of ground in the four cells round a place, given in cells.
    #[inline(always)]
    fn at(&self, raster: &Raster, place: Vec2) -> f32 {
        let first = raster.index(place - 0.5);
        let (below, above) =
            (&self.cells[first..first + 2], &self.cells[first + raster.columns..][..2]);
        let four = [below[0], below[1], above[0], above[1]];
        let weight: u32 = four.iter().map(|cell| cell >> GROUND_BITS).sum();
        let ground: u32 = four.iter().map(|cell| cell & ALL_GROUND).sum();
        // A sliver of ground would make a crowd of one passer-by.
        let ground = ground.max(ALL_GROUND / 2) as f32 * (PERSON as f32 / ALL_GROUND as f32);
        weight as f32 * self.per_metre * self.per_metre / ground
    }

    /// What the crowd leaves of a `free` leg from `from` towards `aim`. It ends where a crowd begins.
    pub(in crate::navigation) fn slow(
        &self,
        from: Vec2,
        aim: Vec2,
        level: i8,
        body: Body,
        free: Leg,
    ) -> Leg {
        let raster = &self.rasters[usize::from(level as u8)];
        let (start, heading) = (
            (from - raster.low) * self.per_metre,
            (aim - from).normalize_or_zero() * self.per_metre,
        );
        let size = (body.radius + ELBOW_ROOM) / (USUAL_RADIUS + ELBOW_ROOM);
        let pace_at = |metres: f32| pace(self.at(raster, start + heading * metres) * size * size);
        let points = points(free.metres * self.per_metre);
        let (part, part_s) = (free.metres / points as f32, free.seconds / points as f32);
        let mut leg = Leg { metres: 0.0, seconds: 0.0 };
        for point in 0..points {
            let pace = pace_at(part * point as f32 + AHEAD);
            if pace < CROWDED {
                let speed = (body.speed * pace).min(free.speed());
                return if point == 0 {
                    Leg::at(free.metres.min(speed * SHORT_LEG), speed)
                } else {
                    leg
                };
            }
            leg = Leg {
                metres: leg.metres + part,
                seconds: leg.seconds + part_s.max(part / (body.speed * pace)),
            };
        }
        Leg { metres: free.metres, ..leg }
    }
}

/// The points that stand for a leg so many cells long.
#[inline(always)]
fn points(cells: f32) -> u32 {
    ((cells * 0.6) as u32).saturating_add(1).min(MOST_POINTS)
}

#[inline(always)]
fn pace(density: f32) -> f32 {
    let (place, last) = (2.0 * density, PACES.len() - 1);
    match PACES.get(place as usize..place as usize + 2) {
        Some(&[below, above]) => below + (above - below) * (place - (place as usize) as f32),
        _ => PACES[last] * last as f32 / place,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map::{Floor, MapPlan};

    #[test]
    fn the_cells_hold_as_much_ground_as_the_map() {
        let outline =
            [[0.3, 0.0], [41.0, 7.7], [33.0, 30.1], [-5.0, 22.0]].map(Vec2::from).to_vec();
        let hole =
            [[10.0, 10.0], [20.0, 10.0], [20.0, 17.0], [10.0, 17.0]].map(Vec2::from).to_vec();
        let floors = vec![Floor { rings: vec![outline, hole], level: -2, ..Floor::default() }];
        let map = Map::new(MapPlan { floors, ..MapPlan::default() }).unwrap();
        let ground: u32 = Density::new(&map).cells.iter().sum();
        let area = f64::from(ground as f32 / ALL_GROUND as f32 * CELL * CELL);
        assert!((area / map.walkable_area() - 1.0).abs() < 0.005, "{area}");
    }
}
