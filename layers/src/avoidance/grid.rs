//! The awake agents sorted by cell, made afresh each tick.
//!
//! Cells wrap onto a table about as long as the crowd is large, so neither time nor memory depends
//! on the map's area. Cells in a row stay side by side, which makes a neighbourhood three runs of
//! each column. A run may also hold strangers from far away; the distance test drops them.

use super::AvoidBatch;
use crate::map::Map;
use crate::prefetch::prefetch;
use crate::{Columns, Tick, Workers};
use glam::Vec2;
use std::ops::{Add, Range};

/// Columns are padded by this much, so that a vector can be loaded at any agent.
pub(super) const LANES: usize = 8;
/// An agent's tag holds its slot in this many bits, and its level above them.
pub(super) const SLOT_BITS: u32 = 24;
/// The part of a tag that is the slot.
pub(super) const SLOT_MASK: u32 = (1 << SLOT_BITS) - 1;
/// Enough buckets that the three rows of a neighbourhood never share one.
const FEWEST_BUCKETS: usize = 64;
/// Below this many agents, copying is quicker than waking another thread.
const SMALLEST_SPLIT: usize = 4096;

/// The stretches of the columns that hold a neighbourhood: one for each of its three rows, and one
/// that is empty unless a row wraps round the table's end.
pub(super) type Runs = [Range<u32>; 4];

/// An agent's slot and level in one word.
#[inline(always)]
pub(super) fn tag(slot: usize, level: i8) -> u32 {
    slot as u32 | u32::from(level as u8) << SLOT_BITS
}

/// Whether an agent with this steering stands. Arrival slows it below 5 cm/s only at its goal.
#[inline(always)]
pub(super) fn stands(steering: Vec2) -> bool {
    steering.length_squared() < 0.05 * 0.05
}

/// Square cells, wrapped onto a table whose length is a power of two.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cells {
    per_metre: f32,
    mask: u32,
    row_stride: u32,
}

impl Cells {
    pub(super) fn new(size: f32, least_buckets: usize) -> Self {
        let buckets = least_buckets.max(FEWEST_BUCKETS).next_power_of_two();
        // Steps of the golden ratio spread any number of rows evenly round the table.
        let row_stride = (buckets as f64 * 0.618_033_988_75) as u32 | 1;
        Self { per_metre: 1.0 / size, mask: buckets as u32 - 1, row_stride }
    }

    /// Lays neighbouring rows side by side, if the table is large and most of a map this big fits
    /// in it. A pass over the table then stays in one band of the map, whose agents are in the
    /// cache. A small or bunched crowd would pile into a few buckets this way.
    fn banded(self, map_size: Vec2) -> Self {
        let [columns, rows] = (map_size * self.per_metre + 4.0).to_array();
        let covers = self.buckets() >= 1 << 15 && columns * rows <= 8.0 * self.buckets() as f32;
        if covers && rows >= 16.0 { Self { row_stride: columns as u32 | 1, ..self } } else { self }
    }

    pub(super) fn buckets(&self) -> usize {
        self.mask as usize + 1
    }

    /// The column and row of a point. The offset lets truncation stand in for `floor`, which is a
    /// library call on plain x86-64.
    #[inline(always)]
    pub(super) fn cell(&self, point: Vec2) -> [u32; 2] {
        point.to_array().map(|metres| (metres * self.per_metre + 65_536.0) as i32 as u32)
    }

    #[inline(always)]
    pub(super) fn bucket(&self, [column, row]: [u32; 2], level: i8) -> usize {
        let level = (level as u32).wrapping_mul(0x9e37_79b1);
        (row.wrapping_mul(self.row_stride).wrapping_add(column).wrapping_add(level) & self.mask)
            as usize
    }
}

/// Turns each bucket's count into the index of its end.
pub(super) fn accumulate(counts: &mut [u32]) {
    let mut total = 0;
    for count in counts {
        total += *count;
        *count = total;
    }
}

/// The largest radius seen; adding two keeps the larger.
#[derive(Clone, Copy)]
struct Largest(f32);

impl Add for Largest {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        if other.0 > self.0 { other } else { self }
    }
}

/// What neighbours see of each awake agent, in cell order.
#[derive(Debug, Default)]
pub(super) struct Grid {
    cells: Cells,
    /// Metres.
    map_size: Vec2,
    /// Metres: the side of a cell.
    reach: f32,
    /// By slot.
    buckets: Vec<u32>,
    /// Where each bucket begins in the columns, and where the last one ends.
    starts: Vec<u32>,
    pub(super) tags: Vec<u32>,
    pub(super) x: Vec<f32>,
    pub(super) y: Vec<f32>,
    pub(super) vx: Vec<f32>,
    pub(super) vy: Vec<f32>,
    /// Metres to keep clear of; negative for one who stands.
    pub(super) radii: Vec<f32>,
}

impl Grid {
    pub(super) fn new(map: &Map) -> Self {
        let [low, high] = map.bounds();
        Self { map_size: high - low, ..Self::default() }
    }

    /// Sorts the awake agents into cells that span `gap` metres between the largest two bodies.
    /// Each shows its velocity, moved by the share `intent` towards its steering.
    pub(super) fn build(&mut self, tick: &Tick, batch: &AvoidBatch<'_>, gap: f32, intent: f32) {
        self.make_room(batch.positions.len(), batch.awake.len());
        // Last tick's cell size is only a guess that saves a pass: the result never depends on it.
        let reach = gap + 2.0 * self.assign(tick, batch);
        if reach != self.reach {
            self.reach = reach;
            self.assign(tick, batch);
        }
        self.sort(batch.awake);
        let len = batch.awake.len();
        let Self { tags, x, y, vx, vy, radii, .. } = self;
        let columns =
            (&mut tags[..], &mut x[..], &mut y[..], &mut vx[..], &mut vy[..], &mut radii[..]);
        fill(tick.workers, len, columns, batch, intent);
    }

    /// Metres round a point within which [`Self::runs`] misses nobody.
    #[inline(always)]
    pub(super) fn reach(&self) -> f32 {
        self.reach
    }

    /// Where the nine cells round `point` are.
    #[inline(always)]
    pub(super) fn runs(&self, point: Vec2, level: i8) -> Runs {
        let [column, row] = self.cells.cell(point);
        let (mut runs, buckets) = (Runs::default(), self.cells.buckets());
        for step in 0..3 {
            let corner = [column.wrapping_sub(1), row.wrapping_add(step as u32).wrapping_sub(1)];
            let first = self.cells.bucket(corner, level);
            runs[step] = self.starts[first]..self.starts[buckets.min(first + 3)];
            if first + 3 > buckets {
                runs[3] = 0..self.starts[first + 3 - buckets];
            }
        }
        runs
    }

    /// Asks for the start of each row of a neighbourhood.
    #[inline(always)]
    pub(super) fn prefetch(&self, runs: &Runs) {
        for run in &runs[..3] {
            prefetch(&self.tags, run.start as usize);
            for column in [&self.x, &self.y, &self.vx, &self.vy, &self.radii] {
                prefetch(column, run.start as usize + LANES / 2);
            }
        }
    }

    /// Reserves for every slot, so that agents can wake without a tick allocating.
    fn make_room(&mut self, slots: usize, awake: usize) {
        fn fit<T: Clone + Default>(column: &mut Vec<T>, most: usize, len: usize) {
            column.reserve(most.saturating_sub(column.len()));
            column.resize(len, T::default());
        }
        assert!(slots <= 1 << SLOT_BITS, "avoidance holds at most 2^{SLOT_BITS} agents");
        fit(&mut self.buckets, slots, slots);
        fit(&mut self.tags, slots + LANES, awake + LANES);
        for column in [&mut self.x, &mut self.y, &mut self.vx, &mut self.vy, &mut self.radii] {
            fit(column, slots + LANES, awake + LANES);
        }
        self.starts.clear();
        let table = |agents| Cells::new(1.0, agents).buckets() + 1;
        fit(&mut self.starts, table(slots), table(awake));
    }

    /// Finds every agent's bucket, and returns the largest radius.
    fn assign(&mut self, tick: &Tick, batch: &AvoidBatch<'_>) -> f32 {
        let cells = Cells::new(self.reach.max(0.1), batch.awake.len()).banded(self.map_size);
        self.cells = cells;
        let AvoidBatch { positions, levels, bodies, .. } = *batch;
        let largest = tick.sum(batch.awake, &mut self.buckets[..], |chunk, buckets| {
            let mut largest = Largest(0.0);
            for (slot, local) in chunk.indices() {
                buckets[local] = cells.bucket(cells.cell(positions[slot]), levels[slot]) as u32;
                let body = bodies[slot];
                largest = largest + (Largest(body.radius) + Largest(body.standing_radius));
            }
            largest
        });
        largest.0
    }

    /// A stable counting sort. It is the one serial part, so it moves slots and nothing else.
    fn sort(&mut self, awake: &[u32]) {
        let (starts, buckets, tags) = (&mut self.starts[..], &self.buckets[..], &mut self.tags[..]);
        for &slot in awake {
            starts[buckets[slot as usize] as usize] += 1;
        }
        accumulate(starts);
        for &slot in awake.iter().rev() {
            let start = &mut starts[buckets[slot as usize] as usize];
            *start -= 1;
            tags[*start as usize] = slot;
        }
    }
}

type Sorted<'a> =
    (&'a mut [u32], &'a mut [f32], &'a mut [f32], &'a mut [f32], &'a mut [f32], &'a mut [f32]);

/// Copies the first `len` agents, whose slots the tag column holds, into the other columns.
fn fill(workers: Workers, len: usize, columns: Sorted<'_>, batch: &AvoidBatch<'_>, intent: f32) {
    if workers == Workers::Pool && len > SMALLEST_SPLIT {
        let (low, high) = columns.split(len / 2);
        rayon::join(
            || fill(workers, len / 2, low, batch, intent),
            || fill(workers, len - len / 2, high, batch, intent),
        );
        return;
    }
    let (tags, x, y, vx, vy, radii) = columns;
    let (tags, x, y) = (&mut tags[..len], &mut x[..len], &mut y[..len]);
    let (vx, vy, radii) = (&mut vx[..len], &mut vy[..len], &mut radii[..len]);
    let AvoidBatch { positions, velocities, steering, levels, bodies, .. } = *batch;
    for index in 0..len {
        let (slot, soon) = (tags[index] as usize, tags[(index + 24).min(len - 1)] as usize);
        [positions, velocities, steering].into_iter().for_each(|column| prefetch(column, soon));
        prefetch(bodies, soon);
        let (velocity, steering, body) = (velocities[slot], steering[slot], bodies[slot]);
        let shown = velocity + (steering - velocity) * intent;
        tags[index] = tag(slot, levels[slot]);
        (x[index], y[index]) = positions[slot].into();
        (vx[index], vy[index]) = shown.into();
        radii[index] = [body.radius, -body.standing_radius][usize::from(stands(steering))];
    }
}
