//! The parts of a map that no way joins, and which of them people live on.

use super::buckets::bounds;
use super::mesh::Cell;
use super::outline::encloses;
use super::{Floor, Map};
use std::collections::BTreeMap;

/// Metres by which a roof is higher than the rooms under it, at least.
const CEILING: f32 = 2.0;
/// The least size of those rooms, as a share of the roof's, and the least share of them that is covered.
const ROOMS: f32 = 0.3;
const COVERED: f32 = 0.3;

impl Map {
    /// Each cell that its level owns, with its island.
    fn owned_cells(&self) -> impl Iterator<Item = (u32, &Cell)> {
        let cells =
            (0..).zip(&self.mesh.cells).filter(|(_, cell)| self.owns(cell.centre(), cell.level));
        cells.map(|(at, cell)| (self.graph.island(self.graph.across(at).start), cell))
    }

    /// Each island's number and about its square metres: the main one, then the others by size. The
    /// main one is the largest that is no roof. A level's outside is often larger than its inside.
    #[doc(hidden)]
    pub fn islands(&self) -> Vec<(u32, f32)> {
        let streets = (0..).zip(&self.graph.lanes[..self.plan.streets.len()]);
        let streets = streets.map(|(at, it)| (self.graph.island(at), it.length * it.width));
        let mut islands = BTreeMap::new();
        for (island, area) in
            streets.chain(self.owned_cells().map(|(island, cell)| (island, cell.size())))
        {
            *islands.entry(island).or_insert(0.0) += area;
        }
        let mut islands: Vec<(u32, f32)> = islands.into_iter().collect();
        islands.sort_by(|a, b| b.1.total_cmp(&a.1));
        if let Some(&(largest, area)) = islands.first().filter(|_| self.plan.keep_to_main_ground) {
            let mut rivals = islands[1..].iter().take_while(|it| it.1 >= ROOMS * area);
            let main =
                rivals.position(|it| self.is_roof_over(largest, it.0)).map_or(0, |at| at + 1);
            islands[..=main].rotate_right(1);
        }
        islands
    }

    /// Whether one island is wholly higher than another, which has ground over much of it.
    fn is_roof_over(&self, roof: u32, rooms: u32) -> bool {
        let of = |island: u32| self.owned_cells().filter(move |it| it.0 == island).map(|it| it.1);
        let height = |cell: &Cell| self.height(cell.centre(), cell.level);
        let is_covered = |cell: &&Cell| {
            let levels = self.plan.surfaces.iter().map(super::Surface::level);
            levels
                .filter_map(|level| self.patch(cell.centre(), level))
                .any(|it| it.height > height(cell) + CEILING)
        };
        of(roof).map(height).fold(f32::MAX, f32::min)
            > of(rooms).map(height).fold(f32::MIN, f32::max) + CEILING
            && of(rooms).filter(is_covered).map(Cell::size).sum::<f32>()
                >= COVERED * of(rooms).map(Cell::size).sum::<f32>()
    }

    /// A flag for each of the plan's floors, set if some of the main island is on it.
    #[doc(hidden)]
    pub fn main_floors(&self) -> Vec<bool> {
        let main = self.islands().first().map(|island| island.0);
        let cells = (0..)
            .zip(&self.mesh.cells)
            .filter(|&(at, _)| Some(self.graph.island(self.graph.across(at).start)) == main);
        let cells: Vec<_> = cells.map(|(_, cell)| (cell.centre(), cell.level)).collect();
        let is_main = |floor: &Floor| {
            let [low, high] = bounds(floor.rings[0].iter().copied());
            cells.iter().any(|&(at, level)| {
                level == floor.level && at.clamp(low, high) == at && encloses(&floor.rings, at)
            })
        };
        self.plan.floors.iter().map(is_main).collect()
    }
}
