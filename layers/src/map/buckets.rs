//! A static grid over shapes, whose size follows the shapes rather than the map's area.

use glam::{IVec2, Vec2};
use std::ops::ControlFlow;

/// Shape numbers by grid square. Squares share a bucket when the map is sparse, so a query may
/// offer shapes from elsewhere, and the same shape more than once: callers test what they get.
#[derive(Debug, Default)]
pub(crate) struct Buckets {
    low: Vec2,
    size: f32,
    last: IVec2,
    starts: Vec<u32>,
    shapes: Vec<u32>,
}

/// Metres. Smaller squares cost more to walk through than they save in tests.
const SMALLEST_SQUARE: f32 = 4.0;

pub(super) fn bounds(points: impl IntoIterator<Item = Vec2>) -> [Vec2; 2] {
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
        if count == 0 {
            return Self::default();
        }
        let [low, high] = bounds((0..count).flat_map(&extent));
        let squares_at = |size: f32| -> f64 {
            let spans = (0..count).map(&extent).map(|[low, high]| (high - low) / size + 1.0);
            spans.map(|span| f64::from(span.x * span.y)).sum()
        };
        let mut size = SMALLEST_SQUARE;
        while squares_at(size) > 6.0 * count as f64 + 16.0 {
            size *= 1.5;
        }
        let last = ((high - low) / size).as_ivec2();
        let squares = (last.x as usize + 1) * ((last.y as usize) + 1);
        let buckets = (squares + last.y as usize + 1).min(4 * count).next_power_of_two();
        let mut grid = Self { low, size, last, starts: vec![0; buckets + 1], shapes: Vec::new() };

        let mut entries = Vec::new();
        for shape in 0..count {
            for square in grid.squares(extent(shape)) {
                let centre = low + (square.as_vec2() + 0.5) * size;
                if distance(shape, centre) <= size * 0.71 {
                    entries.push((grid.bucket(square) as u32, shape as u32));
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
    #[inline]
    pub(super) fn near(&self, point: Vec2, reach: f32) -> impl Iterator<Item = usize> {
        let squares =
            (!self.shapes.is_empty()).then(|| self.squares([point - reach, point + reach]));
        squares.into_iter().flatten().flat_map(|square| self.at(square))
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
                self.at(IVec2::new(x, y)).try_for_each(&mut visit)?;
            }
            entry = exit;
        }
        ControlFlow::Continue(())
    }

    #[inline]
    fn square(&self, point: Vec2) -> IVec2 {
        ((point - self.low) / self.size).as_ivec2().clamp(IVec2::ZERO, self.last)
    }

    #[inline]
    fn squares(&self, [low, high]: [Vec2; 2]) -> impl Iterator<Item = IVec2> + use<> {
        let (low, high) = (self.square(low), self.square(high));
        (low.y..high.y + 1).flat_map(move |y| (low.x..high.x + 1).map(move |x| IVec2::new(x, y)))
    }

    #[inline]
    fn bucket(&self, square: IVec2) -> usize {
        let pitch = (self.last.x as usize + 1) | 1;
        (square.y as usize * pitch + square.x as usize) & (self.starts.len() - 2)
    }

    #[inline]
    fn at(&self, square: IVec2) -> impl Iterator<Item = usize> {
        let bucket = self.bucket(square);
        let range = self.starts[bucket] as usize..self.starts[bucket + 1] as usize;
        self.shapes[range].iter().map(|&shape| shape as usize)
    }
}
