//! The cost of getting to one cell from the others, worked out only as far as has been asked.

use super::raster::{COSTS, Raster, TILE};

const UNREACHED: u32 = u32::MAX;
/// The range of costs in a ring. No step is cheaper, so a ring's cells cannot improve each other
/// and need no sorting (Dial, 1969).
const RING: u32 = COSTS[0];

#[derive(Clone)]
pub(super) struct Field {
    /// Where each tile's costs start. Tiles not yet reached share the first page.
    pages: Vec<u32>,
    costs: Vec<u32>,
    /// The cells of the next rings, by ring number modulo 3, and some since found to be nearer.
    front: [Vec<u32>; 3],
    /// The cells in each finished ring and all before it.
    totals: Vec<u32>,
}

impl Field {
    pub(super) fn new(raster: &Raster, goal: u32) -> Self {
        let mut field = Self {
            pages: vec![0; raster.tiles()],
            costs: vec![UNREACHED; TILE],
            front: Default::default(),
            totals: Vec::new(),
        };
        field.offer(goal, 0);
        field
    }

    pub(super) fn bytes(&self) -> usize {
        let lists = [&self.pages, &self.costs, &self.totals].into_iter().chain(&self.front);
        lists.map(|list| list.capacity() * size_of::<u32>()).sum()
    }

    /// Grows until `cell` has its cost. Returns the cells that a new field would have finished by
    /// then, which is all that it can reach if `cell` is not among them.
    pub(super) fn reach(&mut self, raster: &Raster, cell: u32) -> u32 {
        loop {
            if let Some(&total) = self.totals.get((self.cost(cell) / RING) as usize) {
                return total;
            } else if self.front.iter().all(Vec::is_empty) {
                return self.totals.last().copied().unwrap_or_default();
            }
            self.finish_ring(raster);
        }
    }

    /// Lists the cells from a reached `cell` down to the goal. Among equally good steps it takes
    /// the one that ends nearest `goal`, so the list does not depend on how far the field has grown.
    pub(super) fn descend(&self, raster: &Raster, mut cell: u32, goal: u32, cells: &mut Vec<u32>) {
        let goal = raster.centre(goal).point;
        cells.clear();
        while self.cost(cell) != UNREACHED {
            cells.push(cell);
            let (here, mut best) = (self.cost(cell), None);
            raster.neighbours(cell, |next, step| {
                if here.checked_sub(step) == Some(self.cost(next)) {
                    let distance = raster.centre(next).point.distance_squared(goal);
                    if best.is_none_or(|(least, _)| distance < least) {
                        best = Some((distance, next));
                    }
                }
            });
            let Some((_, next)) = best else { return };
            cell = next;
        }
    }

    #[inline]
    fn cost(&self, cell: u32) -> u32 {
        self.costs[self.pages[cell as usize / TILE] as usize + cell as usize % TILE]
    }

    /// Most offers are refused, so that part is kept small enough to inline.
    #[inline(always)]
    fn offer(&mut self, cell: u32, cost: u32) {
        let known = self.cost(cell);
        if cost < known {
            self.lower(cell, known, cost);
        }
    }

    #[inline(never)]
    fn lower(&mut self, cell: u32, known: u32, cost: u32) {
        let page = &mut self.pages[cell as usize / TILE];
        if *page == 0 {
            *page = self.costs.len() as u32;
            self.costs.resize(self.costs.len() + TILE, UNREACHED);
        }
        self.costs[*page as usize + cell as usize % TILE] = cost;
        if cost / RING != known / RING {
            self.front[(cost / RING % 3) as usize].push(cell);
        }
    }

    fn finish_ring(&mut self, raster: &Raster) {
        let ring = self.totals.len();
        let mut total = self.totals.last().copied().unwrap_or_default();
        let mut cells = std::mem::take(&mut self.front[ring % 3]);
        for cell in cells.drain(..) {
            let cost = self.cost(cell);
            if (cost / RING) as usize == ring {
                total += 1;
                raster.neighbours(cell, |next, step| self.offer(next, cost + step));
            }
        }
        self.front[ring % 3] = cells;
        self.totals.push(total);
    }
}
