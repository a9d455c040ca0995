//! A static grid over shapes, whose size follows the shapes rather than the map's area.

use crate::prefetch::prefetch;
use glam::{IVec2, Vec2};
use std::ops::ControlFlow;

/// Shape numbers by grid square. Squares share a bucket when the map is sparse, so a query may
/// offer shapes from elsewhere, and the same shape more than once: callers test what they get.
#[derive(Debug, Default)]
pub(crate) struct Buckets {
    low: Vec2,
    size: f32,
    per_metre: f32,
    last: IVec2,
    starts: Vec<u32>,
    shapes: Vec<u32>,
    /// A bit for each block of squares, set if it holds a shape. It spares empty ground the shapes
    /// that share its bucket. A block is two to the power `coarseness` squares wide.
    occupied: Vec<u64>,
    coarseness: u32,
}

/// The shapes of a rectangle of squares.
struct Near<'a> {
    grid: &'a Buckets,
    shapes: std::slice::Iter<'a, u32>,
    next: IVec2,
    left: i32,
    high: IVec2,
}

impl Iterator for Near<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        loop {
            if let Some(&shape) = self.shapes.next() {
                return Some(shape as usize);
            }
            if self.next.y > self.high.y {
                return None;
            }
            self.shapes = self.grid.list(self.next).iter();
            self.next = match self.next.x < self.high.x {
                true => self.next + IVec2::X,
                false => IVec2::new(self.left, self.next.y + 1),
            };
        }
    }
}

/// Metres. Smaller squares cost more to walk through than they save in tests.
const SMALLEST_SQUARE: f32 = 16.0 / 9.0;
const BLOCKS_FOR_A_SHAPE: usize = 512;

pub(crate) fn bounds(points: impl IntoIterator<Item = Vec2>) -> [Vec2; 2] {
    let empty = [Vec2::INFINITY, Vec2::NEG_INFINITY];
    points.into_iter().fold(empty, |[low, high], point| [low.min(point), high.max(point)])
}

impl Buckets {
    /// Indexes `count` shapes, given each one's box and the distance to it from a point.
    pub(super) fn new(
        count: usize,
        extent: impl Fn(usize) -> [Vec2; 2],
        distance: impl Fn(usize, Vec2) -> f32,
    ) -> Self {
        Self::with_squares(count, 6, extent, distance)
    }

    /// The same with about `squares_each` squares to a shape. More takes memory, and shortens the lists.
    pub(super) fn with_squares(
        count: usize,
        squares_each: usize,
        extent: impl Fn(usize) -> [Vec2; 2],
        distance: impl Fn(usize, Vec2) -> f32,
    ) -> Self {
        if count == 0 {
            return Self::default();
        }
        let [low, high] = bounds((0..count).flat_map(&extent));
        let squares_at = |size: f32| -> f64 {
            let spans = (0..count).map(&extent).map(|[low, high]| (high - low) / size + 1.0);
            spans.map(|span| f64::from(span.x * span.y)).sum()
        };
        let mut size = SMALLEST_SQUARE;
        while squares_at(size) > (squares_each * count + 16) as f64 {
            size *= 1.5;
        }
        let last = ((high - low) / size).as_ivec2();
        let squares = (last.x as usize + 1) * ((last.y as usize) + 1);
        let buckets =
            (squares + last.y as usize + 1).min(2 * squares_each * count / 3).next_power_of_two();
        let mut grid = Self {
            low,
            size,
            per_metre: size.recip(),
            last,
            starts: vec![0; buckets + 1],
            ..Self::default()
        };
        while grid.block(last) > BLOCKS_FOR_A_SHAPE * count {
            grid.coarseness += 1;
        }
        grid.occupied = vec![0; grid.block(last) / 64 + 1];

        let mut entries = Vec::new();
        for shape in 0..count {
            for square in grid.squares(extent(shape)) {
                let centre = low + (square.as_vec2() + 0.5) * size;
                if distance(shape, centre) <= size * 0.71 {
                    entries.push((grid.bucket(square) as u32, shape as u32));
                    let block = grid.block(square);
                    grid.occupied[block / 64] |= 1 << (block % 64);
                }
            }
        }
        entries.sort_unstable();
        entries.dedup();
        for &(bucket, _) in &entries {
            grid.starts[bucket as usize + 1] += 1;
        }
        for bucket in 0..buckets {
            grid.starts[bucket + 1] += grid.starts[bucket];
        }
        grid.shapes = entries.iter().map(|&(_, shape)| shape).collect();
        grid
    }

    /// Every shape within `reach` of `point`, and perhaps others.
    #[inline(always)]
    pub(super) fn near(&self, point: Vec2, reach: f32) -> impl Iterator<Item = usize> {
        let (low, high) = (self.square(point - reach), self.square(point + reach));
        Near { grid: self, shapes: [].iter(), next: low, left: low.x, high }
    }

    /// Asks for what a query at `point` will read, in stages 0 to 2. Each reads what the last asked for.
    #[inline(always)]
    pub(super) fn prefetch<T>(&self, point: Vec2, stage: u8, shapes: &[T]) {
        let square = self.square(point);
        match stage {
            0 => prefetch(&self.starts, self.bucket(square)),
            1 => prefetch(self.list(square), 0),
            _ => self.at(square).take(4).for_each(|shape| prefetch(shapes, shape)),
        }
    }

    /// Visits what [`Self::near`] gives. With no `reach`, that is one list.
    #[inline(always)]
    pub(super) fn visit_near(&self, point: Vec2, reach: f32, visit: impl FnMut(usize)) {
        if reach > 0.0 {
            self.near(point, reach).for_each(visit);
        } else {
            self.at(self.square(point)).for_each(visit);
        }
    }

    /// Visits every shape that the segment may touch, until `visit` breaks.
    #[inline]
    pub(super) fn along(
        &self,
        from: Vec2,
        to: Vec2,
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if self.shapes.is_empty() {
            return ControlFlow::Continue(());
        }
        let (low, high) = if from.y <= to.y { (from, to) } else { (to, from) };
        let slope = (high.x - low.x) / (high.y - low.y).max(1e-9);
        let (first, last) = (self.square(low).y, self.square(high).y);
        let mut entry = low.x;
        for y in first..=last {
            let top = self.low.y + (y + 1) as f32 * self.size;
            let exit = if y == last { high.x } else { low.x + (top - low.y) * slope };
            let column = |x: f32| self.square(Vec2::new(x, 0.0)).x;
            for x in column(entry.min(exit) - 0.01)..=column(entry.max(exit) + 0.01) {
                for shape in self.at(IVec2::new(x, y)) {
                    visit(shape)?;
                }
            }
            entry = exit;
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn square(&self, point: Vec2) -> IVec2 {
        ((point - self.low) * self.per_metre).as_ivec2().clamp(IVec2::ZERO, self.last)
    }

    #[inline]
    fn squares(&self, [low, high]: [Vec2; 2]) -> impl Iterator<Item = IVec2> + use<> {
        let (low, high) = (self.square(low), self.square(high));
        (low.y..high.y + 1).flat_map(move |y| (low.x..high.x + 1).map(move |x| IVec2::new(x, y)))
    }

    #[inline]
    fn bucket(&self, square: IVec2) -> usize {
        let pitch = (self.last.x as usize + 1) | 1;
        (square.y as usize * pitch + square.x as usize) & self.starts.len().wrapping_sub(2)
    }

    #[inline(always)]
    fn block(&self, square: IVec2) -> usize {
        let (block, last) = (square >> self.coarseness, self.last.x >> self.coarseness);
        block.y as usize * (last as usize + 1) + block.x as usize
    }

    #[inline(always)]
    fn list(&self, square: IVec2) -> &[u32] {
        let block = self.block(square);
        if self.occupied.get(block / 64).is_none_or(|word| word >> (block % 64) & 1 == 0) {
            return &[];
        }
        let bucket = self.bucket(square);
        &self.shapes[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
    }

    #[inline(always)]
    fn at(&self, square: IVec2) -> impl Iterator<Item = usize> {
        self.list(square).iter().map(|&shape| shape as usize)
    }
}
