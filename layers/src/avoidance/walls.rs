//! A static index of the map's walls, and the guarantee that no step crosses one.

use super::grid::{Cells, accumulate};
use crate::Motion;
use crate::map::Map;
use glam::Vec2;

/// Metres. A cell lists every wall within this distance of it, so most queries read one cell.
const MARGIN: f32 = 0.8;
/// Metres: the side of a cell, unless the map has so much wall that the index would be huge.
const CELL: f32 = 3.0;
const MOST_CELLS_OF_WALL: f32 = 4e6;
/// Keeps the open ground of a small map from sharing buckets with its walls.
const SPARE_BUCKETS: usize = 8192;
/// Metres that a centre stays off a wall however it is squeezed. It is also the allowance for
/// rounding, which is 2 mm at 20 km from the origin.
const SKIN: f32 = 0.005;

/// A wall, with walkable ground on its left.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    from: Vec2,
    /// A unit vector.
    along: Vec2,
    length: f32,
    level: i8,
}

impl Segment {
    /// From the wall's nearest point to the point `offset` from its start.
    #[inline(always)]
    fn away(&self, offset: Vec2) -> Vec2 {
        let along = offset.dot(self.along);
        let along = if along > 0.0 { along } else { 0.0 };
        offset - self.along * if along < self.length { along } else { self.length }
    }

    /// From the wall's nearest point to `point`.
    #[inline(always)]
    pub(super) fn offset(&self, point: Vec2) -> Vec2 {
        self.away(point - self.from)
    }

    /// Whether `point` is on the walkable side. A wall does not hold back anyone behind it.
    #[inline(always)]
    pub(super) fn faces(&self, point: Vec2) -> bool {
        self.along.perp_dot(point - self.from) >= -SKIN
    }

    /// Whether a step from `point` goes through the wall, or into its skin.
    fn blocks(&self, point: Vec2, step: Vec2) -> bool {
        let offset = point - self.from;
        let (height, descent) = (self.along.perp_dot(offset), -self.along.perp_dot(step));
        if height < -SKIN || descent <= 0.0 || height - descent >= SKIN {
            return false;
        }
        let meets = offset + step * (height / descent).clamp(0.0, 1.0);
        (-SKIN..=self.length + SKIN).contains(&meets.dot(self.along))
    }
}

/// The walls round a point, cut down to what proves in a few operations that a step is free.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clearance {
    /// Where it was measured.
    pub(super) centre: Vec2,
    /// The unit vector away from the nearest wall; zero if there is none near.
    pub(super) normal: Vec2,
    /// Metres to that wall.
    pub(super) nearest: f32,
    /// Metres within which there is no other.
    pub(super) others: f32,
}

impl Clearance {
    /// Whether a disc at `point` is sure to touch no wall. Distance from a segment is convex, so
    /// its tangent plane at `centre` never overstates it.
    #[inline(always)]
    pub(super) fn holds(&self, point: Vec2, radius: f32) -> bool {
        let (moved, room) = (point - self.centre, self.others - radius);
        (self.nearest + self.normal.dot(moved) >= radius)
            & (room > 0.0)
            & (moved.length_squared() < room * room)
    }
}

/// Every wall, listed by cell.
#[derive(Debug)]
pub(super) struct Walls {
    segments: Vec<Segment>,
    cells: Cells,
    starts: Vec<u32>,
    listed: Vec<u32>,
}

impl Walls {
    pub(super) fn new(map: &Map) -> Self {
        let segments: Vec<Segment> = (map.walls().iter())
            .filter_map(|wall| {
                let (along, length) =
                    ((wall.to - wall.from).try_normalize()?, wall.to.distance(wall.from));
                Some(Segment { from: wall.from, along, length, level: wall.level })
            })
            .collect();
        let total = segments.iter().map(|wall| f64::from(wall.length)).sum::<f64>() as f32;
        let size = CELL.max(total / MOST_CELLS_OF_WALL);
        let cells =
            Cells::new(size, (2.0 * total / size) as usize + segments.len() + SPARE_BUCKETS);
        let mut starts = vec![0; cells.buckets() + 1];
        let mut buckets = Vec::new();
        for wall in &segments {
            buckets_along(wall, &cells, size, &mut buckets);
            buckets.iter().for_each(|&bucket| starts[bucket] += 1);
        }
        accumulate(&mut starts);
        let mut listed = vec![0; starts[cells.buckets()] as usize];
        for (index, wall) in segments.iter().enumerate().rev() {
            buckets_along(wall, &cells, size, &mut buckets);
            for &bucket in &buckets {
                starts[bucket] -= 1;
                listed[starts[bucket] as usize] = index as u32;
            }
        }
        Self { segments, cells, starts, listed }
    }

    /// Visits every wall within `distance` of `point`, with its index. Some farther ones come too,
    /// and some come twice.
    #[inline(always)]
    pub(super) fn near(
        &self,
        point: Vec2,
        level: i8,
        distance: f32,
        mut visit: impl FnMut(u32, &Segment),
    ) {
        let beyond = if distance > MARGIN { distance - MARGIN } else { 0.0 };
        for_cells(&self.cells, point - beyond, point + beyond, |cell| {
            let bucket = self.cells.bucket(cell, level);
            for &index in
                &self.listed[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
            {
                let wall = &self.segments[index as usize];
                if wall.level == level {
                    visit(index, wall);
                }
            }
        });
    }

    /// The wall that [`Self::near`] gave this index.
    pub(super) fn segment(&self, index: usize) -> &Segment {
        &self.segments[index]
    }

    /// Asks for where the list of walls round `point` starts (stage 0), or for the list (stage 1).
    #[inline(always)]
    pub(super) fn prefetch(&self, point: Vec2, level: i8, stage: u8) {
        let bucket = self.cells.bucket(self.cells.cell(point), level);
        match stage {
            0 => crate::prefetch::prefetch(&self.starts, bucket),
            _ => crate::prefetch::prefetch(&self.listed, self.starts[bucket] as usize),
        }
    }

    /// The walls round a body, as far as it can walk between two looks.
    #[inline(always)]
    pub(super) fn clearance(&self, centre: Vec2, level: i8, radius: f32) -> Clearance {
        let range = MARGIN.max(radius + 0.5);
        // Squared distance above the index: integers find the two least without a branch.
        let none = u64::from((range * range).to_bits()) << 32;
        let (mut first, mut second) = (none, none);
        self.near(centre, level, range, |index, wall| {
            let squared = wall.offset(centre).length_squared();
            let key = u64::from(squared.to_bits()) << 32 | u64::from(index);
            (first, second) = (first.min(key), second.min(first.max(key)));
        });
        if first == none {
            return Clearance { centre, normal: Vec2::ZERO, nearest: range, others: range };
        }
        let [nearest, others] =
            [first, second].map(|key| f32::from_bits((key >> 32) as u32).sqrt());
        let wall = &self.segments[first as u32 as usize];
        Clearance { centre, normal: wall.offset(centre) / (nearest + 1e-9), nearest, others }
    }

    /// `motion`, changed as little as keeps a body off the walls. Its centre never crosses one.
    pub(super) fn confine(
        &self,
        from: Vec2,
        level: i8,
        radius: f32,
        motion: Motion,
        dt: f32,
    ) -> Motion {
        let wanted = motion.velocity * dt + motion.shift;
        let mut step = wanted;
        let radius = radius.max(4.0 * SKIN);
        let mut touched = false;
        self.near(from, level, wanted.length() + radius, |_, wall| {
            if wall.faces(from) {
                let push = push_out(wall, from, step, radius);
                touched |= push != Vec2::ZERO;
                step += push;
            }
        });
        if !touched {
            return motion;
        }
        // In a gap narrower than the body, one wall can push it through another.
        let step = [step, wanted]
            .into_iter()
            .find(|&step| self.is_free(from, level, step))
            .unwrap_or(Vec2::ZERO);
        let normal = (step - wanted).normalize_or_zero();
        let velocity = motion.velocity - normal * motion.velocity.dot(normal).min(0.0) + 0.0;
        Motion { velocity, shift: step - velocity * dt }
    }

    fn is_free(&self, from: Vec2, level: i8, step: Vec2) -> bool {
        let mut free = true;
        self.near(from, level, step.length() + SKIN, |_, wall| free &= !wall.blocks(from, step));
        free
    }
}

/// What to add to a step so that it ends `radius` from a wall, on the side where it began.
#[inline]
fn push_out(wall: &Segment, from: Vec2, step: Vec2, radius: f32) -> Vec2 {
    let end = from - wall.from + step;
    if wall.blocks(from, step) {
        return wall.along.perp() * (radius - wall.along.perp_dot(end));
    }
    let away = wall.away(end);
    let squared = away.length_squared();
    if squared >= radius * radius {
        return Vec2::ZERO;
    }
    let distance = squared.sqrt();
    if distance < SKIN { wall.along.perp() * radius } else { away * (radius / distance - 1.0) }
}

#[inline(always)]
fn for_cells(cells: &Cells, low: Vec2, high: Vec2, mut visit: impl FnMut([u32; 2])) {
    let (low, high) = (cells.cell(low), cells.cell(high));
    for row in 0..high[1].wrapping_sub(low[1]) + 1 {
        for column in 0..high[0].wrapping_sub(low[0]) + 1 {
            visit([low[0].wrapping_add(column), low[1].wrapping_add(row)]);
        }
    }
}

/// Lists, once each, the buckets of the cells within [`MARGIN`] of a wall.
fn buckets_along(wall: &Segment, cells: &Cells, size: f32, buckets: &mut Vec<usize>) {
    buckets.clear();
    let pieces = (wall.length / size).ceil().max(1.0);
    let point = |piece: u32| wall.from + wall.along * (wall.length * piece as f32 / pieces);
    for piece in 0..pieces as u32 {
        let (a, b) = (point(piece), point(piece + 1));
        let (low, high) = (a.min(b) - (MARGIN + SKIN), a.max(b) + (MARGIN + SKIN));
        for_cells(cells, low, high, |cell| buckets.push(cells.bucket(cell, wall.level)));
    }
    buckets.sort_unstable();
    buckets.dedup();
}
