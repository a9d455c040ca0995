//! The ground as square cells, stored in tiles only where there is any.

use crate::Problem;
use crate::map::{Ground, Map, Portal};
use crate::navigation::paths::Waypoint;
use glam::{IVec2, Vec2};
use std::collections::{BTreeMap, VecDeque};

const SIDE: i32 = 16;
/// Cells in a tile. A cell's number is its tile's times this, plus its row and column there.
pub(super) const TILE: usize = (SIDE * SIDE) as usize;
/// The four straight steps, then the diagonals. Flipping bit 1 of an index reverses its step.
const STEPS: [[i32; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
/// The costs of a straight and a diagonal step. 17 / 12 is the square root of 2 within 0.2%.
pub(super) const COSTS: [u32; 2] = [12, 17];
/// The bit of a cell's exits, above one for each step, that says it leads to another level.
const PORTAL: u16 = 1 << 8;
/// Cells beyond which a raster is not made finer for the sake of a narrow gap.
const ENOUGH_CELLS: f64 = 1e6;
const MOST_CELLS: f64 = 1e8;

#[derive(Clone, Copy)]
struct Tile {
    /// The column and row of its first cell.
    corner: IVec2,
    level: i8,
    /// The tiles around it, and itself, in rows.
    around: [u32; 9],
}

#[derive(Default)]
pub(in crate::navigation) struct Raster {
    /// Metres along a cell's side.
    size: f32,
    tiles: Vec<Tile>,
    /// Tile numbers by level, row and column.
    index: BTreeMap<(i8, i32, i32), u32>,
    /// For each cell, the steps that stay on the ground.
    exits: Vec<u16>,
    /// From a cell, to a cell on another level, by way of a node. Sorted.
    portals: Vec<(u32, u32, Vec2)>,
    /// For each cell, a number that it shares with those that it leads to, and hardly any others.
    islands: Vec<u16>,
}

/// The coarsest cell that the narrowest way has room for, as a power of two in metres.
fn cell_size(map: &Map, ground: &Ground, area: f64) -> f32 {
    let narrowest = |on_floors: bool| {
        let lanes = map.lanes().iter().filter(|lane| lane.is_open() == on_floors);
        let rooms = lanes.map(|lane| (lane.width - 2.0 * ground.margin) / 1.2);
        rooms.filter(|&room| room > 0.0).fold(f32::INFINITY, f32::min)
    };
    // Among streets, the gaps in a square's ragged edge are not worth finer cells everywhere.
    let floors: f64 = map.mesh.cells.iter().map(|cell| f64::from(cell.size())).sum();
    let room = narrowest(false).min(if floors > area / 2.0 { narrowest(true) } else { f32::MAX });
    let cells = |size: f32| area / f64::from(size * size);
    let mut size = 1.0;
    while size > room && size > 0.125 && cells(size / 2.0) <= ENOUGH_CELLS {
        size /= 2.0;
    }
    while 2.0 * size <= room && cells(size) > ENOUGH_CELLS {
        size *= 2.0;
    }
    size
}

impl Raster {
    pub(super) fn new(map: &Map, ground: &Ground) -> Result<Self, Problem> {
        let area = map.walkable_area();
        let size = cell_size(map, ground, area);
        if area / f64::from(size * size) > MOST_CELLS {
            return Err(Problem::new(format!(
                "`flowfield` takes at most {MOST_CELLS} cells, and this map has {area:.0} m² to \
                 cover with cells of {size} m; use `lanes` or `navmesh`"
            )));
        }
        let mut raster = Self { size, ..Self::default() };
        let covered = raster.fill(ground);
        raster.join_tiles();
        raster.join_cells(ground, &covered);
        ground.portals.iter().for_each(|portal| raster.join_levels(ground, portal));
        raster.portals.sort_by_key(|&(from, to, _)| (from, to));
        raster.islands = raster.find_islands();
        Ok(raster)
    }

    pub(super) fn tiles(&self) -> usize {
        self.tiles.len()
    }

    pub(super) fn centre(&self, cell: u32) -> Waypoint {
        let tile = &self.tiles[cell as usize / TILE];
        let point = ((tile.corner + within_tile(cell)).as_vec2() + 0.5) * self.size;
        Waypoint { point, level: tile.level }
    }

    /// The nearest cell in a clear line from a point.
    pub(super) fn locate(&self, ground: &Ground, at: Waypoint) -> Option<u32> {
        let middle = (at.point / self.size).floor().as_ivec2();
        let usable = |offset: IVec2| {
            let cell = self.cell(middle + offset, at.level)?;
            let point = self.centre(cell).point;
            (self.exits[cell as usize] != 0 && ground.rim.clear(at.point, point, at.level))
                .then(|| (point.distance_squared(at.point), cell))
        };
        let best = (0..4).find_map(|ring: i32| {
            let square = (-ring..=ring).flat_map(|y| (-ring..=ring).map(move |x| IVec2::new(x, y)));
            let edge = square.filter(|offset| offset.abs().max_element() == ring);
            edge.filter_map(usable).min_by(|a, b| a.0.total_cmp(&b.0))
        });
        best.map(|(_, cell)| cell)
    }

    /// `false` if no field from one of the cells would reach the other.
    pub(super) fn joins(&self, from: u32, to: u32) -> bool {
        self.islands[from as usize] == self.islands[to as usize]
    }

    /// Calls `visit` with each cell that `cell` leads to, and the cost of the step.
    #[inline]
    pub(super) fn neighbours(&self, cell: u32, mut visit: impl FnMut(u32, u32)) {
        let exits = self.exits[cell as usize];
        // Most cells have all their neighbours in their own tile.
        let inner = |at: u32| (1..SIDE as u32 - 1).contains(&(at % SIDE as u32));
        let is_inner = inner(cell) && inner(cell / SIDE as u32);
        let mut steps = exits as u8;
        while steps != 0 {
            let step = steps.trailing_zeros() as usize;
            steps &= steps - 1;
            let [x, y] = STEPS[step];
            let next = match is_inner {
                true => cell.wrapping_add_signed(y * SIDE + x),
                false => self.beside(cell, step),
            };
            visit(next, COSTS[step / 4]);
        }
        if exits & PORTAL != 0 {
            self.portals_from(cell).for_each(|portal| visit(portal.1, COSTS[1]));
        }
    }

    /// The node by which one cell leads to another on a different level.
    pub(super) fn portal(&self, from: u32, to: u32) -> Option<Vec2> {
        self.portals_from(from).find(|portal| portal.1 == to).map(|portal| portal.2)
    }

    fn portals_from(&self, cell: u32) -> impl Iterator<Item = &(u32, u32, Vec2)> {
        let first = self.portals.partition_point(|portal| portal.0 < cell);
        self.portals[first..].iter().take_while(move |portal| portal.0 == cell)
    }

    fn cell(&self, at: IVec2, level: i8) -> Option<u32> {
        self.index.get(&tile_key(at, level)).map(|&tile| number(tile, at))
    }

    /// The cell one step away. Where no tile is, its number is beyond every cell's.
    #[inline]
    fn beside(&self, cell: u32, step: usize) -> u32 {
        let at = within_tile(cell) + IVec2::from(STEPS[step]);
        let which = (at + SIDE).as_uvec2() / SIDE as u32;
        number(self.tiles[cell as usize / TILE].around[(3 * which.y + which.x) as usize], at)
    }

    /// Makes tiles by scan lines, and returns which cells have their centre on the ground.
    fn fill(&mut self, ground: &Ground) -> Vec<bool> {
        let size = self.size;
        let first_from = |metres: f32| (metres / size - 0.5).ceil() as i32;
        let mut cuts = Vec::new();
        for wall in ground.rim.all() {
            let (from, span) = (wall.from, wall.to - wall.from);
            for row in first_from(from.y.min(wall.to.y))..first_from(from.y.max(wall.to.y)) {
                let x = from.x + span.x * (((row as f32 + 0.5) * size - from.y) / span.y);
                cuts.push((wall.level, row, first_from(x)));
            }
        }
        cuts.sort_unstable();
        let mut covered = Vec::new();
        for &[(level, row, from), (.., to)] in cuts.as_chunks().0 {
            for at in (from..to).map(|column| IVec2::new(column, row)) {
                let tile = *self.index.entry(tile_key(at, level)).or_insert_with(|| {
                    self.tiles.push(Tile { corner: at & !(SIDE - 1), level, around: [0; 9] });
                    covered.resize(self.tiles.len() * TILE, false);
                    self.tiles.len() as u32 - 1
                });
                covered[number(tile, at) as usize] = true;
            }
        }
        covered
    }

    fn join_tiles(&mut self) {
        let none = self.tiles.len() as u32;
        for tile in &mut self.tiles {
            tile.around = std::array::from_fn(|which| {
                let at = tile.corner + (IVec2::new(which as i32 % 3, which as i32 / 3) - 1) * SIDE;
                self.index.get(&tile_key(at, tile.level)).copied().unwrap_or(none)
            });
        }
    }

    /// A wall thinner than a cell still parts the cells on its two sides.
    fn join_cells(&mut self, ground: &Ground, covered: &[bool]) {
        self.exits = vec![0; covered.len()];
        for cell in (0..covered.len() as u32).filter(|&cell| covered[cell as usize]) {
            let Waypoint { point, level } = self.centre(cell);
            let in_the_open = !ground.rim.within(point, level, 1.5 * self.size);
            for step in [0, 1, 4, 5] {
                let other = self.beside(cell, step);
                if covered.get(other as usize) == Some(&true)
                    && (in_the_open || ground.rim.clear(point, self.centre(other).point, level))
                {
                    self.exits[cell as usize] |= 1 << step;
                    self.exits[other as usize] |= 1 << (step ^ 2);
                }
            }
        }
    }

    fn find_islands(&self) -> Vec<u16> {
        let (mut islands, mut island) = (vec![0; self.exits.len()], 0);
        let mut front = VecDeque::new();
        for seed in 0..islands.len() {
            if self.exits[seed] != 0 && islands[seed] == 0 {
                island = island % u16::MAX + 1;
                front.push_back(seed as u32);
            }
            while let Some(cell) = front.pop_front() {
                self.neighbours(cell, |next, _| {
                    if std::mem::replace(&mut islands[next as usize], island) == 0 {
                        front.push_back(next);
                    }
                });
            }
        }
        islands
    }

    fn join_levels(&mut self, ground: &Ground, &Portal { point, levels }: &Portal) {
        let cells = levels.map(|level| self.locate(ground, Waypoint { point, level }));
        if let [Some(lower), Some(upper)] = cells {
            for (from, to) in [(lower, upper), (upper, lower)] {
                self.exits[from as usize] |= PORTAL;
                self.portals.push((from, to, point));
            }
        }
    }
}

fn tile_key(at: IVec2, level: i8) -> (i8, i32, i32) {
    (level, at.y.div_euclid(SIDE), at.x.div_euclid(SIDE))
}

#[inline]
fn within_tile(cell: u32) -> IVec2 {
    IVec2::new(cell as i32, (cell / SIDE as u32) as i32) & (SIDE - 1)
}

#[inline]
fn number(tile: u32, at: IVec2) -> u32 {
    let at = at & (SIDE - 1);
    tile * TILE as u32 + (at.y * SIDE + at.x) as u32
}
