//! The awake agents sorted by cell, made afresh each tick.
//!
//! Cells wrap onto a table about as long as the crowd is large, so neither time nor memory depends
//! on the map's area. Cells in a row stay side by side, which makes a neighbourhood three runs of
//! each column. A run may also hold strangers from far away; the distance test drops them.

use super::batch::AvoidBatch;
use crate::map::Map;
use crate::sets::BAND;
use crate::steer::{Meeting, stands};
use crate::{Body, Tick, prefetch};
use fearless_simd::{Level, dispatch};
use glam::Vec2;
use std::ops::{Add, Range};

/// Columns are padded by this much, so that the widest vector can be loaded at any agent.
pub(super) const PADDING: usize = 16;
/// An agent's tag holds its slot in this many bits, and its level or storey above them.
pub(super) const SLOT_BITS: u32 = 24;
/// The part of a tag that is the slot.
pub(super) const SLOT_MASK: u32 = (1 << SLOT_BITS) - 1;
/// Metres of radius above which a body is a giant. While they are few, the cells are sized for the
/// rest, and each giant is paired with its neighbours apart.
const GIANT: f32 = 0.5;
const MOST_GIANTS: usize = 256;
/// Enough buckets that the three rows of a neighbourhood never share one.
const FEWEST_BUCKETS: usize = 64;
/// For a smaller crowd, asking for memory ahead costs more than it saves.
const MOST_CACHED: usize = 25_000;

/// The stretches of the columns that hold a neighbourhood: one for each of its three rows, and one
/// that is empty unless a row wraps round the table's end.
pub(super) type Runs = [Range<u32>; 4];

/// An agent's slot and level in one word.
#[inline(always)]
pub(super) fn tag(slot: usize, level: i8) -> u32 {
    slot as u32 | u32::from(level as u8) << SLOT_BITS
}

/// Square cells, wrapped onto a table whose length is a power of two.
#[derive(Clone, Copy, Debug, Default)]
struct Cells {
    per_metre: f32,
    mask: u32,
    row_stride: u32,
}

impl Cells {
    fn new(size: f32, least_buckets: usize) -> Self {
        let buckets = (least_buckets + least_buckets / 2).max(FEWEST_BUCKETS).next_power_of_two();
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

    fn buckets(&self) -> usize {
        self.mask as usize + 1
    }

    /// The column and row of a point. Floats this large are whole numbers, which their bits count, so
    /// one addition does what `floor` needs a library call for on plain x86-64.
    #[inline(always)]
    fn cell(&self, point: Vec2) -> [u32; 2] {
        point.to_array().map(|metres| (metres * self.per_metre + 12_582_912.0).to_bits())
    }

    #[inline(always)]
    fn bucket(&self, [column, row]: [u32; 2], level: i8) -> usize {
        let level = (level as u32).wrapping_mul(0x9e37_79b1);
        (row.wrapping_mul(self.row_stride).wrapping_add(column).wrapping_add(level) & self.mask)
            as usize
    }

    /// The bucket of each position, by the bits of its level that are `kept`.
    #[inline(always)]
    fn assign(self, (positions, levels): (&[Vec2], &[i8]), kept: i8, buckets: &mut [u32]) {
        for (bucket, (&position, &level)) in buckets.iter_mut().zip(positions.iter().zip(levels)) {
            *bucket = self.bucket(self.cell(position), level & kept) as u32;
        }
    }
}

/// The largest radius seen; adding two keeps the larger.
#[derive(Clone, Copy, Default)]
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
    meeting: Meeting,
    giants: Vec<u32>,
    /// The slot of each giant, and of each near one, with the other's index in the columns. Sorted.
    giant_pairs: Vec<[u32; 2]>,
    /// About how many agents a band of the awake set holds; 0 if all of them stay in the cache.
    in_a_band: usize,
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
        Self { map_size: high - low, meeting: Meeting::of(map), ..Self::default() }
    }

    /// Sorts the awake agents into cells that span `gap` metres between the largest two bodies.
    /// Each shows its velocity, moved by the share `intent` towards its steering.
    /// With `sets_giants_apart`, a look must also read [`Self::beyond_reach`].
    pub(super) fn build(
        &mut self,
        tick: &Tick,
        instructions: Level,
        batch: &AvoidBatch<'_>,
        (gap, intent): (f32, f32),
        sets_giants_apart: bool,
    ) {
        // Last tick's cell size is only a guess that saves a pass: the result never depends on it.
        loop {
            self.assign(tick, instructions, batch);
            self.sort(batch.awake);
            let Self { tags, x, y, vx, vy, radii, in_a_band, .. } = self;
            let columns =
                (&mut tags[..], &mut x[..], &mut y[..], &mut vx[..], &mut vy[..], &mut radii[..]);
            let Largest(largest) = tick.sum_over(
                batch.awake.len(),
                columns,
                |len, part| dispatch!(instructions, _ => fill(len, part, batch, (intent, *in_a_band))),
            );
            self.giants.clear();
            let radius = match sets_giants_apart && largest > GIANT {
                true => self.set_giants_apart(batch).unwrap_or(largest),
                false => largest,
            };
            if std::mem::replace(&mut self.reach, gap + 2.0 * radius) == self.reach {
                return self.pair_giants(batch, gap, radius);
            }
        }
    }

    /// Lists the giants if they are few, and then gives the largest radius of the rest.
    fn set_giants_apart(&mut self, batch: &AvoidBatch<'_>) -> Option<f32> {
        let mut usual = 0.0_f32;
        for (at, tag) in (0..).zip(&self.tags[..batch.awake.len()]) {
            match size(&batch.bodies[(tag & SLOT_MASK) as usize]) {
                size if size > GIANT => self.giants.push(at),
                size => usual = usual.max(size),
            }
        }
        let are_few = self.giants.len() <= MOST_GIANTS.min(batch.awake.len() / 4);
        self.giants.retain(|_| are_few);
        are_few.then_some(usual)
    }

    fn pair_giants(&mut self, batch: &AvoidBatch<'_>, gap: f32, usual: f32) {
        let mut pairs = std::mem::take(&mut self.giant_pairs);
        pairs.clear();
        let slot_at = |at: u32| self.tags[at as usize] & SLOT_MASK;
        for &giant in &self.giants {
            let slot = slot_at(giant) as usize;
            let (centre, radius) = (batch.positions[slot], size(&batch.bodies[slot]));
            let [low, high] =
                [-1.0, 1.0].map(|side| self.cells.cell(centre + side * (gap + radius + usual)));
            let cells = (low[1]..=high[1])
                .flat_map(|row| (low[0]..=high[0]).map(move |column| [column, row]));
            let buckets =
                cells.map(|cell| self.cells.bucket(cell, self.hashed(batch.levels[slot])));
            for other in buckets
                .flat_map(|it| self.starts[it]..self.starts[it + 1])
                .chain(self.giants.iter().copied())
            {
                let theirs = slot_at(other) as usize;
                if centre.distance(batch.positions[theirs])
                    < gap + radius + size(&batch.bodies[theirs])
                {
                    pairs.extend([[slot as u32, other], [theirs as u32, giant]]);
                }
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        self.giant_pairs = pairs;
    }

    /// The indices of those whom the agent in `slot` must weigh, though they are too far from `centre`
    /// to be found in [`Self::runs`].
    #[inline(always)]
    pub(super) fn beyond_reach(
        &self,
        slot: u32,
        position: Vec2,
        forward: Vec2,
    ) -> impl Iterator<Item = u32> + Clone {
        let pairs = &self.giant_pairs[self.giant_pairs.partition_point(|pair| pair[0] < slot)..];
        pairs.iter().take_while(move |pair| pair[0] == slot).map(|pair| pair[1]).filter(
            move |&at| {
                let off = Vec2::new(self.x[at as usize], self.y[at as usize]) - position - forward;
                off.x * off.x + off.y * off.y >= self.reach * self.reach
            },
        )
    }

    #[inline(always)]
    pub(super) fn has_giants(&self) -> bool {
        !self.giant_pairs.is_empty()
    }

    /// Whether only those of one level meet, and only within [`Self::reach`].
    #[inline(always)]
    pub(super) fn is_plain(&self) -> bool {
        self.meeting == Meeting::OneLevel && !self.has_giants()
    }

    /// Another agent meets the one with the tag `own` if its tag, less the first of these, is at
    /// most the second.
    #[inline(always)]
    pub(super) fn meeting_tags(&self, own: u32) -> [u32; 2] {
        let [under, over] =
            self.meeting.span((own >> SLOT_BITS) as i8).map(|it| u32::from(it) << SLOT_BITS);
        [(own & !SLOT_MASK).wrapping_sub(under), over + SLOT_MASK]
    }

    /// It also meets any whose tag, without the slot, is this.
    #[inline(always)]
    pub(super) fn met_by_all(&self) -> Option<u32> {
        self.meeting.met_by_all().map(|storey| tag(0, storey))
    }

    /// Levels that meet share their buckets.
    #[inline(always)]
    fn hashed(&self, level: i8) -> i8 {
        if self.meeting == Meeting::OneLevel { level } else { 0 }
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
            let first = self.cells.bucket(corner, self.hashed(level));
            runs[step] = self.starts[first]..self.starts[buckets.min(first + 3)];
            if first + 3 > buckets {
                runs[3] = 0..self.starts[first + 3 - buckets];
            }
        }
        runs
    }

    /// Whether the crowd is too large to stay in the cache.
    #[inline(always)]
    pub(super) fn is_large(&self) -> bool {
        self.in_a_band > 0
    }

    /// Asks for what will be read a band of the map after the entry `at`, which is near `point`.
    #[inline(always)]
    pub(super) fn prefetch_band_after(&self, point: Vec2, at: usize) {
        prefetch(&self.starts, self.cells.bucket(self.cells.cell(point + Vec2::Y * BAND), 0));
        prefetch(&self.tags, at + self.in_a_band);
        for column in [&self.x, &self.y, &self.vx, &self.vy, &self.radii] {
            prefetch(column, at + self.in_a_band);
        }
    }

    /// Sizes the columns for a batch. They have `room` for more, so that agents can wake without a tick allocating.
    pub(super) fn make_room(&mut self, batch: &AvoidBatch<'_>, room: usize) {
        fn fit<T: Clone + Default>(column: &mut Vec<T>, most: usize, len: usize) {
            column.reserve(most.saturating_sub(column.len()));
            column.resize(len, T::default());
        }
        let (slots, awake) = (batch.positions.len(), batch.awake.len());
        assert!(slots <= 1 << SLOT_BITS, "avoidance holds at most 2^{SLOT_BITS} agents");
        fit(&mut self.buckets, room, slots);
        fit(&mut self.tags, room + PADDING, awake + PADDING);
        for column in [&mut self.x, &mut self.y, &mut self.vx, &mut self.vy, &mut self.radii] {
            fit(column, room + PADDING, awake + PADDING);
        }
        let table = |agents| Cells::new(1.0, agents).buckets() + 1;
        fit(&mut self.starts, table(room), table(awake));
    }

    /// Finds every agent's bucket.
    fn assign(&mut self, tick: &Tick, instructions: Level, batch: &AvoidBatch<'_>) {
        let cells = Cells::new(self.reach.max(0.1), batch.awake.len()).banded(self.map_size);
        self.cells = cells;
        let uncached = if batch.awake.len() > MOST_CACHED { batch.awake.len() } else { 0 };
        self.in_a_band = (uncached as f32 * (BAND / self.map_size.y).min(1.0)) as usize;
        let kept = if self.meeting == Meeting::OneLevel { -1 } else { 0 };
        tick.each(batch.awake, &mut self.buckets[..], |chunk, buckets| {
            for (run, local) in chunk.runs() {
                let agents = (&batch.positions[run.clone()], &batch.levels[run]);
                dispatch!(instructions, _ => cells.assign(agents, kept, &mut buckets[local]));
            }
        });
    }

    /// A counting sort. It is the one serial part, so it moves slots and nothing else.
    fn sort(&mut self, awake: &[u32]) {
        let (starts, buckets, tags) = (&mut self.starts[..], &self.buckets[..], &mut self.tags[..]);
        starts.fill(0);
        for &slot in awake {
            starts[buckets[slot as usize] as usize] += 1;
        }
        let mut total = 0;
        for count in starts.iter_mut() {
            total += *count;
            *count = total;
        }
        // Writing the column in order brings it in faster than scattering into it would.
        tags.fill(0);
        for &slot in awake {
            let start = &mut starts[buckets[slot as usize] as usize];
            *start -= 1;
            tags[*start as usize] = slot;
        }
    }
}

#[inline(always)]
fn size(body: &Body) -> f32 {
    if body.radius > body.standing_radius { body.radius } else { body.standing_radius }
}

type Sorted<'a> =
    (&'a mut [u32], &'a mut [f32], &'a mut [f32], &'a mut [f32], &'a mut [f32], &'a mut [f32]);

/// Copies the first `len` agents, whose slots the tag column holds, into the other columns.
#[inline(always)]
fn fill(
    len: usize,
    columns: Sorted<'_>,
    batch: &AvoidBatch<'_>,
    (intent, in_a_band): (f32, usize),
) -> Largest {
    let (tags, x, y, vx, vy, radii) = columns;
    let (tags, x, y) = (&mut tags[..len], &mut x[..len], &mut y[..len]);
    let (vx, vy, radii) = (&mut vx[..len], &mut vy[..len], &mut radii[..len]);
    let (positions, slots, mut largest) =
        (batch.positions, batch.positions.len(), Largest::default());
    let (velocities, steering) = (&batch.velocities[..slots], &batch.steering[..slots]);
    let (levels, bodies) =
        (&batch.storeys.unwrap_or(batch.levels)[..slots], &batch.bodies[..slots]);
    for index in 0..len {
        let slot = tags[index] as usize;
        if in_a_band > 0 && index % 2 == 0 {
            prefetch(positions, slot + in_a_band);
            prefetch(velocities, slot + in_a_band);
            prefetch(steering, slot + in_a_band);
            prefetch(bodies, slot + in_a_band);
        }
        (x[index], y[index]) = positions[slot].into();
        let (velocity, steering, body) = (velocities[slot], steering[slot], bodies[slot]);
        tags[index] = tag(slot, levels[slot]);
        (vx[index], vy[index]) = (velocity + (steering - velocity) * intent).into();
        radii[index] = [body.radius, -body.standing_radius][usize::from(stands(steering))];
        largest = largest + Largest(size(&body));
    }
    largest
}
