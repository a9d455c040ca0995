//! Random walkable points, clear of walls and off the road.

use super::Map;
use crate::Random;
use glam::Vec2;

/// Metres from a wall: room for a body of the default radius, and a little more.
const MARGIN: f32 = 0.3;

pub(super) fn running_areas(map: &Map) -> Vec<f32> {
    let streets =
        map.plan.streets.iter().zip(map.lanes()).map(|(street, lane)| match street.signal {
            Some(_) => 0.0,
            None => lane.length.max(0.01) * lane.width,
        });
    let cells = (0..).zip(&map.mesh.cells).map(|(at, cell)| {
        let is_off = |main| map.graph.island(map.graph.across(at).start) != main;
        if map.main_island.is_some_and(is_off) { 0.0 } else { cell.size().max(0.0) }
    });
    let sizes = streets.chain(cells);
    let running = sizes.scan(0.0_f64, |total, size| {
        *total += f64::from(size);
        Some(*total as f32)
    });
    running.collect()
}

impl Map {
    /// A point and its level, evenly spread over the streets and floors. Signalled crossings are
    /// left out.
    pub fn random_point(&self, random: &mut Random) -> (Vec2, i8) {
        // Ground that two levels hold would be drawn twice as often.
        let mut spots = std::iter::repeat_with(|| self.any_point(random)).take(16).enumerate();
        let found = spots.find(|&(tries, (point, level))| tries == 15 || self.owns(point, level));
        found.unwrap_or_default().1
    }

    /// [`Self::random_point_near`] on any level with a height, for someone at `from` to walk to.
    pub(crate) fn random_spot_near(
        &self,
        centre: Vec2,
        from: (Vec2, i8),
        radius: f32,
        random: &mut Random,
    ) -> Option<(Vec2, i8)> {
        const TRIES: usize = 12;
        if self.has_heights() {
            let island = self.island(from.0, from.1);
            let is_good = |&(point, level): &(Vec2, i8)| {
                point.distance(centre) <= radius
                    && !self.walls.within(point, level, MARGIN)
                    && self.island(point, level) == island
            };
            if let Some(spot) =
                std::iter::repeat_with(|| self.random_point(random)).take(TRIES).find(is_good)
            {
                return Some(spot);
            }
        }
        let point = self.random_point_near(centre, from.1, radius, random)?;
        (!self.has_heights() || self.island(point, from.1) == self.island(from.0, from.1))
            .then_some((point, from.1))
    }

    fn any_point(&self, random: &mut Random) -> (Vec2, i8) {
        let at = random.unit() * self.ground.last().copied().unwrap_or_default();
        let index = self.ground.partition_point(|&total| total <= at).min(self.ground.len() - 1);
        let (u, v) = (random.unit(), random.unit());
        let Some(cell) = index.checked_sub(self.plan.streets.len()) else {
            let lane = &self.lanes()[index];
            let [from, to] = self.lane_ends(lane);
            let side =
                (to - from).normalize_or(Vec2::X).perp() * (lane.width / 2.0 - MARGIN).max(0.0);
            return (from.lerp(to, u) + side * (2.0 * v - 1.0), lane.level);
        };
        let cell = &self.mesh.cells[cell];
        let [a, b, c] = cell.corners;
        let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
        (a + (b - a) * u + (c - a) * v, cell.level)
    }

    /// A walkable point on `level` within `radius` metres of `centre`, if a few tries find one.
    pub fn random_point_near(
        &self,
        centre: Vec2,
        level: i8,
        radius: f32,
        random: &mut Random,
    ) -> Option<Vec2> {
        const TRIES: usize = 24;
        /// Metres within which no try closes in further.
        const NEAREST_TRIES: f32 = 2.0;
        (0..TRIES).find_map(|attempt| {
            // Later tries close in, for a centre on a thin path or an island with nothing else around.
            let closer = (1 << (2 * (attempt.saturating_sub(TRIES / 2 - 2) / 2))) as f32;
            let radius = (radius / closer).max(radius.min(NEAREST_TRIES));
            let [low, high] =
                [self.bounds[0].max(centre - radius), self.bounds[1].min(centre + radius)];
            // Most of a disc that dwarfs the map would miss it.
            let point = match (high - low).element_product() < 2.0 * radius * radius {
                true => low + (high - low) * Vec2::new(random.unit(), random.unit()),
                false => centre + random.in_disc() * radius,
            };
            let point = self.pull_onto_ground(point, level, radius)?;
            let good = point.distance(centre) <= radius
                && !self.crossings.within(point, level, 1.0)
                && !self.walls.within(point, level, MARGIN * 0.9);
            good.then_some(point)
        })
    }

    /// `point` if it is on a street or floor, or else a point inside the nearest street.
    fn pull_onto_ground(&self, point: Vec2, level: i8, radius: f32) -> Option<Vec2> {
        if self.mesh.cell_at(point, level, 1e-3).is_some() {
            return Some(point);
        }
        let reach = (radius / 4.0).min(8.0);
        let streets = self.streets_near(point, level, reach).filter(|street| street.1 <= reach);
        let (lane, gap) = streets.min_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)))?;
        let foot = self.graph.nearest_on(lane, point);
        let room = (self.lanes()[lane as usize].width / 2.0 - MARGIN).max(0.0);
        // Fold the distance back across the width, or points would line up along the edge.
        let depth =
            if gap <= -MARGIN { f32::INFINITY } else { room * (1.0 - (gap + MARGIN).fract()) };
        Some(foot.move_towards(point, depth))
    }
}
