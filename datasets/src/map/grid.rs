//! Moving AI Lab's grid maps (Sturtevant 2012), traced into floors.
//!
//! Cell (x, y) of the file covers x to x + 1 and y to y + 1, so a problem's coordinates hold as
//! they are. Cells that meet only at a corner are not joined.

use crate::TextFile;
use glam::{IVec2, Vec2};
use throng_layers::Problem;
use throng_layers::map::Floor;

const MOST_SIDE: usize = 4096;
const MOST_CORNERS: usize = 500_000;
/// Cells. Where two walkable cells meet only at a corner, each loses this much of it.
const CHAMFER: f32 = 0.1;
const BLOCKED: u32 = 0;
const UNLABELLED: u32 = u32::MAX;

/// One floor for each connected region, the largest first, in units of one cell.
pub(super) fn floors(file: &TextFile) -> Result<Vec<Floor>, Problem> {
    let mut grid = Grid::parse(file)?;
    let sizes = grid.label_regions();
    if sizes.is_empty() {
        return Err(Problem::new("no cell of the grid can be walked on").at(&file.whole()));
    }
    let floors = grid.trace(sizes.len()).map_err(|problem| problem.at(&file.whole()))?;
    let mut floors: Vec<_> = sizes.into_iter().zip(floors).collect();
    floors.sort_by_key(|(size, _)| std::cmp::Reverse(*size));
    Ok(floors.into_iter().map(|(_, floor)| floor).collect())
}

struct Grid {
    size: IVec2,
    /// Row by row: [`BLOCKED`], or the cell's region from 1.
    cells: Vec<u32>,
}

impl Grid {
    fn parse(file: &TextFile) -> Result<Self, Problem> {
        let mut offset = 0;
        let lines = file.text().split_inclusive('\n').map(|line| {
            offset += line.len();
            (offset - line.len(), line.trim())
        });
        let mut lines = lines.filter(|(_, line)| !line.is_empty());
        let [width, height] = header(file, &mut lines)?;
        let mut cells = Vec::new();
        for (at, row) in lines {
            if cells.len() == width * height {
                return Err(file.problem(at, format!("more rows than the height of {height}")));
            }
            for symbol in row.chars().take(width + 1) {
                cells.push(cell(symbol).map_err(|cause| file.problem(at, cause))?);
            }
            if row.len() != width {
                let cause = format!("this row has {} cells, and the width is {width}", row.len());
                return Err(file.problem(at, cause));
            }
        }
        if cells.len() < width * height {
            let cause = format!("the grid is cut off at {} rows of {height}", cells.len() / width);
            return Err(file.problem(file.text().trim_end().len(), cause));
        }
        Ok(Self { size: IVec2::new(width as i32, height as i32), cells })
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        let inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all();
        inside.then(|| (cell.y * self.size.x + cell.x) as usize)
    }

    fn region(&self, cell: IVec2) -> u32 {
        self.index(cell).map_or(BLOCKED, |index| self.cells[index])
    }

    fn all_cells(&self) -> impl Iterator<Item = IVec2> + use<> {
        let size = self.size;
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
    }

    /// Numbers the regions, and returns their sizes.
    fn label_regions(&mut self) -> Vec<usize> {
        let mut sizes = Vec::new();
        let mut open = std::collections::VecDeque::new();
        for first in self.all_cells() {
            let mut size = 0;
            open.push_back(first);
            while let Some(cell) = open.pop_front() {
                if let Some(index) = self.index(cell).filter(|&i| self.cells[i] == UNLABELLED) {
                    self.cells[index] = sizes.len() as u32 + 1;
                    size += 1;
                    open.extend([IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].map(|step| cell + step));
                }
            }
            sizes.extend((size > 0).then_some(size));
        }
        sizes
    }

    /// Every ring has a cell with a wall on its low-y side, and a scan meets a region's outer ring
    /// before its holes.
    fn trace(&self, regions: usize) -> Result<Vec<Floor>, Problem> {
        let too_rough = || {
            Problem::new(format!("the walls have more than the limit of {MOST_CORNERS} corners"))
        };
        if regions > MOST_CORNERS / 4 {
            return Err(too_rough());
        }
        let mut floors = vec![Floor::default(); regions];
        let mut traced = vec![false; self.cells.len()];
        let mut corners = 0;
        for (index, cell) in self.all_cells().enumerate() {
            let region = self.cells[index];
            if region != BLOCKED && !traced[index] && self.region(cell - IVec2::Y) == BLOCKED {
                let ring = self.follow_wall(cell, &mut traced);
                corners += ring.len();
                if corners > MOST_CORNERS {
                    return Err(too_rough());
                }
                floors[region as usize - 1].rings.push(ring);
            }
        }
        Ok(floors)
    }

    /// Walks once round with the wall on the right, and returns its corners.
    fn follow_wall(&self, start: IVec2, traced: &mut [bool]) -> Vec<Vec2> {
        let mut ring = Vec::new();
        let (mut cell, mut heading) = (start, IVec2::X);
        loop {
            if let Some(index) = self.index(cell).filter(|_| heading == IVec2::X) {
                traced[index] = true;
            }
            let right = -heading.perp();
            let corner = cell.as_vec2() + 0.5 + 0.5 * (heading + right).as_vec2();
            let open = |step| self.region(cell + step) != BLOCKED;
            match (open(heading), open(heading + right)) {
                (true, false) => cell += heading,
                (true, true) => {
                    ring.push(corner);
                    (cell, heading) = (cell + heading + right, right);
                }
                (false, false) => {
                    ring.push(corner);
                    heading = -right;
                }
                (false, true) => {
                    ring.extend([heading, right].map(|side| corner - CHAMFER * side.as_vec2()));
                    heading = -right;
                }
            }
            if (cell, heading) == (start, IVec2::X) {
                return ring;
            }
        }
    }
}

/// The width and height, from the lines up to `map`.
fn header<'a>(
    file: &TextFile,
    lines: &mut impl Iterator<Item = (usize, &'a str)>,
) -> Result<[usize; 2], Problem> {
    let mut size = [None; 2];
    for (at, line) in lines {
        let (key, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let key = key.chars().take(24).collect::<String>().to_lowercase();
        let side =
            || match value.trim().parse() {
                Ok(side @ 1..=MOST_SIDE) => Ok(Some(side)),
                _ => Err(file
                    .problem(at, format!("`{key}` must be a whole number from 1 to {MOST_SIDE}"))),
            };
        match (key.as_str(), size) {
            ("type", _) => {}
            ("width", _) => size[0] = side()?,
            ("height", _) => size[1] = side()?,
            ("map", [Some(width), Some(height)]) => return Ok([width, height]),
            ("map", _) => {
                return Err(file.problem(at, "`width` and `height` must come before `map`"));
            }
            _ => {
                let known = ["type", "height", "width", "map"];
                return Err(Problem::unknown("grid header", &key, known).at(&file.origin(at)));
            }
        }
    }
    Err(Problem::new("the file ends before its `map` line; is it cut off?").at(&file.whole()))
}

fn cell(symbol: char) -> Result<u32, String> {
    match symbol.to_ascii_uppercase() {
        '.' | 'G' | 'S' => Ok(UNLABELLED),
        '@' | 'O' | 'T' | 'W' => Ok(BLOCKED),
        _ => Err(format!("unknown cell `{symbol}`; . G S can be walked on, and @ O T W cannot")),
    }
}
