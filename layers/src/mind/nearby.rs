//! A grid of points, for finding the best one near somewhere.

use glam::{IVec2, Vec2};

#[derive(Clone, Debug, Default)]
pub(crate) struct Nearby<T> {
    low: Vec2,
    /// Metres.
    cell: f32,
    size: IVec2,
    /// Where each cell's entries begin, and where the last ends.
    starts: Vec<u32>,
    pub(crate) entries: Vec<(Vec2, T)>,
}

impl<T: Copy + Default + PartialOrd> Nearby<T> {
    /// Replaces the contents. Cells are sized so that there are about two points in each.
    pub(crate) fn fill(&mut self, points: impl Iterator<Item = (Vec2, T)> + Clone) {
        let (count, low, high) = points
            .clone()
            .fold((0_usize, Vec2::MAX, Vec2::MIN), |(count, low, high), (point, _)| {
                (count + 1, low.min(point), high.max(point))
            });
        self.entries.resize(count, Default::default());
        if count == 0 {
            return;
        }
        let extent = (high - low).min(Vec2::splat(1e9));
        let by_area = (2.0 * extent.x * extent.y / count as f32).sqrt();
        self.cell = by_area.max(extent.max_element() / count as f32).max(1.0);
        (self.low, self.size) = (low, (extent / self.cell).as_ivec2() + 1);
        self.starts.clear();
        self.starts.reserve(2 * count + 8);
        self.starts.resize(self.size.element_product() as usize + 2, 0);
        for (point, _) in points.clone() {
            let cell = self.index(self.cell_of(point));
            self.starts[cell + 2] += 1;
        }
        (1..self.starts.len()).for_each(|cell| self.starts[cell] += self.starts[cell - 1]);
        for entry in points {
            let next = self.index(self.cell_of(entry.0)) + 1;
            self.entries[self.starts[next] as usize] = entry;
            self.starts[next] += 1;
        }
    }

    /// The items in the cells that a box meets.
    pub(crate) fn within(&self, corners: [Vec2; 2]) -> impl Iterator<Item = T> {
        let cells = (!self.entries.is_empty()).then(|| corners.map(|corner| self.cell_of(corner)));
        cells.into_iter().flat_map(move |[low, high]| {
            (low.y..=high.y).flat_map(move |y| {
                let [first, last] = [low.x, high.x].map(|x| self.index(IVec2::new(x, y)));
                self.entries[self.starts[first] as usize..self.starts[last + 1] as usize]
                    .iter()
                    .map(|it| it.1)
            })
        })
    }

    fn cell_of(&self, point: Vec2) -> IVec2 {
        ((point - self.low) / self.cell).as_ivec2().clamp(IVec2::ZERO, self.size - 1)
    }

    fn index(&self, cell: IVec2) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }

    /// The item within `radius` of `anchor` whose distance from `from`, plus its `penalty` in
    /// metres, is least. Items with no penalty are passed over, and ties go to the lower item.
    pub(crate) fn best(
        &self,
        from: Vec2,
        (anchor, radius): (Vec2, f32),
        penalty: impl Fn(T) -> Option<f32>,
    ) -> Option<T> {
        if self.entries.is_empty() {
            return None;
        }
        let (low, high) = (self.cell_of(anchor - radius), self.cell_of(anchor + radius));
        let centre = self.cell_of(from).clamp(low, high);
        let mut best = (f32::INFINITY, T::default());
        for ring in 0..=(centre - low).max(high - centre).max_element() {
            if (ring - 1) as f32 * self.cell > best.0 {
                break;
            }
            self.ring(centre, ring, [low, high], |&(point, item)| {
                let distance = point.distance(from);
                if distance <= best.0
                    && point.distance_squared(anchor) <= radius * radius
                    && let Some(penalty) = penalty(item)
                    && (distance + penalty, item) < best
                {
                    best = (distance + penalty, item);
                }
            });
        }
        best.0.is_finite().then_some(best.1)
    }

    /// Visits the entries of the cells that are `ring` steps from `centre`, from `low` to `high`.
    fn ring(
        &self,
        centre: IVec2,
        ring: i32,
        [low, high]: [IVec2; 2],
        mut visit: impl FnMut(&(Vec2, T)),
    ) {
        let mut run = |y: i32, from: i32, to: i32| {
            let (from, to) = (from.max(low.x), to.min(high.x));
            if from <= to {
                let first = self.starts[self.index(IVec2::new(from, y))] as usize;
                let end = self.starts[self.index(IVec2::new(to, y)) + 1] as usize;
                self.entries[first..end].iter().for_each(&mut visit);
            }
        };
        let (left, right) = (centre.x - ring, centre.x + ring);
        for y in (centre.y - ring).max(low.y)..=(centre.y + ring).min(high.y) {
            if (y - centre.y).abs() == ring {
                run(y, left, right);
            } else {
                run(y, left, left);
                run(y, right, right);
            }
        }
    }
}
