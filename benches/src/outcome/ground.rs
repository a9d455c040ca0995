//! The checks' own point-in-polygon test, over the outlines of the walkable areas.

use glam::{DVec2, Vec2};
use std::collections::HashMap;

/// Metres.
const CELL: f64 = 8.0;
/// Where a cell's probe sits in it: off any round coordinate, and so off any wall.
const PROBE: DVec2 = DVec2::new(0.501_234_567_891, 0.498_765_432_193);
/// Metres. A centre this near an outline is on it, as far as `f32` can tell.
const ON_THE_LINE: f64 = 0.001;

type Edge = [DVec2; 2];

/// Cells are worked out when first asked for, so the cost follows the crowd and not the map.
#[derive(Debug, Default)]
pub(crate) struct Ground {
    edges: Vec<[Vec2; 2]>,
    /// The edges that reach into each row of cells, by level and row.
    rows: HashMap<(i8, i32), Vec<u32>>,
    cells: HashMap<(i8, i32, i32), Cell>,
    /// The edges of each cell in turn.
    listed: Vec<u32>,
}

#[derive(Debug)]
struct Cell {
    probe_inside: bool,
    /// Its part of [`Ground::listed`].
    edges: [u32; 2],
}

impl Cell {
    /// Lists the edges of its row that reach into it.
    fn new(
        corner: DVec2,
        in_row: &[u32],
        edge: impl Fn(&u32) -> Edge,
        listed: &mut Vec<u32>,
    ) -> Self {
        let (probe, first) = (corner + PROBE * CELL, listed.len() as u32);
        let to_the_right = in_row.iter().map(&edge).filter(|[from, to]| {
            (from.y > probe.y) != (to.y > probe.y)
                && from.x + (probe.y - from.y) / (to.y - from.y) * (to.x - from.x) > probe.x
        });
        listed.extend(in_row.iter().filter(|number| {
            let [from, to] = edge(number);
            from.x.max(to.x) >= corner.x - ON_THE_LINE
                && from.x.min(to.x) <= corner.x + CELL + ON_THE_LINE
        }));
        Self { probe_inside: to_the_right.count() % 2 == 1, edges: [first, listed.len() as u32] }
    }
}

impl Ground {
    /// Takes every outline and hole with its level. Areas on one level must not overlap.
    pub(crate) fn new<'a>(rings: impl IntoIterator<Item = (i8, &'a [Vec2])>) -> Self {
        let mut ground = Self::default();
        for (level, ring) in rings {
            for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                let [low, high] = [from.y.min(to.y), from.y.max(to.y)].map(f64::from);
                for row in index(low - ON_THE_LINE)..=index(high + ON_THE_LINE) {
                    ground.rows.entry((level, row)).or_default().push(ground.edges.len() as u32);
                }
                ground.edges.push([from, to]);
            }
        }
        ground
    }

    pub(crate) fn contains(&mut self, point: Vec2, level: i8) -> bool {
        let point = point.as_dvec2();
        let (column, row) = (index(point.x), index(point.y));
        let corner = DVec2::new(f64::from(column), f64::from(row)) * CELL;
        let probe = corner + PROBE * CELL;
        let edge = |&number: &u32| self.edges[number as usize].map(|end| end.as_dvec2());
        let cell = self.cells.entry((level, column, row)).or_insert_with(|| {
            let in_row = self.rows.get(&(level, row)).map_or(&[][..], Vec::as_slice);
            Cell::new(corner, in_row, edge, &mut self.listed)
        });
        let mut near = self.listed[cell.edges[0] as usize..cell.edges[1] as usize].iter().map(edge);
        let crossings = near.clone().filter(|&edge| cross([probe, point], edge)).count();
        let inside = cell.probe_inside ^ (crossings % 2 == 1);
        point.is_finite() && (inside || near.any(|edge| touches(point, edge)))
    }
}

fn index(metres: f64) -> i32 {
    (metres / CELL).floor() as i32
}

fn cross(a: Edge, b: Edge) -> bool {
    let left_of = |[from, to]: Edge, point: DVec2| (to - from).perp_dot(point - from) > 0.0;
    left_of(a, b[0]) != left_of(a, b[1]) && left_of(b, a[0]) != left_of(b, a[1])
}

fn touches(point: DVec2, [from, to]: Edge) -> bool {
    let along = ((point - from).dot(to - from) / (to - from).length_squared()).clamp(0.0, 1.0);
    from.lerp(to, along).distance(point) <= ON_THE_LINE
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use geo::Contains;
    use throng_layers::Random;

    pub(crate) fn rectangle(low: [f32; 2], high: [f32; 2]) -> [Vec2; 4] {
        [low, [high[0], low[1]], high, [low[0], high[1]]].map(Vec2::from)
    }

    #[test]
    fn holes_other_levels_and_nan_are_outside_and_the_outline_is_inside() {
        let (room, pillar) = (rectangle([0.0; 2], [20.0; 2]), rectangle([8.0; 2], [9.0; 2]));
        let mut ground = Ground::new([(0, &room[..]), (0, &pillar[..])]);
        for inside in [[1.0, 1.0], [7.99, 8.5], [20.0, 20.0], [0.0, 4.0]] {
            assert!(ground.contains(inside.into(), 0), "{inside:?}");
        }
        for outside in [[8.5, 8.5], [20.01, 3.0], [-500.0, 3.0], [f32::NAN, 1.0]] {
            assert!(!ground.contains(outside.into(), 0), "{outside:?}");
        }
        assert!(!ground.contains(Vec2::ONE, 1));
    }

    #[test]
    fn it_agrees_with_geo_on_random_stars() {
        let mut random = Random::keyed(1, "ground", &[]);
        for _ in 0..20 {
            let ring: Vec<Vec2> = (0..40)
                .map(|corner| Vec2::from_angle(corner as f32 * 0.157) * random.between(3.0, 30.0))
                .collect();
            let outline: Vec<_> = ring.iter().map(|corner| (corner.x, corner.y)).collect();
            let star = geo::Polygon::new(outline.into(), Vec::new());
            let mut ground = Ground::new([(0, &ring[..])]);
            let wrong = (0..500).map(|_| random.in_disc() * 32.0).filter(|&point| {
                ground.contains(point, 0) != star.contains(&geo::Point::new(point.x, point.y))
            });
            // One point may fall within the millimetre that counts as on the line.
            assert!(wrong.count() <= 1);
        }
    }
}
